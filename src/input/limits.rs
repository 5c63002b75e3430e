//! The limits on what one file may unpack to, and the accounts that enforce them.
//!
//! Each limit holds for one of the job's files together with all that is packed inside it. So what
//! is refused does not depend on the other files, or on the number of threads.

use std::hint::black_box;
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::stream::Stream;

/// The most layers of compression, archives and mails around a text.
pub(super) const MAX_LAYERS: usize = 8;
/// The most members in one file's archives and mails.
pub(super) const MAX_MEMBERS: usize = 50_000;
/// The limit on the sum of those members' names. A scan keeps each name until it ends.
const MAX_NAMES_MIB: usize = 6;
/// The limit on the header of a mail, and of each of its parts.
pub(super) const MAX_MAIL_HEADER_KIB: usize = 256;
/// The most that one file may expand to.
const MAX_EXPANDED_GIB: u64 = 16;
/// The most memory that one file's decoders and buffers may hold at once. The window of `xz -9`
/// takes 64 MiB of it.
pub(super) const MAX_MEMORY_MIB: usize = 72;
/// The memory that unpacking leaves for the rest of the scan, when `ulimit -v` makes it scarce.
const SPARE_BYTES: usize = 8 << 20;
/// A file that holds more memory than this must have the [`LARGE_TURN`]. It is enough for the
/// default settings of `xz`, `zstd` and `bzip2`.
const SMALL_MEMORY_BYTES: usize = 9 << 20;

/// Whether some file holds much memory now. Such files take turns, so that more threads do not
/// multiply the program's memory.
static LARGE_TURN: Mutex<bool> = Mutex::new(false);
static LARGE_TURN_ENDED: Condvar = Condvar::new();

/// What one of the job's files has used of its limits. Its clones share the accounts.
#[derive(Clone, Default)]
pub(super) struct Allowance {
    expanded_bytes: Arc<AtomicU64>,
    held_bytes: Arc<Mutex<usize>>,
}

impl Allowance {
    /// Returns a stream with the same bytes, which count as expanded. It fails at the limit.
    pub(super) fn count<'a>(&self, stream: impl Read + Send + 'a) -> Stream<'a> {
        Box::new(CountedReader {
            stream,
            expanded_bytes: Arc::clone(&self.expanded_bytes),
        })
    }

    /// Starts a lease of no memory.
    pub(super) fn lease(&self) -> MemoryLease {
        MemoryLease {
            held_bytes: Arc::clone(&self.held_bytes),
            bytes: 0,
        }
    }

    /// An allowance that has only this many bytes left to expand.
    #[cfg(test)]
    pub(super) fn with_bytes_left(bytes: u64) -> Self {
        Self {
            expanded_bytes: Arc::new(AtomicU64::new((MAX_EXPANDED_GIB << 30) - bytes)),
            held_bytes: Arc::default(),
        }
    }
}

/// The memory of one decoder or buffer. It is given back when the lease is dropped.
pub(super) struct MemoryLease {
    held_bytes: Arc<Mutex<usize>>,
    bytes: usize,
}

impl MemoryLease {
    /// Changes the lease to this many bytes. That may have to wait for another thread's file.
    pub(super) fn resize(&mut self, bytes: usize) -> io::Result<()> {
        let mut held = self
            .held_bytes
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let wanted = (*held - self.bytes).saturating_add(bytes);
        if wanted > MAX_MEMORY_MIB << 20 {
            return Err(io::Error::other(format!(
                "unpacking it needs more memory than the limit of {MAX_MEMORY_MIB} MiB: \
                 unpack it first"
            )));
        }
        match (*held > SMALL_MEMORY_BYTES, wanted > SMALL_MEMORY_BYTES) {
            (false, true) => begin_large_turn(),
            (true, false) => end_large_turn(),
            _ => {}
        }
        *held = wanted;
        self.bytes = bytes;
        Ok(())
    }

    /// Adds this many bytes to the lease.
    pub(super) fn grow(&mut self, bytes: usize) -> io::Result<()> {
        self.resize(self.bytes + bytes)
    }

    /// Returns a stream with the same bytes, which keeps this lease until it is dropped.
    pub(super) fn hold<'a>(self, stream: impl Read + Send + 'a) -> Stream<'a> {
        Box::new(LeasedReader {
            stream,
            _lease: self,
        })
    }
}

impl Drop for MemoryLease {
    fn drop(&mut self) {
        // Giving memory back cannot pass the limit.
        let _ = self.resize(0);
    }
}

/// Fails unless this many bytes can be allocated, and some to spare.
///
/// Under `ulimit -v`, an ordinary allocation that fails would end the whole program.
pub(super) fn check_room(bytes: usize) -> io::Result<()> {
    let mut trial = Vec::<u8>::new();
    let result = black_box(&mut trial).try_reserve_exact(bytes + SPARE_BYTES);
    // Freeing a large block would make glibc keep later ones on its heap, where they leave gaps.
    black_box(&mut trial).shrink_to(1);
    result.map_err(|_| not_enough_memory())
}

/// Makes room for more items in a list that may be large. Fails if that leaves nothing to spare.
pub(super) fn reserve<T>(list: &mut Vec<T>, more: usize) -> io::Result<()> {
    if list.capacity() - list.len() >= more {
        return Ok(());
    }
    list.try_reserve(more).map_err(|_| not_enough_memory())?;
    check_room(0)
}

fn not_enough_memory() -> io::Error {
    io::Error::other("there is not enough memory for it: unpack it first")
}

fn begin_large_turn() {
    let is_taken = LARGE_TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut is_taken = LARGE_TURN_ENDED
        .wait_while(is_taken, |is_taken| *is_taken)
        .unwrap_or_else(PoisonError::into_inner);
    *is_taken = true;
}

fn end_large_turn() {
    *LARGE_TURN.lock().unwrap_or_else(PoisonError::into_inner) = false;
    LARGE_TURN_ENDED.notify_one();
}

/// Returns the number of layers around what lies under one more. Fails if that is over the limit.
pub(super) fn add_layer(layers: usize) -> io::Result<usize> {
    if layers == MAX_LAYERS {
        return Err(io::Error::other(format!(
            "it is nested deeper than the limit of {MAX_LAYERS} archives, compressions and mails"
        )));
    }
    Ok(layers + 1)
}

/// Counts one file's members, and the bytes of their names.
#[derive(Default)]
pub(super) struct MemberCount {
    members: usize,
    name_bytes: usize,
}

impl MemberCount {
    /// Adds a member. Fails if it is over a limit.
    pub(super) fn add(&mut self, name: &str) -> io::Result<()> {
        self.members += 1;
        self.name_bytes += name.len();
        if self.members > MAX_MEMBERS {
            return Err(too_many_members());
        }
        if self.name_bytes > MAX_NAMES_MIB << 20 {
            return Err(io::Error::other(format!(
                "its members' names are longer than the limit of {MAX_NAMES_MIB} MiB in all: \
                 unpack it first"
            )));
        }
        Ok(())
    }
}

pub(super) fn too_many_members() -> io::Error {
    io::Error::other(format!(
        "it has more members than the limit of {MAX_MEMBERS}: unpack it first"
    ))
}

/// A reader that adds its bytes to a file's account.
struct CountedReader<R> {
    stream: R,
    expanded_bytes: Arc<AtomicU64>,
}

impl<R: Read> Read for CountedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.expanded_bytes.load(Ordering::Relaxed) > MAX_EXPANDED_GIB << 30 {
            return Err(io::Error::other(format!(
                "it expands to more than the limit of {MAX_EXPANDED_GIB} GiB: unpack it first"
            )));
        }
        let count = self.stream.read(buffer)?;
        self.expanded_bytes
            .fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

struct LeasedReader<R> {
    stream: R,
    _lease: MemoryLease,
}

impl<R: Read> Read for LeasedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}
