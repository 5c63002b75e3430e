//! The fast scanner agrees with the plain one, wherever its blocks end and however many threads
//! share them.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use super::plain::{HitSummaries, HitSummary, PlainMatcher};
use super::samples::{SAMPLES, labelled, wrapped};
use crate::compiler::kb::compile::to_json;
use crate::facts::Facts;
use crate::input::{self, Log};
use crate::observe::Observer;
use crate::pack::{Pack, Role};
use crate::report::Report;
use crate::scanner::Scanner;
use crate::seeded;

/// What can stand where a message has a space.
const GAPS: [&[u8]; 12] = [
    b"  ",
    b"\t",
    b"\n",
    b" \r\n> 3: ",
    b"\n\n",
    b"\r",
    b"\x1b[0m ",
    b" \x1b",
    b"\0 \0",
    b"\xc2\xa0",
    b"\\n",
    b" \xff",
];

/// Messages in other languages, with and without foreign letters.
const TRANSLATED: [&str; 3] = [
    "job.sh: Zeile 3: widget: Kommando nicht gefunden.\n",
    "job.sh : ligne 1 : 29898 Processus arrêté      ./widget\n",
    "job.sh: 第 1 行：29910 段错误               ./widget\n",
];

/// A sample that is wrapped and labelled, and has other gaps in place of some of its spaces.
fn mangled_sample() -> impl Strategy<Value = Vec<u8>> {
    let widths = 20..200usize;
    let labels = select(&["", "> ", "[4] ", "[1,2]<stdout>:"]);
    let gaps = vec(prop::option::weighted(0.2, select(&GAPS)), 1..30);
    (any::<Index>(), widths, labels, gaps).prop_map(|(index, width, label, gaps)| {
        let (_, sample) = index.get(&SAMPLES);
        let text = labelled(&wrapped(sample, width), label);
        let mut bytes = Vec::new();
        for (word, gap) in text.split(' ').zip(gaps.iter().cycle()) {
            bytes.extend_from_slice(word.as_bytes());
            bytes.extend_from_slice(gap.unwrap_or(b" "));
        }
        bytes
    })
}

/// A sample many times over, each time with some other digits, so that answers are remembered.
fn flood() -> impl Strategy<Value = Vec<u8>> {
    (mangled_sample(), vec(0..10u8, 4..40)).prop_map(|(sample, shifts)| {
        let mut bytes = Vec::new();
        for shift in shifts {
            for &byte in &sample {
                if byte.is_ascii_digit() && shift < 5 {
                    bytes.push(b'0' + (byte - b'0' + shift) % 10);
                } else {
                    bytes.push(byte);
                }
            }
        }
        bytes
    })
}

/// The start of a line that is so long that a fold falls inside whatever comes next.
fn long_line_start() -> impl Strategy<Value = Vec<u8>> {
    (1900..2010usize, select(b"x \r"))
        .prop_map(|(length, byte)| [b"\n", &vec![byte; length][..], b" "].concat())
}

/// A log made of samples, ordinary output, long lines, an unknown error and random bytes.
fn log() -> impl Strategy<Value = Vec<u8>> {
    let part = prop_oneof![
        6 => mangled_sample(),
        2 => flood(),
        2 => (0..300usize).prop_map(|lines| b"step 1\n".repeat(lines)),
        1 => long_line_start(),
        1 => select(&TRANSLATED).prop_map(Vec::from),
        1 => Just(b"Fatal error:\n\nthe gizmo could not be opened\n".to_vec()),
        1 => vec(any::<u8>(), 0..40),
    ];
    vec(part, 1..8).prop_map(|parts| [b"start\n".to_vec(), parts.concat()].concat())
}

/// What the real observer finds, in the form that the plain matcher gives.
pub(super) fn fast_hits(observer: &Observer, log: &[u8]) -> HitSummaries {
    let observations = observer.observe(input::list([Log::reader("log", log)]), &Facts::new());
    let mut summaries = HitSummaries::new();
    for (id, hits) in observations.signatures {
        let kept = hits.kept.into_hits();
        let lines = kept
            .iter()
            .map(|hit| (hit.evidence.line, hit.evidence.end_line));
        let summary = HitSummary {
            count: hits.count,
            earliest: lines.collect(),
        };
        summaries.insert(id, summary);
    }
    summaries
}

/// Scans logs as the files of consecutive MPI ranks.
fn scan_as_ranks(scanner: &Scanner, logs: &[Vec<u8>]) -> Report {
    let mut named = Vec::new();
    for (rank, log) in logs.iter().enumerate() {
        named.push(Log::reader(format!("rsl.error.{rank:04}"), log.as_slice()));
    }
    scanner.scan(named)
}

#[test]
fn the_fast_matcher_agrees_with_the_plain_one() {
    // The plain matcher knows nothing of judging, so it is given the pack of an older consumer.
    let json = to_json(&Pack::builtin().file).replacen("\"judging\":", "\"ignored\":", 1);
    let pack = Pack::from_json(&json).unwrap();
    let plain = PlainMatcher::new(&pack);
    let observer = RefCell::new(Observer::new(pack));
    let inputs = (log(), 60..3000usize, 1..4usize);
    let mut runner = TestRunner::new(seeded::config(200));
    let outcome = runner.run(&inputs, |(log, block_size, threads)| {
        let mut observer = observer.borrow_mut();
        observer.block_size = block_size;
        observer.threads = threads;
        let text = String::from_utf8_lossy(&log);
        prop_assert_eq!(fast_hits(&observer, &log), plain.hits(&log), "{:?}", text);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_frame_is_found_at_the_edge_of_reach_whatever_the_blocks() {
    let library = "  File \"/usr/lib/python3.11/ast.py\", line 1, in visit\n";
    let mut scanner = Scanner::new(Pack::builtin());
    for (depth, line) in [(199, Some(7)), (201, None)] {
        for (filler, block_size) in [(0, 100), (199, 3000), (401, 700), (401, 1 << 20)] {
            let log = format!(
                "{}  File \"a.py\", line 7, in <module>\n{}ZeroDivisionError: division by zero\n{}",
                "step 1\n".repeat(filler),
                library.repeat(depth),
                "\n".repeat(filler),
            );
            scanner.observer.block_size = block_size;
            let report = scanner.scan([Log::reader("log", log.as_bytes())]);
            assert_eq!(report.location.and_then(|at| at.line), line);
        }
    }
}

#[test]
fn the_report_depends_on_neither_blocks_nor_threads() {
    // Without causes, the reports have suspects to compare too.
    let mut pack = Pack::builtin();
    pack.file.rules.retain(|rule| rule.role != Role::Cause);
    let usual = Scanner::new(pack.clone());
    let varied = RefCell::new(Scanner::new(pack));
    let inputs = (vec(log(), 1..5), 30..2000usize, 1..5usize);
    let mut runner = TestRunner::new(seeded::config(80));
    let outcome = runner.run(&inputs, |(logs, block_size, threads)| {
        let mut varied = varied.borrow_mut();
        varied.observer.block_size = block_size;
        varied.observer.threads = threads;
        prop_assert_eq!(scan_as_ranks(&varied, &logs), scan_as_ranks(&usual, &logs));
        Ok(())
    });
    outcome.unwrap();
}
