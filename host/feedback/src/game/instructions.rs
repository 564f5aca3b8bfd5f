//! Writes a game's steps as instructions for playing it.

use std::sync::Arc;

use greenflag_decisions::game::{
    Act, Controls, Game, Lasting, PATIENCE, Place, Player, Role, Rule, Setting, Start, Steering, Step,
};
use greenflag_decisions::{Operand, Test};

use greenflag_vm::Key;

use super::claim::Claim;
use super::clause::{Clauses, patterns};
use super::{RoleNamer, duration};
use crate::describe_value::ValueNamer;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::player_actions::key_name;
use crate::show;
use crate::test_code::sprite_settings;

const MOST_STEPS: usize = 40;
const MOST_NAMED: usize = 8;

/// About `max_bytes` of them at most.
pub(crate) fn instructions(test: &Test, game: &Game, max_bytes: usize) -> Vec<Phrase> {
    let clauses = Clauses { roles: RoleNamer::default(), values: ValueNamer::new(test) };
    let mut writer = Writer { clauses, steps_left: MOST_STEPS, bytes_left: max_bytes, is_full: false };
    let start = match game.starts[0] {
        Start::Flag => Some(message!(StepClickFlag)),
        Start::Key => Some(message!(PlayStartWithKey)),
        Start::FlagTwice => Some(message!(PlayClickFlagTwice)),
        Start::Steps => None,
    };
    let mut lines = writer.steps(&game.before);
    lines.extend(start.into_iter().chain(writer.steps(&game.steps)));
    lines.extend(writer.is_full.then(|| message!(SomeExpectationsLeftOut)));
    lines.extend(
        (game.seeds > 1 && game.may_fail == 0).then(|| message!(PlaySeveralTimes { count: u64::from(game.seeds) })),
    );
    lines
}

struct Writer<'a> {
    clauses: Clauses<'a>,
    steps_left: usize,
    bytes_left: usize,
    is_full: bool,
}

impl Writer<'_> {
    fn steps(&mut self, steps: &[Arc<Step>]) -> Vec<Phrase> {
        let mut lines = Vec::new();
        for step in steps {
            self.is_full |= self.steps_left == 0 || self.bytes_left == 0;
            if self.is_full {
                break;
            }
            self.steps_left -= 1;
            let has_only_rules = matches!(step.act, Act::RulesFromNowOn | Act::Wait(_)) && !step.rules.is_empty();
            if !has_only_rules {
                lines.extend(self.act(&step.act));
            }
            for Rule { condition, wanted } in &step.rules {
                let when = match step.act {
                    Act::RulesFromNowOn => message!(PlayFromNowOn),
                    Act::Wait(frames) => message!(PlayForTime { time: duration(frames) }),
                    Act::Group(_) | Act::Repeat(..) | Act::If { .. } => message!(PlayDuringThoseSteps),
                    _ => message!(PlayMeanwhile),
                };
                lines.push(self.sentence(condition, |clause| {
                    if *wanted { message!(PlayAlways { when, clause }) } else { message!(PlayNever { when, clause }) }
                }));
            }
        }
        lines
    }

    /// With the blocks of its patterns below it.
    fn sentence(&mut self, condition: &Operand, around: impl FnOnce(Phrase) -> Phrase) -> Phrase {
        let claim = Claim::of(condition, true);
        let sentence = Phrase::lines([around(self.clauses.claim(&claim))].into_iter().chain(patterns(&claim)));
        self.bytes_left = self.bytes_left.saturating_sub(sentence.approximate_bytes() * 4);
        sentence
    }

    fn act(&mut self, act: &Act) -> Vec<Phrase> {
        let roles = self.clauses.roles;
        let line = match act {
            Act::RulesFromNowOn => return Vec::new(),
            Act::Wait(frames) => message!(PlayWait { time: duration(*frames) }),
            Act::Until { condition, within, frames, .. } => self.sentence(condition, |mut clause| {
                if *frames > 1 {
                    clause = message!(ClauseLasting { clause, time: duration(*frames) });
                }
                if [PATIENCE, PATIENCE + frames].contains(within) {
                    message!(PlayUntil { clause })
                } else {
                    message!(PlayUntilAtMost { clause, time: duration(*within) })
                }
            }),
            Act::Expect { condition, within, lasting } => self.sentence(condition, |mut clause| {
                if let Some(lasting) = lasting {
                    clause = message!(ClauseLasting { clause, time: lasting_time(lasting) });
                }
                if *within == 0 {
                    message!(PlayExpect { clause })
                } else {
                    message!(PlayExpectWithin { clause, time: duration(*within) })
                }
            }),
            Act::Every { condition, gap, frames } => self.sentence(condition, |clause| {
                message!(PlayEvery { clause, gap: duration(*gap), time: duration(*frames) })
            }),
            Act::Press(key) => message!(PlayPress { key: key_name(key) }),
            Act::Hold(key, Some(frames)) => message!(PlayHold { key: key_name(key), time: duration(*frames) }),
            Act::Hold(key, None) => message!(PlayKeepHolding { key: key_name(key) }),
            Act::Release(key) => message!(PlayRelease { key: key_name(key) }),
            Act::Restart => message!(PlayRestart),
            Act::ClickFlag => message!(StepClickFlag),
            Act::ClickStage => message!(PlayClick { sprite: message!(TheStage) }),
            Act::Click(role, _) => message!(PlayClick { sprite: roles.role(role) }),
            Act::Mouse { place, down: None } => message!(PlayMoveMouse { place: roles.place(place) }),
            Act::Mouse { place, down: Some(is_down) } => {
                message!(PlayMouseButton { place: roles.place(place), is_down: *is_down })
            }
            Act::Answer(answer, _) => message!(PlayAnswer { answer: show::text(answer) }),
            Act::Broadcast(name) => message!(PlayBroadcast { name: show::quoted(name) }),
            Act::Set(settings) => {
                Phrase::lines(settings.iter().take(MOST_NAMED).map(|(role, it)| setting(roles, role, it)))
            }
            Act::Play(player) => match player.as_deref() {
                None => message!(PlayNobody),
                Some(Player::Random { .. }) => message!(PlayAtRandom),
                Some(player @ Player::Steers(steering)) => steer(roles, steering, &player.keys()),
            },
            Act::Mark(name) => message!(PlayMark { mark: show::quoted(name) }),
            Act::Repeat(times, steps) => return self.section(message!(PlayRepeat { count: u64::from(*times) }), steps),
            Act::Group(steps) => return self.steps(steps),
            Act::If { condition, then, otherwise } => {
                let heading = self.sentence(condition, |clause| message!(PlayIf { clause }));
                let then = self.section(heading, then);
                return [
                    then,
                    if otherwise.is_empty() { Vec::new() } else { self.section(message!(HeadingOtherwise), otherwise) },
                ]
                .concat();
            }
        };
        vec![line]
    }

    fn section(&mut self, heading: Phrase, steps: &[Arc<Step>]) -> Vec<Phrase> {
        let lines = if steps.is_empty() { vec![message!(NoExpectationsInSection)] } else { self.steps(steps) };
        [heading].into_iter().chain(lines.into_iter().map(Phrase::indented)).collect()
    }
}

fn setting(roles: RoleNamer<'_>, role: &Role, setting: &Setting) -> Phrase {
    let name = roles.role(role);
    match setting {
        Setting::Variable(value) => message!(PlaySet { name, value: show::scalar(value) }),
        Setting::List(items) if items.is_empty() => message!(PlayEmpty { name }),
        Setting::List(items) => {
            message!(PlayFill { name, items: show::items(items.iter().map(show::scalar), items.len()) })
        }
        Setting::Backdrop(name) => message!(PlaySet { name: message!(Backdrop), value: show::text(name) }),
        Setting::Sprite(place, setup) => {
            let only_moves =
                setup.direction.or(setup.size).is_none() && setup.costume.is_none() && setup.visible.is_none();
            let place = place.as_ref().map(|place| message!(SettingAt { place: roles.place(place) }));
            message!(PlayPut {
                only_moves: only_moves && place.is_none(),
                name,
                settings: show::comma_separated(place.into_iter().chain(sprite_settings(setup)).collect())
            })
        }
    }
}

fn steer(roles: RoleNamer<'_>, steering: &Steering, keys: &[&Key]) -> Phrase {
    let places = steering.places.iter().take(MOST_NAMED).map(|place| match place {
        Place::Point(_) if steering.places.len() > 1 => message!(InBrackets { value: roles.place(place) }),
        _ => roles.place(place),
    });
    let mut place =
        places.reduce(|first, second| message!(OneThenAnother { first, second })).unwrap_or_else(|| "".into());
    if steering.places.len() > MOST_NAMED {
        place = message!(ThenMore { first: place });
    }
    let (sprite, keeps_away) = (roles.role(&steering.sprite), steering.keeps_away);
    let controls = match steering.controls {
        Controls::Drag => return message!(PlayDrag { sprite, keeps_away, place }),
        Controls::Mouse => message!(TheMouse),
        Controls::Keys(_) if keys.len() > 1 && keys.iter().all(|key| key.name().ends_with("ARROW")) => {
            message!(TheArrowKeys)
        }
        Controls::Keys(_) => show::enumeration(keys.iter().map(|key| key_name(key)).collect()),
    };
    message!(PlaySteer { sprite, keeps_away, place, controls })
}

pub(super) fn lasting_time(lasting: &Lasting) -> Phrase {
    match (lasting.about, *lasting.frames.start(), *lasting.frames.end()) {
        (Some(frames), ..) => duration(frames),
        (_, least, u64::MAX) => message!(DurationAtLeast { time: duration(least) }),
        (_, 0, most) => message!(DurationAtMost { time: duration(most) }),
        (_, least, most) => message!(DurationBetween { least: duration(least), most: duration(most) }),
    }
}
