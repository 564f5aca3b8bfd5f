//! One plan as a Cranelift function.

mod builder;
mod calls;
mod conditions;
mod entries;
mod exits;
mod flow;
mod interpreted;
mod known;
mod lists;
mod loops;
mod numbers;
mod reads;
mod texts;
mod unrolling;
mod wholes;
mod writes;

use std::collections::BTreeMap;

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, Variable};

use super::helpers;
use super::kinds::Kinds;
use super::ownership::Ownership;
use super::plan::Plan;
use super::profile::{Event, Seen};
use crate::Program;
use crate::bytecode::{Code, Instruction, Pc, Slot};
use crate::ops::math::Arithmetic;
use calls::Frame;
use entries::Window;
use exits::Exits;
use flow::Label;
use known::State;
use loops::Loops;

/// The bytes of a slot or an item.
const VALUE: usize = size_of::<crate::value::Value>();

#[derive(Clone, Copy)]
pub(super) struct Environment<'a> {
    pub(super) program: &'a Program,
    pub(super) ownership: &'a Ownership,
    pub(super) convention: CallConv,
}

/// Returns the addresses at which the function can start.
pub(super) fn routine(builder: &mut FunctionBuilder<'_>, environment: Environment<'_>, plan: &Plan) -> Vec<Pc> {
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let [machine, slots, lists, start, depth] = *builder.block_params(entry) else {
        unreachable!("a routine's function has five parameters");
    };
    let code = &environment.program.code;
    let mut translator = Translator {
        meter: builder.declare_var(I64),
        window: Window::declare(builder, code, plan),
        exits: Exits::new(builder),
        loops: Loops::find(builder, code, plan),
        builder,
        environment,
        code,
        machine,
        slots,
        lists,
        depth,
        frames: vec![Frame::root(plan.routine)],
        frame: 0,
        labels: BTreeMap::new(),
        pc: 0,
        seen: Seen::default(),
        is_reachable: false,
        state: State::default(),
    };
    let entries = translator.enter(plan, start);
    translator.body(plan);
    translator.return_from_root();
    translator.emit_exits();
    builder.seal_all_blocks();
    entries
}

struct Translator<'a, 'f> {
    builder: &'a mut FunctionBuilder<'f>,
    environment: Environment<'a>,
    code: &'a Code,
    machine: Value,
    slots: Value,
    lists: Value,
    /// The length of the thread's stack below the function's own routine, its root.
    depth: Value,
    /// The budget's meter, which is in memory only while other code runs.
    meter: Variable,
    window: Window,
    exits: Exits,
    loops: Loops,
    /// The root, and then every call.
    frames: Vec<Frame>,
    /// The one being translated.
    frame: usize,
    /// Those of that frame which are still ahead.
    labels: BTreeMap<Pc, Label>,

    /// The instruction being translated, and its profile.
    pc: Pc,
    seen: Seen,
    is_reachable: bool,
    state: State,
}

/// A slot that an instruction reads, with the kinds that it has found there.
#[derive(Clone, Copy)]
struct Operand {
    slot: Slot,
    kinds: Kinds,
}

impl Translator<'_, '_> {
    /// Translates the current frame's routine. What follows is the code after its return.
    fn body(&mut self, plan: &Plan) {
        let code = self.code.routines[plan.routine].code.clone();
        let mut pc = code.start;
        loop {
            if !self.is_reachable {
                pc = self.labels.keys().next().map_or(code.end, |label| *label);
            }
            self.arrive_at(pc, plan);
            if pc == code.end {
                return;
            }
            self.keep_checkpoint();
            let Some(seen) = plan.seen.get(&pc) else {
                self.exit_to_checkpoint();
                continue;
            };
            self.seen = *seen;
            pc = self.instruction(plan);
        }
    }

    /// Returns the address of the instruction to translate next.
    fn instruction(&mut self, plan: &Plan) -> Pc {
        let (pc, instruction) = (self.pc, self.code.instructions[self.pc as usize]);
        let [a, b] = self.operands();
        match instruction {
            Instruction::Jump { target } => return self.jump(target),
            Instruction::JumpIfLess { when, target, .. } => return self.branch(when, target, |it| it.is_less(a, b)),
            Instruction::JumpIfEqual { when, target, .. } => return self.branch(when, target, |it| it.is_equal(a, b)),
            Instruction::JumpIfTrue { when, target, .. } => return self.branch(when, target, |it| it.truth(a)),
            Instruction::CountDown { counter, target } => return self.count_down(counter, target),
            Instruction::Return => return self.jump(self.code.routines[plan.routine].code.end),
            Instruction::Round { steps, target } => self.round(steps, target),
            Instruction::Retry { .. } | Instruction::Finish | Instruction::Edge { .. } => self.exit_here(),
            Instruction::Charge { steps } => {
                let price = self.int64(steps.into());
                self.pay(price);
            }
            Instruction::Call { site } => self.call(site, plan.inlined.get(&pc)),
            Instruction::Primitive { site } => self.primitive(site),

            Instruction::Random { to, .. } => self.pick_random(to, a, b),
            Instruction::Join { to, .. } => self.join(to, a, b),
            Instruction::Contains { to, .. } => self.contains(to, a, b),
            Instruction::ItemNumber { to, list, item } => self.interpret_with(helpers::item_number, [to, list, item]),
            Instruction::Insert { list, position, item } => {
                self.interpret_with(helpers::insert, [list, position, item]);
            }
            Instruction::ListText { .. }
            | Instruction::Clear { .. }
            | Instruction::Peek { .. }
            | Instruction::Observe { .. } => {
                self.interpret_with(helpers::any, [0; 3]);
            }
            Instruction::Move { to, .. } => {
                let value = self.value(a);
                self.write(to, value);
            }
            Instruction::Add { to, .. } => self.usually(|it| it.arithmetic(Arithmetic::Add, to, a, b)),
            Instruction::Subtract { to, .. } => self.usually(|it| it.arithmetic(Arithmetic::Subtract, to, a, b)),
            Instruction::Multiply { to, .. } => self.usually(|it| it.arithmetic(Arithmetic::Multiply, to, a, b)),
            Instruction::Divide { to, .. } => self.usually(|it| it.arithmetic(Arithmetic::Divide, to, a, b)),
            Instruction::Modulo { to, .. } => self.usually(|it| it.arithmetic(Arithmetic::Modulo, to, a, b)),
            Instruction::Math { to, .. } => self.usually(|it| it.math(to, a)),
            Instruction::Logic { operator, to, .. } => self.usually(|it| it.logic(operator, to, a, b)),
            Instruction::Letter { to, .. } => self.usually(|it| it.letter(to, a, b)),
            Instruction::Length { to, .. } => self.usually(|it| it.length(to, a)),
            Instruction::Item { to, list, .. } => self.usually(|it| it.item(to, list, a)),
            Instruction::ListLength { to, list } => self.list_length(to, list),
            Instruction::Push { list, .. } => self.usually(|it| it.push(list, a)),
            Instruction::Replace { list, .. } => self.usually(|it| it.replace(list, a, b)),
            Instruction::Lend { list, .. } => self.lend(list, a),
            Instruction::Delete { list, .. } => self.usually(|it| it.delete(list, a)),
        }
        if self.is_reachable && self.code.places[pc as usize].ends_statement {
            self.end_statement();
        }
        pc + 1
    }

    /// An operand that the instruction doesn't have is a dummy.
    fn operands(&self) -> [Operand; 2] {
        let slots = self.code.instructions[self.pc as usize].operands();
        [0, 1].map(|index| Operand { slot: slots[index].unwrap_or(0), kinds: self.seen.operand(index) })
    }

    fn is_unusual(&self) -> bool {
        self.seen.has(Event::Unusual)
    }
}
