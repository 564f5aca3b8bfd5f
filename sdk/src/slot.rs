//! The inputs and menus of a block.

use serde::{Deserialize, Serialize};

use crate::{Block, Input, Stack, wire};

/// One input, menu or mouth of a [`Block`].
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    input: &'a Input,
    record: &'a wire::Slot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SlotKind {
    /// Takes a typed number or a reporter.
    Number,
    /// Takes typed text, a colour or a reporter.
    Text,
    /// Takes a boolean block.
    Condition,
    /// The mouth of a C-block.
    Branch,
    /// A menu that also takes reporters.
    Menu,
    /// A fixed menu, or the name on a reporter of a variable, list or parameter.
    Field,
    #[default]
    #[serde(other)]
    Other,
}

impl<'a> Slot<'a> {
    pub(crate) fn new(input: &'a Input, record: &'a wire::Slot) -> Self {
        Self { input, record }
    }

    /// Its key in `project.json`. A call's arguments are named `1`, `2` and so on.
    pub fn name(self) -> &'a str {
        &self.record.name
    }

    pub fn kind(self) -> SlotKind {
        self.record.kind
    }

    /// Whether it holds neither a block nor any text.
    pub fn is_empty(self) -> bool {
        self.record.text.is_empty() && self.record.blocks.is_empty()
    }

    /// What is typed or chosen in it, whatever its kind, unless it holds a block.
    pub fn text(self) -> Option<&'a str> {
        self.record.blocks.is_empty().then_some(&self.record.text)
    }

    /// What is typed in a number or text slot that holds no reporter. It may be empty.
    pub fn literal(self) -> Option<&'a str> {
        self.text().filter(|_| matches!(self.kind(), SlotKind::Number | SlotKind::Text))
    }

    /// Its literal, if that is a decimal number.
    pub fn number(self) -> Option<f64> {
        self.literal()?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// What is chosen in a menu that holds no reporter, as `project.json` spells it: `all`, `_myself_`.
    pub fn choice(self) -> Option<&'a str> {
        self.text().filter(|_| matches!(self.kind(), SlotKind::Menu | SlotKind::Field))
    }

    /// The block dropped into it. A branch has none.
    pub fn reporter(self) -> Option<Block<'a>> {
        self.stack().first().filter(|_| self.kind() != SlotKind::Branch)
    }

    /// The blocks directly in it: those of a branch, or one reporter.
    pub fn stack(self) -> Stack<'a> {
        Stack::new(self.input, &self.record.blocks)
    }
}

impl std::fmt::Debug for Slot<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.record.fmt(f)
    }
}
