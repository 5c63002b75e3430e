//! A hit as the judge sees it, and the terms that its rules use.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::observe::{Excerpt, Position, SignatureId};
use crate::pack::format::judging::MessageKind;
use crate::pack::format::model::{Role, Rule, Signature, priority};
use crate::report::Evidence;

/// What a hit had to do with the end of the job. The order is that of the findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// The job stopped here.
    Final,
    /// It was a failure, but the job stopped at a later one.
    Earlier,
    /// The job went on after it.
    Survived,
    /// It is no error.
    Notice,
}

/// A kept hit, with what the judge has decided about it so far.
pub(super) struct JudgedHit<'a> {
    pub(super) id: SignatureId,
    pub(super) rule: &'a Rule,
    pub(super) signature: &'a Signature,
    pub(super) position: Position,
    pub(super) last_line: u64,
    /// How much progress its log shows after it.
    pub(super) progress: u32,
    pub(super) standing: Standing,
    /// The priority by which it is sorted. It can be lower than its signature's.
    pub(super) strength: i32,
    /// The ids of the rules of the failed steps whose fallout it is.
    pub(super) sequel_of: BTreeSet<&'a str>,
    pub(super) evidence: Evidence,
    pub(super) excerpt: Option<Excerpt>,
}

impl JudgedHit<'_> {
    pub(super) fn is(&self, kind: MessageKind) -> bool {
        self.signature.has_kind(kind)
    }

    /// Whether a job can go on after it as if nothing had happened.
    pub(super) fn is_survivable(&self) -> bool {
        self.signature.kind.is_some_and(MessageKind::is_survivable)
    }

    pub(super) fn is_fact(&self) -> bool {
        self.position == Position::OF_FACTS
    }

    pub(super) fn is_cause(&self) -> bool {
        self.signature.role == Role::Cause
    }

    /// Whether it is enough to show that the job failed.
    pub(super) fn is_witness(&self) -> bool {
        self.standing <= Standing::Earlier
            && self.signature.role != Role::Notice
            && !self.signature.only_if_failed
    }

    /// Whether it shows that the job failed, and also says something of why.
    pub(super) fn is_reason(&self) -> bool {
        use MessageKind::{Exit, Hint, Setup, Stop};
        match self.signature.kind {
            _ if !self.is_witness() => false,
            Some(Stop) => true,
            Some(Setup | Exit | Hint) => false,
            _ => self.signature.priority >= priority::EXCEPTION,
        }
    }

    /// Whether it starts below the end of another hit in the same log.
    pub(super) fn follows(&self, earlier: &Self) -> bool {
        !self.is_elsewhere_than(earlier) && self.position.line > earlier.last_line
    }

    /// Whether it is in another log than the other hit. Their positions then say nothing.
    pub(super) fn is_elsewhere_than(&self, other: &Self) -> bool {
        self.position.file != other.position.file
    }

    /// Whether it is the fallout of a failed step above it.
    pub(super) fn is_sequel_of(&self, first: &Self) -> bool {
        self.follows(first) && self.sequel_of.contains(first.rule.id.as_str())
    }

    /// The progress between this hit and one that follows it.
    pub(super) fn gap_to(&self, later: &Self) -> u32 {
        self.progress.saturating_sub(later.progress)
    }

    /// The key by which hits, and the findings that they lead, are sorted.
    pub(super) fn order(&self) -> (Standing, Reverse<i32>, Position) {
        (self.standing, Reverse(self.strength), self.position)
    }
}
