//! Fits the prefilter to the logs that it reads.
//!
//! Job output repeats itself, so a window that is rare in general can be in every shape of one log.
//! The prefilter is therefore rebuilt, with other windows, whenever its comparisons have cost a few
//! times as much as a rebuild. A log in which no choice of windows helps thus loses little.

use std::sync::{Arc, Mutex};

use super::block::Block;
use super::lock::lock;
use super::phrase::PhraseList;
use super::prefilter::{PhraseSighting, Prefilter};
use super::windows::Frequencies;

/// How many comparisons are allowed between two rebuilds, for each phrase. A rebuild costs about 25.
const COMPARISONS_PER_PHRASE: usize = 120;
/// A first block of this size is worth tuning for before it is searched.
const LARGE_BLOCK_BYTES: usize = 256 << 10;

/// A block is sampled in pieces of this size, and one piece in this many is counted.
const PIECE_BYTES: usize = 1024;
const PIECES_PER_SAMPLE: usize = 4;

/// A prefilter that rebuilds itself when it makes too many comparisons.
pub(super) struct TunedPrefilter {
    pub(super) phrases: Arc<PhraseList>,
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
    pub(super) fn new(phrases: PhraseList) -> Self {
        Self {
            phrases: Arc::new(phrases),
            state: Mutex::default(),
        }
    }

    /// The sightings in a block from the line `first` on, in the order of their lines.
    pub(super) fn search(&self, block: &Block, first: usize) -> Vec<PhraseSighting> {
        if first == block.lines.len() {
            return Vec::new();
        }
        let text = block.raw_lines(first..block.lines.len());
        // The lock is not held during the search, so that threads can search at the same time.
        let (sightings, comparisons) = self.prefilter_for(text).search(block, first);
        lock(&self.state).comparisons += comparisons;
        sightings
    }

    /// The prefilter with which to search a text. If it is time for a new one, the text is its sample.
    fn prefilter_for(&self, text: &[u8]) -> Arc<Prefilter> {
        let mut state = lock(&self.state);
        let allowance = self.phrases.len() * COMPARISONS_PER_PHRASE;
        let is_worth_tuning = state.comparisons > allowance
            || (state.seen.is_empty() && text.len() >= LARGE_BLOCK_BYTES);
        if is_worth_tuning {
            if state.seen.is_empty() {
                // A word that many phrases have is common in errors, and costs many comparisons.
                for phrase in self.phrases.iter() {
                    state.seen.add(&phrase.text);
                }
            }
            for piece in text.chunks(PIECE_BYTES).step_by(PIECES_PER_SAMPLE) {
                state.seen.add(piece);
            }
            state.current = None;
            state.comparisons = 0;
        }
        let TuningState { current, seen, .. } = &mut *state;
        let build = || Arc::new(Prefilter::new(Arc::clone(&self.phrases), seen));
        Arc::clone(current.get_or_insert_with(build))
    }
}
