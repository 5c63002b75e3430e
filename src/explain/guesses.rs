//! Finds the entries whose wording is nearest to a line that none of them matched.

use std::collections::BTreeSet;

use crate::pack::format::model::Rule;
use crate::report::{Finding, Guess};

/// The most guesses in a report.
const MOST_GUESSES: usize = 3;
/// The most words of the line that are compared: one for each bit of a [`WordBits`].
const MOST_WORDS: usize = 64;
/// How many of the line's words an entry must have.
const FEWEST_SHARED_WORDS: u32 = 3;
/// How much of the line's wording, weighted by rarity, an entry must share.
const LEAST_SHARE: f64 = 0.6;
/// A template with more words lists many messages, and shares words with any line by chance.
const MOST_TEMPLATE_WORDS: usize = 25;
/// The weight of a word that no entry has. It is low, because such a word (a file's name, for
/// example) says little about which entry is near.
const UNKNOWN_WORD_WEIGHT: f64 = 1.0;
/// Shorter words are ignored.
const SHORTEST_WORD: usize = 3;
/// Words that are ignored because they are common in any message or template.
const FILLERS: [&str; 20] = [
    "the",
    "and",
    "for",
    "was",
    "with",
    "error",
    "int",
    "text",
    "has",
    "not",
    "can",
    "cannot",
    "could",
    "unable",
    "failed",
    "fatal",
    "open",
    "such",
    "file",
    "directory",
];

/// A subset of the line's words, in which bit `n` stands for word `n`.
type WordBits = u64;

/// The rules that are worded most like `line`, best first, without those that already fired.
pub(super) fn guesses(line: &str, rules: &[Rule], findings: &[Finding]) -> Vec<Guess> {
    let wording = line.split(' ').filter(|token| !is_value(token));
    let distinct: BTreeSet<String> = wording.flat_map(words).map(str::to_lowercase).collect();
    let line_words: Vec<String> = distinct.into_iter().take(MOST_WORDS).collect();
    let mut shared_by_rule = Vec::with_capacity(rules.len());
    for rule in rules {
        shared_by_rule.push(shared_words(rule, &line_words));
    }
    let weights = word_weights(line_words.len(), &shared_by_rule);
    let whole_weight = weight_of(WordBits::MAX, &weights);

    let mut near = Vec::new();
    for (rule, &shared) in rules.iter().zip(&shared_by_rule) {
        if shared.count_ones() < FEWEST_SHARED_WORDS || !can_be_guessed(rule, findings) {
            continue;
        }
        let share = weight_of(shared, &weights) / whole_weight;
        if share >= LEAST_SHARE {
            near.push((share, rule));
        }
    }
    near.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    near.truncate(MOST_GUESSES);

    let mut guesses = Vec::new();
    for (_, rule) in near {
        guesses.push(Guess {
            id: rule.id.clone(),
            title: rule.title.clone(),
            url: rule.url.clone(),
        });
    }
    guesses
}

/// Whether a part of a line is a path or a name with a number, whose words are there by chance.
fn is_value(token: &str) -> bool {
    token.contains(|c: char| c == '/' || c.is_ascii_digit())
}

/// Whether a rule is still in use and is not among the findings.
fn can_be_guessed(rule: &Rule, findings: &[Finding]) -> bool {
    rule.withdrawn.is_none() && findings.iter().all(|finding| finding.id != rule.id)
}

/// The weight of each of the line's words. The fewer rules have a word, the more it weighs.
fn word_weights(word_count: usize, shared_by_rule: &[WordBits]) -> Vec<f64> {
    let mut weights = Vec::with_capacity(word_count);
    for word in 0..word_count {
        let rules_with_word = shared_by_rule
            .iter()
            .filter(|&&shared| contains(shared, word))
            .count();
        if rules_with_word == 0 {
            weights.push(UNKNOWN_WORD_WEIGHT);
        } else {
            let rarity = shared_by_rule.len() as f64 / rules_with_word as f64;
            weights.push((1.0 + rarity).ln());
        }
    }
    weights
}

/// The sum of the weights of some of the line's words.
fn weight_of(subset: WordBits, weights: &[f64]) -> f64 {
    let mut total = 0.0;
    for (word, weight) in weights.iter().enumerate() {
        if contains(subset, word) {
            total += weight;
        }
    }
    total
}

fn contains(subset: WordBits, word: usize) -> bool {
    subset & (1 << word) != 0
}

/// The line's words that are in a rule's title or in its nearest signature.
///
/// Only one signature counts, so that an entry gains nothing by having many.
fn shared_words(rule: &Rule, line_words: &[String]) -> WordBits {
    let in_title = words_in(&rule.title, line_words);
    let mut best = in_title;
    for signature in &rule.signatures {
        let Some(template) = &signature.pattern.template else {
            continue;
        };
        if words(template).count() > MOST_TEMPLATE_WORDS {
            continue;
        }
        let shared = in_title | words_in(template, line_words);
        if shared.count_ones() >= best.count_ones() {
            best = shared;
        }
    }
    best
}

/// The line's words that are in `text`.
fn words_in(text: &str, line_words: &[String]) -> WordBits {
    let mut found = 0;
    for word in words(text) {
        let position = line_words
            .iter()
            .position(|line_word| line_word.eq_ignore_ascii_case(word));
        if let Some(position) = position {
            found |= 1 << position;
        }
    }
    found
}

/// The words of a text that are worth comparing.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| word.len() >= SHORTEST_WORD && !is_filler(word))
}

fn is_filler(word: &str) -> bool {
    FILLERS
        .iter()
        .any(|filler| filler.eq_ignore_ascii_case(word))
}
