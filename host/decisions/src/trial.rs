//! One main test on its way to a verdict: its hooks, its run and its alternatives.

use greenflag_project::BlockId;
use greenflag_vm::{Cut, End, Missing, Stuck};

use crate::budget::{Job, Postponed, Runner, Runs};
use crate::eval::{Context, Stage, Stop};
use crate::play::{self, GameRunner};
use crate::run_data::digest;
use crate::scope::Scope;
use crate::spec::Level;
use crate::{Attempt, Ending, Fault, Form, MainTest, Order, RunRecord, Status, Test, TestReport, Value, Verdict};

const MAIN: usize = 0;
const INTERRUPTED: Status = Status::CutShort { cut: Cut::Interrupted, block: None };

pub(crate) struct Trial<'a> {
    test: &'a MainTest,
    /// Its place among the spec's main tests.
    index: usize,
    context: &'a Context<'a>,
    runner: &'a dyn Runner,
    scope: Scope,
    /// The main attempt and the alternatives begun so far.
    attempts: Vec<Attempt>,
    /// Set while the last of those waits for its run.
    postponed: Option<Postponed>,
    /// Whether the main attempt's result stands, whatever an alternative did.
    is_final: bool,
}

/// Why an attempt goes no further.
enum Halt {
    Postponed(Postponed),
    Ended(Ending),
    Interrupted(Option<BlockId>),
}

impl Job for Trial<'_> {
    fn most_runs(&self) -> usize {
        1 + self.test.alternatives.len()
    }

    fn advance(&mut self, runs: &Runs<'_>) -> Result<(), Postponed> {
        let waited_at = self.postponed.and_then(|postponed| postponed.block).filter(|_| self.attempts.len() == 1);
        let final_status = match self.proceed(runs) {
            Ok(()) => None,
            Err(Halt::Postponed(postponed)) => return Err(*self.postponed.insert(postponed)),
            Err(Halt::Ended(ending)) => Some(Status::Ended(ending)),
            Err(Halt::Interrupted(block)) => {
                Some(Status::CutShort { cut: Cut::Interrupted, block: block.or(waited_at) })
            }
        };
        if let Some(status) = final_status {
            (self.attempts[MAIN].status, self.is_final) = (status, true);
        }
        let verdict = self.verdict();
        if verdict != Verdict::Error || !self.was_stopped_by_host() {
            (self.context.on_verdict)(self.index, verdict);
        }
        Ok(())
    }
}

impl<'a> Trial<'a> {
    pub(crate) fn new(
        test: &'a MainTest,
        index: usize,
        context: &'a Context<'a>,
        runner: &'a dyn Runner,
        scope: Scope,
    ) -> Self {
        Self {
            test,
            index,
            context,
            runner,
            scope,
            attempts: vec![begun(&test.main)],
            postponed: None,
            is_final: false,
        }
    }

    /// Its report, and the flags and messages for its category.
    pub(crate) fn finish(mut self) -> (TestReport, Scope) {
        let verdict = self.verdict();
        let mut main = self.attempts.remove(MAIN);
        main.messages = self.scope.take_messages(Level::MainTest);

        (TestReport { verdict, main, alternatives: self.attempts }, self.scope)
    }

    fn verdict(&self) -> Verdict {
        if !self.is_final && self.has_passed() {
            Verdict::Pass
        } else if self.was_stopped_by_host() {
            Verdict::Error
        } else {
            self.attempts[MAIN].status.verdict()
        }
    }

    fn was_stopped_by_host(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.status.enforced_cut().is_some())
    }

    fn proceed(&mut self, runs: &Runs<'_>) -> Result<(), Halt> {
        let mut is_resuming = self.postponed.take().is_some();
        let mut main_run = None;
        if self.attempts.len() == 1 {
            if !std::mem::take(&mut is_resuming) {
                self.hooks(MAIN, Order::BeforeMain, None)?;
            }
            let run = main_run.insert(self.attempt(MAIN, runs)?);
            self.hooks(MAIN, Order::AfterMain, Some(run))?;
            if !self.has_passed() {
                self.hooks(MAIN, Order::BeforeAlternatives, Some(run))?;
            }
        }

        let has_closing_hooks = self.test.main.hooks.iter().any(|hook| hook.order == Order::AfterComplete);
        let main_run = main_run.filter(|_| has_closing_hooks);
        if is_resuming {
            self.alternative(runs, true)?;
        }
        while !self.has_passed()
            && let Some(next) = self.test.alternatives.get(self.attempts.len() - 1)
        {
            self.attempts.push(begun(next));
            self.alternative(runs, false)?;
        }

        if has_closing_hooks {
            // A postponed test keeps no run data, which could add up. Its main run was quick, so it is repeated.
            let run = main_run.map_or_else(|| self.run(MAIN, runs).map(|(run, _)| run), Ok)?;
            self.hooks(MAIN, Order::AfterComplete, Some(&run))?;
        }
        Ok(())
    }

    /// Takes the latest alternative through its stages.
    fn alternative(&mut self, runs: &Runs<'_>, is_resuming: bool) -> Result<(), Halt> {
        let index = self.attempts.len() - 1;
        let mut stages = || {
            if !is_resuming {
                self.hooks(index, Order::BeforeAlt, None)?;
            }
            let run = self.attempt(index, runs)?;
            self.hooks(index, Order::AfterAlt, Some(&run))
        };
        let result = stages();
        self.attempts[index].messages.extend(self.scope.take_messages(Level::Alternative));
        match result {
            Err(Halt::Ended(ending)) => {
                self.attempts[index].status = Status::Ended(ending);
                Ok(())
            }
            other => other,
        }
    }

    /// Runs the project and checks the criterion. Returns the run's data.
    fn attempt(&mut self, index: usize, runs: &Runs<'_>) -> Result<Value, Halt> {
        let (run, problem) = self.run(index, runs)?;
        let test = self.test_at(index);
        let record = self.attempts[index].run.as_ref();
        let stuck = match record.map(|record| &record.end) {
            Some(&End::CutShort { cut, block }) => {
                self.attempts[index].status = Status::CutShort { cut, block };
                return Ok(run);
            }
            Some(&End::Settled { stuck }) => stuck,
            _ => None,
        };
        let in_game = match problem {
            Some(play::Problem::Game(mut failure)) => {
                if let Fault::Unmet { check, .. } | Fault::RuleBroken { check, .. } = &mut failure.fault {
                    *check = self.context.abridged(check);
                }
                failure
                    .occasion
                    .iter_mut()
                    .flat_map(|it| &mut it.check)
                    .for_each(|check| *check = self.context.abridged(check));
                self.attempts[index].status = Status::Game(failure.into());
                return Ok(run);
            }
            Some(play::Problem::Condition(stop)) => Some(Err(stop)),
            None => None,
        };
        let endless = |stuck: Stuck| Status::CutShort { cut: Cut::Endless, block: Some(stuck.block) };
        let unwritten = record.iter().flat_map(|record| &record.missing).find_map(|missing| match missing {
            Missing::Writer(name) => Some(name.clone()),
            _ => None,
        });
        self.attempts[index].status = match stuck {
            Some(stuck) if test.form == Form::Criterion => endless(stuck),
            _ => match in_game
                .unwrap_or_else(|| stage(self.context, &mut self.scope, index, Some(&run)).check(&test.criterion))
            {
                Ok(check)
                    if check.fulfilled
                        && let Some(stuck) = stuck.filter(|stuck| stuck.is_a_mistake) =>
                {
                    endless(stuck)
                }
                Ok(check) => unwritten.filter(|_| check.fulfilled).map_or(Status::Checked(check), Status::NeverWritten),
                Err(stop) if stop.is_interruption() => return Err(Halt::Interrupted(None)),
                Err(Stop::Failed(failure)) if test.form == Form::Expect && failure.is_about_silence() => {
                    stuck.map_or(Status::NothingSaid(failure), endless)
                }
                Err(Stop::Failed(failure)) => Status::Failed(failure),
                Err(Stop::Ended(ending)) => return Err(Halt::Ended(ending)),
            },
        };
        Ok(run)
    }

    /// Returns the run's data and, for a game, why its steps did not come to their end.
    fn run(&mut self, index: usize, runs: &Runs<'_>) -> Result<(Value, Option<play::Problem>), Halt> {
        let test = self.test_at(index);
        let setup = test.setup_for(&self.context.spellings, self.context.today);
        let game = test
            .game
            .as_deref()
            .map(|game| GameRunner::new(game, self.context, self.runner.program(), &self.scope.flags));
        let runner = game.as_ref().map_or(self.runner, |game| game);
        let outcome = runs.run(runner, &setup, &test.limits).map_err(Halt::Postponed)?;
        let outcome = outcome.ok_or(Halt::Interrupted(None))?;
        if let End::CutShort { cut: Cut::Interrupted, block } = outcome.end {
            return Err(Halt::Interrupted(block));
        }
        let (run, record) = digest(test, outcome, &self.context.limits, self.context.room);
        let (playthrough, result) =
            game.and_then(GameRunner::into_played).map(|it| (it.playthrough, it.result)).unzip();
        self.attempts[index].run = Some(RunRecord { playthrough, ..record });
        Ok((run, result.and_then(Result::err)))
    }

    fn hooks(&mut self, index: usize, order: Order, run: Option<&Value>) -> Result<(), Halt> {
        let hooks = &self.test_at(index).hooks;
        let mut stage = stage(self.context, &mut self.scope, index, run);
        stage.hooks(hooks, order, &mut self.attempts[index].hooks).map_err(|stop| match stop {
            Stop::Ended(ending) => Halt::Ended(ending),
            Stop::Failed(_) => Halt::Interrupted(None),
        })
    }

    fn test_at(&self, index: usize) -> &'a Test {
        index.checked_sub(1).map_or(&self.test.main, |index| &self.test.alternatives[index])
    }

    /// Attempts stop at the first that passes, so only the last can have.
    fn has_passed(&self) -> bool {
        self.attempts.last().is_some_and(|attempt| attempt.status.verdict() == Verdict::Pass)
    }
}

fn stage<'a>(context: &'a Context<'a>, scope: &'a mut Scope, index: usize, run: Option<&'a Value>) -> Stage<'a> {
    Stage { context, scope, owner: if index == MAIN { Level::MainTest } else { Level::Alternative }, run }
}

/// An attempt keeps this status only if time runs out before it gets another.
fn begun(test: &Test) -> Attempt {
    Attempt { title: test.title.clone(), status: INTERRUPTED, run: None, hooks: Vec::new(), messages: Vec::new() }
}
