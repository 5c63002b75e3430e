//! Compiles the translations that a pack carries.
//!
//! `translating.toml` lists the messages, and `translations.toml` has their translations. Both write
//! a message as its program does: as a format for `printf`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Deserialize;

use crate::pack::format::model::{Pattern, Rule, SHORTEST_KEYWORD};
use crate::pack::format::translations::{TranslatedMessage, Translations, starts_foreign_letter};

/// What may stand before a message that starts with a word. Without this condition, the Chinese
/// for "field error" would end with the Chinese for "Segmentation fault".
const WORD_START: &str = "^|[ \\t:=(\\['\"]|\u{a0}|：";
/// A signature spells a translation out if it has this many of its words in a row, or all of them.
const TELLING_WORDS: usize = 3;

/// `translating.toml` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TranslatingFile {
    credit: String,
    groups: Vec<MessageGroup>,
}

/// Messages that come from one catalogue and count in the same places.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MessageGroup {
    /// Only `tools/translations` needs it.
    #[serde(rename = "catalogue")]
    _catalogue: String,
    messages: Vec<String>,
    #[serde(default)]
    places: Vec<MessagePlace>,
    /// A translation whose words are too short to search for counts only after one of these.
    #[serde(default)]
    leads: Vec<String>,
}

/// Regexes for the text on both sides of a message.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MessagePlace {
    before: String,
    after: String,
}

/// The translations of each English message.
type Catalogue = BTreeMap<String, Vec<String>>;

/// Makes the translations for a pack with these rules.
pub(super) fn compile(rules: &[Rule]) -> Translations {
    let file: TranslatingFile =
        toml::from_str(include_str!("translating.toml")).expect("translating.toml is valid");
    let catalogue: Catalogue =
        toml::from_str(include_str!("translations.toml")).expect("translations.toml is valid");
    let spelt_out = spelt_out_by(rules, &catalogue);
    let mut messages = Vec::new();
    for group in &file.groups {
        for english in &group.messages {
            let mut forms = Vec::new();
            for form in &catalogue[english] {
                // Some translations differ from the English only by a blank.
                if !english.contains(form) && !spelt_out.contains(form.as_str()) {
                    forms.push(PrintFormat::parse(form));
                }
            }
            if !forms.is_empty() {
                for place in places_of(english, group) {
                    messages.push(compile_message(english, &forms, &place, &group.leads));
                }
            }
        }
    }
    Translations {
        credit: file.credit,
        messages,
    }
}

fn places_of(english: &str, group: &MessageGroup) -> Vec<MessagePlace> {
    if !group.places.is_empty() {
        return group.places.clone();
    }
    let mut anywhere = MessagePlace::default();
    if english.starts_with(char::is_alphabetic) {
        anywhere.before = WORD_START.to_owned();
    }
    vec![anywhere]
}

fn compile_message(
    english: &str,
    forms: &[PrintFormat],
    place: &MessagePlace,
    leads: &[String],
) -> TranslatedMessage {
    let mut regexes: Vec<String> = forms.iter().map(PrintFormat::regex).collect();
    // One translation can be the start of another.
    regexes.sort_by_key(|regex| Reverse(regex.len()));
    let mut phrases = BTreeSet::new();
    for phrase in forms.iter().map(PrintFormat::phrase) {
        if leads.is_empty() || is_searchable(&phrase) {
            phrases.insert(phrase);
        } else {
            phrases.extend(leads.iter().map(|lead| format!("{lead}{phrase}")));
        }
    }
    // The first group is the text before the message, and the last is the text after it.
    let mut texts = vec![String::new()];
    texts.extend(PrintFormat::parse(english).texts);
    TranslatedMessage {
        regex: format!(
            "({})(?:{})({})",
            place.before,
            regexes.join("|"),
            place.after
        ),
        phrases: phrases.into_iter().collect(),
        english: texts,
    }
}

/// Whether a scanner can find a phrase without looking closely at every line.
fn is_searchable(phrase: &str) -> bool {
    !phrase.is_ascii() || phrase.split(' ').any(|word| word.len() >= SHORTEST_KEYWORD)
}

/// A format for `printf`, without the conversions at its ends. What they print stays as it is.
struct PrintFormat {
    /// The fixed texts. None is empty.
    texts: Vec<String>,
    /// The regexes for what is printed between them.
    holes: Vec<&'static str>,
}

impl PrintFormat {
    fn parse(format: &str) -> Self {
        let mut parts = format.trim_end_matches("\n%n").split('%');
        let mut texts = Vec::new();
        let mut holes = Vec::new();
        texts.extend(parts.next().filter(|text| !text.is_empty()));
        for part in parts {
            let (conversion, text) = part.split_at(1);
            // Conversions that follow each other make one hole.
            if text.is_empty() {
                continue;
            }
            if !texts.is_empty() {
                let is_number = matches!(conversion, "d" | "u");
                holes.push(if is_number { "([0-9]+)" } else { r"([^\n]*?)" });
            }
            texts.push(text);
        }
        Self {
            texts: texts.into_iter().map(str::to_owned).collect(),
            holes,
        }
    }

    fn regex(&self) -> String {
        let mut regex = String::new();
        for (index, text) in self.texts.iter().enumerate() {
            regex_syntax::escape_into(text, &mut regex);
            regex += self.holes.get(index).unwrap_or(&"");
        }
        regex
    }

    /// The longest fixed text that has a foreign letter, or else the longest run of ASCII.
    fn phrase(&self) -> String {
        let mut choices: Vec<&str> = self.texts.iter().map(String::as_str).collect();
        choices.retain(|text| text.bytes().any(starts_foreign_letter));
        if choices.is_empty() {
            for text in &self.texts {
                choices.extend(text.split(|c: char| !c.is_ascii()));
            }
        }
        let longest = choices.into_iter().max_by_key(|text| text.len());
        longest.unwrap_or_default().trim_matches(' ').to_owned()
    }
}

/// The translations that a signature matches in their own language, and not also in English.
///
/// These must stay as the log has them, or a centre's entry for its German logs would never fire.
fn spelt_out_by<'a>(rules: &[Rule], catalogue: &'a Catalogue) -> BTreeSet<&'a str> {
    let quotations = quotations_by_first_word(catalogue);
    let mut spelt_out = BTreeSet::new();
    for pattern in rules.iter().flat_map(patterns_of) {
        let source = pattern.template.as_ref().unwrap_or(&pattern.regex);
        let words = words_of(source);
        for (index, word) in words.iter().enumerate() {
            for quotation in quotations.get(word).into_iter().flatten() {
                if words[index..].starts_with(&quotation.words)
                    && !source.contains(&PrintFormat::parse(quotation.english).phrase())
                {
                    spelt_out.insert(quotation.form);
                }
            }
        }
    }
    spelt_out
}

/// Some consecutive words of a translation.
struct Quotation<'a> {
    words: Vec<&'a str>,
    form: &'a str,
    english: &'a str,
}

fn quotations_by_first_word(catalogue: &Catalogue) -> HashMap<&str, Vec<Quotation<'_>>> {
    let mut quotations: HashMap<&str, Vec<Quotation>> = HashMap::new();
    for (english, forms) in catalogue {
        for form in forms {
            let words = words_of(form);
            for run in words.windows(words.len().clamp(1, TELLING_WORDS)) {
                quotations.entry(run[0]).or_default().push(Quotation {
                    words: run.to_vec(),
                    form,
                    english,
                });
            }
        }
    }
    quotations
}

fn patterns_of(rule: &Rule) -> Vec<&Pattern> {
    let mut patterns = Vec::new();
    for signature in &rule.signatures {
        patterns.push(&signature.pattern);
        patterns.extend(&signature.with);
        patterns.extend(&signature.unless);
    }
    patterns
}

/// The runs of letters in a text, without the letters of conversions such as `%s`.
fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in text.split('%').enumerate() {
        let mut letters = part.chars();
        if index > 0 {
            letters.next();
        }
        words.extend(letters.as_str().split(|c: char| !c.is_alphabetic()));
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::{Catalogue, PrintFormat, compile};
    use crate::pack::Pack;

    /// An entry that spelt a translation out would hide that message from all other entries.
    #[test]
    fn no_built_in_entry_holds_a_translation_back() {
        assert_eq!(Pack::builtin().file.translations, compile(&[]));
    }

    #[test]
    fn every_translation_has_the_holes_of_its_message() {
        let catalogue: Catalogue = toml::from_str(include_str!("translations.toml")).unwrap();
        for (english, forms) in &catalogue {
            for form in forms {
                let holes = PrintFormat::parse(form).holes;
                assert_eq!(holes, PrintFormat::parse(english).holes, "{form}");
            }
        }
    }
}
