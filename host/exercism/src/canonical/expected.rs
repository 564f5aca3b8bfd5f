//! How a result leaves a project.

use serde_json::{Map, Value};

use super::text::{self, Side};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expected {
    /// The last thing said.
    Text(String),
    /// The last thing said, once it is rounded.
    Fraction(f64),
    /// The last thing said starts with `error`.
    Error,
    /// The result list, in order.
    Items(Vec<String>),
    /// The result list, with one `key: value` item for each field, in any order.
    Fields(Vec<String>),
}

impl Expected {
    pub(super) fn new(value: &Value) -> Result<Self, String> {
        Self::read(value).map_err(|problem| format!("its result {problem}"))
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self, Self::Items(_) | Self::Fields(_))
    }

    fn read(value: &Value) -> Result<Self, String> {
        if let Some(fraction) = value.as_number().and_then(text::fraction) {
            return Ok(Self::Fraction(fraction));
        }
        match value {
            Value::Object(fields) if fields.len() == 1 && fields.contains_key("error") => Ok(Self::Error),
            Value::Object(fields) => field_items("", fields).map(Self::Fields),
            Value::Array(items) => text::items(items, Side::Result).map(Self::Items),
            Value::String(text) if text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("error")) => {
                Err("starts with \"error\", which is how a solution reports an error".to_owned())
            }
            value => text::single(value, Side::Result).map(Self::Text),
        }
    }
}

fn field_items(prefix: &str, fields: &Map<String, Value>) -> Result<Vec<String>, String> {
    let mut items = Vec::new();
    for (key, value) in fields {
        let key = super::inputs::nested_name(prefix, key)?;
        let text = match value {
            Value::Object(inner) if !inner.is_empty() => {
                items.extend(field_items(&key, inner)?);
                continue;
            }
            Value::Object(_) => String::new(),
            Value::Array(values) => text::items(values, Side::Result)?.join(", "),
            value => text::single(value, Side::Result)?,
        };
        items.push(if text.is_empty() { format!("{key}:") } else { format!("{key}: {text}") });
    }
    Ok(items)
}
