//! `greenflag lint`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Once;
use std::thread;

use anyhow::{bail, ensure};
use greenflag_feedback::describe_load_error;
use greenflag_grader::Reviewer;
use greenflag_grader::report::lint::{Format, Row, Sheet};
use greenflag_grader::report::{Dialect, Html, Label, References};
use greenflag_project::Project;

use super::report_file;
use crate::class::learners::{Class, Work};
use crate::class::{Roster, SearchOptions, Shard, Spool, Submission, parallel};
use crate::limits::{Limits, Timing};
use crate::plugins::{self, PluginArgs};
use crate::protocol::Request;
use crate::supervisor::{Order, Supervisor};
use crate::{files, terminal, worker};

const EXAMPLES: &str = "\
Examples:
  greenflag lint game.sb3
  greenflag lint leap.scratchblocks --format json --plugin my_checks.wasm
  greenflag lint export.zip --out report.html
  greenflag lint projects/ --shard 1/4 --out metrics-1.csv

Exits with 1 if there is an essential or actionable finding, or one of many projects cannot
be loaded, and with 2 if a plugin fails or the one project that is named cannot be loaded.";

/// Measure projects, and list every bug, untidy spot and good habit that shows without running them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Projects, folders to search, and zips of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What to write [default: by the ending of --out, or else text]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// For one project, print an array with an object for each finding
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write to this file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write CSV with semicolons and decimal commas, as Excel expects in much of Europe
    #[arg(long)]
    semicolons: bool,
    /// Take only the Ith of N equal shares of the projects, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Use this many cores [default: all]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    plugins: PluginArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    /// Each finding in words, and the metrics
    Text,
    /// A line of JSON for each project
    Json,
    /// A spreadsheet with a row for each project
    Csv,
    /// One web page
    Html,
    /// For code review tools
    Sarif,
}

/// A row of the report, with its file or the reason that it has none.
type Item<'a> = (Label, Result<&'a Submission, String>);

impl Args {
    fn format(&self, is_one_project: bool) -> anyhow::Result<Format> {
        let name = self.format.unwrap_or_else(|| match report_file::ending(self.out.as_deref()).as_str() {
            _ if self.json => FormatName::Json,
            "json" | "jsonl" => FormatName::Json,
            "csv" => FormatName::Csv,
            "html" | "htm" => FormatName::Html,
            "sarif" => FormatName::Sarif,
            _ => FormatName::Text,
        });
        Ok(match name {
            FormatName::Text if is_one_project => Format::Text,
            FormatName::Text => Format::TextOfMany,
            FormatName::Json if is_one_project && self.json => Format::JsonArray,
            FormatName::Json => Format::Json,
            FormatName::Csv => Format::Csv(if self.semicolons { Dialect::Semicolons } else { Dialect::Commas }),
            FormatName::Html => Format::Html(Html::new(References::default())?.into()),
            FormatName::Sarif => Format::Sarif,
        })
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let limits = Limits::default();
    let roster = Roster::find(&args.paths, &args.search, &limits)?;
    let is_one_project = args.shard.is_none() && roster.is_one_project(&args.paths);
    let (format, items) = (args.format(is_one_project)?, items(args, &roster)?);
    if let Some(out) = &args.out {
        report_file::check_ending(Some(out))?;
        files::check_distinct(out, &args.paths)?;
        ensure!(!roster.reads(out), "{} is part of the input: choose another name for the report", out.display());
        files::check_writable(out)?;
    }

    let cores = args.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let mut supervisor = Supervisor::new(if is_one_project { Timing::UNLIMITED } else { Timing::GRADE }, &[]);
    (supervisor.setup.0, supervisor.workers) = (is_one_project.into(), cores.min(items.len()).max(1));
    let (pieces, compiled) = (if is_one_project { Spool::new() } else { Spool::mostly_on_disk() }, Once::new());
    let (records, error) = parallel::map(&items, supervisor.workers, |worker, _, (label, file)| {
        // One worker compiles the plugins, and the others find them in the cache. Its errors come again with the first project.
        compiled.call_once(|| _ = supervisor.run::<Option<Row>>(worker, Order::only()));
        let finished = match file {
            Ok(file) => roster.order(file, label, &limits, &supervisor, worker)?.map_err(|failure| failure.reason),
            Err(reason) => Err(reason.clone()),
        };
        let (row, piece): (Row, _) = finished.or_else(|reason| format.record(label, Err(&reason)))?;
        Ok(Some((row, pieces.keep(&piece)?)))
    });
    error.map_or(Ok(()), Err)?;

    let (rows, tickets): (Vec<_>, Vec<_>) = records.into_iter().unzip();
    let sheet = Sheet { rows, pieces: &|index| pieces.fetch(tickets[index]) };
    let any = |holds: fn(&Row) -> bool| sheet.rows.iter().any(holds);
    if let Some(reason) = sheet.rows.first().and_then(Row::why_unreadable).filter(|_| is_one_project) {
        bail!("cannot load {}: {reason}", args.paths[0].display());
    }
    let is_styled = matches!(format, Format::Text | Format::TextOfMany);
    report_file::write(args.out.as_deref(), is_styled, |out| format.write(&sheet, out))?;
    Ok(ExitCode::from(if any(Row::has_lost_a_plugin) {
        2
    } else {
        u8::from(any(Row::needs_action) || any(|row| row.why_unreadable().is_some()))
    }))
}

/// Those of this shard. Each of a learner's files has a row.
fn items<'a>(args: &Args, roster: &'a Roster) -> anyhow::Result<Vec<Item<'a>>> {
    let Class { handins, mut left_out, .. } = Class::of(roster);
    left_out.retain(|path| args.out.as_ref().is_none_or(|out| out.file_name() != Path::new(path).file_name()));
    roster.unclear_names.iter().for_each(|advice| terminal::warning(advice));
    report_file::warn_of_left_out(&left_out);
    ensure!(!handins.is_empty(), "no Scratch projects were found");
    let mut items = Vec::new();
    for handin in handins {
        match handin.work {
            Work::Nothing(reason) => items.push((handin.label, Err(reason))),
            Work::Projects(files) => items.extend(files.iter().map(|file| {
                let mut label = Label { path: file.path.clone(), ..handin.label.clone() };
                if files.len() > 1 {
                    label.name = format!("{} ({})", label.name, label.file());
                }
                (label, Ok(*file))
            })),
        }
    }
    let mut items = args.shard.unwrap_or(Shard::WHOLE).select(items);
    items.iter_mut().enumerate().for_each(|(index, (label, _))| label.index = index);
    Ok(items)
}

/// A job is one project, or nothing if the worker is only to get ready. It is confined before it looks at any.
pub(crate) fn work(args: &Args) -> ! {
    let mut prepared = None;
    worker::serve(|label: Option<Label>, bytes| {
        let (reviewer, format, is_one_project) = match &mut prepared {
            Some(prepared) => prepared,
            None => prepared.insert(worker::apart(|| prepare(args))?),
        };
        let Some(label) = label else { return Ok((None, Vec::new())) };
        let (row, piece) = match Project::load(bytes, &Limits::default().project) {
            Ok(project) => {
                let review = reviewer.lint(&project);
                if *is_one_project {
                    plugins::log(&review.reports);
                } else {
                    plugins::log_for(&label.path, &review.reports);
                }
                format.record(&label, Ok(&review))?
            }
            Err(error) if *is_one_project => return Err(files::cannot_load(&args.paths[0], &error)),
            Err(error) => format.record(&label, Err(&describe_load_error(&error)))?,
        };
        Ok((Some(row), piece))
    })
}

fn prepare(args: &Args) -> anyhow::Result<(Reviewer, Format, bool)> {
    let (is_one_project, _) = worker::link::ask(Request::Setup);
    let reviewer = Reviewer::new(args.plugins.load()?);
    reviewer.plugins.compile();
    let format = args.format(is_one_project)?;
    worker::confine();
    Ok((reviewer, format, is_one_project))
}
