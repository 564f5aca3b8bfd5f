//! Jumps, and paying for what runs.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Translator;
use super::known::{Role, State};
use crate::budget::{Budget, OVERDRAWN, WORK};
use crate::bytecode::{Pc, Slot};
use crate::machine::Machine;
use crate::native::plan::Plan;
use crate::native::profile::Event;

const BUDGET: usize = offset_of!(Machine<'_>, budget);

/// Where forward jumps and entries arrive.
pub(super) struct Label {
    block: Block,
    /// What is known on every way to here.
    state: State,
}

impl Translator<'_, '_> {
    /// Before each instruction: merges the ways that lead to it.
    pub(super) fn arrive_at(&mut self, pc: Pc, plan: &Plan) {
        self.pc = pc;
        self.leave_loop_before(pc);
        if self.is_reachable && self.labels.contains_key(&pc) {
            self.keep_checkpoint();
            self.jump_to_label(pc);
        }
        if let Some(label) = self.labels.remove(&pc) {
            self.continue_in(label.block);
            (self.state, self.is_reachable) = (label.state, true);
        }
        if self.frame == 0 && self.is_reachable {
            self.begin_loop(plan);
        }
    }

    /// The block for a forward jump from here, once the variables are stored.
    fn label(&mut self, target: Pc) -> Block {
        let fresh = || Label { block: self.builder.create_block(), state: self.state.clone() };
        let label = self.labels.entry(target).or_insert_with(fresh);
        label.state.merge(&self.state);
        label.block
    }

    pub(super) fn jump_to_label(&mut self, target: Pc) {
        self.update_pins();
        self.store_variables();
        let block = self.label(target);
        self.builder.ins().jump(block, &[]);
        self.is_reachable = false;
    }

    /// Returns where to go on translating, which is the target if nothing else leads to it or to the code before it.
    pub(super) fn jump(&mut self, target: Pc) -> Pc {
        if self.labels.range(..=target).next().is_some() {
            self.jump_to_label(target);
        }
        target
    }

    /// Jumps if the answer of `test` is `when`. A way that has never been taken is an exit.
    pub(super) fn branch(&mut self, when: bool, target: Pc, test: impl FnOnce(&mut Self) -> Value) -> Pc {
        let (next, [has_jumped, has_gone_on]) =
            (self.pc + 1, [Event::Jumped, Event::WentOn].map(|it| self.seen.has(it)));
        if self.is_unusual() {
            self.update_pins();
            let answer = self.test_or_interpret(when, target, test);
            return self.fork(answer, when, target);
        }
        let answer = test(self);
        if has_jumped && has_gone_on {
            self.update_pins();
            return self.fork(answer, when, target);
        }
        if has_jumped == when {
            self.require(answer);
        } else {
            self.forbid(answer);
        }
        if !has_jumped {
            self.end_statement();
            return next;
        }
        // Once a text has been let go of, the statement cannot be repeated.
        self.update_pins();
        self.end_statement();
        self.jump(target)
    }

    fn fork(&mut self, answer: Value, when: bool, target: Pc) -> Pc {
        self.store_variables();
        self.end_statement();
        let (taken, passed) = (self.label(target), self.builder.create_block());
        let (yes, no) = if when { (taken, passed) } else { (passed, taken) };
        self.builder.ins().brif(answer, yes, &[], no, &[]);
        self.continue_in(passed);
        self.pc + 1
    }

    pub(super) fn count_down(&mut self, counter: Slot, target: Pc) -> Pc {
        let (Role::Counter(index), left) = (self.role(counter), self.known(counter)) else {
            unreachable!("only a counter is counted down");
        };
        let (has_rounds, fewer) = if let Some(whole) = left.whole {
            (self.compare(IntCC::SignedGreaterThan, whole.value, 0), self.builder.ins().iadd_imm_s(whole.value, -1))
        } else {
            let (left, one) = (self.number_in(left), self.float(1.0));
            (self.builder.ins().fcmp(FloatCC::GreaterThanOrEqual, left, one), self.builder.ins().fsub(left, one))
        };
        self.update_pins();
        let next = self.fork(has_rounds, false, target);
        self.define_counter(index, fewer);
        next
    }

    pub(super) fn budget(&mut self, field: usize) -> Value {
        self.load(I64, self.machine, BUDGET + field)
    }

    /// What [`Budget::YIELD_WORK`] or [`Budget::CALL_WORK`] holds.
    pub(super) fn work(&mut self, field: usize) -> Value {
        if self.state.is_in_warp { self.int64(WORK) } else { self.budget(field) }
    }

    pub(super) fn load_meter(&mut self) {
        let meter = self.budget(Budget::METER);
        self.builder.def_var(self.meter, meter);
    }

    pub(super) fn store_meter(&mut self) {
        let meter = self.builder.use_var(self.meter);
        self.store(meter, self.machine, BUDGET + Budget::METER);
    }

    /// [`Budget::try_pay`].
    pub(super) fn pay(&mut self, price: Value) {
        let meter = self.builder.use_var(self.meter);
        let rest = self.builder.ins().isub(meter, price);
        let signs = self.builder.ins().band_imm_s(rest, OVERDRAWN as i64);
        self.forbid(signs);
        self.builder.def_var(self.meter, rest);
    }
}
