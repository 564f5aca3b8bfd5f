//! The zip archive of an `.sb3`.

mod directory;

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;

use flate2::bufread::DeflateDecoder;

use self::directory::{Entry, Packing};
use crate::{ArchiveDamage, Limits, LoadError, Quantity};

pub(crate) const PROJECT_JSON: &str = "project.json";

#[derive(Default)]
pub(crate) struct Archive {
    bytes: Vec<u8>,
    entries: BTreeMap<String, Entry>,
    unpacked_bytes: usize,
}

impl Archive {
    pub(crate) fn open(bytes: Vec<u8>, limits: &Limits) -> Result<Self, LoadError> {
        Ok(Self { entries: directory::read(&bytes, limits)?, bytes, unpacked_bytes: limits.unpacked_bytes })
    }

    pub(crate) fn project_json(&self) -> Result<Vec<u8>, LoadError> {
        let lack = if self.entries.contains_key("sprite.json") { LoadError::Sprite } else { LoadError::NoProjectJson };
        self.read(PROJECT_JSON, self.unpacked_bytes)?.ok_or(lack)
    }

    pub(crate) fn has(&self, file: &str) -> bool {
        self.entries.contains_key(file)
    }

    /// `None` if there is no such file.
    pub(crate) fn read(&self, file: &str, limit: usize) -> Result<Option<Vec<u8>>, LoadError> {
        let Some(entry) = self.entries.get(file) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        self.unpack(entry, (limit as u64).saturating_add(1), &mut bytes)?;
        LoadError::check(bytes.len(), limit, Quantity::UnpackedBytes)?;
        Ok(Some(bytes))
    }

    /// As much of that file as can be unpacked, up to `most` bytes. Empty if it is missing.
    pub(crate) fn read_what_is_whole(&self, file: &str, most: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        // What comes before any damage has taken work to unpack, and may be of use.
        let _ = self.entries.get(file).map(|entry| self.unpack(entry, most, &mut bytes));
        bytes
    }

    fn unpack(&self, entry: &Entry, most: u64, bytes: &mut Vec<u8>) -> Result<(), LoadError> {
        let packed = &self.bytes[entry.bytes.clone()];
        let reader: Box<dyn Read> = match entry.packing {
            Packing::Stored => Box::new(packed),
            Packing::Deflated => Box::new(DeflateDecoder::new(packed)),
            Packing::Encrypted => return Err(LoadError::Encrypted),
            Packing::Unknown => return Err(LoadError::DamagedArchive(ArchiveDamage::UnknownCompression)),
        };
        bytes.reserve(entry.stated_size.min(most) as usize);
        let unpacked = reader.take(most).read_to_end(bytes);
        unpacked.map(drop).map_err(|error| LoadError::DamagedArchive(ArchiveDamage::Other(error.to_string())))
    }

    /// The names of the pictures and sounds.
    pub(crate) fn asset_files(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str).filter(|file| is_asset(file))
    }

    /// What the pictures take while they are packed.
    pub(crate) fn picture_bytes(&self) -> usize {
        self.entries.iter().filter(|(file, _)| is_picture(file)).map(|(_, entry)| entry.bytes.len()).sum()
    }

    /// Frees all else, since a run needs no more of a sound than its length.
    pub(crate) fn keep_only_pictures(&mut self) {
        self.entries.retain(|file, _| is_picture(file));
        let mut ranges: Vec<_> = self.entries.values_mut().map(|entry| &mut entry.bytes).collect();
        ranges.sort_by_key(|range| range.start);
        // Files may share bytes, which are moved only once.
        let (mut moved_up_to, mut kept) = (0, 0);
        for range in ranges {
            let unmoved = range.start.max(moved_up_to)..range.end.max(moved_up_to);
            self.bytes.copy_within(unmoved.clone(), kept);
            let shift = unmoved.start - kept;
            (moved_up_to, kept) = (unmoved.end, kept + unmoved.len());
            *range = range.start - shift..range.end - shift;
        }
        self.bytes.truncate(kept);
        self.bytes.shrink_to_fit();
    }
}

/// Hidden files are those that an operating system adds.
pub(crate) fn is_asset(file: &str) -> bool {
    file != PROJECT_JSON && !file.is_empty() && !file.starts_with('.')
}

fn is_picture(file: &str) -> bool {
    let extension = file.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    is_asset(file) && !matches!(extension.as_deref(), Some("wav" | "mp3"))
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.entries.keys()).finish()
    }
}
