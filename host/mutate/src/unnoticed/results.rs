//! What a learner would call a run's result.

use std::collections::BTreeSet;

use greenflag_project::number_to_text;
use greenflag_vm::{Cut, Ending, Host, Limits, Outcome, Program, Read, SayingKind, TargetState, is_error};

use super::inputs::Input;
use crate::blocks::as_number;
use crate::tested::{Candidate, Exhausted, STEPS_PER_RUN, TestRunner};

/// An input that takes longer tells nothing.
const STEPS: u64 = 2_000_000;
/// Nobody sees a sprite that is this little out of place.
const UNSEEN_DISTANCE: f64 = 3.0;

/// The last thing said and the data that the tests read, in words. Nothing if the run takes too long.
pub(super) fn of(runner: &TestRunner<'_>, program: &Program, input: &Input) -> Result<Option<String>, Exhausted> {
    let outcome = run(runner, program, &input.setup)?;
    let no_reads = BTreeSet::new();
    let reads = if let Ending::Settled { reads, .. } = &input.setup.ending { reads } else { &no_reads };
    match outcome.end.cut() {
        Some(Cut::Endless) => return Ok(Some("never ends".to_owned())),
        Some(_) => return Ok(None),
        None => {}
    }
    let said = outcome.sayings.iter().rfind(|it| it.kind == SayingKind::Say && !it.text.is_empty()).map(|it| &*it.text);
    if said.is_some_and(is_error) {
        return Ok(Some("says an error".to_owned()));
    }
    let targets = || outcome.state.targets.iter();
    let parts = reads.iter().filter_map(|read| match read {
        Read::LastSaid | Read::AllSaid | Read::LastOutput | Read::AllOutput => {
            Some(said.map_or_else(|| "says nothing".to_owned(), |text| format!("says {:?}", rounded(text))))
        }
        Read::Variable(Some(name)) => {
            let (_, value) = targets().flat_map(|it| &it.variables).find(|(other, _)| other == name)?;
            Some(format!("{name} = {:?}", rounded(&value.to_string())))
        }
        Read::List(Some(name)) => {
            let (_, items) = targets().flat_map(|it| &it.lists).find(|(other, _)| other == name)?;
            let mut items: Vec<_> = items.iter().map(|item| rounded(&item.to_string())).collect();
            if input.takes_any_order {
                items.sort();
            }
            Some(format!("{name} = {items:?}"))
        }
        _ => None,
    });
    Ok(Some(parts.collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", ")))
}

/// As a speech bubble shows a number.
fn rounded(text: &str) -> String {
    as_number(text)
        .filter(|it| it.fract() != 0.0)
        .map_or_else(|| text.to_owned(), |number| number_to_text((number * 100.0).round() / 100.0))
}

fn run(runner: &TestRunner<'_>, program: &Program, setup: &greenflag_vm::Setup) -> Result<Outcome, Exhausted> {
    let host = Host { interrupt: runner.tested.options.interrupt, player: None };
    let outcome = program.run(setup, &Limits { steps: STEPS, ..Limits::default() }, host);
    runner.spend(outcome.steps + STEPS_PER_RUN).map(|()| outcome)
}

/// How a game or a test with frames ends. Nothing for any other test.
pub(super) fn on_the_stage(
    runner: &TestRunner<'_>,
    candidate: &Candidate<'_>,
    test: usize,
) -> Result<Option<Outcome>, Exhausted> {
    if runner.tests[test].0.main.setup.frames.is_some() {
        return run(runner, candidate.program, &runner.setup_of(test)).map(Some);
    }
    Ok(candidate.play_once(test)?.map(|(outcome, _)| outcome))
}

/// Whether the stage looks the same at the end of both, if they end at the same time. Otherwise only the pace differs.
pub(super) fn look_alike(one: &Outcome, other: &Outcome) -> bool {
    let is_alike = |(one, other): (&TargetState, &TargetState)| {
        let is_near =
            (one.x - other.x).abs().max((one.y - other.y).abs()).max((one.size - other.size).abs()) <= UNSEEN_DISTANCE;
        one.visible == other.visible
            && (!one.visible || is_near && one.costume == other.costume && one.bubble == other.bubble)
    };
    one.frames != other.frames
        || one.state.pen_lines.len() == other.state.pen_lines.len()
            && one.state.targets.iter().zip(&other.state.targets).all(is_alike)
}
