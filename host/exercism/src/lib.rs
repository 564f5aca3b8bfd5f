//! Exercise folders in, Exercism's three files out. No other crate knows Exercism's formats.

mod analysis;
mod config;
mod error;
mod exercise;
mod input;
mod limits;
mod output;
mod results;
mod submission;

pub use analysis::{Analysis, Comment};
pub use config::{Config, Files};
pub use error::LookupError;
pub use exercise::{Exercise, SpecFile};
pub use limits::Limits;
pub use output::OutputFolder;
pub use results::{Results, Status, TestResult};
pub use submission::Submission;
