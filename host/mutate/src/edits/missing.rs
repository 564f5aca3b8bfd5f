//! Edits that add a block that is often forgotten.

use std::collections::BTreeMap;

use greenflag_project::{Block, Category, Field, Input, Opcode, Shape, Walk};

use super::{MOST_ALTERNATIVES, Maker, Position};
use crate::blocks::{self, block, choice, is, is_loop, mouth, number, reporter, text, value};
use crate::edit::{Edit, Slip};

pub(super) fn edits(maker: &mut Maker<'_>, position: Position<'_>) {
    let (statement, Position { stack, place, enclosing }) = (maker.statement, position);
    let around = enclosing.first();
    let is_first = around.is_none() && place == 1;
    if is_loop(statement) {
        resets(maker, statement.walk(), 3);
        increments(maker);
    }
    if is_first && is(&stack[0], &[Opcode::WhenFlagClicked]) {
        // A variable is usually set up in a script that sets up others.
        resets(maker, maker.scope.project.blocks(), 3 - u8::from(is(statement, &[Opcode::SetVariable])));
    } else if is_first {
        resets(maker, Walk::over(stack), 4);
    }
    setups(maker, is_first);

    let is_last = place + 1 == stack.len() && statement.shape() != Shape::Cap;
    let ends_a_branch = is_last && around.is_some_and(|around| !is_loop(around));
    for option in ["this script", "all"].into_iter().filter(|_| ends_a_branch || is_last && around.is_none()) {
        let cost = if is(statement, &[Opcode::Say, Opcode::SayFor]) { 2 } else { 4 } + u8::from(option == "all");
        after(maker, Slip::MissingStop, cost, block(Opcode::Stop, [choice(&Field::new(option))]))
            .like(format_args!("stop {option} {cost}"));
    }
    if is_last
        && around.is_none_or(|around| !is_loop(around))
        && is(&maker.scope.script.blocks[0], &[Opcode::WhenCloned])
    {
        after(maker, Slip::MissingStop, 3, block(Opcode::DeleteClone, []));
    }
    if is_last && around.is_some() {
        fresh_starts(maker);
    }
    if is_first && is(&stack[0], &[Opcode::WhenReceived]) {
        before(maker, Slip::MissingStop, 3, block(Opcode::Stop, [choice(&Field::new("other scripts in sprite"))]));
    }
    if is(statement, &[Opcode::Ask]) {
        let unset =
            maker.scope.variables.iter().filter(|it| {
                maker.scope.facts.read.contains(&it.value) && !maker.scope.facts.written.contains(&it.value)
            });
        for variable in unset {
            after(
                maker,
                Slip::MissingReset,
                2,
                block(Opcode::SetVariable, [choice(variable), reporter(Opcode::Answer, [])]),
            )
            .about(&variable.value);
        }
    }

    let senses =
        |block: &Block| is(block, &[Opcode::KeyPressed, Opcode::MouseDown, Opcode::Touching, Opcode::TouchingColor]);
    if is(statement, &[Opcode::If, Opcode::WaitUntil]) && blocks::line(statement).any(senses) {
        let released = block(Opcode::WaitUntil, [reporter(Opcode::Not, [value(statement, 0)])]);
        if is(statement, &[Opcode::If]) {
            maker.in_block(Slip::MissingWait, 3, statement, move |block| {
                mouth(block, "SUBSTACK").push(released.clone());
            });
        } else {
            after(maker, Slip::MissingWait, 3, released);
        }
    }
    let is_on_stage =
        maker.scope.facts.uses(Category::Motion) || maker.scope.facts.opcodes.contains(&Opcode::NextCostume);
    let rest = || Walk::over(&stack[place..]);
    if around.is_none() && (is_on_stage || rest().any(senses)) && !rest().any(|it| is(it, &[Opcode::Forever])) {
        maker.in_stack(
            Slip::MissingForever,
            if blocks::line(statement).any(senses) { 2 } else { 3 },
            statement,
            |stack, place| {
                let inside = stack.split_off(place);
                stack.push(block(Opcode::Forever, [Input::Stack(inside)]));
            },
        );
    }
}

fn before<'m>(maker: &'m mut Maker<'_>, slip: Slip, cost: u8, added: Block) -> &'m mut Edit {
    maker.in_stack(slip, cost, maker.statement, move |stack, place| stack.insert(place, added.clone()))
}

fn after<'m>(maker: &'m mut Maker<'_>, slip: Slip, cost: u8, added: Block) -> &'m mut Edit {
    maker.in_stack(slip, cost, maker.statement, move |stack, place| stack.insert(place + 1, added.clone()))
}

/// Of the variables and lists that those blocks go on from.
fn resets<'b>(maker: &mut Maker<'_>, blocks: impl Iterator<Item = &'b Block>, cost: u8) {
    let written = blocks
        .filter_map(|block| blocks::written(block).map(|field| (&field.value, (field, block.field("LIST").is_some()))));
    for (name, (field, is_list)) in written.collect::<BTreeMap<_, _>>().into_iter().take(MOST_ALTERNATIVES) {
        let resets = if is_list {
            vec![block(Opcode::DeleteAll, [choice(field)])]
        } else {
            ["0", "1", ""].map(|start| block(Opcode::SetVariable, [choice(field), text(start)])).into()
        };
        for reset in resets {
            before(maker, Slip::MissingReset, cost, reset).about(name);
        }
    }
}

/// At the end of a mouth, does again what the script does with typed values elsewhere.
fn fresh_starts(maker: &mut Maker<'_>) {
    let is_fixed = |block: &&Block| {
        is(block, &[Opcode::SetVariable, Opcode::DeleteAll, Opcode::GoToXy, Opcode::SetY, Opcode::Wait])
            && block.walk().count() == 1
    };
    for original in maker.scope.script.walk().filter(is_fixed).take(MOST_ALTERNATIVES) {
        let slip = if is(original, &[Opcode::Wait]) { Slip::MissingWait } else { Slip::MissingFreshStart };
        after(maker, slip, 4, Block { id: blocks::ADDED, ..original.clone() });
    }
}

/// Of the variables that the loop reads and never changes.
fn increments(maker: &mut Maker<'_>) {
    let statement = maker.statement;
    let is_written = |name: &str| statement.walk().filter_map(blocks::written).any(|field| field.value == name);
    let read = statement.walk().filter(|block| is(block, &[Opcode::Variable])).filter_map(blocks::data);
    let read: BTreeMap<_, _> = read.map(|field| (&field.value, field)).collect();
    for (name, field) in read.into_iter().take(MOST_ALTERNATIVES).filter(|(name, _)| !is_written(name)) {
        // A `change` that is there, but in the wrong place, is the likelier slip.
        let changes_it = |it: &Block| is(it, &[Opcode::ChangeVariable]) && blocks::data(it) == Some(field);
        let cost = if maker.scope.project.blocks().any(changes_it) { 4 } else { 2 };
        for (amount, goes_first) in [(1.0, false), (-1.0, false), (1.0, true)] {
            let added = block(Opcode::ChangeVariable, [choice(field), number(amount)]);
            let edit = maker.in_block(Slip::MissingIncrement, cost, statement, move |block| {
                let inside = mouth(block, "SUBSTACK");
                inside.insert(if goes_first { 0 } else { inside.len() }, added.clone());
            });
            edit.about(name);
        }
    }
}

/// Blocks that get a sprite or the pen ready.
fn setups(maker: &mut Maker<'_>, is_first: bool) {
    let (facts, statement) = (maker.scope.facts, maker.statement);
    let moves = statement
        .walk()
        .any(|block| block.opcode().is_some_and(|it| it.category() == Category::Motion && it.shape() == Shape::Stack));
    let starts_hidden = !maker.scope.target.placement.visible;
    let mut added = Vec::new();
    if facts.uses(Category::Pen) {
        added.extend(
            moves
                .then_some([Opcode::PenDown, Opcode::PenUp])
                .into_iter()
                .flatten()
                .map(|it| (3 - u8::from(is_loop(statement)), block(it, []))),
        );
        added.extend(is_first.then(|| (3, block(Opcode::EraseAll, []))));
    }
    if (facts.opcodes.contains(&Opcode::Hide) || starts_hidden) && (is_first || is_loop(statement)) {
        added.push((3 - u8::from(is_first), block(Opcode::Show, [])));
    }
    if is_first && (facts.uses(Category::Motion) || facts.opcodes.contains(&Opcode::Show)) {
        added.push((3, block(Opcode::Hide, [])));
        added.push((4, block(Opcode::GoToXy, [number(0.0), number(0.0)])));
        added.push((4, block(Opcode::PointInDirection, [number(90.0)])));
    }
    for (cost, block) in added {
        before(maker, Slip::MissingSetup, cost, block);
    }
}
