//! Says what the signs in a log mean, in the pack's words.

use super::remark::Remark;
use super::signs::{self, LeadLines};
use super::values::{KnownValue, KnownValues};
use crate::explain::traces::TraceRegexes;
use crate::pack::format::context::ContextRules;
use crate::report::{Report, Retry};

/// Returns the sentences of the readings that apply.
///
/// A reading can also replace the lead's action, and take the place of some of the remarks.
pub(super) fn apply(
    rules: &ContextRules,
    regexes: &TraceRegexes,
    lines: &LeadLines,
    is_stop: bool,
    remarks: &mut Vec<Remark>,
    report: &mut Report,
) -> Vec<String> {
    let mut values = KnownValues::new(rules, regexes);
    add_report(report, &mut values);
    if is_stop {
        values.set("stop", KnownValue::Number(1.0));
    }
    for remark in remarks.iter() {
        values.set(remark.name, KnownValue::Number(1.0));
        for (hole, text) in &remark.values {
            let name = format!("{}_{hole}", remark.name);
            values.set(&name, KnownValue::Wording(text.clone()));
        }
    }
    for sign in &rules.signs {
        signs::look_for(sign, regexes, lines, &mut values);
    }

    let mut sentences = Vec::new();
    for reading in &rules.readings {
        if values.is_open(&reading.name, &reading.conditions)
            && let Some(sentence) = values.fill(&reading.says)
            && let Some(action) = values.fill(&reading.action)
        {
            values.set(&reading.name, KnownValue::Number(1.0));
            remarks.retain(|remark| !reading.replaces.iter().any(|name| name == remark.name));
            if !sentence.is_empty() {
                sentences.push(sentence);
            }
            if !action.is_empty() {
                report.findings[0].action = action;
            }
        }
    }
    sentences
}

/// Adds what the report knows about its leading finding.
fn add_report(report: &Report, values: &mut KnownValues) {
    let lead = &report.findings[0];
    let evidence = &lead.evidence[0];
    values.set("entry", KnownValue::Wording(lead.id.clone()));
    values.set("action", KnownValue::Wording(lead.action.clone()));
    values.set("message", KnownValue::Text(evidence.matched.clone()));
    values.set("line", KnownValue::Number(evidence.line as f64));
    if report.retry == Retry::MoreTime {
        values.set("timed_out", KnownValue::Number(1.0));
    }
    values.set("endings", KnownValue::Number(report.endings.len() as f64));
    for (name, text) in &evidence.captures {
        values.set(&format!("lead_{name}"), KnownValue::Text(text.clone()));
    }
    if let Some(location) = &report.location
        && location.log == evidence.file
    {
        values.set("where", KnownValue::Number(location.log_line as f64));
        if let Some(source) = &location.source {
            values.set("where_source", KnownValue::Text(source.clone()));
        }
    }
}
