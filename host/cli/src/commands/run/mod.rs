//! `greenflag run`

mod console;
mod json;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use greenflag_decisions::Spellings;
use greenflag_project::Project;
use greenflag_vm::{Ending, Event, Host, Painting, Program, Randoms, Setup};

use jiff::civil::DateTime;

use crate::engine::EngineArgs;
use crate::limits::{Limits, Timing};
use crate::materials::{AssetArgs, ExerciseMaterials};
use crate::supervisor::Supervisor;
use crate::{files, terminal, worker};
use console::Console;

const EXAMPLES: &str = "\
Examples:
  greenflag run leap.sb3 --answer 1996
  greenflag run game.sb3 --events keys.json --frames 60 --screenshot stage.png
  greenflag run primes.scratchblocks --json --answer 10001 --frames 0 --max-steps 0

Without --answer, questions are asked on the terminal. An events file is a JSON list such as
  [{\"frame\": 1, \"key_down\": \"space\"}, {\"frame\": 4, \"key_up\": \"space\"},
   {\"frame\": 5, \"click\": \"Cat\"}, {\"frame\": 9, \"mouse\": {\"x\": 100, \"y\": -50, \"down\": true}}]

Exits with 0 however the run ends, and with 2 if the project or the events cannot be loaded.";

/// Click a project's green flag and show what it says
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An .sb3, a project.json or scratchblocks text
    project: PathBuf,
    /// Print one JSON object with what was said and asked, and the final state
    #[arg(long)]
    json: bool,
    /// The answer to the next question
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    answers: Vec<String>,
    /// Stop after this frame, of 30 a second; 0 lifts the limit
    #[arg(long, value_name = "N", default_value_t = 900)]
    frames: u64,
    /// Stop after this many steps; 0 lifts the limit
    #[arg(long, value_name = "N", default_value_t = greenflag_vm::Limits::default().steps)]
    max_steps: u64,
    /// Keys, clicks and mouse moves to play
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Chooses the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// When the flag is clicked, such as 2024-02-29 or 2024-02-29T13:45 [default: now; with --json, 2020-01-01]
    #[arg(long, value_name = "DATE", value_parser = greenflag_decisions::read_date)]
    date: Option<DateTime>,
    /// Save a picture of the stage as the run leaves it
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    assets: AssetArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(screenshot) = &args.screenshot {
        files::check_distinct(screenshot, args.events.iter().chain([&args.project]))?;
        files::check_writable(screenshot)?;
    }
    let mut supervisor = Supervisor::new(Timing::UNLIMITED, &[]);
    supervisor.may_prompt = args.answers.is_empty() && io::stdin().is_terminal();
    supervisor.setup.0 = supervisor.may_prompt.into();
    supervisor.run_command(args.screenshot.as_deref())
}

/// Returns the screenshot, or nothing if none is wanted.
pub(crate) fn work(args: &Args) -> anyhow::Result<Vec<u8>> {
    let limits = Limits::default();
    let project = files::load_project(&args.project, &limits.project)?;
    let project = ExerciseMaterials::near(&args.project, args.assets.assets.as_deref(), None, &limits)?.dress(project);
    let setup = Setup {
        events: args.events.as_deref().map(|path| read_events(path, &limits)).transpose()?.unwrap_or_default(),
        randoms: Randoms { seed: args.seed, ..Randoms::default() },
        frames: Some(args.frames).filter(|frames| *frames > 0),
        date: args.date.or_else(|| (!args.json).then(worker::link::now)),
        ending: if args.json { Ending::NoScriptRuns } else { Ending::NoScriptCanStart },
        painting: if args.screenshot.is_some() { Painting::End } else { Painting::Nothing },
        ..Setup::default()
    };
    let steps = if args.max_steps == 0 { u64::MAX } else { args.max_steps };
    let run_limits = greenflag_vm::Limits { steps, frames: u64::MAX, ..limits.run };
    warn_of_skipped_blocks(&project);

    worker::confine();
    let mut console = Console::new(&args.answers, args.json);
    let program = Program::new(&project).with_engine(args.engine.engine());
    let host = Host { player: Some(&mut console), interrupt: None };
    let outcome = program.run(&Spellings::of(&project).applied_to(setup), &run_limits, host);
    console::warn_of_missing(&outcome);

    if args.json {
        json::print(&outcome)?;
    } else {
        console::warn_unless_finished(&outcome);
    }
    Ok(outcome.picture.unwrap_or_default())
}

fn warn_of_skipped_blocks(project: &Project) {
    let unknown = project.blocks().filter(|block| !block.is_supported());
    let opcodes: std::collections::BTreeSet<_> = unknown.filter_map(|block| block.opcode_name()).collect();
    if !opcodes.is_empty() {
        let names: Vec<_> = opcodes.into_iter().take(20).map(terminal::harmless).collect();
        terminal::warning(&format!("these blocks are not supported, so they are skipped: {}", names.join(", ")));
    }
}

fn read_events(path: &Path, limits: &Limits) -> anyhow::Result<Vec<Event>> {
    let bytes = files::read(path, limits.spec.file_bytes)?;
    greenflag_decisions::read_events(&bytes, &limits.spec).with_context(|| format!("cannot use {}", path.display()))
}
