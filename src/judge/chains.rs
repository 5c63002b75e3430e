//! Links a failure to the failed step before it, which should have made what is now missing.

use std::collections::BTreeSet;

use super::hit::JudgedHit;
use crate::pack::format::judging::MessageKind::{Error, Hint};
use crate::pack::format::judging::{Chain, Judging};
use crate::pack::format::model::priority;

/// Notes in each hit the rules of the witnesses that it is a sequel of.
pub(super) fn link(hits: &mut [JudgedHit], judging: &Judging) {
    for index in 0..hits.len() {
        let mut rules = BTreeSet::new();
        for first in hits.iter().filter(|first| first.is_witness()) {
            let mut chains = judging.chains.iter();
            if chains.any(|chain| is_sequel(&hits[index], first, chain, hits, judging)) {
                rules.insert(first.rule.id.as_str());
            }
        }
        hits[index].sequel_of = rules;
    }
}

/// Whether a chain makes `later` the fallout of `first`.
pub(super) fn is_sequel(
    later: &JudgedHit,
    first: &JudgedHit,
    chain: &Chain,
    all: &[JudgedHit],
    judging: &Judging,
) -> bool {
    if !later.is_witness() || !later.follows(first) || is_vague(first) {
        return false;
    }
    if !chain.first.contains(&first.rule.id) || !chain.then.contains(&later.rule.id) {
        return false;
    }
    let is_near = chain.lasting || first.gap_to(later) < judging.burst_gap;
    let may_enclose_it = chain.enclosing.contains(&first.rule.id);
    is_near && (!may_enclose_it || is_repeated_before(later, first, all))
}

/// Whether a hit is too weak a sign that a step failed.
fn is_vague(hit: &JudgedHit) -> bool {
    hit.is(Hint) || (hit.is(Error) && hit.signature.priority < priority::EXCEPTION)
}

/// Whether the rule of `first` has another hit between the two. Its message has then ended.
fn is_repeated_before(later: &JudgedHit, first: &JudgedHit, all: &[JudgedHit]) -> bool {
    all.iter()
        .any(|hit| hit.rule.id == first.rule.id && hit.follows(first) && later.follows(hit))
}
