//! Chooses how many threads a scan or a sweep uses, and fits it under `ulimit -v`.

use std::num::NonZeroUsize;
use std::thread;

use clap::Args;

use crate::{Pack, Scanner};

/// The most threads that are used by default. A login node has many cores but also many users, and
/// more threads would only wait for the one that reads the files.
const MAX_DEFAULT_THREADS: usize = 4;
/// The address space that one thread needs. The C library reserves up to 128 MiB for a thread's heap.
const ADDRESS_SPACE_PER_THREAD: u64 = 256 << 20;

/// The option that sets the number of threads.
#[derive(Args)]
pub(super) struct ThreadsOption {
    /// How many threads to use [default: one for each core, up to 4]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl ThreadsOption {
    /// The number that was asked for, as far as `ulimit -v` leaves room for it.
    pub(super) fn count(&self) -> usize {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let wanted = self
            .threads
            .map_or(cores.min(MAX_DEFAULT_THREADS), NonZeroUsize::get);
        let room = address_space_limit() / ADDRESS_SPACE_PER_THREAD;
        (wanted as u64).min(room).max(1) as usize
    }
}

/// A scanner that saves memory if `ulimit -v` leaves little room.
pub(super) fn fitted_scanner(pack: Pack) -> Scanner {
    let scanner = Scanner::new(pack);
    if address_space_limit() < ADDRESS_SPACE_PER_THREAD {
        scanner.with_little_memory()
    } else {
        scanner
    }
}

#[cfg(target_os = "linux")]
fn address_space_limit() -> u64 {
    use nix::sys::resource::{Resource, getrlimit};

    getrlimit(Resource::RLIMIT_AS).map_or(u64::MAX, |(soft, _hard)| soft)
}

#[cfg(not(target_os = "linux"))]
fn address_space_limit() -> u64 {
    u64::MAX
}
