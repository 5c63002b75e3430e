//! The part of a pack that says how to read the lines before a failure.
//!
//! `docs/context.md` specifies how it is used.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::pattern::Pattern;

/// The version of reading the context that this program does.
pub(crate) const CONTEXT_VERSION: u64 = 1;

/// How to tell how far a job had got, when it last printed, and which job it was.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct ContextRules {
    /// A consumer that does not know this version ignores the whole field.
    pub(crate) version: u64,
    /// A regex for a message that names the job. The first group that takes part is the id.
    pub(crate) job_in_message: String,
    /// The same for the name of a log.
    pub(crate) job_in_name: String,
    /// A regex for the lines that are not the job's own output.
    pub(crate) not_output: String,
    /// A regex for the lines whose time cannot be compared with the scheduler's.
    pub(crate) other_times: String,
    /// The names of the months, from January.
    pub(crate) months: Vec<String>,
    /// Progress bars. They capture `done`, `total`, `elapsed` and perhaps `left`.
    pub(crate) bars: Vec<Pattern>,
    /// Counters, outermost first. They capture `word`, `done` and perhaps `total`.
    pub(crate) counters: Vec<Pattern>,
    /// Time stamps. They capture `year`, `month`, `day`, `hour`, `minute` and `second`.
    pub(crate) times: Vec<Pattern>,
    /// The sentence for each thing that the lines can show, by its name.
    pub(crate) sentences: BTreeMap<String, String>,
    /// The names of the sentences about progress that are given only for a job that was stopped.
    pub(crate) stop_only: Vec<String>,
    /// What follows the sentence of the same name, if the job needs more time.
    pub(crate) more_time: BTreeMap<String, String>,
}

/// Reads a pack's `context`, unless it has another version. That version may have any shape.
pub(super) fn read_if_known<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<ContextRules>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    if value["version"] != CONTEXT_VERSION {
        return Ok(None);
    }
    let rules = ContextRules::deserialize(value).map_err(serde::de::Error::custom)?;
    Ok(Some(rules))
}
