//! `greenflag exercise`

mod new;
mod verify;

use std::process::ExitCode;

/// Make and check the exercises of a track
#[derive(clap::Args)]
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
        Command::New(args) => new::run(args),
        Command::Verify(args) => verify::run(args),
    }
}
