//! Steps a lazy automaton through a text that arrives in pieces.

use regex_automata::Anchored;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::start;

const NEVER_GIVES_UP: &str = "the automaton has no limit at which it gives up";

/// Says that two lines of one shape can give different results.
pub(super) struct Varies;

/// An automaton on its way through a text.
pub(super) struct Run<'a> {
    automaton: &'a DFA,
    cache: &'a mut Cache,
    state: LazyStateID,
}

impl<'a> Run<'a> {
    /// Starts an anchored search. The byte before the text counts for `^` and `\b`.
    pub(super) fn new(automaton: &'a DFA, cache: &'a mut Cache, byte_before: Option<u8>) -> Self {
        let start = start::Config::new()
            .anchored(Anchored::Yes)
            .look_behind(byte_before);
        let state = automaton.start_state(cache, &start).expect(NEVER_GIVES_UP);
        Self {
            automaton,
            cache,
            state,
        }
    }

    /// Reads more text. Returns the offset in it at which the best match so far ends, if it ends there.
    ///
    /// The automaton knows of a match only when it has read the byte after it.
    pub(super) fn read(&mut self, text: &[u8]) -> Option<usize> {
        let mut state = self.state;
        let mut end = None;
        for (offset, &byte) in text.iter().enumerate() {
            state = self
                .automaton
                .next_state(self.cache, state, byte)
                .expect(NEVER_GIVES_UP);
            // Only a dead state and a match are tagged.
            if state.is_tagged() {
                if state.is_dead() {
                    break;
                }
                end = Some(offset);
            }
        }
        self.state = state;
        end
    }

    /// Whether no more text can make a difference.
    pub(super) fn is_over(&self) -> bool {
        self.state.is_dead()
    }

    /// Ends the text. Returns whether the best match ends with it.
    pub(super) fn ends_with_match(self) -> bool {
        let end = self.automaton.next_eoi_state(self.cache, self.state);
        end.expect(NEVER_GIVES_UP).is_match()
    }

    /// Reads the rest of a line. Returns where its first match ends, in every line of its shape.
    ///
    /// `distinct_digits` stand for all the digits that the automaton does not treat as 0.
    pub(super) fn read_shape(
        mut self,
        line: &[u8],
        distinct_digits: &[u8],
    ) -> Result<Option<usize>, Varies> {
        let mut end = None;
        let mut done = 0;
        while !distinct_digits.is_empty()
            && !self.is_over()
            && let Some(length) = line[done..].iter().position(u8::is_ascii_digit)
        {
            let digit = done + length;
            end = self.read(&line[done..digit]).map(|end| done + end).or(end);
            self.read_any_digit(distinct_digits)?;
            if self.state.is_match() {
                end = Some(digit);
            }
            done = digit + 1;
        }
        end = self.read(&line[done..]).map(|end| done + end).or(end);
        if self.read(b"\n").is_some() {
            end = Some(line.len());
        }
        if self.is_over() || (self.state.is_match() && self.is_at_dead_end()) {
            Ok(end)
        } else {
            Err(Varies)
        }
    }

    /// Reads a 0, and checks that each of the other digits would have led to the same state.
    fn read_any_digit(&mut self, others: &[u8]) -> Result<(), Varies> {
        let before = self.state;
        let times_cleared = self.cache.clear_count();
        self.state = self.try_byte(before, Some(b'0'), times_cleared)?;
        for &digit in others {
            if self.try_byte(before, Some(digit), times_cleared)? != self.state {
                return Err(Varies);
            }
        }
        Ok(())
    }

    /// Whether every next byte, and the end of the text, would end the search.
    fn is_at_dead_end(&mut self) -> bool {
        let times_cleared = self.cache.clear_count();
        let automaton = self.automaton;
        automaton.byte_classes().representatives(..).all(|next| {
            let state = self.try_byte(self.state, next.as_u8(), times_cleared);
            state.is_ok_and(|state| state.is_dead())
        })
    }

    /// The state after a byte, or after the end of the text. It fails if the cache had to be
    /// cleared, because that makes all earlier states invalid.
    fn try_byte(
        &mut self,
        state: LazyStateID,
        byte: Option<u8>,
        times_cleared: usize,
    ) -> Result<LazyStateID, Varies> {
        let next = match byte {
            Some(byte) => self.automaton.next_state(self.cache, state, byte),
            None => self.automaton.next_eoi_state(self.cache, state),
        };
        if self.cache.clear_count() != times_cleared {
            return Err(Varies);
        }
        Ok(next.expect(NEVER_GIVES_UP))
    }
}
