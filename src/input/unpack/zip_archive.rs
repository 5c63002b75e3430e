//! Reads a zip archive. Its list of members is at its end, so it must be a file or be in memory.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use rawzip::{
    CompressionMethod, FileReader, RangeReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder,
    ZipLocator,
};

use super::decoders;
use crate::input::limits::{Allowance, MemberCount, MemoryLease, reserve};
use crate::input::member::{Member, Members, member_path};
use crate::input::stream::{Stream, damaged};

/// The limit on an archive that is not a file on disk.
const MAX_IN_MEMORY_MIB: usize = 32;

/// The bytes of an archive, which several members' readers share.
type ZipBytes = Arc<dyn ReaderAt + Send + Sync>;

/// Returns the members of an archive. `file` has the same bytes as `stream`, if it is given.
pub(in crate::input) fn zip<'a>(
    stream: Stream<'a>,
    file: Option<Arc<File>>,
    allowance: &Allowance,
) -> io::Result<Members<'a>> {
    let mut lease = allowance.lease();
    let (bytes, length): (ZipBytes, _) = match file {
        Some(file) if file.metadata()?.is_file() => {
            let reader = FileReader::from(file.try_clone()?);
            (Arc::new(reader), file.metadata()?.len())
        }
        _ => {
            let bytes = read_whole(stream, &mut lease)?;
            let length = bytes.len() as u64;
            (Arc::new(bytes), length)
        }
    };
    let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
    let archive = ZipLocator::new()
        .locate_in_reader(bytes, &mut buffer, length)
        .map_err(|_| {
            io::Error::other("its zip data is cut short or damaged: it has no list of members")
        })?;
    let listed = list_members(&archive, &mut buffer, &mut lease)?;
    let opened = OpenZip {
        archive,
        allowance: allowance.clone(),
        _lease: lease,
    };
    Ok(Box::new(listed.into_iter().map(move |member| {
        let content = opened.content_of(&member);
        Ok(Member::file(member.path, content))
    })))
}

/// Reads an archive into memory.
fn read_whole(mut stream: Stream, lease: &mut MemoryLease) -> io::Result<Vec<u8>> {
    const STEP_BYTES: u64 = 1 << 20;
    let mut bytes = Vec::new();
    let mut step = Vec::new();
    while stream.by_ref().take(STEP_BYTES).read_to_end(&mut step)? > 0 {
        if bytes.len() + step.len() > MAX_IN_MEMORY_MIB << 20 {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {MAX_IN_MEMORY_MIB} MiB for a zip archive in a \
                 pipe or in another file"
            )));
        }
        lease.grow(step.len())?;
        reserve(&mut bytes, step.len())?;
        bytes.append(&mut step);
    }
    Ok(bytes)
}

fn damaged_zip(error: rawzip::Error) -> io::Error {
    io::Error::other(format!("its zip data is damaged: {error}"))
}

/// What the archive's list says of a member.
struct ListedMember {
    path: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    checksum: u32,
    is_encrypted: bool,
    is_link: bool,
}

/// Lists the members that are not folders. It stops after the first that is over the limits.
fn list_members(
    archive: &ZipArchive<ZipBytes>,
    buffer: &mut [u8],
    lease: &mut MemoryLease,
) -> io::Result<Vec<ListedMember>> {
    let mut listed = Vec::new();
    let mut records = archive.entries(buffer);
    let mut record_count = 0;
    let mut member_count = MemberCount::default();
    while let Some(record) = records.next_entry().map_err(damaged_zip)? {
        record_count += 1;
        if record.is_dir() {
            continue;
        }
        let path = member_path(record.file_path().as_bytes());
        let is_over_limit = member_count.add(&path).is_err();
        lease.grow(size_of::<ListedMember>() + path.len())?;
        reserve(&mut listed, 1)?;
        listed.push(ListedMember {
            path,
            place: record.wayfinder(),
            method: record.compression_method(),
            checksum: record.crc32(),
            is_encrypted: record.flags().is_encrypted(),
            is_link: record.mode().is_symlink(),
        });
        if is_over_limit {
            return Ok(listed);
        }
    }
    // The library ends a damaged list without an error.
    if record_count < archive.entries_hint() {
        return Err(io::Error::other(
            "its zip data is damaged: members are missing from its list",
        ));
    }
    Ok(listed)
}

/// An archive whose members are being read.
struct OpenZip {
    archive: ZipArchive<ZipBytes>,
    allowance: Allowance,
    _lease: MemoryLease,
}

impl OpenZip {
    fn content_of(&self, member: &ListedMember) -> io::Result<Option<Stream<'static>>> {
        if member.is_link {
            return Ok(None);
        }
        if member.is_encrypted {
            return Err(io::Error::other(
                "it is encrypted: unpack the archive with its password first",
            ));
        }
        let entry = self.archive.get_entry(member.place).map_err(damaged_zip)?;
        let (start, end) = entry.compressed_data_range();
        let bytes = Arc::clone(self.archive.get_ref());
        let packed = Box::new(RangeReader::new(bytes, start..end));
        let allowance = &self.allowance;
        let content: Stream = match member.method {
            CompressionMethod::STORE => packed,
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            CompressionMethod::BZIP2 => decoders::bzip2(packed, allowance)?,
            CompressionMethod::XZ => decoders::xz(packed, allowance)?,
            CompressionMethod::ZSTD => decoders::zstd(packed, allowance)?,
            CompressionMethod::LZMA => {
                let size = member.place.uncompressed_size_hint();
                decoders::lzma(with_lzma_header(packed, size)?, allowance)?
            }
            other => {
                return Err(io::Error::other(format!(
                    "it is packed with zip's method {other}, which Faultbook does not read: \
                     unpack the archive first"
                )));
            }
        };
        Ok(Some(allowance.count(CheckedMember {
            content: CrcReader::new(content),
            checksum: member.checksum,
        })))
    }
}

/// Turns zip's form of LZMA into a `.lzma` file.
///
/// Zip writes 4 bytes of its own, then the 5 bytes of the properties, and no size.
fn with_lzma_header(mut packed: Stream, size: u64) -> io::Result<Stream> {
    let mut start = [0; 9];
    packed
        .read_exact(&mut start)
        .map_err(|error| damaged("zip", error))?;
    let header = [&start[4..], &size.to_le_bytes()].concat();
    Ok(Box::new(Cursor::new(header).chain(packed)))
}

/// A member's content, which fails at its end if its checksum is wrong.
struct CheckedMember {
    content: CrcReader<Stream<'static>>,
    checksum: u32,
}

impl Read for CheckedMember {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.content.read(buffer);
        let count = result.map_err(|error| damaged("zip", error))?;
        if count == 0 && !buffer.is_empty() && self.content.crc().sum() != self.checksum {
            return Err(io::Error::other(
                "its zip data is damaged: the checksum is wrong",
            ));
        }
        Ok(count)
    }
}
