//! The `greenflag` binary: arguments, files, the terminal, and the worker processes that call the grader.

mod analyzer_config;

mod class;
mod commands;

mod engine;
mod files;
mod limits;
mod materials;
mod plugins;
mod protocol;
mod starter;
mod supervisor;
mod terminal;
mod test_options;
mod upstream;
mod worker;

use std::process::ExitCode;
use std::{env, io, panic, thread};

use clap::Parser;
use tracing::level_filters::LevelFilter;

use crate::commands::Command;
use crate::protocol::WORKER_FLAG;
use crate::worker::link::Output;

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
    worker::allocator::share_one_heap();
    let mut arguments: Vec<_> = env::args_os().collect();
    let is_worker = arguments.get(1).is_some_and(|first| first == WORKER_FLAG);
    if is_worker {
        arguments.remove(1);
    }
    let Cli { command, log } = Cli::parse_from(arguments);
    if log != LevelFilter::OFF {
        let writer =
            move || -> Box<dyn io::Write> { if is_worker { Box::new(Output::Log) } else { Box::new(io::stderr()) } };
        tracing_subscriber::fmt().with_max_level(log).with_writer(writer).init();
    }
    let result = if is_worker {
        worker::start(move || command.work()).map(|never| match never {})
    } else {
        let thread = with_a_big_stack().spawn(move || command.run());
        thread.map(|thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    };
    match result.unwrap_or_else(|error| Err(error.into())) {
        Ok(code) => code,
        // What a shell reports for a program whose reader, such as `head`, has gone.
        Err(error) if is_closed_pipe(&error) => ExitCode::from(141),
        Err(error) => {
            terminal::error(&format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

/// Code recurses over scripts and over a spec's nodes.
fn with_a_big_stack() -> thread::Builder {
    thread::Builder::new().stack_size(16 << 20)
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
