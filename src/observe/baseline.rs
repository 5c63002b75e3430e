//! Compares a job's lines with those of a run that went well.

use std::hash::Hasher;

use rustc_hash::{FxHashSet, FxHasher};

use super::position::Position;
use super::signature_id::SignatureId;
use crate::report::NewLine;

/// The most different lines of a good run that are remembered. Any others count as new.
const MOST_FORMS: usize = 1_000_000;
/// How many new lines are kept from the start of a job's logs, and how many from their end.
const NEW_LINES_KEPT: usize = 5;
/// The words of a date that are not numbers.
const DATE_WORDS: [&str; 19] = [
    "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Jan", "Feb", "Mar", "Apr", "May", "Jun",
    "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

/// What a scan has to do with a good run.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) enum BaselineUse<'a> {
    /// There is no good run.
    None,
    /// These are the logs of the good run, so remember what they print.
    Learn,
    /// Set aside what this good run also printed.
    Compare(&'a Baseline),
}

impl BaselineUse<'_> {
    /// Whether there is a good run to compare with, and it printed a line with this content.
    pub(super) fn has_line(self, content: &str) -> bool {
        matches!(self, Self::Compare(baseline) if baseline.has_line(Form::of(content)))
    }
}

/// A hash of what stays the same in a line from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Form(u64);

impl Form {
    /// The form of a line's content: its letters, without those of numbers, addresses and dates.
    pub(super) fn of(content: &str) -> Self {
        let mut hasher = FxHasher::default();
        for word in content.split(|c: char| !c.is_ascii_alphanumeric()) {
            if !is_number(word) && !DATE_WORDS.contains(&word) {
                for letter in word.bytes().filter(u8::is_ascii_alphabetic) {
                    hasher.write_u8(letter);
                }
            }
        }
        Self(hasher.finish())
    }
}

/// Whether a word is a decimal or hexadecimal number, or the part of one that has its exponent.
fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix("0x").unwrap_or(word);
    word.bytes().any(|byte| byte.is_ascii_digit())
        && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What a good run printed.
#[derive(Debug, Default)]
pub(crate) struct Baseline {
    lines: FxHashSet<Form>,
    /// The lines of its hits. They are kept by signature, because "exit code 0" in a good run has
    /// the same form as "exit code 1".
    hits: FxHashSet<(SignatureId, Form)>,
}

impl Baseline {
    pub(super) fn add_line(&mut self, form: Form) {
        if self.lines.len() < MOST_FORMS {
            self.lines.insert(form);
        }
    }

    pub(super) fn add_hit(&mut self, id: SignatureId, form: Form) {
        if self.hits.len() < MOST_FORMS {
            self.hits.insert((id, form));
        }
    }

    pub(super) fn has_line(&self, form: Form) -> bool {
        self.lines.contains(&form)
    }

    pub(super) fn has_hit(&self, id: SignatureId, form: Form) -> bool {
        self.hits.contains(&(id, form))
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.lines.extend(other.lines);
        self.hits.extend(other.hits);
    }
}

/// A line that the good run did not print, with what is needed to compare it with others.
#[derive(Clone, Debug)]
pub(super) struct ListedLine {
    pub(super) position: Position,
    pub(super) form: Form,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(super) line: NewLine,
}

/// The lines that the good run did not print.
#[derive(Debug, Default)]
pub(crate) struct NewLines {
    /// How many there are.
    pub(crate) count: u64,
    /// The first few of different forms: here the runs began to differ.
    first: Vec<ListedLine>,
    /// The last few of different forms, latest first: here the job ended.
    last: Vec<ListedLine>,
}

impl NewLines {
    /// Keeps those of these lines that are among the first or the last.
    pub(super) fn offer(&mut self, lines: Vec<ListedLine>) {
        self.first.extend(lines.clone());
        self.first.sort_by_key(|listed| listed.position);
        keep_first_forms(&mut self.first, |listed| listed.form);

        self.last.extend(lines);
        self.last
            .sort_by_key(|listed| std::cmp::Reverse(listed.position));
        keep_first_forms(&mut self.last, |listed| listed.form);
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.offer(other.first);
        self.offer(other.last);
    }

    /// The kept lines in order, with one of each form.
    #[cfg(feature = "cli")]
    pub(crate) fn into_lines(mut self) -> Vec<NewLine> {
        self.first.extend(self.last);
        self.first.sort_by_key(|listed| listed.position);
        let mut forms = FxHashSet::default();
        self.first.retain(|listed| forms.insert(listed.form));
        self.first.into_iter().map(|listed| listed.line).collect()
    }
}

/// Keeps the first item of each of the first few forms.
pub(super) fn keep_first_forms<T>(items: &mut Vec<T>, form_of: impl Fn(&T) -> Form) {
    let mut forms = FxHashSet::default();
    items.retain(|item| forms.len() < NEW_LINES_KEPT && forms.insert(form_of(item)));
}
