//! Checks, and the way back to the interpreter when one fails.
//!
//! All checks since the last change to memory share one *checkpoint*. Its exit stores what was only in registers back
//! then, and the interpreter repeats the instructions from there.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::FunctionBuilder;

use super::known::{Known, Storage};
use super::lists::ListPlace;
use super::reads::offset;
use super::{Translator, VALUE};
use crate::bytecode::{Pc, Slot};
use crate::machine::{CallRecord, Machine};
use crate::native::helpers;

pub(super) struct Exits {
    /// There is none from a change to memory until the next instruction.
    checkpoint: Option<Checkpoint>,
    /// The checkpoints that some check leads to.
    used: Vec<(Block, Checkpoint)>,
    /// The numbers that have yet to be checked for NaN.
    pending: Vec<Value>,
    /// By the size of the root's window in use: stores the last of that window, and goes on to the block before.
    root: Vec<Block>,
    /// Hands the rest of the routine to the interpreter. This and the blocks above take the function's result.
    pub(super) last: Block,
}

#[derive(Clone)]
struct Checkpoint {
    block: Option<Block>,
    pc: Pc,
    frame: usize,
    meter: Value,
    unstored: Vec<(Slot, Known)>,
}

pub(super) fn exit_block(builder: &mut FunctionBuilder<'_>) -> Block {
    let block = builder.create_block();
    builder.set_cold_block(block);
    builder.append_block_param(block, I32);
    block
}

impl Exits {
    pub(super) fn new(builder: &mut FunctionBuilder<'_>) -> Self {
        Self { checkpoint: None, used: Vec::new(), pending: Vec::new(), root: Vec::new(), last: exit_block(builder) }
    }
}

impl Translator<'_, '_> {
    /// Makes a checkpoint before the current instruction, unless an earlier one still holds.
    pub(super) fn keep_checkpoint(&mut self) {
        if self.exits.checkpoint.is_none() {
            let all = self.state.slots.iter().map(|((slot, _), known)| (*slot, *known));
            let unstored = all.filter(|(_, known)| known.storage == Storage::Unstored).collect();
            let meter = self.builder.use_var(self.meter);
            self.exits.checkpoint = Some(Checkpoint { block: None, pc: self.pc, frame: self.frame, meter, unstored });
        }
    }

    /// Sends the checks from here on to that block.
    pub(super) fn redirect_checks(&mut self, block: Block) {
        self.commit();
        self.keep_checkpoint();
        self.checkpoint().block = Some(block);
    }

    fn checkpoint(&mut self) -> &mut Checkpoint {
        self.exits.checkpoint.as_mut().expect("an instruction makes its checks before it changes memory")
    }

    fn checkpoint_block(&mut self) -> Block {
        self.checkpoint().block.unwrap_or_else(|| {
            let block = self.cold_block();
            self.checkpoint().block = Some(block);
            let checkpoint = self.checkpoint().clone();
            self.exits.used.push((block, checkpoint));
            block
        })
    }

    pub(super) fn require(&mut self, condition: Value) {
        let exit = self.checkpoint_block();
        self.leave_unless(condition, exit);
    }

    pub(super) fn forbid(&mut self, condition: Value) {
        let (exit, rest) = (self.checkpoint_block(), self.block_as_cold_as_this());
        self.builder.ins().brif(condition, exit, &[], rest, &[]);
        self.continue_in(rest);
    }

    /// Requires that it is not NaN, by the time that anything comes of it.
    pub(super) fn check_later(&mut self, number: Value) {
        self.exits.pending.push(number);
    }

    /// For a number whose NaN would fail another check. Returns whether a check was pending.
    pub(super) fn drop_check(&mut self, number: Value) -> bool {
        self.exits.pending.extract_if(.., |other| *other == number).count() > 0
    }

    pub(super) fn check_numbers(&mut self) {
        for pair in std::mem::take(&mut self.exits.pending).chunks(2) {
            let are_numbers = self.builder.ins().fcmp(FloatCC::Ordered, pair[0], pair[pair.len() - 1]);
            self.require(are_numbers);
        }
    }

    /// Before anything that the interpreter could not simply repeat.
    pub(super) fn commit(&mut self) {
        self.check_numbers();
        self.exits.checkpoint = None;
    }

    pub(super) fn exit_to_checkpoint(&mut self) {
        let exit = self.checkpoint_block();
        self.builder.ins().jump(exit, &[]);
        (self.exits.checkpoint, self.is_reachable) = (None, false);
        self.exits.pending.clear();
    }

    /// Leaves the current instruction to the interpreter, and repeats nothing.
    pub(super) fn exit_here(&mut self) {
        self.commit();
        self.keep_checkpoint();
        self.exit_to_checkpoint();
    }

    /// The block that leaves the function from that instruction of that frame, once all other slots are stored.
    pub(super) fn exit_from(&mut self, frame: usize, pc: Pc) -> Block {
        if frame > 0 {
            return *self.frames[frame].exit.get_or_insert_with(|| exit_block(self.builder));
        }
        let in_use = self.code.window_at(pc).len();
        while self.exits.root.len() <= in_use {
            self.exits.root.push(exit_block(self.builder));
        }
        self.exits.root[in_use]
    }

    /// The block that fills in the thread's stack below that frame.
    pub(super) fn unwinding_of(&mut self, frame: usize) -> Block {
        if frame == 0 {
            self.exits.last
        } else {
            *self.frames[frame].unwinding.get_or_insert_with(|| exit_block(self.builder))
        }
    }

    pub(super) fn emit_exits(&mut self) {
        for (block, Checkpoint { pc, frame, meter, unstored, .. }) in std::mem::take(&mut self.exits.used) {
            self.continue_in(block);
            self.builder.def_var(self.meter, meter);
            for (slot, known) in unstored {
                let value = self.share(known);
                self.store(value, self.slots, offset(slot));
            }
            let (exit, pc) = (self.exit_from(frame, pc), self.int32(pc));
            self.builder.ins().jump(exit, &[pc.into()]);
        }
        for frame in (1..self.frames.len()).rev() {
            if let Some(exit) = self.frames[frame].exit {
                let result = self.begin_exit(exit);
                (0..self.frames[frame].parameters.len()).for_each(|index| self.store_in_window(frame, index));
                self.leave_frame(frame, result);
            }
            if let Some(unwinding) = self.frames[frame].unwinding {
                let result = self.begin_exit(unwinding);
                self.fill_in_call(frame, result);
            }
        }
        let root = std::mem::take(&mut self.exits.root);
        for (in_use, exit) in root.iter().enumerate().rev() {
            let result = self.begin_exit(*exit);
            let Some(index) = in_use.checked_sub(1) else {
                self.leave_frame(0, result);
                break;
            };
            self.store_in_window(0, index);
            self.builder.ins().jump(root[index], &[result.into()]);
        }
        let result = self.begin_exit(self.exits.last);
        let result =
            self.call_rust(helpers::finish_routine as *const (), &[self.machine, result, self.depth], &[I32])[0];
        self.builder.ins().return_(&[result]);
    }

    fn begin_exit(&mut self, block: Block) -> Value {
        self.continue_in(block);
        self.builder.block_params(block)[0]
    }

    fn store_in_window(&mut self, frame: usize, index: usize) {
        let known = self.in_window(frame, index);
        let (value, first) = (self.raw(known), self.code.routines[self.frames[frame].routine].window.start);
        self.store(value, self.slots, offset(first + index as Slot));
    }

    fn leave_frame(&mut self, frame: usize, result: Value) {
        self.store_meter();
        let length = self.builder.ins().iadd_imm_u(self.depth, self.frames[frame].depth as i64);
        self.set_length(self.stack(), length);
        let unwinding = self.unwinding_of(frame);
        self.builder.ins().jump(unwinding, &[result.into()]);
    }

    /// Puts on the thread's stack what the interpreter would have put there for the call of that frame.
    fn fill_in_call(&mut self, frame: usize, result: Value) {
        let (caller, site) = self.frames[frame].call.expect("only the root has no call");
        let (bottom, below) = (self.item_address(self.stack(), self.depth), self.frames[caller].depth);
        let saved = self.code.calls[site as usize].saved.len();
        for index in 0..saved {
            let known = self.in_window(caller, index);
            let value = self.raw(known);
            self.store(value, bottom, (below + index) * VALUE);
        }
        let record = self.int64(CallRecord { site, began_warp: false }.pack());
        self.store(record, bottom, (below + saved) * VALUE);
        let unwinding = self.unwinding_of(caller);
        self.builder.ins().jump(unwinding, &[result.into()]);
    }

    pub(super) fn stack(&self) -> ListPlace {
        ListPlace { base: self.machine, offset: offset_of!(Machine<'_>, stack) }
    }
}
