//! JSON values as the texts that a project reads and writes.

use greenflag_project::number_to_text;
use serde_json::{Number, Value};

/// Up to here, a float holds every whole number.
const EXACT_LIMIT: u64 = 1 << 53;

/// Where a value stands, which decides how `null` is written.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Input,
    Result,
}

/// A value that is neither an array nor an object.
pub(super) fn single(value: &Value, side: Side) -> Result<String, String> {
    match (value, side) {
        (Value::Null, Side::Input) => Ok(String::new()),
        (Value::Null, Side::Result) => Ok("none".to_owned()),
        (Value::Bool(value), _) => Ok(value.to_string()),
        (Value::String(text), _) => Ok(text.clone()),
        (Value::Number(number), _) => digits(number),
        (Value::Array(_) | Value::Object(_), _) => {
            Err("has arrays or objects inside a row, but an item of a Scratch list holds only one row".to_owned())
        }
    }
}

/// An array as the items of a list.
pub(super) fn items(array: &[Value], side: Side) -> Result<Vec<String>, String> {
    let item = |value: &Value| match value {
        Value::Array(values) => row(values.iter(), side),
        Value::Object(fields) => row(fields.values(), side),
        value => single(value, side),
    };
    array.iter().map(item).collect()
}

fn row<'a>(values: impl Iterator<Item = &'a Value>, side: Side) -> Result<String, String> {
    let texts = values.map(|value| single(value, side)).collect::<Result<Vec<_>, _>>()?;
    match texts.iter().find(|text| text.contains(' ')) {
        Some(text) => Err(format!("has {text:?} in a row, where its spaces would look like those between values")),
        None => Ok(texts.join(" ")),
    }
}

fn digits(number: &Number) -> Result<String, String> {
    match number.as_f64().filter(|_| number.is_f64()) {
        None => Ok(number.to_string()),
        Some(_) if is_beyond_floats(number) => Err(format!("has {number}, which is too big to read exactly")),
        Some(float) => Ok(number_to_text(float)),
    }
}

pub(super) fn is_beyond_floats(number: &Number) -> bool {
    match number.as_i128() {
        Some(whole) => whole.unsigned_abs() > EXACT_LIMIT.into(),
        None => number.as_f64().is_some_and(|float| float.abs() > EXACT_LIMIT as f64),
    }
}

/// The number, unless it is whole.
pub(super) fn fraction(number: &Number) -> Option<f64> {
    number.as_f64().filter(|float| float.fract() != 0.0)
}
