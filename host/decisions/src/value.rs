//! The values of the decision language: texts, numbers, arrays and mappings.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use greenflag_project::{Scalar, number_to_text, truncate_bytes};
use serde_json::Value as Json;

/// Whole numbers up to this size are exact.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;
/// What a value is taken to occupy besides its text.
pub(crate) const VALUE_BYTES: usize = 32;

/// A value. Copies are cheap.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(Arc<str>),
    Number(f64),
    Array(Items),
    Mapping(Arc<Mapping>),
}

/// The items of an array, which may be the start of a longer one. It dereferences to them.
#[derive(Clone, Debug)]
pub struct Items {
    all: Arc<Vec<Value>>,
    length: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mapping {
    pub entries: BTreeMap<Key, Value>,
    pub(crate) kind: MappingKind,
}

/// Decides what looking up an absent key gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MappingKind {
    #[default]
    Plain,
    Names(crate::NameKind),
    CaptureGroups,
    OpcodeCounts,
    /// A reply without `text` and `json`.
    DisallowedReply(u16),
    /// A reply without `json`.
    TextReply,
}

/// A mapping's key. Keys are texts; those that print an integer sort last, by value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Text(Arc<str>),
    Integer(i64),
}

impl Value {
    /// A number, or the value of a numeric text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => numeric(text),
            Self::Array(_) | Self::Mapping(_) => None,
        }
    }

    /// A text, or a number as Scratch prints it.
    pub fn text(&self) -> Option<Arc<str>> {
        match self {
            Self::Text(text) => Some(Arc::clone(text)),
            Self::Number(number) => Some(number_to_text(*number).into()),
            Self::Array(_) | Self::Mapping(_) => None,
        }
    }

    /// The entry of a mapping.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Mapping(mapping) => mapping.entries.get(&key.into()),
            _ => None,
        }
    }

    /// The items of an array; other values have none.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => &[],
        }
    }

    pub(crate) fn array<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect::<Vec<_>>().into())
    }

    pub(crate) fn mapping<K: Into<Key>>(kind: MappingKind, entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Self::Mapping(Arc::new(Mapping { entries, kind }))
    }

    pub(crate) fn record<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::mapping(MappingKind::Plain, entries)
    }

    /// As much of it as fits in about `room` bytes, with `…` where something is left out.
    pub(crate) fn abridged(&self, mut room: usize) -> Self {
        self.abridge(&mut room)
    }

    fn abridge(&self, room: &mut usize) -> Self {
        *room = room.saturating_sub(VALUE_BYTES);
        match self {
            Self::Number(_) => self.clone(),
            Self::Text(text) => {
                let allowed = VALUE_BYTES.max(*room);
                *room = room.saturating_sub(text.len());
                if text.len() <= allowed { self.clone() } else { truncate_bytes(text, allowed).into() }
            }
            Self::Array(items) => {
                let mut kept: Vec<_> = items.iter().map_while(|item| (*room > 0).then(|| item.abridge(room))).collect();
                if kept.len() < items.len() {
                    kept.push("…".into());
                }
                Self::array(kept)
            }
            Self::Mapping(mapping) => {
                let mut kept = Vec::new();
                for (index, (key, value)) in mapping.entries.iter().enumerate() {
                    if *room == 0 {
                        kept.push(("…".into(), "…".into()));
                        break;
                    }
                    // One long list must not crowd out the entries after it.
                    let share = (*room / (mapping.entries.len() - index)).max(VALUE_BYTES * 2);
                    let mut left = share;
                    let key = Key::from(truncate_bytes(&key.to_string(), share));
                    let value = value.abridge(&mut left);
                    *room = room.saturating_sub(share - left + key.bytes());
                    kept.push((key, value));
                }
                Self::mapping::<Key>(MappingKind::Plain, kept)
            }
        }
    }

    /// Plain JSON: whole numbers without `.0`, and numbers that JSON lacks as texts.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Text(text) => Json::from(&**text),
            Self::Number(number) => match integer(*number) {
                Some(integer) => integer.into(),
                None if number.is_finite() => (*number).into(),
                None => number_to_text(*number).into(),
            },
            Self::Array(items) => items.iter().map(Self::to_json).collect(),
            Self::Mapping(mapping) => mapping.to_json(),
        }
    }
}

impl Items {
    /// Copies nothing.
    pub(crate) fn first_few(&self, length: usize) -> Self {
        Self { all: Arc::clone(&self.all), length: length.min(self.length) }
    }
}

impl From<Vec<Value>> for Items {
    fn from(mut items: Vec<Value>) -> Self {
        items.shrink_to_fit();
        Self { length: items.len(), all: Arc::new(items) }
    }
}

impl Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.all[..self.length]
    }
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Mapping {
    pub fn to_json(&self) -> Json {
        self.entries.iter().map(|(key, value)| (key.to_string(), value.to_json())).collect()
    }
}

/// Booleans become texts, and `null` the empty text.
impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => "".into(),
            Json::Bool(value) => (*value).into(),
            Json::Number(number) => number.as_f64().unwrap_or(f64::NAN).into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::array(items),
            Json::Object(entries) => Self::record(entries.iter().map(|(key, value)| (key.as_str(), value.into()))),
        }
    }
}

impl From<Scalar> for Value {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Number(number) => number.into(),
            Scalar::Text(text) => text.into(),
            Scalar::Bool(value) => value.into(),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        value.to_string().into()
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl Key {
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => VALUE_BYTES + text.len(),
            Self::Integer(_) => VALUE_BYTES,
        }
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        match text.parse::<i64>() {
            Ok(integer) if integer.to_string() == text => Self::Integer(integer),
            _ => Self::Text(text.into()),
        }
    }
}

impl From<String> for Key {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Integer(integer) => integer.fmt(f),
        }
    }
}

pub(crate) fn is_whole(number: f64) -> bool {
    number.fract() == 0.0
}

/// The number as an integer, if it is whole and small enough to be exact.
pub(crate) fn integer(number: f64) -> Option<i64> {
    (is_whole(number) && number.abs() <= EXACT_INTEGERS).then_some(number as i64)
}

/// The value of a decimal number or `Infinity`, with any whitespace around it.
pub(crate) fn numeric(text: &str) -> Option<f64> {
    match text.trim() {
        "Infinity" => Some(f64::INFINITY),
        "-Infinity" => Some(f64::NEG_INFINITY),
        // Rust reads the same decimals, but also words such as `inf` and `NaN`.
        text if text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) => text.parse().ok(),
        _ => None,
    }
}
