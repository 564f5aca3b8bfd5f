//! What the learner was asked to do.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The exercise. Under `lint` there is none, and every field has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Exercise {
    /// Such as `two-fer`.
    pub slug: String,
    pub kind: ExerciseKind,
    /// Whether its tests only give answers and data, and never look at the stage or play.
    pub is_ask_and_say: bool,
    /// What its tests do to start scripts, each once.
    pub events: Vec<Event>,
    /// This plugin's entry under `custom.analyzer.settings` in the exercise's config. Indexing it never
    /// panics: `settings["max_blocks"].as_u64()`.
    pub settings: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ExerciseKind {
    Practice,
    /// One that teaches a concept, in numbered tasks.
    Concept,
    #[default]
    #[serde(other)]
    Unknown,
}

/// Something that a test does to start scripts.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Event {
    /// The opcode of the hats that it starts, such as `event_whenflagclicked`.
    pub hat: String,
    /// The key pressed, in small letters, or the sprite clicked.
    pub subject: Option<String>,
}

impl Event {
    pub fn new(hat: &str, subject: Option<&str>) -> Self {
        Self { hat: hat.to_owned(), subject: subject.map(str::to_owned) }
    }
}
