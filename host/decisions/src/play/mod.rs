//! Plays a test's game: with each way to start, and each set of random numbers.

mod failure;
mod history;
mod moment;
mod pen_path;
mod players;
mod read;
mod replay;
mod role_search;
mod role_trials;
mod starting_key;
mod steps;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

pub use failure::{Fault, GameFailure, Occasion};
use greenflag_vm::{Cut, Key, Limits, LiveRun, Outcome, Program, Setup};
pub(crate) use read::{Reader, When};
pub(crate) use replay::play_like;
pub use replay::{Replay, Replayer};
pub(crate) use role_search::RoleHolders;
pub(crate) use role_search::name_fits;
pub use role_search::{Assignment, Holder};
use steps::{Halt, StepRunner};

use crate::eval::{Context, Stop};
use crate::game::{Game, Start};
use crate::scope::Scope;
use crate::{Mapping, Runner};

/// The choices that were made for one run of a game. With them it can be played again.
#[derive(Clone, Debug)]
pub struct Playthrough {
    pub start: Start,
    /// For [`Start::Key`].
    pub key: Option<Key>,
    pub assignment: Arc<Assignment>,
    /// What is added to the test's seed.
    seed_number: u32,
    flags: Arc<Mapping>,
}

/// What came of one run.
pub(crate) struct Played {
    pub playthrough: Playthrough,
    pub result: Result<(), Problem>,
    steps_done: u64,
    used_chance: bool,
}

/// Why the steps did not come to their end, if the run itself was not cut short.
pub(crate) enum Problem {
    Game(Box<GameFailure>),
    Condition(Stop),
}

impl Played {
    fn is_unreached(&self) -> bool {
        matches!(&self.result, Err(Problem::Game(failure)) if failure.is_unreached())
    }
}

impl Context<'_> {
    fn holders(&self, program: &Program) -> &RoleHolders {
        self.role_holders.get_or_init(|| role_trials::best_holders(self, program))
    }

    /// For a run of a game that is outside the budget.
    fn run_limits(&self, steps: u64) -> Limits {
        Limits { steps, frames: self.limits.frames, memory_bytes: self.limits.memory_bytes }
    }
}

type Observer<'o> = &'o mut dyn FnMut(&mut LiveRun<'_>) -> Result<(), Cut>;

/// To the budget, all runs of a game are one run.
pub(crate) struct GameRunner<'a> {
    game: &'a Game,
    context: &'a Context<'a>,
    program: &'a Program,
    flags: &'a Arc<Mapping>,
    /// What belongs to the latest outcome.
    played: Mutex<Option<Played>>,
}

impl Runner for GameRunner<'_> {
    fn run(&self, setup: &Setup, limits: &Limits, _: Option<&AtomicBool>) -> Outcome {
        let (mut steps_left, mut decoding_steps) = (limits.steps, 0);
        let mut play_once = |playthrough| {
            let limits = Limits { steps: steps_left, ..*limits };
            let run = play(self.game, self.context, self.program, playthrough, setup, &limits, &mut |_| Ok(()));
            steps_left = steps_left.saturating_sub(run.0.steps);
            decoding_steps += run.0.decoding_steps;
            run
        };
        let holders = self.context.holders(self.program);
        let (mut outcome, played) = self.best_start(holders, &mut |first| self.with_seeds(&first, &mut play_once));
        (outcome.steps, outcome.decoding_steps) = (limits.steps - steps_left, decoding_steps);
        *self.played.lock().unwrap_or_else(PoisonError::into_inner) = Some(played);
        outcome
    }

    fn program(&self) -> &Program {
        self.program
    }
}

type Run = (Outcome, Played);

impl<'a> GameRunner<'a> {
    pub(crate) fn new(game: &'a Game, context: &'a Context<'a>, program: &'a Program, flags: &'a Arc<Mapping>) -> Self {
        Self { game, context, program, flags, played: Mutex::default() }
    }

    pub(crate) fn into_played(self) -> Option<Played> {
        self.played.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The first run that passes or is cut short, or else the one that got furthest.
    fn best_start(&self, holders: &RoleHolders, play: &mut dyn FnMut(Playthrough) -> Run) -> Run {
        let key = self.game.starts.contains(&Start::Key).then(|| starting_key::find(self.context.project)).flatten();
        let mut starts: Vec<_> = self.game.starts.iter().filter(|it| **it != Start::Key || key.is_some()).collect();
        starts.extend(starts.is_empty().then_some(&Start::Flag));

        let (assignment, mut furthest) = (Arc::new(holders.assignment(&self.game.needs)), None::<Run>);
        for &start in starts {
            let (key, flags) = (key.clone().filter(|_| start == Start::Key), Arc::clone(self.flags));
            let run = play(Playthrough { start, key, assignment: Arc::clone(&assignment), seed_number: 0, flags });
            if run.0.end.cut().is_some() || !matches!(run.1.result, Err(Problem::Game(_))) {
                return run;
            }
            let progress = |(_, played): &Run| (played.steps_done, !played.is_unreached());
            furthest = furthest.filter(|best| progress(best) >= progress(&run)).or(Some(run));
        }
        furthest.expect("there is always one start")
    }

    /// A run with a wrong result if there are too many, or else one that passed. If the retries run out before
    /// that is known, the majority of the runs that were reached decides, and without any the one that got furthest.
    fn with_seeds(&self, first: &Playthrough, play: &mut dyn FnMut(Playthrough) -> Run) -> Run {
        let Game { seeds, may_fail, retries, .. } = *self.game;
        let [mut passed, mut wrong, mut unreached] = [(); 3].map(|()| Tally::default());
        for seed_number in 0.. {
            let run = play(Playthrough { seed_number, ..first.clone() });
            let is_the_only_way = !run.1.used_chance && seed_number == 0;
            match &run.1.result {
                _ if is_the_only_way || run.0.end.cut().is_some() => return run,
                Err(Problem::Condition(_)) => return run,
                Err(Problem::Game(failure)) if failure.is_unreached() => unreached.add(run),
                Err(Problem::Game(_)) => wrong.add(run),
                Ok(()) => passed.add(run),
            }
            if wrong.count > may_fail || passed.count == seeds - may_fail || unreached.count > retries {
                break;
            }
        }
        let has_passed = wrong.count <= may_fail && (passed.count == seeds - may_fail || passed.count > wrong.count);
        let shown = passed.furthest.filter(|_| has_passed).or(wrong.furthest).or(unreached.furthest);
        shown.expect("there is at least one run")
    }
}

/// The runs that ended in one way.
#[derive(Default)]
struct Tally {
    count: u32,
    furthest: Option<Run>,
}

impl Tally {
    fn add(&mut self, run: Run) {
        self.count += 1;
        self.furthest = self.furthest.take().filter(|kept| kept.1.steps_done >= run.1.steps_done).or(Some(run));
    }
}

fn play(
    game: &Game,
    context: &Context<'_>,
    program: &Program,
    playthrough: Playthrough,
    setup: &Setup,
    limits: &Limits,
    observer: Observer<'_>,
) -> Run {
    let mut setup = setup.clone();
    setup.randoms.seed = setup.randoms.seed.wrapping_add(playthrough.seed_number.into());
    let mut played = Played { playthrough, result: Ok(()), steps_done: 0, used_chance: false };
    let Played { playthrough, result, steps_done, used_chance } = &mut played;
    let outcome = program.play(&setup, &playthrough.assignment.watches, limits, context.interrupt, |run| {
        if let Some(fault) = playthrough.assignment.missing.clone() {
            *result = Err(Problem::Game(GameFailure::before_start(fault).into()));
            return Ok(());
        }
        let scope = Scope::new(Arc::clone(&playthrough.flags), context.room);
        let mut player = StepRunner::new(game, context, playthrough, scope, setup.randoms.seed, run, observer);
        let halt = player.play_all(game).err();
        (*steps_done, *used_chance) = (player.steps_done, player.has_used_chance());
        match halt {
            Some(Halt::Cut(cut)) => return Err(cut),
            Some(Halt::Problem(problem)) => *result = Err(problem),
            None => {}
        }
        Ok(())
    });
    (outcome, played)
}
