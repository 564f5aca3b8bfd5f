//! Scripts, custom blocks, and the stacks that they are made of.

use std::slice::SliceIndex;

use serde::Serialize;

use crate::{Block, Input, Shape, Target, Walk, wire};

view! {
    /// What lies in one piece in the editor: a hat or `define` with its blocks, a loose stack, or a lone reporter.
    Script of scripts: wire::Script
}

impl<'a> Script<'a> {
    pub fn target(self) -> Target<'a> {
        Target::new(self.input, self.record().target)
    }

    /// Its blocks from top to bottom, the hat included.
    pub fn blocks(self) -> Stack<'a> {
        Stack::new(self.input, &self.record().blocks)
    }

    /// Its first block, hat or not.
    pub fn top(self) -> Block<'a> {
        Block::new(self.input, self.record().blocks[0])
    }

    /// Its event hat or `define`. A loose stack has none.
    pub fn hat(self) -> Option<Block<'a>> {
        Some(self.top()).filter(|top| top.shape() == Shape::Hat)
    }

    /// Its blocks without the hat.
    pub fn body(self) -> Stack<'a> {
        self.hat().map_or_else(|| self.blocks(), Block::following)
    }

    /// What it defines, if it starts with `define`.
    pub fn custom_block(self) -> Option<CustomBlock<'a>> {
        self.hat()?.custom_block()
    }

    /// Every block in it.
    pub fn walk(self) -> Walk<'a> {
        self.blocks().walk()
    }
}

view! {
    /// A block made with "Make a Block". Only its own target can call it.
    CustomBlock of custom_blocks: wire::CustomBlock
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    pub name: String,
    pub is_boolean: bool,
}

impl<'a> CustomBlock<'a> {
    /// Its words, with `%s`, `%n` or `%b` for each parameter.
    pub fn signature(self) -> &'a str {
        self.script().top().signature().unwrap_or_default()
    }

    pub fn parameters(self) -> &'a [Parameter] {
        &self.record().parameters
    }

    /// Whether it runs without screen refresh.
    pub fn is_warp(self) -> bool {
        self.record().warp
    }

    /// Its `define` and the blocks below.
    pub fn script(self) -> Script<'a> {
        Script::new(self.input, self.record().script)
    }

    pub fn body(self) -> Stack<'a> {
        self.script().body()
    }
}

/// Blocks that follow one another, or none.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    input: &'a Input,
    indices: &'a [usize],
}

impl<'a> Stack<'a> {
    pub(crate) fn new(input: &'a Input, indices: &'a [usize]) -> Self {
        Self { input, indices }
    }

    pub fn len(self) -> usize {
        self.indices.len()
    }

    pub fn is_empty(self) -> bool {
        self.indices.is_empty()
    }

    pub fn get(self, position: usize) -> Option<Block<'a>> {
        self.indices.get(position).map(|&index| Block::new(self.input, index))
    }

    pub fn first(self) -> Option<Block<'a>> {
        self.get(0)
    }

    pub fn last(self) -> Option<Block<'a>> {
        self.iter().next_back()
    }

    /// From top to bottom, without the blocks inside them.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Block<'a>> + ExactSizeIterator + Clone {
        self.indices.iter().map(move |&index| Block::new(self.input, index))
    }

    /// A part of it, such as `2..5`. A range that doesn't fit gives an empty stack.
    pub fn slice(self, positions: impl SliceIndex<[usize], Output = [usize]>) -> Self {
        Self::new(self.input, self.indices.get(positions).unwrap_or_default())
    }

    /// Its blocks, and all blocks inside them.
    pub fn walk(self) -> Walk<'a> {
        let ends = self.first().zip(self.last());
        Walk::new(self.input, ends.map_or(0..0, |(first, last)| first.index()..last.place().end))
    }
}

impl std::fmt::Debug for Stack<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
