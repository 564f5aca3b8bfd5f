//! The `.sb3` that a learner opens in the Scratch editor. Only a worker makes or loads one.

use std::path::Path;

use anyhow::{Context, anyhow};
use greenflag_exercism::{Exercise, MaterialFiles};
use greenflag_feedback::describe_load_error;
use greenflag_project::{Package, Project, Script};

use crate::limits::Limits;
use crate::materials::ExerciseMaterials;

/// From the exercise's starter project or else its stub, with its pictures and sounds.
pub(crate) fn make(folder: &Path, limits: &Limits) -> anyhow::Result<Package> {
    let (name, bytes) = if let Some(file) = MaterialFiles::of(folder)?.starter(limits.project.file_bytes)? {
        (file.name, file.bytes)
    } else {
        let exercise = Exercise::open(folder, &limits.exercism)?;
        let name = exercise.config().files.solution.first().context("its config names no stub under files.solution")?;
        (name.clone(), exercise.read(name, limits.project.file_bytes)?)
    };
    let materials = ExerciseMaterials::of(folder, limits)?;
    Package::open_with(bytes, &materials.collection, &limits.project)
        .map_err(|error| anyhow!("{name:?} does not load: {}", describe_load_error(&error)))
}

/// The bytes of that file.
pub(crate) fn sb3(folder: &Path, limits: &Limits) -> anyhow::Result<Vec<u8>> {
    make(folder, limits)?.to_sb3().map_err(|error| anyhow!(describe_load_error(&error)))
}

/// Whether the project has just the scripts of that `.sb3`.
pub(crate) fn is_same_as(sb3: Vec<u8>, project: &Project) -> bool {
    // A learner can submit a file in its place, and that must not be what uses up the job's memory.
    let limits = greenflag_project::Limits { unpacked_bytes: 1 << 20, ..Default::default() };
    let scripts = |project: &Project| {
        project.targets().iter().flat_map(|target| &target.scripts).map(Script::to_text).collect::<Vec<_>>()
    };
    Project::load(sb3, &limits)
        .is_ok_and(|it| it.block_ids() == project.block_ids() && scripts(&it) == scripts(project))
}
