//! A project's picture files.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Debug, Write};
use std::sync::Arc;

use md5::{Digest, Md5};

use crate::LoadError;
use crate::archive::Archive;

/// A project's pictures, unpacked one at a time on request. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    pub(crate) archive: Arc<Archive>,
    pub(crate) lent: LentFiles,
    pub(crate) guard: Option<Arc<dyn DecodeGuard>>,
}

/// An exercise's files, for a project that names them and lacks them.
#[derive(Clone, Default)]
pub(crate) struct LentFiles {
    by_id: Arc<BTreeMap<String, Vec<u8>>>,
    pub(crate) starter: Arc<Archive>,
}

enum Place<'a> {
    Packed(&'a Archive),
    Unpacked(&'a [u8]),
}

/// Lets a host watch the decoding of pictures, which can take any amount of time, memory and stack.
pub trait DecodeGuard: Debug + Send + Sync {
    /// Whether this file must not be decoded. A test whose result depends on it then gets no verdict.
    fn refuses(&self, file: &str) -> bool;

    /// Calls `decode` once.
    fn watch(&self, picture: Picture<'_>, decode: &mut dyn FnMut());
}

/// A picture's file, and the costume that it is decoded for.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pub file: &'a str,
    /// Absent for a backdrop.
    pub sprite: Option<&'a str>,
    pub costume: &'a str,
}

impl Assets {
    pub(crate) fn new(archive: Archive) -> Self {
        Self { archive: archive.into(), ..Self::default() }
    }

    /// As much of that file as can be unpacked, up to `most` bytes. Empty if it is missing.
    pub fn read(&self, file: &str, most: u64) -> Cow<'_, [u8]> {
        match self.find(file) {
            Some(Place::Packed(archive)) => archive.read_what_is_whole(file, most).into(),
            Some(Place::Unpacked(bytes)) => bytes[..most.min(bytes.len() as u64) as usize].into(),
            None => Cow::default(),
        }
    }

    /// Like [`Self::read`], but a damaged file is an error, and so is one that unpacks to more than `limit`.
    pub(crate) fn read_whole(&self, file: &str, limit: usize) -> Result<Cow<'_, [u8]>, LoadError> {
        Ok(match self.find(file) {
            Some(Place::Packed(archive)) => archive.read(file, limit)?.unwrap_or_default().into(),
            Some(Place::Unpacked(bytes)) => bytes.into(),
            None => Cow::default(),
        })
    }

    pub(crate) fn has(&self, file: &str) -> bool {
        self.find(file).is_some()
    }

    fn find(&self, file: &str) -> Option<Place<'_>> {
        let packed = [&self.archive, &self.lent.starter].into_iter().find(|archive| archive.has(file));
        packed
            .map(|archive| Place::Packed(archive))
            .or_else(|| self.lent.by_id.get(asset_id(file)).map(|bytes| Place::Unpacked(bytes)))
    }

    pub fn guard(&self) -> Option<&dyn DecodeGuard> {
        self.guard.as_deref()
    }
}

impl LentFiles {
    /// Takes files under their [`file_name`]s.
    pub(crate) fn new(files: Vec<(String, Vec<u8>)>) -> Self {
        let by_id = files.into_iter().map(|(file, bytes)| (asset_id(&file).to_owned(), bytes));
        Self { by_id: Arc::new(by_id.collect()), starter: Arc::default() }
    }
}

impl Debug for LentFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.by_id.keys()).entries(self.starter.asset_files()).finish()
    }
}

/// As Scratch names files: the MD5 of the bytes, and the format.
pub(crate) fn file_name(bytes: &[u8], format: &str) -> String {
    format!("{}.{format}", digest(bytes))
}

/// The MD5 of the bytes, in 32 hex digits.
pub fn digest(bytes: &[u8]) -> String {
    let mut digits = String::new();
    for byte in Md5::digest(bytes) {
        _ = write!(digits, "{byte:02x}");
    }
    digits
}

/// A file's name without its format.
pub(crate) fn asset_id(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(id, _)| id)
}
