//! An untyped JSON tree that borrows its texts. Editors disagree on the type of nearly every field
//! of `project.json`, so each is judged where it is used.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::{LoadError, Scalar};

#[derive(Debug)]
pub(super) enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Array(Box<[Json<'a>]>),
    Object(Box<[Entry<'a>]>),
}

pub(super) type Entry<'a> = (Cow<'a, str>, Json<'a>);

pub(super) fn parse(text: &str, max_values: usize) -> Result<Json<'_>, LoadError> {
    let seen = Cell::new(0);
    let mut parser = serde_json::Deserializer::from_str(text);
    let parsed = Builder { seen: &seen, max_values }.deserialize(&mut parser);
    LoadError::check(seen.get(), max_values, "values in its project.json")?;
    parsed.and_then(|json| parser.end().map(|()| json)).map_err(|error| LoadError::DamagedJson(error.to_string()))
}

impl<'a> Json<'a> {
    /// The value of a key, or null. Of a repeated key the last counts.
    pub(super) fn get(&self, key: &str) -> &Self {
        self.entries().iter().rev().find(|(name, _)| name == key).map_or(&Self::Null, |(_, value)| value)
    }

    /// An item of an array, or null.
    pub(super) fn at(&self, index: usize) -> &Self {
        self.items().get(index).unwrap_or(&Self::Null)
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    pub(super) fn entries(&self) -> &[Entry<'a>] {
        if let Self::Object(entries) = self { entries } else { &[] }
    }

    /// The entries as JavaScript orders them: keys that are whole numbers first, ascending. A repeated key
    /// has its first place and its last value.
    pub(super) fn entries_in_key_order(&self) -> Vec<&Entry<'a>> {
        let by_key: IndexMap<&str, _> = self.entries().iter().map(|entry| (entry.0.as_ref(), entry)).collect();
        let mut entries: Vec<_> = by_key.into_values().collect();
        entries.sort_by_cached_key(|(key, _)| {
            key.parse::<u32>().ok().filter(|index| index.to_string() == *key).unwrap_or(u32::MAX)
        });
        entries
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// A number, or a text that spells one.
    pub(super) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    /// `true` or `"true"`.
    pub(super) fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true)) || self.as_str() == Some("true")
    }

    pub(super) fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Bool(value) => Some(Scalar::Bool(*value)),
            Self::Number(number) => Some(Scalar::Number(*number)),
            Self::Text(text) => Some(Scalar::from(text.as_ref())),
            Self::Null | Self::Array(_) | Self::Object(_) => None,
        }
    }

    /// Any scalar as text; empty for the rest.
    pub(super) fn text(&self) -> String {
        match self.scalar() {
            Some(Scalar::Text(text)) => text,
            Some(other) => other.to_string(),
            None => String::new(),
        }
    }
}

#[derive(Clone, Copy)]
struct Builder<'c> {
    seen: &'c Cell<usize>,
    max_values: usize,
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Json<'de>;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Json<'de>, D::Error> {
        self.seen.set(self.seen.get() + 1);
        if self.seen.get() > self.max_values {
            return Err(de::Error::custom("too many values"));
        }
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Json<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json<'de>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'de>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'de>, E> {
        Ok(Json::Number(value))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Json<'de>, E> {
        Ok(Json::Text(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'de>, E> {
        Ok(Json::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Json<'de>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = array.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Json::Array(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Json<'de>, A::Error> {
        let mut entries = Vec::new();
        while let Some(Key(key)) = object.next_key()? {
            entries.push((key, object.next_value_seed(self)?));
        }
        Ok(Json::Object(entries.into()))
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
