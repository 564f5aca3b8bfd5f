//! Entry points, labels and loops.

use std::mem::offset_of;
use std::ops::Range;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Switch;

use super::slots::{Form, MAX_NUMBERS};
use super::{SlowPath, Translator};
use crate::budget::{Budget, OVERDRAWN};
use crate::bytecode::{Instruction, Pc, Slot, SlotKind};
use crate::machine::Machine;
use crate::native::NOT_AN_ENTRY;

const BUDGET: usize = offset_of!(Machine<'_>, budget);

/// Where forward jumps and entries arrive.
pub(super) struct Label {
    block: Block,
    /// The numbers that every jump to here has in registers.
    numbers: Vec<Slot>,
}

/// Where a loop's rounds start.
pub(super) struct Head {
    block: Block,
    /// The numbers that stay in registers from round to round.
    numbers: Vec<Slot>,
}

impl Translator<'_, '_> {
    /// A function can start at its routine's first instruction, at the head of a loop or wait, and after a call.
    pub(super) fn enter(&mut self, code: Range<Pc>, start: Value) {
        let instructions = &self.environment.program.code.instructions;
        let mut entries = std::collections::BTreeSet::new();
        for pc in code.clone() {
            match instructions[pc as usize] {
                Instruction::Round { target, .. } => {
                    if !self.heads.contains_key(&target) {
                        let numbers = self.numbers_for_loop(&instructions[target as usize..pc as usize]);
                        self.heads.insert(target, Head { block: self.builder.create_block(), numbers });
                    }
                    entries.insert(target);
                }
                Instruction::Retry { target, .. } => drop(entries.insert(target)),
                Instruction::Call { .. } | Instruction::Edge { .. } => drop(entries.insert(pc + 1)),
                _ => {}
            }
        }
        let (is_first, elsewhere) = (self.compare(IntCC::Equal, start, code.start.into()), self.cold_block());
        let first = self.label(code.start);
        self.builder.ins().brif(is_first, first, &[], elsewhere, &[]);

        self.continue_in(elsewhere);
        let (mut switch, nowhere) = (Switch::new(), self.cold_block());
        let entry_blocks: Vec<_> = entries.into_iter().map(|pc| (pc, self.cold_block())).collect();
        for (pc, entry_block) in &entry_blocks {
            switch.set_entry((*pc).into(), *entry_block);
        }
        switch.emit(self.builder, start, nowhere);
        for (pc, entry_block) in entry_blocks {
            self.continue_in(entry_block);
            self.numbers.clear();
            let block = if self.heads.contains_key(&pc) { self.head(pc) } else { self.label(pc) };
            self.builder.ins().jump(block, &[]);
        }
        self.continue_in(nowhere);
        self.exit_with(NOT_AN_ENTRY);
    }

    /// In a loop without loops or calls: the variables that it reads as numbers before it writes them.
    fn numbers_for_loop(&self, body: &[Instruction]) -> Vec<Slot> {
        let (mut numbers, mut written) = (Vec::new(), Vec::new());
        for instruction in body {
            let (reads, to) = match *instruction {
                Instruction::Round { .. } | Instruction::Call { .. } => return Vec::new(),
                Instruction::Add { to, a, b }
                | Instruction::Subtract { to, a, b }
                | Instruction::Multiply { to, a, b }
                | Instruction::Divide { to, a, b }
                | Instruction::Modulo { to, a, b } => ([Some(a), Some(b)], Some(to)),
                Instruction::JumpIfLess { a, b, .. } | Instruction::JumpIfEqual { a, b, .. } => (
                    [Some(a), Some(b)]
                        .map(|slot| slot.filter(|_| !self.is_non_numeric_text(a) && !self.is_non_numeric_text(b))),
                    None,
                ),
                Instruction::Math { to, x: position, .. }
                | Instruction::Letter { to, position, .. }
                | Instruction::Item { to, position, .. } => ([Some(position), None], Some(to)),
                Instruction::CountDown { counter: position, .. }
                | Instruction::Replace { position, .. }
                | Instruction::Delete { position, .. } => ([Some(position), None], None),
                Instruction::Move { to, .. } | Instruction::Join { to, .. } => ([None, None], Some(to)),
                _ => ([None, None], None),
            };
            let is_named = |slot: &Slot| self.environment.program.code.slot_kinds[*slot as usize] == SlotKind::Named;
            for slot in reads.into_iter().flatten().filter(is_named) {
                if numbers.len() < MAX_NUMBERS && !numbers.contains(&slot) && !written.contains(&slot) {
                    numbers.push(slot);
                }
            }
            written.extend(to.filter(is_named));
        }
        numbers
    }

    /// The block for a forward jump from here.
    pub(super) fn label(&mut self, target: Pc) -> Block {
        let fresh = || Label { block: self.builder.create_block(), numbers: self.numbers.clone() };
        let label = self.labels.entry(target).or_insert_with(fresh);
        label.numbers.retain(|slot| self.numbers.contains(slot));
        label.block
    }

    /// Loads what a loop keeps in registers, and returns its block.
    fn head(&mut self, pc: Pc) -> Block {
        for slot in self.heads[&pc].numbers.clone() {
            self.stop_holding(slot);
            self.number(slot);
        }
        self.heads[&pc].block
    }

    /// Before each instruction: merges the paths that lead to it.
    pub(super) fn arrive_at(&mut self, pc: Pc) {
        self.trim_numbers();
        if self.is_reachable && self.labels.contains_key(&pc) {
            self.jump(pc);
        }
        if let Some(label) = self.labels.remove(&pc) {
            self.continue_in(label.block);
            (self.numbers, self.is_reachable) = (label.numbers, true);
            self.hold_nothing();
        }
        if self.heads.contains_key(&pc) {
            if self.is_reachable {
                let head = self.head(pc);
                self.builder.ins().jump(head, &[]);
            }
            self.builder.switch_to_block(self.heads[&pc].block);
            (self.numbers, self.is_reachable) = (self.heads[&pc].numbers.clone(), true);
            self.hold_nothing();
        }
        self.pc = pc;
    }

    pub(super) fn jump(&mut self, target: Pc) {
        let block = self.label(target);
        self.builder.ins().jump(block, &[]);
        self.is_reachable = false;
    }

    pub(super) fn count_down(&mut self, counter: Slot, target: Pc) {
        let (left, one) = (self.number(counter), self.float(1.0));
        let (has_rounds, exit) = (self.builder.ins().fcmp(FloatCC::GreaterThanOrEqual, left, one), self.label(target));
        self.leave_unless(has_rounds, exit);
        let fewer = self.builder.ins().fsub(left, one);
        self.write(counter, fewer, Form::Number);
    }

    pub(super) fn round(&mut self, steps: u32, target: Pc) {
        let (head, slow, work) = (self.head(target), self.slow(), self.budget(Budget::YIELD_WORK));
        let price = self.builder.ins().iadd_imm_u(work, i64::from(steps));
        self.pay(price, slow);
        self.builder.ins().jump(head, &[]);
        let next = self.begin_slow(slow, self.pc, &[]);
        self.exit_if_stopped(next);
        self.builder.ins().jump(head, &[]);
        self.is_reachable = false;
    }

    pub(super) fn charge(&mut self, steps: u32) {
        let (slow, price) = (self.slow(), self.int64(steps.into()));
        self.pay(price, slow);
        self.rejoin(slow, &[], None);
    }

    pub(super) fn budget(&mut self, field: usize) -> Value {
        self.load(I64, self.machine, BUDGET + field)
    }

    /// [`Budget::try_pay`]. It must be the instruction's last branch to the slow path.
    pub(super) fn pay(&mut self, price: Value, slow: SlowPath) {
        let meter = self.budget(Budget::METER);
        let rest = self.builder.ins().isub(meter, price);
        let signs = self.builder.ins().band_imm_s(rest, OVERDRAWN as i64);
        let is_enough = self.compare(IntCC::Equal, signs, 0);
        self.require(is_enough, slow);
        self.store(rest, self.machine, BUDGET + Budget::METER);
    }
}
