//! The conditions of steps, as they are written.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Places, WrittenPlace};
use crate::game::Which;
use crate::spec::document::Primitive;
use crate::spec::expect::Expected;

/// The keys of [`ConditionKeys`]. Any other key of a condition is a role.
pub(in crate::spec) const KEYWORDS: [&str; 21] = [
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

/// It is read when the roles are known, which say what each key takes.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, rename = "WrittenCondition")]
pub(in crate::spec) struct Condition(#[schemars(with = "ConditionKeys")] pub(in crate::spec) Json);

/// Everything in it must hold. Any key but these is a role.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Condition", extend("additionalProperties" = generator.subschema_for::<RoleCondition>()))]
pub(in crate::spec) struct ConditionKeys {
    /// One of these holds.
    pub(in crate::spec) any: Option<Vec<Condition>>,
    /// All of these hold.
    pub(in crate::spec) all: Option<Vec<Condition>>,
    pub(in crate::spec) not: Option<Condition>,
    /// `then` holds if this does, and otherwise `else`.
    #[serde(rename = "if")]
    pub(in crate::spec) condition: Option<Condition>,
    pub(in crate::spec) then: Option<Condition>,
    #[serde(rename = "else")]
    pub(in crate::spec) otherwise: Option<Condition>,
    /// What some sprite is saying. `true` is anything.
    pub(in crate::spec) says: Option<Expected>,
    /// The question that is showing. `true` is any.
    pub(in crate::spec) asks: Option<Expected>,
    /// A sound of this name has been started. `true` is any sound.
    pub(in crate::spec) sound: Option<Name>,
    /// This message has been sent. `true` is any message.
    pub(in crate::spec) broadcast: Option<Name>,
    /// The same, with `broadcast and wait`.
    pub(in crate::spec) broadcast_and_wait: Option<Name>,
    /// Whether no script is running.
    pub(in crate::spec) stopped: Option<bool>,
    /// The time since the test began.
    pub(in crate::spec) seconds: Option<Expected>,
    pub(in crate::spec) backdrop: Option<Expected>,
    pub(in crate::spec) pen_lines: Option<Expected>,
    /// The drawing is one line through these corners, each written as [x, y], give or take 1.
    pub(in crate::spec) pen_path: Option<Vec<(f64, f64)>>,
    /// Some sprite or the stage has these blocks.
    pub(in crate::spec) blocks: Option<Blocks>,
    /// The scripts, costumes and sounds are those of the starter project.
    pub(in crate::spec) unchanged: Option<Unchanged>,
    /// Sprites by their exact names.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, SpriteCondition>")]
    pub(in crate::spec) sprites: IndexMap<String, Json>,
    /// Variables by their exact names.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(in crate::spec) variables: IndexMap<String, Json>,
    /// Lists by their exact names.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, ListCondition>")]
    pub(in crate::spec) lists: IndexMap<String, Json>,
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
pub(in crate::spec) enum Name {
    Text(String),
    Boolean(bool),
}

/// Blocks as scratchblocks text with `...` for gaps, or the lines of that text.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(in crate::spec) enum Blocks {
    Text(String),
    List(Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(in crate::spec) enum Unchanged {
    Boolean(bool),
    Object(Exceptions),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::spec) struct Exceptions {
    /// The roles or the names of the sprites that may differ, and "stage".
    pub(in crate::spec) except: Vec<String>,
}

/// Its items in order, or conditions.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(in crate::spec) enum ListCondition {
    List(Vec<Primitive>),
    Object(ListKeys),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::spec) struct ListKeys {
    pub(in crate::spec) length: Option<Expected>,
    /// An item that it must have, in any letter case.
    pub(in crate::spec) contains: Option<Primitive>,
}

/// Everything in it must hold for one and the same sprite or clone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::spec) struct SpriteCondition {
    pub(in crate::spec) which: Option<Which>,
    /// The rest did not hold for it a frame earlier.
    #[serde(default)]
    pub(in crate::spec) newly: bool,
    /// The rest held for it a frame earlier too.
    #[serde(default)]
    pub(in crate::spec) already: bool,
    pub(in crate::spec) visible: Option<bool>,
    /// At any time in the frame. Of a list, any one will do.
    pub(in crate::spec) touching: Option<Places>,
    pub(in crate::spec) x: Option<Expected>,
    pub(in crate::spec) y: Option<Expected>,
    pub(in crate::spec) direction: Option<Expected>,
    pub(in crate::spec) size: Option<Expected>,
    pub(in crate::spec) costume: Option<Expected>,
    pub(in crate::spec) costume_number: Option<Expected>,
    pub(in crate::spec) layer: Option<Expected>,
    /// What it is saying. `true` is anything.
    pub(in crate::spec) says: Option<Expected>,
    /// What it is thinking. `true` is anything.
    pub(in crate::spec) thinks: Option<Expected>,
    /// What it is saying or thinking. `true` is anything.
    pub(in crate::spec) bubble: Option<Expected>,
    /// How many clones of it there are.
    pub(in crate::spec) clones: Option<Expected>,
    /// How many of it and its clones are shown.
    pub(in crate::spec) count: Option<Expected>,
    /// How far it has moved. `true` is at all.
    pub(in crate::spec) moved: Option<Expected>,
    /// How far it has moved in the last frame.
    pub(in crate::spec) speed: Option<Expected>,
    /// Its distance from another sprite's role or the "mouse".
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(in crate::spec) distance_to: IndexMap<String, Expected>,
    /// How much nearer its own move in the last frame has brought it to another sprite's role or the "mouse".
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(in crate::spec) nearer_to: IndexMap<String, Expected>,
    /// It points at that place, within 10 degrees.
    pub(in crate::spec) facing: Option<WrittenPlace>,
    /// By name: color, fisheye, whirl, pixelate, mosaic, brightness or ghost.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(in crate::spec) effects: IndexMap<String, Expected>,
    /// It has started a sound of this name. `true` is any sound.
    pub(in crate::spec) sound: Option<Name>,
    /// It has sent this message. `true` is any message.
    pub(in crate::spec) broadcast: Option<Name>,
    /// The same, with `broadcast and wait`.
    pub(in crate::spec) broadcast_and_wait: Option<Name>,
    /// Its own variables, of which each clone has a copy.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    pub(in crate::spec) variables: IndexMap<String, Expected>,
    /// It has these blocks.
    pub(in crate::spec) blocks: Option<Blocks>,
    /// One of these holds for it.
    pub(in crate::spec) any: Option<Vec<SpriteCondition>>,
    pub(in crate::spec) not: Option<Box<SpriteCondition>>,
    #[schemars(skip)]
    pub(in crate::spec) lasting: Option<Json>,
}

impl Name {
    /// The name, unless any will do, and whether it is wanted.
    pub(in crate::spec) fn split(&self) -> (Option<String>, bool) {
        match self {
            Self::Text(name) => (Some(crate::composed(name).into_owned()), true),
            Self::Boolean(is_wanted) => (None, *is_wanted),
        }
    }
}
