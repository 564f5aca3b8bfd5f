//! Keeps the supervisor told how the job is going: its time, its verdicts, and the costume or plugin under way.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use greenflag_grader::plugins::{Allowance, Cost, PluginGuard};
use greenflag_grader::{Cause, DecodeGuard, Picture, Stoppage, Task, Verdict};
use greenflag_project::truncate_chars;

use super::{allocator, link};
use crate::limits::WorkerLimits;
use crate::protocol::{Clock, Event, Job};

/// Raised once the job's runs have had their time.
pub(crate) static INTERRUPT: AtomicBool = AtomicBool::new(false);
static CURRENT: Mutex<Option<Progress>> = Mutex::new(None);

struct Progress {
    job: Arc<Job>,
    started: Stopwatch,
    task_started: Option<Stopwatch>,
    /// A quick job ends before the first tick, and never sends them.
    unsent_verdicts: Vec<(usize, Verdict)>,
}

fn current() -> MutexGuard<'static, Option<Progress>> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the job's clock, and its count of memory.
pub(super) fn start(job: Arc<Job>) {
    allocator::allow(job.memory_bytes);
    *current() = Some(Progress { job, started: Stopwatch::start(), task_started: None, unsent_verdicts: Vec::new() });
    INTERRUPT.store(false, Ordering::Relaxed);
}

pub(super) fn finish() {
    *current() = None;
}

pub(crate) fn job() -> Arc<Job> {
    Arc::clone(&current().as_ref().expect("a worker does nothing between jobs").job)
}

pub(super) fn tick() {
    let Some(progress) = &mut *current() else { return };
    let job = progress.started.elapsed(progress.job.clock);
    INTERRUPT.store(job >= progress.job.run_time, Ordering::Relaxed);
    let task = progress.task_started.map_or(Duration::ZERO, Stopwatch::one_thread);
    progress.send_verdicts();
    link::send(&Event::Tick { job, task }, &[]);
}

pub(crate) fn note_verdict(test: usize, verdict: Verdict) {
    let Some(progress) = &mut *current() else { return };
    progress.unsent_verdicts.push((test, verdict));
    if progress.job.is_second_chance {
        progress.send_verdicts();
    }
}

impl Progress {
    fn send_verdicts(&mut self) {
        if !self.unsent_verdicts.is_empty() {
            link::send(&Event::Verdicts(std::mem::take(&mut self.unsent_verdicts)), &[]);
        }
    }
}

/// Tells the supervisor of each costume and plugin, so that it knows which one a stoppage comes from.
#[derive(Debug)]
pub(crate) struct Guard;

impl DecodeGuard for Guard {
    fn refuses(&self, file: &str) -> bool {
        job().refused.iter().any(|it| matches!(&it.task, Some(Task::Decode { file: other, .. }) if other == file))
    }

    fn watch(&self, Picture { file, sprite, costume }: Picture<'_>, decode: &mut dyn FnMut()) {
        const NAME_LETTERS: usize = 200;
        let short = |name| truncate_chars(name, NAME_LETTERS).into_owned();
        let task = Task::Decode { file: file.to_owned(), sprite: sprite.map(short), costume: short(costume) };
        let limits = WorkerLimits::default();
        let bytes = Some(limits.costume_bytes.min(job().memory_bytes));
        perform(task, Allowance { time: Some(limits.costume_time), bytes }, decode);
    }
}

impl PluginGuard for Guard {
    fn watch(&self, task: &Task, allowance: Allowance, work: &mut dyn FnMut()) -> Result<Cost, Cause> {
        match job().refused.iter().find(|stoppage| stoppage.task.as_ref() == Some(task)) {
            Some(stoppage) => Err(stoppage.cause),
            None => Ok(perform(task.clone(), allowance, work)),
        }
    }
}

pub(crate) fn refused_costumes() -> Vec<Stoppage> {
    job().refused.iter().filter(|stoppage| matches!(stoppage.task, Some(Task::Decode { .. }))).cloned().collect()
}

fn perform(task: Task, allowance: Allowance, work: &mut dyn FnMut()) -> Cost {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _alone = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let started = Stopwatch::start();
    let announce = |event, task_started| {
        let Some(progress) = &mut *current() else { return };
        progress.task_started = task_started;
        progress.send_verdicts();
        link::send(&event, &[]);
    };
    announce(Event::TaskStarted { task, time_limit: allowance.time.unwrap_or(Duration::MAX) }, Some(started));
    let bytes = allocator::measured(allowance.bytes, work);
    announce(Event::TaskFinished, None);
    Cost { time: started.one_thread(), bytes }
}

#[derive(Clone, Copy)]
struct Stopwatch(Instant, ProcessTime);

impl Stopwatch {
    fn start() -> Self {
        Self(Instant::now(), ProcessTime::now())
    }

    fn elapsed(self, clock: Clock) -> Duration {
        match clock {
            Clock::Wall => self.0.elapsed(),
            Clock::Processor => self.1.elapsed(),
        }
    }

    /// At least the processor time of any one thread, and exactly that if there is no other.
    fn one_thread(self) -> Duration {
        self.0.elapsed().min(self.1.elapsed())
    }
}
