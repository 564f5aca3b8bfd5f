//! Native code for hot routines.
//!
//! Each routine becomes one function over the interpreter's own slots, lists, stack and meter, which it
//! keeps up to date. So either engine can take over wherever a loop or call begins, and native code can
//! hand any single instruction to the interpreter, as it does for everything but the fast cases.
#![allow(unsafe_code)]

mod backend;
mod helpers;
mod ownership;
mod translate;

use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use crate::bytecode::{Instruction, Pc};
use crate::machine::{Machine, Stop};
use crate::value::{List, Value};
use crate::{Engine, Program};
use backend::Backend;

/// A routine's code. It starts at `pc`, may use `allowance` for native calls, and returns
/// where to go on or one of the three codes below.
type Function =
    unsafe extern "C" fn(*mut Machine<'_>, slots: *mut Value, lists: *mut List, pc: Pc, allowance: u32) -> u32;

/// The routine is over, and its call's record is on top of the stack.
const RETURNED: u32 = u32::MAX >> 1;
/// The thread has stopped, for the reason in [`Machine::stop`].
const STOPPED: u32 = RETURNED - 1;
/// Nothing was done, because the function cannot start there.
const NOT_AN_ENTRY: u32 = RETURNED - 2;

/// How much of the host's stack native calls may take, in instructions of the routines called: a function spills at
/// most a few words for each. Past it they unwind, and go on from the thread's own stack.
const STACK_ALLOWANCE: u32 = 16_000;
/// What each native call takes of that, besides its routine's instructions.
const FRAME_IN_INSTRUCTIONS: usize = 8;
/// Compiling takes more than linear time, so longer routines stay interpreted.
const MAX_INSTRUCTIONS: usize = 4_000;
/// A routine is compiled once it has been interpreted for about as long as compiling takes.
const STEPS_TO_START: u64 = 300_000;
const STEPS_PER_INSTRUCTION: u64 = 12_000;
/// The time that a change of engines takes, in steps.
const SWITCH_STEPS: u64 = 30;

/// A program's native code, shared by all its runs.
pub(crate) struct NativeCode {
    /// By routine: a [`Function`], or null. Native calls read this too.
    functions: Box<[AtomicPtr<u8>]>,
    /// By routine: the steps it has been interpreted for.
    interpreted_steps: Box<[AtomicU64]>,
    has_run: AtomicBool,
    /// `None` where native code cannot run.
    backend: OnceLock<Option<Mutex<Backend>>>,
}

impl NativeCode {
    pub(crate) fn new(routines: usize) -> Self {
        Self {
            functions: (0..routines).map(|_| AtomicPtr::default()).collect(),
            interpreted_steps: (0..routines).map(|_| AtomicU64::default()).collect(),
            has_run: AtomicBool::new(false),
            backend: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn has(&self, routine: usize) -> bool {
        !self.functions[routine].load(Ordering::Relaxed).is_null()
    }

    #[inline]
    fn function(&self, routine: usize) -> Option<Function> {
        let address = self.functions[routine].load(Ordering::Acquire);
        // SAFETY: only finished functions of this type are stored, and they live as long as `self`.
        (!address.is_null()).then(|| unsafe { std::mem::transmute::<*mut u8, Function>(address) })
    }
}

impl Program {
    /// Whether any of its runs has executed native code.
    pub fn has_run_native_code(&self) -> bool {
        self.native.has_run.load(Ordering::Relaxed)
    }

    /// Adds to the routine's interpreted steps, and compiles it when they pass the threshold.
    /// Runs on other threads may overwrite the count, which only delays compiling.
    #[inline]
    fn compile_if_hot(&self, routine: usize, steps: u64) {
        let before = self.native.interpreted_steps[routine].load(Ordering::Relaxed);
        let threshold = match self.engine {
            Engine::Native => 1,
            _ => STEPS_TO_START + STEPS_PER_INSTRUCTION * self.code.routines[routine].code.len() as u64,
        };
        if before < threshold {
            self.native.interpreted_steps[routine].store(before + steps, Ordering::Relaxed);
            if before + steps >= threshold {
                self.make_native(routine);
            }
        }
    }

    /// A call counts as several, because it has code for each value that it passes or saves.
    fn size_in_instructions(&self, routine: usize) -> usize {
        let size = |pc: Pc| match self.code.instructions[pc as usize] {
            Instruction::Call { site } => {
                let site = &self.code.calls[site as usize];
                1 + 2 * (site.arguments.len() + site.saved.len())
            }
            _ => 1,
        };
        self.code.routines[routine].code.clone().map(size).sum()
    }

    #[cold]
    fn make_native(&self, routine: usize) {
        let size = self.size_in_instructions(routine);
        if size > MAX_INSTRUCTIONS {
            return;
        }
        let backend = self.native.backend.get_or_init(|| Backend::new(self).map(Mutex::new));
        if let Some(mut backend) = backend.as_ref().and_then(|backend| backend.lock().ok())
            && !self.native.has(routine)
            && let Some(address) = backend.compile(self, routine, size)
        {
            self.native.functions[routine].store(address.cast_mut(), Ordering::Release);
        }
    }
}

impl Machine<'_> {
    /// Runs the thread from `pc` until it stops, with whichever engine each routine has.
    pub(crate) fn execute(&mut self, mut pc: Pc) -> Stop {
        let program = self.program;
        loop {
            let routine = program.code.routine_at(pc);
            if program.engine == Engine::Native {
                program.compile_if_hot(routine, 1);
            }
            let stop = match program.native.function(routine) {
                Some(function) => self.run_native(function, pc),
                None if program.engine == Engine::Auto => self.interpret_and_count(routine, pc),
                None => self.interpret(pc),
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
        self.program.compile_if_hot(last, steps);
        if first != last {
            self.program.compile_if_hot(first, steps / 4);
        }
        stop
    }

    #[inline]
    fn run_native(&mut self, function: Function, pc: Pc) -> Stop {
        let (slots, lists) = (self.slots.as_mut_ptr(), self.lists.as_mut_ptr());
        // SAFETY: the function was made from this machine's program, so it uses only slots and lists that
        // exist. Neither array moves meanwhile, and it checks every index into a list, text or stack.
        let result = unsafe { function(self, slots, lists, pc, STACK_ALLOWANCE) };
        if !self.program.has_run_native_code() && result != NOT_AN_ENTRY {
            self.program.native.has_run.store(true, Ordering::Relaxed);
        }
        let result = match result {
            RETURNED => self.leave_routine().pc + 1,
            NOT_AN_ENTRY => helpers::step(self, pc),
            result => result,
        };
        if result == STOPPED { self.stop } else { Stop::Switch(result) }
    }
}

#[cfg(test)]
mod tests {
    use greenflag_project::Project;

    use crate::value::Constant;
    use crate::{Engine, Host, Limits, Program, Setup};

    #[test]
    fn a_nan_that_is_not_boxed_is_not_read_as_an_address() {
        let project = Project::from_text("//Variable: n = 0\nwhen green flag clicked\nsay ((n) + (7))").unwrap();
        let mut program = Program::new(&project).with_engine(Engine::Native);
        let n = program.sprites.iter().find_map(|sprite| sprite.locals.first()).unwrap();
        program.start.slots[*n as usize] = Constant::UNBOXED_NAN.into();
        let outcome = program.run(&Setup::default(), &Limits::default(), Host::default());
        assert_eq!(outcome.sayings[0].text, "7");
    }
}
