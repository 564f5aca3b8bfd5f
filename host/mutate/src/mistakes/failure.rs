//! What a failing test tells about where to look, and what to try.

use std::collections::BTreeSet;

use greenflag_decisions::game::{Aspect, Place, Role, Subject};
use greenflag_decisions::node::Selector;
use greenflag_decisions::{Finding, Operand, Source, Status, TestReport, Value, Verdict};
use greenflag_project::{Block, BlockId, Opcode, Shape};

use crate::blocks::{self, as_number};
use crate::edits::Wanted;
use crate::tested::TestRunner;

const MOST_WANTED: usize = 4;
const MOST_NODES: usize = 100;
const COMPARED_LETTERS: usize = 200;

pub(super) fn is_pass(report: &TestReport) -> bool {
    report.verdict == Verdict::Pass
}

/// The comparison that failed.
pub(super) fn finding(report: &TestReport) -> Option<&Finding> {
    let check = match &report.main.status {
        Status::Checked(check) => check,
        Status::Game(failure) => failure.fault.check()?,
        _ => return None,
    };
    check.findings.first().map(|finding| &**finding)
}

/// The blocks that ran, those right inside them, and the hats.
pub(super) fn suspects(runner: &TestRunner<'_>, ran: Option<&[BlockId]>) -> BTreeSet<BlockId> {
    let has_run =
        |block: &&Block| block.shape() == Shape::Hat || ran.is_none_or(|ran| ran.binary_search(&block.id).is_ok());
    // A block may be at fault for being in a branch that was not taken.
    let with_inner = |block| blocks::mouths(block).flat_map(|name| block.stack(name)).chain([block]);
    runner.tested.project.blocks().filter(has_run).flat_map(with_inner).map(|block: &Block| block.id).collect()
}

/// A game takes long to play, so it is searched by stages. Each has more blocks of the sprites and variables that the
/// failure is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// The blocks that change what was wrong, and each `if` around them.
    Writers,
    /// Their sprites' or their own scripts.
    Scripts,
}

pub(super) fn blocks_in_reach(runner: &TestRunner<'_>, test: usize, reach: Reach) -> Option<BTreeSet<BlockId>> {
    let report = runner.tests[test].1;
    let (condition, assignment) = (report.game_failure()?.fault.condition()?, &runner.playthrough(test)?.assignment);
    let compared = finding(report).map_or_else(|| vec![condition], |finding| finding.compared().collect());
    let subjects: Vec<_> =
        Operand::reachable(compared).take(MOST_NODES).filter_map(|node| Some(&node.reading()?.subject)).collect();
    let mut found = BTreeSet::new();
    for target in runner.tested.project.targets() {
        let is_its =
            |role: &Role| role.is_everyone() || assignment.holder(role).is_some_and(|it| it.name == target.name);
        let writes = |block: &Block| {
            subjects.iter().any(|subject| match subject {
                Subject::Sprite(role, aspect) => is_its(role) && (reach == Reach::Scripts || changes(block, aspect)),
                Subject::Variable(role)
                | Subject::ListItems(role)
                | Subject::ListLength(role)
                | Subject::ListContains(role, _) => assignment
                    .holder(role)
                    .zip(blocks::written(block))
                    .is_some_and(|(holder, field)| holder.name == field.value),
                _ => reach == Reach::Scripts,
            })
        };
        let guards_a_writer =
            |block: &Block| blocks::is(block, &[Opcode::If, Opcode::IfElse]) && block.walk().any(writes);
        for script in target.scripts.iter().filter(|script| script.walk().any(writes)) {
            let is_in_reach = |block: &&Block| reach == Reach::Scripts || writes(block) || guards_a_writer(block);
            found.extend(script.walk().filter(is_in_reach).map(|block| block.id));
        }
    }
    Some(found)
}

fn changes(block: &Block, aspect: &Aspect) -> bool {
    use Opcode as O;
    blocks::is(
        block,
        match aspect {
            Aspect::X => &[O::ChangeX, O::SetX, O::GoTo, O::GoToXy, O::GlideToXy, O::MoveSteps],
            Aspect::Y => &[O::ChangeY, O::SetY, O::GoTo, O::GoToXy, O::GlideToXy, O::MoveSteps],
            Aspect::Size => &[O::SetSize, O::ChangeSize],
            Aspect::Visible | Aspect::Count => &[O::Show, O::Hide, O::Wait],
            Aspect::Costume | Aspect::CostumeNumber => &[O::SwitchCostume, O::NextCostume, O::Wait],
            Aspect::Bubble | Aspect::Says | Aspect::Thinks => &[O::Say, O::SayFor, O::Think, O::ThinkFor],
            Aspect::Effect(_) => &[O::SetEffect, O::ChangeEffect],
            Aspect::Direction | Aspect::Facing(_) => &[O::TurnLeft, O::TurnRight, O::PointInDirection, O::PointTowards],
            Aspect::Position | Aspect::Speed | Aspect::Approach(_) => &[O::MoveSteps, O::ChangeX, O::ChangeY],
            Aspect::Layer | Aspect::Clones | Aspect::Touching(..) | Aspect::Distance(_) | Aspect::OwnVariable(..) => {
                &[]
            }
        },
    )
}

pub(super) fn wanted(report: &TestReport) -> Wanted {
    let mut wanted = Wanted::default();
    let situation = report.game_failure().and_then(|failure| failure.occasion.as_ref()?.check.as_ref());
    let nodes = situation.into_iter().flat_map(|check| &check.findings).flat_map(|finding| finding.compared());
    wanted.colors.extend(nodes.filter_map(|node| match node.reading()?.subject {
        Subject::Sprite(_, Aspect::Touching(Place::Color([red, green, blue]), _)) => {
            Some(format!("#{red:02x}{green:02x}{blue:02x}"))
        }
        _ => None,
    }));
    let Some(finding) = finding(report) else { return wanted };
    let missing = finding.difference.iter().flat_map(|difference| &difference.wanted);
    let mut constants: Vec<_> = finding.compared().filter_map(|operand| operand.constant()).collect();
    // Of several values that would do, the failure has only the first.
    let condition = report.game_failure().and_then(|failure| failure.fault.condition());
    constants.extend(Operand::reachable(condition).take(MOST_NODES).filter_map(|node| node.constant()));
    constants.retain(|value| {
        value.number().is_none_or(|number| number.abs() > 0.1)
            && value.text().is_none_or(|text| !["true", "false"].contains(&&*text))
            || condition.is_none()
    });
    constants.dedup_by_key(|value| value.text());
    let answers = report.main.run.iter().filter_map(|run| run.data.get("input")).flat_map(Value::items);
    // A game's test names the very numbers that its blocks need. Any other result is worked out.
    let is_game = report.game_failure().is_some()
        || finding.compared().filter_map(|it| Selector::of(it)).any(|it| it.source == Source::Sprites);
    for text in constants.into_iter().chain(missing).chain(answers).filter_map(Value::text).take(MOST_WANTED) {
        match as_number(&text) {
            // A bound in a test leaves some room, so the number that is meant is often the next round one.
            Some(number) if is_game => wanted.numbers.extend([number, (number / 10.0).floor() * 10.0 + 10.0]),
            Some(_) => {}
            None => wanted.texts.push(text.to_string()),
        }
    }
    wanted
}

/// From 0 to 1: how near the result is to the right one. It is 0 if there is none.
pub(super) fn nearness(report: &TestReport) -> f64 {
    const FOR_ANY_RESULT: f64 = 0.1;
    let Some(finding) = finding(report) else { return 0.0 };
    let start = |value: &Value| value.text().map(|text| text.chars().take(COMPARED_LETTERS).collect::<String>());
    let similarity = match (&finding.difference, &finding.values[..]) {
        (Some(it), _) => {
            let right = it.position.map_or(0, |position| position - 1) + it.found_length.min(it.wanted_length);
            right as f64 / (2 * it.found_length.max(it.wanted_length) + 1) as f64
        }
        (_, [one, other, ..]) if let Some((one, other)) = one.number().zip(other.number()) => {
            1.0 / (1.0 + (one - other).abs())
        }
        (_, [one, other, ..]) if let Some((one, other)) = start(one).zip(start(other)) => {
            strsim::normalized_levenshtein(&one, &other)
        }
        _ => 0.0,
    };
    FOR_ANY_RESULT + (1.0 - FOR_ANY_RESULT) * similarity
}
