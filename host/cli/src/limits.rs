//! Every bound of every crate, and those that the supervisor enforces.

use std::time::Duration;

use crate::protocol::Clock;

#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) project: greenflag_project::Limits,
    pub(crate) run: greenflag_vm::Limits,
    pub(crate) spec: greenflag_decisions::Limits,
    pub(crate) class: crate::class::Limits,
    pub(crate) exercism: greenflag_exercism::Limits,
}

/// They protect the machine, and decide no verdict.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorkerLimits {
    /// What one job may allocate.
    pub(crate) memory_bytes: u64,
    /// What it may allocate while other jobs may do the same.
    pub(crate) shared_memory_bytes: u64,
    /// What measuring or drawing one costume may allocate, and its processor time.
    pub(crate) costume_bytes: u64,
    pub(crate) costume_time: Duration,
    /// A job is tried again without a costume until its attempts have taken this long.
    pub(crate) retry_time: Duration,
    /// A worker that reports nothing for this long, while the supervisor is awake, has been stopped from outside.
    pub(crate) silence: Duration,
}

impl Default for WorkerLimits {
    fn default() -> Self {
        Self {
            memory_bytes: 640 << 20,
            shared_memory_bytes: 128 << 20,
            costume_bytes: 256 << 20,
            costume_time: Duration::from_secs(3),
            retry_time: Duration::from_secs(10),
            silence: Duration::from_secs(30),
        }
    }
}

/// How long one job may take.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) clock: Clock,
    /// After this its runs are interrupted. Steps bound every run, so this is for a machine far slower than they assume.
    pub(crate) runs: Duration,
    /// After this its worker is killed.
    pub(crate) job: Duration,
}

impl Timing {
    /// Exercism stops a container after 20 s.
    pub(crate) const TEST: Self =
        Self { clock: Clock::Wall, runs: Duration::from_secs(15), job: Duration::from_secs(17) };
    /// Plugins get the time that the runs leave.
    pub(crate) const ANALYZE: Self = Self { runs: Duration::from_secs(8), ..Self::TEST };
    pub(crate) const GRADE: Self = Self { clock: Clock::Processor, ..Self::TEST };
    pub(crate) const UNLIMITED: Self = Self { clock: Clock::Processor, runs: Duration::MAX, job: Duration::MAX };
}
