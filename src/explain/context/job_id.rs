//! Finds the job's id in what a report cites, and puts it into the commands of the actions.

use std::collections::BTreeSet;

use crate::explain::traces::TraceRegexes;
use crate::pack::format::context::ContextRules;
use crate::report::Report;

/// Adds the id to a report and to its actions, if the report shows exactly one.
pub(super) fn add(rules: &ContextRules, regexes: &TraceRegexes, report: &mut Report) {
    report.job_id = only_id(rules, regexes, report);
    if let Some(id) = &report.job_id {
        for finding in &mut report.findings {
            finding.action = filled_in(&finding.action, id);
        }
    }
}

/// Replaces `JOBID` in each `sacct` command of a text.
///
/// Other commands keep it, because they are for another scheduler or for the job's next run.
pub(crate) fn filled_in(text: &str, id: &str) -> String {
    let mut pieces: Vec<String> = text.split('`').map(str::to_owned).collect();
    for code in pieces.iter_mut().skip(1).step_by(2) {
        if code.starts_with("sacct ") {
            *code = code.replace("JOBID", id);
        }
    }
    pieces.join("`")
}

/// Whether a log is likely not the standard output of the job whose message leads the report.
///
/// The scheduler's own messages go to standard error, so a log that has some is another run's.
pub(super) fn is_of_another_job(
    rules: &ContextRules,
    regexes: &TraceRegexes,
    report: &Report,
    log: &str,
) -> bool {
    let id_in = |name| regexes.groups(&rules.job_in_name, name)?.first().copied();
    let ids = id_in(log).zip(id_in(&report.findings[0].evidence[0].file));
    let mut cited = report.findings.iter().flat_map(|finding| &finding.evidence);
    ids.is_some_and(|(other, own)| other != own)
        || cited.any(|item| item.file == log && regexes.matches(&rules.job_in_message, &item.text))
}

/// The id that the cited lines give, or else the names of their logs. Several ids give none.
fn only_id(rules: &ContextRules, regexes: &TraceRegexes, report: &Report) -> Option<String> {
    let id_in = |regex, text| regexes.groups(regex, text)?.first().copied();
    let mut in_messages = BTreeSet::new();
    let mut in_names = BTreeSet::new();
    for evidence in report.findings.iter().flat_map(|finding| &finding.evidence) {
        in_messages.extend(id_in(&rules.job_in_message, &evidence.text));
        in_names.extend(id_in(&rules.job_in_name, &evidence.file));
    }
    for ending in &report.endings {
        in_names.extend(id_in(&rules.job_in_name, &ending.file));
    }
    let found = if in_messages.is_empty() {
        in_names
    } else {
        in_messages
    };
    let id = found.first().filter(|_| found.len() == 1)?;
    Some((*id).to_owned())
}
