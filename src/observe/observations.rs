//! What was seen in a job's logs, as plain data.

use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;

use super::baseline::{Baseline, NewLines};
use super::excerpt::Excerpt;
use super::kept::KeptHits;
use super::places::PlaceSet;
use super::shortlist::Shortlist;
use super::signature_id::SignatureId;
use crate::pack::SkippedRule;
use crate::report::{EndingLine, Files};

/// The number of logs of a job that has one for standard output and one for standard error.
pub(crate) const PAIR_OF_LOGS: usize = 2;

/// Everything that the judge knows about a job's logs.
///
/// Its size does not grow with the length of a log. Each thread fills its own, and they can be
/// merged in any order.
#[derive(Debug, Default)]
pub(crate) struct Observations {
    /// The hits of each signature that has any.
    pub(crate) signatures: BTreeMap<SignatureId, Hits>,
    /// Each log that was read, by its index.
    pub(crate) logs: BTreeMap<usize, LogSummary>,
    /// The logs whose endings this thread may still drop.
    pub(super) unreviewed_logs: BTreeSet<usize>,
    /// The best unexplained lines, by the MPI rank that their file belongs to.
    ///
    /// Ranks are kept apart because only the judge knows which is the odd one.
    pub(crate) suspects: BTreeMap<Option<u32>, Shortlist>,
    /// The first log that may end with a stack trace: its index, and its last lines.
    pub(crate) tail: Option<(usize, Excerpt)>,
    /// The last lines of a few logs, by their indexes. A job of two logs has both here.
    pub(crate) last_lines: BTreeMap<usize, Excerpt>,
    /// The MPI ranks that have a file of their own.
    pub(crate) ranks_with_files: RoaringBitmap,
    /// What the logs print, if they are those of a good run.
    pub(crate) baseline: Baseline,
    /// What a good run did not print, if the logs were compared with one.
    pub(crate) new_lines: NewLines,
    /// What was read, and what was not.
    pub(crate) files: Files,
    /// The rules with a regex that turned out not to compile.
    pub(crate) broken_rules: BTreeSet<SkippedRule>,
}

impl Observations {
    /// Adds what another thread saw in the same job.
    pub(super) fn merge(&mut self, other: Self) {
        for (id, hits) in other.signatures {
            self.signatures.entry(id).or_default().merge(hits);
        }
        self.logs.extend(other.logs);
        self.last_lines.extend(other.last_lines);
        let tails = self.tail.take().into_iter().chain(other.tail);
        self.tail = tails.min_by_key(|&(log, _)| log);
        for (rank, shortlist) in other.suspects {
            self.suspects.entry(rank).or_default().merge(shortlist);
        }
        self.ranks_with_files |= other.ranks_with_files;
        self.baseline.merge(other.baseline);
        self.new_lines.merge(other.new_lines);
        self.files.merge(other.files);
        self.broken_rules.extend(other.broken_rules);
    }
}

/// The hits of one signature.
#[derive(Debug, Default)]
pub(crate) struct Hits {
    /// How many there are.
    pub(crate) count: u64,
    /// A few of them, with their evidence.
    pub(crate) kept: KeptHits,
    /// A few of those that a good run also had. They are not in `kept`.
    pub(crate) in_baseline: KeptHits,
    /// The ranks and hosts of all of them.
    pub(crate) places: PlaceSet,
}

impl Hits {
    fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.places.merge(other.places);
        self.kept.merge(other.kept);
        self.in_baseline.merge(other.in_baseline);
    }
}

/// What one log shows as a whole.
#[derive(Debug, Default)]
pub(crate) struct LogSummary {
    pub(crate) name: String,
    /// The sum of its lines' weights, up to the most that the judge tells apart.
    pub(crate) progress: u32,
    /// The first line of its last run, counted as in a `Position`.
    pub(crate) last_run: u64,
    /// Its last few lines that say something. They may be dropped if no report can show them.
    pub(crate) ending: Vec<EndingLine>,
}
