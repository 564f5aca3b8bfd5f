//! The keyboard and the mouse.

use super::motion::{HALF_HEIGHT, HALF_WIDTH};
use crate::machine::Machine;
use crate::ops::math::{clamp, round};
use crate::program::Trigger;
use crate::value::{Digits, Value};
use crate::{Action, Cut, Key};

#[derive(Default)]
pub(super) struct Devices {
    keys_down: Vec<Key>,
    pub(super) pointer: [f64; 2],
    pub(super) is_mouse_down: bool,
}

impl Devices {
    /// On the stage and rounded. The editor goes by way of the canvas, which leaves y = 0 negative.
    pub(super) fn reported_pointer(&self) -> [f64; 2] {
        let report = |from_corner: f64, size: f64| {
            round(clamp(size * (from_corner / size.abs() - 0.5), -size.abs() / 2.0, size.abs() / 2.0))
        };
        [
            report(HALF_WIDTH + self.pointer[0], 2.0 * HALF_WIDTH),
            report(HALF_HEIGHT - self.pointer[1], -2.0 * HALF_HEIGHT),
        ]
    }

    pub(super) fn is_pressed(&self, choice: &Value) -> bool {
        !self.keys_down.is_empty()
            && (choice.spells("any") || key_of(choice).is_some_and(|key| self.keys_down.contains(&key)))
    }
}

/// A key's code, its name, or else the first letter.
fn key_of(choice: &Value) -> Option<Key> {
    let code = choice.plain();
    let by_code = match code {
        48.0..=90.0 => Some(char::from(code as u8).to_string()),
        32.0 => Some("space".to_owned()),
        37.0 | 38.0 | 39.0 | 40.0 => Some(Key::NAMED[code as usize - 35].to_owned()),
        _ => Key::NAMED.into_iter().find(|name| choice.spells(name)).map(str::to_owned),
    };
    let first_letter = || String::from_utf16(choice.to_units(&mut Digits::new()).get(..1)?).ok();
    Key::from_name(&by_code.or_else(first_letter)?)
}

impl Machine<'_> {
    pub(crate) fn deliver(&mut self, action: &Action) -> Result<(), Cut> {
        let devices = &mut self.world.devices;
        match action {
            Action::KeyDown(key) => {
                if !devices.keys_down.contains(key) {
                    devices.keys_down.push(key.clone());
                }
                self.start_scripts(&Trigger::Key(key.name().to_owned()))?;
                self.start_scripts(&Trigger::Key("ANY".to_owned()))?;
            }
            Action::KeyUp(key) => devices.keys_down.retain(|down| down != key),
            Action::Mouse { x, y, down } => {
                (devices.pointer, devices.is_mouse_down) = ([*x, *y], down.unwrap_or(devices.is_mouse_down));
            }
            Action::Click(name) => {
                if let Some(target) = self.target_named(name) {
                    self.start_scripts_of(target, &Trigger::SpriteClick)?;
                    self.start_scripts_of(target, &Trigger::StageClick)?;
                }
            }
        }
        Ok(())
    }
}
