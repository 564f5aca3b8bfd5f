//! `project.json`.

mod blocks;
mod document;
pub(crate) mod escapes;
mod targets;
mod write;

use self::document::{Document, Json};
use crate::archive::Archive;
use crate::load::decode;
use crate::placeholder_assets::Silences;
use crate::{Assets, Limits, LoadError, Opcode, Project, Quantity, size_limits};

/// Each form of the project is dropped as soon as the next one exists.
pub(crate) fn read(json: Vec<u8>, archive: Archive, limits: &Limits) -> Result<Project, LoadError> {
    LoadError::check(archive.picture_bytes(), limits.held_bytes, Quantity::HeldBytes)?;
    let document = parse(&json, limits)?;
    drop(json);
    let (stage, sprites) = targets::read(document.root(), limits)?;
    let has_comments = document.root().get("targets").items().any(|it| it.get("comments").entries().len() > 0);
    let has_special_monitors = document.root().get("monitors").items().any(is_special_monitor);
    drop(document);
    let mut project = Project::new(stage, sprites, Assets::new(archive));
    project.has_comments = has_comments;
    project.has_special_monitors = has_special_monitors;
    size_limits::check(&project, limits)?;
    Silences::forget_in(&mut project);
    Ok(project)
}

fn is_special_monitor(monitor: Json<'_>) -> bool {
    let opcode = monitor.get("opcode").as_str().and_then(Opcode::from_name);
    let is_plain = matches!(opcode, Some(Opcode::Variable | Opcode::ListContents))
        && !matches!(monitor.get("mode").as_str(), Some("slider" | "large"));
    monitor.get("visible").is_true() && !is_plain
}

fn parse(json: &[u8], limits: &Limits) -> Result<Document, LoadError> {
    let text = decode(json);
    // Decoding can make a damaged file three times as long.
    LoadError::check(text.len(), limits.unpacked_bytes, Quantity::Bytes)?;
    Document::parse(&text, limits.json_values)
}
