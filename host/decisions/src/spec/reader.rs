//! Fills the document's types from JSON, so that every error has its path and unknown keys are noticed.
//!
//! Serde's own tagged and untagged enums lose both, so enums are told apart here instead: by the value's
//! type if the variants are named `text`, `number`, `boolean`, `list` or `object`; else by `op`, or as a word.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::marker::PhantomData;

use greenflag_project::truncate_bytes;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde_json::{Map, Value as Json};

use super::error::{QUOTED_BYTES, SpecError, quoted};
use super::syntax;
use crate::Limits;
use crate::value::{integer, numeric};

const NODE: &str = "Node";
const TAG: &str = "op";
const TYPES: [&str; 5] = ["text", "number", "boolean", "list", "object"];
const MOST_WARNINGS: usize = 100;

type Result<T> = std::result::Result<T, SpecError>;

/// Reads a file, and adds a warning for each key that was ignored.
pub(super) fn read<T: DeserializeOwned>(bytes: &[u8], limits: &Limits, warnings: &mut Vec<SpecError>) -> Result<T> {
    let json = syntax::parse(bytes, limits)?;
    let warnings = RefCell::new(warnings);
    let room = Cell::new(limits.document_bytes);
    Reader { json: &json, place: Place::Root, title: None, is_node: false, warnings: &warnings, room: &room }
        .read(PhantomData)
}

/// Reads a part that was kept as JSON. An error's path starts at that part.
pub(super) fn read_part<T: DeserializeOwned>(json: &Json) -> Result<T> {
    let (warnings, room) = (&mut Vec::new(), Cell::new(usize::MAX));
    Reader { json, place: Place::Root, title: None, is_node: false, warnings: &RefCell::new(warnings), room: &room }
        .read(PhantomData)
}

#[derive(Clone, Copy)]
enum Place<'a> {
    Root,
    Key(&'a Place<'a>, &'a str),
    Index(&'a Place<'a>, usize),
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |key: &str| {
            (1..=QUOTED_BYTES).contains(&key.len()) && key.chars().all(|c| c.is_alphanumeric() || "_-$".contains(c))
        };
        match self {
            Self::Root => Ok(()),
            Self::Key(Self::Root, key) if is_plain(key) => f.write_str(key),
            Self::Key(parent, key) if is_plain(key) => write!(f, "{parent}.{key}"),
            Self::Key(parent, key) => write!(f, "{parent}[{}]", quoted(key)),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

struct Reader<'a, 'w> {
    json: &'a Json,
    place: Place<'a>,
    /// Of the innermost test or category.
    title: Option<&'a str>,
    /// Whether its `op` has been read.
    is_node: bool,
    warnings: &'a RefCell<&'w mut Vec<SpecError>>,
    /// What is left of [`Limits::document_bytes`].
    room: &'a Cell<usize>,
}

impl<'a, 'w> Reader<'a, 'w> {
    fn child(&self, place: Place<'a>, json: &'a Json) -> Reader<'a, 'w> {
        let title = json.get("title").and_then(Json::as_str).or(self.title);
        Reader { json, place, title, is_node: false, ..*self }
    }

    fn read<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value> {
        seed.deserialize(self).map_err(|error| error.at(self.place).titled(self.title))
    }

    fn expected(&self, wanted: &str) -> SpecError {
        let found = match self.json {
            Json::Array(items) => format!("a list of {}", items.len()),
            Json::Object(_) => "an object".to_owned(),
            Json::String(text) => format!("the text {}", quoted(text)),
            other => other.to_string(),
        };
        let error = SpecError::new(format!("Expected {wanted}, but found {found}."));
        match self.json {
            Json::String(_) | Json::Number(_) | Json::Bool(_) if wanted == "a list" => {
                error.suggesting(format!("Did you mean [{}]?", truncate_bytes(&self.json.to_string(), QUOTED_BYTES)))
            }
            Json::Number(_) | Json::Bool(_) if wanted == "a text" => {
                error.suggesting(format!("Did you mean \"{}\"?", self.json))
            }
            _ => error,
        }
    }

    fn object(&self) -> Result<&'a Map<String, Json>> {
        self.json.as_object().ok_or_else(|| self.expected("an object"))
    }

    /// The entries of a struct, without a node's `op`. `null` counts as absent.
    fn fields(&self, known: &[&str]) -> Result<impl Iterator<Item = (&'a String, &'a Json)>> {
        let is_node = self.is_node;
        let entries = self.object()?.iter().filter(move |(key, json)| !(json.is_null() || is_node && *key == TAG));
        let mut warnings = self.warnings.borrow_mut();
        let unknown = entries.clone().filter(|(key, _)| !known.contains(&key.as_str()));
        for (key, _) in unknown.take(MOST_WARNINGS - warnings.len()) {
            warnings.push(SpecError::unknown("key", key, known).at(Place::Key(&self.place, key)).titled(self.title));
        }
        Ok(entries)
    }

    fn type_name(&self) -> &'static str {
        match self.json {
            Json::String(_) => "text",
            Json::Number(_) => "number",
            Json::Bool(_) => "boolean",
            Json::Array(_) => "list",
            Json::Object(_) => "object",
            Json::Null => "null",
        }
    }

    /// Where only a number makes sense, it may stand in quotes.
    fn number(&self) -> Option<f64> {
        self.json.as_f64().or_else(|| numeric(self.json.as_str()?).filter(|number| number.is_finite()))
    }

    fn boolean(&self) -> Option<bool> {
        self.json.as_bool().or_else(|| self.json.as_str()?.trim().parse().ok())
    }

    fn whole_number(&self, most: u64) -> Result<u64> {
        // `1e9` is a float to JSON, but a natural way to write a limit.
        let number = self.json.as_u64().or_else(|| integer(self.number()?)?.try_into().ok());
        match number {
            Some(number) if number <= most => Ok(number),
            Some(_) => Err(self.expected(&format!("a number up to {most}"))),
            None => Err(self.expected("a whole number that is not negative")),
        }
    }
}

impl<'de> de::Deserializer<'de> for &Reader<'_, '_> {
    type Error = SpecError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.json.clone().deserialize_any(visitor).map_err(de::Error::custom)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.boolean().ok_or_else(|| self.expected("true or false"))?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.number().ok_or_else(|| self.expected("a number"))?)
    }

    fn deserialize_u16<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(self.whole_number(u16::MAX.into())?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(self.whole_number(u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_u64(self.whole_number(u64::MAX)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.json.as_str().ok_or_else(|| self.expected("a text"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let items = self.json.as_array().ok_or_else(|| self.expected("a list"))?;
        visitor.visit_seq(Items { parent: self, rest: items.iter().enumerate() })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        if self.json.as_array().is_none_or(|items| items.len() != length) {
            return Err(self.expected(&format!("a list of {length}")));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(Entries { parent: self, rest: self.object()?.iter(), current: None })
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, known: &'static [&str], visitor: V) -> Result<V::Value> {
        let room = self.room.get().checked_sub(size_of::<V::Value>());
        self.room.set(room.ok_or_else(|| SpecError::new("There are too many tests, expectations and events."))?);
        visitor.visit_map(Entries { parent: self, rest: self.fields(known)?, current: None })
    }

    fn deserialize_enum<V: Visitor<'de>>(self, name: &str, known: &'static [&str], visitor: V) -> Result<V::Value> {
        let variant = if known.iter().all(|variant| TYPES.contains(variant)) {
            let types = [Some(self.type_name()), self.number().map(|_| "number"), self.boolean().map(|_| "boolean")];
            let fitting = types.into_iter().flatten().find(|name| known.contains(name));
            fitting.ok_or_else(|| self.expected(&one_of_types(known)))?
        } else if name == NODE {
            let op = self.object()?.get(TAG).ok_or_else(|| <SpecError as de::Error>::missing_field(TAG))?;
            let place = Place::Key(&self.place, TAG);
            let op = op.as_str().ok_or_else(|| self.child(place, op).expected("a text").at(place))?;
            if !known.contains(&op) {
                return Err(SpecError::unknown(TAG, op, known).at(place));
            }
            op
        } else {
            self.json.as_str().ok_or_else(|| self.expected(&format!("one of: {}", known.join(", "))))?
        };
        visitor.visit_enum(Variant { reader: &Reader { is_node: name == NODE, ..*self }, name: variant })
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple_struct identifier
    }
}

fn one_of_types(types: &[&str]) -> String {
    let words = types.iter().map(|name| match *name {
        "boolean" => "true or false".to_owned(),
        "object" => "an object".to_owned(),
        name => format!("a {name}"),
    });
    words.collect::<Vec<_>>().join(", or ")
}

struct Items<'a, 'w, I> {
    parent: &'a Reader<'a, 'w>,
    rest: I,
}

impl<'de, 'a, I: ExactSizeIterator<Item = (usize, &'a Json)>> de::SeqAccess<'de> for Items<'a, '_, I> {
    type Error = SpecError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((index, json)) = self.rest.next() else { return Ok(None) };
        self.parent.child(Place::Index(&self.parent.place, index), json).read(seed).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

struct Entries<'a, 'w, I> {
    parent: &'a Reader<'a, 'w>,
    rest: I,
    current: Option<Reader<'a, 'w>>,
}

impl<'de, 'a, I: Iterator<Item = (&'a String, &'a Json)>> de::MapAccess<'de> for Entries<'a, '_, I> {
    type Error = SpecError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((key, json)) = self.rest.next() else { return Ok(None) };
        let place = Place::Key(&self.parent.place, key);
        self.current = Some(self.parent.child(place, json));
        seed.deserialize(key.as_str().into_deserializer()).map(Some).map_err(|error: SpecError| error.at(place))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.current.take().expect("serde reads a key before its value").read(seed)
    }
}

struct Variant<'a, 'w> {
    reader: &'a Reader<'a, 'w>,
    name: &'a str,
}

impl<'de> de::EnumAccess<'de> for Variant<'_, '_> {
    type Error = SpecError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(IntoDeserializer::<SpecError>::into_deserializer(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, '_> {
    type Error = SpecError;

    fn unit_variant(self) -> Result<()> {
        if self.reader.is_node {
            self.reader.fields(&[]).map(drop)?;
        }
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.reader)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self.reader, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, known: &'static [&'static str], visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_struct(self.reader, "", known, visitor)
    }
}
