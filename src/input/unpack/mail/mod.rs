//! Reads a mail or a mailbox as a stream.
//!
//! The `mail-parser` library reads the headers and undoes the transfer encodings. It is never
//! given a whole mail, for which it would need up to five times the mail's size in memory.
//!
//! | File | Does |
//! |---|---|
//! | `parts` | Turns a mail's parts, or a mailbox's mails, into members |
//! | `sections` | Cuts a stream at the lines that divide its parts or mails |
//! | `header` | Reads the header of a mail or a part |
//! | `transfer` | Undoes base64 and quoted-printable |
//! | `text`, `html` | Give a text the characters and the lines that its author saw |

mod header;
mod html;
mod parts;
mod sections;
mod text;
mod transfer;

pub(in crate::input) use header::mail_heading;
pub(in crate::input) use parts::{mail, mailbox};
