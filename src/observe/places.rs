//! Finds which MPI rank and which host printed a message.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use roaring::RoaringBitmap;

use super::search::unwrapped;
use crate::pack::format::model::Pattern;

/// Every rank is below this. A larger number is a process id or a timestamp.
const RANKS_END: u32 = 10_000_000;
/// The most hosts that are kept for one signature or finding.
const MOST_HOSTS: usize = 20_000;
/// A longer text is not taken as a host's name.
const LONGEST_HOST: usize = 255;

/// The rank and host of one message or file, as far as they are known.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    /// One rank, or a list such as the `0-3,7` in srun's `tasks 0-3,7`.
    rank: Option<String>,
    host: Option<String>,
}

/// Where a rank and a host stand in a text.
#[derive(Clone, Default)]
pub(super) struct Labels {
    pub(super) rank: Option<Range<usize>>,
    pub(super) host: Option<Range<usize>>,
}

impl Place {
    /// Whether a pattern captures something that is still unknown.
    pub(super) fn can_learn_from(&self, pattern: &Pattern) -> bool {
        pattern.captures.iter().any(|name| self.lacks(name))
    }

    fn lacks(&self, capture: &str) -> bool {
        match capture {
            "rank" => self.rank.is_none(),
            "host" => self.host.is_none(),
            _ => false,
        }
    }

    /// Fills in what is still unknown from the labels in `text`.
    pub(super) fn learn_labels(&mut self, labels: Labels, text: &str) {
        if self.rank.is_none() {
            self.rank = labels.rank.map(|range| unwrapped(&text[range]));
        }
        if self.host.is_none() {
            self.host = labels.host.map(|range| unwrapped(&text[range]));
        }
    }

    /// Fills in what is still unknown from the captures named `rank` and `host`.
    pub(super) fn learn_captures(&mut self, mut captures: BTreeMap<String, String>) {
        if self.rank.is_none() {
            self.rank = captures.remove("rank");
        }
        if self.host.is_none() {
            self.host = captures.remove("host");
        }
    }

    /// The rank, unless it is unknown or is a list.
    pub(super) fn single_rank(&self) -> Option<u32> {
        parse_rank(self.rank.as_deref()?)
    }
}

/// Reads a rank, which is digits alone.
fn parse_rank(text: &str) -> Option<u32> {
    if text.starts_with('+') {
        return None;
    }
    let rank = text.parse().ok()?;
    (rank < RANKS_END).then_some(rank)
}

/// The ranks and hosts of many messages.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlaceSet {
    pub(crate) ranks: RoaringBitmap,
    pub(crate) hosts: BTreeSet<String>,
}

impl PlaceSet {
    /// Adds one message's ranks and host. Anything that is not a valid rank or host is ignored.
    pub(super) fn insert(&mut self, place: Place) {
        if let Some(list) = &place.rank {
            self.insert_ranks(list);
        }
        if let Some(host) = place.host
            && (1..=LONGEST_HOST).contains(&host.len())
        {
            self.insert_host(host);
        }
    }

    /// Adds the ranks and hosts of another set.
    pub(crate) fn merge(&mut self, other: Self) {
        self.ranks |= other.ranks;
        for host in other.hosts {
            self.insert_host(host);
        }
    }

    /// Adds the ranks in a list such as `0-3,7`.
    fn insert_ranks(&mut self, list: &str) {
        // Nearly every message has one rank, which is far quicker to add than a range.
        if let Some(rank) = parse_rank(list) {
            self.ranks.insert(rank);
            return;
        }
        for item in list.split(',') {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            if let (Some(first), Some(last)) = (parse_rank(first), parse_rank(last)) {
                self.ranks.insert_range(first..=last);
            }
        }
    }

    /// Adds a host. Above the limit, the names that sort first are kept, whenever they arrived.
    fn insert_host(&mut self, host: String) {
        self.hosts.insert(host);
        if self.hosts.len() > MOST_HOSTS {
            self.hosts.pop_last();
        }
    }

    /// The ranks as a list such as `0-17,19-511`, or `None` if there are none.
    pub(crate) fn compact_ranks(&self) -> Option<String> {
        if self.ranks.is_empty() {
            return None;
        }
        let mut runs: Vec<(u32, u32)> = Vec::new();
        for rank in &self.ranks {
            match runs.last_mut() {
                Some((_, last)) if *last + 1 == rank => *last = rank,
                _ => runs.push((rank, rank)),
            }
        }
        let mut items = Vec::new();
        for (first, last) in runs {
            if first == last {
                items.push(first.to_string());
            } else {
                items.push(format!("{first}-{last}"));
            }
        }
        Some(items.join(","))
    }
}
