//! A spec as it is written. The JSON Schema is generated from these types, and their comments are its help texts.

use std::collections::BTreeMap;

use greenflag_project::Scalar;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::events::WrittenEvent;
use super::expect::Expect;
use super::game::written::{Starts, WrittenPlayer, WrittenRole, WrittenStep};
use super::{Node, Operand, Order};
use crate::{LimitChanges, Value};

/// Tests for a Scratch project.
#[derive(Deserialize, JsonSchema)]
#[schemars(title = "greenflag spec", deny_unknown_fields)]
pub(super) struct Document {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    pub title: String,
    pub description: Option<String>,
    #[serde(default)]
    pub categories: Vec<WrittenCategory>,
    /// For the orders `before-all-categories` and `after-all-categories`.
    pub hooks: Option<Hooks>,
    pub limits: Option<LimitChanges>,
    /// The day on which every test runs, such as "2024-02-29" or "2024-02-29T13:45". Without it, that is today.
    pub date: Option<String>,
    /// Your own names for sprites, variables and lists, which `steps` use.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, WrittenRole>")]
    pub roles: IndexMap<String, WrittenRole>,
    /// Players by name, for tests with `steps`.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, WrittenPlayer>")]
    pub players: IndexMap<String, WrittenPlayer>,
    /// Steps by name, which a test does with `{"do": NAME}`.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<WrittenStep>>")]
    pub routines: IndexMap<String, Vec<WrittenStep>>,
    /// How a test with `steps` starts the project. The default is "flag".
    pub start: Option<Starts>,
    /// What a test with `steps` does before it starts the project.
    pub before: Option<Vec<WrittenStep>>,
    /// With how many sets of random numbers a test with `steps` is played. The default is 1.
    pub seeds: Option<u32>,
    /// How many of those may go wrong, as by bad luck. The default is 0.
    pub may_fail: Option<u32>,
    /// How many further sets are tried if a situation never arises. The default is 4.
    pub retries: Option<u32>,
    /// Nodes that operands refer to by number.
    #[serde(default)]
    #[schemars(with = "BTreeMap<u64, Node>")]
    pub nodes: IndexMap<String, Node>,
}

/// A group of tests.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Category", deny_unknown_fields)]
pub(super) struct WrittenCategory {
    pub title: String,
    pub description: Option<String>,
    /// The task of a concept exercise that these tests belong to, from 1.
    pub task_id: Option<u32>,
    #[serde(default)]
    pub tests: Vec<WrittenTest>,
    /// For the orders `before-all-tests` and `after-all-tests`.
    pub hooks: Option<Hooks>,
}

/// One run of the project, and what should come of it.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Test", deny_unknown_fields)]
pub(super) struct WrittenTest {
    pub title: Option<String>,
    /// The case of Exercism's canonical data that this test stands for.
    pub uuid: Option<String>,
    /// The task of a concept exercise that this test belongs to, from 1.
    pub task_id: Option<u32>,
    /// What passing it is worth.
    pub points: Option<f64>,
    /// Plays the project as a game, and checks it on the way.
    pub steps: Option<Vec<WrittenStep>>,
    /// One of the spec's `players`, who plays from the first step.
    pub player: Option<String>,
    /// How the project is started, in place of the spec's way.
    pub start: Option<Starts>,
    /// What is done before the project is started, in place of the spec's.
    pub before: Option<Vec<WrittenStep>>,
    /// With how many sets of random numbers it is played, in place of the spec's number.
    pub seeds: Option<u32>,
    /// How many of those may go wrong, in place of the spec's number.
    pub may_fail: Option<u32>,
    /// How many further sets are tried if a situation never arises, in place of the spec's number.
    pub retries: Option<u32>,
    /// What should come of the run. A test cannot have both this and `criterion`.
    pub expect: Option<Expect>,
    /// The criterion that decides the test. A test cannot have both this and `expect`.
    pub criterion: Option<Operand>,
    /// One answer for each `ask and wait`.
    #[serde(default)]
    pub input: Vec<Primitive>,
    /// Values that variables have at the start.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Primitive>")]
    pub initial_variables: IndexMap<String, Primitive>,
    /// Items that lists have at the start.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<Primitive>>")]
    pub initial_lists: IndexMap<String, Vec<Primitive>>,
    /// Where and how sprites start.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, SpriteStart>")]
    pub initial_sprites: IndexMap<String, SpriteStart>,
    /// What `pick random` returns first.
    #[serde(default)]
    pub predefined_randoms: Vec<Primitive>,
    /// Allows `pick random` beyond `predefined_randoms`: `true`, or a whole number as the seed.
    pub random_generation: Option<RandomGeneration>,
    /// The day on which this test runs, in place of the spec's.
    pub date: Option<String>,
    /// Keys, clicks and mouse moves.
    #[serde(default)]
    pub events: Vec<WrittenEvent>,
    /// Stop after this frame and judge. A second has 30 frames.
    pub frames: Option<u64>,
    /// Names for the states after these frames. Frame 0 is the start.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, u64>")]
    pub snapshots: IndexMap<String, u64>,
    pub limits: Option<LimitChanges>,
    /// For `before-main`, `after-main`, `before-alternatives` and `after-complete`; in an alternative, for
    /// `before-alt` and `after-alt`.
    pub hooks: Option<Hooks>,
    /// Tests that are tried in turn if this one does not pass. They inherit nothing, and have no alternatives.
    #[serde(default)]
    pub alternatives: Vec<WrittenTest>,
}

/// Pairs of a criterion and the action to perform if it is fulfilled.
pub(super) type Hooks = BTreeMap<Order, Vec<(Operand, Operand)>>;

/// Replaces parts of a sprite's saved state.
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub(super) struct SpriteStart {
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub direction: Option<f64>,
    pub size: Option<f64>,
    pub visible: Option<bool>,
    pub costume: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum RandomGeneration {
    Boolean(bool),
    Number(#[schemars(with = "i64")] f64),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum Primitive {
    Text(String),
    Number(f64),
    Boolean(bool),
}

impl From<Primitive> for Scalar {
    fn from(primitive: Primitive) -> Self {
        match primitive {
            Primitive::Text(text) => Self::Text(text),
            Primitive::Number(number) => Self::Number(number),
            Primitive::Boolean(value) => Self::Bool(value),
        }
    }
}

impl From<Primitive> for Value {
    fn from(primitive: Primitive) -> Self {
        Scalar::from(primitive).into()
    }
}
