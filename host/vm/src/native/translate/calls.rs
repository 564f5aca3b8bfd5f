//! Calls, inlined or native. Neither writes to the thread's stack, unless the function has to be left.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder};

use super::builder::TRUSTED;
use super::known::Known;
use super::reads::offset;
use super::{Operand, Translator};
use crate::budget::Budget;
use crate::bytecode::{CallSite, Recursion};
use crate::native::RETURNED;
use crate::native::plan::Plan;

/// One call of a routine.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) routine: usize,
    /// The caller's frame and the call's site.
    pub(super) call: Option<(usize, u32)>,
    /// How many values the thread's stack has between the root and this routine.
    pub(super) depth: usize,
    /// Only an inlined call has them. It owns their texts.
    pub(super) parameters: Vec<Known>,
    pub(super) exit: Option<Block>,
    pub(super) unwinding: Option<Block>,
}

impl Frame {
    pub(super) fn root(routine: usize) -> Self {
        Self { routine, ..Self::default() }
    }
}

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, number: u32, inlined: Option<&Plan>) {
        let site = &self.code.calls[number as usize];
        let (depth, kinds) = (self.frames[self.frame].depth + site.saved.len() + 1, self.seen.operand(0));
        let arguments: Vec<_> = site.arguments.iter().map(|slot| self.value(Operand { slot: *slot, kinds })).collect();
        if self.is_unusual() {
            // The interpreter is likely to make this call, and should have nothing to repeat.
            self.commit();
            self.keep_checkpoint();
        }
        self.pay_for_call(site, depth);
        for argument in arguments.iter().filter(|argument| !argument.is_uncounted) {
            self.commit();
            self.share(*argument);
        }
        self.end_statement();

        let frame = self.frames.len();
        self.frames.push(Frame {
            routine: site.callee as usize,
            call: Some((self.frame, number)),
            depth,
            ..Frame::default()
        });
        match inlined {
            Some(plan) => self.inline(frame, plan, arguments),
            None => self.call_function(frame, &arguments),
        }
    }

    /// For a call that neither begins warp, nor yields, nor makes the thread's stack grow.
    fn pay_for_call(&mut self, site: &CallSite, depth: usize) {
        let callee = &self.code.routines[site.callee as usize];
        if self.state.stack_room < depth {
            let length = self.builder.ins().iadd_imm_u(self.depth, depth as i64);
            self.require_capacity(self.stack(), length);
            self.state.stack_room = depth;
        }
        let mut work = self.work(Budget::CALL_WORK);
        if !self.state.is_in_warp && (callee.warp || site.recursion == Recursion::Maybe) {
            self.require(work);
            self.state.is_in_warp = true;
        }
        if site.recursion != Recursion::Never {
            let yield_work = self.work(Budget::YIELD_WORK);
            work = self.builder.ins().iadd(work, yield_work);
        }
        let price = self.builder.ins().iadd_imm_u(work, i64::from(callee.steps));
        self.pay(price);
    }

    fn inline(&mut self, frame: usize, plan: &Plan, arguments: Vec<Known>) {
        self.frames[frame].parameters = arguments;
        let (caller, labels) = (std::mem::replace(&mut self.frame, frame), std::mem::take(&mut self.labels));
        self.body(plan);
        if self.is_reachable {
            self.release_parameters();
        }
        self.state.slots.retain(|((_, owner), _)| *owner != frame);
        (self.frame, self.labels) = (caller, labels);
    }

    pub(super) fn release_parameters(&mut self) {
        for index in 0..self.code.routines[self.frames[self.frame].routine].parameters.len() {
            let known = self.in_window(self.frame, index);
            if !known.is_uncounted {
                self.commit();
                let bits = self.raw(known);
                self.release(bits);
            }
        }
    }

    fn call_function(&mut self, frame: usize, arguments: &[Known]) {
        let (routine, depth) = (self.frames[frame].routine, self.frames[frame].depth);
        let callee = &self.code.routines[routine];
        self.store_variables();
        for (argument, parameter) in arguments.iter().zip(callee.parameters.clone()) {
            let value = self.raw(*argument);
            self.store(value, self.slots, offset(parameter));
        }
        self.store_meter();
        let entry = self.address(self.environment.program.native.routines[routine].function.as_ptr());
        let function = self.builder.ins().atomic_load(I64, TRUSTED, entry);
        let (start, depth) = (self.int32(callee.code.start), self.builder.ins().iadd_imm_u(self.depth, depth as i64));
        let signature = self.builder.import_signature(self.builder.func.signature.clone());
        let call = self.builder.ins().call_indirect(
            signature,
            function,
            &[self.machine, self.slots, self.lists, start, depth],
        );
        let result = self.builder.inst_results(call)[0];

        let has_returned = self.compare(IntCC::Equal, result, RETURNED.into());
        let (returned, unwinding) = (self.builder.create_block(), self.unwinding_of(frame));
        self.builder.ins().brif(has_returned, returned, &[], unwinding, &[result.into()]);
        self.continue_in(returned);
        self.load_meter();
        self.forget_variables();
    }
}
