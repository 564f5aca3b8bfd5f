//! What the steps of a game remember: the last frames, the marks, and when each sound and message came.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use greenflag_vm::{ActorId, Broadcast, LiveRun, MessageId};

use super::Assignment;
use super::moment::Moment;
use crate::game::{Needs, Role};

/// For each role, the sprite or clone that an `until` has picked.
pub(super) type Followed = BTreeMap<Role, ActorId>;

/// What a condition is about.
#[derive(Clone, Default)]
pub(super) struct Focus {
    /// Changes are counted from here.
    pub baseline: Rc<Moment>,
    /// Sounds and broadcasts count from the frame after this one. At the start that is before the baseline.
    pub events_after: u64,
    pub followed: Followed,
    /// Whether the condition has to stay true, so that no other clone can take the place of one that hides.
    pub keeps_hidden_clone: bool,
}

impl Focus {
    /// A hidden original only stands in for clones that are yet to come, so nothing stays with it.
    pub(super) fn follow(&mut self, picked: impl IntoIterator<Item = (Role, ActorId)>, now: &Moment) {
        let is_present = |id| now.members.iter().any(|member| member.id == id && member.is_present());
        self.followed.extend(picked.into_iter().filter(|(_, id)| is_present(*id)));
    }

    pub(super) fn count_from(&mut self, moment: &Rc<Moment>) {
        (self.baseline, self.events_after) = (Rc::clone(moment), moment.frame);
    }
}

pub(super) struct History<'a> {
    pub needs: &'a Needs,
    pub assignment: &'a Assignment,
    /// The last three moments, the latest first.
    pub moments: [Rc<Moment>; 3],
    /// How many frames were played before the project was first started.
    pub started_at: u64,
    pub marks: BTreeMap<Arc<str>, Focus>,
    /// The last frame in which each was started, by target and index.
    pub sounds: BTreeMap<(usize, usize), u64>,
    /// The last frame in which each was sent.
    pub broadcasts: BTreeMap<Broadcast, u64>,
    /// Those of the test's messages that the project has.
    pub messages: BTreeMap<&'a str, MessageId>,
}

impl<'a> History<'a> {
    pub(super) fn new(needs: &'a Needs, assignment: &'a Assignment, run: &LiveRun<'_>) -> Self {
        let (marks, sounds, broadcasts) = Default::default();
        let messages = needs.messages.iter().filter_map(|name| Some((name.as_str(), run.message(name)?))).collect();
        Self { needs, assignment, moments: Default::default(), started_at: 0, marks, sounds, broadcasts, messages }
    }

    pub(super) fn now(&self) -> &Rc<Moment> {
        &self.moments[0]
    }

    /// After a frame. Returns the steps that this counts as.
    pub(super) fn add_frame(&mut self, run: &LiveRun<'_>, followed: &Followed) -> usize {
        let now = Rc::new(Moment::of(run, self.needs, self.assignment, self.now(), followed));
        self.sounds.extend(run.sounds().map(|sound| (sound, now.frame)));
        self.broadcasts.extend(run.broadcasts().map(|broadcast| (broadcast, now.frame)));
        self.moments.rotate_right(1);
        self.moments[0] = now;
        self.steps()
    }

    /// After the test has changed the game itself, which must not count as a change that the project made.
    pub(super) fn restart(&mut self, run: &LiveRun<'_>, followed: &Followed) -> usize {
        let now = Moment::of(run, self.needs, self.assignment, self.now(), followed);
        self.moments.fill(Rc::new(now));
        self.steps()
    }

    fn steps(&self) -> usize {
        const STEPS_PER_PEN_LINE: usize = 20;
        self.now().steps() + if self.needs.reads_pen_path { STEPS_PER_PEN_LINE * self.now().pen_lines } else { 0 }
    }
}
