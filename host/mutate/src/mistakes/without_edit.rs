//! Points to a block where no edit helps: the decision that went wrong, or the one block that works the value out.

use std::collections::BTreeSet;
use std::rc::Rc;

use greenflag_decisions::Source;
use greenflag_decisions::node::Selector;
use greenflag_project::{Block, BlockId, Category, Input, Opcode, Script, Shape};

use super::failure;
use crate::blocks::{self, is, number, reporter};
use crate::edit::{Change, Edit, Slip};
use crate::edits::join_to_the_one_before;
use crate::tested::{Exhausted, TestRunner};

/// With more conditions than this, one would fit by chance.
const MOST_CONDITIONS: usize = 30;

/// In a typed project, the first block below an empty line that cuts a script in two. Joining the two breaks no test.
pub(super) fn cut_script(runner: &TestRunner<'_>) -> Result<Option<BlockId>, Exhausted> {
    let project = runner.tested.project;
    let mut pairs = project.targets().iter().flat_map(|target| target.scripts.windows(2));
    let is_open =
        |script: &Script| script.hat().is_some() && script.blocks.last().is_some_and(|last| last.shape() != Shape::Cap);
    let pair = pairs.find(|pair| is_open(&pair[0]) && matches!(pair[1].blocks[0].shape(), Shape::Stack | Shape::Cap));
    let Some(top) = pair.map(|pair| pair[1].blocks[0].id).filter(|top| project.line_of(*top).is_some()) else {
        return Ok(None);
    };
    let joined = Edit::single(Slip::Loose, top, Change::Scripts(top, Rc::new(join_to_the_one_before)));
    runner.with(&joined.applied_to(project).project, |candidate| Ok(candidate.breaks_no_test()?.then_some(top)))
}

/// The only `if` that makes each failing test pass by going the other way.
pub(super) fn wrong_decision(
    runner: &TestRunner<'_>,
    failing: &[usize],
    suspects: &BTreeSet<BlockId>,
) -> Result<Option<BlockId>, Exhausted> {
    let project = runner.tested.project;
    let conditions =
        project.blocks().filter(|block| is(block, &[Opcode::If, Opcode::IfElse]) && suspects.contains(&block.id));
    // A project that gets nothing right is not let down by one decision.
    if failing.len() == runner.tests.len() {
        return Ok(None);
    }
    let mut wrong = Vec::new();
    for block in conditions.take(MOST_CONDITIONS) {
        let mut left = failing.to_vec();
        for holds in [true, false] {
            let fixed = reporter(Opcode::Equals, [number(1.0), number(f64::from(holds))]);
            let forced = Rc::new(move |block: &mut Block| blocks::set_input(block, "CONDITION", fixed.clone()));
            let edit = Edit::single(Slip::Decision, block.id, Change::Block(block.id, forced));
            left = runner.with(&edit.applied_to(project).project, |candidate| {
                left.iter()
                    .filter_map(|test| candidate.passes(*test).map(|passes| (!passes).then_some(*test)).transpose())
                    .collect()
            })?;
        }
        wrong.extend(left.is_empty().then_some(block.id));
    }
    // Forcing a condition in a loop changes many rounds at once, which can make a test pass by chance.
    if wrong.len() > 1 {
        let in_loops: BTreeSet<_> =
            project.blocks().filter(|it| blocks::is_loop(it)).flat_map(Block::walk).map(|it| it.id).collect();
        wrong.retain(|id| !in_loops.contains(id));
    }
    Ok(if let [only] = wrong[..] { Some(only) } else { None })
}

/// The only statement that computes anything on the way to the wrong value, in a run without a loop or a custom block.
pub(super) fn only_source(runner: &TestRunner<'_>, test: usize, ran: &[BlockId]) -> Option<BlockId> {
    let is_statement = |block: &&Block| matches!(block.shape(), Shape::Stack | Shape::Cap);
    let statements: Vec<_> = runner.tested.project.blocks().filter(is_statement).collect();
    let selector = failure::finding(runner.tests[test].1)?.compared().find_map(|node| Selector::of(node))?;
    let writers = |name: &str| {
        statements
            .iter()
            .copied()
            .filter(|it| blocks::written(it).is_some_and(|field| field.value == name))
            .collect::<Vec<_>>()
    };
    let mut pending = match selector.source {
        Source::Said | Source::Output | Source::Reply => {
            statements.iter().copied().filter(|it| is(it, &[Opcode::Say, Opcode::SayFor])).collect()
        }
        Source::Variables => writers(&selector.key(0)?),
        _ => return None,
    };
    let (mut seen, mut computing) = (BTreeSet::new(), Vec::new());
    while let Some(statement) = pending.pop() {
        if !seen.insert(statement.id) {
            continue;
        }
        if blocks::is_loop(statement) || blocks::line(statement).any(|it| is(it, &[Opcode::Parameter])) {
            return None;
        }
        let computes = |block: &Block| {
            block.opcode().is_some_and(|it| matches!(it.category(), Category::Operators | Category::Lists))
        };
        computing.extend(blocks::line(statement).any(computes).then_some(statement.id));
        pending
            .extend(blocks::line(statement).skip(1).filter_map(blocks::data).flat_map(|field| writers(&field.value)));
        let holds_it = |other: &&Block| {
            other
                .inputs
                .iter()
                .any(|(_, it)| matches!(it, Input::Stack(inside) if inside.iter().any(|it| it.id == statement.id)))
        };
        pending.extend(statements.iter().copied().filter(holds_it));
    }
    if let [only] = computing[..] { ran.contains(&only).then_some(only) } else { None }
}
