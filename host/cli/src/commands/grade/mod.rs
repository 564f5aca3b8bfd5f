//! `greenflag grade`

mod args;
mod work;

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;

use anyhow::{Context, ensure};
pub(crate) use args::Args;
use greenflag_decisions::Verdict;
use greenflag_feedback::test_names;
use greenflag_grader::Reviewer;
use greenflag_grader::report::{Format, Gradebook, GradebookColumns, References, Sheet};
use signal_hook::consts::{SIGINT, SIGTERM};
pub(crate) use work::work;

use self::args::FormatName;
use self::work::{Formats, Setup};
use super::report_file;
use crate::class::learners::{self, Class, Handin};
use crate::class::{ClassGrader, LineWriter, Pieces, Roster, Shard, pages};
use crate::limits::{Limits, Timing};
use crate::supervisor::Supervisor;
use crate::test_options::{ExerciseSettings, parse_spec};
use crate::{files, terminal};

/// What a shell reports after Ctrl-C.
const STOPPED: u8 = 130;

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let limits = Limits::default();
    let spec_bytes = files::read(&args.spec, limits.spec.file_bytes)?;
    let spec = parse_spec(&args.spec, &spec_bytes, &limits)?;
    let settings = ExerciseSettings::of_spec(&args.spec, &limits)?;
    let mut roster = Roster::find(&args.paths, &args.search, &limits)?;
    roster.left_out.retain(|path| !args.is_own_file(Path::new(path)));

    let (handins, left_out) = sort_out(args, &roster)?;
    check_outputs(args, &roster)?;
    let gradebook = read_gradebook(args, &handins, &limits)?;

    let is_one_project = args.shard.is_none() && roster.is_one_project(&args.paths);
    let cores = args.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let workers = cores.min(handins.len()).max(1);
    let wants_feedback = gradebook.as_ref().is_some_and(|gradebook| gradebook.feedback().is_wanted);
    let setup = Setup { settings, is_one_project, cores: (cores / workers).try_into()?, wants_feedback };
    let formats = Formats::new(args, &setup, Reviewer::default(), || Ok(References::default()))?;
    let mut outputs = formats.outputs(&spec, args);
    outputs.format = gradebook.as_ref().map_or(outputs.format, |gradebook| gradebook);
    let mut supervisor = Supervisor::new(Timing::GRADE, &args.test_options.allowed_servers);
    supervisor.setup = (serde_json::to_value(setup)?, spec_bytes);
    (supervisor.workers, supervisor.threads) = (workers, cores / workers);
    if !is_one_project {
        supervisor.cancelled = stop_on_request()?;
    }
    let partial = args.out.as_deref().and_then(files::partial_of);
    let has_lines = args.format_name() == FormatName::Json && !is_one_project;
    let lines = (has_lines && args.out.is_some() == partial.is_some()).then(|| LineWriter::new(partial.clone()));
    let replays = args.replays.as_deref();
    let grader = ClassGrader { outputs, roster: &roster, limits: &limits, supervisor: &supervisor, replays };
    let (rows, pieces, error) = grader.grade(&handins, workers, lines);
    let tests = test_names(&spec).collect();
    let sheet = Sheet { spec: &spec, tests, rows, left_out: &left_out, pieces: &|index| pieces.fetch(index) };

    let is_styled = args.format_name() == FormatName::Text;
    if supervisor.is_cancelled() || error.is_some() {
        let out = partial.as_deref().or(args.out.as_deref());
        if sheet.rows.is_empty() {
            return error.map_or(Ok(STOPPED.into()), Err);
        }
        if out.is_some() || !has_lines {
            write(&sheet, outputs.format, out, is_styled)?;
        }
        if error.as_ref().is_none_or(|error| !crate::is_closed_pipe(error)) {
            let (place, rows) =
                (out.map_or_else(String::new, |out| format!(" in {}", out.display())), sheet.rows.len());
            terminal::warning(&format!("grading was stopped, so the report{place} has only {rows} of the rows"));
        }
        return error.map_or(Ok(STOPPED.into()), Err);
    }
    // The pages come first, since a closed pipe would stop it at the report.
    write_pages(args, &pieces, &handins)?;
    if args.out.is_some() || !has_lines {
        write(&sheet, outputs.format, args.out.as_deref(), is_styled)?;
    }
    if let Some(partial) = partial.filter(|partial| !is_one_project && partial.is_file()) {
        std::fs::remove_file(&partial).with_context(|| format!("cannot remove {}", partial.display()))?;
    }
    let is_all_entered = gradebook.as_ref().is_none_or(|gradebook| tell_of_gradebook(gradebook, &sheet));

    let is_unusable = is_one_project && sheet.count(Verdict::Error) == 1;
    let all_pass = sheet.count(Verdict::Pass) == sheet.rows.len();
    Ok(ExitCode::from(if is_unusable { 2 } else { u8::from(!all_pass || !is_all_entered) }))
}

/// The learners of this shard, and the files that are left out.
fn sort_out<'a>(args: &Args, roster: &'a Roster) -> anyhow::Result<(Vec<Handin<'a>>, Vec<String>)> {
    let Class { handins, left_out, assignments } = Class::of(roster);
    roster.unclear_names.iter().for_each(|advice| terminal::warning(advice));
    report_file::warn_of_left_out(&left_out);
    ensure!(!handins.is_empty(), "no Scratch projects were found");
    if let [first, second, ..] = &assignments[..] {
        let count = assignments.len();
        let advice = format!(
            "there are projects for {count} assignments, such as {first:?} and {second:?}: choose one with --only {:?}",
            format!("/{first}/")
        );
        ensure!(args.gradebook.is_none(), advice);
        terminal::warning(&advice);
    }
    let mut handins = args.shard.unwrap_or(Shard::WHOLE).select(handins);
    learners::number(&mut handins);
    Ok((handins, left_out))
}

fn read_gradebook(args: &Args, handins: &[Handin<'_>], limits: &Limits) -> anyhow::Result<Option<Gradebook>> {
    let Some((path, grade)) = args.gradebook.as_deref().zip(args.grade_column.as_deref()) else { return Ok(None) };
    let columns = GradebookColumns { grade, feedback: args.feedback_column.as_deref(), maximum: args.max_grade };
    let labels: Vec<_> = handins.iter().map(|handin| handin.label.clone()).collect();
    let gradebook = Gradebook::new(&files::read(path, limits.class.gradebook_bytes)?, &columns, &labels);
    gradebook.map(Some).with_context(|| format!("cannot fill in {}", path.display()))
}

/// Returns whether everyone has got a grade.
fn tell_of_gradebook(gradebook: &Gradebook, sheet: &Sheet<'_>) -> bool {
    let left_empty = gradebook.left_empty(sheet);
    for line in &left_empty {
        terminal::warning(&format!("no grade is entered: {}", terminal::harmless(line)));
    }
    terminal::note(&gradebook.summary(sheet));
    left_empty.is_empty()
}

fn write_pages(args: &Args, pieces: &Pieces, handins: &[Handin<'_>]) -> anyhow::Result<()> {
    if let Some(place) = &args.pages {
        let count = pages::write(place, pieces.pages(handins))?;
        terminal::note(&format!("Pages in {}: {count}.", place.display()));
    }
    Ok(())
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
fn check_outputs(args: &Args, roster: &Roster) -> anyhow::Result<()> {
    let (zip, folder) = match args.pages.as_deref() {
        Some(zip) if pages::is_zip(zip) => (Some(zip), None),
        folder => (None, folder),
    };
    let partial = args.out.as_deref().and_then(files::partial_of);
    for out in [args.out.as_deref(), partial.as_deref(), zip].into_iter().flatten() {
        let others = [&args.starter, &args.example, &args.gradebook].into_iter().flatten();
        files::check_distinct(out, args.paths.iter().chain([&args.spec]).chain(others))?;
        ensure!(!roster.reads(out), "{} is part of the input: choose another name for the report", out.display());
    }
    report_file::check_ending(args.out.as_deref())?;
    let ending = report_file::ending(args.out.as_deref());
    ensure!(
        args.gradebook.is_none() || !["html", "htm", "json", "jsonl"].contains(&ending.as_str()),
        "--gradebook writes the filled sheet in place of a report, so end the name after --out with .csv"
    );
    [args.out.as_deref(), zip].into_iter().flatten().try_for_each(files::check_writable)?;
    for folder in [args.replays.as_deref(), folder].into_iter().flatten() {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    Ok(())
}

fn write(sheet: &Sheet<'_>, format: &dyn Format, out: Option<&Path>, is_styled: bool) -> anyhow::Result<()> {
    report_file::write(out, is_styled, |out| format.write(sheet, out))
}
