//! Tells what happened in a game, when, and what should have.

use greenflag_decisions::game::{Act, Role, Setting, Start};
use greenflag_decisions::{Check, Fault, GameFailure, Occasion, Operand, Playthrough, Test};

use super::claim::Claim;
use super::clause::{Clauses, pattern};
use super::instructions::lasting_time;
use super::names::clock;
use super::{RoleNamer, duration};
use crate::describe_value::ValueNamer;
use crate::hints::NameAdvisor;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::player_actions::key_name;
use crate::show;

/// Up to this many frames after the start or after an event count as that same moment.
const SAME_MOMENT: u64 = 3;
const MOST_ACTUALS: usize = 2;

/// Failures with equal causes need telling only once.
#[derive(PartialEq)]
pub(crate) struct Cause(Option<Phrase>);

/// Its paragraphs, and its cause.
pub(crate) fn describe(
    test: &Test,
    failure: &GameFailure,
    playthrough: Option<&Playthrough>,
    names: &mut NameAdvisor<'_>,
) -> (Vec<Phrase>, Cause) {
    let roles = RoleNamer(playthrough.map(|it| &*it.assignment));
    let teller = Teller { failure, clauses: Clauses { roles, values: ValueNamer::new(test) } };
    let (text, blocks) = teller.fault(names);
    let cause = match &failure.fault {
        // Nothing can happen in a project in which no script runs.
        Fault::NotReached { .. }
            if failure.occasion.is_none() && failure.stopped_since.is_some_and(|since| since <= SAME_MOMENT) =>
        {
            None
        }
        Fault::NotReached { condition, .. } => Some(teller.clause(condition)),
        _ => Some(Phrase::lines([text.clone()].into_iter().chain(blocks.clone()))),
    };
    let mut paragraphs = match &failure.message {
        Some(message) if failure.has_started() => vec![Phrase::from(&**message)],
        _ => [text].into_iter().chain(blocks).collect(),
    };
    if let Some(playthrough) = playthrough.filter(|_| failure.has_started()) {
        paragraphs.extend(playthrough.key.as_ref().map(|key| message!(GameStartedWithKey { key: key_name(key) })));
        paragraphs.extend((playthrough.start == Start::FlagTwice).then(|| message!(GameStartedTwice)));
        let guesses = playthrough.assignment.holders().filter(|(_, holder)| holder.is_guess).take(MOST_ACTUALS);
        paragraphs.extend(guesses.map(|(role, holder)| {
            message!(GameRoleGuessed {
                name: show::quoted(&holder.name),
                role: RoleNamer::default().role(role),
                word: first_word(role)
            })
        }));
    }
    (paragraphs, Cause(cause))
}

struct Teller<'a> {
    failure: &'a GameFailure,
    clauses: Clauses<'a>,
}

impl Teller<'_> {
    /// A paragraph, and the blocks that go below it.
    fn fault(&self, names: &mut NameAdvisor<'_>) -> (Phrase, Option<Phrase>) {
        let (GameFailure { fault, frame, .. }, roles) = (self.failure, self.clauses.roles);
        let (mut blocks, mut start) = (None, *frame);
        let sentence = match fault {
            Fault::MissingRole(role) if role.is_exact() => return (names.missing_name(role.kind, &role.name), None),
            Fault::MissingRole(role) => {
                return (
                    message!(GameMissingRole { kind: role.kind, role: roles.role(role), word: first_word(role) }),
                    None,
                );
            }
            Fault::MissingVariable(role, name) => {
                return (message!(GameMissingVariable { sprite: roles.role(role), name: show::quoted(name) }), None);
            }
            Fault::MissingCostume(role, name) => {
                return (message!(GameMissingCostume { sprite: roles.role(role), name: show::quoted(name) }), None);
            }
            Fault::MissingBackdrop(name) => return (message!(GameMissingBackdrop { name: show::quoted(name) }), None),
            Fault::MissingPlace(place) => return (message!(GameMissingPlace { place: roles.place(place) }), None),
            Fault::NotReached { condition, within } => {
                start -= within;
                message!(GameNotReached { clause: self.clause(condition), time: duration(*within) })
            }
            Fault::Unmet { condition, within, check, is_nearest } => {
                start -= within;
                let (clause, actual) = self.mismatch(condition, check, &mut blocks);
                let actual = if *is_nearest { message!(ClauseAtBest { clause: actual }) } else { actual };
                match blocks {
                    None => message!(GameUnmet { when: self.moment(start, *within), clause, actual }),
                    Some(_) => message!(GameUnmetAtNoTime { clause, actual }),
                }
            }
            Fault::RuleBroken { condition, wanted: true, check, until } => {
                let (clause, actual) = self.mismatch(condition, check, &mut blocks);
                let when = until.as_ref().map_or_else(
                    || message!(MomentAlways),
                    |until| message!(MomentUntil { clause: self.clause(until) }),
                );
                message!(GameAlwaysBroken { when, clause, time: clock(*frame), actual })
            }
            Fault::RuleBroken { condition, wanted: false, check, until } => {
                let (time, clause) = (clock(*frame), self.event(condition, check));
                match until {
                    Some(until) => message!(GameTooEarly { time, clause, until: self.clause(until) }),
                    None => message!(GameNeverBroken { time, clause }),
                }
            }
            Fault::WrongDuration { condition, lasting, frames, goes_on } => {
                let (clause, wanted, since) = (self.clause(condition), lasting_time(lasting), clock(frame - frames));
                message!(GameWrongDuration { since, clause, wanted, time: duration(*frames), goes_on: *goes_on })
            }
            Fault::TooRare { condition, gap } => {
                let (since, time) = (clock(frame - gap), clock(*frame));
                message!(GameTooRare { clause: self.clause(condition), gap: duration(*gap), since, time })
            }
        };
        // If the situation arose all the same, the stop is not the cause.
        let arose_at = self.failure.occasion.as_ref().filter(|it| it.check.is_some()).map_or(0, |it| it.frame);
        let has_stopped = |since: &u64| {
            matches!(fault, Fault::NotReached { .. } | Fault::TooRare { .. }) && *since + SAME_MOMENT < *frame
                || *since + SAME_MOMENT < start && *since > SAME_MOMENT.max(arose_at)
        };
        let stop = self.failure.stopped_since.filter(has_stopped).map(|since| match since {
            0..=SAME_MOMENT if self.failure.occasion.is_none() => message!(GameNeverRan),
            _ => message!(GameStopped { time: clock(since) }),
        });
        let occasion = self.failure.occasion.as_ref().and_then(|occasion| self.occasion(occasion));
        (Phrase::joined(occasion.into_iter().chain([sentence]).chain(stop), message!(SentenceSeparator)), blocks)
    }

    fn clause(&self, condition: &Operand) -> Phrase {
        self.clauses.claim(&Claim::of(condition, true))
    }

    /// When something was expected: from that frame, for so many more.
    fn moment(&self, frame: u64, within: u64) -> Phrase {
        let occasion = self.failure.occasion.as_ref().filter(|occasion| self.occasion(occasion).is_some());
        let later =
            occasion.map(|Occasion { step, frame: then, .. }| frame.saturating_sub(then + held_frames(&step.act)));
        match (later, frame, within) {
            (Some(0..=SAME_MOMENT), _, 0) => message!(MomentThen),
            (Some(0..=SAME_MOMENT), ..) => message!(MomentWithin { time: duration(within) }),
            (Some(later), _, 0) => message!(MomentLater { time: duration(later) }),
            (None, 0..=SAME_MOMENT, 0) => message!(MomentAtStart),
            (None, 0..=SAME_MOMENT, _) => message!(MomentWithinOfStart { time: duration(within) }),
            (None, _, 0) => message!(MomentAt { time: clock(frame) }),
            _ => message!(MomentBetween { since: clock(frame), time: clock(frame + within) }),
        }
    }

    /// The part of the condition that failed, and what was so in its place.
    fn mismatch(&self, condition: &Operand, check: &Check, blocks: &mut Option<Phrase>) -> (Phrase, Phrase) {
        let (claim, clauses) = (Claim::of(condition, true), self.clauses);
        let deciding = claim.deciding(check);
        let missing: Vec<_> = deciding.iter().filter_map(|(fact, _)| pattern(fact)).map(|it| vec![it]).collect();
        *blocks = (!missing.is_empty()).then(|| Phrase::lines(missing.join(&message!(OrTheseBlocks))));
        let (mut clause, mut actuals) = match *deciding {
            [(fact, finding)] => (
                clauses.fact(fact, clauses.subject(fact), &finding.values),
                Vec::from_iter(clauses.actual(fact, message!(Pronoun), finding)),
            ),
            _ => (clauses.claim(&claim), clauses.actuals(&deciding)),
        };
        if let (Claim::If { condition, then, .. }, [_]) = (&claim, &*deciding) {
            let applies = !then.deciding(check).is_empty();
            clause = message!(ClauseBecause { clause, condition: clauses.claim(condition), applies });
        }
        actuals.truncate(MOST_ACTUALS);
        let actual =
            if actuals.is_empty() { message!(ActualNotSo) } else { Phrase::joined(actuals, message!(SeparatorAnd)) };
        (clause, actual)
    }

    /// What fulfilled a condition, with the values that it had.
    fn event(&self, condition: &Operand, check: &Check) -> Phrase {
        let (claim, clauses) = (Claim::of(condition, true), self.clauses);
        let actuals = clauses.actuals(&claim.deciding(check));
        if actuals.is_empty() { clauses.claim(&claim) } else { Phrase::joined(actuals, message!(SeparatorAnd)) }
    }

    fn occasion(&self, Occasion { step, frame, check }: &Occasion) -> Option<Phrase> {
        let roles = self.clauses.roles;
        let clause = match &step.act {
            Act::Until { condition, frames: 1, .. } => self.event(condition, check.as_ref()?),
            Act::Press(key) => message!(DonePressed { key: key_name(key) }),
            Act::Hold(key, Some(frames)) => message!(DoneHeld { key: key_name(key), time: duration(*frames) }),
            Act::Hold(key, None) => message!(DoneHeldDown { key: key_name(key) }),
            Act::Release(key) => message!(DoneReleased { key: key_name(key) }),
            Act::Restart => message!(DoneRestarted),
            Act::ClickFlag => message!(DoneClicked { sprite: message!(TheFlag) }),
            Act::ClickStage => message!(DoneClicked { sprite: message!(TheStage) }),
            Act::Click(role, _) => message!(DoneClicked { sprite: roles.role(role) }),
            Act::Mouse { place, down } => {
                message!(DoneMouse { place: roles.place(place), is_down: *down == Some(true) })
            }
            Act::Answer(answer, _) => message!(DoneAnswered { answer: show::text(answer) }),
            Act::Broadcast(name) => message!(DoneBroadcast { name: show::quoted(name) }),
            Act::Set(settings) => {
                message!(DoneSet {
                    names: show::enumeration(
                        settings
                            .iter()
                            .take(4)
                            .map(|(role, setting)| {
                                if let Setting::Backdrop(_) = setting { message!(Backdrop) } else { roles.role(role) }
                            })
                            .collect()
                    )
                })
            }
            _ => return None,
        };
        let when =
            if *frame <= SAME_MOMENT { message!(MomentAtStart) } else { message!(MomentAt { time: clock(*frame) }) };
        Some(message!(GameOccasion { when, clause }))
    }
}

fn held_frames(act: &Act) -> u64 {
    if let Act::Hold(_, Some(frames)) = act { *frames } else { 0 }
}

fn first_word(role: &Role) -> Phrase {
    show::quoted(role.words().first().unwrap_or(&role.name))
}
