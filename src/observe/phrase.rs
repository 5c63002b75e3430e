//! Compares a pattern's phrases with raw text, to rule a line out before it is normalised.
//!
//! A phrase is literal text that a match must have. In it, one space stands for a space of the
//! template, and two spaces stand for any text. A *keyword* is a word of a phrase that is long
//! enough to search for.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::block::Block;
use super::byte_set::ByteSet;
use super::line_ranges::LineRanges;
use super::shapes::fold_digit;
use crate::pack::format::model::{Pattern, SHORTEST_KEYWORD};

/// Stands for any text, and so separates the *stretches* of a phrase.
const HOLE: &str = "  ";
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// A stretch of a phrase, without holes, that has at least one keyword.
pub(super) struct Phrase {
    /// Its text, with a zero for each digit, as in a shape.
    pub(super) text: Box<[u8]>,
    /// The targets that have this phrase.
    pub(super) targets: Vec<u32>,
}

/// What a line's neighbours must have for a phrase to be there, given its keyword in the line.
///
/// Both ranges are offsets in the phrase, and are empty if that neighbour does not matter.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Wrapping {
    /// The line above must end with one of these words.
    above: Range<u32>,
    /// The line below must have this word.
    below: Range<u32>,
}

impl Wrapping {
    /// What is enough for either of two places in one line.
    pub(super) fn or(&self, other: &Self) -> Self {
        let mut either = Self::default();
        if !self.above.is_empty() && !other.above.is_empty() {
            either.above = self.above.start.min(other.above.start)..self.above.end;
        }
        if self.below == other.below {
            either.below = self.below.clone();
        }
        either
    }
}

/// A set of bytes, in which byte `n` has bit `n % 64`. It tells quickly that two texts end differently.
pub(super) type LastBytes = u64;

/// The last byte of a line. The set has every byte if the line is empty, or normalising might
/// change its end.
pub(super) fn last_byte_of(raw: &[u8]) -> LastBytes {
    let raw = raw.trim_ascii_end();
    match raw.last() {
        Some(last) if !may_end_with_blank(raw) => 1 << (last % 64),
        _ => LastBytes::MAX,
    }
}

/// Phrases that all differ.
pub(super) type PhraseList = Vec<Phrase>;

/// The phrases of all targets.
pub(super) struct PhraseIndex {
    pub(super) phrases: PhraseList,
    /// The targets that may match on any line, because their phrases cannot be searched for.
    pub(super) unfiltered: Vec<u32>,
}

impl PhraseIndex {
    pub(super) fn new(phrases_by_target: &[&[String]]) -> Self {
        let mut phrases = PhraseList::new();
        let mut unfiltered = Vec::new();
        let mut index_by_text = FxHashMap::default();
        for (target, &texts) in (0..).zip(phrases_by_target) {
            if texts.is_empty() || !texts.iter().all(|text| has_keyword(text)) {
                unfiltered.push(target);
                continue;
            }
            for text in texts.iter().filter_map(|text| longest_stretch(text)) {
                let index = *index_by_text.entry(text).or_insert(phrases.len());
                if index == phrases.len() {
                    phrases.push(Phrase {
                        text: text.as_bytes().iter().map(fold_digit).collect(),
                        targets: Vec::new(),
                    });
                }
                phrases[index].targets.push(target);
            }
        }
        Self {
            phrases,
            unfiltered,
        }
    }
}

/// The longest stretch of a phrase that has a keyword. It is the least likely to occur by chance.
fn longest_stretch(phrase: &str) -> Option<&str> {
    if !has_hole(phrase) {
        return has_keyword(phrase).then_some(phrase);
    }
    let stretches = phrase.rsplit(HOLE).filter(|stretch| has_keyword(stretch));
    stretches.max_by_key(|stretch| stretch.len())
}

fn has_hole(phrase: &str) -> bool {
    phrase.contains(HOLE)
}

fn has_keyword(phrase: &str) -> bool {
    let mut words = phrase.as_bytes().split(|&byte| byte == b' ');
    words.any(|word| word.len() >= SHORTEST_KEYWORD)
}

impl Phrase {
    /// Where each keyword stands in the phrase.
    pub(super) fn keywords(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        let words = self.text.split(|&byte| byte == b' ').map(move |word| {
            let range = start..start + word.len();
            start = range.end + 1;
            range
        });
        words.filter(|range| range.len() >= SHORTEST_KEYWORD)
    }

    /// Compares a line with the phrase, whose keyword stands between `before` and `after`.
    ///
    /// Returns `None` if the phrase cannot be there, whatever the line's neighbours are.
    #[inline]
    pub(super) fn compare(
        &self,
        keyword: &Range<usize>,
        before: &[u8],
        after: &[u8],
        prefix_ends: ByteSet,
    ) -> Option<Wrapping> {
        let below = self.word_below(keyword.end, after)?;
        let above = self.words_above(keyword.start, before, prefix_ends)?;
        Some(Wrapping {
            above: above.start as u32..above.end as u32,
            below: below.start as u32..below.end as u32,
        })
    }

    /// Compares `raw`, the rest of a line, with the phrase from the offset `at` on.
    ///
    /// Returns `None` if they differ. If the line ends first, returns the next word.
    fn word_below(&self, mut at: usize, mut raw: &[u8]) -> Option<Range<usize>> {
        while let Some(&wanted) = self.text.get(at) {
            at += 1;
            if wanted != b' ' {
                raw = raw.strip_prefix(&[wanted])?;
                continue;
            }
            raw = raw.trim_ascii_start();
            match raw.first() {
                Some(&byte) if may_start_blank(byte) => break,
                Some(_) => {}
                None => {
                    let word = self.text[at..].iter().take_while(|&&byte| byte != b' ');
                    return Some(at..at + word.count());
                }
            }
        }
        Some(0..0)
    }

    /// Compares `raw`, the start of a line, with the phrase up to the word at the offset `end`.
    ///
    /// If they differ, returns the words after which the phrase may have been wrapped. Returns
    /// `None` if it cannot have been, because none of its words stands first after the prefixes.
    fn words_above(
        &self,
        end: usize,
        mut raw: &[u8],
        prefix_ends: ByteSet,
    ) -> Option<Range<usize>> {
        let mut start = end;
        let mut may_be_wrapped = false;
        for word in self.text[..end].rsplit(|&byte| byte == b' ').skip(1) {
            start -= word.len() + 1;
            raw = raw.trim_ascii_end();
            if word.is_empty() || may_end_with_blank(raw) {
                break;
            }
            may_be_wrapped |= raw.last().is_none_or(|&last| prefix_ends.has(last));
            match without_ending(raw, word) {
                Some(rest) => raw = rest,
                None => return may_be_wrapped.then_some(start..end - 1),
            }
        }
        Some(0..0)
    }

    /// The bytes with which the line above may end.
    pub(super) fn last_bytes_above(&self, wrapping: &Wrapping) -> LastBytes {
        let words = self.part(&wrapping.above).split(|&byte| byte == b' ');
        words.fold(0, |all, word| all | last_byte_of(word))
    }

    /// Whether the neighbours of a line may have the rest of the phrase.
    pub(super) fn may_be_wrapped(&self, wrapping: &Wrapping, above: &[u8], below: &[u8]) -> bool {
        if !wrapping.above.is_empty() {
            let above = above.trim_ascii_end();
            let mut words = self.part(&wrapping.above).split(|&byte| byte == b' ');
            if !may_end_with_blank(above)
                && !words.any(|word| without_ending(above, word).is_some())
            {
                return false;
            }
        }
        wrapping.below.is_empty() || memmem::find(below, self.part(&wrapping.below)).is_some()
    }

    fn part(&self, range: &Range<u32>) -> &[u8] {
        &self.text[range.start as usize..range.end as usize]
    }
}

/// The first byte after any blanks, unless the line ends or normalising might change that byte.
pub(super) fn first_byte_of_next_word(raw: &[u8]) -> Option<u8> {
    let first = raw.trim_ascii_start().first().copied();
    first.filter(|&byte| !may_start_blank(byte))
}

/// The last byte before any blanks, unless normalising might change it or a prefix can end there.
pub(super) fn last_byte_of_previous_word(raw: &[u8], prefix_ends: ByteSet) -> Option<u8> {
    let raw = raw.trim_ascii_end();
    let last = raw.last().copied();
    last.filter(|&byte| !may_end_with_blank(raw) && !prefix_ends.has(byte))
}

/// The same as `strip_suffix`. Most tries fail at the last byte, so that is compared first.
fn without_ending<'a>(raw: &'a [u8], word: &[u8]) -> Option<&'a [u8]> {
    if raw.last() != word.last() {
        return None;
    }
    raw.strip_suffix(word)
}

/// Whether normalising might turn the text that starts with this byte into a blank.
fn may_start_blank(byte: u8) -> bool {
    byte.is_ascii_control() || byte == b'\\' || byte == NO_BREAK_SPACE[0]
}

/// Whether normalising might turn the end of this text into a blank.
fn may_end_with_blank(raw: &[u8]) -> bool {
    raw.last().is_some_and(u8::is_ascii_control)
        || raw.ends_with(br"\n")
        || raw.ends_with(NO_BREAK_SPACE)
}

/// Whether a phrase of this pattern has a hole. The prefilter finds only one stretch of it.
pub(super) fn has_holes(pattern: &Pattern) -> bool {
    pattern.phrases.iter().any(|phrase| has_hole(phrase))
}

/// Those ranges of lines whose raw text has the keywords of every pattern.
pub(super) fn with_words_of(
    patterns: &[Pattern],
    mut ranges: LineRanges,
    block: &Block,
) -> LineRanges {
    ranges.0.retain(|lines| {
        let raw = block.raw_lines(lines.clone());
        patterns.iter().all(|pattern| may_hold(raw, pattern))
    });
    ranges
}

/// Whether raw text has all the keywords of one of the pattern's phrases.
pub(super) fn may_hold(raw: &[u8], pattern: &Pattern) -> bool {
    // The phrases of one pattern share most of their words, and one search for a word is enough.
    let mut absent: Vec<&str> = Vec::new();
    for phrase in &pattern.phrases {
        if absent.iter().any(|word| phrase.contains(word)) {
            continue;
        }
        match absent_keyword(raw, phrase) {
            Some(word) => absent.push(word),
            None => return true,
        }
    }
    pattern.phrases.is_empty()
}

/// The first keyword of a phrase that raw text does not have.
fn absent_keyword<'a>(raw: &[u8], phrase: &'a str) -> Option<&'a str> {
    let mut keywords = phrase
        .split(' ')
        .filter(|word| word.len() >= SHORTEST_KEYWORD);
    keywords.find(|word| memmem::find(raw, word.as_bytes()).is_none())
}
