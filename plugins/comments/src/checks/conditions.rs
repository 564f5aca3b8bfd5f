//! Conditions that are tested more often, or in more words, than they need.

use greenflag_sdk::{Block, Category, Shape, Slot, opcode};

use crate::check::{Check, Finding, comment};
use crate::facts::{BlockSet, Facts};

pub(crate) static SAME_CONDITION_TWICE: Check = Check::new(
    comment!(
        "same_condition_twice",
        Actionable,
        "Join this `if` and the one below it into one, or check whether the second should test something else. \
         They have the same condition."
    ),
    "Adjacent `if` or `if else` blocks have identical conditions. Exempt: the condition is random, or the first may \
     change it (writes its data, moves a sensing sprite, asks, calls, or broadcasts and waits), or \
     takes time in which a player or another script may.",
    |facts| {
        let hand_overs = BlockSet::new(facts.input, |block| {
            matches!(block.opcode(), opcode::ASK | opcode::CALL | opcode::BROADCAST_AND_WAIT)
        });
        let moves = BlockSet::new(facts.input, |block| {
            let is_visible = matches!(block.category(), Category::Motion | Category::Looks | Category::Pen);
            block.is_statement() && is_visible && !block.is_speech()
        });
        let adjustments = BlockSet::new(facts.input, |block| {
            block.is_statement() && matches!(block.category(), Category::Sensing | Category::Sound | Category::Music)
        });
        let pauses = BlockSet::new(facts.input, takes_time);
        let may_change = |first: Block<'_>, part: Block<'_>| match (part.variable(), part.opcode()) {
            _ if pauses.any_among(&first.walk()) && changes_meanwhile(facts, part) => true,
            (Some(variable), _) => facts.usage[variable].writes.any_among(&first.walk()),
            (_, opcode::TIMER | opcode::VOLUME | opcode::TEMPO) => adjustments.any_among(&first.walk()),
            _ => senses_a_sprite(part) && moves.any_among(&first.walk()),
        };
        let pairs = facts.neighbours().filter(|(first, second)| first.is_if() && second.is_if());
        pairs
            .filter_map(|(first, second)| Some((first, shared_condition(facts, first, second)?)))
            .filter(|(first, _)| !hand_overs.any_among(&first.walk()))
            .filter(|&(first, condition)| !condition.walk().any(|part| may_change(first, part)))
            .map(|(first, _)| Finding::with_next(first))
            .collect()
    },
);

/// Whether other scripts get a turn before it is done.
fn takes_time(block: Block<'_>) -> bool {
    block.is_loop()
        || block.slot("SECS").is_some()
        || matches!(block.opcode(), opcode::WAIT | opcode::WAIT_UNTIL | opcode::PLAY_SOUND_UNTIL_DONE)
}

/// Whether a reporter's value can change while its own script waits.
fn changes_meanwhile<'a>(facts: &Facts<'a>, part: Block<'a>) -> bool {
    match part.variable() {
        Some(variable) => facts.usage[variable].writers.has_another_than(facts.starters.of(part)),
        None => part.category() == Category::Sensing && !part.is(opcode::ANSWER),
    }
}

fn senses_a_sprite(block: Block<'_>) -> bool {
    super::stage::senses_contact(block)
        || block.is(opcode::PROPERTY_OF)
        || matches!(block.category(), Category::Motion | Category::Looks)
}

pub(crate) static CONDITION_ALREADY_TRUE: Check = Check::new(
    comment!(
        "condition_already_true",
        Actionable,
        "Take the blocks out of this `if`, and put them straight after the loop. `repeat until` only ends when its \
         condition is true, so there is no need to test it again."
    ),
    "An `if` or `if else` comes directly after a `repeat until` with an identical condition that isn't random.",
    |facts| {
        let pairs = facts.neighbours().filter(|(first, second)| first.is(opcode::REPEAT_UNTIL) && second.is_if());
        pairs
            .filter(|&(first, second)| shared_condition(facts, first, second).is_some())
            .map(|(_, second)| Finding::with_previous(second))
            .collect()
    },
);

/// The condition that both blocks have, unless it is random.
fn shared_condition<'a>(facts: &Facts<'a>, first: Block<'a>, second: Block<'a>) -> Option<Block<'a>> {
    let (condition, other) = (first.condition()?, second.condition()?);
    let is_shared = facts.identities.of(condition) == facts.identities.of(other);
    (is_shared && !condition.walk().any(Block::is_random)).then_some(condition)
}

pub(crate) static SAME_BODY_TWICE: Check = Check::new(
    comment!(
        "same_body_twice",
        Informative,
        "Try joining these two conditions with `or` in a single `if`. Both `if` blocks do the same thing, which \
         then only has to be there once."
    ),
    "Adjacent plain `if` blocks have identical bodies that do no more when run twice: only untimed `say` or \
     `think`, `show`, `hide`, a stop, or `set` to a literal.",
    |facts| {
        let body = |block: Block<'_>| facts.identities.of_stack(block.body());
        let pairs = facts.neighbours().filter(|(first, second)| first.is(opcode::IF) && second.is(opcode::IF));
        pairs
            .filter(|&(first, second)| !first.body().is_empty() && body(first) == body(second))
            .filter(|(first, _)| first.body().iter().all(is_same_when_repeated))
            .map(|(first, _)| Finding::with_next(first))
            .collect()
    },
);

fn is_same_when_repeated(block: Block<'_>) -> bool {
    matches!(block.opcode(), opcode::SAY | opcode::THINK | opcode::SHOW | opcode::HIDE | opcode::STOP)
        || block.is(opcode::SET_VARIABLE) && block.literal("VALUE").is_some()
}

pub(crate) static BOOLEAN_COMPARED_TO_LITERAL: Check = Check::new(
    comment!(
        "boolean_compared_to_literal",
        Actionable,
        "Use the pointed block by itself, or inside `not` for the opposite. It is already true or false, so the \
         `=` isn't needed."
    ),
    "`=` compares a boolean-shaped block with the literal true, false, 1 or 0.",
    |facts| {
        let is_truth = |text: &str| ["true", "false", "1", "0"].iter().any(|truth| truth.eq_ignore_ascii_case(text));
        facts
            .all(opcode::EQUALS)
            .filter(|block| block.slots().filter_map(Slot::reporter).any(|side| side.shape() == Shape::Boolean))
            .filter(|block| block.slots().filter_map(Slot::literal).any(is_truth))
            .map(Finding::alone)
            .collect()
    },
);
