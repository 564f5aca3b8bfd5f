//! Scripts as a whole: whether there are any, whether they can start, and how long they are.

use greenflag_sdk::{Event, Script, opcode};

use crate::check::{Check, Finding, comment};

pub(crate) static NO_SCRIPTS: Check = Check::new(
    comment!(
        "no_scripts",
        Essential,
        without blocks,
        "Start with a `when green flag clicked` block, and put the first steps under it. The project has no blocks \
         yet. If it should have some, save it again and check that the right file was handed in."
    ),
    "The project has no blocks at all.",
    |facts| (facts.input.blocks().len() == 0).then(Finding::default).into_iter().collect(),
);

pub(crate) static NO_START_SCRIPT: Check = Check::new(
    comment!(
        "no_start_script",
        Essential,
        without blocks,
        "Put a \"%{hat}\" block on top of the blocks that should run first. That is how the tests start the \
         project, and no script begins with it yet."
    ),
    "There are blocks, but no hat for any event that the tests fire. Exempt: the tests pass, or started \
     a script in another way.",
    |facts| {
        let events = &facts.input.exercise().events;
        let is_started =
            |script: Script<'_>| script.top().times_run() > Some(0) || events.iter().any(|event| starts(event, script));
        let input = facts.input;
        let is_idle = input.blocks().len() > 0 && !input.all_tests_pass() && !input.scripts().any(is_started);
        let main_event = events.iter().min_by_key(|event| event.hat != opcode::WHEN_FLAG_CLICKED).filter(|_| is_idle);
        main_event.map(|event| Finding::default().with("hat", hat_words(event))).into_iter().collect()
    },
);

fn starts(event: &Event, script: Script<'_>) -> bool {
    let hat = script.top();
    let is_for = |subject: &str| match hat.choice("KEY_OPTION") {
        Some(key) => key == "any" || key.to_lowercase() == subject,
        None => script.target().is_stage() || script.target().name() == subject,
    };
    hat.is(&event.hat) && event.subject.as_deref().is_none_or(is_for)
}

fn hat_words(event: &Event) -> String {
    match event.hat.as_str() {
        opcode::WHEN_KEY_PRESSED => format!("when {} key pressed", event.subject.as_deref().unwrap_or("any")),
        opcode::WHEN_SPRITE_CLICKED => "when this sprite clicked".into(),
        opcode::WHEN_STAGE_CLICKED => "when stage clicked".into(),
        _ => "when green flag clicked".into(),
    }
}

pub(crate) static LOOSE_BLOCKS: Check = Check::new(
    comment!(
        "loose_blocks",
        Actionable,
        "Join these blocks to a script, or delete them. With no hat block on top, such as \
         `when green flag clicked`, nothing starts them."
    ),
    "A stack or a lone reporter has no hat.",
    |facts| facts.input.scripts().filter(|script| script.is_loose()).map(Finding::script).collect(),
)
.explaining_dead_code();

pub(crate) static LONG_SCRIPT: Check = Check::new(
    comment!(
        "long_script",
        Informative,
        "Try moving parts of this script into custom blocks, each named after its job. It has %{count} blocks, \
         and short scripts are easier to read and to fix."
    ),
    "A script or definition has more than 30 statements, or more than the setting `max_statements`.",
    |facts| {
        let sizes = facts.input.scripts().map(|script| (script, facts.size(script.blocks())));
        sizes
            .filter(|&(_, size)| size as u64 > facts.settings.max_statements)
            .map(|(script, size)| Finding::script(script).with_number("count", size))
            .collect()
    },
);
