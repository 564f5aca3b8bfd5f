//! Chooses what goes into a function: a routine's instructions that have run, and the small blocks that those call.
#![deny(unsafe_code)]

use std::collections::BTreeMap;

use super::profile::{Event, Seen};
use crate::bytecode::{Instruction, Pc};
use crate::{Engine, Program};

/// Compiling takes more than linear time, so a longer routine has only its hottest instructions compiled.
const MAX_SIZE: usize = 12_000;
/// Each parameter and loop counter has a register or a place in the native frame.
const MAX_WINDOW: usize = 100;
/// The size of what one call may be replaced with, and of all that one function has inlined.
const MAX_INLINED_CALL: usize = 64;
const MAX_INLINED: usize = 600;
/// A block up to this size is inlined even at a call that has seldom run.
const TINY: usize = 12;
const OFTEN: u32 = 40;
const MAX_INLINED_DEPTH: usize = 8;
/// Finding the hot part of a longer block would take too long at each of its calls.
const MAX_CALLEE_LENGTH: usize = 1_000;

/// It keeps its own copy of the profile, which runs on other threads may change meanwhile.
pub(super) struct Plan {
    pub(super) routine: usize,
    /// The instructions to compile.
    pub(super) seen: BTreeMap<Pc, Seen>,
    /// By the address of the call.
    pub(super) inlined: BTreeMap<Pc, Plan>,
    /// In instructions, with all that is inlined.
    pub(super) size: usize,
}

impl Plan {
    /// All of the routine, for any values. `None` if that would be too costly to compile.
    pub(super) fn generic(program: &Program, routine: usize) -> Option<Self> {
        let all = program.code.routines[routine].code.clone().map(|pc| (pc, Seen::EVERYTHING));
        Some(Self::of(program, routine, all.collect())).filter(|plan| plan.can_be_compiled(program))
    }

    /// `None` if even the hottest part would be too costly to compile.
    pub(super) fn profiled(program: &Program, routine: usize) -> Option<Self> {
        // Each try leaves out the instructions that have run less than twice as often.
        let mut tries = (0..u32::BITS).map(|bits| Self::of_hot_part(program, routine, 1 << bits));
        let mut plan = tries.find(|plan| plan.size <= MAX_SIZE).filter(|plan| plan.can_be_compiled(program))?;
        let mut left = MAX_INLINED;
        for (pc, callee) in plan.calls(program) {
            let is_often = program.profile().runs(pc) >= OFTEN || program.engine == Engine::Eager;
            let size = left.min(if is_often { MAX_INLINED_CALL } else { TINY });
            left -= plan.try_to_inline(program, pc, callee, size, MAX_INLINED_DEPTH);
        }
        Some(plan)
    }

    fn can_be_compiled(&self, program: &Program) -> bool {
        (1..=MAX_SIZE).contains(&self.size) && program.code.routines[self.routine].window.len() <= MAX_WINDOW
    }

    fn of_hot_part(program: &Program, routine: usize, least_runs: u32) -> Self {
        let profile = program.profile();
        let hot = program.code.routines[routine].code.clone().filter(|pc| profile.runs(*pc) >= least_runs);
        Self::of(program, routine, hot.map(|pc| (pc, profile.seen(pc))).collect())
    }

    fn of(program: &Program, routine: usize, seen: BTreeMap<Pc, Seen>) -> Self {
        let code = &program.code;
        // A call has code for each value that it passes or saves, and so has the entry at the head of a loop.
        let size = |pc: &Pc| match code.instructions[*pc as usize] {
            Instruction::Call { .. } => 1 + code.reads(*pc).count() + code.window_at(*pc).len(),
            Instruction::Round { .. } | Instruction::Retry { .. } => 1 + code.window_at(*pc).len(),
            _ => 1,
        };
        Self { routine, size: seen.keys().map(size).sum(), seen, inlined: BTreeMap::new() }
    }

    /// The calls that native code has so far been able to make, each with its callee.
    fn calls(&self, program: &Program) -> Vec<(Pc, usize)> {
        let call = |(pc, seen): (&Pc, &Seen)| match program.code.instructions[*pc as usize] {
            Instruction::Call { site } if !seen.has(Event::Unusual) => {
                Some((*pc, program.code.calls[site as usize].callee as usize))
            }
            _ => None,
        };
        self.seen.iter().filter_map(call).collect()
    }

    /// Returns the size that it has added.
    fn try_to_inline(&mut self, program: &Program, call: Pc, callee: usize, most: usize, depth: usize) -> usize {
        let (code, routine) = (&program.code, &program.code.routines[callee]);
        if depth == 0 || most == 0 || routine.code.len() > MAX_CALLEE_LENGTH || routine.window.len() > MAX_WINDOW {
            return 0;
        }
        let mut plan = Self::of_hot_part(program, callee, 1);
        // Loops and waits need entries, which only a routine's own function has.
        let needs_entry = |(pc, seen): (&Pc, &Seen)| match code.instructions[*pc as usize] {
            Instruction::Retry { .. } => true,
            Instruction::Call { .. } | Instruction::Primitive { .. } if seen.has(Event::Unusual) => true,
            _ => {
                code.places[*pc as usize].in_loop.is_some()
                    || code.written(*pc).is_some_and(|to| routine.window.contains(&to))
            }
        };
        if plan.size > most || plan.seen.is_empty() || plan.seen.iter().any(needs_entry) {
            return 0;
        }
        for (pc, inner) in plan.calls(program) {
            plan.try_to_inline(program, pc, inner, most - plan.size, depth - 1);
        }
        let added = plan.size;
        self.size += added;
        self.inlined.insert(call, plan);
        added
    }

    /// Visits every instruction in order, with the plan that it is a part of.
    pub(super) fn visit(&self, visit: &mut impl FnMut(&Self, Pc, Seen)) {
        for (pc, seen) in &self.seen {
            self.visit_one(*pc, *seen, visit);
        }
    }

    /// Visits an instruction, and then whatever is inlined there.
    pub(super) fn visit_one(&self, pc: Pc, seen: Seen, visit: &mut impl FnMut(&Self, Pc, Seen)) {
        visit(self, pc, seen);
        if let Some(inlined) = self.inlined.get(&pc) {
            inlined.visit(visit);
        }
    }
}
