//! The fast scanner agrees with the plain one on regexes that no entry has.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use serde_json::json;

use super::agreement::fast_hits;
use super::plain::PlainMatcher;
use crate::observe::Observer;
use crate::pack::testing::{pack, rule};
use crate::seeded;

/// Pieces that name a digit, cross a line, look around, match nothing, or have a large bound.
const PIECES: [&str; 20] = [
    "a",
    "ab",
    "ab",
    "b?",
    "1",
    "[0-9]+",
    "[1-9]",
    r"\s",
    r"\n?",
    r"\b",
    "^",
    "$",
    "(?:a|ab)",
    ".{1,3}",
    ".*?",
    r"(?:^|\t)",
    ".{1,40}",
    ".{0,32}?",
    "[ab]{1,16}",
    "[a1]{2,17}?",
];
const LINES: [&str; 13] = [
    "long", "long", "word 1", "b word", "", "a", "ab 1", "ab 2", "ab 0", "> ab", "b ab1 ab",
    "b ab7 ab", "1",
];

fn regex() -> impl Strategy<Value = String> {
    vec(select(&PIECES), 1..5).prop_map(|pieces| pieces.concat())
}

#[test]
fn both_find_the_same_hits_of_any_regex_and_condition() {
    let cases = (
        regex(),
        regex(),
        select(&["with", "unless", "unused"]),
        0..3usize,
        20..60usize,
        vec(select(&LINES), 30..60),
    );
    let result = TestRunner::new(seeded::config(400)).run(
        &cases,
        |(main, condition, key, within, repeats, lines)| {
            let mut rule = rule("any", "cause", 60);
            let signature = &mut rule["signatures"][0];
            signature["regex"] = json!(main);
            signature["phrases"] = json!([]);
            signature["span"] = json!(4);
            signature["within"] = json!(within);
            signature[key] = json!([{"regex": condition, "span": 4}]);
            let mut pack = pack(&[rule]);
            pack.file.prefixes = vec![">".to_owned()];

            // Among long lines, the surroundings of a hit begin and end inside a line.
            let log = lines
                .join("\n")
                .replace("long", &"b ab1 aab ".repeat(repeats))
                .replace("word", &"a".repeat(repeats - 10));
            let expected = PlainMatcher::new(&pack).hits(log.as_bytes());
            prop_assert_eq!(fast_hits(&Observer::new(pack), log.as_bytes()), expected);
            Ok(())
        },
    );
    result.unwrap();
}
