//! Marks the lines of a block that are part of a hit, quoted or set aside, and weighs the others.

use super::hit::Hit;
use super::normalise::Lines;
use super::run_borders::RunBorders;
use super::search::Regex;
use crate::pack::Role;
use crate::pack::format::judging::{Judging, LONGEST_ASIDE, MessageKind};

/// The compiled regexes of a pack's `judging`.
pub(super) struct JudgingRegexes {
    pub(super) quotes: Regex,
    pub(super) lines: Vec<Regex>,
}

/// The compiled regexes of one aside.
pub(super) struct AsideRegexes {
    pub(super) start: Regex,
    pub(super) end: Option<Regex>,
}

/// What is known about each line of a block.
pub(super) struct Marks<'a> {
    /// `None` if the pack does not judge. No line is then quoted, and every weight is 0.
    judging: Option<(&'a Judging, &'a JudgingRegexes)>,
    /// Whether the line is part of a hit that counts whatever the judge decides.
    pub(super) touched: Vec<bool>,
    /// Whether it is part of a `harmless` hit.
    harmless: Vec<bool>,
    in_aside: Vec<bool>,
    /// Whether it is in an aside that the scheduler added.
    added: Vec<bool>,
    /// Whether it only quotes a message. This is found out when it is first asked for.
    quoted: Vec<Option<bool>>,
    /// The first line of each run that an aside starts, and the line after each that one ends.
    run_starts: Vec<usize>,
    run_ends: Vec<usize>,
}

impl<'a> Marks<'a> {
    pub(super) fn new(judging: Option<(&'a Judging, &'a JudgingRegexes)>, length: usize) -> Self {
        Self {
            judging,
            touched: vec![false; length],
            harmless: vec![false; length],
            in_aside: vec![false; length],
            added: vec![false; length],
            quoted: vec![None; length],
            run_starts: Vec::new(),
            run_ends: Vec::new(),
        }
    }

    /// Marks the lines of a hit.
    pub(super) fn add_hit(&mut self, hit: &Hit) {
        let lines = hit.first_line..=hit.last_line;
        if hit.signature.has_kind(MessageKind::Harmless) {
            self.harmless[lines.clone()].fill(true);
        }
        // Only the judge knows whether the other hits count.
        if !hit.signature.only_if_failed && !hit.signature.has_kind(MessageKind::Hint) {
            self.touched[lines].fill(true);
        }
    }

    /// Marks the lines of the aside with this index, if it starts on line `first`.
    pub(super) fn add_aside(
        &mut self,
        index: usize,
        regexes: &AsideRegexes,
        first: usize,
        lines: &mut Lines,
    ) {
        let Some((judging, _)) = self.judging else {
            return;
        };
        if !lines.content_matches(first, &regexes.start) {
            return;
        }
        let aside = &judging.asides[index];
        let furthest = (first + aside.most.min(LONGEST_ASIDE)).min(lines.len() - 1);
        let last = match &regexes.end {
            Some(end) => (first + 1..=furthest)
                .find(|&line| lines.content_matches(line, end))
                .unwrap_or(first),
            None => furthest,
        };
        self.in_aside[first..=last].fill(true);
        if aside.added {
            self.added[first..=last].fill(true);
        }
        if aside.quoted {
            self.quoted[first..=last].fill(Some(true));
        }
        if aside.starts_run && last > first {
            self.run_starts.push(first);
        }
        if aside.ends_run && last > first {
            self.run_ends.push(last + 1);
        }
    }

    /// The borders between runs in a block that has this many lines of its log before it.
    pub(super) fn run_borders(&self, lines_before: u64) -> RunBorders {
        let mut borders = RunBorders::default();
        for &line in &self.run_starts {
            borders.starts.add(lines_before + line as u64);
        }
        for &line in &self.run_ends {
            borders.ends.add(lines_before + line as u64);
        }
        borders
    }

    /// Whether a hit counts. All hits and asides must have been added.
    pub(super) fn allows(&mut self, hit: &Hit, lines: &mut Lines) -> bool {
        let line = hit.first_line;
        let is_known = self.touched[line..=hit.last_line].contains(&true);
        if hit.signature.has_kind(MessageKind::Hint) && is_known {
            return false;
        }
        if hit.signature.role != Role::Notice && self.harmless[line] {
            return false;
        }
        // A harmless message can tell the user why an aside does not count.
        let explains_aside = hit.signature.has_kind(MessageKind::Harmless) && self.in_aside[line];
        explains_aside || !self.is_quoted(line, lines)
    }

    fn is_quoted(&mut self, line: usize, lines: &mut Lines) -> bool {
        let Some((_, regexes)) = self.judging else {
            return false;
        };
        *self.quoted[line].get_or_insert_with(|| lines.content_matches(line, &regexes.quotes))
    }

    /// How much progress a line shows.
    pub(super) fn weight(&mut self, line: usize, lines: &mut Lines) -> u32 {
        let Some((judging, regexes)) = self.judging else {
            return 0;
        };
        if self.touched[line] || self.in_aside[line] || self.is_quoted(line, lines) {
            return 0;
        }
        match regexes
            .lines
            .iter()
            .position(|regex| lines.content_matches(line, regex))
        {
            Some(index) => judging.lines[index].weight,
            None => judging.other_line,
        }
    }

    /// Whether a line may be a suspect. A quotation and a report of progress may not.
    pub(super) fn can_be_suspect(&mut self, line: usize, lines: &mut Lines) -> bool {
        let Some((judging, _)) = self.judging else {
            return true;
        };
        !self.is_quoted(line, lines) && self.weight(line, lines) <= judging.other_line
    }

    /// Whether a line is worth showing as a part of its log's ending.
    pub(super) fn can_be_ending(&mut self, line: usize, lines: &mut Lines) -> bool {
        let is_own_output = self.touched[line] || !self.added[line];
        let content = lines.content(line);
        let says_something = content.bytes().any(|byte| byte.is_ascii_alphanumeric());
        is_own_output && says_something && !self.is_quoted(line, lines)
    }
}
