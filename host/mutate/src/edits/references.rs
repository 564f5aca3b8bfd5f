//! Edits of what a block names: a variable, a list, `answer` or an entry of a menu.

use greenflag_project::table::{Slot, SlotKind};
use greenflag_project::{Block, Field, Input, Opcode};

use super::{MOST_ALTERNATIVES, Maker};
use crate::blocks::{self, choice, reporter};
use crate::edit::Slip;

pub(super) fn edits(maker: &mut Maker<'_>, block: &Block) {
    let Some(opcode) = block.opcode() else { return };
    if matches!(opcode, Opcode::Variable | Opcode::Parameter | Opcode::Answer) {
        return of_named_value(maker, block, opcode);
    }
    // These look like a variable of the same name.
    if matches!(opcode, Opcode::XPosition | Opcode::YPosition | Opcode::Direction | Opcode::Size | Opcode::Timer) {
        for (name, value) in maker.scope.named_values() {
            let cost = if opcode.words().contains(&*name) { 1 } else { 4 };
            maker
                .in_block(Slip::OtherBlock, cost, block, move |block| blocks::replace(block, value.clone()))
                .like(format_args!("namesake {cost}"));
        }
    }
    for (position, slot) in opcode.slots().iter().enumerate() {
        let Input::Menu(old) = blocks::value(block, position) else {
            continue;
        };
        let (slip, others) = match slot.kind {
            SlotKind::VariableField => (Slip::Variable, maker.scope.variables.to_vec()),
            SlotKind::ListField => (Slip::List, maker.scope.lists.to_vec()),
            _ => (Slip::Menu, entries(maker, opcode, *slot)),
        };
        for new in others.into_iter().filter(|new| !new.value.eq_ignore_ascii_case(&old.value)) {
            // A variable that is read and never written was most likely meant here.
            let lacks_a_writer = slip == Slip::Variable
                && maker.scope.facts.read.contains(&new.value)
                && !maker.scope.facts.written.contains(&new.value);
            let signature = format!("{} -> {}", old.value, new.value);
            let (name, is_field) = (slot.name, slot.kind.is_field());
            let edit = maker.in_block(slip, if lacks_a_writer { 1 } else { 3 }, block, move |block| {
                if is_field {
                    block.fields.retain(|(key, _)| key != name);
                    block.fields.push((name.into(), new.clone()));
                } else {
                    blocks::set_input(block, name, choice(&new));
                }
            });
            edit.like(format_args!("{signature}"));
        }
    }
    if opcode == Opcode::Item {
        maker.in_block(Slip::PositionOrItem, 4, block, |block| blocks::replace(block, blocks::value(block, 0)));
    }
}

fn of_named_value(maker: &mut Maker<'_>, block: &Block, opcode: Opcode) {
    let own = block.fields.first().map_or("answer", |(_, field)| &field.value);
    for (name, value) in maker.scope.named_values().into_iter().filter(|(name, _)| name != own) {
        // A variable that is written and never read was most likely meant here.
        let lacks_a_reader = maker.scope.facts.written.contains(&*name) && !maker.scope.facts.read.contains(&*name);
        let (slip, cost) = match opcode {
            Opcode::Answer => (Slip::StaleAnswer, 2),
            _ => (Slip::Variable, if lacks_a_reader { 1 } else { 3 }),
        };
        // Whoever keeps the answer in a variable means the answer.
        let cost = if name == "answer" {
            4
        } else if blocks::keeps_answer(maker.statement) {
            5
        } else {
            cost
        };
        maker
            .in_block(slip, cost, block, move |block| blocks::replace(block, value.clone()))
            .like(format_args!("({own}) -> ({name})"));
    }
    for list in maker.scope.lists.iter().cloned() {
        let signature = format!("({own}) -> item of {}", list.value);
        let edit = maker.in_block(Slip::PositionOrItem, 4, block, move |block| {
            blocks::replace(block, reporter(Opcode::Item, [Input::Reporter(block.clone().into()), choice(&list)]));
        });
        edit.like(format_args!("{signature}"));
    }
}

/// The fixed entries of a menu, and the project's own names that it lists.
fn entries(maker: &Maker<'_>, opcode: Opcode, slot: Slot) -> Vec<Field> {
    let (project, target) = (maker.scope.project, maker.scope.target);
    let own: Vec<&str> = match (slot.kind, slot.name) {
        (SlotKind::MessageMenu | SlotKind::MessageField, _) => {
            let messages = project.stage().messages.iter().take(MOST_ALTERNATIVES);
            return messages.map(|it| Field { value: it.name.clone(), id: Some(it.id.clone()) }).collect();
        }
        (_, "COSTUME") => target.costumes.iter().map(|it| &*it.name).collect(),
        (_, "BACKDROP") => project.stage().costumes.iter().map(|it| &*it.name).collect(),
        (_, "SOUND_MENU") => target.sounds.iter().map(|it| &*it.name).collect(),
        (_, "TO" | "TOWARDS" | "TOUCHINGOBJECTMENU" | "DISTANCETOMENU" | "CLONE_OPTION" | "OBJECT") => {
            project.sprites().iter().map(|it| &*it.name).filter(|name| *name != target.name).collect()
        }
        _ => Vec::new(),
    };
    let fixed = opcode.menu_values(slot).filter(|value| !["any", "other scripts in stage"].contains(value));
    fixed.map(Field::new).chain(own.into_iter().take(MOST_ALTERNATIVES).map(Field::new)).collect()
}
