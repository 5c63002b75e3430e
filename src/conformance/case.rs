//! One case of the conformance file: some logs, and the report that they must give.

use serde_json::{Value, json};

use crate::report::Report;

/// The fields of a finding that are plain copies from its rule.
///
/// The samples' cases leave them out: they would double the size, and the corners test them.
const COPIED_FIELDS: [&str; 5] = ["title", "summary", "url", "certainty", "note"];

/// The fields of a report that are not compared.
const OTHER_FIELDS: [&str; 4] = ["guesses", "files", "skipped_rules", "pack_version"];

/// One case. It is kept as JSON text, because a large knowledge base has tens of thousands.
pub(crate) struct Case(pub(super) String);

impl Case {
    /// A sample, with the report that the published pack gave for it under the name `log`.
    pub(crate) fn sample(name: &str, log: &str, text: &str, report: &Report) -> Self {
        Self::with_logs(name, &[(log, text)], report)
    }

    /// The same for a job of several logs, each with its name and its text.
    pub(super) fn with_logs(name: &str, logs: &[(&str, &str)], report: &Report) -> Self {
        let mut expected = expected(report);
        if let Some(findings) = expected["findings"].as_array_mut() {
            for finding in findings.iter_mut().filter_map(Value::as_object_mut) {
                finding.retain(|field, _| !COPIED_FIELDS.contains(&field.as_str()));
            }
        }
        let as_json = |&(log, text): &(&str, &str)| log_json(log, text.as_bytes());
        let logs: Vec<Value> = logs.iter().map(as_json).collect();
        let case = json!({"name": name, "logs": logs, "expected": expected});
        Self(case.to_string())
    }
}

/// A log as JSON: as text if it is valid UTF-8, and otherwise in hexadecimal.
pub(super) fn log_json(name: &str, bytes: &[u8]) -> Value {
    if let Ok(text) = str::from_utf8(bytes) {
        return json!({"name": name, "text": text});
    }
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    json!({"name": name, "hex": hex})
}

/// The part of a report that `docs/rule-pack.md` specifies.
pub(super) fn expected(report: &Report) -> Value {
    let mut expected = json!(report);
    if let Some(fields) = expected.as_object_mut() {
        fields.retain(|field, _| !OTHER_FIELDS.contains(&field.as_str()));
    }
    let mut skipped_ids = Vec::new();
    for rule in &report.skipped_rules {
        skipped_ids.push(rule.id.as_str());
    }
    skipped_ids.sort_unstable();
    if !skipped_ids.is_empty() {
        expected["skipped_ids"] = json!(skipped_ids);
    }
    expected
}
