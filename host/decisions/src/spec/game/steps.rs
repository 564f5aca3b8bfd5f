//! Turns a test's written steps into a [`Game`], and bounds its size and its time.

use std::cell::Cell;
use std::sync::Arc;

use greenflag_project::Scalar;
use greenflag_vm::SpriteSetup;
use indexmap::IndexMap;

use super::conditions::{for_role, holds};
use super::roles::Roles;
use super::time::{MOST_FRAMES, Time, too_long};
use super::written::{Starts, WrittenLasting, WrittenPlace, WrittenPlayer, WrittenRole, WrittenSetting, WrittenStep};
use super::{
    Act, Aspect, Game, Lasting, Needs, PATIENCE, Player, Role, Rule, START_MARK, Search, Setting, Start, Step, Subject,
    Which, players,
};
use crate::spec::document::WrittenTest;
use crate::spec::error::quoted;
use crate::spec::events::key;
use crate::spec::link::Linker;
use crate::{NameKind, SpecError};

type Result<T> = std::result::Result<T, SpecError>;

const MOST_NESTING: usize = 8;
const MOST_MARKS: usize = 32;
const MOST_SEEDS: u32 = 100;
const MOST_HOURS_OF_ALL_SEEDS: u64 = 10;
const RETRIES: u32 = 4;
const NOBODY: &str = "nobody";

/// What the spec says for each game that doesn't say so itself.
pub(in crate::spec) struct GameDefaults {
    pub start: Option<Starts>,
    pub before: Arc<[WrittenStep]>,
    pub seeds: Option<u32>,
    pub may_fail: Option<u32>,
    pub retries: Option<u32>,
}

/// What the games of one spec share.
pub(in crate::spec) struct GameLowering {
    pub(super) roles: Roles,
    players: IndexMap<String, Arc<Player>>,
    routines: Arc<IndexMap<String, Vec<WrittenStep>>>,
    defaults: GameDefaults,
    /// The steps and nodes that may still be made. A routine counts at each use.
    room: usize,
}

impl GameLowering {
    pub(in crate::spec) fn new(
        roles: IndexMap<String, WrittenRole>,
        players: &IndexMap<String, WrittenPlayer>,
        routines: IndexMap<String, Vec<WrittenStep>>,
        defaults: GameDefaults,
        room: usize,
    ) -> Result<Self> {
        let roles = Roles::declare(roles)?;
        let lower = |(name, player): (&String, _)| {
            let player = players::lower(player, &roles).map_err(|error| error.inside(name).inside("players"))?;
            Ok((name.clone(), Arc::new(player)))
        };
        Ok(Self {
            players: players.iter().map(lower).collect::<Result<_>>()?,
            roles,
            routines: routines.into(),
            defaults,
            room,
        })
    }

    pub(in crate::spec) fn into_roles(self) -> Vec<Role> {
        self.roles.all
    }

    /// Nothing for a test without steps. An error's path starts at the test.
    pub(in crate::spec) fn lower(&mut self, test: &WrittenTest, linker: &mut Linker<'_>) -> Result<Option<Game>> {
        let Some(written) = &test.steps else {
            let has_keys = test.player.is_some()
                || test.start.is_some()
                || test.before.is_some()
                || test.seeds.or(test.may_fail).or(test.retries).is_some();
            let error = || {
                SpecError::new(
                    r#""player", "start", "before", "seeds", "may_fail" and "retries" need "steps" beside them."#,
                )
            };
            return if has_keys { Err(error()) } else { Ok(None) };
        };
        if !test.events.is_empty() || test.frames.is_some() || !test.snapshots.is_empty() {
            let error = SpecError::new(r#"A test with "steps" has no "events", "frames" or "snapshots"."#);
            return Err(error.suggesting(r#"Use the steps "press", "wait" and "mark"."#));
        }
        let starts = match test.start.as_ref().or(self.defaults.start.as_ref()) {
            None => vec![Start::Flag],
            Some(Starts::Text(start)) => vec![*start],
            Some(Starts::List(starts)) if (1..=4).contains(&starts.len()) => starts.clone(),
            Some(Starts::List(_)) => return Err(SpecError::new("List each way to start once.").at("start")),
        };
        let seeds = test.seeds.or(self.defaults.seeds).unwrap_or(1);
        let retries = test.retries.or(self.defaults.retries).unwrap_or(RETRIES);
        // The spec's `may_fail` goes with the spec's `seeds`.
        let may_fail = test.may_fail.or(self.defaults.may_fail.filter(|_| test.seeds.is_none())).unwrap_or(0);
        if !(1..=MOST_SEEDS).contains(&seeds) || retries > MOST_SEEDS {
            return Err(SpecError::new(format!(r#""seeds" is from 1 and "retries" from 0, up to {MOST_SEEDS}."#)));
        }

        if may_fail >= seeds {
            let error = SpecError::new("Every run may fail, so any project would pass.");
            return Err(error.suggesting(r#"Make "may_fail" less than "seeds"."#));
        }

        let usual_before = Arc::clone(&self.defaults.before);
        let mut lowering = TestLowering {
            game: self,
            linker,
            needs: Needs::default(),
            marks: Vec::new(),
            reads_changes: Cell::default(),
            checks: 0,
        };
        let before = match &test.before {
            Some(written) => lowering.steps("before", written, 0)?,
            None => lowering.steps("before", &usual_before, 0).map_err(SpecError::placed)?,
        };
        let player = test
            .player
            .as_deref()
            .map(|name| lowering.player(name))
            .transpose()
            .map_err(|error| error.inside("player"))?;
        lowering.marks.push(START_MARK.into());
        let mut steps = Vec::from_iter(player.map(|act| Arc::new(Step { act, rules: Vec::new(), message: None })));
        steps.extend(lowering.steps("steps", written, 0)?);
        if lowering.checks == 0 && test.expect.is_none() && test.criterion.is_none() {
            let error = SpecError::new("Nothing is expected, so any project would pass.").at("steps");
            return Err(error.suggesting(r#"Add a step with "expect", "always", "never" or "until"."#));
        }
        if has_unwatched_rule(&steps, false) {
            let error = SpecError::new(r#"No time passes after an "always" or "never", so it would not be watched."#);
            return Err(error.at("steps").suggesting(r#"Give it a "for", or add a "wait" after it."#));
        }
        let frames = most_frames(&before).saturating_add(most_frames(&steps));
        if frames > MOST_FRAMES {
            return Err(too_long().at("steps"));
        }
        if frames * u64::from(seeds) > MOST_HOURS_OF_ALL_SEEDS * MOST_FRAMES {
            let error = format!(
                "With all its seeds, the test could take more than {MOST_HOURS_OF_ALL_SEEDS} hours of the game's time."
            );
            return Err(SpecError::new(error).at("steps").suggesting("Shorten its times, or use fewer seeds."));
        }
        Ok(Some(Game { before, steps, starts, seeds, may_fail, retries, needs: lowering.needs }))
    }

    pub(super) fn count(&mut self, made: usize) -> Result<()> {
        self.room =
            self.room.checked_sub(made).ok_or_else(|| SpecError::new("The spec has too many steps and conditions."))?;
        Ok(())
    }
}

pub(super) struct TestLowering<'a, 'l> {
    pub(super) game: &'a mut GameLowering,
    pub(super) linker: &'a mut Linker<'l>,
    pub(super) needs: Needs,
    /// Those of the steps so far.
    pub(super) marks: Vec<Arc<str>>,
    /// Whether the sprite's condition that is being read looks at an earlier moment.
    pub(super) reads_changes: Cell<bool>,
    /// How many steps can keep the test from passing.
    checks: usize,
}

impl TestLowering<'_, '_> {
    fn steps(&mut self, key: &str, written: &[WrittenStep], depth: usize) -> Result<Vec<Arc<Step>>> {
        if depth > MOST_NESTING {
            return Err(SpecError::new(format!("There are more than {MOST_NESTING} steps inside one another."))
                .at(key)
                .suggesting("A routine cannot use itself."));
        }
        let lower = |(index, step)| {
            self.step(step, depth).map(Arc::new).map_err(|error| error.inside(&format!("{key}[{index}]")))
        };
        written.iter().enumerate().map(lower).collect()
    }

    fn step(&mut self, step: &WrittenStep, depth: usize) -> Result<Step> {
        self.game.count(1)?;
        let kind = kind_of(step)?;
        let mut rules = Vec::new();
        for (key, condition, wanted) in [("always", &step.always, true), ("never", &step.never, false)] {
            let Some(condition) = condition else { continue };
            let condition = self.condition(condition, if wanted { Which::Every } else { Which::Any });
            rules.push(Rule { condition: condition.map_err(|error| error.inside(key))?, wanted });
        }
        self.checks += rules.len() + usize::from(step.expect.is_some() || step.until.is_some() && !step.optional);
        let act = match self.structure(step, depth)? {
            Some(act) => act,
            None => self
                .waiting(step)
                .transpose()
                .unwrap_or_else(|| self.input(step).map_err(|error| error.inside(kind)))?,
        };
        if !rules.is_empty() && !matches!(act, Act::RulesFromNowOn) && most_frames_of(&act) == 0 {
            let error = SpecError::new(r#"This step takes no time, so its "always" or "never" would not be checked."#);
            return Err(error.suggesting("Make that a step of its own."));
        }
        Ok(Step { act, rules, message: step.message.as_deref().map(Arc::from) })
    }

    /// A step that holds others.
    fn structure(&mut self, step: &WrittenStep, depth: usize) -> Result<Option<Act>> {
        let mut inner = |key, steps: &Option<Vec<_>>| self.steps(key, steps.as_deref().unwrap_or_default(), depth + 1);
        if let Some(times) = step.repeat {
            let steps = inner("steps", &step.steps)?;
            if times == 0 || steps.is_empty() {
                return Err(SpecError::new(r#""repeat" takes a number from 1, and needs "steps" beside it."#));
            }
            return Ok(Some(Act::Repeat(times, steps)));
        }
        if let Some(condition) = &step.condition {
            let (then, otherwise) = (inner("then", &step.then)?, inner("else", &step.otherwise)?);
            let condition = self.condition(condition, Which::Any).map_err(|error| error.inside("if"))?;
            return Ok(Some(Act::If { condition, then, otherwise }));
        }
        let Some(name) = &step.routine else { return Ok(None) };
        let routines = Arc::clone(&self.game.routines);
        let unknown = || SpecError::unknown("routine", name, &routines.keys().map(String::as_str).collect::<Vec<_>>());
        let written = routines.get(name).ok_or_else(|| unknown().at("do"))?;
        let steps = self.steps(&format!("routines.{name}"), written, depth + 1).map_err(SpecError::placed)?;
        Ok(Some(Act::Group(steps)))
    }

    /// A step that lets time pass, or looks at the game.
    fn waiting(&mut self, step: &WrittenStep) -> Result<Option<Act>> {
        let frames =
            |key, time: &Option<Time>| time.as_ref().map(Time::frames).transpose().map_err(|error| error.at(key));
        let (within, duration) = (frames("within", &step.within)?, frames("for", &step.duration)?);
        let mut condition = |key, condition| self.condition(condition, Which::Any).map_err(|error| error.inside(key));
        Ok(Some(match (&step.until, &step.expect, frames("every", &step.every)?) {
            (Some(_), ..) if within.is_some() && within < duration => {
                return Err(SpecError::new(r#""within" includes the time of "for", so it cannot be shorter."#));
            }
            (Some(until), ..) => Act::Until {
                condition: condition("until", until)?,
                within: within.unwrap_or(PATIENCE + duration.unwrap_or(0)).max(1),
                frames: duration.unwrap_or(1).max(1),
                is_optional: step.optional,
            },
            (_, Some(expect), Some(gap)) => match duration.filter(|frames| (1..=*frames).contains(&gap)) {
                Some(frames) if within.is_none() && step.lasting.is_none() => {
                    Act::Every { condition: condition("expect", expect)?, gap, frames }
                }
                _ => {
                    return Err(SpecError::new(
                        r#""every" needs a "for" that is at least as long, and no "within" or "lasting"."#,
                    ));
                }
            },
            (_, Some(_), None) if duration.is_some() => {
                let error = SpecError::new(r#""for" does not go with "expect" alone."#);
                return Err(error.suggesting(r#"Use "always" for every frame, or "lasting" or "every" beside it."#));
            }
            (_, Some(expect), None) => {
                let lasting =
                    step.lasting.as_ref().map(lasting).transpose().map_err(|error| error.inside("lasting"))?;
                Act::Expect { condition: condition("expect", expect)?, within: within.unwrap_or(0), lasting }
            }
            _ if let Some(name) = &step.hold => Act::Hold(key(name).map_err(|error| error.at("hold"))?, duration),
            _ if let Some(frames) = frames("wait", &step.wait)?.or(duration) => Act::Wait(frames),
            _ if kind_of(step)? == "always" => Act::RulesFromNowOn,
            _ => return Ok(None),
        }))
    }

    /// A step that does something to the game.
    fn input(&mut self, step: &WrittenStep) -> Result<Act> {
        Ok(match step {
            WrittenStep { press: Some(name), .. } => Act::Press(key(name)?),
            WrittenStep { release: Some(name), .. } => Act::Release(key(name)?),
            WrittenStep { restart: true, .. } => Act::Restart,
            WrittenStep { click: Some(name), .. } if name.eq_ignore_ascii_case("flag") => Act::ClickFlag,
            WrittenStep { click: Some(name), .. } if name.eq_ignore_ascii_case("stage") => Act::ClickStage,
            WrittenStep { click: Some(name), .. } => {
                let role = self.used(self.game.roles.sprite(name, &["flag", "stage"])?);
                let is_shown = holds(Subject::Sprite(role.clone(), Aspect::Visible), true);
                Act::Click(role.clone(), for_role(role.clone(), role.which.unwrap_or(Which::Any), is_shown))
            }
            WrittenStep { mouse: Some(place), down, .. } => Act::Mouse { place: self.place(place)?, down: *down },
            WrittenStep { answer: Some(answer), .. } => {
                Act::Answer(Scalar::from(answer.clone()).to_string(), holds(Subject::IsAsking, true))
            }
            WrittenStep { broadcast: Some(message), .. } => Act::Broadcast(message.clone()),
            WrittenStep { set: Some(settings), .. } => {
                let lower =
                    |(name, setting): (&String, _)| self.setting(name, setting).map_err(|error| error.inside(name));
                Act::Set(settings.iter().map(lower).collect::<Result<_>>()?)
            }
            WrittenStep { player: Some(name), .. } => self.player(name)?,
            _ => {
                let name = Arc::<str>::from(step.mark.as_deref().unwrap_or_default());
                self.marks.extend((!self.marks.contains(&name)).then(|| Arc::clone(&name)));
                SpecError::check_limit(self.marks.len(), MOST_MARKS, "marks in one test")?;
                Act::Mark(name)
            }
        })
    }

    fn setting(&mut self, name: &str, written: &WrittenSetting) -> Result<(Role, Setting)> {
        if name == "backdrop" {
            let backdrop = match written {
                WrittenSetting::Text(name) => name.clone(),
                WrittenSetting::Number(number) => Scalar::Number(*number).to_string(),
                _ => return Err(SpecError::new("This takes the name or the number of a backdrop.")),
            };
            return Ok((
                self.game.roles.implied("Stage", NameKind::Sprite, Search::Exact)?,
                Setting::Backdrop(backdrop),
            ));
        }
        let role = self.used(self.game.roles.named(name, &["backdrop"])?);
        let setting = match (role.kind, written) {
            (NameKind::Variable, WrittenSetting::Text(text)) => Setting::Variable(Scalar::Text(text.clone())),
            (NameKind::Variable, WrittenSetting::Number(number)) => Setting::Variable(Scalar::Number(*number)),
            (NameKind::Variable, WrittenSetting::Boolean(value)) => Setting::Variable(Scalar::Bool(*value)),
            (NameKind::List, WrittenSetting::List(items)) => {
                self.game.count(items.len())?;
                Setting::List(items.iter().cloned().map(Scalar::from).collect())
            }
            (NameKind::Sprite, WrittenSetting::Object(it)) => {
                let place = it.at.clone().map(|name| self.place(&WrittenPlace::Text(name))).transpose()?;
                let (name, costume) = (role.name.clone(), it.costume.clone().map(|it| Scalar::from(it).to_string()));
                let setup = SpriteSetup {
                    name,
                    x: it.x,
                    y: it.y,
                    direction: it.direction,
                    size: it.size,
                    visible: it.visible,
                    costume,
                };
                Setting::Sprite(place, setup.into())
            }
            (kind, _) => {
                let error = SpecError::new(format!("{} is a {}.", quoted(name), kind.word()));
                return Err(error.suggesting(
                    r#"A variable takes a value, a list a list, and a sprite an object such as {"x": 0}."#,
                ));
            }
        };
        Ok((role, setting))
    }

    fn player(&mut self, name: &str) -> Result<Act> {
        let players = &self.game.players;
        let Some(player) = players.get(name).cloned() else {
            let known: Vec<_> = players.keys().map(String::as_str).chain([NOBODY]).collect();
            return if name == NOBODY { Ok(Act::Play(None)) } else { Err(SpecError::unknown("player", name, &known)) };
        };
        if let Player::Steers(steering) = &*player {
            self.needs.roles.insert(steering.sprite.clone());
            steering.places.iter().for_each(|place| self.needs.add_place(place));
        }
        Ok(Act::Play(Some(player)))
    }
}

/// The key that says what the step does. `always` stands for a step that has only rules.
fn kind_of(step: &WrittenStep) -> Result<&'static str> {
    let kinds = [
        ("wait", step.wait.is_some()),
        ("until", step.until.is_some()),
        ("expect", step.expect.is_some()),
        ("press", step.press.is_some()),
        ("hold", step.hold.is_some()),
        ("release", step.release.is_some()),
        ("click", step.click.is_some()),
        ("restart", step.restart),
        ("mouse", step.mouse.is_some()),
        ("answer", step.answer.is_some()),
        ("broadcast", step.broadcast.is_some()),
        ("set", step.set.is_some()),
        ("player", step.player.is_some()),
        ("mark", step.mark.is_some()),
        ("repeat", step.repeat.is_some()),
        ("if", step.condition.is_some()),
        ("do", step.routine.is_some()),
    ];
    let mut present = kinds.iter().filter(|(_, is_there)| *is_there).map(|(kind, _)| *kind);
    let kind = match (present.next(), present.next()) {
        (Some(kind), None) => kind,
        (None, _) if step.always.is_some() || step.never.is_some() => "always",
        (None, _) => {
            let error = SpecError::new("This step does nothing.");
            return Err(error
                .suggesting(format!("It needs one of: always, never, {}.", kinds.map(|(kind, _)| kind).join(", "))));
        }
        (Some(one), Some(other)) => {
            return Err(SpecError::new(format!(r#"A step cannot have both "{one}" and "{other}"."#))
                .suggesting("Make two steps of it."));
        }
    };
    let details: [(&str, bool, &[&str]); 9] = [
        ("within", step.within.is_some(), &["until", "expect"]),
        ("for", step.duration.is_some(), &["always", "never", "until", "expect", "hold"]),
        ("every", step.every.is_some(), &["expect"]),
        ("lasting", step.lasting.is_some(), &["expect"]),
        ("optional", step.optional, &["until"]),
        ("down", step.down.is_some(), &["mouse"]),
        ("steps", step.steps.is_some(), &["repeat"]),
        ("then", step.then.is_some(), &["if"]),
        ("else", step.otherwise.is_some(), &["if"]),
    ];
    match details.iter().find(|(_, is_there, kinds)| *is_there && !kinds.contains(&kind)) {
        Some((detail, _, kinds)) => {
            let error = SpecError::new(format!(r#""{detail}" does not go with "{kind}"."#));
            Err(error.suggesting(format!("It goes with: {}.", kinds.join(", "))))
        }
        None => Ok(kind),
    }
}

fn lasting(written: &WrittenLasting) -> Result<Lasting> {
    let about = match written {
        WrittenLasting::Text(text) => Time::Text(text.clone()).frames()?,
        WrittenLasting::Number(seconds) => Time::Number(*seconds).frames()?,
        WrittenLasting::Object(bounds) => {
            let [least, most] =
                [&bounds.at_least, &bounds.at_most].map(|time| time.as_ref().map(Time::frames).transpose());
            let frames = least?.unwrap_or(0)..=most?.unwrap_or(u64::MAX);
            if frames.is_empty() || frames == (0..=u64::MAX) {
                return Err(SpecError::new(
                    r#"This needs "at_least" or "at_most", and the first cannot be the longer."#,
                ));
            }
            return Ok(Lasting { about: None, frames });
        }
    };
    // A `wait` takes a frame more than its time, and so does each loop around it.
    let slack = about / 10 + 2;
    Ok(Lasting { about: Some(about), frames: about.saturating_sub(slack)..=about + slack })
}

/// Whether a rule for the rest of the test comes after the last step that can take time.
fn has_unwatched_rule(steps: &[Arc<Step>], has_one_so_far: bool) -> bool {
    steps.iter().fold(has_one_so_far, |has_one, step| match &step.act {
        Act::RulesFromNowOn => true,
        Act::Repeat(_, steps) | Act::Group(steps) => has_unwatched_rule(steps, has_one),
        Act::If { then, otherwise, .. } => [then, otherwise].iter().all(|steps| has_unwatched_rule(steps, has_one)),
        act => has_one && most_frames_of(act) == 0,
    })
}

fn most_frames(steps: &[Arc<Step>]) -> u64 {
    // Counting a frame for each step bounds the rounds of a loop that takes no time.
    steps.iter().fold(0, |sum, step| most_frames_of(&step.act).max(1).saturating_add(sum))
}

fn most_frames_of(act: &Act) -> u64 {
    match act {
        Act::Wait(frames) | Act::Until { within: frames, .. } | Act::Hold(_, Some(frames)) => *frames,
        Act::Every { frames, .. } => frames + 2,
        Act::Expect { within, lasting, .. } => within + lasting.as_ref().map_or(0, Lasting::frames_to_watch),
        Act::Press(_) | Act::ClickStage | Act::Restart => 2,
        Act::Click(..) | Act::Answer(..) => PATIENCE + 2,
        Act::Repeat(times, steps) => most_frames(steps).saturating_mul((*times).into()),
        Act::Group(steps) => most_frames(steps),
        Act::If { then, otherwise, .. } => most_frames(then).max(most_frames(otherwise)),
        Act::RulesFromNowOn
        | Act::Hold(_, None)
        | Act::Release(_)
        | Act::ClickFlag
        | Act::Mouse { .. }
        | Act::Broadcast(_)
        | Act::Set(_)
        | Act::Play(_)
        | Act::Mark(_) => 0,
    }
}
