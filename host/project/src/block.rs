//! Blocks, as a tree.

use std::borrow::Cow;

use crate::signature::{self, Piece};
use crate::table::SlotKind;
use crate::{Extension, Opcode, Scalar, Shape};

/// A block's number within its [`crate::Project`], which assigns it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub id: BlockId,
    pub kind: BlockKind,
    /// Slots that can hold blocks, by name. A call's are named by the ids of its parameters.
    pub inputs: Vec<(Cow<'static, str>, Input)>,
    /// Fixed menus, by name.
    pub fields: Vec<(Cow<'static, str>, Field)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BlockKind {
    /// Any block of the table but the next two.
    Builtin(Opcode),
    Define(Box<Definition>),
    Call(Box<Call>),
    /// An opcode that is not in the table, such as one of `TurboWarp`'s.
    Unknown(Box<str>),
    /// Where a damaged file refers to a block that isn't there. It ends the script.
    Missing,
}

/// What a slot holds. An empty slot has no entry, or is [`Input::Empty`].
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A slot that once held a block. For a call's argument Scratch tells this from no entry.
    Empty,
    /// A typed number, text or colour.
    Literal(Scalar),
    /// The choice in a menu that also takes reporters.
    Menu(Field),
    Reporter(Box<Block>),
    /// The blocks in the mouth of a C-block.
    Stack(Vec<Block>),
}

/// A menu's choice. Variables, lists and messages also have an id, which Scratch tries before the name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub value: String,
    pub id: Option<String>,
}

impl Field {
    /// A choice that has no id.
    pub fn new(value: &str) -> Self {
        Self { value: value.to_owned(), id: None }
    }
}

/// A `define` hat.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// Its words, with `%s`, `%n` or `%b` for each parameter. Calls find it by this.
    pub signature: String,
    pub parameters: Vec<Parameter>,
    /// "Run without screen refresh".
    pub warp: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub id: String,
    pub name: String,
    pub kind: ParameterKind,
    /// The value it gets from a call that has no entry for it.
    pub default: Option<Scalar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Value,
    Boolean,
}

impl ParameterKind {
    /// The kinds of the slots in a signature, in order.
    pub fn all_in(signature: &str) -> impl Iterator<Item = Self> {
        signature::split(signature).into_iter().filter_map(|piece| match piece {
            Piece::Slot(kind) => Some(kind),
            Piece::Word(_) => None,
        })
    }

    /// The slot that a call has for such a parameter.
    pub(crate) fn slot_kind(self) -> SlotKind {
        match self {
            Self::Value => SlotKind::Text,
            Self::Boolean => SlotKind::Condition,
        }
    }

    /// The block that reads such a parameter.
    pub fn reporter(self) -> Opcode {
        match self {
            Self::Value => Opcode::Parameter,
            Self::Boolean => Opcode::BooleanParameter,
        }
    }

    /// The default that the editor gives such a parameter.
    pub fn usual_default(self) -> Scalar {
        match self {
            Self::Value => Scalar::from(""),
            Self::Boolean => Scalar::from("false"),
        }
    }
}

/// A use of a custom block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub signature: String,
    /// The names of its inputs, in the order of the signature's slots.
    pub parameter_ids: Vec<String>,
    /// What it gives, if it is one of `TurboWarp`'s custom reporters.
    pub returns: Option<ParameterKind>,
}

impl Block {
    pub fn new(kind: BlockKind) -> Self {
        Self { id: BlockId::default(), kind, inputs: Vec::new(), fields: Vec::new() }
    }

    /// A variable, list or parameter, as a reporter.
    pub(crate) fn named_reporter(opcode: Opcode, name: Field) -> Self {
        Self { fields: vec![(opcode.slots()[0].name.into(), name)], ..Self::new(BlockKind::Builtin(opcode)) }
    }

    pub fn opcode(&self) -> Option<Opcode> {
        match self.kind {
            BlockKind::Builtin(opcode) => Some(opcode),
            BlockKind::Define(_) => Some(Opcode::Define),
            BlockKind::Call(_) => Some(Opcode::Call),
            BlockKind::Unknown(_) | BlockKind::Missing => None,
        }
    }

    /// The opcode as `project.json` spells it.
    pub fn opcode_name(&self) -> Option<&str> {
        match &self.kind {
            BlockKind::Unknown(name) => Some(name),
            _ => self.opcode().map(Opcode::name),
        }
    }

    /// Its outline as the editor draws it. Blocks that are not in the table count as stack blocks.
    pub fn shape(&self) -> Shape {
        match &self.kind {
            BlockKind::Builtin(Opcode::Stop) if self.choice("STOP_OPTION").starts_with("other scripts") => Shape::Stack,
            BlockKind::Call(call) => call.returns.map_or(Shape::Stack, |kind| kind.reporter().shape()),
            _ => self.opcode().map_or(Shape::Stack, Opcode::shape),
        }
    }

    /// False for a block that a run skips or has only a stand-in value for: an unknown one, an [`Extension`]'s, or a
    /// custom reporter.
    pub fn is_supported(&self) -> bool {
        !matches!(self.kind, BlockKind::Unknown(_)) && self.extension().is_none() && !self.is_custom_reporter()
    }

    pub fn extension(&self) -> Option<Extension> {
        self.opcode()?.extension()
    }

    /// Whether it is a call that gives a value, or the `return` in its definition. Only `TurboWarp` has those.
    pub fn is_custom_reporter(&self) -> bool {
        match &self.kind {
            BlockKind::Call(call) => call.returns.is_some(),
            _ => self.opcode_name() == Some("procedures_return"),
        }
    }

    pub fn definition(&self) -> Option<&Definition> {
        match &self.kind {
            BlockKind::Define(definition) => Some(definition),
            _ => None,
        }
    }

    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|(key, _)| key == name).map(|(_, input)| input)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|(key, _)| key == name).map(|(_, field)| field)
    }

    /// The blocks in one mouth of a C-block: `SUBSTACK` or `SUBSTACK2`.
    pub fn stack(&self, name: &str) -> &[Block] {
        self.input(name).map_or(&[], Input::blocks)
    }

    /// This block, then every block it holds.
    pub fn walk(&self) -> Walk<'_> {
        Walk::over(std::slice::from_ref(self))
    }

    pub(crate) fn number(&mut self, next: &mut u32) {
        self.id = BlockId(*next);
        *next += 1;
        for (_, input) in &mut self.inputs {
            match input {
                Input::Reporter(block) => block.number(next),
                Input::Stack(blocks) => blocks.iter_mut().for_each(|block| block.number(next)),
                Input::Empty | Input::Literal(_) | Input::Menu(_) => {}
            }
        }
    }
}

impl Input {
    /// The blocks directly in this slot.
    pub fn blocks(&self) -> &[Block] {
        match self {
            Self::Reporter(block) => std::slice::from_ref(block),
            Self::Stack(blocks) => blocks,
            Self::Empty | Self::Literal(_) | Self::Menu(_) => &[],
        }
    }
}

/// Visits blocks in the order of their ids: each before those it holds.
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    pending: Vec<std::slice::Iter<'a, Block>>,
}

impl<'a> Walk<'a> {
    pub fn over(blocks: &'a [Block]) -> Self {
        Self { pending: vec![blocks.iter()] }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = &'a Block;

    fn next(&mut self) -> Option<&'a Block> {
        loop {
            if let Some(block) = self.pending.last_mut()?.next() {
                self.pending.extend(block.inputs.iter().rev().map(|(_, input)| input.blocks().iter()));
                return Some(block);
            }
            self.pending.pop();
        }
    }
}
