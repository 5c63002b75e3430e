//! What one thread remembers from block to block, so that it need not repeat its work.
//!
//! The result of a scan never depends on it.

use super::answers::Answers;
use super::block::Block;
use super::candidates::{Candidates, KnownSightings};
use super::engine::Engine;
use super::shapes::Shapes;

/// Everything is forgotten when the shapes have this many bytes, or a list has this many items.
/// A log repeats its recent lines, so a larger memory would help little.
const MOST_SHAPE_BYTES: usize = 1 << 20;
const MOST_ITEMS: usize = 50_000;

/// The shapes of recent lines, and what is known about each.
#[derive(Default)]
pub(super) struct Memory {
    pub(super) shapes: Shapes,
    pub(super) answers: Answers,
    sightings: KnownSightings,
}

impl Memory {
    /// Moves on to a block, and returns the lines that each target may match.
    pub(super) fn read(&mut self, engine: &Engine, block: &Block) -> Candidates {
        let known = &self.shapes.known;
        let longest_list = known.lines.len().max(self.sightings.len());
        if known.length > MOST_SHAPE_BYTES || longest_list > MOST_ITEMS {
            self.shapes.clear();
            self.sightings.clear();
            self.answers = Answers::default();
        }
        self.shapes.read(block);
        self.sightings.candidates(engine, block, &self.shapes)
    }
}
