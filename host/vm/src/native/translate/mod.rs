//! One routine's bytecode as a Cranelift function.

mod calls;
mod conditions;
mod flow;
mod lists;
mod numbers;
mod slots;
mod texts;
mod variables;

use std::collections::BTreeMap;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, SigRef, Type, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, Variable};

use super::backend::{Stubs, signature};
use super::ownership::Ownership;
use super::{RETURNED, STOPPED, helpers};
use crate::Program;
use crate::bytecode::{Instruction, Pc, Slot};
use crate::machine::Machine;
use crate::ops::math::Arithmetic;
use flow::{Head, Label};
use slots::Held;
use variables::Variables;

/// Every address that native code uses is valid and aligned.
const TRUSTED: MemFlagsData = MemFlagsData::trusted();
/// The bytes of a slot or an item.
const VALUE: usize = size_of::<crate::value::Value>();

#[derive(Clone, Copy)]
pub(super) struct Environment<'a> {
    pub(super) program: &'a Program,
    pub(super) ownership: &'a Ownership,
    pub(super) stubs: Stubs,
    pub(super) convention: CallConv,
}

/// `None` leaves the function unfinished, because it would take too much memory.
pub(super) fn routine(builder: &mut FunctionBuilder<'_>, environment: Environment<'_>, routine: usize) -> Option<()> {
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let [machine, slots, lists, start, allowance] = *builder.block_params(entry) else {
        unreachable!("a routine's function has five parameters");
    };
    let stopped = builder.create_block();
    builder.set_cold_block(stopped);
    let mut translator = Translator {
        routine_type: builder.import_signature(builder.func.signature.clone()),
        direct_type: builder.import_signature(signature(environment.convention, &[I64, I32, I32, I32, I32], &[I32])),
        stub_type: builder.import_signature(signature(CallConv::PreserveAll, &[I64, I64], &[])),
        builder,
        environment,
        machine,
        slots,
        lists,
        allowance,
        stopped,
        pc: 0,
        is_reachable: true,
        labels: BTreeMap::new(),
        heads: BTreeMap::new(),
        numbers: Vec::new(),
        number_variables: BTreeMap::new(),
        held: BTreeMap::new(),
        variables: Variables::default(),
        unchecked: Vec::new(),
    };
    let code = environment.program.code.routines[routine].code.clone();
    translator.enter(code.clone(), start);
    for pc in code {
        translator.arrive_at(pc);
        if translator.is_reachable {
            translator.instruction(environment.program.code.instructions[pc as usize]);
        }
        if translator.variables.are_too_many(translator.builder) {
            return None;
        }
    }
    translator.builder.switch_to_block(stopped);
    translator.exit_with(STOPPED);
    builder.seal_all_blocks();
    Some(())
}

struct Translator<'a, 'f> {
    builder: &'a mut FunctionBuilder<'f>,
    environment: Environment<'a>,
    machine: Value,
    slots: Value,
    lists: Value,
    allowance: Value,
    routine_type: SigRef,
    direct_type: SigRef,
    stub_type: SigRef,
    /// Returns [`STOPPED`].
    stopped: Block,

    /// The instruction being translated.
    pc: Pc,
    is_reachable: bool,
    labels: BTreeMap<Pc, Label>,
    heads: BTreeMap<Pc, Head>,
    /// The slots whose number is kept in a variable, least recently used first. A NaN there may be out of date.
    numbers: Vec<Slot>,
    number_variables: BTreeMap<Slot, Variable>,
    /// The values of slots written since the last label.
    held: BTreeMap<Slot, Held>,
    variables: Variables,
    /// The operands of the preceding instructions whose results were not tested for NaN.
    /// The current instruction tests for it, and its slow path runs them again.
    unchecked: Vec<[Slot; 2]>,
}

/// The block that hands the current instruction to the interpreter. Read the operands before the first branch to it.
#[derive(Clone, Copy)]
struct SlowPath(Block);

impl Translator<'_, '_> {
    fn instruction(&mut self, instruction: Instruction) {
        match instruction {
            Instruction::Move { to, from } => self.copy(to, from),
            Instruction::Add { to, a, b } => self.arithmetic(Arithmetic::Add, to, a, b),
            Instruction::Subtract { to, a, b } => self.arithmetic(Arithmetic::Subtract, to, a, b),
            Instruction::Multiply { to, a, b } => self.arithmetic(Arithmetic::Multiply, to, a, b),
            Instruction::Divide { to, a, b } => self.arithmetic(Arithmetic::Divide, to, a, b),
            Instruction::Modulo { to, a, b } => self.modulo(to, a, b),
            Instruction::Math { function, to, x } => self.math(function, to, x),
            Instruction::Random { to, a, b } => self.direct(helpers::pick_random, [to, a, b], &[a, b], Some(to)),
            Instruction::Logic { operator, to, a, b } => self.logic(operator, to, a, b),

            Instruction::Join { to, a, b } => self.join(to, a, b),
            Instruction::Letter { to, position, text } => self.letter(to, position, text),
            Instruction::Length { to, text } => self.length(to, text),
            Instruction::Contains { to, text, part } => self.contains(to, text, part),

            Instruction::Item { to, list, position } => self.item(to, list, position),
            Instruction::ListLength { to, list } => self.list_length(to, list),
            Instruction::ItemNumber { to, list, item } => {
                self.direct(helpers::item_number, [to, list, item], &[item], Some(to));
            }
            Instruction::Push { list, item } => self.push(list, item),
            Instruction::Replace { list, position, item } => self.replace(list, position, item),
            Instruction::Delete { list, position } => self.delete(list, position),
            Instruction::Lend { position, .. } => self.interpret(&[position], None),
            Instruction::Insert { list, position, item } => {
                self.direct(helpers::insert, [list, position, item], &[position, item], None);
            }
            Instruction::ListText { to, .. } | Instruction::Peek { to, .. } => self.interpret(&[], Some(to)),
            Instruction::Clear { .. } | Instruction::Observe { .. } => self.interpret(&[], None),

            Instruction::Jump { target } => self.jump(target),
            Instruction::JumpIfLess { when, a, b, target } => self.jump_if_less(a, b, when, target),
            Instruction::JumpIfEqual { when, a, b, target } => self.jump_if_equal(a, b, when, target),
            Instruction::JumpIfTrue { when, value, target } => self.jump_if_true(value, when, target),
            Instruction::CountDown { counter, target } => self.count_down(counter, target),
            Instruction::Round { steps, target } => self.round(steps, target),
            Instruction::Charge { steps } => self.charge(steps),
            Instruction::Call { site } => self.call(site),
            Instruction::Return => self.exit_with(RETURNED),
            Instruction::Retry { .. } | Instruction::Finish => self.interpret_and_exit(&[]),
            Instruction::Edge { now, .. } => self.interpret_and_exit(&[now]),
            Instruction::Primitive { site: number } => {
                let site = &self.environment.program.code.primitives[number as usize];
                self.direct(helpers::primitive, [number, 0, 0], &site.operands, Some(site.to));
            }
        }
    }

    fn interpret(&mut self, reads: &[Slot], to: Option<Slot>) {
        self.direct(helpers::any, [0; 3], reads, to);
    }

    fn direct(&mut self, helper: helpers::Direct, operands: [u32; 3], reads: &[Slot], to: Option<Slot>) {
        let next = self.call_helper(helper, operands, reads);
        self.exit_if_stopped(next);
        if let Some(to) = to {
            self.forget(to);
        }
    }

    fn interpret_and_exit(&mut self, reads: &[Slot]) {
        let next = self.call_helper(helpers::any, [0; 3], reads);
        self.exit(next);
    }

    fn call_helper(&mut self, helper: helpers::Direct, operands: [u32; 3], reads: &[Slot]) -> Value {
        self.spill(reads);
        let [pc, a, b, c] = [self.pc, operands[0], operands[1], operands[2]].map(|number| self.int32(number));
        let address = self.address(helper as usize);
        let call = self.builder.ins().call_indirect(self.direct_type, address, &[self.machine, pc, a, b, c]);
        self.builder.inst_results(call)[0]
    }

    fn call_stub(&mut self, stub: usize, argument: Value) {
        let address = self.address(stub);
        self.builder.ins().call_indirect(self.stub_type, address, &[self.machine, argument]);
    }

    fn slow(&mut self) -> SlowPath {
        SlowPath(self.cold_block())
    }

    /// Takes the slow path unless the condition holds.
    fn require(&mut self, condition: Value, slow: SlowPath) {
        self.leave_unless(condition, slow.0);
    }

    /// Emits the slow path's call of the interpreter, and returns the next instruction's address.
    fn begin_slow(&mut self, slow: SlowPath, pc: Pc, reads: &[Slot]) -> Value {
        self.continue_in(slow.0);
        let redone = std::mem::take(&mut self.unchecked);
        self.spill(redone.as_flattened());
        self.spill(reads);
        let redone_and_pc = self.int64((redone.len() as u64) << 32 | u64::from(pc));
        self.call_stub(self.environment.stubs.step, redone_and_pc);
        self.load(I32, self.machine, offset_of!(Machine<'_>, next_pc))
    }

    /// Ends an instruction that has a fast and a slow path, and doesn't jump.
    fn rejoin(&mut self, slow: SlowPath, reads: &[Slot], to: Option<Slot>) {
        let done = self.builder.create_block();
        self.builder.ins().jump(done, &[]);
        let next = self.begin_slow(slow, self.pc, reads);
        self.exit_if_stopped(next);
        if let Some(to) = to {
            self.reload(to);
        }
        self.builder.ins().jump(done, &[]);
        self.continue_in(done);
    }

    fn exit_if_stopped(&mut self, next: Value) {
        let goes_on = self.compare(IntCC::NotEqual, next, STOPPED.into());
        self.leave_unless(goes_on, self.stopped);
    }

    fn exit_with(&mut self, result: u32) {
        let result = self.int32(result);
        self.exit(result);
    }

    fn exit(&mut self, result: Value) {
        self.builder.ins().return_(&[result]);
        self.is_reachable = false;
    }
}

/// Shorthands for Cranelift.
impl Translator<'_, '_> {
    fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// A new block that is cold if the current one is.
    fn block_as_cold_as_this(&mut self) -> Block {
        let is_cold = self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block));
        if is_cold { self.cold_block() } else { self.builder.create_block() }
    }

    /// Seals the block and goes on in it, so no later code may jump to it.
    fn continue_in(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    fn leave_unless(&mut self, condition: Value, to: Block) {
        let rest = self.block_as_cold_as_this();
        self.builder.ins().brif(condition, rest, &[], to, &[]);
        self.continue_in(rest);
    }

    /// Runs `then` in `block` if the condition holds.
    fn when(&mut self, condition: Value, block: Block, then: impl FnOnce(&mut Self)) {
        let rest = self.block_as_cold_as_this();
        self.builder.ins().brif(condition, block, &[], rest, &[]);
        self.continue_in(block);
        then(self);
        self.builder.ins().jump(rest, &[]);
        self.continue_in(rest);
    }

    fn int32(&mut self, number: u32) -> Value {
        self.builder.ins().iconst(I32, i64::from(number))
    }

    fn int64(&mut self, bits: u64) -> Value {
        self.builder.ins().iconst(I64, bits as i64)
    }

    fn float(&mut self, number: f64) -> Value {
        self.builder.ins().f64const(number)
    }

    fn address(&mut self, address: usize) -> Value {
        self.int64(address as u64)
    }

    fn compare(&mut self, condition: IntCC, value: Value, with: u64) -> Value {
        self.builder.ins().icmp_imm_s(condition, value, with as i64)
    }

    fn load(&mut self, kind: Type, base: Value, offset: usize) -> Value {
        self.builder.ins().load(kind, TRUSTED, base, offset as i32)
    }

    fn store(&mut self, value: Value, base: Value, offset: usize) {
        self.builder.ins().store(TRUSTED, value, base, offset as i32);
    }
}
