//! Tells the learner where a block is, and shows it.

use std::collections::HashMap;

use greenflag_project::{Block, BlockId, Opcode, Project};

use crate::harmless_lines;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::show::{self, LINE_LETTERS};

/// The most lines that are shown of a block and the blocks inside it.
const EXCERPT_LINES: usize = 8;
/// The most blocks that are located in one project, since each takes a walk through its script.
const MOST_LOCATIONS: usize = 200;

/// Locates each block once, however many tests mention it.
pub(crate) struct BlockLocations<'p> {
    project: &'p Project,
    known: HashMap<BlockId, Option<BlockLocation<'p>>>,
}

pub(crate) struct BlockLocation<'p> {
    pub block: &'p Block,
    /// As in `in the sprite "Cat", under "when green flag clicked"`.
    pub description: Phrase,
    pub is_in_forever: bool,
}

impl<'p> BlockLocations<'p> {
    pub(crate) fn new(project: &'p Project) -> Self {
        Self { project, known: HashMap::new() }
    }

    pub(crate) fn find(&mut self, id: BlockId) -> Option<&BlockLocation<'p>> {
        if self.known.len() >= MOST_LOCATIONS && !self.known.contains_key(&id) {
            return None;
        }
        self.known.entry(id).or_insert_with(|| BlockLocation::of(self.project, id)).as_ref()
    }
}

impl<'p> BlockLocation<'p> {
    fn of(project: &'p Project, id: BlockId) -> Option<Self> {
        let (target, script, block) = project.find(id)?;
        let location = if std::ptr::eq(target, project.stage()) {
            message!(LocationInStage)
        } else {
            message!(LocationInSprite { sprite: show::quoted(&target.name) })
        };
        let description = match script.hat() {
            Some(hat) => message!(LocationUnderHat { location, hat: show::quoted(&hat.to_line(LINE_LETTERS)) }),
            None => location,
        };
        let is_in_forever =
            script.blocks.last().is_some_and(|last| last.opcode() == Some(Opcode::Forever) && last.id < id);
        Some(Self { block, description, is_in_forever })
    }

    /// The block and the first of the blocks inside it, indented.
    pub(crate) fn excerpt(&self) -> Phrase {
        indented(&self.block.excerpt(EXCERPT_LINES, LINE_LETTERS))
    }

    /// Tells the learner to look at the block's own line.
    pub(crate) fn pointer(&self) -> Phrase {
        message!(LookAtBlock { location: self.description.clone(), blocks: self.line() })
    }

    /// The block's own line, indented.
    pub(crate) fn line(&self) -> Phrase {
        indented(&self.block.to_line(LINE_LETTERS))
    }
}

fn indented(blocks: &str) -> Phrase {
    Phrase::from(harmless_lines(blocks).into_owned()).indented()
}
