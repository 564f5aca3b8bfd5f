//! Which findings are reported: all of them to `lint`, and to a learner one for each cause that can matter.

use std::collections::{HashMap, HashSet};

use greenflag_sdk::{Block, Kind, Purpose, Script, Template, Variable};

use crate::check::{Check, Finding, comment};
use crate::checks::{
    self, conditions, custom_blocks, duplicates, empty, incidents, initialization, literals, loops, parameters, praise,
    runs, scripts, signals, stage, stops, variables,
};
use crate::facts::Facts;

type Found<'a> = (&'static Check, Finding<'a>);

/// The maximum number of findings. Each takes memory and a paragraph of output,
/// and a project can have several for each block.
const MOST_FINDINGS: usize = 100_000;
/// Each check may have this many findings beyond that limit, so that one check with very many hides no other.
const FEWEST_OF_A_CHECK: usize = 100;

pub(crate) const LEFT_OUT: Template = comment!(
    "findings_left_out",
    Informative,
    without blocks,
    "There are too many findings to list, so %{count} are left out. They are of the same kinds as those shown."
);

/// How close two findings must be to have one cause.
#[derive(Clone, Copy)]
pub(crate) enum Within {
    Project,
    Script,
    Block,
    Variable,
}

/// A finding of the first check is the cause of those of the others that are close to it.
pub(crate) static CAUSES: &[(&Check, Within, &[&Check])] = &[
    (&scripts::NO_START_SCRIPT, Within::Project, &[&scripts::LOOSE_BLOCKS, &signals::MESSAGE_NEVER_SENT]),
    (&parameters::UNKNOWN_PARAMETER, Within::Script, &[&parameters::UNUSED_PARAMETER]),
    (&parameters::DUPLICATE_PARAMETER_NAME, Within::Script, &[&praise::USES_PARAMETERS]),
    (&literals::PARAMETER_NAME_AS_TEXT, Within::Script, &[&parameters::UNUSED_PARAMETER]),
    (
        &literals::PARAMETER_NAME_AS_TEXT,
        Within::Block,
        &[&literals::COMPARING_LITERALS, &literals::VARIABLE_NAME_AS_TEXT, &incidents::TEXT_USED_AS_NUMBER],
    ),
    (&literals::VARIABLE_NAME_AS_TEXT, Within::Block, &[&literals::COMPARING_LITERALS]),
    (&literals::COMPARING_LITERALS, Within::Script, &[&runs::NEVER_EXECUTED]),
    (&literals::INDEX_ZERO, Within::Block, &[&incidents::INDEX_OUT_OF_RANGE]),
    (&empty::EMPTY_WAIT_CONDITION, Within::Project, &[&runs::NEVER_EXECUTED, &runs::SLOW_SCREEN_REFRESH]),
    (&empty::EMPTY_LOOP_CONDITION, Within::Project, &[&runs::NEVER_EXECUTED, &runs::SLOW_SCREEN_REFRESH]),
    (&loops::LOOP_CONDITION_NEVER_CHANGES, Within::Project, &[&runs::NEVER_EXECUTED, &runs::SLOW_SCREEN_REFRESH]),
    (&loops::LOOP_RUNS_ONCE, Within::Block, &[&loops::POINTLESS_REPEAT, &loops::FOREVER_INSIDE_LOOP]),
    (&custom_blocks::ENDLESS_RECURSION, Within::Project, &[&runs::NEVER_EXECUTED]),
    (&custom_blocks::DUPLICATE_CUSTOM_BLOCK, Within::Script, &[&duplicates::DUPLICATE_CODE]),
    (&stops::UNREACHABLE_BLOCKS, Within::Script, &[&stops::REDUNDANT_STOP]),
    (&conditions::CONDITION_ALREADY_TRUE, Within::Script, &[&runs::NEVER_EXECUTED]),
    (&stage::SENSING_OUTSIDE_LOOP, Within::Script, &[&runs::NEVER_EXECUTED]),
    (&stage::MISSING_RESOURCE, Within::Block, &[&signals::BACKDROP_NEVER_SWITCHED]),
    (&initialization::STATE_NOT_RESET, Within::Project, &[&initialization::VARIABLE_NOT_INITIALIZED]),
    (&initialization::DEPENDS_ON_SCRIPT_ORDER, Within::Project, &[&initialization::INITIALIZATION_RACE]),
    (&variables::VARIABLE_NEVER_READ, Within::Variable, &[&variables::DEFAULT_NAME]),
    (
        &duplicates::DUPLICATE_SCRIPT,
        Within::Script,
        &[&duplicates::DUPLICATE_CODE, &initialization::INITIALIZATION_RACE],
    ),
    (&duplicates::REPEATED_SEQUENCE, Within::Script, &[&duplicates::DUPLICATE_CODE, &scripts::LONG_SCRIPT]),
    (&duplicates::DUPLICATE_CODE, Within::Script, &[&scripts::LONG_SCRIPT]),
];

/// Runs every check. The findings come most important first.
pub(crate) fn select<'a>(facts: &Facts<'a>) -> Vec<Found<'a>> {
    let input = facts.input;
    let some_test_fails = input.some_test_fails();
    let mut found = Vec::new();
    for check in checks::all().filter(|check| facts.settings.stage_checks || !check.is_about_the_stage) {
        for finding in (check.find)(facts) {
            let can_run = finding.block.is_none_or(|block| facts.flow.can_run(block));
            let kind = finding.kind.unwrap_or(check.template.kind);
            // An essential comment holds the learner up, which only a fault that may be failing a test deserves.
            let kind = if can_run && some_test_fails { kind } else { kind.max(Kind::Actionable) };
            if check.explains_dead_code || finding.block.is_none_or(|block| facts.matters(block)) {
                found.push((check, finding.with_kind(kind)));
            }
        }
    }
    // This sorts only the keys, and so needs no second copy of the findings.
    found.sort_by_cached_key(|(_, finding)| finding.kind);
    if input.purpose() != Purpose::Lint {
        drop_effects(&mut found);
        // The host shows one comment for each pointer, and the rest could pass its limit on output.
        let mut seen = HashSet::new();
        found.retain(|(check, _)| seen.insert(check.template.pointer));
    }
    found
}

/// Leaves out the least important of too many findings, and says how many that was.
pub(crate) fn cap(found: &mut Vec<Found<'_>>) -> usize {
    let all = found.len();
    let (mut so_far, mut by_check) = (0, HashMap::new());
    found.retain(|(check, _)| {
        let of_check = by_check.entry(check.template.pointer).or_insert(0);
        so_far += 1;
        *of_check += 1;
        so_far <= MOST_FINDINGS || *of_check <= FEWEST_OF_A_CHECK
    });
    found.shrink_to_fit();
    all - found.len()
}

/// Where a finding is, as closely as a cause must match it.
#[derive(PartialEq, Eq, Hash)]
enum Place<'a> {
    Project,
    Script(Script<'a>),
    Block(Block<'a>),
    Variable(Variable<'a>),
}

impl Within {
    fn place<'a>(self, finding: &Finding<'a>) -> Option<Place<'a>> {
        match self {
            Self::Project => Some(Place::Project),
            Self::Script => finding.block.map(|block| Place::Script(block.script())),
            Self::Block => finding.block.map(Place::Block),
            Self::Variable => finding.variable.map(Place::Variable),
        }
    }
}

/// Drops what follows from another finding, and praise for what is at fault.
fn drop_effects(found: &mut Vec<Found<'_>>) {
    let is_praise = |finding: &Finding<'_>| finding.kind == Some(Kind::Celebratory);
    let faulted: HashSet<_> =
        found.iter().filter(|(_, finding)| !is_praise(finding)).filter_map(|(_, finding)| finding.block).collect();
    found.retain(|(_, finding)| !is_praise(finding) || finding.block.is_none_or(|block| !faulted.contains(&block)));

    for (cause, within, effects) in CAUSES {
        let causes = found.iter().filter(|(check, _)| check.is(cause));
        let places: HashSet<_> = causes.filter_map(|(_, finding)| within.place(finding)).collect();
        found.retain(|(check, finding)| {
            !effects.iter().any(|effect| check.is(effect))
                || within.place(finding).is_none_or(|place| !places.contains(&place))
        });
    }

    if found.iter().any(|(_, finding)| finding.kind <= Some(Kind::Actionable)) {
        found.retain(|(check, _)| !check.is(&runs::FULLY_EXERCISED));
    }
}
