//! Good practice.

use greenflag_sdk::{Block, Category, opcode};

use crate::check::{Check, Finding, comment};
use crate::facts::BlockSet;

pub(crate) static USES_ANSWER: Check = Check::new(
    comment!(
        "uses_answer",
        Celebratory,
        "Good use of `ask` and `answer`! They let one project work with whatever is typed in."
    ),
    "`answer` is read after an `ask` in the same script.",
    |facts| {
        let answers = facts.input.scripts().filter_map(|script| {
            let ask = script.walk().find(|block| block.is(opcode::ASK))?;
            script.walk().find(|&block| block.is(opcode::ANSWER) && block > ask && !ask.contains(block))
        });
        answers.map(Finding::at).collect()
    },
);

pub(crate) static USES_CUSTOM_BLOCK: Check = Check::new(
    comment!(
        "uses_custom_block",
        Celebratory,
        "Nice custom block! Giving a name to a group of steps makes a script shorter and easier to follow."
    ),
    "A custom block that is defined in the same target, and not empty, is called.",
    |facts| {
        let calls = facts.best_examples(|block| block.callee().filter(|callee| !callee.body().is_empty()));
        calls.into_iter().map(Finding::at).collect()
    },
);

pub(crate) static USES_PARAMETERS: Check = Check::new(
    comment!(
        "uses_parameters",
        Celebratory,
        "Great use of an input in a custom block! With inputs, the same blocks can do their job for many \
         different values."
    ),
    "A definition reads one of its own parameters.",
    |facts| {
        let definitions = facts.scripts_under(opcode::DEFINE);
        let readers = definitions.filter(|script| script.walk().any(|block| block.parameter_index().is_some()));
        readers.map(|script| Finding::at(script.top())).collect()
    },
);

pub(crate) static USES_LIST: Check = Check::new(
    comment!(
        "uses_list",
        Celebratory,
        "Good work with the %{data} \"%{name}\"! A list keeps many values under one name, however many there are."
    ),
    "Blocks both change and read a list.",
    |facts| {
        let lists = facts.input.variables().filter(|it| it.is_list() && !facts.usage[*it].writes.is_empty());
        lists
            .filter_map(|list| Some(Finding::at(facts.best_example(facts.usage[list].reads.iter())?).about(list)))
            .collect()
    },
);

pub(crate) static CONDITION_IN_LOOP: Check = Check::new(
    comment!("condition_in_loop", Celebratory, "Nice `if` inside a loop! It makes a fresh decision every time round."),
    "A loop directly holds an `if` or `if else` that has a condition and a body.",
    |facts| {
        let decides = |block: Block<'_>| {
            block.is_if() && block.condition().is_some() && block.branches().any(|branch| !branch.is_empty())
        };
        facts.input.blocks().filter(|it| it.is_loop() && it.body().iter().any(decides)).map(Finding::at).collect()
    },
);

pub(crate) static LOOP_WITH_EXIT_CONDITION: Check = Check::new(
    comment!(
        "loop_with_exit_condition",
        Celebratory,
        "Good choice of `repeat until`! It keeps going for as long as it needs to, and says clearly when it is done."
    ),
    "A `repeat until` has a condition that is neither empty nor built only from literals.",
    |facts| {
        let varying = BlockSet::new(facts.input, |it| it.category() != Category::Operators || it.is_random());
        let can_end = |block: &Block<'_>| block.condition().is_some_and(|it| varying.any_among(&it.walk()));
        facts.all(opcode::REPEAT_UNTIL).filter(can_end).map(Finding::at).collect()
    },
);

pub(crate) static COMBINED_CONDITIONS: Check = Check::new(
    comment!(
        "combined_conditions",
        Celebratory,
        "Nicely combined conditions! With `and` and `or`, one block can check several things at once."
    ),
    "`and` or `or` has both slots filled.",
    |facts| {
        let combines = |block: Block<'_>| {
            matches!(block.opcode(), opcode::AND | opcode::OR) && block.slots().all(|slot| !slot.is_empty())
        };
        let outermost = facts.input.blocks().filter(|&it| combines(it) && !it.parent().is_some_and(combines));
        outermost.map(Finding::alone).collect()
    },
);
