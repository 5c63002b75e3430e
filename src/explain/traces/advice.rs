//! Fits the leading finding's action to the place where its error was raised.

use std::collections::BTreeMap;

use super::regexes::TraceRegexes;
use crate::explain::sentences::is_plain_word;
use crate::pack::format::says::{self, Part};
use crate::pack::format::traces::TraceAdvice;
use crate::report::Finding;

/// What a trace shows about its error, by the names that the pack's advice uses.
pub(super) type ErrorOrigin = BTreeMap<&'static str, String>;

/// The action of the first advice that applies.
pub(super) fn action_for(
    advice: &[TraceAdvice],
    regexes: &TraceRegexes,
    finding: &Finding,
    mut values: ErrorOrigin,
) -> Option<String> {
    let action = finding.action.as_str();
    let gist = action.find(". ").map_or(action, |end| &action[..=end]);
    values.insert("entry", finding.id.clone());
    values.insert("action", action.to_owned());
    values.insert("gist", gist.to_owned());

    let holds = |(name, regex): (&String, &String)| {
        let value = values.get(name.as_str());
        value.is_some_and(|value| regexes.matches(regex, value))
    };
    let mut fitting = advice.iter().filter(|item| item.when.iter().all(holds));
    fitting.find_map(|item| fill(&item.action, &values))
}

/// Returns `None` if a value from the log is missing, or is not one plain word.
fn fill(template: &str, values: &ErrorOrigin) -> Option<String> {
    let mut filled = String::new();
    for part in says::parts(template) {
        filled += match part {
            Part::Text(text) => text,
            Part::Capture { name, .. } => {
                let is_from_pack = matches!(name, "action" | "gist");
                let value = values.get(name);
                value.filter(|value| is_from_pack || is_plain_word(value))?
            }
        };
    }
    Some(filled)
}
