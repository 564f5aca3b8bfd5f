//! A short `repeat` that only calculates does several rounds at once, with one payment and one store for all of them.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;

use super::Translator;
use super::known::Role;
use super::writes::MAX_UNSTORED;
use crate::budget::{Budget, OVERDRAWN};
use crate::bytecode::{Instruction, Pc};
use crate::native::kinds::Kinds;
use crate::native::plan::Plan;
use crate::native::profile::Event;

const ROUNDS: u64 = 4;

impl Translator<'_, '_> {
    /// At the head of a loop that ends at `end`. What follows is the code for a single round.
    pub(super) fn unroll(&mut self, plan: &Plan, end: Pc) {
        let (head, code) = (self.pc, &self.code.instructions);
        let (Instruction::CountDown { counter, .. }, Instruction::Round { steps, .. }) =
            (code[head as usize], code[end as usize])
        else {
            return;
        };
        let (Role::Counter(index), Some(left)) = (self.role(counter), self.known(counter).whole) else { return };
        if (end - head - 1) as usize > MAX_UNSTORED || !(head + 1..end).all(|pc| self.only_calculates(plan, pc)) {
            return;
        }
        let (work, meter) = (self.work(Budget::YIELD_WORK), self.builder.use_var(self.meter));
        let each = self.builder.ins().iadd_imm_u(work, i64::from(steps));
        let price = self.builder.ins().imul_imm_u(each, ROUNDS as i64);
        let rest = self.builder.ins().isub(meter, price);
        let (single, state) = (self.builder.create_block(), self.state.clone());
        let has_rounds = self.compare(IntCC::SignedGreaterThanOrEqual, left.value, ROUNDS);
        self.leave_unless(has_rounds, single);
        let signs = self.builder.ins().band_imm_s(rest, OVERDRAWN as i64);
        let can_pay = self.compare(IntCC::Equal, signs, 0);
        self.leave_unless(can_pay, single);

        self.keep_checkpoint();
        for pc in (0..ROUNDS).flat_map(|_| head + 1..end) {
            (self.pc, self.seen) = (pc, plan.seen[&pc]);
            self.instruction(plan);
        }
        self.update_pins();
        self.store_variables();
        let fewer = self.builder.ins().iadd_imm_s(left.value, -(ROUNDS as i64));
        self.define_counter(index, fewer);
        self.builder.def_var(self.meter, rest);
        self.jump_to_head(head);
        self.continue_in(single);
        (self.pc, self.state) = (head, state);
    }

    /// Whether it changes no memory, so that all its checks can lead back to the loop's head.
    fn only_calculates(&self, plan: &Plan, pc: Pc) -> bool {
        use Instruction as I;
        let is_arithmetic = matches!(
            self.code.instructions[pc as usize],
            I::Move { .. }
                | I::Add { .. }
                | I::Subtract { .. }
                | I::Multiply { .. }
                | I::Divide { .. }
                | I::Modulo { .. }
        );
        is_arithmetic
            && self.code.written(pc).is_some_and(|to| matches!(self.role(to), Role::Variable | Role::Result))
            && plan.seen.get(&pc).is_some_and(|seen| {
                !(seen.has(Event::Unusual) || seen.has(Event::Released) || seen.result().has(Kinds::COUNTED))
            })
    }
}
