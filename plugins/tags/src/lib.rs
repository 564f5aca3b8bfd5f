//! greenflag's own tags for a Scratch project, from the code in it that can run.

mod code;
mod concurrency;
mod constructs;
mod sorting;
mod techniques;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use greenflag_sdk::{Input, Output, Plugin};

use crate::code::Code;

/// The plugin.
pub struct Tags;
greenflag_sdk::export!(Tags);

impl Plugin for Tags {
    fn analyze(&self, input: &Input, output: &mut Output) {
        let code = Code::new(input);
        let mut tags = BTreeSet::new();
        for block in code.blocks() {
            tags.extend(block.is_statement().then_some(("paradigm", "imperative")));
            tags.extend(block.callee().map(|_| ("paradigm", "procedural")));
            tags.extend(constructs::of(block).map(|construct| ("construct", construct)));
            tags.insert(("uses", block.opcode()));
        }
        tags.extend(input.has_comments().then_some(("construct", "comment")));
        tags.extend(techniques::of(&code).map(|technique| ("technique", technique)));
        for (category, thing) in tags {
            output.tag(format!("{category}:{thing}"));
        }
    }
}
