//! `greenflag plugin`

mod cache;
mod comments;
mod new;
mod run;

use std::process::ExitCode;

use anyhow::bail;
use greenflag_grader::plugins::{Plugins, Report, Settings, Subject};
use greenflag_project::{Assets, Project, Target};
use greenflag_sdk::Purpose;

use crate::limits::Timing;
use crate::supervisor::Supervisor;
use crate::{plugins, worker};

const EXAMPLES: &str = "\
Examples:
  greenflag plugin new my-checks
  greenflag plugin run my_checks.wasm leap.sb3";

/// Write, try out and ship analyzer plugins
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Box<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    New(new::Args),
    Run(run::Args),
    Comments(comments::Args),
    Cache(cache::Args),
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &*args.command {
        Command::New(args) => new::run(args),
        Command::Run(args) => run::run(args),
        Command::Comments(_) | Command::Cache(_) => Supervisor::new(Timing::UNLIMITED, &[]).run_command(None),
    }
}

/// Only `run` is confined. The others write files, and see no learner's project.
pub(crate) fn work(args: &Args) {
    match &*args.command {
        Command::New(_) => {}
        Command::Run(args) => worker::serve_command(|| run::work(args)),
        Command::Comments(args) => worker::serve_command(|| comments::work(args).map(|()| (0, Vec::new()))),
        Command::Cache(args) => worker::serve_command(|| cache::work(args).map(|()| (0, Vec::new()))),
    }
}

/// Runs every plugin on an empty project, which compiles it and shows what comments it has. None may fail.
fn probe(plugins: &Plugins) -> anyhow::Result<Vec<Report>> {
    let project = Project::new(Target::new("Stage", "backdrop1"), Vec::new(), Assets::default());
    let reports = plugins.run(&mut Subject::new(&project, Purpose::Feedback), &Settings::new());
    plugins::log(&reports);
    if let Some(report) = reports.iter().find(|report| report.failure.is_some()) {
        bail!("the plugin {:?} failed on an empty project", report.plugin);
    }
    Ok(reports)
}
