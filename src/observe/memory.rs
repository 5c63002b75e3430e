//! What one thread remembers from block to block, so that it need not repeat its work.
//!
//! The result of a scan never depends on it.

use std::sync::Arc;

use super::answers::Answers;
use super::block::Block;
use super::caches::Caches;
use super::candidates::{Candidates, KnownSightings};
use super::engine::Engine;
use super::prefilter::Prefilter;
use super::shapes::Shapes;

/// Everything is forgotten when the shapes have this many bytes, or a list has this many items.
/// A log repeats its recent lines, so a larger memory would help little.
const MOST_SHAPE_BYTES: usize = 1 << 20;
const MOST_ITEMS: usize = 50_000;

/// The shapes of recent lines, and what is known about each.
pub(super) struct Memory {
    pub(super) shapes: Shapes,
    pub(super) answers: Answers,
    pub(super) caches: Caches,
    sightings: KnownSightings,
    /// The prefilter that found all the sightings.
    prefilter: Option<Arc<Prefilter>>,
}

impl Memory {
    /// A memory that knows no shapes yet.
    pub(super) fn new(caches: Caches) -> Self {
        Self {
            shapes: Shapes::default(),
            answers: Answers::default(),
            caches,
            sightings: KnownSightings::default(),
            prefilter: None,
        }
    }

    /// Moves on to a block, and returns the lines that each target may match.
    pub(super) fn read(&mut self, engine: &Engine, block: &Block) -> Candidates {
        let known = &self.shapes.known;
        let longest_list = known.lines.len().max(self.sightings.len());
        // Two prefilters can seek a phrase by different words. If each had searched one line of a
        // wrapped message, both could have missed it.
        let prefilter = engine.prefilter.current();
        let earlier = self.prefilter.replace(Arc::clone(&prefilter));
        let is_rebuilt = earlier.is_some_and(|earlier| !Arc::ptr_eq(&earlier, &prefilter));
        if is_rebuilt || known.length > MOST_SHAPE_BYTES || longest_list > MOST_ITEMS {
            self.shapes.clear();
            self.sightings.clear(MOST_ITEMS);
            self.answers = Answers::default();
        }
        self.shapes.read(block);
        self.sightings
            .search_new_shapes(engine, &prefilter, &self.shapes);
        self.sightings.candidates(engine, block, &self.shapes)
    }
}
