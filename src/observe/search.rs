//! A pack's regexes other than the signatures', compiled for normalised text.
//!
//! Most regexes of a scan see only a few lines, and building a fast engine would take far longer
//! than those searches. So a regex starts with an engine that is quick to build, and gets the fast
//! one when it has searched enough text. Both give the same matches, in linear time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex_automata::nfa::thompson::backtrack::BoundedBacktracker;
use regex_automata::util::captures::Captures;
use regex_automata::util::prefilter::Prefilter;
use regex_automata::{Input, MatchKind, meta};
use regex_syntax::hir::Hir;
use regex_syntax::hir::literal::Extractor;

use super::nfa::{self, Haystack};
use super::question::Question;
use super::relax::RelaxedSet;

/// A regex gets the fast engine after this many bytes, which cost about as much as building it.
const BYTES_BEFORE_FAST: usize = 8 << 10;
/// Starting a slow search costs about as much as this many bytes.
const BYTES_PER_SEARCH: usize = 8;
/// The slow engine is about this many times faster if it can skip to a first word.
const FIRST_WORD_GAIN: usize = 8;

/// One compiled regex.
pub(crate) struct Regex {
    /// What it finds in a line. Each regex is run either on whole lines or on their content.
    pub(super) question: Question,
    patterns: Vec<String>,
    haystack: Haystack,
    slow: BoundedBacktracker,
    bytes_searched: AtomicUsize,
    fast: OnceLock<meta::Regex>,
    relaxed: OnceLock<Option<Box<RelaxedSet>>>,
}

impl Regex {
    pub(crate) fn new(pattern: &str, haystack: Haystack) -> Result<Self, String> {
        Self::any_of(vec![pattern.to_owned()], haystack)
    }

    /// A regex that matches where any of these patterns does.
    pub(super) fn any_of(patterns: Vec<String>, haystack: Haystack) -> Result<Self, String> {
        let parsed = nfa::parse(&patterns, haystack)?;
        let compiled = nfa::compile(&parsed)?;
        Ok(Self {
            question: Question::new(nfa::ignores_digits(&compiled)),
            patterns,
            haystack,
            slow: BoundedBacktracker::builder()
                .configure(BoundedBacktracker::config().prefilter(first_word_finder(&parsed)))
                .build_from_nfa(compiled)
                .map_err(|error| nfa::describe(&error))?,
            bytes_searched: AtomicUsize::new(0),
            fast: OnceLock::new(),
            relaxed: OnceLock::new(),
        })
    }

    /// A form of this regex that ignores digits, if it does not do so itself and is used often.
    pub(super) fn relaxed(&self) -> Option<&RelaxedSet> {
        if self.question.ignores_digits() || self.fast.get().is_none() {
            return None;
        }
        let build = || RelaxedSet::new(&self.patterns).map(Box::new);
        self.relaxed.get_or_init(build).as_deref()
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        let input = Input::new(text).earliest(true);
        match self.search_slowly(&input) {
            Some(groups) => groups.is_match(),
            // Where a shortcut gives up, the library's own `is_match` uses its slowest engine.
            None => self.fast().search_half(&input).is_some(),
        }
    }

    /// The first match from `start` on. The text before `start` still counts for `^` and `\b`.
    pub(crate) fn find(&self, text: &str, start: usize) -> Option<Range<usize>> {
        if start > text.len() {
            return None;
        }
        let input = Input::new(text).range(start..);
        let found = match self.search_slowly(&input) {
            Some(groups) => groups.get_match(),
            None => self.fast().search(&input),
        };
        Some(found?.range())
    }

    /// Where the first match ends.
    pub(super) fn match_end(&self, text: &str) -> Option<usize> {
        let input = Input::new(text);
        match self.search_slowly(&input) {
            Some(groups) => Some(groups.get_match()?.end()),
            None => Some(self.fast().search_half(&input)?.offset()),
        }
    }

    /// Where the groups of the first match from `start` on are, each with its name.
    ///
    /// `names` are the groups' names, in order. A group that took no part is left out.
    pub(super) fn group_ranges<'a>(
        &self,
        names: &'a [String],
        text: &str,
        start: usize,
    ) -> Vec<(&'a String, Range<usize>)> {
        let groups = self.search_groups(&Input::new(text).range(start..));
        let mut ranges = Vec::new();
        // Group 0 is the whole match.
        for (name, group) in names.iter().zip(groups.iter().skip(1)) {
            if let Some(group) = group {
                ranges.push((name, group.range()));
            }
        }
        ranges
    }

    /// The texts of the same groups, each on one line.
    pub(crate) fn captures(
        &self,
        names: &[String],
        text: &str,
        start: usize,
    ) -> BTreeMap<String, String> {
        let mut captures = BTreeMap::new();
        for (name, range) in self.group_ranges(names, text, start) {
            captures.insert(name.clone(), unwrapped(&text[range]));
        }
        captures
    }

    /// The groups that took part in the first match, in order.
    pub(crate) fn groups<'a>(&self, text: &'a str) -> Option<Vec<&'a str>> {
        let groups = self.search_groups(&Input::new(text));
        let spans = groups.iter().skip(1).flatten();
        let texts = spans.filter_map(|span| text.get(span.range()));
        groups.is_match().then(|| texts.collect())
    }

    fn search_groups(&self, input: &Input) -> Captures {
        self.search_slowly(input).unwrap_or_else(|| {
            let mut groups = self.fast().create_captures();
            self.fast().search_captures(input, &mut groups);
            groups
        })
    }

    /// Searches with the slow engine. Returns `None` if it is time for the fast one.
    #[inline]
    fn search_slowly(&self, input: &Input) -> Option<Captures> {
        if self.fast.get().is_some() {
            return None;
        }
        let mut length = input.get_span().len();
        if self.slow.get_config().get_prefilter().is_some() {
            length /= FIRST_WORD_GAIN;
        }
        length += BYTES_PER_SEARCH;
        if self.bytes_searched.fetch_add(length, Ordering::Relaxed) + length > BYTES_BEFORE_FAST {
            return None;
        }
        let mut groups = self.slow.create_captures();
        let mut cache = self.slow.create_cache();
        // This engine refuses a text that is too long for its memory.
        self.slow.try_search(&mut cache, input, &mut groups).ok()?;
        Some(groups)
    }

    fn fast(&self) -> &meta::Regex {
        self.fast.get_or_init(|| {
            meta::Builder::new()
                .syntax(nfa::syntax_for(self.haystack))
                .configure(meta::Config::new().utf8_empty(false).nfa_size_limit(None))
                .build_many(&self.patterns)
                .expect("the patterns compiled for the slow engine, under a stricter limit")
        })
    }
}

/// A search for the word that starts every match of a single pattern, if there is such a word.
///
/// The library's own choice of words would take longer than compiling the pattern.
fn first_word_finder(patterns: &[Hir]) -> Option<Prefilter> {
    let [pattern] = patterns else {
        return None;
    };
    let first_words = Extractor::new().limit_class(1).extract(pattern);
    let shared = first_words.longest_common_prefix()?;
    Prefilter::new(MatchKind::LeftmostFirst, &[shared])
}

/// Joins matched text into one line, without the prefixes of the lines that it was wrapped onto.
pub(super) fn unwrapped(matched: &str) -> String {
    let mut lines = matched.split('\n');
    let mut joined = lines.next().unwrap_or_default().replace('\t', " ");
    for line in lines {
        let content = line.rsplit('\t').next().unwrap_or(line);
        joined.push(' ');
        joined.push_str(content);
    }
    joined.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::{BYTES_BEFORE_FAST, Haystack, Regex};

    #[test]
    fn both_engines_find_the_same_groups() {
        let regex = Regex::new(r"(?:^|\t)(a|ab)(c+)?\b", Haystack::Lines).unwrap();
        let text = "xa\nabcc a";
        assert_eq!(regex.groups(text), Some(vec!["ab", "cc"]));
        assert!(regex.fast.get().is_none());
        assert!(!regex.is_match(&"x".repeat(BYTES_BEFORE_FAST)));
        assert!(regex.fast.get().is_some());
        assert_eq!(regex.groups(text), Some(vec!["ab", "cc"]));
    }
}
