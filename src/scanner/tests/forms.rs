//! A log gives the same first finding in every form in which it can arrive.

use std::io::Write;
use std::sync::LazyLock;

use flate2::{Compression, write::GzEncoder};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use super::samples::{SAMPLES, labelled, rivals, wrapped};
use crate::input::Log;
use crate::pack::Pack;
use crate::report::Report;
use crate::scanner::Scanner;

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| Scanner::new(Pack::builtin()));

/// The entry for an error line that no other entry knows.
const LAST_RESORT: &str = "program-error-before-abort";

/// What mail programs, launchers and loggers put at the start of a line, with the rank and the host
/// that it names.
#[rustfmt::skip]
const LABELS: [(&str, Option<&str>, Option<&str>); 35] = [
    ("> ", None, None),
    (">> ", None, None),
    ("> > ", None, None),
    (" 12: ", Some("12"), None),
    ("[7] ", Some("7"), None),
    ("[rank3]: ", Some("3"), None),
    // Open MPI 4, and then 5.
    ("[1,5]<stderr>:", Some("5"), None),
    ("Sat Jan 31 10:00:00 2026<stderr>:", None, None),
    ("Sat Jan  3 10:00:00 2026[1,5]<stderr>:", Some("5"), None),
    ("[prterun-node01-4242@1,5]<stderr>: ", Some("5"), None),
    ("[1,5][node01:4242]<stderr>: ", Some("5"), Some("node01")),
    ("[5]<stdout>: ", Some("5"), None),
    ("[Sat Jan 31 10:00:00 2026]<stderr>: ", None, None),
    ("[Sat Jan 31 10:00:00 2026][1,5]<stderr>: ", Some("5"), None),
    // Times, and syslog.
    ("2026-01-31T10:00:00.123Z ", None, None),
    ("[2026-01-31 10:00:00] ", None, None),
    ("[ 1234.567890] ", None, None),
    ("2026-01-31T10:00:00,123456+01:00 ", None, None),
    ("Jan 31 10:00:00 node01 kernel: ", None, Some("node01")),
    ("2026-01-31T10:00:00.123456+01:00 alder kernel: ", None, Some("alder")),
    ("2026-01-31T10:00:00+0100 node01 slurmstepd[4242]: ", None, Some("node01")),
    ("2026-01-31T10:00:00.123456+01:00 node01 prolog: ", None, None),
    // PALS, and pdsh.
    ("x1000c0s1b0n0.hsn.example.org 5: ", Some("5"), Some("x1000c0s1b0n0.hsn.example.org")),
    ("node7: ", None, Some("node7")),
    ("tux042: ", None, Some("tux042")),
    ("r1i0n3: ", None, Some("r1i0n3")),
    ("192.0.2.7: ", None, Some("192.0.2.7")),
    // Ray.
    ("(pid=4242) ", None, None),
    ("(Map(fit) pid=4242, ip=192.0.2.7) ", None, Some("192.0.2.7")),
    ("(raylet, ip=192.0.2.7) ", None, Some("192.0.2.7")),
    // CRI, Docker Compose, and Flux.
    ("2026-01-31T10:00:00.123456789Z stderr F ", None, None),
    ("trainer-1  | ", None, None),
    ("trainer-1  | 2026-01-31T10:00:00.123456789Z ", None, None),
    ("12.480s: flux-shell[1]: ", None, None),
    ("12.480s: ", None, None),
];

fn scan(log: &[u8]) -> Report {
    SCANNER.scan([Log::reader("log", log)])
}

fn coloured(text: &str) -> String {
    text.replace("or", "o\x1b[1;31mr\x1b(B\x1b[m")
        .replace('\n', "\x1b[0m\n\x1b[K")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}"
        .encode_utf16()
        .chain(text.encode_utf16())
        .flat_map(bytes)
        .collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Changes to the text that leave its lines as they are.
const NOISES: [fn(&str) -> String; 6] = [
    coloured,
    |text| text.replace('e', "e\0"),
    |text| text.replace(' ', " \t "),
    |text| text.replace(' ', "\u{a0}"),
    |text| format!(" 10%|#    |\r 50%|#####|\r{text}"),
    |text| text.replace('\n', "\r\n"),
];

/// Ways to store a text as bytes.
const ENCODINGS: [fn(&str) -> Vec<u8>; 6] = [
    |text| text.into(),
    |text| format!("\u{feff}{text}").into(),
    |text| [b"\xe9\xff\xc3\r", text.as_bytes(), b"\n\xf0\x9f"].concat(),
    |text| utf16(text, u16::to_le_bytes),
    |text| utf16(text, u16::to_be_bytes),
    |text| gzipped(text.as_bytes()),
];

/// Describes the samples that no longer rank their entry first when they are put in this form.
///
/// `applies` chooses the entries to try, by id.
fn lost_in(form: impl Fn(&str) -> String, applies: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lost = Vec::new();
    for (id, text) in SAMPLES.iter() {
        if !applies(id) {
            continue;
        }
        let changed = form(text);
        let report = scan(changed.as_bytes());
        let mut ids = rivals(&report, id).map(|finding| &finding.id);
        // Wrapping can move a word such as "Error:" to the start of a line, where it is a hint.
        let first = ids.find(|&found| found == id || found != LAST_RESORT);
        if first != Some(id) {
            lost.push(format!("{id} gives {first:?} on:\n{changed}"));
        }
    }
    lost
}

/// Whether none of a rule's signatures is tied to the start or end of a line.
///
/// A signature that is tied to one need not survive a change to where the lines end.
fn has_no_anchor(id: &str) -> bool {
    let rules = &SCANNER.pack().file.rules;
    let rule = rules.iter().find(|rule| rule.id == id).unwrap();
    !rule
        .signatures
        .iter()
        .any(|signature| is_anchored(&signature.pattern.regex))
}

fn is_anchored(regex: &str) -> bool {
    regex.contains(r"(?:^|\t)") || regex.replace(r"\$", "").contains('$')
}

#[track_caller]
fn assert_none(lost: &[String]) {
    assert!(
        lost.is_empty(),
        "{} samples:\n{}",
        lost.len(),
        lost.join("\n")
    );
}

#[test]
fn every_sample_survives_being_quoted_and_labelled() {
    assert_none(&lost_in(|text| labelled(text, "> 12: "), |_| true));
}

#[test]
fn a_label_gives_its_rank_and_its_host() {
    for (label, rank, host) in LABELS {
        // This message counts only if it is the whole content of its line.
        let report = scan(labelled("Killed", label).as_bytes());
        let finding = report.findings.first().expect(label);
        assert_eq!(finding.ranks.as_deref(), rank, "{label}");
        assert_eq!(finding.hosts, Vec::from_iter(host), "{label}");
    }
}

#[test]
fn the_name_of_a_program_or_a_device_is_no_host() {
    let names = "python3 python3.11 python311 mpif90 g09 g16 bowtie2 gcc-12 mlx5_0 sha256 hdf5";
    for name in names.split(' ') {
        let report = scan(format!("{name}: Killed\n").as_bytes());
        assert_eq!(report.findings[0].hosts, [""; 0], "{name}");
    }
}

#[test]
fn two_words_after_a_time_are_no_host_and_tag() {
    let report = scan(b"2026-01-31T10:00:00.123+01:00 Fatal error: the widget jammed\n");
    let evidence = &report.findings[0].evidence[0];
    assert_eq!(evidence.matched, "Fatal error: the widget jammed");
}

#[test]
fn every_sample_survives_being_wrapped_and_quoted() {
    assert_none(&lost_in(
        |text| labelled(&wrapped(text, 72), "> "),
        has_no_anchor,
    ));
}

#[test]
fn every_sample_survives_being_put_on_one_line() {
    assert_none(&lost_in(|text| text.replace('\n', " "), has_no_anchor));
}

proptest! {
    #![proptest_config(crate::seeded::config(600))]

    #[test]
    fn labels_noise_and_encodings_keep_the_finding_and_its_line(
        sample in any::<Index>(),
        labels in subsequence(&LABELS, 0..3),
        noises in subsequence(&NOISES, 0..4),
        encode in select(&ENCODINGS),
    ) {
        let (id, text) = sample.get(&SAMPLES);
        let label: String = labels.iter().map(|(label, _, _)| *label).collect();
        let mut noisy = labelled(text, &label);
        for add_noise in noises {
            noisy = add_noise(&noisy);
        }
        let clean = scan(text.as_bytes());
        let changed = scan(&encode(&noisy));

        let first_id = rivals(&changed, id).next().map(|finding| &finding.id);
        prop_assert_eq!(first_id, Some(id), "{:?}", noisy);
        let line = changed.findings[0].evidence[0].line;
        prop_assert_eq!(line, clean.findings[0].evidence[0].line, "{:?}", noisy);
    }
}
