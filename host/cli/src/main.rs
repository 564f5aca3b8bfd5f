//! The `greenflag` binary: arguments, files and the terminal.

mod analyzer_config;
mod backstop;
mod class;
mod commands;
mod cores;
mod engine;
mod files;
mod limits;
mod plugins;
mod terminal;
mod test_options;
mod threads;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use tracing::level_filters::LevelFilter;

use crate::commands::Command;

const EXAMPLES: &str = "\
Examples:
  greenflag grade leap.sb3 --spec spec.json      Test one project
  greenflag grade class.zip --spec spec.json     Mark a whole class
  greenflag run leap.sb3 --answer 1996           Run a project
  greenflag test leap solution/ output/          Write Exercism's results.json

`greenflag help COMMAND` explains a command, with examples.";

/// Runs, tests and reviews Scratch 3 projects, for Exercism and for teachers.
#[derive(Parser)]
#[command(name = "greenflag", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log to stderr: off, error, warn, info, debug or trace
    #[arg(
        long,
        global = true,
        env = "GREENFLAG_LOG",
        value_name = "LEVEL",
        default_value = "off",
        display_order = 900
    )]
    log: LevelFilter,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    if cli.log != LevelFilter::OFF {
        tracing_subscriber::fmt().with_max_level(cli.log).with_writer(io::stderr).init();
    }
    match cli.command.run() {
        Ok(code) => code,
        // What a shell reports for a program whose reader, such as `head`, has gone.
        Err(error) if is_closed_pipe(&error) => ExitCode::from(141),
        Err(error) => {
            terminal::error(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let kind = cause.downcast_ref().map(io::Error::kind);
        let kind = kind.or_else(|| cause.downcast_ref().and_then(serde_json::Error::io_error_kind));
        kind == Some(io::ErrorKind::BrokenPipe)
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_and_argument_has_help() {
        fn check(command: &clap::Command) {
            let name = command.get_name();
            assert!(command.get_about().is_some(), "{name} has no description");
            assert!(command.get_after_help().is_some(), "{name} has no examples");
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "{name}'s {} has no help", argument.get_id());
            }
            command.get_subcommands().for_each(check);
        }
        check(&super::Cli::command());
        super::Cli::command().debug_assert();
    }
}
