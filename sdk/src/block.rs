//! Blocks, as a tree.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::input::Place;
use crate::{CustomBlock, Input, Message, Parameter, Script, Slot, SlotKind, Stack, Target, Variable, opcode, wire};

view! {
    /// A block. Menus and typed text are not blocks, but the contents of a [`Slot`].
    ///
    /// Blocks nest up to 500 deep. [`Block::walk`] and [`Block::ancestors`] use no recursion.
    Block of blocks: wire::Block
}

/// A block's outline. A C-block is a `Stack` or `Cap` that has [`Block::branches`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// An event, or `define`.
    Hat,
    Stack,
    /// Nothing fits below it.
    Cap,
    Reporter,
    Boolean,
    /// An unknown extension's block at the top of a script, which may or may not be a hat.
    #[default]
    #[serde(other)]
    Other,
}

/// The palette that a block comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Category {
    Motion,
    Looks,
    Sound,
    Events,
    Control,
    Sensing,
    Operators,
    Variables,
    Lists,
    /// "My Blocks".
    Custom,
    Pen,
    Music,
    #[default]
    #[serde(other)]
    Other,
}

/// What it is.
impl<'a> Block<'a> {
    /// Such as `looks_say`. A variable's reporter is `data_variable`, and a list's `data_listcontents`.
    pub fn opcode(self) -> &'a str {
        &self.record().opcode
    }

    pub fn is(self, opcode: &str) -> bool {
        self.opcode() == opcode
    }

    pub fn shape(self) -> Shape {
        self.record().shape
    }

    pub fn category(self) -> Category {
        self.record().category
    }

    /// Whether it is a step of a script, rather than a hat or a reporter.
    pub fn is_statement(self) -> bool {
        matches!(self.shape(), Shape::Stack | Shape::Cap)
    }

    pub fn is_loop(self) -> bool {
        matches!(
            self.opcode(),
            opcode::REPEAT | opcode::FOREVER | opcode::REPEAT_UNTIL | opcode::WHILE | opcode::FOR_EACH
        )
    }

    /// How often it ran in all tests together, if that is known for certain. A hat counts its starts, and a
    /// `define` its calls.
    pub fn times_run(self) -> Option<u64> {
        self.input.document().times_run.get(self.index).copied()
    }
}

/// What it holds.
impl<'a> Block<'a> {
    /// Its inputs and menus in reading order, empty ones included. A call's are its arguments.
    pub fn slots(self) -> impl DoubleEndedIterator<Item = Slot<'a>> + ExactSizeIterator + Clone {
        self.record().slots.iter().map(move |record| Slot::new(self.input, record))
    }

    /// The slot that `project.json` calls `name`, such as `MESSAGE`.
    pub fn slot(self, name: &str) -> Option<Slot<'a>> {
        self.slots().find(|slot| slot.name() == name)
    }

    /// [`Slot::literal`] of the slot of that name.
    pub fn literal(self, slot: &str) -> Option<&'a str> {
        self.slot(slot)?.literal()
    }

    /// [`Slot::choice`] of the slot of that name.
    pub fn choice(self, slot: &str) -> Option<&'a str> {
        self.slot(slot)?.choice()
    }

    /// [`Slot::reporter`] of the slot of that name.
    pub fn reporter(self, slot: &str) -> Option<Block<'a>> {
        self.slot(slot)?.reporter()
    }

    /// What an `if`, `wait until` or `repeat until` tests, unless its slot is empty.
    pub fn condition(self) -> Option<Block<'a>> {
        self.reporter("CONDITION")
    }

    /// The mouths of a C-block, empty ones included: two for `if else`.
    pub fn branches(self) -> impl DoubleEndedIterator<Item = Stack<'a>> + Clone {
        self.slots().filter(|slot| slot.kind() == SlotKind::Branch).map(Slot::stack)
    }

    /// The first mouth of a C-block. It is empty for any other block.
    pub fn body(self) -> Stack<'a> {
        self.branches().next().unwrap_or(Stack::new(self.input, &[]))
    }

    /// This block, then every block inside it.
    pub fn walk(self) -> Walk<'a> {
        Walk::new(self.input, self.index..self.place().end)
    }

    /// Whether `other` is this block, or anywhere inside it.
    pub fn contains(self, other: Block<'_>) -> bool {
        (self.index..self.place().end).contains(&other.index)
    }
}

/// What it refers to, found as Scratch finds it.
impl<'a> Block<'a> {
    /// The variable or list that it names. `[name] of [sprite]` counts.
    pub fn variable(self) -> Option<Variable<'a>> {
        self.record().variable.map(|index| Variable::new(self.input, index as usize))
    }

    /// The message that it broadcasts or receives, unless a reporter works that out or the project has lost it.
    pub fn message(self) -> Option<Message<'a>> {
        self.record().message.map(|index| Message::new(self.input, index as usize))
    }

    /// The sprite or stage chosen in its menu, as in `create clone of [myself]` or `touching [Cat]`.
    pub fn named_target(self) -> Option<Target<'a>> {
        self.record().named_target.map(|index| Target::new(self.input, index as usize))
    }

    /// The words of a call or a `define`, with `%s`, `%n` or `%b` for each parameter.
    pub fn signature(self) -> Option<&'a str> {
        self.record().signature.as_deref()
    }

    /// What a `define` defines, or what a call runs: its target's first definition with that signature.
    pub fn custom_block(self) -> Option<CustomBlock<'a>> {
        self.record().custom_block.map(|index| CustomBlock::new(self.input, index as usize))
    }

    /// For a parameter's reporter: its place in [`CustomBlock::parameters`] of the `define` above it, if that has
    /// one of its name. Of two with the name, it is the last. The name itself is `choice("VALUE")`.
    pub fn parameter_index(self) -> Option<usize> {
        self.record().parameter.map(|index| index as usize)
    }

    /// The parameter at [`Block::parameter_index`].
    pub fn parameter(self) -> Option<&'a Parameter> {
        self.script().custom_block()?.parameters().get(self.parameter_index()?)
    }
}

/// Where it is.
impl<'a> Block<'a> {
    pub fn script(self) -> Script<'a> {
        Script::new(self.input, self.place().script)
    }

    pub fn target(self) -> Target<'a> {
        self.script().target()
    }

    /// The block in whose slot or mouth it is. The block above it is [`Block::previous`].
    pub fn parent(self) -> Option<Block<'a>> {
        self.place().holder.map(|(parent, _)| Block::new(self.input, parent))
    }

    /// The slot or mouth of its parent that it is in.
    pub fn parent_slot(self) -> Option<Slot<'a>> {
        let (parent, slot) = self.place().holder?;
        Some(Slot::new(self.input, &Block::new(self.input, parent).record().slots[slot]))
    }

    /// Its parent, that one's parent, and so on outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Block<'a>> + Clone {
        std::iter::successors(self.parent(), |block| block.parent())
    }

    /// The block directly above it.
    pub fn previous(self) -> Option<Block<'a>> {
        self.own_stack().get(self.place().position.checked_sub(1)?)
    }

    /// The block directly below it.
    pub fn next(self) -> Option<Block<'a>> {
        self.following().first()
    }

    /// All blocks below it in its stack.
    pub fn following(self) -> Stack<'a> {
        self.own_stack().slice(self.place().position + 1..)
    }

    /// It and all blocks below it in its stack.
    pub fn onwards(self) -> Stack<'a> {
        self.own_stack().slice(self.place().position..)
    }

    fn own_stack(self) -> Stack<'a> {
        self.parent_slot().map_or_else(|| self.script().blocks(), Slot::stack)
    }

    pub(crate) fn place(self) -> Place {
        self.input.place(self.index)
    }
}

/// Visits blocks in reading order: each before those it holds. Reversed, each comes after them.
#[derive(Clone)]
pub struct Walk<'a> {
    input: &'a Input,
    indices: Range<usize>,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(input: &'a Input, indices: Range<usize>) -> Self {
        Self { input, indices }
    }

    /// The [`Block::index`] of each block still to visit.
    pub fn indices(&self) -> Range<usize> {
        self.indices.clone()
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Block<'a>;

    fn next(&mut self) -> Option<Block<'a>> {
        self.indices.next().map(|index| Block::new(self.input, index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for Walk<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.indices.next_back().map(|index| Block::new(self.input, index))
    }
}

impl ExactSizeIterator for Walk<'_> {}
