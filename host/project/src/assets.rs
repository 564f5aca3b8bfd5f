//! A project's picture files.

use std::fmt::Debug;
use std::sync::Arc;

use crate::archive::Archive;

/// A project's pictures, unpacked one at a time on request. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    pub(crate) archive: Arc<Archive>,
    pub(crate) guard: Option<Arc<dyn DecodeGuard>>,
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
        Self { archive: archive.into(), guard: None }
    }

    /// As much of that file as can be unpacked, up to `most` bytes. Empty if it is missing.
    pub fn read(&self, file: &str, most: u64) -> Vec<u8> {
        self.archive.read_what_is_whole(file, most)
    }

    pub fn guard(&self) -> Option<&dyn DecodeGuard> {
        self.guard.as_deref()
    }
}
