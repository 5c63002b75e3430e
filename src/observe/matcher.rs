//! Runs one signature on the lines around its candidates.
//!
//! The lines are usually joined and searched as one text. But if a signature has many candidates
//! in a log that repeats itself, each line is tested alone, so that the answer can be remembered.

use std::ops::Range;
use std::rc::Rc;

use super::block::Block;
use super::conditions::{keep_near_words, meeting_conditions};
use super::hit::{CompiledSignature, Hit, window};
use super::lazy::Broken;
use super::line_ranges::LineRanges;
use super::normalise::Lines;
use super::phrase::{has_holes, may_hold};
use super::search::Regex;
use super::slot::SignatureSlot;
use super::starts::{Start, StartTest};
use crate::pack::Pack;
use crate::pack::format::model::{LONGEST_SPAN, Signature};

/// How many lines away from a keyword the text can still affect a signature's hit.
pub(super) fn reach(signature: &Signature) -> usize {
    span(signature) + window(signature)
}

/// How many line breaks a match can cross.
fn span(signature: &Signature) -> usize {
    signature.pattern.span.min(LONGEST_SPAN)
}

/// A signature's hits, in order. `candidates` are the lines that may have its phrase.
pub(super) fn find_hits<'a>(
    pack: &'a Pack,
    slot: &'a SignatureSlot,
    candidates: &LineRanges,
    lines: &mut Lines,
    broken: &mut Broken,
) -> Vec<Hit<'a>> {
    let (_, signature) = slot.id.look_up(pack);
    let mut starts = candidates.widened(span(signature), 0, lines.len());
    keep_near_whole_phrase(&mut starts, signature, lines.block);
    keep_near_words(&mut starts, span(signature), signature, lines.block);
    // These tests come first, so that a regex is compiled only when it may match.
    if starts.0.is_empty() {
        return Vec::new();
    }
    let Some(compiled) = slot.compiled(pack, broken) else {
        return Vec::new();
    };
    let mut start_test = None;
    if lines.mostly_repeat() {
        start_test = slot.start_test(signature, candidates.lines().count());
    }
    let matches = match start_test {
        Some(test) => search_line_by_line(compiled, &starts, test, lines),
        None => search_passages(compiled, &starts, lines),
    };
    meeting_conditions(matches, compiled, lines)
}

/// Removes the starts that are not near all the words of a phrase with holes.
fn keep_near_whole_phrase(starts: &mut LineRanges, signature: &Signature, block: &Block) {
    if has_holes(&signature.pattern) {
        let mut passages = starts.widened(0, span(signature), block.lines.len());
        let has_words =
            |lines: &Range<usize>| may_hold(block.raw_lines(lines.clone()), &signature.pattern);
        passages.0.retain(has_words);
        starts.keep_starting_in(&passages);
    }
}

/// The matches in the text that follows these lines.
fn search_passages<'a>(
    compiled: CompiledSignature<'a>,
    starts: &LineRanges,
    lines: &mut Lines,
) -> Vec<Hit<'a>> {
    let mut matches = Vec::new();
    for range in starts.widened(0, span(compiled.signature), lines.len()).0 {
        search_passage(compiled, range, lines, &mut matches);
    }
    matches
}

/// Adds the matches in some consecutive lines.
fn search_passage<'a>(
    compiled: CompiledSignature<'a>,
    range: Range<usize>,
    lines: &mut Lines,
    matches: &mut Vec<Hit<'a>>,
) {
    let passage = lines.passage(range);
    let mut position = 0;
    while let Some(found) = compiled.regexes.main.find(&passage.text, position) {
        let end = end_for_moving_on(&found);
        let first_line = passage.line_at(found.start);
        let line_start = passage.start_of(first_line);
        let columns = found.start - line_start..found.end - line_start;
        matches.push(compiled.hit(first_line, passage.line_at(end - 1), columns));
        // Every line is searched from its start, so that no hit depends on much earlier text.
        position = end.min(passage.start_of(first_line + 1));
    }
}

/// The matches that start in these lines.
fn search_line_by_line<'a>(
    compiled: CompiledSignature<'a>,
    starts: &LineRanges,
    test: &StartTest,
    lines: &mut Lines,
) -> Vec<Hit<'a>> {
    let regex = &compiled.regexes.main;
    let mut matches = Vec::new();
    let mut running_on = LineRanges::default();
    for line in starts.lines() {
        match lines.answer(test.question(), line, |lines| test.of(lines.get(line))) {
            Start::None => {}
            Start::RunningOn => running_on.push(line..line + 1),
            Start::Inside => {
                let found = lines.answer(regex.question, line, |lines| {
                    matches_in(regex, lines.get(line))
                });
                for columns in found.iter() {
                    matches.push(compiled.hit(line, line, columns.clone()));
                }
            }
        }
    }
    let mut longer = search_passages(compiled, &running_on, lines);
    longer.retain(|hit| running_on.contains(hit.first_line));
    if !longer.is_empty() {
        matches.append(&mut longer);
        matches.sort_by_key(|hit| hit.first_line);
    }
    matches
}

/// Where a regex matches in one line.
fn matches_in(regex: &Regex, line: &str) -> Rc<[Range<usize>]> {
    let mut matches = Vec::new();
    let mut position = 0;
    while let Some(found) = regex.find(line, position) {
        position = end_for_moving_on(&found);
        matches.push(found);
    }
    matches.into()
}

/// The end of a match. An empty match counts as one byte, so that the search moves on.
fn end_for_moving_on(found: &Range<usize>) -> usize {
    found.end.max(found.start + 1)
}
