//! Edits that make one block another: operators, `not`, swapped operands, and blocks that look alike.

use greenflag_project::{Block, Field, Input, Opcode, Shape};

use super::Maker;
use crate::blocks::{self, as_number, literal_text, number, rebuild, replace, reporter, value};
use crate::edit::Slip;

/// Each block of a row may have been meant for any other. They have the same slots.
const ALIKE: &[(Slip, u8, &[Opcode])] = {
    use Opcode as O;
    &[
        (Slip::Calculation, 2, &[O::Add, O::Subtract]),
        (Slip::Calculation, 2, &[O::Divide, O::Mod]),
        (Slip::Calculation, 2, &[O::Add, O::Join]),
        (Slip::Calculation, 3, &[O::Add, O::Subtract, O::Multiply, O::Divide, O::Mod]),
        (Slip::Comparison, 2, &[O::LessThan, O::GreaterThan, O::Equals]),
        (Slip::Comparison, 3, &[O::Equals, O::Contains]),
        (Slip::AndOr, 1, &[O::And, O::Or]),
        (Slip::SetOrChange, 2, &[O::SetVariable, O::ChangeVariable]),
        (Slip::SetOrChange, 2, &[O::SetX, O::ChangeX]),
        (Slip::SetOrChange, 2, &[O::SetY, O::ChangeY]),
        (Slip::SetOrChange, 2, &[O::SetSize, O::ChangeSize]),
        (Slip::SetOrChange, 2, &[O::SetEffect, O::ChangeEffect]),
        (Slip::OtherBlock, 1, &[O::TurnRight, O::TurnLeft]),
        (Slip::OtherBlock, 2, &[O::XPosition, O::YPosition]),
        (Slip::OtherBlock, 2, &[O::MouseX, O::MouseY]),
        (Slip::OtherBlock, 2, &[O::ChangeX, O::ChangeY]),
        (Slip::OtherBlock, 2, &[O::SetX, O::SetY]),
        (Slip::OtherBlock, 2, &[O::Show, O::Hide]),
        (Slip::OtherBlock, 2, &[O::PenDown, O::PenUp]),
        (Slip::OtherBlock, 2, &[O::Say, O::Think]),
        (Slip::OtherBlock, 2, &[O::SayFor, O::ThinkFor]),
        (Slip::OtherBlock, 2, &[O::Broadcast, O::BroadcastAndWait]),
        (Slip::OtherBlock, 3, &[O::TurnRight, O::PointInDirection]),
        (Slip::OtherBlock, 3, &[O::MoveSteps, O::ChangeX, O::ChangeY]),
        (Slip::OtherBlock, 3, &[O::StartSound, O::PlaySoundUntilDone]),
        (Slip::OtherBlock, 3, &[O::Item, O::ItemNumber]),
    ]
};

pub(super) fn edits(maker: &mut Maker<'_>, block: &Block) {
    let Some(opcode) = block.opcode() else { return };
    let mut tried = vec![opcode];
    for &(slip, cost, row) in ALIKE.iter().filter(|(.., row)| row.contains(&opcode)) {
        for &other in row {
            if !tried.contains(&other) {
                tried.push(other);
                maker
                    .in_block(slip, cost, block, move |block| rebuild(block, other, &[0, 1]))
                    .like(format_args!("{opcode:?} -> {other:?}"));
            }
        }
    }
    of_operands(maker, block, opcode);
    of_conditions(maker, block, opcode);
    of_numbers(maker, block, opcode);
    of_data(maker, block, opcode);
}

fn of_operands(maker: &mut Maker<'_>, block: &Block, opcode: Opcode) {
    use Opcode::{Add, And, Contains, Divide, GoToXy, Join, LetterOf, Mod, Multiply, Or, Subtract};
    if [Subtract, Divide, Mod, Join, Contains, LetterOf, GoToXy].contains(&opcode) {
        maker
            .in_block(Slip::Operands, 2, block, move |block| rebuild(block, opcode, &[1, 0]))
            .like(format_args!("swap {opcode:?}"));
    }
    let kin = [&[Add, Subtract, Multiply, Divide, Mod][..], &[And, Or], &[Join]]
        .into_iter()
        .find(|kin| kin.contains(&opcode));
    for side in (0..2).filter(|_| kin.is_some()) {
        let Input::Reporter(inner) = value(block, side) else { continue };
        maker.in_block(Slip::Calculation, 5, block, move |block| replace(block, value(block, side)));
        // The two blocks were put inside one another the wrong way round.
        if let Some(other) = inner.opcode().filter(|other| kin.is_some_and(|kin| kin.contains(other)) && opcode != Join)
        {
            maker.in_block(Slip::Operands, 3, block, move |block| {
                let (outer, [first, second]) = (value(block, 1 - side), [0, 1].map(|position| value(&inner, position)));
                let regrouped = if side == 0 {
                    [first, reporter(opcode, [second, outer])]
                } else {
                    [reporter(opcode, [outer, first]), second]
                };
                replace(block, reporter(other, regrouped));
            });
        }
    }
    if let Some(call) = block.inputs.get(..2).filter(|_| opcode == Opcode::Call) {
        let names = [call[0].0.clone(), call[1].0.clone()];
        maker.in_block(Slip::Operands, 2, block, move |block| {
            (block.inputs[1].0, block.inputs[0].0) = names.clone().into();
        });
    }
}

fn of_conditions(maker: &mut Maker<'_>, block: &Block, opcode: Opcode) {
    use Opcode::{Equals, GreaterThan, LessThan, Not};
    let negated = |block: &mut Block| replace(block, reporter(Not, [Input::Reporter(block.clone().into())]));
    if opcode == Not {
        maker.in_block(Slip::Not, 2, block, |block| replace(block, value(block, 0))).like(format_args!("without not"));
    } else if block.shape() == Shape::Boolean {
        maker.in_block(Slip::Not, 3, block, negated);
    }
    let opposites: &[(Slip, u8, Opcode)] = match opcode {
        LessThan => &[(Slip::Boundary, 1, GreaterThan)],
        GreaterThan => &[(Slip::Boundary, 1, LessThan)],
        Equals => &[(Slip::Comparison, 3, LessThan), (Slip::Comparison, 3, GreaterThan)],
        _ => &[],
    };
    for &(slip, cost, opposite) in opposites {
        let edit = maker.in_block(slip, cost, block, move |block| {
            rebuild(block, opposite, &[0, 1]);
            negated(block);
        });
        edit.like(format_args!("{opcode:?} -> not {opposite:?}"));
        edit.detail =
            (0..2).filter_map(|side| literal_text(&value(block, side))).find(|text| as_number(text).is_some());
    }
    let repeats = match opcode {
        Opcode::If => Some(Opcode::RepeatUntil),
        Opcode::RepeatUntil => Some(Opcode::If),
        _ => None,
    };
    if let Some(other) = repeats {
        maker.in_block(Slip::OtherBlock, 4, block, move |block| {
            rebuild(block, other, &[0, 1]);
            blocks::set_input(block, "CONDITION", reporter(Not, [value(block, 0)]));
        });
    }
}

/// Of the reporters in the block's slots.
fn of_numbers(maker: &mut Maker<'_>, block: &Block, opcode: Opcode) {
    let function = |name: &str, of: Input| reporter(Opcode::MathFunction, [Input::Menu(Field::new(name)), of]);
    let takes_amounts = !matches!(opcode, Opcode::Join | Opcode::Contains | Opcode::Length | Opcode::Ask);
    for (name, input) in block.inputs.iter().filter(|_| takes_amounts) {
        let Input::Reporter(inner) = input else { continue };
        let is_text = blocks::is(inner, &[Opcode::Join, Opcode::LetterOf, Opcode::ListContents]);
        if inner.shape() != Shape::Reporter || is_text {
            continue;
        }
        for operator in [Opcode::Add, Opcode::Subtract] {
            let edit = maker.in_block(Slip::OffByOne, 4, inner, move |block| {
                replace(block, reporter(operator, [Input::Reporter(block.clone().into()), number(1.0)]));
            });
            edit.like(format_args!("{name} {operator:?} {:?}", inner.fields.first().map(|(_, field)| &field.value)));
        }
        let functions: &[&str] = match inner.opcode() {
            Some(Opcode::Divide) => &["floor", "ceiling", "round"],
            Some(Opcode::Subtract) => &["abs"],
            _ => &[],
        };
        for &name in functions {
            let edit = maker.in_block(
                if name == "abs" { Slip::Calculation } else { Slip::Rounding },
                3,
                inner,
                move |block| {
                    let inner = Input::Reporter(block.clone().into());
                    replace(
                        block,
                        if name == "round" { reporter(Opcode::Round, [inner]) } else { function(name, inner) },
                    );
                },
            );
            edit.like(format_args!("with {name}"));
        }
    }
    match opcode {
        Opcode::Multiply if literal_text(&value(block, 1)).as_deref() == Some("2") => {
            maker
                .in_block(Slip::Calculation, 2, block, |block| rebuild(block, Opcode::Multiply, &[0, 0]))
                .like(format_args!("squared"));
        }
        Opcode::Round => {
            for name in ["floor", "ceiling"] {
                maker
                    .in_block(Slip::Rounding, 2, block, move |block| replace(block, function(name, value(block, 0))))
                    .like(format_args!("round -> {name}"));
            }
            maker.in_block(Slip::Rounding, 3, block, |block| replace(block, value(block, 0)));
        }
        Opcode::MathFunction => {
            maker.in_block(Slip::Rounding, 3, block, |block| rebuild(block, Opcode::Round, &[1]));
            maker.in_block(Slip::Calculation, 4, block, |block| replace(block, value(block, 1)));
        }
        _ => {}
    }
}

fn of_data(maker: &mut Maker<'_>, block: &Block, opcode: Opcode) {
    let appended = |block: &mut Block| {
        let joined = reporter(Opcode::Join, [reporter(Opcode::Variable, [value(block, 0)]), value(block, 1)]);
        rebuild(block, Opcode::SetVariable, &[0]);
        blocks::set_input(block, "VALUE", joined);
    };
    let list_in = |position| match value(block, position) {
        Input::Reporter(inner) if inner.opcode() == Some(Opcode::ListContents) => Some(value(&inner, 0)),
        _ => None,
    };
    match opcode {
        Opcode::ChangeVariable => {
            let is_text = literal_text(&value(block, 1)).is_some_and(|text| as_number(&text).is_none());
            maker
                .in_block(Slip::SetOrChange, if is_text { 0 } else { 3 }, block, appended)
                .like(format_args!("change -> join"));
        }
        Opcode::SetVariable
            if literal_text(&value(block, 1)).is_none_or(|text| !text.is_empty() && as_number(&text).is_none()) =>
        {
            maker.in_block(Slip::SetOrChange, 3, block, appended).like(format_args!("set -> join"));
        }
        Opcode::Length | Opcode::Contains if let Some(list) = list_in(0) => {
            let for_lists = if opcode == Opcode::Length { Opcode::ListLength } else { Opcode::ListContains };
            let edit = maker.in_block(Slip::OtherBlock, 0, block, move |block| {
                replace(block, reporter(for_lists, [list.clone(), value(block, 1)]));
            });
            edit.like(format_args!("{for_lists:?}"));
        }
        Opcode::AddToList => {
            maker.in_block(Slip::OtherBlock, 3, block, |block| {
                replace(block, reporter(Opcode::InsertItem, [value(block, 0), number(1.0), value(block, 1)]));
            });
        }
        Opcode::InsertItem => {
            maker.in_block(Slip::OtherBlock, 3, block, |block| rebuild(block, Opcode::AddToList, &[0, 2]));
            maker.in_block(Slip::OtherBlock, 3, block, |block| rebuild(block, Opcode::ReplaceItem, &[1, 2, 0]));
        }
        Opcode::ReplaceItem => {
            _ = maker.in_block(Slip::OtherBlock, 3, block, |block| rebuild(block, Opcode::InsertItem, &[2, 0, 1]));
        }
        Opcode::Say => {
            maker.in_block(Slip::MissingWait, 4, block, |block| {
                replace(block, reporter(Opcode::SayFor, [value(block, 0), number(1.0)]));
            });
        }
        _ => {}
    }
}
