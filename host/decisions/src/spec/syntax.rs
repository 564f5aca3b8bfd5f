//! A file's bytes in, JSON out. A first pass refuses what a tree would hide or have no room for.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::error::{SpecError, quoted};
use crate::Limits;

/// Any JSON file that a person wrote.
pub fn parse(bytes: &[u8], limits: &Limits) -> Result<Json, SpecError> {
    SpecError::check_limit(bytes.len(), limits.file_bytes, "bytes in the file")?;
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.trim().is_empty() {
        return Err(SpecError::new("The file is empty."));
    }
    let mut survey = Survey { values: 0, most_values: limits.json_values };
    let surveyed = survey.deserialize(&mut serde_json::Deserializer::from_str(&text));
    SpecError::check_limit(survey.values, limits.json_values, "values in the file")?;
    surveyed.and_then(|()| serde_json::from_str(&text)).map_err(|error| not_json(&error))
}

fn not_json(error: &serde_json::Error) -> SpecError {
    let cause = error.to_string();
    if error.is_data() {
        return SpecError::new(format!("{cause}.")).suggesting("Only one of them can count, so remove the other.");
    }
    if cause.starts_with("recursion limit") {
        return SpecError::new(format!("The JSON is nested too deeply at line {}.", error.line()));
    }
    let error = SpecError::new(format!("The file is not valid JSON: {cause}."));
    if cause.starts_with("expected value") || cause.starts_with("key must be") {
        return error.suggesting("JSON has no comments, NaN or Infinity, and its texts need straight double quotes.");
    }
    error
}

/// Counts values, and stops at one too many or at a key that its object already has.
struct Survey {
    values: usize,
    most_values: usize,
}

impl<'de> DeserializeSeed<'de> for &mut Survey {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.values += 1;
        if self.values > self.most_values {
            return Err(de::Error::custom("too many values"));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Survey {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let mut keys = HashSet::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(key) = keys.replace(key) {
                return Err(de::Error::custom(format_args!("The key {} is written a second time", quoted(&key))));
            }
            entries.next_value_seed(&mut *self)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
