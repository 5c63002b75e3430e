//! The types of `rules.json`. Their doc comments become the descriptions in `rules.schema.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::context::{CONTEXT_VERSION, ContextRules};
use super::judging::{JUDGING_VERSION, Judging, MessageKind};
pub(crate) use super::pattern::Pattern;
use super::pattern::is_default;
use super::traces::{TRACES_VERSION, Traces};
use super::translations::Translations;
use super::units::Unit;
use super::versioned::read_if_known;

/// The format that this version writes. It reads every minor version of the same major one.
pub(crate) const SCHEMA_VERSION: &str = "1.1";

/// The longest line, in bytes. A longer one is folded, which bounds every repeat in every regex.
pub(crate) const LONGEST_LINE: usize = 2000;
/// The most line breaks that one match may cross.
pub(crate) const LONGEST_SPAN: usize = 100;
/// The largest `within`.
pub(crate) const WIDEST_WINDOW: usize = 200;
/// Every phrase has a word of at least this many bytes.
pub(crate) const SHORTEST_KEYWORD: usize = 4;

/// A Faultbook rule pack: signatures of the ways that HPC jobs fail.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(
    schema,
    derive(schemars::JsonSchema),
    schemars(rename = "Faultbook rule pack")
)]
pub(crate) struct PackFile<R = Rule> {
    /// `MAJOR.MINOR`. A minor version only adds.
    pub(crate) schema_version: String,
    /// A digest of the rest of the pack.
    #[serde(default)]
    pub(crate) version: String,
    /// Features without which a consumer must refuse the pack.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) requires: Vec<String>,
    /// Regexes for what can precede a line's content: mail quotes, rank labels, timestamps.
    #[serde(default)]
    pub(crate) prefixes: Vec<String>,
    #[serde(default)]
    pub(crate) places: Places,
    #[serde(default)]
    pub(crate) suspects: SuspectRules,
    #[serde(
        default,
        deserialize_with = "read_if_known::<JUDGING_VERSION, _, _>",
        skip_serializing_if = "Option::is_none"
    )]
    pub(crate) judging: Option<Judging>,
    #[serde(
        default,
        deserialize_with = "read_if_known::<TRACES_VERSION, _, _>",
        skip_serializing_if = "Option::is_none"
    )]
    pub(crate) traces: Option<Traces>,
    #[serde(
        default,
        deserialize_with = "read_if_known::<CONTEXT_VERSION, _, _>",
        skip_serializing_if = "Option::is_none"
    )]
    pub(crate) context: Option<ContextRules>,
    #[serde(default)]
    pub(crate) translations: Translations,
    /// The units of amounts, by their names in lower case.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) units: BTreeMap<String, Unit>,
    /// Tables that decode captured values, by name.
    #[serde(default)]
    pub(crate) tables: BTreeMap<String, Table>,
    /// Sorted by id.
    pub(crate) rules: Vec<R>,
    /// Pages for failures that come without a message. Scanning does not use them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) guides: Vec<Guide>,
}

/// A path of checks for a complaint that comes without a message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Guide {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) summary: String,
    /// The guide's page, relative to the site's root unless the site has a base URL.
    pub(crate) url: String,
    /// How users say what the guide is about, for search.
    pub(crate) complaints: Vec<String>,
    pub(crate) sources: Vec<Citation>,
    /// The guide's Markdown, as written. It is not sanitised.
    pub(crate) body: String,
}

/// What a finding says about a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// Says what went wrong.
    Cause,
    /// Says only that something died.
    Symptom,
    /// Looks alarming and is harmless, or only slows the job.
    Notice,
}

impl Role {
    /// The role as JSON spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Cause => "cause",
            Self::Symptom => "symptom",
            Self::Notice => "notice",
        }
    }
}

/// The priorities of the named tiers.
pub(crate) mod priority {
    pub(crate) const SPECIFIC: i32 = 60;
    pub(crate) const GENERIC: i32 = 50;
    pub(crate) const REASON: i32 = 40;
    pub(crate) const EXCEPTION: i32 = 35;
    pub(crate) const KILL: i32 = 30;
    pub(crate) const BOILERPLATE: i32 = 20;
    pub(crate) const NOTICE: i32 = 10;
}

/// The values of a rule's `capture_kinds`.
pub(crate) mod capture_kind {
    /// A host's name or address.
    pub(crate) const HOST: &str = "host";
    /// The host at the other end of a failed connection.
    pub(crate) const PEER: &str = "peer";
    /// A user's name.
    pub(crate) const USER: &str = "user";
}

/// The values of a signature's `retry`.
pub(crate) const RETRY_CLASSES: [&str; 7] = [
    "more-memory",
    "more-gpu-memory",
    "more-time",
    "other-node",
    "unchanged",
    "fix-first",
    "unknown",
];

/// One way in which a job fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
pub(crate) struct Rule {
    /// Never reused or dropped.
    pub(crate) id: String,
    pub(crate) title: String,
    /// What it means, and what it does not.
    #[serde(default)]
    pub(crate) summary: String,
    pub(crate) role: Role,
    /// The first thing to do.
    pub(crate) action: String,
    /// The entry's page, relative to the site's root unless the site has a base URL.
    pub(crate) url: String,
    #[serde(default)]
    pub(crate) area: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) components: Vec<String>,
    /// How users describe the failure when they have no message, for search.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) complaints: Vec<String>,
    /// How sure the cause is: `established`, `likely` or `unknown`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) certainty: Option<String>,
    /// Who can fix it: `user`, `developer`, `administrator`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) who: Vec<String>,
    /// Whether the failure points to a fault of the hosts that it names, or of their network.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) machine_fault: Option<bool>,
    /// What captures name, by capture: a `host`, the `peer` host of a connection, or a `user`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) capture_kinds: Option<BTreeMap<String, String>>,
    /// A computing centre's own advice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) note: Option<String>,
    /// Former ids.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) aliases: Vec<String>,
    /// Why the rule no longer fires. It then has no signatures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) withdrawn: Option<String>,
    /// Causes that can be this one's fallout, closed transitively.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) explains: Vec<String>,
    /// Features that a consumer needs for this rule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) requires: Vec<String>,
    /// The rule fires when any of them does.
    pub(crate) signatures: Vec<Signature>,
    /// Signatures that would mislead a consumer without the features that they require.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) more_signatures: Vec<Signature>,
    /// Signatures for what the caller knows, such as the scheduler's state. Each has `fact`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) facts: Vec<Signature>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<Citation>,
    /// The entry's Markdown, as written. It is not sanitised.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) body: String,
}

impl Rule {
    /// The kind of one of the rule's captures, if it has one.
    pub(crate) fn capture_kind(&self, capture: &str) -> Option<&str> {
        if let Some(kinds) = &self.capture_kinds
            && let Some(kind) = kinds.get(capture)
        {
            return Some(kind);
        }
        // The signature language reserves this name for the host that printed the message.
        (capture == "host").then_some(capture_kind::HOST)
    }
}

/// Where a fact in an entry comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema), schemars(rename = "Source"))]
pub(crate) struct Citation {
    pub(crate) url: String,
    /// What it is evidence for.
    #[serde(default)]
    pub(crate) shows: String,
}

/// One wording of a failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
pub(crate) struct Signature {
    #[serde(flatten)]
    pub(crate) pattern: Pattern,
    pub(crate) role: Role,
    /// Higher ranks first. From 60 up, a cause is specific.
    pub(crate) priority: i32,
    /// What the message proves: `setup`, `error`, `death`, `crash`, `exit`, `stop`, `hint` or
    /// `harmless`. Without a kind, it always counts as a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(schema, schemars(with = "Option<String>"))]
    pub(crate) kind: Option<MessageKind>,
    /// A sentence in which `{name}` is a capture and `{name:table}` its meaning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) says: Option<String>,
    /// Replaces `says` for a consumer that prints amounts with their units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) says_with_amounts: Option<String>,
    /// The units of the captures that are amounts. A unit `{name}` is the text of that capture.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) amounts: BTreeMap<String, String>,
    /// Replaces the rule's action. It is a sentence like `says_with_amounts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) action: Option<String>,
    /// `capture:table`. If the table has an action for the captured value, that one is used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) action_from: Option<String>,
    /// What must change before a retry can work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) retry: Option<String>,
    /// Each must match nearby.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) with: Vec<Pattern>,
    /// None may match nearby.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unless: Vec<Pattern>,
    /// What nearby means, in lines.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) within: usize,
    /// Counts only when a signature without this mark found a cause or a symptom.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) only_if_failed: bool,
    /// Counts only when no log of the job shows any progress.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) only_if_silent: bool,
    /// Counts only when it has this many hits in the job.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) at_least: u64,
    /// In `facts`: the name of the fact that the regex is matched with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fact: Option<String>,
    /// Features that a consumer needs for this signature.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) requires: Vec<String>,
    /// In `more_signatures`: its place among all the rule's signatures, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) index: usize,
}

impl Signature {
    /// A signature that has nothing but its pattern and its rank.
    pub(crate) fn new(pattern: Pattern, role: Role, priority: i32) -> Self {
        Self {
            pattern,
            role,
            priority,
            kind: None,
            says: None,
            says_with_amounts: None,
            amounts: BTreeMap::new(),
            action: None,
            action_from: None,
            retry: None,
            with: Vec::new(),
            unless: Vec::new(),
            within: 0,
            only_if_failed: false,
            only_if_silent: false,
            at_least: 0,
            fact: None,
            requires: Vec::new(),
            index: 0,
        }
    }

    pub(crate) fn has_kind(&self, kind: MessageKind) -> bool {
        self.kind == Some(kind)
    }

    /// The sentence about the captured values, as its author wrote it.
    pub(crate) fn sentence(&self) -> Option<&str> {
        self.says_with_amounts.as_deref().or(self.says.as_deref())
    }

    /// The capture and the table that `action_from` names.
    pub(crate) fn action_source(&self) -> Option<(&str, &str)> {
        self.action_from.as_deref()?.split_once(':')
    }

    /// The names that the signature's own pattern and its `with` patterns capture.
    pub(crate) fn capture_names(&self) -> impl Iterator<Item = &str> {
        let patterns = std::iter::once(&self.pattern).chain(&self.with);
        patterns
            .flat_map(|pattern| &pattern.captures)
            .map(String::as_str)
    }
}

/// Patterns whose captures `rank` and `host` say where a message was printed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct Places {
    /// For the line on which a match starts.
    pub(crate) line: Vec<Pattern>,
    /// For the file's name.
    pub(crate) file_name: Vec<Pattern>,
    /// For the file's first line.
    pub(crate) header: Vec<Pattern>,
}

/// How to score the lines that no rule explains.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
#[serde(default)]
pub(crate) struct SuspectRules {
    pub(crate) clues: Vec<Clue>,
    /// Added to the non-empty lines before a symptom, nearest first.
    pub(crate) before_symptom: Vec<i32>,
    /// Added to a line that is not among its file's last 50.
    pub(crate) far_from_end: i32,
    /// Added to the lines of the odd rank's file.
    pub(crate) odd_rank: i32,
    /// The score that the best line needs when no rule says that the job failed.
    pub(crate) looks_fatal: i32,
    /// The score that every suspect needs.
    pub(crate) lowest: i32,
}

/// Wording that makes a line more, or less, suspect.
///
/// A clue with phrases also nominates the lines that it matches.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
pub(crate) struct Clue {
    #[serde(flatten)]
    pub(crate) pattern: Pattern,
    /// Added to the line's score.
    pub(crate) weight: i32,
    /// Set when the line is a banner that announces a reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<Reason>,
}

/// Where the reason stands under a banner.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
pub(crate) struct Reason {
    /// What the reason's line looks like.
    pub(crate) regex: String,
    /// Whether it is the last such line, as in an error stack, or the first.
    #[serde(default)]
    pub(crate) last: bool,
    /// Added to that line's score.
    pub(crate) weight: i32,
}

/// The meanings of a kind of number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(schema, derive(schemars::JsonSchema))]
pub(crate) struct Table {
    #[serde(default)]
    pub(crate) title: String,
    #[serde(default)]
    pub(crate) source: String,
    pub(crate) values: BTreeMap<String, String>,
    /// Each key as its author wrote it, for the site. A pack has the keys in lower case only.
    #[serde(skip)]
    pub(crate) spellings: BTreeMap<String, String>,
    /// The first thing to do, for those of the values that have their own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) actions: BTreeMap<String, String>,
    /// What stands before a key in the code's full name, such as `MPI_ERR_`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) prefix: String,
    /// The ids of the rules that say more about a value, the likeliest first.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) entries: BTreeMap<String, Vec<String>>,
}
