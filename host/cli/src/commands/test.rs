//! `greenflag test`

use std::process::ExitCode;

use anyhow::{Context, anyhow};
use greenflag_decisions::{Spec, Verdict};
use greenflag_exercism::{Exercise, OutputFolder, Results, Status, TestResult};
use greenflag_feedback::{diagnose_project, diagnose_spec};
use greenflag_grader::{GradedProject, Scope, TestFeedback, Upload};

use super::job::JobArgs;
use crate::backstop::Backstop;
use crate::limits::Limits;
use crate::test_options::TestOptionArgs;
use crate::{files, threads};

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

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let limits = Limits::default();
    let (file, sizes) = (args.job.output.join(Results::FILE), limits.exercism);
    let cannot_write = || format!("cannot write {}", file.display());
    let folder = OutputFolder::create(&args.job.output).with_context(cannot_write)?;
    // A learner can submit a file of this name, which must not outlive a crash.
    Results::provisional().write(&folder, &sizes).with_context(cannot_write)?;

    let tests = threads::supervised(limits.answer_clock, move || test(&args, &limits));
    let results = tests.map_or_else(|error| Results::Error(error.to_string()), Results::Tests);
    results.write(&folder, &sizes).with_context(cannot_write)?;
    Ok(ExitCode::SUCCESS)
}

/// An error is shown to the learner, so it must not hold a path of this machine.
fn test(args: &Args, limits: &Limits) -> anyhow::Result<Vec<TestResult>> {
    let backstop = Backstop::after(limits.clock)?;
    let exercise = Exercise::open(&args.job.input, &limits.exercism)?;
    let options = args.test_options.options(Some(&exercise), limits, Some(backstop.flag()))?;
    let spec = spec(args, &exercise, limits)?;

    let submission = exercise.submission(&limits.project)?;
    let project = submission.project.map_err(|error| anyhow!(diagnose_project(&submission.name, &error)))?;
    tracing::info!(exercise = args.job.slug, file = submission.name, tests = spec.tests().count(), "testing");
    let upload = Upload { file: &submission.name, has_rival: submission.has_rival };
    let graded = GradedProject::new(&spec, &project, options);
    let mut tests: Vec<_> =
        graded.feedback(&graded.evidence(Scope::FailingTests), Some(upload)).into_iter().map(result).collect();
    let first_failure = tests.iter_mut().find(|test| test.status != Status::Pass);
    if let Some((test, (name, error))) = first_failure.zip(submission.passed_over) {
        test.message = format!("{}\n\n{}", test.message, diagnose_project(&name, &error));
    }
    Ok(tests)
}

fn spec(args: &Args, exercise: &Exercise, limits: &Limits) -> anyhow::Result<Spec> {
    let bytes = match &args.job.spec {
        None => exercise.spec(limits.spec.file_bytes)?.bytes,
        Some(path) => files::read_file(path, limits.spec.file_bytes).map_err(|cause| {
            anyhow!(
                "The tests that --spec names, {:?}, cannot be read: {cause}.",
                path.file_name().unwrap_or_default().to_string_lossy()
            )
        })?,
    };
    let spec = Spec::parse(&bytes, &limits.spec).map_err(|error| anyhow!(diagnose_spec(&error)))?;
    spec.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(spec)
}

fn result(TestFeedback { name, verdict, test_code, message, output, task_id }: TestFeedback) -> TestResult {
    let status = match verdict {
        Verdict::Pass => Status::Pass,
        Verdict::Fail => Status::Fail,
        Verdict::Error => Status::Error,
    };
    TestResult { name, status, message, output, test_code, task_id }
}
