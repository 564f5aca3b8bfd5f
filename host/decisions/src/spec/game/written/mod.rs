//! A game as it is written. The JSON Schema is generated from these types, and their comments are its help texts.
// A misspelt key would drop a check unnoticed, so here unknown keys are errors.

mod conditions;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub(super) use self::conditions::{
    Blocks, Condition, ConditionKeys, KEYWORDS, ListCondition, Name, SpriteCondition, Unchanged,
};
use super::time::Time;
use super::{Start, Which};
use crate::spec::document::Primitive;

/// Finds a sprite, variable or list whose name contains one of some words, in any letter case, as in "bowl|basket".
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Role")]
pub(in crate::spec) struct WrittenRole {
    pub(super) sprite: Option<String>,
    pub(super) variable: Option<String>,
    pub(super) list: Option<String>,
    /// Only the stage's variables or lists count.
    #[serde(default)]
    pub(super) global: bool,
    /// If no name fits, no other sprite or variable is tried in its place.
    #[serde(default)]
    pub(super) by_name_only: bool,
    /// Which of the sprite and its clones is meant, wherever a condition does not say.
    pub(super) which: Option<Which>,
}

/// Someone who steers a sprite, or plays at random.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Player")]
pub(in crate::spec) struct WrittenPlayer {
    /// The role of the sprite that is steered.
    pub(super) steer: Option<String>,
    /// A place, or several to go to in turn.
    pub(super) towards: Option<Places>,
    pub(super) away_from: Option<WrittenPlace>,
    /// How near is near enough for `towards` (10), or too near for `away_from` (120).
    pub(super) distance: Option<f64>,
    /// The keys to steer with. The default is the four arrows.
    pub(super) keys: Option<SteeringKeys>,
    /// Steers with the pointer, in place of keys.
    #[serde(default)]
    pub(super) mouse: bool,
    /// Puts the sprite and its clones in place before every frame, so that the project's own controls don't matter.
    #[serde(default)]
    pub(super) drag: bool,
    /// The keys to press at random, with "mouse" for moving the pointer and "click". `true` is the arrows, space and both.
    pub(super) random: Option<RandomInputs>,
}

/// The arrows, or `w`, `a`, `s` and `d`, or any keys by their direction.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum SteeringKeys {
    List(Vec<String>),
    Object(KeysByDirection),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct KeysByDirection {
    pub(super) left: Option<String>,
    pub(super) right: Option<String>,
    pub(super) down: Option<String>,
    pub(super) up: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum RandomInputs {
    Boolean(bool),
    List(Vec<String>),
}

/// A sprite's role, "edge", "mouse", a colour such as "#ff0000", or a point.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged, rename = "Place")]
pub(super) enum WrittenPlace {
    Text(String),
    Object(Point),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum Places {
    Text(String),
    Object(Point),
    List(Vec<WrittenPlace>),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

/// One way to start the project, or several of which any will do.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(in crate::spec) enum Starts {
    Text(Start),
    List(Vec<Start>),
}

/// One thing to do, to wait for or to expect.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Step")]
pub(in crate::spec) struct WrittenStep {
    /// Lets that much time pass.
    pub(super) wait: Option<Time>,
    /// Plays until this situation arises. If it never does, the test is not reached.
    pub(super) until: Option<Condition>,
    /// This must hold now, or `within` some time.
    pub(super) expect: Option<Condition>,
    /// This must hold in every frame: `for` some time, during the same step, or else until the test ends.
    pub(super) always: Option<Condition>,
    /// The opposite of `always`.
    pub(super) never: Option<Condition>,
    /// How long `until` (30 s) or `expect` (no time) may wait.
    pub(super) within: Option<Time>,
    /// How long `always`, `never`, `every` or `hold` goes on, or how long the situation of `until` must have held.
    #[serde(rename = "for")]
    pub(super) duration: Option<Time>,
    /// What is expected must happen again at least this often, `for` some time.
    pub(super) every: Option<Time>,
    /// What is expected must then stay true for about this long, and no longer.
    pub(super) lasting: Option<WrittenLasting>,
    /// The test goes on even if the situation of `until` never arises.
    #[serde(default)]
    pub(super) optional: bool,
    /// Your own sentence for the learner, if this step fails.
    pub(super) message: Option<String>,
    /// Taps a key: down for one frame, and up for one.
    pub(super) press: Option<String>,
    /// Holds a key `for` some time, or until it is released.
    pub(super) hold: Option<String>,
    pub(super) release: Option<String>,
    /// A sprite's role, "stage" or "flag".
    pub(super) click: Option<String>,
    /// Starts the project again, in the same way as at first.
    #[serde(default)]
    pub(super) restart: bool,
    /// Moves the pointer to a point, a sprite or a colour.
    pub(super) mouse: Option<WrittenPlace>,
    /// Beside `mouse`, presses or releases its button.
    pub(super) down: Option<bool>,
    /// Waits for a question, and answers it.
    pub(super) answer: Option<Primitive>,
    /// Sends a message.
    pub(super) broadcast: Option<String>,
    /// New values by role, and a name or a number for the "backdrop".
    #[schemars(with = "Option<BTreeMap<String, WrittenSetting>>")]
    pub(super) set: Option<IndexMap<String, WrittenSetting>>,
    /// One of the spec's `players` takes over, or "nobody".
    pub(super) player: Option<String>,
    /// Names this moment. Changes are counted from it.
    pub(super) mark: Option<String>,
    /// Does `steps` this many times.
    pub(super) repeat: Option<u32>,
    pub(super) steps: Option<Vec<WrittenStep>>,
    /// Does the steps of `then` if this holds now, and otherwise those of `else`.
    #[serde(rename = "if")]
    pub(super) condition: Option<Condition>,
    pub(super) then: Option<Vec<WrittenStep>>,
    #[serde(rename = "else")]
    pub(super) otherwise: Option<Vec<WrittenStep>>,
    /// Does the steps of one of the spec's `routines`.
    #[serde(rename = "do")]
    pub(super) routine: Option<String>,
}

/// A time, give or take a tenth and two frames, or bounds.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged, rename = "Lasting")]
pub(super) enum WrittenLasting {
    Text(String),
    Number(f64),
    Object(TimeBounds),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TimeBounds {
    pub(super) at_least: Option<Time>,
    pub(super) at_most: Option<Time>,
}

/// A variable's value, a list's items, or a sprite's state.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged, rename = "Setting")]
pub(super) enum WrittenSetting {
    Text(String),
    Number(f64),
    Boolean(bool),
    List(Vec<Primitive>),
    Object(SpriteSetting),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SpriteSetting {
    /// Puts it on another sprite, the pointer or a colour. `x` or `y` beside it replaces that part.
    pub(super) at: Option<String>,
    pub(super) x: Option<f64>,
    pub(super) y: Option<f64>,
    pub(super) direction: Option<f64>,
    pub(super) size: Option<f64>,
    pub(super) visible: Option<bool>,
    /// A name or a number.
    pub(super) costume: Option<Primitive>,
}

impl Places {
    pub(super) fn all(&self) -> Vec<WrittenPlace> {
        match self {
            Self::Text(name) => vec![WrittenPlace::Text(name.clone())],
            Self::Object(point) => vec![WrittenPlace::Object(*point)],
            Self::List(places) => places.clone(),
        }
    }
}
