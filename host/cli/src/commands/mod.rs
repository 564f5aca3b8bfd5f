//! One module for each command. It has an `Args` with examples in `after_help`, and a `run`.

mod analyze;
mod completions;
mod convert;
mod exercise;
mod grade;
mod job;
mod lint;
mod plugin;
mod run;
mod test;

use std::process::ExitCode;

use crate::threads::on_a_big_stack;

/// In the order of `--help`. Each takes its description from its `Args`.
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Grade(grade::Args),
    Run(run::Args),
    Test(test::Args),
    Analyze(analyze::Args),
    Lint(lint::Args),
    Convert(convert::Args),
    Exercise(exercise::Args),
    Plugin(plugin::Args),
    Completions(completions::Args),
}

impl Command {
    /// An error is printed, and the exit code is 2.
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            // The test runner's image is built without wasmtime, which these need.
            Self::Grade(_) | Self::Analyze(_) | Self::Lint(_) | Self::Plugin(_) if !cfg!(feature = "analyzer") => {
                anyhow::bail!("this greenflag was built without the `analyzer` feature, which that command needs")
            }
            // These two keep the main thread free to answer in time.
            Self::Test(args) => test::run(args),
            Self::Analyze(args) => analyze::run(args),
            Self::Grade(args) => on_a_big_stack(|| grade::run(&args)),
            Self::Run(args) => on_a_big_stack(|| run::run(&args)),
            Self::Convert(args) => on_a_big_stack(|| convert::run(&args)),
            Self::Lint(args) => on_a_big_stack(|| lint::run(&args)),
            Self::Exercise(args) => on_a_big_stack(|| exercise::run(&args)),
            Self::Plugin(args) => on_a_big_stack(|| plugin::run(&args)),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
