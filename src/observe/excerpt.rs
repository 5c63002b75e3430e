//! Keeps the lines around a hit, so that a later step can read the stack trace in them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::block::Block;
use super::copied_lines::CopiedLines;
use super::normalise::Lines;
use super::search::Regex;

/// How many lines are kept on each side of a hit's first line.
pub(crate) const TRACE_REACH: usize = 200;

/// How many lines are copied together. Hits that are close to each other share the copies.
const LINES_PER_COPY: usize = 50;

/// The lines around one line of a log.
#[derive(Clone)]
pub(crate) struct Excerpt {
    /// Copies of consecutive parts of a block, which hold the lines and a few more.
    copies: Vec<Arc<CopiedLines>>,
    /// How many lines of the log come before the line that the excerpt is about.
    centre: u64,
    head: LogHead,
}

/// A copy of a log's first lines. It is there once the log's first block has been examined.
#[derive(Clone, Default)]
pub(super) struct LogHead(Arc<OnceLock<CopiedLines>>);

impl LogHead {
    /// Copies the first lines of a block, if the log starts with its core.
    pub(super) fn keep(&self, block: &Block) {
        if block.lines_before == 0 && block.core.start == 0 {
            self.0
                .get_or_init(|| CopiedLines::new(block, widened(0..0, block)));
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
        let end = self.centre + 1 + TRACE_REACH as u64;
        let mut lines = Vec::new();
        for copy in &self.copies {
            lines.extend(lines_in(copy, self.start()..end, prefix));
        }
        (lines, (self.centre - self.start()) as usize)
    }

    /// Those of the log's first lines that stand above the excerpt.
    pub(super) fn head(&self, prefix: Option<&Regex>) -> Vec<ExcerptLine> {
        match self.head.0.get() {
            Some(head) => lines_in(head, 0..self.start(), prefix),
            None => Vec::new(),
        }
    }

    /// How many lines of the log come before the excerpt.
    fn start(&self) -> u64 {
        let wanted = self.centre.saturating_sub(TRACE_REACH as u64);
        wanted.max(self.copies[0].lines_before)
    }
}

/// Those of a log's lines that a copy has.
fn lines_in(copy: &CopiedLines, wanted: Range<u64>, prefix: Option<&Regex>) -> Vec<ExcerptLine> {
    let block = copy.to_block();
    let mut normalised = Lines::new(&block, prefix);
    let mut lines = Vec::new();
    for index in 0..block.lines.len() {
        if !wanted.contains(&(block.lines_before + index as u64)) {
            continue;
        }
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
        write!(
            formatter,
            "the lines around the one at index {}",
            self.centre
        )
    }
}

/// Makes the excerpts of one block. It copies no line twice.
#[derive(Default)]
pub(super) struct Excerpts(RefCell<BTreeMap<usize, Arc<CopiedLines>>>);

impl Excerpts {
    pub(super) fn around(&self, line: usize, block: &Block, head: &LogHead) -> Excerpt {
        let range = widened(line..line + 1, block);
        let mut made = self.0.borrow_mut();
        let mut copies = Vec::new();
        for part in range.start / LINES_PER_COPY..range.end.div_ceil(LINES_PER_COPY) {
            let lines = part * LINES_PER_COPY..block.lines.len().min((part + 1) * LINES_PER_COPY);
            let copy = made
                .entry(part)
                .or_insert_with(|| Arc::new(CopiedLines::new(block, lines)));
            copies.push(Arc::clone(copy));
        }
        Excerpt {
            copies,
            centre: block.lines_before + line as u64,
            head: head.clone(),
        }
    }
}

/// Some lines with `TRACE_REACH` more on each side, as far as the block has them.
fn widened(lines: Range<usize>, block: &Block) -> Range<usize> {
    lines.start.saturating_sub(TRACE_REACH)..block.lines.len().min(lines.end + TRACE_REACH)
}
