//! Looks for the pack's signs, in the log's lines and in what is already known.

use super::values::{KnownValue, KnownValues};
use crate::explain::traces::{FrameFields, TraceRegexes};
use crate::observe::ExcerptLine;
use crate::pack::format::context::Sign;

/// The first lines of a log, and then those around the lead. No line is there twice.
pub(super) struct LeadLines {
    pub(super) lines: Vec<ExcerptLine>,
    /// The index of the first of the lines around the lead.
    pub(super) near: usize,
    /// The index of the lead's first line.
    pub(super) lead: usize,
}

impl LeadLines {
    /// The lead's first line, and those near it that stand above it.
    pub(super) fn above(&self) -> &[ExcerptLine] {
        &self.lines[self.near..=self.lead]
    }

    fn named(&self, name: &str) -> Option<&[ExcerptLine]> {
        match name {
            "above" => Some(self.above()),
            "before" => Some(&self.lines[..=self.lead]),
            "below" => Some(&self.lines[self.lead..]),
            "log" => Some(&self.lines),
            _ => None,
        }
    }
}

/// Gives a sign's name and captures their values, if the sign is there.
pub(super) fn look_for(
    sign: &Sign,
    regexes: &TraceRegexes,
    lines: &LeadLines,
    values: &mut KnownValues,
) -> Option<()> {
    if !values.is_open(&sign.name, &sign.conditions) {
        return None;
    }
    let mut is_wording = false;
    let (number, fields) = match &sign.find {
        None => {
            let formula = sign.formula.as_deref().unwrap_or("1");
            (values.compute(formula)?, FrameFields::new())
        }
        Some(pattern) => match lines.named(&sign.within) {
            Some(lines) => search_lines(sign, regexes, lines, values)?,
            None => {
                is_wording = matches!(values.get(&sign.within)?, KnownValue::Wording(_));
                (1.0, regexes.search(pattern, values.text(&sign.within)?)?.1)
            }
        },
    };
    values.set(&sign.name, KnownValue::Number(number));
    for (name, text) in fields {
        if is_wording {
            values.set(&name, KnownValue::Wording(text));
        } else {
            values.set(&name, KnownValue::Text(text));
        }
    }
    Some(())
}

/// The number of the line that a sign picks, and its captures. Or the count of the lines that fit.
fn search_lines(
    sign: &Sign,
    regexes: &TraceRegexes,
    lines: &[ExcerptLine],
    values: &KnownValues,
) -> Option<(f64, FrameFields)> {
    let pattern = sign.find.as_ref()?;
    let since = match &sign.since {
        Some(name) => values.number(name)?,
        None => 0.0,
    };
    let until = match &sign.until {
        Some(name) => values.number(name)?,
        None => f64::INFINITY,
    };
    let wanted = match &sign.with {
        Some(name) => values.text(name)?,
        None => "",
    };
    let unwanted = match &sign.without {
        Some(name) => Some(values.text(name)?),
        None => None,
    };
    let mut found = lines.iter().filter_map(|line| {
        let number = line.number as f64;
        let is_allowed = since < number
            && number < until
            && line.text.contains(wanted)
            && !unwanted.is_some_and(|text| line.text.contains(text));
        if !is_allowed {
            return None;
        }
        Some((number, regexes.search(pattern, &line.text)?.1))
    });
    match sign.pick.as_deref() {
        None => found.next_back(),
        Some("first") => found.next(),
        Some("count") => Some((found.count() as f64, FrameFields::new())),
        Some(_) => None,
    }
}
