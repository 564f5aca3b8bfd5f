//! Stop blocks.

use greenflag_sdk::{Slot, opcode};

use crate::check::{Check, Finding, comment};

pub(crate) static UNREACHABLE_BLOCKS: Check = Check::new(
    comment!(
        "unreachable_blocks",
        Actionable,
        "Move or delete the blocks below this `if else`. Both of its halves end in a `stop` block, so nothing \
         below it ever runs."
    ),
    "Blocks follow an `if else` in which every path ends in a stop.",
    |facts| {
        let followed = facts.all(opcode::IF_ELSE).filter(|block| block.next().is_some());
        followed.filter(|&block| facts.flow.exits(block).always_stops()).map(Finding::with_next).collect()
    },
);

pub(crate) static STOP_AFTER_SAY: Check = Check::new(
    comment!(
        "stop_after_say",
        Actionable,
        "Show this message for a few seconds, or end with `stop this script`. `stop all` clears every speech \
         bubble, so the message is gone before anyone can read it."
    ),
    "An untimed `say` or `think` of something comes directly before `stop all`.",
    |facts| {
        let stopped = facts.neighbours().filter(|(_, next)| next.is_stop("all")).map(|(block, _)| block);
        stopped
            .filter(|block| block.is(opcode::SAY) || block.is(opcode::THINK))
            .filter(|block| !block.slots().all(Slot::is_empty))
            .map(Finding::with_next)
            .collect()
    },
);

pub(crate) static REDUNDANT_STOP: Check = Check::new(
    comment!(
        "redundant_stop",
        Informative,
        "This `stop this script` block can go. A script ends by itself after its last block."
    ),
    "`stop this script` is the last block of a script or definition, outside any C-block.",
    |facts| {
        let last_blocks = facts.input.scripts().filter_map(|script| script.blocks().last());
        last_blocks.filter(|block| block.is_stop("this script")).map(Finding::with_previous).collect()
    },
);
