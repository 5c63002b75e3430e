//! Runs one signature on the lines around its candidates.

use super::automaton::ShapeMatches;
use super::block::Block;
use super::caches::Caches;
use super::conditions::{keep_near_words, meeting_conditions};
use super::hit::{CompiledSignature, Hit, window};
use super::lazy::Broken;
use super::line_ranges::LineRanges;
use super::line_search::{Spot, end_of_match, shape_matches};
use super::normalise::Lines;
use super::phrase::{has_holes, with_words_of};
use super::slot::Slots;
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
    slots: &'a Slots,
    index: usize,
    candidates: &LineRanges,
    lines: &mut Lines,
    caches: &mut Caches,
    broken: &mut Broken,
) -> Vec<Hit<'a>> {
    let slot = &slots.for_logs[index];
    let (_, signature) = slot.id.look_up(pack);
    let mut starts = candidates.widened(span(signature), 0, lines.len());
    keep_near_whole_phrase(&mut starts, signature, lines.block);
    keep_near_words(&mut starts, span(signature), signature, lines.block);
    // These tests come first, so that a regex is compiled only when it may match.
    if starts.0.is_empty() {
        return Vec::new();
    }
    let Some(compiled) = slots.compiled(slot, pack, broken) else {
        return Vec::new();
    };
    let mut matches = Vec::new();
    for line in starts.lines() {
        match shape_matches(&compiled.regexes.main, line, lines, caches) {
            ShapeMatches::None => {}
            ShapeMatches::EndingAt(ends) => {
                let mut from = 0;
                for &end in ends.iter() {
                    matches.push(compiled.hit(line, line, from..end));
                    from = end;
                }
            }
            ShapeMatches::Varying => search_line(compiled, line, lines, caches, &mut matches),
        }
    }
    meeting_conditions(matches, compiled, lines, caches)
}

/// Removes the starts that are not near all the words of a phrase with holes.
fn keep_near_whole_phrase(starts: &mut LineRanges, signature: &Signature, block: &Block) {
    if has_holes(&signature.pattern) {
        let passages = starts.widened(0, span(signature), block.lines.len());
        let own = std::slice::from_ref(&signature.pattern);
        starts.keep_starting_in(&with_words_of(own, passages, block));
    }
}

/// Adds the matches that start in one line.
fn search_line<'a>(
    compiled: CompiledSignature<'a>,
    line: usize,
    lines: &mut Lines,
    caches: &mut Caches,
    matches: &mut Vec<Hit<'a>>,
) {
    let mut from = 0;
    while from <= lines.get(line).len()
        && let Some(hit) = next_match(compiled, line, from, lines, caches)
    {
        from = hit.searched.end;
        // An empty match counts as one byte, so that the search moves on.
        if compiled.regexes.main.can_be_empty && hit.details(lines).start == from {
            from += 1;
        }
        matches.push(hit);
    }
}

/// The first match that starts in a line, from the offset `from` on.
fn next_match<'a>(
    compiled: CompiledSignature<'a>,
    first_line: usize,
    from: usize,
    lines: &mut Lines,
    caches: &mut Caches,
) -> Option<Hit<'a>> {
    let furthest = (first_line + span(compiled.signature)).min(lines.len() - 1);
    let before = lines.get(first_line).as_bytes()[..from].last().copied();
    let start = Spot {
        line: first_line,
        column: from,
    };
    let end = end_of_match(
        &compiled.regexes.main,
        start..Spot::end_of(furthest),
        before,
        lines,
        caches,
    )?;

    // A line feed belongs to the line that it ends.
    let mut last_line = first_line;
    let mut next_start = lines.get(first_line).len() + 1;
    while next_start < end {
        last_line += 1;
        next_start += lines.get(last_line).len() + 1;
    }
    Some(compiled.hit(first_line, last_line, from..end))
}
