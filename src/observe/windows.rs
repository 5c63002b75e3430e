//! The windows that the prefilter looks for, and the choice of the rarest ones for a phrase.
//!
//! A *window* is four consecutive bytes, read as a number. A *run* is the five bytes of a keyword
//! that two overlapping windows cover, or all of a keyword that has only four.

use std::ops::Range;

use super::phrase::Phrase;
use crate::pack::format::model::SHORTEST_KEYWORD;

/// The length of a window, in bytes.
pub(super) const WINDOW: usize = SHORTEST_KEYWORD;
/// How many top bits of its last byte a window ignores. This makes "any last byte" 32 windows
/// and not 256.
pub(super) const IGNORED_BITS: u32 = 3;
/// The length of a window's hash, in bits.
pub(super) const HASH_BITS: u32 = 20;
/// The cost of a run for each time that it was seen in the logs.
const SIGHTING_COST: u32 = 100;
/// The same for a phrase's last word. No later word can rule it out, so the line above must.
const LAST_WORD_SIGHTING_COST: u32 = 400;
/// The extra cost of a four-byte keyword. Its second window ends in whatever follows the word, so
/// it takes many places in the prefilter's set.
const SHORT_WORD_COST: u32 = 2000;

/// The window that starts at this offset.
#[inline]
pub(super) fn window_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]) << IGNORED_BITS
}

/// A multiplicative hash of a window, with [`HASH_BITS`] bits.
#[inline]
pub(super) fn hash(window: u32) -> usize {
    (window.wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as usize
}

/// How often each window has occurred in samples of the logs, by its hash.
///
/// It is empty until the first sample is added.
#[derive(Default)]
pub(super) struct Frequencies(Vec<u16>);

impl Frequencies {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Counts every window in a sample.
    pub(super) fn add(&mut self, sample: &[u8]) {
        self.0.resize(1 << HASH_BITS, 0);
        for window in sample.windows(WINDOW) {
            let count = &mut self.0[hash(window_at(window, 0))];
            *count = count.saturating_add(1);
        }
    }

    /// How often the most frequent window of a run has occurred.
    fn of(&self, run: &[u8]) -> u32 {
        let mut highest = 0;
        for window in run.windows(WINDOW) {
            highest = highest.max(self.0[hash(window_at(window, 0))]);
        }
        u32::from(highest)
    }
}

/// The part of a phrase by which the prefilter finds it. Both ranges are offsets in the phrase.
#[derive(Default)]
pub(super) struct ChosenRun {
    pub(super) keyword: Range<usize>,
    pub(super) run: Range<usize>,
}

/// The run of a phrase that is likely to be the rarest in the logs.
pub(super) fn rarest_run(phrase: &Phrase, seen: &Frequencies) -> ChosenRun {
    if seen.is_empty() {
        return first_guess(phrase);
    }
    let mut best = ChosenRun::default();
    let mut lowest_cost = u32::MAX;
    for keyword in phrase.keywords() {
        let length = keyword.len().min(WINDOW + 1);
        let is_last_of_several = keyword.start > 0 && keyword.end == phrase.text.len();
        let sighting_cost = if is_last_of_several {
            LAST_WORD_SIGHTING_COST
        } else {
            SIGHTING_COST
        };
        for start in keyword.start..=keyword.end - length {
            let run = start..start + length;
            let cost = cost_of(&phrase.text[run.clone()], sighting_cost, seen);
            if cost < lowest_cost {
                lowest_cost = cost;
                best = ChosenRun {
                    keyword: keyword.clone(),
                    run,
                };
            }
        }
    }
    best
}

/// The start of the longest keyword. For a short log, a careful choice would cost more than it saves.
fn first_guess(phrase: &Phrase) -> ChosenRun {
    let longest = phrase.keywords().max_by_key(Range::len);
    let keyword = longest.unwrap_or_default();
    let run = keyword.start..keyword.end.min(keyword.start + WINDOW + 1);
    ChosenRun { keyword, run }
}

/// An estimate of how much needless work a run would cause.
fn cost_of(run: &[u8], sighting_cost: u32, seen: &Frequencies) -> u32 {
    let mut cost = sighting_cost * seen.of(run);
    for &byte in run {
        cost += u32::from(COMMONNESS[usize::from(byte)]);
    }
    if run.len() <= WINDOW {
        cost += SHORT_WORD_COST;
    }
    cost
}

/// The [`commonness`] of each byte. Each rebuild of the prefilter looks up half a million.
const COMMONNESS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = commonness(byte as u8);
        byte += 1;
    }
    table
};

/// A rough guess at how common a byte is in job output, which is mostly numbers, lines of dashes
/// and English.
const fn commonness(byte: u8) -> u8 {
    match byte {
        b'0'..=b'9' | b'.' | b'-' | b'=' | b'*' | b'#' => 14,
        b'e' | b't' | b'i' | b'o' | b'n' | b'a' | b's' | b'r' => 10,
        b'l' | b'c' | b'd' | b'm' | b'p' | b'u' | b'g' => 7,
        b'E' | b'T' | b'I' | b'O' | b'N' | b'A' | b'S' | b'R' | b'_' | b':' => 6,
        _ => 4,
    }
}
