//! Shares a job's logs among threads.
//!
//! A thread takes a whole log while there are any left. After that it helps with the blocks of the
//! logs that other threads are still reading.

use std::iter;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Scope};
use std::vec;

use super::baseline::BaselineUse;
use super::block::Block;
use super::block_reader::BlockReader;
use super::engine::Engine;
use super::examine::examine;
use super::excerpt::LogHead;
use super::lock::lock;
use super::log_info::LogInfo;
use super::memory::Memory;
use super::normalise::Lines;
use super::observations::Observations;
use crate::input::{Log, LogText, Texts};

/// What the threads that read one job's logs have in common.
pub(super) struct Workers<'a, 'log> {
    engine: &'a Engine,
    baseline: BaselineUse<'a>,
    block_size: usize,
    /// Each thread's share of the budget for the states of automata.
    state_bytes: usize,
    bytes_read: &'a AtomicU64,
    /// The logs that no thread has taken yet.
    waiting: Mutex<vec::IntoIter<Log<'log>>>,
    /// The open logs that have more blocks.
    being_read: Mutex<Vec<Arc<OpenLog<'log>>>>,
    /// How many more threads may be started.
    spare_threads: Mutex<usize>,
    /// What the threads that have finished saw.
    observations: Mutex<Observations>,
}

/// A log from which any thread can take the next block.
struct OpenLog<'log> {
    info: LogInfo,
    reader: Mutex<BlockReader<'log>>,
}

impl<'a, 'log> Workers<'a, 'log> {
    /// Examines all logs, on the calling thread and up to `threads - 1` others.
    pub(super) fn run(
        engine: &'a Engine,
        baseline: BaselineUse<'a>,
        logs: Vec<Log<'log>>,
        threads: usize,
        block_size: usize,
        bytes_read: &'a AtomicU64,
    ) -> Observations {
        let other_logs = logs.len().saturating_sub(1);
        let workers = Self {
            engine,
            baseline,
            block_size,
            state_bytes: engine.budget.states / threads.max(1),
            bytes_read,
            waiting: Mutex::new(logs.into_iter()),
            being_read: Mutex::default(),
            spare_threads: Mutex::new(threads.saturating_sub(1)),
            observations: Mutex::default(),
        };
        thread::scope(|scope| {
            workers.start_threads(scope, other_logs);
            workers.work(scope);
        });
        workers
            .observations
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts up to `wanted` threads. It is called only when there is work for them, so a short
    /// log costs none.
    fn start_threads<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, wanted: usize) {
        let mut spare = lock(&self.spare_threads);
        for _ in 0..wanted.min(*spare) {
            let started = thread::Builder::new().spawn_scoped(scope, || self.work(scope));
            if started.is_err() {
                // At a login node's process limit, the threads that did start do all the work.
                *spare = 0;
                break;
            }
            *spare -= 1;
        }
    }

    /// Does one thread's work, until no log has a block left.
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let mut block = Block::default();
        let mut memory = Memory::new(self.engine.take_caches(self.state_bytes));
        let mut seen = Observations::default();
        for text in iter::from_fn(|| self.take_waiting_log()).flat_map(Texts::of) {
            let Some(open) = self.open(text, &mut block, &mut seen) else {
                continue;
            };
            if !block.is_last {
                lock(&self.being_read).push(Arc::clone(&open));
                self.start_threads(scope, usize::MAX);
            }
            examine(
                self.engine,
                self.baseline,
                &open.info,
                &block,
                &mut memory,
                &mut seen,
            );
            self.examine_rest(&open, &mut block, &mut memory, &mut seen);
        }
        while let Some(open) = self.log_to_help_with() {
            self.examine_rest(&open, &mut block, &mut memory, &mut seen);
        }
        self.engine.put_back(memory.caches);
        lock(&self.observations).merge(seen);
        *lock(&self.spare_threads) += 1;
    }

    fn take_waiting_log(&self) -> Option<Log<'log>> {
        lock(&self.waiting).next()
    }

    fn log_to_help_with(&self) -> Option<Arc<OpenLog<'log>>> {
        lock(&self.being_read).last().cloned()
    }

    /// Opens a log and reads its first block, whose first line may say which rank wrote the log.
    ///
    /// Returns `None` if the log is skipped or cannot be opened, and notes that in `seen`.
    fn open(
        &self,
        text: LogText<'log>,
        block: &mut Block,
        seen: &mut Observations,
    ) -> Option<Arc<OpenLog<'log>>> {
        let LogText { index, name, .. } = text;
        let stream = match text.content {
            Ok(Some(stream)) => stream,
            Ok(None) => {
                seen.files.add_skipped(&name);
                return None;
            }
            Err(error) => {
                seen.files.add_unreadable(&name, &error);
                return None;
            }
        };
        let mut reader = BlockReader::new(stream, self.block_size, self.engine.context);
        // A small block may end before the first line does. The last block always has a line.
        while self.read(&mut reader, block) {
            if !block.lines.is_empty() {
                break;
            }
        }
        let mut lines = Lines::new(block, None);
        let place = self
            .engine
            .place_of_file(&name, lines.get(0), &mut seen.broken_rules);
        seen.files.scanned += 1;
        if let Some(rank) = place.single_rank() {
            seen.ranks_with_files.insert(rank);
        }
        Some(Arc::new(OpenLog {
            info: LogInfo {
                index,
                name,
                place,
                timeline: Mutex::default(),
                head: LogHead::default(),
            },
            reader: Mutex::new(reader),
        }))
    }

    /// Reads the next block, and returns whether there was one.
    fn read(&self, reader: &mut BlockReader, block: &mut Block) -> bool {
        let Some(count) = reader.next(block) else {
            return false;
        };
        self.bytes_read.fetch_add(count as u64, Ordering::Relaxed);
        true
    }

    /// Examines blocks of a log until it has no more. Other threads may take some of them.
    fn examine_rest(
        &self,
        open: &Arc<OpenLog<'log>>,
        block: &mut Block,
        memory: &mut Memory,
        seen: &mut Observations,
    ) {
        // The reader is locked only while a block is read, and not while it is examined.
        while self.read(&mut lock(&open.reader), block) {
            examine(self.engine, self.baseline, &open.info, block, memory, seen);
        }
        lock(&self.being_read).retain(|other| !Arc::ptr_eq(other, open));
        if let Some(error) = lock(&open.reader).error.take() {
            seen.files.add_unreadable(&open.info.name, &error);
        }
    }
}
