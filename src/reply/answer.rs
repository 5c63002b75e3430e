//! Sorts a report's findings into the sections of a reply.

use std::collections::BTreeSet;

use crate::pack::Role;
use crate::pack::format::model::priority;
use crate::report::{Ending, EndingLine, Evidence, Finding, Guess, Report, Suspect};

/// The score that a suspect needs to be shown beside a reason. Weaker ones are only the lines that
/// happen to stand before it.
const LOWEST_SCORE_BESIDE_A_REASON: i32 = 5;
/// A shorter reason can be in another line by chance.
const SHORTEST_REPEATED_REASON: usize = 16;

/// A report's findings, arranged for reading. Each list keeps the report's order.
#[derive(Default)]
pub(super) struct Answer<'a> {
    /// The finding that says what happened. There is none if only notices matched, or nothing.
    pub(super) lead: Option<&'a Finding>,
    /// The symptoms, and the causes that the lead explains.
    pub(super) fallout: Vec<&'a Finding>,
    /// The causes that the lead does not explain.
    pub(super) other_causes: Vec<&'a Finding>,
    /// The findings with an error that the job went on after, each with the first such error.
    pub(super) survived: Vec<(&'a Finding, &'a Evidence)>,
    /// The same for the errors that a good run also printed.
    pub(super) in_baseline: Vec<(&'a Finding, &'a Evidence)>,
    /// The findings that are no errors.
    pub(super) notices: Vec<&'a Finding>,
    /// The suspects that are worth reading.
    pub(super) suspects: Vec<&'a Suspect>,
    /// The entries that are worded like the first suspect, if nothing else gives a reason.
    pub(super) guesses: &'a [Guess],
    /// The last lines of the logs, from where the lead's own lines stop.
    pub(super) endings: Vec<Ending>,
    /// Whether the lead's lines are the last of their log.
    pub(super) lead_is_last: bool,
}

impl<'a> Answer<'a> {
    pub(super) fn of(report: &'a Report) -> Self {
        let mut answer = Self::default();
        let mut noted_lines = BTreeSet::new();
        for finding in &report.findings {
            // Several entries can match one line. The first says most, so the line is noted once.
            if let Some(evidence) = finding.evidence.iter().find(|evidence| evidence.survived)
                && noted_lines.insert((&evidence.file, evidence.line))
            {
                if evidence.in_baseline {
                    answer.in_baseline.push((finding, evidence));
                } else {
                    answer.survived.push((finding, evidence));
                }
            }
            if finding.survived {
                continue;
            }
            if finding.role == Role::Notice {
                answer.notices.push(finding);
                continue;
            }
            match answer.lead {
                None => answer.lead = Some(finding),
                // The sentence about the facts already says this.
                Some(_) if only_repeats_a_fact(finding) => {}
                Some(lead) if only_repeats_the_lead(finding, lead) => {}
                Some(lead) if is_fallout(finding, lead) => answer.fallout.push(finding),
                Some(_) => answer.other_causes.push(finding),
            }
        }
        if let Some(lead) = answer.lead {
            // The lead's count already says that its message came several times.
            let message = &lead.evidence[0].matched;
            answer
                .survived
                .retain(|(_, error)| error.matched != *message);
        }
        answer.add_suspects(report);
        answer.add_endings(report);
        answer
    }

    fn add_suspects(&mut self, report: &'a Report) {
        // The lines before a stop show only what the job was doing when it came.
        let needs_wording = self.has_a_reason() || report.was_stopped;
        for (index, suspect) in report.suspects.iter().enumerate() {
            let is_strong = suspect.score >= LOWEST_SCORE_BESIDE_A_REASON;
            let is_repeat = self.lead.is_some_and(|lead| repeats_reason(suspect, lead));
            if is_repeat || (needs_wording && !is_strong) {
                continue;
            }
            // Beside a reason, an entry that only shares some words would mislead.
            if index == 0 && is_strong && !needs_wording {
                self.guesses = &report.guesses;
            }
            self.suspects.push(suspect);
        }
    }

    fn add_endings(&mut self, report: &Report) {
        for ending in &report.endings {
            let mut ending = ending.clone();
            if let Some(lead) = self.lead {
                let evidence = &lead.evidence[0];
                self.lead_is_last |= ends_with(&ending, evidence);
                drop_cited_lines(&mut ending, evidence);
            }
            if !ending.lines.is_empty() {
                self.endings.push(ending);
            }
        }
    }

    /// Whether the lead says more than that something died.
    pub(super) fn has_a_reason(&self) -> bool {
        self.lead
            .is_some_and(|lead| lead.role == Role::Cause || lead.priority >= priority::EXCEPTION)
    }

    /// Returns the heading for `fallout`.
    pub(super) fn fallout_heading(&self) -> &'static str {
        if self
            .fallout
            .iter()
            .all(|finding| !finding.explained_by.is_empty())
        {
            "Likely fallout"
        } else {
            "Other symptoms"
        }
    }
}

fn only_repeats_a_fact(finding: &Finding) -> bool {
    finding.role == Role::Symptom && finding.evidence.iter().all(|each| each.fact.is_some())
}

fn is_fallout(finding: &Finding, lead: &Finding) -> bool {
    finding.role == Role::Symptom || finding.explained_by.contains(&lead.id)
}

/// Whether a log's last line is among the lines of some evidence.
fn ends_with(ending: &Ending, evidence: &Evidence) -> bool {
    let is_cited =
        |last: &EndingLine| last.line == evidence.end_line && evidence.text.ends_with(&last.text);
    ending.file == evidence.file && ending.lines.last().is_some_and(is_cited)
}

/// Removes the last line of an ending that some evidence shows too, and the lines before it.
fn drop_cited_lines(ending: &mut Ending, evidence: &Evidence) {
    if ending.file != evidence.file {
        return;
    }
    let message = evidence.whole.as_ref().unwrap_or(&evidence.text);
    let last_cited = ending
        .lines
        .iter()
        .rposition(|line| message.lines().any(|cited| cited == line.text));
    if let Some(index) = last_cited {
        ending.lines.drain(..=index);
    }
}

/// Whether a finding is only a more general name for the lead's own lines.
fn only_repeats_the_lead(finding: &Finding, lead: &Finding) -> bool {
    let own = &finding.evidence[0];
    let cited = &lead.evidence[0];
    let is_same_line = own.fact.is_none() && own.file == cited.file && own.text == cited.text;
    is_same_line && is_fallout(finding, lead) && finding.count <= lead.count
}

/// Whether a suspect has the words that follow the label of the lead's message.
fn repeats_reason(suspect: &Suspect, lead: &Finding) -> bool {
    let message = &lead.evidence[0].matched;
    message.split_once(": ").is_some_and(|(_, reason)| {
        reason.len() >= SHORTEST_REPEATED_REASON && suspect.text.contains(reason)
    })
}
