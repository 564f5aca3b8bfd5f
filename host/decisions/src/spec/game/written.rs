//! A game as it is written. The JSON Schema is generated from these types, and their comments are its help texts.
// A misspelt key would drop a check unnoticed, so here unknown keys are errors.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::time::Time;
use super::{Start, Which};
use crate::spec::document::Primitive;
use crate::spec::expect::Expected;

/// The keys of [`ConditionKeys`]. Any other key of a condition is a role.
pub(super) const KEYWORDS: [&str; 21] = [
    "broadcast_and_wait",
    "pen_path",
    "blocks",
    "unchanged",
    "any",
    "all",
    "not",
    "if",
    "then",
    "else",
    "says",
    "asks",
    "sound",
    "broadcast",
    "stopped",
    "seconds",
    "backdrop",
    "pen_lines",
    "sprites",
    "variables",
    "lists",
];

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

/// It is read when the roles are known, which say what each key takes.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, rename = "WrittenCondition")]
pub(super) struct Condition(#[schemars(with = "ConditionKeys")] pub(super) Json);

/// Everything in it must hold. Any key but these is a role.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Condition", extend("additionalProperties" = generator.subschema_for::<RoleCondition>()))]
pub(super) struct ConditionKeys {
    /// One of these holds.
    pub(super) any: Option<Vec<Condition>>,
    /// All of these hold.
    pub(super) all: Option<Vec<Condition>>,
    pub(super) not: Option<Condition>,
    /// `then` holds if this does, and otherwise `else`.
    #[serde(rename = "if")]
    pub(super) condition: Option<Condition>,
    pub(super) then: Option<Condition>,
    #[serde(rename = "else")]
    pub(super) otherwise: Option<Condition>,
    /// What some sprite is saying. `true` is anything.
    pub(super) says: Option<Expected>,
    /// The question that is showing. `true` is any.
    pub(super) asks: Option<Expected>,
    /// A sound of this name has been started. `true` is any sound.
    pub(super) sound: Option<Name>,
    /// This message has been sent. `true` is any message.
    pub(super) broadcast: Option<Name>,
    /// The same, with `broadcast and wait`.
    pub(super) broadcast_and_wait: Option<Name>,
    /// Whether no script is running.
    pub(super) stopped: Option<bool>,
    /// The time since the test began.
    pub(super) seconds: Option<Expected>,
    pub(super) backdrop: Option<Expected>,
    pub(super) pen_lines: Option<Expected>,
    /// The drawing is one line through these corners, each written as [x, y], give or take 1.
    pub(super) pen_path: Option<Vec<(f64, f64)>>,
    /// Some sprite or the stage has these blocks.
    pub(super) blocks: Option<Blocks>,
    /// The scripts, costumes and sounds are those of the starter project.
    pub(super) unchanged: Option<Unchanged>,
    /// Sprites by their exact names.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, SpriteCondition>")]
    pub(super) sprites: IndexMap<String, Json>,
    /// Variables by their exact names.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(super) variables: IndexMap<String, Json>,
    /// Lists by their exact names.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, ListCondition>")]
    pub(super) lists: IndexMap<String, Json>,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it is only for the schema")]
enum RoleCondition {
    Sprite(Box<SpriteCondition>),
    Variable(Expected),
    List(ListCondition),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum Name {
    Text(String),
    Boolean(bool),
}

/// Blocks as scratchblocks text with `...` for gaps, or the lines of that text.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum Blocks {
    Text(String),
    List(Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum Unchanged {
    Boolean(bool),
    Object(Exceptions),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Exceptions {
    /// The roles or the names of the sprites that may differ, and "stage".
    pub(super) except: Vec<String>,
}

/// Its items in order, or conditions.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum ListCondition {
    List(Vec<Primitive>),
    Object(ListKeys),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ListKeys {
    pub(super) length: Option<Expected>,
    /// An item that it must have, in any letter case.
    pub(super) contains: Option<Primitive>,
}

/// Everything in it must hold for one and the same sprite or clone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SpriteCondition {
    pub(super) which: Option<Which>,
    /// The rest did not hold for it a frame earlier.
    #[serde(default)]
    pub(super) newly: bool,
    /// The rest held for it a frame earlier too.
    #[serde(default)]
    pub(super) already: bool,
    pub(super) visible: Option<bool>,
    /// At any time in the frame. Of a list, any one will do.
    pub(super) touching: Option<Places>,
    pub(super) x: Option<Expected>,
    pub(super) y: Option<Expected>,
    pub(super) direction: Option<Expected>,
    pub(super) size: Option<Expected>,
    pub(super) costume: Option<Expected>,
    pub(super) costume_number: Option<Expected>,
    pub(super) layer: Option<Expected>,
    /// What it is saying. `true` is anything.
    pub(super) says: Option<Expected>,
    /// What it is thinking. `true` is anything.
    pub(super) thinks: Option<Expected>,
    /// What it is saying or thinking. `true` is anything.
    pub(super) bubble: Option<Expected>,
    /// How many clones of it there are.
    pub(super) clones: Option<Expected>,
    /// How many of it and its clones are shown.
    pub(super) count: Option<Expected>,
    /// How far it has moved. `true` is at all.
    pub(super) moved: Option<Expected>,
    /// How far it has moved in the last frame.
    pub(super) speed: Option<Expected>,
    /// Its distance from another sprite's role or the "mouse".
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(super) distance_to: IndexMap<String, Expected>,
    /// How much nearer its own move in the last frame has brought it to another sprite's role or the "mouse".
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(super) nearer_to: IndexMap<String, Expected>,
    /// It points at that place, within 10 degrees.
    pub(super) facing: Option<WrittenPlace>,
    /// By name: color, fisheye, whirl, pixelate, mosaic, brightness or ghost.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(super) effects: IndexMap<String, Expected>,
    /// It has started a sound of this name. `true` is any sound.
    pub(super) sound: Option<Name>,
    /// It has sent this message. `true` is any message.
    pub(super) broadcast: Option<Name>,
    /// The same, with `broadcast and wait`.
    pub(super) broadcast_and_wait: Option<Name>,
    /// Its own variables, of which each clone has a copy.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(super) variables: IndexMap<String, Expected>,
    /// It has these blocks.
    pub(super) blocks: Option<Blocks>,
    /// One of these holds for it.
    pub(super) any: Option<Vec<SpriteCondition>>,
    pub(super) not: Option<Box<SpriteCondition>>,
    #[schemars(skip)]
    pub(super) lasting: Option<Json>,
}

impl Name {
    /// The name, unless any will do, and whether it is wanted.
    pub(super) fn split(&self) -> (Option<String>, bool) {
        match self {
            Self::Text(name) => (Some(crate::composed(name).into_owned()), true),
            Self::Boolean(is_wanted) => (None, *is_wanted),
        }
    }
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
