//! Tells what a file holds from its first bytes, and loads it.

use std::borrow::Cow;

use crate::{Assets, Limits, LoadError, Project, json};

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
            Format::Json => json::read(&checked_text(&bytes, limits)?, Assets::default(), limits),
            Format::Text if bytes.starts_with(b"ScratchV0") => Err(LoadError::Scratch1),
            Format::Text => match checked_text(&bytes, limits)?.trim() {
                "" => Err(LoadError::Empty),
                "[Invalid Unicode]" => Err(LoadError::Placeholder),
                _ => Err(LoadError::UnknownFormat),
            },
        }
    }
}

fn checked_text<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Cow<'a, str>, LoadError> {
    LoadError::check(bytes.len(), limits.unpacked_bytes, "bytes")?;
    Ok(decode(bytes))
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
