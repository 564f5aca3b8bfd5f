//! Takes one run of a game through a test's steps.

use std::rc::Rc;
use std::sync::Arc;

use greenflag_vm::{Action, ActorId, Cut, Input, Key, LiveRun, SpriteSetup};

use super::history::{Focus, History};
use super::players::{ActivePlayer, point_of};
use super::read::BlockFacts;
use super::role_search::{Id, small};
use super::{Fault, GameFailure, Observer, Occasion, Playthrough, Problem, Reader};
use crate::eval::{Context, Stage};
use crate::game::{
    Act, Aspect, Form, Game, Lasting, PATIENCE, Place, Player, Role, Rule, Setting, Start, Step, Subject,
};
use crate::scope::Scope;
use crate::spec::Level;
use crate::{Check, Finding, Operand};

/// How much of a condition's work counts as one step of the run.
const WORK_PER_STEP: usize = 2;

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
}

pub(super) struct StepPlayer<'a, 'r, 'o> {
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

impl<'a, 'r, 'o> StepPlayer<'a, 'r, 'o> {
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
            run,
            observer,
            context,
            playthrough,
            scope,
            history: History::new(&game.needs, &playthrough.assignment),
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
        self.restart_history()?;
        (self.observer)(self.run)?;
        self.steps(&game.before)?;
        self.occasion = None;
        self.start(self.playthrough.start)?;
        self.steps(&game.steps)
    }

    fn start(&mut self, start: Start) -> Result {
        self.focus.followed.clear();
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
        let own = Rules { step, focus: self.focus_on_now() };
        match &step.act {
            Act::Until { condition, within, is_optional } => self.until(step, condition, *within, *is_optional, &own),
            Act::Expect { condition, within, lasting } => self.expect(condition, *within, lasting.as_ref(), &own),
            _ if step.rules.is_empty() => self.act(step),
            act => {
                self.rules.retain(|rules| !std::ptr::eq(rules.step, own.step));
                self.rules.push(own);
                self.act(step)?;
                self.rules.retain(|rules| matches!(act, Act::FromNowOn) || !std::ptr::eq(rules.step, &**step));
                Ok(())
            }
        }
    }

    fn act(&mut self, step: &'a Arc<Step>) -> Result {
        match &step.act {
            Act::Until { .. } | Act::Expect { .. } | Act::FromNowOn => Ok(()),
            Act::Wait(frames) => self.frames(*frames),
            Act::Every { condition, gap, frames } => self.every(condition, *gap, *frames),
            Act::Press(key) => self.hold(step, key, 1).and_then(|()| self.frames(1)),
            Act::Hold(key, Some(frames)) => self.hold(step, key, *frames),
            Act::Hold(key, None) => self.send(step, Input::Action(Action::KeyDown(key.clone())), 0),
            Act::Release(key) => self.send(step, Input::Action(Action::KeyUp(key.clone())), 0),
            Act::Restart => {
                self.begin(step);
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
                self.begin(step);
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
                self.history.marks.insert(Arc::clone(name), self.focus_on_now());
                self.count_from_now();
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
}

/// Waiting and checking.
impl<'a> StepPlayer<'a, '_, '_> {
    fn until(
        &mut self,
        step: &Arc<Step>,
        condition: &Operand,
        within: u64,
        is_optional: bool,
        own: &Rules<'a>,
    ) -> Result {
        for _ in 0..within {
            self.frames(1)?;
            let Checked { check, picked } = self.check(condition, &own.focus)?;
            if check.fulfilled {
                self.focus.baseline = Rc::clone(&self.history.moments[1]);
                self.focus.followed.extend(picked);
                self.occasion = Some(Occasion { step: Arc::clone(step), frame: self.run.frame(), check: Some(check) });
                return Ok(());
            }
            self.check_rules(own)?;
        }
        if is_optional { Ok(()) } else { Err(self.failure(Fault::NotReached { condition: condition.clone(), within })) }
    }

    /// Waits for something that an input needs.
    fn wait_for(&mut self, condition: &Operand) -> Result {
        let (focus, last) = (self.focus.clone(), self.run.frame() + PATIENCE);
        while !self.check(condition, &focus)?.check.fulfilled {
            if self.run.frame() == last {
                return Err(self.failure(Fault::NotReached { condition: condition.clone(), within: PATIENCE }));
            }
            self.frames(1)?;
        }
        Ok(())
    }

    fn expect(&mut self, condition: &Operand, within: u64, lasting: Option<&Lasting>, own: &Rules<'a>) -> Result {
        let (mut focus, mut shown) = (self.focus.clone(), None::<Check>);
        for waited in 0.. {
            let Checked { check, picked } = self.check(condition, &focus)?;
            if check.fulfilled {
                focus.followed.extend(picked);
                break;
            }
            if waited > 0 {
                self.check_rules(own)?;
            }
            let check = shown.filter(|first| first.findings.iter().any(|it| is_wrong_reaction(it))).unwrap_or(check);
            if waited == within {
                return Err(self.failure(Fault::Unmet { condition: condition.clone(), within, check }));
            }
            shown = Some(check);
            self.frames(1)?;
        }

        let Some(lasting) = lasting else { return Ok(()) };
        let (mut frames, mut goes_on) = (0, true);
        while goes_on && frames < lasting.frames_to_watch() {
            self.frames(1)?;
            self.check_rules(own)?;
            (frames, goes_on) = (frames + 1, self.check(condition, &focus)?.check.fulfilled);
        }
        if lasting.frames.contains(&frames) {
            return Ok(());
        }
        Err(self.failure(Fault::WrongDuration {
            condition: condition.clone(),
            lasting: lasting.clone(),
            frames,
            goes_on,
        }))
    }

    fn every(&mut self, condition: &Operand, gap: u64, frames: u64) -> Result {
        let mut focus = self.focus_on_now();
        for _ in 0..frames {
            self.frames(1)?;
            if self.check(condition, &focus)?.check.fulfilled {
                focus = self.focus_on_now();
            } else if self.run.frame() - focus.baseline.frame >= gap {
                return Err(self.failure(Fault::TooRare { condition: condition.clone(), gap }));
            }
        }
        Ok(())
    }

    fn frames(&mut self, frames: u64) -> Result {
        for _ in 0..frames {
            if let Some(player) = &mut self.player {
                player.act(&Reader::new(&self.history, &self.focus, self.context, &self.block_facts), self.run)?;
            }
            self.run.advance()?;
            let steps = self.history.add_frame(self.run, &self.focus.followed);
            self.run.charge(steps)?;
            (self.observer)(self.run)?;
            let all = std::mem::take(&mut self.rules);
            all.iter().try_for_each(|rules| self.check_rules(rules))?;
            self.rules = all;
        }
        Ok(())
    }

    fn check_rules(&mut self, Rules { step, focus }: &Rules<'a>) -> Result {
        for &Rule { ref condition, wanted } in &step.rules {
            let Checked { check, .. } = self.check(condition, focus)?;
            if check.fulfilled != wanted {
                return Err(with_message(
                    self.failure(Fault::RuleBroken { condition: condition.clone(), wanted, check }),
                    step,
                ));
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
        Focus { baseline: Rc::clone(self.history.now()), followed: self.focus.followed.clone() }
    }

    fn count_from_now(&mut self) {
        self.focus.baseline = Rc::clone(self.history.now());
    }
}

/// Doing things to the game.
impl StepPlayer<'_, '_, '_> {
    /// Makes the step what later ones are about.
    fn begin(&mut self, step: &Arc<Step>) {
        self.count_from_now();
        self.occasion = Some(Occasion { step: Arc::clone(step), frame: self.run.frame(), check: None });
    }

    fn send(&mut self, step: &Arc<Step>, input: Input, frames: u64) -> Result {
        self.begin(step);
        self.run.send(input)?;
        self.frames(frames)
    }

    fn hold(&mut self, step: &Arc<Step>, key: &Key, frames: u64) -> Result {
        self.send(step, Input::Action(Action::KeyDown(key.clone())), frames)?;
        Ok(self.run.send(Input::Action(Action::KeyUp(key.clone())))?)
    }

    fn set(&mut self, role: &Role, setting: &Setting) -> Result {
        let input = match (setting, self.history.assignment.holder(role).map(|holder| holder.id)) {
            (Setting::Variable(value), Some(Id::Data(id))) => Input::SetVariable(id, value.clone()),
            (Setting::List(items), Some(Id::Data(id))) => Input::SetList(id, items.clone()),
            (Setting::Sprite(place, setup), Some(Id::Target(target))) => {
                let point = place.as_ref().map(|place| self.point_of(place, Some(role))).transpose()?;
                let costumes = &self.context.project.targets()[target].costumes;
                let costume = setup.costume.as_ref().map(|name| {
                    let found = costumes.iter().find(|costume| small(&costume.name) == small(name));
                    found
                        .map(|it| it.name.clone())
                        .ok_or_else(|| self.failure(Fault::MissingCostume(role.clone(), name.clone())))
                });
                let (x, y) = (setup.x.or(point.map(|[x, _]| x)), setup.y.or(point.map(|[_, y]| y)));
                let setup = SpriteSetup { x, y, costume: costume.transpose()?, ..(**setup).clone() };
                let actor = self.reader(&self.focus).member(role).map_or(ActorId::original(target), |member| member.id);
                self.focus.followed.insert(role.clone(), actor);
                Input::Change(actor, setup.into())
            }
            _ => return Ok(()),
        };
        self.run.send(input)?;
        self.restart_history()
    }

    fn point_of(&mut self, place: &Place, from: Option<&Role>) -> Result<[f64; 2]> {
        let reader = Reader::new(&self.history, &self.focus, self.context, &self.block_facts);
        let point = point_of(place, from.and_then(|role| reader.member(role)), &reader, self.run)?;
        point.ok_or_else(|| self.failure(Fault::MissingPlace(place.clone())))
    }

    fn restart_history(&mut self) -> Result {
        let steps = self.history.restart(self.run, &self.focus.followed);
        Ok(self.run.charge(steps)?)
    }
}

/// The innermost step that has a message gives it.
fn with_message(mut halt: Halt, step: &Step) -> Halt {
    if let Halt::Problem(Problem::Game(failure)) = &mut halt {
        failure.message = failure.message.take().or_else(|| step.message.clone());
    }
    halt
}

/// Whether a variable changed or a sprite spoke, but not as expected. That tells more than how things were later.
fn is_wrong_reaction(finding: &Finding) -> bool {
    finding.compared().zip(&finding.values).any(|(operand, value)| match operand.reading() {
        Some(reading) => match (&reading.subject, &reading.form) {
            (Subject::Variable(_), Form::Difference(_)) => value.number() != Some(0.0),
            (Subject::Sprite(_, Aspect::Bubble | Aspect::Says | Aspect::Thinks), Form::Value | Form::Lowercase) => {
                value.text().is_some_and(|text| !text.is_empty())
            }
            _ => false,
        },
        None => false,
    })
}
