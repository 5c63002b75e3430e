//! Cuts a stream at the lines that divide the parts of a mail, or the mails of a mailbox.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memchr2};

use crate::input::limits::MAX_MAIL_HEADER_KIB;
use crate::input::mail_header::mail_header;
use crate::input::stream::Stream;
use crate::input::unpack::shared_reader::SharedReader;

/// How far ahead a boundary's line is looked for. MIME allows a boundary 70 characters.
const BOUNDARY_LINE_BYTES: usize = 4096;

/// What divides a stream. The line end before it belongs to it, and not to the section above.
pub(super) enum Divider {
    /// A line with this text, which is `--` and a boundary. After the last part, `--` follows it.
    Boundary(Vec<u8>),
    /// A mail's header that starts with `From `. The header is not part of the divider.
    MailboxHeader,
}

/// A divider at the start of some bytes.
struct FoundDivider {
    length: usize,
    is_last: bool,
}

impl Divider {
    /// How many bytes it takes to recognise this divider.
    fn reach(&self) -> usize {
        match self {
            Self::Boundary(_) => BOUNDARY_LINE_BYTES,
            Self::MailboxHeader => MAX_MAIL_HEADER_KIB << 10,
        }
    }

    fn at_start_of(&self, bytes: &[u8]) -> Option<FoundDivider> {
        let line = bytes.strip_prefix(b"\r").unwrap_or(bytes);
        let line = line.strip_prefix(b"\n")?;
        let mut length = bytes.len() - line.len();
        match self {
            Self::Boundary(text) => {
                let rest = line.strip_prefix(text.as_slice())?;
                let rest_length = memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
                length += text.len() + rest_length;
                let mark = rest[..rest_length].trim_ascii();
                let is_last = mark == b"--";
                (is_last || mark.is_empty()).then_some(FoundDivider { length, is_last })
            }
            Self::MailboxHeader => {
                let starts_mail = line.starts_with(b"From ") && mail_header(line).is_some();
                starts_mail.then_some(FoundDivider {
                    length,
                    is_last: false,
                })
            }
        }
    }
}

/// What follows a section.
pub(super) enum NextSection<'a> {
    /// Another section, and the number of lines before it.
    Found(Stream<'a>, usize),
    /// The divider that says that there is no further section.
    LastDivider,
    EndOfStream,
}

/// The sections of a stream. What stands before the first divider is not one of them.
pub(super) struct Sections<'a>(SharedReader<SectionReader<'a>>);

impl<'a> Sections<'a> {
    pub(super) fn new(stream: Stream<'a>, divider: Divider) -> Self {
        Self(SharedReader::new(SectionReader {
            stream,
            divider,
            // With this line feed, a divider on the first line is like any other.
            buffer: b"\n".to_vec(),
            position: 0,
            line_feeds: 0,
            has_ended: false,
            failure: None,
        }))
    }

    /// Skips the rest of the current section, which must not be read after this.
    pub(super) fn advance(&mut self) -> io::Result<NextSection<'a>> {
        let mut reader = self.0.lock();
        io::copy(&mut *reader, &mut io::sink())?;
        let Some(divider) = reader.divider.at_start_of(reader.ahead()) else {
            return Ok(NextSection::EndOfStream);
        };
        if divider.is_last {
            return Ok(NextSection::LastDivider);
        }
        reader.consume(divider.length);
        let section = Box::new(self.0.clone());
        Ok(NextSection::Found(section, reader.line_feeds - 1))
    }
}

/// Reads a stream up to its next divider.
struct SectionReader<'a> {
    stream: Stream<'a>,
    divider: Divider,
    buffer: Vec<u8>,
    /// How much of the buffer has been consumed.
    position: usize,
    /// The line feeds that have been consumed.
    line_feeds: usize,
    has_ended: bool,
    /// Why reading the stream failed. Both the section and the whole report it.
    failure: Option<String>,
}

impl SectionReader<'_> {
    fn ahead(&self) -> &[u8] {
        &self.buffer[self.position..]
    }

    /// Reads on, if the buffer is too short to show a divider.
    fn fill(&mut self) {
        let reach = self.divider.reach();
        if self.has_ended || self.ahead().len() >= reach {
            return;
        }
        self.buffer.drain(..self.position);
        self.position = 0;
        let mut limited = self.stream.by_ref().take(reach as u64);
        let result = limited.read_to_end(&mut self.buffer);
        self.has_ended = !result.as_ref().is_ok_and(|&count| count == reach);
        self.failure = result.err().map(|error| error.to_string());
    }

    fn consume(&mut self, count: usize) {
        self.line_feeds += memchr_iter(b'\n', &self.ahead()[..count]).count();
        self.position += count;
    }
}

impl Read for SectionReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill();
        let ahead = self.ahead();
        if let (Some(failure), []) = (&self.failure, ahead) {
            return Err(io::Error::other(failure.clone()));
        }
        let room = ahead.len().min(buffer.len());
        if room == 0 || self.divider.at_start_of(ahead).is_some() {
            return Ok(0);
        }
        // The next line end may start a divider, so this read stops before it.
        let count = memchr2(b'\r', b'\n', &ahead[1..room]).map_or(room, |end| end + 1);
        buffer[..count].copy_from_slice(&ahead[..count]);
        self.consume(count);
        Ok(count)
    }
}
