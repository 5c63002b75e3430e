//! Tests of listing and opening logs, without a pack. `tests/inputs` tries the real tools' files.

mod limits;
mod mail;
mod opening;
pub(crate) mod packers;

use std::io::Read;

use super::{Log, Texts};

/// What became of one text.
#[derive(Debug, PartialEq)]
struct ReadText {
    name: String,
    /// What could be read. It is `None` if the text was skipped, or could not be opened.
    text: Option<String>,
    error: Option<String>,
}

/// Reads every text of a log.
fn read_all(log: Log) -> Vec<ReadText> {
    let mut read = Vec::new();
    for each in Texts::of(log) {
        let (text, error) = match each.content {
            Ok(Some(mut stream)) => {
                let mut bytes = Vec::new();
                let error = stream.read_to_end(&mut bytes).err();
                (Some(String::from_utf8_lossy(&bytes).into_owned()), error)
            }
            other => (None, other.err()),
        };
        read.push(ReadText {
            name: each.name,
            text,
            error: error.map(|error| error.to_string()),
        });
    }
    read
}

/// Reads every text of a log with these bytes, whose name is `log`.
fn read(bytes: &[u8]) -> Vec<ReadText> {
    read_all(Log::reader("log", bytes))
}

/// The lines of a log's only text that are not empty, each with its number.
#[track_caller]
fn numbered_lines(bytes: &[u8]) -> Vec<String> {
    let [only] = read(bytes).try_into().unwrap();
    assert_eq!(only.error, None);
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(only.text.unwrap().split('\n')) {
        let pieces = line.split('\r').filter(|piece| !piece.is_empty());
        lines.extend(pieces.map(|piece| format!("{number} {piece}")));
    }
    lines
}

/// The first error in reading a log with these bytes.
#[track_caller]
fn error_of(bytes: &[u8]) -> String {
    let mut errors = read(bytes).into_iter().filter_map(|each| each.error);
    errors.next().expect("everything was read")
}

/// A text that was read to its end.
fn whole(name: &str, text: &str) -> ReadText {
    ReadText {
        name: name.to_owned(),
        text: Some(text.to_owned()),
        error: None,
    }
}

fn skipped(name: &str) -> ReadText {
    ReadText {
        name: name.to_owned(),
        text: None,
        error: None,
    }
}
