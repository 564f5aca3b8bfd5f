//! What Exercism's three tools share: their arguments, their spec, and how they word an error.

use std::path::PathBuf;

use anyhow::anyhow;
use greenflag_decisions::Spec;
use greenflag_exercism::{Exercise, LookupError};
use greenflag_feedback::{diagnose_spec, notices};

use crate::files;
use crate::limits::Limits;

#[derive(clap::Args)]
pub(super) struct JobArgs {
    /// The exercise's name, such as two-fer
    pub(super) slug: String,
    /// The exercise's folder, with the solution in it
    #[arg(value_name = "IN")]
    pub(super) input: PathBuf,
    /// The folder to write to, which may be the same
    #[arg(value_name = "OUT")]
    pub(super) output: PathBuf,
    /// Use this spec instead of the exercise's own
    #[arg(long, value_name = "FILE")]
    pub(super) spec: Option<PathBuf>,
}

impl JobArgs {
    /// An error is for the learner.
    pub(super) fn spec(&self, exercise: &Exercise, limits: &Limits) -> anyhow::Result<Spec> {
        let bytes = match &self.spec {
            None => exercise.spec(limits.spec.file_bytes)?.bytes,
            Some(path) => files::read_file(path, limits.spec.file_bytes).map_err(|cause| {
                anyhow!(notices::unreadable_file(
                    &path.file_name().unwrap_or_default().to_string_lossy(),
                    &cause.to_string()
                ))
            })?,
        };
        let spec = Spec::parse(&bytes, &limits.spec).map_err(|error| anyhow!(diagnose_spec(&error)))?;
        spec.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(spec)
    }
}

pub(super) fn for_learner(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(LookupError::Folder(cause)) => notices::unreadable_folder(&cause.to_string()),
        Some(LookupError::Unreadable { name, cause }) => notices::unreadable_file(name, &cause.to_string()),
        Some(LookupError::NoSubmission) => notices::no_submission(),
        Some(LookupError::SeveralSubmissions(names)) => notices::several_submissions(names),
        Some(LookupError::Config { file, problem }) => notices::broken_config(file, problem),
        Some(LookupError::Material { file, problem }) => notices::broken_config(file, problem),
        Some(LookupError::NoSpec(name)) => notices::missing_spec(Some(name)),
        Some(LookupError::NoSpecListed) => notices::missing_spec(None),
        Some(LookupError::ForbiddenPlugin(_)) | None => format!("{error:#}"),
    }
}
