//! Seeded random programs, for comparing one way of running or saving a project with another.
//!
//! Every program is cheap to run. Loops have a bounded number of rounds or wait in each, texts grow by a
//! bounded amount at a time, and whatever could start itself again (a call, a broadcast, a clone) first takes
//! one from the variable `fuel`. Programs are well formed: damaged files have tests of their own.

mod declarations;
mod random;
mod reporters;
mod statements;
mod steady;

use greenflag_project::{Assets, Project};
use serde_json::{Value, json};

use crate::declarations::Declarations;
use crate::random::Random;
use crate::statements::ScriptGenerator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Several sprites whose scripts start, stop and wait for one another, with every block that the official
    /// VM can judge without a browser. That leaves out:
    /// - chance and the date, on which no two runs need agree;
    /// - `online?` and the extensions that need a device, a camera or a network;
    /// - touching and bouncing, which need real pixels;
    /// - `switch backdrop and wait`, on which the official VM throws.
    Scripts,
    /// Thousands of rounds of arithmetic, lists, texts and calls, to make code hot. It leaves out the same blocks.
    Loops,
    /// One script whose variables keep their kinds of value for a long time, which native code then relies on.
    Steady,
    /// Like `Scripts`, with every block of the table.
    Everything,
}

/// A project, and how to run it.
#[derive(Clone, Debug)]
pub struct Case {
    pub project: Project,
    pub answers: Vec<String>,
    /// In the order of their frames, which count from 1.
    pub events: Vec<(u64, Event)>,
    pub frames: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    KeyDown(&'static str),
    KeyUp(&'static str),
    Click(String),
    Mouse { x: i32, y: i32, down: bool },
}

const KEYS: [&str; 5] = ["space", "a", "B", "1", "up arrow"];

/// The same seed and profile always give the same case.
pub fn case(seed: u64, profile: Profile) -> Case {
    let mut random = Random::new(seed);
    if profile == Profile::Steady {
        let text = steady::program(&mut random);
        let project = Project::from_text(&text).unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
        return Case { project, answers: Vec::new(), events: Vec::new(), frames: 30 };
    }
    let declarations = Declarations::new(&mut random, profile);
    let mut targets = declarations.targets.clone();
    for (index, target) in targets.iter_mut().enumerate() {
        target.scripts = ScriptGenerator::new(&mut random, &declarations, index, profile).scripts();
    }
    let frames = if profile == Profile::Loops { 30 } else { random.between(4, 24) as u64 };
    let answers = (0..random.between(0, 6)).map(|_| random.answer()).collect();
    let mut events: Vec<_> = (0..random.between(0, 6))
        .map(|_| (random.between(1, frames as usize) as u64, event(&mut random, &declarations)))
        .collect();
    events.sort_by_key(|(frame, _)| *frame);
    let stage = targets.remove(0);
    Case { project: Project::new(stage, targets, Assets::default()), answers, events, frames }
}

fn event(random: &mut Random, declarations: &Declarations) -> Event {
    let key = *random.pick(&KEYS);
    match random.between(0, 5) {
        0 | 1 => Event::KeyDown(key),
        2 => Event::KeyUp(key),
        3 | 4 => Event::Click(random.pick(&declarations.targets).name.clone()),
        _ => {
            let [x, y] = [300, 200].map(|reach| random.between(0, 2 * reach) as i32 - reach as i32);
            Event::Mouse { x, y, down: random.percent(50) }
        }
    }
}

impl Case {
    /// The events as `greenflag run --events` reads them.
    pub fn events_json(&self) -> Value {
        let entry = |(frame, event): &(u64, Event)| match event {
            Event::KeyDown(key) => json!({"frame": frame, "key_down": key}),
            Event::KeyUp(key) => json!({"frame": frame, "key_up": key}),
            Event::Click(name) => json!({"frame": frame, "click": name}),
            Event::Mouse { x, y, down } => json!({"frame": frame, "mouse": {"x": x, "y": y, "down": down}}),
        };
        self.events.iter().map(entry).collect()
    }
}
