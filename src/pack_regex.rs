//! The parts of a pack's regexes that the compiler writes and the exporters recognise.
//!
//! `docs/rule-pack.md` specifies them.

use regex_syntax::ast::{RepetitionKind, RepetitionRange};

/// The regex of a space: white space, or a line break with any of the next line's prefixes.
/// Normalising ends each prefix with a tab.
pub(crate) const GAP: &str = r"(?:\n.*\t|\s)";
/// The regex of the start of a line's content, which may follow a prefix.
pub(crate) const LINE_START: &str = r"(?:^|\t)";

/// The least and the most times that a quantifier allows.
pub(crate) fn repeat_bounds(kind: &RepetitionKind) -> (u32, Option<u32>) {
    match *kind {
        RepetitionKind::ZeroOrOne => (0, Some(1)),
        RepetitionKind::ZeroOrMore => (0, None),
        RepetitionKind::OneOrMore => (1, None),
        RepetitionKind::Range(RepetitionRange::Exactly(count)) => (count, Some(count)),
        RepetitionKind::Range(RepetitionRange::AtLeast(min)) => (min, None),
        RepetitionKind::Range(RepetitionRange::Bounded(min, max)) => (min, Some(max)),
    }
}

/// The shortest way to write a number of repeats.
pub(crate) fn quantifier(min: u32, max: Option<u32>) -> String {
    match (min, max) {
        (1, Some(1)) => String::new(),
        (0, Some(1)) => "?".to_owned(),
        (0, None) => "*".to_owned(),
        (1, None) => "+".to_owned(),
        (_, None) => format!("{{{min},}}"),
        (_, Some(max)) if max == min => format!("{{{min}}}"),
        (_, Some(max)) => format!("{{{min},{max}}}"),
    }
}
