//! `greenflag lint`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use greenflag_grader::plugins::{Finding, Settings, Subject};
use greenflag_grader::report::findings;
use greenflag_sdk::{Kind, Purpose};
use serde::Serializer;

use crate::limits::{Limits, Timing};
use crate::plugins::{self, PluginArgs};
use crate::supervisor::Supervisor;
use crate::worker::link::Output;
use crate::{files, worker};

const EXAMPLES: &str = "\
Examples:
  greenflag lint game.sb3
  greenflag lint leap.scratchblocks --json --plugin my_checks.wasm

Exits with 1 if there is an essential or actionable finding, and with 2 if the project
cannot be loaded or a plugin fails.";

/// List every bug, untidy spot and good habit that shows without running a project
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An .sb3, a project.json or scratchblocks text
    project: PathBuf,
    /// Print an array with an object for each finding
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    plugins: PluginArgs,
}

pub(crate) fn run() -> anyhow::Result<ExitCode> {
    Supervisor::new(Timing::UNLIMITED, &[]).run_command(None)
}

/// Returns the exit code.
pub(crate) fn work(args: &Args) -> anyhow::Result<u8> {
    let plugins = args.plugins.load()?;
    let project = files::load_project(&args.project, &Limits::default().project)?;
    plugins.compile();
    worker::confine();
    let mut subject = Subject::new(&project, Purpose::Lint);
    let reports = plugins.run(&mut subject, &Settings::new());
    let mut found: Vec<_> = reports.iter().flat_map(|report| &report.findings).collect();
    found.sort_by_key(|finding| finding.kind());

    if args.json {
        print_json(&found, &subject)?;
    } else {
        print_text(&found, &subject)?;
    }
    plugins::log(&reports);
    if reports.iter().any(|report| report.failure.is_some()) {
        return Ok(2);
    }
    Ok(found.iter().any(|finding| finding.kind() <= Kind::Actionable).into())
}

fn print_json(found: &[&Finding], subject: &Subject<'_>) -> anyhow::Result<()> {
    let mut out = Output::Plain.buffered();
    let entries = found.iter().map(|finding| findings::Entry::new(finding, subject));
    serde_json::Serializer::pretty(&mut out).collect_seq(entries)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

fn print_text(found: &[&Finding], subject: &Subject<'_>) -> io::Result<()> {
    let mut out = Output::Styled.buffered();
    for finding in found {
        findings::print(&mut out, finding, subject)?;
    }
    let kinds = found.chunk_by(|one, other| one.kind() == other.kind());
    let counts: Vec<_> = kinds.map(|same| format!("{} {}", same.len(), same[0].kind().name())).collect();
    writeln!(out, "Findings: {}", if counts.is_empty() { "none".to_owned() } else { counts.join(", ") })?;
    out.flush()
}
