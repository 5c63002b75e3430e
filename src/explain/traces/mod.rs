//! Finds where in the user's own code a job ended. `docs/traces.md` specifies it.
//!
//! The forms of traces are data in the pack. These files only interpret them.
//!
//! | File | Does |
//! |---|---|
//! | `regexes.rs` | Compiles the pack's regexes when they are first needed |
//! | `read.rs` | Turns lines into traces |
//! | `symbol.rs`, `owner.rs` | Find a function's name, and tell whose code it is |
//! | `choose.rs` | Picks the trace that belongs to a message, and the frame in it |
//! | `advice.rs` | Fits the action to the place where the error was raised |
//! | `command.rs` | Writes the command that finds a line which the log does not show |
//! | `message.rs` | Finds the other lines of a wrapped message |

mod advice;
mod choose;
mod command;
mod message;
mod owner;
mod read;
mod regexes;
mod symbol;

use self::choose::Chooser;
pub(super) use self::regexes::FrameFields;
pub(crate) use self::regexes::TraceRegexes;
use crate::judge::{SiteKind, TraceSite};
use crate::observe::Observer;
use crate::report::Report;

/// Adds to a report what the first site with a usable trace shows, and the lead's whole message.
pub(crate) fn add_where(
    observer: &Observer,
    regexes: &TraceRegexes,
    sites: &[TraceSite],
    report: &mut Report,
) {
    let Some(rules) = &observer.pack().file.traces else {
        return;
    };
    for site in sites.iter().filter(|site| site.kind != SiteKind::Stop) {
        let (lines, first) = observer.lines_of(&site.excerpt);
        let message = first..=(first + site.further_lines).min(lines.len() - 1);
        let reading = read::read(rules, regexes, &lines);
        if site.kind == SiteKind::Lead {
            let whole = message::whole(rules, regexes, &lines, &reading, message.clone());
            report.findings[0].evidence[0].whole = whole;
        }
        let chooser = Chooser {
            rules,
            regexes,
            lines: &lines,
            reading: &reading,
            message,
            kind: site.kind,
        };
        if let Some(origin) = chooser.origin() {
            let lead = &mut report.findings[0];
            if let Some(action) = advice::action_for(&rules.advice, regexes, lead, origin) {
                lead.action = action;
            }
        }
        report.location = chooser.location(&site.log);
        if report.location.as_ref().is_some_and(|at| at.line.is_some()) {
            for finding in &mut report.findings {
                finding.action = regexes.rewrite(&rules.needless, finding.action.clone(), "");
            }
            return;
        }
        report.where_command = chooser.command();
        if report.location.is_some() || report.where_command.is_some() {
            return;
        }
    }
}
