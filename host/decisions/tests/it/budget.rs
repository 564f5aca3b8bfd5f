//! Sharing steps, memory and cores, with runs that only pretend to work.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ThreadId};

use greenflag_decisions::Verdict::{Error, Pass};
use greenflag_decisions::{Options, Report, Runner, evaluate_with};
use greenflag_project::BlockId;
use greenflag_vm::{Cut, End, Limits, Outcome, Setup, State};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::{constant, document, parse, project, verdicts};

const MILLION: u64 = 1_000_000;
const ENDLESS: u64 = 1 << 50;

/// A run needs as many steps and bytes as its two answers say.
#[derive(Default)]
struct Pretender {
    calls: Mutex<Vec<(ThreadId, Limits)>>,
    /// Time runs out during the first run that gets more steps than this.
    interrupt_above: Option<u64>,
}

impl Runner for Pretender {
    fn program(&self) -> &greenflag_vm::Program {
        unreachable!("these tests play no games")
    }
    fn run(&self, setup: &Setup, limits: &Limits, interrupt: Option<&AtomicBool>) -> Outcome {
        self.calls.lock().unwrap().push((thread::current().id(), *limits));
        let [steps, bytes] = [0, 1].map(|index| setup.answers[index].parse::<u64>().unwrap());
        if steps > MILLION {
            // Lets other workers start before this one's turn has passed.
            thread::sleep(std::time::Duration::from_micros(100));
        }
        let (cut, steps) = if self.interrupt_above.is_some_and(|most| limits.steps > most) {
            interrupt.unwrap().store(true, Ordering::Relaxed);
            (Some(Cut::Interrupted), 0)
        } else if bytes > limits.memory_bytes && steps / 2 <= limits.steps {
            (Some(Cut::Memory), steps / 2)
        } else {
            ((steps > limits.steps).then_some(Cut::Steps), steps.min(limits.steps))
        };
        // The bytes also choose the loop that it is in, if any.
        let block = (bytes % 3).checked_sub(1).map(|id| BlockId(id as u32));
        Outcome {
            decoding_steps: 0,
            end: cut.map_or(End::Finished, |cut| End::CutShort { cut, block }),
            frames: 1,
            steps,
            sayings: Vec::new(),
            questions: Vec::new(),
            extra_question: None,
            randoms: Vec::new(),
            state: State {
                targets: Vec::new(),
                clones: Vec::new(),
                pen_lines: Vec::new(),
                sayings: 0,
                is_silent: true,
                shared_names: BTreeMap::new(),
            },
            snapshots: Vec::new(),
            missing: Vec::new(),
            evidence: None,
            picture: None,
        }
    }
}

fn needing(steps: u64, bytes: u64) -> Json {
    json!({"criterion": constant(true), "input": [steps, bytes]})
}

fn settle(tests: Vec<Json>, runner: &Pretender, cores: usize) -> Report {
    let interrupt = AtomicBool::new(false);
    let mut options =
        Options { cores: NonZeroUsize::new(cores).unwrap(), interrupt: Some(&interrupt), ..Options::default() };
    (options.limits.allowance_steps, options.limits.pool_steps) = (2 * MILLION, 1_600 * MILLION);
    options.limits.memory_bytes = 1_000;
    evaluate_with(&parse(&document(&tests.into())), &project("show"), runner, &options)
}

fn steps(report: &Report) -> Vec<u64> {
    let attempts = report.tests().flat_map(greenflag_decisions::TestReport::attempts);
    attempts.map(|attempt| attempt.run.as_ref().unwrap().steps).collect()
}

#[test]
fn long_runs_leave_steps_for_the_later_ones() {
    let tests = [ENDLESS, 2 * MILLION, 200 * MILLION, ENDLESS, 151 * MILLION].map(|steps| needing(steps, 0));
    let report = settle(tests.into(), &Pretender::default(), 1);
    assert_eq!(steps(&report), [900, 2, 200, 375, 125].map(|millions| millions * MILLION));
    assert_eq!(verdicts(&report), [Error, Pass, Pass, Error, Error]);
}

#[test]
fn runs_of_one_length_can_use_the_whole_pool() {
    for (count, cores) in [(1, 1), (3, 1), (3, 4), (16, 2)] {
        let tests = vec![needing(1_600 * MILLION / count as u64, 0); count];
        assert_eq!(verdicts(&settle(tests, &Pretender::default(), cores)), vec![Pass; count]);
    }
}

#[test]
fn endless_tests_never_cost_a_quick_one_its_verdict() {
    let mut tests = vec![needing(ENDLESS, 0); 60];
    tests.push(needing(2 * MILLION, 0));
    assert_eq!(verdicts(&settle(tests, &Pretender::default(), 2))[60], Pass);
}

#[test]
fn endless_tests_on_many_cores_waste_no_run() {
    let runner = Pretender::default();
    settle(vec![needing(ENDLESS, 0); 30], &runner, 4);
    assert_eq!(runner.calls.lock().unwrap().len(), 60);
}

#[test]
fn finished_tests_keep_their_verdicts_when_time_runs_out() {
    let tests = [ENDLESS, 5, 3 * MILLION, 5].map(|steps| needing(steps, 0));
    let report = settle(tests.into(), &Pretender { interrupt_above: Some(2 * MILLION), ..Pretender::default() }, 1);
    assert_eq!(verdicts(&report), [Error, Pass, Error, Pass]);
    assert!(
        report.to_json()["categories"][0]["tests"][2]["general"]["status"]["just-fail-test-run"]["time-limit"]
            .is_string()
    );
}

#[test]
fn small_work_and_a_single_core_start_no_thread() {
    for (needed, cores) in [(10_000, 8), (ENDLESS, 1)] {
        let runner = Pretender::default();
        settle(vec![needing(needed, 0); 50], &runner, cores);
        assert!(runner.calls.lock().unwrap().iter().all(|(id, _)| *id == thread::current().id()));
    }
}

#[test]
fn a_tests_own_limits_lower_or_raise_its_steps() {
    let limited = |needed, steps: f64| {
        let mut test = needing(needed, 0);
        test["limits"] = json!({"steps": steps});
        test
    };
    let tests = vec![limited(5_000 * MILLION, 6e9), limited(101, 100.0), limited(ENDLESS, 3e6)];
    assert_eq!(steps(&settle(tests, &Pretender::default(), 2)), [5_000 * MILLION, 100, 3 * MILLION]);
}

fn any_run() -> impl Strategy<Value = Json> {
    let steps = prop_oneof![1..4 * MILLION, MILLION..500 * MILLION, Just(ENDLESS)];
    (steps, 0..1_200_u64).prop_map(|(steps, bytes)| needing(steps, bytes))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_number_of_cores_gives_the_same_report(
        runs in prop::collection::vec((any_run(), prop::collection::vec(any_run(), 0..3)), 1..16),
        cores in 2..6_usize,
    ) {
        let tests = runs.into_iter().map(|(mut test, alternatives)| {
            test["alternatives"] = alternatives.into();
            test
        });
        let tests: Vec<_> = tests.collect();
        let [one, many] = [1, cores].map(|cores| settle(tests.clone(), &Pretender::default(), cores));
        prop_assert_eq!(steps(&one), steps(&many));
        prop_assert_eq!(one.to_json(), many.to_json());
    }
}
