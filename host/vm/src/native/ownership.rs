//! Which slots and lists can ever hold a counted text. The others are copied as plain bits.

use crate::Program;
use crate::bytecode::{Instruction, ListId, Slot};

pub(super) struct Ownership {
    /// The slots, then the lists.
    may_count: Vec<bool>,
    slots: usize,
}

impl Ownership {
    /// Follows texts from the instructions that make them through every instruction that copies a value.
    /// What a project or a setup starts with is never counted.
    pub(super) fn of(program: &Program) -> Self {
        let (code, slots) = (&program.code, program.start.slots.len());
        let node = |list: ListId| slots as u32 + list;
        let (mut reached, mut copies) = (Vec::new(), Vec::new());
        for instruction in &code.instructions {
            match *instruction {
                Instruction::Join { to, .. } | Instruction::ListText { to, .. } => reached.push(to),
                Instruction::Move { to, from } => copies.push((from, to)),
                Instruction::Item { to, list, .. } => copies.push((node(list), to)),
                Instruction::Push { list, item }
                | Instruction::Replace { list, item, .. }
                | Instruction::Insert { list, item, .. } => copies.push((item, node(list))),
                Instruction::Peek { to, sprite, local } => {
                    copies.push((program.sprites[sprite as usize].locals[local as usize], to));
                }
                Instruction::Primitive { site } => {
                    let site = &code.primitives[site as usize];
                    reached.extend(site.passes_on_text.then_some(site.to));
                }
                Instruction::Call { site } => {
                    let site = &code.calls[site as usize];
                    let parameters = code.routines[site.callee as usize].window.clone();
                    copies.extend(site.arguments.iter().copied().zip(parameters));
                }
                // These store only numbers, booleans and single letters, or nothing.
                Instruction::Add { .. }
                | Instruction::Subtract { .. }
                | Instruction::Multiply { .. }
                | Instruction::Divide { .. }
                | Instruction::Modulo { .. }
                | Instruction::Math { .. }
                | Instruction::Random { .. }
                | Instruction::Logic { .. }
                | Instruction::Letter { .. }
                | Instruction::Length { .. }
                | Instruction::Contains { .. }
                | Instruction::ListLength { .. }
                | Instruction::ItemNumber { .. }
                | Instruction::Lend { .. }
                | Instruction::Delete { .. }
                | Instruction::Clear { .. }
                | Instruction::Jump { .. }
                | Instruction::JumpIfLess { .. }
                | Instruction::JumpIfEqual { .. }
                | Instruction::JumpIfTrue { .. }
                | Instruction::CountDown { .. }
                | Instruction::Round { .. }
                | Instruction::Retry { .. }
                | Instruction::Charge { .. }
                | Instruction::Return
                | Instruction::Finish
                | Instruction::Edge { .. }
                | Instruction::Observe { .. } => {}
            }
        }
        copies.sort_unstable();

        let mut may_count = vec![false; slots + program.start.lists.len()];
        while let Some(from) = reached.pop() {
            if !std::mem::replace(&mut may_count[from as usize], true) {
                let first = copies.partition_point(|(source, _)| *source < from);
                reached.extend(copies[first..].iter().take_while(|(source, _)| *source == from).map(|(_, to)| to));
            }
        }
        Self { may_count, slots }
    }

    pub(super) fn slot(&self, slot: Slot) -> bool {
        self.may_count[slot as usize]
    }

    pub(super) fn list(&self, list: ListId) -> bool {
        self.may_count[self.slots + list as usize]
    }
}
