//! Runs a signature's regex on a block's lines, and normalises only those that it must read.

use std::ops::Range;

use super::automaton::{Automaton, ShapeMatches};
use super::caches::Caches;
use super::message_regex::MessageRegex;
use super::normalise::Lines;

/// A place in a block's normalised text. A column beyond the line stands for the line's end.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) line: usize,
    pub(super) column: usize,
}

impl Spot {
    pub(super) fn start_of(line: usize) -> Self {
        Self { line, column: 0 }
    }

    pub(super) fn end_of(line: usize) -> Self {
        Self {
            line,
            column: usize::MAX,
        }
    }
}

/// The matches that start in a line, as far as its shape tells.
#[inline]
pub(super) fn shape_matches(
    regex: &MessageRegex,
    line: usize,
    lines: &mut Lines,
    caches: &mut Caches,
) -> ShapeMatches {
    lines.answer(regex.question(), line, |lines| {
        if !regex.first_words.may_be_in(lines.block.raw(line)) {
            ShapeMatches::None
        } else if lines.mostly_repeat() {
            regex.shape_matches(lines.get(line), caches)
        } else {
            // Finding out would cost more than it is likely to save.
            ShapeMatches::Varying
        }
    })
}

/// Where the first match ends that starts in the first line of `text`, and ends in `text`.
///
/// The offset counts from the start of that line. `byte_before` counts for `^` and `\b`.
pub(super) fn end_of_match(
    regex: &MessageRegex,
    text: Range<Spot>,
    byte_before: Option<u8>,
    lines: &mut Lines,
    caches: &mut Caches,
) -> Option<usize> {
    let end = run_through(&regex.unbounded, &text, byte_before, lines, caches)?;
    if bounds_hold(regex, text.start, end, lines) {
        Some(end)
    } else {
        run_through(regex.exact(), &text, byte_before, lines, caches)
    }
}

/// Whether a regex's bounds hold from `start` to the offset `end`, counted from that line's start.
fn bounds_hold(regex: &MessageRegex, mut start: Spot, mut end: usize, lines: &mut Lines) -> bool {
    while start.column < end {
        let line = lines.get(start.line).as_bytes();
        if !regex
            .bounds
            .hold_in(&line[start.column..end.min(line.len())])
        {
            return false;
        }
        end = end.saturating_sub(line.len() + 1);
        start = Spot::start_of(start.line + 1);
    }
    true
}

/// Finds the same end as [`end_of_match`], for one automaton.
fn run_through(
    automaton: &Automaton,
    text: &Range<Spot>,
    byte_before: Option<u8>,
    lines: &mut Lines,
    caches: &mut Caches,
) -> Option<usize> {
    automaton.run_after(byte_before, caches, |mut run| {
        let mut end = None;
        let mut done = text.start.column;
        for line in text.start.line..=text.end.line {
            let mut piece = lines.get(line).as_bytes();
            if line == text.end.line {
                piece = &piece[..text.end.column.min(piece.len())];
            }
            if line == text.start.line {
                piece = &piece[text.start.column..];
            }
            end = run.read(piece).map(|end| done + end).or(end);
            done += piece.len();
            if line < text.end.line {
                end = run.read(b"\n").map(|_| done).or(end);
                done += 1;
            }
            if run.is_over() {
                return end;
            }
        }
        if run.ends_with_match() {
            Some(done)
        } else {
            end
        }
    })
}
