//! How a host enforces the limits on plugins that can't be counted: real time, and the compiler's memory.

use std::time::Duration;

use greenflag_feedback::{Cause, Stoppage, Task};
use greenflag_sandbox::{Failure, Limits};

pub trait PluginGuard: Send + Sync {
    /// Calls `work` once, and says what it took. An error says why the task is refused, and `work` is not called.
    fn watch(&self, task: &Task, allowance: Allowance, work: &mut dyn FnMut()) -> Result<Cost, Cause>;
}

/// What a task may take. The default leaves it to the limits of the whole job.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    pub time: Option<Duration>,
    pub bytes: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub time: Duration,
    /// The most memory that it held at one time.
    pub bytes: u64,
}

impl Allowance {
    pub(super) fn for_running(limits: &Limits) -> Self {
        Self { time: Some(Duration::from_millis(limits.milliseconds)), bytes: None }
    }

    pub(super) fn for_compiling(limits: &Limits) -> Self {
        Self { bytes: Some(limits.compile_bytes), ..Self::for_running(limits) }
    }
}

pub(super) fn watched<T>(
    guard: Option<&dyn PluginGuard>,
    task: Task,
    allowance: Allowance,
    work: impl Fn() -> T,
) -> Result<(T, Cost), Failure> {
    let Some(guard) = guard else { return Ok((work(), Cost::default())) };
    let mut result = None;
    match guard.watch(&task, allowance, &mut || result = Some(work())) {
        Ok(cost) => Ok((result.expect("the guard has called it"), cost)),
        Err(cause) => Err(match (&task, cause, allowance.bytes) {
            (Task::CompilePlugin(_), Cause::Time, _) => Failure::SlowToCompile,
            (_, Cause::Time, _) => Failure::OutOfTime,
            (_, Cause::Memory, Some(limit)) => {
                Failure::OverLimit { name: "compile_bytes", needed: limit.saturating_add(1), limit }
            }
            _ => Failure::Stopped(Stoppage { task: Some(task), cause }.reason()),
        }),
    }
}
