//! A match of a signature, and the texts that it captures.

use std::collections::BTreeMap;
use std::ops::Range;

use super::normalise::{Lines, Passage};
use super::search::{Regex, unwrapped};
use super::signature_id::SignatureId;
use crate::pack::format::model::{Signature, WIDEST_WINDOW};

/// How many characters count as one line of `within`. This bounds the search for `with` and
/// `unless` in a log whose line breaks were lost.
const CHARACTERS_PER_LINE: usize = 250;

/// The compiled regexes of one signature.
pub(super) struct SignatureRegexes {
    pub(super) main: Regex,
    pub(super) with: Vec<Regex>,
    pub(super) unless: Vec<Regex>,
}

/// A signature that is ready to run.
#[derive(Clone, Copy)]
pub(super) struct CompiledSignature<'a> {
    pub(super) id: SignatureId,
    pub(super) signature: &'a Signature,
    pub(super) regexes: &'a SignatureRegexes,
}

/// A match of a signature.
#[derive(Clone)]
pub(super) struct Hit<'a> {
    pub(super) id: SignatureId,
    pub(super) signature: &'a Signature,
    regexes: &'a SignatureRegexes,
    /// The index in the block of the line on which the match starts.
    pub(super) first_line: usize,
    /// The index in the block of the line on which it ends.
    pub(super) last_line: usize,
    /// Where the match is, counted from the start of its first line in the normalised text.
    pub(super) columns: Range<usize>,
}

/// How many lines on each side of a match are searched for `with` and `unless`.
pub(super) fn window(signature: &Signature) -> usize {
    signature.within.min(WIDEST_WINDOW)
}

impl<'a> CompiledSignature<'a> {
    pub(super) fn hit(self, first_line: usize, last_line: usize, columns: Range<usize>) -> Hit<'a> {
        Hit {
            id: self.id,
            signature: self.signature,
            regexes: self.regexes,
            first_line,
            last_line,
            columns,
        }
    }
}

impl Hit<'_> {
    /// The text in which `with` and `unless` are searched for. It is limited both in lines and in
    /// characters. The passage must have those lines.
    pub(super) fn surroundings<'p>(&self, passage: &'p Passage) -> &'p str {
        let lines = window(self.signature);
        let start_by_lines = passage.start_of(self.first_line.saturating_sub(lines));
        let end_by_lines = passage.end_of(self.last_line + lines);

        let characters = (lines + 1) * CHARACTERS_PER_LINE;
        let line_start = passage.start_of(self.first_line);
        let start_by_length = (line_start + self.columns.start).saturating_sub(characters);
        let end_by_length = line_start + self.columns.end + characters;
        &passage.text[start_by_lines.max(start_by_length)..end_by_lines.min(end_by_length)]
    }

    /// The lines of the match. The next line is added, as a match can end with a line feed.
    fn own_text(&self, lines: &mut Lines) -> String {
        let end = lines.len().min(self.last_line + 2);
        lines.passage(self.first_line..end).text
    }

    /// The matched text, on one line.
    pub(super) fn matched(&self, lines: &mut Lines) -> String {
        unwrapped(&self.own_text(lines)[self.columns.clone()])
    }

    /// The captures of the signature's own pattern.
    pub(super) fn own_captures(&self, lines: &mut Lines) -> BTreeMap<String, String> {
        let names = &self.signature.pattern.captures;
        if names.is_empty() {
            return BTreeMap::new();
        }
        let text = self.own_text(lines);
        self.regexes.main.captures(names, &text, self.columns.start)
    }

    /// The captures of the signature's own pattern and of each `with`.
    ///
    /// If two have the same name, the first is kept.
    pub(super) fn all_captures(&self, lines: &mut Lines) -> BTreeMap<String, String> {
        let mut all = self.own_captures(lines);
        for (pattern, regex) in self.signature.with.iter().zip(&self.regexes.with) {
            if pattern.captures.is_empty() {
                continue;
            }
            let reach = window(self.signature);
            let end = lines.len().min(self.last_line + 1 + reach);
            let passage = lines.passage(self.first_line.saturating_sub(reach)..end);
            for (name, value) in regex.captures(&pattern.captures, self.surroundings(&passage), 0) {
                all.entry(name).or_insert(value);
            }
        }
        all
    }
}
