//! Reads a tar archive from its start to its end.
//!
//! The `tar` library reads each header. Its own entries borrow the archive, and so could not be
//! handed to the scanner's threads. Here a member shares the stream with the archive instead.

use std::io::{self, BufReader, ErrorKind, Read};

use tar::{Archive, EntryType};

use super::shared_reader::SharedReader;
use crate::input::member::{Member, Members, member_path};
use crate::input::stream::{Stream, cut_short};

/// Headers and contents are padded to whole blocks of this size.
const BLOCK_BYTES: u64 = 512;
/// The limit on one member's headers, with its long name and its attributes.
const MAX_HEADER_MIB: u64 = 1;

/// Returns the members of an archive.
pub(in crate::input) fn tar(archive: Stream) -> io::Result<Members> {
    let stream = TarStream {
        archive: BufReader::new(archive),
        content_left: 0,
        padding: 0,
        failure: None,
    };
    Ok(Box::new(TarMembers(SharedReader::new(stream))))
}

/// An archive, and where its reader stands in the current member.
struct TarStream<'a> {
    archive: BufReader<Stream<'a>>,
    content_left: u64,
    padding: u64,
    /// Why reading failed. Both the member and the archive report it.
    failure: Option<String>,
}

/// What a header describes.
struct TarHeader {
    path: String,
    kind: EntryType,
    stored_bytes: u64,
}

impl Read for TarStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(failure) = &self.failure {
            return Err(io::Error::other(failure.clone()));
        }
        self.archive.read(buffer).inspect_err(|error| {
            if error.kind() != ErrorKind::Interrupted {
                self.failure = Some(error.to_string());
            }
        })
    }
}

impl TarStream<'_> {
    /// Moves to the next member, and returns its header.
    fn next_header(&mut self) -> io::Result<Option<TarHeader>> {
        let unread = self.content_left.saturating_add(self.padding);
        if io::copy(&mut self.by_ref().take(unread), &mut io::sink())? < unread {
            return Err(cut_short("tar"));
        }
        // An archive ends with empty blocks. Reading on finds an archive that was appended, and
        // lets a decoder below check its checksum.
        let mut has_seen_end = false;
        loop {
            let limit = MAX_HEADER_MIB << 20;
            let mut limited = self.by_ref().take(limit);
            let header = read_header(&mut limited);
            let consumed = limit - limited.limit();
            match header {
                Ok(Some(header)) => {
                    self.content_left = header.stored_bytes;
                    self.padding = header.stored_bytes.wrapping_neg() % BLOCK_BYTES;
                    return Ok(Some(header));
                }
                Ok(None) if consumed > 0 => has_seen_end = true,
                Ok(None) if has_seen_end => return Ok(None),
                Err(error) if self.failure.is_some() => return Err(error),
                Err(_) if consumed == limit => {
                    return Err(io::Error::other(format!(
                        "a member's header is larger than the limit of {MAX_HEADER_MIB} MiB"
                    )));
                }
                // The library's message would quote the damaged bytes.
                Err(_) if consumed.is_multiple_of(BLOCK_BYTES) => {
                    let message = "its tar data is damaged: a member's header is not valid";
                    return Err(io::Error::other(message));
                }
                Ok(None) | Err(_) => return Err(cut_short("tar")),
            }
        }
    }
}

/// Reads one member's headers. Returns `None` for an empty block, and at the end of the stream.
fn read_header(stream: impl Read) -> io::Result<Option<TarHeader>> {
    let mut archive = Archive::new(stream);
    let Some(entry) = archive.entries()?.next().transpose()? else {
        return Ok(None);
    };
    let kind = entry.header().entry_type();
    // A sparse file is read without its holes. They would be NUL bytes, which the scanner drops.
    let stored_bytes = match kind {
        EntryType::GNUSparse => entry.header().entry_size()?,
        _ => entry.size(),
    };
    Ok(Some(TarHeader {
        path: member_path(&entry.path_bytes()),
        kind,
        stored_bytes,
    }))
}

/// Reads the current member of an archive.
struct TarContent<'a>(SharedReader<TarStream<'a>>);

impl Read for TarContent<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut stream = self.0.lock();
        let left = stream.content_left;
        let count = stream.by_ref().take(left).read(buffer)?;
        if count == 0 && left > 0 && !buffer.is_empty() {
            return Err(cut_short("tar"));
        }
        stream.content_left -= count as u64;
        Ok(count)
    }
}

struct TarMembers<'a>(SharedReader<TarStream<'a>>);

impl<'a> Iterator for TarMembers<'a> {
    type Item = io::Result<Member<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let header = match self.0.lock().next_header().transpose()? {
                Ok(header) => header,
                Err(error) => return Some(Err(error)),
            };
            let content: Option<Stream> = match header.kind {
                // A hard link's content is in the archive under another name.
                EntryType::Directory | EntryType::Link | EntryType::XGlobalHeader => continue,
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    Some(Box::new(TarContent(self.0.clone())))
                }
                _ => None,
            };
            return Some(Ok(Member::file(header.path, Ok(content))));
        }
    }
}
