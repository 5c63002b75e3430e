//! Finds the rank and the host that a line, or a file's name, is labelled with.

use std::sync::OnceLock;

use super::nfa::Haystack;
use super::normalise::Lines;
use super::places::{Labels, Place};
use super::relax::RelaxedSet;
use super::search::Regex;
use crate::pack::format::model::Pattern;

/// Some patterns for places, ready to run.
pub(super) struct LabelFinder {
    patterns: Vec<(Pattern, Regex)>,
    /// It tells in one pass which of the patterns are worth trying.
    relaxed: OnceLock<Option<RelaxedSet>>,
}

impl LabelFinder {
    pub(super) fn new(patterns: &[Pattern]) -> Result<Self, String> {
        let mut compiled = Vec::new();
        for pattern in patterns {
            let regex = Regex::new(&pattern.regex, Haystack::OneLine)?;
            compiled.push((pattern.clone(), regex));
        }
        Ok(Self {
            patterns: compiled,
            relaxed: OnceLock::new(),
        })
    }

    /// Fills in the unknown parts of a place by trying each pattern on a text, in turn.
    pub(super) fn learn_from_text(&self, place: &mut Place, text: &str) {
        for (pattern, regex) in &self.patterns {
            if place.can_learn_from(pattern) {
                place.learn_labels(find(pattern, regex, text), text);
            }
        }
    }

    /// Does the same for a line of a block.
    pub(super) fn learn_from_line(&self, place: &mut Place, line: usize, lines: &mut Lines) {
        let relaxed = self.relaxed.get_or_init(|| {
            let regexes = self
                .patterns
                .iter()
                .map(|(pattern, _)| pattern.regex.clone());
            RelaxedSet::new(&regexes.collect::<Vec<_>>())
        });
        let Some(relaxed) = relaxed else {
            return self.learn_from_text(place, lines.get(line));
        };
        let possible = lines.answer(relaxed.question, line, |lines| {
            relaxed.matches(lines.get(line))
        });
        for &index in possible.iter() {
            let (pattern, regex) = &self.patterns[index];
            if place.can_learn_from(pattern) {
                let labels = lines.answer(regex.question, line, |lines| {
                    find(pattern, regex, lines.get(line))
                });
                place.learn_labels(labels, lines.get(line));
            }
        }
    }
}

/// The labels in a pattern's first match.
fn find(pattern: &Pattern, regex: &Regex, text: &str) -> Labels {
    let mut labels = Labels::default();
    for (name, range) in regex.group_ranges(&pattern.captures, text, 0) {
        match name.as_str() {
            "rank" => labels.rank = Some(range),
            "host" => labels.host = Some(range),
            _ => {}
        }
    }
    labels
}
