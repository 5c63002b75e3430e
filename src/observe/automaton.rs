//! A regex, compiled to find the matches that start in one given line.
//!
//! A lazy automaton says whether there is a match, and where it ends. That is enough to count a
//! hit. Only the few hits that are reported need the slower engine, which finds the start and the
//! groups. Both engines run one compiled form of the regex, and both take linear time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson::backtrack::BoundedBacktracker;
use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::util::captures::Captures;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Capture, Dot, Hir, Repetition};

use super::caches::Caches;
use super::nfa;
use super::question::new_number;
use super::run::{Run, Varies};
use super::search::unwrapped;

/// One automaton forgets its states when they have this many bytes.
const LARGEST_CACHE: usize = 1 << 20;
/// Only a Unicode word boundary can make an engine refuse a compiled regex.
const ONLY_ASCII: &str = "the automaton has already accepted the regex";

/// The matches that start in the lines of one shape.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum ShapeMatches {
    None,
    /// Each line has matches that end at these offsets in it, and no others.
    EndingAt(Rc<[usize]>),
    /// They depend on the line's digits, or on the lines below.
    Varying,
}

/// One compiled regex.
pub(super) struct Automaton {
    /// No other automaton has this number.
    pub(super) number: u32,
    automaton: DFA,
    /// The digits besides 0 that the regex tells apart from the digit before them.
    distinct_digits: Vec<u8>,
    /// The index of an added group, which holds the match without the text that was skipped.
    whole_group: usize,
}

impl Automaton {
    /// Compiles a regex. It is an error if that takes more than `most_bytes`.
    pub(super) fn new(regex: Hir, most_bytes: Option<usize>) -> Result<Self, String> {
        let whole_group = regex.properties().explicit_captures_len() + 1;
        let regex = starting_in_first_line(regex, whole_group);
        let compiled = nfa::compile_within(&[regex], most_bytes)?;

        let classes = compiled.byte_classes();
        let distinct_digits = (b'1'..=b'9')
            .filter(|&digit| classes.get(digit) != classes.get(digit - 1))
            .collect();
        let config = DFA::config()
            .cache_capacity(LARGEST_CACHE)
            .skip_cache_capacity_check(true);
        let automaton = DFA::builder().configure(config).build_from_nfa(compiled);
        Ok(Self {
            number: new_number(),
            automaton: automaton.map_err(|error| nfa::describe(&error))?,
            distinct_digits,
            whole_group,
        })
    }

    /// About how many bytes it holds.
    pub(super) fn memory_usage(&self) -> usize {
        size_of::<Self>() + self.automaton.get_nfa().memory_usage()
    }

    /// Lends `work` a run of the automaton that starts after this byte, or at a text's start.
    pub(super) fn run_after<T>(
        &self,
        byte_before: Option<u8>,
        caches: &mut Caches,
        work: impl FnOnce(Run) -> T,
    ) -> T {
        caches.lend(self.number, &self.automaton, |cache| {
            work(Run::new(&self.automaton, cache, byte_before))
        })
    }

    /// The matches that start in a normalised line, if all lines of its shape have the same.
    ///
    /// The regex must not match an empty text.
    pub(super) fn shape_matches(&self, line: &str, caches: &mut Caches) -> ShapeMatches {
        let mut ends = Vec::new();
        loop {
            let from = ends.last().copied().unwrap_or(0);
            let (before, rest) = line.as_bytes().split_at(from);
            match self.run_after(before.last().copied(), caches, |run| {
                run.read_shape(rest, &self.distinct_digits)
            }) {
                Ok(Some(end)) => ends.push(from + end),
                Ok(None) if ends.is_empty() => return ShapeMatches::None,
                Ok(None) => return ShapeMatches::EndingAt(ends.into()),
                Err(Varies) => return ShapeMatches::Varying,
            }
        }
    }

    /// The first match that starts in the first line of `range`, and ends in `range`.
    pub(super) fn groups<'t>(&self, text: &'t str, range: Range<usize>) -> MatchGroups<'t> {
        let input = Input::new(text).range(range).anchored(Anchored::Yes);
        let compiled = self.automaton.get_nfa();
        let mut captures = Captures::all(compiled.group_info().clone());
        let quick = BoundedBacktracker::new_from_nfa(compiled.clone()).expect(ONLY_ASCII);
        // The quicker engine refuses a text that is too long for its memory.
        if quick
            .try_search(&mut quick.create_cache(), &input, &mut captures)
            .is_err()
        {
            let slow = PikeVM::new_from_nfa(compiled.clone()).expect(ONLY_ASCII);
            slow.search(&mut slow.create_cache(), &input, &mut captures);
        }
        MatchGroups {
            text,
            captures,
            whole_group: self.whole_group,
        }
    }
}

/// A regex that skips any part of the first line, and then matches as `regex` does.
fn starting_in_first_line(regex: Hir, whole_group: usize) -> Hir {
    let skip = Hir::repetition(Repetition {
        min: 0,
        max: None,
        greedy: false,
        sub: Box::new(Hir::dot(Dot::AnyByteExceptLF)),
    });
    let whole = Hir::capture(Capture {
        index: whole_group as u32,
        name: None,
        sub: Box::new(regex),
    });
    Hir::concat(vec![skip, whole])
}

/// Where a match and its groups are in a text.
pub(super) struct MatchGroups<'t> {
    text: &'t str,
    captures: Captures,
    whole_group: usize,
}

impl MatchGroups<'_> {
    /// The whole match, if there is one.
    pub(super) fn range(&self) -> Option<Range<usize>> {
        Some(self.captures.get_group(self.whole_group)?.range())
    }

    /// The text of each group that took part, on one line. `names` are the groups' names, in order.
    pub(super) fn texts(&self, names: &[String]) -> BTreeMap<String, String> {
        let mut texts = BTreeMap::new();
        for (name, index) in names.iter().zip(1..self.whole_group) {
            if let Some(group) = self.captures.get_group(index) {
                texts.insert(name.clone(), unwrapped(&self.text[group.range()]));
            }
        }
        texts
    }
}
