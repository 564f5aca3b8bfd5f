//! Mistakes that nearly every beginner makes once, and that hardly any working project has.

use std::collections::{HashMap, HashSet};

use greenflag_sdk::{Block, Script, Slot, opcode};

use crate::check::{Check, Finding, comment};

pub(crate) static CHOICES_IN_ONE_TEXT: Check = Check::new(
    comment!(
        "choices_in_one_text",
        Essential,
        "Give each of these words its own `=` block, and join those with the `or` block. Scratch compares with the \
         whole text \"%{text}\", letter by letter."
    ),
    "`=` compares a reporter with a literal of two or three words that are joined by the word \"or\". Exempt: a test's \
     answer contains that text, or a block other than `=` holds it.",
    |facts| {
        let is_answered =
            |text: &str| facts.input.tests().iter().flat_map(|test| &test.answers).any(|it| it.contains(text));
        let others = facts.input.blocks().filter(|block| !block.is(opcode::EQUALS) && !block.is(opcode::ASK));
        let used: HashSet<_> = others.flat_map(Block::slots).filter_map(Slot::literal).collect();
        let is_choice = |text: &&str| {
            (2..=3).contains(&text.split(" or ").count())
                && text.split(" or ").all(|it| !it.is_empty() && !it.contains(' '))
        };
        let comparisons = facts.input.blocks().filter_map(|block| Some((block, compared(block)?.1)));
        let found = comparisons
            .filter(|(_, text)| is_choice(text) && !used.contains(text))
            .take(MOST_LOOKED_UP)
            .filter(|(_, text)| !is_answered(text));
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
    "Two parts of an `and`, or of several inside each other, compare the same variable, or `answer`, by `=` with different literals.",
    |facts| {
        let mut findings = Vec::new();
        let is_outermost = |block: &Block<'_>| block.parent().is_none_or(|parent| !parent.is(opcode::AND));
        for block in facts.input.blocks().filter(|block| block.is(opcode::AND)).filter(is_outermost) {
            let mut wanted = HashMap::new();
            for (value, text) in parts_of_and(block).into_iter().filter_map(compared) {
                let is_named = value.is(opcode::VARIABLE) || value.is(opcode::ANSWER);
                let earlier = wanted.insert((value.opcode(), value.variable()), text).filter(|_| is_named);
                if let Some(one) = earlier.filter(|one| !may_be_equal(one, text)) {
                    findings.push(Finding::alone(block).with("one", one).with("other", text));
                }
            }
        }
        findings
    },
);

fn parts_of_and(block: Block<'_>) -> Vec<Block<'_>> {
    if block.is(opcode::AND) {
        block.slots().filter_map(Slot::reporter).flat_map(parts_of_and).collect()
    } else {
        vec![block]
    }
}

/// The reporter and the literal of an `=` that has one of each.
fn compared(block: Block<'_>) -> Option<(Block<'_>, &str)> {
    block
        .slots()
        .find_map(Slot::reporter)
        .zip(block.slots().find_map(Slot::literal))
        .filter(|_| block.is(opcode::EQUALS))
}

/// Numbers such as `0x10` are not worked out, and count as equal to anything.
fn may_be_equal(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(str::to_lowercase);
    let has_base = |text: &str| ["0x", "0b", "0o"].iter().any(|base| text.trim().starts_with(base));
    let [a, b] = [&one, &other].map(|text| text.trim().parse::<f64>().ok());
    a.is_some() && a == b || one == other || has_base(&one) || has_base(&other)
}
pub(crate) static TEXT_LENGTH_OF_LIST: Check = Check::new(
    comment!(
        "text_length_of_list",
        Essential,
        "This green `length of` counts the letters in the whole list \"%{name}\". For the number of items, use the \
         `length of` that is among the list's own blocks."
    ),
    "The operators' `length of` holds a list's reporter. Exempt: it is compared with 0, or a block adds a \
     `letter of` to that list.",
    |facts| {
        let adds_a_letter = |block: &Block<'_>| {
            block.reporter("ITEM").is_some_and(|item| item.is(opcode::LETTER_OF)) && block.is_statement()
        };
        let of_letters: HashSet<_> = facts.input.blocks().filter(adds_a_letter).filter_map(Block::variable).collect();
        let tests_for_empty = |block: Block<'_>| {
            block.parent().is_some_and(|it| it.is_comparison() && it.slots().any(|slot| slot.number() == Some(0.0)))
        };
        let lengths = facts.input.blocks().filter(|block| block.is(opcode::LENGTH) && !tests_for_empty(*block));
        let lists = lengths.filter_map(|block| {
            Some((block, block.reporter("STRING").filter(|it| it.is(opcode::LIST_CONTENTS))?.variable()?))
        });
        lists
            .filter(|(_, list)| !of_letters.contains(list))
            .map(|(block, list)| Finding::at(block).with("name", list.name()))
            .collect()
    },
);

pub(crate) static CLONES_RUN_KEY_HAT: Check = Check::new(
    comment!(
        "clones_run_key_hat",
        Essential,
        "Every clone runs this script too when the key is pressed, so each of them makes a clone of its own. Look for \
         the key in a script that only the sprite itself runs, such as one under `when green flag clicked`."
    ),
    "A key-press script clones its own sprite outside any C-block. Exempt: a stop or `delete this clone` comes before that, \
     or the clones delete themselves without a loop or a wait.",
    |facts| {
        let deletes_at_once = |script: &Script<'_>| {
            let takes_time = |block: Block<'_>| {
                block.is_loop()
                    || block.is(opcode::WAIT_UNTIL)
                    || block.slot("DURATION").or(block.slot("SECS")).is_some()
            };
            script.top().is(opcode::WHEN_CLONED)
                && script.body().last().is_some_and(|last| last.is(opcode::DELETE_CLONE))
                && !script.walk().any(takes_time)
        };
        let short_lived: HashSet<_> = facts.input.scripts().filter(deletes_at_once).map(Script::target).collect();
        let scripts = (facts.input.scripts())
            .filter(|script| script.top().is(opcode::WHEN_KEY_PRESSED) && !short_lived.contains(&script.target()));
        let clones_itself =
            |block: Block<'_>| block.is(opcode::CREATE_CLONE) && block.named_target() == Some(block.target());
        let is_unguarded = |script: &Script<'_>| {
            script
                .body()
                .iter()
                .take_while(|block| !block.walk().any(|it| it.is(opcode::DELETE_CLONE) || it.is(opcode::STOP)))
                .any(clones_itself)
        };
        scripts.filter(is_unguarded).map(Finding::script).collect()
    },
);
