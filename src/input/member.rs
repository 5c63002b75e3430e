//! The files inside an archive or a mail.

use std::io;

use super::stream::Stream;

/// The most characters of a member's name that are kept. A longer name keeps its end.
const MAX_NAME_CHARS: usize = 256;

/// The members of an archive or a mail. An error is about the whole, and no member follows it.
///
/// A member's stream must not be read once the next member has been asked for.
pub(super) type Members<'a> = Box<dyn Iterator<Item = io::Result<Member<'a>>> + 'a>;

/// One file inside an archive or a mail.
pub(super) struct Member<'a> {
    /// Its path in the archive. It is empty for a mail's own text, which takes the mail's name.
    pub(super) path: String,
    /// Its bytes, or `None` for a link, a device and the like.
    pub(super) content: io::Result<Option<Stream<'a>>>,
    pub(super) kind: MemberKind,
}

/// What an archive or a mail says that a member is.
pub(super) enum MemberKind {
    /// A file of any format.
    File,
    /// A forwarded mail, or one of a mailbox.
    Mail,
    /// A mail's own text, with what the mail says of itself.
    MailText(MailHeading),
}

impl<'a> Member<'a> {
    /// A member whose format only its bytes show.
    pub(super) fn file(path: String, content: io::Result<Option<Stream<'a>>>) -> Self {
        Self {
            path,
            content,
            kind: MemberKind::File,
        }
    }
}

/// Makes a member's path from the name that an archive or a mail gives for it.
pub(super) fn member_path(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name);
    let path = name.trim_start_matches("./").trim_start_matches('/');
    match path.char_indices().nth_back(MAX_NAME_CHARS) {
        Some((cut, _)) => format!("...{}", &path[cut..]),
        None if path.is_empty() => "unnamed".to_owned(),
        None => path.to_owned(),
    }
}

/// What is known of a mail's text from the mail's header.
#[derive(Clone, Default)]
pub(crate) struct MailHeading {
    /// The names and the addresses of the sender and the recipients. Either may be empty.
    pub(crate) people: Vec<(String, String)>,
    /// How many lines at the start of the text stand for the header.
    pub(crate) lines: usize,
}
