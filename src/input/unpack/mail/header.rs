//! Reads the header of a mail, or of one of its parts.

use std::io::{self, BufRead, Read};

use mail_parser::{HeaderName, MessageParser, MessagePart, MimeHeaders};
use memchr::memchr_iter;

use crate::input::limits::MAX_MAIL_HEADER_KIB;
use crate::input::member::MailHeading;

/// The lines of a header, with the empty line that ends it.
pub(super) struct RawHeader(Vec<u8>);

impl RawHeader {
    /// Reads the header of a part. It may have no field.
    pub(super) fn of_part(part: &mut impl BufRead) -> io::Result<Self> {
        Self::read(part, true)
    }

    /// Reads the header of a mail, with any empty lines before it.
    pub(super) fn of_mail(mail: &mut impl BufRead) -> io::Result<Self> {
        Self::read(mail, false)
    }

    fn read(stream: &mut impl BufRead, mut may_end: bool) -> io::Result<Self> {
        let mut limited = stream.take((MAX_MAIL_HEADER_KIB << 10) as u64);
        let mut header = Vec::new();
        loop {
            let line_start = header.len();
            let count = limited.read_until(b'\n', &mut header)?;
            if count == 0 && limited.limit() == 0 {
                return Err(io::Error::other(format!(
                    "a header in it is larger than the limit of {MAX_MAIL_HEADER_KIB} KiB for a mail"
                )));
            }
            let is_empty_line = header[line_start..].trim_ascii().is_empty();
            if count == 0 || (is_empty_line && may_end) {
                return Ok(Self(header));
            }
            may_end |= !is_empty_line;
        }
    }

    pub(super) fn lines(&self) -> usize {
        line_feeds(&self.0)
    }

    /// Returns a part that has these fields, and no body.
    pub(super) fn fields(&self) -> MessagePart<'_> {
        let parsed = MessageParser::default().parse_headers(self.0.trim_ascii_start());
        let part = parsed.and_then(|mut message| message.parts.pop());
        part.unwrap_or_default()
    }

    /// Returns the decoded subject, on the line that it has in the header. Other lines are empty.
    pub(super) fn subject_lines(&self) -> String {
        let fields = self.fields().headers;
        let Some(field) = fields.iter().find(|it| it.name == HeaderName::Subject) else {
            return String::new();
        };
        let skipped = self.0.len() - self.0.trim_ascii_start().len();
        let lines_before = line_feeds(&self.0[..skipped + field.offset_field as usize]);
        let subject = field.value.as_text().unwrap_or_default().replace('\n', " ");
        format!("{}Subject: {subject}\n", "\n".repeat(lines_before))
    }

    /// Returns the name and the address of each person in the header.
    pub(super) fn people(&self) -> Vec<(String, String)> {
        let mut people = Vec::new();
        for field in self.fields().headers {
            let addresses = field.value.as_address();
            for person in addresses.iter().flat_map(|addresses| addresses.iter()) {
                let name = person.name().unwrap_or_default();
                let address = person.address().unwrap_or_default();
                people.push((name.to_owned(), address.to_owned()));
            }
        }
        people
    }
}

/// Reads the header of a mail that needs no decoding.
pub(in crate::input) fn mail_heading(header: &[u8]) -> MailHeading {
    let header = RawHeader(header.to_vec());
    MailHeading {
        people: header.people(),
        lines: header.lines(),
    }
}

/// Returns an attribute of a part's `Content-Type`.
pub(super) fn type_attribute<'a>(fields: &'a MessagePart, name: &str) -> Option<&'a str> {
    fields.content_type()?.attribute(name)
}

pub(super) fn line_feeds(bytes: &[u8]) -> usize {
    memchr_iter(b'\n', bytes).count()
}
