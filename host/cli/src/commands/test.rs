//! `greenflag test`

use std::process::ExitCode;

use anyhow::{Context, anyhow};
use greenflag_decisions::Verdict;
use greenflag_exercism::{Exercise, MaterialFiles, OutputFolder, Results, Status, TestResult};
use greenflag_feedback::{diagnose_project, notices};
use greenflag_grader::report::{NotTested, restore_verdicts};
use greenflag_grader::{Scope, TestFeedback, Upload};

use super::job::{JobArgs, for_learner};
use crate::analyzer_config::measurer_for;
use crate::limits::{Limits, Timing};
use crate::materials::ExerciseMaterials;
use crate::supervisor::{Order, Supervisor, Worker};
use crate::test_options::{ExerciseSettings, TestOptionArgs};
use crate::{starter, worker};

const EXAMPLES: &str = "\
Examples:
  greenflag test leap solution/ output/
  greenflag test leap . . --spec ../spec.json

Exits with 0 once results.json is written, whatever it says, and with 2 if it cannot be.";

/// Test a solution for Exercism: writes results.json
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    test_options: TestOptionArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let supervisor = Supervisor::new(Timing::TEST, &args.test_options.allowed_servers);
    // It starts up while the first file is written.
    let mut worker = Worker::start().ok();
    let (limits, file) = (Limits::default(), args.job.output.join(Results::FILE));
    let cannot_write = || format!("cannot write {}", file.display());
    let folder = OutputFolder::create(&args.job.output).with_context(cannot_write)?;
    // A learner can submit a file of this name, which must not outlive a crash.
    Results::Error(notices::tests_stopped()).write(&folder, &limits.exercism).with_context(cannot_write)?;

    let written = match supervisor.run(&mut worker, Order::only()) {
        Ok(Ok(((), json))) => folder.write(Results::FILE, &json),
        Ok(Err(stopped)) => finished_tests(args, stopped, &limits).write(&folder, &limits.exercism),
        Err(error) => Results::Error(format!("{error:#}")).write(&folder, &limits.exercism),
    };
    written.with_context(cannot_write)?;
    Ok(ExitCode::SUCCESS)
}

/// The results of a job that was stopped.
fn finished_tests(args: &Args, stopped: NotTested, limits: &Limits) -> Results {
    // With a verdict in hand, the spec is known to be safe to read here.
    let exercise = Exercise::open(&args.job.input, &limits.exercism).ok().filter(|_| !stopped.verdicts.is_empty());
    match exercise.and_then(|exercise| args.job.spec(&exercise, limits).ok()) {
        Some(spec) => Results::Tests(stopped.tests(&spec).into_iter().map(result).collect()),
        None => Results::Error(stopped.explanation),
    }
}

/// Returns the text of `results.json`.
pub(crate) fn work(args: &Args) -> String {
    let limits = Limits::default();
    test(args, &limits)
        .map_or_else(|error| Results::Error(for_learner(&error)), Results::Tests)
        .to_json(&limits.exercism)
}

/// An error is shown to the learner, so it must not hold a path of this machine.
fn test(args: &Args, limits: &Limits) -> anyhow::Result<Vec<TestResult>> {
    let exercise = Exercise::open(&args.job.input, &limits.exercism)?;
    let options = args.test_options.options(ExerciseSettings::of(&exercise)?, limits);
    let spec = args.job.spec(&exercise, limits)?;
    let materials = ExerciseMaterials::of(&args.job.input, limits)?;

    let submission = exercise.submission(&limits.project)?;
    let starter = MaterialFiles::of(&args.job.input)?.learners_starter(limits.exercism.submitted_file_bytes);
    let measurer = measurer_for(&exercise, &spec);
    drop(exercise);
    worker::confine();
    let project = submission.project.map(|project| worker::guarded(materials.dress(project)));
    let project = project.map_err(|error| anyhow!(diagnose_project(&submission.name, &error)))?;
    tracing::info!(exercise = args.job.slug, file = submission.name, tests = spec.tests().count(), "testing");
    let options = measurer.measure(&spec, &project, options).map_err(anyhow::Error::msg)?;
    let graded = worker::grade(&spec, &project, &materials, options);
    let starter = starter.ok().flatten().filter(|_| graded.report.verdict != Verdict::Pass && !submission.has_rival);
    let is_unchanged = starter.is_some_and(|file| starter::is_same_as(file.bytes, &project));
    let upload = Upload { file: &submission.name, has_rival: submission.has_rival, is_unchanged };
    let mut tests = graded.feedback(&graded.evidence(Scope::FailingTests), Some(upload));
    restore_verdicts(&mut tests, &worker::progress::job().verdicts);
    let mut tests: Vec<_> = tests.into_iter().map(result).collect();
    let first_failure = tests.iter_mut().find(|test| test.status != Status::Pass);
    if let Some((test, (name, error))) = first_failure.zip(submission.passed_over) {
        test.message = format!("{}\n\n{}", test.message, diagnose_project(&name, &error));
    }
    Ok(tests)
}

fn result(TestFeedback { name, verdict, test_code, message, output, task_id, .. }: TestFeedback) -> TestResult {
    let status = match verdict {
        Verdict::Pass => Status::Pass,
        Verdict::Fail => Status::Fail,
        Verdict::Error => Status::Error,
    };
    TestResult { name, status, message, output, test_code, task_id }
}
