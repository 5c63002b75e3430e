//! Reads the parts of every pack that are not about one failure.
//!
//! `scanning.toml` has the line prefixes, the places, and the clues by which suspect lines are
//! scored. `judging.toml` says which lines are progress, `traces.toml` how to read stack traces,
//! and `context.toml` and `readings/` how to read the rest of a failed job's log.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::compiler::entry::units;
use crate::compiler::signature::{Anchors, compile_regex};
use crate::pack::format::context::ContextRules;
use crate::pack::format::judging::Judging;
use crate::pack::format::model::{Clue, Pattern, Places, Reason, SuspectRules};
use crate::pack::format::traces::Traces;
use crate::pack::format::units::Unit;
use crate::pack_regex::LINE_START;

/// The content of those files, in the form that a pack carries.
pub(super) struct ScanningRules {
    pub(super) prefixes: Vec<String>,
    pub(super) places: Places,
    pub(super) suspects: SuspectRules,
    pub(super) judging: Judging,
    pub(super) traces: Traces,
    pub(super) context: ContextRules,
    pub(super) units: BTreeMap<String, Unit>,
}

/// `scanning.toml` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScanningFile {
    prefixes: Vec<String>,
    places: Places,
    suspects: SuspectRules,
    clues: Vec<WrittenClue>,
}

/// One `[[clues]]` table. It has either `words` or a `regex`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenClue {
    /// Whole words and phrases, each of which also matches capitalised and in capitals.
    #[serde(default)]
    words: Vec<String>,
    regex: Option<String>,
    weight: i32,
    /// Whether the clue picks lines to be scored, or only adds to the score of those picked.
    #[serde(default)]
    nominates: bool,
    reason: Option<Reason>,
}

pub(super) fn load() -> ScanningRules {
    let file: ScanningFile =
        toml::from_str(include_str!("scanning.toml")).expect("scanning.toml is valid");
    ScanningRules {
        prefixes: file.prefixes,
        places: file.places,
        suspects: SuspectRules {
            clues: file.clues.into_iter().map(compile_clue).collect(),
            ..file.suspects
        },
        judging: load_judging(),
        traces: load_traces(),
        context: load_context(),
        units: units::all(),
    }
}

/// Reads `context.toml` and `readings/` as one text. A file can use the values of those above it.
fn load_context() -> ContextRules {
    let text = concat!(
        include_str!("context.toml"),
        include_str!("readings/kinds.toml"),
        include_str!("readings/accounting.toml"),
        include_str!("readings/progress.toml"),
        include_str!("readings/duration.toml"),
        include_str!("readings/meaning.toml"),
        include_str!("readings/requests.toml"),
        include_str!("readings/complaints.toml"),
        include_str!("readings/stops.toml"),
        include_str!("readings/missing.toml"),
        include_str!("readings/odd-paths.toml"),
        include_str!("readings/paths.toml"),
        include_str!("readings/commands.toml"),
        include_str!("readings/imports.toml"),
        include_str!("readings/python-frames.toml"),
        include_str!("readings/python-values.toml"),
        include_str!("readings/python-tensors.toml"),
        include_str!("readings/python-syntax.toml"),
        include_str!("readings/python-callers.toml"),
        include_str!("readings/memory.toml"),
        include_str!("readings/gpu-memory.toml"),
        include_str!("readings/crashes.toml"),
        include_str!("readings/programs.toml"),
        include_str!("readings/r.toml"),
    );
    toml::from_str(text).expect("context.toml and readings/ are valid")
}

/// Reads `judging.toml`, and finds the phrases by which the start of each aside is searched for.
fn load_judging() -> Judging {
    let mut judging: Judging =
        toml::from_str(include_str!("judging.toml")).expect("judging.toml is valid");
    for aside in &mut judging.asides {
        aside.start.phrases = phrases_of(&aside.start.regex);
    }
    judging
}

/// Reads `traces.toml`, and ties each form of line to the start of a line or the end of a prefix.
fn load_traces() -> Traces {
    let mut traces: Traces =
        toml::from_str(include_str!("traces.toml")).expect("traces.toml is valid");
    for dialect in &mut traces.dialects {
        for form in &mut dialect.lines {
            form.pattern.regex.insert_str(0, LINE_START);
        }
    }
    traces
}

fn phrases_of(regex: &str) -> Vec<String> {
    let compiled = compile_regex(regex, Vec::new(), Anchors::default());
    compiled.expect("the regex is portable").pattern.phrases
}

fn compile_clue(clue: WrittenClue) -> Clue {
    let pattern = match clue.regex {
        Some(regex) => pattern_of_regex(regex, clue.nominates),
        None => pattern_of_words(&clue.words, clue.nominates),
    };
    Clue {
        pattern,
        weight: clue.weight,
        reason: clue.reason,
    }
}

/// Makes a clue's pattern from a regex. In a pack, a clue nominates lines by having phrases.
fn pattern_of_regex(regex: String, nominates: bool) -> Pattern {
    let phrases = if nominates {
        phrases_of(&regex)
    } else {
        Vec::new()
    };
    Pattern {
        regex,
        phrases,
        ..Pattern::default()
    }
}

/// Makes a clue's pattern from a list of words.
fn pattern_of_words(words: &[String], nominates: bool) -> Pattern {
    let spellings: Vec<String> = words.iter().flat_map(|word| spellings(word)).collect();
    Pattern {
        regex: format!(r"\b(?:{})\b", spellings.join("|")),
        phrases: if nominates { spellings } else { Vec::new() },
        ..Pattern::default()
    }
}

/// A word as it is written, capitalised, and in capitals.
fn spellings(word: &str) -> Vec<String> {
    let (first, rest) = word.split_at(1);
    let mut spellings = vec![
        word.to_owned(),
        first.to_uppercase() + rest,
        word.to_uppercase(),
    ];
    spellings.dedup();
    spellings
}
