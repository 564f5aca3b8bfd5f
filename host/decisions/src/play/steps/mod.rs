//! Takes one run of a game through a test's steps.

mod inputs;
mod nearest_miss;
mod waiting;

use std::rc::Rc;
use std::sync::Arc;

use greenflag_vm::{Action, ActorId, Cut, Input, LiveRun};

use super::history::{Focus, History};
use super::players::ActivePlayer;
use super::read::BlockFacts;
use super::{Fault, GameFailure, Observer, Occasion, Playthrough, Problem, Reader};
use crate::eval::{Context, Stage};
use crate::game::{Act, Game, Player, Role, Rule, START_MARK, Start, Step};
use crate::scope::Scope;
use crate::spec::Level;
use crate::{Check, Operand};

/// How much of a condition's work counts as one step of the run.
const WORK_PER_STEP: usize = 2;
/// What making a fresh copy of the project counts as, since a game may be played hundreds of times.
const SETUP_STEPS: usize = 5_000;
const SETUP_STEPS_PER_TARGET: usize = 500;
/// What passing over a sprite counts as, in each frame.
const STEPS_PER_TARGET: usize = 10;

pub(super) enum Halt {
    Cut(Cut),
    Problem(Problem),
}

impl From<Cut> for Halt {
    fn from(cut: Cut) -> Self {
        Self::Cut(cut)
    }
}

type Result<T = ()> = std::result::Result<T, Halt>;

/// A condition's result, and the sprites and clones that fulfilled it.
struct Checked {
    check: Check,
    picked: Vec<(Role, ActorId)>,
}

/// The rules of a step, with what they are about.
#[derive(Clone)]
struct Rules<'a> {
    step: &'a Step,
    focus: Focus,
    has_been_checked: bool,
}

pub(super) struct StepRunner<'a, 'r, 'o> {
    run: &'a mut LiveRun<'r>,
    observer: Observer<'o>,
    context: &'a Context<'a>,
    playthrough: &'a Playthrough,
    scope: Scope,
    history: History<'a>,
    block_facts: BlockFacts,
    focus: Focus,
    /// Those of the enclosing steps, and those that hold until the test ends.
    rules: Vec<Rules<'a>>,
    player: Option<ActivePlayer<'a>>,
    seed: u64,
    has_played_at_random: bool,
    occasion: Option<Occasion>,
    pub steps_done: u64,
}

impl<'a, 'r, 'o> StepRunner<'a, 'r, 'o> {
    pub(super) fn new(
        game: &'a Game,
        context: &'a Context<'a>,
        playthrough: &'a Playthrough,
        scope: Scope,
        seed: u64,
        run: &'a mut LiveRun<'r>,
        observer: Observer<'o>,
    ) -> Self {
        Self {
            history: History::new(&game.needs, &playthrough.assignment, run),
            run,
            observer,
            context,
            playthrough,
            scope,
            block_facts: BlockFacts::default(),
            focus: Focus::default(),
            rules: Vec::new(),
            player: None,
            seed,
            has_played_at_random: false,
            occasion: None,
            steps_done: 0,
        }
    }

    pub(super) fn has_used_chance(&self) -> bool {
        self.has_played_at_random || self.run.has_used_chance()
    }

    pub(super) fn play_all(&mut self, game: &'a Game) -> Result {
        self.run.charge(SETUP_STEPS + SETUP_STEPS_PER_TARGET * self.context.project.targets().len())?;
        self.restart_history()?;
        (self.observer)(self.run)?;
        self.steps(&game.before)?;
        (self.occasion, self.history.started_at) = (None, self.run.frame());
        self.start(self.playthrough.start)?;
        self.history.marks.insert(START_MARK.into(), self.focus.clone());
        self.steps(&game.steps)?;
        // If the later steps took no time, the rules before them have not been looked at yet.
        let mut unchecked = std::mem::take(&mut self.rules).into_iter().filter(|rules| !rules.has_been_checked);
        unchecked.try_for_each(|rules| self.check_rules(&rules))
    }

    fn start(&mut self, start: Start) -> Result {
        self.focus.followed.clear();
        let first_frame = self.run.frame();
        let clicks = match start {
            Start::Steps => 0,
            Start::Flag | Start::Key => 1,
            Start::FlagTwice => 2,
        };
        for _ in 0..clicks {
            self.run.send(Input::Flag)?;
            self.frames(1)?;
        }
        if let Some(key) = &self.playthrough.key {
            self.run.send(Input::Action(Action::KeyDown(key.clone())))?;
            self.frames(1)?;
            self.run.send(Input::Action(Action::KeyUp(key.clone())))?;
        }
        self.count_from_now();
        self.focus.events_after = first_frame;
        Ok(())
    }

    fn steps(&mut self, steps: &'a [Arc<Step>]) -> Result {
        for step in steps {
            self.step(step).map_err(|halt| with_message(halt, step))?;
            self.steps_done += 1;
        }
        Ok(())
    }

    fn step(&mut self, step: &'a Arc<Step>) -> Result {
        self.run.charge(10)?;
        let own = Rules { step, focus: self.focus_on_now(), has_been_checked: false };
        match &step.act {
            Act::Until { condition, within, frames, is_optional } => {
                let has_arisen = self.until(step, condition, *within, *frames, &own)?;
                let fault = || Fault::NotReached { condition: condition.clone(), within: *within };
                if has_arisen || *is_optional { Ok(()) } else { Err(self.failure(fault())) }
            }
            Act::Expect { condition, within, lasting } => self.expect(condition, *within, lasting.as_ref(), &own),
            _ if step.rules.is_empty() => self.act(step),
            act => {
                self.rules.retain(|rules| !std::ptr::eq(rules.step, own.step));
                self.rules.push(own);
                self.act(step)?;
                self.rules
                    .retain(|rules| matches!(act, Act::RulesFromNowOn) || !std::ptr::eq(rules.step, Arc::as_ptr(step)));
                Ok(())
            }
        }
    }

    fn act(&mut self, step: &'a Arc<Step>) -> Result {
        match &step.act {
            Act::Until { .. } | Act::Expect { .. } | Act::RulesFromNowOn => Ok(()),
            Act::Wait(frames) => self.frames(*frames),
            Act::Every { condition, gap, frames } => self.every(condition, *gap, *frames),
            Act::Press(key) => self.hold(step, key, 1).and_then(|()| self.frames(1)),
            Act::Hold(key, Some(frames)) => self.hold(step, key, *frames),
            Act::Hold(key, None) => self.send(step, Input::Action(Action::KeyDown(key.clone())), 0),
            Act::Release(key) => self.send(step, Input::Action(Action::KeyUp(key.clone())), 0),
            Act::Restart => {
                self.set_occasion(step);
                self.start(Some(self.playthrough.start).filter(|start| *start != Start::Steps).unwrap_or(Start::Flag))
            }
            Act::ClickFlag => self.send(step, Input::Flag, 0),
            Act::ClickStage => {
                self.send(step, Input::Action(Action::Click(self.context.project.stage().name.clone())), 2)
            }
            Act::Click(role, is_shown) => {
                self.wait_for(is_shown)?;
                let actor = self.reader(&self.focus).member(role).map(|member| member.id);
                self.focus.followed.extend(actor.map(|actor| (role.clone(), actor)));
                actor.map_or(Ok(()), |actor| self.send(step, Input::Click(actor), 2))
            }
            Act::Mouse { place, down } => {
                let [x, y] = self.point_of(place, None)?;
                self.send(step, Input::Action(Action::Mouse { x, y, down: *down }), 0)
            }
            Act::Answer(answer, is_asking) => {
                self.wait_for(is_asking).and_then(|()| self.send(step, Input::Answer(answer.clone()), 2))
            }
            Act::Broadcast(message) => self.send(step, Input::Broadcast(message.clone()), 0),
            Act::Set(settings) => {
                settings.iter().try_for_each(|(role, setting)| self.set(role, setting))?;
                self.set_occasion(step);
                for rules in &mut self.rules {
                    rules.focus.baseline = Rc::clone(self.history.now());
                }
                Ok(())
            }
            Act::Play(player) => {
                self.has_played_at_random |= matches!(player.as_deref(), Some(Player::Random { .. }));
                let next = player
                    .as_deref()
                    .map(|player| ActivePlayer::new(player, self.seed.wrapping_add(self.run.frame() << 32)));
                Ok(std::mem::replace(&mut self.player, next).map_or(Ok(()), |last| last.leave(self.run))?)
            }
            Act::Mark(name) => {
                self.count_from_now();
                self.history.marks.insert(Arc::clone(name), self.focus.clone());
                Ok(())
            }
            Act::Repeat(times, steps) => {
                let followed = self.focus.followed.clone();
                (0..*times).try_for_each(|_| {
                    self.focus = Focus { followed: followed.clone(), ..self.focus_on_now() };
                    self.steps(steps)
                })
            }
            Act::Group(steps) => self.steps(steps),
            Act::If { condition, then, otherwise } => {
                let holds = self.check(condition, &self.focus.clone())?.check.fulfilled;
                self.steps(if holds { then } else { otherwise })
            }
        }
    }

    fn frames(&mut self, frames: u64) -> Result {
        for _ in 0..frames {
            if let Some(player) = &mut self.player {
                player.act(&Reader::new(&self.history, &self.focus, self.context, &self.block_facts), self.run)?;
            }
            self.run.advance()?;
            let steps = self.history.add_frame(self.run, &self.focus.followed);
            self.run.charge(steps + STEPS_PER_TARGET * self.context.project.targets().len())?;
            (self.observer)(self.run)?;
            let mut all = std::mem::take(&mut self.rules);
            for rules in &mut all {
                self.check_rules(rules)?;
                rules.has_been_checked = true;
            }
            self.rules = all;
        }
        Ok(())
    }

    fn check_rules(&mut self, Rules { step, focus, .. }: &Rules<'a>) -> Result {
        for &Rule { ref condition, wanted } in &step.rules {
            let Checked { check, .. } =
                self.check(condition, &Focus { keeps_hidden_clone: wanted, ..focus.clone() })?;
            if check.fulfilled != wanted {
                let until = match &step.act {
                    Act::Until { condition, is_optional: false, .. } | Act::Expect { condition, lasting: None, .. } => {
                        Some(condition.clone())
                    }
                    _ => None,
                };
                let fault = Fault::RuleBroken { condition: condition.clone(), wanted, check, until };
                return Err(with_message(self.failure(fault), step));
            }
        }
        Ok(())
    }

    fn check(&mut self, condition: &Operand, focus: &Focus) -> Result<Checked> {
        let mut reader = Reader::new(&self.history, focus, self.context, &self.block_facts);
        let mut stage = Stage { context: self.context, scope: &mut self.scope, owner: Level::MainTest, run: None };
        let (check, work) = stage.check_in_game(condition, &mut reader);
        let check = check.map_err(|stop| Halt::Problem(Problem::Condition(stop)))?;
        self.run.charge(work / WORK_PER_STEP)?;
        Ok(Checked { check, picked: reader.picked })
    }

    fn failure(&self, fault: Fault) -> Halt {
        let (frame, stopped_since) = (self.run.frame(), self.history.now().stopped_since);
        Halt::Problem(Problem::Game(
            GameFailure { fault, frame, occasion: self.occasion.clone(), stopped_since, message: None }.into(),
        ))
    }

    fn reader<'s>(&'s self, focus: &'s Focus) -> Reader<'s> {
        Reader::new(&self.history, focus, self.context, &self.block_facts)
    }

    fn focus_on_now(&self) -> Focus {
        let mut focus = self.focus.clone();
        if focus.baseline.frame < self.run.frame() {
            focus.events_after = self.run.frame();
        }
        Focus { baseline: Rc::clone(self.history.now()), ..focus }
    }

    fn follow(&mut self, picked: impl IntoIterator<Item = (Role, ActorId)>) {
        self.focus.follow(picked, self.history.now());
    }

    fn count_from_now(&mut self) {
        self.focus.count_from(self.history.now());
    }
}

/// The innermost step that has a message gives it.
fn with_message(mut halt: Halt, step: &Step) -> Halt {
    if let Halt::Problem(Problem::Game(failure)) = &mut halt {
        failure.message = failure.message.take().or_else(|| step.message.clone());
    }
    halt
}
