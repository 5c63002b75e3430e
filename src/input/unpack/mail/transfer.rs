//! Undoes a part's transfer encoding, line by line.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use mail_parser::decoders::base64::base64_decode;
use mail_parser::parsers::MessageStream;
use mail_parser::{MessagePart, MimeHeaders};

use crate::input::stream::Stream;

/// A longer line is decoded in pieces of this size.
const PIECE_BYTES: u64 = 16 << 10;

/// Returns the bytes of a part, given its fields and its encoded body.
pub(super) fn decode<'a>(fields: &MessagePart, body: Stream<'a>) -> io::Result<Stream<'a>> {
    let name = fields.content_transfer_encoding().unwrap_or("7bit");
    let encoding = match name.to_ascii_lowercase().as_str() {
        "7bit" | "8bit" | "binary" => return Ok(body),
        "base64" => TransferEncoding::Base64,
        "quoted-printable" => TransferEncoding::QuotedPrintable,
        _ => {
            return Err(io::Error::other(format!(
                "it has the transfer encoding {name:?}, which Faultbook does not read"
            )));
        }
    };
    Ok(Box::new(TransferReader {
        encoding,
        body: BufReader::new(body),
        undecoded: Vec::new(),
        ready: Cursor::default(),
        is_damaged: false,
    }))
}

/// The error for a mail that does not keep to its own header.
pub(super) fn damaged_mail() -> io::Error {
    io::Error::other("the mail is cut short or damaged here")
}

#[derive(Clone, Copy)]
enum TransferEncoding {
    Base64,
    QuotedPrintable,
}

impl TransferEncoding {
    /// How many bytes at the end of a text cannot be decoded without those that follow.
    fn unfinished_length(self, text: &[u8]) -> usize {
        match (self, text) {
            (Self::Base64, _) => text.len() % 4,
            (Self::QuotedPrintable, [.., b'\n']) => 0,
            (Self::QuotedPrintable, [.., b'=', _]) => 2,
            (Self::QuotedPrintable, [.., b'=']) => 1,
            (Self::QuotedPrintable, _) => 0,
        }
    }

    fn decode(self, text: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::Base64 => base64_decode(text),
            Self::QuotedPrintable => {
                let no_boundary = b"";
                let (end, bytes) =
                    MessageStream::new(text).decode_quoted_printable_mime(no_boundary);
                (end != usize::MAX).then(|| bytes.into_owned())
            }
        }
    }
}

/// Decodes a body. A line that cannot be decoded passes unchanged, and an error follows at the end.
struct TransferReader<'a> {
    encoding: TransferEncoding,
    body: BufReader<Stream<'a>>,
    /// The end of the last line, if it stopped in the middle of a code.
    undecoded: Vec<u8>,
    /// The decoded bytes that have not been handed on yet.
    ready: Cursor<Vec<u8>>,
    is_damaged: bool,
}

impl TransferReader<'_> {
    /// Decodes a line, or what is left over if the line is empty.
    fn decode_line(&mut self, line: Vec<u8>) -> Vec<u8> {
        let mut text = std::mem::take(&mut self.undecoded);
        text.extend(&line);
        if let TransferEncoding::Base64 = self.encoding {
            text.retain(|byte| !byte.is_ascii_whitespace());
        }
        if !line.is_empty() {
            let length = text.len() - self.encoding.unfinished_length(&text);
            self.undecoded = text.split_off(length);
        }
        self.encoding.decode(&text).unwrap_or_else(|| {
            self.is_damaged = true;
            self.undecoded.clear();
            line
        })
    }
}

impl Read for TransferReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let mut line = Vec::new();
            let mut limited = self.body.by_ref().take(PIECE_BYTES);
            if limited.read_until(b'\n', &mut line)? == 0 && self.undecoded.is_empty() {
                break;
            }
            self.ready = Cursor::new(self.decode_line(line));
        }
        if std::mem::take(&mut self.is_damaged) {
            return Err(damaged_mail());
        }
        Ok(0)
    }
}
