//! Finds the edits of a right project that change what it does, though every test still passes.

mod inputs;
mod results;

use std::collections::BTreeSet;

use greenflag_project::{BlockId, Project};
use greenflag_vm::Outcome;

use self::inputs::Input;
use crate::edit::{Edit, Slip};
use crate::edits::{self, Wanted};
use crate::tested::{Candidate, Exhausted, TestRunner};
use crate::{Diff, Tested};

/// For one exercise. This is about half a minute.
const STEPS: u64 = 40_000_000_000;
/// Edits that cost more are not what a learner would slip into. Leaving a block out always is.
const MOST_COST: u8 = 3;
/// A test that takes more steps is run only for an edit that all others have let through.
const LONG_TEST_STEPS: u64 = 5_000_000;

pub struct Strength {
    pub edits: usize,
    /// Fewer than all, if the steps ran out.
    pub tried: usize,
    pub unnoticed: Vec<Unnoticed>,
}

pub struct Unnoticed {
    pub block: BlockId,
    pub edit: Diff,
    /// There is none for an edit that only shows on the stage.
    pub example: Option<Example>,
}

/// An input for which the edit gives another result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub input: String,
    pub right: String,
    pub edited: String,
}

/// The project must pass all tests. `around` is called with the work for each edit, so that a host can time them apart.
pub fn unnoticed_edits(tested: Tested<'_>, around: &dyn Fn(&mut dyn FnMut())) -> Strength {
    let runner = &TestRunner::new(tested, STEPS);
    let mut edits = edits::all(tested.project, &Wanted::default(), &|_| true);
    edits.retain(|edit| edit.changes.len() == 1 && (edit.cost <= MOST_COST || edit.slip == Slip::Extra));
    let mut strength = Strength { edits: edits.len(), tried: 0, unnoticed: Vec::new() };
    let Ok(mut judge) = Judge::new(runner) else { return strength };
    let (mut seen, mut is_exhausted) = (BTreeSet::new(), false);
    for edit in &edits {
        around(&mut || match judge.unnoticed(edit) {
            Ok(found) => strength.unnoticed.extend(found.filter(|it| seen.insert((it.block, it.edit.clone())))),
            Err(Exhausted) => is_exhausted = true,
        });
        if is_exhausted {
            break;
        }
        strength.tried += 1;
    }
    strength.unnoticed.sort_by_key(|it| it.block);
    strength
}

struct Judge<'a> {
    runner: &'a TestRunner<'a>,
    /// The test that last noticed an edit comes first.
    quick_tests: Vec<usize>,
    long_tests: Vec<usize>,
    /// Each with its right result. The one that last told an edit apart comes first, so that few inputs serve for all.
    inputs: Vec<(Input, String)>,
    /// For each test of the stage, how it ends without an edit.
    endings: Vec<(usize, Outcome)>,
}

impl<'a> Judge<'a> {
    fn new(runner: &'a TestRunner<'a>) -> Result<Self, Exhausted> {
        let mut tests: Vec<_> = (0..runner.tests.len()).collect();
        tests.sort_by_key(|test| runner.steps_of(*test));
        let is_quick = |test: &usize| runner.steps_of(*test) <= LONG_TEST_STEPS || runner.playthrough(*test).is_some();
        let (quick_tests, long_tests): (Vec<_>, Vec<_>) = tests.into_iter().partition(is_quick);
        let (mut inputs, mut endings) = (Vec::new(), Vec::new());
        runner.with(runner.tested.project, |right| {
            for input in inputs::like_the_tests(runner, &quick_tests) {
                inputs.extend(results::of(runner, right.program, &input)?.map(|result| (input, result)));
            }
            for &test in &quick_tests {
                endings.extend(results::on_the_stage(runner, right, test)?.map(|outcome| (test, outcome)));
            }
            Ok(())
        })?;
        Ok(Self { runner, quick_tests, long_tests, inputs, endings })
    }

    fn unnoticed(&mut self, edit: &Edit) -> Result<Option<Unnoticed>, Exhausted> {
        let (runner, right): (_, &Project) = (self.runner, self.runner.tested.project);
        let edited = edit.applied_to(right).project;
        runner.with(&edited, |candidate| {
            if !all_pass(candidate, &mut self.quick_tests)? {
                return Ok(None);
            }
            let example = self.example(candidate)?;
            let is_unnoticed =
                (example.is_some() || self.looks_different(candidate)?) && all_pass(candidate, &mut self.long_tests)?;
            Ok(is_unnoticed.then(|| Unnoticed { block: edit.at, edit: Diff::between(right, &edited), example }))
        })
    }

    fn example(&mut self, candidate: &Candidate<'_>) -> Result<Option<Example>, Exhausted> {
        for (place, (input, right)) in self.inputs.iter().enumerate() {
            let edited = results::of(self.runner, candidate.program, input)?;
            if let Some(edited) = edited.filter(|edited| edited != right) {
                let example = Example { input: input.to_string(), right: right.clone(), edited };
                self.inputs[..=place].rotate_right(1);
                return Ok(Some(example));
            }
        }
        Ok(None)
    }

    fn looks_different(&self, candidate: &Candidate<'_>) -> Result<bool, Exhausted> {
        for (test, right) in &self.endings {
            if results::on_the_stage(self.runner, candidate, *test)?
                .is_some_and(|edited| !results::look_alike(right, &edited))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A test that fails is moved to the front.
fn all_pass(candidate: &Candidate<'_>, tests: &mut [usize]) -> Result<bool, Exhausted> {
    for place in 0..tests.len() {
        if !candidate.still_passes(tests[place])? {
            tests[..=place].rotate_right(1);
            return Ok(false);
        }
    }
    Ok(true)
}
