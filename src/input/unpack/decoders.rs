//! The decoders of bzip2, xz, lzma and Zstandard, each held to the limit on memory.
//!
//! The last three keep a window of their latest output, and a file's header says how large it is.
//! A window uses memory only as it fills. So a short log is read even if it was packed with
//! `zstd --long`, and a long one is read until its window would pass the limit.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use bzip2::read::MultiBzDecoder;
use lzma_rust2::{Action, LzmaStream, Status, StreamResult, XzStream};
use zstd_safe::{DCtx, InBuffer, OutBuffer};

use crate::input::limits::{Allowance, MAX_MEMORY_MIB, MemoryLease, check_room};
use crate::input::stream::Stream;

/// What bzip2 needs for its largest block, rounded up.
const BZIP2_MEMORY_BYTES: usize = 4 << 20;
/// The most output of one step. The lzma decoders may be as far again ahead of their output.
const STEP_BYTES: usize = 64 << 10;
/// What to do with a file whose window is too large.
const WAY_AROUND: &str = "unpack it first, or pipe it in through `xzcat` or `zstdcat`";

pub(in crate::input) fn bzip2<'a>(
    packed: Stream<'a>,
    allowance: &Allowance,
) -> io::Result<Stream<'a>> {
    let mut lease = allowance.lease();
    lease.resize(BZIP2_MEMORY_BYTES)?;
    check_room(BZIP2_MEMORY_BYTES)?;
    Ok(lease.hold(MultiBzDecoder::new(packed)))
}

pub(in crate::input) fn xz<'a>(
    packed: Stream<'a>,
    allowance: &Allowance,
) -> io::Result<Stream<'a>> {
    let reads_all_streams = true;
    Ok(windowed(
        XzStream::new(reads_all_streams),
        packed,
        allowance,
    ))
}

pub(in crate::input) fn lzma<'a>(
    packed: Stream<'a>,
    allowance: &Allowance,
) -> io::Result<Stream<'a>> {
    let decoder = LzmaStream::new_mem_limit(u32::MAX, None);
    Ok(windowed(decoder, packed, allowance))
}

pub(in crate::input) fn zstd<'a>(
    packed: Stream<'a>,
    allowance: &Allowance,
) -> io::Result<Stream<'a>> {
    let decoder = ZstdDecoder {
        context: DCtx::try_create().ok_or(ErrorKind::OutOfMemory)?,
        is_between_frames: false,
    };
    Ok(windowed(decoder, packed, allowance))
}

/// A decoder that keeps a window of its output.
trait WindowDecoder: Send {
    /// Decodes some of `input` into `output`. An empty `input` means that the file has ended.
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> io::Result<DecoderStep>;

    /// The memory that it needs when its window is full.
    fn full_bytes(&self) -> usize;
}

/// What one step of a decoder did.
struct DecoderStep {
    consumed: usize,
    produced: usize,
    /// Whether the data has come to its proper end.
    is_finished: bool,
}

impl From<StreamResult> for DecoderStep {
    fn from(result: StreamResult) -> Self {
        Self {
            consumed: result.bytes_consumed,
            produced: result.bytes_produced,
            is_finished: result.status == Status::StreamEnd,
        }
    }
}

fn action_for(input: &[u8]) -> Action {
    if input.is_empty() {
        Action::Finish
    } else {
        Action::Run
    }
}

fn bytes_of(kib: Option<u32>) -> usize {
    (kib.unwrap_or(0) as usize).saturating_mul(1024)
}

impl WindowDecoder for XzStream {
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> io::Result<DecoderStep> {
        Ok(self.process(input, output, action_for(input))?.into())
    }

    fn full_bytes(&self) -> usize {
        bytes_of(self.memory_usage())
    }
}

impl WindowDecoder for LzmaStream {
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> io::Result<DecoderStep> {
        Ok(self.process(input, output, action_for(input))?.into())
    }

    fn full_bytes(&self) -> usize {
        bytes_of(self.memory_usage())
    }
}

/// Decodes any number of Zstandard frames. The library passes over those that are skippable.
struct ZstdDecoder {
    context: DCtx<'static>,
    is_between_frames: bool,
}

impl WindowDecoder for ZstdDecoder {
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> io::Result<DecoderStep> {
        let is_finished = input.is_empty() && self.is_between_frames;
        let mut input = InBuffer::around(input);
        let mut output = OutBuffer::around(output);
        if !is_finished {
            let result = self.context.decompress_stream(&mut output, &mut input);
            let wanted_bytes = result.map_err(|code| {
                let reason = zstd_safe::get_error_name(code);
                io::Error::other(format!("its Zstandard data cannot be decoded: {reason}"))
            })?;
            self.is_between_frames = wanted_bytes == 0;
        }
        Ok(DecoderStep {
            consumed: input.pos(),
            produced: output.pos(),
            is_finished,
        })
    }

    fn full_bytes(&self) -> usize {
        self.context.sizeof()
    }
}

fn windowed<'a>(
    decoder: impl WindowDecoder + 'a,
    packed: Stream<'a>,
    allowance: &Allowance,
) -> Stream<'a> {
    Box::new(WindowReader {
        decoder,
        packed: BufReader::new(packed),
        lease: allowance.lease(),
        produced: 0,
        is_finished: false,
    })
}

fn window_too_large() -> io::Error {
    io::Error::other(format!(
        "only its start was read. It was packed with a large window, as by `zstd --long`, and \
         the rest needs more memory than the limit of {MAX_MEMORY_MIB} MiB: {WAY_AROUND}"
    ))
}

/// Words the error of a decoder whose window could not be allocated, as under `ulimit -v`.
fn explain_lack_of_memory(error: io::Error) -> io::Error {
    if error.kind() != ErrorKind::OutOfMemory {
        return error;
    }
    io::Error::other(format!(
        "it was not read to its end, because there is not enough memory for the window that it \
         was packed with: {WAY_AROUND}"
    ))
}

/// Runs a decoder, and accounts for the part of its window that is in use.
struct WindowReader<'a, D> {
    decoder: D,
    packed: BufReader<Stream<'a>>,
    lease: MemoryLease,
    produced: usize,
    is_finished: bool,
}

impl<D: WindowDecoder> Read for WindowReader<'_, D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A step stops at a multiple of its size, so that the limit falls on the same byte whatever
        // the caller's buffers are.
        let room = buffer.len().min(STEP_BYTES - self.produced % STEP_BYTES);
        while room > 0 && !self.is_finished {
            // A window doubles when it is full.
            let filled = self.produced.saturating_add(3 * STEP_BYTES);
            let grown = filled.checked_next_power_of_two().unwrap_or(usize::MAX);
            let window_bytes = grown.min(self.decoder.full_bytes());
            if window_bytes > MAX_MEMORY_MIB << 20 {
                return Err(window_too_large());
            }
            self.lease.resize(window_bytes)?;

            let input = self.packed.fill_buf()?;
            let step = self.decoder.step(input, &mut buffer[..room]);
            let step = step.map_err(explain_lack_of_memory)?;
            if self.produced.is_multiple_of(STEP_BYTES) {
                // A decoder fails cleanly if its window does not fit, but it may fit only just.
                check_room(0)?;
            }
            self.packed.consume(step.consumed);
            self.produced = self.produced.saturating_add(step.produced);
            self.is_finished = step.is_finished;
            if step.produced > 0 {
                return Ok(step.produced);
            }
            if step.consumed == 0 && !step.is_finished {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(0)
    }
}
