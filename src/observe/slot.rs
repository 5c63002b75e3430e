//! The signatures of a pack, and what has been compiled for each so far.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::hit::{CompiledSignature, SignatureRegexes};
use super::lazy::{Broken, Lazy};
use super::lock::lock;
use super::message_regex::MessageRegex;
use super::signature_id::SignatureId;
use crate::pack::Pack;
use crate::pack::format::model::{Pattern, Signature};

/// A slot for each signature of a pack, in the pack's order.
pub(super) struct Slots {
    pub(super) for_logs: Vec<SignatureSlot>,
    /// The signatures that are matched with facts.
    pub(super) for_facts: Vec<SignatureSlot>,
    /// Each compiled regex, by its text. Many signatures have the same `with` or `unless`.
    regexes: Mutex<FxHashMap<String, Arc<MessageRegex>>>,
    /// The sum of those regexes' sizes.
    bytes: Arc<AtomicUsize>,
}

/// What has been compiled for one signature.
pub(super) struct SignatureSlot {
    pub(super) id: SignatureId,
    regexes: Lazy<SignatureRegexes>,
}

impl Slots {
    pub(super) fn new(pack: &Pack) -> Self {
        let mut slots = Self {
            for_logs: Vec::new(),
            for_facts: Vec::new(),
            regexes: Mutex::default(),
            bytes: Arc::default(),
        };
        for (rule_index, rule) in pack.file.rules.iter().enumerate() {
            for index in 0..rule.signatures.len() + rule.facts.len() {
                let slot = SignatureSlot {
                    id: SignatureId {
                        rule: rule_index,
                        signature: index,
                    },
                    regexes: Lazy::new(),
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

    /// The size of the regexes that have been compiled.
    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    /// A slot's signature with its regexes, or `None` if one of them does not compile.
    pub(super) fn compiled<'a>(
        &self,
        slot: &'a SignatureSlot,
        pack: &'a Pack,
        broken: &mut Broken,
    ) -> Option<CompiledSignature<'a>> {
        let (rule, signature) = slot.id.look_up(pack);
        let regexes = slot
            .regexes
            .get(&rule.id, broken, || self.compile_signature(signature))?;
        Some(CompiledSignature {
            id: slot.id,
            signature,
            regexes,
        })
    }

    fn compile_signature(&self, signature: &Signature) -> Result<SignatureRegexes, String> {
        Ok(SignatureRegexes {
            main: self.compile(&signature.pattern)?,
            with: self.compile_all(&signature.with)?,
            unless: self.compile_all(&signature.unless)?,
        })
    }

    fn compile_all(&self, patterns: &[Pattern]) -> Result<Vec<Arc<MessageRegex>>, String> {
        patterns
            .iter()
            .map(|pattern| self.compile(pattern))
            .collect()
    }

    fn compile(&self, pattern: &Pattern) -> Result<Arc<MessageRegex>, String> {
        if let Some(known) = lock(&self.regexes).get(&pattern.regex) {
            return Ok(Arc::clone(known));
        }
        let regex = Arc::new(MessageRegex::new(&pattern.regex, Arc::clone(&self.bytes))?);
        lock(&self.regexes).insert(pattern.regex.clone(), Arc::clone(&regex));
        Ok(regex)
    }
}
