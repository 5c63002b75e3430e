//! Tests the `with` and `unless` patterns of a signature.

use std::collections::BTreeMap;
use std::ops::Range;

use super::automaton::ShapeMatches;
use super::block::Block;
use super::caches::Caches;
use super::hit::{CompiledSignature, Hit, window};
use super::line_ranges::LineRanges;
use super::line_search::{Spot, end_of_match, shape_matches};
use super::message_regex::MessageRegex;
use super::normalise::Lines;
use super::phrase::{may_hold, with_words_of};
use super::surroundings::surroundings;
use crate::pack::format::model::Signature;

/// Matches form a burst if there are at most this many lines between their surroundings.
const BURST_GAP: usize = 10;

/// Removes the starts of matches that are not near the words of every `with`.
///
/// This reads only raw text, so it comes before the signature's regexes are compiled.
pub(super) fn keep_near_words(
    starts: &mut LineRanges,
    span: usize,
    signature: &Signature,
    block: &Block,
) {
    if signature.with.is_empty() {
        return;
    }
    let reach = window(signature);
    let windows = starts.widened(reach, span + reach, block.lines.len());
    starts.keep_starting_in(&with_words_of(&signature.with, windows, block));
}

/// Those of a signature's matches near which every `with` matches, and no `unless` does.
///
/// The matches must be in order.
pub(super) fn meeting_conditions<'a>(
    matches: Vec<Hit<'a>>,
    compiled: CompiledSignature,
    lines: &mut Lines,
    caches: &mut Caches,
) -> Vec<Hit<'a>> {
    let CompiledSignature {
        signature, regexes, ..
    } = compiled;
    if signature.with.is_empty() && signature.unless.is_empty() {
        return matches;
    }
    let reach = window(signature);
    let mut with = Vec::new();
    for regex in &regexes.with {
        with.push(Condition::new(regex));
    }
    let mut hits = Vec::with_capacity(matches.len());
    // In a flood, one search of a burst's raw text saves a search around each of its matches.
    for burst in matches.chunk_by(|a, b| b.first_line <= a.last_line + 2 * reach + BURST_GAP) {
        let start = burst[0].first_line.saturating_sub(reach);
        let end = burst
            .iter()
            .fold(0, |end, hit| end.max(hit.last_line + 1 + reach));
        let raw = lines.block.raw_lines(start..end.min(lines.len()));
        let mut unless = Vec::new();
        for (pattern, regex) in signature.unless.iter().zip(&regexes.unless) {
            if may_hold(raw, pattern) {
                unless.push(Condition::new(regex));
            }
        }
        if with.is_empty() && unless.is_empty() {
            hits.extend_from_slice(burst);
            continue;
        }
        for hit in burst {
            let text = surroundings(hit, lines);
            let mut is_near =
                |condition: &mut Condition| condition.first_line_in(&text, lines, caches).is_some();
            if with.iter_mut().all(&mut is_near) && !unless.iter_mut().any(is_near) {
                hits.push(hit.clone());
            }
        }
    }
    hits
}

/// Adds the captures of each `with` of a hit. If two have the same name, the first is kept.
pub(super) fn add_captures_of_with(
    hit: &Hit,
    captures: &mut BTreeMap<String, String>,
    lines: &mut Lines,
    caches: &mut Caches,
) {
    for (pattern, regex) in hit.signature.with.iter().zip(&hit.regexes.with) {
        if pattern.captures.is_empty() {
            continue;
        }
        let text = surroundings(hit, lines);
        let Some(line) = Condition::new(regex).first_line_in(&text, lines, caches) else {
            continue;
        };
        let start = start_in(&text, line);
        let Some(end) = end_of_match(regex, start..text.end, None, lines, caches) else {
            continue;
        };
        let mut passage = lines.passage(line..text.end.line + 1);
        let cut_off = lines
            .get(text.end.line)
            .len()
            .saturating_sub(text.end.column);
        passage.truncate(passage.len() - cut_off);
        let groups = regex.groups(&passage[start.column..], 0..end - start.column);
        for (name, value) in groups.texts(&pattern.captures) {
            captures.entry(name).or_insert(value);
        }
    }
}

/// Where a text's piece of one of its lines starts.
fn start_in(text: &Range<Spot>, line: usize) -> Spot {
    if line == text.start.line {
        text.start
    } else {
        Spot::start_of(line)
    }
}

/// The search for one `with` or `unless`, around one hit after another.
struct Condition<'a> {
    regex: &'a MessageRegex,
    /// No match starts in these whole lines. In a flood, they then need no test for the next hit.
    ruled_out: Range<usize>,
}

impl<'a> Condition<'a> {
    fn new(regex: &'a MessageRegex) -> Self {
        Self {
            regex,
            ruled_out: 0..0,
        }
    }

    /// The line in which the first match starts, if `text` is searched as if it were the whole log.
    fn first_line_in(
        &mut self,
        text: &Range<Spot>,
        lines: &mut Lines,
        caches: &mut Caches,
    ) -> Option<usize> {
        let last = text.end.line;
        let mut line = text.start.line;
        while line <= last {
            let start = start_in(text, line);
            let is_whole = start.column == 0 && (line < last || text.end.column == usize::MAX);
            if is_whole && line < last && self.ruled_out.contains(&line) {
                line = self.ruled_out.end.min(last);
                continue;
            }
            // What is known about a whole line says nothing about a piece of it.
            let mut known = ShapeMatches::Varying;
            if is_whole {
                known = shape_matches(self.regex, line, lines, caches);
            }
            match known {
                ShapeMatches::None => self.rule_out(line),
                ShapeMatches::EndingAt(_) => return Some(line),
                ShapeMatches::Varying => {
                    if end_of_match(self.regex, start..text.end, None, lines, caches).is_some() {
                        return Some(line);
                    }
                }
            }
            line += 1;
        }
        None
    }

    fn rule_out(&mut self, line: usize) {
        if line == self.ruled_out.end {
            self.ruled_out.end += 1;
        } else if line > self.ruled_out.end {
            self.ruled_out = line..line + 1;
        }
    }
}
