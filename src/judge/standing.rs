//! Decides which errors the job survived, and at which it stopped.
//!
//! Each step is one rule of `docs/judging.md`. It looks at one hit among all the others, and
//! returns the hit's new standing if the rule changes it.

use std::collections::BTreeMap;

use super::chains::is_sequel;
use super::hit::JudgedHit;
use super::hit::Standing::{self, Earlier, Final, Notice, Survived};
use crate::facts::Facts;
use crate::observe::LogSummary;
use crate::pack::Role;
use crate::pack::format::judging::Judging;
use crate::pack::format::judging::MessageKind::{Crash, Death, Error, Exit, Hint, Setup, Stop};
use crate::pack::format::model::priority;

/// What the steps know about the job, beside its hits.
pub(super) struct Circumstances<'a> {
    pub(super) judging: &'a Judging,
    pub(super) facts: &'a Facts,
    pub(super) logs: &'a BTreeMap<usize, LogSummary>,
}

/// One rule.
type Step = fn(&JudgedHit, &[JudgedHit], &Circumstances) -> Option<Standing>;

/// Gives each hit that has a kind its standing.
pub(super) fn decide(hits: &mut [JudgedHit], job: &Circumstances) {
    apply(after_progress, hits, job);
    apply(before_a_later_run, hits, job);
    apply(in_a_good_ending, hits, job);
    apply(before_a_later_burst, hits, job);
    apply(in_a_stopped_job, hits, job);
    apply(as_a_hint, hits, job);

    let before_setup: Vec<Standing> = hits.iter().map(|hit| hit.standing).collect();
    apply(as_setup, hits, job);
    restore_setup_with_consequences(hits, &before_setup);
    restore_errors_with_sequels(hits, job);
    apply(after_a_failed_step, hits, job);

    if !hits.iter().any(is_good_ending) {
        for hit in hits.iter_mut().filter(|hit| hit.standing == Earlier) {
            hit.standing = Final;
        }
    }
}

/// Runs a step on each hit that has a kind and is not survived. The step sees the standings as they
/// were before it, so the order of the hits makes no difference.
fn apply(step: Step, hits: &mut [JudgedHit], job: &Circumstances) {
    let mut changes = Vec::new();
    for (index, hit) in hits.iter().enumerate() {
        if hit.signature.kind.is_some()
            && hit.standing <= Earlier
            && let Some(standing) = step(hit, hits, job)
        {
            changes.push((index, standing));
        }
    }
    for (index, standing) in changes {
        hits[index].standing = standing;
    }
}

/// A job that made real progress after a message did not stop there.
fn after_progress(hit: &JudgedHit, _: &[JudgedHit], job: &Circumstances) -> Option<Standing> {
    if hit.progress < job.judging.real_progress {
        None
    } else if hit.is_survivable() {
        Some(Survived)
    } else {
        Some(Earlier)
    }
}

/// A scheduler's reports show that another run has appended to a log, and so does much output after
/// a stop. Nothing up to there is about the last run.
fn before_a_later_run(hit: &JudgedHit, all: &[JudgedHit], job: &Circumstances) -> Option<Standing> {
    let log = job.logs.get(&hit.position.file);
    if log.is_some_and(|log| hit.position.line < log.last_run) {
        return Some(Survived);
    }
    let ends_old_run = |stop: &JudgedHit| stop.is(Stop) && stop.progress >= job.judging.new_run;
    let is_old = ends_old_run(hit)
        || all
            .iter()
            .any(|stop| ends_old_run(stop) && stop.follows(hit));
    is_old.then_some(Survived)
}

/// A job that is known to have ended well has survived all that can be survived.
fn in_a_good_ending(hit: &JudgedHit, all: &[JudgedHit], job: &Circumstances) -> Option<Standing> {
    let ended_well = ended_well(job.judging, job.facts);
    (ended_well && hit.is_survivable() && !a_fact_shows_failure(all)).then_some(Survived)
}

/// Whether the exit status or the state says that the job ended well.
pub(super) fn ended_well(judging: &Judging, facts: &Facts) -> bool {
    let is_good = |state: &String| judging.good_states.contains(state);
    facts.state.as_ref().is_some_and(is_good) || facts.exit_status == Some(0)
}

/// If the job went on for a while and then gave another reason, it stopped at that one.
fn before_a_later_burst(
    hit: &JudgedHit,
    all: &[JudgedHit],
    job: &Circumstances,
) -> Option<Standing> {
    if hit.standing != Final || !(hit.is(Error) || hit.is(Death) || hit.is(Crash)) {
        return None;
    }
    let mut standing = None;
    for later in all {
        if !later.is_reason() || !later.follows(hit) || hit.gap_to(later) < job.judging.burst_gap {
            continue;
        }
        if later.is(Stop) && hit.is(Error) {
            return Some(Survived);
        }
        // A vaguer message may be this one's fallout, so it must not take its place.
        let says_as_much = !is_specific(hit) && (later.is_cause() || hit.is(Error));
        if later.is(Stop) || is_specific(later) || says_as_much {
            standing = Some(Earlier);
        }
    }
    standing
}

/// A job that had to be stopped was still running, so its errors had not ended it.
fn in_a_stopped_job(hit: &JudgedHit, all: &[JudgedHit], job: &Circumstances) -> Option<Standing> {
    let mut standing = None;
    for stop in all {
        if !stop.is(Stop) || !stop.is_witness() {
            continue;
        }
        if hit.is(Hint) {
            return Some(Survived);
        }
        let outranks_errors = stop.is_cause() || stop.is_fact() || has_progress_elsewhere(hit, job);
        let outranks_all = stop.is_cause() && stop.is_fact() && stop.rule.id != hit.rule.id;
        if outranks_all || (outranks_errors && hit.is(Error)) {
            standing = Some(Earlier);
        }
    }
    standing
}

/// A hint counts only at the end of a log, just before a death, or in a job that is known to have
/// failed. Just after a death, it is only fallout.
fn as_a_hint(hit: &JudgedHit, all: &[JudgedHit], job: &Circumstances) -> Option<Standing> {
    if !hit.is(Hint) {
        return None;
    }
    let is_at_the_end = hit.progress < job.judging.some_progress && !is_routine(hit, all, job);
    let mut counts = is_at_the_end || a_fact_shows_failure(all);
    for other in all.iter().filter(|other| other.is_witness()) {
        let is_death = other.is(Death) || other.is(Crash);
        if is_death && is_just_after(other, hit, job) {
            return Some(Survived);
        }
        counts |= (is_death || other.is(Exit)) && is_just_after(hit, other, job);
    }
    (!counts).then_some(Survived)
}

/// Whether the job went on after the very same message before, and has gone on again.
fn is_routine(hit: &JudgedHit, all: &[JudgedHit], job: &Circumstances) -> bool {
    hit.progress > 0
        && all.iter().any(|other| {
            other.id == hit.id
                && hit.follows(other)
                && other.gap_to(hit) >= job.judging.some_progress
                && other.evidence.matched == hit.evidence.matched
        })
}

/// A shell goes on after a failed command. So any sign of life after it shows that it was survived.
fn as_setup(hit: &JudgedHit, all: &[JudgedHit], job: &Circumstances) -> Option<Standing> {
    if !hit.is(Setup) {
        return None;
    }
    let mut went_on = hit.progress >= job.judging.some_progress;
    for other in all {
        let is_other_failure =
            other.is_witness() && other.rule.id != hit.rule.id && !other.is(Exit);
        // A notice that is not `harmless` is a remark by a program that has started.
        let is_remark = other.standing == Notice && other.signature.kind.is_none();
        went_on |= (is_other_failure || is_remark) && other.follows(hit);
        went_on |= other.is(Stop) && other.is_witness();
        went_on |= other.is_reason() && other.is_elsewhere_than(hit);
    }
    let status = job.facts.exit_status;
    let could_not_start = status.is_some_and(|status| job.judging.not_started.contains(&status));
    went_on |= has_progress_elsewhere(hit, job) && !could_not_start;
    went_on.then_some(Survived)
}

/// Gives a failed step of the set-up its standing back if its known consequence came after it.
fn restore_setup_with_consequences(hits: &mut [JudgedHit], before: &[Standing]) {
    let mut restored = Vec::new();
    for (index, hit) in hits.iter().enumerate() {
        if hit.standing != before[index] && hits.iter().any(|other| is_consequence(other, hit)) {
            restored.push(index);
        }
    }
    for index in restored {
        hits[index].standing = before[index];
    }
}

fn is_consequence(effect: &JudgedHit, setup: &JudgedHit) -> bool {
    effect.is_witness()
        && (effect.follows(setup) || effect.is_elsewhere_than(setup))
        && setup.rule.explains.contains(&effect.rule.id)
}

/// An error whose lasting damage showed later was not survived, however much came in between.
fn restore_errors_with_sequels(hits: &mut [JudgedHit], job: &Circumstances) {
    let mut restored = Vec::new();
    for (index, hit) in hits.iter().enumerate() {
        if hit.standing == Survived && hit.is(Error) && did_lasting_damage(hit, hits, job) {
            restored.push(index);
        }
    }
    for index in restored {
        hits[index].standing = Earlier;
    }
}

fn did_lasting_damage(hit: &JudgedHit, all: &[JudgedHit], job: &Circumstances) -> bool {
    let mut lasting = job.judging.chains.iter().filter(|chain| chain.lasting);
    let has_sequel = lasting.any(|chain| {
        all.iter()
            .any(|later| is_sequel(later, hit, chain, all, job.judging))
    });
    has_sequel
        && !hit.evidence.in_baseline
        && before_a_later_run(hit, all, job).is_none()
        && in_a_good_ending(hit, all, job).is_none()
}

/// When a script goes on after its program has failed, its next commands often fail too.
fn after_a_failed_step(
    hit: &JudgedHit,
    all: &[JudgedHit],
    job: &Circumstances,
) -> Option<Standing> {
    if !hit.is(Setup) || is_specific(hit) {
        return None;
    }
    let comes_second = all.iter().any(|step| {
        step.standing == Final
            && step.is_reason()
            && is_just_after(step, hit, job)
            && !hit.rule.explains.contains(&step.rule.id)
    });
    comes_second.then_some(Earlier)
}

/// Whether a hit says enough about the end of the job to lead the failures before it.
fn is_good_ending(hit: &JudgedHit) -> bool {
    let says_why = hit.is_reason() || hit.is(Setup) || hit.signature.kind.is_none();
    hit.standing == Final && hit.is_witness() && says_why
}

fn is_just_after(first: &JudgedHit, second: &JudgedHit, job: &Circumstances) -> bool {
    second.follows(first) && first.gap_to(second) < job.judging.burst_gap
}

fn is_specific(hit: &JudgedHit) -> bool {
    hit.signature.priority >= priority::SPECIFIC
}

fn a_fact_shows_failure(all: &[JudgedHit]) -> bool {
    all.iter()
        .any(|hit| hit.is_fact() && hit.signature.role != Role::Notice)
}

/// Whether another log than the hit's shows real progress.
fn has_progress_elsewhere(hit: &JudgedHit, job: &Circumstances) -> bool {
    let mut others = job
        .logs
        .iter()
        .filter(|&(&index, _)| index != hit.position.file);
    others.any(|(_, log)| log.progress >= job.judging.real_progress)
}
