//! Holds the states that one thread's automata have built, in bounded memory.

use std::cmp::Reverse;

use regex_automata::hybrid::dfa::{Cache, DFA};
use rustc_hash::FxHashMap;

/// The cache of each automaton, by the number of its regex.
pub(super) struct Caches {
    by_regex: FxHashMap<u32, Box<HeldCache>>,
    /// How many times a cache has been lent.
    clock: u64,
    /// The sum of the caches' sizes.
    bytes: usize,
    /// Above this size, the half that was used longest ago is freed.
    pub(super) most_bytes: usize,
}

struct HeldCache {
    cache: Cache,
    last_used: u64,
    bytes: usize,
}

impl Caches {
    pub(super) fn new(most_bytes: usize) -> Self {
        Self {
            by_regex: FxHashMap::default(),
            clock: 0,
            bytes: 0,
            most_bytes,
        }
    }

    /// Lends an automaton's cache to `work`.
    pub(super) fn lend<T>(
        &mut self,
        number: u32,
        automaton: &DFA,
        work: impl FnOnce(&mut Cache) -> T,
    ) -> T {
        let held = self.by_regex.entry(number).or_insert_with(|| {
            Box::new(HeldCache {
                cache: automaton.create_cache(),
                last_used: 0,
                bytes: 0,
            })
        });
        let result = work(&mut held.cache);
        self.clock += 1;
        held.last_used = self.clock;
        self.bytes -= held.bytes;
        held.bytes = held.cache.memory_usage();
        self.bytes += held.bytes;
        if self.bytes > self.most_bytes {
            self.shrink_to(self.most_bytes / 2);
        }
        result
    }

    /// Frees the caches that were used longest ago, until the rest have at most this many bytes.
    pub(super) fn shrink_to(&mut self, bytes: usize) {
        if self.bytes <= bytes {
            return;
        }
        let mut newest_first: Vec<_> = self.by_regex.drain().collect();
        newest_first.sort_unstable_by_key(|(_, held)| Reverse(held.last_used));
        self.bytes = 0;
        for (number, held) in newest_first {
            if self.bytes + held.bytes > bytes {
                break;
            }
            self.bytes += held.bytes;
            self.by_regex.insert(number, held);
        }
    }
}
