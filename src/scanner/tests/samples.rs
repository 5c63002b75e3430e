//! The samples of the built-in entries, and the changes that several tests make to them.

use std::sync::LazyLock;

use crate::pack_markdown::SampleKind;
use crate::project::{Location, Project};
use crate::report::{Finding, Report};

/// The text of each sample, after the id of the entry that it must rank first.
pub(super) static SAMPLES: LazyLock<Vec<(String, String)>> = LazyLock::new(load_samples);

fn load_samples() -> Vec<(String, String)> {
    let location = Location {
        folder: None,
        settings: "no settings".into(),
    };
    let project = Project::load(&location).unwrap();
    let mut samples = Vec::new();
    for entry in project.kb.entries.into_values() {
        if entry.withdrawn.is_some() {
            continue;
        }
        for sample in entry.body.samples {
            if sample.kind == SampleKind::Match {
                samples.push((entry.id.clone(), sample.text));
            }
        }
    }
    samples
}

/// The findings that compete for first place in a sample of the entry `id`, best first.
///
/// An error that the job went on after competes with no other entry.
pub(super) fn rivals<'a>(report: &'a Report, id: &'a str) -> impl Iterator<Item = &'a Finding> {
    let findings = report.findings.iter();
    findings.filter(move |finding| finding.id == id || !finding.survived)
}

/// A text with a label at the start of each line.
pub(super) fn labelled(text: &str, label: &str) -> String {
    text.lines()
        .map(|line| format!("{label}{line}\n"))
        .collect()
}

/// A text that is wrapped between words, as a mail program would do.
pub(super) fn wrapped(text: &str, width: usize) -> String {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}
