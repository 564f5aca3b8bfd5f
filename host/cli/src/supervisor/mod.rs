//! Gets jobs done by worker processes, and enforces the limits on their real time and memory.
//!
//! A job that stops its worker is tried again in a new one, if that can help:
//!
//! - with the full memory, if it had only the share of a job that runs beside others;
//! - without the costume or plugin that was under way;
//! - once more as it is, since the worker may have been killed from outside.

mod attempt;
mod console;
mod process;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use greenflag_decisions::AllowedServer;
use greenflag_grader::report::NotTested;
use greenflag_grader::{Cause, Stoppage, Task};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::attempt::Attempt;
use self::console::Console;
pub(crate) use self::process::Worker;
use crate::limits::{Timing, WorkerLimits};
use crate::protocol::{Clock, Job};
use crate::{files, terminal};

/// What an attempt counts for besides the time that its worker reports.
const RESTART_TIME: Duration = Duration::from_millis(100);

/// Serves one command, from any number of threads. Each of those keeps a worker of its own.
pub(crate) struct Supervisor<'a> {
    pub(crate) limits: WorkerLimits,
    pub(crate) allowed_servers: &'a [AllowedServer],
    /// What a worker gets for [`crate::protocol::Request::Setup`].
    pub(crate) setup: (Value, Vec<u8>),
    /// Once it is set, no job is finished.
    pub(crate) cancelled: Arc<AtomicBool>,
    /// How many jobs run side by side.
    pub(crate) workers: usize,
    /// How many threads a job may run its tests on.
    pub(crate) threads: usize,
    pub(crate) may_prompt: bool,
    /// Whether a job is worth finishing when nobody reads what it prints.
    writes_a_file: bool,
    timing: Timing,
    started: Instant,
    full_memory: Mutex<()>,
    /// These are refused in every later job, since each new worker would try them again.
    uncompilable_plugins: Mutex<Vec<Stoppage>>,
}

/// What a command wants done.
pub(crate) struct Order<'a, I> {
    /// For warnings. It is empty for a command's only job.
    pub(crate) name: &'a str,
    pub(crate) input: I,
    pub(crate) bytes: &'a [u8],
    /// From [`Supervisor::wait_for_full_memory`], for a job that is known to be big.
    pub(crate) full_memory: Option<MutexGuard<'a, ()>>,
}

/// A job's result with its bytes, or why there is none.
pub(crate) type Finished<R> = Result<(R, Vec<u8>), NotTested>;

impl<'a> Supervisor<'a> {
    pub(crate) fn new(timing: Timing, allowed_servers: &'a [AllowedServer]) -> Self {
        Self {
            limits: WorkerLimits::default(),
            allowed_servers,
            setup: Default::default(),
            cancelled: Arc::default(),
            workers: 1,
            threads: 1,
            may_prompt: false,
            writes_a_file: false,
            timing,
            started: Instant::now(),
            full_memory: Mutex::default(),
            uncompilable_plugins: Mutex::default(),
        }
    }

    /// For a command that is one job, which gives its exit code and the contents of `file`.
    pub(crate) fn run_command(mut self, file: Option<&Path>) -> anyhow::Result<ExitCode> {
        self.writes_a_file = file.is_some();
        let mut console = Console::default();
        let finished = self.run_on(&mut None, Order::only(), &mut console)?;
        let (code, bytes): (u8, _) = finished.map_err(|stopped| anyhow!(stopped.explanation))?;
        file.map_or(Ok(()), |file| files::write(file, &bytes))?;
        console.error.map_or(Ok(code.into()), |error| Err(error.into()))
    }

    /// A worker is started if there is none. An error ends the command.
    pub(crate) fn run<R: DeserializeOwned>(
        &self,
        worker: &mut Option<Worker>,
        order: Order<'_, impl Serialize>,
    ) -> anyhow::Result<Finished<R>> {
        self.run_on(worker, order, &mut Console::default())
    }

    /// Of jobs that run side by side, only one at a time may use the full memory.
    pub(crate) fn wait_for_full_memory(&self) -> MutexGuard<'_, ()> {
        lock(&self.full_memory)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    fn run_on<R: DeserializeOwned>(
        &self,
        kept: &mut Option<Worker>,
        order: Order<'_, impl Serialize>,
        console: &mut Console,
    ) -> anyhow::Result<Finished<R>> {
        let (mut full_memory, mut time_lost) = (order.full_memory, Duration::ZERO);
        let mut job = Job {
            input: serde_json::to_value(order.input)?,
            clock: self.timing.clock,
            run_time: Duration::ZERO,
            memory_bytes: 0,
            is_second_chance: false,
            refused: lock(&self.uncompilable_plugins).clone(),
            verdicts: BTreeMap::new(),
        };
        let stoppage = loop {
            let is_sharing = self.workers > 1 && full_memory.is_none();
            job.memory_bytes = if is_sharing { self.limits.shared_memory_bytes } else { self.limits.memory_bytes };
            job.run_time = self.run_time();
            let mut worker = kept.take().map_or_else(Worker::start, Ok)?;
            let stoppage = match self.attempt(&mut worker, &mut job, order.bytes, console)? {
                Attempt::Done(result, bytes) => {
                    // Only its end is sure to give a big job's memory back to the system.
                    *kept = full_memory.is_none().then_some(worker);
                    return Ok(Ok((serde_json::from_value(result)?, bytes)));
                }
                Attempt::Over(stoppage) => break stoppage,
                Attempt::Stopped(stoppage, taken) => {
                    time_lost += taken + RESTART_TIME;
                    stoppage
                }
            };
            drop(worker);
            tracing::info!(job = order.name, "{}", stoppage.reason());
            let deserves_second_chance = match (&stoppage.task, stoppage.cause) {
                (_, Cause::Memory) if is_sharing => false,
                (None, _) | (_, Cause::Crash) => true,
                // The time of the project's other threads may have been counted against the costume.
                (Some(Task::Decode { .. }), Cause::Time) => job.clock == Clock::Processor && self.threads > 1,
                _ => false,
            };
            match (&stoppage.task, stoppage.cause) {
                _ if deserves_second_chance && !job.is_second_chance => job.is_second_chance = true,
                (Some(Task::CompilePlugin(_)), _) => {
                    lock(&self.uncompilable_plugins).push(stoppage.clone());
                    job.refused.push(stoppage);
                }
                (_, Cause::Memory) if is_sharing => full_memory = Some(lock(&self.full_memory)),
                (Some(Task::RunPlugin(_)), _) => job.refused.push(stoppage),
                (Some(Task::Decode { .. }), _) if time_lost < self.limits.retry_time => {
                    let separator = if order.name.is_empty() { "" } else { ": " };
                    terminal::warning(&format!("{}{separator}{}", terminal::harmless(order.name), stoppage.reason()));

                    job.refused.push(stoppage);
                }
                _ => break stoppage,
            }
        };
        Ok(Err(NotTested::stopped(&stoppage, job.verdicts)))
    }

    /// Before Exercism's deadline. Processor time has none, and starts afresh with each attempt.
    fn time_left(&self) -> Duration {
        match self.timing.clock {
            Clock::Wall => self.timing.job.saturating_sub(self.started.elapsed()),
            Clock::Processor => Duration::MAX,
        }
    }

    /// The runs of a later attempt get the same share of the time that is left.
    fn run_time(&self) -> Duration {
        match self.timing.clock {
            Clock::Wall => self.timing.runs.mul_f64(self.time_left().div_duration_f64(self.timing.job)),
            Clock::Processor => self.timing.runs,
        }
    }
}

impl Order<'_, ()> {
    pub(crate) fn only() -> Self {
        Self { name: "", input: (), bytes: &[], full_memory: None }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
