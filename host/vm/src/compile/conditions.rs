//! Boolean blocks, as values and as jumps.

use greenflag_project::{Block, Input, Opcode};

use super::Compiler;
use super::emitter::Label;
use crate::bytecode::{Instruction, Logic, Slot};

impl<'p> Compiler<'p> {
    /// A boolean block's operator and operands.
    pub(super) fn logic(&mut self, block: &'p Block, opcode: Opcode) -> (Logic, Slot, Slot) {
        if opcode == Opcode::Not {
            let operand = self.value(block, "OPERAND");
            return (Logic::Nor, operand, operand);
        }
        let (a, b) = (self.comparable(block, "OPERAND1"), self.comparable(block, "OPERAND2"));
        match opcode {
            Opcode::LessThan => (Logic::Less, a, b),
            Opcode::GreaterThan => (Logic::Less, b, a),
            Opcode::Equals => (Logic::Equal, a, b),
            Opcode::And => (Logic::And, a, b),
            _ => (Logic::Or, a, b),
        }
    }

    /// Jumps to `target` if the condition is `when`.
    pub(super) fn jump_if(&mut self, condition: Option<&'p Input>, when: bool, target: Label) {
        if let Some(Input::Reporter(block)) = condition
            && let Some(opcode) = block.opcode()
            && self.can_jump_on(block, opcode)
        {
            return self.within(block, |this| this.jump_on(block, opcode, when, target));
        }
        let value = self.value_in(condition, None);
        self.out.emit(Instruction::JumpIfTrue { when, value, target });
    }

    fn can_jump_on(&self, block: &Block, opcode: Opcode) -> bool {
        match opcode {
            // Scratch evaluates both sides, so the second is skipped only if it has no side effect.
            Opcode::And | Opcode::Or => {
                let second = block.input("OPERAND2").map_or(&[][..], Input::blocks);
                let has_side_effect = || second.iter().flat_map(Block::walk).any(|block| self.has_side_effect(block));
                !self.instrumented && (self.scope.may_be_skipped || !has_side_effect())
            }
            Opcode::LessThan | Opcode::GreaterThan | Opcode::Equals | Opcode::Not | Opcode::ListContains => true,
            _ => false,
        }
    }

    fn has_side_effect(&self, block: &Block) -> bool {
        block.opcode() == Some(Opcode::Random)
            || block.field("VARIABLE").is_some_and(|field| !self.data.declares_variable(field))
            || block.field("LIST").is_some_and(|field| !self.data.declares_list(field))
    }

    fn jump_on(&mut self, block: &'p Block, opcode: Opcode, when: bool, target: Label) {
        match opcode {
            Opcode::Not => self.jump_if(block.input("OPERAND"), !when, target),
            Opcode::And | Opcode::Or => {
                let (decisive, past) = (opcode == Opcode::Or, self.out.label());
                self.jump_if(block.input("OPERAND1"), decisive, if when == decisive { target } else { past });
                let outer = std::mem::replace(&mut self.scope.may_be_skipped, true);
                self.jump_if(block.input("OPERAND2"), when, target);
                self.scope.may_be_skipped = outer;
                self.out.place(past);
            }
            Opcode::ListContains => {
                let (a, b) = (self.out.number(0.0), self.list_reporter(block, Opcode::ItemNumber, None));
                self.out.emit(Instruction::JumpIfLess { when, a, b, target });
            }
            _ => {
                let instruction = match self.logic(block, opcode) {
                    (Logic::Equal, a, b) => Instruction::JumpIfEqual { when, a, b, target },
                    (_, a, b) => Instruction::JumpIfLess { when, a, b, target },
                };
                self.out.emit(instruction);
            }
        }
    }
}
