//! One module for each command. It has an `Args` with examples in `after_help`, a `run` for the supervisor, and a
//! `work` for a worker if it handles projects or plugins.

mod analyze;
mod completions;
mod convert;
mod exercise;
mod grade;
mod job;
mod lint;
mod plugin;
mod report_file;
mod represent;
mod run;
mod test;
mod track;

use std::io::Write;
use std::process::ExitCode;

use crate::limits::Timing;
use crate::supervisor::{Order, Supervisor};
use crate::{terminal, worker};

/// In the order of `--help`. Each takes its description from its `Args`.
#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Grade(Box<grade::Args>),
    Run(run::Args),
    Test(test::Args),
    Analyze(analyze::Args),
    Represent(represent::Args),
    Lint(lint::Args),
    Convert(convert::Args),
    Exercise(exercise::Args),
    Track(track::Args),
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
            Self::Test(args) => test::run(&args),
            Self::Analyze(args) => analyze::run(&args),
            Self::Represent(args) => represent::run(&args),
            Self::Grade(args) => grade::run(&args),
            Self::Run(args) => run::run(&args),
            Self::Convert(args) => convert::run(&args),
            Self::Lint(args) => lint::run(&args),
            Self::Exercise(args) => exercise::run(&args),
            Self::Track(_) => print_what_a_worker_returns(),
            Self::Plugin(args) => plugin::run(&args),
            Self::Completions(args) => completions::run(&args),
        }
    }

    /// In a worker, serves the jobs that [`Self::run`] orders.
    pub(crate) fn work(self) {
        match self {
            Self::Test(args) => worker::serve_command(|| Ok(((), test::work(&args).into_bytes()))),
            Self::Analyze(args) => worker::serve_command(|| Ok((analyze::work(&args), Vec::new()))),
            Self::Represent(args) => worker::serve_command(|| Ok((represent::work(&args)?, Vec::new()))),
            Self::Grade(args) => grade::work(&args),
            Self::Run(args) => worker::serve_command(|| Ok((0, run::work(&args)?))),
            Self::Convert(args) => worker::serve_command(|| convert::work(&args)),
            Self::Lint(args) => lint::work(&args),
            Self::Exercise(args) => exercise::work(&args),
            Self::Track(args) => worker::serve_command(|| Ok((track::work(&args)?, Vec::new()))),
            Self::Plugin(args) => plugin::work(&args),
            Self::Completions(_) => {}
        }
    }
}

/// For a command whose worker writes the files, since it loads a project on the way.
fn print_what_a_worker_returns() -> anyhow::Result<ExitCode> {
    let finished = Supervisor::new(Timing::UNLIMITED, &[]).run::<String>(&mut None, Order::only())?;
    let (text, _) = finished.map_err(|stopped| anyhow::anyhow!(stopped.explanation))?;
    writeln!(terminal::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}
