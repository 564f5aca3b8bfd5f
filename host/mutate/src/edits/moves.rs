//! Edits that move or remove a statement.

use greenflag_project::{Block, Opcode, Shape};

use super::{Maker, Position};
use crate::blocks::{self, mouth, mouths, rebuild};
use crate::edit::Slip;

/// How many places up or down a statement is moved.
const FURTHEST: usize = 6;

pub(super) fn edits(maker: &mut Maker<'_>, Position { stack, place, enclosing }: Position<'_>) {
    let statement = maker.statement;
    let is_often_extra =
        blocks::is(statement, &[Opcode::Stop, Opcode::Say, Opcode::SayFor, Opcode::Hide, Opcode::PenUp, Opcode::Wait]);
    maker.in_stack(Slip::Extra, if is_often_extra || stack.len() == 1 { 3 } else { 4 }, statement, |stack, place| {
        drop(stack.remove(place));
    });

    let can_pass = |other: &Block| !matches!(other.shape(), Shape::Hat | Shape::Cap) && statement.shape() != Shape::Cap;
    for (distance, other) in (1..=FURTHEST).zip(&stack[place + 1..]).take_while(|(_, other)| can_pass(other)) {
        let reads_too_early = blocks::written(other)
            .is_some_and(|late| blocks::line(statement).skip(1).any(|it| blocks::data(it) == Some(late)));
        let asks_too_early = blocks::keeps_answer(other)
            && [statement, &stack[place.max(1) - 1]].iter().all(|it| blocks::is(it, &[Opcode::Ask]));
        maker.in_stack(
            Slip::Order,
            if (reads_too_early || asks_too_early) && distance == 1 { 2 } else { 3 },
            statement,
            move |stack, place| stack[place..=place + distance].rotate_left(1),
        );
    }
    // One place up is the same as the block above going down.
    for (distance, _) in
        (1..=FURTHEST).zip(stack[..place].iter().rev()).take_while(|(_, other)| can_pass(other)).skip(1)
    {
        maker.in_stack(Slip::Order, 3, statement, move |stack, place| stack[place - distance..=place].rotate_right(1));
    }

    for (depth, around) in (0..).zip(enclosing) {
        out_of(maker, around, depth, [place == 0, place + 1 == stack.len()]);
    }
    if let Some(next) = stack.get(place + 1).filter(|_| statement.shape() != Shape::Cap) {
        into(maker, next, false);
    }
    if let Some(last) = stack[..place].last() {
        into(maker, last, true);
        if last.opcode() == Some(Opcode::If) {
            let does_the_same =
                last.walk().any(|it| it.opcode() == statement.opcode() && blocks::data(it) == blocks::data(statement));
            into_else(
                maker,
                stack.len() - place,
                if does_the_same && !blocks::is(statement, &[Opcode::If]) { 1 } else { 2 },
            );
        }
    }
    if statement.opcode() == Some(Opcode::IfElse) {
        maker.in_block(Slip::Branches, 2, statement, |block| rebuild(block, Opcode::IfElse, &[0, 2, 1]));
        let edit = maker.in_stack(Slip::Nesting, 3, statement, |stack, place| {
            let otherwise = std::mem::take(mouth(&mut stack[place], "SUBSTACK2"));
            rebuild(&mut stack[place], Opcode::If, &[0, 1]);
            stack.splice(place + 1..=place, otherwise);
        });
        edit.like(format_args!("without else"));
    }
    if blocks::is(statement, &[Opcode::Forever, Opcode::Repeat, Opcode::If]) {
        maker.in_stack(Slip::Extra, 5, statement, |stack, place| {
            let inside = std::mem::take(mouth(&mut stack[place], "SUBSTACK"));
            stack.splice(place..=place, inside);
        });
    }
}

/// `is_at_ends` says whether the statement is the first and the last of its stack.
fn out_of(maker: &mut Maker<'_>, around: &Block, depth: u8, is_at_ends: [bool; 2]) {
    let id = maker.statement.id;
    for goes_below in [false, true].into_iter().filter(|goes_below| !goes_below || around.shape() != Shape::Cap) {
        // The commonest slip of all is a block that has snapped in just above the end of a mouth.
        let cost = if is_at_ends[usize::from(goes_below)] {
            2 - u8::from(goes_below && mouths(maker.statement).next().is_none())
        } else {
            3
        };
        maker.in_stack(Slip::Nesting, cost + 2 * depth, around, move |stack, place| {
            if let Some(moved) = blocks::take(&mut stack[place], id) {
                stack.insert(place + usize::from(goes_below), moved);
            }
        });
    }
}

/// `neighbour` is right above or below the statement.
fn into(maker: &mut Maker<'_>, neighbour: &Block, is_above: bool) {
    // A loop's counter that is moved into a branch stops the loop's work early, which often happens to fit.
    let counts_rounds = blocks::is(maker.statement, &[Opcode::ChangeVariable]) && !blocks::is_loop(neighbour);
    for name in mouths(neighbour) {
        maker.in_stack(
            Slip::Nesting,
            if counts_rounds {
                4
            } else if is_above {
                2
            } else {
                3
            },
            maker.statement,
            move |stack, place| {
                let moved = stack.remove(place);
                let inside = mouth(&mut stack[place - usize::from(is_above)], name);
                inside.insert(if is_above { inside.len() } else { 0 }, moved);
            },
        );
    }
}

/// The statement follows an `if`, and is the first of that many.
fn into_else(maker: &mut Maker<'_>, rest: usize, cost: u8) {
    let counts = [1, rest];
    for &count in &counts[..rest.min(2)] {
        let edit = maker.in_stack(Slip::MissingElse, cost, maker.statement, move |stack, place| {
            if place > 0 && stack[place - 1].opcode() == Some(Opcode::If) {
                let moved = stack.drain(place..stack.len().min(place + count)).collect();
                rebuild(&mut stack[place - 1], Opcode::IfElse, &[0, 1]);
                *mouth(&mut stack[place - 1], "SUBSTACK2") = moved;
            }
        });
        if count == rest {
            edit.like(format_args!("with else"));
        }
    }
}
