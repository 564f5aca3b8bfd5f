//! Gathers evidence by running tests again and watching them. It has its own budget, and never changes a verdict.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, OnceLock, PoisonError};

use greenflag_decisions::budget::{Budget, Job, Postponed, Runs};
use greenflag_decisions::{
    LimitChanges, MainTest, Options, Replay, Replayer, Report, RunRecord, Runner, Spec, Spellings, Test, TestReport,
    Verdict, without_noise,
};
use greenflag_project::{BlockId, Project, truncate_bytes};
use greenflag_vm::{Cut, End, Ending, Incident, IncidentKind, Outcome, Program, Read, Setup, Variation};
use jiff::civil::Date;

use crate::spec_facts::{self, Names};
use crate::{Diagnosis, Limits};

/// Which evidence to gather.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Enough for hints. Passing tests cost nothing.
    FailingTests,
    /// Enough for plugins: every test is observed, and those that pass are also run with a second click and with
    /// their scripts in reverse order.
    Everything,
}

/// The default is no evidence at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// One for each main test, in order. A test that an alternative passed is observed in that alternative.
    pub tests: Vec<Observation>,
    /// How often each block ran in all tests together, by [`BlockId::index`]. Absent unless every test was
    /// observed to its end.
    pub times_run: Option<Vec<u64>>,
    /// Gathering leaves it empty, since only hints need it.
    pub diagnosis: Diagnosis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// Whether the run was watched to the end that it had in the test. If not, this holds what happened before.
    pub is_complete: bool,
    /// The first few incidents. Skipped blocks come first, and the others are in the order in which they happened.
    pub incidents: Vec<Incident>,
    /// In order, the statements and hats that ran. It is kept only for a failing test of a project that is not huge.
    pub blocks_run: Vec<BlockId>,
    /// The loops and waits in which most frames went by, each with its number of frames.
    pub waits: Vec<(BlockId, u64)>,
    /// The last things said, oldest first. Empty unless it is complete.
    pub said: Vec<String>,
    /// Absent if that was not tried, or did not finish.
    pub second_click: Option<Rerun>,
    pub reverse_order: Option<Rerun>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rerun {
    /// Whether it said something else, or left something else in what the test looks at.
    pub differs: bool,
    /// The last things said, oldest first.
    pub said: Vec<String>,
}

impl Evidence {
    /// `report` is what the same spec, project and options gave.
    pub fn gather(
        spec: &Spec,
        project: &Project,
        report: &Report,
        scope: Scope,
        options: &Options<'_>,
        limits: &Limits,
    ) -> Self {
        let is_wanted = |test: &TestReport| scope == Scope::Everything || test.verdict != Verdict::Pass;
        let runs =
            report.tests().filter(|test| is_wanted(test)).count() * if scope == Scope::Everything { 3 } else { 1 };
        let allowance_steps = limits.allowance_steps.min(limits.pool_steps / runs.max(1) as u64);
        let budget = Budget {
            limits: greenflag_decisions::Limits {
                allowance_steps,
                pool_steps: limits.pool_steps,
                ..options.limits.with(&spec.limits)
            },
            cores: options.cores,
            interrupt: options.interrupt,
        };
        let shared = Shared {
            project,
            spellings: Spellings::of(project),
            today: options.today_for(project),
            budget: &budget,
            limits,
            instrumented: OnceLock::new(),
            plain: OnceLock::new(),
            tests: report.tests().count(),
            spec,
            options,
            replayer: OnceLock::new(),
            times_run: (scope == Scope::Everything).then(|| Mutex::new(vec![0; project.block_ids()])),
        };
        let mut jobs: Vec<_> = (spec.tests().zip(report.tests()))
            .map(|(test, result)| EvidenceJob {
                shared: &shared,
                observed: deciding_run(test, result).filter(|_| is_wanted(result)),
                has_passed: result.verdict == Verdict::Pass,
                runs_done: 0,
                fingerprint: None,
                keeps_inputs: false,
                observation: Observation::default(),
            })
            .collect();
        budget.settle(&mut jobs);

        let tests: Vec<_> = jobs.into_iter().map(|job| job.observation).collect();
        let times_run = shared.times_run.filter(|_| tests.iter().all(|test| test.is_complete));
        Self {
            tests,
            diagnosis: Diagnosis::default(),
            times_run: times_run.map(|sums| sums.into_inner().unwrap_or_else(PoisonError::into_inner)),
        }
    }
}

fn deciding_run<'a>(test: &'a MainTest, report: &'a TestReport) -> Option<(&'a Test, &'a RunRecord)> {
    let (test, attempt) = report.deciding(test);
    Some((test, attempt.run.as_ref()?))
}

/// What the jobs of one project share.
struct Shared<'a> {
    project: &'a Project,
    spellings: Spellings,
    today: Option<Date>,
    budget: &'a Budget<'a>,
    limits: &'a Limits,
    instrumented: OnceLock<Program>,
    plain: OnceLock<Program>,
    tests: usize,
    spec: &'a Spec,
    options: &'a Options<'a>,
    replayer: OnceLock<Replayer<'a>>,
    times_run: Option<Mutex<Vec<u64>>>,
}

/// Makes the further runs of one test.
struct EvidenceJob<'a, 's> {
    shared: &'a Shared<'s>,
    /// The test and its judged run. It is absent if there is nothing to observe.
    observed: Option<(&'a Test, &'a RunRecord)>,
    has_passed: bool,
    runs_done: usize,
    /// The observed run's fingerprint, if reruns can be compared with that run.
    fingerprint: Option<u64>,
    /// Whether the run left its inputs unchanged. Otherwise a second click may rightly give other results.
    keeps_inputs: bool,
    observation: Observation,
}

/// Of all tests together.
const MOST_BLOCKS_KEPT: usize = 2_000_000;
const VARIATIONS: [Variation; 3] = [Variation::None, Variation::SecondClick, Variation::ReverseOrder];

impl Job for EvidenceJob<'_, '_> {
    fn most_runs(&self) -> usize {
        if self.has_passed { VARIATIONS.len() } else { 1 }
    }

    fn advance(&mut self, runs: &Runs<'_>) -> Result<(), Postponed> {
        let Some((test, record)) = self.observed else { return Ok(()) };
        while let Some(&variation) = VARIATIONS.get(self.runs_done) {
            match variation {
                Variation::None => self.observe(test, record, runs)?,
                Variation::SecondClick if !self.keeps_inputs => {}
                Variation::SecondClick => self.observation.second_click = self.rerun(test, variation, runs)?,
                Variation::ReverseOrder => self.observation.reverse_order = self.rerun(test, variation, runs)?,
            }
            self.runs_done += 1;
        }
        Ok(())
    }
}

impl EvidenceJob<'_, '_> {
    fn observe(&mut self, test: &Test, record: &RunRecord, runs: &Runs<'_>) -> Result<(), Postponed> {
        let Shared { project, budget, limits, instrumented, times_run, .. } = self.shared;
        // A run that is too long to watch to its end is watched only briefly, which saves steps for the others.
        let is_too_long =
            matches!(record.end, End::CutShort { cut: Cut::Steps, .. }) || record.steps > budget.limits.pool_steps / 2;
        let steps = if is_too_long { record.steps.min(budget.limits.allowance_steps) } else { u64::MAX };
        let program = instrumented.get_or_init(|| Program::instrumented(project));
        let setup = test.setup_for(&self.shared.spellings, self.shared.today);
        let replay = record.playthrough.as_ref().map(|playthrough| {
            let replayer =
                self.shared.replayer.get_or_init(|| Replayer::new(self.shared.spec, project, self.shared.options));
            Replay { replayer, program, test, playthrough }
        });
        let runner = replay.as_ref().map_or(program as &dyn Runner, |replay| replay);
        let outcome = runs.run(runner, &setup, &LimitChanges { steps: Some(steps), ..test.limits })?;
        let Some(mut outcome) = outcome.filter(|run| !run.end.cut().is_some_and(Cut::is_enforced)) else {
            return Ok(());
        };

        let mut evidence = outcome.evidence.take().unwrap_or_default();
        // Skipped blocks come first so that they are kept, since a failure has to name them.
        evidence.incidents.sort_by_key(|incident| incident.kind != IncidentKind::Unsupported);
        evidence.incidents.truncate(limits.entries);
        let mut waits: Vec<_> =
            (0..).map(BlockId).zip(evidence.frames_waited).filter(|(_, frames)| *frames > 0).collect();
        waits.sort_by_key(|(_, frames)| std::cmp::Reverse(*frames));
        let keeps_blocks = !self.has_passed && project.block_ids() * self.shared.tests <= MOST_BLOCKS_KEPT;
        let ran = (0..).map(BlockId).zip(&evidence.runs).filter(|(_, runs)| keeps_blocks && **runs > 0);
        let blocks_run = ran.map(|(block, _)| block).collect();
        if let Some(sums) = times_run {
            let mut sums = sums.lock().unwrap_or_else(PoisonError::into_inner);
            sums.iter_mut().zip(evidence.runs).for_each(|(sum, runs)| *sum += runs);
        }
        let is_complete = !is_too_long && outcome.end == record.end;
        // Scripts in another order get other random numbers, so reruns of a project that picks any prove nothing.
        let is_repeatable = is_complete && self.has_passed && outcome.randoms.is_empty() && test.game.is_none();
        self.fingerprint = is_repeatable.then(|| fingerprint(test, &outcome));
        self.keeps_inputs = is_repeatable && keeps_inputs(&setup, &outcome);
        self.observation = Observation {
            is_complete,
            blocks_run,
            incidents: evidence.incidents.as_slice().into(),
            waits: waits.iter().copied().take(limits.entries).collect(),
            said: if is_complete { last_said(&outcome, limits) } else { Vec::new() },
            ..Observation::default()
        };
        Ok(())
    }

    fn rerun(&self, test: &Test, variation: Variation, runs: &Runs<'_>) -> Result<Option<Rerun>, Postponed> {
        let Some(first) = self.fingerprint else { return Ok(None) };
        let Shared { project, limits, plain, options, .. } = self.shared;
        let program = plain.get_or_init(|| Program::new(project).with_engine(options.engine));
        let changes = LimitChanges { steps: Some(u64::MAX), ..test.limits };
        let setup = Setup { variation, ..test.setup_for(&self.shared.spellings, self.shared.today) };
        let outcome = runs.run(program, &setup, &changes)?;
        let finished = outcome.filter(|outcome| !matches!(outcome.end, End::CutShort { .. }));
        Ok(finished
            .map(|outcome| Rerun { differs: fingerprint(test, &outcome) != first, said: last_said(&outcome, limits) }))
    }
}

/// Whether the variables and lists that the test fills are still as it filled them.
fn keeps_inputs(setup: &Setup, outcome: &Outcome) -> bool {
    let variables: BTreeMap<_, _> = setup.variables.iter().map(|(name, value)| (name, value)).collect();
    let filled = setup.lists.iter().filter(|(_, items)| !items.is_empty());
    let lists: BTreeMap<_, _> = filled.map(|(name, items)| (name, items)).collect();
    outcome.state.targets.iter().all(|target| {
        target.variables.iter().all(|(name, value)| variables.get(name).is_none_or(|given| *given == value))
            && target.lists.iter().all(|(name, items)| lists.get(name).is_none_or(|given| *given == items))
    })
}

fn said(outcome: &Outcome) -> impl DoubleEndedIterator<Item = &str> {
    outcome.sayings.iter().filter(|saying| saying.counts_as_said()).map(|saying| saying.text.as_str())
}

fn last_said(outcome: &Outcome, limits: &Limits) -> Vec<String> {
    let mut last: Vec<_> = said(outcome)
        .rev()
        .take(limits.entries)
        .map(|text| truncate_bytes(&without_noise(text), limits.text_bytes))
        .collect();
    last.reverse();
    last
}

/// A hash of what was said and of the data and sprites that the test looks at, which can be too large to keep.
fn fingerprint(test: &Test, outcome: &Outcome) -> u64 {
    let names = Names::read_by(spec_facts::criteria(test));
    let mut hasher = DefaultHasher::new();
    if matches!(outcome.end, End::Settled { .. }) {
        // Scripts that go on for ever say more the later the run is stopped, so only the last saying counts.
        said(outcome).next_back().filter(|_| reads_last_said(test)).hash(&mut hasher);
    } else {
        said(outcome).for_each(|text| text.hash(&mut hasher));
    }
    for target in &outcome.state.targets {
        for (name, value) in target.variables.iter().filter(|(name, _)| names.variables.contains(name)) {
            (name, value.to_string()).hash(&mut hasher);
        }
        for (name, items) in target.lists.iter().filter(|(name, _)| names.lists.contains(name)) {
            (name, items.len()).hash(&mut hasher);
            for item in items {
                item.to_string().hash(&mut hasher);
            }
        }
        if names.sprites.contains(&target.name) {
            // Moving at an angle leaves rounding errors that nobody can see.
            let seen = [target.x, target.y, target.direction, target.size].map(|number| number.round() as i64);
            (seen, target.visible, &target.costume).hash(&mut hasher);
        }
    }
    hasher.finish()
}

fn reads_last_said(test: &Test) -> bool {
    matches!(&test.setup.ending, Ending::Settled { reads, .. } if reads.contains(&Read::LastSaid))
}
