//! The input as it crosses the boundary: flat lists of records that refer to each other by index.
//!
//! Hosts fill these; plugins read them through [`crate::Input`]. Fields are only ever added. A reader skips
//! the ones it doesn't know, and gives absent ones their default.

use std::borrow::Cow;

use serde::Serialize;

use crate::{Category, Exercise, Parameter, Purpose, Shape, SlotKind, Test};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Document {
    pub purpose: Purpose,
    pub exercise: Exercise,
    /// The stage is first.
    pub targets: Vec<Target>,
    pub variables: Vec<Variable>,
    pub messages: Vec<String>,
    /// Sorted by target.
    pub scripts: Vec<Script>,
    pub custom_blocks: Vec<CustomBlock>,
    /// In reading order: each is followed by the blocks that it holds.
    pub blocks: Vec<Block>,
    pub has_comments: bool,
    pub tests: Vec<Test>,
    /// For each block, how often it ran in all tests together. Empty unless every test was observed to its end.
    pub times_run: Vec<u64>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Target {
    pub name: String,
    pub visible: bool,
    pub costumes: Vec<String>,
    pub sounds: Vec<String>,
    pub variables: Vec<usize>,
    pub scripts: Vec<usize>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Variable {
    pub name: String,
    pub target: usize,
    pub is_list: bool,
    /// A variable's one saved value, or the first of a list's saved items.
    pub saved: Vec<String>,
    /// How many items the list has in all.
    pub length: usize,
    pub shown: bool,
    pub used_by_tests: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Script {
    pub target: usize,
    /// From top to bottom, the hat included. Never empty.
    pub blocks: Vec<usize>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct CustomBlock {
    pub script: usize,
    pub parameters: Vec<Parameter>,
    pub warp: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Block {
    pub opcode: Cow<'static, str>,
    pub shape: Shape,
    pub category: Category,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slots: Vec<Slot>,
    /// Of a definition or a call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub custom_block: Option<u32>,
    /// Among those of the definition above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named_target: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Slot {
    pub name: Cow<'static, str>,
    pub kind: SlotKind,
    /// What is typed or chosen, unless it holds blocks.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub text: Box<str>,
    /// One reporter, or a branch's stack.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<usize>,
}
