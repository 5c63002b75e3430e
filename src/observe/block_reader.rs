//! Cuts a stream into blocks of lines, in bounded memory.
//!
//! Colour codes and NUL bytes are removed here, and lines that are too long are folded.

use std::io::{self, Read};
use std::ops::Range;

use memchr::{memchr2, memrchr};

use super::block::{Block, BlockLine};
use super::line_breaks::for_each_line_break;
use crate::input::Stream;
use crate::pack::format::model::LONGEST_LINE;

const ESCAPE: u8 = 0x1b;
/// The most bytes between a colour code's `ESC[` and its final letter.
const LONGEST_COLOUR_PARAMETERS: usize = 32;
/// The bytes of a colour code that are not parameters: `ESC`, `[` and the final letter.
const COLOUR_FRAME: usize = 3;
/// The size of the first read from a stream.
const SMALLEST_READ: usize = 8192;

/// Reads one log, block by block.
pub(super) struct BlockReader<'a> {
    stream: Stream<'a>,
    /// How many new bytes each block takes from the stream.
    block_size: usize,
    /// How many lines a block needs on each side of its core.
    context: usize,
    /// The lines that the next block starts with.
    carried: Block,
    /// How many of the carried lines were in the core of an earlier block.
    carried_done: usize,
    /// The start of a line whose end has not been read yet.
    unfinished_line: Vec<u8>,
    /// The last bytes read, if they may be the start of a colour code.
    unfinished_escape: Vec<u8>,
    line_number: u64,
    after_carriage_return: bool,
    finished: bool,
    /// The error that ended the stream early. The text before it is still scanned.
    pub(super) error: Option<io::Error>,
}

impl<'a> BlockReader<'a> {
    pub(super) fn new(stream: Stream<'a>, block_size: usize, context: usize) -> Self {
        Self {
            stream,
            block_size,
            context,
            carried: Block::default(),
            carried_done: 0,
            unfinished_line: Vec::new(),
            unfinished_escape: Vec::new(),
            line_number: 1,
            after_carriage_return: false,
            finished: false,
            error: None,
        }
    }

    /// Fills `block`, and returns how many bytes were read for it, or `None` after the last block.
    pub(super) fn next(&mut self, block: &mut Block) -> Option<usize> {
        if self.finished {
            return None;
        }
        block.continue_from(&self.carried, 0);
        let unsplit_start = block.length;
        block.append(&self.unfinished_line);
        let unclean_start = block.length;
        block.append(&self.unfinished_escape);
        let bytes_read = self.read_more(block);
        self.clean(block, unclean_start);
        self.split(block, unsplit_start);
        // The prefilter looks one byte past a short word, so the last word needs a byte after it.
        block.append(b"\n");

        let core_end = if self.finished {
            block.lines.len()
        } else {
            block.lines.len().saturating_sub(self.context)
        };
        block.core = self.carried_done..core_end.max(self.carried_done);
        block.is_last = self.finished;
        if !self.finished {
            let first_carried = block.core.end.saturating_sub(self.context);
            self.carried_done = block.core.end - first_carried;
            self.carried.continue_from(block, first_carried);
        }
        Some(bytes_read)
    }

    /// Appends up to `block_size` bytes from the stream, and returns how many.
    fn read_more(&mut self, block: &mut Block) -> usize {
        let mut total = 0;
        while total < self.block_size && !self.finished {
            // The buffer doubles as it fills, so a short log does not pay for a large buffer.
            let unused = block.buffer.len() - block.length;
            let wanted = unused.max(block.length).max(SMALLEST_READ);
            let room = wanted.min(self.block_size - total);
            match self.stream.read(block.reserve(room)) {
                Ok(0) => self.finished = true,
                Ok(count) => {
                    total += count;
                    block.length += count;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.error = Some(error);
                    self.finished = true;
                }
            }
        }
        total
    }

    /// Removes NUL bytes and colour codes from `start` on, in place.
    fn clean(&mut self, block: &mut Block, start: usize) {
        self.unfinished_escape.clear();
        let bytes = &mut block.buffer[..block.length];
        // The bytes before `kept` are clean, and those from `next` on have not been looked at.
        let mut kept = start;
        let mut next = start;
        while next < bytes.len() {
            let plain = memchr2(0, ESCAPE, &bytes[next..]).unwrap_or(bytes.len() - next);
            if kept != next {
                bytes.copy_within(next..next + plain, kept);
            }
            kept += plain;
            next += plain;

            let rest = &bytes[next..];
            if rest.is_empty() {
                break;
            }
            if rest[0] == 0 {
                next += rest.iter().take_while(|&&byte| byte == 0).count();
            } else if let Some(length) = colour_code_length(rest) {
                next += length;
            } else if !self.finished && rest.len() < LONGEST_COLOUR_PARAMETERS + COLOUR_FRAME {
                // The next read may complete a colour code.
                self.unfinished_escape.extend_from_slice(rest);
                break;
            } else {
                bytes[kept] = ESCAPE;
                kept += 1;
                next += 1;
            }
        }
        block.length = kept;
    }

    /// Adds the lines from `unsplit_start` on to the block, and saves an unfinished last line.
    fn split(&mut self, block: &mut Block, unsplit_start: usize) {
        let bytes = &block.buffer[..block.length];
        let lines = &mut block.lines;
        let mut start = unsplit_start;
        for_each_line_break(&bytes[unsplit_start..], |offset| {
            let end = unsplit_start + offset;
            // A carriage return followed by another line break ends one line, not two.
            let is_second_break = self.after_carriage_return && start == end;
            if !is_second_break {
                start = fold(bytes, start..end, self.line_number, lines);
                lines.push(BlockLine::new(start..end, self.line_number));
            }
            self.after_carriage_return = bytes[end] == b'\r';
            self.line_number += u64::from(bytes[end] == b'\n');
            start = end + 1;
        });
        if start < bytes.len() {
            self.after_carriage_return = false;
        }
        start = fold(bytes, start..bytes.len(), self.line_number, lines);
        if self.finished {
            lines.push(BlockLine::new(start..bytes.len(), self.line_number));
        }
        self.unfinished_line.clear();
        self.unfinished_line.extend_from_slice(&bytes[start..]);
    }
}

/// Cuts pieces off a line while it is too long, and adds them to `lines`.
///
/// A piece ends at a space if there is one. Returns where the rest of the line starts.
#[inline]
fn fold(bytes: &[u8], line: Range<usize>, number: u64, lines: &mut Vec<BlockLine>) -> usize {
    let mut start = line.start;
    while line.end - start > LONGEST_LINE {
        let limit = start + LONGEST_LINE;
        if let Some(offset) = memrchr(b' ', &bytes[start + 1..=limit]) {
            let space = start + 1 + offset;
            lines.push(BlockLine::new(start..space, number));
            start = space + 1;
        } else {
            lines.push(BlockLine::new(start..limit, number));
            start = limit;
        }
    }
    start
}

/// The length of the colour code that `bytes` start with, if they start with one.
///
/// A colour code is a control sequence such as `ESC[1;31m`, or the `ESC(B` that `tput sgr0` adds.
fn colour_code_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [ESCAPE, b'(', b'B', ..] => Some(3),
        [ESCAPE, b'[', rest @ ..] => {
            let parameters = rest
                .iter()
                .take(LONGEST_COLOUR_PARAMETERS)
                .take_while(|byte| matches!(byte, b'0'..=b'9' | b';' | b'?'))
                .count();
            let last = rest.get(parameters)?;
            last.is_ascii_alphabetic()
                .then_some(parameters + COLOUR_FRAME)
        }
        _ => None,
    }
}
