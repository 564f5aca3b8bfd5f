//! What a plugin has measured.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::output::as_text;

/// A named number or short text, which reports show and specs can read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Metric {
    /// ASCII letters, digits, `_` and `-`. Its column in CSV is `metrics.NAME`.
    #[serde(deserialize_with = "as_text")]
    pub name: String,
    /// For people. Without one, the name is shown.
    #[serde(deserialize_with = "as_text")]
    pub title: String,
    /// A number or a text. `true` and `false` become 1 and 0.
    pub value: Value,
    /// The highest number that it can be, if there is one.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub max: Value,
}

impl Metric {
    pub fn new(name: impl Into<String>, title: impl Into<String>, value: impl Into<Value>) -> Self {
        Self { name: name.into(), title: title.into(), value: value.into(), max: Value::Null }
    }

    pub fn out_of(self, max: impl Into<Value>) -> Self {
        Self { max: max.into(), ..self }
    }
}
