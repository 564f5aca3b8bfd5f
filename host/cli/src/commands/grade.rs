//! `greenflag grade`

use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;

use anyhow::{Context, ensure};
use greenflag_decisions::{Options, Spec, Verdict};
use greenflag_feedback::test_names;
use greenflag_grader::Reviewer;
use greenflag_grader::report::{Csv, Dialect, Format, Html, Json, Sheet, Table, Text};
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::analyzer_config::reviewer_for;
use crate::class::{self, ClassGrader, LineWriter, Place, Roster, Shard};
use crate::limits::{Limits, Timing};
use crate::materials::{AssetArgs, ExerciseMaterials};
use crate::plugins::PluginArgs;
use crate::protocol::Request;
use crate::supervisor::Supervisor;
use crate::test_options::{ExerciseSettings, TestOptionArgs, exercise_of, parse_spec};
use crate::{files, terminal, worker};

const EXAMPLES: &str = "\
Examples:
  greenflag grade leap.sb3 --spec spec.json
  greenflag grade class/ --spec spec.json
  greenflag grade export.zip late/ --spec spec.json --out marks.csv
  greenflag grade export.zip --spec spec.json --out report.html
  greenflag grade school/ --spec spec.json --format json --shard 1/4

Exits with 0 if every submission passes every test, with 1 if not, and with 2 if the spec
or the call is unusable, or the one project that is named cannot be tested. Ctrl-C keeps
the rows that are finished, and exits with 130.";

/// What a shell reports after Ctrl-C.
const STOPPED: u8 = 130;

/// Test one project or a whole class, and report the marks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Projects, folders to search, and zips of submissions
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The tests
    #[arg(long, value_name = "FILE")]
    spec: PathBuf,
    /// The project that the class started from [default: the exercise's .meta/starter.sb3, .json or .scratchblocks]
    #[arg(long, value_name = "FILE")]
    starter: Option<PathBuf>,
    #[command(flatten)]
    assets: AssetArgs,
    /// What to write [default: by the ending of --out, or else text]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Write to this file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// For each test of a game that fails, save a picture of that moment and a short animation in this folder
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// Write CSV with semicolons and decimal commas, as Excel expects in much of Europe
    #[arg(long)]
    semicolons: bool,
    /// Grade only the Ith of N equal shares of the class, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Use this many cores [default: all]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    test_options: TestOptionArgs,
    #[command(flatten)]
    plugins: PluginArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FormatName {
    /// Each test of one project, or a table of a class
    Text,
    /// One project's report, or a line of JSON for each submission of a class
    Json,
    /// A spreadsheet with a row for each submission
    Csv,
    /// One web page, with each learner's tests, comments and scripts
    Html,
}

/// What a worker is told, with the bytes of the spec. It does not read those files itself, so that one which starts in
/// mid-class marks as the others did, even if they have been changed meanwhile.
#[derive(Serialize, Deserialize)]
struct Setup {
    settings: ExerciseSettings,
    is_one_project: bool,
    cores: NonZeroUsize,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let limits = Limits::default();
    let spec_bytes = files::read(&args.spec, limits.spec.file_bytes)?;
    let spec = parse_spec(&args.spec, &spec_bytes, &limits)?;
    let settings = ExerciseSettings::of_spec(&args.spec, &limits)?;
    let mut roster = Roster::find(&args.paths, &limits)?;
    roster.left_out.retain(|path| !args.is_spec_or_report(Path::new(path)));
    warn_of_left_out(&roster.left_out);
    ensure!(!roster.submissions.is_empty(), "no Scratch projects were found");
    if let Some(out) = &args.out {
        check_out(out, args, &roster)?;
    }

    if let Some(folder) = &args.replays {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }

    let is_one_project =
        args.shard.is_none() && matches!((&*args.paths, &*roster.submissions), ([_], [one]) if one.is_named);
    let format = format(args, is_one_project, || Ok(Reviewer::default()))?;
    let submissions = args.shard.unwrap_or(Shard::WHOLE).select(&roster.submissions);
    let cores = args.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let workers = cores.min(submissions.len()).max(1);
    let mut supervisor = Supervisor::new(Timing::GRADE, &args.test_options.allowed_servers);
    let setup = Setup { settings, is_one_project, cores: (cores / workers).try_into()? };
    supervisor.setup = (serde_json::to_value(setup)?, spec_bytes);
    (supervisor.workers, supervisor.threads) = (workers, cores / workers);
    if !is_one_project {
        supervisor.cancelled = stop_on_request()?;
    }
    let partial = args.out.as_deref().and_then(files::partial_of);
    let has_lines = args.format_name() == FormatName::Json && !is_one_project;
    let lines = (has_lines && args.out.is_some() == partial.is_some()).then(|| LineWriter::new(partial.clone()));
    let grader = ClassGrader {
        spec: &spec,
        format: &*format,
        roster: &roster,
        limits: &limits,
        supervisor: &supervisor,
        replays: args.replays.as_deref(),
    };
    let (rows, pieces, error) = grader.grade(&submissions, workers, lines);
    let tests = test_names(&spec).collect();
    let sheet = Sheet { spec: &spec, tests, rows, left_out: &roster.left_out, pieces: &|index| pieces.fetch(index) };

    let is_styled = args.format_name() == FormatName::Text;
    if supervisor.is_cancelled() || error.is_some() {
        let out = partial.as_deref().or(args.out.as_deref());
        if sheet.rows.is_empty() {
            return error.map_or(Ok(STOPPED.into()), Err);
        }
        if out.is_some() || !has_lines {
            write(&sheet, &*format, out, is_styled)?;
        }
        if error.as_ref().is_none_or(|error| !crate::is_closed_pipe(error)) {
            let (place, rows) =
                (out.map_or_else(String::new, |out| format!(" in {}", out.display())), sheet.rows.len());
            terminal::warning(&format!("grading was stopped, so the report{place} has only {rows} of the rows"));
        }
        return error.map_or(Ok(STOPPED.into()), Err);
    }
    if args.out.is_some() || !has_lines {
        write(&sheet, &*format, args.out.as_deref(), is_styled)?;
    }
    if let Some(partial) = partial.filter(|partial| !is_one_project && partial.is_file()) {
        std::fs::remove_file(&partial).with_context(|| format!("cannot remove {}", partial.display()))?;
    }

    let is_unusable = is_one_project && sheet.count(Verdict::Error) == 1;
    let all_pass = sheet.count(Verdict::Pass) == sheet.rows.len();
    Ok(ExitCode::from(if is_unusable { 2 } else { u8::from(!all_pass) }))
}

/// A job is one submission. The worker is confined before it looks at any.
pub(crate) fn work(args: &Args) -> ! {
    let mut prepared = None;
    worker::serve(|place: Place, bytes| {
        let (spec, options, materials, format) = match &mut prepared {
            Some(prepared) => prepared,
            None => prepared.insert(worker::apart(|| prepare(args))?),
        };
        Ok(class::grade_one(spec, options, materials, &**format, &place, bytes)?)
    })
}

fn prepare(args: &Args) -> anyhow::Result<(Spec, Options<'static>, ExerciseMaterials, Box<dyn Format>)> {
    let limits = Limits::default();
    let (Setup { settings, is_one_project, cores }, spec) = worker::link::ask(Request::Setup);
    let spec = Spec::parse(&spec, &limits.spec)?;
    let options = Options { cores, ..args.test_options.options(settings, &limits) };
    let materials =
        ExerciseMaterials::near(&args.spec, args.assets.assets.as_deref(), args.starter.as_deref(), &limits)?;
    let format = format(args, is_one_project, || {
        let plugins = args.plugins.load()?;
        let reviewer = match exercise_of(&args.spec, &limits)? {
            Some(exercise) => reviewer_for(&exercise, plugins, &args.plugins),
            None => Reviewer::new(plugins),
        };
        reviewer.plugins.compile();
        Ok(reviewer)
    })?;
    worker::confine();
    Ok((spec, options, materials, format))
}

/// Ctrl-C sets the flag. A second one ends the program at once.
fn stop_on_request() -> std::io::Result<Arc<AtomicBool>> {
    let stop = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, STOPPED.into(), Arc::clone(&stop))?;
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    Ok(stop)
}

/// Before the long job.
fn check_out(out: &Path, args: &Args, roster: &Roster) -> anyhow::Result<()> {
    for out in [Some(out), files::partial_of(out).as_deref()].into_iter().flatten() {
        files::check_distinct(out, args.paths.iter().chain([&args.spec]).chain(&args.starter))?;
        ensure!(!roster.reads(out), "{} is part of the input: choose another name for the report", out.display());
    }
    let ending = args.out_ending();
    ensure!(
        !["xlsx", "xls", "ods", "numbers", "pdf", "docx", "zip", "sb3"].contains(&ending.as_str()),
        "a report cannot be a .{ending} file: end its name with .csv for a spreadsheet, or .html for a page to print"
    );
    files::check_writable(out)
}

fn warn_of_left_out(left_out: &[String]) {
    const NAMED: usize = 20;
    for (index, path) in left_out.iter().enumerate() {
        let line = format!("{} is left out, since it is not a Scratch project", terminal::harmless(path));
        if index < NAMED { terminal::warning(&line) } else { tracing::info!("{line}") }
    }
    if left_out.len() > NAMED {
        terminal::warning(&format!("{} more files are left out; --log info names them", left_out.len() - NAMED));
    }
}

fn format(
    args: &Args,
    is_one_project: bool,
    reviewer: impl FnOnce() -> anyhow::Result<Reviewer>,
) -> anyhow::Result<Box<dyn Format>> {
    Ok(match args.format_name() {
        FormatName::Text if is_one_project => Box::new(Text),
        FormatName::Text => Box::new(Table),
        FormatName::Json => Box::new(Json { is_class: !is_one_project }),
        FormatName::Csv => Box::new(Csv(if args.semicolons { Dialect::Semicolons } else { Dialect::Commas })),
        FormatName::Html => Box::new(Html::new(reviewer()?, Box::new(warn_of_plugin))?),
    })
}

/// Only the first problem of each plugin is a warning, since a broken one has the same with every learner.
fn warn_of_plugin(path: &str, plugin: &str, problem: &str) {
    terminal::first_warning(plugin, &format!("{}: {problem}", terminal::harmless(path)));
}

fn write(sheet: &Sheet<'_>, format: &dyn Format, out: Option<&Path>, is_styled: bool) -> anyhow::Result<()> {
    match out {
        Some(path) if is_styled => files::write_with(path, |out| {
            let mut styled = Vec::new();
            format.write(sheet, &mut styled)?;
            out.write_all(&anstream::adapter::strip_bytes(&styled).into_vec())
        }),
        Some(path) => files::write_with(path, |out| format.write(sheet, out)),
        None => {
            let stdout: Box<dyn Write> =
                if is_styled { Box::new(terminal::stdout()) } else { Box::new(std::io::stdout()) };
            let mut out = BufWriter::new(stdout);
            format.write(sheet, &mut out).and_then(|()| out.flush()).context("cannot write the report")
        }
    }
}

impl Args {
    fn format_name(&self) -> FormatName {
        self.format.unwrap_or_else(|| match self.out_ending().as_str() {
            "json" | "jsonl" => FormatName::Json,
            "csv" => FormatName::Csv,
            "html" | "htm" => FormatName::Html,
            _ => FormatName::Text,
        })
    }

    fn out_ending(&self) -> String {
        self.out.as_deref().and_then(Path::extension).unwrap_or_default().to_string_lossy().to_ascii_lowercase()
    }

    /// Teachers keep both in the folder of submissions.
    fn is_spec_or_report(&self, path: &Path) -> bool {
        let partial = self.out.as_deref().and_then(files::partial_of);
        self.out
            .iter()
            .chain(&partial)
            .chain([&self.spec])
            .any(|own| own.file_name() == path.file_name() && files::is_same(own, path))
    }
}
