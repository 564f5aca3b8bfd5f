//! Calls. Each updates the thread's stack as the interpreter does, and then makes a native call.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;

use super::lists::ListPlace;
use super::slots::Form;
use super::{SlowPath, Translator, VALUE};
use crate::budget::Budget;
use crate::bytecode::{CallSite, Recursion, Routine};
use crate::machine::{CallRecord, Machine};
use crate::native::{FRAME_IN_INSTRUCTIONS, RETURNED};

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, number: u32) {
        let code = &self.environment.program.code;
        let site = &code.calls[number as usize];
        let callee = &code.routines[site.callee as usize];
        let record = CallRecord { site: number, began_warp: false }.pack();
        let slow = self.slow();
        self.enter_callee(site, callee, record, slow);
        self.rejoin(slow, &site.arguments, None);
        self.numbers.clear();
        self.hold_nothing();
        self.invoke(site, callee);
        self.leave_callee(site, callee, record);
    }

    fn stack(&self) -> ListPlace {
        ListPlace { base: self.machine, offset: offset_of!(Machine<'_>, stack) }
    }

    /// The interpreter's call, for one that neither begins warp nor yields.
    fn enter_callee(&mut self, site: &CallSite, callee: &Routine, record: u64, slow: SlowPath) {
        let (length, longer) = self.require_room(self.stack(), site.saved.len() + 1, slow);
        let mut work = self.budget(Budget::CALL_WORK);
        if callee.warp || site.recursion == Recursion::Maybe {
            self.require(work, slow);
        }
        if site.recursion != Recursion::Never {
            let yield_work = self.budget(Budget::YIELD_WORK);
            work = self.builder.ins().iadd(work, yield_work);
        }
        let price = self.builder.ins().iadd_imm_u(work, i64::from(callee.steps));
        self.pay(price, slow);

        let top = self.item_address(self.stack(), length);
        for (index, slot) in site.saved.clone().enumerate() {
            let value = self.share(slot);
            self.store(value, top, index * VALUE);
        }
        let record = self.int64(record);
        self.store(record, top, site.saved.len() * VALUE);
        self.set_length(self.stack(), longer);
        for (argument, parameter) in site.arguments.iter().zip(callee.window.clone()) {
            let value = self.share(*argument);
            self.write(parameter, value, Form::Any);
        }
    }

    /// Goes on only if the callee returns. Otherwise the dispatcher takes over, from the thread's stack.
    fn invoke(&mut self, site: &CallSite, callee: &Routine) {
        let (no_native_call, no_return) = (self.cold_block(), self.cold_block());
        let entry =
            self.address(self.environment.program.native.functions[site.callee as usize].as_ptr().expose_provenance());
        let function = self.builder.ins().atomic_load(I64, super::TRUSTED, entry);
        self.leave_unless(function, no_native_call);
        let frame = FRAME_IN_INSTRUCTIONS + callee.code.len();
        let rest = self.builder.ins().iadd_imm_s(self.allowance, -(frame as i64));
        let fits = self.compare(IntCC::SignedGreaterThanOrEqual, rest, 0);
        self.leave_unless(fits, no_native_call);
        let arguments = [self.machine, self.slots, self.lists, self.int32(callee.code.start), rest];
        let call = self.builder.ins().call_indirect(self.routine_type, function, &arguments);
        let result = self.builder.inst_results(call)[0];
        let (has_returned, returned) =
            (self.compare(IntCC::Equal, result, RETURNED.into()), self.builder.create_block());
        self.builder.ins().brif(has_returned, returned, &[], no_return, &[]);

        self.continue_in(no_native_call);
        self.exit_with(callee.code.start);
        self.continue_in(no_return);
        self.exit(result);
        self.continue_in(returned);
        self.is_reachable = true;
    }

    /// The interpreter's return, for a call that did not begin warp.
    fn leave_callee(&mut self, site: &CallSite, callee: &Routine, record: u64) {
        let (slow, length) = (self.slow(), self.length_of(self.stack()));
        let shorter = self.builder.ins().iadd_imm_s(length, -1 - site.saved.len() as i64);
        let top = self.item_address(self.stack(), shorter);
        let found = self.load(I64, top, site.saved.len() * VALUE);
        let is_plain = self.compare(IntCC::Equal, found, record);
        self.require(is_plain, slow);
        self.set_length(self.stack(), shorter);
        for (index, slot) in site.saved.clone().enumerate() {
            let value = self.load(I64, top, index * VALUE);
            self.write(slot, value, Form::Any);
        }
        let after = self.label(self.pc + 1);
        self.builder.ins().jump(after, &[]);
        // A routine's last instruction is its `Return`.
        self.begin_slow(slow, callee.code.end - 1, &[]);
        self.jump(self.pc + 1);
    }
}
