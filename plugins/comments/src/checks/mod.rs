//! The checks, by family, and the one list of them.

mod answers;
mod classics;
pub(crate) mod conditions;
pub(crate) mod custom_blocks;
mod default_names;
pub(crate) mod duplicates;
pub(crate) mod empty;
mod hard_coding;
mod headings;
pub(crate) mod incidents;
pub(crate) mod initialization;
pub(crate) mod literals;
pub(crate) mod loops;
pub(crate) mod parameters;
pub(crate) mod praise;
pub(crate) mod runs;
pub(crate) mod scripts;
pub(crate) mod signals;
mod sprite_state;
pub(crate) mod stage;
pub(crate) mod stops;
pub(crate) mod variables;

use crate::check::Check;

/// Every check under its heading. Among comments of one type, earlier ones are shown first.
pub(crate) static REGISTRY: &[(&str, &[&Check])] = &[
    (
        "Probable bugs",
        &[
            &scripts::NO_SCRIPTS,
            &scripts::NO_START_SCRIPT,
            &answers::ANSWER_WITHOUT_ASK,
            &custom_blocks::UNDEFINED_CUSTOM_BLOCK,
            &parameters::PARAMETER_OUTSIDE_DEFINITION,
            &parameters::UNKNOWN_PARAMETER,
            &custom_blocks::ENDLESS_RECURSION,
            &empty::EMPTY_WAIT_CONDITION,
            &classics::CHOICES_IN_ONE_TEXT,
            &classics::EQUAL_TO_TWO_THINGS,
            &classics::TEXT_LENGTH_OF_LIST,
            &classics::CLONES_RUN_KEY_HAT,
            &loops::LOOP_CONDITION_NEVER_CHANGES,
            &empty::EMPTY_LOOP_CONDITION,
            &hard_coding::HARD_CODED_ANSWERS,
            &literals::INDEX_ZERO,
            &literals::VARIABLE_NAME_AS_TEXT,
            &literals::PARAMETER_NAME_AS_TEXT,
            &literals::COMPARING_LITERALS,
            &answers::ANSWER_OVERWRITTEN,
            &incidents::DIVISION_BY_ZERO,
            &incidents::TEXT_USED_AS_NUMBER,
            &incidents::INDEX_OUT_OF_RANGE,
            &custom_blocks::DUPLICATE_CUSTOM_BLOCK,
            &parameters::DUPLICATE_PARAMETER_NAME,
            &custom_blocks::CALL_NEVER_RETURNS,
            &stops::UNREACHABLE_BLOCKS,
            &loops::LOOP_RUNS_ONCE,
            &loops::FOREVER_INSIDE_LOOP,
            &stage::SENSING_OUTSIDE_LOOP,
            &signals::RECURSIVE_CLONING,
            &stage::MISSING_RESOURCE,
            &initialization::STATE_NOT_RESET,
            &initialization::DEPENDS_ON_SCRIPT_ORDER,
            &signals::MESSAGE_NEVER_SENT,
            &signals::CLONE_NEVER_CREATED,
            &signals::BACKDROP_NEVER_SWITCHED,
            &initialization::VARIABLE_NOT_INITIALIZED,
            &initialization::INITIALIZATION_RACE,
            &signals::MESSAGE_NEVER_RECEIVED,
            &stops::STOP_AFTER_SAY,
            &runs::SLOW_SCREEN_REFRESH,
            &stage::HIDE_WITHOUT_SHOW,
            &sprite_state::SPRITE_STATE_NOT_INITIALIZED,
            &stage::STUTTERING_MOVEMENT,
            &signals::CLONE_WITHOUT_SCRIPT,
        ],
    ),
    (
        "Tidiness",
        &[
            &empty::EMPTY_CONTROL_BODY,
            &empty::EMPTY_CUSTOM_BLOCK,
            &duplicates::DUPLICATE_SCRIPT,
            &duplicates::REPEATED_SEQUENCE,
            &duplicates::DUPLICATE_CODE,
            &conditions::SAME_CONDITION_TWICE,
            &conditions::CONDITION_ALREADY_TRUE,
            &conditions::BOOLEAN_COMPARED_TO_LITERAL,
            &loops::POINTLESS_REPEAT,
            &parameters::UNUSED_PARAMETER,
            &custom_blocks::UNUSED_CUSTOM_BLOCK,
            &scripts::LOOSE_BLOCKS,
            &empty::EMPTY_SCRIPT,
            &runs::NEVER_EXECUTED,
            &conditions::SAME_BODY_TWICE,
            &loops::BUSY_WAITING,
            &variables::VARIABLE_NEVER_READ,
            &variables::DEFAULT_NAME,
            &scripts::LONG_SCRIPT,
            &variables::UNUSED_VARIABLE,
            &stops::REDUNDANT_STOP,
        ],
    ),
    (
        "Praise",
        &[
            &runs::FULLY_EXERCISED,
            &praise::USES_PARAMETERS,
            &praise::USES_CUSTOM_BLOCK,
            &praise::USES_LIST,
            &praise::LOOP_WITH_EXIT_CONDITION,
            &praise::COMBINED_CONDITIONS,
            &praise::CONDITION_IN_LOOP,
            &praise::USES_ANSWER,
        ],
    ),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Check> {
    REGISTRY.iter().flat_map(|(_, checks)| checks.iter().copied())
}
