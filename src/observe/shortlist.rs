//! Keeps the best few suspects.

use std::cmp::Reverse;

use super::position::Position;
use crate::report::Suspect;

/// The most suspects in a shortlist, and so in a report.
const MOST_SUSPECTS: usize = 3;

/// The best few suspects, best first. No two of them differ only in their digits.
#[derive(Debug, Default)]
pub(crate) struct Shortlist(Vec<ListedSuspect>);

/// A suspect, with what is needed to compare it with others.
#[derive(Debug)]
pub(crate) struct ListedSuspect {
    pub(crate) position: Position,
    /// The normalised line, without its prefixes.
    pub(crate) content: String,
    pub(crate) suspect: Suspect,
}

impl ListedSuspect {
    /// The key by which suspects are sorted: a higher score first, then an earlier position.
    fn order(&self) -> (Reverse<i32>, Position) {
        (Reverse(self.suspect.score), self.position)
    }
}

impl Shortlist {
    /// Whether the list is full of better lines. This needs no look at the line itself.
    pub(super) fn is_closed_to(&self, score: i32, position: Position) -> bool {
        let last = self.0.get(MOST_SUSPECTS - 1);
        last.is_some_and(|last| last.order() < (Reverse(score), position))
    }

    /// Whether a line is good enough to be worth building a [`ListedSuspect`] for.
    pub(super) fn has_room_for(&self, score: i32, position: Position, content: &str) -> bool {
        // The line must beat the suspect that is its twin, or else the last of a full list.
        for (index, listed) in self.0.iter().enumerate() {
            if index == MOST_SUSPECTS - 1 || are_twins(&listed.content, content) {
                return (Reverse(score), position) < listed.order();
            }
        }
        true
    }

    /// Adds a suspect if it is among the best. Of two twins, the better one stays.
    pub(crate) fn insert(&mut self, new: ListedSuspect) {
        let mut listed = self.0.iter_mut();
        match listed.find(|listed| are_twins(&listed.content, &new.content)) {
            Some(twin) if new.order() < twin.order() => *twin = new,
            Some(_) => return,
            None => self.0.push(new),
        }
        self.0.sort_by_key(ListedSuspect::order);
        self.0.truncate(MOST_SUSPECTS);
    }

    /// Keeps the best suspects of both lists.
    pub(crate) fn merge(&mut self, other: Self) {
        for listed in other.0 {
            self.insert(listed);
        }
    }

    /// Adds the same amount to every score.
    pub(crate) fn add_to_scores(&mut self, bonus: i32) {
        for listed in &mut self.0 {
            listed.suspect.score = listed.suspect.score.saturating_add(bonus);
        }
    }

    /// The index of each suspect's log.
    pub(super) fn logs(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|listed| listed.position.file)
    }

    /// The suspects, best first.
    pub(crate) fn into_list(self) -> Vec<ListedSuspect> {
        self.0
    }
}

/// Whether two lines differ only in their digits. Such lines count as the same message.
fn are_twins(first: &str, second: &str) -> bool {
    let first = first.bytes().filter(|byte| !byte.is_ascii_digit());
    first.eq(second.bytes().filter(|byte| !byte.is_ascii_digit()))
}
