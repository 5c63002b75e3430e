//! Finds the lines of raw text that may hold a phrase, at a cost that hardly depends on the size
//! of the pack.
//!
//! Normalising never changes a run of printable ASCII, so each word of a phrase stands whole in the
//! raw text. A bit set holds the hashes of two overlapping windows from one keyword of each phrase.
//! Because there are two, it is enough to look up the window at every second offset of the text.
//! A hit is then compared with the keyword and the words beside it. The answer for a line is "no",
//! "perhaps", or "only if its neighbours have the rest of the phrase".

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::block::Block;
use super::byte_set::ByteSet;
use super::phrase::{PhraseList, Wrapping, first_byte_of_next_word, last_byte_of_previous_word};
use super::windows::{Frequencies, HASH_BITS, IGNORED_BITS, WINDOW, hash, rarest_run, window_at};

/// The length of the bit set, in words of 64 bits.
const SET_WORDS: usize = (1 << HASH_BITS) / 64;
/// How many windows are looked up before any hit is inspected. This keeps branches out of the loop.
const BATCH: usize = 32;
/// How many of a keyword's bytes fit in a `u64`, and so can be compared at once.
const HEAD_LENGTH: usize = 8;

/// A search for many phrases at once.
pub(super) struct Prefilter {
    /// A bit for the hash of each chosen window.
    windows: Box<[u64; SET_WORDS]>,
    /// For each chosen window, where its keywords are in `owners`.
    owners_by_window: FxHashMap<u32, Range<u32>>,
    /// They are sorted by their windows.
    owners: Vec<WindowOwner>,
    /// They are sorted by their keywords.
    users: Vec<KeywordUser>,
    phrases: Arc<PhraseList>,
    /// The bytes with which a prefix can end.
    prefix_ends: ByteSet,
}

/// A keyword that a window belongs to.
struct WindowOwner {
    window: u32,
    /// Where the phrases that are sought by the keyword are in `users`.
    users: Range<u32>,
    /// The offset of the window in the keyword.
    offset: u32,
    length: u32,
    /// The keyword's first bytes. Comparing them settles most hits without reading a phrase.
    head: u64,
}

/// A phrase that is sought by a keyword.
struct KeywordUser {
    /// The number of the keyword.
    keyword: u32,
    /// The index of the phrase.
    phrase: u32,
    /// The offset of the keyword in the phrase.
    start: u32,
    /// The last byte of the phrase's previous word, if it has one.
    previous_byte: Option<u8>,
    /// The first byte of its next word.
    next_byte: Option<u8>,
}

/// A line that may hold a phrase.
pub(super) struct PhraseSighting {
    /// The index of the line in its block.
    pub(super) line: u32,
    /// The index of the phrase.
    pub(super) phrase: u32,
    pub(super) wrapping: Wrapping,
}

impl Prefilter {
    /// Builds a prefilter from the windows that were seen least.
    ///
    /// Any choice of windows gives the same findings. Rare ones give them sooner.
    pub(super) fn new(phrases: Arc<PhraseList>, prefix_ends: ByteSet, seen: &Frequencies) -> Self {
        let mut keywords = Vec::new();
        let mut number_by_keyword =
            FxHashMap::with_capacity_and_hasher(phrases.len(), FxBuildHasher);
        let mut users = Vec::with_capacity(phrases.len());
        for (index, phrase) in (0..).zip(phrases.iter()) {
            let chosen = rarest_run(phrase, seen);
            let Range { start, end } = chosen.keyword;
            let keyword = &phrase.text[start..end];
            let number = number_by_keyword.entry(keyword).or_insert_with(|| {
                keywords.push((keyword, chosen.run.start - start));
                keywords.len() as u32 - 1
            });
            users.push(KeywordUser {
                keyword: *number,
                phrase: index,
                start: start as u32,
                previous_byte: start.checked_sub(2).map(|offset| phrase.text[offset]),
                next_byte: phrase.text.get(end + 1).copied(),
            });
        }
        users.sort_unstable_by_key(|user| user.keyword);

        let mut owners = Vec::new();
        for ((keyword, offset), users) in keywords
            .into_iter()
            .zip(groups(&users, |user| user.keyword))
        {
            add_windows(keyword, offset, users, &mut owners);
        }
        owners.sort_unstable_by_key(|owner| owner.window);

        let mut windows = Box::new([0; SET_WORDS]);
        let mut owners_by_window = FxHashMap::with_capacity_and_hasher(owners.len(), FxBuildHasher);
        for group in groups(&owners, |owner| owner.window) {
            let window = owners[group.start as usize].window;
            let bit = hash(window);
            windows[bit / 64] |= 1 << (bit % 64);
            owners_by_window.insert(window, group);
        }
        Self {
            windows,
            owners_by_window,
            owners,
            users,
            phrases: Arc::clone(&phrases),
            prefix_ends,
        }
    }

    /// Returns the sightings from the line `first` on, in the order of their lines, and how many
    /// comparisons it took to find them.
    ///
    /// Every new shape passes through this loop, so measure any change to it.
    pub(super) fn search(&self, block: &Block, first: usize) -> (Vec<PhraseSighting>, usize) {
        let bytes = block.bytes();
        let mut search = BlockSearch {
            block,
            line: first,
            found: Vec::new(),
            latest: vec![u32::MAX; self.phrases.len()],
            comparisons: 0,
        };
        let mut start = block.lines[first].start as usize;
        // The last window of a batch reaches two bytes into the next batch.
        while let Some(batch) = bytes[start..].first_chunk::<{ 2 * BATCH + 2 }>() {
            // Bit `n` of `hits` says whether the window at offset `2 * n` is in the set.
            let mut hits = 0u32;
            for step in (0..BATCH).rev() {
                hits = hits * 2 + u32::from(self.has(window_at(batch, 2 * step)));
            }
            while hits != 0 {
                let step = hits.trailing_zeros() as usize;
                self.inspect(start + 2 * step, &mut search);
                // This clears the lowest bit that is set.
                hits &= hits - 1;
            }
            start += 2 * BATCH;
        }
        // The bytes that are left are too few for a batch.
        while start + WINDOW <= bytes.len() {
            self.inspect(start, &mut search);
            start += 2;
        }
        (search.found, search.comparisons)
    }

    /// Whether a window's hash is in the set.
    fn has(&self, window: u32) -> bool {
        let bit = hash(window);
        self.windows[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// Compares the text around the window at this offset with each keyword that has the window.
    ///
    /// It is rarely called, and is not inlined so that the loop in `search` stays small.
    #[inline(never)]
    fn inspect(&self, at: usize, search: &mut BlockSearch) {
        let bytes = search.block.bytes();
        let Some(owners) = self.owners_by_window.get(&window_at(bytes, at)) else {
            return;
        };
        let owners = &self.owners[owners.start as usize..owners.end as usize];
        search.comparisons += owners.len();
        for owner in owners {
            let Some(start) = at.checked_sub(owner.offset as usize) else {
                continue;
            };
            let length = owner.length as usize;
            let mask = u64::MAX >> (8 * HEAD_LENGTH.saturating_sub(length));
            if head_of(&bytes[start..]) & mask == owner.head
                && let Some(line) = search.advance_to(at)
                && line.start <= start
                && start + length <= line.end
            {
                self.confirm(&owner.users, start..start + length, &line, search);
            }
        }
    }

    /// Adds a sighting of each phrase whose keyword a line has at `found`, with the words after it.
    fn confirm(
        &self,
        users: &Range<u32>,
        found: Range<usize>,
        line: &Range<usize>,
        search: &mut BlockSearch,
    ) {
        let bytes = search.block.bytes();
        let before = &bytes[line.start..found.start];
        let after = &bytes[found.end..line.end];
        let next_byte = first_byte_of_next_word(after);
        let previous_byte = last_byte_of_previous_word(before, self.prefix_ends);
        for user in &self.users[users.start as usize..users.end as usize] {
            if differ(next_byte, user.next_byte) || differ(previous_byte, user.previous_byte) {
                continue;
            }
            search.comparisons += 1;
            let phrase = &self.phrases[user.phrase as usize];
            let keyword = user.start as usize..user.start as usize + found.len();
            if found.len() > HEAD_LENGTH && bytes[found.clone()] != phrase.text[keyword.clone()] {
                return;
            }
            if let Some(wrapping) = phrase.compare(&keyword, before, after, self.prefix_ends) {
                search.add(user.phrase as usize, wrapping);
            }
        }
    }
}

/// Adds the two windows of a keyword from `offset` on.
fn add_windows(keyword: &[u8], offset: usize, users: Range<u32>, owners: &mut Vec<WindowOwner>) {
    let head = head_of(keyword);
    let mut add = |window, offset: usize| {
        owners.push(WindowOwner {
            window,
            users: users.clone(),
            offset: offset as u32,
            length: keyword.len() as u32,
            head,
        });
    };
    let run = &keyword[offset..];
    add(window_at(run, 0), offset);

    // After a keyword of four bytes, the second window can end in any byte.
    let last_bytes = match run.get(WINDOW) {
        Some(&last) => last..=last,
        None => 0..=u8::MAX >> IGNORED_BITS,
    };
    for last in last_bytes {
        add(window_at(&[run[1], run[2], run[3], last], 0), offset + 1);
    }
}

/// Where each group of items with one key is in a sorted list.
fn groups<T>(items: &[T], key: fn(&T) -> u32) -> impl Iterator<Item = Range<u32>> {
    let mut end = 0;
    items
        .chunk_by(move |a, b| key(a) == key(b))
        .map(move |group| {
            let start = end;
            end += group.len() as u32;
            start..end
        })
}

/// Whether both bytes are known, and are not the same.
fn differ(a: Option<u8>, b: Option<u8>) -> bool {
    a.is_some() && b.is_some() && a != b
}

/// The state of the search through one block.
struct BlockSearch<'a> {
    block: &'a Block,
    /// The line of the latest hit. Hits come in order, so it only moves forward.
    line: usize,
    found: Vec<PhraseSighting>,
    /// For each phrase, the index in `found` of its latest sighting.
    latest: Vec<u32>,
    comparisons: usize,
}

impl BlockSearch<'_> {
    /// Adds a sighting in the current line. A line has at most one for each phrase.
    fn add(&mut self, phrase: usize, wrapping: Wrapping) {
        let line = self.line as u32;
        match self.found.get_mut(self.latest[phrase] as usize) {
            Some(earlier) if earlier.line == line => {
                earlier.wrapping = earlier.wrapping.or(&wrapping)
            }
            _ => {
                self.latest[phrase] = self.found.len() as u32;
                self.found.push(PhraseSighting {
                    line,
                    phrase: phrase as u32,
                    wrapping,
                });
            }
        }
    }

    /// Moves to the first line that ends after this offset, and returns the range of its bytes.
    fn advance_to(&mut self, offset: usize) -> Option<Range<usize>> {
        loop {
            let line = self.block.lines.get(self.line)?;
            if offset < line.end as usize {
                return Some(line.start as usize..line.end as usize);
            }
            self.line += 1;
        }
    }
}

/// The first eight bytes as a little-endian number. Missing bytes count as zeros.
fn head_of(bytes: &[u8]) -> u64 {
    if let Some(head) = bytes.first_chunk() {
        return u64::from_le_bytes(*head);
    }
    let mut head = 0;
    for &byte in bytes.iter().rev() {
        head = head << 8 | u64::from(byte);
    }
    head
}
