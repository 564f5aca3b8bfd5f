//! Evaluates operands as the types that their nodes want, and pays for reading them.

use std::borrow::Cow;
use std::sync::Arc;

use greenflag_project::truncate_bytes;

use super::{Evaluated, Evaluation, QUOTED_BYTES, Stop};
use crate::value::{VALUE_BYTES, is_whole};
use crate::{Key, Operand, Problem, Type, Value, composed, without_noise};

impl Evaluation<'_, '_, '_> {
    pub(super) fn wrong_type(&self, operand: &Operand, wanted: Type, found: Option<&Value>) -> Stop {
        self.fail(operand, Problem::WrongType { wanted, found: found.map(|value| value.abridged(QUOTED_BYTES)) })
    }

    /// Evaluates an operand that is about to be read through, and converts it.
    fn typed<T>(&mut self, operand: &Operand, wanted: Type, convert: fn(&Value) -> Option<T>) -> Evaluated<T> {
        let value = self.value(operand)?;
        self.read_through(operand, &value)?;
        convert(&value).ok_or_else(|| self.wrong_type(operand, wanted, Some(&value)))
    }

    /// Pays for reading a text, or the direct items of a collection.
    pub(super) fn read_through(&mut self, operand: &Operand, value: &Value) -> Evaluated<()> {
        let size = |item: &Value| if let Value::Text(text) = item { text.len() } else { 0 };
        let work = match value {
            Value::Array(items) => items.iter().map(|item| VALUE_BYTES + size(item)).sum(),
            Value::Mapping(mapping) => mapping.entries.values().map(|item| VALUE_BYTES + size(item)).sum(),
            primitive => size(primitive),
        };
        self.spend(operand, work)
    }

    pub(super) fn primitive(&mut self, operand: &Operand) -> Evaluated<Value> {
        self.typed(operand, Type::Primitive, |value| {
            matches!(value, Value::Text(_) | Value::Number(_)).then(|| value.clone())
        })
    }

    pub(super) fn text(&mut self, operand: &Operand) -> Evaluated<Arc<str>> {
        self.typed(operand, Type::Text, Value::text)
    }

    pub(super) fn number(&mut self, operand: &Operand) -> Evaluated<f64> {
        self.typed(operand, Type::Number, Value::number)
    }

    fn array(&mut self, operand: &Operand) -> Evaluated<Value> {
        self.typed(operand, Type::Array, |value| matches!(value, Value::Array(_)).then(|| value.clone()))
    }

    pub(super) fn key(&mut self, operand: &Operand) -> Evaluated<Key> {
        self.typed(operand, Type::Key, |value| match value {
            Value::Number(number) if !is_whole(*number) => None,
            _ => value.text().map(|text| Key::from(&*text)),
        })
    }

    /// A text that the report keeps, such as a message.
    pub(super) fn kept_text(&mut self, operand: &Operand) -> Evaluated<Arc<str>> {
        Ok(truncate_bytes(&without_noise(&self.text(operand)?), self.stage.context.limits.text_bytes).into())
    }

    /// A text, a number or the items of an array, with accents in the one form in which texts are compared.
    pub(super) fn comparable(&mut self, operand: &Operand, value: Value) -> Evaluated<Value> {
        let is_ascii = |item: &Value| !matches!(item, Value::Text(text) if !text.is_ascii());
        match value {
            Value::Text(text) => self.compose(operand, text).map(Value::Text),
            Value::Array(items) if !items.iter().all(is_ascii) => {
                let items = items.iter().map(|item| match item {
                    Value::Text(text) => self.compose(operand, Arc::clone(text)).map(Value::Text),
                    other => Ok(other.clone()),
                });
                Ok(Value::Array(items.collect::<Evaluated<Vec<_>>>()?.into()))
            }
            other => Ok(other),
        }
    }

    pub(super) fn comparable_primitive(&mut self, operand: &Operand) -> Evaluated<Value> {
        self.primitive(operand).and_then(|value| self.comparable(operand, value))
    }

    pub(super) fn comparable_array(&mut self, operand: &Operand) -> Evaluated<Value> {
        self.array(operand).and_then(|value| self.comparable(operand, value))
    }

    pub(super) fn comparable_text(&mut self, operand: &Operand) -> Evaluated<Arc<str>> {
        self.text(operand).and_then(|text| self.compose(operand, text))
    }

    pub(super) fn compose(&mut self, operand: &Operand, text: Arc<str>) -> Evaluated<Arc<str>> {
        if text.is_ascii() {
            return Ok(text);
        }
        self.make(operand, text.len())?;
        Ok(match composed(&text) {
            Cow::Owned(changed) => changed.into(),
            Cow::Borrowed(_) => text,
        })
    }
}
