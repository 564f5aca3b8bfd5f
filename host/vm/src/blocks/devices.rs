//! What the player does: the state of the keyboard and the mouse, and the keys themselves.

use super::motion::{HALF_HEIGHT, HALF_WIDTH};
use super::mouse::Press;
use crate::machine::Machine;
use crate::ops::math::{clamp, round};
use crate::program::Trigger;
use crate::value::{Digits, Value};
use crate::{Action, Cut, Key};

/// A held key repeats in every frame from half a second after its press.
const FRAMES_BEFORE_REPEAT: u64 = 15;

#[derive(Default)]
pub(crate) struct Devices {
    keys_down: Vec<Key>,
    /// The last key pressed while it is held, and the frame from which it repeats.
    repeating: Option<(Key, u64)>,
    pub(crate) pointer: [f64; 2],
    /// Present while the mouse's button is down.
    pub(super) press: Option<Press>,
}

impl Devices {
    pub(crate) fn stop_repeating(&mut self) {
        self.repeating = None;
    }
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

fn triggers_of(key: &Key) -> [Trigger; 2] {
    [key.name(), "ANY"].map(|name| Trigger::Key(name.to_owned()))
}

impl Machine<'_> {
    pub(crate) fn deliver(&mut self, action: &Action) -> Result<(), Cut> {
        let devices = &mut self.world.devices;
        match action {
            Action::KeyDown(key) => {
                if !devices.keys_down.contains(key) {
                    devices.keys_down.push(key.clone());
                }
                devices.repeating = Some((key.clone(), self.record.frames + FRAMES_BEFORE_REPEAT));
                self.start_key_scripts(key)?;
            }
            Action::KeyUp(key) => {
                devices.keys_down.retain(|down| down != key);
                devices.repeating.take_if(|(repeating, _)| repeating == key);
            }
            Action::Mouse { x, y, down } => self.use_mouse([*x, *y], *down)?,
            Action::Click(name) => self.click_on(name)?,
        }
        self.pay_for_stage()
    }

    /// Repeats a held key, after the frame's own events.
    pub(crate) fn repeat_key(&mut self) -> Result<(), Cut> {
        match &self.world.devices.repeating {
            Some((key, from)) if *from <= self.record.frames => self.start_key_scripts(&key.clone()),
            _ => Ok(()),
        }
    }

    fn start_key_scripts(&mut self, key: &Key) -> Result<(), Cut> {
        self.budget.charge(50)?;
        triggers_of(key).iter().try_for_each(|trigger| self.start_scripts(trigger).map(drop))
    }

    /// Whether the keyboard or the mouse will do more without a further event.
    pub(crate) fn is_player_busy(&self) -> bool {
        let Devices { repeating, press, .. } = &self.world.devices;
        let has_scripts = |key| triggers_of(key).iter().any(|trigger| self.program.triggers.contains_key(trigger));
        repeating.as_ref().is_some_and(|(key, _)| has_scripts(key)) || matches!(press, Some(Press::Click))
    }
}
