//! The zip archive of an `.sb3`.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;
use zip::result::ZipError;

use crate::{Limits, LoadError};

/// A project's pictures and sounds, unpacked one at a time on request. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Assets(Option<Arc<Archive>>);

#[derive(Debug)]
struct Archive {
    zip: ZipArchive<Cursor<SharedBytes>>,
    /// Entry numbers by file name, since files may sit in a folder.
    entries: HashMap<String, usize>,
    unpacked_bytes: usize,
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
        let mut entries = HashMap::new();
        for (index, path) in paths {
            let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
            entries.entry(file.to_owned()).or_insert(index);
        }
        let unpacked_bytes = limits.unpacked_bytes;
        Ok(Self(Some(Arc::new(Archive { zip, entries, unpacked_bytes }))))
    }

    pub(crate) fn project_json(&self) -> Result<Vec<u8>, LoadError> {
        let archive = self.0.as_ref().ok_or(LoadError::NoProjectJson)?;
        match archive.read("project.json")? {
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
