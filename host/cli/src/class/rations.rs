//! Keeps memory down on any number of cores.
//!
//! Each worker first tries a project, and each run, within a small ration. What doesn't fit is done again under
//! the full limits, by one worker at a time. Either way the result is that of the full limits.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use greenflag_decisions::Runner;
use greenflag_vm::{Cut, End, Outcome, Setup};

use super::Limits;

static BIG_PROJECT: Mutex<()> = Mutex::new(());
static BIG_RUN: Mutex<()> = Mutex::new(());

/// Held for as long as a big project is.
pub(crate) type Turn = Option<MutexGuard<'static, ()>>;

pub(crate) fn load<T, E>(
    ration: &Limits,
    full: &greenflag_project::Limits,
    load: impl Fn(&greenflag_project::Limits) -> Result<T, E>,
) -> (Turn, Result<T, E>) {
    let small = greenflag_project::Limits {
        file_bytes: full.file_bytes / ration.project_divisor,
        json_values: full.json_values / ration.project_divisor,
        text_items: full.text_items / ration.project_divisor,
        slots: full.slots / ration.project_divisor,
        blocks: full.blocks / ration.project_divisor,
        ..*full
    };
    match load(&small) {
        Ok(project) => (None, Ok(project)),
        Err(_) => (Some(BIG_PROJECT.lock().unwrap_or_else(PoisonError::into_inner)), load(full)),
    }
}

pub(crate) struct RationedRunner<'a> {
    pub(crate) runner: &'a dyn Runner,
    pub(crate) memory_bytes: u64,
}

impl Runner for RationedRunner<'_> {
    fn run(&self, setup: &Setup, limits: &greenflag_vm::Limits, interrupt: Option<&AtomicBool>) -> Outcome {
        if limits.memory_bytes <= self.memory_bytes {
            return self.runner.run(setup, limits, interrupt);
        }
        let rationed = greenflag_vm::Limits { memory_bytes: self.memory_bytes, ..*limits };
        let outcome = self.runner.run(setup, &rationed, interrupt);
        if !matches!(outcome.end, End::CutShort { cut: Cut::Memory, .. }) {
            return outcome;
        }
        drop(outcome);
        let _turn = BIG_RUN.lock().unwrap_or_else(PoisonError::into_inner);
        self.runner.run(setup, limits, interrupt)
    }
}
