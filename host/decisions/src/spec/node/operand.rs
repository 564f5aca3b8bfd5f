//! How one node refers to another.

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Node;
use crate::Value;

/// A node as it is used by another node, a test or a hook. It dereferences to that node.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenOperand")]
#[schemars(with = "WrittenOperand")]
pub struct Operand(Storage);

#[derive(Clone)]
enum Storage {
    Inline(Arc<Node>),
    Shared(Arc<Reference>),
}

/// Stands for an entry of `nodes`.
pub(in crate::spec) struct Reference {
    pub id: u64,
    /// This is set while the spec is read, so every finished [`crate::Spec`] has it.
    pub node: OnceLock<Arc<Node>>,
}

/// A whole number is the id of an entry of `nodes`, a text is that text, and an object is a node written in place.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged, rename = "Operand")]
enum WrittenOperand {
    Number(#[schemars(with = "u64")] f64),
    Text(String),
    Object(Node),
}

impl TryFrom<WrittenOperand> for Operand {
    type Error = String;

    fn try_from(written: WrittenOperand) -> Result<Self, String> {
        match written {
            WrittenOperand::Number(number) => match crate::value::integer(number).map(u64::try_from) {
                Some(Ok(id)) => Ok(Self(Storage::Shared(Arc::new(Reference { id, node: OnceLock::new() })))),
                _ => Err(format!("{number} is not a node id. {}", how_to_write_number(number))),
            },
            WrittenOperand::Text(text) => Ok(Self::literal(text)),
            WrittenOperand::Object(node) => Ok(node.into()),
        }
    }
}

pub(in crate::spec) fn how_to_write_number(number: impl std::fmt::Display) -> String {
    format!(r#"For the number itself, write {{"op": "lit", "v": {number}}}."#)
}

impl From<Node> for Operand {
    fn from(node: Node) -> Self {
        Self(Storage::Inline(Arc::new(node)))
    }
}

impl Deref for Operand {
    type Target = Node;

    fn deref(&self) -> &Node {
        match &self.0 {
            Storage::Inline(node) => node,
            Storage::Shared(reference) => reference.node.get().expect("a spec links its operands when it is read"),
        }
    }
}

/// Prints only the id of a shared node, because writing each use out in full can take exponential space.
impl std::fmt::Debug for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.reference() {
            Some(reference) => write!(f, "#{}", reference.id),
            None => (**self).fmt(f),
        }
    }
}

impl Operand {
    pub(crate) fn literal(value: impl Into<Value>) -> Self {
        Node::Lit { v: value.into() }.into()
    }

    /// Returns nothing if its node is written in place.
    pub(in crate::spec) fn reference(&self) -> Option<&Reference> {
        match &self.0 {
            Storage::Inline(_) => None,
            Storage::Shared(reference) => Some(reference),
        }
    }

    /// These operands and all that they lead to, in the order written. A shared node is entered only once.
    pub fn reachable<'a>(roots: impl IntoIterator<Item = &'a Self>) -> impl Iterator<Item = &'a Self> {
        let (mut roots, mut pending, mut entered) = (roots.into_iter(), Vec::new(), HashSet::new());
        std::iter::from_fn(move || {
            loop {
                let next = pending.last_mut().map_or_else(|| roots.next(), Iterator::next);
                let Some(operand) = next else {
                    drop(pending.pop()?);
                    continue;
                };
                if operand.reference().is_none_or(|reference| entered.insert(reference.id)) {
                    pending.push(operand.operands());
                }
                return Some(operand);
            }
        })
    }
}
