//! Picks the trace that belongs to a message, and the innermost frame of the user's code in it.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::advice::ErrorOrigin;
use super::command::command_for;
use super::owner::{CodeOwner, OwnedFrame, frames_of};
use super::read::{Reading, Trace, TracePart};
use super::regexes::TraceRegexes;
use crate::judge::SiteKind;
use crate::observe::ExcerptLine;
use crate::pack::format::traces::Traces;
use crate::report::CodeLocation;

/// The most other lines between a message and a trace that belongs to it.
const TRACE_DISTANCE: usize = 10;

/// The traces around one message.
pub(super) struct Chooser<'a> {
    pub(super) rules: &'a Traces,
    pub(super) regexes: &'a TraceRegexes,
    pub(super) lines: &'a [ExcerptLine],
    pub(super) reading: &'a Reading<'a>,
    /// The indexes of the message's lines.
    pub(super) message: RangeInclusive<usize>,
    pub(super) kind: SiteKind,
}

impl<'a> Chooser<'a> {
    /// The user's frame. One with a line is better than a nearer one without.
    pub(super) fn location(&self, log: &str) -> Option<CodeLocation> {
        let mut found = Vec::new();
        for trace in self.candidates() {
            for part in best_first(trace) {
                found.extend(self.location_in(trace, part, log));
            }
        }
        found.into_iter().min_by_key(|at| at.line.is_none())
    }

    /// The command that finds the line, from the nearest trace that gives one.
    pub(super) fn command(&self) -> Option<String> {
        self.candidates().into_iter().find_map(|trace| {
            let mut parts = best_first(trace).into_iter();
            parts.find_map(|part| command_for(&self.frames(trace, part), &self.rules.commands))
        })
    }

    /// Where the lead's error was raised, from the best part that ends with that error.
    pub(super) fn origin(&self) -> Option<ErrorOrigin> {
        for trace in self.candidates() {
            for part in best_first(trace) {
                if let Some(line) = part.error_line
                    && !part.mixed
                    && self.is_shown(line)
                {
                    return self.origin_in(&self.frames(trace, part), line);
                }
            }
        }
        None
    }

    fn origin_in(&self, frames: &[OwnedFrame], error_line: usize) -> Option<ErrorOrigin> {
        let last = frames.first()?;
        let own = frames
            .iter()
            .position(|frame| frame.owner == CodeOwner::User);
        let called = &frames[..own.unwrap_or(0)];
        let library = called.iter().rev().find_map(|frame| frame.library);
        let source_of = |frame: &OwnedFrame| {
            let line = frame.printed.source_line;
            line.map_or("", |line| self.lines[line].content())
        };
        let path = last.printed.field("file");
        let values = [
            ("error", self.lines[error_line].content()),
            ("source", own.map_or("", |index| source_of(&frames[index]))),
            ("library", library.unwrap_or_default()),
            (
                "last_owner",
                if own == Some(0) { "user" } else { "library" },
            ),
            ("last_library", last.library.unwrap_or_default()),
            ("last_path", path),
            ("last_file", path.rsplit('/').next().unwrap_or_default()),
            ("last_line", last.printed.field("line")),
            ("last_function", &last.function),
            ("last_source", source_of(last)),
        ];
        Some(values.map(|(name, value)| (name, value.to_owned())).into())
    }

    /// The traces that can belong to the message, best first.
    fn candidates(&self) -> Vec<&'a Trace<'a>> {
        let label = self.reading.labels[*self.message.start()];
        let mut near = Vec::new();
        for trace in &self.reading.traces {
            let is_same_process =
                label.is_empty() || trace.label.is_empty() || trace.label == label;
            let distance = self.distance(trace);
            let belongs = match self.kind {
                SiteKind::Lead if distance == 0 => true,
                SiteKind::Tail => distance == 0 && !self.was_caught(trace),
                _ => distance <= TRACE_DISTANCE && !self.was_caught(trace),
            };
            if is_same_process && belongs {
                near.push((distance, trace));
            }
        }
        near.sort_by_key(|&(distance, _)| distance);
        let mut candidates: Vec<&Trace> = near.into_iter().map(|(_, trace)| trace).collect();
        if let Some(fatal) = candidates.first().and_then(|first| self.fatal_after(first)) {
            candidates.insert(0, fatal);
        }
        candidates
    }

    /// 0 if the message is in the trace. Otherwise 1, and 1 more for each line of other output
    /// between them.
    fn distance(&self, trace: &Trace) -> usize {
        let between = if trace.last < *self.message.start() {
            trace.last + 1..*self.message.start()
        } else if trace.first > *self.message.end() {
            self.message.end() + 1..trace.first
        } else {
            return 0;
        };
        let other_output = between.filter(|&index| {
            let mut content = self.lines[index].content().bytes();
            self.reading.roles[index].is_none() && content.any(|byte| byte.is_ascii_alphanumeric())
        });
        1 + other_output.count()
    }

    /// Whether the program caught the error. The trace then begins at the function that did so.
    fn was_caught(&self, trace: &'a Trace) -> bool {
        let Some(top_level) = &trace.dialect.top_level else {
            return false;
        };
        let Some(part) = trace.parts.iter().rfind(|part| part.weight == 0) else {
            return false;
        };
        let frames = self.frames(trace, part);
        let is_handler = |frame: &OwnedFrame| {
            frame.owner == CodeOwner::User && !["", top_level].contains(&frame.function.as_str())
        };
        !trace.headless && frames.last().is_some_and(is_handler)
    }

    /// If a trace's error was caught, the next trace of that process whose error was not.
    fn fatal_after(&self, caught: &'a Trace) -> Option<&'a Trace<'a>> {
        if !self.was_caught(caught) {
            return None;
        }
        self.reading.traces.iter().find(|trace| {
            trace.first > caught.last
                && trace.label == caught.label
                && trace.dialect.name == caught.dialect.name
                && !trace.headless
                && !self.was_caught(trace)
        })
    }

    fn frames(&self, trace: &Trace, part: &'a TracePart) -> Vec<OwnedFrame<'a>> {
        match self.rules.languages.get(&trace.dialect.language) {
            Some(language) => frames_of(trace, part, language, self.regexes),
            None => Vec::new(),
        }
    }

    fn location_in(&self, trace: &Trace, part: &'a TracePart, log: &str) -> Option<CodeLocation> {
        let frames = self.frames(trace, part);
        let index = innermost_own(&frames)?;
        let frame = &frames[index];
        let path = frame.printed.field("file");
        let file = path.rsplit('/').next().unwrap_or_default();
        let mut location = CodeLocation {
            function: present(&frame.function),
            file: present(file),
            line: frame.line(),
            path: present(path).filter(|path| path != file),
            unsure: self.rules.languages[&trace.dialect.language].names_only,
            log: log.to_owned(),
            log_line: self.lines[frame.printed.index].number,
            ..CodeLocation::default()
        };
        // In a mixed trace, the neighbours of a line can be from another process.
        if !part.mixed {
            location.source = frame.printed.source_line.map(|line| self.own_text(line));
            location.error = self.other_error(part);
            if let Some(called) = frames[..index].last()
                && called.owner == CodeOwner::Library
                && !called.function.is_empty()
            {
                location.call = present(&called.function);
                location.library = called.library.and_then(present);
            }
        }
        Some(location)
    }

    /// The error that a part ends with, unless the message already shows it.
    fn other_error(&self, part: &TracePart) -> Option<String> {
        let index = part.error_line?;
        (!self.is_shown(index)).then(|| self.own_text(index))
    }

    /// Whether the leading finding's message has a line with the same content.
    fn is_shown(&self, index: usize) -> bool {
        let mut shown = self.lines[self.message.clone()].iter();
        self.kind == SiteKind::Lead
            && shown.any(|line| line.content() == self.lines[index].content())
    }

    /// A line as the log has it, but without its prefixes.
    fn own_text(&self, index: usize) -> String {
        let line = &self.lines[index];
        let (prefixes, _) = line.text.rsplit_once('\t').unwrap_or_default();
        let is_blank = |c: char| c <= ' ';
        let mut rest = line.original.as_str();
        for word in prefixes.split(['\t', ' ']) {
            rest = rest.trim_start_matches(is_blank);
            rest = rest.strip_prefix(word).unwrap_or(rest);
        }
        rest.trim_matches(is_blank).to_owned()
    }
}

/// The parts that may be used. Those with a weight come first, and then the others from the last.
fn best_first<'a>(trace: &'a Trace) -> Vec<&'a TracePart> {
    let mut parts: Vec<&TracePart> = trace.parts.iter().filter(|part| part.weight > 0).collect();
    parts.sort_by_key(|part| Reverse(part.weight));
    parts.extend(trace.parts.iter().rev().filter(|part| part.weight == 0));
    parts
}

/// The index of the innermost frame of the user's code, if the log names it.
fn innermost_own(frames: &[OwnedFrame]) -> Option<usize> {
    let mut has_passed_unnamed = false;
    for (index, frame) in frames.iter().enumerate() {
        if frame.owner != CodeOwner::User {
            continue;
        }
        if frame.line().is_some() {
            return Some(index);
        }
        if !frame.function.is_empty() {
            // A static function has no name in a trace, and its caller is not where the job ended.
            return (!has_passed_unnamed).then_some(index);
        }
        has_passed_unnamed |= !frame.printed.field("offset").is_empty();
    }
    None
}

fn present(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}
