//! The same blocks, more than once.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use greenflag_sdk::{Block, Stack};

use crate::check::{Check, Finding, comment};
use crate::facts::{Facts, Identity};

/// Statements in a run that is worth a custom block.
const SHORTEST_RUN: usize = 6;
/// Statements in a unit that is worth a loop.
const SHORTEST_UNIT: usize = 2;
const FEWEST_REPEATS: usize = 3;

pub(crate) static DUPLICATE_SCRIPT: Check = Check::new(
    comment!(
        "duplicate_script",
        Actionable,
        "Delete one copy of this script. Another in the same sprite is exactly the same, so everything in it \
         happens twice."
    ),
    "Two non-empty scripts under an event's hat in one target are identical, hats included.",
    |facts| {
        let mut seen = HashSet::new();
        let scripts = facts.input.scripts().filter(|script| script.has_event());
        scripts
            .filter(|script| facts.size(script.body()) > 0)
            .filter(|script| !seen.insert((script.target(), facts.identities.of_stack(script.blocks()))))
            .map(Finding::script)
            .collect()
    },
);

pub(crate) static DUPLICATE_CODE: Check = Check::new(
    comment!(
        "duplicate_code",
        Actionable,
        "Put these blocks into a custom block, and use that in each place where they are now. The same %{count} \
         blocks appear more than once in this sprite, so every change to them has to be made more than once."
    ),
    "An identical run of at least six statements occurs twice in one target, without overlapping.",
    |facts| {
        let mut first_seen = HashMap::new();
        let mut reported = 0..0;
        let mut findings = Vec::new();
        for block in facts.statements.iter().filter(|&block| facts.matters(block)) {
            let Some(opening) = opening(facts, block) else { continue };
            let original = *first_seen.entry((block.target(), opening)).or_insert(block);
            if reported.contains(&block.index()) {
                continue;
            }
            let copy = common_run(facts, original, block);
            if facts.size(copy) >= SHORTEST_RUN {
                reported = copy.walk().indices();
                findings.push(Finding::at(block).showing(copy).with_number("count", facts.size(copy)));
            }
        }
        findings
    },
);

/// The fewest blocks from this one downwards that make a run, if there are enough.
fn opening<'a>(facts: &Facts<'a>, top: Block<'a>) -> Option<[Identity; SHORTEST_RUN]> {
    let mut opening = [Identity::default(); SHORTEST_RUN];
    let mut size = 0;
    for (identity, block) in opening.iter_mut().zip(top.onwards().iter()) {
        *identity = facts.identities.of(block);
        size += facts.statements.among(&block.walk()).len();
        if size >= SHORTEST_RUN {
            return Some(opening);
        }
    }
    None
}

/// The blocks from `copy` downwards that repeat those from `original` downwards, and come after all of them.
fn common_run<'a>(facts: &Facts<'a>, original: Block<'a>, copy: Block<'a>) -> Stack<'a> {
    let pairs = original.onwards().iter().zip(copy.onwards().iter());
    let same = pairs.take_while(|&(earlier, later)| {
        earlier.walk().indices().end <= copy.index() && facts.identities.of(earlier) == facts.identities.of(later)
    });
    copy.onwards().slice(..same.count())
}

pub(crate) static REPEATED_SEQUENCE: Check = Check::new(
    comment!(
        "repeated_sequence",
        Actionable,
        "Put these blocks into a `repeat` loop. They appear %{count} times in a row, and with a loop one copy is \
         enough."
    ),
    "A unit of at least two statements appears three or more times in a row.",
    |facts| {
        let tops = facts.input.blocks().filter(|block| block.previous().is_none());
        let stacks = tops.map(Block::onwards).filter(|stack| stack.len() >= FEWEST_REPEATS);
        stacks.flat_map(|stack| repetitions(facts, stack)).collect()
    },
);

/// Takes n log n steps: three units in a row always hold two equal ones that start at multiples of their length.
fn repetitions<'a>(facts: &Facts<'a>, stack: Stack<'a>) -> Vec<Finding<'a>> {
    let blocks: Vec<_> = stack.iter().map(|block| facts.identities.of(block)).collect();
    let mut is_reported = vec![false; blocks.len()];
    let mut findings = Vec::new();
    for length in 1..=blocks.len() / FEWEST_REPEATS {
        for start in (0..=blocks.len() - 2 * length).step_by(length) {
            let (unit, next) = (start..start + length, start + length..start + 2 * length);
            if is_reported[start]
                || blocks[unit.clone()] != blocks[next]
                || facts.size(stack.slice(unit)) < SHORTEST_UNIT
            {
                continue;
            }
            let stretch = stretch_around(&blocks, start, length);
            let count = stretch.len() / length;
            if let Some(top) = stack.get(stretch.start).filter(|_| count >= FEWEST_REPEATS) {
                is_reported[stretch].fill(true);
                findings.push(Finding::at(top).showing(top.onwards().slice(..length)).with_number("count", count));
            }
        }
    }
    findings
}

/// The longest stretch around `start` in which the blocks repeat with that period.
fn stretch_around(blocks: &[Identity], start: usize, period: usize) -> Range<usize> {
    let repeats = |&at: &usize| blocks[at] == blocks[at + period];
    let before = (0..start).rev().take_while(repeats).count();
    let after = (start..blocks.len() - period).take_while(repeats).count();
    start - before..start + after + period
}
