//! A log gives the same first finding however it is packed, and no damage makes the scanner panic.
//!
//! `PROPTEST_CASES=100000 cargo test --lib damaged` tries many more kinds of damage.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::samples::{SAMPLES, rivals};
use crate::input::Log;
use crate::input::tests::packers::{Layer, TextForm};
use crate::pack::Pack;
use crate::report::Report;
use crate::scanner::Scanner;

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| Scanner::new(Pack::builtin()));

/// The logs of the cases for stack traces.
static TRACES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let source = include_str!("../../conformance/trace_cases.toml");
    let cases: toml::Table = toml::from_str(source).unwrap();
    let logs = cases.values().filter_map(|case| case.get("log")?.as_str());
    logs.map(str::to_owned).collect()
});

fn scan(log: &[u8]) -> Report {
    SCANNER.scan([Log::reader("log", log)])
}

/// One change to some bytes.
#[derive(Clone, Debug)]
enum Damage {
    Set(Index, u8),
    Insert(Index, &'static str),
    Remove(Index, usize),
    /// Copies some bytes from the first place to the second.
    Copy(Index, Index, usize),
}

impl Damage {
    fn any() -> impl Strategy<Value = Self> {
        let pieces = &[
            "\n",
            "\r",
            " ",
            "é",
            "\0\0\0\0",
            "99999999999999999999",
            "\"",
            "(",
            ":",
        ];
        let place = any::<Index>;
        prop_oneof![
            (place(), any::<u8>()).prop_map(|(at, byte)| Self::Set(at, byte)),
            (place(), select(pieces)).prop_map(|(at, piece)| Self::Insert(at, piece)),
            (place(), 1..80_usize).prop_map(|(at, length)| Self::Remove(at, length)),
            (place(), place(), 1..200_usize).prop_map(|(from, to, n)| Self::Copy(from, to, n)),
        ]
    }

    fn apply(&self, bytes: &mut Vec<u8>) {
        let size = bytes.len();
        let span = |at: &Index, length: usize| {
            let start = at.index(size + 1);
            start..size.min(start + length)
        };
        let (replaced, new) = match self {
            Self::Set(at, byte) => (span(at, 1), vec![*byte]),
            Self::Insert(at, piece) => (span(at, 0), piece.as_bytes().to_vec()),
            Self::Remove(at, length) => (span(at, *length), Vec::new()),
            Self::Copy(from, to, length) => (span(to, 0), bytes[span(from, *length)].to_vec()),
        };
        bytes.splice(replaced, new);
    }
}

#[test]
fn every_level_of_compression_gives_the_same_report() {
    let step = SAMPLES.len() / Layer::levels().len();
    for (layer, (_, text)) in Layer::levels()
        .into_iter()
        .zip(SAMPLES.iter().step_by(step))
    {
        let plain = text.as_bytes();
        assert_eq!(scan(&layer.around(plain)), scan(plain), "{layer:?}");
    }
}

proptest! {
    #![proptest_config(crate::seeded::config(500))]

    #[test]
    fn any_form_under_any_layers_keeps_the_first_finding(
        sample in any::<Index>(),
        form in select(&TextForm::ALL),
        layers in vec(select(&Layer::KINDS), 0..4),
    ) {
        let (id, text) = sample.get(&SAMPLES);
        let mut bytes = form.of(text);
        for layer in layers {
            bytes = layer.around(&bytes);
        }
        let report = scan(&bytes);
        let first_id = rivals(&report, id).next().map(|finding| &finding.id);
        prop_assert_eq!(first_id, Some(id), "{}", text);
        prop_assert_eq!(report.files.unreadable, []);
    }

    /// The damage lies under the outer layer, whose checksum would otherwise catch most of it.
    #[test]
    fn a_damaged_file_is_always_accounted_for(
        sample in any::<Index>(),
        form in select(&TextForm::ALL),
        inner in prop::option::weighted(0.7, select(&Layer::KINDS)),
        damages in vec(Damage::any(), 1..5),
        outer in prop::option::weighted(0.2, select(&Layer::KINDS)),
    ) {
        let mut bytes = form.of(&sample.get(&SAMPLES).1);
        bytes = inner.map(|layer| layer.around(&bytes)).unwrap_or(bytes);
        for damage in damages {
            damage.apply(&mut bytes);
        }
        bytes = outer.map(|layer| layer.around(&bytes)).unwrap_or(bytes);
        let files = scan(&bytes).files;
        prop_assert!(files.scanned + files.skipped + files.unreadable.len() > 0);
    }

    #[test]
    fn a_damaged_trace_is_cited_only_by_lines_that_exist(
        trace in any::<Index>(),
        damages in vec(Damage::any(), 1..8),
    ) {
        let mut bytes = trace.get(&TRACES).clone().into_bytes();
        for damage in damages {
            damage.apply(&mut bytes);
        }
        let lines = 1..=bytes.split(|&byte| byte == b'\n').count() as u64;
        if let Some(place) = scan(&bytes).location {
            prop_assert!(lines.contains(&place.log_line));
        }
    }
}
