//! Reporters, and what is typed into slots.

use greenflag_project::{Block, BlockKind, Field, Input, Opcode, Shape};

use super::Compiler;
use crate::blocks::random::is_whole;
use crate::bytecode::{Instruction, ListId, Logic, Probe, Slot, Wake};
use crate::ops::math::Function;
use crate::value::{Constant, Digits, Value};

/// What a variable or list block means when its menu is absent.
static UNNAMED: Field = Field { value: String::new(), id: None };

/// Each of these returns the slot that holds the value. Where `to` is given, that is the best place for it.
impl<'p> Compiler<'p> {
    pub(super) fn value(&mut self, block: &'p Block, name: &str) -> Slot {
        self.value_in(block.input(name), None)
    }

    pub(super) fn value_in(&mut self, input: Option<&'p Input>, to: Option<Slot>) -> Slot {
        input.and_then(|input| self.given(input, to)).unwrap_or_else(|| self.out.constant(Constant::undefined()))
    }

    /// `None` if Scratch finds nothing in the slot.
    pub(super) fn given(&mut self, input: &'p Input, to: Option<Slot>) -> Option<Slot> {
        match input {
            Input::Literal(scalar) => Some(self.out.scalar(scalar)),
            Input::Menu(choice) => Some(self.out.text(&choice.value)),
            Input::Reporter(block) => self.within(block, |this| this.reporter(block, to)),
            Input::Empty | Input::Stack(_) => None,
        }
    }

    /// Compiles a slot that is cast to a number. A literal is cast now, not when the block runs.
    pub(super) fn number(&mut self, block: &'p Block, name: &str) -> Slot {
        let slot = self.value(block, name);
        self.observe(Probe::Number(slot));
        self.out.constant_in(slot).map_or(slot, |literal| self.out.number(literal.to_number()))
    }

    /// Compiles an operand of a comparison. A literal becomes a number if that number prints as the same text.
    pub(super) fn comparable(&mut self, block: &'p Block, name: &str) -> Slot {
        let slot = self.value(block, name);
        match self.out.constant_in(slot) {
            Some(literal) if literal.as_string() == Some(Digits::new().print(literal.to_number())) => {
                self.out.number(literal.to_number())
            }
            _ => slot,
        }
    }

    pub(super) fn position(&mut self, block: &'p Block, list: ListId, past_the_end: bool) -> Slot {
        let position = self.comparable(block, "INDEX");
        self.observe(Probe::ListPosition { position, list, past_the_end });
        if !past_the_end && self.out.constant_in(position).is_some_and(|literal| literal.spells("last")) {
            return self.compute(None, |to| Instruction::ListLength { to, list });
        }
        position
    }

    pub(super) fn variable(&mut self, block: &'p Block) -> Slot {
        self.data.variable(block.field("VARIABLE").unwrap_or(&UNNAMED), &mut self.out)
    }

    pub(super) fn list(&mut self, block: &'p Block) -> ListId {
        self.data.list(block.field("LIST").unwrap_or(&UNNAMED), &mut self.out)
    }

    pub(super) fn compute(&mut self, to: Option<Slot>, instruction: impl FnOnce(Slot) -> Instruction) -> Slot {
        let to = to.unwrap_or_else(|| self.out.result());
        self.out.emit(instruction(to));
        to
    }

    pub(super) fn within<T>(&mut self, block: &Block, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.out.block, block.id);
        self.observe(Probe::Ran);
        let result = compile(self);
        self.out.block = outer;
        result
    }

    fn reporter(&mut self, block: &'p Block, to: Option<Slot>) -> Option<Slot> {
        if !block.is_supported() {
            self.observe(Probe::Unsupported);
        }
        if let BlockKind::Unknown(_) = block.kind {
            // Scratch treats an unknown block with one field and no inputs as a menu.
            return match (&*block.fields, &*block.inputs) {
                ([(_, field)], []) => Some(self.out.text(&field.value)),
                _ => None,
            };
        }
        let opcode = block.opcode().filter(|opcode| matches!(opcode.shape(), Shape::Reporter | Shape::Boolean))?;
        Some(match opcode {
            Opcode::Variable => self.variable(block),
            Opcode::Parameter | Opcode::BooleanParameter => {
                let name = block.field("VALUE").map(|field| field.value.as_str());
                let slot = name.and_then(|name| self.scope.parameters.as_ref()?.get(name)).copied();
                slot.unwrap_or_else(|| self.out.number(0.0))
            }
            Opcode::Add | Opcode::Subtract | Opcode::Multiply | Opcode::Divide | Opcode::Mod => {
                self.arithmetic(block, opcode, to)
            }
            Opcode::Round | Opcode::MathFunction => self.function(block, opcode, to),
            Opcode::LessThan | Opcode::GreaterThan | Opcode::Equals | Opcode::And | Opcode::Or | Opcode::Not => {
                let (operator, a, b) = self.logic(block, opcode);
                self.compute(to, |to| Instruction::Logic { operator, to, a, b })
            }
            Opcode::Random => {
                let (a, b) = (self.random_bound(block, "FROM"), self.random_bound(block, "TO"));
                self.compute(to, |to| Instruction::Random { to, a, b })
            }
            Opcode::Join => self.join(block, to),
            Opcode::LetterOf | Opcode::Length | Opcode::Contains => self.text_reporter(block, opcode, to),
            Opcode::ListContents | Opcode::Item | Opcode::ItemNumber | Opcode::ListLength | Opcode::ListContains => {
                self.list_reporter(block, opcode, to)
            }
            Opcode::PropertyOf => self.property(block, to),
            Opcode::ViewerLanguage => self.out.text("English"),
            _ => self.primitive(block, to, Wake::InCaller),
        })
    }

    fn arithmetic(&mut self, block: &'p Block, opcode: Opcode, to: Option<Slot>) -> Slot {
        let (a, b) = (self.number(block, "NUM1"), self.number(block, "NUM2"));
        if matches!(opcode, Opcode::Divide | Opcode::Mod) {
            self.observe(Probe::Divisor(b));
        }
        self.compute(to, |to| match opcode {
            Opcode::Add => Instruction::Add { to, a, b },
            Opcode::Subtract => Instruction::Subtract { to, a, b },
            Opcode::Multiply => Instruction::Multiply { to, a, b },
            Opcode::Divide => Instruction::Divide { to, a, b },
            _ => Instruction::Modulo { to, a, b },
        })
    }

    fn function(&mut self, block: &'p Block, opcode: Opcode, to: Option<Slot>) -> Slot {
        let x = self.number(block, "NUM");
        let named = || Function::from_name(&block.field("OPERATOR")?.value);
        match if opcode == Opcode::Round { Some(Function::Round) } else { named() } {
            Some(function) => self.compute(to, |to| Instruction::Math { function, to, x }),
            None => self.out.number(0.0),
        }
    }

    /// A typed bound stays a text only where its spelling matters, as in `1.0`.
    fn random_bound(&mut self, block: &'p Block, name: &str) -> Slot {
        let slot = self.value(block, name);
        self.observe(Probe::Number(slot));
        let is_plain = |literal: &Value| is_whole(literal) == is_whole(&Value::number(literal.to_number()));
        self.out.constant_in(slot).filter(is_plain).map_or(slot, |literal| self.out.number(literal.to_number()))
    }

    fn text_reporter(&mut self, block: &'p Block, opcode: Opcode, to: Option<Slot>) -> Slot {
        match opcode {
            Opcode::LetterOf => {
                let (position, text) = (self.number(block, "LETTER"), self.value(block, "STRING"));
                self.observe(Probe::LetterPosition { position, text });
                self.compute(to, |to| Instruction::Letter { to, position, text })
            }
            Opcode::Length => {
                let text = self.value(block, "STRING");
                self.compute(to, |to| Instruction::Length { to, text })
            }
            _ => {
                let (text, part) = (self.value(block, "STRING1"), self.value(block, "STRING2"));
                self.compute(to, |to| Instruction::Contains { to, text, part })
            }
        }
    }

    pub(super) fn list_reporter(&mut self, block: &'p Block, opcode: Opcode, to: Option<Slot>) -> Slot {
        let list = self.list(block);
        match opcode {
            Opcode::ListContents => self.compute(to, |to| Instruction::ListText { to, list }),
            Opcode::ListLength => self.compute(to, |to| Instruction::ListLength { to, list }),
            Opcode::Item => {
                let position = self.position(block, list, false);
                self.compute(to, |to| Instruction::Item { to, list, position })
            }
            Opcode::ItemNumber => {
                let item = self.comparable(block, "ITEM");
                self.compute(to, |to| Instruction::ItemNumber { to, list, item })
            }
            _ => {
                let (a, b) = (self.out.number(0.0), self.list_reporter(block, Opcode::ItemNumber, None));
                self.compute(to, |to| Instruction::Logic { operator: Logic::Less, to, a, b })
            }
        }
    }
}
