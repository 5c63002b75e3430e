//! The part of a pack that says how to read stack traces.
//!
//! `docs/traces.md` specifies how it is used.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::pattern::{Pattern, is_default};

/// The version of reading traces that this program does.
pub(crate) const TRACES_VERSION: u64 = 1;

/// How to find the user's own frame in a stack trace.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Traces {
    /// A consumer that does not know this version ignores the whole field.
    pub(crate) version: u64,
    /// Regexes for the prefixes that tell the lines of different processes apart.
    pub(crate) labels: Vec<String>,
    /// Regexes for the lines that suggest a trace at the end of a log.
    pub(crate) tails: Vec<String>,
    /// Once the line is known, each of these that matches the action replaces it by its groups.
    pub(crate) needless: Vec<String>,
    /// Actions that depend on where the error was raised. The first that applies is used.
    pub(crate) advice: Vec<TraceAdvice>,
    /// The ways in which a message goes on in the next line.
    pub(crate) wraps: Vec<Wrap>,
    pub(crate) commands: LineCommands,
    /// The forms of traces. They are tried in this order.
    pub(crate) dialects: Vec<TraceDialect>,
    /// How names are read in each language, by the name that dialects use for it.
    pub(crate) languages: BTreeMap<String, TraceLanguage>,
}

/// An action that replaces the leading finding's, if its trace has a certain form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct TraceAdvice {
    /// A regex for each value that must match, by the value's name.
    pub(crate) when: BTreeMap<String, String>,
    /// The new action, with holes for values.
    pub(crate) action: String,
}

/// Two neighbouring lines that belong to one message.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Wrap {
    /// A regex for the content of the upper line.
    pub(crate) upper: String,
    /// A regex for the content of the lower line.
    pub(crate) lower: String,
}

/// The commands that find a line which the log does not show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct LineCommands {
    /// For frames that have only addresses. It has `{module}` and `{addresses}`.
    pub(crate) addresses: String,
    /// For a function and an offset in it. It has `{module}`, `{symbol}` and `{offset}`.
    pub(crate) symbol: String,
    /// For a program that left a core file. It has `{module}`.
    pub(crate) core: String,
}

/// The form of the traces that one program prints.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct TraceDialect {
    pub(crate) name: String,
    /// A key of `languages`.
    pub(crate) language: String,
    /// The most other lines that can stand between two lines of one trace.
    pub(crate) gap: usize,
    /// Whether the innermost frame is printed last.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) innermost_last: bool,
    /// Whether a frame counts only in a trace that another line has begun.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) needs_start: bool,
    /// Whether several processes often print their traces into each other.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) interleaves: bool,
    /// The function in which the trace of an error that nothing caught begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) top_level: Option<String>,
    /// The words that stand between the functions, if one line lists several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) separators: Vec<String>,
    /// The forms of its lines. They are tried in this order.
    pub(crate) lines: Vec<LineForm>,
}

/// One form of line in a trace.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
pub(crate) struct LineForm {
    pub(crate) is: LineRole,
    /// For `next`: how much the part that it begins counts. A negative part is never used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) weight: i32,
    #[serde(flatten)]
    pub(crate) pattern: Pattern,
}

/// What a line does in a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum LineRole {
    /// It begins a trace.
    Start,
    /// It begins a further part, such as a chained exception or another thread.
    Next,
    /// It is one call.
    Frame,
    /// It says more about the frame on the line before it.
    Detail,
    /// It ends a part.
    End,
}

/// How to tell the user's frames from the others in one language. Each list holds regexes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct TraceLanguage {
    /// Whether its functions can have the names of C++, mangled or not.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) mangled: bool,
    /// Whether its traces have names alone, and so do not show whose function a frame is.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) names_only: bool,
    /// Each of these that matches a function's name replaces it by its groups, joined by `::`.
    pub(crate) names: Vec<String>,
    /// The source files of libraries. A first group is the library's name.
    pub(crate) files: Vec<String>,
    /// The same for binary files and packages.
    pub(crate) modules: Vec<String>,
    /// The functions of libraries.
    pub(crate) functions: Vec<String>,
    /// The functions that only report an error or pass a call on.
    pub(crate) helpers: Vec<String>,
}
