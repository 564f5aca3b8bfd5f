//! Slots, mouths and scripts that were left empty.

use greenflag_sdk::{Block, Stack, opcode};

use super::headings::headings;
use crate::check::{Check, Finding, comment};

pub(crate) static EMPTY_WAIT_CONDITION: Check = Check::new(
    comment!(
        "empty_wait_condition",
        Essential,
        "Put a condition into this `wait until` block. An empty slot counts as false, so the script waits here \
         forever."
    ),
    "A `wait until` has an empty slot.",
    |facts| facts.all(opcode::WAIT_UNTIL).filter(|wait| wait.condition().is_none()).map(Finding::at).collect(),
);

pub(crate) static EMPTY_LOOP_CONDITION: Check = Check::new(
    comment!(
        "empty_loop_condition",
        Actionable,
        "Put a condition into this `repeat until` block, to say when it is done. An empty slot counts as false, \
         so the loop never ends. If it isn't meant to end, `forever` says so more clearly."
    ),
    "A `repeat until` has an empty slot, and no stop or `delete this clone` in its body.",
    |facts| {
        let is_endless = |block: &Block<'_>| block.condition().is_none() && !facts.stops.any_among(&block.walk());
        facts.all(opcode::REPEAT_UNTIL).filter(is_endless).map(Finding::at).collect()
    },
);

pub(crate) static EMPTY_CONTROL_BODY: Check = Check::new(
    comment!(
        "empty_control_body",
        Actionable,
        "Fill the empty part of this block, or take it away: only blocks *inside* a loop or an `if` are controlled \
         by it. An `if else` with one empty half can be a plain `if`, and an empty `repeat until` can be a \
         `wait until`."
    ),
    "A loop, an `if`, or either half of an `if else` holds no blocks.",
    |facts| {
        let controls = facts.input.blocks().filter(|block| block.is_loop() || block.is_if());
        controls.filter(|block| block.branches().any(Stack::is_empty)).map(Finding::at).collect()
    },
);

pub(crate) static EMPTY_SCRIPT: Check = Check::new(
    comment!(
        "empty_script",
        Actionable,
        "Add blocks under this hat block, or delete it. With nothing under it, it does nothing."
    ),
    "An event's hat has nothing under it.",
    |facts| {
        let hats = facts.input.scripts().filter(|script| script.top().is_event());
        hats.filter(|script| script.body().is_empty()).map(Finding::script).collect()
    },
)
.explaining_dead_code();

pub(crate) static EMPTY_CUSTOM_BLOCK: Check = Check::new(
    comment!(
        "empty_custom_block",
        Actionable,
        "Add blocks under this `define` block, or delete it. Until then, using the custom block does nothing."
    ),
    "A `define` has nothing under it. Exempt: headings and notes. Those have a name of their own, and are never \
     called, or only with typed words, or are set off by marks or capitals, as in `// setup` and `SETUP`.",
    |facts| {
        let definitions = facts.scripts_under(opcode::DEFINE);
        let headings = headings(facts);
        definitions
            .filter(|script| script.body().is_empty() && !headings.contains(script))
            .map(Finding::script)
            .collect()
    },
);
