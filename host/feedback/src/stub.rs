//! Recognises a project that has not been worked on.

use greenflag_project::{Block, Input, Opcode, Project, Scalar, Script};

use crate::survey::scripts;
use crate::{Upload, words};

/// What the block that a learner should replace holds in a generated stub.
pub const STUB_TEXT: &str = "Replace this block with your solution.";

const DROPPED_FILES: &str = "Did you send your project as another file? Exercism drops files with spaces or brackets in \
     their names, such as \"Scratch Project.sb3\" or \"leap (1).sb3\". Rename yours to \"solution.sb3\" and submit it again.";

const NO_BLOCKS: &str =
    "Your project has no blocks that do anything yet. Put your blocks under \"when green flag clicked\".";

/// The one thing to say about such a project.
pub(crate) fn untouched(project: &Project, upload: Option<Upload<'_>>) -> Option<String> {
    let is_preparation = |block: &Block| {
        use Opcode::{Answer, Ask, DeleteAll, EraseAll, SetVariable, WhenFlagClicked};
        matches!(block.opcode(), Some(WhenFlagClicked | Ask | Answer | SetVariable | DeleteAll | EraseAll))
    };
    let hint = if scripts(project).all(|script| script.hat().is_some() && script.blocks.len() == 1) {
        NO_BLOCKS.to_owned()
    } else if project.blocks().all(|block| is_preparation(block) || is_stub_block(block)) {
        leftover(project)?
    } else {
        return None;
    };
    let may_be_dropped = upload.is_some_and(|upload| !upload.has_rival);
    Some(if may_be_dropped { format!("{hint}\n{DROPPED_FILES}") } else { hint })
}

/// For a project that still has the block which the learner should replace.
pub(crate) fn leftover(project: &Project) -> Option<String> {
    let mut blocks = scripts(project).filter(|script| script.hat().is_some()).flat_map(Script::walk);
    let block = words::plain(&blocks.find(|block| is_stub_block(block))?.to_line(words::LINE_LETTERS));
    Some(format!(
        "This block from the start is still there. Put your own blocks in its place:\n{}",
        words::indented(&block)
    ))
}

fn is_stub_block(block: &Block) -> bool {
    block.inputs.iter().any(|(_, input)| matches!(input, Input::Literal(Scalar::Text(text)) if text == STUB_TEXT))
}
