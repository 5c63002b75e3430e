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
    let sentences = readings::apply(rules, regexes, &lead_lines, is_stop, &mut remarks, report);
    let needs_time = report.retry == Retry::MoreTime;
    for remark in remarks {
        report.context.extend(remark.sentence(rules, needs_time));
    }
    report.context.extend(sentences);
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
