//! The arguments with which Exercism calls both of its tools.

use std::path::PathBuf;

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
