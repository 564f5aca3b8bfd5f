//! Points each operand at its node, and refuses absent nodes, cycles and too much depth.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::SpecError;
use super::error::quoted;
use super::node::{Node, Operand, how_to_write_number};
use crate::Limits;

pub(super) struct Linker<'a> {
    nodes: HashMap<u64, Arc<Node>>,
    /// How deep each visited node goes; `None` while it is being visited.
    depths: HashMap<u64, Option<usize>>,
    limits: &'a Limits,
}

impl<'a> Linker<'a> {
    /// Links all of `nodes`, used or not.
    pub(super) fn new(nodes: IndexMap<String, Node>, limits: &'a Limits) -> Result<Self, SpecError> {
        SpecError::check_limit(nodes.len(), limits.nodes, "nodes").map_err(|error| error.at("nodes"))?;
        let mut linker = Self { nodes: HashMap::new(), depths: HashMap::new(), limits };
        let mut ids = Vec::new();
        for (key, node) in nodes {
            let Some(id) = key.parse::<u64>().ok().filter(|id| id.to_string() == key) else {
                let error = SpecError::new(format!("{} is not a node id.", quoted(&key)));
                return Err(error.suggesting(r#"Ids are whole numbers, such as "7"."#).at("nodes"));
            };
            ids.push(id);
            linker.nodes.insert(id, Arc::new(node));
        }
        for id in ids {
            linker.shared(id, 0)?;
        }
        Ok(linker)
    }

    pub(super) fn link(&mut self, operand: &Operand) -> Result<(), SpecError> {
        self.operand(operand, 0).map(drop)
    }

    /// Each of these returns how deep the node goes, given how many nodes are `above` it.
    fn operand(&mut self, operand: &Operand, above: usize) -> Result<usize, SpecError> {
        let Some(reference) = operand.reference() else { return self.node(operand, above) };
        let (node, depth) = self.shared(reference.id, above)?;
        reference.node.get_or_init(|| node);
        Ok(depth)
    }

    fn shared(&mut self, id: u64, above: usize) -> Result<(Arc<Node>, usize), SpecError> {
        let node = self.nodes.get(&id).cloned().ok_or_else(|| {
            SpecError::new(format!("There is no node {id} in \"nodes\".")).suggesting(how_to_write_number(id))
        })?;
        let depth = match self.depths.get(&id) {
            Some(Some(depth)) => *depth,
            Some(None) => return Err(SpecError::new(format!("This leads back to node {id}, so it forms a cycle."))),
            None => {
                self.depths.insert(id, None);
                let depth = self.node(&node, above).map_err(|error| error.at(format_args!("nodes.{id}")))?;
                self.depths.insert(id, Some(depth));
                depth
            }
        };
        self.check_depth(above + depth)?;
        Ok((node, depth))
    }

    fn node(&mut self, node: &Node, above: usize) -> Result<usize, SpecError> {
        self.check_depth(above + 1)?;
        match node {
            Node::Catch(catch) if catch.v.is_some() == catch.c.is_some() => {
                return Err(SpecError::new(r#"A "catch" needs either "v", a value, or "c", a criterion."#));
            }
            Node::SetFlag { k, .. } if k.is_empty() => return Err(SpecError::new(r#"A "set-flag" needs a key."#)),
            Node::SetFlag { k, .. } => SpecError::check_limit(k.len(), self.limits.flag_keys, "keys")?,
            _ => {}
        }
        let mut deepest = 0;
        for operand in node.operands() {
            deepest = deepest.max(self.operand(operand, above + 1)?);
        }
        Ok(deepest + 1)
    }

    fn check_depth(&self, depth: usize) -> Result<(), SpecError> {
        SpecError::check_limit(depth, self.limits.depth, "nodes inside one another")
    }
}
