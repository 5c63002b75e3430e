//! The result of a scan. Serialised, it is the output of `faultbook scan --json`.

#[cfg(feature = "cli")]
pub(crate) mod stacks;

#[cfg(feature = "cli")]
pub(crate) mod slurm;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::facts::Facts;
use crate::pack::{Role, SkippedRule};

/// The most skipped files that a report names. A folder of data can hold millions.
const MAX_SKIPPED_NAMES: usize = 100;

/// The diagnosis of one job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// How much was recognised.
    pub verdict: Verdict,
    /// The rules that fired, best first.
    pub findings: Vec<Finding>,
    /// The unexplained lines most likely to hold the cause, best first.
    ///
    /// There are none when a specific cause was found.
    pub suspects: Vec<Suspect>,
    /// Entries worded like the first suspect. None of them matched.
    pub guesses: Vec<Guess>,
    /// The one rank that did not fail as the others did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odd_rank: Option<u32>,
    /// What the stack dumps among the logs show. Only the program reads those.
    #[cfg(feature = "cli")]
    #[serde(flatten, skip_deserializing)]
    pub(crate) stacks: Option<stacks::StackSummary>,
    /// Whether the leading finding says that the scheduler or a person ended the job.
    #[cfg(feature = "cli")]
    #[serde(skip)]
    pub(crate) was_stopped: bool,
    /// Where in the user's own code the job ended, if a stack trace shows it. In JSON it is `where`.
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub location: Option<CodeLocation>,
    /// The command that finds the line, if the log has only offsets or reports a core file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub where_command: Option<String>,
    /// Sentences about what the lines before the failure show, such as how far the work had got.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<String>,
    /// The job's id in Slurm, if the cited lines or the names of their logs give exactly one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job_id: Option<String>,
    /// The last lines of the logs that matter most.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub endings: Vec<Ending>,
    /// What the caller said about how the job ended.
    #[serde(default, skip_serializing_if = "Facts::is_empty")]
    pub facts: Facts,
    /// What must change before a retry can work.
    #[serde(default)]
    pub retry: Retry,
    /// The hosts that a retry should avoid, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub avoid_hosts: Vec<String>,
    /// Who can fix the failure: `user`, `developer` or `administrator`.
    #[serde(default)]
    pub who: Vec<String>,
    /// A short text that is equal for the same failure, whatever its numbers, hosts and ranks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// What is new, if the program compared the job with a good run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) baseline: Option<Comparison>,
    /// What Slurm knows about the job, if the program asked it.
    #[cfg(feature = "cli")]
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    pub(crate) slurm: Option<slurm::SlurmSummary>,
    /// What was read, and what was not.
    pub files: Files,
    /// Rules that could not be applied.
    pub skipped_rules: Vec<SkippedRule>,
    /// The version of the rule pack.
    pub pack_version: String,
}

/// How much of a failure was recognised. No verdict says that a job was healthy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The first finding is a cause.
    CauseFound,
    /// Something died, and no rule says why.
    SymptomsOnly,
    /// Nothing matched, or only notices did.
    NoMatch,
}

/// What must change before a failed job can work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Retry {
    /// It needs more of the node's memory.
    MoreMemory,
    /// It needs more of the GPU's memory.
    MoreGpuMemory,
    /// It needs a longer time limit.
    MoreTime,
    /// It should run on other nodes.
    OtherNode,
    /// Nothing: the same job may work the next time.
    Unchanged,
    /// Someone must fix something. Until then, every retry fails.
    FixFirst,
    /// The logs do not say.
    #[default]
    #[serde(other)]
    Unknown,
}

/// A rule that fired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub id: String,
    /// What happened.
    pub title: String,
    /// What it means.
    pub summary: String,
    /// The role of the best signature that fired.
    pub role: Role,
    /// That signature's priority.
    pub priority: i32,
    /// Whether the job went on after this error. The role is then a notice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub survived: bool,
    /// The first thing to do.
    pub action: String,
    /// The entry's page.
    pub url: String,
    /// How sure the entry is of the cause: `established`, `likely` or `unknown`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certainty: Option<String>,
    /// A computing centre's own advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The hits of the signature that fired most often.
    pub count: u64,
    /// The ids of the findings that this one can be fallout of, in rank order.
    pub explained_by: Vec<String>,
    /// The ranks concerned, as in `0-17,19-511`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks: Option<String>,
    /// The hosts concerned, sorted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hosts: Vec<String>,
    /// The first few hits, best first. Never empty.
    pub evidence: Vec<Evidence>,
}

/// One place where a signature matched, or one fact that it matched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The name of the fact, if this is one. `file` is then empty, and the lines are 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fact: Option<String>,
    /// The log's name.
    pub file: String,
    /// Where the match starts. Lines count from 1, by line feeds.
    pub line: u64,
    /// Where it ends.
    pub end_line: u64,
    /// Those lines as the log has them, without colour codes and NUL bytes.
    ///
    /// Of a very long line, only a piece is given.
    pub text: String,
    /// The whole message, if it is wrapped over more lines than those that matched.
    ///
    /// Only the first evidence of the leading finding has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole: Option<String>,
    /// The match alone, normalised, on one line.
    pub matched: String,
    /// The values of the signature's named holes.
    pub captures: BTreeMap<String, String>,
    /// The signature's sentence about those values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
    /// The captures that are sizes or durations.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub amounts: BTreeMap<String, Amount>,
    /// Whether the job went on after this message.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub survived: bool,
    /// Whether the good run that the program compared the job with also printed it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) in_baseline: bool,
}

/// How a job differs from a run that went well.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Comparison {
    /// How many of the job's lines the good run did not print.
    pub(crate) new_count: u64,
    /// The first and the last few of those lines, in order.
    pub(crate) new_lines: Vec<NewLine>,
}

/// A line that a good run did not print.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct NewLine {
    pub(crate) file: String,
    pub(crate) line: u64,
    pub(crate) text: String,
}

/// The innermost frame of the user's own code. What the log does not show is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CodeLocation {
    /// The function's name, without its module or class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The source file's name, without its folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The source file's path as the trace has it, if that has a folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// That line of source code, if the trace repeats it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The library's function that this frame called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// That library's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// The error that the trace ends with, if it is not the leading finding's message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Whether the trace has names alone, so that the function may be a package's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unsure: bool,
    /// The name of the log that has the trace.
    pub log: String,
    /// The line of that log which shows the frame.
    pub log_line: u64,
}

/// A size or a duration that a message gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Amount {
    /// How many of the unit it is.
    pub value: u64,
    /// `bytes` or `seconds`.
    pub unit: String,
}

/// How a log ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    /// The log's name.
    pub file: String,
    /// Its last few lines that say something, in order. Never empty.
    pub lines: Vec<EndingLine>,
}

/// One of the last lines of a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EndingLine {
    /// The line's number. Lines count from 1, by line feeds.
    pub line: u64,
    /// The line as the log has it.
    pub text: String,
}

/// A line that no rule explains, and that may hold the cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suspect {
    /// The log's name.
    pub file: String,
    /// The line's number. Lines count from 1, by line feeds.
    pub line: u64,
    /// The line as the log has it.
    pub text: String,
    /// How suspect the line is. Scores can be compared only within one report.
    pub score: i32,
}

/// An entry that did not match, but has words in common with the first suspect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Guess {
    /// The rule's id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its page.
    pub url: String,
}

/// What became of a job's files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Files {
    /// Files that were read, whole or in part.
    pub scanned: usize,
    /// Core dumps, data files, pipes and the like, in a folder, an archive or a mail.
    pub skipped: usize,
    /// The names of the skipped files, sorted. Only the first 100 are listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped_names: Vec<String>,
    /// Files that could not be read to their end.
    pub unreadable: Vec<Unreadable>,
}

/// A file that could not be read to its end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unreadable {
    /// Its name.
    pub file: String,
    /// Why it could not be read.
    pub error: String,
}

#[cfg(feature = "cli")]
impl Report {
    /// The first finding that is not a notice.
    pub(crate) fn leading_failure(&self) -> Option<&Finding> {
        let mut findings = self.findings.iter();
        findings.find(|finding| finding.role != Role::Notice)
    }

    /// For a job whose state says that it ended well: whether a process died all the same.
    ///
    /// The judge has cleared what a job can survive, except for rules that have no kind.
    pub(crate) fn shows_a_death(&self, pack: &crate::pack::Pack) -> bool {
        let rule = self.leading_failure().and_then(|lead| pack.rule(&lead.id));
        rule.is_some_and(|rule| rule.signatures.iter().any(|each| each.kind.is_some()))
    }
}

impl Files {
    /// Adds the counts and errors of more files of the same job.
    pub(crate) fn merge(&mut self, other: Self) {
        self.scanned += other.scanned;
        self.skipped += other.skipped;
        for name in other.skipped_names {
            self.name_skipped(name);
        }
        self.unreadable.extend(other.unreadable);
    }

    /// Notes that a file is not a log.
    pub(crate) fn add_skipped(&mut self, file: &str) {
        self.skipped += 1;
        self.name_skipped(file.to_owned());
    }

    fn name_skipped(&mut self, name: String) {
        let position = self.skipped_names.partition_point(|other| *other < name);
        self.skipped_names.insert(position, name);
        self.skipped_names.truncate(MAX_SKIPPED_NAMES);
    }

    /// Notes that a file could not be read to its end.
    pub(crate) fn add_unreadable(&mut self, file: &str, error: &std::io::Error) {
        self.unreadable.push(Unreadable {
            file: file.to_owned(),
            error: error.to_string(),
        });
    }
}
