//! Chooses the logs whose last lines a report shows.

use std::collections::{BTreeMap, BTreeSet};

use crate::observe::{LogSummary, MOST_ENDINGS};
use crate::report::Ending;

/// The endings of the first logs that have one. The logs in `preferred` come before the others.
pub(super) fn choose(logs: &BTreeMap<usize, LogSummary>, preferred: &[usize]) -> Vec<Ending> {
    let mut seen = BTreeSet::new();
    let mut endings = Vec::new();
    for index in preferred.iter().chain(logs.keys()) {
        if let Some(log) = logs.get(index)
            && !log.ending.is_empty()
            && seen.insert(index)
        {
            endings.push(Ending {
                file: log.name.clone(),
                lines: log.ending.clone(),
            });
        }
        if endings.len() == MOST_ENDINGS {
            break;
        }
    }
    endings
}
