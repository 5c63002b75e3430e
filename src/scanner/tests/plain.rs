//! A slow, plain matcher to compare the fast one with.
//!
//! It follows the parts of `docs/rule-pack.md` on lines, normalising and hits. It holds the whole
//! log in memory and runs every regex over all of it. Its numbers come from the specification, and
//! are deliberately not the scanner's constants.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::bytes::{Captures, Match, Regex, RegexBuilder};

use crate::observe::SignatureId;
use crate::pack::Pack;
use crate::pack::format::model::Pattern;
use crate::pack::format::translations::TranslatedMessage;

/// NUL bytes and colour codes.
static DELETED: LazyLock<Regex> =
    LazyLock::new(|| compile(r"\x00|\x1b\[[0-9;?]{0,32}[A-Za-z]|\x1b\(B"));

/// What is compared of one signature's hits.
#[derive(Debug, Default, PartialEq)]
pub(super) struct HitSummary {
    pub(super) count: u64,
    /// The numbers of the first and last line of each of the first three hits.
    pub(super) earliest: Vec<(u64, u64)>,
}

/// The summary for each signature that has a hit.
pub(super) type HitSummaries = BTreeMap<SignatureId, HitSummary>;

/// A pack's prefixes and signatures, all compiled.
pub(super) struct PlainMatcher {
    translations: Vec<(Regex, TranslatedMessage)>,
    prefixes: Vec<Regex>,
    signatures: Vec<PlainSignature>,
}

/// One compiled signature.
struct PlainSignature {
    id: SignatureId,
    main: Regex,
    with: Vec<Regex>,
    unless: Vec<Regex>,
    within: usize,
}

/// A whole log, normalised.
#[derive(Default)]
struct PlainLog {
    lines: Vec<String>,
    /// For each line, the number that an editor shows.
    numbers: Vec<u64>,
    /// The lines, joined by line feeds.
    text: Vec<u8>,
}

impl PlainMatcher {
    pub(super) fn new(pack: &Pack) -> Self {
        let mut translations = Vec::new();
        for message in &pack.file.translations.messages {
            translations.push((compile(&message.regex), message.clone()));
        }
        let mut prefixes = Vec::new();
        for prefix in &pack.file.prefixes {
            prefixes.push(compile(&format!("^(?:{prefix})")));
        }
        let mut signatures = Vec::new();
        for (rule_index, rule) in pack.file.rules.iter().enumerate() {
            for (signature_index, signature) in rule.signatures.iter().enumerate() {
                signatures.push(PlainSignature {
                    id: SignatureId {
                        rule: rule_index,
                        signature: signature_index,
                    },
                    main: compile(&signature.pattern.regex),
                    with: compile_all(&signature.with),
                    unless: compile_all(&signature.unless),
                    within: signature.within,
                });
            }
        }
        Self {
            translations,
            prefixes,
            signatures,
        }
    }

    /// The hits of every signature in a log.
    pub(super) fn hits(&self, raw: &[u8]) -> HitSummaries {
        let mut log = PlainLog::default();
        for (number, piece) in pieces(raw) {
            log.numbers.push(number);
            log.lines.push(self.normalise(&self.translate(&piece)));
        }
        log.text = log.lines.join("\n").into_bytes();

        let mut summaries = HitSummaries::new();
        for signature in &self.signatures {
            let summary = signature.hits(&log);
            if summary.count > 0 {
                summaries.insert(signature.id, summary);
            }
        }
        summaries
    }

    /// A line with its translated messages in English. In the built-in pack, every match has one of
    /// its message's phrases, so those are not needed.
    fn translate(&self, piece: &[u8]) -> Vec<u8> {
        let mut line = String::from_utf8_lossy(piece).into_owned().into_bytes();
        for (regex, message) in &self.translations {
            let replaced = regex.replace(&line, |captures: &Captures| {
                let mut groups = captures.iter().skip(1).flatten();
                let mut english = Vec::new();
                for text in &message.english {
                    english.extend(text.as_bytes());
                    english.extend(groups.next().map_or(&b""[..], |group| group.as_bytes()));
                }
                english
            });
            line = replaced.into_owned();
        }
        line
    }

    /// A line as printable ASCII with single spaces, and with a tab after each prefix.
    fn normalise(&self, piece: &[u8]) -> String {
        let text = String::from_utf8_lossy(piece).replace(r"\n", " ");
        let plain: String = text.chars().map(plain_character).collect();
        let mut rest = plain.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut marked = String::new();
        for _ in 0..8 {
            let Some(end) = self.end_of_prefix(&rest) else {
                break;
            };
            marked += &format!("{}\t", rest[..end].trim_end());
            rest = rest[end..].trim_start().to_owned();
        }
        marked + &rest
    }

    /// Where the first prefix that matches at the start of a line ends.
    fn end_of_prefix(&self, line: &str) -> Option<usize> {
        for prefix in &self.prefixes {
            if let Some(found) = prefix.find(line.as_bytes()) {
                return Some(found.end());
            }
        }
        None
    }
}

impl PlainSignature {
    fn hits(&self, log: &PlainLog) -> HitSummary {
        let mut summary = HitSummary::default();
        let mut position = 0;
        while position <= log.text.len()
            && let Some(found) = self.main.find_at(&log.text, position)
        {
            let first = log.line_at(found.start());
            // An empty match counts as one byte.
            let end = found.end().max(found.start() + 1);
            let last = log.line_at(end - 1);
            if self.meets_conditions(log, found, first, last) {
                summary.count += 1;
                if summary.count <= 3 {
                    summary
                        .earliest
                        .push((log.numbers[first], log.numbers[last]));
                }
            }
            position = end.min(log.start_of(first + 1));
        }
        summary
    }

    /// Whether every `with`, and no `unless`, is near a match on the lines `first` to `last`.
    fn meets_conditions(&self, log: &PlainLog, found: Match, first: usize, last: usize) -> bool {
        let start_by_lines = log.start_of(first.saturating_sub(self.within));
        let end_by_lines = log.start_of(last + self.within + 1) - 1;
        let characters = 250 * (self.within + 1);
        let start = start_by_lines.max(found.start().saturating_sub(characters));
        let end = end_by_lines.min(found.end() + characters);
        let nearby = &log.text[start..end];
        self.with.iter().all(|regex| regex.is_match(nearby))
            && !self.unless.iter().any(|regex| regex.is_match(nearby))
    }
}

impl PlainLog {
    /// The index of the line that holds this offset.
    fn line_at(&self, offset: usize) -> usize {
        let before = &self.text[..offset];
        before.iter().filter(|&&byte| byte == b'\n').count()
    }

    /// The offset at which a line starts.
    fn start_of(&self, line: usize) -> usize {
        let before = self.lines.iter().take(line);
        before.map(|line| line.len() + 1).sum()
    }
}

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern)
        .unicode(false)
        .multi_line(true)
        .build()
        .unwrap()
}

fn compile_all(patterns: &[Pattern]) -> Vec<Regex> {
    patterns
        .iter()
        .map(|pattern| compile(&pattern.regex))
        .collect()
}

/// What a character becomes in a normalised line.
fn plain_character(c: char) -> char {
    match c {
        '\0'..=' ' | '\x7f' | '\u{a0}' => ' ',
        '!'..='~' => c,
        _ => '?',
    }
}

/// Splits a log into lines and folds the long ones. Each piece comes after its line's number.
fn pieces(log: &[u8]) -> Vec<(u64, Vec<u8>)> {
    let log = DELETED.replace_all(log, &b""[..]);
    let mut pieces = Vec::new();
    let mut number = 1;
    let mut offset = 0;
    for line in log.split(|&byte| byte == b'\n' || byte == b'\r') {
        let follows_return = log[..offset].ends_with(b"\r");
        let terminator = log.get(offset + line.len());
        let is_between_two_breaks = line.is_empty() && follows_return && terminator.is_some();
        if !is_between_two_breaks {
            for piece in fold(line) {
                pieces.push((number, piece.to_vec()));
            }
        }
        if terminator == Some(&b'\n') {
            number += 1;
        }
        offset += line.len() + 1;
    }
    pieces
}

/// Cuts a line into pieces of at most 2000 bytes, each at its last space if it has one.
fn fold(mut line: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while line.len() > 2000 {
        if let Some(space) = (1..=2000).rev().find(|&at| line[at] == b' ') {
            pieces.push(&line[..space]);
            line = &line[space + 1..];
        } else {
            pieces.push(&line[..2000]);
            line = &line[2000..];
        }
    }
    pieces.push(line);
    pieces
}
