//! Decides where the stack trace that ended the job can be.

use std::collections::BTreeMap;

use super::findings::FiredRule;
use super::hit::Standing;
use super::standing::ended_well;
use crate::facts::Facts;
use crate::observe::{Excerpt, LogSummary, PAIR_OF_LOGS};
use crate::pack::Pack;
use crate::pack::format::judging::MessageKind;

/// How many of the first findings are searched for a trace.
const MOST_TRACED: usize = 3;

/// A message near which a trace can stand.
pub(crate) struct TraceSite {
    pub(crate) kind: SiteKind,
    /// The log's name.
    pub(crate) log: String,
    /// The lines around the message's first line.
    pub(crate) excerpt: Excerpt,
    /// How many lines the message has after its first.
    pub(crate) further_lines: usize,
}

/// Why a site was chosen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SiteKind {
    /// It is the leading finding's message.
    Lead,
    /// It is the leading finding's message, and says that the job was stopped. No trace is its own.
    Stop,
    /// It is another message at which the job stopped, such as the exception that the lead caused.
    Other,
    /// It is the end of a log.
    Tail,
}

/// The end of the log that does not hold the leading message, if the job has a pair of logs.
pub(super) fn other_log(
    fired: &[FiredRule],
    last_lines: BTreeMap<usize, Excerpt>,
    logs: &BTreeMap<usize, LogSummary>,
) -> Option<TraceSite> {
    if logs.len() != PAIR_OF_LOGS {
        return None;
    }
    let lead = fired.first()?.first_hit().position.file;
    let (index, excerpt) = last_lines.into_iter().find(|&(index, _)| index != lead)?;
    Some(TraceSite {
        kind: SiteKind::Tail,
        log: logs.get(&index)?.name.clone(),
        excerpt,
        further_lines: 0,
    })
}

/// The sites, best first. A job that was stopped from outside has only that message.
pub(super) fn choose(
    pack: &Pack,
    fired: &[FiredRule],
    tail: Option<(usize, Excerpt)>,
    logs: &BTreeMap<usize, LogSummary>,
    facts: &Facts,
) -> Vec<TraceSite> {
    let mut sites = Vec::new();
    for (index, rule) in fired.iter().take(MOST_TRACED).enumerate() {
        let hit = rule.first_hit();
        let is_lead = index == 0 && hit.is_witness();
        let kind = match (is_lead, hit.is(MessageKind::Stop)) {
            (true, true) => SiteKind::Stop,
            (true, false) => SiteKind::Lead,
            (false, false) if hit.standing == Standing::Final => SiteKind::Other,
            (false, _) => continue,
        };
        if let Some(excerpt) = &hit.excerpt {
            sites.push(TraceSite {
                kind,
                log: hit.evidence.file.clone(),
                excerpt: excerpt.clone(),
                further_lines: (hit.last_line - hit.position.line) as usize,
            });
        }
        if kind == SiteKind::Stop {
            return sites;
        }
    }
    let judging = pack.file.judging.as_ref();
    if let Some((index, excerpt)) = tail
        && let Some(log) = logs.get(&index)
        && !judging.is_some_and(|judging| ended_well(judging, facts))
    {
        sites.push(TraceSite {
            kind: SiteKind::Tail,
            log: log.name.clone(),
            excerpt,
            further_lines: 0,
        });
    }
    sites
}
