//! Finds the files of an `.sb3` where Scratch finds them.
//!
//! Scratch believes neither the stated number of files nor their checksums, and ignores most extra fields. The `zip`
//! crate refuses such archives, allocates for as many files as are stated, and searches the whole file anew for each
//! end record in it. So archives are read with `rawzip`.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexMap;
use rawzip::{CompressionMethod, ZipLocator};

use super::PROJECT_JSON;
use crate::{ArchiveDamage, Limits, LoadError, Quantity};

/// No file that a project can name has a longer path.
const MAX_PATH_BYTES: usize = 1024;

/// A file in the archive.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) bytes: Range<usize>,
    pub(super) packing: Packing,
    /// Unpacked. It may be a lie.
    pub(super) stated_size: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Packing {
    Stored,
    Deflated,
    Encrypted,
    Unknown,
}

/// The files by name, without their folders.
pub(super) fn read(bytes: &[u8], limits: &Limits) -> Result<BTreeMap<String, Entry>, LoadError> {
    let by_path = entries_by_path(bytes, limits)?;
    let mut preferred: Vec<_> = by_path.into_iter().collect();
    preferred.sort_by_cached_key(|(path, _)| remoteness(path));
    let mut by_name = BTreeMap::new();
    for (path, entry) in preferred {
        by_name.entry(file_name(&path).to_owned()).or_insert(entry);
    }
    Ok(by_name)
}

/// A repeated path has its first place and its last contents.
fn entries_by_path(bytes: &[u8], limits: &Limits) -> Result<IndexMap<String, Entry>, LoadError> {
    let zip = ZipLocator::new().max_search_space(u64::MAX).locate_in_slice(bytes);
    let zip = zip.map_err(|_| LoadError::DamagedArchive(ArchiveDamage::EndMissing))?;
    let records = || zip.entries().map_while(Result::ok);
    let count = records().take(limits.entries.saturating_add(1)).count();
    LoadError::check(count, limits.entries, Quantity::Files)?;

    let mut is_whole = count as u64 >= zip.entries_hint();
    let mut entries = IndexMap::new();
    for record in records() {
        let Ok(file) = zip.get_entry(record.wayfinder()) else {
            is_whole = false;
            continue;
        };
        let packing = match record.compression_method() {
            _ if record.flags().is_encrypted() => Packing::Encrypted,
            CompressionMethod::STORE => Packing::Stored,
            CompressionMethod::DEFLATE => Packing::Deflated,
            _ => Packing::Unknown,
        };
        let (start, end) = file.compressed_data_range();
        let entry =
            Entry { bytes: start as usize..end as usize, packing, stated_size: record.uncompressed_size_hint() };
        // Scratch goes by the name in front of the file, not the one in the directory.
        let path = file.local_header().file_path().as_bytes();
        if path.len() <= MAX_PATH_BYTES && !path.ends_with(b"/") {
            entries.insert(resolve(&String::from_utf8_lossy(path)), entry);
        }
    }
    if !is_whole && !entries.keys().any(|path| file_name(path) == PROJECT_JSON) {
        return Err(LoadError::DamagedArchive(ArchiveDamage::FilesMissing));
    }
    Ok(entries)
}

/// Without `.`, `..` and doubled slashes.
fn resolve(path: &str) -> String {
    let mut parts = Vec::new();
    for (index, part) in path.split('/').enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Of files with one name, the first of the least remote is used. Scratch takes the first `project.json` at the top or
/// in a folder, and prefers any other file at the top. It looks no further, but we do.
fn remoteness(path: &str) -> usize {
    let name = file_name(path);
    match path.split_once('/') {
        None if path == name => usize::from(name == PROJECT_JSON),
        Some((_, rest)) if rest == name => 1,
        _ => 1 + path.matches(['/', '\\']).count(),
    }
}
