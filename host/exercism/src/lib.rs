//! Exercise folders in, and the files of Exercism's tools out; canonical data to an exercise, and exercises to a track.
//!
//! No other crate knows Exercism's formats.

mod analysis;
mod canonical;
mod config;
mod error;
mod exercise;
mod input;
mod json;
mod limits;
mod material_files;
mod output;
mod representation;
mod results;
mod scaffold;
pub mod starter;
mod submission;
mod tasks;
pub mod track;
mod upstream;

pub use analysis::{Analysis, Comment};
pub use canonical::{DataError, LeftOut, Misfit, Suite};
pub use config::{Config, Files};
pub use error::LookupError;
pub use exercise::{Exercise, SpecFile};
pub use limits::Limits;
pub use material_files::{MaterialFiles, StarterFile};
pub use output::OutputFolder;
pub use representation::RepresentationFiles;
pub use results::{Results, Status, TestResult};
pub use scaffold::{Owner, Scaffold, ScaffoldError, ScaffoldFile};
pub use submission::Submission;
pub use upstream::Upstream;
