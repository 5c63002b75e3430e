//! Compiles the regexes of a pack's `traces` and `context`, each when it is first needed.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, PoisonError, RwLock};

use crate::observe::{Haystack, Regex};
use crate::pack::format::model::Pattern;

/// The values of a pattern's groups, by name. None of them is empty.
pub(crate) type FrameFields = BTreeMap<String, String>;

/// The regexes that have been needed so far, by their text.
///
/// One that does not compile never matches.
#[derive(Default)]
pub(crate) struct TraceRegexes(RwLock<HashMap<String, Option<Arc<Regex>>>>);

impl TraceRegexes {
    fn get(&self, regex: &str) -> Option<Arc<Regex>> {
        let cache = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(compiled) = cache.get(regex) {
            return compiled.clone();
        }
        drop(cache);
        let compiled = Regex::new(regex, Haystack::Lines).ok().map(Arc::new);
        let mut cache = self.0.write().unwrap_or_else(PoisonError::into_inner);
        cache.insert(regex.to_owned(), compiled.clone());
        compiled
    }

    pub(crate) fn matches(&self, regex: &str, text: &str) -> bool {
        self.get(regex).is_some_and(|regex| regex.is_match(text))
    }

    pub(crate) fn any_matches(&self, regexes: &[String], text: &str) -> bool {
        regexes.iter().any(|regex| self.matches(regex, text))
    }

    /// The groups that took part in the first match, in order.
    pub(crate) fn groups<'a>(&self, regex: &str, text: &'a str) -> Option<Vec<&'a str>> {
        self.get(regex)?.groups(text)
    }

    /// Where a pattern's first match starts, and its fields.
    pub(crate) fn search(&self, pattern: &Pattern, text: &str) -> Option<(usize, FrameFields)> {
        // This test comes first, so that a regex is compiled only when it may match.
        let phrases = &pattern.phrases;
        if !phrases.is_empty() && !phrases.iter().any(|phrase| text.contains(phrase)) {
            return None;
        }
        let regex = self.get(&pattern.regex)?;
        let start = regex.find(text, 0)?.start;
        let mut fields = regex.captures(&pattern.captures, text, start);
        fields.retain(|_, value| !value.is_empty());
        Some((start, fields))
    }

    /// Replaces a text by the groups of each regex that matches it, in turn.
    pub(crate) fn rewrite(&self, regexes: &[String], mut text: String, joint: &str) -> String {
        for regex in regexes {
            if let Some(groups) = self.groups(regex, &text) {
                text = groups.join(joint);
            }
        }
        text
    }
}
