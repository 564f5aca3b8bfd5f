//! Reads what is written in a block's slots.

use super::blocks::Reader;
use super::error::{Failure, shown};
use super::mistake::{Alternatives, Mistake};
use super::phrase::{Item, ItemKind};
use super::suggestions;
use crate::menus::Menu;
use crate::table::{Slot, SlotKind};
use crate::text::tokens::{is_number, typed_value};
use crate::{DataKind, Field, Input, Opcode, Scalar};

/// The words that Scratch takes for a position in a list.
const POSITIONS: [&str; 4] = ["all", "last", "random", "any"];

impl Reader<'_, '_> {
    /// A fixed menu. A block with a `::` mark may choose what the editor doesn't offer.
    pub(super) fn field(
        &mut self,
        opcode: Opcode,
        slot: Slot,
        item: &Item<'_>,
        is_marked: bool,
    ) -> Result<Field, Failure> {
        let Some(typed) = &self.names.chosen_by(item) else {
            let inside = &self.line[item.span.start + 1..item.span.end - 1];
            return Err(Mistake::MenuNeeded { choice: shown(&format!("[{inside} v]")) }.at(&item.span));
        };
        if self.is_pattern && typed.is_empty() {
            return Ok(Field::new(""));
        }
        if let Some(kind) = DataKind::of(slot.kind) {
            return Ok(self.names.find_or_declare(self.target, kind, typed));
        }
        if slot.kind == SlotKind::MessageField {
            return Ok(self.names.message(typed));
        }
        let menu = Menu::of(opcode, slot);
        match menu.meant_by(typed) {
            Some((value, label)) if !is_marked || label == typed => Ok(Field::new(value)),
            _ if is_marked || Menu::offers(opcode, slot, typed) => Ok(Field::new(typed)),
            _ => {
                let labels = menu.choices.iter().map(|(_, label)| *label).collect();
                Err(not_in_menu(item, typed, suggestions::alternatives(typed, labels)))
            }
        }
    }

    /// A slot of a built-in block that can hold a reporter. `None` is an empty condition.
    pub(super) fn input(
        &mut self,
        opcode: Opcode,
        slot: Slot,
        item: &Item<'_>,
        depth: usize,
    ) -> Result<Option<Input>, Failure> {
        if let Some(word) = self.free_word(item).filter(|word| slot.name == "INDEX" && POSITIONS.contains(word)) {
            return Ok(Some(Input::Literal(word.into())));
        }
        let typed = if let ItemKind::Number(number) = item.kind { Some(number) } else { item.choice() };
        let chosen = self.names.chosen_by(item).filter(|_| slot.kind == SlotKind::MessageMenu || item.menu().is_some());
        Ok(Some(match (slot.kind, typed, chosen.as_deref()) {
            (SlotKind::MessageMenu, _, Some(name)) | (SlotKind::MessageMenu, Some(name), None) => {
                Input::Menu(self.names.message(name))
            }
            (SlotKind::Menu(_), _, Some(label)) => {
                let value = self.menu_value(opcode, slot, label);
                if let Some(key) = key_meant_by(opcode, slot, value) {
                    return Err(not_in_menu(item, label, Alternatives::Similar(shown(key))));
                }
                Input::Menu(Field::new(value))
            }
            (SlotKind::Menu(_), Some(value), None) => Input::Menu(Field::new(value)),
            // Scratch 2 had menus in these slots: `(90 v)`, `(last v)`.
            (kind, _, Some(label)) if kind.is_number() && (is_number(label) || slot.name == "INDEX") => {
                Input::Literal(label.into())
            }
            _ => return self.value(slot.kind, item, depth),
        }))
    }

    fn menu_value<'t>(&self, opcode: Opcode, slot: Slot, typed: &'t str) -> &'t str {
        if matches!(opcode, Opcode::PlayDrum | Opcode::PlayMidiDrum | Opcode::SetInstrument) {
            // The editor shows `(1) Snare Drum` and stores the number. Some printers escape the `)` twice.
            let numbered = typed.strip_prefix('(').and_then(|rest| rest.split_once(") "));
            return numbered
                .map(|(number, _)| number.trim_end_matches('\\'))
                .filter(|number| is_number(number))
                .unwrap_or(typed);
        }
        match Menu::of(opcode, slot).meant_by(typed) {
            Some((value, label)) if label == typed || value == label || !self.names.sprites.contains_key(typed) => {
                value
            }
            _ => typed,
        }
    }

    /// A slot without a menu. `None` is an empty condition.
    pub(super) fn value(&mut self, kind: SlotKind, item: &Item<'_>, depth: usize) -> Result<Option<Input>, Failure> {
        Ok(Some(match &item.kind {
            ItemKind::EmptyCondition if kind == SlotKind::Condition => return Ok(None),
            ItemKind::EmptyCondition => Input::Literal("".into()),
            ItemKind::Text(text) | ItemKind::Word(text) => Input::Literal(text.as_ref().into()),
            ItemKind::Number(number) => Input::Literal((*number).into()),
            ItemKind::Typed(value) => Input::Literal(value.clone()),
            ItemKind::Block(phrase) => match self
                .free_word(item)
                .filter(|word| is_spelled_number(word) || (kind.is_number() && is_mistyped_number(word)))
            {
                Some(word) => Input::Literal(word.into()),
                None => Input::Reporter(Box::new(self.block(phrase, depth + 1)?)),
            },
            ItemKind::SquareMenu(name) | ItemKind::RoundMenu(name) => {
                let (as_variable, as_text) = (shown(&format!("({name})")), shown(&format!(r"[{name} \v]")));
                return Err(Mistake::NoMenu { as_variable, as_text }.at(&item.span));
            }
        }))
    }
}

/// Whether it is a number that Scratch spells with letters, like `Infinity`.
fn is_spelled_number(word: &str) -> bool {
    matches!(typed_value(word), Some(Scalar::Number(_)))
}

/// Whether it is a slip that the editor lets into a number slot, like `-` or `0..5`, and neither a name nor a sum.
fn is_mistyped_number(word: &str) -> bool {
    let is_sum = word.trim_matches('-').contains('-');
    word.bytes().all(|byte| byte.is_ascii_digit() || b"e.-".contains(&byte)) && !word.starts_with('e') && !is_sum
}

fn not_in_menu(item: &Item<'_>, typed: &str, alternatives: Alternatives) -> Failure {
    Mistake::NotInMenu { typed: shown(typed), alternatives }.at(&item.span)
}

/// The key that a near miss like `left` or `spacebar` stands for. Scratch would test the key of its first letter.
fn key_meant_by(opcode: Opcode, slot: Slot, typed: &str) -> Option<&'static str> {
    let menu = Menu::of(opcode, slot);
    if opcode != Opcode::KeyPressed || typed.chars().count() < 2 || menu.label(typed).is_some() {
        return None;
    }
    let (typed, keys) = (typed.to_lowercase(), menu.choices.iter().map(|(_, label)| *label));
    let starts_alike = keys.clone().find(|key| key.starts_with(&typed) || typed.starts_with(key));
    starts_alike.or_else(|| suggestions::closest(&typed, keys, |key| key))
}
