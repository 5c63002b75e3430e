//! Tells from one line alone whether a signature's match can start in it.
//!
//! A match can run over several lines. But in most lines, nothing that starts there is still
//! unfinished after the line feed. What matches in such a line does not depend on its neighbours,
//! and can be remembered for its shape.

use regex_automata::Anchored;
use regex_automata::util::start;

use super::question::Question;
use super::relax::RelaxedSet;

/// Which matches can start in a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Start {
    None,
    /// Only matches that also end in it.
    Inside,
    /// Perhaps a match that takes in its line feed.
    RunningOn,
}

/// Tests single lines for one signature.
pub(super) struct StartTest(RelaxedSet);

impl StartTest {
    /// Returns `None` if the regex does not compile, or is too large for this test.
    pub(super) fn new(regex: &str) -> Option<Self> {
        // The dot does not match a line feed, so no match starts after the first line.
        RelaxedSet::new(&[format!(".*(?:{regex})")]).map(Self)
    }

    pub(super) fn question(&self) -> Question {
        self.0.question
    }

    /// Which matches can start in a normalised line.
    pub(super) fn of(&self, line: &str) -> Start {
        self.run(line).unwrap_or(Start::RunningOn)
    }

    /// Runs the automaton over a line. Returns `None` if the library gives up.
    fn run(&self, line: &str) -> Option<Start> {
        let automaton = &self.0.automaton;
        let cache = &mut *self.0.caches.get();
        let at_start = start::Config::new().anchored(Anchored::Yes);
        let mut state = automaton.start_state(cache, &at_start).ok()?;
        let mut has_match = false;
        // The automaton reports a match one byte after its end.
        for &byte in line.as_bytes() {
            state = automaton.next_state(cache, state, byte).ok()?;
            has_match |= state.is_match();
        }
        state = automaton.next_state(cache, state, b'\n').ok()?;
        if state.is_dead() {
            return Some(if has_match {
                Start::Inside
            } else {
                Start::None
            });
        }
        if !state.is_match() {
            return Some(Start::RunningOn);
        }

        // A match ends with the line. It is all that is left if no next byte leads anywhere.
        let times_cleared = cache.clear_count();
        for next in automaton.byte_classes().representatives(..) {
            let next_state = match next.as_u8() {
                Some(byte) => automaton.next_state(cache, state, byte),
                None => automaton.next_eoi_state(cache, state),
            };
            // Clearing the cache makes `state` invalid.
            if !next_state.ok()?.is_dead() || cache.clear_count() != times_cleared {
                return Some(Start::RunningOn);
            }
        }
        Some(Start::Inside)
    }
}

#[cfg(test)]
mod tests {
    use super::{Start, StartTest};

    fn start(regex: &str, line: &str) -> Start {
        StartTest::new(regex).unwrap().of(line)
    }

    #[test]
    fn a_line_is_ruled_out_only_if_no_later_line_can_complete_a_match() {
        let regex = r"\bloss(?:\n.*\t|\s)nan\b";
        assert_eq!(start(regex, "the loss nan again"), Start::Inside);
        assert_eq!(start(regex, "the loss nan"), Start::Inside);
        assert_eq!(start(regex, "the loss"), Start::RunningOn);
        assert_eq!(start(regex, "the loss nan, and the loss"), Start::RunningOn);
        assert_eq!(start(regex, "the loss 0.5"), Start::None);
        assert_eq!(start(regex, "the loss nano"), Start::None);
        assert_eq!(start(regex, "nan"), Start::None);
    }

    #[test]
    fn a_match_that_ends_with_its_line_may_also_run_on() {
        assert_eq!(start(r"error(?:\sagain)?", "error"), Start::RunningOn);
        assert_eq!(start(r"error\s?", "error"), Start::RunningOn);
    }

    #[test]
    fn a_match_can_start_with_a_line_feed_or_an_optional_word() {
        assert_eq!(start(r"\s?error", "any line"), Start::RunningOn);
        assert_eq!(start(r"(?:Fatal\s)??error", "Fatal"), Start::RunningOn);
        assert_eq!(start(r"(?:Fatal\s)??error", "any line"), Start::None);
    }

    #[test]
    fn the_answer_holds_for_every_line_of_a_shape() {
        assert_eq!(start("signal 9", "signal 6"), Start::Inside);
        assert_eq!(start("code (?:1|2)", "code 0"), Start::Inside);
    }
}
