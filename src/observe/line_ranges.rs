//! Sets of lines, as ranges in ascending order.

use std::ops::Range;

/// Ranges of lines that are in ascending order and do not touch.
#[derive(Default)]
pub(super) struct LineRanges(pub(super) Vec<Range<usize>>);

impl LineRanges {
    /// Adds a range that does not start before any of the others.
    pub(super) fn push(&mut self, range: Range<usize>) {
        match self.0.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => self.0.push(range),
        }
    }

    /// The same ranges with more lines above and below each, in a block of `line_count` lines.
    pub(super) fn widened(&self, above: usize, below: usize, line_count: usize) -> Self {
        let mut widened = Self::default();
        for range in &self.0 {
            widened.push(range.start.saturating_sub(above)..line_count.min(range.end + below));
        }
        widened
    }

    /// Keeps the ranges that start in one of `others`.
    pub(super) fn keep_starting_in(&mut self, others: &Self) {
        self.0.retain(|range| others.contains(range.start));
    }

    pub(super) fn contains(&self, line: usize) -> bool {
        let first_possible = self.0.partition_point(|range| range.end <= line);
        self.0
            .get(first_possible)
            .is_some_and(|range| range.contains(&line))
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }
}
