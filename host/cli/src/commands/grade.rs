//! `greenflag grade`

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, ensure};
use greenflag_decisions::{Spec, Verdict};
use greenflag_exercism::Exercise;
use greenflag_feedback::test_names;
use greenflag_grader::Reviewer;
use greenflag_grader::report::{Csv, Dialect, Format, Html, Json, Sheet, Table, Text};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::analyzer_config::reviewer_for;
use crate::class::{ClassGrader, LineWriter, Roster, Shard};
use crate::limits::Limits;
use crate::plugins::PluginArgs;
use crate::test_options::{TestOptionArgs, exercise_of, for_maintainer, load_spec};
use crate::{cores, files, terminal};

const EXAMPLES: &str = "\
Examples:
  greenflag grade leap.sb3 --spec spec.json
  greenflag grade class/ --spec spec.json
  greenflag grade export.zip late/ --spec spec.json --out marks.csv
  greenflag grade export.zip --spec spec.json --out report.html
  greenflag grade school/ --spec spec.json --format json --shard 1/4

Exits with 0 if every submission passes every test, with 1 if not, and with 2 if the spec
or the call is unusable, or the one project that is named cannot be loaded. Ctrl-C keeps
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
    /// What to write [default: by the ending of --out, or else text]
    #[arg(long, value_enum)]
    format: Option<FormatName>,
    /// Write to this file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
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

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let limits = Limits::default();
    let spec = load_spec(&args.spec, &limits)?;
    let exercise = exercise_of(&args.spec, &limits)?;
    let options = args.test_options.options(exercise.as_ref(), &limits, None).map_err(for_maintainer)?;
    let mut roster = Roster::find(&args.paths, &limits)?;
    roster.left_out.retain(|path| !args.is_spec_or_report(Path::new(path)));
    warn_of_left_out(&roster.left_out);
    ensure!(!roster.submissions.is_empty(), "no Scratch projects were found");
    if let Some(out) = &args.out {
        check_out(out, args, &roster)?;
    }

    let is_one_project =
        args.shard.is_none() && matches!((&*args.paths, &*roster.submissions), ([_], [one]) if one.is_named);
    let format = format(args, &spec, exercise.as_ref(), is_one_project)?;
    let cores = cores::usable(args.jobs, &limits);
    let stop = if is_one_project { Arc::default() } else { stop_on_request()? };
    let partial = args.out.as_deref().and_then(files::partial_of);
    let has_lines = args.format_name() == FormatName::Json && !is_one_project;
    let lines = match (&args.out, &partial) {
        (None, _) if has_lines => Some(LineWriter::new(std::io::stdout())),
        (_, Some(partial)) if has_lines => Some(LineWriter::new(files::create(partial)?)),
        _ => None,
    };
    let grader = ClassGrader { spec: &spec, options, limits: &limits, cores, stop: Arc::clone(&stop) };
    let (rows, pieces) = grader.grade(&roster, args.shard, &*format, lines)?;
    let tests = test_names(&spec).collect();
    let sheet = Sheet { spec: &spec, tests, rows, left_out: &roster.left_out, pieces: &|index| pieces.fetch(index) };

    let is_stopped = stop.load(Ordering::Relaxed);
    let out = partial.as_deref().filter(|_| is_stopped).or(args.out.as_deref());
    if out.is_some() || !has_lines {
        write(&sheet, &*format, out, args.format_name() == FormatName::Text)?;
    }
    if is_stopped {
        let place = out.map_or_else(String::new, |out| format!(" in {}", out.display()));
        terminal::warning(&format!(
            "grading was stopped, so the report{place} has only {} of the rows",
            sheet.rows.len()
        ));
        return Ok(ExitCode::from(STOPPED));
    }
    if let Some(partial) = partial.filter(|_| has_lines) {
        std::fs::remove_file(&partial).with_context(|| format!("cannot remove {}", partial.display()))?;
    }

    let is_unusable = is_one_project && sheet.count(Verdict::Error) == 1;
    let all_pass = sheet.count(Verdict::Pass) == sheet.rows.len();
    Ok(ExitCode::from(if is_unusable { 2 } else { u8::from(!all_pass) }))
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
        files::check_distinct(out, args.paths.iter().chain([&args.spec]))?;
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

fn format<'a>(
    args: &Args,
    spec: &'a Spec,
    exercise: Option<&Exercise>,
    is_one_project: bool,
) -> anyhow::Result<Box<dyn Format + 'a>> {
    Ok(match args.format_name() {
        FormatName::Text if is_one_project => Box::new(Text),
        FormatName::Text => Box::new(Table),
        FormatName::Json => Box::new(Json { title: &spec.title, is_class: !is_one_project }),
        FormatName::Csv => Box::new(Csv(if args.semicolons { Dialect::Semicolons } else { Dialect::Commas })),
        FormatName::Html => {
            let plugins = args.plugins.load()?;
            let reviewer = match exercise {
                Some(exercise) => reviewer_for(exercise, plugins, &args.plugins),
                None => Reviewer::new(plugins),
            };
            Box::new(Html::new(reviewer, Box::new(plugin_warner()))?)
        }
    })
}

/// Only the first problem of each plugin is a warning, since a broken one has the same with every learner.
fn plugin_warner() -> impl Fn(&str, &str, &str) {
    let warned = Mutex::new(HashSet::new());
    move |path, plugin, problem| {
        let line = format!("{}: {problem}", terminal::harmless(path));
        let is_first = warned.lock().unwrap_or_else(PoisonError::into_inner).insert(plugin.to_owned());
        if is_first { terminal::warning(&line) } else { tracing::warn!("{line}") }
    }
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
