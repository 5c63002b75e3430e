//! Reads the header of a mail, or of one of its parts.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use mail_parser::{HeaderName, MessageParser, MessagePart, MimeHeaders};
use memchr::memchr_iter;

use crate::input::limits::MAX_MAIL_HEADER_KIB;
use crate::input::mail_header::field_name;
use crate::input::member::MailHeading;
use crate::input::stream::Stream;

/// A header has at least one field that starts in one of these ways, unless it is empty.
const KNOWN_FIELDS: [&str; 7] = [
    "content-",
    "mime-version:",
    "from:",
    "to:",
    "cc:",
    "date:",
    "subject:",
];

/// What a header belongs to.
#[derive(Clone, Copy, PartialEq)]
enum HeaderOwner {
    Mail,
    Part,
}

/// The lines of a header, with the empty line that ends it.
pub(super) struct RawHeader(Vec<u8>);

impl RawHeader {
    /// Splits a part into its header and its body. The header may have no field.
    pub(super) fn of_part(part: Stream) -> io::Result<(Self, Stream)> {
        Self::split(part, HeaderOwner::Part)
    }

    /// Splits a mail into its header, with any empty lines before it, and its body.
    pub(super) fn of_mail(mail: Stream) -> io::Result<(Self, Stream)> {
        Self::split(mail, HeaderOwner::Mail)
    }

    fn split(stream: Stream, owner: HeaderOwner) -> io::Result<(Self, Stream)> {
        let mut rest = BufReader::new(stream);
        let mut lines = read_to_empty_line(&mut rest, owner == HeaderOwner::Part)?;
        if is_over_limit(&lines) && separate_text(&lines, owner).1.is_empty() {
            return Err(io::Error::other(format!(
                "a header in it is larger than the limit of {MAX_MAIL_HEADER_KIB} KiB for a mail"
            )));
        }
        let start_of_body = lines.split_off(header_length(&lines));
        let mut header = Self(lines);
        let mut text = Vec::new();
        if header.body_is_text() {
            (header.0, text) = separate_text(&header.0, owner);
        }
        text.extend(start_of_body);
        Ok((header, Box::new(Cursor::new(text).chain(rest))))
    }

    /// Whether lines can be put before the body without spoiling it.
    fn body_is_text(&self) -> bool {
        let fields = self.fields();
        let encoding = fields.content_transfer_encoding().unwrap_or_default();
        !["base64", "binary"].contains(&encoding.trim().to_ascii_lowercase().as_str())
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

/// Reads up to and with an empty line, or to the limit. Unless `may_end` is set, some text must
/// come first.
fn read_to_empty_line(stream: impl BufRead, mut may_end: bool) -> io::Result<Vec<u8>> {
    let mut limited = stream.take((MAX_MAIL_HEADER_KIB << 10) as u64);
    let mut lines = Vec::new();
    loop {
        let line_start = lines.len();
        let count = limited.read_until(b'\n', &mut lines)?;
        let is_empty_line = lines[line_start..].trim_ascii().is_empty();
        if count == 0 || (is_empty_line && may_end) {
            return Ok(lines);
        }
        may_end |= !is_empty_line;
    }
}

/// Whether the limit ended the lines before an empty one did.
fn is_over_limit(lines: &[u8]) -> bool {
    lines.len() == MAX_MAIL_HEADER_KIB << 10 && !lines.ends_with(b"\n\n")
}

/// Divides a header's lines into its fields and the text that has only the form of fields.
fn separate_text(lines: &[u8], owner: HeaderOwner) -> (Vec<u8>, Vec<u8>) {
    let mut fields = Vec::new();
    let mut text = Vec::new();
    let mut is_text = false;
    let mut previous: &[u8] = b"";
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        if line.trim_ascii().is_empty() {
            is_text = !text.is_empty();
        } else if !continues(line, previous) {
            // Once a part's text has begun, a line such as `Date: ...` is more of it.
            let has_begun = owner == HeaderOwner::Part && !text.is_empty();
            is_text = !is_field_of(owner, line) || (has_begun && !starts_with(line, "content-"));
        }
        if is_text {
            text.extend(line);
        } else {
            fields.extend(line);
        }
        previous = line;
    }
    (fields, text)
}

/// Whether a line starts a field. Servers add fields of any name to a mail, so there only a word in
/// lower case, such as `srun`, is taken for the name of a program.
fn is_field_of(owner: HeaderOwner, line: &[u8]) -> bool {
    if is_known_field(line) || line.starts_with(b"X-") {
        return true;
    }
    let is_program = |name: &[u8]| {
        name.iter()
            .all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'))
    };
    let is_named = field_name(line).is_some_and(|name| !is_program(name));
    owner == HeaderOwner::Mail && (is_named || line.starts_with(b"From "))
}

/// Whether a line is a further line of a field. Copying a mail can strip their indentation.
fn continues(line: &[u8], previous: &[u8]) -> bool {
    let is_attribute = field_name(line).is_none() && line.contains(&b'=');
    matches!(line[0], b' ' | b'\t') || (is_attribute && previous.trim_ascii().ends_with(b";"))
}

/// Returns how much of the lines up to the first empty one is a header.
///
/// A script that writes mails may leave out a part's header, or the empty line after it. A line
/// such as `srun: error: ...` has the form of a field, so the form alone does not tell.
fn header_length(lines: &[u8]) -> usize {
    let start = lines.len() - lines.trim_ascii_start().len();
    if start == lines.len() {
        return start;
    }
    let mut end = start;
    // Where the last known field ends, and where the last line ends that belongs to no field.
    let mut known_end = 0;
    let mut stray_end = 0;
    let mut previous: &[u8] = b"";
    for line in lines[start..].split_inclusive(|&byte| byte == b'\n') {
        if line.trim_ascii().is_empty() {
            let is_whole = known_end > stray_end;
            return if is_whole { lines.len() } else { known_end };
        }
        let continues = continues(line, previous);
        let is_stray = !continues && field_name(line).is_none();
        if is_stray && end == start && !line.starts_with(b"From ") {
            return 0;
        }
        if is_known_field(line) || (continues && known_end == end) {
            known_end = end + line.len();
        } else if is_stray {
            stray_end = end + line.len();
        }
        end += line.len();
        previous = line;
    }
    known_end
}

fn is_known_field(line: &[u8]) -> bool {
    KNOWN_FIELDS.iter().any(|field| starts_with(line, field))
}

/// Whether a line starts with these letters, in any case.
fn starts_with(line: &[u8], letters: &str) -> bool {
    let start = line.get(..letters.len()).unwrap_or_default();
    start.eq_ignore_ascii_case(letters.as_bytes())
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
