//! Describes the keys, clicks and mouse moves that a test plays.

use std::collections::HashMap;

use greenflag_vm::{Action, Key, Setup};

use crate::messages::{KeyName, message};
use crate::phrase::Phrase;
use crate::show;

/// After more actions than this, a sentence gives only the number of frames.
const MOST_MENTIONED: usize = 2;

/// One thing that the player does. Pressing a key and letting it go count as one.
pub(crate) struct PlayerAction<'a> {
    frame: u64,
    action: &'a Action,
    /// The frame before which the key is let go.
    released: Option<u64>,
}

pub(crate) fn all(setup: &Setup) -> Vec<PlayerAction<'_>> {
    let mut actions = Vec::<PlayerAction<'_>>::new();
    let mut held = HashMap::new();
    for event in &setup.events {
        match &event.action {
            Action::KeyDown(key) => drop(held.insert(key.name(), actions.len())),
            Action::KeyUp(key) => {
                if let Some(index) = held.remove(key.name()) {
                    actions[index].released = Some(event.frame);
                    continue;
                }
            }
            Action::Click(_) | Action::Mouse { .. } => {}
        }
        actions.push(PlayerAction { frame: event.frame, action: &event.action, released: None });
    }
    actions
}

impl PlayerAction<'_> {
    /// A sentence that tells the reader to do it.
    pub(crate) fn as_step(&self) -> Phrase {
        let frame = self.frame;
        match (self.action, self.released.map(|released| released - frame)) {
            (Action::KeyDown(key), Some(0 | 1)) => message!(StepPressKey { frame, key: key_name(key) }),
            (Action::KeyDown(key), Some(frames)) => message!(StepHoldKey { frame, key: key_name(key), frames }),
            (Action::KeyDown(key), None) => message!(StepKeepHoldingKey { frame, key: key_name(key) }),
            (Action::KeyUp(key), _) => message!(StepReleaseKey { frame, key: key_name(key) }),
            (Action::Click(name), _) if name == "Stage" => message!(StepClickStage { frame }),
            (Action::Click(name), _) => message!(StepClickSprite { frame, sprite: show::plain(name) }),
            (&Action::Mouse { x, y, down }, _) => match down {
                Some(true) => message!(StepPressMouse { frame, point: point(x, y) }),
                Some(false) => message!(StepReleaseMouse { frame, point: point(x, y) }),
                None => message!(StepMoveMouse { frame, point: point(x, y) }),
            },
        }
    }

    /// A clause that says how much of it has happened by the end of the frame `now`.
    fn as_event(&self, now: Option<u64>) -> Phrase {
        let until = [self.released, now.map(|now| now.saturating_add(1))].into_iter().flatten().min();
        match (self.action, until.map(|until| until - self.frame)) {
            (Action::KeyDown(key), Some(frames @ 2..)) => message!(EventKeyHeld { key: key_name(key), frames }),
            (Action::KeyDown(key), _) => message!(EventKeyPressed { key: key_name(key) }),
            (Action::KeyUp(key), _) => message!(EventKeyReleased { key: key_name(key) }),
            (Action::Click(name), _) if name == "Stage" => message!(EventStageClicked),
            (Action::Click(name), _) => message!(EventSpriteClicked { sprite: show::plain(name) }),
            (&Action::Mouse { x, y, down: Some(true) }, _) => message!(EventMousePressed { point: point(x, y) }),
            (&Action::Mouse { x, y, .. }, _) => message!(EventMouseMoved { point: point(x, y) }),
        }
    }
}

/// Adds when the expectation is checked: at the frame of its snapshot, or else at the end. Nothing is added if the
/// test plays no actions and counts no frames.
pub(crate) fn with_moment(expectation: Phrase, setup: &Setup, snapshot: Option<u64>) -> Phrase {
    let now = snapshot.or(setup.frames);
    let mut past = all(setup);
    past.retain(|action| now.is_none_or(|now| action.frame <= now));
    match (past.len(), now) {
        (0, None) => expectation,
        (_, Some(0)) => message!(ExpectationAtStart { expectation }),
        (1..=MOST_MENTIONED, _) => {
            let events = show::enumeration(past.iter().map(|action| action.as_event(now)).collect());
            match snapshot {
                Some(frame) => message!(ExpectationAfterEventsAtFrame { expectation, events, frame }),
                None => message!(ExpectationAfterEvents { expectation, events }),
            }
        }
        (_, Some(frames)) => message!(ExpectationAfterFrames { expectation, frames }),
        (_, None) => message!(ExpectationAtEnd { expectation }),
    }
}

pub(crate) fn key_name(key: &Key) -> Phrase {
    let key_name = match key.name() {
        "UP ARROW" => KeyName::Up,
        "DOWN ARROW" => KeyName::Down,
        "LEFT ARROW" => KeyName::Left,
        "RIGHT ARROW" => KeyName::Right,
        "ENTER" => KeyName::Enter,
        "SPACE" => KeyName::Space,
        character => return message!(CharacterKey { name: show::plain(&character.to_lowercase()) }),
    };
    message!(NamedKey { key_name })
}

fn point(x: f64, y: f64) -> Phrase {
    message!(Point { x: show::number(x), y: show::number(y) })
}
