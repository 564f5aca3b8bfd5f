//! The two nodes that only a game has: one reads a value of the moment, and one picks among a sprite's clones.

use std::sync::{Arc, OnceLock};

use greenflag_project::Pattern;
use greenflag_vm::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Role;
use crate::{Node, Operand};

/// A value of a running game.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct RoleValue {
    pub(super) role: String,
    /// For a sprite: `x`, `y`, `direction`, `speed`, `size`, `costume`, `costume_number`, `layer`, `bubble`, `clones` or `count`.
    pub(super) property: Option<String>,
    /// The name of an earlier `mark`, for the value that it had then.
    pub(super) at: Option<String>,
    /// This is set when a step that uses the node is read.
    #[serde(skip)]
    pub(super) reading: OnceLock<Reading>,
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub subject: Subject,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Sprite(Role, Aspect),
    Variable(Role),
    ListItems(Role),
    ListLength(Role),
    ListContains(Role, String),
    Stopped,
    /// Since the test began.
    Seconds,
    Backdrop,
    PenLines,
    IsAsking,
    Question,
    /// Whether that sprite or any has started that sound or any, since the baseline.
    Sound(Option<Role>, Option<String>),
    /// Whether that sprite or any has sent that message or any, since the baseline.
    Broadcast {
        sender: Option<Role>,
        message: Option<String>,
        /// Only `broadcast and wait` counts.
        is_awaited: bool,
    },
    /// The first way in which the drawing is not the line through these corners: `["gap"]`, `["corners", count]` or
    /// `["corner", index, x, y]`. If it is that line, there are no items.
    PenPath(Vec<[f64; 2]>),
    /// Whether that sprite or any has these blocks.
    Blocks(Option<Role>, Arc<Pattern>),
    /// The first change since the starter project that is not in one of these sprites: its kind, its sprite, and its
    /// script's first line. Without a change there are no items.
    Changes {
        roles: Vec<Role>,
        names: Vec<String>,
    },
}

#[derive(Clone, Debug)]
pub enum Aspect {
    X,
    Y,
    /// Only its changes are read: their length, or whether there are any.
    Position,
    Direction,
    Size,
    Visible,
    Costume,
    CostumeNumber,
    Layer,
    Bubble,
    Says,
    Thinks,
    Clones,
    /// How many of the sprite and its clones are shown.
    Count,
    Effect(Effect),
    Touching(Place, usize),
    /// How far it has moved in the last frame.
    Speed,
    /// How much nearer that move has brought it to the place.
    Approach(Place),
    Distance(Place),
    Facing(Place),
    OwnVariable(String, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Role(Role),
    Pointer,
    Edge,
    Color([u8; 3]),
    Point([f64; 2]),
}

/// What is made of a subject's value.
#[derive(Clone, Debug)]
pub enum Form {
    Value,
    /// As [`loosely`] gives it.
    Lowercase,
    At(Arc<str>),
    Difference(Since),
    Changed(Since),
}

/// An earlier moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Since {
    PreviousFrame,
    /// The moment before whatever the step is about.
    Baseline,
    Mark(Arc<str>),
}

/// Checks a criterion for the sprite of a role, or for its clones.
#[derive(Debug)]
pub struct ForRole {
    pub role: Role,
    pub which: Which,
    /// Whether the one that an `until` picked stands for all, while it is there.
    pub stays_with_one: bool,
    /// The visibility that the criterion asks for. That one can then be meant even while it is hidden and others are not.
    pub(crate) visible: Option<bool>,
    /// If so, `every` leaves out those that were not shown a frame earlier.
    pub(crate) reads_changes: bool,
    /// The result that the criterion must have had for it a frame earlier.
    pub earlier: Option<bool>,
    pub criterion: Operand,
}

/// Which of a sprite and its visible clones is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Which {
    Any,
    Every,
    Original,
    /// The latest clone that is still there, shown or not, or else the original.
    Newest,
}

impl From<Reading> for Operand {
    fn from(reading: Reading) -> Self {
        Node::ReadRole(Box::new(RoleValue { reading: reading.into(), ..RoleValue::default() })).into()
    }
}

impl Node {
    /// What it reads of a running game.
    pub fn reading(&self) -> Option<&Reading> {
        if let Self::ReadRole(value) = self { value.reading.get() } else { None }
    }
}

/// A text in small letters, without the differences of quotes, dashes and spaces that nobody sees in a bubble.
pub(crate) fn loosely(text: &str) -> String {
    let words = crate::composed(text).to_lowercase();
    let plain = words.replace(['’', '‘', '´', '`'], "'").replace(['“', '”', '„'], "\"").replace(['−', '–', '—'], "-");
    let mut letters: Vec<_> = plain.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter }).collect();
    letters.dedup_by(|one, other| [*one, *other] == [' '; 2]);
    letters.into_iter().collect()
}
