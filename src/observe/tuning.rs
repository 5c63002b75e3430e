//! Fits the prefilter to the logs that it reads.
//!
//! Job output repeats itself, so a window that is rare in general can be in every shape of one log.
//! The prefilter is therefore rebuilt, with other windows, whenever its comparisons have cost a few
//! times as much as a rebuild. A log in which no choice of windows helps thus loses little.

use std::sync::{Arc, Mutex};

use super::byte_set::ByteSet;
use super::lock::lock;
use super::phrase::PhraseList;
use super::prefilter::Prefilter;
use super::windows::Frequencies;

/// How many comparisons are allowed between two rebuilds, for each phrase. A rebuild costs about 15.
const COMPARISONS_PER_PHRASE: usize = 60;

/// A text is sampled in pieces of this size, and one piece in this many is counted.
const PIECE_BYTES: usize = 1024;
const PIECES_PER_SAMPLE: usize = 4;

/// A prefilter that rebuilds itself when it makes too many comparisons.
pub(super) struct TunedPrefilter {
    pub(super) phrases: Arc<PhraseList>,
    /// The bytes with which a prefix can end.
    prefix_ends: ByteSet,
    state: Mutex<TuningState>,
}

/// The prefilter in use, and what decides when and how it is rebuilt.
#[derive(Default)]
struct TuningState {
    /// It is built for the first block.
    current: Option<Arc<Prefilter>>,
    seen: Frequencies,
    /// The comparisons made since the last rebuild.
    comparisons: usize,
}

impl TunedPrefilter {
    pub(super) fn new(phrases: PhraseList, prefix_ends: ByteSet) -> Self {
        Self {
            phrases: Arc::new(phrases),
            prefix_ends,
            state: Mutex::default(),
        }
    }

    /// The prefilter with which to search the next block.
    pub(super) fn current(&self) -> Arc<Prefilter> {
        let TuningState { current, seen, .. } = &mut *lock(&self.state);
        let build = || {
            Arc::new(Prefilter::new(
                Arc::clone(&self.phrases),
                self.prefix_ends,
                seen,
            ))
        };
        Arc::clone(current.get_or_insert_with(build))
    }

    /// Counts the comparisons of a search. If it is time for a new prefilter, `recent` is its sample.
    pub(super) fn count(&self, comparisons: usize, recent: &[u8]) {
        let mut state = lock(&self.state);
        state.comparisons += comparisons;
        if state.comparisons <= self.phrases.len() * COMPARISONS_PER_PHRASE {
            return;
        }
        if state.seen.is_empty() {
            // A word that many phrases have is common in errors, and costs many comparisons.
            for phrase in self.phrases.iter() {
                state.seen.add(&phrase.text);
            }
        }
        for piece in recent.chunks(PIECE_BYTES).step_by(PIECES_PER_SAMPLE) {
            state.seen.add(piece);
        }
        state.current = None;
        state.comparisons = 0;
    }
}
