//! Selectors and transformations.

use std::sync::Arc;

use greenflag_project::truncate_bytes;

use super::{Evaluated, Evaluation, QUOTED_BYTES};
use crate::node::{Property, View};
use crate::value::{MappingKind, VALUE_BYTES, is_whole, numeric};
use crate::{Key, NetworkError, Node, Operand, Problem, Source, Type, Value};

impl Evaluation<'_, '_, '_> {
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn evaluate_value(&mut self, node: &Operand) -> Evaluated<Value> {
        if let Some((source, keys)) = node.selection() {
            let whole = self.source(node, source)?;
            return self.look_up(node, whole, keys);
        }
        match &**node {
            Node::Lit { v } => Ok(v.clone()),
            Node::ReadRole(_) => self.read_role(node),
            Node::Mapitem { m, k } => self.value(m).and_then(|whole| self.look_up(node, whole, k)),
            Node::View { p, m } => self.view(*p, m),
            Node::Property { p: Property::Length, v } => self.length(v),
            Node::Property { p: Property::Sum, v } => self.sum(v),
            Node::Concat { a } => self.concat(a),
            Node::ToUpper { v } => self.map_text(v, str::to_uppercase),
            Node::ToLower { v } => self.map_text(v, str::to_lowercase),
            Node::Trim { v } => self.map_text(v, |text| text.trim().to_owned()),
            Node::TrimStart { v } => self.map_text(v, |text| text.trim_start().to_owned()),
            Node::TrimEnd { v } => self.map_text(v, |text| text.trim_end().to_owned()),
            Node::Add { l, r } => self.combine(l, r, |l, r| l + r),
            Node::Sub { l, r } => self.combine(l, r, |l, r| l - r),
            Node::Mul { l, r } => self.combine(l, r, |l, r| l * r),
            Node::Pow { l, r } => self.combine(l, r, libm::pow),
            Node::Truediv { l, r } => self.combine(l, r, |l, r| l / r),
            Node::Floordiv { l, r } => self.combine(l, r, |l, r| (l / r).floor()),
            Node::Mod { l, r } => self.combine(l, r, greenflag_vm::modulo),
            Node::Neg { v } => self.map_number(v, |number| -number),
            Node::Abs { v } => self.map_number(v, f64::abs),
            Node::Floor { v } => self.map_number(v, f64::floor),
            Node::Ceil { v } => self.map_number(v, f64::ceil),
            Node::Round { v } => self.map_number(v, greenflag_vm::round),
            Node::FirstCapture { p, sup } => self.first_capture(node, p, sup),
            Node::Vifte { i, t, e } => self.choose(i, t, e).and_then(|branch| self.value(branch)),
            Node::Network(call) => self.network(node, call),
            Node::Catch(catch) if catch.v.is_some() => {
                self.catch(catch, [catch.v.as_ref(), catch.default_value.as_ref()], Self::value)
            }

            // Every node is listed, so that a new one does not compile until it is handled. Selectors are read above,
            // criteria belong in `criteria.rs`, and actions in `actions.rs`.
            Node::ReadInput
            | Node::ReadOutput
            | Node::ReadSaid
            | Node::ReadReply
            | Node::ReadQuestions
            | Node::ReadRandoms
            | Node::ReadVariables
            | Node::ReadLists
            | Node::ReadSprites
            | Node::ReadPen
            | Node::ReadSnapshots
            | Node::ReadFlags
            | Node::ReadParam
            | Node::Cmapitem { .. }
            | Node::Catch(_)
            | Node::SpecialCrit { .. }
            | Node::Equal(_)
            | Node::Unequal(_)
            | Node::Below(_)
            | Node::AtMost(_)
            | Node::Above(_)
            | Node::AtLeast(_)
            | Node::Near { .. }
            | Node::SameValue(_)
            | Node::EqualLists { .. }
            | Node::SameItems(_)
            | Node::ErrorSaid { .. }
            | Node::NoErrorSaid { .. }
            | Node::ContainText(_)
            | Node::ContainWgap { .. }
            | Node::ContainNum(_)
            | Node::ContainOnlynum(_)
            | Node::Regex { .. }
            | Node::Negated { .. }
            | Node::AllOf(_)
            | Node::AnyOf(_)
            | Node::Cifte { .. }
            | Node::ForRole(_)
            | Node::SendMsg { .. }
            | Node::SetFlag { .. }
            | Node::EndThisTest { .. }
            | Node::Aifte { .. } => Err(self.wrong_type(node, Type::Value, None)),
        }
    }

    pub(super) fn source(&self, node: &Operand, source: Source) -> Evaluated<Value> {
        match source {
            Source::Flags => Ok(Value::Mapping(Arc::clone(&self.stage.scope.flags))),
            Source::Param => Ok(self.stage.context.params.clone()),
            _ => (self.stage.run.and_then(|run| run.get(source.name())).cloned())
                .ok_or_else(|| self.fail(node, Problem::NoRun(source))),
        }
    }

    fn look_up(&mut self, node: &Operand, whole: Value, keys: &[Operand]) -> Evaluated<Value> {
        keys.iter().try_fold(whole, |value, key| {
            let key = match (self.key(key)?, &value) {
                (Key::Text(name), Value::Mapping(mapping)) if let MappingKind::Names(kind) = mapping.kind => {
                    let own = self.stage.context.spellings.own(kind, &name);
                    own.map_or(Key::Text(name), Key::from)
                }
                (key, _) => key,
            };
            item(&value, &key).map_err(|why| self.fail(node, why))
        })
    }

    fn view(&mut self, view: View, operand: &Operand) -> Evaluated<Value> {
        let value = self.value(operand)?;
        match (&value, view) {
            (Value::Array(_), View::Values) => Ok(value),
            (Value::Array(items), View::Keys) => {
                self.make(operand, items.len() * VALUE_BYTES)?;
                Ok(Value::array(0..items.len()))
            }
            (Value::Mapping(mapping), _) => {
                self.make(operand, mapping.entries.keys().map(Key::bytes).sum())?;
                Ok(match view {
                    View::Keys => Value::array(mapping.entries.keys().map(Key::to_string)),
                    View::Values => Value::array(mapping.entries.values().cloned()),
                })
            }
            _ => Err(self.wrong_type(operand, Type::Collection, Some(&value))),
        }
    }

    fn length(&mut self, operand: &Operand) -> Evaluated<Value> {
        match self.value(operand)? {
            Value::Array(items) => Ok(items.len().into()),
            Value::Mapping(mapping) => Ok(mapping.entries.len().into()),
            Value::Text(text) => self.spend(operand, text.len()).map(|()| text.chars().count().into()),
            number @ Value::Number(_) => Err(self.wrong_type(operand, Type::Iterable, Some(&number))),
        }
    }

    fn sum(&mut self, operand: &Operand) -> Evaluated<Value> {
        let value = self.value(operand)?;
        self.read_through(operand, &value)?;
        let sum: f64 = match &value {
            Value::Array(items) => items.iter().filter_map(Value::number).sum(),
            Value::Mapping(mapping) => mapping.entries.values().filter_map(Value::number).sum(),
            primitive => primitive.number().unwrap_or(0.0),
        };
        // Rust's empty sum is negative zero.
        Ok((sum + 0.0).into())
    }

    fn concat(&mut self, parts: &[Operand]) -> Evaluated<Value> {
        let mut joined = String::new();
        for part in parts {
            let text = self.text(part)?;
            self.make(part, text.len())?;
            joined += &text;
        }
        Ok(joined.into())
    }

    fn map_text(&mut self, operand: &Operand, change: fn(&str) -> String) -> Evaluated<Value> {
        let text = self.text(operand)?;
        self.make(operand, text.len())?;
        Ok(change(&text).into())
    }

    fn map_number(&mut self, operand: &Operand, change: fn(f64) -> f64) -> Evaluated<Value> {
        Ok(change(self.number(operand)?).into())
    }

    fn combine(&mut self, left: &Operand, right: &Operand, combine: fn(f64, f64) -> f64) -> Evaluated<Value> {
        Ok(combine(self.number(left)?, self.number(right)?).into())
    }
}

/// Looks up one key.
pub(super) fn item(whole: &Value, key: &Key) -> Result<Value, Problem> {
    let name = || truncate_bytes(&key.to_string(), QUOTED_BYTES);
    match whole {
        Value::Array(items) => {
            let index = match key {
                Key::Integer(index) => *index as f64,
                Key::Text(text) => numeric(text).filter(|n| is_whole(*n)).ok_or_else(|| Problem::NotAnIndex(name()))?,
            };
            let position = if index < 0.0 { index + items.len() as f64 } else { index };
            let found = items.get(position as usize).filter(|_| position >= 0.0);
            found.cloned().ok_or(Problem::NoItem { index, length: items.len() })
        }
        Value::Mapping(mapping) => match (mapping.entries.get(key), mapping.kind) {
            (Some(value), _) => Ok(value.clone()),
            (None, MappingKind::OpcodeCounts) => Ok(Value::Number(0.0)),
            (None, MappingKind::Names(kind)) => Err(Problem::NoSuchName { kind, name: name() }),
            (None, MappingKind::CaptureGroups) => Err(Problem::NoGroup(name())),
            (None, MappingKind::DisallowedReply(status)) if matches!(&*name(), "text" | "json") => {
                Err(Problem::Network(NetworkError::StatusDisallowed(status)))
            }
            (None, MappingKind::TextReply) if name() == "json" => Err(Problem::Network(NetworkError::NotJson)),
            (None, _) => Err(Problem::NoKey(name())),
        },
        primitive => {
            Err(Problem::WrongType { wanted: Type::Collection, found: Some(primitive.abridged(QUOTED_BYTES)) })
        }
    }
}
