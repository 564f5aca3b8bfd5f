//! A zip of submissions.
//!
//! It is read with `rawzip`, which leaves unpacking to `flate2`  and names to us. The `zip` crate would lose a
//! learner, since it keeps only the last of several entries with one name, and it holds every entry in memory before it
//! can be asked how many there are.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{
    CompressionMethod, FileReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipLocator,
};

use super::{CodePage, Limits};
use crate::files;

pub(super) struct Archive {
    zip: ZipArchive<Box<dyn ReaderAt>>,
    size: u64,
}

/// Where an [`Archive`] is on disk. A class can have more zips than a process may keep open.
#[derive(Debug)]
pub(super) struct Bookmark {
    pub(super) path: PathBuf,
    /// Of its last record, which would otherwise be searched for again, for each file in it.
    end: u64,
}

/// A file in an [`Archive`].
#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// With forward slashes. It is only ever shown, so `..` in it does no harm.
    pub(super) path: String,
    pub(super) place: ZipArchiveEntryWayfinder,
    packing: Result<Packing, &'static str>,
    /// Its name's bytes, if they are in a code page that the zip does not state.
    pub(super) unclear_name: Option<Box<[u8]>>,
}

#[derive(Clone, Copy, Debug)]
enum Packing {
    Stored,
    Deflated,
}

impl Archive {
    pub(super) fn open(reader: impl ReaderAt + 'static, size: u64) -> io::Result<Self> {
        let reader: Box<dyn ReaderAt> = Box::new(reader);
        let zip = ZipLocator::new().locate_in_reader(reader, &mut [0; 4096], size).map_err(|_| incomplete())?;
        Ok(Self { zip, size })
    }

    pub(super) fn on_disk(path: &Path) -> io::Result<(Self, Bookmark)> {
        const END_RECORD_BYTES: u64 = 22;
        let file = files::open(path)?;
        let size = file.metadata()?.len();
        let archive = Self::open(FileReader::from(file), size)?;
        let end = archive.zip.eocd_offset() + END_RECORD_BYTES;
        Ok((archive, Bookmark { path: path.to_owned(), end }))
    }

    /// Its files, sorted by path.
    pub(super) fn entries(&self, limits: &Limits, code_page: Option<CodePage>) -> io::Result<Vec<Entry>> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let mut records = self.zip.entries(&mut buffer);
        let mut entries = Vec::new();
        let (mut count, mut name_bytes, mut packed_bytes) = (0, 0, 0_u64);
        let mut start = self.zip.directory_offset();
        while let Some(record) = records.next_entry().map_err(damaged)? {
            count += 1;
            if count > limits.zip_entries {
                return Err(io::Error::other(format!("it is a zip of more than {} files", limits.zip_entries)));
            }
            let entry = Entry::new(&record, code_page);
            name_bytes += entry.path.len();
            if name_bytes > limits.listing_bytes {
                return Err(too_much_to_list());
            }
            packed_bytes = packed_bytes.saturating_add(record.compressed_size_hint());
            start = start.min(record.local_header_offset());
            entries.extend(Some(entry).filter(|entry| !entry.path.ends_with('/')));
        }
        // The search for a cut-off zip's directory can end at that of an `.sb3` inside it.
        if start > 0 || (count as u64) < self.zip.entries_hint() {
            return Err(incomplete());
        }
        if packed_bytes > self.size {
            return Err(damaged("its files overlap"));
        }
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(entries)
    }

    pub(super) fn unpack(&self, entry: &Entry, limit: usize) -> io::Result<Vec<u8>> {
        files::read_up_to(self.reader(entry)?, entry.place.uncompressed_size_hint(), limit)
    }

    /// It fails as soon as it has passed the entry's stated size.
    pub(super) fn reader(&self, entry: &Entry) -> io::Result<Box<dyn Read + '_>> {
        let packing = entry.packing.map_err(io::Error::other)?;
        let file = self.zip.get_entry(entry.place).map_err(damaged)?;
        Ok(match packing {
            Packing::Stored => Box::new(file.verifying_reader(file.reader())),
            Packing::Deflated => Box::new(file.verifying_reader(DeflateDecoder::new(file.reader()))),
        })
    }
}

impl Bookmark {
    pub(super) fn open(&self) -> io::Result<Archive> {
        Archive::open(FileReader::from(files::open(&self.path)?), self.end)
    }
}

impl Entry {
    fn new(record: &ZipFileHeaderRecord, code_page: Option<CodePage>) -> Self {
        let packing = match record.compression_method() {
            _ if record.flags().is_encrypted() => Err("it is locked with a password"),
            _ if record.mode().is_symlink() => Err(files::IS_A_LINK),
            CompressionMethod::STORE => Ok(Packing::Stored),
            CompressionMethod::DEFLATE => Ok(Packing::Deflated),
            _ => Err("it is packed in an unusual way; unpack the zip and grade the folder"),
        };
        let name = name_of(record);
        let (path, is_unclear) = match (str::from_utf8(name), code_page) {
            (Ok(path), _) => (path.replace('\\', "/"), false),
            (_, Some(page)) => (page.decode(name).replace('\\', "/"), false),
            // In Japanese and Chinese, the byte of a backslash is also the second half of some letters.
            (_, None) => {
                let slash = |(at, byte): (usize, &u8)| {
                    if *byte == b'\\' && name[..at].last().is_none_or(u8::is_ascii) { b'/' } else { *byte }
                };
                (CodePage::WESTERN.decode(&name.iter().enumerate().map(slash).collect::<Vec<_>>()), true)
            }
        };
        Self { path, place: record.wayfinder(), packing, unclear_name: is_unclear.then(|| name.into()) }
    }
}

/// macOS writes UTF-8 without saying so. Windows writes its DOS code page, and some tools add UTF-8 in an extra field.
fn name_of<'a>(record: &'a ZipFileHeaderRecord) -> &'a [u8] {
    let stated = record.file_path().as_bytes();
    // The field holds a version, and the checksum of the name as it was then: a tool may have renamed the file since.
    let header = [&[1][..], &rawzip::crc32(stated).to_le_bytes()].concat();
    let extra = record.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH);
    let unicode = extra.and_then(|(_, field)| field.strip_prefix(&*header)).filter(|path| !path.is_empty());
    unicode.unwrap_or(stated)
}

pub(super) fn too_much_to_list() -> io::Error {
    io::Error::other("it is a zip with too many files, or too long names, to list")
}

fn incomplete() -> io::Error {
    io::Error::other("it is not a whole zip file; perhaps its download was cut short")
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("it is a damaged zip file ({cause})"))
}
