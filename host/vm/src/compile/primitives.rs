//! Blocks that have no instructions of their own, but a function in [`crate::blocks`].

use greenflag_project::table::SlotKind;
use greenflag_project::{Block, Input, Opcode};

use super::Compiler;
use crate::blocks::{self, Primitive};
use crate::bytecode::{Instruction, PrimitiveSite, Probe, Slot, Wake};
use crate::value::Constant;

/// How many values a [`Primitive`] is given.
const OPERANDS: usize = 3;
/// What a quick primitive costs besides its instruction.
const QUICK_STEPS: u32 = 4;

const _: () = {
    let mut index = 0;
    while index < Opcode::ALL.len() {
        assert!(Opcode::ALL[index].slots().len() <= OPERANDS, "a block has more slots than a primitive has operands");
        index += 1;
    }
};

impl<'p> Compiler<'p> {
    /// `(name) of (object)`. What is known beforehand is read directly.
    pub(super) fn property(&mut self, block: &'p Block, to: Option<Slot>) -> Slot {
        if let (Some(property), Some(Input::Menu(object))) = (block.field("PROPERTY"), block.input("OBJECT")) {
            let owner = self.data.target_named(&object.value);
            if let Some(number) = owner.and_then(|owner| blocks::property_number(owner, &property.value)) {
                let operands = [self.out.text(&property.value), self.out.text(&object.value), self.out.number(number)];
                let to =
                    self.use_primitive(Opcode::PropertyOf, blocks::numbered_property, operands, to, Wake::InCaller);
                self.make_last_primitive_quick();
                return to;
            }
            if let Some((sprite, local)) = self.data.variable_of(&object.value, &property.value) {
                return self.data.slot_without_clones(sprite, local).unwrap_or_else(|| {
                    self.compute(to, |to| Instruction::Peek { to, sprite: sprite as u32, local: local as u32 })
                });
            }
        }
        self.primitive(block, to, Wake::InCaller)
    }

    fn make_last_primitive_quick(&mut self) {
        if let Some(site) = self.out.code.primitives.last_mut() {
            (site.is_quick, site.passes_on_text) = (true, false);
            self.out.unpaid += QUICK_STEPS;
        }
    }

    pub(super) fn primitive(&mut self, block: &'p Block, to: Option<Slot>, wake: Wake) -> Slot {
        let undefined = self.out.constant(Constant::undefined());
        let Some((opcode, primitive)) = block.opcode().and_then(|opcode| Some((opcode, blocks::find(opcode)?))) else {
            self.observe(Probe::Unsupported);
            return undefined;
        };
        let mut operands = [undefined; OPERANDS];
        for (operand, slot) in operands.iter_mut().zip(opcode.slots()) {
            *operand = match block.field(slot.name) {
                Some(field) => self.out.text(&field.value),
                None => self.value(block, slot.name),
            };
            if matches!(slot.kind, SlotKind::Number | SlotKind::PositiveNumber | SlotKind::Angle) {
                self.observe(Probe::Number(*operand));
            }
        }
        let to = self.use_primitive(opcode, primitive, operands, to, wake);
        if blocks::is_at_hand(opcode) {
            self.make_last_primitive_quick();
        }
        to
    }

    pub(super) fn use_primitive(
        &mut self,
        opcode: Opcode,
        primitive: Primitive,
        operands: [Slot; OPERANDS],
        to: Option<Slot>,
        wake: Wake,
    ) -> Slot {
        let site = self.out.code.primitives.len() as u32;
        let to = self.compute(to, |_| Instruction::Primitive { site });
        self.out.code.primitives.push(PrimitiveSite {
            primitive,
            opcode,
            message: None,
            operands,
            to,
            passes_on_text: matches!(opcode, Opcode::PropertyOf | Opcode::Translate),
            is_quick: false,
            wake,
        });
        to
    }
}
