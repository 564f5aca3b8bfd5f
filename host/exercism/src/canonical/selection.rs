//! Which cases become tests.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Number, Value};

use super::cases::Case;
use super::{DataError, LeftOut, text};

const UNSUITED_SCENARIOS: [&str; 6] = ["big-integer", "concurrent", "immutable", "local-scope", "random", "unicode"];
const BUBBLE_LETTERS: usize = 330;
const BUBBLE_DECIMALS: usize = 2;

/// `.meta/tests.toml` decides on the cases that it lists, and the convention on all others.
pub(super) struct Selection<'a> {
    listed: BTreeMap<String, Entry>,
    superseded: BTreeSet<&'a str>,
}

#[derive(Deserialize)]
#[serde(expecting = "a table named by a case's UUID")]
struct Entry {
    include: Option<bool>,
    comment: Option<toml::Value>,
}

impl<'a> Selection<'a> {
    pub(super) fn new(cases: &'a [Case], tests_toml: Option<&str>) -> Result<Self, DataError> {
        let listed = toml::from_str(tests_toml.unwrap_or_default());
        let listed = listed.map_err(|error| DataError::TestsToml(error.to_string().trim_end().to_owned()))?;
        let mut selection = Self { listed, superseded: BTreeSet::new() };
        // A successor that the track has turned down replaces nothing.
        let successors = cases.iter().filter(|case| selection.choice(case.uuid.as_deref()) != Some(false));
        selection.superseded = successors.filter_map(|case| case.reimplements.as_deref()).collect();
        Ok(selection)
    }

    pub(super) fn split(&self, cases: &'a [Case]) -> (Vec<&'a Case>, Vec<LeftOut>) {
        let (mut kept, mut left_out) = (Vec::new(), Vec::new());
        for case in cases {
            match self.objection(case) {
                Some(reason) => left_out.push(LeftOut { title: case.title.clone(), reason }),
                None => kept.push(case),
            }
        }
        (kept, left_out)
    }

    /// Whether `tests.toml` includes this case, if it lists it.
    fn choice(&self, uuid: Option<&str>) -> Option<bool> {
        Some(self.listed.get(uuid?)?.include.unwrap_or(true))
    }

    /// The maintainers' own note on a case.
    pub(super) fn comment(&self, case: &Case) -> Option<&str> {
        self.listed.get(case.uuid.as_deref()?)?.comment.as_ref()?.as_str()
    }

    /// Why the case is left out, if it is.
    pub(super) fn objection(&self, case: &Case) -> Option<String> {
        if let Some(included) = self.choice(case.uuid.as_deref()) {
            return (!included).then(|| "tests.toml excludes it".to_owned());
        }
        if self.choice(case.reimplements.as_deref()) == Some(true) {
            return Some("tests.toml still has the case that it reimplements".to_owned());
        }
        if case.uuid.as_deref().is_some_and(|uuid| self.superseded.contains(uuid)) {
            return Some("another case reimplements it".to_owned());
        }
        unsuited(case)
    }
}

/// Why no Scratch project can be expected to pass the case.
pub(super) fn unsuited(case: &Case) -> Option<String> {
    if let Some(scenario) = case.scenarios.iter().find(|name| UNSUITED_SCENARIOS.contains(&name.as_str())) {
        return Some(format!("its scenario is {scenario}"));
    }
    if let Some(number) = case.input.values().chain([&case.expected]).find_map(too_big) {
        return Some(format!("{number} is beyond the whole numbers that Scratch holds exactly"));
    }
    overflows_bubble(&case.expected).then(|| "its result does not fit a speech bubble".to_owned())
}

fn too_big(value: &Value) -> Option<&Number> {
    match value {
        Value::Number(number) => text::is_beyond_floats(number).then_some(number),
        Value::Array(items) => items.iter().find_map(too_big),
        Value::Object(fields) => fields.values().find_map(too_big),
        _ => None,
    }
}

fn overflows_bubble(expected: &Value) -> bool {
    match expected {
        Value::String(text) => text.encode_utf16().count() > BUBBLE_LETTERS,
        Value::Number(number) => text::fraction(number).is_some_and(|fraction| {
            fraction.to_string().split_once('.').is_some_and(|(_, decimals)| decimals.len() > BUBBLE_DECIMALS)
        }),
        _ => false,
    }
}
