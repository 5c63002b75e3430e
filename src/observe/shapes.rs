//! Tells which lines have the same *shape*: the same bytes, if every digit counts as a zero.
//!
//! Job output repeats itself with other numbers. In real logs, about seven lines in eight have the
//! shape of an earlier line. So whatever does not depend on the digits is worked out once for each
//! shape, and not once for each line.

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
    /// For each shape, the one that followed it last.
    successors: Vec<ShapeId>,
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
        let folded = std::mem::take(&mut self.folded);
        let mut previous = 0;
        for line in &block.lines {
            let shape = &folded[line.start as usize..line.end as usize];
            // Shapes mostly come in the same order again, and a guess is quicker than a look-up.
            let id = match self.successors.get(previous) {
                Some(&guess) if self.known.raw(guess as usize) == shape => guess,
                _ => self.find_or_add(shape),
            };
            self.successors[previous] = id;
            self.of_line.push(id);
            previous = id as usize;
        }
        self.folded = folded;
        self.mostly_repeat = 2 * (self.known.lines.len() - known_before) < block.lines.len();
    }

    fn find_or_add(&mut self, shape: &[u8]) -> ShapeId {
        let new_id = self.known.lines.len() as ShapeId;
        let id = *self
            .by_hash
            .entry(FxBuildHasher.hash_one(shape))
            .or_insert(new_id);
        // If two shapes have one hash, the later one counts as new each time.
        if id != new_id && self.known.raw(id as usize) == shape {
            return id;
        }
        let start = self.known.length;
        self.known.append(shape);
        self.known
            .lines
            .push(BlockLine::new(start..self.known.length, 0));
        self.known.append(b"\n");
        self.successors.push(new_id);
        new_id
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
        self.successors.clear();
    }
}

/// A zero for a digit, and any other byte as it is.
pub(super) fn fold_digit(byte: &u8) -> u8 {
    if byte.is_ascii_digit() { b'0' } else { *byte }
}
