//! `spec.json`, laid out for learners, who see it as the exercise's test file.

use serde_json::{Map, Value, json};

use super::title;
use crate::Suite;
use crate::canonical::{Expected, RESULT_LIST, Test};

pub(super) fn write(slug: &str, suite: &Suite) -> String {
    let tests: Vec<_> = suite.tests.iter().map(test).collect();
    let (title, tests) = (json!(title(slug)), tests.join(",\n"));
    format!(
        r#"{{
  "title": {title},
  "categories": [{{
    "title": "Tests",
    "tests": [
{tests}
    ]
  }}]
}}
"#
    )
}

/// One line for each key.
fn test(test: &Test) -> String {
    let lists: Map<_, _> = test.lists.iter().map(|(name, items)| (name.clone(), json!(items))).collect();
    let keys = [
        ("title", Some(json!(test.title))),
        ("uuid", test.uuid.as_ref().map(|uuid| json!(uuid))),
        ("input", (!test.answers.is_empty()).then(|| json!(test.answers))),
        ("initial_lists", (!lists.is_empty()).then_some(Value::Object(lists))),
        ("expect", Some(expect(&test.expected))),
    ];
    let lines = keys.into_iter().filter_map(|(key, value)| Some(format!("        \"{key}\": {}", one_line(&value?))));
    format!("      {{\n{}\n      }}", lines.collect::<Vec<_>>().join(",\n"))
}

fn expect(expected: &Expected) -> Value {
    match expected {
        Expected::Text(text) => json!({"says": text}),
        Expected::Fraction(number) => json!({"says": number}),
        Expected::Error => json!({"error": true}),
        Expected::Items(items) => json!({"lists": {RESULT_LIST: items}, "error": false}),
        Expected::Fields(items) => json!({"lists_in_any_order": {RESULT_LIST: items}, "error": false}),
    }
}

/// JSON with a space after each comma and colon.
fn one_line(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(one_line).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| format!("{}: {}", json!(key), one_line(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        value => value.to_string(),
    }
}
