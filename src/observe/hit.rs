//! A match of a signature, and the texts that it captures.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::message_regex::MessageRegex;
use super::normalise::Lines;
use super::search::unwrapped;
use super::signature_id::SignatureId;
use crate::pack::format::model::{Signature, WIDEST_WINDOW};

/// The compiled regexes of one signature.
pub(super) struct SignatureRegexes {
    pub(super) main: Arc<MessageRegex>,
    pub(super) with: Vec<Arc<MessageRegex>>,
    pub(super) unless: Vec<Arc<MessageRegex>>,
}

/// A signature that is ready to run.
#[derive(Clone, Copy)]
pub(super) struct CompiledSignature<'a> {
    pub(super) id: SignatureId,
    pub(super) signature: &'a Signature,
    pub(super) regexes: &'a SignatureRegexes,
}

/// A match of a signature.
#[derive(Clone)]
pub(super) struct Hit<'a> {
    pub(super) id: SignatureId,
    pub(super) signature: &'a Signature,
    pub(super) regexes: &'a SignatureRegexes,
    /// The index in the block of the line on which the match starts.
    pub(super) first_line: usize,
    /// The index in the block of the line on which it ends.
    pub(super) last_line: usize,
    /// From where the search began to where the match ends. Both offsets count from the start of
    /// its first line in the normalised text.
    pub(super) searched: Range<usize>,
}

/// What is worked out only for the few hits that need it.
pub(super) struct HitDetails {
    /// The column at which the match starts.
    pub(super) start: usize,
    /// The matched text, on one line.
    pub(super) matched: String,
    /// The captures of the signature's own pattern.
    pub(super) captures: BTreeMap<String, String>,
}

/// How many lines on each side of a match are searched for `with` and `unless`.
pub(super) fn window(signature: &Signature) -> usize {
    signature.within.min(WIDEST_WINDOW)
}

impl<'a> CompiledSignature<'a> {
    pub(super) fn hit(
        self,
        first_line: usize,
        last_line: usize,
        searched: Range<usize>,
    ) -> Hit<'a> {
        Hit {
            id: self.id,
            signature: self.signature,
            regexes: self.regexes,
            first_line,
            last_line,
            searched,
        }
    }
}

impl Hit<'_> {
    /// Runs the slower engine on the hit.
    pub(super) fn details(&self, lines: &mut Lines) -> HitDetails {
        // The next line is added, as a match can end with a line feed.
        let end = lines.len().min(self.last_line + 2);
        let text = lines.passage(self.first_line..end);
        let groups = self.regexes.main.groups(&text, self.searched.clone());
        let matched = groups.range().unwrap_or(self.searched.clone());
        HitDetails {
            start: matched.start,
            matched: unwrapped(&text[matched]),
            captures: groups.texts(&self.signature.pattern.captures),
        }
    }
}
