//! Puts findings in order. The first one is the answer that the user reads.

use super::findings::FiredRule;
use super::hit::Standing::{Earlier, Final};
use crate::pack::Role;
use crate::pack::format::judging::MessageKind::{Exit, Hint, Stop};

/// Sorts findings, which must come in the order of their ids, and fills in `explained_by`.
///
/// Their first hits decide: the standing, then the strength, then the position. But no finding comes
/// before one that explains it. Hints are dropped unless one of them leads.
pub(super) fn best_first(mut waiting: Vec<FiredRule>) -> Vec<FiredRule> {
    // The sort is stable, so findings that tie stay in the order of their ids.
    waiting.sort_by_key(|fired| fired.first_hit().order());
    let mut placed: Vec<FiredRule> = Vec::new();
    while !waiting.is_empty() {
        let all: Vec<usize> = (0..waiting.len()).collect();
        let mut next = waiting.remove(choose(&waiting, &all));
        for earlier in &placed {
            if explains(earlier, &next) || next.first_hit().is_sequel_of(earlier.first_hit()) {
                next.finding.explained_by.push(earlier.finding.id.clone());
            }
        }
        placed.push(next);
    }
    if !placed.first().is_some_and(is_hint) {
        placed.retain(|fired| !is_hint(fired));
    }
    placed
}

fn is_hint(fired: &FiredRule) -> bool {
    fired.first_hit().is(Hint)
}

/// Chooses the next finding among the `candidates`, which are indexes into `waiting`.
///
/// If the best one is the fallout of a failed step, what is known about that step comes first.
fn choose(waiting: &[FiredRule], candidates: &[usize]) -> usize {
    let best = first_unexplained(waiting, candidates);
    let mut first_hits = candidates.iter().map(|&index| waiting[index].first_hit());
    let Some(step) = first_hits.find(|hit| waiting[best].first_hit().is_sequel_of(hit)) else {
        return best;
    };
    let mut about_the_step = candidates.to_vec();
    about_the_step.retain(|&index| {
        let hit = waiting[index].first_hit();
        hit.standing == step.standing && !hit.is_elsewhere_than(step) && !hit.follows(step)
    });
    choose(waiting, &about_the_step)
}

/// The first of the `candidates` that none of the others explains.
fn first_unexplained(waiting: &[FiredRule], candidates: &[usize]) -> usize {
    for &index in candidates {
        let mut others = candidates.iter().map(|&other| &waiting[other]);
        if !others.any(|other| explains(other, &waiting[index])) {
            return index;
        }
    }
    // They explain each other in a cycle. Only a pack from another compiler can have one.
    candidates[0]
}

/// Whether `effect` can be the fallout of `cause`.
fn explains(cause: &FiredRule, effect: &FiredRule) -> bool {
    if cause.finding.role != Role::Cause || cause.finding.id == effect.finding.id {
        return false;
    }
    let effect_role = effect.finding.role;
    let cause = cause.first_hit();
    let effect = effect.first_hit();
    match effect_role {
        Role::Notice => false,
        Role::Cause => {
            let came_after = cause.standing == Final && effect.standing == Earlier;
            !came_after && cause.rule.explains.contains(&effect.rule.id)
        }
        Role::Symptom => {
            // Nothing in a job makes the scheduler or a person stop it.
            if effect.is(Stop) {
                return false;
            }
            // This symptom is the error just before a crash, and says as much as the crash does.
            if effect.signature.kind.is_some() && effect.strength >= cause.strength {
                return false;
            }
            // A launcher can report a failure long after it happened.
            cause.standing == effect.standing || (effect.is(Exit) && effect.standing == Final)
        }
    }
}
