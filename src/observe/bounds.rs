//! Takes the large upper bounds out of a regex, and tells when that made no difference.
//!
//! An automaton needs a state for each count of `.{1,200}`, but only one for `.+`. Both try their
//! counts in the same order. So if the first match without the bounds happens to keep within them,
//! it is also the first match with them. If there is no match without them, there is none with them.

use regex_syntax::hir::{Capture, Class, Hir, HirKind, Repetition};

use super::byte_set::ByteSet;

/// A smaller bound costs few states, and is kept.
const SMALLEST_DROPPED: u32 = 16;
/// The same for a class that has the space. Most lines would go beyond a smaller bound.
const SMALLEST_DROPPED_WITH_SPACE: u32 = 32;
/// The dropped bounds add up to no more than this, so that the regex with them is not much larger.
const LARGEST_SUM: u32 = 8000;

/// The bounds that were taken out of one regex.
#[derive(Default)]
pub(super) struct DroppedBounds {
    bounds: Vec<Bound>,
    sum: u32,
}

/// Says that a repetition takes at most this many bytes of a class.
struct Bound {
    most: usize,
    class: ByteSet,
}

impl DroppedBounds {
    /// Returns the regex without its large bounds, and remembers those.
    pub(super) fn take_from(&mut self, regex: Hir) -> Hir {
        if regex.properties().is_alternation_literal() {
            return regex;
        }
        match regex.into_kind() {
            HirKind::Repetition(repetition) => self.take_from_repetition(repetition),
            HirKind::Capture(group) => Hir::capture(Capture {
                sub: Box::new(self.take_from(*group.sub)),
                ..group
            }),
            HirKind::Concat(parts) => Hir::concat(self.take_from_each(parts)),
            HirKind::Alternation(parts) => Hir::alternation(self.take_from_each(parts)),
            HirKind::Empty => Hir::empty(),
            HirKind::Literal(literal) => Hir::literal(literal.0),
            HirKind::Class(class) => Hir::class(class),
            HirKind::Look(look) => Hir::look(look),
        }
    }

    fn take_from_each(&mut self, parts: Vec<Hir>) -> Vec<Hir> {
        parts.into_iter().map(|part| self.take_from(part)).collect()
    }

    fn take_from_repetition(&mut self, mut repetition: Repetition) -> Hir {
        if repetition.max == Some(1) {
            *repetition.sub = self.take_from(*repetition.sub);
        } else if let Some(most) = repetition.max
            && let Some(class) = class_in_one_line(&repetition.sub)
            && most >= smallest_dropped(class)
            && most <= LARGEST_SUM - self.sum
        {
            repetition.max = None;
            self.sum += most;
            self.bounds.push(Bound {
                most: most as usize,
                class,
            });
        }
        Hir::repetition(repetition)
    }

    /// Whether any match in this piece of a line must have kept within the bounds.
    pub(super) fn hold_in(&self, piece: &[u8]) -> bool {
        self.bounds.iter().all(|bound| bound.holds_in(piece))
    }
}

impl Bound {
    /// Whether the text never has more than `most` bytes of the class in a row.
    fn holds_in(&self, mut text: &[u8]) -> bool {
        // Searching backwards for a byte outside the class lets most of the text be skipped.
        while let Some(window) = text.get(..=self.most) {
            match window.iter().rposition(|&byte| !self.class.has(byte)) {
                Some(outside) => text = &text[outside + 1..],
                None => return false,
            }
        }
        true
    }
}

fn smallest_dropped(class: ByteSet) -> u32 {
    if class.has(b' ') {
        SMALLEST_DROPPED_WITH_SPACE
    } else {
        SMALLEST_DROPPED
    }
}

/// The bytes of a regex that is a class without the line feed.
fn class_in_one_line(regex: &Hir) -> Option<ByteSet> {
    let HirKind::Class(Class::Bytes(class)) = regex.kind() else {
        return None;
    };
    Some(ByteSet::of_class(class)).filter(|class| !class.has(b'\n'))
}

#[cfg(test)]
mod tests {
    use super::DroppedBounds;
    use crate::observe::nfa::{Haystack, parse_one};

    fn take(regex: &str, without_bounds: &str) -> DroppedBounds {
        let parse = |regex| parse_one(regex, Haystack::Lines).unwrap();
        let mut bounds = DroppedBounds::default();
        assert_eq!(bounds.take_from(parse(regex)), parse(without_bounds));
        bounds
    }

    #[test]
    fn only_large_bounds_within_one_line_are_dropped() {
        take(r"(a.{2,200}?)?|[0-9]{1,20}", r"(a.{2,}?)?|[0-9]+");
        for kept in [r".{1,30}", r"[0-9]{1,6}", r"\s{1,200}", r"(?:.{1,200}a){2}"] {
            take(kept, kept);
        }
        take(r".{1,5000}a.{1,5000}", r".+a.{1,5000}");
    }

    #[test]
    fn a_bound_holds_until_a_run_of_its_class_is_longer() {
        let bounds = take("[a-z1]{1,16}", "[a-z1]+");
        for before in 0..40 {
            let line = |run| format!("{}{}-", "a-".repeat(before), "7".repeat(run));
            assert!(bounds.hold_in(line(16).as_bytes()));
            assert!(!bounds.hold_in(line(17).as_bytes()));
        }
    }
}
