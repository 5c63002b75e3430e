//! Says where in the code a job ended, for both forms of the reply.

use crate::report::{CodeLocation, Report};
use crate::terminal::clipped;

pub(super) const WHERE_HEADING: &str = "Where in the code";

/// The most characters that are quoted from a line of source code or an error.
const MAX_SOURCE_CHARS: usize = 200;

/// One paragraph of the section.
pub(super) enum WherePart {
    Sentence(String),
    /// A line from the log.
    Quote(String),
    /// A command to paste. It must not be wrapped.
    Command(String),
}

/// The section's paragraphs. `code` marks a name from the log, so that it stays text.
pub(super) fn parts(report: &Report, code: fn(&str) -> String) -> Vec<WherePart> {
    let mut parts = Vec::new();
    if let Some(location) = &report.location {
        parts.push(WherePart::Sentence(frame(location, code)));
        parts.extend(location.source.as_deref().map(quote));
        // An error that ends with a colon has its message on later lines, and alone says nothing.
        if let Some(error) = &location.error
            && !error.ends_with(':')
        {
            parts.push(WherePart::Sentence("That trace ends with:".to_owned()));
            parts.push(quote(error));
        }
    }
    if let Some(command) = &report.where_command {
        parts.push(WherePart::Sentence(introduce(command)));
        parts.push(WherePart::Command(command.clone()));
    }
    parts
}

fn quote(text: &str) -> WherePart {
    WherePart::Quote(clipped(text, MAX_SOURCE_CHARS))
}

/// Writes, for example, "At fit.py:5, in read_table, which called load in json."
fn frame(location: &CodeLocation, code: fn(&str) -> String) -> String {
    let place = match (&location.file, location.line) {
        (Some(file), Some(line)) => Some(code(&format!("{file}:{line}"))),
        (file, _) => file.as_deref().map(code),
    };
    let mut sentence = match (place, location.function.as_deref().map(code)) {
        (Some(place), Some(function)) => format!("At {place}, in {function}"),
        (Some(place), None) => format!("At {place}"),
        (None, function) => format!("In {}", function.unwrap_or_default()),
    };
    match (&location.call, &location.library) {
        // The name of an internal function, such as `_call_impl`, would tell the user nothing.
        (Some(call), Some(library)) if call.starts_with(['_', '<']) => {
            sentence += &format!(", which called into {}", code(library));
        }
        (Some(call), Some(library)) => {
            sentence += &format!(", which called {} in {}", code(call), code(library));
        }
        (Some(call), None) => sentence += &format!(", which called {}", code(call)),
        (None, _) => {}
    }
    sentence.push('.');
    if location.unsure {
        sentence += " The trace does not show whether this function is yours or a package's.";
    }
    sentence
}

/// Says what a command is for, and which of its words the user must replace.
fn introduce(command: &str) -> String {
    let mut sentence = "The log does not show the line. If the program was built with -g, \
                        this command finds it. Run it in the job's folder."
        .to_owned();
    if command.split(' ').any(|word| word == "PROGRAM") {
        sentence += " Replace PROGRAM by the program's path.";
    }
    if command.ends_with(" core") {
        sentence += " The core file can have another name, such as core.1234.";
    }
    sentence
}
