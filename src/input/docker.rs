//! Takes a container's output out of the JSON lines that Docker's `json-file` driver writes.
//!
//! Each record keeps the number of its line in the file.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::stream::Stream;

/// A longer line is not one of Docker's records, and passes unchanged.
const MAX_RECORD_BYTES: u64 = 1 << 20;

/// One line of the file. A line with any other field is not Docker's, and that field may matter.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DockerRecord<'a> {
    /// The output, with its line feed. Without one, the next record continues the line.
    #[serde(borrow)]
    log: Cow<'a, str>,
    #[serde(default, rename = "stream")]
    _stream: IgnoredAny,
    #[serde(default, rename = "time")]
    _time: IgnoredAny,
    #[serde(default, rename = "attrs")]
    _attributes: IgnoredAny,
}

/// Whether the first or the second line is a record. `tail -c` leaves a broken first line.
pub(super) fn is_docker_log(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n').take(2);
    lines.any(|line| record_on(line).is_some())
}

/// Returns a warning if a text starts with a record that does not have a line to itself.
///
/// `jq` writes such files. Their escapes and fields would hide a message of several lines.
pub(super) fn wrong_layout(head: &[u8]) -> Option<io::Error> {
    let text = head.trim_ascii_start();
    let first_item = text.strip_prefix(b"[").unwrap_or(text).trim_ascii_start();
    let mut json = serde_json::Deserializer::from_slice(first_item);
    let is_record = first_item.starts_with(b"{") && DockerRecord::deserialize(&mut json).is_ok();
    is_record.then(|| {
        io::Error::other(
            "it has Docker's records, but not one on each line, so it was scanned as plain text: \
             give the file as Docker wrote it",
        )
    })
}

fn record_on(line: &[u8]) -> Option<DockerRecord<'_>> {
    // Serde would also take an array for a record.
    if !line.starts_with(b"{") {
        return None;
    }
    serde_json::from_slice(line).ok()
}

/// Returns the output in a stream of records. A line that is not a record passes unchanged.
pub(super) fn output(records: Stream) -> Stream {
    Box::new(DockerReader {
        records: BufReader::new(records),
        line: Vec::new(),
        ready: Cursor::default(),
        owed_line_feeds: 0,
        is_inside_line: false,
        error: None,
    })
}

struct DockerReader<'a> {
    records: BufReader<Stream<'a>>,
    line: Vec<u8>,
    /// The output that has not been handed on yet.
    ready: Cursor<Vec<u8>>,
    /// The line feeds of the file that the output has not had yet.
    owed_line_feeds: u64,
    /// Whether the output so far ends in the middle of a line.
    is_inside_line: bool,
    /// The error that ended the file. The text before it is handed on first.
    error: Option<io::Error>,
}

impl DockerReader<'_> {
    /// Converts the file's next line. Returns whether there was one.
    fn convert_line(&mut self) -> bool {
        self.line.clear();
        let mut limited = self.records.by_ref().take(MAX_RECORD_BYTES);
        self.error = limited.read_until(b'\n', &mut self.line).err();
        let ends_line = self.line.ends_with(b"\n");
        self.ready.set_position(0);
        let ready = self.ready.get_mut();
        ready.clear();
        match record_on(&self.line) {
            Some(record) => {
                let whole_line = record.log.strip_suffix('\n');
                let text = whole_line.unwrap_or(&record.log);
                // A carriage return ends a line for the scanner, but does not count as one.
                ready.extend(text.replace('\n', "\r").as_bytes());
                self.is_inside_line = whole_line.is_none();
            }
            None => {
                ready.extend(self.line.strip_suffix(b"\n").unwrap_or(&self.line));
                self.is_inside_line = !ends_line;
            }
        }
        self.owed_line_feeds += u64::from(ends_line);
        !self.line.is_empty()
    }
}

impl Read for DockerReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            if self.owed_line_feeds > 0 && !self.is_inside_line {
                self.owed_line_feeds -= 1;
                buffer[0] = b'\n';
                return Ok(1);
            }
            if let Some(error) = self.error.take() {
                return Err(error);
            }
            if !self.convert_line() && self.error.is_none() {
                return Ok(0);
            }
        }
    }
}
