//! A checked metric, and the metrics of several plugins together.

use greenflag_feedback::harmless;
use greenflag_project::{number_to_text, one_line};
use greenflag_sdk::Value;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Report;

pub(super) const MOST_METRICS: usize = 100;
const NAME_BYTES: usize = 64;
/// Of a title, and of a text.
const LETTERS: usize = 100;
/// A spreadsheet keeps 15 digits.
const LARGEST: f64 = 1e15;

/// By name, in the order in which they were given.
pub type Metrics = IndexMap<String, Metric>;

/// Its texts are harmless single lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metric {
    pub title: String,
    /// A number or a text.
    pub value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<serde_json::Number>,
}

impl Metric {
    /// An error says which rule it breaks.
    pub(super) fn checked(given: &greenflag_sdk::Metric) -> Result<Self, String> {
        let is_name_letter = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        if !(1..=NAME_BYTES).contains(&given.name.len()) || !given.name.bytes().all(is_name_letter) {
            return Err(format!("a metric's name has 1 to {NAME_BYTES} ASCII letters, digits, `_` and `-`"));
        }
        let line = |text: &str| harmless(&one_line(text, LETTERS)).into_owned();
        let value = match &given.value {
            Value::String(text) => line(text).into(),
            Value::Bool(is_so) => u8::from(*is_so).into(),
            other => number(other).ok_or("its value must be a text, or a number of up to 15 digits")?.into(),
        };
        let max =
            Some(&given.max).filter(|max| !max.is_null()).map(|max| number(max).ok_or("its maximum must be a number"));
        let title = line(if given.title.trim().is_empty() { &given.name } else { &given.title });
        Ok(Self { title, value, max: max.transpose()? })
    }

    /// As in `2 of 3`.
    pub fn shown(&self) -> String {
        let rounded = |number: f64| number_to_text((number * 1e6).round() / 1e6);
        let value = self.value.as_f64().map_or_else(|| self.value.as_str().unwrap_or_default().to_owned(), rounded);
        match &self.max {
            Some(max) => greenflag_feedback::notices::out_of(&value, &max.to_string()),
            None => value,
        }
    }
}

/// A whole one is kept without decimals.
fn number(value: &Value) -> Option<serde_json::Number> {
    let number = value.as_f64().filter(|number| number.abs() < LARGEST)?;
    greenflag_decisions::Value::Number(number).to_json().as_number().cloned()
}

/// Those of added plugins come first. Of two with one name the later plugin's keeps it, and the other becomes `PLUGIN.NAME`.
pub(crate) fn merged(reports: &[Report]) -> Metrics {
    let mut all = Metrics::new();
    for report in reports.iter().rev() {
        for (name, metric) in &report.metrics {
            let name = if all.contains_key(name) { format!("{}.{name}", report.plugin) } else { name.clone() };
            all.insert(name, metric.clone());
        }
    }
    all
}
