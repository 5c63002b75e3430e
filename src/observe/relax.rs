//! Simplifies regexes so that they rule lines out quickly, whatever digits those have.

use std::rc::Rc;

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::pool::Pool;
use regex_automata::{Input, MatchKind, PatternSet};
use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Hir, HirKind, Repetition};

use super::nfa::{self, Haystack};
use super::question::Question;

/// A larger bound on a repetition is dropped. An automaton needs states for every count up to it.
const LARGEST_KEPT_BOUND: u32 = 8;

/// Some regexes, changed so that they match the same texts and more.
pub(super) struct RelaxedSet {
    /// What the automaton says about a line.
    pub(super) question: Question,
    /// It follows every attempt to match, also after a first one has succeeded.
    automaton: DFA,
    /// The automaton's memory, for each thread.
    caches: Pool<Cache, Box<dyn Fn() -> Cache + Send + Sync>>,
}

impl RelaxedSet {
    /// Returns `None` if a regex does not compile, or if they are too large for an automaton.
    pub(super) fn new(regexes: &[String]) -> Option<Self> {
        let parsed = nfa::parse(regexes, Haystack::Lines).ok()?;
        let simpler: Vec<Hir> = parsed.iter().map(relaxed).collect();
        let compiled = nfa::compile(&simpler).ok()?;
        let question = Question::new(nfa::ignores_digits(&compiled));
        let config = DFA::config().match_kind(MatchKind::All);
        let automaton = DFA::builder()
            .configure(config)
            .build_from_nfa(compiled)
            .ok()?;
        let for_caches = automaton.clone();
        Some(Self {
            question,
            automaton,
            caches: Pool::new(Box::new(move || for_caches.create_cache())),
        })
    }

    /// Whether any of the regexes may match a line.
    pub(super) fn may_match(&self, line: &str) -> bool {
        let input = Input::new(line).earliest(true);
        self.automaton
            .try_search_fwd(&mut self.caches.get(), &input)
            != Ok(None)
    }

    /// The indexes of the regexes that may match a line, in ascending order.
    pub(super) fn matches(&self, line: &str) -> Rc<[usize]> {
        let count = self.automaton.pattern_len();
        let mut found = PatternSet::new(count);
        let cache = &mut *self.caches.get();
        match self
            .automaton
            .try_which_overlapping_matches(cache, &Input::new(line), &mut found)
        {
            Ok(()) => found.iter().map(|id| id.as_usize()).collect(),
            Err(_) => (0..count).collect(),
        }
    }
}

/// The regex without its groups and large bounds, and with any digit in place of each digit.
///
/// The regex must have been parsed without Unicode.
fn relaxed(regex: &Hir) -> Hir {
    match regex.kind() {
        HirKind::Literal(literal) if literal.0.iter().any(u8::is_ascii_digit) => {
            let mut parts = Vec::new();
            for &byte in &literal.0 {
                parts.push(with_all_digits(ClassBytes::new([ClassBytesRange::new(
                    byte, byte,
                )])));
            }
            Hir::concat(parts)
        }
        HirKind::Class(Class::Bytes(class)) => with_all_digits(class.clone()),
        // The parser makes such a class of a choice between single characters.
        HirKind::Class(Class::Unicode(class)) => match class.to_byte_class() {
            Some(class) => with_all_digits(class),
            None => regex.clone(),
        },
        HirKind::Repetition(repetition) => Hir::repetition(Repetition {
            min: repetition.min,
            max: repetition.max.filter(|&max| max <= LARGEST_KEPT_BOUND),
            greedy: repetition.greedy,
            sub: Box::new(relaxed(&repetition.sub)),
        }),
        HirKind::Capture(group) => relaxed(&group.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(relaxed).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.iter().map(relaxed).collect()),
        HirKind::Empty | HirKind::Look(_) | HirKind::Literal(_) => regex.clone(),
    }
}

/// A class, with all digits added if it has any.
fn with_all_digits(mut class: ClassBytes) -> Hir {
    if class
        .iter()
        .any(|range| range.start() <= b'9' && range.end() >= b'0')
    {
        class.push(ClassBytesRange::new(b'0', b'9'));
    }
    Hir::class(Class::Bytes(class))
}
