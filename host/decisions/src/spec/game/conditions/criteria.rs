//! Builds the nodes that conditions are made of.

use super::Result;
use crate::game::written::Name;
use crate::game::{ForRole, Form, Reading, Role, Subject, Which};
use crate::node::{Clauses, Comparison};
use crate::spec::expect::nothing_expected;
use crate::{Node, Operand, Value};

pub(super) fn plays(role: Option<Role>, sound: &Name) -> Operand {
    let (name, wanted) = sound.split();
    holds(Subject::Sound(role, name), wanted)
}

pub(super) fn has_no_items(subject: Subject) -> Operand {
    let (l, r) = (Reading { subject, form: Form::Value }.into(), Operand::literal(Value::array::<Value>([])));
    Node::EqualLists { l, r, within: None, fexp: None }.into()
}

pub(in crate::spec::game) fn holds(subject: Subject, wanted: bool) -> Operand {
    is(Reading { subject, form: Form::Value }.into(), wanted)
}

pub(super) fn is(found: Operand, wanted: impl Into<Value>) -> Operand {
    Node::SameValue(Comparison { l: found, r: Operand::literal(wanted), fexp: None }).into()
}

pub(in crate::spec::game) fn for_role(role: Role, which: Which, criterion: Operand) -> Operand {
    let stays_with_one = !role.is_everyone();
    let node = ForRole { role, which, stays_with_one, visible: None, reads_changes: false, earlier: None, criterion };
    Node::ForRole(Box::new(node)).into()
}

pub(super) fn negated(c: Operand) -> Operand {
    Node::Negated { c, fexp: None }.into()
}

pub(super) fn all_of(clauses: Vec<Operand>) -> Result<Operand> {
    combined(clauses, Node::AllOf)
}

pub(super) fn any_of(clauses: Vec<Operand>) -> Result<Operand> {
    combined(clauses, Node::AnyOf)
}

fn combined(clauses: Vec<Operand>, node: fn(Clauses) -> Node) -> Result<Operand> {
    match <[Operand; 1]>::try_from(clauses) {
        Ok([only]) => Ok(only),
        Err(none) if none.is_empty() => Err(nothing_expected(r#"{"cat": {"touching": "edge"}}"#)),
        Err(a) => Ok(node(Clauses { a, fexp: None }).into()),
    }
}
