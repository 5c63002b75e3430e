//! Tests the `with` and `unless` patterns of a signature.

use std::collections::BTreeMap;
use std::ops::Range;

use super::block::Block;
use super::caches::Caches;
use super::hit::{CompiledSignature, Hit, window};
use super::line_ranges::LineRanges;
use super::message_regex::{MessageRegex, ShapeMatches};
use super::normalise::{Lines, Passage};
use super::phrase::may_hold;
use crate::pack::format::model::Signature;

/// Matches form a burst if there are at most this many lines between their surroundings.
const BURST_GAP: usize = 10;
/// How many characters count as one line of `within`. This bounds the search for `with` and
/// `unless` in a log whose line breaks were lost.
const CHARACTERS_PER_LINE: usize = 250;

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
    let mut windows = starts.widened(reach, span + reach, block.lines.len());
    windows.0.retain(|lines| {
        let raw = block.raw_lines(lines.clone());
        signature.with.iter().all(|with| may_hold(raw, with))
    });
    starts.keep_starting_in(&windows);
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
    let mut hits = Vec::with_capacity(matches.len());
    // In a flood, one search of a burst's raw text saves a search around each of its matches.
    for burst in matches.chunk_by(|a, b| b.first_line <= a.last_line + 2 * reach + BURST_GAP) {
        let mut matched_lines = LineRanges::default();
        for hit in burst {
            matched_lines.push(hit.first_line..hit.last_line + 1);
        }
        let windows = matched_lines.widened(reach, reach, lines.len()).0;
        let raw = lines
            .block
            .raw_lines(windows[0].start..windows[windows.len() - 1].end);
        let mut unless = Vec::new();
        for (pattern, regex) in signature.unless.iter().zip(&regexes.unless) {
            if may_hold(raw, pattern) {
                unless.push(regex);
            }
        }
        if regexes.with.is_empty() && unless.is_empty() {
            hits.extend_from_slice(burst);
            continue;
        }

        let mut burst = burst.iter().peekable();
        for window in windows {
            let passage = lines.passage(window.clone());
            let mut with: Vec<_> = regexes
                .with
                .iter()
                .map(|regex| Condition::new(regex, &passage))
                .collect();
            let mut unless: Vec<_> = unless
                .iter()
                .map(|regex| Condition::new(regex, &passage))
                .collect();
            while let Some(hit) = burst.next_if(|hit| hit.first_line < window.end) {
                let range = surroundings(hit, &passage, lines);
                let mut is_near = |condition: &mut Condition| {
                    condition.find(range.clone(), lines, caches).is_some()
                };
                if with.iter_mut().all(&mut is_near) && !unless.iter_mut().any(is_near) {
                    hits.push(hit.clone());
                }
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
    let reach = window(hit.signature);
    for (pattern, regex) in hit.signature.with.iter().zip(&hit.regexes.with) {
        if pattern.captures.is_empty() {
            continue;
        }
        let end = lines.len().min(hit.last_line + 1 + reach);
        let passage = lines.passage(hit.first_line.saturating_sub(reach)..end);
        let range = surroundings(hit, &passage, lines);
        if let Some(searched) = Condition::new(regex, &passage).find(range.clone(), lines, caches) {
            let groups = regex.groups(&passage.text[range], searched);
            for (name, value) in groups.texts(&pattern.captures) {
                captures.entry(name).or_insert(value);
            }
        }
    }
}

/// The part of a passage in which `with` and `unless` are searched for. It is limited both in lines
/// and in characters. The passage must have those lines.
fn surroundings(hit: &Hit, passage: &Passage, lines: &mut Lines) -> Range<usize> {
    let reach = window(hit.signature);
    let mut start = passage.start_of(hit.first_line.saturating_sub(reach));
    let end = passage.end_of(hit.last_line + reach);

    let characters = (reach + 1) * CHARACTERS_PER_LINE;
    let line_start = passage.start_of(hit.first_line);
    let match_end = line_start + hit.searched.end;
    // The start of a match is costly to find, and matters only among long lines.
    if match_end - start > characters {
        let match_start = line_start + hit.details(lines).start;
        start = start.max(match_start.saturating_sub(characters));
    }
    start..end.min(match_end + characters)
}

/// The search for one `with` or `unless` in one passage, around one hit after another.
struct Condition<'a> {
    regex: &'a MessageRegex,
    passage: &'a Passage,
    /// No match starts in these whole lines. In a flood, they then need no test for the next hit.
    ruled_out: Range<usize>,
}

impl<'a> Condition<'a> {
    fn new(regex: &'a MessageRegex, passage: &'a Passage) -> Self {
        Self {
            regex,
            passage,
            ruled_out: 0..0,
        }
    }

    /// Searches a part of the passage as if it were the whole text. Returns a range in that part,
    /// from the start of the first match's line to the end of the match.
    fn find(
        &mut self,
        part: Range<usize>,
        lines: &mut Lines,
        caches: &mut Caches,
    ) -> Option<Range<usize>> {
        let passage = self.passage;
        let text = &passage.text[part.clone()];
        let last = passage.line_at(part.end);
        let mut line = passage.line_at(part.start);
        while line <= last {
            let line_start = passage.start_of(line);
            let is_cut = line_start < part.start || part.end < passage.end_of(line);
            if !is_cut && self.ruled_out.contains(&line) && line < last {
                line = self.ruled_out.end.min(last);
                continue;
            }
            if is_cut || lines.shape_matches(line, self.regex, caches) != ShapeMatches::None {
                let from = line_start.saturating_sub(part.start);
                if let Some(end) = self.regex.end_of_match(text, from, caches) {
                    return Some(from..end);
                }
            } else if line == self.ruled_out.end {
                self.ruled_out.end += 1;
            } else if !self.ruled_out.contains(&line) && line > self.ruled_out.end {
                self.ruled_out = line..line + 1;
            }
            line += 1;
        }
        None
    }
}
