//! Runs a project's tests on edited copies of it, and counts the work.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::Ordering;

use greenflag_decisions::{
    MainTest, Options, Playthrough, Report, Retester, RunRecord, Spec, Spellings, TestReport, Verdict,
};
use greenflag_project::{Opcode, Project};
use greenflag_vm::{Outcome, Program, Setup};

/// What copying and compiling a project counts as, in steps. One step takes about a nanosecond.
const STEPS_PER_COPY: u64 = 20_000;
const STEPS_PER_BLOCK: u64 = 2_500;
const STEPS_PER_SAVED_VALUE: u64 = 200;
/// So many bytes of text count as one more value.
const BYTES_PER_VALUE: usize = 24;
/// What setting up a run and judging it counts as.
pub(crate) const STEPS_PER_RUN: u64 = 15_000;
const STEPS_PER_BLOCK_AND_RUN: u64 = 100;
/// What the analyses count as that a longer run needs, for each block.
const ANALYSIS_STEPS_PER_BLOCK: u64 = 10_000;
const LONGEST_RUN_WITHOUT_ANALYSIS: u64 = 4_000;
/// A test that allows no random numbers repeats a run that picks one.
const RUNS_FOR_RANDOM_PICKS: u64 = 30;
/// An edited project may take this many times the steps that the test took, and some more.
const STEPS_FACTOR: u64 = 4;
const SPARE_STEPS: u64 = 200_000;

/// A project with its results.
#[derive(Clone, Copy)]
pub struct Tested<'a> {
    pub spec: &'a Spec,
    pub project: &'a Project,
    pub program: &'a Program,
    pub report: &'a Report,
    /// Those that the report was made with.
    pub options: &'a Options<'a>,
}

/// The budget is used up, or the host has called a halt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exhausted;

pub(crate) struct TestRunner<'a> {
    pub tested: Tested<'a>,
    pub tests: Vec<(&'a MainTest, &'a TestReport)>,
    /// Without the network, and without anyone who listens for verdicts.
    options: Options<'a>,
    steps_left: Cell<u64>,
    saved_values: u64,
    picks_random_numbers: bool,
    spellings: OnceCell<Spellings>,
}

/// One edited project, ready to run.
pub(crate) struct Candidate<'a> {
    runner: &'a TestRunner<'a>,
    retester: Retester<'a>,
    pub program: &'a Program,
}

impl<'a> TestRunner<'a> {
    pub(crate) fn new(tested: Tested<'a>, steps: u64) -> Self {
        Self {
            tested,
            tests: tested.spec.tests().zip(tested.report.tests()).collect(),
            options: Options { allowed_servers: Vec::new(), on_verdict: &|_, _| (), ..tested.options.clone() },
            steps_left: steps.into(),
            spellings: OnceCell::new(),
            saved_values: saved_values(tested.project),
            picks_random_numbers: tested.project.blocks().any(|block| block.opcode() == Some(Opcode::Random)),
        }
    }

    pub(crate) fn steps_left(&self) -> u64 {
        self.steps_left.get()
    }

    pub(crate) fn spend(&self, steps: u64) -> Result<(), Exhausted> {
        let is_interrupted = self.options.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed));
        let left = self.steps_left.get().checked_sub(steps).filter(|_| !is_interrupted);
        self.steps_left.set(left.unwrap_or(0));
        left.map(drop).ok_or(Exhausted)
    }

    pub(crate) fn with<T>(
        &self,
        project: &Project,
        work: impl FnOnce(&Candidate<'_>) -> Result<T, Exhausted>,
    ) -> Result<T, Exhausted> {
        let tests = self.tests.len() as u64;
        self.spend(
            STEPS_PER_COPY
                + STEPS_PER_BLOCK * project.block_ids() as u64
                + STEPS_PER_SAVED_VALUE * (self.saved_values + tests),
        )?;
        let Tested { spec, report, .. } = self.tested;
        let program = &self.tested.program.for_other_scripts(project);
        work(&Candidate {
            runner: self,
            retester: Retester::new(spec, project, program, &self.options, report),
            program,
        })
    }

    pub(crate) fn setup_of(&self, test: usize) -> Setup {
        let Tested { project, options, .. } = self.tested;
        let spellings = self.spellings.get_or_init(|| Spellings::of(project));
        self.tests[test].0.main.setup_for(spellings, options.today_for(project))
    }

    /// What the test took before any edit.
    pub(crate) fn steps_of(&self, test: usize) -> u64 {
        runs(self.tests[test].1).map(|run| run.steps).sum()
    }

    pub(crate) fn has_passed(&self, test: usize) -> bool {
        self.tests[test].1.verdict == Verdict::Pass
    }

    pub(crate) fn playthrough(&self, test: usize) -> Option<&'a Playthrough> {
        self.tests[test].1.main.run.as_ref()?.playthrough.as_ref()
    }

    fn steps_allowed(&self, test: usize) -> u64 {
        // A run that never ended says nothing of what a right one needs.
        let has_ended = self.tests[test].1.main.run.as_ref().is_some_and(|run| run.end.cut().is_none());
        let needed = if has_ended { self.steps_of(test) } else { SPARE_STEPS };
        // A game that failed early is played for longer once it is right.
        let spare = if self.playthrough(test).is_some() { 100 * SPARE_STEPS } else { SPARE_STEPS };
        needed.saturating_mul(STEPS_FACTOR).saturating_add(spare).min(self.steps_left())
    }

    pub(crate) fn pay_for_run(&self, steps: u64, may_be_repeated: bool) -> Result<(), Exhausted> {
        let blocks = self.tested.project.block_ids() as u64;
        let analysis =
            if steps > LONGEST_RUN_WITHOUT_ANALYSIS && may_be_repeated { ANALYSIS_STEPS_PER_BLOCK * blocks } else { 0 };
        let runs = if may_be_repeated && self.picks_random_numbers { RUNS_FOR_RANDOM_PICKS } else { 1 };
        self.spend(analysis + runs * (steps + STEPS_PER_RUN + STEPS_PER_BLOCK_AND_RUN * blocks + self.saved_values))
    }
}

impl Candidate<'_> {
    pub(crate) fn judge(&self, test: usize) -> Result<TestReport, Exhausted> {
        let report = self.retester.judge(test, self.runner.steps_allowed(test)).ok_or(Exhausted)?;
        self.runner
            .pay_for_run(
                runs(&report).map(|run| work(run.steps, run.decoding_steps)).sum(),
                self.runner.playthrough(test).is_none(),
            )
            .map(|()| report)
    }

    /// Plays a game once, as its deciding run was played. Nothing for another test.
    pub(crate) fn play_once(&self, test: usize) -> Result<Option<(Outcome, bool)>, Exhausted> {
        let (runner, steps) = (self.runner, self.runner.steps_allowed(test));
        let played = runner
            .playthrough(test)
            .and_then(|earlier| self.retester.play_like(&runner.tests[test].0.main, earlier, steps));
        played
            .as_ref()
            .map_or(Ok(()), |(outcome, _)| runner.pay_for_run(work(outcome.steps, outcome.decoding_steps), false))
            .map(|()| played)
    }

    /// For a test that passed. A game is tried with its other starts and seeds only if the run that passed now fails.
    pub(crate) fn still_passes(&self, test: usize) -> Result<bool, Exhausted> {
        let has_only_steps = self.runner.tests[test].0.main.criterion.operands().next().is_none();
        let is_complete = has_only_steps && self.play_once(test)?.is_some_and(|(_, is_complete)| is_complete);
        Ok(is_complete || self.judge(test)?.verdict == Verdict::Pass)
    }

    pub(crate) fn breaks_no_test(&self) -> Result<bool, Exhausted> {
        for test in (0..self.runner.tests.len()).filter(|test| self.runner.has_passed(*test)) {
            if !self.still_passes(test)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A game that still goes wrong in the run that failed is not tried with its other starts and seeds.
    pub(crate) fn passes(&self, test: usize) -> Result<bool, Exhausted> {
        let still_fails =
            !self.runner.has_passed(test) && self.play_once(test)?.is_some_and(|(_, is_complete)| !is_complete);
        Ok(!still_fails && self.judge(test)?.verdict == Verdict::Pass)
    }
}

/// How much there is to copy and convert besides the blocks.
fn saved_values(project: &Project) -> u64 {
    let values = project
        .targets()
        .iter()
        .map(|target| 5 + target.variables.len() + target.lists.iter().map(|list| 1 + list.items.len()).sum::<usize>());
    (values.sum::<usize>() + project.text_bytes() / BYTES_PER_VALUE) as u64
}

fn runs(report: &TestReport) -> impl Iterator<Item = &RunRecord> {
    report.attempts().filter_map(|attempt| attempt.run.as_ref())
}

/// Most pictures have been decoded before.
fn work(steps: u64, decoding_steps: u64) -> u64 {
    steps.saturating_sub(decoding_steps) + decoding_steps / 64
}
