//! Solutions that recognise the tests' inputs in place of working anything out.

use std::collections::{HashMap, HashSet};

use greenflag_sdk::{Block, Script, Slot, Test, Variable, opcode};

use crate::check::{Check, Finding, comment};
use crate::facts::Facts;

const FEWEST_TESTS: usize = 3;

pub(crate) static HARD_CODED_ANSWERS: Check = Check::new(
    comment!(
        "hard_coded_answers",
        Actionable,
        "Look for a rule that works for any input, and build that. For %{count} of the tests, the project \
         recognises the exact input and gives a stored answer, so it would not know what to do with a new one."
    ),
    "For three or more tests, and at least half of them, the whole input is matched against a literal or saved item, \
     and the expected output is also one. Off for exercises that are lookups by nature.",
    |facts| {
        let tests = facts.input.tests();
        if tests.len() < FEWEST_TESTS || facts.settings.lookup {
            return Vec::new();
        }
        let keys = keys(facts);
        let literals = running(facts).flat_map(Block::slots).filter_map(Slot::literal);
        let saved = facts.input.variables().filter(|it| !it.is_used_by_tests()).flat_map(Variable::saved);
        let stored: HashSet<_> = literals.chain(saved.map(String::as_str)).map(as_compared).collect();
        let is_stored = |test: &&Test| {
            !test.expected.is_empty() && test.expected.iter().all(|value| stored.contains(&as_compared(value)))
        };
        let matches: Vec<_> = tests.iter().filter(is_stored).filter_map(|test| recogniser(test, &keys)).collect();
        if matches.len() < FEWEST_TESTS || 2 * matches.len() < tests.len() {
            return Vec::new();
        }
        vec![Finding::at(matches[0]).with_number("count", matches.len())]
    },
);

/// Equal for texts that Scratch's `=` finds equal.
fn as_compared(text: &str) -> String {
    text.trim().parse::<f64>().map_or_else(|_| text.to_lowercase(), |number| number.to_string())
}

fn running<'a>(facts: &Facts<'a>) -> impl Iterator<Item = Block<'a>> {
    let blocks = facts.input.blocks().filter(|&block| facts.flow.can_run(block));
    blocks.filter(|&block| facts.nesting.statement_of(block).times_run() != Some(0))
}

/// A block that matches the test's input, if all of that is matched: in one piece, or part by part.
fn recogniser<'a>(test: &Test, keys: &HashMap<String, Block<'a>>) -> Option<Block<'a>> {
    let presets = test.presets.iter().flat_map(|preset| &preset.values);
    let parts: Vec<_> = test.answers.iter().chain(presets).map(String::as_str).filter(|it| !it.is_empty()).collect();
    let find = |text: &str| keys.get(&as_compared(text)).copied();
    let first = parts.first()?;
    let whole = ["", " ", ",", ", "].into_iter().find_map(|between| find(&parts.join(between)));
    whole.or_else(|| find(first).filter(|_| parts.iter().all(|part| find(part).is_some())))
}

/// The fixed texts that the input is matched against, each with a block that does so.
fn keys<'a>(facts: &Facts<'a>) -> HashMap<String, Block<'a>> {
    let carriers = carriers(facts);
    let carries = |slot: Slot<'a>| slot.reporter().is_some_and(|it| carriers.contains(&InputHolder::Reporter(it)));
    let mut keys = HashMap::new();
    let mut tables = Vec::new();
    for block in running(facts).filter(|block| block.slots().any(carries)) {
        let others = block.slots().filter(|&slot| !carries(slot));
        let table = match block.opcode() {
            opcode::ITEM_NUMBER | opcode::LIST_CONTAINS => block.variable(),
            opcode::EQUALS => {
                for literal in others.clone().filter_map(Slot::literal) {
                    keys.entry(as_compared(literal)).or_insert(block);
                }
                others.filter_map(Slot::reporter).find(|side| side.is(opcode::ITEM)).and_then(Block::variable)
            }
            _ => None,
        };
        tables.extend(table.map(|list| (list, block)));
    }
    let mut seen = HashSet::new();
    for (list, block) in tables.into_iter().filter(|&(list, _)| !list.is_used_by_tests() && seen.insert(list)) {
        let added = facts.usage[list].writes.iter().filter_map(|write| write.literal("ITEM"));
        for item in list.saved().iter().map(String::as_str).chain(added) {
            keys.entry(as_compared(item)).or_insert(block);
        }
    }
    keys
}

/// Something that can hold a test's input as it was given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum InputHolder<'a> {
    Reporter(Block<'a>),
    Variable(Variable<'a>),
    Parameter(Script<'a>, usize),
}

/// Follows the input through `set`, `join` and calls.
fn carriers<'a>(facts: &Facts<'a>) -> HashSet<InputHolder<'a>> {
    let mut flows: HashMap<_, Vec<_>> = HashMap::new();
    let mut pending = Vec::new();
    for block in running(facts) {
        let mut flow = |from, to| flows.entry(from).or_default().push(to);
        let reporters =
            block.slots().enumerate().filter_map(|(at, slot)| Some((at, InputHolder::Reporter(slot.reporter()?))));
        match (block.opcode(), block.variable(), block.callee(), block.parameter_index()) {
            (opcode::ANSWER, ..) => pending.push(InputHolder::Reporter(block)),
            (opcode::JOIN, ..) => reporters.for_each(|(_, from)| flow(from, InputHolder::Reporter(block))),
            (opcode::SET_VARIABLE, Some(variable), ..) => {
                reporters.for_each(|(_, from)| flow(from, InputHolder::Variable(variable)));
            }
            (opcode::VARIABLE | opcode::LIST_CONTENTS | opcode::ITEM, Some(variable), ..) => {
                flow(InputHolder::Variable(variable), InputHolder::Reporter(block));
            }
            (_, _, Some(callee), _) => reporters.for_each(|(at, from)| flow(from, InputHolder::Parameter(callee, at))),
            (.., Some(at)) => flow(InputHolder::Parameter(block.script(), at), InputHolder::Reporter(block)),
            _ => {}
        }
    }
    let presets = facts.input.tests().iter().flat_map(|test| &test.presets).filter(|it| !it.values.is_empty());
    let given: HashSet<_> = presets.map(|preset| preset.name.as_str()).collect();
    pending.extend(facts.input.variables().filter(|it| given.contains(it.name())).map(InputHolder::Variable));

    let mut carriers = HashSet::new();
    while let Some(carrier) = pending.pop() {
        carriers.insert(carrier);
        pending.extend(flows.remove(&carrier).unwrap_or_default());
    }
    carriers
}
