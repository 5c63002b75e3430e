//! One signature of a pack, and what has been compiled for it so far.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::hit::{CompiledSignature, SignatureRegexes};
use super::lazy::{Broken, Lazy};
use super::nfa::Haystack;
use super::search::Regex;
use super::signature_id::SignatureId;
use super::starts::StartTest;
use crate::pack::Pack;
use crate::pack::format::model::{Pattern, Signature};

/// A signature gets a [`StartTest`] when it has had more candidates than this.
const CANDIDATES_BEFORE_TEST: usize = 30;

/// A signature's place in the engine.
pub(super) struct SignatureSlot {
    pub(super) id: SignatureId,
    regexes: Lazy<SignatureRegexes>,
    candidates_seen: AtomicUsize,
    start_test: OnceLock<Option<Box<StartTest>>>,
}

impl SignatureSlot {
    pub(super) fn new(rule: usize, signature: usize) -> Self {
        Self {
            id: SignatureId { rule, signature },
            regexes: Lazy::new(),
            candidates_seen: AtomicUsize::new(0),
            start_test: OnceLock::new(),
        }
    }

    /// The signature with its regexes, or `None` if one of them does not compile.
    pub(super) fn compiled<'a>(
        &'a self,
        pack: &'a Pack,
        broken: &mut Broken,
    ) -> Option<CompiledSignature<'a>> {
        let (rule, signature) = self.id.look_up(pack);
        let regexes = self
            .regexes
            .get(&rule.id, broken, || compile_signature(signature))?;
        Some(CompiledSignature {
            id: self.id,
            signature,
            regexes,
        })
    }

    /// Counts more candidates. Returns the signature's test, once it has had enough to need one.
    pub(super) fn start_test(
        &self,
        signature: &Signature,
        candidates: usize,
    ) -> Option<&StartTest> {
        let earlier = self
            .candidates_seen
            .fetch_add(candidates, Ordering::Relaxed);
        if earlier + candidates <= CANDIDATES_BEFORE_TEST {
            return None;
        }
        let build = || StartTest::new(&signature.pattern.regex).map(Box::new);
        self.start_test.get_or_init(build).as_deref()
    }
}

fn compile_signature(signature: &Signature) -> Result<SignatureRegexes, String> {
    Ok(SignatureRegexes {
        main: Regex::new(&signature.pattern.regex, Haystack::Lines)?,
        with: compile_all(&signature.with)?,
        unless: compile_all(&signature.unless)?,
    })
}

fn compile_all(patterns: &[Pattern]) -> Result<Vec<Regex>, String> {
    let mut regexes = Vec::new();
    for pattern in patterns {
        regexes.push(Regex::new(&pattern.regex, Haystack::Lines)?);
    }
    Ok(regexes)
}
