//! `greenflag completions`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::CommandFactory;

const EXAMPLES: &str = "\
Examples, each a line for the shell's start-up file:
  source <(greenflag completions bash)
  source <(greenflag completions zsh)
  greenflag completions fish | source
  greenflag completions powershell | Out-String | Invoke-Expression";

/// Print a script that makes a shell complete greenflag's commands
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    // `generate` panics when a write fails, so it doesn't get stdout itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "greenflag", &mut script);
    io::stdout().write_all(&script).context("cannot write the script")?;
    Ok(ExitCode::SUCCESS)
}
