//! `project.json`.

mod blocks;
mod document;
pub(crate) mod escapes;
mod targets;
mod write;

use crate::{Assets, Limits, LoadError, Project};

pub(crate) fn read(text: &str, assets: Assets, limits: &Limits) -> Result<Project, LoadError> {
    let text = escapes::normalize(text);
    let document = document::parse(&text, limits.json_values)?;
    let (stage, sprites) = targets::read(&document, limits)?;
    let mut project = Project::new(stage, sprites, assets);
    project.has_comments = document.get("targets").items().iter().any(|it| !it.get("comments").entries().is_empty());
    Ok(project)
}
