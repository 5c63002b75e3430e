//! Puts the values that some lines show into one of the pack's sentences.

use std::collections::BTreeMap;

use crate::explain::amounts;
use crate::pack::format::context::ContextRules;
use crate::pack::format::says::{self, Part};
use crate::pack::format::units::{MORE, SECONDS};
use crate::report::Amount;

/// One thing that the lines show: the name of its sentence, and the values for the holes.
pub(super) struct Remark {
    pub(super) name: &'static str,
    /// The texts, by what stands between a hole's braces.
    pub(super) values: BTreeMap<String, String>,
}

impl Remark {
    pub(super) fn new(name: &'static str) -> Self {
        Self {
            name,
            values: BTreeMap::new(),
        }
    }

    pub(super) fn text(mut self, hole: &str, value: impl ToString) -> Self {
        self.values.insert(hole.to_owned(), value.to_string());
        self
    }

    /// Adds a duration, both for people and as `{hole:more}`.
    pub(super) fn duration(mut self, hole: &str, seconds: u64) -> Self {
        let amount = Amount {
            value: seconds,
            unit: SECONDS.to_owned(),
        };
        if let Some(more) = amounts::more(&amount) {
            self.values.insert(format!("{hole}:{MORE}"), more);
        }
        self.text(hole, amounts::for_people(&amount))
    }

    /// The sentence, and the advice for a job that needs more time if that has all its values.
    pub(super) fn sentence(&self, rules: &ContextRules, needs_time: bool) -> Option<String> {
        let sentence = self.fill(rules.sentences.get(self.name)?)?;
        let advice = rules.more_time.get(self.name).filter(|_| needs_time);
        match advice.and_then(|advice| self.fill(advice)) {
            Some(advice) => Some(format!("{sentence} {advice}")),
            None => Some(sentence),
        }
    }

    /// Returns `None` if a value is missing.
    fn fill(&self, template: &str) -> Option<String> {
        let mut filled = String::new();
        for part in says::parts(template) {
            filled += match part {
                Part::Text(text) => text,
                Part::Capture { name, table: None } => self.values.get(name)?,
                Part::Capture {
                    name,
                    table: Some(form),
                } => self.values.get(&format!("{name}:{form}"))?,
            };
        }
        Some(filled)
    }
}
