//! Entering and leaving the function's own routine, whose window lives in registers meanwhile.

use std::collections::BTreeSet;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::{FunctionBuilder, Switch, Variable};

use super::Translator;
use super::known::{Known, State, Whole};
use super::reads::offset;
use crate::budget::Budget;
use crate::bytecode::{Code, Instruction, Pc, Slot};
use crate::machine::Machine;
use crate::native::kinds::Kinds;
use crate::native::plan::Plan;
use crate::native::profile::{Event, Seen};
use crate::native::{NativeState, RETURNED};

/// The kinds that an `I64` counter may have.
const WHOLE_COUNTER: Kinds = Kinds(Kinds::LARGE.0 | Kinds::NEGATIVE.0);

pub(super) struct Window {
    /// The bits of each parameter, and then the number of each counter.
    variables: Vec<Variable>,
    /// Whether the counters are `I64`s. If not, they are `F64`s.
    has_whole_counters: bool,
}

impl Window {
    pub(super) fn declare(builder: &mut FunctionBuilder<'_>, code: &Code, plan: &Plan) -> Self {
        let routine = &code.routines[plan.routine];
        let mut writes =
            plan.seen.iter().filter(|(pc, _)| code.written(**pc).is_some_and(|to| routine.window.contains(&to)));
        let has_whole_counters = writes.all(|(_, seen)| seen.result().are_whole() && !seen.has(Event::Unusual));
        let kind = |slot: Slot| if routine.parameters.contains(&slot) || has_whole_counters { I64 } else { F64 };
        Self {
            variables: routine.window.clone().map(|slot| builder.declare_var(kind(slot))).collect(),
            has_whole_counters,
        }
    }
}

impl Translator<'_, '_> {
    /// Returns where the function can start: at the routine's first instruction, at the head of a loop or wait, and
    /// after whatever the interpreter has had to do.
    pub(super) fn enter(&mut self, plan: &Plan, start: Value) -> Vec<Pc> {
        let routine = &self.code.routines[plan.routine];
        let entry = |(pc, seen): (&Pc, &Seen)| match self.code.instructions[*pc as usize] {
            Instruction::Round { target, .. } | Instruction::Retry { target, .. } => Some(target),
            Instruction::Call { .. } | Instruction::Primitive { .. } if seen.has(Event::Unusual) => {
                self.code.places[*pc as usize].ends_statement.then_some(pc + 1)
            }
            Instruction::Edge { .. } => Some(pc + 1),
            _ => None,
        };
        let later: BTreeSet<Pc> = plan.seen.iter().filter_map(entry).filter(|pc| *pc != routine.code.start).collect();

        let (refusal, elsewhere) = (self.cold_block(), self.cold_block());
        self.refuse_unless_ready(plan, refusal);
        self.load_meter();
        let is_first = self.compare(IntCC::Equal, start, routine.code.start.into());
        self.leave_unless(is_first, if later.is_empty() { refusal } else { elsewhere });
        self.enter_at(routine.code.start, refusal);

        if !later.is_empty() {
            self.continue_in(elsewhere);
            let (mut switch, blocks): (_, Vec<_>) =
                (Switch::new(), later.iter().map(|pc| (*pc, self.cold_block())).collect());
            for (pc, block) in &blocks {
                switch.set_entry((*pc).into(), *block);
            }
            switch.emit(self.builder, start, refusal);
            for (pc, block) in blocks {
                self.continue_in(block);
                self.enter_at(pc, refusal);
            }
        }
        self.continue_in(refusal);
        self.set_length(self.stack(), self.depth);
        self.builder.ins().jump(self.exits.last, &[start.into()]);
        later.into_iter().chain([routine.code.start]).collect()
    }

    fn refuse_unless_ready(&mut self, plan: &Plan, refusal: Block) {
        // A thread that was parked can be in such a block without warp.
        if self.code.routines[plan.routine].warp {
            let call_work = self.budget(Budget::CALL_WORK);
            self.leave_unless(call_work, refusal);
        }
        let mut makes_calls = false;
        plan.visit(&mut |part, pc, _| {
            makes_calls |= matches!(self.code.instructions[pc as usize], Instruction::Call { .. })
                && !part.inlined.contains_key(&pc);
        });
        if makes_calls {
            let limit =
                self.load(I64, self.machine, offset_of!(Machine<'_>, native) + offset_of!(NativeState, stack_limit));
            let host_stack = self.builder.ins().get_stack_pointer(I64);
            let has_room = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, host_stack, limit);
            self.leave_unless(has_room, refusal);
        }
    }

    /// Takes over the window from its slots.
    fn enter_at(&mut self, pc: Pc, refusal: Block) {
        let routine = &self.code.routines[self.frames[0].routine];
        self.pc = pc;
        self.state = State { is_in_warp: routine.warp, ..State::default() };
        for counter in routine.parameters.end..self.code.window_at(pc).end {
            self.redirect_checks(refusal);
            self.load_counter(counter);
        }
        for (variable, parameter) in self.window.variables.clone().into_iter().zip(routine.parameters.clone()) {
            let bits = self.load(I64, self.slots, offset(parameter));
            self.builder.def_var(variable, bits);
            if self.environment.ownership.slot(parameter) {
                let zero = self.int64(0);
                self.store(zero, self.slots, offset(parameter));
            }
        }
        self.jump_to_label(pc);
    }

    pub(super) fn load_counter(&mut self, counter: Slot) {
        let number = self.load(F64, self.slots, offset(counter));
        self.set_counter(
            (counter - self.code.routines[self.frames[0].routine].window.start) as usize,
            Known::plain(number),
        );
    }

    pub(super) fn set_counter(&mut self, index: usize, known: Known) {
        let value = if self.window.has_whole_counters {
            self.whole_of(known, WHOLE_COUNTER).value
        } else {
            self.number_in(known)
        };
        self.define_counter(index, value);
    }

    /// The value is of the type that the counters have.
    pub(super) fn define_counter(&mut self, index: usize, value: Value) {
        // An exit stores the counter as it is then.
        self.commit();
        self.builder.def_var(self.window.variables[index], value);
    }

    /// A parameter or counter of that frame.
    pub(super) fn in_window(&mut self, frame: usize, index: usize) -> Known {
        if frame > 0 {
            return self.frames[frame].parameters[index];
        }
        let routine = &self.code.routines[self.frames[0].routine];
        let (slot, value) = (routine.window.start + index as Slot, self.builder.use_var(self.window.variables[index]));
        if routine.parameters.contains(&slot) {
            Known { bits: Some(value), is_uncounted: !self.environment.ownership.slot(slot), ..Known::default() }
        } else if self.window.has_whole_counters {
            Known::whole(Whole { value, range: WHOLE_COUNTER.range() })
        } else {
            Known::plain(value)
        }
    }

    pub(super) fn return_from_root(&mut self) {
        if self.is_reachable {
            self.store_variables();
            self.store_meter();
            self.release_parameters();
            let returned = self.int32(RETURNED);
            self.builder.ins().return_(&[returned]);
        }
    }
}
