//! Says what else the log shows about a failure. `docs/context.md` specifies it.
//!
//! The forms of the lines and all the wording are data in the pack.
//!
//! | File | Does |
//! |---|---|
//! | `progress.rs` | Reads how far the work had got, from progress bars and counters |
//! | `times.rs` | Reads for how long a stopped job had been silent |
//! | `job_id.rs` | Finds the job's id, and puts it into commands |
//! | `number.rs` | Reads a captured number |
//! | `remark.rs` | Puts what they found into the pack's sentences |
//! | `signs.rs` | Looks for the other lines that the pack describes, such as a scheduler's accounting |
//! | `values.rs` | Holds their values, and works out conditions and formulas |
//! | `readings.rs` | Says what those values mean |

pub(crate) mod job_id;
mod number;
mod progress;
mod readings;
mod remark;
mod signs;
mod times;
mod values;

use self::remark::Remark;
use self::signs::LeadLines;
use self::values::{KnownValue, KnownValues};
use super::traces::TraceRegexes;
use crate::judge::{SiteKind, TraceSite};
use crate::observe::{ExcerptLine, Observer, SignatureId};
use crate::pack::format::context::ContextRules;
use crate::pack::format::judging::MessageKind;
use crate::pack::format::model::priority;
use crate::pack::{Pack, Role};
use crate::report::{Report, Retry};

/// How often the last line of output must repeat for a remark.
const FEWEST_REPEATS: usize = 40;

/// Adds the job's id to a report, and what the lines around its leading message show.
///
/// `signatures` has the signatures behind each finding's evidence.
pub(crate) fn add_context(
    observer: &Observer,
    regexes: &TraceRegexes,
    sites: &[TraceSite],
    other_log: Option<&TraceSite>,
    signatures: &[Vec<SignatureId>],
    report: &mut Report,
) {
    let pack = observer.pack();
    let Some(rules) = &pack.file.context else {
        return;
    };
    job_id::add(rules, regexes, report);

    let is_lead = |site: &&TraceSite| matches!(site.kind, SiteKind::Lead | SiteKind::Stop);
    let Some(site) = sites.first().filter(is_lead) else {
        return;
    };
    let lead_lines = lines_around(observer, site);
    let lines = lead_lines.above();
    let is_stop = site.kind == SiteKind::Stop || rules.also_stops.contains(&report.findings[0].id);
    let progress = progress::remark(rules, regexes, lines);
    let has_progress_remark = progress.is_some();
    let mut remarks = Vec::new();
    if site.kind == SiteKind::Stop {
        remarks.extend(earlier_error(pack, signatures, report));
    }
    if is_stop {
        remarks.extend(repeated_line(rules, regexes, &lines[..lines.len() - 1]));
        remarks.extend(progress);
        remarks.extend(times::remarks(rules, regexes, lines));
    } else {
        let is_for_stops = |remark: &Remark| rules.stop_only.iter().any(|name| name == remark.name);
        remarks.extend(progress.filter(|remark| !is_for_stops(remark)));
    }
    let mut values = readings::known_at_first(rules, regexes, is_stop, report);
    let needs_time = report.retry == Retry::MoreTime;
    let mut elsewhere = Vec::new();
    // After an error, a script can go on. The other log's end is then about a later command.
    if is_stop
        && !has_progress_remark
        && let Some(end) = other_log
        && !job_id::is_of_another_job(rules, regexes, report, &end.log)
        && let Some(file) = file_name(&end.log)
    {
        let lines = lines_around(observer, end);
        for sentence in progress_at_end(rules, regexes, &lines, values.clone(), needs_time) {
            let remark = Remark::new("other_log").text("file", file);
            elsewhere.extend(remark.text("sentence", sentence).sentence(rules, false));
            values.set("other_log", KnownValue::Text(file.to_owned()));
        }
    }

    readings::add_lead_lines(report, &mut values);
    readings::look_for_signs(rules, regexes, &lead_lines, &remarks, &mut values);
    let said = readings::apply(rules.readings.iter(), &mut remarks, &mut values);
    if let Some(action) = said.action {
        report.findings[0].action = action;
    }
    for remark in remarks {
        report.context.extend(remark.sentence(rules, needs_time));
    }
    report.context.extend(said.sentences);
    let has_value = |name: &String| values.get(name).is_some();
    if !rules.progress_readings.iter().any(has_value) {
        report.context.extend(elsewhere);
    }
}

/// The sentences about progress for the last lines of a log.
fn progress_at_end(
    rules: &ContextRules,
    regexes: &TraceRegexes,
    lines: &LeadLines,
    mut values: KnownValues,
    needs_time: bool,
) -> Vec<String> {
    let last_line = lines.lines[lines.lead].number;
    values.set("line", KnownValue::Number(last_line as f64));
    let mut remarks = Vec::from_iter(progress::remark(rules, regexes, lines.above()));
    readings::look_for_signs(rules, regexes, lines, &remarks, &mut values);
    let about_progress =
        (rules.readings.iter()).filter(|reading| rules.progress_readings.contains(&reading.name));
    let said = readings::apply(about_progress, &mut remarks, &mut values);

    let mut sentences = Vec::new();
    for remark in remarks {
        sentences.extend(remark.sentence(rules, needs_time));
    }
    sentences.extend(said.sentences);
    sentences
}

/// A log's name without its folder, unless it could end a code span or control a terminal.
fn file_name(log: &str) -> Option<&str> {
    let file = log.rsplit(['/', '\\']).next()?;
    let is_unsafe = |character: char| character == '`' || character.is_control();
    (!file.contains(is_unsafe)).then_some(file)
}

fn lines_around(observer: &Observer, site: &TraceSite) -> LeadLines {
    let mut lines = observer.head_of(&site.excerpt);
    let near = lines.len();
    let (around, centre) = observer.lines_of(&site.excerpt);
    lines.extend(around);
    LeadLines {
        lines,
        near,
        lead: near + centre,
    }
}

/// The best error with a reason that stands before a stop in its log, and that was not survived.
fn earlier_error(pack: &Pack, signatures: &[Vec<SignatureId>], report: &Report) -> Option<Remark> {
    let stop = &report.findings[0].evidence[0];
    for (finding, ids) in report.findings.iter().zip(signatures).skip(1) {
        let evidence = &finding.evidence[0];
        let (_, signature) = ids[0].look_up(pack);
        let is_error = finding.role != Role::Notice
            && finding.priority >= priority::EXCEPTION
            && !signature.has_kind(MessageKind::Stop)
            && !signature.has_kind(MessageKind::Hint);
        if is_error && evidence.file == stop.file && evidence.end_line < stop.line {
            let remark = Remark::new("error")
                .text("line", evidence.line)
                .text("title", &finding.title)
                .text("action", &finding.action);
            return Some(remark);
        }
    }
    None
}

/// Says so if the output ends with one line, printed over and over.
fn repeated_line(
    rules: &ContextRules,
    regexes: &TraceRegexes,
    lines: &[ExcerptLine],
) -> Option<Remark> {
    let is_output = |line: &&ExcerptLine| !regexes.matches(&rules.not_output, &line.text);
    let mut output = lines.iter().rev().filter(is_output);
    let last = output.next()?;
    let count = 1 + output.take_while(|line| line.text == last.text).count();
    let remark = Remark::new("repeated").text("line", last.number);
    (count >= FEWEST_REPEATS).then(|| remark.text("count", count))
}
