//! The few lines of scratchblocks text that a comment shows.

use std::cell::RefCell;
use std::collections::HashMap;

use greenflag_project::{Block, BlockId};

/// Blocks, each on a line of its own.
const BLOCKS: usize = 12;
/// With each `else`, `end` and `...`. Only an unknown block with very many mouths needs more.
const LINES: usize = 6 * BLOCKS;
const WIDTH: usize = 100;
const REMEMBERED: usize = 1_000;

/// The latest excerpts. A block takes as long to print as it has slots, and may be shown once for each of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Excerpts(RefCell<HashMap<(BlockId, usize), String>>);

impl Excerpts {
    /// Of one or more blocks that follow one another.
    pub(super) fn of(&self, blocks: &[Block]) -> String {
        let mut latest = self.0.borrow_mut();
        if latest.len() >= REMEMBERED {
            latest.clear();
        }
        latest.entry((blocks[0].id, blocks.len())).or_insert_with(|| print(blocks)).clone()
    }
}

fn print(blocks: &[Block]) -> String {
    let text = Block::excerpt_of_stack(blocks, BLOCKS, WIDTH);
    match text.match_indices('\n').nth(LINES) {
        Some((end, _)) => format!("{}\n...", &text[..end]),
        None => text,
    }
}
