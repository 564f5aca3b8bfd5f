//! The parameters of custom blocks, which the editor calls inputs.

use std::collections::HashSet;

use greenflag_sdk::{Block, CustomBlock, opcode};

use crate::check::{Check, Finding, comment};
use crate::facts::Facts;

/// Other players of Scratch projects answer these themselves.
const PLAYER_PROBES: [&str; 2] = ["is compiled?", "is TurboWarp?"];

pub(crate) static PARAMETER_OUTSIDE_DEFINITION: Check = Check::new(
    comment!(
        "parameter_outside_definition",
        Essential,
        "Use a variable here in place of \"%{name}\". That block is an input of a custom block, and only has a \
         value under its own `define` block."
    ),
    "A parameter's reporter is in a stack that isn't headed by `define`. Exempt: `is compiled?` and `is TurboWarp?`.",
    |facts| strays(facts, false),
);

pub(crate) static UNKNOWN_PARAMETER: Check = Check::new(
    comment!(
        "unknown_parameter",
        Essential,
        "Replace \"%{name}\" with an input dragged from the `define` block at the top of this script. That \
         `define` has no input of this name, perhaps because it was renamed, so the block has no value."
    ),
    "A parameter's reporter is under a `define` that has no parameter of its name. The exemptions are the same.",
    |facts| strays(facts, true),
);

/// The reporters that have no parameter behind them, either under a `define` or elsewhere.
fn strays<'a>(facts: &Facts<'a>, under_define: bool) -> Vec<Finding<'a>> {
    let reporters = facts.input.blocks().filter_map(|block| Some((block, parameter_name(block)?)));
    reporters
        .filter(|(block, _)| block.parameter_index().is_none())
        .filter(|(block, _)| block.script().top().is(opcode::DEFINE) == under_define)
        .filter(|(_, name)| !PLAYER_PROBES.iter().any(|probe| probe.eq_ignore_ascii_case(name)))
        .map(|(block, name)| Finding::at(block).with("name", name))
        .collect()
}

pub(crate) static DUPLICATE_PARAMETER_NAME: Check = Check::new(
    comment!(
        "duplicate_parameter_name",
        Actionable,
        "Give each input of this custom block its own name. More than one is called \"%{name}\", and the blocks \
         below can only reach the last of those."
    ),
    "Two parameters of a definition share a name, and the body reads that name.",
    |facts| {
        let mut findings = Vec::new();
        for custom_block in facts.input.custom_blocks() {
            let (mut read, mut seen) = (names_read(custom_block), HashSet::new());
            let repeats = names(custom_block).filter(|name| !seen.insert(*name) && read.remove(name));
            findings.extend(repeats.map(|name| Finding::at(custom_block.script().top()).with("name", name)));
        }
        findings
    },
);

pub(crate) static UNUSED_PARAMETER: Check = Check::new(
    comment!(
        "unused_parameter",
        Actionable,
        "Use the input \"%{name}\" in this custom block, or remove it. Nothing under `define` reads it, so the \
         value given to it makes no difference."
    ),
    "A non-empty definition never reads one of its parameters.",
    |facts| {
        let filled = facts.input.custom_blocks().filter(|custom_block| !custom_block.body().is_empty());
        filled
            .flat_map(|it| unread_names(it).map(move |name| Finding::script(it.script()).with("name", name)))
            .collect()
    },
);

/// The names of the parameters that its body never reads.
pub(super) fn unread_names(custom_block: CustomBlock<'_>) -> impl Iterator<Item = &str> {
    let read = names_read(custom_block);
    names(custom_block).filter(move |name| !read.contains(name))
}

fn names(custom_block: CustomBlock<'_>) -> impl Iterator<Item = &str> {
    custom_block.parameters().iter().map(|parameter| parameter.name.as_str())
}

fn names_read(custom_block: CustomBlock<'_>) -> HashSet<&str> {
    custom_block.body().walk().filter_map(parameter_name).collect()
}

/// The name on a parameter's reporter.
pub(super) fn parameter_name(block: Block<'_>) -> Option<&str> {
    matches!(block.opcode(), opcode::PARAMETER | opcode::BOOLEAN_PARAMETER).then(|| block.choice("VALUE"))?
}
