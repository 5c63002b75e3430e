//! A regex of a signature, with all that is compiled from it.
//!
//! It is run without its large bounds, which is far cheaper. The exact regex is compiled only when
//! a match may have gone beyond one of them.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::automaton::{Automaton, MatchGroups, ShapeMatches};
use super::bounds::DroppedBounds;
use super::caches::Caches;
use super::first_words::FirstWords;
use super::nfa::{self, Haystack, LARGEST_REGEX};
use super::question::Question;

/// One regex of a signature.
pub(super) struct MessageRegex {
    pattern: String,
    pub(super) first_words: FirstWords,
    pub(super) can_be_empty: bool,
    pub(super) unbounded: Automaton,
    pub(super) bounds: DroppedBounds,
    exact: OnceLock<Box<Automaton>>,
    /// The sum of the sizes of these automata and of other regexes'.
    total_bytes: Arc<AtomicUsize>,
}

impl MessageRegex {
    /// Compiles a pattern. The size of all that is compiled, now or later, is added to `total_bytes`.
    pub(super) fn new(pattern: &str, total_bytes: Arc<AtomicUsize>) -> Result<Self, String> {
        let regex = nfa::parse_one(pattern, Haystack::Lines)?;
        let first_words = FirstWords::of(&regex);
        let can_be_empty = regex.properties().minimum_len() == Some(0);
        let mut bounds = DroppedBounds::default();
        let unbounded = Automaton::new(bounds.take_from(regex), Some(LARGEST_REGEX))?;
        total_bytes.fetch_add(unbounded.memory_usage(), Ordering::Relaxed);
        Ok(Self {
            pattern: pattern.to_owned(),
            first_words,
            can_be_empty,
            unbounded,
            bounds,
            exact: OnceLock::new(),
            total_bytes,
        })
    }

    /// The regex with all its bounds.
    pub(super) fn exact(&self) -> &Automaton {
        self.exact.get_or_init(|| {
            // It needs no limit, as it is only a little larger than the one that kept within it.
            let exact = nfa::parse_one(&self.pattern, Haystack::Lines)
                .and_then(|regex| Automaton::new(regex, None))
                .expect("the regex compiled without its bounds");
            self.total_bytes
                .fetch_add(exact.memory_usage(), Ordering::Relaxed);
            Box::new(exact)
        })
    }

    /// Asks for the [`ShapeMatches`] of a line.
    pub(super) fn question(&self) -> Question {
        Question(Some(self.unbounded.number))
    }

    /// The matches that start in a normalised line, if all lines of its shape have the same.
    pub(super) fn shape_matches(&self, line: &str, caches: &mut Caches) -> ShapeMatches {
        if self.can_be_empty {
            return ShapeMatches::Varying;
        }
        let matches = self.unbounded.shape_matches(line, caches);
        if let ShapeMatches::EndingAt(ends) = &matches
            && let Some(&last_end) = ends.last()
            && !self.bounds.hold_in(&line.as_bytes()[..last_end])
        {
            return self.exact().shape_matches(line, caches);
        }
        matches
    }

    /// The first match that starts in the first line of `range`, and ends in `range`.
    pub(super) fn groups<'t>(&self, text: &'t str, range: Range<usize>) -> MatchGroups<'t> {
        let groups = self.unbounded.groups(text, range.clone());
        let matched = &text[groups.range().unwrap_or_default()];
        if self.bounds.hold_in(matched.as_bytes()) {
            groups
        } else {
            self.exact().groups(text, range)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Arc, Caches, MessageRegex, ShapeMatches};

    fn in_shape(regex: &str, line: &str) -> ShapeMatches {
        let regex = MessageRegex::new(regex, Arc::default()).unwrap();
        regex.shape_matches(line, &mut Caches::new(usize::MAX))
    }

    fn ending_at(ends: &[usize]) -> ShapeMatches {
        ShapeMatches::EndingAt(ends.into())
    }

    #[test]
    fn a_line_is_settled_only_if_no_later_line_can_change_its_matches() {
        let regex = r"\bloss(?:\n.*\t|\s)nan\b";
        assert_eq!(in_shape(regex, "loss nan, loss nan"), ending_at(&[8, 18]));
        assert_eq!(in_shape(regex, "the loss nano"), ShapeMatches::None);
        assert_eq!(in_shape(regex, "the loss"), ShapeMatches::Varying);
        assert_eq!(in_shape(regex, "loss nan, loss"), ShapeMatches::Varying);
        assert_eq!(
            in_shape(r"error(?:\sagain)?", "error"),
            ShapeMatches::Varying
        );
        assert_eq!(in_shape(r"error(?:\sagain)??", "error"), ending_at(&[5]));
        assert_eq!(in_shape(r"\s?error", "any line"), ShapeMatches::Varying);
    }

    #[test]
    fn a_line_is_settled_only_if_no_other_digits_can_change_its_matches() {
        assert_eq!(in_shape("signal 9", "signal 6"), ShapeMatches::Varying);
        assert_eq!(in_shape("code [1-9]", "code 0"), ShapeMatches::Varying);
        assert_eq!(in_shape("signal 9", "rank 9: signal"), ShapeMatches::None);
        assert_eq!(in_shape("signal 9|rank", "rank7 9"), ending_at(&[4]));
    }

    #[test]
    fn the_groups_are_found_in_a_text_of_any_length() {
        let regex = MessageRegex::new(r"(a|ab)(c.{1,1000})?$", Arc::default()).unwrap();
        let names = ["first".to_owned(), "second".to_owned()];
        for skipped in [1, 10_000] {
            let text = "x".repeat(skipped) + "abcd\nab";
            let groups = regex.groups(&text, 0..text.len());
            assert_eq!(groups.range(), Some(skipped..skipped + 4));
            assert_eq!(
                Vec::from_iter(groups.texts(&names).into_values()),
                ["ab", "cd"]
            );
        }
    }
}
