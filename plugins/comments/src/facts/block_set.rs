//! Blocks of one kind, to be looked for inside others without walking those again.

use greenflag_sdk::{Block, Input, Walk};

/// Blocks in reading order.
#[derive(Clone, Default)]
pub(crate) struct BlockSet<'a>(Vec<Block<'a>>);

impl<'a> BlockSet<'a> {
    pub(crate) fn new(input: &'a Input, is_member: impl Fn(Block<'a>) -> bool) -> Self {
        Self(input.blocks().filter(|&block| is_member(block)).collect())
    }

    /// Adds a block that comes after all the others.
    pub(super) fn push(&mut self, block: Block<'a>) {
        self.0.push(block);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn contains(&self, block: Block<'a>) -> bool {
        self.0.binary_search(&block).is_ok()
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = Block<'a>> + Clone {
        self.0.iter().copied()
    }

    /// Those that the walk would visit.
    pub(crate) fn among(&self, walk: &Walk<'a>) -> &[Block<'a>] {
        let first_from = |index| self.0.partition_point(|block| block.index() < index);
        let indices = walk.indices();
        &self.0[first_from(indices.start)..first_from(indices.end)]
    }

    pub(crate) fn any_among(&self, walk: &Walk<'a>) -> bool {
        !self.among(walk).is_empty()
    }
}
