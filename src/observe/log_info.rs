//! What the threads that examine the blocks of one log know about that log.

use std::sync::Mutex;

use super::block::Block;
use super::excerpt::LogHead;
use super::places::Place;
use super::position::Position;
use super::timeline::LogTimeline;

/// One of the job's logs.
pub(super) struct LogInfo {
    /// Its index among the job's logs.
    pub(super) index: usize,
    pub(super) name: String,
    /// The rank and host that the whole log belongs to, as far as they are known.
    pub(super) place: Place,
    /// What its blocks have shown so far.
    pub(super) timeline: Mutex<LogTimeline>,
    pub(super) head: LogHead,
}

impl LogInfo {
    /// The position in the job of a point in one of this log's blocks.
    pub(super) fn position(&self, block: &Block, line: usize, column: usize) -> Position {
        Position {
            file: self.index,
            line: block.lines_before + line as u64,
            column,
        }
    }
}
