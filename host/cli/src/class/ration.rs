//! Keeps memory down on any number of cores.
//!
//! A submission is first loaded and run within a small ration. If that is not enough, it waits for its turn to use the
//! full limits, and keeps it until it is graded. Either way the result is that of the full limits.

use std::sync::atomic::AtomicBool;
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

use greenflag_decisions::Runner;
use greenflag_vm::{Cut, End, Outcome, Setup};

use super::Limits;
use crate::backstop::Backstop;

/// One submission's. It must outlive the project.
pub(crate) struct Ration {
    project_divisor: usize,
    memory_bytes: u64,
    turn: OnceLock<Turn>,
}

impl Ration {
    pub(crate) fn new(limits: &Limits, workers: usize) -> Self {
        let turn = if workers == 1 { Turn::wait().into() } else { OnceLock::new() };
        Self { project_divisor: limits.project_divisor, memory_bytes: limits.runs_memory_bytes / workers as u64, turn }
    }

    pub(crate) fn load<T, E>(
        &self,
        full: &greenflag_project::Limits,
        load: impl Fn(&greenflag_project::Limits) -> Result<T, E>,
    ) -> Result<T, E> {
        let small = greenflag_project::Limits {
            file_bytes: full.file_bytes / self.project_divisor,
            unpacked_bytes: full.unpacked_bytes / self.project_divisor,
            held_bytes: full.held_bytes / self.project_divisor,
            json_values: full.json_values / self.project_divisor,
            text_items: full.text_items / self.project_divisor,
            slots: full.slots / self.project_divisor,
            blocks: full.blocks / self.project_divisor,
            ..*full
        };
        if self.turn.get().is_none()
            && let Ok(project) = load(&small)
        {
            return Ok(project);
        }
        self.turn.get_or_init(Turn::wait);
        load(full)
    }
}

pub(crate) struct RationedRunner<'a> {
    pub(crate) runner: &'a dyn Runner,
    pub(crate) ration: &'a Ration,
    /// Time that classmates take must not count against this learner.
    pub(crate) backstop: &'a Backstop,
}

impl Runner for RationedRunner<'_> {
    fn run(&self, setup: &Setup, limits: &greenflag_vm::Limits, interrupt: Option<&AtomicBool>) -> Outcome {
        let Ration { memory_bytes, ref turn, .. } = *self.ration;
        if turn.get().is_none() {
            let memory_bytes = memory_bytes.min(limits.memory_bytes);
            let rationed = greenflag_vm::Limits { memory_bytes, only_small_costumes: true, ..*limits };
            let outcome = self.runner.run(setup, &rationed, interrupt);
            if !matches!(outcome.end, End::CutShort { cut: Cut::Memory, .. }) {
                return outcome;
            }
            drop(outcome);
            turn.get_or_init(|| self.backstop.paused(Turn::wait));
        }
        self.runner.run(setup, limits, interrupt)
    }
}

/// There is one at a time. Unlike a mutex's guard, it can be taken on one thread and dropped on another.
struct Turn;

static TURN_IS_TAKEN: Mutex<bool> = Mutex::new(false);
static TURN_ENDED: Condvar = Condvar::new();

impl Turn {
    fn wait() -> Self {
        let is_taken = TURN_IS_TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
        *TURN_ENDED.wait_while(is_taken, |is_taken| *is_taken).unwrap_or_else(PoisonError::into_inner) = true;
        Self
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *TURN_IS_TAKEN.lock().unwrap_or_else(PoisonError::into_inner) = false;
        TURN_ENDED.notify_one();
    }
}
