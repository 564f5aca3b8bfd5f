//! Sprites that a second click of the green flag finds other than the first did.

use std::collections::HashSet;

use greenflag_sdk::{Block, Script, Target, opcode};

use crate::check::{Check, Finding, comment};
use crate::facts::{Facts, NetChange, NetChanges, Starter};

pub(crate) static SPRITE_STATE_NOT_INITIALIZED: Check = Check::new(
    comment!(
        "sprite_state_not_initialized",
        Informative,
        "Set this sprite's %{property} at the start, with a \"%{remedy}\" block. The green flag doesn't put a sprite \
         back as it was, so each run begins with the %{property} that the last one left."
    ),
    "In a project with a green-flag script, a script leaves a sprite with another position, direction, size or \
     costume than it found, and none sets it. Exempt: what only clones change; the position and direction of a \
     sprite that bounces about; a direction that the sprite never moves in, and a costume, unless a block reads it.",
    |facts| {
        if facts.scripts_under(opcode::WHEN_FLAG_CLICKED).all(|script| script.body().is_empty()) {
            return Vec::new();
        }
        let net_changes = NetChanges::new(facts.input, facts.flow.calls());
        let read = facts.all(opcode::PROPERTY_OF).filter_map(|it| Some((it.named_target()?, it.choice("PROPERTY")?)));
        let read = read.collect();
        facts.input.sprites().flat_map(|sprite| unset_properties(facts, &net_changes, &read, sprite)).collect()
    },
)
.about_the_stage();

/// Something about a sprite that stays as it is between runs.
pub(super) struct Property {
    name: &'static str,
    /// The block to suggest.
    remedy: &'static str,
    changes: &'static [&'static str],
    /// The blocks that set it, or show that any start will do.
    excuses: &'static [&'static str],
    is_left_changed: fn(&NetChange) -> bool,
    matters: Matters,
}

/// When it makes a difference how a property starts.
enum Matters {
    Always,
    /// The sprite has one of these blocks, or an `of` block reads one of these choices. Otherwise it is animation.
    IfUsed {
        blocks: &'static [&'static str],
        choices: &'static [&'static str],
    },
}

impl Property {
    pub(super) fn is_changed_by(&self, block: Block<'_>) -> bool {
        self.changes.contains(&block.opcode())
    }
}

pub(super) const POSITION: Property = Property {
    name: "position",
    remedy: "go to x y",
    changes: &[opcode::MOVE_STEPS, opcode::CHANGE_X, opcode::CHANGE_Y],
    excuses: &[
        opcode::GO_TO,
        opcode::GO_TO_XY,
        opcode::GLIDE_TO,
        opcode::GLIDE_TO_XY,
        opcode::SET_X,
        opcode::SET_Y,
        opcode::BOUNCE,
    ],
    is_left_changed: NetChange::moves,
    matters: Matters::Always,
};
pub(super) const DIRECTION: Property = Property {
    name: "direction",
    remedy: "point in direction",
    changes: &[opcode::TURN_RIGHT, opcode::TURN_LEFT],
    excuses: &[opcode::POINT_IN_DIRECTION, opcode::POINT_TOWARDS, opcode::BOUNCE],
    is_left_changed: NetChange::turns,
    matters: Matters::IfUsed { blocks: &[opcode::MOVE_STEPS, opcode::DIRECTION], choices: &["direction"] },
};
const SIZE: Property = Property {
    name: "size",
    remedy: "set size to",
    changes: &[opcode::CHANGE_SIZE],
    excuses: &[opcode::SET_SIZE],
    is_left_changed: NetChange::grows,
    matters: Matters::Always,
};
const COSTUME: Property = Property {
    name: "costume",
    remedy: "switch costume to",
    changes: &[opcode::NEXT_COSTUME],
    excuses: &[opcode::SWITCH_COSTUME],
    is_left_changed: NetChange::changes_costume,
    matters: Matters::IfUsed { blocks: &[opcode::COSTUME], choices: &["costume #", "costume name"] },
};

fn unset_properties<'a>(
    facts: &Facts<'a>,
    net_changes: &NetChanges,
    read: &HashSet<(Target<'a>, &'a str)>,
    sprite: Target<'a>,
) -> Vec<Finding<'a>> {
    let started: Vec<_> = sprite.blocks().filter(|&block| facts.starters.of(block) != Starter::Nothing).collect();
    let has_any = |opcodes: &[&str]| started.iter().any(|block| opcodes.contains(&block.opcode()));
    let matters = |property: &Property| match property.matters {
        Matters::Always => true,
        Matters::IfUsed { blocks, choices } => {
            has_any(blocks) || choices.iter().any(|&choice| read.contains(&(sprite, choice)))
        }
    };
    // The green flag deletes all clones, and with them whatever they changed about themselves.
    let is_original = |script: &Script<'a>| script.has_event() && !script.top().is(opcode::WHEN_CLONED);
    let first_change = |property: &Property| {
        let net_changeing =
            sprite.scripts().filter(is_original).filter(|it| (property.is_left_changed)(net_changes.of(*it)));
        let is_change = |block: &Block<'a>| {
            property.is_changed_by(*block)
                || block.callee().is_some_and(|it| (property.is_left_changed)(net_changes.of(it)))
        };
        facts.best_example(net_changeing.flat_map(Script::walk).filter(is_change))
    };
    [POSITION, DIRECTION, SIZE, COSTUME]
        .iter()
        .filter(|property| !has_any(property.excuses) && matters(property))
        .filter_map(|property| {
            Some(Finding::at(first_change(property)?).with("property", property.name).with("remedy", property.remedy))
        })
        .collect()
}
