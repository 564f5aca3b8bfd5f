//! A few lines of a project.

use crate::Subject;

impl Subject<'_> {
    /// `count` blocks from `block` downwards.
    pub(crate) fn excerpt(&self, block: usize, count: usize) -> String {
        let names = self.sources[block][..count].iter().take(12).filter_map(|block| block.opcode_name());
        names.collect::<Vec<_>>().join("\n")
    }
}
