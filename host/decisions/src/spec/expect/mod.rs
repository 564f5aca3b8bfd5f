//! `expect`, the short way to write the common criteria.

mod clauses;
mod values;

use std::collections::BTreeMap;

pub(super) use clauses::Checks;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
pub(super) use values::{Numbers, clauses_for, nothing_expected};

use super::document::Primitive;
use super::{Node, Operand};

/// What should come of a run. Everything in it must hold.
// A misspelt key would drop a check unnoticed, so here unknown keys are errors.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Expect {
    /// The last thing said, as exact text. A fraction passes if the result rounds to it.
    says: Option<Expected>,
    /// Whether the last thing said starts with "error".
    error: Option<bool>,
    /// The items of lists, in order. Each is emptied before the run, unless `initial_lists` fills it.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<Primitive>>")]
    lists: IndexMap<String, Vec<Primitive>>,
    /// Like `lists`, but the order of the items does not matter.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<Primitive>>")]
    lists_in_any_order: IndexMap<String, Vec<Primitive>>,
    /// The values of variables. Each starts as 0, unless `initial_variables` sets it.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    variables: IndexMap<String, Expected>,
    /// The state of sprites.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, ExpectedSprite>")]
    sprites: IndexMap<String, ExpectedSprite>,
    /// The name of the backdrop.
    backdrop: Option<Expected>,
    /// How many lines the pen has drawn. A dot is not a line.
    pen_lines: Option<Expected>,
    /// What should hold at each of the test's snapshots.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expect>")]
    snapshots: IndexMap<String, Expect>,
}

/// Whole numbers for `x`, `y`, `direction` and `size` pass within 0.01.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ExpectedSprite {
    x: Option<Expected>,
    y: Option<Expected>,
    direction: Option<Expected>,
    size: Option<Expected>,
    visible: Option<Expected>,
    /// The name of its costume.
    costume: Option<Expected>,
    /// The number of its costume, from 1.
    costume_number: Option<Expected>,
    /// Higher is further to the front.
    layer: Option<Expected>,
    /// The text in its speech bubble.
    bubble: Option<Expected>,
    /// How many clones of it there are.
    clones: Option<Expected>,
}

/// A value, or conditions on it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum Expected {
    Text(String),
    Number(f64),
    Boolean(bool),
    Object(Box<Conditions>),
}

/// All of these must hold.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Conditions {
    is: Option<Bound>,
    not: Option<Bound>,
    above: Option<Bound>,
    below: Option<Bound>,
    at_least: Option<Bound>,
    at_most: Option<Bound>,
    /// A number that may be missed by `within`.
    near: Option<Bound>,
    /// The tolerance of `near`; 0.01 unless given.
    within: Option<f64>,
    /// A text that must occur in it.
    contains: Option<Bound>,
    /// A regular expression that must match somewhere in it.
    matches: Option<Bound>,
    /// A text that must occur in it in any letter case, or several of which one must.
    mentions: Option<Words>,
    /// Values of which it must be one.
    one_of: Option<Vec<Primitive>>,
    /// A number that must go into it evenly.
    multiple_of: Option<f64>,
    /// In steps: whether it differs from what it was before.
    changed: Option<bool>,
    /// In steps: how much more it is than before.
    changed_by: Option<Expected>,
    /// In steps: the `mark` that `changed` and `changed_by` count from.
    since: Option<String>,
    /// In steps: how much more it is than a frame earlier.
    step: Option<Expected>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
enum Words {
    Text(String),
    List(Vec<String>),
}

/// A value, or a node that yields one. A number here is just a number.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
enum Bound {
    Text(String),
    Number(f64),
    Boolean(bool),
    Object(#[schemars(with = "Node")] Operand),
}
