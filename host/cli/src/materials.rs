//! An exercise's pictures, sounds and starter project, as a worker holds them.

use std::path::{Path, PathBuf};

use anyhow::Context;
use greenflag_exercism::{LookupError, MaterialFiles};
use greenflag_feedback::describe_load_error;
use greenflag_project::{Materials, Project};

use crate::limits::Limits;
use crate::{files, worker};

#[derive(clap::Args)]
pub(crate) struct AssetArgs {
    /// Pictures and sounds for a project that lacks its own [default: the exercise's .meta/assets]
    #[arg(long, value_name = "DIR")]
    pub(crate) assets: Option<PathBuf>,
}

/// A worker reads them once, before it is confined.
#[derive(Default)]
pub(crate) struct ExerciseMaterials {
    pub(crate) collection: Materials,
    /// Dressed in the collection, and [guarded](worker::guarded).
    pub starter: Option<Project>,
}

impl ExerciseMaterials {
    /// From the `.meta/` in an exercise's folder. An error holds no path of this machine.
    pub(crate) fn of(exercise: &Path, limits: &Limits) -> Result<Self, LookupError> {
        let meta = MaterialFiles::of(exercise)?;
        Self::with_starter_from(&meta, meta.assets(&limits.exercism)?, limits)
    }

    /// From the `.meta/` beside or around a spec or a project, but for what the arguments name.
    pub(crate) fn near(
        file: &Path,
        assets: Option<&Path>,
        starter: Option<&Path>,
        limits: &Limits,
    ) -> anyhow::Result<Self> {
        let of_exercise = || format!("cannot use the exercise that {} belongs to", file.display());
        let meta = MaterialFiles::near(file).with_context(of_exercise)?;
        let mut collection = match assets {
            Some(folder) => MaterialFiles::assets_in(folder, &limits.exercism)
                .with_context(|| format!("cannot use the assets in {}", folder.display()))?,
            None => meta.assets(&limits.exercism).with_context(of_exercise)?,
        };
        let Some(path) = starter else {
            return Self::with_starter_from(&meta, collection, limits).with_context(of_exercise);
        };
        let starter = collection.load_starter(files::read(path, limits.project.file_bytes)?, &limits.project);
        let starter = starter.map_err(|error| files::cannot_load(path, &error))?;
        Ok(Self { collection, starter: Some(worker::guarded(starter)) })
    }

    fn with_starter_from(
        meta: &MaterialFiles,
        mut collection: Materials,
        limits: &Limits,
    ) -> Result<Self, LookupError> {
        let starter = meta.starter(limits.project.file_bytes)?.map(|file| {
            collection
                .load_starter(file.bytes, &limits.project)
                .map_err(|error| LookupError::Material { file: file.name, problem: describe_load_error(&error) })
        });
        Ok(Self { starter: starter.transpose()?.map(worker::guarded), collection })
    }

    pub(crate) fn dress(&self, project: Project) -> Project {
        project.dressed_in(&self.collection)
    }
}
