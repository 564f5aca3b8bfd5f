//! Reads a checkout of Exercism's repository `problem-specifications`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use greenflag_exercism::{Limits, Upstream};

use crate::files;

/// The folder that has a folder for each exercise.
pub(crate) fn exercises_in(checkout: &Path) -> anyhow::Result<PathBuf> {
    let exercises = checkout.join("exercises");
    ensure!(
        exercises.is_dir(),
        "{} is not a checkout of problem-specifications, since it has no folder called exercises",
        checkout.display()
    );
    Ok(exercises)
}

/// What one exercise's folder holds. Nothing if it is no such folder.
pub(crate) fn read(folder: &Path, limits: &Limits) -> anyhow::Result<Option<Upstream>> {
    let read = |name: &str| files::read_text_if_any(&folder.join(name), limits.canonical_data_bytes);
    Upstream::read(read, |problem| anyhow!(problem)).with_context(|| format!("cannot use {}", folder.display()))
}
