//! Chooses the engine for each stretch of a turn.
//!
//! Native code reserves the places of its calls on the thread's stack, but fills them only if it has to be left. When
//! a routine that it has called exits, the interpreter finishes that routine right there, on top of the unfilled places.

use std::sync::atomic::Ordering::Relaxed;

use super::profile::Seen;
use super::{RETURNED, STOPPED};
use crate::Engine;
use crate::bytecode::{Instruction, Pc, Recursion};
use crate::machine::{Machine, Stop};

/// How much of the host's stack native calls may take. Past it they unwind, and go on from the thread's own stack.
const HOST_STACK_BYTES: usize = 256 << 10;
/// The time that a change of engines takes, in steps.
const SWITCH_STEPS: u64 = 30;

#[derive(Default)]
pub(crate) struct NativeState {
    /// Native code makes no call once the host's stack has grown below this address.
    pub(super) stack_limit: usize,
    /// The depth of the function that the innermost dispatcher has called.
    dispatched_depth: usize,
}

#[inline]
fn host_stack_address() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(&local).addr()
}

impl Machine<'_> {
    /// Runs the thread from `pc` until it stops.
    pub(crate) fn execute(&mut self, mut pc: Pc) -> Stop {
        let program = self.program;
        loop {
            let routine = program.code.routine_at(pc);
            let stop = match program.engine {
                Engine::Interpreter => self.interpret(pc),
                Engine::Auto if !program.native.is_warm(routine) => self.interpret_and_count(routine, pc),
                Engine::Auto | Engine::Native | Engine::Eager => {
                    self.native.stack_limit = host_stack_address().saturating_sub(HOST_STACK_BYTES);
                    self.dispatch(pc, None);
                    self.stop
                }
            };
            match stop {
                Stop::Switch(next) => pc = next,
                stop => return stop,
            }
        }
    }

    fn interpret_and_count(&mut self, first: usize, pc: Pc) -> Stop {
        let before = self.budget.steps();
        let stop = self.interpret(pc);
        // The steps are not counted by routine. The first and the last routine are a fair sample over many turns.
        let (last, steps) =
            (self.program.code.routine_at(self.stopped_at), SWITCH_STEPS + self.budget.steps() - before);
        self.program.add_interpreted_steps(last, steps);
        if first != last {
            self.program.add_interpreted_steps(first, steps / 4);
        }
        stop
    }

    /// Finishes the routine of a function that has come to `result`, unless the dispatcher can do that as well.
    pub(super) fn finish_routine(&mut self, result: u32, depth: usize) -> u32 {
        let outer = self.native.dispatched_depth;
        // Unwinding well past the limit leaves room for the next calls.
        let is_deep = host_stack_address() < self.native.stack_limit + HOST_STACK_BYTES / 2;
        self.holds_results = true;
        if result == STOPPED || depth == outer || is_deep {
            return result;
        }
        let result = self.dispatch(result, Some(depth));
        self.native.dispatched_depth = outer;
        result
    }

    /// Goes on until the thread stops, or the routine that has `floor` values below it returns.
    /// Returns what a [`super::Function`] does, and only [`STOPPED`] if there is no floor.
    fn dispatch(&mut self, mut pc: Pc, floor: Option<usize>) -> u32 {
        let (program, profile) = (self.program, self.program.profile());
        loop {
            let routine = &program.native.routines[program.code.routine_at(pc)];
            if program.engine == Engine::Native
                && routine.versions.load(Relaxed) == 0
                && !routine.is_given_up.load(Relaxed)
            {
                program.compile(program.code.routine_at(pc));
            }
            if profile.is_entry(pc) {
                let steps = self.budget.steps();
                match self.run_native(pc) {
                    RETURNED if floor == Some(self.stack.len()) => return RETURNED,
                    RETURNED => {
                        pc = self.leave_routine().pc + 1;
                        continue;
                    }
                    STOPPED => {
                        self.release_results(self.stopped_at);
                        return STOPPED;
                    }
                    next if next == pc && self.budget.steps() == steps => program.note_refusal(profile, pc),
                    next => pc = next,
                }
            }
            let routine = program.code.routine_at(pc);
            let is_profiled =
                program.engine != Engine::Native && !program.native.routines[routine].is_given_up.load(Relaxed);
            if program.native.routines[routine].versions.load(Relaxed) == 0 && !is_profiled {
                pc = self.run_common_cases(pc);
            }
            match program.code.instructions[pc as usize] {
                Instruction::Return if floor == Some(self.stack.len()) => {
                    if is_profiled {
                        program.note_run(profile, pc, Seen::default());
                    }
                    self.release_parameters(routine);
                    return RETURNED;
                }
                // This call looks at the calls below it, so those have to be filled in first.
                Instruction::Call { site }
                    if floor.is_some()
                        && !self.budget.in_warp()
                        && program.code.calls[site as usize].recursion == Recursion::Maybe =>
                {
                    return pc;
                }
                _ => {}
            }
            let next = if is_profiled { self.step_with_profile(profile, pc) } else { self.step_in_statement(pc) };

            match next {
                Ok(next) | Err(Stop::Switch(next)) => pc = next,
                Err(stop) => {
                    (self.stopped_at, self.stop) = (pc, stop);
                    return STOPPED;
                }
            }
        }
    }

    #[inline]
    fn run_native(&mut self, pc: Pc) -> u32 {
        let (native, depth) = (&self.program.native, self.stack.len());
        let (slots, lists) = (self.slots.as_mut_ptr(), self.lists.as_mut_ptr());
        let function = native.function(self.program.code.routine_at(pc));
        if !native.has_run.load(Relaxed) {
            native.has_run.store(true, Relaxed);
        }
        self.native.dispatched_depth = depth;
        // SAFETY: the function was made from this machine's program, so it uses only slots and lists that
        // exist. Neither array moves meanwhile, and it checks every index into a list, text or stack.
        let result = unsafe { function(self, slots, lists, pc, depth) };
        if result == RETURNED {
            // SAFETY: this is the length that it had, and its calls are over.
            unsafe { self.stack.set_length(depth) };
        }
        result
    }
}
