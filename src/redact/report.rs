//! Redacts the result of a scan.

use super::redactor::Redactor;
use crate::pack::Pack;
use crate::pack::format::model::capture_kind;
use crate::report::{Finding, Report};

/// Masks all in a report that came from the logs.
///
/// `pack` holds the rules that made the report, and `own_name` names the user who runs the scan.
pub(crate) fn redact_report(report: &mut Report, pack: &Pack, own_name: Option<&str>) {
    let mut redactor = Redactor::default();
    if let Some(name) = own_name {
        redactor.learn_user(name);
    }
    for finding in &report.findings {
        learn_from_finding(&mut redactor, finding, pack);
    }
    if let Some(summary) = &report.slurm {
        redactor.learn_user(summary.user.as_deref().unwrap_or_default());
        for node in &summary.nodes {
            redactor.learn_host(node);
        }
    }
    let texts = texts_from_logs(report);
    for text in &texts {
        redactor.learn(text);
    }
    for text in texts {
        *text = redactor.mask(text);
    }
    // An action is the pack's text, but it can quote any part of a log.
    for finding in &mut report.findings {
        finding.action = redactor.mask(&finding.action);
    }
}

/// Learns the hosts and users that the scanner has already picked out of the logs for a finding.
fn learn_from_finding(redactor: &mut Redactor, finding: &Finding, pack: &Pack) {
    for host in &finding.hosts {
        redactor.learn_host(host);
    }
    redactor.learn_secrets_and_people(&finding.action);
    let rule = pack.rule(&finding.id);
    for evidence in &finding.evidence {
        for (name, value) in &evidence.captures {
            match rule.and_then(|rule| rule.capture_kind(name)) {
                Some(capture_kind::HOST | capture_kind::PEER) => redactor.learn_host(value),
                Some(capture_kind::USER) => redactor.learn_user(value),
                _ => {}
            }
        }
    }
}

/// Returns every text in a report that came from the logs or their names, and not from the pack.
fn texts_from_logs(report: &mut Report) -> Vec<&mut String> {
    let mut texts = Vec::new();
    for finding in &mut report.findings {
        texts.extend(&mut finding.hosts);
        for evidence in &mut finding.evidence {
            texts.push(&mut evidence.file);
            texts.push(&mut evidence.text);
            texts.extend(&mut evidence.whole);
            texts.push(&mut evidence.matched);
            texts.extend(evidence.captures.values_mut());
            texts.extend(&mut evidence.says);
        }
    }
    if let Some(location) = &mut report.location {
        texts.push(&mut location.log);
        for text in [
            &mut location.function,
            &mut location.file,
            &mut location.path,
            &mut location.source,
            &mut location.call,
            &mut location.library,
            &mut location.error,
        ] {
            texts.extend(text);
        }
    }
    texts.extend(&mut report.where_command);
    texts.extend(&mut report.context);
    for suspect in &mut report.suspects {
        texts.push(&mut suspect.file);
        texts.push(&mut suspect.text);
    }
    for ending in &mut report.endings {
        texts.push(&mut ending.file);
        texts.extend(ending.lines.iter_mut().map(|line| &mut line.text));
    }
    for new in report
        .baseline
        .iter_mut()
        .flat_map(|comparison| &mut comparison.new_lines)
    {
        texts.push(&mut new.file);
        texts.push(&mut new.text);
    }
    texts.extend(&mut report.avoid_hosts);
    if let Some(summary) = &mut report.slurm {
        texts.extend(summary.texts_mut());
    }
    if let Some(stacks) = &mut report.stacks {
        texts.extend(stacks.texts_mut());
    }
    texts.extend(&mut report.files.skipped_names);
    for unreadable in &mut report.files.unreadable {
        texts.push(&mut unreadable.file);
    }
    texts
}
