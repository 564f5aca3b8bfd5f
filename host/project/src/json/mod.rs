//! `project.json`.

mod blocks;
mod document;
mod escapes;
mod targets;

use crate::{Assets, Limits, LoadError, Project};

pub(crate) fn read(text: &str, assets: Assets, limits: &Limits) -> Result<Project, LoadError> {
    let text = escapes::normalize(text);
    let document = document::parse(&text, limits.json_values)?;
    let (stage, sprites) = targets::read(&document, limits)?;
    Ok(Project::new(stage, sprites, assets))
}
