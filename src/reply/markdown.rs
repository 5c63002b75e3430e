//! Writes a report as a reply that a support engineer can send as it is.
//!
//! It has the verdict, the message, the next step and the link. It leaves out fallout, and the
//! folders of the logs, which are the sender's own. Text from the log is put in code or is escaped,
//! so that it cannot become markup.

use std::path::Path;

use super::answer::Answer;
use super::files::{self, SKIPPED_HEADING, UNREADABLE_HEADING};
use super::location::{self, WHERE_HEADING, WherePart};
use super::phrases::{
    self, CONTEXT_HEADING, OTHER_CAUSES_HEADING, SURVIVED_HEADING, SUSPECTS_HEADING,
};
use super::slurm;
use crate::explain::context::job_id;
use crate::markdown::{code, escaped, fenced, prose};
use crate::pack::url::is_web_address;
use crate::report::slurm::SlurmSummary;
use crate::report::{Comparison, Ending, Evidence, Files, Finding, Report, Suspect};
use crate::terminal::{one_line, printable};

/// The most items in one list.
const MAX_LISTED: usize = 3;

/// What to ask for when the logs do not show the cause.
const WHAT_TO_COLLECT: &str = "\
To find the cause, please send:

- the job's id, and the job script
- the job's whole standard output and standard error, and any log that the program writes itself
- the scheduler's record. In Slurm: `sacct -j JOBID -o JobID,State,ExitCode,Elapsed,Timelimit,MaxRSS,ReqMem,NodeList`
- whether the same job has worked before, and what has changed since";

/// Writes the whole reply.
pub(crate) fn render(report: &Report) -> String {
    let report = &files::with_names(report, without_folders);
    let answer = Answer::of(report);
    let caveat = phrases::caveat(report).map(str::to_owned);
    let mut blocks = match (answer.lead, phrases::slurm_headline(report)) {
        (Some(lead), _) => lead_blocks(lead, caveat, report),
        (None, Some(headline)) => {
            let actions = answer.notices.iter().map(|notice| prose(&notice.action));
            [prose(headline)].into_iter().chain(actions).collect()
        }
        (None, None) => [format!("**{}**", phrases::no_match(&report.files))]
            .into_iter()
            .chain(caveat)
            .chain(where_blocks(report))
            .collect(),
    };
    if let Some(summary) = &report.slurm {
        blocks.splice(0..0, array_blocks(summary));
        let sentences: Vec<String> = slurm::sentences(summary)
            .iter()
            .map(|each| prose(each))
            .collect();
        blocks.push(format!(
            "{}:\n\n- {}",
            slurm::HEADING,
            sentences.join("\n- ")
        ));
    }
    blocks.extend(phrases::odd_rank(report));
    blocks.extend(phrases::repeats(report).map(|sentence| prose(&sentence)));
    if let Some(stacks) = phrases::stacks(report) {
        blocks.push(format!("{}: {}", phrases::STACKS_HEADING, prose(&stacks)));
    }
    blocks.extend(report.baseline.as_ref().map(new_lines));
    blocks.extend(suspect_lines(&answer.suspects));
    blocks.extend(answer.endings.iter().map(last_lines));
    blocks.extend(phrases::facts(&report.facts).map(|sentence| escaped(&sentence)));
    blocks.extend(other_causes(&answer.other_causes));
    blocks.extend(survived_lines(&answer.survived));
    if !answer.has_a_reason() && report.stacks.is_none() && report.slurm.is_none() {
        let id = report.job_id.as_deref().unwrap_or("JOBID");
        blocks.push(job_id::filled_in(WHAT_TO_COLLECT, id));
    }
    blocks.extend(unread_files(&report.files));
    printable(&(blocks.join("\n\n") + "\n"))
}

/// Returns the last part of a log's name, on one line.
fn without_folders(name: &str) -> String {
    match Path::new(name).file_name() {
        _ if name == "-" => "log".to_owned(),
        Some(last_part) => one_line(&last_part.to_string_lossy()),
        None => one_line(name),
    }
}

/// Writes the tasks of an array by their failures, if the report is about a whole array.
fn array_blocks(summary: &SlurmSummary) -> Vec<String> {
    let Some(array) = &summary.array else {
        return Vec::new();
    };
    let mut blocks = vec![format!("**{}**", escaped(&slurm::array_heading(array)))];
    for group in slurm::groups(array) {
        let mut item = format!("- {}.", prose(&group.heading));
        item.extend(group.line.map(|line| format!(" {}", code(&line))));
        item.extend(group.action.map(|action| format!(" {}", prose(&action))));
        blocks.push(item);
    }
    if let Some(command) = &array.command {
        let block = fenced("sh", command);
        blocks.push(format!("{}:\n\n{block}", slurm::RESUBMIT_HEADING));
    }
    blocks.push(escaped(&slurm::one_task(summary)));
    blocks
}

/// Writes the paragraphs about the leading finding: what it means, its lines, and what to do.
fn lead_blocks(finding: &Finding, caveat: Option<String>, report: &Report) -> Vec<String> {
    let evidence = &finding.evidence[0];
    let mut meaning = prose(&finding.summary);
    if let Some(caveat) = caveat {
        meaning += &format!(" {caveat}");
    }
    let mut blocks = vec![
        format!("**{}**", phrases::headline(finding, &prose(&finding.title))),
        meaning,
        format!("From {}:", code(&phrases::whereabouts(finding))),
        fenced("text", &phrases::quote(evidence)),
    ];
    blocks.extend(says(evidence));
    blocks.extend(where_blocks(report));
    if !report.context.is_empty() {
        let sentences = prose(&report.context.join(" "));
        blocks.push(format!("**{CONTEXT_HEADING}:** {sentences}"));
    }
    blocks.push(format!("**What to do:** {}", prose(&finding.action)));
    if let Some(note) = &finding.note {
        blocks.push(format!("**At this site:** {}", prose(note)));
    }
    let entry = linked(&format!("`{}`", finding.id), &finding.url);
    blocks.push(format!("Faultbook entry: {entry}"));
    blocks
}

/// Writes the paragraphs about where in the code the job ended, if the report has any.
fn where_blocks(report: &Report) -> Vec<String> {
    let mut blocks = Vec::new();
    for part in location::parts(report, code) {
        blocks.push(match part {
            WherePart::Sentence(text) if blocks.is_empty() => {
                format!("**{WHERE_HEADING}:** {text}")
            }
            WherePart::Sentence(text) => text,
            WherePart::Quote(text) => fenced("text", &text),
            WherePart::Command(text) => fenced("sh", &text),
        });
    }
    blocks
}

/// Writes the sentence that explains the captured values, if the signature has one.
fn says(evidence: &Evidence) -> Option<String> {
    let sentence = phrases::says(evidence)?;
    // A backtick in a captured value could end one of the sentence's code spans.
    if evidence.captures.values().any(|value| value.contains('`')) {
        Some(escaped(sentence))
    } else {
        Some(prose(sentence))
    }
}

/// Writes lines of the log under a heading, or nothing if there are none.
fn quoted(heading: &str, lines: &[String]) -> Option<String> {
    let block = fenced("text", &lines.join("\n"));
    (!lines.is_empty()).then(|| format!("{heading}:\n\n{block}"))
}

fn new_lines(comparison: &Comparison) -> String {
    let heading = phrases::new_lines_heading(comparison);
    let lines: Vec<String> = comparison
        .new_lines
        .iter()
        .map(phrases::quote_new_line)
        .collect();
    quoted(heading.trim_end_matches(':'), &lines).unwrap_or(heading)
}

fn suspect_lines(suspects: &[&Suspect]) -> Option<String> {
    let mut lines = Vec::new();
    for suspect in suspects {
        let quote = phrases::quote_suspect(suspect);
        lines.push(format!("{}:{}: {quote}", suspect.file, suspect.line));
    }
    quoted(SUSPECTS_HEADING, &lines)
}

fn last_lines(ending: &Ending) -> String {
    let block = fenced("text", &phrases::quote_ending(ending));
    format!("{} ends with:\n\n{block}", code(&ending.file))
}

fn survived_lines(errors: &[(&Finding, &Evidence)]) -> Option<String> {
    let mut lines = Vec::new();
    for (_, evidence) in errors.iter().take(MAX_LISTED) {
        lines.push(format!(
            "{}: {}",
            phrases::origin(evidence),
            phrases::quote(evidence)
        ));
    }
    quoted(SURVIVED_HEADING, &lines)
}

/// Lists the first few causes that the lead does not explain, or nothing if there are none.
fn other_causes(findings: &[&Finding]) -> Option<String> {
    let mut list = String::new();
    for finding in findings.iter().take(MAX_LISTED) {
        let title = linked(&finding.title, &finding.url);
        list += &format!("\n- {title} ({})", code(&phrases::whereabouts(finding)));
    }
    (!list.is_empty()).then(|| format!("{OTHER_CAUSES_HEADING}:\n{list}"))
}

/// Names the files that were not read, since the cause may be in one of them.
fn unread_files(files: &Files) -> Vec<String> {
    let mut blocks = Vec::new();
    let unreadable = files::unreadable(files, code, escaped);
    if !unreadable.is_empty() {
        let list = unreadable.join("\n- ");
        blocks.push(format!("{UNREADABLE_HEADING}:\n\n- {list}"));
    }
    if let Some(names) = files::skipped(files, code) {
        blocks.push(format!("{SKIPPED_HEADING}: {names}."));
    }
    blocks
}

/// Writes a link, or only its text if the reader of a ticket could not follow the address.
fn linked(text: &str, url: &str) -> String {
    if is_web_address(url) && !url.contains(['<', '>', '\n']) {
        format!("[{}](<{url}>)", prose(text))
    } else {
        prose(text)
    }
}
