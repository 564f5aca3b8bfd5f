//! What the player does in a test, in words.

use std::collections::HashMap;

use greenflag_vm::{Action, Key, Setup};

use crate::words;

/// With more than this, a sentence names only the frame.
const MOST_RETOLD: usize = 2;

/// One thing that the player does. Pressing a key and letting it go is one.
pub(crate) struct Gesture<'a> {
    frame: u64,
    action: &'a Action,
    /// The frame before which the key is let go.
    released: Option<u64>,
}

pub(crate) fn gestures(setup: &Setup) -> Vec<Gesture<'_>> {
    let mut gestures = Vec::<Gesture<'_>>::new();
    let mut held = HashMap::new();
    for event in &setup.events {
        match &event.action {
            Action::KeyDown(key) => drop(held.insert(key.name(), gestures.len())),
            Action::KeyUp(key) => {
                if let Some(index) = held.remove(key.name()) {
                    gestures[index].released = Some(event.frame);
                    continue;
                }
            }
            Action::Click(_) | Action::Mouse { .. } => {}
        }
        gestures.push(Gesture { frame: event.frame, action: &event.action, released: None });
    }
    gestures
}

impl Gesture<'_> {
    /// As something for the reader to do.
    pub(crate) fn instruction(&self) -> String {
        let deed = match (self.action, self.released.map(|released| released - self.frame)) {
            (Action::KeyDown(key), Some(0 | 1)) => format!("press {}", key_name(key)),
            (Action::KeyDown(key), Some(frames)) => format!("hold {} for {frames} frames", key_name(key)),
            (Action::KeyDown(key), None) => format!("press {} and keep holding it", key_name(key)),
            (Action::KeyUp(key), _) => format!("let go of {}", key_name(key)),
            (Action::Click(sprite), _) => format!("click {}", sprite_name(sprite)),
            (Action::Mouse { x, y, down }, _) => {
                let button = match down {
                    Some(true) => " and press its button",
                    Some(false) => " and let go of its button",
                    None => "",
                };
                format!("move the mouse to {}{button}", point(*x, *y))
            }
        };
        format!("At frame {}, {deed}.", self.frame)
    }

    /// As something that has happened by the end of the frame `now`.
    fn retold(&self, now: Option<u64>) -> String {
        let until = [self.released, now.map(|now| now.saturating_add(1))].into_iter().flatten().min();
        match (self.action, until.map(|until| until - self.frame)) {
            (Action::KeyDown(key), Some(frames @ 2..)) => format!("{} is held for {frames} frames", key_name(key)),
            (Action::KeyDown(key), _) => format!("{} is pressed", key_name(key)),
            (Action::KeyUp(key), _) => format!("{} is let go", key_name(key)),
            (Action::Click(sprite), _) => format!("{} is clicked", sprite_name(sprite)),
            (Action::Mouse { x, y, down: Some(true) }, _) => format!("the mouse is pressed at {}", point(*x, *y)),
            (Action::Mouse { x, y, .. }, _) => format!("the mouse moves to {}", point(*x, *y)),
        }
    }
}

/// When something is checked: at a snapshot's frame, or else at the end. Tests without a player or frames need no such words.
pub(crate) fn moment(setup: &Setup, snapshot: Option<u64>) -> Option<String> {
    let now = snapshot.or(setup.frames);
    let mut past = gestures(setup);
    past.retain(|gesture| now.is_none_or(|now| gesture.frame <= now));
    match (past.len(), now) {
        (0, None) => None,
        (_, Some(0)) => Some("at the start".to_owned()),
        (1..=MOST_RETOLD, _) => {
            let retold: Vec<_> = past.iter().map(|gesture| gesture.retold(now)).collect();
            let frame = snapshot.map(|frame| format!(" (at frame {frame})")).unwrap_or_default();
            Some(format!("after {}{frame}", words::joined(&retold)))
        }
        (_, Some(frames)) => Some(format!("after {}", words::count(frames, "frame"))),
        (_, None) => Some("at the end".to_owned()),
    }
}

fn key_name(key: &Key) -> String {
    let name = words::plain(&key.name().to_lowercase());
    if name.ends_with(" arrow") { format!("the {name}") } else { format!("the {name} key") }
}

fn sprite_name(sprite: &str) -> String {
    if sprite == "Stage" { "the stage".to_owned() } else { words::plain(sprite) }
}

fn point(x: f64, y: f64) -> String {
    format!("x: {}, y: {}", words::value(&x.into()), words::value(&y.into()))
}
