//! Everything that enters a run from outside.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use greenflag_project::Scalar;
use jiff::civil::DateTime;

use crate::{DataName, Read};

/// How a run starts, and what happens to it. The default clicks the flag and nothing else.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// One for each `ask and wait`, in order.
    pub answers: Vec<String>,
    /// Each overwrites every variable of its name; one that doesn't exist is created on the stage.
    pub variables: Vec<(String, Scalar)>,
    /// Like `variables`.
    pub lists: Vec<(String, Vec<Scalar>)>,
    /// What the run has to work out, so a script must write each. The variables start as 0, whatever was saved in them.
    pub results: Vec<DataName>,
    pub sprites: Vec<SpriteSetup>,
    pub randoms: Randoms,
    pub events: Vec<Event>,
    /// Stop after this frame, with [`crate::End::Frames`].
    pub frames: Option<u64>,
    /// The frames after which to take a [`crate::State`]. Frame 0 is the start.
    pub snapshots: Vec<u64>,
    /// When the flag is clicked, in local time. The default is the start of 2020.
    pub date: Option<DateTime>,
    pub ending: Ending,
    pub variation: Variation,
    pub painting: Painting,
}

/// The pictures that are wanted of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Painting {
    #[default]
    Nothing,
    /// Only those that are taken while it runs.
    Live,
    /// Also [`crate::Outcome::picture`].
    End,
    /// The same without the sprites, so that nothing covers what the pen has drawn.
    EndWithoutSprites,
}

/// When a run is over, unless [`Setup::frames`] or a limit ends it first.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ending {
    /// No script is running, and no event is still to come.
    #[default]
    NoScriptRuns,
    /// As well as that, no hat such as `when timer >` can still start one.
    NoScriptCanStart,
    /// Nothing that can still run could change what a test reads. A `pick random` that cannot reach any of that is
    /// decoration, to which [`Randoms`] does not apply.
    Settled {
        reads: BTreeSet<Read>,
        /// Whether a question with no answer left stops only its own script, rather than cutting the run short.
        allows_extra_question: bool,
    },
}

/// Replaces parts of a sprite's saved state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpriteSetup {
    pub name: String,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub direction: Option<f64>,
    pub size: Option<f64>,
    pub visible: Option<bool>,
    pub costume: Option<String>,
}

/// What `pick random` returns. Other uses of chance are always allowed, and use `seed` too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Randoms {
    /// Returned first, whatever the range.
    pub predefined: Vec<f64>,
    /// Whether picking one more than those ends the run.
    pub forbid_more: bool,
    pub seed: u64,
}

/// Something a player does, just before a frame. Frames count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub frame: u64,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    KeyDown(Key),
    KeyUp(Key),
    /// Moves the pointer onto the sprite of this name, or `Stage`, and presses its button for a frame.
    Click(String),
    Mouse {
        x: f64,
        y: f64,
        down: Option<bool>,
    },
}

/// A key of the keyboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(String);

impl Key {
    pub const NAMED: [&str; 6] = ["space", "enter", "left arrow", "up arrow", "right arrow", "down arrow"];

    /// From one character, `space`, `enter`, or `up arrow` and its three siblings, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = if name == " " { "space" } else { name };
        let is_key = name.encode_utf16().count() == 1 || Self::NAMED.iter().any(|key| key.eq_ignore_ascii_case(name));
        is_key.then(|| Self(name.to_uppercase()))
    }

    /// Its name in capitals, which is how Scratch compares keys.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// A way to run a project that should make no difference to a sound one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variation {
    #[default]
    None,
    /// Run to the end, then click the flag again without reloading. The outcome is the second run's.
    SecondClick,
    /// Scripts that one event starts run in reverse order.
    ReverseOrder,
}

/// Bounds on one run. Passing one ends it with the matching [`crate::Cut`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// A step is about one block. Work that grows with data is charged by its size.
    pub steps: u64,
    /// Virtual time, at 30 frames a second. Frames that end because their work is used up don't count.
    pub frames: u64,
    /// Logical bytes held: texts, lists, call stacks, clones, sayings and pen lines.
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 20_000_000_000, frames: 30 * 60 * 60 * 24, memory_bytes: 96 << 20 }
    }
}

/// What a run may ask of its host while it runs. None of it is needed.
#[derive(Default)]
pub struct Host<'a> {
    /// Once it is set, the run soon ends with [`crate::Cut::Interrupted`].
    pub interrupt: Option<&'a AtomicBool>,
    /// Answers the questions that [`Setup::answers`] doesn't.
    pub player: Option<&'a mut dyn Player>,
}

/// Someone who watches a run and types answers.
pub trait Player {
    fn hear(&mut self, saying: &crate::Saying);
    /// `None` leaves the question unanswered, which ends the run.
    fn answer(&mut self, question: &str) -> Option<String>;
}
