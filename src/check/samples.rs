//! Runs the samples as tests: each is scanned with the whole knowledge base.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::sighting::{Sighting, Sightings};
use crate::compiler::entry::Entry;
use crate::compiler::entry::body::Sample;
use crate::compiler::entry::problem::{Problem, ProblemKind};
use crate::compiler::kb::KnowledgeBase;
use crate::conformance::Case;
use crate::input::Log;
use crate::pack_markdown::SampleKind;
use crate::report::{Finding, Report};
use crate::scanner::Scanner;

const LOG_NAME: &str = "sample";

/// Why the samples are scanned.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    ProblemsOnly,
    /// A site also needs conformance cases and sightings.
    Site,
}

/// What scanning samples gave. `cases` and `sightings` are filled only for a site.
#[derive(Default)]
pub(super) struct SampleResults {
    pub(super) problems: Vec<Problem>,
    pub(super) cases: Vec<Case>,
    pub(super) sightings: Sightings,
}

/// Scans the samples of every entry that can fire.
pub(super) fn check(kb: &KnowledgeBase, scanner: &Scanner, purpose: Purpose) -> SampleResults {
    let live: Vec<&Entry> = kb
        .entries
        .values()
        .filter(|entry| entry.withdrawn.is_none() && entry.signatures_are_whole)
        .collect();
    let by_entry: Vec<SampleResults> = live
        .par_iter()
        .map(|entry| check_entry(kb, entry, scanner, purpose))
        .collect();
    let mut all = SampleResults::default();
    for results in by_entry {
        all.problems.extend(results.problems);
        all.cases.extend(results.cases);
        all.sightings.extend(results.sightings);
    }
    all
}

/// Scans one entry's samples, and checks that each of its signatures matches in one of them.
fn check_entry(
    kb: &KnowledgeBase,
    entry: &Entry,
    scanner: &Scanner,
    purpose: Purpose,
) -> SampleResults {
    let mut results = SampleResults::default();
    let mut sighting = Sighting::default();
    let mut exercised = BTreeSet::new();
    for (index, sample) in entry.body.samples.iter().enumerate() {
        let log = Log::reader(LOG_NAME, sample.text.as_bytes());
        let (report, hits) = scanner.trace(log, &entry.id);
        let (matched, evidence): (Vec<usize>, Vec<_>) = hits.into_iter().unzip();
        let problem = check_sample(kb, entry, sample, &report.findings, &matched);
        results.problems.extend(problem);
        match sample.kind {
            SampleKind::Match => {
                exercised.extend(matched);
                sighting.add_sample(evidence);
                sighting.add_fallout(&entry.id, &report.findings);
            }
            SampleKind::NearMiss => sighting.add_sample(Vec::new()),
        }
        if purpose == Purpose::Site {
            let case = conformance_case(entry, index + 1, sample, &report);
            results.cases.push(case);
        }
    }
    for (index, signature) in entry.signatures.iter().enumerate() {
        if !exercised.contains(&index) {
            let message = "no sample exercises this signature";
            let hint = "add a ```log block in which it fires, or fix the signature";
            let problem = Problem::error(&entry.origin.file, signature.line, message, hint);
            results.problems.push(problem);
        }
    }
    // A centre's entries can change what the built-in samples give. That must not stop its site.
    if entry.origin.builtin {
        for problem in &mut results.problems {
            problem.soften();
        }
    }
    if purpose == Purpose::Site {
        results.sightings.insert(entry.id.clone(), sighting);
    }
    results
}

/// Makes a conformance case of an entry's sample. `number` counts its samples from 1.
fn conformance_case(entry: &Entry, number: usize, sample: &Sample, report: &Report) -> Case {
    let kind = match sample.kind {
        SampleKind::Match => "sample",
        SampleKind::NearMiss => "near-miss",
    };
    let name = format!("{kind}:{}:{number}", entry.id);
    Case::sample(&name, LOG_NAME, &sample.text, report)
}

/// Returns a problem if a sample's findings are not what it expects.
///
/// `matched` holds the indexes of the entry's signatures that matched in the sample.
fn check_sample(
    kb: &KnowledgeBase,
    entry: &Entry,
    sample: &Sample,
    findings: &[Finding],
    matched: &[usize],
) -> Option<Problem> {
    let own = findings.iter().find(|finding| finding.id == entry.id);
    let mut problem = match (sample.kind, own) {
        (SampleKind::NearMiss, None) => return None,
        (SampleKind::NearMiss, Some(own)) => fired_near_miss(entry, sample, own),
        (SampleKind::Match, None) => silent_sample(entry, sample, !matched.is_empty()),
        (SampleKind::Match, Some(own)) => {
            // An error that the job went on after is only a note, and competes with no entry.
            let first = findings.iter().find(|finding| !finding.survived);
            outranked(kb, entry, sample, first.unwrap_or(own))?
        }
    };
    // An `only_if_failed` signature needs another entry to say that the job failed. If that can be
    // a built-in entry, an upgrade may change the result, and must not stop a centre's build.
    let needs_failure = !matched.is_empty()
        && matched
            .iter()
            .all(|&index| entry.signatures[index].value.only_if_failed);
    if needs_failure && kb.entries.values().any(|other| other.origin.builtin) {
        problem.soften();
    }
    Some(problem)
}

/// The problem of a near miss that fires its entry.
fn fired_near_miss(entry: &Entry, sample: &Sample, own: &Finding) -> Problem {
    let evidence = &own.evidence[0];
    let line = sample.line + evidence.line as usize;
    let message = format!(
        "this near miss fires `{}`, on `{}`",
        entry.id, evidence.matched
    );
    let hint = "tighten the signature, or add `unless`";
    Problem::error(&entry.origin.file, line, message, hint)
}

/// The problem of a sample that does not fire its entry.
fn silent_sample(entry: &Entry, sample: &Sample, a_signature_matched: bool) -> Problem {
    let message = format!("this sample does not fire `{}`", entry.id);
    let hint = if entry.signatures.is_empty() {
        "add a signature, or mark the block `text`"
    } else if a_signature_matched {
        "its signature is `only_if_failed`: add the line that shows the job's failure"
    } else {
        "compare it with the signatures: case, punctuation and word edges count, \
         and a space does not cross an empty line"
    };
    Problem::error(&entry.origin.file, sample.line, message, hint)
}

/// Returns a problem if the first finding of a sample belongs to another entry.
fn outranked(
    kb: &KnowledgeBase,
    entry: &Entry,
    sample: &Sample,
    first: &Finding,
) -> Option<Problem> {
    if first.id == entry.id {
        return None;
    }
    let winner = kb.entries.get(&first.id)?;
    let message = format!(
        "this sample ranks `{}` first, not `{}`: it matched `{}`",
        winner.id, entry.id, first.evidence[0].matched
    );
    let hint = "trim the sample, tighten the other signature, \
                or settle the order with `priority` or `explains`";
    let mut problem = Problem::error(&entry.origin.file, sample.line, message, hint);
    problem.kind = ProblemKind::Outranked {
        rivals: vec![winner.id.clone(), entry.id.clone()],
    };
    // An upgrade may bring a built-in entry for the same message as a centre's.
    if winner.origin.builtin != entry.origin.builtin {
        problem.soften();
    }
    Some(problem)
}
