//! Decides which built-in block a phrase is, where several share their words.

use super::mistake::Outline;
use super::names::Names;
use super::phrase::{Item, ItemKind, Phrase};
use crate::menus::Menu;
use crate::text::vocabulary::{Entry, Key, is_face_part};
use crate::{Category, Opcode, Shape};

pub(super) fn outline_of(opcode: Opcode) -> Outline {
    match opcode.shape() {
        Shape::Reporter => Outline::Round,
        Shape::Boolean => Outline::Pointed,
        Shape::Hat | Shape::Stack | Shape::Cap => Outline::Line,
    }
}

pub(super) fn builtin(phrase: &Phrase<'_>, key: &Key, names: &Names) -> Option<Entry> {
    if phrase.marks.category == Some(Category::Custom) {
        return None;
    }
    let entries = || key.entries().iter().copied().filter(|entry| outline_of(entry.opcode) == phrase.outline);
    let is_marked = |entry: &Entry| Some(entry.opcode.category()) == phrase.marks.category;
    let has_mark = entries().any(|entry| is_marked(&entry));
    let candidates = || entries().filter(|entry| !has_mark || is_marked(entry));
    let picked = candidates().find(|entry| slots_point_to(entry.opcode, phrase, names));
    picked.or_else(|| candidates().find(|entry| has_mark || !is_vague(entry.opcode)))
}

/// Whether its words are so general, like `when (...)`, that a mistyped line would match them too.
pub(super) fn is_vague(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::MicroBitWhenGesture | Opcode::GoDirectWhenGesture)
}

/// Whether the slots pick this block over others with the same words. If none is picked, the table's first wins.
fn slots_point_to(opcode: Opcode, phrase: &Phrase<'_>, names: &Names) -> bool {
    let mut slots = phrase.slots();
    let (first, second) = (slots.next(), slots.next());
    let is_menu = |slot: Option<&Item<'_>>| slot.and_then(Item::menu).is_some();
    let is_number = |slot: Option<&Item<'_>>| slot.is_some_and(|slot| matches!(slot.kind, ItemKind::Number(_)));
    let is_listed = || first.and_then(Item::choice).and_then(|it| Menu::of(opcode, opcode.slots()[0]).meant_by(it));
    match opcode {
        Opcode::ListLength | Opcode::ListContains => is_menu(first),
        Opcode::ChangeSoundEffect
        | Opcode::SetSoundEffect
        | Opcode::MicroBitWhenGesture
        | Opcode::GoDirectWhenGesture => is_listed().is_some(),
        Opcode::GoToFacePart => {
            let chosen = first.filter(|_| is_menu(first)).and_then(|item| names.chosen_by(item));
            chosen.is_some_and(|name| is_face_part(&name) && !names.sprites.contains_key(name.as_ref()))
        }
        Opcode::MathFunction => !is_menu(second) && (is_listed().is_some() || is_number(second)),
        Opcode::SetPenHue => is_number(first),
        _ => false,
    }
}
