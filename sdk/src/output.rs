//! Everything that a plugin returns.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{Block, Metric, Script, Stack};

/// Comments, tags, metrics and a log. The host checks them all, drops repeats, and decides how many a learner sees.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Output {
    /// Among those of one kind, earlier ones count as more important.
    pub comments: Vec<Comment>,
    pub tags: Vec<String>,
    pub metrics: Vec<Metric>,
    pub log: Vec<String>,
    /// The text of comments, by pointer.
    pub markdown: BTreeMap<Cow<'static, str>, Cow<'static, str>>,
}

impl Output {
    pub fn comment(&mut self, mut comment: Comment) {
        if let Some(markdown) = comment.markdown.take() {
            self.markdown.insert(comment.pointer.clone(), markdown.into());
        }
        self.comments.push(comment);
    }

    /// Adds a tag such as `construct:list`. The categories are `paradigm`, `technique`, `construct` and `uses`.
    pub fn tag(&mut self, tag: impl Into<String>) {
        self.tags.push(tag.into());
    }

    /// Adds a measurement. It replaces an earlier one of its name.
    pub fn metric(&mut self, metric: Metric) {
        self.metrics.push(metric);
    }

    /// Adds a line for whoever runs the plugin. Learners never see it. In wasm, `println!` goes nowhere.
    pub fn log(&mut self, line: impl Into<String>) {
        self.log.push(line.into());
    }
}

/// How much a comment matters, from most to least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The learner is held up until it is put right.
    Essential,
    /// The learner is urged to act on it.
    Actionable,
    #[default]
    Informative,
    /// Praise.
    Celebratory,
}

impl Kind {
    /// As `analysis.json` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Essential => "essential",
            Self::Actionable => "actionable",
            Self::Informative => "informative",
            Self::Celebratory => "celebratory",
        }
    }
}

/// A comment that a plugin can make, with its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Template {
    /// `<track>.<exercise>.<name>`, with `general` for a comment that suits any exercise.
    pub pointer: &'static str,
    pub kind: Kind,
    /// `%{name}` stands for a parameter, and `%%` for `%`. Text arrives escaped, so keep it out of backticks.
    /// Blocks arrive fenced, so give them a paragraph of their own.
    pub markdown: &'static str,
}

impl Template {
    pub const fn new(pointer: &'static str, kind: Kind, markdown: &'static str) -> Self {
        Self { pointer, kind, markdown }
    }

    /// The comment, about the project as a whole.
    pub fn comment(&self) -> Comment {
        Comment { markdown: Some(self.markdown), ..Comment::new(self.pointer, self.kind) }
    }

    /// The comment, about one block.
    pub fn at(&self, block: Block<'_>) -> Comment {
        self.comment().at(block)
    }
}

/// One thing to say about a project. [`Template`] makes one that carries its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comment {
    #[serde(rename = "comment")]
    pub pointer: Cow<'static, str>,
    #[serde(rename = "type", default)]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<Cow<'static, str>, Param>,
    /// The [`Block::index`] of the block meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub block: Option<usize>,
    #[serde(skip)]
    markdown: Option<&'static str>,
}

impl Comment {
    /// A comment whose text is kept elsewhere, such as in Exercism's `website-copy`.
    pub fn new(pointer: impl Into<Cow<'static, str>>, kind: Kind) -> Self {
        Self { pointer: pointer.into(), kind, params: BTreeMap::new(), block: None, markdown: None }
    }

    /// Says which block is meant.
    pub fn at(self, block: Block<'_>) -> Self {
        Self { block: Some(block.index()), ..self }
    }

    /// Fills `%{name}` with text, a number, a [`Block`], a [`Stack`] or a [`Script`].
    pub fn with(mut self, name: &'static str, value: impl Into<Param>) -> Self {
        self.params.insert(name.into(), value.into());
        self
    }

    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }
}

/// The value of a comment's parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a parameter must be a text, a number, or an object with `block` and `count`")]
pub enum Param {
    /// The host shortens it, and escapes it so that it shows as it is.
    Text(#[serde(deserialize_with = "as_text")] String),
    /// `count` blocks from `block` downwards, which the host prints as fenced scratchblocks.
    Blocks { block: usize, count: usize },
}

/// Plugins in other languages write a number as one, and some write a whole one as `3.0`.
pub(crate) fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(text),
        Value::Null => Ok(String::new()),
        plain @ (Value::Number(_) | Value::Bool(_)) => Ok(plain.to_string().trim_end_matches(".0").to_owned()),
        Value::Array(_) | Value::Object(_) => Err(serde::de::Error::custom("it is not a text")),
    }
}

impl From<Block<'_>> for Param {
    fn from(block: Block<'_>) -> Self {
        Self::Blocks { block: block.index(), count: 1 }
    }
}

impl From<Stack<'_>> for Param {
    fn from(stack: Stack<'_>) -> Self {
        stack.first().map_or(Self::Text(String::new()), |top| Self::Blocks { block: top.index(), count: stack.len() })
    }
}

impl From<Script<'_>> for Param {
    fn from(script: Script<'_>) -> Self {
        script.blocks().into()
    }
}

macro_rules! shown_as_text {
    ($($type:ty),*) => {$(
        impl From<$type> for Param {
            fn from(value: $type) -> Self {
                Self::Text(value.to_string())
            }
        }
    )*};
}

shown_as_text!(&str, &String, String, usize, u32, u64, i32, i64, f64);
