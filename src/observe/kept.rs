//! Keeps a few of a signature's hits, so that memory does not grow with the log.

use std::collections::BTreeMap;

use super::excerpt::Excerpt;
use super::position::Position;
use crate::pack::format::judging::{Judging, MessageKind};
use crate::report::Evidence;

/// How many hits are kept for each amount of progress.
const HITS_PER_PROGRESS: usize = 3;

/// A hit, with what the judge needs to know about it.
#[derive(Clone, Debug)]
pub(crate) struct KeptHit {
    /// Where it starts.
    pub(crate) position: Position,
    /// The line on which it ends, counted as in `position`.
    pub(crate) last_line: u64,
    /// How much progress the log shows after it.
    pub(crate) progress: u32,
    pub(crate) evidence: Evidence,
    /// The lines around it, if a stack trace can belong to it.
    pub(crate) excerpt: Option<Excerpt>,
}

/// The hits of one signature that the judge gets.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptHits {
    /// The earliest for each amount of progress. A job can survive a message, and later die of it.
    earliest: BTreeMap<u32, Vec<KeptHit>>,
    /// The latest that can have ended a run. The others can all be from earlier runs.
    latest: Option<KeptHit>,
}

impl KeptHits {
    /// Whether a hit would be kept, so that its evidence is worth building.
    pub(super) fn has_room_for(&self, progress: u32, position: Position) -> bool {
        let same_progress = self.earliest.get(&progress);
        match same_progress.and_then(|hits| hits.get(HITS_PER_PROGRESS - 1)) {
            Some(latest) => position < latest.position,
            None => true,
        }
    }

    /// Adds a hit if it is among the earliest with its progress.
    pub(crate) fn insert(&mut self, hit: KeptHit) {
        let hits = self.earliest.entry(hit.progress).or_default();
        hits.push(hit);
        hits.sort_by_key(|hit| hit.position);
        hits.truncate(HITS_PER_PROGRESS);
    }

    /// Adds a hit that can have ended a run, if it is the latest of those.
    pub(super) fn insert_latest(&mut self, hit: KeptHit) {
        if (self.latest.as_ref()).is_none_or(|latest| latest.position < hit.position) {
            self.latest = Some(hit);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        for hit in other.earliest.into_values().flatten() {
            self.insert(hit);
        }
        if let Some(hit) = other.latest {
            self.insert_latest(hit);
        }
    }

    /// Notes that the log went on after all these hits. They are all of this kind.
    pub(super) fn add_progress(&mut self, more: u32, judging: &Judging, kind: Option<MessageKind>) {
        let most = judging.most_progress(kind);
        if let Some(latest) = &mut self.latest {
            latest.progress = latest.progress.saturating_add(more).min(most);
        }
        self.latest
            .take_if(|latest| !judging.can_end_a_run(kind, latest.progress));

        // In a long log, most hits have had all their progress for many blocks.
        if self
            .earliest
            .first_key_value()
            .is_none_or(|(&least, _)| least >= most)
        {
            return;
        }
        let at_most = self.earliest.split_off(&most);
        let below_most = std::mem::replace(&mut self.earliest, at_most);
        for mut hit in below_most.into_values().flatten() {
            hit.progress = hit.progress.saturating_add(more).min(most);
            self.insert(hit);
        }
    }

    /// The index of each hit's log.
    pub(super) fn logs(&self) -> impl Iterator<Item = usize> {
        let hits = self.earliest.values().flatten().chain(&self.latest);
        hits.map(|hit| hit.position.file)
    }

    /// The hits, in the order of their positions.
    pub(crate) fn into_hits(self) -> Vec<KeptHit> {
        let mut hits: Vec<KeptHit> = self.earliest.into_values().flatten().collect();
        hits.extend(self.latest);
        hits.sort_by_key(|hit| hit.position);
        hits.dedup_by_key(|hit| hit.position);
        hits
    }
}
