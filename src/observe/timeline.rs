//! Joins what the blocks of one log showed, in whatever order threads finish them.
//!
//! A hit's progress depends on all the lines after it, so it is known only when the log has ended.

use std::collections::BTreeMap;
use std::ops::Range;

use super::kept::KeptHits;
use super::position::Position;
use super::run_borders::RunBorders;
use super::signature_id::SignatureId;
use crate::pack::Pack;
use crate::report::EndingLine;

/// How many lines the ending of a log has.
pub(super) const ENDING_LINES: usize = 3;

/// What some consecutive lines of a log show, as if the log ended with them.
#[derive(Default)]
pub(super) struct Stretch {
    /// Which lines they are, counted as in a `Position`.
    pub(super) lines: Range<u64>,
    /// Whether the log really ends with them.
    pub(super) is_last: bool,
    /// The sum of their weights, up to the pack's `new_run`.
    pub(super) progress: u32,
    pub(super) hits: BTreeMap<SignatureId, KeptHits>,
    pub(super) ending: Vec<EndingLine>,
    pub(super) runs: RunBorders,
}

impl Stretch {
    /// Adds the stretch that follows this one directly.
    fn extend(&mut self, later: Self, pack: &Pack) {
        if let Some(judging) = &pack.file.judging {
            for (id, hits) in &mut self.hits {
                let (_, signature) = id.look_up(pack);
                hits.add_progress(later.progress, judging, signature.kind);
            }
            let sum = self.progress.saturating_add(later.progress);
            self.progress = sum.min(judging.new_run);
        }
        for (id, hits) in later.hits {
            self.hits.entry(id).or_default().merge(hits);
        }
        self.ending.extend(later.ending);
        let surplus = self.ending.len().saturating_sub(ENDING_LINES);
        self.ending.drain(..surplus);
        self.runs.merge(later.runs);
        self.lines.end = later.lines.end;
        self.is_last = later.is_last;
    }
}

/// The stretches of one log that have been examined. Neighbours are joined at once, so there are
/// never more stretches than threads.
#[derive(Default)]
pub(super) struct LogTimeline(Vec<Stretch>);

impl LogTimeline {
    /// Adds a stretch of at least one line. Returns the whole log once no part of it is missing.
    pub(super) fn add(&mut self, mut stretch: Stretch, pack: &Pack) -> Option<Stretch> {
        if let Some(later) = self.take(|other| other.lines.start == stretch.lines.end) {
            stretch.extend(later, pack);
        }
        if let Some(mut earlier) = self.take(|other| other.lines.end == stretch.lines.start) {
            earlier.extend(stretch, pack);
            stretch = earlier;
        }
        if stretch.lines.start == 0 && stretch.is_last {
            return Some(stretch);
        }
        self.0.push(stretch);
        None
    }

    /// Whether a hit with this progress would be kept beside the hits of the other stretches.
    ///
    /// The progress must be the most that the signature's hits can have, so that it cannot change.
    pub(super) fn has_room_for(&self, id: SignatureId, progress: u32, position: Position) -> bool {
        let mut kept = self.0.iter().filter_map(|stretch| stretch.hits.get(&id));
        kept.all(|hits| hits.has_room_for(progress, position))
    }

    fn take(&mut self, is_wanted: impl Fn(&Stretch) -> bool) -> Option<Stretch> {
        let index = self.0.iter().position(is_wanted)?;
        Some(self.0.swap_remove(index))
    }
}
