//! Keeps some of a block's lines in little memory.
//!
//! A job with hundreds of different failures keeps the lines around thousands of hits, and only a
//! few of them are ever read. So the lines are compressed.

use std::collections::BTreeMap;
use std::ops::Range;

use super::block::{Block, BlockLine};

/// A copy of consecutive lines of a log.
pub(super) struct CopiedLines {
    /// How many lines of the log come before them.
    pub(super) lines_before: u64,
    /// The lines, each with a line feed after it.
    compressed: Box<[u8]>,
    /// The number that an editor shows for each.
    numbers: Box<[u64]>,
    /// What the log has in place of each line that was put into English, by the line's index.
    originals: BTreeMap<usize, Box<[u8]>>,
}

impl CopiedLines {
    pub(super) fn new(block: &Block, lines: Range<usize>) -> Self {
        let mut text = Vec::with_capacity(block.raw_lines(lines.clone()).len() + lines.len());
        for index in lines.clone() {
            text.extend_from_slice(block.raw(index));
            text.push(b'\n');
        }
        let mut originals = BTreeMap::new();
        for (index, original) in block.originals.range(lines.clone()) {
            originals.insert(index - lines.start, original.clone());
        }
        Self {
            lines_before: block.lines_before + lines.start as u64,
            compressed: lz4_flex::block::compress_prepend_size(&text)
                .as_slice()
                .into(),
            numbers: block.lines[lines].iter().map(|line| line.number).collect(),
            originals,
        }
    }

    /// The lines as a block of their own.
    pub(super) fn to_block(&self) -> Block {
        let buffer = lz4_flex::block::decompress_size_prepended(&self.compressed)
            .expect("the lines were compressed by the same library");
        let mut lines = Vec::new();
        let mut start = 0;
        for (end, &number) in memchr::memchr_iter(b'\n', &buffer).zip(&self.numbers) {
            lines.push(BlockLine::new(start..end, number));
            start = end + 1;
        }
        Block {
            length: buffer.len(),
            buffer,
            lines,
            lines_before: self.lines_before,
            originals: self.originals.clone(),
            ..Block::default()
        }
    }
}
