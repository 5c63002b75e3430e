//! Tests the `with` and `unless` patterns of a signature.

use super::block::Block;
use super::hit::{CompiledSignature, Hit, window};
use super::line_ranges::LineRanges;
use super::normalise::Lines;
use super::phrase::may_hold;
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
            while let Some(hit) = burst.next_if(|hit| hit.first_line < window.end) {
                let surroundings = hit.surroundings(&passage);
                if regexes.with.iter().all(|with| with.is_match(surroundings))
                    && !unless.iter().any(|unless| unless.is_match(surroundings))
                {
                    hits.push(hit.clone());
                }
            }
        }
    }
    hits
}
