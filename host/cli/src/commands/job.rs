//! What Exercism's two tools share: their arguments, and how they word an error.

use std::path::PathBuf;

use greenflag_exercism::LookupError;
use greenflag_feedback::notices;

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
