//! The zip archive of an `.sb3`.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::sync::Arc;

use zip::result::ZipError;
use zip::{ZipArchive, ZipWriter};

use crate::{Limits, LoadError};

pub(crate) const PROJECT_JSON: &str = "project.json";

/// A project's pictures and sounds, unpacked one at a time on request. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Assets(Option<Arc<Archive>>);

#[derive(Debug)]
struct Archive {
    zip: ZipArchive<Cursor<SharedBytes>>,
    /// Entry numbers by file name, since files may sit in a folder.
    entries: BTreeMap<String, usize>,
    unpacked_bytes: usize,
    /// The most that a repacked copy can honestly take.
    copy_bytes: usize,
}

#[derive(Clone, Debug)]
struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Assets {
    /// The file of that name, unless it is missing, damaged or too big.
    pub fn read(&self, file: &str) -> Option<Vec<u8>> {
        self.0.as_ref()?.read(file).ok()?
    }

    pub(crate) fn open(bytes: Vec<u8>, limits: &Limits) -> Result<Self, LoadError> {
        // Counted beforehand, because `ZipArchive` allocates for every entry before it can be asked.
        let headers = memchr::memmem::find_iter(&bytes, b"PK\x01\x02");
        LoadError::check(headers.take(limits.entries + 1).count(), limits.entries, "files")?;
        let zip = ZipArchive::new(Cursor::new(SharedBytes(Arc::new(bytes))))?;

        let mut paths: Vec<_> = zip.file_names().enumerate().collect();
        paths.sort_by_key(|(_, path)| path.matches(['/', '\\']).count());
        let mut entries = BTreeMap::new();
        for (index, path) in paths {
            let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
            entries.entry(file.to_owned()).or_insert(index);
        }
        let unpacked_bytes = limits.unpacked_bytes;
        Ok(Self(Some(Arc::new(Archive {
            zip,
            entries,
            unpacked_bytes,
            copy_bytes: limits.file_bytes + unpacked_bytes,
        }))))
    }

    /// The names of the files besides `project.json`, each with its packed size.
    pub(crate) fn packed_files(&self) -> Vec<(String, usize)> {
        let Some(archive) = &self.0 else {
            return Vec::new();
        };
        let mut zip = archive.zip.clone();
        // Folders have no name, and the hidden files are those that an operating system adds.
        let is_asset = |file: &str| file != PROJECT_JSON && !file.is_empty() && !file.starts_with('.');
        let mut size = |index| zip.by_index_raw(index).map_or(0, |entry| entry.compressed_size() as usize);
        let assets = archive.entries.iter().filter(|(file, _)| is_asset(file));
        assets.map(|(file, index)| (file.clone(), size(*index))).collect()
    }

    /// Copies a file into another archive without unpacking it.
    pub(crate) fn copy_packed(&self, file: &str, to: &mut ZipWriter<Cursor<Vec<u8>>>) -> Result<(), ZipError> {
        let archive = self.0.as_ref().ok_or(ZipError::FileNotFound)?;
        let index = archive.entries.get(file).ok_or(ZipError::FileNotFound)?;
        to.raw_copy_file_rename(archive.zip.clone().by_index_raw(*index)?, file)?;
        // Entries can be made to share their bytes, so that the copies are far larger than the archive.
        let copied = to.get_ref().map_or(0, |out| out.get_ref().len());
        if copied > archive.copy_bytes {
            return Err(ZipError::InvalidArchive("its files overlap".into()));
        }
        Ok(())
    }

    pub(crate) fn project_json(&self) -> Result<Vec<u8>, LoadError> {
        let archive = self.0.as_ref().ok_or(LoadError::NoProjectJson)?;
        match archive.read(PROJECT_JSON)? {
            Some(bytes) => Ok(bytes),
            None if archive.entries.contains_key("sprite.json") => Err(LoadError::Sprite),
            None => Err(LoadError::NoProjectJson),
        }
    }
}

impl Archive {
    fn read(&self, file: &str) -> Result<Option<Vec<u8>>, LoadError> {
        let Some(&index) = self.entries.get(file) else {
            return Ok(None);
        };
        let mut zip = self.zip.clone();
        let entry = zip.by_index(index)?;
        // The stated size may be a lie, so it only sizes the buffer.
        let limit = self.unpacked_bytes as u64;
        let mut bytes = Vec::with_capacity(entry.size().min(limit) as usize);
        entry.take(limit + 1).read_to_end(&mut bytes).map_err(ZipError::Io)?;
        LoadError::check(bytes.len(), self.unpacked_bytes, "bytes when unpacked")?;
        Ok(Some(bytes))
    }
}

impl From<ZipError> for LoadError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Self::Encrypted,
            ZipError::Io(error) => Self::DamagedArchive(error.to_string()),
            error => Self::DamagedArchive(error.to_string()),
        }
    }
}
