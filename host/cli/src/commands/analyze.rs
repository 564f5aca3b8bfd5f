//! `greenflag analyze`

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use greenflag_decisions::Spec;
use greenflag_exercism::{Analysis, Comment, Exercise, LookupError, OutputFolder};
use greenflag_feedback::{diagnose_project, notices};
use greenflag_grader::plugins::{Finding, Report, plugin_name};
use greenflag_grader::{Review, Reviewer};

use super::job::{JobArgs, for_learner};
use crate::analyzer_config::reviewer_for;
use crate::limits::{Limits, Timing};
use crate::materials::ExerciseMaterials;
use crate::plugins::{self, PluginArgs};
use crate::supervisor::{Order, Supervisor, Worker};
use crate::test_options::{ExerciseSettings, TestOptionArgs, load_spec};
use crate::{terminal, worker};

const EXAMPLES: &str = "\
Examples:
  greenflag analyze leap solution/ output/
  greenflag analyze leap solution/ output/ --spec spec.json --plugin my_checks.wasm

Exits with 0 once both files are written, whatever the solution or a plugin did.
What went wrong is on stderr.";

/// Comment on and tag a solution for Exercism: writes analysis.json and tags.json
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    plugins: PluginArgs,
    #[command(flatten)]
    test_options: TestOptionArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let supervisor = Supervisor::new(Timing::ANALYZE, &args.test_options.allowed_servers);
    // It starts up while the first files are written.
    let mut worker = Worker::start().ok();
    let sizes = Limits::default().exercism;
    let cannot_write = || format!("cannot write to {}", args.job.output.display());
    let folder = OutputFolder::create(&args.job.output).with_context(cannot_write)?;
    // A learner can submit files of these names, which must not outlive a crash.
    Analysis::default().write(&folder, &sizes).with_context(cannot_write)?;

    let finished = supervisor.run(&mut worker, Order::only());
    let analysis = finished.and_then(|finished| finished.map_err(|stopped| anyhow!(stopped.explanation)));
    let analysis = analysis.map_or_else(|error| obstructed_by(&error), |(analysis, _)| analysis);
    analysis.write(&folder, &sizes).with_context(cannot_write)?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn work(args: &Args) -> Analysis {
    analyze(args, &Limits::default()).unwrap_or_else(|error| obstructed_by(&error))
}

fn obstructed_by(error: &anyhow::Error) -> Analysis {
    warn(error);
    Analysis { summary: Some(for_learner(error)), ..Analysis::default() }
}

fn analyze(args: &Args, limits: &Limits) -> anyhow::Result<Analysis> {
    let exercise = Exercise::open(&args.job.input, &limits.exercism)?;
    let reviewer = reviewer(args, &exercise);
    reviewer.plugins.compile();
    let submission = exercise.submission(&limits.project)?;
    let project = submission.project.map(worker::guarded);
    let project = project.map_err(|error| anyhow!(diagnose_project(&submission.name, &error)))?;

    let tests = spec(args, &exercise, limits).and_then(|spec| {
        let options = args.test_options.options(ExerciseSettings::of(&exercise)?, limits);
        let materials = ExerciseMaterials::of(&args.job.input, limits)?;
        Ok((spec.map(|spec| (spec, options)), materials))
    });
    let (tests, materials) =
        tests.map_err(|error| warn(&error.context("only static checks are run"))).unwrap_or_default();
    let project = materials.dress(project);
    drop(exercise);
    worker::confine();
    let tests = tests.and_then(|(spec, options)| {
        let options = reviewer.measure(&spec, &project, options).map_err(|problem| terminal::warning(&problem));
        Some((spec, options.ok()?))
    });
    let Review { subject, findings, tags, reports, .. } = match &tests {
        Some((spec, options)) => {
            reviewer.review_with_messages(&worker::grade(spec, &project, &materials, options.clone()))
        }
        None => reviewer.review(&project),
    };
    plugins::log(&reports);
    warn_of_idle_keys(&reviewer, &reports);
    let comments = findings.iter().map(|finding| Comment {
        pointer: finding.pointer().to_owned(),
        params: finding.params(&subject),
        kind: finding.kind(),
    });
    let summary = findings.iter().map(Finding::kind).min().map(notices::summary);
    Ok(Analysis { comments: comments.collect(), tags, summary })
}

/// An exercise need not have one.
fn spec(args: &Args, exercise: &Exercise, limits: &Limits) -> anyhow::Result<Option<Spec>> {
    if let Some(path) = &args.job.spec {
        return load_spec(path, limits).map(Some);
    }
    match exercise.spec(limits.spec.file_bytes) {
        Ok(file) => Spec::parse(&file.bytes, &limits.spec).map(Some).context(file.name),
        Err(LookupError::NoSpec(_) | LookupError::NoSpecListed) if exercise.config().files.test.is_empty() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// What can't be read is left out, with a warning.
fn reviewer(args: &Args, exercise: &Exercise) -> Reviewer {
    let (plugins, errors) = args.plugins.load_avoiding(&[&args.job.input, &args.job.output]);
    errors.iter().for_each(warn);
    let mut reviewer = reviewer_for(exercise, plugins, Some(&args.plugins));
    reviewer.exercise.slug.clone_from(&args.job.slug);
    reviewer
}

/// A misspelt key would otherwise do nothing, in silence.
fn warn_of_idle_keys(reviewer: &Reviewer, reports: &[Report]) {
    let is_plugin = |key: &str| reports.iter().any(|report| report.plugin == plugin_name(Path::new(key)));
    for key in reviewer.settings.keys().filter(|key| !is_plugin(key)) {
        warn(&anyhow!("custom.analyzer.settings has {key:?}, but no plugin of that name ran"));
    }
    for key in reviewer.policy.unknown_checks(reports) {
        warn(&anyhow!("custom.analyzer.checks has {key:?}, but no plugin lists a comment of that name"));
    }
}

fn warn(error: &anyhow::Error) {
    terminal::warning(&format!("{error:#}"));
}
