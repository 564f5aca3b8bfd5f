//! Works out which part of a run a node reads, however the spec has written that.

use std::sync::Arc;

use super::{Node, Operand, Source, View};
use crate::Value;

const MOST_KEYS: usize = 8;

/// A source, and the keys looked up in it.
pub struct Selector<'a> {
    /// The snapshot that it reads from, if not the end of the run.
    pub snapshot: Option<Arc<str>>,
    /// The sprite whose own variables or lists it reads.
    pub owner: Option<Arc<str>>,
    pub source: Source,
    pub keys: Vec<&'a Operand>,
}

impl<'a> Selector<'a> {
    pub fn of(node: &'a Node) -> Option<Self> {
        Self::within(node, MOST_KEYS)
    }

    /// Gives up below `depth` nodes.
    fn within(node: &'a Node, depth: usize) -> Option<Self> {
        let depth = depth.checked_sub(1)?;
        let (mut selector, keys) = match node {
            Node::Mapitem { m, k } => (Self::within(m, depth)?, k.as_slice()),
            Node::View { p: View::Values, m } => return Self::within(m, depth).filter(Self::is_array),
            _ => {
                let (source, keys) = node.selection()?;
                (Self { snapshot: None, owner: None, source, keys: Vec::new() }, keys)
            }
        };
        if selector.keys.len() + keys.len() > MOST_KEYS {
            return None;
        }
        selector.keys.extend(keys);
        if let Some(name) = selector.descend(Source::Snapshots, &Source::IN_SNAPSHOT) {
            selector.snapshot = Some(name);
        }
        if let Some(name) = selector.descend(Source::Sprites, &[Source::Variables, Source::Lists]) {
            selector.owner = Some(name);
        }
        Some(selector)
    }

    /// Turns `outer[name][inner]` into `inner`, and returns the name.
    fn descend(&mut self, outer: Source, inner: &[Source]) -> Option<Arc<str>> {
        let (name, part) = (self.key(0).filter(|_| self.source == outer)?, self.key(1)?);
        self.source = *inner.iter().find(|source| source.name() == &*part)?;
        self.keys.drain(..2);
        Some(name)
    }

    /// The key at that index, if it is a constant.
    pub fn key(&self, index: usize) -> Option<Arc<str>> {
        short_constant(self.keys.get(index)?)?.text()
    }

    pub fn is_array(&self) -> bool {
        match self.source {
            Source::Input | Source::Output | Source::Said | Source::Questions | Source::Randoms => self.keys.is_empty(),
            Source::Lists => self.keys.len() == 1,
            _ => false,
        }
    }
}

/// The value of a `lit` that is short enough to be a name or a number. Many tests can share one huge text, and
/// reading it for each of them would be slow.
pub fn short_constant(node: &Node) -> Option<&Value> {
    const MOST_BYTES: usize = 2 << 10;
    node.constant().filter(|value| !matches!(value, Value::Text(text) if text.len() > MOST_BYTES))
}
