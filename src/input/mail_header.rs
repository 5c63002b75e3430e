//! Recognises a mail. A mail parser cannot do this, as it takes any log's first lines for a header.

/// The header with which a mail starts.
pub(super) struct MailHeader {
    /// Its length, with the empty line that ends it.
    pub(super) length: usize,
    pub(super) kind: MailKind,
}

/// What follows a header.
#[derive(PartialEq)]
pub(super) enum MailKind {
    /// A text that can be scanned as it is.
    Plain,
    /// A body that may be encoded, or have several parts.
    Mime,
    /// The first of any number of mails.
    Mailbox,
}

/// Whether the first line that is not empty could be the first of a header.
pub(super) fn may_be_mail(head: &[u8]) -> bool {
    let text = head.trim_ascii_start();
    text.starts_with(b"From ") || field_name(text).is_some()
}

/// Returns the header that the bytes start with: fields that name a sender, then an empty line.
pub(super) fn mail_header(bytes: &[u8]) -> Option<MailHeader> {
    let mut length = bytes.len() - bytes.trim_ascii_start().len();
    let mut has_sender = false;
    let mut kind = MailKind::Plain;
    let lines = bytes[length..].split_inclusive(|&byte| byte == b'\n');
    for (index, line) in lines.enumerate() {
        length += line.len();
        if line.trim_ascii().is_empty() {
            return has_sender.then_some(MailHeader { length, kind });
        }
        if index == 0 && line.starts_with(b"From ") {
            kind = MailKind::Mailbox;
        } else if !line.starts_with(b" ") && !line.starts_with(b"\t") {
            match field_name(line)?.to_ascii_lowercase().as_slice() {
                b"from" => has_sender = true,
                b"content-type" | b"content-transfer-encoding" if kind == MailKind::Plain => {
                    kind = MailKind::Mime;
                }
                _ => {}
            }
        }
    }
    None
}

/// The name of the header field that a line starts with, if it starts with one.
pub(super) fn field_name(line: &[u8]) -> Option<&[u8]> {
    let end = line
        .iter()
        .position(|byte| !byte.is_ascii_alphanumeric() && !b"_.-".contains(byte))?;
    (end > 0 && line[end] == b':').then(|| &line[..end])
}
