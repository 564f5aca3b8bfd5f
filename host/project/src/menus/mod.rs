//! The choices of the built-in menus: what a project stores, and what the editor shows.

use crate::Opcode;
use crate::table::{Slot, SlotKind};

/// A stored value and its label.
pub(crate) type Choice = (&'static str, &'static str);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Menu {
    pub(crate) choices: &'static [Choice],
    /// Whether Scratch reads the stored value in any letter case.
    any_case: bool,
}

macro_rules! choices {
    ($($value:literal $(as $label:literal)?),*) => { &[$(($value, choices!(@label $value $($label)?))),*] };
    (@label $value:literal) => { $value };
    (@label $value:literal $label:literal) => { $label };
}

mod extensions;

impl Opcode {
    /// The values that a project stores for the fixed choices in one of its menus.
    pub fn menu_values(self, slot: Slot) -> impl Iterator<Item = &'static str> {
        Menu::of(self, slot).choices.iter().map(|(value, _)| *value)
    }
}

impl Menu {
    /// Has no choices for a menu that lists only the project's own names.
    pub(crate) fn of(opcode: Opcode, slot: Slot) -> Self {
        use Opcode as O;
        let exact = |choices| Self { choices, any_case: false };
        let any_case = |choices| Self { choices, any_case: true };
        let keys: &[Choice] = choices!["space", "up arrow", "down arrow", "right arrow", "left arrow", "enter", "any"];
        match opcode {
            _ if !matches!(slot.kind, SlotKind::Field | SlotKind::Menu(_)) => exact(&[]),
            _ if opcode.extension().is_some() => exact(extensions::choices(opcode, slot)),
            O::GoTo | O::GlideTo | O::PointTowards => exact(match opcode {
                O::PointTowards => choices!["_mouse_" as "mouse-pointer", "_random_" as "random direction"],
                _ => choices!["_mouse_" as "mouse-pointer", "_random_" as "random position"],
            }),
            O::Touching | O::WhenTouching => exact(choices!["_mouse_" as "mouse-pointer", "_edge_" as "edge"]),
            O::DistanceTo => exact(choices!["_mouse_" as "mouse-pointer"]),
            O::CreateClone => exact(choices!["_myself_" as "myself"]),
            O::PropertyOf if slot.kind != SlotKind::Field => exact(choices!["_stage_" as "Stage"]),
            O::KeyPressed => exact(keys),
            O::WhenKeyPressed => any_case(keys),
            O::SetRotationStyle => exact(choices!["left-right", "don't rotate", "all around"]),
            O::ChangeEffect | O::SetEffect => any_case(choices![
                "COLOR" as "color",
                "FISHEYE" as "fisheye",
                "WHIRL" as "whirl",
                "PIXELATE" as "pixelate",
                "MOSAIC" as "mosaic",
                "BRIGHTNESS" as "brightness",
                "GHOST" as "ghost"
            ]),
            O::ChangeSoundEffect | O::SetSoundEffect => {
                any_case(choices!["PITCH" as "pitch", "PAN" as "pan left/right"])
            }
            O::GoToLayer => exact(choices!["front", "back"]),
            O::MoveLayers => exact(choices!["forward", "backward"]),
            O::Costume | O::Backdrop => exact(choices!["number", "name"]),
            O::WhenGreaterThan => any_case(choices!["LOUDNESS" as "loudness", "TIMER" as "timer"]),
            O::Stop => exact(choices!["all", "this script", "other scripts in sprite", "other scripts in stage"]),
            O::SetDragMode => exact(choices!["draggable", "not draggable"]),
            O::Current => any_case(choices![
                "YEAR" as "year",
                "MONTH" as "month",
                "DATE" as "date",
                "DAYOFWEEK" as "day of week",
                "HOUR" as "hour",
                "MINUTE" as "minute",
                "SECOND" as "second"
            ]),
            O::MathFunction => any_case(choices![
                "abs", "floor", "ceiling", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "ln", "log", "e ^",
                "10 ^"
            ]),
            O::ChangePenParameter | O::SetPenParameter => {
                exact(choices!["color", "saturation", "brightness", "transparency"])
            }
            _ => exact(&[]),
        }
    }

    /// The label of a stored value, if it is one of the choices.
    pub(crate) fn label(self, value: &str) -> Option<&'static str> {
        let is_it = |stored: &str| stored == value || (self.any_case && stored.eq_ignore_ascii_case(value));
        self.choices.iter().find(|(stored, _)| is_it(stored)).map(|(_, label)| *label)
    }

    /// The choice that a person means by `typed`, whatever its letter case, spaces and punctuation.
    pub(crate) fn meant_by(self, typed: &str) -> Option<Choice> {
        fn letters(text: &str) -> impl Iterator<Item = char> {
            text.chars().filter(|c| c.is_alphanumeric() || "<>".contains(*c)).map(|c| c.to_ascii_lowercase())
        }
        let is_it = |(value, label): &Choice| letters(label).eq(letters(typed)) || value.eq_ignore_ascii_case(typed);
        self.choices.iter().copied().find(is_it)
    }

    /// Whether the editor's fixed menu offers this value. Menus without choices offer anything.
    pub(crate) fn offers(opcode: Opcode, slot: Slot, value: &str) -> bool {
        let menu = Self::of(opcode, slot);
        let is_key = opcode == Opcode::WhenKeyPressed && value.chars().count() == 1;
        menu.choices.is_empty() || is_key || menu.label(value).is_some()
    }
}
