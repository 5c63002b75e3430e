//! Writes `conformance.json`, which answers: does another scanner read the pack correctly?
//!
//! The file holds logs and the reports that they must give. The logs are the entries' samples, and
//! the corner cases of the specification.

mod case;
mod context_cases;
mod corner;
mod corners;
mod judging_corners;
#[cfg(test)]
mod tests;
mod trace_cases;

use serde_json::{Value, json};

use crate::pack::Pack;
pub(crate) use case::Case;

/// The text of the file, with one case on each line.
pub(crate) fn render(pack: &Pack, samples: &[Case]) -> String {
    let packs = corners::packs();
    let corners: Vec<String> = corners::cases(&packs)
        .iter()
        .map(Value::to_string)
        .collect();
    let mut cases: Vec<&str> = corners.iter().map(String::as_str).collect();
    let traces = trace_cases::all(pack);
    let contexts = context_cases::all(pack);
    for Case(json) in traces.iter().chain(&contexts).chain(samples) {
        cases.push(json);
    }
    format!(
        "{{\"schema_version\":{},\"pack_version\":{},\n\"packs\":{packs},\n\"cases\":[\n{}\n]}}\n",
        json!(pack.file.schema_version),
        json!(pack.version()),
        cases.join(",\n")
    )
}
