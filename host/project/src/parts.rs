//! A block as it is read: its words and slots, in order.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::menus::Menu;
use crate::signature::{self, Piece};
use crate::table::{Slot, SlotKind};
use crate::{Block, BlockKind, Call, Definition, Input, Opcode, ParameterKind, Scalar};

/// One word or slot of a block. [`Block::parts`] gives them in reading order.
#[derive(Clone, Debug, PartialEq)]
pub enum Part<'a> {
    /// Words of Scratch's own, such as `move` or `else`.
    Words(&'static str),
    /// Words that the project chose: the name of a variable, list or parameter, or a word of a custom block.
    Name(Cow<'a, str>),
    /// A typed value. An empty slot holds the empty text.
    Literal(&'a Scalar, LiteralKind),
    /// A menu, showing what the editor shows: `mouse-pointer`, not `_mouse_`.
    Menu { label: &'a str, takes_reporters: bool },
    /// A six-sided slot with nothing in it.
    EmptyCondition,
    /// A block in a slot.
    Reporter(&'a Block),
    /// A parameter in a `define` hat.
    Parameter { name: &'a str, kind: ParameterKind },
    /// A mouth of a C-block. Mouths come last, with `Words("else")` between two.
    Branch(&'a [Block]),
}

/// What a slot is meant for, whatever it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralKind {
    Number,
    Text,
    Color,
}

/// The names of a C-block's mouths.
pub(crate) const BRANCHES: [&str; 2] = ["SUBSTACK", "SUBSTACK2"];

static BLANK: Scalar = Scalar::Text(String::new());

impl Block {
    /// Its words and slots in reading order: all that is needed to print or draw it.
    pub fn parts(&self) -> Vec<Part<'_>> {
        match &self.kind {
            BlockKind::Builtin(opcode) => self.builtin_parts(*opcode),
            BlockKind::Define(definition) => definition_parts(definition),
            BlockKind::Call(call) => self.call_parts(call),
            BlockKind::Unknown(opcode) => self.unknown_parts(opcode),
            BlockKind::Missing => vec![Part::Words("missing block")],
        }
    }

    fn builtin_parts(&self, opcode: Opcode) -> Vec<Part<'_>> {
        let mut slots = opcode.slots().iter();
        if opcode.words() == "_" {
            return slots.map(|slot| Part::Name(self.choice(slot.name).into())).collect();
        }
        let mut parts = Vec::with_capacity(2 * slots.len() + 1);
        for words in opcode.words().split('_').map(str::trim) {
            parts.extend((!words.is_empty()).then_some(Part::Words(words)));
            parts.extend(slots.next().map(|slot| self.slot_part(opcode, *slot)));
        }
        parts.extend(slots.flat_map(|slot| [Part::Words("else"), self.slot_part(opcode, *slot)]));
        parts
    }

    fn slot_part(&self, opcode: Opcode, slot: Slot) -> Part<'_> {
        let menu = |value, takes_reporters| {
            let label = Menu::of(opcode, slot).label(value).unwrap_or(value);
            Part::Menu { label, takes_reporters }
        };
        match (slot.kind, self.input(slot.name)) {
            (SlotKind::Branch, _) => Part::Branch(self.stack(slot.name)),
            (kind, _) if kind.is_field() => menu(self.choice(slot.name), false),
            (_, Some(Input::Menu(field))) => menu(&field.value, true),
            (kind, input) => input_part(input, kind),
        }
    }

    fn call_parts(&self, call: &'_ Call) -> Vec<Part<'_>> {
        let inputs: HashMap<&str, &Input> = self.inputs.iter().map(|(id, input)| (id.as_ref(), input)).collect();
        let mut arguments = call.parameter_ids.iter().map(|id| inputs.get(id.as_str()).copied());
        let part = |piece| match piece {
            Piece::Word(word) => Part::Name(Cow::Owned(word.into_owned())),
            Piece::Slot(kind) => input_part(arguments.next().flatten(), kind.slot_kind()),
        };
        signature::split(&call.signature).into_iter().map(part).collect()
    }

    /// With no words to go by, it shows its opcode, and each slot after its name.
    fn unknown_parts<'a>(&'a self, opcode: &'a str) -> Vec<Part<'a>> {
        let mut parts = vec![Part::Name(opcode.into())];
        for (name, field) in &self.fields {
            let menu = Part::Menu { label: &field.value, takes_reporters: false };
            parts.extend([Part::Name(format!("{name}:").into()), menu]);
        }
        for (name, input) in self.inputs.iter().filter(|(_, input)| !matches!(input, Input::Stack(_))) {
            parts.extend([Part::Name(format!("{name}:").into()), input_part(Some(input), SlotKind::Text)]);
        }
        let [first, second] = BRANCHES.map(|name| self.stack(name));
        if !second.is_empty() {
            parts.extend([Part::Branch(first), Part::Words("else"), Part::Branch(second)]);
        } else if !first.is_empty() {
            parts.push(Part::Branch(first));
        }
        parts
    }

    /// The value of a fixed menu, or the empty text if a damaged file lacks it.
    pub(crate) fn choice(&self, name: &str) -> &str {
        self.field(name).map_or("", |field| &field.value)
    }
}

fn definition_parts(definition: &Definition) -> Vec<Part<'_>> {
    let mut names = definition.parameters.iter().map(|parameter| parameter.name.as_str());
    let part = |piece| match piece {
        Piece::Word(word) => Part::Name(word),
        Piece::Slot(kind) => Part::Parameter { name: names.next().unwrap_or_default(), kind },
    };
    std::iter::once(Part::Words("define"))
        .chain(signature::split(&definition.signature).into_iter().map(part))
        .collect()
}

fn input_part(input: Option<&Input>, slot: SlotKind) -> Part<'_> {
    let kind = match slot {
        SlotKind::Color => LiteralKind::Color,
        _ if slot.is_number() => LiteralKind::Number,
        _ => LiteralKind::Text,
    };
    match input {
        Some(Input::Reporter(block)) => Part::Reporter(block),
        Some(Input::Literal(value)) => Part::Literal(value, kind),
        Some(Input::Menu(field)) => Part::Menu { label: &field.value, takes_reporters: true },
        _ if slot == SlotKind::Condition => Part::EmptyCondition,
        _ => Part::Literal(&BLANK, kind),
    }
}
