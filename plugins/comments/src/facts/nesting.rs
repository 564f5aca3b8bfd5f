//! What each block is inside, without climbing through its ancestors.

use greenflag_sdk::{Block, Input};

pub(crate) struct Nesting<'a> {
    loops: Vec<Option<Block<'a>>>,
    statements: Vec<Block<'a>>,
}

impl<'a> Nesting<'a> {
    pub(super) fn new(input: &'a Input) -> Self {
        let mut nesting = Self { loops: Vec::new(), statements: Vec::new() };
        for block in input.blocks() {
            let parent = block.parent();
            let around = parent.and_then(|parent| nesting.loop_at(parent));
            let holder = parent.filter(|_| !block.is_statement()).map(|parent| nesting.statement_of(parent));
            nesting.loops.push(around);
            nesting.statements.push(holder.unwrap_or(block));
        }
        nesting
    }

    /// The innermost loop that holds the block.
    pub(crate) fn loop_around(&self, block: Block<'a>) -> Option<Block<'a>> {
        self.loops[block.index()]
    }

    /// The block if it is a loop, or else the loop around it.
    pub(crate) fn loop_at(&self, block: Block<'a>) -> Option<Block<'a>> {
        if block.is_loop() { Some(block) } else { self.loop_around(block) }
    }

    /// The statement or hat that a reporter is in. For any other block it is the block itself.
    pub(crate) fn statement_of(&self, block: Block<'a>) -> Block<'a> {
        self.statements[block.index()]
    }
}
