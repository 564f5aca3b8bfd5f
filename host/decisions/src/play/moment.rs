//! What a test needs to know of its game at the end of one frame.

use std::rc::Rc;
use std::sync::Arc;

use greenflag_vm::{ActorId, LiveRun, Look, SayingKind};

use super::Assignment;
use super::history::Followed;
use super::pen_path::PenPath;
use super::role_search::Id;
use crate::Value;
use crate::game::{Needs, Role};

/// The steps that copying one sprite or one item counts as.
const COPY_STEPS: usize = 100;

#[derive(Default)]
pub(super) struct Moment {
    pub frame: u64,
    /// The stage and the sprites that have a role, ordered by target, with each original before its clones.
    pub members: Vec<Member>,
    /// The value of each role's variable, or the first items and the length of its list.
    pub data: Vec<(Role, Value, usize)>,
    /// The frame since which no script has run.
    pub stopped_since: Option<u64>,
    script_changes: u64,
    pub question: Option<Arc<str>>,
    pub pen_lines: usize,
    /// It is empty unless a step reads it.
    pub pen_path: PenPath,
    pub pointer: [f64; 2],
}

/// A sprite or a clone.
#[derive(Clone)]
pub(super) struct Member {
    pub id: ActorId,
    pub look: Look,
    /// Where it was a frame earlier, or where the test has put it since.
    pub came_from: [f64; 2],
    pub layer: usize,
    pub bubble: Option<(SayingKind, Arc<str>)>,
    /// A bit for each of [`Needs::contacts`].
    pub touched: u64,
    pub is_deleted: bool,
    /// By the number in [`Needs::own_variables`].
    pub variables: Vec<(usize, Value)>,
    /// How it was when it was first seen. That stands in for the moments before it was made.
    first: Option<Rc<Member>>,
}

impl Member {
    /// A sprite that hides as soon as it touches something was still there in that frame.
    pub(super) fn is_present(&self) -> bool {
        self.look.visible || self.touched != 0
    }

    pub(super) fn position(&self) -> [f64; 2] {
        [self.look.x, self.look.y]
    }

    fn key(&self) -> (usize, ActorId) {
        (self.look.target, self.id)
    }
}

impl Moment {
    pub(super) fn of(
        run: &LiveRun<'_>,
        needs: &Needs,
        assignment: &Assignment,
        previous: &Self,
        followed: &Followed,
    ) -> Self {
        let needs_all = needs.roles.iter().any(Role::is_everyone);
        let is_needed = |target| target == 0 || needs_all || assignment.targets.contains(&target);
        let mut members = Vec::new();
        for actor in run.actors().filter(|actor| is_needed(actor.look.target)) {
            let own = assignment.own_variables.iter().enumerate().filter(|(_, id)| id.owner == actor.look.target);
            let mut member = Member {
                id: actor.id,
                look: actor.look,
                came_from: [actor.look.x, actor.look.y],
                layer: actor.layer,
                bubble: actor.bubble.map(|(kind, text)| (kind, text.into())),
                touched: actor.touched,
                is_deleted: actor.is_deleted,
                variables: own.map(|(number, id)| (number, run.variable(*id, Some(actor.id)).into())).collect(),
                first: None,
            };
            let earlier = previous.find(&member);
            if let Some(earlier) = earlier.filter(|_| previous.frame < run.frame()) {
                member.came_from = earlier.position();
            }
            if let Some(earlier) = earlier.filter(|_| member.is_deleted) {
                member.variables.clone_from(&earlier.variables);
            }
            member.first = earlier.map_or_else(|| Some(Rc::new(member.clone())), |earlier| earlier.first.clone());
            members.push(member);
        }
        // A clone that the steps are about stays readable after it is deleted.
        for gone in previous.members.iter().filter(|member| followed.values().any(|id| *id == member.id)) {
            if members.iter().all(|member| member.id != gone.id) {
                let look = Look { visible: false, ..gone.look };
                members.push(Member {
                    look,
                    came_from: gone.position(),
                    bubble: None,
                    touched: 0,
                    is_deleted: true,
                    ..gone.clone()
                });
            }
        }
        members.sort_unstable_by_key(Member::key);

        let data = assignment.holders.iter().filter_map(|(role, holder)| match holder.id {
            Id::Data(id) if id.is_list => {
                let (length, items) = run.list(id);
                Some((
                    role.clone(),
                    Value::array(items.take(if needs.list_items.contains(role) { length } else { 0 })),
                    length,
                ))
            }
            Id::Data(id) => Some((role.clone(), run.variable(id, None).into(), 0)),
            Id::Target(_) => None,
        });
        Self {
            frame: run.frame(),
            members,
            data: data.collect(),
            stopped_since: run.is_stopped().then(|| {
                previous
                    .stopped_since
                    .filter(|_| previous.script_changes == run.script_changes())
                    .unwrap_or(run.frame())
            }),
            script_changes: run.script_changes(),
            question: run.question().map(Arc::from),
            pen_lines: run.pen_lines().len(),
            pen_path: if needs.reads_pen_path { PenPath::of(run.pen_lines()) } else { PenPath::default() },
            pointer: run.pointer(),
        }
    }

    /// What making it counts as.
    pub(super) fn steps(&self) -> usize {
        let bytes = |value: &Value| if let Value::Text(text) = value { text.len() } else { 0 };
        let values = self.data.iter().flat_map(|(_, value, _)| std::iter::once(value).chain(value.items()));
        let bubbles = self.members.iter().filter_map(|member| member.bubble.as_ref()).map(|(_, text)| text);
        let text_bytes = bubbles.chain(&self.question).map(|text| text.len()).sum::<usize>();
        self.members.iter().map(|member| COPY_STEPS * (1 + member.variables.len())).sum::<usize>()
            + text_bytes / 8
            + values.map(|value| COPY_STEPS + bytes(value) / 8).sum::<usize>()
    }

    /// The value of a role's variable, or the items and the length of its list.
    pub(super) fn data_of(&self, role: &Role) -> (Value, usize) {
        let found = self.data.iter().find(|(other, ..)| other == role);
        found.map_or_else(|| ("".into(), 0), |(_, value, length)| (value.clone(), *length))
    }

    /// The original and the clones of that target, or of every one.
    pub(super) fn of_target(&self, target: Option<usize>) -> &[Member] {
        let Some(target) = target else { return &self.members };
        let start = self.members.partition_point(|member| member.look.target < target);
        &self.members[start..self.members.partition_point(|member| member.look.target <= target)]
    }

    /// The same sprite or clone, if it was there.
    pub(super) fn find(&self, member: &Member) -> Option<&Member> {
        self.members.binary_search_by_key(&member.key(), Member::key).ok().map(|place| &self.members[place])
    }

    pub(super) fn find_or_first<'m>(&'m self, member: &'m Member) -> &'m Member {
        self.find(member).or(member.first.as_deref()).unwrap_or(member)
    }
}
