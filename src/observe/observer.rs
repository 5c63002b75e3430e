//! The entry point of this step.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;

use super::baseline::BaselineUse;
use super::engine::Engine;
use super::excerpt::{Excerpt, ExcerptLine};
use super::facts::observe_facts;
use super::observations::Observations;
use super::workers::Workers;
use crate::facts::Facts;
use crate::input::Listing;
use crate::pack::Pack;

/// The default size of a block. It is small enough to stay in a core's cache between passes.
const BLOCK_SIZE: usize = 512 << 10;

/// Finds a pack's messages in logs.
pub(crate) struct Observer {
    engine: Engine,
    /// The most threads that work on one job. The result does not depend on it.
    pub(crate) threads: usize,
    /// How many bytes are read at a time. The result does not depend on it.
    pub(crate) block_size: usize,
    bytes_read: AtomicU64,
}

impl Observer {
    /// An observer that works on the calling thread.
    pub(crate) fn new(pack: Pack) -> Self {
        Self {
            engine: Engine::new(pack),
            threads: 1,
            block_size: BLOCK_SIZE,
            bytes_read: AtomicU64::new(0),
        }
    }

    /// The pack whose messages it looks for.
    pub(crate) fn pack(&self) -> &Pack {
        &self.engine.pack
    }

    /// An excerpt's lines, and the index among them of the one that it is about.
    pub(crate) fn lines_of(&self, excerpt: &Excerpt) -> (Vec<ExcerptLine>, usize) {
        // A prefix that does not compile was reported when the log was read.
        excerpt.lines(self.engine.prefix(&mut BTreeSet::new()))
    }

    /// Those of a log's first lines that stand above an excerpt.
    pub(crate) fn head_of(&self, excerpt: &Excerpt) -> Vec<ExcerptLine> {
        excerpt.head(self.engine.prefix(&mut BTreeSet::new()))
    }

    /// Reads all of one job's logs, and matches its facts.
    pub(crate) fn observe(&self, listing: Listing, facts: &Facts) -> Observations {
        self.observe_with(listing, facts, BaselineUse::None)
    }

    /// Does the same, and also learns from a good run or compares with one.
    pub(crate) fn observe_with(
        &self,
        listing: Listing,
        facts: &Facts,
        baseline: BaselineUse,
    ) -> Observations {
        let mut observations = Workers::run(
            &self.engine,
            baseline,
            listing.logs,
            self.threads,
            self.block_size,
            &self.bytes_read,
        );
        observations.files.merge(listing.files);
        observe_facts(&self.engine, facts, &mut observations);
        observations
    }
}

#[cfg(feature = "cli")]
impl Observer {
    pub(crate) fn set_budget(&mut self, budget: super::budget::Budget) {
        self.engine.budget = budget;
    }

    /// How many bytes have been read for all jobs so far.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.bytes_read.load(std::sync::atomic::Ordering::Relaxed)
    }
}
