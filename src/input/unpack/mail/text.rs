//! Gives a mail's text the characters and the lines that its author saw.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use mail_parser::{MessagePart, MimeHeaders};

use super::header::type_attribute;
use super::html::text_of_html;
use crate::input::limits::{Allowance, check_room};
use crate::input::stream::{FailingReader, Stream};

/// The limit on a text in HTML or `format=flowed`. Such a text is converted in memory.
const MAX_CONVERTED_MIB: u64 = 8;
/// Converting a text takes at most this many times its size.
const CONVERSION_FACTOR: usize = 4;

/// Returns a part of the type `text` as plain text, given its fields and its bytes.
pub(super) fn plain_text<'a>(
    fields: &MessagePart,
    bytes: Stream<'a>,
    allowance: &Allowance,
) -> io::Result<Stream<'a>> {
    let label = type_attribute(fields, "charset").unwrap_or("utf-8");
    if let Some(charset) = Encoding::for_label_no_replacement(label.as_bytes()) {
        return text_in(charset, fields, bytes, allowance);
    }
    let warning = io::Error::other(format!(
        "it has the character set {label:?}, which Faultbook does not convert, so it was scanned \
         as UTF-8: save its text as UTF-8"
    ));
    let text = text_in(UTF_8, fields, bytes, allowance)?;
    Ok(Box::new(UnconvertedText {
        text,
        // UTF-7 writes other characters with those of ASCII.
        needs_conversion: label.to_ascii_lowercase().contains("utf-7"),
        warning: FailingReader(Some(warning)),
    }))
}

/// A text in an unknown character set. A warning follows it, unless it is plain ASCII.
struct UnconvertedText<'a> {
    text: Stream<'a>,
    needs_conversion: bool,
    warning: FailingReader,
}

impl Read for UnconvertedText<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.needs_conversion |= !buffer[..count].is_ascii();
        if count == 0 && !buffer.is_empty() && self.needs_conversion {
            return self.warning.read(buffer);
        }
        Ok(count)
    }
}

/// Returns a part as plain text, given the character set of its bytes.
fn text_in<'a>(
    charset: &'static Encoding,
    fields: &MessagePart,
    bytes: Stream<'a>,
    allowance: &Allowance,
) -> io::Result<Stream<'a>> {
    if fields.is_content_type("text", "html") {
        convert(decode(bytes, charset), text_of_html, allowance)
    } else if has_attribute(fields, "format", "flowed") {
        let deletes_space = has_attribute(fields, "delsp", "yes");
        let join = |text: &str| join_flowed_lines(text, deletes_space);
        convert(decode(bytes, charset), join, allowance)
    } else if charset == UTF_8 {
        // Replacing bytes that are not UTF-8 would spoil an attachment that is really gzipped.
        Ok(bytes)
    } else {
        Ok(decode(bytes, charset))
    }
}

/// Whether the `Content-Type` of a mail's part has an attribute with this value.
fn has_attribute(fields: &MessagePart, name: &str, value: &str) -> bool {
    type_attribute(fields, name).is_some_and(|found| found.eq_ignore_ascii_case(value))
}

/// Converts a text to valid UTF-8.
fn decode<'a>(text: Stream<'a>, charset: &'static Encoding) -> Stream<'a> {
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(charset))
        .bom_override(true)
        .build(text);
    Box::new(decoder)
}

/// Converts a text as a whole. If it is too large or damaged, an error follows what came before.
fn convert<'a>(
    mut text: Stream,
    conversion: impl FnOnce(&str) -> String,
    allowance: &Allowance,
) -> io::Result<Stream<'a>> {
    let mut bytes = Vec::new();
    let mut limited = text.by_ref().take((MAX_CONVERTED_MIB << 20) + 1);
    let mut error = limited.read_to_end(&mut bytes).err();
    if limited.limit() == 0 {
        error = Some(io::Error::other(format!(
            "it is larger than the limit of {MAX_CONVERTED_MIB} MiB for HTML or flowed text in a mail"
        )));
    }
    // The scanner drops NUL bytes, and the HTML parser would make three bytes of each.
    bytes.retain(|&byte| byte != 0);
    // The limit may have cut a character in two.
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());

    let mut lease = allowance.lease();
    lease.resize(CONVERSION_FACTOR * bytes.len())?;
    check_room((CONVERSION_FACTOR - 1) * bytes.len())?;
    let converted = conversion(valid);
    lease.resize(converted.len())?;
    Ok(lease.hold(Cursor::new(converted).chain(FailingReader(error))))
}

/// Joins the lines that a mail program wrapped for `format=flowed`: those that end with a space.
fn join_flowed_lines(text: &str, deletes_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    // The quote marks of the line before, if this line may continue it.
    let mut wrapped_quote = None;
    for line in text.lines() {
        let (quote, rest) = line.split_at(line.len() - line.trim_start_matches('>').len());
        // The sender puts a space after quote marks, and before a line that starts with a space.
        let words = rest.strip_prefix(' ').unwrap_or(rest);
        if wrapped_quote != Some(quote) {
            if wrapped_quote.is_some() {
                joined.push('\n');
            }
            if !quote.is_empty() {
                joined += quote;
                joined.push(' ');
            }
        }
        // The line above a signature also ends with a space, but is not wrapped.
        let is_wrapped = words.ends_with(' ') && words != "-- ";
        joined += words;
        if !is_wrapped {
            joined.push('\n');
        } else if deletes_space {
            joined.pop();
        }
        wrapped_quote = is_wrapped.then_some(quote);
    }
    joined
}
