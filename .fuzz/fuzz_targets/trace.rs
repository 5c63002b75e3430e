#![no_main]

use std::sync::LazyLock;

use faultbook::{Log, Pack, Scanner};

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| Scanner::new(Pack::builtin()));

libfuzzer_sys::fuzz_target!(|trace: &[u8]| {
    // A trace is read only beside a failure. The first line keeps the log from being unpacked.
    // A specific cause spares the scan its search for guesses, which would take most of the time.
    let failure = &b"\nRuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB\n"[..];
    let log = [failure, trace, failure].concat();
    let lines = 1..=log.split(|&byte| byte == b'\n').count() as u64;
    if let Some(place) = SCANNER.scan([Log::reader("log", &log[..])]).location {
        assert!(lines.contains(&place.log_line));
    }
});
