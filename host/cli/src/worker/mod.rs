//! A worker process: the only place where projects are loaded and run, costumes decoded and plugins compiled.
//!
//! It gets the same arguments as the supervisor that starts it, and then takes one job after another.

pub(crate) mod allocator;
pub(crate) mod link;
#[cfg(target_os = "linux")]
mod linux;
pub(crate) mod progress;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::{panic, process, thread};

use greenflag_decisions::{Options, Spec};
use greenflag_grader::GradedProject;
use greenflag_project::Project;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::limits::WorkerLimits;
use crate::materials::ExerciseMaterials;
use crate::protocol::{Clock, Event, Job, TICK};

static IS_WORKER: AtomicBool = AtomicBool::new(false);

pub(crate) fn is_worker() -> bool {
    IS_WORKER.load(Ordering::Relaxed)
}

/// Makes this process a worker, whose `work` calls [`serve`]. The main thread reports the time.
pub(crate) fn start(work: impl FnOnce() + Send + 'static) -> std::io::Result<std::convert::Infallible> {
    const PANICKED: i32 = 101;
    IS_WORKER.store(true, Ordering::Relaxed);
    #[cfg(target_os = "linux")]
    linux::die_with_parent();
    // A panic that is caught, as in a costume's decoder, is only logged.
    panic::set_hook(Box::new(|panic| link::send(&Event::Panic(panic.to_string()), &[])));
    crate::with_a_big_stack().spawn(|| {
        let _ = panic::catch_unwind(panic::AssertUnwindSafe(work));
        process::exit(PANICKED)
    })?;
    loop {
        thread::sleep(TICK);
        progress::tick();
    }
}

/// Does job after job, until the supervisor ends the process. A job and its result are each a value and some bytes.
pub(crate) fn serve<I: DeserializeOwned, R: Serialize>(
    mut work: impl FnMut(I, Vec<u8>) -> anyhow::Result<(R, Vec<u8>)>,
) -> ! {
    loop {
        serve_one(&mut work);
    }
}

/// For a command that is one job. The process ends while the supervisor is still writing the result.
pub(crate) fn serve_command<R: Serialize>(work: impl FnOnce() -> anyhow::Result<(R, Vec<u8>)>) -> ! {
    serve_one(|(), _| work());
    process::exit(0)
}

fn serve_one<I: DeserializeOwned, R: Serialize>(work: impl FnOnce(I, Vec<u8>) -> anyhow::Result<(R, Vec<u8>)>) {
    let (mut job, bytes): (Job, _) = link::receive();
    let input = serde_json::from_value(job.input.take());
    progress::start(job.into());
    let done = input.map_err(Into::into).and_then(|input| work(input, bytes));
    let done = done.and_then(|(result, bytes)| Ok((serde_json::to_value(result)?, bytes)));
    progress::finish();
    match done {
        Ok((result, bytes)) => link::send(&Event::Done(Ok(result)), &bytes),
        Err(error) => link::send(&Event::Done(Err(format!("{error:#}"))), &[]),
    }
}

/// For work that serves later jobs too, or is judged apart. The job's time and memory are counted afresh after it.
pub(crate) fn apart<T>(work: impl FnOnce() -> T) -> T {
    let job = progress::job();
    allocator::allow(WorkerLimits::default().memory_bytes);
    let result = work();
    progress::start(job);
    result
}

/// Gives up files, sockets and processes for good, where the system has a way to.
pub(crate) fn confine() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        #[cfg(target_os = "linux")]
        linux::confine();
    });
}

/// So that the supervisor hears of each costume that is decoded.
pub(crate) fn guarded(project: Project) -> Project {
    project.guarded_by(Arc::new(progress::Guard))
}

/// Runs the tests on a [`guarded`] project.
pub(crate) fn grade<'a>(
    spec: &'a Spec,
    project: &'a Project,
    materials: &'a ExerciseMaterials,
    options: Options<'a>,
) -> GradedProject<'a> {
    let (job, mut options) = (progress::job(), Options { starter: materials.starter.as_ref(), ..options });
    if job.is_second_chance {
        options.cores = NonZeroUsize::MIN;
    }
    let mut graded = GradedProject::new(spec, project, options.clone());
    // Threads repeat some of one another's work, and that must not be what uses up the processor time.
    if job.clock == Clock::Processor && options.cores.get() > 1 && progress::INTERRUPT.load(Ordering::Relaxed) {
        drop(graded);
        progress::start(job);
        graded = GradedProject::new(spec, project, Options { cores: NonZeroUsize::MIN, ..options });
    }
    graded.refused_costumes = progress::refused_costumes();
    graded
}
