//! Takes the output of the cells out of a Jupyter notebook, and leaves their source and images.
//!
//! Each line of output keeps the number of the line on which it stands in the notebook's file.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Cursor, Read};

use memchr::{memchr, memmem};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::limits::{Allowance, MemoryLease, check_room, reserve};
use super::stream::{FailingReader, Stream, damaged};

/// The limit on the text of all outputs, and on any one value, such as an image.
const MAX_VALUE_MIB: usize = 16;
/// How much is kept of the name and of the message of an exception that has no traceback.
const MAX_EXCEPTION_BYTES: usize = 64 << 10;
/// From this size on, the parser's copy of a value is checked to have room to grow.
const LARGE_VALUE_BYTES: usize = 1 << 20;

/// Whether a file is a notebook. Its metadata may be so large that `head` shows no cell.
pub(super) fn is_notebook(name: &str, head: &[u8]) -> bool {
    let Some(fields) = head.trim_ascii_start().strip_prefix(b"{") else {
        return false;
    };
    let mut first_keys = ["\"cells\"", "\"metadata\"", "\"nbformat"].iter();
    first_keys.any(|key| fields.trim_ascii_start().starts_with(key.as_bytes()))
        && (name.ends_with(".ipynb") || has_notebook_key(head))
}

/// Whether a text has one of the keys that are particular to notebooks.
fn has_notebook_key(head: &[u8]) -> bool {
    let keys = ["cell_type", "execution_count", "kernelspec", "nbformat"];
    keys.iter().any(|key| has_key(head, key))
}

fn has_key(head: &[u8], key: &str) -> bool {
    memmem::find(head, format!("\"{key}\"").as_bytes()).is_some()
}

/// Returns a warning if a text has a notebook's cells, but does not start as a notebook does.
///
/// That is so in a Markdown code block, and in a copy from a web page that has no-break spaces.
pub(super) fn wrong_start(head: &[u8]) -> Option<io::Error> {
    let second_line = &head[memchr(b'\n', head).unwrap_or(head.len())..];
    let fault = if is_notebook("", second_line) {
        "it has other text before a notebook"
    } else if head.trim_ascii_start().starts_with(b"{")
        && has_key(head, "cell_type")
        && has_key(head, "execution_count")
    {
        "it has a notebook's cells, but is not a valid notebook"
    } else {
        return None;
    };
    Some(io::Error::other(format!(
        "{fault}, so it was scanned as plain text, with the cells' source: give the notebook as \
         Jupyter saved it"
    )))
}

/// Returns a notebook's output. If the notebook is damaged, an error follows what came before.
pub(super) fn output<'a>(notebook: Stream<'a>, allowance: &Allowance) -> Stream<'a> {
    let progress = JsonProgress::default();
    let mut output = CellOutput {
        progress: &progress,
        text: Vec::new(),
        line_feeds: 0,
        lease: allowance.lease(),
        exception: Vec::new(),
    };
    let mut json = serde_json::Deserializer::from_reader(ProgressReader {
        stream: BufReader::new(notebook),
        progress: &progress,
    });
    let walk = NotebookWalk {
        part: NotebookPart::Structure,
        output: &mut output,
    };
    let result = walk.deserialize(&mut json).and_then(|()| json.end());
    let error = result.err().map(|error| match progress.refusal.take() {
        Some(refusal) => refusal,
        None => damaged("notebook", error.into()),
    });
    let text = output.lease.hold(Cursor::new(output.text));
    Box::new(text.chain(FailingReader(error)))
}

/// How far the parser has read. It reads byte by byte, so this is exact.
#[derive(Default)]
struct JsonProgress {
    line_feeds: Cell<usize>,
    /// The bytes since the last value began.
    value_bytes: Cell<usize>,
    /// The limit that stopped the walk, if one did.
    refusal: Cell<Option<io::Error>>,
}

struct ProgressReader<'a, 'stream> {
    stream: BufReader<Stream<'stream>>,
    progress: &'a JsonProgress,
}

impl Read for ProgressReader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let progress = self.progress;
        let line_feeds = buffer[..count].iter().filter(|&&byte| byte == b'\n');
        progress.line_feeds.update(|sum| sum + line_feeds.count());
        progress.value_bytes.update(|sum| sum + count);
        let value_bytes = progress.value_bytes.get();
        if value_bytes > MAX_VALUE_MIB << 20 {
            return Err(too_large("one value in it"));
        }
        if value_bytes >= LARGE_VALUE_BYTES && value_bytes.is_power_of_two() {
            check_room(2 * value_bytes)?;
        }
        Ok(count)
    }
}

fn too_large(what: &str) -> io::Error {
    io::Error::other(format!(
        "{what} is larger than the limit of {MAX_VALUE_MIB} MiB for a notebook"
    ))
}

/// The output that has been found so far.
struct CellOutput<'a> {
    progress: &'a JsonProgress,
    text: Vec<u8>,
    /// The line feeds in `text`.
    line_feeds: usize,
    lease: MemoryLease,
    /// The name and the message of the current output's exception.
    exception: Vec<String>,
}

impl CellOutput<'_> {
    /// Appends a text that the parser has just read.
    fn add(&mut self, text: &str, ends_line: bool) -> io::Result<()> {
        let is_at_line_start = self.text.last().is_none_or(|&last| last == b'\r');
        let mut missing_lines = 0;
        if is_at_line_start {
            missing_lines = self.progress.line_feeds.get() - self.line_feeds;
        }
        let length = self.text.len() + missing_lines + text.len();
        if length > MAX_VALUE_MIB << 20 {
            return Err(too_large("its output"));
        }
        self.lease.resize(length + text.len())?;
        // One more byte is for the line's end.
        reserve(&mut self.text, missing_lines + text.len() + 1)?;
        self.text.resize(self.text.len() + missing_lines, b'\n');
        self.line_feeds += missing_lines;
        // A carriage return ends a line for the scanner, but does not count as one.
        let bytes = text.bytes();
        self.text
            .extend(bytes.map(|byte| if byte == b'\n' { b'\r' } else { byte }));
        if ends_line {
            self.end_line();
        }
        Ok(())
    }

    fn end_line(&mut self) {
        if self.text.last().is_some_and(|&last| last != b'\r') {
            self.text.push(b'\r');
        }
    }

    /// Ends one of a cell's outputs. An exception is written here if it had no traceback.
    fn end_output(&mut self) -> io::Result<()> {
        self.end_line();
        let exception = std::mem::take(&mut self.exception).join(": ");
        if exception.is_empty() {
            return Ok(());
        }
        self.add(&exception, true)
    }

    /// Passes a limit's error through the parser, which would reword it.
    fn stop<E: de::Error>(&self, refusal: io::Error) -> E {
        self.progress.refusal.set(Some(refusal));
        E::custom("stopped at a limit")
    }
}

/// What a value in a notebook is. A list of values has the same part as its items.
#[derive(Clone, Copy, PartialEq)]
enum NotebookPart {
    /// The notebook, a cell, or a worksheet of format 3.
    Structure,
    Output,
    /// An output's data in several media types.
    Bundle,
    /// Text, which may be split into a list of strings.
    Text,
    /// A list of frames, each without its last line feed.
    Traceback,
    /// The name or the message of an exception.
    Exception,
}

/// A key in one of a notebook's objects.
#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum NotebookKey {
    #[serde(alias = "worksheets")]
    Cells,
    Outputs,
    Data,
    Text,
    #[serde(rename = "text/plain")]
    PlainText,
    Traceback,
    #[serde(rename = "ename", alias = "evalue")]
    Exception,
    #[serde(other)]
    Other,
}

impl NotebookPart {
    /// The part under a key, or `None` if it holds no output.
    fn below(self, key: NotebookKey) -> Option<Self> {
        match (self, key) {
            (Self::Structure, NotebookKey::Cells) => Some(Self::Structure),
            (Self::Structure, NotebookKey::Outputs) => Some(Self::Output),
            (Self::Output, NotebookKey::Data) => Some(Self::Bundle),
            (Self::Output, NotebookKey::Text) => Some(Self::Text),
            (Self::Bundle, NotebookKey::PlainText) => Some(Self::Text),
            (Self::Output, NotebookKey::Traceback) => Some(Self::Traceback),
            (Self::Output, NotebookKey::Exception) => Some(Self::Exception),
            _ => None,
        }
    }
}

/// Walks through one value, and adds the output in it.
struct NotebookWalk<'a, 'progress> {
    part: NotebookPart,
    output: &'a mut CellOutput<'progress>,
}

impl<'de> DeserializeSeed<'de> for NotebookWalk<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.output.progress.value_bytes.set(0);
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for NotebookWalk<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a cell, an output or a text")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let result = match self.part {
            NotebookPart::Text => self.output.add(text, false),
            NotebookPart::Traceback => self.output.add(text, true),
            NotebookPart::Exception if self.output.exception.len() < 2 => {
                let start = &text[..text.floor_char_boundary(MAX_EXCEPTION_BYTES)];
                self.output.exception.push(start.to_owned());
                Ok(())
            }
            _ => Ok(()),
        };
        result.map_err(|refusal| self.output.stop(refusal))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { part, output } = self;
        loop {
            let walk = NotebookWalk { part, output };
            if items.next_element_seed(walk)?.is_none() {
                return Ok(());
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let output = self.output;
        let length_before = output.text.len();
        while let Some(key) = fields.next_key()? {
            output.progress.value_bytes.set(0);
            if let Some(part) = self.part.below(key) {
                fields.next_value_seed(NotebookWalk { part, output })?;
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        if self.part != NotebookPart::Output {
            return Ok(());
        }
        if output.text.len() > length_before {
            // The traceback ends with the exception.
            output.exception.clear();
        }
        output.end_output().map_err(|refusal| output.stop(refusal))
    }
}
