//! An untyped JSON tree. Editors disagree on the type of nearly every field of `project.json`, so each is
//! judged where it is used.
//!
//! The tree lies in three buffers. Millions of small allocations would stay with the process after it is dropped.

use std::fmt;
use std::ops::Range;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::escapes;
use crate::{JsonDamage, LoadError, Quantity, Scalar};

#[derive(Default)]
pub(super) struct Document {
    root: Node,
    texts: String,
    items: Vec<Node>,
    entries: Vec<(Span, Node)>,
}

#[derive(Clone, Copy, Default)]
enum Node {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Span),
    Array(Span),
    Object(Span),
}

/// A part of one of a document's buffers.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Document {
    pub(super) fn parse(text: &str, max_values: usize) -> Result<Self, LoadError> {
        LoadError::check(text.len(), u32::MAX as usize, Quantity::Bytes)?;
        let text = escapes::normalize(text);
        let mut parser = serde_json::Deserializer::from_str(&text);
        let mut builder = Builder { max_values, ..Builder::default() };
        let root = builder.deserialize(&mut parser).and_then(|root| parser.end().map(|()| root));
        LoadError::check(builder.values, max_values, Quantity::JsonValues)?;
        Ok(Self {
            root: root.map_err(|error| LoadError::DamagedJson(JsonDamage::Syntax(error.to_string())))?,
            ..builder.document
        })
    }

    pub(super) fn root(&self) -> Json<'_> {
        self.json(self.root)
    }

    fn json(&self, node: Node) -> Json<'_> {
        Json { document: self, node }
    }
}

/// A value in a [`Document`].
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    document: &'a Document,
    node: Node,
}

impl<'a> Json<'a> {
    /// The value of a key, or null. If the key is repeated, its last value is used.
    pub(super) fn get(self, key: &str) -> Self {
        self.entries().rfind(|(name, _)| *name == key).map_or(self.document.json(Node::Null), |(_, value)| value)
    }

    /// An item of an array, or null.
    pub(super) fn at(self, index: usize) -> Self {
        self.items().nth(index).unwrap_or(self.document.json(Node::Null))
    }

    pub(super) fn items(self) -> impl ExactSizeIterator<Item = Self> {
        let range = if let Node::Array(span) = self.node { span.range() } else { 0..0 };
        self.document.items[range].iter().map(|node| self.document.json(*node))
    }

    pub(super) fn entries(self) -> impl ExactSizeIterator<Item = (&'a str, Self)> + DoubleEndedIterator {
        let Self { document, node } = self;
        let range = if let Node::Object(span) = node { span.range() } else { 0..0 };
        document.entries[range].iter().map(|(key, node)| (&document.texts[key.range()], document.json(*node)))
    }

    /// The entries as JavaScript orders them: keys that are whole numbers first, ascending. A repeated key
    /// has its first place and its last value.
    pub(super) fn entries_in_key_order(self) -> IndexMap<&'a str, Self> {
        let mut entries: IndexMap<_, _> = self.entries().collect();
        entries.sort_by_cached_key(|key, _| {
            key.parse::<u32>().ok().filter(|index| index.to_string() == *key).unwrap_or(u32::MAX)
        });
        entries
    }

    pub(super) fn is_array(self) -> bool {
        matches!(self.node, Node::Array(_))
    }

    pub(super) fn is_object(self) -> bool {
        matches!(self.node, Node::Object(_))
    }

    pub(super) fn as_str(self) -> Option<&'a str> {
        if let Node::Text(span) = self.node { Some(&self.document.texts[span.range()]) } else { None }
    }

    /// A number, or a text that spells one.
    pub(super) fn number(self) -> Option<f64> {
        match self.node {
            Node::Number(number) => Some(number),
            _ => self.as_str()?.parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    /// `true` or `"true"`.
    pub(super) fn is_true(self) -> bool {
        matches!(self.node, Node::Bool(true)) || self.as_str() == Some("true")
    }

    pub(super) fn scalar(self) -> Option<Scalar> {
        match self.node {
            Node::Bool(value) => Some(Scalar::Bool(value)),
            Node::Number(number) => Some(Scalar::Number(number)),
            _ => self.as_str().map(Scalar::from),
        }
    }

    /// Any scalar as text; empty for the rest.
    pub(super) fn text(self) -> String {
        match self.scalar() {
            Some(Scalar::Text(text)) => text,
            Some(other) => other.to_string(),
            None => String::new(),
        }
    }
}

#[derive(Default)]
struct Builder {
    document: Document,
    /// The contents of the arrays and objects that are still open. They move to the document when their container closes.
    open_items: Vec<Node>,
    open_entries: Vec<(Span, Node)>,
    values: usize,
    max_values: usize,
}

/// Moves what is `open`, from `first` on, to the end of `closed`.
fn close<T>(open: &mut Vec<T>, first: usize, closed: &mut Vec<T>) -> Span {
    let start = closed.len() as u32;
    closed.extend(open.drain(first..));
    Span { start, end: closed.len() as u32 }
}

impl<'de> DeserializeSeed<'de> for &mut Builder {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        self.values += 1;
        if self.values > self.max_values {
            return Err(de::Error::custom("too many values"));
        }
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node, E> {
        Ok(Node::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node, E> {
        Ok(Node::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node, E> {
        Ok(Node::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        Ok(Node::Number(value))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Texts(&mut self.document.texts).visit_str(text).map(Node::Text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Node, A::Error> {
        let first = self.open_items.len();
        while let Some(item) = array.next_element_seed(&mut *self)? {
            self.open_items.push(item);
        }
        Ok(Node::Array(close(&mut self.open_items, first, &mut self.document.items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Node, A::Error> {
        let first = self.open_entries.len();
        while let Some(key) = object.next_key_seed(Texts(&mut self.document.texts))? {
            let value = object.next_value_seed(&mut *self)?;
            self.open_entries.push((key, value));
        }
        Ok(Node::Object(close(&mut self.open_entries, first, &mut self.document.entries)))
    }
}

/// Adds a key or a text to a document's texts.
struct Texts<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for Texts<'_> {
    type Value = Span;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Span, D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for Texts<'_> {
    type Value = Span;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a text")
    }

    fn visit_str<E>(self, text: &str) -> Result<Span, E> {
        let start = self.0.len() as u32;
        self.0.push_str(text);
        Ok(Span { start, end: self.0.len() as u32 })
    }
}
