//! An exercise's `config.json`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::input::comparable;
use crate::json;

/// The parts that the tools use. All are optional, and other keys are ignored.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, expecting = "an object")]
pub struct Config {
    pub files: Files,
    /// The track's own settings: `limits`, `params`, and those for plugins. See [`crate::Exercise::setting`].
    pub custom: Option<Map<String, Value>>,
}

/// Paths from the exercise's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, expecting = "an object")]
pub struct Files {
    pub solution: Vec<String>,
    pub test: Vec<String>,
    /// A practice exercise's reference solution.
    pub example: Vec<String>,
    /// A concept exercise's reference solution.
    pub exemplar: Vec<String>,
    pub editor: Vec<String>,
}

impl Config {
    /// The error says where the mistake is.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut document = json::parse(bytes)?;
        // Serde would also read a struct from an array.
        if !document.is_object() || document["files"].is_array() {
            return Err("it and its `files` must be objects".to_owned());
        }
        make_whole_numbers_integers(&mut document);
        serde_path_to_error::deserialize(document).map_err(|error| error.to_string())
    }

    /// Only a concept exercise has an exemplar.
    pub fn is_concept(&self) -> bool {
        !self.files.exemplar.is_empty()
    }
}

/// JSON has one kind of number, so `3e9` and `50.0` must do where an integer is wanted.
fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(entries) => entries.values_mut().for_each(make_whole_numbers_integers),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| *float as i64 as f64 == *float) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}

impl Files {
    /// The reference solution, of either kind of exercise.
    pub fn reference_solution(&self) -> Option<&str> {
        self.example.first().or(self.exemplar.first()).map(String::as_str)
    }

    /// What the track wrote, so that it can't be the learner's solution. Each path is [`comparable`].
    pub(crate) fn of_the_track(&self) -> BTreeSet<PathBuf> {
        [&self.test, &self.editor, &self.example, &self.exemplar].into_iter().flatten().map(comparable).collect()
    }
}
