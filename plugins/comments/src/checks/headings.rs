//! Custom blocks that are empty on purpose: headings in the palette, and notes within scripts.

use std::collections::HashSet;

use greenflag_sdk::{Block, Script, Slot, opcode};

use super::default_names;
use crate::facts::Facts;

/// The empty definitions that nothing shows to be unfinished.
pub(super) fn headings<'a>(facts: &Facts<'a>) -> HashSet<Script<'a>> {
    let calls = facts.all(opcode::CALL).filter(|&call| !is_note(call));
    let used_as_steps: HashSet<_> = calls.filter_map(Block::callee).collect();
    let empty = facts.input.custom_blocks().filter(|custom_block| custom_block.body().is_empty());
    empty
        .filter(|custom_block| {
            let words =
                ["%s", "%n", "%b"].iter().fold(custom_block.signature().to_owned(), |it, slot| it.replace(slot, ""));
            !default_names::is_custom_block(&words)
                && (looks_like_a_heading(&words) || !used_as_steps.contains(&custom_block.script()))
        })
        .map(greenflag_sdk::CustomBlock::script)
        .collect()
}

/// Whether a call carries nothing but typed words, as in `note [Reset the score]`.
fn is_note(call: Block<'_>) -> bool {
    let is_words = |slot: Slot<'_>| slot.number().is_none() && slot.literal().is_some_and(|text| !text.is_empty());
    call.slots().len() > 0 && call.slots().all(is_words)
}

/// Whether it is set off by marks or capitals, as in `// setup`, `Setup:` and `SETUP`.
fn looks_like_a_heading(words: &str) -> bool {
    let words = words.trim();
    let is_in_capitals = words.contains(char::is_uppercase) && !words.contains(char::is_lowercase);
    is_in_capitals || !words.starts_with(char::is_alphanumeric) || words.ends_with([':', '-', '=', '#', '*', '/'])
}
