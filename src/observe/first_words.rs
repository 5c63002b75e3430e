//! Finds the words with which a regex's matches start. A line without one needs no closer look.

use memchr::memmem::Finder;
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::Extractor;

use crate::pack::format::text::PLACEHOLDER;

/// With more words than this, or a shorter one, the search would save too little.
const MOST_WORDS: usize = 3;
const SHORTEST_WORD: usize = 2;
/// Only the start of a match is needed, and finding more of it is slow.
const LONGEST_WORD: usize = 12;

/// Each match has one of these words in its first line. There are none if that is not known.
pub(super) struct FirstWords(Vec<Finder<'static>>);

impl FirstWords {
    pub(super) fn of(regex: &Hir) -> Self {
        let mut extractor = Extractor::new();
        extractor.limit_class(1).limit_total(32);
        let starts = extractor.limit_literal_len(LONGEST_WORD).extract(regex);
        let mut words = Vec::new();
        for start in starts.literals().unwrap_or_default() {
            words.push(first_word(start.as_bytes()));
        }
        // A line that has a word also has each shorter word with which that one starts.
        words.sort_unstable();
        words.dedup_by(|longer, shorter| longer.starts_with(shorter));
        if words.len() > MOST_WORDS || words.iter().any(|word| word.len() < SHORTEST_WORD) {
            words.clear();
        }
        let finders = words.iter().map(|word| Finder::new(word).into_owned());
        Self(finders.collect())
    }

    /// Whether a match can start in a text, which may be raw or normalised.
    pub(super) fn may_be_in(&self, text: &[u8]) -> bool {
        self.0.is_empty() || self.0.iter().any(|word| word.find(text).is_some())
    }
}

/// The start of a normalised text, as far as all raw lines of its shape must have the same bytes.
fn first_word(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix(b"\t").unwrap_or(text);
    let is_kept = |&byte: &u8| {
        byte.is_ascii_graphic() && !byte.is_ascii_digit() && char::from(byte) != PLACEHOLDER
    };
    &text[..text.iter().take_while(|byte| is_kept(byte)).count()]
}

#[cfg(test)]
mod tests {
    use super::FirstWords;

    fn may_start(regex: &str, line: &str) -> bool {
        FirstWords::of(&regex_syntax::parse(regex).unwrap()).may_be_in(line.as_bytes())
    }

    #[test]
    fn a_line_needs_the_first_word_of_one_alternative() {
        let regex = r"(?:^|\t)(?:Fatal\s)?error: (.+)";
        assert!(may_start(regex, "3: Fatal"));
        assert!(may_start(regex, "error:"));
        assert!(!may_start(regex, "no errors"));
    }

    #[test]
    fn text_that_normalising_makes_is_not_sought_in_a_raw_line() {
        assert!(may_start(r"caf\? closed", "café  closed"));
        assert!(may_start(r"\?quoted", "‘quoted"));
        assert!(may_start(r"\nerror", "the line above"));
    }
}
