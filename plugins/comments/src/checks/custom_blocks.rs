//! Definitions of custom blocks, and calls to them.

use std::collections::HashSet;

use greenflag_sdk::{Block, Exits, Script, Stack, opcode};

use super::headings::headings;
use crate::check::{Check, Finding, comment};
use crate::facts::{BlockSet, Facts, grouped};

pub(crate) static UNDEFINED_CUSTOM_BLOCK: Check = Check::new(
    comment!(
        "undefined_custom_block",
        Essential,
        "Give this custom block a `define` script in the same sprite, or remove the block. Without one it does \
         nothing. A sprite cannot use another sprite's custom blocks."
    ),
    "A call has no definition in the same target.",
    |facts| facts.all(opcode::CALL).filter(|call| call.callee().is_none()).map(Finding::at).collect(),
);

pub(crate) static DUPLICATE_CUSTOM_BLOCK: Check = Check::new(
    comment!(
        "duplicate_custom_block",
        Actionable,
        "Rename or delete one of the custom blocks that look like this one. Scratch cannot tell them apart, so \
         only one of them ever runs."
    ),
    "A non-empty definition has the same words and kinds of slots as another in its target.",
    |facts| {
        let namesakes = grouped(facts.input.custom_blocks().map(|custom_block| {
            let script = custom_block.script();
            ((script.target(), custom_block.signature().replace("%n", "%s")), script)
        }));
        let scripts = namesakes.into_iter().filter(|scripts| scripts.len() > 1).flatten();
        scripts.filter(|script| !script.body().is_empty()).map(Finding::script).collect()
    },
)
.explaining_dead_code();

pub(crate) static UNUSED_CUSTOM_BLOCK: Check = Check::new(
    comment!(
        "unused_custom_block",
        Actionable,
        "Use this custom block in a script, or delete it. The blocks under `define` only run when another script \
         uses the custom block, and none does."
    ),
    "Nothing in its target calls a definition, apart from itself. Exempt: headings, as for `empty_custom_block`.",
    |facts| {
        let unused = facts.scripts_under(opcode::DEFINE).filter(|&script| facts.triggers.never_start(script));
        let headings = headings(facts);
        unused.filter(|script| !headings.contains(script)).map(Finding::script).collect()
    },
)
.explaining_dead_code();

pub(crate) static CALL_NEVER_RETURNS: Check = Check::new(
    comment!(
        "call_never_returns",
        Actionable,
        "Move the blocks that come after this custom block, or let the custom block finish. It always reaches a \
         `forever` loop or `stop all`, so the blocks after it never run."
    ),
    "Blocks follow a call whose definition reaches `forever` or `stop all` on every path. Exempt: it contains \
     `stop this script`.",
    |facts| {
        let returns = BlockSet::new(facts.input, |block| block.is_stop("this script"));
        let never_returns = |call: &Block<'_>| {
            !facts.flow.exits(*call).may(Exits::ONWARD)
                && call.callee().is_some_and(|callee| !returns.any_among(&callee.walk()))
        };
        let followed = facts.all(opcode::CALL).filter(|call| call.next().is_some());
        followed.filter(never_returns).map(Finding::with_next).collect()
    },
);

pub(crate) static ENDLESS_RECURSION: Check = Check::new(
    comment!(
        "endless_recursion",
        Essential,
        "Give this custom block a way to finish: put an `if` around the place where it starts again, so that the \
         simplest case skips it. At the moment it starts itself again every time, without end."
    ),
    "A custom block calls itself on every path, directly or through others that all do the same. Exempt: a stop or \
     `delete this clone`, even a conditional one, comes before the call.",
    |facts| {
        let calls = facts.flow.calls();
        let is_own_call = |call: Block<'_>| call.callee() == Some(call.script());
        let mut endless = HashSet::new();
        for group in calls.groups() {
            let is_circle = group.iter().all(|&script| always_reaches(facts, script, |call| calls.is_recursive(call)));
            let members = group.iter().copied();
            endless.extend(members.filter(|&script| is_circle || always_reaches(facts, script, is_own_call)));
        }
        facts.input.scripts().filter(|script| endless.contains(script)).map(Finding::script).collect()
    },
);

/// Whether every path through a script comes to such a block, with no stop before it.
pub(super) fn always_reaches<'a>(facts: &Facts<'a>, script: Script<'a>, is_goal: impl Fn(Block<'a>) -> bool) -> bool {
    if !script.walk().any(&is_goal) {
        return false;
    }
    // The blocks from which that holds.
    let mut starts = HashSet::new();
    for block in script.walk().rev() {
        let reaches = |stack: Stack<'a>| stack.first().is_some_and(|top| starts.contains(&top));
        let is_entered = block.is(opcode::IF_ELSE) || block.always_enters_body();
        let exits = facts.flow.exits(block);
        if is_goal(block)
            || is_entered && block.branches().all(reaches)
            || exits.may(Exits::ONWARD) && !exits.may_stop() && reaches(block.following())
        {
            starts.insert(block);
        }
    }
    starts.contains(&script.top())
}
