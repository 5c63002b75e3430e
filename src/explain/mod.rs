//! The last step of a scan. It answers: what can we add to the judge's report?
//!
//! Nothing here changes the verdict, which findings there are, or their order.
//!
//! | File | Adds |
//! |---|---|
//! | `amounts.rs` | The sizes and durations in a message |
//! | `sentences.rs` | What the captured values mean, and the action for this very message |
//! | `decision.rs`, `fingerprint.rs` | What a tool needs to retry a job, and to group failures |
//! | `guesses.rs` | The entries that are worded like an unknown line |
//! | `traces/` | Where in the user's own code the job ended |
//! | `context/` | How far the job had got, what else its log shows, and its id |

pub(crate) mod amounts;
pub(crate) mod context;
mod decision;
pub(crate) mod fingerprint;
mod guesses;
mod sentences;
#[cfg(test)]
mod tests;
mod traces;

use self::sentences::Values;
pub(crate) use self::traces::TraceRegexes;
use crate::judge::Judgement;
use crate::observe::{Observer, SignatureId};
use crate::pack::{Pack, Role};
use crate::report::{Finding, Report, Retry};

/// Completes the judge's report, except for its guesses.
pub(crate) fn explain(observer: &Observer, regexes: &TraceRegexes, judgement: Judgement) -> Report {
    let pack = observer.pack();
    let mut report = judgement.report;
    for (finding, signatures) in report.findings.iter_mut().zip(&judgement.signatures) {
        describe(pack, finding, signatures);
    }

    let mut lead = None;
    let mut findings = report.findings.iter().zip(&judgement.signatures);
    if let Some((finding, signatures)) = findings.find(|(finding, _)| finding.role != Role::Notice)
    {
        let (rule, signature) = signatures[0].look_up(pack);
        lead = Some((finding, rule));
        report.who = rule.who.clone();
        report.retry = decision::retry(signature);
        if report.retry == Retry::OtherNode {
            report.avoid_hosts = decision::hosts_to_avoid(finding, rule);
        }
    }
    report.fingerprint = fingerprint::fingerprint(lead, judgement.first_suspect.as_deref());

    let sites = &judgement.trace_sites;
    traces::add_where(observer, regexes, sites, &mut report);
    let signatures = &judgement.signatures;
    let other_log = judgement.other_log.as_ref();
    context::add_context(observer, regexes, sites, other_log, signatures, &mut report);
    report
}

/// Adds to a report the entries that are worded like the line that no entry explains.
pub(crate) fn add_guesses(pack: &Pack, report: &mut Report) {
    if let Some(suspect) = report.suspects.first() {
        report.guesses = guesses::guesses(&suspect.text, &pack.file.rules, &report.findings);
    }
}

/// Fills in the amounts and sentences of a finding's evidence, and its first hit's own action.
fn describe(pack: &Pack, finding: &mut Finding, signatures: &[SignatureId]) {
    for (index, (evidence, id)) in finding.evidence.iter_mut().zip(signatures).enumerate() {
        let (_, signature) = id.look_up(pack);
        evidence.amounts = amounts::read_all(signature, &evidence.captures, &pack.file.units);
        let values = Values {
            signature,
            evidence,
            tables: &pack.file.tables,
        };
        if index == 0
            && let Some(action) = values.action()
        {
            finding.action = action;
        }
        evidence.says = values.says();
    }
}
