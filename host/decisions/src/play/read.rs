//! Gives the values that a game's conditions read, and says which sprites and clones a role stands for.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use greenflag_project::{ChangeKind, Project, Target, changes};
use greenflag_vm::{ActorId, FRAMES_A_SECOND, SayingKind};

use super::history::{Focus, Followed, History};
use super::moment::{Member, Moment};
use super::role_search::small;
use crate::eval::Context;
use crate::game::{Aspect, ForRole, Form, Place, Reading, Role, Since, Subject, Which, loosely};
use crate::{Problem, Value};

/// How far a sprite may point past what it is facing, in degrees.
const FACING_TOLERANCE: f64 = 10.0;

/// Which moment a condition takes for the present one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum When {
    Now,
    FrameBefore,
}

/// What is known of a project's blocks, by the address of the subject that asked.
pub(super) type BlockFacts = RefCell<HashMap<*const Subject, Value>>;

/// A game as one evaluation of a condition sees it.
pub(crate) struct Reader<'a> {
    history: &'a History<'a>,
    focus: &'a Focus,
    project: &'a Project,
    starter: Option<&'a Project>,
    block_facts: &'a BlockFacts,
    pub when: When,
    /// The sprite or clone that each enclosing `for-role` is at.
    pub current: Vec<(Role, ActorId)>,
    /// Those that have fulfilled a `for-role`.
    pub picked: Vec<(Role, ActorId)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        history: &'a History<'a>,
        focus: &'a Focus,
        context: &Context<'a>,
        block_facts: &'a BlockFacts,
    ) -> Self {
        let Context { project, starter, .. } = *context;
        Self { history, focus, project, starter, block_facts, when: When::Now, current: Vec::new(), picked: Vec::new() }
    }

    fn now(&self) -> &'a Moment {
        &self.history.moments[usize::from(self.when == When::FrameBefore)]
    }

    fn previous(&self) -> &'a Moment {
        &self.history.moments[usize::from(self.when == When::FrameBefore) + 1]
    }

    fn all_of(&self, role: &Role, moment: &'a Moment) -> &'a [Member] {
        moment.of_target(self.history.assignment.target(role))
    }

    /// Those that the node's criterion is checked for, the newest first.
    pub(crate) fn members(&self, node: &ForRole) -> Vec<ActorId> {
        let followed = self.focus.followed.get(&node.role).filter(|_| node.stays_with_one);
        let may_be_hidden = node.visible.is_some_and(|visible| !visible || self.focus.keeps_hidden_clone);
        let mut members = meant(self.all_of(&node.role, self.now()), node.which, followed, may_be_hidden);
        if node.which == Which::Every && node.reads_changes {
            // Nobody sees a change between two that are shown. But a role that is never shown must not pass for that.
            let was_there = self.all_of(&node.role, &self.focus.baseline).iter().any(Member::is_present);
            let counts_hidden = !was_there || node.visible.is_some();
            members.retain(|member| {
                let was_shown = self.previous().find(member).is_some_and(|earlier| earlier.look.visible);
                was_shown || counts_hidden && !member.is_present()
            });
        }
        if node.role.is_everyone() {
            // A failure then quotes what was said, and not the silence of another sprite.
            members.sort_by_key(|member| member.bubble.is_none());
        }
        members.into_iter().map(|member| member.id).collect()
    }

    pub(crate) fn is_there(&self, role: &Role, actor: ActorId) -> bool {
        self.all_of(role, self.now()).binary_search_by_key(&actor, |member| member.id).is_ok()
    }

    pub(super) fn member(&self, role: &Role) -> Option<&'a Member> {
        let all = self.all_of(role, self.now());
        match self.current.iter().rfind(|(other, _)| other == role) {
            Some((_, id)) if role.is_everyone() => all.iter().find(|member| member.id == *id),
            Some((_, id)) => all.binary_search_by_key(id, |member| member.id).ok().map(|place| &all[place]),
            None => usual(role, all, &self.focus.followed).first().copied(),
        }
    }

    /// All that the role stands for, whichever an earlier step has picked.
    pub(super) fn all_meant(&self, role: &Role) -> Vec<&'a Member> {
        usual(role, self.all_of(role, self.now()), &Followed::new())
    }

    /// Of those that the role stands for, the one nearest to a sprite.
    pub(super) fn nearest(&self, role: &Role, to: &Member) -> Option<&'a Member> {
        let others = usual(role, self.all_of(role, self.now()), &self.focus.followed)
            .into_iter()
            .filter(|other| other.id != to.id);
        others.min_by(|one, other| {
            distance(one.position(), to.position()).total_cmp(&distance(other.position(), to.position()))
        })
    }

    /// Also returns the work that it took.
    pub(crate) fn read(&self, Reading { subject, form }: &Reading) -> Result<(Value, usize), Problem> {
        if let Subject::Blocks(..) | Subject::Changes { .. } = subject {
            return self.read_blocks(subject);
        }
        let sprite = if let Subject::Sprite(role, _) = subject { Some(role) } else { None };
        let member = sprite.and_then(|role| self.member(role));
        let at = |moment| self.value(subject, member, moment);
        let marked = |name: &Arc<str>| self.history.marks.get(name).unwrap_or(self.focus);
        let earlier = |since: &Since| match since {
            Since::PreviousFrame => self.previous(),
            Since::Baseline => &self.focus.baseline,
            Since::Mark(name) => &marked(name).baseline,
        };
        let value = match form {
            Form::Value => at(self.now()),
            Form::Lowercase => loosely(&at(self.now()).text().unwrap_or_default()).into(),
            Form::At(mark) => {
                // The role may have stood for another clone then.
                let Focus { baseline: then, followed, .. } = marked(mark);
                let member = sprite.and_then(|role| usual(role, self.all_of(role, then), followed).first().copied());
                self.value(subject, member, then)
            }
            Form::Difference(since) => difference(subject, &at(earlier(since)), &at(self.now())).into(),
            Form::Changed(since) => (!is_same(&at(earlier(since)), &at(self.now()))).into(),
        };
        let work = match subject {
            Subject::ListContains(role, _) => self.now().data_of(role).0.items().len(),
            Subject::Sprite(
                _,
                Aspect::Clones | Aspect::Count | Aspect::Distance(_) | Aspect::Approach(_) | Aspect::Facing(_),
            ) => self.now().members.len(),
            Subject::Sound(..) => self.history.sounds.len(),
            Subject::Broadcast { .. } => self.history.broadcasts.len(),
            Subject::PenPath(corners) => corners.len(),
            _ => 0,
        };
        Ok((value, work * 64))
    }

    fn value(&self, subject: &Subject, member: Option<&Member>, moment: &'a Moment) -> Value {
        let is_recent = |frame: &u64| (self.focus.events_after + 1..=moment.frame).contains(frame);
        match subject {
            Subject::Sprite(role, aspect) => {
                member.map_or_else(|| "".into(), |it| self.aspect(role, aspect, moment.find_or_first(it), moment))
            }
            Subject::Variable(role) | Subject::ListItems(role) => moment.data_of(role).0,
            Subject::ListLength(role) => moment.data_of(role).1.into(),
            Subject::ListContains(role, item) => {
                let item = Value::from(item.as_str());
                moment.data_of(role).0.items().iter().any(|other| is_same(other, &item)).into()
            }
            Subject::Stopped => moment.stopped_since.is_some().into(),
            Subject::Seconds => {
                (moment.frame.saturating_sub(self.history.started_at) as f64 / FRAMES_A_SECOND as f64).into()
            }
            Subject::Backdrop => moment.members.first().map_or("", |stage| self.costume(stage)).into(),
            Subject::PenLines => moment.pen_lines.into(),
            Subject::IsAsking => moment.question.is_some().into(),
            Subject::Question => Value::Text(moment.question.clone().unwrap_or_default()),
            Subject::Sound(role, name) => {
                let owner = role.as_ref().and_then(|role| self.history.assignment.target(role));
                let is_named = |target: &Target, index: usize| {
                    name.as_ref().is_none_or(|name| small(name) == small(&target.sounds[index].name))
                };
                let mut started = self.history.sounds.iter().filter(|(_, frame)| is_recent(frame));
                started
                    .any(|(&(target, index), _)| {
                        owner.is_none_or(|owner| owner == target) && is_named(&self.project.targets()[target], index)
                    })
                    .into()
            }
            Subject::Broadcast { sender, message, is_awaited } => {
                let sender = sender.as_ref().and_then(|role| self.history.assignment.target(role));
                let message = message.as_ref().map(|name| self.history.messages.get(name.as_str()));
                let mut sent = self.history.broadcasts.iter().filter(|(_, frame)| is_recent(frame));
                let is_sent = sent.any(|(it, _)| {
                    sender.is_none_or(|sender| sender == it.sender)
                        && message.is_none_or(|message| message == Some(&it.message))
                        && (it.is_awaited || !is_awaited)
                });
                is_sent.into()
            }
            Subject::PenPath(corners) => moment.pen_path.difference_from(corners),
            Subject::Blocks(..) | Subject::Changes { .. } => "".into(),
        }
    }

    fn aspect(&self, role: &Role, aspect: &Aspect, member: &Member, moment: &'a Moment) -> Value {
        let look = &member.look;
        let bubble = |wanted: Option<SayingKind>| {
            let shown = member.bubble.clone().filter(|(kind, _)| wanted.is_none_or(|wanted| wanted == *kind));
            Value::Text(shown.map(|(_, text)| text).unwrap_or_default())
        };
        let point = |place: &Place| match place {
            Place::Role(other) => {
                self.nearest(other, member).map_or(member.position(), |it| moment.find_or_first(it).position())
            }
            Place::Point(point) => *point,
            Place::Pointer | Place::Edge | Place::Color(_) => moment.pointer,
        };
        match aspect {
            Aspect::X => look.x.into(),
            Aspect::Y => look.y.into(),
            Aspect::Position => Value::array(member.position()),
            Aspect::Direction => look.direction.into(),
            Aspect::Size => look.size.into(),
            Aspect::Visible => look.visible.into(),
            Aspect::Costume => self.costume(member).into(),
            Aspect::CostumeNumber => (look.costume + 1).into(),
            Aspect::Layer => member.layer.into(),
            Aspect::Bubble => bubble(None),
            Aspect::Says => bubble(Some(SayingKind::Say)),
            Aspect::Thinks => bubble(Some(SayingKind::Think)),
            Aspect::Clones => self.all_of(role, moment).iter().skip(1).filter(|it| !it.is_deleted).count().into(),
            Aspect::Count => self.all_of(role, moment).iter().filter(|it| it.look.visible).count().into(),
            Aspect::Effect(effect) => look.effects[*effect as usize].into(),
            Aspect::Touching(_, number) => (member.touched >> number & 1 == 1).into(),
            Aspect::Speed => distance(member.came_from, member.position()).into(),
            Aspect::Approach(place) => {
                (distance(member.came_from, point(place)) - distance(member.position(), point(place))).into()
            }
            Aspect::Distance(place) => distance(member.position(), point(place)).into(),
            Aspect::Facing(place) => {
                let (point, [x, y]) = (point(place), member.position());
                let wanted = libm::atan2(point[0] - x, point[1] - y).to_degrees();
                (distance(point, [x, y]) < 1.0 || turn(look.direction, wanted).abs() <= FACING_TOLERANCE).into()
            }
            Aspect::OwnVariable(_, number) => member
                .variables
                .iter()
                .find(|(other, _)| other == number)
                .map_or_else(|| "".into(), |(_, value)| value.clone()),
        }
    }

    fn costume(&self, member: &Member) -> &'a str {
        &self.project.targets()[member.look.target].costumes[member.look.costume].name
    }

    /// Blocks don't change while a game runs, so they are searched once.
    fn read_blocks(&self, subject: &Subject) -> Result<(Value, usize), Problem> {
        const BLOCK_WORK: usize = 256;
        let address = std::ptr::from_ref(subject);
        if let Some(known) = self.block_facts.borrow().get(&address) {
            return Ok((known.clone(), 0));
        }
        let (assignment, targets) = (self.history.assignment, self.project.targets());
        let value: Value = match subject {
            Subject::Blocks(role, pattern) => match role.as_ref().and_then(|role| assignment.target(role)) {
                Some(target) => pattern.is_in(&targets[target]).into(),
                None => targets.iter().any(|target| pattern.is_in(target)).into(),
            },
            Subject::Changes { roles, names } => {
                let has_role = |role: &Role, name: &str| {
                    role.fits(&small(name)) || assignment.holder(role).is_some_and(|it| it.name == name)
                };
                let is_free = |name: &str| {
                    names.iter().any(|it| small(it) == small(name)) || roles.iter().any(|role| has_role(role, name))
                };
                let first = changes(self.starter.ok_or(Problem::NoStarter)?, self.project)
                    .into_iter()
                    .find(|it| !is_free(&it.target));
                Value::array(first.iter().flat_map(|change| described(&change.target, &change.kind)))
            }
            _ => "".into(),
        };
        self.block_facts.borrow_mut().insert(address, value.clone());
        Ok((value, self.project.block_ids() * BLOCK_WORK))
    }
}

/// Those of a sprite and its clones that are meant, the newest first.
fn meant<'m>(all: &'m [Member], which: Which, followed: Option<&ActorId>, may_be_hidden: bool) -> Vec<&'m Member> {
    let mut present = all.iter().rev().filter(|member| member.is_present()).peekable();
    let followed = followed.and_then(|id| all.iter().find(|member| member.id == *id));
    let is_hidden = present.peek().is_none();
    let one = match (which, followed) {
        (Which::Original, _) => all.first(),
        (Which::Newest, _) => all.iter().rfind(|member| !member.is_deleted || member.touched != 0),
        (_, Some(member)) if member.is_present() || may_be_hidden || is_hidden => followed,
        _ if is_hidden => all.first(),
        _ => return present.collect(),
    };
    Vec::from_iter(one)
}

/// Those that a role stands for where nothing says which.
fn usual<'m>(role: &Role, all: &'m [Member], followed: &Followed) -> Vec<&'m Member> {
    meant(all, role.which.unwrap_or(Which::Any), followed.get(role), false)
}

/// The items of [`Subject::Changes`].
fn described<'c>(target: &'c str, kind: &'c ChangeKind) -> [&'c str; 3] {
    match kind {
        ChangeKind::SpriteAdded => ["sprite-added", target, ""],
        ChangeKind::SpriteRemoved => ["sprite-removed", target, ""],
        ChangeKind::ScriptAdded(line) => ["script-added", target, line],
        ChangeKind::ScriptRemoved(line) => ["script-removed", target, line],
        ChangeKind::ScriptChanged(line) => ["script-changed", target, line],
        ChangeKind::CostumesChanged => ["costumes-changed", target, ""],
        ChangeKind::SoundsChanged => ["sounds-changed", target, ""],
    }
}

/// A text that is no number counts as 0, as it does in Scratch.
fn difference(subject: &Subject, before: &Value, after: &Value) -> f64 {
    let number = |value: &Value| value.number().unwrap_or(0.0);
    match (subject, before.items(), after.items()) {
        (Subject::Sprite(_, Aspect::Position), [x0, y0], [x1, y1]) => {
            distance([x0, y0].map(number), [x1, y1].map(number))
        }
        (Subject::Sprite(_, Aspect::Direction), ..) => turn(number(before), number(after)),
        _ => number(after) - number(before),
    }
}

/// As Scratch's `=` compares.
fn is_same(one: &Value, other: &Value) -> bool {
    if let Some(other) = other.number()
        && let Some(one) = one.number()
    {
        return crate::noise::are_same(one, other);
    }
    match one.text().zip(other.text()) {
        Some((one, other)) if one.is_ascii() && other.is_ascii() => one.eq_ignore_ascii_case(&other),
        Some((one, other)) => one.to_lowercase() == other.to_lowercase(),
        None => {
            one.items().len() == other.items().len()
                && one.items().iter().zip(other.items()).all(|(one, other)| is_same(one, other))
        }
    }
}

pub(super) fn distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    libm::hypot(to[0] - from[0], to[1] - from[1])
}

/// The shorter turn from one direction to another. A turn to the right is above 0.
fn turn(from: f64, to: f64) -> f64 {
    180.0 - (from - to + 180.0).rem_euclid(360.0)
}
