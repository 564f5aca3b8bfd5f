//! `project.json`.

mod blocks;
mod document;
pub(crate) mod escapes;
mod targets;
mod write;

use crate::{Assets, Limits, LoadError, Project, size};

pub(crate) fn read(text: &str, assets: Assets, limits: &Limits) -> Result<Project, LoadError> {
    // Decoding can make a damaged file three times as long.
    LoadError::check(text.len(), limits.unpacked_bytes, "bytes")?;
    let text = escapes::normalize(text);
    let document = document::parse(&text, limits.json_values)?;
    let (stage, sprites) = targets::read(&document, limits)?;
    let mut project = Project::new(stage, sprites, assets);
    project.has_comments = document.get("targets").items().iter().any(|it| !it.get("comments").entries().is_empty());
    size::check(&project, limits)?;
    Ok(project)
}
