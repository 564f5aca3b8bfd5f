//! Reads the input's records.
//!
//! Every plugin carries this code, and the host has to compile it before a first run. Derived readers would be
//! most of a plugin, since each type gets its own copy of the parser's loops. Here one copy fills all types.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::{Error, StrDeserializer};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::{
    Category, Ending, Event, Exercise, ExerciseKind, Incident, IncidentKind, Parameter, Preset, Purpose, Rerun, Shape,
    SlotKind, Test, Verdict, Wait, wire,
};

pub(crate) fn document(json: &str) -> Result<wire::Document, serde_json::Error> {
    let mut document = wire::Document::default();
    let mut parser = serde_json::Deserializer::from_str(json);
    Next::Whole(&mut document).deserialize(&mut parser)?;
    parser.end().map(|()| document)
}

/// Something that starts as its default, and takes those parts of JSON that suit it.
trait Fill {
    /// For an item or a field, returns where its value goes.
    fn fill(&mut self, part: Part<'_>) -> &mut dyn Fill;
}

#[derive(Clone, Copy)]
enum Part<'t> {
    Boolean(bool),
    Natural(u64),
    Negative(i64),
    Fraction(f64),
    Text(&'t str),
    /// Its items follow.
    Array,
    Item,
    /// Its fields follow.
    Object,
    Field(&'t str),
}

impl Fill for () {
    fn fill(&mut self, _: Part<'_>) -> &mut dyn Fill {
        self
    }
}

/// For what a later release has added. Having no size, it leaks nothing.
fn skip() -> &'static mut dyn Fill {
    Box::leak(Box::new(()))
}

/// Where the next JSON value goes.
enum Next<'f> {
    Whole(&'f mut dyn Fill),
    ItemOf(&'f mut dyn Fill),
}

impl<'de> DeserializeSeed<'de> for Next<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(match self {
            Self::Whole(whole) => whole,
            Self::ItemOf(list) => list.fill(Part::Item),
        })
    }
}

impl<'de> Visitor<'de> for &mut dyn Fill {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.fill(Part::Boolean(value));
        Ok(())
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.fill(Part::Natural(number));
        Ok(())
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.fill(Part::Negative(number));
        Ok(())
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.fill(Part::Fraction(number));
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.fill(Part::Text(text));
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.fill(Part::Array);
        while items.next_element_seed(Next::ItemOf(self))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.fill(Part::Object);
        while let Some(field) = fields.next_key_seed(FieldOf(self))? {
            fields.next_value_seed(Next::Whole(field))?;
        }
        Ok(())
    }
}

/// Turns an object's next key into the field of that name.
struct FieldOf<'f>(&'f mut dyn Fill);

impl<'de, 'f> DeserializeSeed<'de> for FieldOf<'f> {
    type Value = &'f mut dyn Fill;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'f> Visitor<'_> for FieldOf<'f> {
    type Value = &'f mut dyn Fill;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(self.0.fill(Part::Field(key)))
    }
}

impl<T: Fill + Default> Fill for Vec<T> {
    fn fill(&mut self, part: Part<'_>) -> &mut dyn Fill {
        if matches!(part, Part::Item) { self.push_mut(T::default()) } else { skip() }
    }
}

impl<T: Fill + Default> Fill for Option<T> {
    fn fill(&mut self, part: Part<'_>) -> &mut dyn Fill {
        self.get_or_insert_default().fill(part)
    }
}

impl Fill for Value {
    fn fill(&mut self, part: Part<'_>) -> &mut dyn Fill {
        match (self, part) {
            (Self::Array(items), Part::Item) => return items.fill(part),
            (Self::Object(fields), Part::Field(key)) => return fields.entry(key).or_insert(Self::Null),
            (_, Part::Item | Part::Field(_)) => {}
            (value, Part::Boolean(boolean)) => *value = boolean.into(),
            (value, Part::Natural(number)) => *value = number.into(),
            (value, Part::Negative(number)) => *value = number.into(),
            (value, Part::Fraction(number)) => *value = number.into(),
            (value, Part::Text(text)) => *value = text.into(),
            (value, Part::Array) => *value = Self::Array(Vec::new()),
            (value, Part::Object) => *value = Self::Object(serde_json::Map::new()),
        }
        skip()
    }
}

/// Types that are set from one part.
macro_rules! simple {
    ($($type:ty),*: $part:pat => $value:expr) => {$(
        impl Fill for $type {
            fn fill(&mut self, part: Part<'_>) -> &mut dyn Fill {
                if let $part = part {
                    *self = $value;
                }
                skip()
            }
        }
    )*};
}

/// A field that is not listed fails to compile.
macro_rules! records {
    ($($record:path { $($field:ident),* })*) => {$(
        impl Fill for $record {
            fn fill(&mut self, part: Part<'_>) -> &mut dyn Fill {
                let Self { $($field),* } = self;
                match part {
                    $(Part::Field(stringify!($field)) => $field,)*
                    _ => skip(),
                }
            }
        }
    )*};
}

simple!(bool: Part::Boolean(value) => value);
simple!(u32, u64, usize: Part::Natural(number) => number as Self);
simple!(String: Part::Text(text) => text.to_owned());
simple!(Box<str>, Cow<'static, str>: Part::Text(text) => text.to_owned().into());
simple!(
    Category, Ending, ExerciseKind, IncidentKind, Purpose, Shape, SlotKind, Verdict:
    Part::Text(name) => Self::deserialize(StrDeserializer::<Error>::new(name)).unwrap_or_default()
);
records! {
    wire::Document {
        purpose, exercise, targets, variables, messages, scripts, custom_blocks, blocks, tests, times_run, has_comments
    }
    wire::Target { name, visible, costumes, sounds, variables, scripts }
    wire::Variable { name, target, is_list, saved, length, shown, used_by_tests }
    wire::Script { target, blocks }
    wire::CustomBlock { script, parameters, warp }
    wire::Block { opcode, shape, category, slots, signature, custom_block, parameter, variable, message, named_target }
    wire::Slot { name, kind, text, blocks }
    Parameter { name, is_boolean }
    Exercise { slug, kind, is_ask_and_say, events, settings }
    Event { hat, subject }
    Test {
        name, verdict, answers, presets, expected, said, ending, stuck_at, frames, frame_limit, steps, waits, incidents,
        second_click, reverse_order
    }
    Preset { name, is_list, values }
    Wait { block, frames }
    Incident { block, kind, value, length }
    Rerun { differs, said }
}
