//! Finds the text around a hit in which `with` and `unless` are searched for.
//!
//! It is limited both in lines and in characters.

use std::ops::Range;

use super::hit::{Hit, window};
use super::line_search::Spot;
use super::normalise::Lines;

/// How many characters count as one line of `within`. This bounds the search in a log whose line
/// breaks were lost.
const CHARACTERS_PER_LINE: usize = 250;

pub(super) fn surroundings(hit: &Hit, lines: &mut Lines) -> Range<Spot> {
    let reach = window(hit.signature);
    let characters = (reach + 1) * CHARACTERS_PER_LINE;
    let first = hit.first_line.saturating_sub(reach);
    let last = (hit.last_line + reach).min(lines.len() - 1);

    // Counting characters is costly, and matters only among long lines.
    let mut start = Spot::start_of(first);
    if lines.may_be_longer(first..hit.first_line + 1, characters) {
        let match_start = Spot {
            line: hit.first_line,
            column: hit.details(lines).start,
        };
        start = go_back(match_start, characters, first, lines);
    }
    let mut end = Spot::end_of(last);
    if lines.may_be_longer(hit.last_line..last + 1, characters) {
        end = go_on(hit.first_line, hit.searched.end + characters, last, lines);
    }
    start..end
}

/// The spot that is some characters before another, but not above the line `first`.
fn go_back(mut spot: Spot, mut characters: usize, first: usize, lines: &mut Lines) -> Spot {
    while spot.column < characters && spot.line > first {
        characters -= spot.column + 1;
        spot.line -= 1;
        spot.column = lines.get(spot.line).len();
    }
    spot.column = spot.column.saturating_sub(characters);
    spot
}

/// The spot that is some characters after the start of a line, but not below the line `last`.
fn go_on(mut line: usize, mut column: usize, last: usize, lines: &mut Lines) -> Spot {
    while line < last && column > lines.get(line).len() {
        column -= lines.get(line).len() + 1;
        line += 1;
    }
    Spot { line, column }
}
