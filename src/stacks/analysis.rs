//! Groups a job's ranks by position, and works out who waits for whom, and whether they move.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use roaring::RoaringBitmap;

use super::position::{Activity, CallKind, RankPosition};
use super::samples::StackSamples;
use crate::report::stacks::JobProgress;

/// The ids of the entries that explain what stacks can show.
pub(super) mod entry {
    pub(in crate::stacks) const DEADLOCK: &str = "mpi-deadlock";
    pub(in crate::stacks) const DIFFERENT_CALLS: &str = "mpi-collective-not-matched";
    pub(in crate::stacks) const INPUT: &str = "mpi-rank-waits-for-input";
    pub(in crate::stacks) const LATE_RANK: &str = "mpi-waiting-for-one-rank";
    pub(in crate::stacks) const SAME_CALL: &str = "mpi-collective-never-returns";
    pub(in crate::stacks) const SLOW: &str = "mpi-load-imbalance";
}

/// Ranks that stand at the same place.
pub(super) struct RankGroup<'a> {
    pub(super) ranks: RoaringBitmap,
    /// The position of the lowest of them.
    pub(super) position: &'a RankPosition,
}

/// What the stacks of one job show.
pub(super) struct StackAnalysis<'a> {
    pub(super) samples: StackSamples<'a>,
    /// The groups of the first sample, the largest first. Never empty.
    pub(super) groups: Vec<RankGroup<'a>>,
    /// The ranks that the others wait for, as far as the first sample shows.
    pub(super) awaited: RoaringBitmap,
    /// The ranks that stand elsewhere in the second sample.
    pub(super) moved: RoaringBitmap,
    pub(super) progress: JobProgress,
}

impl<'a> StackAnalysis<'a> {
    pub(super) fn of(samples: StackSamples<'a>) -> Self {
        let groups = group(&samples);
        let awaited = awaited(&samples, &groups);
        let mut moved = RoaringBitmap::new();
        for (rank, later) in &samples.second {
            if samples.first[rank].has_moved_to(later) {
                moved.insert(*rank);
            }
        }
        let progress = if !moved.is_empty() {
            JobProgress::Moving
        } else if samples.is_complete() && !may_be_at_work(&samples, &awaited) {
            JobProgress::Stuck
        } else {
            JobProgress::Unknown
        };
        Self {
            samples,
            groups,
            awaited,
            moved,
            progress,
        }
    }

    /// The one rank that the others wait for. A job that moves has none.
    pub(super) fn odd_rank(&self) -> Option<u32> {
        let is_clear = self.awaited.len() == 1 && self.progress != JobProgress::Moving;
        self.awaited
            .min()
            .filter(|_| is_clear && self.samples.has_ranks)
    }

    /// Whether the ranks may only be busy, so that the stacks prove no fault.
    pub(super) fn may_be_healthy(&self) -> bool {
        match self.progress {
            JobProgress::Stuck => false,
            JobProgress::Moving => true,
            // The job may have finished between the samples.
            JobProgress::Unknown if !self.samples.ended_later.is_empty() => true,
            // Ranks also meet in one collective call in a job that runs well.
            JobProgress::Unknown if self.entry() == Some(entry::SAME_CALL) => true,
            JobProgress::Unknown => may_be_at_work(&self.samples, &self.awaited),
        }
    }

    /// The position that the user should look at first.
    pub(super) fn focus(&self) -> &'a RankPosition {
        let awaited = self
            .awaited
            .iter()
            .find_map(|rank| self.samples.first.get(&rank));
        awaited.copied().unwrap_or(self.groups[0].position)
    }

    /// The id of the entry that fits, unless the stacks show no rank that waits for another.
    pub(super) fn entry(&self) -> Option<&'static str> {
        let focus = self.focus();
        let has_late_rank =
            !self.awaited.is_empty() && matches!(focus.call_kind(), None | Some(CallKind::Gpu));
        if self.progress == JobProgress::Moving {
            let some_stayed = self.moved.len() < self.samples.first.len() as u64;
            let is_held_up = some_stayed || !self.samples.ended_later.is_empty();
            return (has_late_rank && is_held_up).then_some(entry::SLOW);
        }
        if focus.activity == Some(Activity::StandardInput) {
            return Some(entry::INPUT);
        }
        if has_late_rank {
            return Some(entry::LATE_RANK);
        }
        focus.call.as_ref()?;
        let positions = self.groups.iter().map(|group| group.position);
        let kinds: BTreeSet<CallKind> = positions.filter_map(RankPosition::call_kind).collect();
        if self
            .awaited
            .iter()
            .any(|rank| self.samples.missing.contains(rank))
        {
            Some(entry::LATE_RANK)
        } else if kinds.contains(&CallKind::Gpu) {
            None
        } else if kinds.contains(&CallKind::Message) || kinds.contains(&CallKind::Poll) {
            Some(entry::DEADLOCK)
        } else if self.groups.len() > 1 {
            Some(entry::DIFFERENT_CALLS)
        } else if self.samples.missing.is_empty() && self.samples.first.len() > 1 {
            Some(entry::SAME_CALL)
        } else {
            None
        }
    }
}

fn group<'a>(samples: &StackSamples<'a>) -> Vec<RankGroup<'a>> {
    let mut by_key = BTreeMap::new();
    for (&rank, &position) in &samples.first {
        let group = by_key.entry(position.group_key()).or_insert(RankGroup {
            ranks: RoaringBitmap::new(),
            position,
        });
        group.ranks.insert(rank);
    }
    let mut groups: Vec<RankGroup> = by_key.into_values().collect();
    groups.sort_by_key(|group| {
        let is_outside = group.position.call.is_none();
        (Reverse(group.ranks.len()), is_outside, group.ranks.min())
    });
    groups
}

/// Whether any rank, in either sample, is doing something that can end by itself.
fn may_be_at_work(samples: &StackSamples, awaited: &RoaringBitmap) -> bool {
    for (rank, position) in samples.first.iter().chain(&samples.second) {
        let is_at_work = match position.call_kind() {
            // A long kernel looks like a wait for the GPU.
            Some(CallKind::Gpu) => awaited.is_empty() || awaited.contains(*rank),
            Some(_) => false,
            None if position.is_blocked() => false,
            // A Python rank that stays on one line, while another is late, is taken to wait for it.
            None if position.may_hide_a_call() => awaited.is_empty() || awaited.contains(*rank),
            None => true,
        };
        if is_at_work {
            return true;
        }
    }
    // A slow write blocks a process in the kernel, just as a dead file server does.
    !samples.in_kernel.is_empty()
}

/// Returns the ranks that hold the others up. A deadlock in which all do the same has none.
fn awaited(samples: &StackSamples, groups: &[RankGroup]) -> RoaringBitmap {
    if let [only] = groups {
        return absent_ranks(samples, only.position);
    }
    let outside = samples.ranks_where(|position| position.call.is_none());
    if outside.is_empty() {
        let on_gpu = samples.ranks_where(|at| at.call_kind() == Some(CallKind::Gpu));
        if is_at_most_half(&on_gpu, samples) {
            return on_gpu;
        }
        if !on_gpu.is_empty() {
            // The many may run long kernels, or wait in NCCL for the few. Stacks cannot tell.
            return RoaringBitmap::new();
        }
        let finishing = samples.ranks_where(|at| at.call_kind() == Some(CallKind::Finalize));
        return if is_at_most_half(&finishing, samples) {
            finishing
        } else {
            lone_rank(groups)
        };
    }
    if is_at_most_half(&outside, samples) {
        return outside;
    }
    if !samples
        .ranks_where(RankPosition::may_hide_a_call)
        .is_empty()
    {
        // Any of these Python ranks may be inside MPI, so the minority is the best guide.
        let blocked = samples.ranks_where(RankPosition::is_blocked);
        return if is_at_most_half(&blocked, samples) {
            blocked
        } else {
            lone_rank(groups)
        };
    }
    if groups[0].position.is_blocked() && groups.len() == 2 {
        // The many may wait for the one by other means, such as a file's lock or a polling loop.
        return lone_rank(groups);
    }
    let nobody_waits = outside.len() == samples.first.len() as u64;
    if nobody_waits {
        RoaringBitmap::new()
    } else {
        outside
    }
}

/// Whether there are some of these ranks, but no more than half of all.
fn is_at_most_half(ranks: &RoaringBitmap, samples: &StackSamples) -> bool {
    !ranks.is_empty() && ranks.len() * 2 <= samples.first.len() as u64
}

/// Returns the ranks that have ended or do not respond, if all others wait at one `position`.
fn absent_ranks(samples: &StackSamples, position: &RankPosition) -> RoaringBitmap {
    let absent = &samples.ended | &samples.in_kernel | &samples.unreadable;
    let others_wait = position.call.is_some() || position.may_hide_a_call();
    let are_few = absent.len() <= samples.first.len() as u64;
    if others_wait && are_few && absent == samples.missing {
        absent
    } else {
        RoaringBitmap::new()
    }
}

/// Returns the rank that stands alone while every other has company.
fn lone_rank(groups: &[RankGroup]) -> RoaringBitmap {
    let [.., before, last] = groups else {
        return RoaringBitmap::new();
    };
    // Ranks that all send, or all receive, wait for each other, whichever line they do it on.
    let is_same_exchange = last.position.call_kind() == Some(CallKind::Message)
        && groups
            .iter()
            .all(|group| group.position.call == last.position.call);
    if last.ranks.len() == 1 && before.ranks.len() > 1 && !is_same_exchange {
        last.ranks.clone()
    } else {
        RoaringBitmap::new()
    }
}
