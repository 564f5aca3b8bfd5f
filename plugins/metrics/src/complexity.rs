//! How tangled the code is that can run.

use greenflag_sdk::{Block, Input, Metric, opcode};

pub(crate) fn of(input: &Input, can_run: &[Block<'_>]) -> [Metric; 3] {
    let (mut paths, mut depths) = (vec![0; input.scripts().len()], vec![0; input.blocks().len()]);
    for &block in can_run {
        let script = block.script();
        paths[script.index()] += usize::from(block == script.top()) + usize::from(is_decision(block));
        // A block comes after the one that holds it.
        let around = block.parent().map_or(0, |parent| depths[parent.index()]);
        depths[block.index()] = around + usize::from(block.is_if() || block.is_loop());
    }
    [
        ("complexity", "Complexity", paths.iter().sum()),
        ("highest_complexity", "Complexity of the most complex script", paths.into_iter().max().unwrap_or(0)),
        ("deepest_nesting", "Deepest nesting", depths.into_iter().max().unwrap_or(0)),
    ]
    .map(|(name, title, count): (_, _, usize)| Metric::new(name, title, count))
}

fn is_decision(block: Block<'_>) -> bool {
    block.is_if() || block.is_loop() || block.is(opcode::WAIT_UNTIL)
}
