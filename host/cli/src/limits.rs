//! Every bound of every crate, in one value.

use std::time::Duration;

#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub(crate) project: greenflag_project::Limits,
    pub(crate) run: greenflag_vm::Limits,
    pub(crate) spec: greenflag_decisions::Limits,

    pub(crate) class: crate::class::Limits,
    pub(crate) exercism: greenflag_exercism::Limits,
    /// The backstop for all the tests of one submission. Exercism stops a container after 20 s.
    pub(crate) clock: Duration,
    /// In `analyze`, the runs stop after this long, and plugins get the rest of `clock`.
    pub(crate) analyzer_runs_clock: Duration,
    /// After this long, `test` and `analyze` answer without waiting for work that ignores the backstop.
    pub(crate) answer_clock: Duration,
    /// Under `ulimit -v`. Each thread reserves a stack and, with glibc, a heap of 64 MiB before it uses any.
    pub(crate) address_space_per_core: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            project: greenflag_project::Limits::default(),
            run: greenflag_vm::Limits::default(),
            spec: greenflag_decisions::Limits::default(),

            class: crate::class::Limits::default(),
            exercism: greenflag_exercism::Limits::default(),
            clock: Duration::from_secs(15),
            analyzer_runs_clock: Duration::from_secs(8),
            answer_clock: Duration::from_secs(17),
            address_space_per_core: 448 << 20,
        }
    }
}
