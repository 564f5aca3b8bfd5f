//! `ask` and `answer`.

use std::collections::HashSet;

use greenflag_sdk::{Block, Exits, Script, Slot, Stack, opcode};

use super::custom_blocks::always_reaches;
use crate::check::{Check, Finding, comment};
use crate::facts::{BlockSet, Facts};

pub(crate) static ANSWER_WITHOUT_ASK: Check = Check::new(
    comment!(
        "answer_without_ask",
        Essential,
        "Add an `ask and wait` block before `answer` is used. The project never asks a question, so `answer` \
         stays empty."
    ),
    "`answer` is read, and the project has no `ask`.",
    |facts| match facts.all(opcode::ASK).next() {
        Some(_) => Vec::new(),
        None => facts.all(opcode::ANSWER).map(Finding::at).collect(),
    },
);

pub(crate) static ANSWER_OVERWRITTEN: Check = Check::new(
    comment!(
        "answer_overwritten",
        Actionable,
        "Save `answer` in a variable straight after this question. `answer` only holds the newest reply, and the \
         next `ask` replaces this one before anything has used it."
    ),
    "On every path, another `ask` follows an `ask` before `answer` is read. Exempt: another script reads `answer`.",
    |facts| {
        let answers = BlockSet::new(facts.input, |block| block.is(opcode::ANSWER) && !block.script().is_loose());
        let readers = [answers.iter().next(), answers.iter().next_back()].map(|answer| answer.map(Block::script));
        let is_only_reader = |script: &Script<'_>| readers.iter().flatten().all(|reader| reader == script);
        let (scripts, asks) = (facts.input.scripts().filter(is_only_reader), asking_blocks(facts));
        scripts.flat_map(|script| overwritten_asks(facts, &asks, &answers, script)).map(Finding::at).collect()
    },
);

/// Each `ask`, and each call of a definition that asks on every path and cannot lead back to the caller.
fn asking_blocks<'a>(facts: &Facts<'a>) -> BlockSet<'a> {
    let calls = facts.flow.calls();
    let asks = |askers: &HashSet<Script<'a>>, block: Block<'a>| {
        block.is(opcode::ASK)
            || block.callee().is_some_and(|callee| askers.contains(&callee) && !calls.is_recursive(block))
    };
    let mut askers = HashSet::new();
    for &script in calls.groups().iter().flatten().filter(|script| script.custom_block().is_some()) {
        if always_reaches(facts, script, |block| asks(&askers, block)) {
            askers.insert(script);
        }
    }
    BlockSet::new(facts.input, |block| asks(&askers, block))
}

/// What some code does with the answer that it starts with. Of two paths, the one with the greater variant decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum AnswerUse {
    /// Every path asks again first.
    Overwritten,
    /// Some path goes on with it untouched, and none reads it.
    Untouched,
    /// Some path reads it, or ends without asking.
    Kept,
}

impl AnswerUse {
    fn then(self, later: Self) -> Self {
        if self == Self::Untouched { later } else { self }
    }
}

fn overwritten_asks<'a>(
    facts: &Facts<'a>,
    asks: &BlockSet<'a>,
    answers: &BlockSet<'a>,
    script: Script<'a>,
) -> Vec<Block<'a>> {
    let own_asks = asks.among(&script.walk());
    if own_asks.len() < 2 {
        return Vec::new();
    }
    let at = |block: Block<'a>| block.index() - script.top().index();
    let reads = |block: Block<'a>| block.slots().filter_map(Slot::reporter).any(|it| answers.any_among(&it.walk()));

    // What each block and those below it do with an answer.
    let mut onwards = vec![AnswerUse::Untouched; script.walk().len()];
    let of_stack =
        |onwards: &[AnswerUse], stack: Stack<'a>| stack.first().map_or(AnswerUse::Untouched, |top| onwards[at(top)]);
    for block in script.walk().rev().filter(|block| block.is_statement()) {
        let inside = block.branches().map(|branch| of_stack(&onwards, branch)).max().unwrap_or(AnswerUse::Untouched);
        let is_entered = block.is(opcode::IF_ELSE) || block.always_enters_body();
        let answer_use = match block {
            _ if reads(block) => AnswerUse::Kept,
            _ if asks.contains(block) => AnswerUse::Overwritten,
            _ if is_entered => inside,
            _ => inside.max(AnswerUse::Untouched),
        };
        let goes_on = facts.flow.exits(block).may(Exits::ONWARD);
        onwards[at(block)] =
            answer_use.then(if goes_on { of_stack(&onwards, block.following()) } else { AnswerUse::Kept });
    }

    // What the code after each block does with an answer.
    let mut after = vec![AnswerUse::Kept; onwards.len()];
    for block in script.walk().filter(|block| block.is_statement()) {
        let at_bottom = block.parent().map_or(AnswerUse::Kept, |parent| {
            let again = of_stack(&onwards, parent.body());
            match parent.opcode() {
                opcode::FOREVER => again.then(AnswerUse::Kept),
                _ if !parent.is_loop() => after[at(parent)],
                _ if parent.condition().is_some_and(|it| answers.any_among(&it.walk())) => AnswerUse::Kept,
                _ => again.then(AnswerUse::Overwritten).max(after[at(parent)]),
            }
        });
        after[at(block)] = of_stack(&onwards, block.following()).then(at_bottom);
    }
    own_asks.iter().copied().filter(|&ask| after[at(ask)] == AnswerUse::Overwritten).collect()
}
