//! `greenflag exercise`

mod edits;
mod new;
mod verify;

use std::process::ExitCode;

pub(super) use new::warn_of_unsolvable;

use crate::worker;

const EXAMPLES: &str = "\
Examples:
  greenflag exercise new leap exercises/practice/leap --canonical-data canonical-data.json
  greenflag exercise verify exercises/*/*";

/// Make and check the exercises of a track
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    New(new::Args),
    Verify(verify::Args),
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match &args.command {
        Command::New(_) => super::print_what_a_worker_returns(),
        Command::Verify(args) => verify::run(args),
    }
}

pub(crate) fn work(args: &Args) {
    match &args.command {
        Command::New(args) => worker::serve_command(|| Ok((new::work(args)?, Vec::new()))),
        Command::Verify(args) => verify::work(args),
    }
}
