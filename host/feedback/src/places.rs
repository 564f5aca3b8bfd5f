//! Where a block is, and what it looks like.

use std::collections::HashMap;

use greenflag_project::{Block, BlockId, Opcode, Project};

use crate::words::{self, LINE_LETTERS, harmless_lines};

const LINES: usize = 8;
/// Finding one takes a walk through its script.
const MOST_PLACES: usize = 200;

/// Finds each block once, however many tests stumble over it.
pub(crate) struct Places<'p> {
    project: &'p Project,
    known: HashMap<BlockId, Option<Place<'p>>>,
}

pub(crate) struct Place<'p> {
    pub block: &'p Block,
    /// Such as `in the sprite "Cat", under "when green flag clicked"`.
    script: String,
    pub is_in_forever: bool,
}

impl<'p> Places<'p> {
    pub(crate) fn new(project: &'p Project) -> Self {
        Self { project, known: HashMap::new() }
    }

    pub(crate) fn find(&mut self, id: BlockId) -> Option<&Place<'p>> {
        let project = self.project;
        let locate = || {
            let (target, script, block) = project.find(id)?;
            let is_stage = std::ptr::eq(target, project.stage());
            let owner = if is_stage {
                "in the stage's code".to_owned()
            } else {
                format!("in the sprite {}", words::quoted(&target.name))
            };
            let is_in_forever =
                script.blocks.last().is_some_and(|last| last.opcode() == Some(Opcode::Forever) && last.id < id);
            let script = match script.hat() {
                Some(hat) => format!("{owner}, under {}", words::quoted(&hat.to_line(LINE_LETTERS))),
                None => owner,
            };
            Some(Place { block, script, is_in_forever })
        };
        if self.known.len() >= MOST_PLACES && !self.known.contains_key(&id) {
            return None;
        }
        self.known.entry(id).or_insert_with(locate).as_ref()
    }
}

impl Place<'_> {
    /// The place, and the block with the first of those that it holds.
    pub(crate) fn with_contents(&self) -> String {
        self.showing(&self.block.excerpt(LINES, LINE_LETTERS))
    }

    /// The place, and the block's own line.
    pub(crate) fn with_line(&self) -> String {
        self.showing(&self.block.to_line(LINE_LETTERS))
    }

    fn showing(&self, blocks: &str) -> String {
        format!("{}:\n{}", self.script, words::indented(&harmless_lines(blocks)))
    }
}
