//! A test that plays a game: its steps, the players who steer, and the roles that stand for sprites and data.

mod conditions;
mod players;
mod readings;
mod roles;
mod steps;
mod time;
pub(super) mod written;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use greenflag_project::Scalar;
use greenflag_vm::{Key, SpriteSetup};
pub(crate) use readings::loosely;
pub use readings::{Aspect, ForRole, Form, Place, Reading, RoleValue, Since, Subject, Which};
pub use roles::Role;
pub(crate) use roles::Search;
use schemars::JsonSchema;
use serde::Deserialize;
pub(super) use steps::{GameDefaults, GameLowering};

use super::Operand;

#[derive(Debug)]
pub struct Game {
    /// These are done before the project is started.
    pub before: Vec<Arc<Step>>,
    pub steps: Vec<Arc<Step>>,
    /// It passes if it does so after any one of these.
    pub starts: Vec<Start>,
    /// It is played with this many sets of random numbers.
    pub seeds: u32,
    /// How many of them may give a wrong result.
    pub may_fail: u32,
    /// How many further sets are tried in place of those in which a situation never arises.
    pub retries: u32,
    pub(crate) needs: Needs,
}

impl Game {
    /// What each step does, with the steps inside others too.
    pub fn acts(&self) -> impl Iterator<Item = &Act> {
        self.all_steps().map(|step| &step.act)
    }

    /// The conditions of all steps, and of their rules.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Operand> {
        self.all_steps().flat_map(|step| {
            let own = match &step.act {
                Act::Until { condition, .. }
                | Act::Expect { condition, .. }
                | Act::Every { condition, .. }
                | Act::If { condition, .. } => Some(condition),
                _ => None,
            };
            step.rules.iter().map(|rule| &rule.condition).chain(own)
        })
    }

    fn all_steps(&self) -> impl Iterator<Item = &Step> {
        let mut left: Vec<_> = self.before.iter().chain(&self.steps).collect();
        std::iter::from_fn(move || {
            let step = left.pop()?;
            match &step.act {
                Act::Repeat(_, steps) | Act::Group(steps) => left.extend(steps),
                Act::If { then, otherwise, .. } => left.extend(then.iter().chain(otherwise)),
                _ => {}
            }
            Some(&**step)
        })
    }
}

/// What a game's steps look at. Nothing else is read of the run.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    pub roles: BTreeSet<Role>,
    /// By the number in [`Aspect::Touching`].
    pub contacts: Vec<(Role, Place)>,
    /// By the number in [`Aspect::OwnVariable`].
    pub own_variables: Vec<(Role, String)>,
    pub messages: BTreeSet<String>,
    /// The lists of which more than the length is read.
    pub list_items: BTreeSet<Role>,
    pub reads_pen_path: bool,
}

impl Needs {
    fn add_place(&mut self, place: &Place) {
        if let Place::Role(role) = place {
            self.roles.insert(role.clone());
        }
    }
}

/// How a project is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Start {
    /// The green flag is clicked, and one frame is played.
    #[serde(rename = "flag")]
    Flag,
    /// After the flag, the key is pressed that starts the project's main scripts.
    #[serde(rename = "key")]
    Key,
    /// The flag is clicked again at once, for a project that clears up after its last game.
    #[serde(rename = "flag twice")]
    FlagTwice,
    /// Nothing is done: the steps begin with the project as it was saved.
    #[serde(rename = "steps")]
    Steps,
}

#[derive(Debug)]
pub struct Step {
    pub act: Act,
    /// They hold in every frame that the step plays, but for the one in which its own condition is met.
    pub rules: Vec<Rule>,
    /// The author's own sentence for a failure.
    pub message: Option<Arc<str>>,
}

#[derive(Debug)]
pub struct Rule {
    pub condition: Operand,
    /// True for `always`, and false for `never`.
    pub wanted: bool,
}

/// Times are in frames.
#[derive(Debug)]
pub enum Act {
    Wait(u64),
    /// A situation that the later steps are about.
    Until {
        condition: Operand,
        within: u64,
        /// For how many frames in a row it must hold.
        frames: u64,
        is_optional: bool,
    },
    Expect {
        condition: Operand,
        within: u64,
        lasting: Option<Lasting>,
    },
    Every {
        condition: Operand,
        gap: u64,
        frames: u64,
    },
    /// The step's rules hold until the test ends.
    RulesFromNowOn,
    Press(Key),
    /// Without a time, until it is released.
    Hold(Key, Option<u64>),
    Release(Key),
    /// The project is started again, in the way in which it was started at first.
    Restart,
    ClickFlag,
    ClickStage,
    /// The condition is that the sprite is shown.
    Click(Role, Operand),
    Mouse {
        place: Place,
        down: Option<bool>,
    },
    /// The condition is that a question is showing.
    Answer(String, Operand),
    Broadcast(String),
    Set(Vec<(Role, Setting)>),
    Play(Option<Arc<Player>>),
    Mark(Arc<str>),
    Repeat(u32, Vec<Arc<Step>>),
    /// The steps of a routine.
    Group(Vec<Arc<Step>>),
    If {
        condition: Operand,
        then: Vec<Arc<Step>>,
        otherwise: Vec<Arc<Step>>,
    },
}

/// How long a condition should stay true.
#[derive(Clone, Debug)]
pub struct Lasting {
    /// The time that was written, if it was a single one.
    pub about: Option<u64>,
    pub frames: RangeInclusive<u64>,
}

impl Lasting {
    /// After this many frames it is known whether the time is right. One that is too long is watched a while longer, so
    /// that the learner can be told how long it was.
    pub(crate) fn frames_to_watch(&self) -> u64 {
        if *self.frames.end() == u64::MAX {
            *self.frames.start()
        } else {
            self.frames.end() + 5 * greenflag_vm::FRAMES_A_SECOND
        }
    }
}

#[derive(Debug)]
pub enum Setting {
    /// The setup's `x` and `y` replace those of the place.
    Sprite(Option<Place>, Box<SpriteSetup>),
    /// A name or a number.
    Backdrop(String),
    Variable(Scalar),
    List(Vec<Scalar>),
}

#[derive(Debug)]
pub enum Player {
    Steers(Steering),
    Random { keys: Vec<Key>, moves_mouse: bool, clicks: bool },
}

#[derive(Debug)]
pub struct Steering {
    pub sprite: Role,
    /// The places to go to in turn, or the one to keep away from.
    pub places: Vec<Place>,
    pub keeps_away: bool,
    /// How near is near enough, or too near.
    pub distance: f64,
    pub controls: Controls,
}

#[derive(Debug)]
pub enum Controls {
    /// For each axis, the keys that lower and that raise it.
    Keys([[Option<Key>; 2]; 2]),
    Mouse,
    /// The sprite and its clones are put in place, as they can be in the editor.
    Drag,
}

impl Player {
    /// Those that it may press.
    pub fn keys(&self) -> Vec<&Key> {
        match self {
            Self::Steers(Steering { controls: Controls::Keys(keys), .. }) => keys.iter().flatten().flatten().collect(),
            Self::Steers(_) => Vec::new(),
            Self::Random { keys, .. } => keys.iter().collect(),
        }
    }
}

/// The mark that every game has.
pub const START_MARK: &str = "start";

/// How long a step waits for something that it needs, unless it says otherwise.
pub const PATIENCE: u64 = 30 * greenflag_vm::FRAMES_A_SECOND;
