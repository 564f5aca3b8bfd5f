//! Variables and lists that do no work, or whose names say nothing.

use greenflag_sdk::{Block, Message, Variable, opcode};

use super::default_names;
use super::initialization::has_saved_value;
use crate::check::{Check, Finding, comment};

pub(crate) static UNUSED_VARIABLE: Check = Check::new(
    comment!(
        "unused_variable",
        Informative,
        without blocks,
        "Delete the %{data} \"%{name}\", made for %{owner}, if it isn't needed any more. No block uses it."
    ),
    "No block names a variable or list. Exempt: the editor's default variable, in any language; one whose \
     monitor shows a saved value, such as a list of instructions.",
    |facts| {
        let variables = facts.input.variables().filter(|it| !it.is_used_by_tests() && !has_default_name(*it));
        variables
            .filter(|&variable| !(variable.is_shown() && has_saved_value(variable)))
            .filter(|&variable| facts.usage[variable].all.is_empty() && !facts.usage[variable].may_be_read)
            .map(|variable| Finding::default().about(variable).with("owner", owner(variable)))
            .collect()
    },
);

fn owner(variable: Variable<'_>) -> &str {
    if variable.target().is_stage() { "all sprites" } else { variable.target().name() }
}

pub(crate) static VARIABLE_NEVER_READ: Check = Check::new(
    comment!(
        "variable_never_read",
        Informative,
        "Use the %{data} \"%{name}\" somewhere, or remove the blocks that change it. No block reads it, and it \
         isn't shown on the stage, so what it holds makes no difference."
    ),
    "A variable or list is written but never read. Exempt: its monitor is shown, or a block shows it.",
    |facts| {
        let shows = |block: Block<'_>| matches!(block.opcode(), opcode::SHOW_VARIABLE | opcode::SHOW_LIST);
        let unseen = facts.input.variables().filter(|it| !it.is_used_by_tests() && !it.is_shown() && !it.is_cloud());
        unseen
            .map(|variable| (variable, &facts.usage[variable]))
            .filter(|(_, uses)| uses.reads.is_empty() && !uses.may_be_read && !uses.all.iter().any(shows))
            .filter_map(|(variable, uses)| Some(Finding::at(facts.best_example(uses.writes.iter())?).about(variable)))
            .collect()
    },
);

pub(crate) static DEFAULT_NAME: Check = Check::new(
    comment!(
        "default_name",
        Informative,
        "Give the %{data} \"%{name}\" a name that says what it is for. A good name makes every script that uses it \
         easier to read."
    ),
    "A block uses a variable or message that still has the editor's default name, in any language.",
    |facts| {
        let variables = facts.input.variables().filter(|it| has_default_name(*it) && !it.is_used_by_tests());
        let mut findings: Vec<_> = variables
            .filter_map(|it| Some(Finding::at(facts.best_example(facts.usage[it].all.iter())?).about(it)))
            .collect();
        let has_default_name = |message: &Message<'_>| default_names::is_message(message.name());
        let uses = facts.best_examples(|block| block.message().filter(has_default_name));
        findings.extend(uses.into_iter().filter_map(|block| {
            Some(Finding::at(block).with("data", "message").with("name", block.message()?.name()))
        }));
        findings
    },
);

fn has_default_name(variable: Variable<'_>) -> bool {
    !variable.is_list() && default_names::is_variable(variable.name())
}
