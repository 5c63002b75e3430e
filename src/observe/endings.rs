//! Drops the last lines of logs that no report can show, so that many logs need little memory.
//!
//! A report shows the endings of the logs that it cites, and then those of the first logs.

use std::collections::BTreeSet;

use super::observations::Observations;

/// The most endings in a report: enough for a job's standard output and its standard error.
pub(crate) const MOST_ENDINGS: usize = 2;
/// How many logs' endings are reviewed together.
pub(super) const LOGS_PER_REVIEW: usize = 1000;

impl Observations {
    /// Notes a log whose ending may be dropped later.
    ///
    /// This thread must have examined the whole log, or another one could hold a suspect from it.
    pub(super) fn review_ending_later(&mut self, log: usize) {
        self.unreviewed_logs.insert(log);
        if self.unreviewed_logs.len() < LOGS_PER_REVIEW {
            return;
        }
        let cited = self.logs_that_may_be_cited();
        let mut earlier_endings = 0;
        for index in std::mem::take(&mut self.unreviewed_logs) {
            let Some(log) = self.logs.get_mut(&index) else {
                continue;
            };
            if earlier_endings < MOST_ENDINGS {
                earlier_endings += usize::from(!log.ending.is_empty());
            } else if !cited.contains(&index) {
                log.ending = Vec::new();
            }
        }
    }

    /// The indexes of the logs from which a hit or a suspect is kept.
    fn logs_that_may_be_cited(&self) -> BTreeSet<usize> {
        let mut logs = BTreeSet::new();
        for hits in self.signatures.values() {
            logs.extend(hits.kept.logs().chain(hits.in_baseline.logs()));
        }
        for shortlist in self.suspects.values() {
            logs.extend(shortlist.logs());
        }
        logs
    }
}
