//! Tells what a file holds from its first bytes, and loads it.

use std::borrow::Cow;

use crate::archive::Archive;
use crate::{Limits, LoadError, Project, Quantity, json, text};

const RICH_TEXT: &[u8] = br"{\rtf";

/// What a project file holds, whatever its name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Sb3,
    Json,
    Text,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Self {
        /// A file, the end of an empty archive, and the two marks of an archive that was made to be split.
        const ZIP_STARTS: [&[u8]; 4] = [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00"];
        const ENOUGH: usize = 4096;
        if ZIP_STARTS.iter().any(|start| bytes.starts_with(start)) {
            return Self::Sb3;
        }
        let start = bytes.trim_ascii_start();
        let is_object = decode(&start[..start.len().min(ENOUGH)]).trim_start().starts_with('{');
        if is_object && !bytes.starts_with(RICH_TEXT) { Self::Json } else { Self::Text }
    }
}

impl Project {
    /// Loads a project in any [`Format`]. Pictures stay packed until [`crate::Assets::read`] asks for them, and sound files
    /// are dropped.
    pub fn load(bytes: Vec<u8>, limits: &Limits) -> Result<Self, LoadError> {
        match Source::of(bytes, limits)? {
            Source::Json { json, mut archive } => {
                archive.keep_only_pictures();
                json::read(json, archive, limits)
            }
            Source::Text(bytes) => read_text(&bytes, limits),
        }
    }

    /// Reads scratchblocks text within the default [`Limits`].
    ///
    /// ```
    /// let project = greenflag_project::Project::from_text("when green flag clicked\nsay [Hello!]").unwrap();
    /// assert_eq!(project.sprites()[0].name, "Sprite1");
    /// ```
    pub fn from_text(source: &str) -> Result<Self, LoadError> {
        text::read(source, false, &Limits::default())
    }
}

/// What a project is read from.
pub(crate) enum Source {
    /// The archive of a bare `project.json` is empty.
    Json {
        json: Vec<u8>,
        archive: Archive,
    },
    Text(Vec<u8>),
}

impl Source {
    pub(crate) fn of(bytes: Vec<u8>, limits: &Limits) -> Result<Self, LoadError> {
        LoadError::check(bytes.len(), limits.file_bytes, Quantity::Bytes)?;
        match Format::of(&bytes) {
            Format::Sb3 => {
                let archive = Archive::open(bytes, limits)?;
                Ok(Self::Json { json: archive.project_json()?, archive })
            }
            Format::Text if bytes.starts_with(b"ScratchV0") => Err(LoadError::Scratch1),
            Format::Text if bytes.starts_with(RICH_TEXT) => Err(LoadError::RichText),
            _ if bytes.len() > limits.unpacked_bytes => {
                Err(LoadError::TooBig { what: Quantity::Bytes, limit: limits.unpacked_bytes })
            }
            Format::Json => Ok(Self::Json { json: bytes, archive: Archive::default() }),
            Format::Text => Ok(Self::Text(bytes)),
        }
    }
}

pub(crate) fn read_text(bytes: &[u8], limits: &Limits) -> Result<Project, LoadError> {
    let (source, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    match source.trim() {
        "" => Err(LoadError::Empty),
        "[Invalid Unicode]" => Err(LoadError::Placeholder),
        _ if source.contains('\0') => Err(LoadError::UnknownFormat),
        _ => text::read(&source, is_damaged, limits),
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
