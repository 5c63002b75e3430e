//! Keeps the lines around a hit, so that a later step can read the stack trace in them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::block::{Block, BlockLine};
use super::normalise::Lines;
use super::search::Regex;

/// How many lines are kept on each side of a hit's first line.
pub(crate) const TRACE_REACH: usize = 200;

/// The lines around one line of a log.
#[derive(Clone)]
pub(crate) struct Excerpt {
    /// A copy of a part of a block. Hits that are close to each other share one.
    copy: Arc<Block>,
    /// The index in the copy of the line that the excerpt is about.
    centre: usize,
}

/// A line of an excerpt.
pub(crate) struct ExcerptLine {
    /// The number that an editor shows.
    pub(crate) number: u64,
    pub(crate) original: String,
    /// The normalised line, with a tab after each prefix.
    pub(crate) text: String,
}

impl ExcerptLine {
    /// The normalised line without its prefixes.
    pub(crate) fn content(&self) -> &str {
        self.text.rsplit('\t').next().unwrap_or_default()
    }
}

impl Excerpt {
    /// The lines, and the index among them of the one that the excerpt is about.
    pub(super) fn lines(&self, prefix: Option<&Regex>) -> (Vec<ExcerptLine>, usize) {
        let range = widened(self.centre..self.centre + 1, &self.copy);
        let centre = self.centre - range.start;
        let mut normalised = Lines::new(&self.copy, prefix);
        let mut lines = Vec::new();
        for index in range {
            lines.push(ExcerptLine {
                number: self.copy.lines[index].number,
                original: normalised.original(index, index),
                text: normalised.get(index).to_owned(),
            });
        }
        (lines, centre)
    }
}

impl std::fmt::Debug for Excerpt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let number = self.copy.lines[self.centre].number;
        write!(formatter, "the lines around line {number}")
    }
}

/// Makes the excerpts of one block. It copies once for each group of `TRACE_REACH` lines.
#[derive(Default)]
pub(super) struct Excerpts(RefCell<BTreeMap<usize, Arc<Block>>>);

impl Excerpts {
    pub(super) fn around(&self, line: usize, block: &Block) -> Excerpt {
        let group_start = line - line % TRACE_REACH;
        let range = widened(group_start..group_start + TRACE_REACH, block);
        let centre = line - range.start;
        let mut copies = self.0.borrow_mut();
        let copy = copies.entry(group_start);
        let copy = copy.or_insert_with(|| Arc::new(copy_of(block, range)));
        Excerpt {
            copy: Arc::clone(copy),
            centre,
        }
    }
}

/// Some lines with `TRACE_REACH` more on each side, as far as the block has them.
fn widened(lines: Range<usize>, block: &Block) -> Range<usize> {
    lines.start.saturating_sub(TRACE_REACH)..block.lines.len().min(lines.end + TRACE_REACH)
}

fn copy_of(block: &Block, lines: Range<usize>) -> Block {
    let mut copy = Block::default();
    copy.append(block.raw_lines(lines.clone()));
    let offset = block.lines[lines.start].start;
    for (index, original) in block.originals.range(lines.clone()) {
        copy.originals.insert(index - lines.start, original.clone());
    }
    for line in &block.lines[lines] {
        copy.lines.push(BlockLine {
            start: line.start - offset,
            end: line.end - offset,
            number: line.number,
        });
    }
    copy
}
