//! What Scratch let pass in silence during a test that failed.

use std::collections::HashSet;

use greenflag_sdk::{Incident, IncidentKind, Verdict};

use crate::check::{Check, Finding, comment};
use crate::facts::Facts;

pub(crate) static INDEX_OUT_OF_RANGE: Check = Check::new(
    comment!(
        "index_out_of_range",
        Actionable,
        "Check the position that this block uses. In the test \"%{test}\" it was \"%{position}\", but the length of \
         the %{data} was %{length}. Positions go from 1 up to the length, and there is nothing outside them."
    ),
    "In a failing test, a position outside a list or a text was used.",
    |facts| {
        in_failing_tests(facts, &[IncidentKind::ListPosition, IncidentKind::LetterPosition], |finding, incident| {
            let data = if incident.kind == IncidentKind::ListPosition { "list" } else { "text" };
            finding.with("position", &incident.value).with("data", data).with_number("length", incident.length)
        })
    },
);

pub(crate) static TEXT_USED_AS_NUMBER: Check = Check::new(
    comment!(
        "text_used_as_number",
        Actionable,
        "Make sure that this block gets a number. In the test \"%{test}\" it got the text \"%{text}\", which Scratch \
         counts as 0. To stick texts together, use `join`."
    ),
    "In a failing test, arithmetic turned text that is neither empty nor a number into 0.",
    |facts| in_failing_tests(facts, &[IncidentKind::TextAsNumber], |finding, it| finding.with("text", &it.value)),
);

pub(crate) static DIVISION_BY_ZERO: Check = Check::new(
    comment!(
        "division_by_zero",
        Actionable,
        "Check for 0 before dividing. In the test \"%{test}\" this block divided by 0, which gives `Infinity` or \
         `NaN` (not a number)."
    ),
    "In a failing test, `/` or `mod` had a divisor of 0.",
    |facts| in_failing_tests(facts, &[IncidentKind::DivisionByZero], |finding, _| finding),
);

/// The first incident of those kinds at each block.
fn in_failing_tests<'a>(
    facts: &Facts<'a>,
    kinds: &[IncidentKind],
    describe: fn(Finding<'a>, &'a Incident) -> Finding<'a>,
) -> Vec<Finding<'a>> {
    let failing = facts.input.tests().iter().filter(|test| test.verdict != Verdict::Pass);
    let mut seen = HashSet::new();
    failing
        .flat_map(|test| test.incidents.iter().map(move |incident| (test, incident)))
        .filter(|(_, incident)| kinds.contains(&incident.kind) && seen.insert(incident.block))
        .filter_map(|(test, incident)| {
            Some(describe(Finding::alone(facts.input.block(incident.block)?).with("test", &test.name), incident))
        })
        .collect()
}
