//! How tall the editor draws blocks. The sizes are its own, rounded up.

use crate::{Block, Input, Part, Shape};

const ROW: usize = 48;
/// Each reporter around another makes the row this much taller.
const PER_LEVEL: usize = 8;
/// Rows with an icon, such as the pen's, are taller.
const ICON: usize = 8;
const HAT_CURVE: usize = 40;
const EMPTY_MOUTH: usize = 24;
const BELOW_MOUTH: usize = 40;
const GAP: usize = 48;

/// From the top of a script to the top of the next.
pub(super) fn script_height(blocks: &[Block]) -> usize {
    stack_height(blocks) + GAP
}

fn stack_height(blocks: &[Block]) -> usize {
    let guards = blocks.iter().rev().skip(1).filter(|block| block.shape() == Shape::Cap).count();
    blocks.iter().map(height).sum::<usize>() + guards * (ROW + 2 * PER_LEVEL + BELOW_MOUTH)
}

fn height(block: &Block) -> usize {
    let mouths = block.parts().into_iter().map(|part| match part {
        Part::Branch(blocks) => stack_height(blocks).max(EMPTY_MOUTH) + BELOW_MOUTH,
        _ => 0,
    });
    let top = if block.shape() == Shape::Hat { HAT_CURVE } else { 0 };
    top + ROW + PER_LEVEL * levels(block) + icon(block) + mouths.sum::<usize>()
}

fn icon(block: &Block) -> usize {
    if block.opcode().is_some_and(|opcode| opcode.category().is_core()) { 0 } else { ICON }
}

fn levels(block: &Block) -> usize {
    let inner = block.inputs.iter().map(|(_, input)| match input {
        Input::Reporter(inner) => 1 + levels(inner),
        _ => 0,
    });
    inner.max().unwrap_or(0)
}
