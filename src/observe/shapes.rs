//! Tells which lines have the same *shape*: the same bytes, if every digit counts as a zero.
//!
//! Job output repeats itself with other numbers. In real logs, about seven lines in eight have the
//! shape of an earlier line. So whatever does not depend on the digits is worked out once for each
//! shape, and not once for each line.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::block::{Block, BlockLine};

/// The number of a shape. It is valid until the shapes are cleared.
pub(super) type ShapeId = u32;

/// The shapes that one thread has seen.
#[derive(Default)]
pub(super) struct Shapes {
    /// Each shape as a line. Its index is its [`ShapeId`].
    pub(super) known: Block,
    /// The shape of each line of the latest block.
    pub(super) of_line: Vec<ShapeId>,
    /// Whether most of those lines had a shape that was known.
    pub(super) mostly_repeat: bool,
    by_hash: FxHashMap<u64, ShapeId>,
    /// The latest block, with a zero for each digit.
    folded: Vec<u8>,
}

impl Shapes {
    /// Finds the shape of each line of a block. New shapes are added at the end of `known`.
    pub(super) fn read(&mut self, block: &Block) {
        self.folded.clear();
        self.folded.extend(block.bytes().iter().map(fold_digit));
        self.of_line.clear();
        let known_before = self.known.lines.len();
        for line in &block.lines {
            let shape = &self.folded[line.start as usize..line.end as usize];
            let next_id = self.known.lines.len() as ShapeId;
            let id = match self.by_hash.entry(FxBuildHasher.hash_one(shape)) {
                Entry::Vacant(vacant) => *vacant.insert(next_id),
                Entry::Occupied(same) if self.known.raw(*same.get() as usize) == shape => {
                    *same.get()
                }
                // Two shapes have one hash. The later one then counts as new each time.
                Entry::Occupied(_) => next_id,
            };
            if id == next_id {
                let start = self.known.length;
                self.known.append(shape);
                let bytes = start..self.known.length;
                self.known.lines.push(BlockLine::new(bytes, 0));
                self.known.append(b"\n");
            }
            self.of_line.push(id);
        }
        self.mostly_repeat = 2 * (self.known.lines.len() - known_before) < block.lines.len();
    }

    /// The shape of a line of the latest block. It is empty for a line outside the block.
    pub(super) fn text_of_line(&self, index: usize) -> &[u8] {
        match self.of_line.get(index) {
            Some(&shape) => self.known.raw(shape as usize),
            None => &[],
        }
    }

    /// Forgets all shapes, and keeps their memory for the next ones.
    pub(super) fn clear(&mut self) {
        self.known.length = 0;
        self.known.lines.clear();
        self.by_hash.clear();
    }
}

/// A zero for a digit, and any other byte as it is.
pub(super) fn fold_digit(byte: &u8) -> u8 {
    if byte.is_ascii_digit() { b'0' } else { *byte }
}
