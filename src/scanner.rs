//! The scanner, which joins the steps of a diagnosis: `input`, `observe`, `judge` and `explain`.
//!
//! `docs/rule-pack.md` specifies the result.

#[cfg(all(test, feature = "cli"))]
mod tests;

use crate::explain::{TraceRegexes, add_guesses, explain};
use crate::facts::Facts;
use crate::input::{self, Log};
use crate::judge::judge;
#[cfg(feature = "cli")]
use crate::observe::{Baseline, BaselineUse};
use crate::observe::{Observations, Observer};
use crate::pack::Pack;
use crate::report::Report;
#[cfg(feature = "cli")]
use crate::report::{Comparison, Evidence, Files};

/// The most threads that one scan uses. Each has a block and regex caches, so this bounds memory.
const MOST_THREADS: usize = 64;

/// A rule pack, ready to scan any number of jobs, from any number of threads.
pub struct Scanner {
    observer: Observer,
    trace_regexes: TraceRegexes,
}

impl Scanner {
    /// A scanner that works on the calling thread.
    pub fn new(pack: Pack) -> Self {
        Self {
            observer: Observer::new(pack),
            trace_regexes: TraceRegexes::default(),
        }
    }

    /// Lets each scan use up to this many threads. The report does not depend on it.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.observer.threads = threads.clamp(1, MOST_THREADS);
        self
    }

    /// Diagnoses one job.
    ///
    /// A log that cannot be read is named in the report, and the rest are still scanned.
    pub fn scan<'a>(&self, logs: impl IntoIterator<Item = Log<'a>>) -> Report {
        self.scan_with(logs, &Facts::new())
    }

    /// Diagnoses one job, with what the caller knows about how it ended.
    pub fn scan_with<'a>(&self, logs: impl IntoIterator<Item = Log<'a>>, facts: &Facts) -> Report {
        let facts = facts.normalised();
        let observations = self.observer.observe(input::list(logs), &facts);
        self.report(observations, &facts)
    }

    fn report(&self, observations: Observations, facts: &Facts) -> Report {
        let mut report = self.explained(observations, facts);
        add_guesses(self.pack(), &mut report);
        report
    }

    /// The report without its guesses.
    fn explained(&self, observations: Observations, facts: &Facts) -> Report {
        let judgement = judge(self.pack(), observations, facts);
        explain(&self.observer, &self.trace_regexes, judgement)
    }

    /// The pack that this scanner applies.
    pub(crate) fn pack(&self) -> &Pack {
        self.observer.pack()
    }
}

#[cfg(feature = "cli")]
impl Scanner {
    /// Makes it keep few compiled regexes. It is then slower on a job with many different failures.
    pub(crate) fn with_little_memory(mut self) -> Self {
        self.observer.set_budget(crate::observe::Budget::SMALL);
        self
    }

    /// How many bytes all scans so far have read.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.observer.bytes_read()
    }

    /// Reads the logs of a run that went well, for [`Self::scan_against`].
    pub(crate) fn learn<'a>(&self, logs: impl IntoIterator<Item = Log<'a>>) -> (Baseline, Files) {
        let listing = input::list(logs);
        let seen = self
            .observer
            .observe_with(listing, &Facts::new(), BaselineUse::Learn);
        (seen.baseline, seen.files)
    }

    /// Diagnoses one job, and sets aside what a good run also printed.
    pub(crate) fn scan_against<'a>(
        &self,
        logs: impl IntoIterator<Item = Log<'a>>,
        facts: &Facts,
        baseline: &Baseline,
    ) -> Report {
        let facts = facts.normalised();
        let compare = BaselineUse::Compare(baseline);
        let mut observations = self
            .observer
            .observe_with(input::list(logs), &facts, compare);
        let new_lines = std::mem::take(&mut observations.new_lines);
        let mut report = self.report(observations, &facts);
        report.baseline = Some(Comparison {
            new_count: new_lines.count,
            new_lines: new_lines.into_lines(),
        });
        report
    }

    /// Diagnoses a conformance case. It has no guesses, because making them reads every rule.
    pub(crate) fn scan_case<'a>(&self, logs: impl IntoIterator<Item = Log<'a>>) -> Report {
        let facts = Facts::new();
        self.explained(self.observer.observe(input::list(logs), &facts), &facts)
    }

    /// Scans a sample. Returns its report, and the hits of the rule `id`, each with the position
    /// of its signature in that rule.
    ///
    /// The report has no guesses, because making them reads every rule.
    pub(crate) fn trace(&self, sample: Log, id: &str) -> (Report, Vec<(usize, Evidence)>) {
        let facts = Facts::new();
        let observations = self.observer.observe(input::list([sample]), &facts);
        let mut own_hits = Vec::new();
        for (signature_id, hits) in &observations.signatures {
            let (rule, _) = signature_id.look_up(self.pack());
            if rule.id != id {
                continue;
            }
            for hit in hits.kept.clone().into_hits() {
                own_hits.push((signature_id.signature, hit.evidence));
            }
        }
        (self.explained(observations, &facts), own_hits)
    }
}
