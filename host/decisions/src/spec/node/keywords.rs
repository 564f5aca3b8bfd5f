//! The fixed words that some keys of a node take.

use schemars::JsonSchema;
use serde::Deserialize;

/// Something that a selector reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Input,
    Output,
    Said,
    Reply,
    Questions,
    Randoms,
    #[serde(alias = "vars")]
    Variables,
    Lists,
    Sprites,
    Pen,
    Snapshots,
    Flags,
    Param,
}

impl Source {
    /// The sources that a snapshot records, because they change during a run.
    pub(crate) const IN_SNAPSHOT: [Self; 7] =
        [Self::Output, Self::Said, Self::Reply, Self::Variables, Self::Lists, Self::Sprites, Self::Pen];

    pub(crate) fn is_from_run(self) -> bool {
        !matches!(self, Self::Input | Self::Flags | Self::Param)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Said => "said",
            Self::Reply => "reply",
            Self::Questions => "questions",
            Self::Randoms => "randoms",
            Self::Variables => "variables",
            Self::Lists => "lists",
            Self::Sprites => "sprites",
            Self::Pen => "pen",
            Self::Snapshots => "snapshots",
            Self::Flags => "flags",
            Self::Param => "param",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Keys,
    Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Property {
    Length,
    Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Constant {
    Fulfilled,
    NotFulfilled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    Get,
    Post,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// The part of the report that a message is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Recipient {
    Spec,
    Category,
    Maintest,
    Alttest,
    Thistest,
    Current,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Pass,
    Fail,
}

/// "pass" or "fail". Of a list, the first item counts.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub enum WrittenMode {
    Text(Mode),
    List(Vec<Mode>),
}

impl WrittenMode {
    pub fn passes(&self) -> bool {
        match self {
            Self::Text(mode) => *mode == Mode::Pass,
            Self::List(modes) => modes.first() == Some(&Mode::Pass),
        }
    }
}
