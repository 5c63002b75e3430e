//! Takes the place of `unpack` in a build without that feature, and refuses each format by name.

use std::fs::File;
use std::io;
use std::sync::Arc;

use super::limits::Allowance;
use super::member::{MailHeading, Members};
use super::stream::Stream;

pub(super) fn bzip2<'a>(_: Stream<'a>, _: &Allowance) -> io::Result<Stream<'a>> {
    refuse("bzip2")
}

pub(super) fn xz<'a>(_: Stream<'a>, _: &Allowance) -> io::Result<Stream<'a>> {
    refuse("xz")
}

pub(super) fn lzma<'a>(_: Stream<'a>, _: &Allowance) -> io::Result<Stream<'a>> {
    refuse("lzma")
}

pub(super) fn zstd<'a>(_: Stream<'a>, _: &Allowance) -> io::Result<Stream<'a>> {
    refuse("Zstandard")
}

pub(super) fn tar(_: Stream) -> io::Result<Members> {
    refuse("tar")
}

pub(super) fn zip<'a>(
    _: Stream<'a>,
    _: Option<Arc<File>>,
    _: &Allowance,
) -> io::Result<Members<'a>> {
    refuse("zip")
}

pub(super) fn mail<'a>(_: Stream<'a>, _: &Allowance) -> io::Result<Members<'a>> {
    refuse("MIME mail")
}

pub(super) fn mailbox(_: Stream) -> io::Result<Members> {
    refuse("mailbox")
}

/// A plain mail is scanned as it is. Only the program needs what its header says.
pub(super) fn mail_heading(_: &[u8]) -> MailHeading {
    MailHeading::default()
}

fn refuse<T>(format: &str) -> io::Result<T> {
    Err(io::Error::other(format!(
        "it is in the {format} format, which needs Faultbook's `unpack` feature"
    )))
}
