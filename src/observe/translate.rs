//! Puts the translated messages in a block back into English, so that signatures can match them.
//!
//! English logs must not pay for this. So a line is looked at only if it has a foreign letter, or
//! if the prefilter found one of the ASCII phrases in it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;

use super::block::{Block, BlockLine};
use super::nfa::Haystack;
use super::search::Regex;
use crate::pack::SkippedRule;
use crate::pack::format::translations::{TranslatedMessage, Translations, starts_foreign_letter};

/// How many lines are searched for foreign letters at once.
const LINES_PER_SEARCH: usize = 64;

/// What is compiled from a pack's translations, when a log first needs it.
#[derive(Default)]
pub(super) struct Translator(OnceLock<Result<Phrasebook, String>>);

/// Finds the messages that a line may have.
struct Phrasebook {
    phrases: AhoCorasick,
    /// For each phrase, the index of its message.
    owners: Vec<usize>,
    /// For each message, its regex.
    regexes: Vec<OnceLock<Result<Regex, String>>>,
}

/// The phrases that the prefilter must look for, because no foreign letter gives them away.
pub(super) fn prefiltered_phrases(translations: &Translations) -> Vec<String> {
    let messages = translations.messages.iter();
    let phrases = messages.flat_map(|message| &message.phrases);
    phrases.filter(|text| text.is_ascii()).cloned().collect()
}

impl Translator {
    /// A copy of the block in English, or `None` if it has no translated message.
    ///
    /// `lines` are those in which the prefilter found one of the [`prefiltered_phrases`].
    pub(super) fn translate(
        &self,
        translations: &Translations,
        block: &Block,
        mut lines: Vec<usize>,
        broken: &mut BTreeSet<SkippedRule>,
    ) -> Option<Block> {
        if translations.messages.is_empty() {
            return None;
        }
        add_foreign_lines(block, &mut lines);
        let mut changed = BTreeMap::new();
        for line in lines {
            let original = String::from_utf8_lossy(block.raw(line));
            match self.translate_line(&translations.messages, &original) {
                Ok(Some(english)) => changed.insert(line, english),
                Ok(None) => continue,
                Err(error) => {
                    broken.insert(SkippedRule {
                        id: "translations".to_owned(),
                        reason: format!("a regex does not compile: {error}"),
                    });
                    continue;
                }
            };
        }
        (!changed.is_empty()).then(|| with_changed_lines(block, &changed))
    }

    /// The line in English, or `None` if it has no translated message.
    fn translate_line(
        &self,
        messages: &[TranslatedMessage],
        original: &str,
    ) -> Result<Option<String>, &String> {
        let book = self.0.get_or_init(|| Phrasebook::new(messages)).as_ref()?;
        let mut possible = BTreeSet::new();
        for found in book.phrases.find_overlapping_iter(original) {
            possible.insert(book.owners[found.pattern()]);
        }
        let mut english: Option<String> = None;
        for index in possible {
            let message = &messages[index];
            let compile = || Regex::new(&message.regex, Haystack::Lines);
            let regex = book.regexes[index].get_or_init(compile).as_ref()?;
            let line = english.as_deref().unwrap_or(original);
            if let Some(replaced) = replace_first(regex, &message.english, line) {
                english = Some(replaced);
            }
        }
        Ok(english)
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
            regexes: messages.iter().map(|_| OnceLock::new()).collect(),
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

/// Adds the indexes of the lines that have a foreign letter.
fn add_foreign_lines(block: &Block, lines: &mut Vec<usize>) {
    for first in (0..block.lines.len()).step_by(LINES_PER_SEARCH) {
        let group = first..block.lines.len().min(first + LINES_PER_SEARCH);
        if has_foreign_letter(block.raw_lines(group.clone())) {
            lines.extend(group.filter(|&line| has_foreign_letter(block.raw(line))));
        }
    }
}

fn has_foreign_letter(bytes: &[u8]) -> bool {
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
