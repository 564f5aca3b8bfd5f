//! Exercise folders in, Exercism's three files out. No other crate knows Exercism's formats.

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
mod results;
mod scaffold;
mod submission;
mod tasks;

pub use analysis::{Analysis, Comment};
pub use canonical::{DataError, LeftOut, Misfit, Suite};
pub use config::{Config, Files};
pub use error::LookupError;
pub use exercise::{Exercise, SpecFile};
pub use limits::Limits;
pub use material_files::{MaterialFiles, StarterFile};
pub use output::OutputFolder;
pub use results::{Results, Status, TestResult};
pub use scaffold::{Owner, Scaffold, ScaffoldError, ScaffoldFile};
pub use submission::Submission;
