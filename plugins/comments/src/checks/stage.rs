//! Moving, looking and sensing.

use std::collections::HashSet;

use greenflag_sdk::{Block, Category, Purpose, opcode};

use super::sprite_state::{DIRECTION, POSITION};
use crate::check::{Check, Finding, comment};
use crate::facts::BlockSet;

pub(crate) static MISSING_RESOURCE: Check = Check::new(
    comment!(
        "missing_resource",
        Actionable,
        "Choose something else in this block's menu. The costume, backdrop or sound that it names isn't there, so \
         the block does nothing. That can happen when one is deleted, or when blocks come from another sprite."
    ),
    "A costume, backdrop or sound menu names one that its owner lacks. Exempt: numbers, and the next, previous and \
     random entries.",
    |facts| facts.input.blocks().filter(|block| block.names_missing_resource()).map(Finding::at).collect(),
);

pub(crate) static SENSING_OUTSIDE_LOOP: Check = Check::new(
    comment!(
        "sensing_outside_loop",
        Actionable,
        "Put this `if` inside a `forever` loop, so that it keeps checking. At the moment it checks only once, \
         and misses whatever happens later."
    ),
    "In a flag or clone-start script, an `if` tests touching, a key, the mouse button or distance, with no loop \
     around it, and no loop, `wait until`, `glide` or `ask` before it.",
    |facts| {
        let waits = BlockSet::new(facts.input, |block| {
            block.is_loop()
                || matches!(block.opcode(), opcode::WAIT_UNTIL | opcode::ASK | opcode::GLIDE_TO | opcode::GLIDE_TO_XY)
        });
        let senses =
            |part: Block<'_>| senses_contact(part) || matches!(part.opcode(), opcode::KEY_PRESSED | opcode::MOUSE_DOWN);
        let scripts = facts.scripts_under(opcode::WHEN_FLAG_CLICKED).chain(facts.scripts_under(opcode::WHEN_CLONED));
        let mut stacks: Vec<_> = scripts.map(greenflag_sdk::Script::body).collect();
        let mut early = HashSet::new();
        while let Some(stack) = stacks.pop() {
            for block in stack.iter() {
                if block.is_if() {
                    early.insert(block);
                    stacks.extend(block.branches());
                }
                if waits.any_among(&block.walk()) {
                    break;
                }
            }
        }
        let tests_senses = |block: &Block<'_>| block.condition().is_some_and(|condition| condition.walk().any(senses));
        facts.input.blocks().filter(|block| early.contains(block) && tests_senses(block)).map(Finding::at).collect()
    },
)
.about_the_stage();

/// Whether it tells what a sprite touches, or how far it is from something.
pub(super) fn senses_contact(block: Block<'_>) -> bool {
    matches!(
        block.opcode(),
        opcode::TOUCHING | opcode::TOUCHING_COLOR | opcode::COLOR_TOUCHING_COLOR | opcode::DISTANCE_TO
    )
}

pub(crate) static STUTTERING_MOVEMENT: Check = Check::new(
    comment!(
        "stuttering_movement",
        Informative,
        "This way of steering works. While a key is held down, `when key pressed` runs once, pauses for half a \
         second, and then repeats. A `forever` loop with `if key pressed?` inside has no such pause."
    ),
    "A key-press script has one or two blocks, of which one is `move`, `turn`, `change x` or `change y`. A learner \
     is told only with the setting `smooth_movement`.",
    |facts| {
        if facts.input.purpose() != Purpose::Lint && !facts.settings.smooth_movement {
            return Vec::new();
        }
        let moves = |block: Block<'_>| POSITION.is_changed_by(block) || DIRECTION.is_changed_by(block);
        let short = facts.scripts_under(opcode::WHEN_KEY_PRESSED).filter(|script| script.body().len() <= 2);
        short.filter(|script| script.body().iter().any(moves)).map(Finding::script).collect()
    },
)
.about_the_stage();

pub(crate) static HIDE_WITHOUT_SHOW: Check = Check::new(
    comment!(
        "hide_without_show",
        Informative,
        "Add a `show` block where this sprite should appear. It stays hidden after `hide`, even when the green \
         flag is clicked again, so nobody can see it move or change."
    ),
    "A sprite has `hide`, no `show`, and other motion or looks statements (those for backdrops aside). Exempt: it \
     draws with the pen, which works while hidden.",
    |facts| {
        let is_for_show = |block: Block<'_>| {
            let is_visible = block.is_statement() && matches!(block.category(), Category::Motion | Category::Looks);
            let is_for_backdrop = matches!(
                block.opcode(),
                opcode::SWITCH_BACKDROP | opcode::SWITCH_BACKDROP_AND_WAIT | opcode::NEXT_BACKDROP
            );
            is_visible && !block.is(opcode::HIDE) && !is_for_backdrop
        };
        let appears = |block: Block<'_>| matches!(block.opcode(), opcode::SHOW | opcode::PEN_DOWN | opcode::STAMP);
        let sprites = facts.input.sprites().filter(|sprite| !sprite.blocks().any(appears));
        sprites
            .filter(|sprite| sprite.blocks().any(is_for_show))
            .filter_map(|sprite| facts.best_example(sprite.blocks().filter(|block| block.is(opcode::HIDE))))
            .map(Finding::with_previous)
            .collect()
    },
)
.about_the_stage();
