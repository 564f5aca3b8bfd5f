//! Mistakes that nearly every beginner makes once, and that hardly any working project has.

use std::collections::HashMap;

use greenflag_sdk::{Block, Slot, opcode};

use crate::check::{Check, Finding, comment};

pub(crate) static CHOICES_IN_ONE_TEXT: Check = Check::new(
    comment!(
        "choices_in_one_text",
        Essential,
        "Give each of these words its own `=` block, and join those with the `or` block. Scratch compares with the \
         whole text \"%{text}\", letter by letter."
    ),
    "`=` compares a reporter with a literal of two or three words that are joined by the word \"or\". Exempt: a test's \
     answer contains that text.",
    |facts| {
        let is_answered =
            |text: &str| facts.input.tests().iter().flat_map(|test| &test.answers).any(|it| it.contains(text));
        let is_choice = |text: &&str| {
            (2..=3).contains(&text.split(" or ").count())
                && text.split(" or ").all(|it| !it.is_empty() && !it.contains(' '))
        };
        let comparisons = facts.input.blocks().filter_map(|block| Some((block, compared(block)?.1)));
        let found =
            comparisons.filter(|(_, text)| is_choice(text)).take(MOST_LOOKED_UP).filter(|(_, text)| !is_answered(text));
        found.map(|(block, text)| Finding::alone(block).with("text", text)).collect()
    },
);

/// Each is looked for in every test's answers.
const MOST_LOOKED_UP: usize = 100;

pub(crate) static EQUAL_TO_TWO_THINGS: Check = Check::new(
    comment!(
        "equal_to_two_things",
        Essential,
        "This condition can never be true, because `and` needs both sides at once, and nothing is equal to \"%{one}\" \
         and to \"%{other}\" at the same time."
    ),
    "Both sides of an `and` compare the same variable, or `answer`, by `=` with different literals.",
    |facts| {
        let mut findings = Vec::new();
        for block in facts.input.blocks().filter(|block| block.is(opcode::AND)) {
            let mut wanted = HashMap::new();
            for (value, text) in block.slots().filter_map(Slot::reporter).filter_map(compared) {
                let is_named = value.is(opcode::VARIABLE) || value.is(opcode::ANSWER);
                let earlier = wanted.insert((value.opcode(), value.variable()), text).filter(|_| is_named);
                if let Some(one) = earlier.filter(|one| !are_equal(one, text)) {
                    findings.push(Finding::alone(block).with("one", one).with("other", text));
                }
            }
        }
        findings
    },
);

/// The reporter and the literal of an `=` that has one of each.
fn compared(block: Block<'_>) -> Option<(Block<'_>, &str)> {
    block
        .slots()
        .find_map(Slot::reporter)
        .zip(block.slots().find_map(Slot::literal))
        .filter(|_| block.is(opcode::EQUALS))
}

fn are_equal(one: &str, other: &str) -> bool {
    let [a, b] = [one, other].map(|text| text.trim().parse::<f64>().ok());
    a.is_some() && a == b || one.to_lowercase() == other.to_lowercase()
}

pub(crate) static TEXT_LENGTH_OF_LIST: Check = Check::new(
    comment!(
        "text_length_of_list",
        Essential,
        "This green `length of` counts the letters in the whole list \"%{name}\". For the number of items, use the \
         `length of` that is among the list's own blocks."
    ),
    "The operators' `length of` holds a list's reporter.",
    |facts| {
        let lengths = facts.input.blocks().filter(|block| block.is(opcode::LENGTH));
        let lists = lengths.filter_map(|block| {
            Some((block, block.reporter("STRING").filter(|it| it.is(opcode::LIST_CONTENTS))?.variable()?))
        });
        lists.map(|(block, list)| Finding::at(block).with("name", list.name())).collect()
    },
);

pub(crate) static CLONES_RUN_KEY_HAT: Check = Check::new(
    comment!(
        "clones_run_key_hat",
        Essential,
        "Every clone runs this script too when the key is pressed, so each of them makes a clone of its own. Look for \
         the key in a script that only the sprite itself runs, such as one under `when green flag clicked`."
    ),
    "A key-press script clones its own sprite outside any C-block. Exempt: a stop or `delete this clone` comes before that.",
    |facts| {
        let scripts = facts.input.scripts().filter(|script| script.top().is(opcode::WHEN_KEY_PRESSED));
        let clones_itself =
            |block: Block<'_>| block.is(opcode::CREATE_CLONE) && block.named_target() == Some(block.target());
        let is_unguarded = |script: &greenflag_sdk::Script<'_>| {
            script
                .body()
                .iter()
                .take_while(|block| !block.walk().any(|it| it.is(opcode::DELETE_CLONE) || it.is(opcode::STOP)))
                .any(clones_itself)
        };
        scripts.filter(is_unguarded).map(Finding::script).collect()
    },
);
