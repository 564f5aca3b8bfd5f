//! Tries a run with other random numbers, to find out whether they change what a test reads.
//!
//! The analysis of the blocks says what a pick *can* reach. Children reuse variables and custom blocks, so often it
//! doesn't; and a delay matters only if it decides a race. Here a pick is decoration if no number makes a difference.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;

use fastrand::Rng;

use super::same_results::reads_the_same;
use super::scheduler::run_once;
use crate::bytecode::Pc;
use crate::{Cut, Ending, Host, Limits, Outcome, Program, Read, Setup};

/// A pick's first number is tried in this many places of its range. It is prime, so that each pick can go through
/// them in an order of its own.
const PLACES: u64 = 11;
/// After this many numbers a pick leaves an end of its range, or a loop that waits for another would never end.
const DRAWS_AT_AN_END: u32 = 8;
const MOST_PREDEFINED_TRIED: usize = 4;
/// For all trials of one run together. Past either, the analysis of the blocks stands.
const MOST_RUNS: u32 = 200;
const MOST_STEPS: u64 = 200_000_000;

/// What a pick that is on trial returns.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    /// This far along its range, from 0 to below 1.
    Within(f64),
    /// One less than its range allows, which shows up a guess that cannot go wrong.
    Below,
    Above,
    Exactly(f64),
}

#[derive(Clone, Copy)]
enum Trial {
    End(Draw),
    Place(u64),
}

/// How one run treats the picks that can reach what is read.
#[derive(Clone, Default)]
pub(super) struct Plan {
    /// These follow the setup's rules. The others are free.
    pub(super) counted: Vec<Pc>,
    /// The free picks whose numbers differ from those of the run that the trial is compared with.
    varied: Vec<Pc>,
    trial: Option<Trial>,
    /// Each free pick has its own numbers, so that varying one leaves the others alone.
    dice: BTreeMap<Pc, (Rng, u32)>,
}

impl Plan {
    pub(super) fn is_a_trial(&self) -> bool {
        self.trial.is_some()
    }

    pub(super) fn draw(&mut self, pc: Pc, is_delay: bool) -> Draw {
        let trial = self.trial.zip(self.varied.iter().position(|varied| *varied == pc));
        let round = if let Some((Trial::Place(place), _)) = trial { place + 1 } else { 0 };
        let (dice, count) = self.dice.entry(pc).or_insert_with(|| (Rng::with_seed(round << 32 | u64::from(pc)), 0));
        let earlier = std::mem::replace(count, count.saturating_add(1));
        match trial {
            // A delay is harmless as long as no time in its range is too long.
            Some((Trial::End(Draw::Below | Draw::Above | Draw::Exactly(_)), _)) if is_delay => Draw::Within(dice.f64()),
            Some((Trial::End(draw), _)) if earlier < DRAWS_AT_AN_END => draw,
            Some((Trial::Place(place), rank)) if earlier == 0 => {
                let own = (place * (1 + rank as u64 % (PLACES - 1)) + rank as u64) % PLACES;
                Draw::Within((own as f64 + 0.5) / PLACES as f64)
            }
            _ => Draw::Within(dice.f64()),
        }
    }
}

/// The picks that ran and can reach what is read, each in the order of its first number.
#[derive(Default)]
pub(super) struct Picks {
    pub(super) counted: Vec<Pc>,
    pub(super) free: Vec<Pc>,
}

pub(crate) fn run(program: &Program, setup: &Setup, limits: Limits, host: Host<'_>) -> Outcome {
    let (interrupt, has_player) = (host.interrupt, host.player.is_some());
    let (outcome, picks) = run_once(program, setup, limits, host, None);
    let is_refused = outcome.end.cut() == Some(Cut::ForbiddenRandom);
    let is_in_doubt = is_refused || outcome.end.cut().is_none() && !picks.free.is_empty();
    match &setup.ending {
        Ending::Settled { reads, .. } if !has_player && !reads.iter().eq([&Read::Randoms]) && is_in_doubt => {
            let mut trials = Trials { program, setup, reads, limits, interrupt, runs: 0, steps: 0 };
            match trials.settle(if is_refused { Vec::new() } else { picks.counted }) {
                Ok((plan, settled)) if settled.steps > limits.steps => trials.run_with(&plan, limits).0,
                Ok((_, settled)) => settled,
                Err(Halt::Ended(ended)) => *ended,
                Err(Halt::TooMuchWork) => outcome,
            }
        }
        _ => outcome,
    }
}

struct Trials<'a> {
    program: &'a Program,
    setup: &'a Setup,
    reads: &'a BTreeSet<Read>,
    limits: Limits,
    interrupt: Option<&'a AtomicBool>,
    runs: u32,
    steps: u64,
}

/// Why trials came to no conclusion.
enum Halt {
    TooMuchWork,
    /// The host has to hear of this end.
    Ended(Box<Outcome>),
}

impl Trials<'_> {
    /// Counts one pick after another, until those that are left make no difference.
    fn settle(&mut self, mut counted: Vec<Pc>) -> Result<(Plan, Outcome), Halt> {
        loop {
            let plan = Plan { counted: counted.clone(), ..Plan::default() };
            let (outcome, Picks { free, .. }) = self.run(&plan, MOST_STEPS)?;
            match outcome.end.cut() {
                Some(Cut::Steps | Cut::Frames) => return Err(Halt::TooMuchWork),
                Some(Cut::ForbiddenRandom) => return Ok((plan, outcome)),
                _ if free.is_empty() || !self.make_a_difference(&plan, &free, &outcome)? => return Ok((plan, outcome)),
                _ => {}
            }
            let mut culprits = free.as_slice();
            for alone in free.chunks(1).filter(|_| free.len() > 1) {
                if self.make_a_difference(&plan, alone, &outcome)? {
                    culprits = alone;
                    break;
                }
            }
            counted.extend(culprits);
        }
    }

    fn make_a_difference(&mut self, plan: &Plan, picks: &[Pc], usual: &Outcome) -> Result<bool, Halt> {
        let ends = [Draw::Within(0.0), Draw::Within(1.0_f64.next_down()), Draw::Below, Draw::Above];
        let predefined = self.setup.randoms.predefined.iter().take(MOST_PREDEFINED_TRIED).copied().map(Draw::Exactly);
        for trial in ends.into_iter().chain(predefined).map(Trial::End).chain((0..PLACES).map(Trial::Place)) {
            let plan = Plan { varied: picks.into(), trial: Some(trial), ..plan.clone() };
            let (outcome, _) = self.run(&plan, MOST_STEPS / 20 + 4 * usual.steps)?;
            if !reads_the_same(usual, &outcome, self.reads) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Trials have steps of their own, so that their conclusion does not depend on the test's.
    fn run(&mut self, plan: &Plan, steps: u64) -> Result<(Outcome, Picks), Halt> {
        let left = MOST_STEPS.checked_sub(self.steps).filter(|_| self.runs < MOST_RUNS).ok_or(Halt::TooMuchWork)?;
        let (outcome, picks) = self.run_with(plan, Limits { steps: steps.min(left), ..self.limits });
        (self.runs, self.steps) = (self.runs + 1, self.steps + outcome.steps);
        match outcome.end.cut() {
            Some(Cut::Memory | Cut::Interrupted | Cut::Costume) => Err(Halt::Ended(outcome.into())),
            _ => Ok((outcome, picks)),
        }
    }

    fn run_with(&self, plan: &Plan, limits: Limits) -> (Outcome, Picks) {
        run_once(self.program, self.setup, limits, Host { interrupt: self.interrupt, player: None }, Some(plan))
    }
}
