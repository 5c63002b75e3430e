//! The parts of a pack that tell the judge whether a job went on after a message.
//!
//! `docs/judging.md` specifies how they are used.

use serde::{Deserialize, Serialize};

use super::pattern::{Pattern, is_default};

/// The version of judging that this program does.
pub(crate) const JUDGING_VERSION: u64 = 1;
/// The name of the feature, as `requires` spells it.
pub(crate) const JUDGING_FEATURE: &str = "judging";
/// The largest `most` of an aside.
pub(crate) const LONGEST_ASIDE: usize = 200;

/// What a message proves about the process that printed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MessageKind {
    /// A step of the job script failed, and the shell goes on.
    Setup,
    /// Something failed, and the program may handle it.
    Error,
    /// A process is dead, or is about to exit.
    Death,
    /// A process died of damage that an earlier error can cause.
    Crash,
    /// A launcher or a wrapper passes on another process's failure.
    Exit,
    /// The scheduler or a person ended the whole job.
    Stop,
    /// A line announces an error that no entry knows.
    Hint,
    /// The line means nothing, whatever else matches it.
    Harmless,
    /// A kind from a later version. The loader replaces it by no kind.
    #[serde(other)]
    Unknown,
}

impl MessageKind {
    /// Whether a job can go on after such a message as if nothing had happened.
    pub(crate) fn is_survivable(self) -> bool {
        matches!(self, Self::Setup | Self::Error | Self::Hint)
    }
}

/// The names of the facts that a caller can give.
pub(crate) mod fact_name {
    pub(crate) const STATE: &str = "state";
    pub(crate) const REASON: &str = "reason";
    pub(crate) const EXIT_STATUS: &str = "exit_status";
    pub(crate) const SIGNAL: &str = "signal";
}

/// How to measure what a log printed after a message.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Judging {
    /// A consumer that does not know this version ignores the whole field.
    pub(crate) version: u64,
    /// Regexes for lines that only quote a message.
    pub(crate) quotes: Vec<String>,
    /// Groups of lines that are not the job's own output.
    pub(crate) asides: Vec<Aside>,
    /// How much progress a line shows. The first that matches counts.
    pub(crate) lines: Vec<LineWeight>,
    /// The weight of a line that none of `lines` matches.
    pub(crate) other_line: u32,
    /// The progress after which a job did not end at a message.
    pub(crate) some_progress: u32,
    /// The progress that separates two bursts of errors.
    pub(crate) burst_gap: u32,
    /// The progress after which a job has survived an error.
    pub(crate) real_progress: u32,
    /// The progress after a job's end that shows another run in the same file.
    pub(crate) new_run: u32,
    /// The scheduler's states for a job that ended well.
    pub(crate) good_states: Vec<String>,
    /// The exit statuses by which a shell says that it could not start a command.
    pub(crate) not_started: Vec<i64>,
    /// Which failures leave a later step without a file that it needs.
    pub(crate) chains: Vec<Chain>,
}

impl Judging {
    /// The most progress that is measured after a message of this kind. More makes no difference.
    pub(crate) fn most_progress(&self, kind: Option<MessageKind>) -> u32 {
        match kind {
            None | Some(MessageKind::Harmless) => 0,
            Some(MessageKind::Stop) => self.new_run,
            Some(_) => self.real_progress.min(self.new_run),
        }
    }

    /// Whether a message of this kind counts as a failure after so much progress.
    pub(crate) fn can_end_a_run(&self, kind: Option<MessageKind>, progress: u32) -> bool {
        match kind {
            None | Some(MessageKind::Harmless) => false,
            Some(known) => !known.is_survivable() || progress < self.most_progress(kind),
        }
    }
}

/// A group of lines that is not the job's own output, such as a scheduler's summary.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
pub(crate) struct Aside {
    /// Its first line.
    pub(crate) start: Pattern,
    /// A regex for its last line. Without it, the aside always has `most` further lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) end: Option<String>,
    /// The most lines that it has after the first.
    #[serde(default)]
    pub(crate) most: usize,
    /// Whether the messages in it are only quoted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) quoted: bool,
    /// Whether the scheduler added it, so that it is left out of the log's ending.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) added: bool,
    /// Whether a new run of the job starts with its first line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) starts_run: bool,
    /// Whether a run of the job ends with its last line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) ends_run: bool,
}

/// Failures of one step, and what a later step then reports. Each list has the ids of rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Chain {
    /// The failures of the earlier step.
    pub(crate) first: Vec<String>,
    /// Their fallout.
    pub(crate) then: Vec<String>,
    /// Those of `first` whose message can have another error inside it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) enclosing: Vec<String>,
    /// Whether the fallout can come after any amount of progress.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) lasting: bool,
}

/// How much progress a kind of line shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
pub(crate) struct LineWeight {
    pub(crate) regex: String,
    #[serde(default)]
    pub(crate) weight: u32,
}
