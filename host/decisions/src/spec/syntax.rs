//! A file's bytes in, JSON out. A first pass refuses what a tree would hide or have no room for.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::error::{SpecError, quoted};
use super::typos;
use crate::Limits;

/// Any JSON file that a person wrote. Comments and trailing commas are allowed, as in an editor's settings.
pub fn parse(bytes: &[u8], limits: &Limits) -> Result<Json, SpecError> {
    SpecError::check_limit(bytes.len(), limits.file_bytes, "bytes in the file")?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if let Some(offset) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged) {
        return Err(typos::not_unicode(&text, offset));
    }
    let json = without_comments(&text);
    if json.trim_ascii().is_empty() {
        return Err(SpecError::new("The file is empty."));
    }
    let mut survey = Survey { values: 0, most_values: limits.json_values };
    let surveyed = survey.deserialize(&mut serde_json::Deserializer::from_slice(&json));
    SpecError::check_limit(survey.values, limits.json_values, "values in the file")?;
    surveyed.and_then(|()| serde_json::from_slice(&json)).map_err(|error| typos::explain(&text, &json, &error))
}

/// Blanks take the place of comments and trailing commas, so every byte keeps its offset.
fn without_comments(text: &str) -> Vec<u8> {
    let mut json = text.as_bytes().to_vec();
    // Stripping stops after blanking a slash that starts no comment. The first fault may well lie before that.
    if json_strip_comments::strip_slice(&mut json).is_err()
        && let Some(slash) = text.bytes().zip(&json).rposition(|(written, kept)| written != *kept)
    {
        json[slash] = b'/';
    }
    json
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
