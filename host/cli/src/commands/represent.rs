//! `greenflag represent`

use std::process::ExitCode;

use anyhow::{Context, anyhow};
use greenflag_exercism::{Exercise, OutputFolder, RepresentationFiles};
use greenflag_feedback::describe_load_error;

use super::job::JobArgs;
use crate::limits::{Limits, Timing};
use crate::materials::ExerciseMaterials;
use crate::supervisor::{Order, Supervisor, Worker};
use crate::worker;

const EXAMPLES: &str = "\
Examples:
  greenflag represent leap solution/ output/

Exits with 0 once the three files are written, whatever the solution is, and with 2 if they cannot be.";

/// Put a solution in Exercism's normal form: writes representation.txt, representation.json and mapping.json
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    job: JobArgs,
}

pub(crate) fn run(Args { job }: &Args) -> anyhow::Result<ExitCode> {
    let supervisor = Supervisor::new(Timing::TEST, &[]);
    // It starts up while the first files are written.
    let mut worker = Worker::start().ok();
    let cannot_write = || format!("cannot write to {}", job.output.display());
    let folder = OutputFolder::create(&job.output).with_context(cannot_write)?;
    // A learner can submit files of these names, which must not outlive a crash.
    let digest = Exercise::digest_of_solution(&job.input, &Limits::default().exercism);
    RepresentationFiles::of_unreadable(&digest).write(&folder).with_context(cannot_write)?;

    match supervisor.run::<RepresentationFiles>(&mut worker, Order::only()) {
        Ok(Ok((files, _))) => files.write(&folder).with_context(cannot_write)?,
        Ok(Err(stopped)) => tracing::warn!("{}", stopped.explanation),
        Err(error) => tracing::warn!("{error:#}"),
    }
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn work(Args { job }: &Args) -> anyhow::Result<RepresentationFiles> {
    let limits = Limits::default();
    let exercise = Exercise::open(&job.input, &limits.exercism)?;
    let spec = job.spec(&exercise, &limits).inspect_err(|error| tracing::warn!("{error:#}")).ok();
    let materials = ExerciseMaterials::of(&job.input, &limits)?;
    let submission = exercise.submission(&limits.project)?;
    drop(exercise);
    worker::confine();
    let project = materials.dress(submission.project.map_err(|error| anyhow!(describe_load_error(&error)))?);
    Ok(RepresentationFiles::new(greenflag_grader::represent(&project, spec.as_ref()), &limits.exercism))
}
