//! Takes the place of `native` in a build without that feature: the interpreter runs everything.

use crate::Program;
use crate::bytecode::Pc;
use crate::machine::{Machine, Stop};

pub(crate) struct NativeCode;

#[derive(Default)]
pub(crate) struct NativeState {}

impl NativeCode {
    pub(crate) fn new(_routines: usize) -> Self {
        Self
    }
    #[expect(clippy::unused_self, reason = "it stands in for a method that needs it")]
    pub(crate) fn is_warm(&self, _routine: usize) -> bool {
        false
    }
}

impl Program {
    /// Whether any of its runs has executed native code.
    pub fn has_run_native_code(&self) -> bool {
        false
    }
}

impl Machine<'_> {
    /// Runs the thread from `pc` until it stops.
    pub(crate) fn execute(&mut self, mut pc: Pc) -> Stop {
        loop {
            match self.interpret(pc) {
                Stop::Switch(next) => pc = next,
                stop => return stop,
            }
        }
    }
}
