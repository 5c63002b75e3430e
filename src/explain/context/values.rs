//! Holds what is known about a job by name, and works out the pack's conditions and formulas.

use rustc_hash::FxHashMap;

use super::times::time_in;
use crate::explain::amounts;
use crate::explain::sentences::is_plain_word;
use crate::explain::traces::TraceRegexes;
use crate::pack::format::context::ContextRules;
use crate::pack::format::says::{self, Part};
use crate::pack::format::units::{BYTES, SECONDS};
use crate::report::Amount;

/// A sentence shows only numbers below this. They are exact in all three scanners.
const LARGEST_SHOWN: f64 = 1e14;

/// One thing that is known about a job.
#[derive(Clone)]
pub(super) enum KnownValue {
    /// Text from the log. A sentence shows it only as a quotation, or if it is one plain word.
    Text(String),
    /// Text from the pack, which is safe to show.
    Wording(String),
    Number(f64),
}

/// What is known so far.
#[derive(Clone)]
pub(super) struct KnownValues<'a> {
    rules: &'a ContextRules,
    regexes: &'a TraceRegexes,
    by_name: FxHashMap<String, KnownValue>,
}

impl<'a> KnownValues<'a> {
    pub(super) fn new(rules: &'a ContextRules, regexes: &'a TraceRegexes) -> Self {
        Self {
            rules,
            regexes,
            by_name: FxHashMap::default(),
        }
    }

    pub(super) fn set(&mut self, name: &str, value: KnownValue) {
        self.by_name.insert(name.to_owned(), value);
    }

    pub(super) fn get(&self, name: &str) -> Option<&KnownValue> {
        self.by_name.get(name)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            KnownValue::Text(text) | KnownValue::Wording(text) => Some(text),
            KnownValue::Number(_) => None,
        }
    }

    /// Whether `name` has no value yet, and all the conditions hold.
    pub(super) fn is_open(&self, name: &str, conditions: &[String]) -> bool {
        self.get(name).is_none() && conditions.iter().all(|condition| self.holds(condition))
    }

    fn holds(&self, condition: &str) -> bool {
        // Most conditions are one name, and each job tests a thousand of them.
        if !condition.as_bytes().contains(&b' ') {
            return self.get(condition).is_some();
        }
        if let Some((smaller, larger)) = condition.split_once(" < ") {
            let both = self.compute(smaller).zip(self.compute(larger));
            return both.is_some_and(|(smaller, larger)| smaller < larger);
        }
        if let Some((name, words)) = condition.split_once(" is ") {
            let text = self.text(name);
            return words.split(' ').any(|word| Some(word) == text);
        }
        match condition.strip_prefix("no ") {
            Some(name) => self.get(name).is_none(),
            None => self.get(condition).is_some(),
        }
    }

    /// Works out a formula from left to right.
    pub(super) fn compute(&self, formula: &str) -> Option<f64> {
        let mut words = formula.split(' ');
        let mut result = self.number(words.next()?)?;
        while let Some(operator) = words.next() {
            let operand = self.number(words.next()?)?;
            match operator {
                "+" => result += operand,
                "-" => result -= operand,
                "*" => result *= operand,
                "/" if operand != 0.0 => result /= operand,
                _ => return None,
            }
        }
        Some(result)
    }

    /// The number that a word is, or that the value of this name stands for.
    pub(super) fn number(&self, word: &str) -> Option<f64> {
        let text = match self.get(word) {
            None => return decimal(word),
            Some(KnownValue::Number(number)) => return Some(*number),
            Some(KnownValue::Text(text) | KnownValue::Wording(text)) => text,
        };
        let time = || time_in(self.rules, self.regexes, text).map(|time| time as f64);
        self.size(text).or_else(|| clock(text)).or_else(time)
    }

    /// Reads a number, which one of the pack's `sizes` may follow.
    fn size(&self, text: &str) -> Option<f64> {
        let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let factor = match &text[digits.len()..] {
            "" => 1,
            unit => *self.rules.sizes.get(&unit.to_lowercase())?,
        };
        Some(decimal(digits.trim_end_matches(' '))? * factor as f64)
    }

    /// Fills in a sentence's holes. Returns `None` if a value is missing, or is not safe to show.
    pub(super) fn fill(&self, template: &str) -> Option<String> {
        let mut filled = String::new();
        for part in says::parts(template) {
            match part {
                Part::Text(text) => filled += text,
                Part::Capture { name, table } => filled += &self.shown(name, table)?,
            }
        }
        Some(filled)
    }

    fn shown(&self, name: &str, form: Option<&str>) -> Option<String> {
        match (self.get(name)?, form) {
            (KnownValue::Wording(text), None) => return Some(text.clone()),
            (KnownValue::Text(text), None) => return is_plain_word(text).then(|| text.clone()),
            (KnownValue::Text(text) | KnownValue::Wording(text), Some("quote")) => {
                return (!text.contains('`')).then(|| text.clone());
            }
            _ => {}
        }
        let number = self.number(name)?;
        if !(0.0..LARGEST_SHOWN).contains(&number) {
            return None;
        }
        let amount = |unit: &str| Amount {
            value: (number + 0.5) as u64,
            unit: unit.to_owned(),
        };
        match form {
            None => Some(((number + 0.5) as u64).to_string()),
            Some("tenths") => {
                let tenths = (number * 10.0 + 0.5) as u64;
                Some(format!("{}.{}", tenths / 10, tenths % 10))
            }
            Some("duration") => Some(amounts::for_people(&amount(SECONDS))),
            Some("size") => Some(amounts::for_people(&amount(BYTES))),
            Some("longer") => amounts::more(&amount(SECONDS)),
            Some("larger") => amounts::more(&amount(BYTES)),
            Some(_) => None,
        }
    }
}

/// Reads digits, which a point and more digits may follow.
fn decimal(text: &str) -> Option<f64> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if !text.splitn(2, '.').all(is_digits) {
        return None;
    }
    text.parse().ok()
}

/// Reads `MM:SS`, `H:MM:SS` or `D-HH:MM:SS` as seconds.
fn clock(text: &str) -> Option<f64> {
    let (days, time) = text.split_once('-').unwrap_or(("0", text));
    if !time.contains(':') {
        return None;
    }
    let mut seconds = 0.0;
    for part in time.splitn(3, ':') {
        seconds = seconds * 60.0 + decimal(part)?;
    }
    Some(decimal(days)? * 86_400.0 + seconds)
}
