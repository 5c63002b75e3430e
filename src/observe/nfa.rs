//! Compiles a pack's regexes to the form from which the library builds its engines: an NFA.

use std::error::Error;

use regex_automata::nfa::thompson::{self, NFA};
use regex_automata::util::syntax;
use regex_syntax::hir::Hir;

/// The largest compiled size of one regex, in bytes.
pub(super) const LARGEST_REGEX: usize = 8 << 20;

/// What a regex will be run on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Haystack {
    /// Any number of lines. `^` and `$` match at each of them.
    Lines,
    /// One line. A pattern that starts with `^` is then tried in one place only.
    OneLine,
}

/// Parses patterns, or says why one of them is not a regex.
pub(super) fn parse(patterns: &[String], haystack: Haystack) -> Result<Vec<Hir>, String> {
    syntax::parse_many_with(patterns, &syntax_for(haystack)).map_err(|error| describe(&error))
}

/// Does the same for one pattern.
pub(super) fn parse_one(pattern: &str, haystack: Haystack) -> Result<Hir, String> {
    syntax::parse_with(pattern, &syntax_for(haystack)).map_err(|error| describe(&error))
}

/// Compiles parsed patterns to one NFA, which matches where any of them does.
pub(super) fn compile(patterns: &[Hir]) -> Result<NFA, String> {
    compile_within(patterns, Some(LARGEST_REGEX))
}

/// Does the same with another limit on the size, or with none.
pub(super) fn compile_within(patterns: &[Hir], most_bytes: Option<usize>) -> Result<NFA, String> {
    let config = thompson::Config::new()
        .utf8(false)
        .nfa_size_limit(most_bytes);
    thompson::Compiler::new()
        .configure(config)
        .build_many_from_hir(patterns)
        .map_err(|error| describe(&error))
}

/// The syntax of patterns for ASCII text.
pub(super) fn syntax_for(haystack: Haystack) -> syntax::Config {
    syntax::Config::new()
        .unicode(false)
        .utf8(false)
        .multi_line(haystack == Haystack::Lines)
}

/// Whether a regex matches all digits alike. The library puts such bytes into one class.
pub(super) fn ignores_digits(nfa: &NFA) -> bool {
    let classes = nfa.byte_classes();
    (b'1'..=b'9').all(|digit| classes.get(digit) == classes.get(b'0'))
}

/// Says in one line why a regex does not compile.
pub(super) fn describe(error: &impl Error) -> String {
    let message = error.to_string();
    // The parser first quotes the regex. Its last line says what is wrong.
    message.lines().last().unwrap_or_default().to_owned()
}
