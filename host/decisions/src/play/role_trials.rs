//! Where no name tells which sprite or variable has a role, finds that out by playing.
//!
//! One choice serves all tests, so that no sprite earns the points of two roles.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenflag_vm::{Cut, Program};

use super::role_search::{Holder, Id, RoleHolders};
use super::{GameRunner, play};
use crate::eval::Context;
use crate::game::Game;
use crate::{MainTest, Test};

/// For all trials together, and for one run. When they are used up, the best choice so far stands.
const STEPS: u64 = 1_000_000_000;
const STEPS_PER_RUN: u64 = 50_000_000;
/// What looking a trial up counts as, for each role of the spec.
const STEPS_PER_ROLE: u64 = 100;
/// What a trial counts as beside its runs, for each sprite and block of the project.
const STEPS_PER_PART: u64 = 100;

/// The tests that passed, and then the steps that were done.
type Score = (u64, u64);

/// Gives a role to another candidate, or swaps two, for as long as that gets the tests further.
pub(super) fn best_holders(context: &Context<'_>, program: &Program) -> RoleHolders {
    let mut holders = RoleHolders::find(&context.spec.roles, context.project, program);
    let guesses = holders.guesses.clone();
    let changes = guesses.iter().enumerate().flat_map(|(role, all)| all.iter().map(move |guess| (role, guess)));
    let games =
        context.spec.tests().flat_map(MainTest::attempts).filter_map(|test| Some((test, test.game.as_deref()?)));
    let games = games.filter(|(_, game)| game.needs.roles.iter().any(|role| !guesses[role.index].is_empty()));
    let mut trials = Trials { context, program, games: games.collect(), scores: BTreeMap::new(), steps_left: STEPS };

    let mut is_improving = !trials.games.is_empty();
    while std::mem::take(&mut is_improving) {
        for (role, guess) in changes.clone() {
            let Some(changed) = with_holder(&holders, role, guess) else { continue };
            let Some(before) = trials.score(&holders) else { return holders };
            let kept = std::mem::replace(&mut holders.by_role, changed);
            if trials.score(&holders).is_some_and(|after| after > before) {
                is_improving = true;
            } else {
                holders.by_role = kept;
            }
        }
    }
    holders
}

/// A role that had the guess gets this role's holder in return, if it can. Nothing if that changes nothing.
fn with_holder(holders: &RoleHolders, role: usize, guess: &Holder) -> Option<Vec<Option<Holder>>> {
    let mut by_role = holders.by_role.clone();
    let other = by_role.iter().position(|holder| holder.as_ref() == Some(guess));
    let replaced = by_role[role].replace(guess.clone());
    if let Some(other) = other {
        by_role[other] = replaced.filter(|holder| holders.guesses[other].contains(holder));
    }
    (other != Some(role)).then_some(by_role)
}

struct Trials<'a> {
    context: &'a Context<'a>,
    program: &'a Program,
    /// Those that need a role that is guessed.
    games: Vec<(&'a Test, &'a Game)>,
    /// By the game's place and the holders of its roles.
    scores: BTreeMap<(usize, Vec<Option<Id>>), Score>,
    steps_left: u64,
}

impl Trials<'_> {
    /// Nothing once the steps are used up.
    fn score(&mut self, holders: &RoleHolders) -> Option<Score> {
        let mut sum = (0, 0);
        for index in 0..self.games.len() {
            self.steps_left = self.steps_left.checked_sub(STEPS_PER_ROLE * holders.by_role.len() as u64)?;
            let roles = self.games[index].1.needs.roles.iter();
            let key = (index, roles.map(|role| Some(holders.by_role[role.index].as_ref()?.id)).collect());
            let score = self.scores.get(&key).copied().or_else(|| self.play(index, holders))?;
            self.scores.insert(key, score);
            sum = (sum.0 + score.0, sum.1 + score.1);
        }
        Some(sum)
    }

    /// With one set of random numbers.
    fn play(&mut self, index: usize, holders: &RoleHolders) -> Option<Score> {
        let (Self { context, program, .. }, (test, game)) = (&*self, self.games[index]);
        let setup = test.setup_for(&context.spellings, context.today);
        let limits = context.run_limits(STEPS_PER_RUN);
        let mut steps = STEPS_PER_PART * (context.project.targets().len() + context.project.block_ids()) as u64;
        let (outcome, played) =
            GameRunner::new(game, context, program, &Arc::default()).best_start(holders, &mut |playthrough| {
                let run = play(game, context, program, playthrough, &setup, &limits, &mut |_| Ok(()));
                steps += run.0.steps;
                run
            });
        let steps_left = self.steps_left.checked_sub(steps).filter(|_| outcome.end.cut() != Some(Cut::Interrupted));
        self.steps_left = steps_left.unwrap_or(0);
        steps_left.map(|_| (u64::from(outcome.end.cut().is_none() && played.result.is_ok()), played.steps_done))
    }
}
