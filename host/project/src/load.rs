//! Tells what a file holds from its first bytes, and loads it.

use std::borrow::Cow;

use crate::{Assets, Limits, LoadError, Project, json, text};

/// What a project file holds, whatever its name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Sb3,
    Json,
    Text,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Self {
        const ENOUGH: usize = 4096;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
            Self::Sb3
        } else if decode(&bytes[..bytes.len().min(ENOUGH)]).trim_start().starts_with('{') {
            Self::Json
        } else {
            Self::Text
        }
    }
}

impl Project {
    /// Loads a project in any [`Format`]. Pictures stay packed until [`Assets::read`] asks for them.
    pub fn load(bytes: Vec<u8>, limits: &Limits) -> Result<Self, LoadError> {
        LoadError::check(bytes.len(), limits.file_bytes, "bytes")?;
        match Format::of(&bytes) {
            Format::Sb3 => {
                let assets = Assets::open(bytes, limits)?;
                let project_json = assets.project_json()?;
                json::read(&decode(&project_json), assets, limits)
            }
            Format::Json => {
                LoadError::check(bytes.len(), limits.unpacked_bytes, "bytes")?;
                json::read(&decode(&bytes), Assets::default(), limits)
            }
            Format::Text if bytes.starts_with(b"ScratchV0") => Err(LoadError::Scratch1),
            Format::Text => {
                LoadError::check(bytes.len(), limits.unpacked_bytes, "bytes")?;
                let (source, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
                match source.trim() {
                    "" => Err(LoadError::Empty),
                    "[Invalid Unicode]" => Err(LoadError::Placeholder),
                    _ if source.contains('\0') => Err(LoadError::UnknownFormat),
                    _ => text::read(&source, is_damaged, limits),
                }
            }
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

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
