//! `project.json`.

mod blocks;
mod document;
pub(crate) mod escapes;
mod targets;
mod write;

use self::document::Document;
use crate::archive::Archive;
use crate::load::decode;
use crate::{Assets, Limits, LoadError, Project, size};

/// Each form of the project is dropped as soon as the next one exists.
pub(crate) fn read(json: Vec<u8>, archive: Archive, limits: &Limits) -> Result<Project, LoadError> {
    LoadError::check(archive.picture_bytes(), limits.held_bytes, size::HELD)?;
    let document = parse(&json, limits)?;
    drop(json);
    let (stage, sprites) = targets::read(document.root(), limits)?;
    let has_comments = document.root().get("targets").items().any(|it| it.get("comments").entries().len() > 0);
    drop(document);
    let mut project = Project::new(stage, sprites, Assets(archive.into()));
    project.has_comments = has_comments;
    size::check(&project, limits)?;
    Ok(project)
}

fn parse(json: &[u8], limits: &Limits) -> Result<Document, LoadError> {
    let text = decode(json);
    // Decoding can make a damaged file three times as long.
    LoadError::check(text.len(), limits.unpacked_bytes, "bytes")?;
    Document::parse(&text, limits.json_values)
}
