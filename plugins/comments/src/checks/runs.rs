//! What ran in the tests, and where the time went.

use std::collections::HashSet;

use greenflag_sdk::Block;

use crate::check::{Check, Finding, comment};
use crate::facts::{Facts, grouped};

pub(crate) static NEVER_EXECUTED: Check = Check::new(
    comment!(
        "never_executed",
        Informative,
        "Check whether these blocks are needed. All the tests pass, and none of them ran this part of the project."
    ),
    "All tests pass, yet a statement that can run did so in none. Only the outermost is reported. Exempt: scripts \
     that the tests never start, or that were still going when a test ended; what is left to chance; checks of the \
     input that only say a message and stop.",
    |facts| {
        if !facts.input.all_tests_pass() {
            return Vec::new();
        }
        let unrun = facts.statements.iter().filter(|&it| it.times_run() == Some(0) && facts.flow.can_run(it));
        unrun
            .filter(|block| block.previous().or(block.parent()).is_some_and(has_run) && !is_input_check(*block))
            .filter(|&block| !may_have_been_next(facts, block))
            .map(|block| Finding::at(block).showing(block.onwards()))
            .collect()
    },
);

fn has_run(block: Block<'_>) -> bool {
    block.times_run() > Some(0)
}

/// Whether more time, another answer or other luck might have led to it.
fn may_have_been_next<'a>(facts: &Facts<'a>, block: Block<'a>) -> bool {
    let is_chancy = |parent: Block<'a>| parent.condition().is_some_and(|it| it.walk().any(Block::is_random));
    facts.is_in_endless_script(block)
        || match block.previous() {
            Some(previous) => !facts.flow.exits(previous).may_stop(),
            None => block.parent().is_some_and(is_chancy),
        }
}

/// Whether it starts a branch that rejects the input.
fn is_input_check(top: Block<'_>) -> bool {
    let starts_branch = top.previous().is_none() && top.parent().is_some_and(Block::is_if);
    let is_error = |text: &str| text.get(.."error".len()).is_some_and(|start| start.eq_ignore_ascii_case("error"));
    let ends = match top.next() {
        Some(next) => next.is_stop("all") || next.is_stop("this script"),
        None => top.literal("MESSAGE").is_some_and(is_error),
    };
    starts_branch && top.is_speech() && ends
}

pub(crate) static FULLY_EXERCISED: Check = Check::new(
    comment!(
        "fully_exercised",
        Celebratory,
        without blocks,
        "Well done! All the tests pass, and every block in the project had a part to play."
    ),
    "All tests pass, every statement ran, and there is no essential or actionable finding.",
    |facts| {
        let all_ran = !facts.statements.is_empty() && facts.statements.iter().all(has_run);
        (all_ran && facts.input.all_tests_pass()).then(Finding::default).into_iter().collect()
    },
);

pub(crate) static SLOW_SCREEN_REFRESH: Check = Check::new(
    comment!(
        "slow_screen_refresh",
        Informative,
        "Take the waiting out of this loop, or move it into a custom block with \"Run without screen refresh\" \
         ticked. A loop that waits, or changes something on the stage, goes round at most 30 times a second. In \
         the test \"%{test}\" that used over half of the time allowed."
    ),
    "A loop that redraws or waits each turn used over half of a test's virtual time. Exempt: exercises about timing, \
     and scripts that go on for ever, such as music.",
    |facts| {
        if facts.settings.about_timing {
            return Vec::new();
        }
        let mut reported = HashSet::new();
        let mut findings = Vec::new();
        for test in facts.input.tests() {
            let waits = test.waits.iter().filter_map(|wait| {
                let place = repeater(facts, facts.input.block(wait.block)?)?;
                Some((place, (place, wait.frames)))
            });
            for waits in grouped(waits) {
                let (place, frames) = (waits[0].0, waits.iter().map(|(_, frames)| frames).sum::<u64>());
                if frames > test.frame_limit / 2 && !facts.is_in_endless_script(place) && reported.insert(place) {
                    findings.push(Finding::at(place).with("test", &test.name));
                }
            }
        }
        findings
    },
);

/// The loop that a wait is in or, if its custom block was called again and again, the wait itself.
fn repeater<'a>(facts: &Facts<'a>, wait: Block<'a>) -> Option<Block<'a>> {
    let repeats = wait.times_run().is_none_or(|times| times > facts.input.tests().len() as u64);
    facts.nesting.loop_at(wait).or((repeats && wait.script().custom_block().is_some()).then_some(wait))
}
