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
            // The linker then drops all that only they reach, wasmtime above all.
            Self::Grade(_) | Self::Analyze(_) | Self::Lint(_) | Self::Plugin(_) if !cfg!(feature = "analyzer") => {
                anyhow::bail!("this greenflag was built without the `analyzer` feature, which that command needs")
            }
            Self::Grade(args) => grade::run(&args),
            Self::Test(args) => test::run(&args),
            Self::Run(args) => run::run(&args),
            Self::Convert(args) => convert::run(&args),
            Self::Analyze(args) => analyze::run(&args),
            Self::Lint(args) => lint::run(&args),
            Self::Exercise(args) => exercise::run(&args),
            Self::Plugin(args) => plugin::run(&args),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
