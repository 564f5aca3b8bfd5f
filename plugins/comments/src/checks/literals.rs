//! Text and numbers typed where something else was meant.

use std::collections::{HashMap, HashSet};

use greenflag_sdk::{Block, Slot, opcode};

use super::parameters::unread_names;
use crate::check::{Check, Finding, comment};

pub(crate) static COMPARING_LITERALS: Check = Check::new(
    comment!(
        "comparing_literals",
        Actionable,
        "Drag a variable or another round block into one side of this comparison. Both sides are typed in, so \
         its result is always the same."
    ),
    "`<`, `=` or `>` has a literal on both sides.",
    |facts| {
        let comparisons = facts.input.blocks().filter(|block| block.is_comparison());
        comparisons.filter(|&block| has_only_literals(block)).map(Finding::alone).collect()
    },
);

pub(crate) static VARIABLE_NAME_AS_TEXT: Check = Check::new(
    comment!(
        "variable_name_as_text",
        Actionable,
        "Drag the round block of the %{data} \"%{name}\" into this comparison. Its name is typed in at the moment, \
         so Scratch compares those letters, and not what the %{data} holds."
    ),
    "A non-numeric literal of two or more characters is the name of a variable or list in scope, and is an operand \
     of `<` or `>`, or of `=` opposite another literal.",
    |facts| {
        let variables: HashMap<_, _> = facts.input.variables().map(|it| ((it.target(), it.name()), it)).collect();
        let mut findings = Vec::new();
        for block in facts.input.blocks().filter(|block| block.is_comparison()) {
            if block.is(opcode::EQUALS) && !has_only_literals(block) {
                continue;
            }
            let words = block.slots().filter(|slot| slot.number().is_none()).filter_map(Slot::literal);
            let named = words.filter(|word| word.chars().nth(1).is_some()).filter_map(|word| {
                [block.target(), facts.input.stage()].into_iter().find_map(|target| variables.get(&(target, word)))
            });
            findings.extend(named.map(|&variable| Finding::alone(block).about(variable)));
        }
        findings
    },
);

fn has_only_literals(block: Block<'_>) -> bool {
    block.slots().all(|slot| slot.literal().is_some())
}

pub(crate) static PARAMETER_NAME_AS_TEXT: Check = Check::new(
    comment!(
        "parameter_name_as_text",
        Actionable,
        "Drag the input \"%{name}\" from the `define` block into this slot. Its name is typed in at the moment, so \
         Scratch uses those letters, and not the value given to the custom block."
    ),
    "A literal in a definition is the name of a parameter that the definition never reads. Menus are exempt.",
    |facts| {
        let mut findings = Vec::new();
        for custom_block in facts.input.custom_blocks() {
            let unread: HashSet<_> = unread_names(custom_block).collect();
            for block in custom_block.body().walk() {
                let names = block.slots().filter_map(Slot::literal).filter(|it| !it.is_empty() && unread.contains(it));
                findings.extend(names.map(|name| Finding::at(block).with("name", name)));
            }
        }
        findings
    },
);

pub(crate) static INDEX_ZERO: Check = Check::new(
    comment!(
        "index_zero",
        Actionable,
        "Use 1 for the first position. Scratch counts items and letters from 1, so there is nothing at position 0."
    ),
    "The literal 0 is used as a position in a list or a text.",
    |facts| {
        let is_zero = |slot: Slot<'_>| matches!(slot.name(), "INDEX" | "LETTER") && slot.number() == Some(0.0);
        let known = facts.input.blocks().filter(|it| it.variable().is_some() || it.is(opcode::LETTER_OF));
        known.filter(|block| block.slots().any(is_zero)).map(Finding::alone).collect()
    },
);
