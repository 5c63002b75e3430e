//! The part of a pack that says how to read the rest of a failed job's log.
//!
//! `docs/context.md` specifies how it is used.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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
    /// The entries that count as a `stop` here, because their process was ended from outside.
    pub(crate) also_stops: Vec<String>,
    /// The names of the readings about progress. They are also applied to the job's other log.
    pub(crate) progress_readings: Vec<String>,
    /// The bytes in each unit of size, by its name in lower case.
    pub(crate) sizes: BTreeMap<String, u64>,
    /// What to look for, in order.
    pub(crate) signs: Vec<Sign>,
    /// What to say about it, in order.
    pub(crate) readings: Vec<SignReading>,
}

/// One way to give a name a value. Of several with one name, the first that is there counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Sign {
    pub(crate) name: String,
    /// The conditions under which it is looked for.
    #[serde(rename = "if", skip_serializing_if = "Vec::is_empty")]
    pub(crate) conditions: Vec<String>,
    /// What to search for. Its captures become values too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) find: Option<Pattern>,
    /// Where to search: `above`, `before`, `below`, `log`, or the name of a value.
    #[serde(rename = "in", skip_serializing_if = "String::is_empty")]
    pub(crate) within: String,
    /// `first` or `count`. Without it, the last line that fits is taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pick: Option<String>,
    /// The name of a value that the line's number must be above.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) since: Option<String>,
    /// The name of a value that the line's number must be below.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) until: Option<String>,
    /// The name of a text that the line must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) with: Option<String>,
    /// The name of a text that the line must not have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) without: Option<String>,
    /// The value of a sign without `find`. It is 1 if this is absent too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) formula: Option<String>,
}

/// What some signs mean. Of several with one name, the first that applies counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct SignReading {
    pub(crate) name: String,
    /// The conditions under which it applies.
    #[serde(rename = "if", skip_serializing_if = "Vec::is_empty")]
    pub(crate) conditions: Vec<String>,
    /// The sentence that it adds.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) says: String,
    /// What replaces the leading finding's action.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) action: String,
    /// The names of the remarks that it makes needless.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) replaces: Vec<String>,
}
