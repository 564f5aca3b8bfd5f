//! Messages, clones and backdrops: one side is there, and the other is missing.

use std::collections::HashSet;

use greenflag_sdk::{Block, Category, Script, Signal, Target, opcode};

use crate::check::{Check, Finding, comment};
use crate::facts::Facts;

pub(crate) static MESSAGE_NEVER_SENT: Check = Check::new(
    comment!(
        "message_never_sent",
        Actionable,
        "Broadcast this message where the script should start, or delete the script. No block sends the message, \
         so the script never runs."
    ),
    "Nothing broadcasts the message of a non-empty `when I receive` script.",
    |facts| never_started(facts, opcode::WHEN_RECEIVED),
)
.explaining_dead_code();

pub(crate) static CLONE_NEVER_CREATED: Check = Check::new(
    comment!(
        "clone_never_created",
        Actionable,
        "Add a `create clone of` block for this sprite, or start this script with another hat block. Nothing makes \
         a clone of the sprite, so the script never runs."
    ),
    "Nothing clones a sprite that has a non-empty `when I start as a clone` script.",
    |facts| never_started(facts, opcode::WHEN_CLONED),
)
.explaining_dead_code();

pub(crate) static BACKDROP_NEVER_SWITCHED: Check = Check::new(
    comment!(
        "backdrop_never_switched",
        Actionable,
        "Add a `switch backdrop to` block for this backdrop, or start this script with another hat block. No block \
         switches to the backdrop, so the script never runs."
    ),
    "Nothing switches to the backdrop of a non-empty `when backdrop switches to` script. Exempt: the project has a \
     next, previous, random or computed switch.",
    |facts| never_started(facts, opcode::WHEN_BACKDROP_SWITCHES),
)
.explaining_dead_code()
.about_the_stage();

/// The non-empty scripts under such a hat that wait for a signal which no block sends.
fn never_started<'a>(facts: &Facts<'a>, hat: &'static str) -> Vec<Finding<'a>> {
    let scripts = facts.scripts_under(hat).filter(|script| !script.body().is_empty());
    scripts.filter(|&script| facts.triggers.never_start(script)).map(Finding::script).collect()
}

pub(crate) static MESSAGE_NEVER_RECEIVED: Check = Check::new(
    comment!(
        "message_never_received",
        Actionable,
        "Add a `when I receive` script for this message, or remove the broadcast. No script is listening for it, \
         so sending it does nothing."
    ),
    "A fixed message is broadcast, and has no `when I receive` hat, not even an empty one.",
    |facts| {
        let hats = facts.scripts_under(opcode::WHEN_RECEIVED);
        let received: HashSet<_> = hats.filter_map(|script| script.top().message()).collect();
        let is_unheard = |block: &Block<'_>| block.message().is_some_and(|message| !received.contains(&message));
        facts.input.blocks().filter(is_unheard).map(Finding::at).collect()
    },
);

pub(crate) static CLONE_WITHOUT_SCRIPT: Check = Check::new(
    comment!(
        "clone_without_script",
        Informative,
        "Give \"%{name}\" a `when I start as a clone` script, if its clones should do something. Without one, each \
         clone stays where it was made."
    ),
    "A sprite is cloned, and has no hat that clones answer (clone start, click, key, message or backdrop). \
     Exempt: scenery, where the sprite has a motion or looks statement that can set its clones apart, and no \
     `delete this clone`.",
    |facts| {
        let answering = facts.input.scripts().filter(|script| is_answered_by_clones(script.top()));
        let active: HashSet<_> = answering.map(Script::target).collect();
        let scenery: HashSet<_> = facts.input.sprites().filter(|&sprite| is_scenery(sprite)).collect();
        let clonings = facts.all(opcode::CREATE_CLONE).filter_map(|block| Some((block, block.named_target()?)));
        clonings
            .filter(|(_, sprite)| !sprite.is_stage() && !active.contains(sprite) && !scenery.contains(sprite))
            .map(|(block, sprite)| Finding::at(block).with("name", sprite.name()))
            .collect()
    },
);

/// Whether its clones can be meant as still copies. A `delete this clone` shows that they were meant to run something.
fn is_scenery(sprite: Target<'_>) -> bool {
    let arranges = |block: Block<'_>| {
        block.is_statement() && !block.is_speech() && matches!(block.category(), Category::Motion | Category::Looks)
    };
    sprite.blocks().any(arranges) && !sprite.blocks().any(|block| block.is(opcode::DELETE_CLONE))
}

pub(super) fn is_answered_by_clones(hat: Block<'_>) -> bool {
    hat.awaits().is_some() || matches!(hat.opcode(), opcode::WHEN_SPRITE_CLICKED | opcode::WHEN_KEY_PRESSED)
}

pub(crate) static RECURSIVE_CLONING: Check = Check::new(
    comment!(
        "recursive_cloning",
        Actionable,
        "Move this `create clone of` block to another script, or put an `if` around it. Every new clone makes \
         another, until Scratch reaches its limit of 300 and can make no more."
    ),
    "A `when I start as a clone` script clones its own sprite outside any C-block. Exempt: the script contains a \
     stop or `delete this clone`.",
    |facts| {
        let scripts = facts.scripts_under(opcode::WHEN_CLONED);
        scripts
            .filter(|script| !facts.stops.any_among(&script.walk()))
            .flat_map(|script| script.body().iter())
            .filter(|block| block.sends() == Some(Signal::Clone(Some(block.target()))))
            .map(|block| Finding::at(block).showing(block.script()))
            .collect()
    },
);
