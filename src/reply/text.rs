//! Writes a report for a terminal: one answer in full, and the other findings in brief below it.

use clap::builder::styling::{AnsiColor, Style};

use super::answer::Answer;
use super::files::{self, SKIPPED_HEADING, UNREADABLE_HEADING};
use super::location::{self, WHERE_HEADING, WherePart};
use super::phrases::{
    self, BASELINE_HEADING, CONTEXT_HEADING, GUESSES_HEADING, OTHER_CAUSES_HEADING,
    SURVIVED_HEADING, SUSPECTS_HEADING,
};
use super::slurm;
use crate::pack::url::is_web_address;
use crate::report::slurm::SlurmSummary;
use crate::report::{Comparison, Ending, Evidence, Files, Finding, Guess, Report, Suspect};
use crate::terminal::{one_line, printable};

/// The column at which sentences are wrapped.
const WIDTH: usize = 100;
/// The most findings that are listed under one heading.
const MAX_LISTED: usize = 8;

const NO_BREAK_SPACE: &str = "\u{a0}";

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const ALARM: Style = AnsiColor::Red.on_default().bold();

/// Writes the whole reply, with colour codes. The caller strips them where they are not wanted.
pub(crate) fn render(report: &Report) -> String {
    let report = &files::with_names(report, one_line);
    let answer = Answer::of(report);
    let caveat = phrases::caveat(report);
    let mut reply = TerminalReply::default();
    if let Some(summary) = &report.slurm {
        reply.array(summary);
    }
    match (answer.lead, phrases::slurm_headline(report)) {
        (Some(lead), _) => reply.lead(lead, answer.lead_is_last, caveat),
        (None, Some(headline)) => reply.prose("", headline),
        (None, None) => reply.no_match(&report.files, caveat),
    }
    if let Some(summary) = &report.slurm {
        reply.heading(slurm::HEADING);
        for sentence in slurm::sentences(summary) {
            reply.prose("  ", &sentence);
        }
    }
    reply.location(report);
    reply.context(&report.context);
    if let Some(lead) = answer.lead {
        reply.action(lead);
    }
    for sentence in [phrases::odd_rank(report), phrases::repeats(report)]
        .into_iter()
        .flatten()
    {
        reply.empty_line();
        reply.prose("", &sentence);
    }
    if let Some(stacks) = phrases::stacks(report) {
        reply.heading(phrases::STACKS_HEADING);
        reply.prose("  ", &stacks);
    }
    if let Some(comparison) = &report.baseline {
        reply.new_lines(comparison);
    }
    reply.suspects(&answer.suspects);
    reply.guesses(answer.guesses);
    reply.endings(&answer.endings, phrases::facts(&report.facts));
    reply.findings(
        OTHER_CAUSES_HEADING,
        &answer.other_causes,
        ListDetail::Evidence,
    );
    reply.findings(
        answer.fallout_heading(),
        &answer.fallout,
        ListDetail::Whereabouts,
    );
    reply.survived(SURVIVED_HEADING, &answer.survived);
    reply.survived(BASELINE_HEADING, &answer.in_baseline);
    reply.findings(
        "Notices, which do not end a job",
        &answer.notices,
        ListDetail::Action,
    );
    reply.files(&report.files);
    reply.text
}

/// Says how many files were read and how many were not, unless there was simply one.
fn files_read(files: &Files) -> Option<String> {
    let mut not_read = String::new();
    if files.skipped > 0 {
        not_read += &format!(", {} skipped as not logs", files.skipped);
    }
    if !files.unreadable.is_empty() {
        not_read += &format!(", {} unreadable", files.unreadable.len());
    }
    if files.scanned == 1 && not_read.is_empty() {
        return None;
    }
    Some(format!("Files: {} scanned{not_read}.", files.scanned))
}

/// How much a list shows of each finding, below its title.
#[derive(Clone, Copy)]
enum ListDetail {
    /// Only where it was seen.
    Whereabouts,
    /// Also the lines that matched.
    Evidence,
    /// Also what to do.
    Action,
}

/// The reply as far as it has been written. Each method appends to it.
#[derive(Default)]
struct TerminalReply {
    text: String,
}

impl TerminalReply {
    /// Appends the leading finding: what it means, and its lines.
    fn lead(&mut self, finding: &Finding, is_last: bool, caveat: Option<&str>) {
        self.line(ALARM, "", &phrases::headline(finding, &finding.title));
        match caveat {
            Some(caveat) => self.prose("  ", &format!("{} {caveat}", finding.summary)),
            None => self.prose("  ", &finding.summary),
        }
        self.empty_line();
        let mut whereabouts = phrases::whereabouts(finding);
        if is_last {
            whereabouts += "; the log ends here";
        }
        self.evidence(&whereabouts, &finding.evidence[0], "  ");
    }

    /// Appends where in the code the job ended, if the report says so.
    fn location(&mut self, report: &Report) {
        let parts = location::parts(report, str::to_owned);
        if !parts.is_empty() {
            self.heading(WHERE_HEADING);
        }
        for part in parts {
            match part {
                WherePart::Sentence(text) => self.prose("  ", &text),
                WherePart::Quote(text) => self.line(PLAIN, "  | ", &text),
                WherePart::Command(text) => self.line(PLAIN, "    ", &text),
            }
        }
    }

    /// Appends what else the log shows.
    fn context(&mut self, sentences: &[String]) {
        if !sentences.is_empty() {
            self.heading(CONTEXT_HEADING);
        }
        for sentence in sentences {
            self.prose("  ", sentence);
        }
    }

    /// Appends what to do about the leading finding.
    fn action(&mut self, finding: &Finding) {
        self.heading("What to do");
        self.prose("  ", &finding.action);
        if let Some(note) = &finding.note {
            self.prose("  ", &format!("At this site: {note}"));
        }
        if is_web_address(&finding.url) {
            self.line(DIM, "  ", &format!("More: {}", finding.url));
        } else {
            self.line(DIM, "  ", &format!("More: faultbook show {}", finding.id));
        }
    }

    /// Appends the tasks of an array by their failures, if the report is about a whole array.
    fn array(&mut self, summary: &SlurmSummary) {
        let Some(array) = &summary.array else {
            return;
        };
        self.line(BOLD, "", &slurm::array_heading(array));
        for group in slurm::groups(array) {
            self.line(PLAIN, "  ", &group.heading);
            self.line(PLAIN, "    | ", &group.line.unwrap_or_default());
            self.prose("    ", &group.action.unwrap_or_default());
        }
        if let Some(command) = &array.command {
            self.heading(slurm::RESUBMIT_HEADING);
            self.line(PLAIN, "  ", command);
        }
        self.empty_line();
        self.line(DIM, "", &slurm::one_task(summary));
        self.empty_line();
    }

    fn no_match(&mut self, files: &Files, caveat: Option<&str>) {
        self.line(BOLD, "", phrases::no_match(files));
        if let Some(caveat) = caveat {
            self.prose("", caveat);
        }
    }

    /// Appends where a message was seen, its lines, and what their values mean.
    fn evidence(&mut self, whereabouts: &str, evidence: &Evidence, indent: &str) {
        self.line(DIM, indent, whereabouts);
        self.line(PLAIN, &format!("{indent}| "), &phrases::quote(evidence));
        if let Some(says) = phrases::says(evidence) {
            self.prose(indent, says);
        }
    }

    fn new_lines(&mut self, comparison: &Comparison) {
        self.empty_line();
        self.line(BOLD, "", &phrases::new_lines_heading(comparison));
        for new in &comparison.new_lines {
            self.line(PLAIN, "  ", &phrases::quote_new_line(new));
        }
    }

    fn suspects(&mut self, suspects: &[&Suspect]) {
        if suspects.is_empty() {
            return;
        }
        self.heading(SUSPECTS_HEADING);
        for suspect in suspects {
            self.line(DIM, "  ", &format!("{}:{}", suspect.file, suspect.line));
            self.line(PLAIN, "  | ", &phrases::quote_suspect(suspect));
        }
    }

    /// Appends the last lines of the logs, and the sentence about the facts.
    fn endings(&mut self, endings: &[Ending], facts: Option<String>) {
        if endings.is_empty() && facts.is_none() {
            return;
        }
        self.heading("How it ended");
        for ending in endings {
            self.line(
                DIM,
                "  ",
                &format!("{}:{}", ending.file, ending.lines[0].line),
            );
            self.line(PLAIN, "  | ", &phrases::quote_ending(ending));
        }
        if let Some(facts) = facts {
            self.prose("  ", &facts);
        }
    }

    /// Appends the errors that the job went on after, each with its line.
    fn survived(&mut self, heading: &str, errors: &[(&Finding, &Evidence)]) {
        if errors.is_empty() {
            return;
        }
        self.heading(heading);
        for (finding, evidence) in errors.iter().take(MAX_LISTED) {
            self.line(PLAIN, "  ", &format!("{} [{}]", finding.title, finding.id));
            let whereabouts = if finding.survived {
                phrases::whereabouts(finding)
            } else {
                phrases::origin(evidence)
            };
            self.evidence(&whereabouts, evidence, "    ");
        }
        self.remainder(errors.len());
    }

    fn guesses(&mut self, guesses: &[Guess]) {
        if guesses.is_empty() {
            return;
        }
        self.heading(GUESSES_HEADING);
        for guess in guesses {
            self.line(PLAIN, "  ", &format!("{} [{}]", guess.title, guess.id));
        }
    }

    /// Appends the first few findings under a heading, and the number of those that remain.
    fn findings(&mut self, heading: &str, findings: &[&Finding], detail: ListDetail) {
        if findings.is_empty() {
            return;
        }
        self.heading(heading);
        for finding in findings.iter().take(MAX_LISTED) {
            self.line(PLAIN, "  ", &format!("{} [{}]", finding.title, finding.id));
            let whereabouts = phrases::whereabouts(finding);
            match detail {
                ListDetail::Whereabouts => self.line(DIM, "    ", &whereabouts),
                ListDetail::Evidence => self.evidence(&whereabouts, &finding.evidence[0], "    "),
                ListDetail::Action => {
                    self.line(DIM, "    ", &whereabouts);
                    self.prose("    ", &finding.action);
                }
            }
        }
        self.remainder(findings.len());
    }

    /// Appends how many files were read, and names those that were not.
    fn files(&mut self, files: &Files) {
        let unreadable = files::unreadable(files, str::to_owned, one_line);
        if !unreadable.is_empty() {
            self.heading(UNREADABLE_HEADING);
            self.line(PLAIN, "  ", &unreadable.join("\n"));
        }
        if let Some(sentence) = files_read(files) {
            self.empty_line();
            self.line(DIM, "", &sentence);
        }
        if let Some(names) = files::skipped(files, str::to_owned) {
            self.line(DIM, "", &format!("{SKIPPED_HEADING}: {names}"));
        }
    }

    /// Appends how many items of a list of this length were left out, if any were.
    fn remainder(&mut self, length: usize) {
        if length > MAX_LISTED {
            let remaining = length - MAX_LISTED;
            self.line(
                DIM,
                "  ",
                &format!("and {remaining} more, which --json lists"),
            );
        }
    }

    fn heading(&mut self, text: &str) {
        self.empty_line();
        self.line(BOLD, "", &format!("{text}:"));
    }

    /// Appends sentences, wrapped between words, so that a path or an option stays whole.
    fn prose(&mut self, indent: &str, text: &str) {
        let options = textwrap::Options::new(WIDTH - indent.len())
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        // Every second piece is code, which stays on one line so that it can be copied.
        let mut pieces: Vec<String> = text.split('`').map(str::to_owned).collect();
        for code in pieces.iter_mut().skip(1).step_by(2) {
            *code = code.replace(' ', NO_BREAK_SPACE);
        }
        let wrapped = textwrap::fill(&pieces.join("`"), options);
        self.line(PLAIN, indent, &wrapped.replace(NO_BREAK_SPACE, " "));
    }

    /// Appends each line of a text, indented.
    ///
    /// All text passes through here, so none of it can carry a control character.
    fn line(&mut self, style: Style, indent: &str, text: &str) {
        for line in printable(text).lines() {
            self.text += &format!("{indent}{style}{}{style:#}\n", line.trim_end());
        }
    }

    fn empty_line(&mut self) {
        self.text.push('\n');
    }
}
