//! Turns a mail's text and attachments, or a mailbox's mails, into members.

use std::io::{self, Cursor, Read};
use std::iter;

use mail_parser::{MessagePart, MimeHeaders};
use memchr::memmem;

use super::header::{RawHeader, line_feeds, type_attribute};
use super::sections::{Divider, NextSection, Sections};
use super::text::plain_text;
use super::transfer::{self, damaged_mail};
use crate::input::limits::Allowance;
use crate::input::member::{MailHeading, Member, MemberKind, Members, member_path};
use crate::input::stream::{FailingReader, Stream, peek};

/// The most levels of parts inside parts. Mail programs write three or four.
const MAX_MULTIPART_LEVELS: usize = 16;
/// The first boundary must lie within this many bytes of a body's start.
const PREAMBLE_BYTES: usize = 16 << 10;

/// Returns the mails of a mailbox. The first takes the mailbox's name.
pub(in crate::input) fn mailbox(stream: Stream) -> io::Result<Members> {
    let mut sections = Sections::new(stream, Divider::MailboxHeader);
    let mut count = 0;
    Ok(Box::new(iter::from_fn(move || {
        let mail = match sections.advance() {
            Ok(NextSection::Found(mail, _)) => mail,
            Ok(NextSection::LastDivider | NextSection::EndOfStream) => return None,
            Err(error) => return Some(Err(error)),
        };
        count += 1;
        let path = match count {
            1 => String::new(),
            _ => format!("mail-{count}"),
        };
        Some(Ok(Member {
            path,
            content: Ok(Some(mail)),
            kind: MemberKind::Mail,
        }))
    })))
}

/// Returns the members of a mail.
pub(in crate::input) fn mail<'a>(
    stream: Stream<'a>,
    allowance: &Allowance,
) -> io::Result<Members<'a>> {
    let (header, body) = RawHeader::of_mail(stream)?;
    let mut reader = MailReader {
        introduction: Some(Introduction {
            subject_lines: header.subject_lines(),
            people: header.people(),
        }),
        whole: Some(MailPart {
            lines_before_body: header.lines(),
            header,
            body,
        }),
        multiparts: Vec::new(),
        part_count: 0,
        text_count: 0,
        is_cut_short: false,
        allowance: allowance.clone(),
    };
    Ok(Box::new(iter::from_fn(move || {
        reader.next_member().transpose()
    })))
}

/// A mail, or one of its parts.
struct MailPart<'a> {
    header: RawHeader,
    body: Stream<'a>,
    /// The number of the mail's lines before the body.
    lines_before_body: usize,
}

/// A part whose body is a list of parts.
struct Multipart<'a> {
    sections: Sections<'a>,
    lines_before_body: usize,
    /// Whether its parts are mails unless they say otherwise.
    is_digest: bool,
    /// If its parts are forms of the same text, the number of texts that came before it.
    texts_before_alternatives: Option<usize>,
    /// Whether an earlier part has given the text that the current part has in another form.
    repeats_text: bool,
}

/// What a mail's header adds to the mail's own text.
struct Introduction {
    subject_lines: String,
    people: Vec<(String, String)>,
}

impl Introduction {
    /// Makes the member for a mail's own text.
    ///
    /// The subject and the text start on the lines that they have in the mail, so that a line's
    /// number is right for a text that is not encoded.
    fn before<'a>(self, text: Stream<'a>, lines_before_text: usize) -> Member<'a> {
        let subject_end = line_feeds(self.subject_lines.as_bytes());
        let lines = lines_before_text.max(subject_end);
        let empty_lines = io::repeat(b'\n').take((lines - subject_end) as u64);
        let start = Cursor::new(self.subject_lines).chain(empty_lines);
        Member {
            path: String::new(),
            content: Ok(Some(Box::new(start.chain(text)))),
            kind: MemberKind::MailText(MailHeading {
                people: self.people,
                lines,
            }),
        }
    }
}

/// Walks through a mail's parts, in the order in which they stand in it.
struct MailReader<'a> {
    /// It is taken by the mail's first text.
    introduction: Option<Introduction>,
    /// The mail itself, until it is opened.
    whole: Option<MailPart<'a>>,
    /// The lists of parts that are being read, outermost first.
    multiparts: Vec<Multipart<'a>>,
    part_count: usize,
    /// How many parts so far were texts that a mail program shows.
    text_count: usize,
    /// Whether a list of parts has ended without its last boundary.
    is_cut_short: bool,
    allowance: Allowance,
}

impl<'a> MailReader<'a> {
    fn next_member(&mut self) -> io::Result<Option<Member<'a>>> {
        while let Some(part) = self.next_part()? {
            if let Some(member) = self.open(part)? {
                return Ok(Some(member));
            }
        }
        // A mail that has only attachments still has a subject, and people.
        if let Some(introduction) = self.introduction.take() {
            return Ok(Some(introduction.before(Box::new(io::empty()), 0)));
        }
        if self.is_cut_short {
            return Err(damaged_mail());
        }
        Ok(None)
    }

    fn next_part(&mut self) -> io::Result<Option<MailPart<'a>>> {
        while let Some(multipart) = self.multiparts.last_mut() {
            match multipart.sections.advance()? {
                NextSection::Found(section, lines_before) => {
                    let texts_before = multipart.texts_before_alternatives;
                    multipart.repeats_text = texts_before.is_some_and(|it| it < self.text_count);
                    let (header, body) = RawHeader::of_part(section)?;
                    let lines_before_header = multipart.lines_before_body + lines_before;
                    return Ok(Some(MailPart {
                        lines_before_body: lines_before_header + header.lines(),
                        header,
                        body,
                    }));
                }
                NextSection::LastDivider => {}
                NextSection::EndOfStream => self.is_cut_short = true,
            }
            self.multiparts.pop();
        }
        Ok(self.whole.take())
    }

    /// Returns a part as a member. There is none for a list of parts, or for a repeated text.
    fn open(&mut self, part: MailPart<'a>) -> io::Result<Option<Member<'a>>> {
        let fields = part.header.fields();
        let path = match fields.attachment_name() {
            Some(name) => member_path(name.as_bytes()),
            None => format!("part-{}", self.part_count),
        };
        self.part_count += 1;
        let Some(body) = self.enter_multipart(&fields, part.body, part.lines_before_body)? else {
            return Ok(None);
        };
        let mut content = transfer::decode(&fields, body);
        let is_in_digest = self.multiparts.last().is_some_and(|list| list.is_digest);
        let media_type = media_type(&fields, is_in_digest);
        let is_shown = matches!(media_type, ("text", "plain" | "html")) && !is_attached(&fields);
        if is_shown && self.multiparts.iter().any(|list| list.repeats_text) {
            return Ok(None);
        }
        if let ("text", _) = media_type {
            content = content.and_then(|bytes| plain_text(&fields, bytes, &self.allowance));
        }
        if is_shown {
            // An empty text must not stand for its alternative in HTML.
            content = match content.and_then(|text| peek(text, PREAMBLE_BYTES)) {
                Ok((start, _)) if is_whole_and_blank(&start) => return Ok(None),
                peeked => peeked.map(|(_, text)| text),
            };
        }
        self.text_count += usize::from(is_shown);
        if is_shown && let Some(introduction) = self.introduction.take() {
            let text = content.unwrap_or_else(|error| Box::new(FailingReader(Some(error))));
            return Ok(Some(introduction.before(text, part.lines_before_body)));
        }
        let kind = match media_type {
            ("message", "rfc822" | "global") => MemberKind::Mail,
            _ => MemberKind::File,
        };
        let content = content.map(Some);
        Ok(Some(Member {
            path,
            content,
            kind,
        }))
    }

    /// Starts to read a body as a list of parts, if it is one. If not, it returns the body.
    fn enter_multipart(
        &mut self,
        fields: &MessagePart,
        body: Stream<'a>,
        lines_before_body: usize,
    ) -> io::Result<Option<Stream<'a>>> {
        let (("multipart", subtype), Some(boundary)) = (
            media_type(fields, false),
            type_attribute(fields, "boundary"),
        ) else {
            return Ok(Some(body));
        };
        let divider = format!("--{boundary}").into_bytes();
        let (preamble, body) = peek(body, PREAMBLE_BYTES)?;
        if memmem::find(&preamble, &divider).is_none() {
            // A mail that was saved after decoding may still have its old header.
            return Ok(Some(body));
        }
        if self.multiparts.len() == MAX_MULTIPART_LEVELS {
            return Err(io::Error::other(format!(
                "its parts are nested deeper than the limit of {MAX_MULTIPART_LEVELS} for a mail"
            )));
        }
        self.multiparts.push(Multipart {
            sections: Sections::new(body, Divider::Boundary(divider)),
            lines_before_body,
            is_digest: subtype == "digest",
            texts_before_alternatives: (subtype == "alternative").then_some(self.text_count),
            repeats_text: false,
        });
        Ok(None)
    }
}

/// Whether the first [`PREAMBLE_BYTES`] of a text are all of it, and say nothing.
fn is_whole_and_blank(start: &[u8]) -> bool {
    start.len() < PREAMBLE_BYTES && start.trim_ascii().is_empty()
}

/// Returns a part's type and subtype, in lower case.
fn media_type<'a>(fields: &'a MessagePart, is_in_digest: bool) -> (&'a str, &'a str) {
    match fields.content_type() {
        Some(stated) => (stated.ctype(), stated.subtype().unwrap_or_default()),
        None if is_in_digest => ("message", "rfc822"),
        None => ("text", "plain"),
    }
}

/// Whether a part is a file that was attached, and not something that the sender wrote.
fn is_attached(fields: &MessagePart) -> bool {
    let disposition = fields.content_disposition();
    fields.attachment_name().is_some() || disposition.is_some_and(|it| it.is_attachment())
}
