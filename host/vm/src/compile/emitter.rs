//! Collects instructions, slots and labels, and adds up what instructions cost.

use std::collections::HashMap;
use std::ops::Range;

use greenflag_project::{Block, BlockId, Opcode, Scalar};

use crate::bytecode::{Code, Instruction, Loop, LoopKind, Pc, Place, Probe, Routine, Slot, SlotKind, Wake};
use crate::program::StartState;
use crate::value::text::Side;
use crate::value::{Constant, Literal, Value};

/// Stands for a [`Pc`] until [`Emitter::finish`].
pub(super) type Label = u32;

#[derive(Default)]
pub(super) struct Emitter<'p> {
    pub(super) code: Code,
    pub(super) start: StartState,
    /// The block that the next instruction comes from.
    pub(super) block: BlockId,
    /// The stage or sprite that the next routine belongs to.
    pub(super) sprite: usize,
    /// The steps of the instructions that no `Charge`, `Round` or call includes yet.
    pub(super) unpaid: u32,
    /// The first slot of the routine's window that no parameter or enclosing loop uses.
    pub(super) window_end: Slot,
    routine: u32,
    in_loop: Option<u32>,
    labels: Vec<Pc>,
    constants: HashMap<Literal, Slot>,
    texts: HashMap<&'p str, Slot>,
}

/// A `Charge` instruction whose price is not yet known.
pub(super) struct OpenCharge {
    pc: Pc,
    unpaid_before: u32,
}

impl<'p> Emitter<'p> {
    pub(super) fn pc(&self) -> Pc {
        self.code.instructions.len() as Pc
    }

    pub(super) fn emit(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
        let Self { block, routine, in_loop, window_end, .. } = *self;
        self.code.places.push(Place {
            block,
            routine,
            in_loop,
            window_end,
            ends_statement: true,
            adds_to_spent_parameter: None,
        });
        self.unpaid += base_steps(instruction);
    }

    pub(super) fn observe(&mut self, probe: Probe) {
        self.emit(Instruction::Observe { probe: self.code.probes.len() as u32 });
        self.code.probes.push(probe);
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(Pc::MAX);
        self.labels.len() as Label - 1
    }

    pub(super) fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.pc();
    }

    pub(super) fn slot(&mut self, kind: SlotKind, start: impl Into<Literal>) -> Slot {
        self.code.slot_kinds.push(kind);
        self.start.slots.push(start.into());
        self.start.slots.len() as Slot - 1
    }

    pub(super) fn result(&mut self) -> Slot {
        self.slot(SlotKind::Result, Constant::ZERO)
    }

    pub(super) fn constant(&mut self, constant: impl Into<Literal>) -> Slot {
        let constant = constant.into();
        if let Some(slot) = self.constants.get(&constant) {
            return *slot;
        }
        let slot = self.slot(SlotKind::Constant, constant);
        self.constants.insert(constant, slot);
        slot
    }

    pub(super) fn number(&mut self, number: f64) -> Slot {
        self.constant(Constant::number(number))
    }

    pub(super) fn text(&mut self, text: &'p str) -> Slot {
        if let Some(slot) = self.texts.get(text) {
            return *slot;
        }
        let constant = self.start.pool.text(text);
        let slot = self.constant(constant);
        self.texts.insert(text, slot);
        slot
    }

    pub(super) fn scalar(&mut self, scalar: &'p Scalar) -> Slot {
        match scalar {
            Scalar::Text(text) => self.text(text),
            Scalar::Number(number) => self.number(*number),
            Scalar::Bool(value) => self.constant(Constant::boolean(*value)),
        }
    }

    pub(super) fn constant_in(&self, slot: Slot) -> Option<Value> {
        let is_constant = self.code.slot_kinds[slot as usize] == SlotKind::Constant;
        is_constant.then(|| self.start.pool.copy(self.start.slots[slot as usize]))
    }

    pub(super) fn declare_routine(&mut self, parameters: usize, body: &[Block], warp: bool) -> u32 {
        let first = self.start.slots.len() as Slot;
        for _ in 0..parameters + counters_needed(body) {
            self.slot(SlotKind::Window, Constant::ZERO);
        }
        let window = first..self.start.slots.len() as Slot;
        self.code.routines.push(Routine {
            window,
            parameters: first..first + parameters as Slot,
            warp,
            sprite: self.sprite,
            ..Routine::default()
        });
        self.code.routines.len() as u32 - 1
    }

    pub(super) fn window(&self, routine: u32) -> Range<Slot> {
        self.code.routines[routine as usize].window.clone()
    }

    pub(super) fn begin_routine(&mut self, routine: u32, hat: BlockId) {
        (self.routine, self.block, self.unpaid) = (routine, hat, 0);
        self.code.routines[routine as usize].code.start = self.pc();
        self.window_end = self.code.routines[routine as usize].parameters.end;
    }

    pub(super) fn end_routine(&mut self, routine: u32) {
        let end = self.pc();
        let routine = &mut self.code.routines[routine as usize];
        (routine.code.end, routine.steps) = (end, self.unpaid);
    }

    pub(super) fn begin_charge(&mut self) -> OpenCharge {
        let open = OpenCharge { pc: self.pc(), unpaid_before: std::mem::take(&mut self.unpaid) };
        self.emit(Instruction::Charge { steps: 0 });
        open
    }

    #[expect(clippy::needless_pass_by_value, reason = "a charge is closed once")]
    pub(super) fn end_charge(&mut self, open: OpenCharge) {
        let steps = std::mem::replace(&mut self.unpaid, open.unpaid_before);
        self.code.instructions[open.pc as usize] = Instruction::Charge { steps };
    }

    pub(super) fn begin_loop(&mut self, kind: LoopKind) {
        self.code.loops.push(Loop { block: self.block, kind, outer: self.in_loop });
        self.in_loop = Some(self.code.loops.len() as u32 - 1);
    }

    pub(super) fn end_loop(&mut self) {
        self.in_loop = self.in_loop.and_then(|inner| self.code.loops[inner as usize].outer);
    }

    /// Turns labels into addresses.
    pub(super) fn finish(mut self) -> (Code, StartState) {
        let code = &mut self.code;
        let wakes = (code.calls.iter_mut().map(|site| &mut site.wake))
            .chain(code.primitives.iter_mut().map(|site| &mut site.wake))
            .filter_map(|wake| match wake {
                Wake::At(label) | Wake::InBody(label) => Some(label),
                Wake::InCaller => None,
            });
        for label in code.instructions.iter_mut().filter_map(Instruction::target_mut).chain(wakes) {
            *label = self.labels[*label as usize];
        }
        self.mark_statements();
        (self.code, self.start)
    }

    fn mark_statements(&mut self) {
        let (code, all) = (&self.code, 0..self.pc());
        let mut last_reads = vec![0; code.slot_kinds.len()];
        for pc in all.clone() {
            code.reads(pc).for_each(|slot| last_reads[slot as usize] = pc);
        }
        let mut end = 0;
        for pc in all {
            let result = self.code.written(pc).filter(|to| self.code.is_result(*to));
            end = end.max(result.map_or(0, |result| last_reads[result as usize]));
            self.code.places[pc as usize].ends_statement = end <= pc;
            self.code.places[pc as usize].adds_to_spent_parameter = self.side_of_spent_parameter(pc, &last_reads);
        }
    }

    fn side_of_spent_parameter(&self, pc: Pc, last_reads: &[Pc]) -> Option<Side> {
        let (code, kind) = (&self.code, |slot: Slot| self.code.slot_kinds[slot as usize]);
        let Instruction::Join { to, a, b } = code.instructions[pc as usize] else { return None };
        let is_simple = kind(to) == SlotKind::Variable
            && a != b
            && to != a
            && to != b
            && code.places[pc as usize].in_loop.is_none();
        let is_spent = |slot: Slot| is_simple && kind(slot) == SlotKind::Window && last_reads[slot as usize] == pc;
        // Of two parameters, the first is more often the long one.
        is_spent(a).then_some(Side::Back).or(is_spent(b).then_some(Side::Front))
    }
}

/// What an instruction costs at least. One that works on long texts or lists charges more when it runs.
fn base_steps(instruction: Instruction) -> u32 {
    use Instruction as I;
    match instruction {
        I::Observe { .. } => 0,
        I::Modulo { .. } | I::Divide { .. } | I::Logic { .. } | I::Lend { .. } => 2,
        I::Call { .. } | I::Peek { .. } => 6,
        I::Contains { .. } => 8,
        I::Random { .. } => 16,
        I::Math { function, .. } if !function.is_quick() => 30,
        I::Move { .. }
        | I::Add { .. }
        | I::Subtract { .. }
        | I::Multiply { .. }
        | I::Math { .. }
        | I::Join { .. }
        | I::Letter { .. }
        | I::Length { .. }
        | I::Item { .. }
        | I::ListLength { .. }
        | I::ItemNumber { .. }
        | I::ListText { .. }
        | I::Push { .. }
        | I::Replace { .. }
        | I::Insert { .. }
        | I::Delete { .. }
        | I::Clear { .. }
        | I::Jump { .. }
        | I::JumpIfLess { .. }
        | I::JumpIfEqual { .. }
        | I::JumpIfTrue { .. }
        | I::CountDown { .. }
        | I::Round { .. }
        | I::Retry { .. }
        | I::Charge { .. }
        | I::Edge { .. }
        | I::Primitive { .. }
        | I::Return
        | I::Finish => 1,
    }
}

/// How deeply counting loops nest.
fn counters_needed(blocks: &[Block]) -> usize {
    let needed = |block: &Block| {
        let own = usize::from(matches!(block.opcode(), Some(Opcode::Repeat | Opcode::ForEach)));
        own + counters_needed(block.stack("SUBSTACK")).max(counters_needed(block.stack("SUBSTACK2")))
    };
    blocks.iter().map(needed).max().unwrap_or(0)
}
