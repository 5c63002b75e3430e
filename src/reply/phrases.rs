//! The wording that the terminal's reply and the ticket's reply share. All of it is plain text.

use std::cmp::Reverse;

use super::hosts;
use crate::facts::Facts;
use crate::pack::Role;
use crate::pack::format::judging::fact_name::{EXIT_STATUS, REASON, SIGNAL, STATE};
use crate::pack::format::model::priority;
use crate::report::{
    Comparison, Ending, Evidence, Files, Finding, NewLine, Report, Suspect, Verdict,
};
use crate::terminal::clipped;

pub(super) const CONTEXT_HEADING: &str = "Also in the log";
pub(super) const STACKS_HEADING: &str = "What the stacks show";
pub(super) const SUSPECTS_HEADING: &str = "Suspect lines, which no entry explains";
pub(super) const GUESSES_HEADING: &str = "Guesses, by wording alone";
pub(super) const OTHER_CAUSES_HEADING: &str = "Also found";
pub(super) const BASELINE_HEADING: &str = "Errors that the good run also printed";
pub(super) const SURVIVED_HEADING: &str = "Errors that the job went on after";

/// The most characters that are quoted from one line of a log.
const MAX_QUOTE_CHARS: usize = 400;
/// The most characters that one word keeps in a line that is too long to quote.
const MAX_WORD_CHARS: usize = 80;
/// The same for a line of a log's ending, which is shown only for orientation.
const MAX_ENDING_CHARS: usize = 200;
/// The most characters in a list of ranks or hosts.
const MAX_LIST_CHARS: usize = 200;

/// A sentence with fewer characters of its own, such as "The path is …", explains nothing.
const SHORTEST_EXPLANATION: usize = 24;
/// How often a message must occur before the reply says that it repeats.
const MANY_REPEATS: u64 = 100;

/// Returns the line that opens a reply. Its first word claims no more than is known.
pub(super) fn headline(lead: &Finding, title: &str) -> String {
    let label = match lead.role {
        Role::Cause if lead.priority >= priority::SPECIFIC => "Cause",
        Role::Cause => "Broad cause",
        _ => "Symptom",
    };
    format!("{label}: {title}")
}

/// Returns the line that opens a reply without a failure. It says nothing of what was not read.
pub(super) fn no_match(files: &Files) -> &'static str {
    if files.skipped == 0 && files.unreadable.is_empty() {
        "No known failure matches."
    } else {
        "No known failure matches in what was read, but not everything was read."
    }
}

/// Returns the sentence that opens the reply about a Slurm job that waits, runs or ended well.
pub(super) fn slurm_headline(report: &Report) -> Option<&str> {
    report.slurm.as_ref()?.headline.as_deref()
}

/// Returns the sentence that says what limits the answer, if anything does.
pub(super) fn caveat(report: &Report) -> Option<&'static str> {
    match report.verdict {
        Verdict::NoMatch if report.suspects.is_empty() => {
            Some("That does not show that the job succeeded.")
        }
        Verdict::NoMatch => None,
        // An exception or a stop speaks for itself, and its advice often names the cause.
        Verdict::SymptomsOnly if report.was_stopped => None,
        Verdict::SymptomsOnly if report.findings.first()?.priority >= priority::EXCEPTION => None,
        Verdict::SymptomsOnly => Some("No entry names the cause of this."),
        _ => caveat_of_cause(report.findings.first()?),
    }
}

fn caveat_of_cause(cause: &Finding) -> Option<&'static str> {
    match cause.certainty.as_deref()? {
        "likely" => Some("This explanation is likely, not established."),
        // The entry for a banner does not know all of its reasons, but it may explain this one.
        "unknown" if cause.evidence[0].says.is_none() => Some("What led to this is not known."),
        _ => None,
    }
}

/// Returns the sentence about the one rank that ended differently, if there is such a rank.
pub(super) fn odd_rank(report: &Report) -> Option<String> {
    // The stacks have their own words for a rank that has not ended.
    let rank = report.odd_rank.filter(|_| report.stacks.is_none())?;
    Some(format!(
        "The odd one out is rank {rank}: it did not end as the others did, \
         so read its output first."
    ))
}

/// Returns what the stack dumps show, unless the leading finding says it.
pub(super) fn stacks(report: &Report) -> Option<String> {
    let stacks = report.stacks.as_ref()?;
    (!stacks.is_in_lead).then(|| stacks.text())
}

/// Returns the sentence about the error that repeats most often, if one repeats very often.
pub(super) fn repeats(report: &Report) -> Option<String> {
    let errors = report.findings.iter().filter(|finding| {
        // A message that each of many ranks prints once does not repeat.
        finding.ranks.is_none() && (finding.survived || finding.role == Role::Cause)
    });
    let most = errors.min_by_key(|finding| Reverse(finding.count))?;
    let Finding { title, count, .. } = most;
    (*count >= MANY_REPEATS).then(|| format!("One error repeats {count} times: {title}."))
}

/// Returns the sentence about what the caller knew, if it knew anything.
pub(super) fn facts(facts: &Facts) -> Option<String> {
    if facts.state.as_deref() == Some("PENDING") {
        // The sentence stands under "How it ended".
        return None;
    }
    let mut known = Vec::new();
    for name in [STATE, REASON, EXIT_STATUS, SIGNAL] {
        if let Some(value) = facts.text_of(name) {
            known.push(format!("{} {value}", name.replace('_', " ")));
        }
    }
    (!known.is_empty()).then(|| format!("Known about the job: {}.", known.join(", ")))
}

/// Returns the heading for the lines that a good run did not print.
pub(super) fn new_lines_heading(comparison: &Comparison) -> String {
    let heading = "Lines that the good run did not print";
    match comparison.new_count {
        0 => format!("{heading}: none, apart from their numbers."),
        count if count == comparison.new_lines.len() as u64 => format!("{heading}:"),
        count => format!("{heading} (the first and the last of {count}):"),
    }
}

/// Returns a line that a good run did not print, as it is quoted.
pub(super) fn quote_new_line(new: &NewLine) -> String {
    format!(
        "{}:{}: {}",
        new.file,
        new.line,
        clipped(new.text.trim(), MAX_ENDING_CHARS)
    )
}

/// Returns a log's last lines as they are quoted.
pub(super) fn quote_ending(ending: &Ending) -> String {
    let mut lines = Vec::new();
    for line in &ending.lines {
        lines.push(clipped(&line.text, MAX_ENDING_CHARS));
    }
    lines.join("\n")
}

/// Returns the sentence about the captured values, unless it mostly repeats the quoted lines.
pub(super) fn says(evidence: &Evidence) -> Option<&str> {
    let sentence = evidence.says.as_deref()?;
    if let Some((label, value)) = sentence.split_once(": ")
        && label.ends_with(" says")
        && evidence.matched.ends_with(value)
    {
        return None;
    }
    let quote = quote(evidence);
    let repeats_quote = evidence.captures.values().any(|value| {
        let own_words = sentence.replacen(value, "", 1);
        quote.contains(value)
            && own_words.len() < sentence.len().min(SHORTEST_EXPLANATION)
            && value.len() > own_words.len()
    });
    (!repeats_quote).then_some(sentence)
}

/// Returns the lines of the log that matched. If one is too long, its long words are shortened.
/// If that is not enough, the quote starts at the match.
pub(super) fn quote(evidence: &Evidence) -> String {
    let text = &evidence.text;
    let shortened = with_short_words(text);
    for candidate in evidence.whole.iter().chain([text, &shortened]) {
        let mut lines = candidate.lines();
        if lines.all(|line| line.chars().count() <= MAX_QUOTE_CHARS) {
            return candidate.clone();
        }
    }
    let from_match = match start_of_match(evidence) {
        Some(start) => &text[start..],
        None => &evidence.matched,
    };
    format!("... {}", clipped(from_match, MAX_QUOTE_CHARS))
}

/// Leaves out the middle of each very long word, which is usually a path.
fn with_short_words(text: &str) -> String {
    let mut shortened = String::new();
    for word in text.split_inclusive([' ', '\n']) {
        let chars: Vec<char> = word.chars().collect();
        if chars.len() > MAX_WORD_CHARS {
            shortened.extend(&chars[..MAX_WORD_CHARS / 4]);
            shortened += "...";
            shortened.extend(&chars[chars.len() - MAX_WORD_CHARS / 2..]);
        } else {
            shortened += word;
        }
    }
    shortened
}

/// Finds where the match starts in the original text.
fn start_of_match(evidence: &Evidence) -> Option<usize> {
    if let Some(start) = evidence.text.find(&evidence.matched) {
        return Some(start);
    }
    // The match is normalised, so the original can differ from it. Two words are less likely to.
    let first_words: Vec<&str> = evidence.matched.split(' ').take(2).collect();
    evidence.text.find(&first_words.join(" "))
}

/// Returns a suspect line as it is quoted.
pub(super) fn quote_suspect(suspect: &Suspect) -> String {
    clipped(suspect.text.trim(), MAX_QUOTE_CHARS)
}

/// Says where some evidence is from: a line of a log, or a fact.
pub(super) fn origin(evidence: &Evidence) -> String {
    match &evidence.fact {
        Some(name) => format!("the job's {}", name.replace('_', " ")),
        None => format!("{}:{}", evidence.file, evidence.line),
    }
}

/// Says where a finding was first seen, and how widely: `job.err:7; 511 times; ranks 0-17,19-511`.
pub(super) fn whereabouts(finding: &Finding) -> String {
    let mut parts = vec![origin(&finding.evidence[0])];
    if finding.count > 1 {
        parts.push(format!("{} times", finding.count));
    }
    if let Some(ranks) = &finding.ranks {
        let noun = if ranks.contains([',', '-']) {
            "ranks"
        } else {
            "rank"
        };
        parts.push(format!("{noun} {}", clipped(ranks, MAX_LIST_CHARS)));
    }
    if !finding.hosts.is_empty() {
        let noun = if finding.hosts.len() > 1 {
            "hosts"
        } else {
            "host"
        };
        let list = hosts::compact(&finding.hosts);
        parts.push(format!("{noun} {}", clipped(&list, MAX_LIST_CHARS)));
    }
    parts.join("; ")
}
