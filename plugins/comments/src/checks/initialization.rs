//! Projects whose result depends on the last run, or on which script happens to start first.

use std::collections::{HashMap, HashSet};

use greenflag_sdk::{Block, Rerun, Script, Test, Variable, Verdict, opcode};

use crate::check::{Check, Finding, comment};
use crate::facts::{EarlyUse, Facts, Identity, Starter, grouped};

pub(crate) static VARIABLE_NOT_INITIALIZED: Check = Check::new(
    comment!(
        "variable_not_initialized",
        Actionable,
        "Give the %{data} \"%{name}\" a fresh start with a \"%{remedy}\" block before it is used here, unless it \
         is meant to carry over, like a high score. The green flag doesn't reset it, so it holds whatever it \
         held before."
    ),
    "On some path from an event's hat, following calls, a variable or list is read or changed before `set` or \
     `delete all`. Exempt: another event's script also sets it; it is a constant, with a saved value and no block \
     under a hat that writes it; it is a cloud variable; it is a sprite's own, and only clones write it.",
    |facts| {
        let uses = grouped(uninitialized(facts).map(|early| (early.variable, early.block)));
        let examples = uses.into_iter().filter_map(|blocks| facts.best_example(blocks));
        examples
            .filter_map(|block| {
                let variable = block.variable()?;
                let remedy = match variable.is_list() {
                    true if facts.usage[variable].writes.is_empty() => "add",
                    true => "delete all",
                    false => "set",
                };
                Some(Finding::at(block).about(variable).with("remedy", remedy))
            })
            .collect()
    },
);

/// The early uses for which nothing else sets the variable first.
fn uninitialized<'a>(facts: &Facts<'a>) -> impl Iterator<Item = EarlyUse<'a>> {
    let is_in_clone = |block| matches!(facts.starters.of(block), Starter::Only(it) if it.top().is(opcode::WHEN_CLONED));
    // Each clone gets a copy of the sprite's own, which the green flag deletes with the clone.
    let ends_with_clones = |&variable: &Variable<'a>| {
        let writes = &facts.usage[variable].writes;
        !variable.target().is_stage() && !writes.is_empty() && writes.iter().all(is_in_clone)
    };
    let of_clones: HashSet<_> = facts.input.variables().filter(ends_with_clones).collect();
    let lasting = facts.early_uses.iter().copied().filter(move |early| !of_clones.contains(&early.variable));
    lasting.filter(|&EarlyUse { script, variable, .. }| {
        let uses = &facts.usage[variable];
        let is_constant = uses.writers == Starter::Nothing && has_saved_value(variable);
        let is_set_elsewhere = uses.setters.has_another_than(Starter::Only(script));
        !(is_constant || is_set_elsewhere || variable.is_used_by_tests() || variable.is_cloud())
    })
}

pub(super) fn has_saved_value(variable: Variable<'_>) -> bool {
    variable.saved().iter().any(|value| variable.is_list() || !value.is_empty() && value.parse() != Ok(0.0))
}

pub(crate) static STATE_NOT_RESET: Check = Check::new(
    comment!(
        "state_not_reset",
        Actionable,
        "Reset %{names} when the green flag is clicked. The test \"%{test}\" passes the first time, but a second \
         click gives a different result, because Scratch keeps what the last run left behind."
    ),
    "A test passes on a fresh load, but gives other output when the flag is clicked again without reloading.",
    |facts| {
        let passing = facts.input.tests().iter().filter(|test| test.verdict == Verdict::Pass);
        let Some(test) = first_to_differ(passing, |test| test.second_click.as_ref()) else { return Vec::new() };
        let is_left_over = |early: &EarlyUse<'_>| {
            facts.flow.can_run(early.block)
                && early.block.times_run() != Some(0)
                && facts.usage[early.variable].writers != Starter::Nothing
        };
        let mut suspects: Vec<_> = uninitialized(facts).filter(is_left_over).collect();
        if suspects.is_empty() {
            suspects.extend(facts.early_uses.iter().copied().filter(is_left_over));
        }
        let mut named = HashSet::new();
        let variables = suspects.iter().map(|early| early.variable).filter(|&variable| named.insert(variable));
        let names: Vec<_> = variables.map(|variable| format!("\"{}\"", variable.name())).collect();
        let names = if names.is_empty() { "everything that the project changes".into() } else { names.join(" and ") };
        let finding = suspects.first().map(|early| Finding::at(early.block));
        let finding = finding.or_else(|| running_scripts(facts).next().map(Finding::script));
        finding.map(|finding| finding.with("names", names).with("test", &test.name)).into_iter().collect()
    },
);

pub(crate) static DEPENDS_ON_SCRIPT_ORDER: Check = Check::new(
    comment!(
        "depends_on_script_order",
        Actionable,
        "Put steps that must happen in order into one script, or start the later ones with a broadcast. Several \
         scripts start at the same moment, and the test \"%{test}\" gives a different result when they start in \
         another order. That order can change whenever the project is edited."
    ),
    "A test's output changes when the scripts that one event starts run in reverse order.",
    |facts| {
        let test = first_to_differ(facts.input.tests().iter(), |test| test.reverse_order.as_ref());
        let Some(test) = test else { return Vec::new() };
        let mut events = HashSet::new();
        let rival = running_scripts(facts).find(|&script| !events.insert(event_of(facts, script)));
        let script = rival.or_else(|| running_scripts(facts).last());
        script.map(|script| Finding::script(script).with("test", &test.name)).into_iter().collect()
    },
);

fn first_to_differ<'a>(
    mut tests: impl Iterator<Item = &'a Test>,
    rerun: fn(&Test) -> Option<&Rerun>,
) -> Option<&'a Test> {
    tests.find(|test| rerun(test).is_some_and(|rerun| rerun.differs))
}

/// The events' scripts that may have done something in the tests.
fn running_scripts<'a>(facts: &Facts<'a>) -> impl Iterator<Item = Script<'a>> {
    let scripts = facts.input.scripts().filter(|script| script.has_event() && !script.body().is_empty());
    scripts.filter(|script| facts.flow.can_run(script.top()) && script.top().times_run() != Some(0))
}

/// Equal for scripts that start at the same moment.
fn event_of<'a>(facts: &Facts<'a>, script: Script<'a>) -> (Identity, Option<usize>) {
    let hat = script.top();
    let is_own = matches!(hat.opcode(), opcode::WHEN_SPRITE_CLICKED | opcode::WHEN_CLONED | opcode::WHEN_TOUCHING);
    (facts.identities.of(hat), is_own.then(|| script.target().index()))
}

pub(crate) static INITIALIZATION_RACE: Check = Check::new(
    comment!(
        "initialization_race",
        Actionable,
        "Give the %{data} \"%{name}\" its first value in one script only. This script and one in %{other} start at \
         the same moment and both change it, so its value depends on which of them goes first."
    ),
    "Two scripts that one event starts both write a variable in their opening run of `set` and `change` blocks. \
     Exempt: identical `set` blocks, or only `change` blocks.",
    |facts| {
        let mut first_writers = HashMap::new();
        let mut findings = Vec::new();
        for script in facts.input.scripts().filter(|script| script.top().is_event()) {
            let is_write = |block: &Block<'_>| block.is(opcode::SET_VARIABLE) || block.is(opcode::CHANGE_VARIABLE);
            let opening = script.body().iter().take_while(is_write);
            for writes in grouped(opening.map(|block| (block.variable(), block))) {
                let Some(variable) = writes[0].variable() else { continue };
                let key = (event_of(facts, script), variable);
                let (first, its_effect) = first_writers.entry(key).or_insert_with(|| (script, effect(facts, &writes)));
                if *its_effect != effect(facts, &writes) {
                    findings
                        .push(Finding::with_previous(writes[0]).about(variable).with("other", first.target().name()));
                }
            }
        }
        findings
    },
);

/// The writes from the last `set` on. With no `set` there are none, since changes add up the same in any order.
fn effect(facts: &Facts<'_>, writes: &[Block<'_>]) -> Vec<Identity> {
    let last_set = writes.iter().rposition(|block| block.is(opcode::SET_VARIABLE)).unwrap_or(writes.len());
    writes[last_set..].iter().map(|&block| facts.identities.of(block)).collect()
}
