//! Instructions that the interpreter does in the middle of native code, always or as a slow path.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::known::{Known, Role, Storage};
use super::reads::offset;
use super::{Operand, Translator};
use crate::blocks::random;
use crate::bytecode::{Pc, Slot};
use crate::native::kinds::Kinds;
use crate::native::{STOPPED, helpers};

impl Translator<'_, '_> {
    pub(super) fn primitive(&mut self, number: u32) {
        let site = &self.code.primitives[number as usize];
        if site.is_quick {
            let number = self.int32(number);
            let bits = self.call_rust(helpers::report as *const (), &[self.machine, number], &[I64])[0];
            return self.write(site.to, Known { bits: Some(bits), is_uncounted: true, ..Known::default() });
        }
        self.interpret_with(helpers::primitive, [number, 0, 0]);
        self.forget_variables();
    }

    pub(super) fn pick_random(&mut self, to: Slot, a: Operand, b: Operand) {
        let is_usual = |bound: Operand| match self.constant(bound.slot) {
            Some(constant) => random::steps_to_read(&constant) == 0 && constant.known_cast().abs() < f64::MAX / 4.0,
            None => !bound.kinds.has(Kinds::TEXT) && bound.kinds.are_whole(),
        };
        if !(is_usual(a) && is_usual(b)) {
            return self.interpret_with(helpers::pick_random, [to, a.slot, b.slot]);
        }
        let are_whole = [a, b].iter().all(|bound| self.constant(bound.slot).is_none_or(|it| random::is_whole(&it)));
        let [x, y] = [a, b].map(|bound| {
            if self.role(bound.slot) != Role::Constant {
                self.require_plain_whole(bound.slot, bound.kinds);
            }
            self.number(bound)
        });
        self.store_variables();
        let [pc, are_whole] = [self.pc, are_whole.into()].map(|number| self.int32(number));
        let bits = self.call_rust(helpers::pick_between as *const (), &[self.machine, pc, x, y, are_whole], &[I64])[0];
        let has_stopped = self.compare(IntCC::Equal, bits, helpers::NO_PICK);
        self.stop_if(has_stopped);
        self.write_uncounted(to, bits);
    }

    /// Ends an instruction that cannot be repeated.
    fn write_uncounted(&mut self, to: Slot, bits: Value) {
        let known = Known { bits: Some(bits), is_uncounted: true, ..Known::default() };
        if self.role(to) != Role::Variable {
            return self.write(to, known);
        }
        let may_release = !self.known(to).is_uncounted;
        self.overwrite(self.slots, offset(to), known, may_release);
        self.note_change(to, known);
    }

    fn stop_if(&mut self, has_stopped: Value) {
        let (exit, rest) = (self.exit_from(self.frame, self.pc), self.block_as_cold_as_this());
        let stopped = self.int32(STOPPED);
        self.builder.ins().brif(has_stopped, exit, &[stopped.into()], rest, &[]);
        self.continue_in(rest);
    }

    pub(super) fn interpret_with(&mut self, helper: helpers::Direct, fields: [u32; 3]) {
        self.store_for_helper();
        self.call_helper(helper, fields);
        self.note_result_in_slot();
    }

    /// Does the instruction's usual case. If it has had others, they go to the interpreter, and native code goes on.
    pub(super) fn usually(&mut self, usual: impl FnOnce(&mut Self)) {
        if self.is_unusual() { self.with_slow_path(helpers::any, [0; 3], usual) } else { usual(self) }
    }

    pub(super) fn with_slow_path(&mut self, helper: helpers::Direct, fields: [u32; 3], usual: impl FnOnce(&mut Self)) {
        let result = self.code.written(self.pc).filter(|to| self.role(*to) == Role::Result);
        let usual = |this: &mut Self| {
            usual(this);
            result.inspect(|result| this.own(*result));
            None
        };
        self.either(usual, |this| {
            this.call_helper(helper, fields);
            None
        });
        self.note_result_in_slot();
    }

    /// The answer of a conditional jump that has a slow path.
    pub(super) fn test_or_interpret(&mut self, when: bool, target: Pc, test: impl FnOnce(&mut Self) -> Value) -> Value {
        let interpret = |this: &mut Self| {
            let next = this.call_helper(helpers::any, [0; 3]);
            Some(this.compare(if when { IntCC::Equal } else { IntCC::NotEqual }, next, target.into()))
        };
        self.either(|this| Some(test(this)), interpret).expect("both ways have an answer")
    }

    /// Goes the `slow` way if a check on the `usual` way fails. Both give a boolean, or neither does.
    fn either(
        &mut self,
        usual: impl FnOnce(&mut Self) -> Option<Value>,
        slow: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        self.store_for_helper();
        let (state, meter) = (self.state.clone(), self.builder.use_var(self.meter));
        let (slow_block, done) = (self.cold_block(), self.builder.create_block());
        self.redirect_checks(slow_block);
        let answer = usual(self);
        self.store_variables();
        self.builder.ins().jump(done, answer.map(Into::into).as_slice());

        self.continue_in(slow_block);
        self.builder.def_var(self.meter, meter);
        self.state = state.clone();
        let answer = slow(self);
        self.builder.ins().jump(done, answer.map(Into::into).as_slice());
        let answer = answer.map(|_| self.builder.append_block_param(done, I8));
        self.continue_in(done);
        self.state = state;
        answer
    }

    fn store_for_helper(&mut self) {
        // A `join` changes the result that it adds to.
        if let Some(to) = self.code.written(self.pc).filter(|to| self.role(*to) == Role::Result) {
            self.own(to);
        }
        self.store_variables();
    }

    /// Lends the helper the operands that are only in registers. Returns the next instruction's address.
    fn call_helper(&mut self, helper: helpers::Direct, fields: [u32; 3]) -> Value {
        let mut lent = Vec::new();
        for slot in self.code.reads(self.pc) {
            let known = self.known(slot);
            if known.storage == Storage::Unstored || matches!(self.role(slot), Role::Parameter(_) | Role::Counter(_)) {
                let value = self.raw(known);
                self.store(value, self.slots, offset(slot));
                lent.extend((!known.is_uncounted).then_some(slot));
            }
        }
        self.store_meter();
        let [pc, a, b, c] = [self.pc, fields[0], fields[1], fields[2]].map(|number| self.int32(number));
        let next = self.call_rust(helper as *const (), &[self.machine, pc, a, b, c], &[I32])[0];
        self.load_meter();
        for slot in lent {
            let zero = self.int64(0);
            self.store(zero, self.slots, offset(slot));
        }
        let has_stopped = self.compare(IntCC::Equal, next, STOPPED.into());
        self.stop_if(has_stopped);
        if let Some(to) = self.code.written(self.pc).filter(|to| matches!(self.role(*to), Role::Counter(_))) {
            self.load_counter(to);
        }
        next
    }

    fn note_result_in_slot(&mut self) {
        let Some(to) = self.code.written(self.pc) else { return };
        let may_count = self.environment.ownership.slot(to);
        let storage = if may_count && self.role(to) == Role::Result { Storage::Owned } else { Storage::Stored };
        self.note_change(to, Known { is_uncounted: !may_count, storage, ..Known::default() });
    }
}
