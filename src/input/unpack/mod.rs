//! Reads the formats that need further libraries. `no_unpack.rs` has the same functions.
//!
//! | File | Reads |
//! |---|---|
//! | `decoders` | bzip2, xz, lzma and Zstandard |
//! | `tar_archive`, `zip_archive` | Archives |
//! | `mail` | Mails and mailboxes |
//! | `shared_reader` | A stream from which a container and its current member both read |

mod decoders;
mod mail;
mod shared_reader;
mod tar_archive;
mod zip_archive;

pub(super) use decoders::{bzip2, lzma, xz, zstd};
pub(super) use mail::{mail, mail_heading, mailbox};
pub(super) use tar_archive::tar;
pub(super) use zip_archive::zip;
