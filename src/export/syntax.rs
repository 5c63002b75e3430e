//! Writes a one-line regex in the syntax of the tool that will read it.

use super::piece::Piece;
use crate::pack_regex::quantifier;

/// The lowest upper bound of a repeat that is left out for grep and ripgrep.
///
/// So high a bound is there to stop backtracking, and only makes their automata larger.
const GUARD_BOUND: u32 = 20;

/// A dialect of regexes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// What GNU grep's extended regexes and ripgrep read alike.
    Grep,
    /// Plain classes, groups and repeats, since each of Sigma's backends has another engine.
    Sigma,
}

impl Syntax {
    /// A class is written as `[^...]` when it lacks fewer printable characters than this.
    pub(super) const NEGATE_BELOW: usize = 30;

    /// Writes pieces as a regex.
    pub(super) fn write(self, pieces: &[Piece]) -> String {
        pieces.iter().map(|piece| self.piece(piece)).collect()
    }

    fn piece(self, piece: &Piece) -> String {
        match (piece, self) {
            (Piece::Run { set, min, max }, _) => self.set(set) + &self.count(*min, *max),
            (Piece::Blanks { optional }, _) => {
                format!("[{}]{}", self.blank(), if *optional { '*' } else { '+' })
            }
            (Piece::Either { branches, optional }, _) => {
                let branches: Vec<_> = branches.iter().map(|branch| self.write(branch)).collect();
                format!(
                    "({}){}",
                    branches.join("|"),
                    if *optional { "?" } else { "" }
                )
            }
            // These avoid `\b`. Sigma lacks it, and it takes ripgrep off its fast engine at the
            // first non-ASCII byte.
            (Piece::WordStart, _) => "(^|[^0-9A-Za-z_])".to_owned(),
            (Piece::WordEnd, _) => "([^0-9A-Za-z_]|$)".to_owned(),
            (Piece::WordEdge, _) => String::new(),
            (Piece::LineStart, _) => format!("^[{}]*", self.blank()),
            // These allow the carriage return that ends a DOS line.
            (Piece::LineEnd, Self::Grep) => "[[:space:]]*$".to_owned(),
            (Piece::LineEnd, Self::Sigma) => r"[ \t\r]*$".to_owned(),
        }
    }

    /// Returns a space and a tab, as members of a class.
    ///
    /// POSIX has no `\t`, and `[:blank:]` is slow in GNU grep under a UTF-8 locale.
    fn blank(self) -> &'static str {
        if self == Self::Grep { " \t" } else { r" \t" }
    }

    /// Writes a quantifier.
    pub(super) fn count(self, min: u32, max: Option<u32>) -> String {
        let is_guard = max.is_some_and(|max| max >= GUARD_BOUND && max != min);
        if self == Self::Grep && is_guard {
            return quantifier(min, None);
        }
        quantifier(min, max)
    }

    /// Writes a regex for one character of a set.
    fn set(self, set: &[char]) -> String {
        let others: Vec<char> = (' '..='~').filter(|c| !set.contains(c)).collect();
        match set {
            [only] if r"\.+*?()|[]{}^$".contains(*only) => format!("\\{only}"),
            [only] => only.to_string(),
            _ if others.is_empty() => ".".to_owned(),
            // ripgrep needs a backslash before `[` in a class, where grep takes the backslash
            // for one more member.
            _ if self == Self::Grep && set.contains(&'[') != set.contains(&'\\') => {
                self.set_with_bracket(set, &others)
            }
            _ if others.len() < Self::NEGATE_BELOW => format!("[^{}]", self.members(&others)),
            _ => format!("[{}]", self.members(set)),
        }
    }

    /// Writes whichever of `[` and `\` the set has as an alternative to a class that has neither.
    fn set_with_bracket(self, set: &[char], others: &[char]) -> String {
        let odd = if others.contains(&'[') { '\\' } else { '[' };
        let rest: Vec<char> = set.iter().copied().filter(|&c| c != odd).collect();
        format!("({}|\\{odd})", self.set(&rest))
    }

    /// Writes the inside of a class.
    ///
    /// POSIX has no escapes in a class: `]` must come first, `-` last, and `^` anywhere but first.
    fn members(self, set: &[char]) -> String {
        let mut out = String::new();
        if set.contains(&']') {
            out += if self == Self::Grep { "]" } else { r"\]" };
        }
        if set.contains(&' ') {
            out += self.blank();
        }
        let plain: Vec<char> = set
            .iter()
            .copied()
            .filter(|c| !" ]^-".contains(*c))
            .collect();
        for run in plain.chunk_by(|a, b| are_consecutive(*a, *b)) {
            match run {
                [first, _, .., last] => out.extend([*first, '-', *last]),
                [special @ ('[' | '\\')] => out.extend(['\\', *special]),
                _ => out.extend(run),
            }
        }
        let last_members = if out.is_empty() {
            ['-', '^']
        } else {
            ['^', '-']
        };
        for c in last_members {
            if set.contains(&c) {
                out.push(c);
            }
        }
        out
    }
}

/// Whether two letters or digits follow each other, so that a range can hold both.
pub(super) fn are_consecutive(a: char, b: char) -> bool {
    a.is_alphanumeric() && b.is_alphanumeric() && u32::from(a) + 1 == u32::from(b)
}
