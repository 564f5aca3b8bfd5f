//! Runs analyzer plugins, linked or as sandboxed wasm, and checks what they return.
//!
//! An [`InputBuilder`] turns a project into a [`Subject`]. [`Plugins::run`] gives a [`Report`] for each plugin,
//! and [`Policy`] picks from their [`Finding`]s what a learner is shown.

mod check;
mod failure;
mod finding;
mod input;
mod limits;
mod markdown;
mod plugins;
mod policy;
mod wasm;

pub use failure::Failure;
pub use finding::{Finding, SPEC_MESSAGE};
pub use input::{InputBuilder, Subject};
pub use limits::Limits;
pub use plugins::{Plugins, Report, Settings, plugin_name};
pub use policy::{Policy, Treatment};
pub use wasm::{CompileCache, Usage};
