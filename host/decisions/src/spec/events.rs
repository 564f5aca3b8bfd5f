//! What a player does, as a test or an events file writes it.

use greenflag_vm::{Action, Event, Key};
use schemars::JsonSchema;
use serde::Deserialize;

use super::error::quoted;
use super::{SpecError, nearest, reader};
use crate::{Limits, composed};

/// Reads a JSON list of events such as `{"frame": 1, "key_down": "space"}`.
pub fn read_events(bytes: &[u8], limits: &Limits) -> Result<Vec<Event>, SpecError> {
    lower(reader::read(bytes, limits, &mut Vec::new())?, "")
}

/// Something a player does just before a frame: one of `key_down`, `key_up`, `click` and `mouse`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Event")]
pub(super) struct WrittenEvent {
    /// Frames count from 1.
    frame: u64,
    /// One character, `space`, `enter`, `up arrow`, `down arrow`, `left arrow` or `right arrow`.
    key_down: Option<String>,
    /// A key, as for `key_down`.
    key_up: Option<String>,
    /// The name of a sprite, or `Stage`. The pointer moves onto it, and its button is down for one frame.
    click: Option<String>,
    mouse: Option<Mouse>,
}

/// Moves the pointer and, with `down`, presses or releases its button.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Mouse {
    x: f64,
    y: f64,
    down: Option<bool>,
}

/// The events in the order in which they happen. `path` is the list's.
pub(super) fn lower(written: Vec<WrittenEvent>, path: &str) -> Result<Vec<Event>, SpecError> {
    let lowered = written.into_iter().enumerate();
    let lowered =
        lowered.map(|(index, event)| event.lower().map_err(|error| error.at(format_args!("{path}[{index}]"))));
    let mut events = lowered.collect::<Result<Vec<_>, _>>()?;
    events.sort_by_key(|event| event.frame);
    Ok(events)
}

impl WrittenEvent {
    fn lower(self) -> Result<Event, SpecError> {
        if self.frame == 0 {
            return Err(SpecError::new("There is no frame 0.").suggesting("Frames count from 1."));
        }
        let action = match (self.key_down, self.key_up, self.click, self.mouse) {
            (Some(name), None, None, None) => Action::KeyDown(key(&name)?),
            (None, Some(name), None, None) => Action::KeyUp(key(&name)?),
            (None, None, Some(sprite), None) => Action::Click(sprite),
            (None, None, None, Some(Mouse { x, y, down })) => Action::Mouse { x, y, down },
            _ => {
                return Err(SpecError::new(
                    r#"An event needs exactly one of "key_down", "key_up", "click" and "mouse"."#,
                ));
            }
        };
        Ok(Event { frame: self.frame, action })
    }
}

pub(super) fn key(name: &str) -> Result<Key, SpecError> {
    Key::from_name(name).or_else(|| Key::from_name(&composed(name))).ok_or_else(|| {
        let suggestion = match nearest(name, Key::NAMED) {
            Some(near) => format!("Did you mean \"{near}\"?"),
            None => format!("A key is one character, or one of: {}.", Key::NAMED.join(", ")),
        };
        SpecError::new(format!("{} is not a key of the keyboard.", quoted(name))).suggesting(suggestion)
    })
}
