//! Keeps a few of a signature's hits, so that memory does not grow with the log.

use std::collections::BTreeMap;

use super::excerpt::Excerpt;
use super::position::Position;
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

/// The earliest hits of one signature, for each amount of progress.
///
/// The earliest hits alone would not do: a job can survive a message many times, and then die of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptHits(BTreeMap<u32, Vec<KeptHit>>);

impl KeptHits {
    /// Whether a hit would be kept, so that its evidence is worth building.
    pub(super) fn has_room_for(&self, progress: u32, position: Position) -> bool {
        let same_progress = self.0.get(&progress);
        match same_progress.and_then(|hits| hits.get(HITS_PER_PROGRESS - 1)) {
            Some(latest) => position < latest.position,
            None => true,
        }
    }

    /// Adds a hit if it is among the earliest with its progress.
    pub(crate) fn insert(&mut self, hit: KeptHit) {
        let hits = self.0.entry(hit.progress).or_default();
        hits.push(hit);
        hits.sort_by_key(|hit| hit.position);
        hits.truncate(HITS_PER_PROGRESS);
    }

    pub(super) fn merge(&mut self, other: Self) {
        for hit in other.into_hits() {
            self.insert(hit);
        }
    }

    /// Notes that the log went on after all these hits. No hit's progress grows beyond `most`.
    pub(super) fn add_progress(&mut self, more: u32, most: u32) {
        // In a long log, most hits have had all their progress for many blocks.
        if self
            .0
            .first_key_value()
            .is_none_or(|(&least, _)| least >= most)
        {
            return;
        }
        let at_most = self.0.split_off(&most);
        for mut hit in std::mem::replace(self, Self(at_most)).into_hits() {
            hit.progress = hit.progress.saturating_add(more).min(most);
            self.insert(hit);
        }
    }

    /// The index of each hit's log.
    pub(super) fn logs(&self) -> impl Iterator<Item = usize> {
        self.0.values().flatten().map(|hit| hit.position.file)
    }

    /// The hits, in the order of their positions.
    pub(crate) fn into_hits(self) -> Vec<KeptHit> {
        let mut hits: Vec<KeptHit> = self.0.into_values().flatten().collect();
        hits.sort_by_key(|hit| hit.position);
        hits
    }
}
