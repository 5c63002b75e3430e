//! Keeps the lines around a hit, so that a later step can read the stack trace in them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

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
    head: LogHead,
}

/// A copy of a log's first lines. It is there once the log's first block has been examined.
#[derive(Clone, Default)]
pub(super) struct LogHead(Arc<OnceLock<Block>>);

impl LogHead {
    /// Copies the first lines of a block, if the log starts with its core.
    pub(super) fn keep(&self, block: &Block) {
        if block.lines_before == 0 && block.core.start == 0 {
            self.0.get_or_init(|| copy_of(block, widened(0..0, block)));
        }
    }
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
        (lines_in(&self.copy, range, prefix), centre)
    }

    /// Those of the log's first lines that stand above the excerpt.
    pub(super) fn head(&self, prefix: Option<&Regex>) -> Vec<ExcerptLine> {
        let Some(head) = self.head.0.get() else {
            return Vec::new();
        };
        let above = self.copy.lines_before + self.centre.saturating_sub(TRACE_REACH) as u64;
        lines_in(head, 0..above.min(head.lines.len() as u64) as usize, prefix)
    }
}

fn lines_in(block: &Block, range: Range<usize>, prefix: Option<&Regex>) -> Vec<ExcerptLine> {
    let mut normalised = Lines::new(block, prefix);
    let mut lines = Vec::new();
    for index in range {
        lines.push(ExcerptLine {
            number: block.lines[index].number,
            original: normalised.original(index, index),
            text: normalised.get(index).to_owned(),
        });
    }
    lines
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
    pub(super) fn around(&self, line: usize, block: &Block, head: &LogHead) -> Excerpt {
        let group_start = line - line % TRACE_REACH;
        let range = widened(group_start..group_start + TRACE_REACH, block);
        let centre = line - range.start;
        let mut copies = self.0.borrow_mut();
        let copy = copies.entry(group_start);
        let copy = copy.or_insert_with(|| Arc::new(copy_of(block, range)));
        Excerpt {
            copy: Arc::clone(copy),
            centre,
            head: head.clone(),
        }
    }
}

/// Some lines with `TRACE_REACH` more on each side, as far as the block has them.
fn widened(lines: Range<usize>, block: &Block) -> Range<usize> {
    lines.start.saturating_sub(TRACE_REACH)..block.lines.len().min(lines.end + TRACE_REACH)
}

fn copy_of(block: &Block, lines: Range<usize>) -> Block {
    let mut copy = Block {
        lines_before: block.lines_before + lines.start as u64,
        ..Block::default()
    };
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
