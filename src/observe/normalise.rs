//! Normalises lines, but only in the parts of a block that may hold a match.
//!
//! A normalised line is printable ASCII with single spaces between its words. Each of its prefixes,
//! such as a mail quote or a rank label, ends with a tab.

use std::ops::Range;

use super::answers::{AnswerType, Answers};
use super::block::Block;
use super::prefixes::{MOST_PREFIXES, PrefixLengths};
use super::question::Question;
use super::search::Regex;
use super::shapes::Shapes;
use crate::pack::format::text::plain_line;

/// A block's lines, each normalised when it is first asked for.
pub(super) struct Lines<'a> {
    pub(super) block: &'a Block,
    /// The regex that matches any one prefix at the start of a text.
    prefix: Option<&'a Regex>,
    /// For each line that has been normalised, its start and end in `normalised`.
    spans: Vec<Option<(u32, u32)>>,
    /// All normalised lines, in the order in which they were asked for.
    normalised: String,
    /// A buffer for one line before its prefixes are marked. Reusing it saves an allocation.
    plain: Vec<u8>,
    /// The lines' shapes, and what is known about them.
    memory: Option<(&'a Shapes, &'a mut Answers)>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(block: &'a Block, prefix: Option<&'a Regex>) -> Self {
        Self {
            block,
            prefix,
            spans: vec![None; block.lines.len()],
            normalised: String::new(),
            plain: Vec::new(),
            memory: None,
        }
    }

    /// Lets answers be remembered. `shapes` must have read this block last.
    pub(super) fn with_memory(mut self, shapes: &'a Shapes, answers: &'a mut Answers) -> Self {
        // Otherwise two lines of one shape could have different prefixes.
        if self
            .prefix
            .is_none_or(|prefix| prefix.question.ignores_digits())
        {
            self.memory = Some((shapes, answers));
        }
        self
    }

    /// Whether remembering answers is likely to save work in this block.
    pub(super) fn mostly_repeat(&self) -> bool {
        let memory = self.memory.as_ref();
        memory.is_some_and(|(shapes, _)| shapes.mostly_repeat)
    }

    /// Answers a question about a line. `find_out` is called only if the answer is not remembered.
    #[inline]
    pub(super) fn answer<T: AnswerType>(
        &mut self,
        question: Question,
        index: usize,
        find_out: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if let Some((shapes, answers)) = &mut self.memory
            && let Some(answer) = answers.get(question, shapes.of_line[index])
        {
            return answer;
        }
        let answer = find_out(self);
        if let Some((shapes, answers)) = &mut self.memory {
            answers.insert(question, shapes.of_line[index], &answer);
        }
        answer
    }

    /// Whether a regex matches the content of a line.
    pub(super) fn content_matches(&mut self, index: usize, regex: &Regex) -> bool {
        if self.mostly_repeat()
            && let Some(relaxed) = regex.relaxed()
            && !self.answer(relaxed.question, index, |lines| {
                relaxed.may_match(lines.content(index))
            })
        {
            return false;
        }
        self.answer(regex.question, index, |lines| {
            regex.is_match(lines.content(index))
        })
    }

    /// Whether some lines may have more than this many characters. It does not normalise them.
    pub(super) fn may_be_longer(&self, lines: Range<usize>, characters: usize) -> bool {
        // Normalising adds at most a line feed, and a tab after each prefix.
        let added = lines.len() * (1 + MOST_PREFIXES);
        self.block.raw_lines(lines).len() + added > characters
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    /// A normalised line, with its prefixes.
    pub(super) fn get(&mut self, index: usize) -> &str {
        let (start, end) = match self.spans[index] {
            Some(span) => span,
            None => self.normalise(index),
        };
        &self.normalised[start as usize..end as usize]
    }

    /// Normalises a line, and returns its span.
    fn normalise(&mut self, index: usize) -> (u32, u32) {
        let start = self.normalised.len();
        let mut buffer = std::mem::take(&mut self.plain);
        let plain = plain_line(self.block.raw(index), &mut buffer);
        let mut lengths = PrefixLengths::default();
        if let Some(prefix) = self.prefix {
            lengths = self.answer(prefix.question, index, |_| {
                PrefixLengths::find(prefix, plain)
            });
        }
        lengths.push_marked(plain, &mut self.normalised);
        self.plain = buffer;
        let span = (start as u32, self.normalised.len() as u32);
        self.spans[index] = Some(span);
        span
    }

    /// A normalised line, without its prefixes.
    pub(super) fn content(&mut self, index: usize) -> &str {
        let line = self.get(index);
        match memchr::memrchr(b'\t', line.as_bytes()) {
            Some(last_tab) => &line[last_tab + 1..],
            None => line,
        }
    }

    /// Several normalised lines, joined by line feeds.
    pub(super) fn passage(&mut self, lines: Range<usize>) -> String {
        let mut passage = String::new();
        for index in lines {
            passage.push_str(self.get(index));
            passage.push('\n');
        }
        passage.pop();
        passage
    }

    /// The lines from `first` to `last`, inclusive, as the log has them.
    pub(super) fn original(&self, first: usize, last: usize) -> String {
        let mut lines = Vec::new();
        for index in first..=last {
            lines.push(String::from_utf8_lossy(self.block.original(index)));
        }
        lines.join("\n")
    }
}
