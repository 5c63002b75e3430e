#![no_main]

use std::sync::LazyLock;

use faultbook::{Log, Pack, Scanner};

/// The first release's pack has no rules for judging, traces or translations, so both are tried.
static SCANNERS: LazyLock<[Scanner; 2]> = LazyLock::new(|| {
    let first = Pack::from_json(include_str!("../../tests/compatibility/v1/rules.json")).unwrap();
    [first, Pack::builtin()].map(Scanner::new)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, log)) = bytes.split_first() else {
        return;
    };
    let scanner = &SCANNERS[usize::from(choice) % SCANNERS.len()];
    for finding in scanner.scan([Log::reader("log", log)]).findings {
        assert!(finding.evidence.iter().all(|hit| hit.line <= hit.end_line));
    }
});
