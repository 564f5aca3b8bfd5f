//! Native code for hot routines.
//!
//! Once a routine is *warm*, the interpreter keeps a profile of it. Once it is *hot*, the instructions that have run
//! become one function, for the kinds of value that they have met. Whatever else happens *exits* to the interpreter,
//! which adds it to the profile for the next version. A routine that goes on exiting gets a *generic* version, which
//! has all its instructions and assumes nothing.
#![allow(unsafe_code)]

mod backend;
mod dispatch;
mod helpers;
mod kinds;
mod ownership;
mod plan;
mod profile;
#[cfg(test)]
mod tests;
mod translate;

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::sync::{Mutex, OnceLock};

use crate::bytecode::Pc;
use crate::machine::Machine;
use crate::value::{List, Value};
use crate::{Engine, Program};
use backend::{Backend, Compiled};
pub(crate) use dispatch::NativeState;
use plan::Plan;
use profile::Profile;

/// A routine's code. It starts at `pc`, with the routine's window in its slots and `depth` values on the thread's
/// stack. It returns where to go on, or one of the two codes below.
type Function =
    unsafe extern "C" fn(*mut Machine<'_>, slots: *mut Value, lists: *mut List, pc: Pc, depth: usize) -> u32;

/// The routine is over, and has let go of its parameters.
const RETURNED: u32 = u32::MAX >> 1;
/// The thread has stopped, for the reason in [`Machine::stop`].
const STOPPED: u32 = RETURNED - 1;

/// A routine is warm after this many steps, and more for each of its instructions.
const WARM_STEPS: u64 = 300_000;
const WARM_STEPS_PER_INSTRUCTION: u64 = 1_000;
/// It is hot once profiling it has taken about as long as compiling takes: this many instructions, and more for each
/// that would be compiled.
const HOT_INSTRUCTIONS: u64 = 4_000;
const HOT_RUNS_PER_INSTRUCTION: u64 = 200;
/// The next version is generic after this many versions, or this many refusals from which the profile learnt nothing.
const MAX_VERSIONS: u64 = 6;
const MAX_REFUSALS: u64 = 50;

/// A program's native code, shared by all its runs. Runs on other threads may overwrite a count, which only delays
/// compiling.
pub(crate) struct NativeCode {
    routines: Box<[RoutineState]>,
    profile: OnceLock<Profile>,
    has_run: AtomicBool,
    /// `None` where native code cannot run.
    backend: OnceLock<Option<Mutex<Backend>>>,
}

#[derive(Default)]
struct RoutineState {
    /// A [`Function`]. Native calls read this too.
    function: AtomicPtr<u8>,
    /// The steps that it was interpreted for before it was warm.
    steps: AtomicU64,
    is_warm: AtomicBool,
    /// Whether it will get no further code, so that a profile is of no use.
    is_given_up: AtomicBool,
    /// How many instructions have been profiled since its last version.
    heat: AtomicU64,
    /// The same for all its earlier versions.
    total_heat: AtomicU64,
    /// How many different instructions have been profiled.
    size: AtomicU64,
    /// How often its profile has changed.
    changes: AtomicU64,
    versions: AtomicU64,
    /// How often its function has exited without doing anything, since it was last hot.
    refusals: AtomicU64,
    is_generic: AtomicBool,
}

/// Returns the sum. This is quicker than an atomic addition.
#[inline]
fn add(count: &AtomicU64, amount: u64) -> u64 {
    let sum = count.load(Relaxed) + amount;
    count.store(sum, Relaxed);
    sum
}

impl NativeCode {
    pub(crate) fn new(routines: usize) -> Self {
        let interpreted = helpers::interpret_routine as *mut u8;
        Self {
            routines: (0..routines)
                .map(|_| RoutineState { function: interpreted.into(), ..RoutineState::default() })
                .collect(),
            profile: OnceLock::new(),
            has_run: AtomicBool::new(false),
            backend: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn is_warm(&self, routine: usize) -> bool {
        self.routines[routine].is_warm.load(Relaxed)
    }

    #[inline]
    fn function(&self, routine: usize) -> Function {
        // SAFETY: only finished functions of this type are stored, and they live as long as `self`.
        unsafe { std::mem::transmute::<*mut u8, Function>(self.routines[routine].function.load(Acquire)) }
    }
}

impl Program {
    /// Whether any of its runs has executed native code.
    pub fn has_run_native_code(&self) -> bool {
        self.native.has_run.load(Relaxed)
    }

    #[inline]
    fn profile(&self) -> &Profile {
        self.native.profile.get_or_init(|| Profile::new(self.code.instructions.len()))
    }

    #[inline]
    fn add_interpreted_steps(&self, routine: usize, steps: u64) {
        let (state, length) = (&self.native.routines[routine], self.code.routines[routine].code.len() as u64);
        if add(&state.steps, steps) >= WARM_STEPS + WARM_STEPS_PER_INSTRUCTION * length {
            state.is_warm.store(true, Relaxed);
        }
    }

    #[inline]
    fn heat_to_compile(&self, size: u64) -> u64 {
        if self.engine == Engine::Auto { HOT_INSTRUCTIONS + HOT_RUNS_PER_INSTRUCTION * size } else { 2 * size }
    }

    /// After one of the routine's instructions has been profiled.
    #[inline]
    fn compile_if_hot(&self, routine: usize) {
        let state = &self.native.routines[routine];
        let cost = self.heat_to_compile(state.size.load(Relaxed));
        if add(&state.heat, 1) >= cost * state.versions.load(Relaxed).max(1) {
            self.compile(routine);
        }
    }

    #[cold]
    fn compile(&self, routine: usize) {
        let state = &self.native.routines[routine];
        let total_heat = add(&state.total_heat, state.heat.swap(0, Relaxed));
        let is_refusing = state.refusals.swap(0, Relaxed) >= MAX_REFUSALS;
        let backend = self.native.backend.get_or_init(|| Backend::new(self).map(Mutex::new));
        let Some(mut backend) = backend.as_ref().and_then(|backend| backend.lock().ok()) else {
            return state.is_given_up.store(true, Relaxed);
        };
        let has_learnt = backend.is_outdated(self, routine);
        if state.is_generic.load(Relaxed) || !(has_learnt || is_refusing) {
            return;
        }
        let is_stuck = !has_learnt || state.versions.load(Relaxed) >= MAX_VERSIONS;
        let has_earned_it = total_heat >= self.heat_to_compile(self.code.routines[routine].code.len() as u64);
        let wants_generic = self.engine == Engine::Native || is_stuck && has_earned_it;
        let generic = wants_generic.then(|| Plan::generic(self, routine)).flatten();
        state.is_generic.store(generic.is_some(), Relaxed);
        if generic.is_none() && !has_learnt {
            return;
        }
        match generic.or_else(|| Plan::profiled(self, routine)).and_then(|plan| backend.compile(self, &plan)) {
            Some(Compiled { address, entries }) => {
                state.function.store(address.cast_mut(), Release);
                add(&state.versions, 1);
                for pc in entries {
                    self.profile().mark_entry(pc);
                }
            }
            None => state.is_given_up.store(true, Relaxed),
        }
    }
}
