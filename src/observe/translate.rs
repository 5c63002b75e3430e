//! Puts the translated messages in a block back into English, so that signatures can match them.
//!
//! English logs must not pay for this. So a line is looked at only if it has a foreign letter, or
//! if the prefilter found one of the ASCII phrases in it.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;

use super::block::{Block, BlockLine};
use super::lazy::{Broken, Lazy};
use super::line_ranges::LineRanges;
use super::nfa::Haystack;
use super::search::Regex;
use crate::pack::format::translations::{TranslatedMessage, Translations, starts_foreign_letter};

/// What is compiled from a pack's translations, when a log first needs it.
pub(super) struct Translator(Lazy<Phrasebook>);

/// Finds the messages that a line may have.
struct Phrasebook {
    phrases: AhoCorasick,
    /// For each phrase, the index of its message.
    owners: Vec<usize>,
    /// For each message, its regex.
    regexes: Vec<Lazy<Regex>>,
}

/// The phrases that the prefilter must look for, because no foreign letter gives them away.
pub(super) fn prefiltered_phrases(translations: &Translations) -> Vec<String> {
    let messages = translations.messages.iter();
    let phrases = messages.flat_map(|message| &message.phrases);
    phrases.filter(|text| text.is_ascii()).cloned().collect()
}

impl Translator {
    pub(super) fn new() -> Self {
        Self(Lazy::new())
    }

    /// A copy of the block in English, or `None` if it has no translated message.
    ///
    /// `lines` are those that have a foreign letter, or one of the [`prefiltered_phrases`].
    pub(super) fn translate(
        &self,
        translations: &Translations,
        block: &Block,
        lines: &LineRanges,
        broken: &mut Broken,
    ) -> Option<Block> {
        if translations.messages.is_empty() {
            return None;
        }
        let mut changed = BTreeMap::new();
        for line in lines.lines() {
            let original = String::from_utf8_lossy(block.raw(line));
            if let Some(english) = self.translate_line(&translations.messages, &original, broken) {
                changed.insert(line, english);
            }
        }
        (!changed.is_empty()).then(|| with_changed_lines(block, &changed))
    }

    /// The line in English, or `None` if it has no translated message.
    fn translate_line(
        &self,
        messages: &[TranslatedMessage],
        original: &str,
        broken: &mut Broken,
    ) -> Option<String> {
        let book = self
            .0
            .get("translations", broken, || Phrasebook::new(messages))?;
        let mut possible = BTreeSet::new();
        for found in book.phrases.find_overlapping_iter(original) {
            possible.insert(book.owners[found.pattern()]);
        }
        let mut english: Option<String> = None;
        for index in possible {
            let message = &messages[index];
            let compile = || Regex::new(&message.regex, Haystack::Lines);
            let regex = book.regexes[index].get("translations", broken, compile)?;
            let line = english.as_deref().unwrap_or(original);
            if let Some(replaced) = replace_first(regex, &message.english, line) {
                english = Some(replaced);
            }
        }
        english
    }
}

impl Phrasebook {
    fn new(messages: &[TranslatedMessage]) -> Result<Self, String> {
        let mut phrases = Vec::new();
        let mut owners = Vec::new();
        for (index, message) in messages.iter().enumerate() {
            phrases.extend(&message.phrases);
            owners.resize(phrases.len(), index);
        }
        Ok(Self {
            phrases: AhoCorasick::new(phrases).map_err(|error| error.to_string())?,
            owners,
            regexes: messages.iter().map(|_| Lazy::new()).collect(),
        })
    }
}

/// Replaces the first match by the texts of `english`, with the match's groups between them.
fn replace_first(regex: &Regex, english: &[String], line: &str) -> Option<String> {
    let found = regex.find(line, 0)?;
    let mut groups = regex.groups(line)?.into_iter();
    let mut replaced = line.get(..found.start)?.to_owned();
    for text in english {
        replaced += text;
        replaced += groups.next().unwrap_or_default();
    }
    Some(replaced + line.get(found.end..)?)
}

/// Whether a line has a letter that no English message has.
pub(super) fn has_foreign_letter(bytes: &[u8]) -> bool {
    if bytes.is_ascii() {
        return false;
    }
    // Without an early exit, the compiler can test many bytes with each instruction.
    let mut found = 0;
    for &byte in bytes {
        found |= u8::from(starts_foreign_letter(byte));
    }
    found != 0
}

/// Copies a block with other texts for some lines, and remembers what the log has in their place.
fn with_changed_lines(block: &Block, changed: &BTreeMap<usize, String>) -> Block {
    let mut copy = Block {
        core: block.core.clone(),
        lines_before: block.lines_before,
        is_last: block.is_last,
        ..Block::default()
    };
    for (index, line) in block.lines.iter().enumerate() {
        let start = copy.length;
        match changed.get(&index) {
            Some(english) => {
                copy.append(english.as_bytes());
                copy.originals.insert(index, block.raw(index).into());
            }
            None => copy.append(block.raw(index)),
        }
        let bytes = start..copy.length;
        copy.lines.push(BlockLine::new(bytes, line.number));
        copy.append(b"\n");
    }
    copy
}
