//! The places in blocks that name something of the project's own.

use std::collections::HashSet;

use super::Named;
use crate::table::{Slot, SlotKind};
use crate::text::for_each_block;
use crate::{Block, Broadcast, Field, Input, Messages, Opcode, Scalar, Target};

/// What the slot names, if it holds a name.
pub(super) fn named_by(opcode: Opcode, slot: Slot) -> Option<Named> {
    use Opcode as O;
    Some(match (slot.kind, opcode) {
        (SlotKind::VariableField, _) => Named::Variable,
        (SlotKind::ListField, _) => Named::List,
        (SlotKind::MessageMenu | SlotKind::MessageField, _) => Named::Message,
        (SlotKind::Field, O::Parameter | O::BooleanParameter) => Named::Parameter,
        (SlotKind::Field, O::WhenBackdropSwitches)
        | (SlotKind::Menu(_), O::SwitchCostume | O::SwitchBackdrop | O::SwitchBackdropAndWait) => Named::Costume,
        (SlotKind::Menu(_), O::PlaySoundUntilDone | O::StartSound) => Named::Sound,
        (SlotKind::Menu(_), _) if opcode.names_a_sprite() => Named::Sprite,
        _ => return None,
    })
}

/// The text in that slot. A reporter or a number has none.
pub(super) fn text_in<'a>(block: &'a Block, slot: &str) -> Option<&'a str> {
    match block.input(slot) {
        Some(Input::Menu(Field { value: text, .. }) | Input::Literal(Scalar::Text(text))) => Some(text),
        Some(_) => None,
        None => block.field(slot).map(|field| field.value.as_str()),
    }
}

pub(super) fn put_in(block: &mut Block, slot: &str, name: &str) {
    if let Some((_, input)) = block.inputs.iter_mut().find(|(key, _)| key == slot) {
        *input = Input::Menu(Field::new(name));
    } else if let Some((_, field)) = block.fields.iter_mut().find(|(key, _)| key == slot) {
        *field = Field::new(name);
    }
}

/// The kinds of name that the project works out or reads as it runs. All names of those kinds are part of its behaviour.
pub(super) fn kinds_used_as_values(targets: &[Target]) -> HashSet<Named> {
    let mut kinds = HashSet::new();
    for block in targets.iter().flat_map(|target| &target.scripts).flat_map(crate::Script::walk) {
        let Some(opcode) = block.opcode() else { continue };
        for slot in opcode.slots() {
            match (named_by(opcode, *slot), block.input(slot.name)) {
                // A number picks a costume or a sound by its place.
                (Some(Named::Costume | Named::Sound), Some(Input::Literal(Scalar::Number(_)))) => {}
                (Some(kind), Some(_)) if text_in(block, slot.name).is_none() => _ = kinds.insert(kind),
                _ => {}
            }
        }
        let reads_costume_name = match opcode {
            Opcode::Costume | Opcode::Backdrop => block.choice("NUMBER_NAME") != "number",
            Opcode::PropertyOf => ["costume name", "backdrop name"].contains(&block.choice("PROPERTY")),
            _ => false,
        };
        kinds.extend(reads_costume_name.then_some(Named::Costume));
    }
    kinds
}

/// A broadcast whose message is not declared sends nothing, but its text would send the name in its menu.
pub(super) fn name_unsent_messages(targets: &mut [Target]) {
    let declared = targets[0].messages.clone();
    let messages = Messages::new(&declared);
    for target in targets {
        for_each_block(&mut target.scripts, &mut |block| {
            if let Some(Input::Menu(menu)) = block.input("BROADCAST_INPUT")
                && messages.find(menu) == Broadcast::Nothing
            {
                let name = format!("{} (not sent)", menu.value);
                put_in(block, "BROADCAST_INPUT", &name);
            }
        });
    }
}
