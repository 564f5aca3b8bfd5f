//! What happened when the project was tested. Blocks are named by index: see [`crate::Input::block`].

use serde::{Deserialize, Serialize};

/// One test of the exercise, and how it went. Long texts and lists in it are cut short.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Test {
    pub name: String,
    pub verdict: Verdict,
    /// What it answers to each `ask`.
    pub answers: Vec<String>,
    /// The variables and lists that it fills before the start.
    pub presets: Vec<Preset>,
    /// The fixed values that it compares the project's results with, list items included.
    pub expected: Vec<String>,
    /// The last things that the project said, oldest first.
    pub said: Vec<String>,
    pub ending: Ending,
    /// The loop, wait, call, `ask` or `pick random` at which the run was cut short.
    pub stuck_at: Option<usize>,
    /// Virtual time, at 30 frames a second.
    pub frames: u64,
    /// How many frames the test allows.
    pub frame_limit: u64,
    /// A step is about one block.
    pub steps: u64,
    /// The loops and waits in which frames went by.
    pub waits: Vec<Wait>,
    /// The first of each kind at each block, in the order in which they happened.
    pub incidents: Vec<Incident>,
    /// The test again, after a first run and without reloading. `None` if that was not tried, or did not finish.
    pub second_click: Option<Rerun>,
    /// The test again, with the scripts that one event starts in reverse order. `None` as for `second_click`.
    pub reverse_order: Option<Rerun>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    Pass,
    Fail,
    /// There was no result to judge.
    #[default]
    #[serde(other)]
    Error,
}

/// A variable or list that a test fills.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Preset {
    pub name: String,
    pub is_list: bool,
    /// A list's items, or a variable's one value.
    pub values: Vec<String>,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// Every script ended, or the test had watched for as long as it meant to.
    Finished,
    /// It used up its steps or its virtual time.
    TimedOut,
    OutOfMemory,
    /// It asked more questions than the test answers.
    NeedsAnswer,
    /// It picked more random numbers than the test allows.
    ForbiddenRandom,
    #[default]
    #[serde(other)]
    Other,
}

/// How many frames ended while a script was in a loop or wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Wait {
    pub block: usize,
    pub frames: u64,
}

/// Something that Scratch lets pass in silence, but that is often a mistake.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Incident {
    pub block: usize,
    pub kind: IncidentKind,
    /// The position asked for, or the text taken for a number.
    pub value: String,
    /// Of the list or text in which a position was asked for.
    pub length: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IncidentKind {
    /// A position outside a list.
    ListPosition,
    /// A position outside a text.
    LetterPosition,
    /// Arithmetic turned text that is neither empty nor a number into 0.
    TextAsNumber,
    DivisionByZero,
    /// A block that greenflag doesn't know was skipped.
    Unsupported,
    #[default]
    #[serde(other)]
    Other,
}

/// A test run in another way, which makes no difference to a sound project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rerun {
    /// Whether its output was other than the first time.
    pub differs: bool,
    /// The last things that the project said, oldest first.
    pub said: Vec<String>,
}
