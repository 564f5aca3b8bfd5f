//! Trees of `join`, regrouped so that a text at either end of one grows in place.

use greenflag_project::{Block, Input, Opcode};

use super::Compiler;
use crate::bytecode::{Instruction, ListId, Slot};

impl<'p> Compiler<'p> {
    pub(super) fn join(&mut self, block: &'p Block, to: Option<Slot>) -> Slot {
        let parts = self.join_parts(block);
        self.join_onto(&parts, to)
    }

    /// If `to` is the first or the last of the parts, it grows in place.
    fn join_onto(&mut self, parts: &[Slot], to: Option<Slot>) -> Slot {
        let (a, b) = match *parts {
            [first, ref rest @ ..] if Some(first) == to => (first, self.join_all(rest)),
            [ref rest @ .., last] if to.is_some() => (self.join_all(rest), last),
            _ => return self.join_all(parts),
        };
        self.compute(to, |to| Instruction::Join { to, a, b })
    }

    /// The new value for `replace item`. If that joins something onto an item of the list, it is most likely the very
    /// item, which can then grow in place too.
    pub(super) fn replacement(&mut self, block: &'p Block, list: ListId, position: Slot) -> Slot {
        let Some(join) = as_join(block.input("ITEM")) else { return self.value(block, "ITEM") };
        self.within(join, |this| {
            let first = this.out.pc() as usize;
            let parts = this.join_parts(join);
            let is_an_item = |part: &Slot| {
                let reads_item = |it: &Instruction| matches!(*it, Instruction::Item { to, list: read, .. } if (to, read) == (*part, list));
                this.out.code.instructions[first..].iter().any(reads_item)
            };
            let item = [parts[0], parts[parts.len() - 1]].into_iter().find(is_an_item);
            if item.is_some() {
                this.out.emit(Instruction::Lend { list, position });
            }
            this.join_onto(&parts, item)
        })
    }

    fn join_parts(&mut self, block: &'p Block) -> Vec<Slot> {
        let mut parts = Vec::new();
        for input in ["STRING1", "STRING2"].map(|name| block.input(name)) {
            match as_join(input) {
                Some(inner) => parts.extend(self.within(inner, |this| this.join_parts(inner))),
                None => parts.push(self.value_in(input, None)),
            }
        }
        parts
    }

    fn join_all(&mut self, parts: &[Slot]) -> Slot {
        let mut joined = None;
        let mut a = parts[0];
        for &b in &parts[1..] {
            a = self.compute(joined, |to| Instruction::Join { to, a, b });
            joined = Some(a);
        }
        a
    }
}

fn as_join(input: Option<&Input>) -> Option<&Block> {
    match input? {
        Input::Reporter(block) if block.opcode() == Some(Opcode::Join) => Some(block),
        _ => None,
    }
}
