//! Learns names from texts, and masks all that is private in a text.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use regex::{Match, Regex};

use super::patterns::{HOST_CONTEXTS, PATH, PERSON_CONTEXTS, SHAPES, USER_CONTEXTS, WORD};
use super::private::{Private, PrivateKind};
use super::secrets::{MEMORABLE, SECRET_MASK, SECRETS};
use super::words::{is_host_shaped, is_name, is_source_file, is_system_path};

/// The characters that join the parts of a word, as in `ompi.node01.1000`.
const JOINERS: [char; 3] = ['_', '.', '-'];
/// The most parts that a name can have and still be found inside a word.
const MAX_NAME_PARTS: usize = 12;

/// Masks what is private in texts. Let it learn from all of them before it masks the first.
#[derive(Default)]
pub(crate) struct Redactor {
    /// The names that have been learnt so far.
    names: BTreeMap<String, LearntName>,
    /// How many different hosts there are among them.
    host_count: usize,
    /// The secrets that have been learnt so far.
    secrets: BTreeSet<String>,
}

/// What a learnt name stands for, and what replaces it.
#[derive(Clone)]
struct LearntName {
    kind: PrivateKind,
    mask: String,
}

impl Redactor {
    /// Learns the secrets, people, user names and hosts that a text reveals.
    pub(crate) fn learn(&mut self, text: &str) {
        self.learn_secrets_and_people(text);
        self.learn_hosts(text);
    }

    /// Learns from a text that is mostly advice, whose words such as `bf16` only look like hosts.
    pub(super) fn learn_secrets_and_people(&mut self, text: &str) {
        for secret in names_in(text, &SECRETS) {
            for memorable in first_groups(&MEMORABLE, secret) {
                self.secrets.insert(memorable.as_str().to_owned());
            }
        }
        for name in names_in(text, &PERSON_CONTEXTS) {
            self.learn_person(name);
        }
        for name in names_in(text, &USER_CONTEXTS) {
            self.learn_user(name);
        }
    }

    fn learn_hosts(&mut self, text: &str) {
        for name in names_in(text, &HOST_CONTEXTS) {
            self.learn_host(name);
        }
        for word in WORD.find_iter(text) {
            let is_in_path = text[..word.start()].ends_with('/');
            if !is_in_path && is_host_shaped(word.as_str()) {
                self.learn_host(word.as_str());
            }
        }
    }

    /// Learns each capitalised word of a person's name.
    ///
    /// The same word in lower case is not learnt. It could be part of a message: page, long, field.
    pub(crate) fn learn_person(&mut self, name: &str) {
        for word in name.split(|c: char| !c.is_alphabetic()) {
            if word.starts_with(char::is_uppercase) {
                self.learn_user(word);
            }
        }
    }

    /// Learns a user name. All users get the same mask.
    pub(super) fn learn_user(&mut self, name: &str) {
        if is_name(name) && !self.names.contains_key(name) {
            let user = LearntName {
                kind: PrivateKind::Person,
                mask: "user".to_owned(),
            };
            self.names.insert(name.to_owned(), user);
        }
    }

    /// Learns a host. It gets the same numbered mask with its domain and without it.
    pub(super) fn learn_host(&mut self, name: &str) {
        let short_name = name.split('.').next().unwrap_or(name);
        if !is_name(short_name) || is_source_file(name) {
            return;
        }
        if !self.names.contains_key(short_name) {
            self.host_count += 1;
            let host = LearntName {
                kind: PrivateKind::Host,
                mask: format!("host{}", self.host_count),
            };
            self.names.insert(short_name.to_owned(), host);
        }
        let learnt = self.names[short_name].clone();
        self.names.insert(name.to_owned(), learnt);
    }

    /// Returns the text with each private stretch replaced by its mask.
    pub(crate) fn mask(&self, text: &str) -> String {
        // Secrets go first. A path or an address that overlaps one could leave a part of it.
        let text = &self.mask_secrets(text);
        let mut masked = String::new();
        let mut copied_to = 0;
        for private in self.find(text) {
            masked += &text[copied_to..private.range.start];
            masked += &private.mask;
            copied_to = private.range.end;
        }
        masked + &text[copied_to..]
    }

    fn mask_secrets(&self, text: &str) -> String {
        let mut masked = String::new();
        let mut copied_to = 0;
        for secret in self.find_secrets(text) {
            masked += &text[copied_to..secret.start];
            masked += SECRET_MASK;
            copied_to = secret.end;
        }
        masked + &text[copied_to..]
    }

    /// Finds the secrets in a text, in order. Those that overlap count as one.
    pub(crate) fn find_secrets(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for context in SECRETS.iter() {
            found.extend(first_groups(context, text).map(|secret| secret.range()));
        }
        for secret in &self.secrets {
            for (start, _) in text.match_indices(secret) {
                found.push(start..start + secret.len());
            }
        }
        found.sort_by_key(|secret| secret.start);
        let mut joined: Vec<Range<usize>> = Vec::new();
        for secret in found {
            match joined.last_mut() {
                Some(last) if secret.start <= last.end => last.end = last.end.max(secret.end),
                _ => joined.push(secret),
            }
        }
        joined
    }

    /// Finds the private stretches of a text other than secrets, in order and without overlaps.
    pub(crate) fn find(&self, text: &str) -> Vec<Private> {
        let mut found = Vec::new();
        for word in WORD.find_iter(text) {
            self.find_names_in_word(word, &mut found);
        }
        for shape in SHAPES.iter() {
            for value in first_groups(&shape.regex, text) {
                found.push(Private {
                    range: value.range(),
                    kind: shape.kind,
                    mask: shape.mask.to_owned(),
                });
            }
        }
        for path in first_groups(&PATH, text) {
            if let Some(mask) = self.mask_for_path(path.as_str()) {
                found.push(Private {
                    range: path.range(),
                    kind: PrivateKind::Path,
                    mask,
                });
            }
        }
        without_overlaps(found)
    }

    /// Adds the learnt names in a word to `found`.
    ///
    /// A name can be only a part of the word, as in `ompi.node01.1000` or `openmpi-sessions-NAME`.
    fn find_names_in_word(&self, word: Match, found: &mut Vec<Private>) {
        let mut start = 0;
        while start < word.len() {
            let rest = &word.as_str()[start..];
            let length = match self.longest_name_at_start(rest) {
                Some((length, name)) => {
                    let offset = word.start() + start;
                    found.push(Private {
                        range: offset..offset + length,
                        kind: name.kind,
                        mask: name.mask.clone(),
                    });
                    length
                }
                None => rest.find(JOINERS).unwrap_or(rest.len()),
            };
            // The next part starts after the joiner.
            start += length + 1;
        }
    }

    /// Finds the longest learnt name that is made of a word's first parts, and its length.
    fn longest_name_at_start(&self, word: &str) -> Option<(usize, &LearntName)> {
        let joints = word.match_indices(JOINERS).map(|(at, _)| at);
        let mut longest = None;
        for end in joints.chain([word.len()]).take(MAX_NAME_PARTS) {
            if let Some(name) = self.names.get(&word[..end]) {
                longest = Some((end, name));
            }
        }
        longest
    }

    /// Returns a path without its middle, or nothing if the path can be shown whole.
    ///
    /// Folders are named after people and projects. A diagnosis needs only the file system and the
    /// file's name.
    fn mask_for_path(&self, path: &str) -> Option<String> {
        if is_system_path(path) {
            return None;
        }
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        match parts[..] {
            [first, _, .., last] => Some(format!("/{}/.../{}", self.mask(first), self.mask(last))),
            _ => None,
        }
    }
}

/// Returns the names that stand in any of these contexts.
fn names_in<'a>(text: &'a str, contexts: &[Regex]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for context in contexts {
        for name in first_groups(context, text) {
            names.push(name.as_str());
        }
    }
    names
}

/// Returns the first group of each match.
fn first_groups<'a>(regex: &Regex, text: &'a str) -> impl Iterator<Item = Match<'a>> {
    regex.captures_iter(text).filter_map(|groups| groups.get(1))
}

/// Sorts stretches, and settles overlaps: the one that starts first wins, and then the longest.
fn without_overlaps(mut found: Vec<Private>) -> Vec<Private> {
    found.sort_by_key(|private| (private.range.start, Reverse(private.range.end)));
    let mut kept = Vec::new();
    let mut covered_to = 0;
    for private in found {
        if private.range.start >= covered_to {
            covered_to = private.range.end;
            kept.push(private);
        }
    }
    kept
}
