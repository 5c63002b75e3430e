//! Says what the signs in a log mean, in the pack's words.

use super::remark::Remark;
use super::signs::{self, LeadLines};
use super::values::{KnownValue, KnownValues};
use crate::explain::traces::TraceRegexes;
use crate::pack::format::context::{ContextRules, SignReading};
use crate::report::{Report, Retry};

/// What some readings say.
#[derive(Default)]
pub(super) struct Said {
    pub(super) sentences: Vec<String>,
    /// What replaces the lead's action.
    pub(super) action: Option<String>,
}

/// What the report knows about its leading finding, except where it stands in its log.
pub(super) fn known_at_first<'a>(
    rules: &'a ContextRules,
    regexes: &'a TraceRegexes,
    is_stop: bool,
    report: &Report,
) -> KnownValues<'a> {
    let lead = &report.findings[0];
    let evidence = &lead.evidence[0];
    let mut values = KnownValues::new(rules, regexes);
    values.set("entry", KnownValue::Wording(lead.id.clone()));
    values.set("action", KnownValue::Wording(lead.action.clone()));
    values.set("message", KnownValue::Text(evidence.matched.clone()));
    if is_stop {
        values.set("stop", KnownValue::Number(1.0));
    }
    if report.retry == Retry::MoreTime {
        values.set("timed_out", KnownValue::Number(1.0));
    }
    values.set("endings", KnownValue::Number(report.endings.len() as f64));
    for (name, text) in &evidence.captures {
        values.set(&format!("lead_{name}"), KnownValue::Text(text.clone()));
    }
    values
}

/// Adds where the leading message and the user's frame stand in the lead's log.
pub(super) fn add_lead_lines(report: &Report, values: &mut KnownValues) {
    let evidence = &report.findings[0].evidence[0];
    values.set("line", KnownValue::Number(evidence.line as f64));
    if let Some(location) = &report.location
        && location.log == evidence.file
    {
        values.set("where", KnownValue::Number(location.log_line as f64));
        if let Some(source) = &location.source {
            values.set("where_source", KnownValue::Text(source.clone()));
        }
    }
}

/// Adds the values of the remarks, and then those of the signs that the lines have.
pub(super) fn look_for_signs(
    rules: &ContextRules,
    regexes: &TraceRegexes,
    lines: &LeadLines,
    remarks: &[Remark],
    values: &mut KnownValues,
) {
    for remark in remarks {
        values.set(remark.name, KnownValue::Number(1.0));
        for (hole, text) in &remark.values {
            let name = format!("{}_{hole}", remark.name);
            values.set(&name, KnownValue::Wording(text.clone()));
        }
    }
    for sign in &rules.signs {
        signs::look_for(sign, regexes, lines, values);
    }
}

/// Applies readings in order. They can take the place of some of the remarks.
pub(super) fn apply<'a>(
    readings: impl Iterator<Item = &'a SignReading>,
    remarks: &mut Vec<Remark>,
    values: &mut KnownValues,
) -> Said {
    let mut said = Said::default();
    for reading in readings {
        if values.is_open(&reading.name, &reading.conditions)
            && let Some(sentence) = values.fill(&reading.says)
            && let Some(action) = values.fill(&reading.action)
        {
            values.set(&reading.name, KnownValue::Number(1.0));
            remarks.retain(|remark| !reading.replaces.iter().any(|name| name == remark.name));
            if !sentence.is_empty() {
                said.sentences.push(sentence);
            }
            if !action.is_empty() {
                said.action = Some(action);
            }
        }
    }
    said
}
