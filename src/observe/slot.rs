//! The signatures of a pack, and what has been compiled for each so far.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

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

/// A job starts with new slots if the earlier jobs have compiled more signatures than this. So the
/// memory of a sweep does not grow with the number of different failures.
const MOST_COMPILED: usize = 250;

/// A slot for each signature of a pack, in the pack's order.
pub(super) struct Slots {
    pub(super) for_logs: Vec<SignatureSlot>,
    /// The signatures that are matched with facts.
    pub(super) for_facts: Vec<SignatureSlot>,
    compiled_count: Arc<AtomicUsize>,
}

impl Slots {
    pub(super) fn new(pack: &Pack) -> Self {
        let mut slots = Self {
            for_logs: Vec::new(),
            for_facts: Vec::new(),
            compiled_count: Arc::default(),
        };
        for (rule_index, rule) in pack.file.rules.iter().enumerate() {
            for index in 0..rule.signatures.len() + rule.facts.len() {
                let slot = SignatureSlot {
                    id: SignatureId {
                        rule: rule_index,
                        signature: index,
                    },
                    regexes: Lazy::new(),
                    compiled_count: Arc::clone(&slots.compiled_count),
                    candidates_seen: AtomicUsize::new(0),
                    start_test: OnceLock::new(),
                };
                if index < rule.signatures.len() {
                    slots.for_logs.push(slot);
                } else {
                    slots.for_facts.push(slot);
                }
            }
        }
        slots
    }

    /// Whether the next job should start with new slots.
    pub(super) fn are_full(&self) -> bool {
        self.compiled_count.load(Ordering::Relaxed) > MOST_COMPILED
    }
}

/// What has been compiled for one signature.
pub(super) struct SignatureSlot {
    pub(super) id: SignatureId,
    regexes: Lazy<SignatureRegexes>,
    /// How many signatures have been compiled in all the slots.
    compiled_count: Arc<AtomicUsize>,
    candidates_seen: AtomicUsize,
    start_test: OnceLock<Option<Box<StartTest>>>,
}

impl SignatureSlot {
    /// The signature with its regexes, or `None` if one of them does not compile.
    pub(super) fn compiled<'a>(
        &'a self,
        pack: &'a Pack,
        broken: &mut Broken,
    ) -> Option<CompiledSignature<'a>> {
        let (rule, signature) = self.id.look_up(pack);
        let regexes = self.regexes.get(&rule.id, broken, || {
            self.compiled_count.fetch_add(1, Ordering::Relaxed);
            compile_signature(signature)
        })?;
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
