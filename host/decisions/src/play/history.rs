//! What the steps of a game remember: the last frames, the marks, and when each sound and message came.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use greenflag_vm::{ActorId, LiveRun};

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
    pub followed: Followed,
}

pub(super) struct History<'a> {
    pub needs: &'a Needs,
    pub assignment: &'a Assignment,
    /// The last three moments, the latest first.
    pub moments: [Rc<Moment>; 3],
    pub marks: BTreeMap<Arc<str>, Focus>,
    /// The last frame in which each was started, by target and index.
    pub sounds: BTreeMap<(usize, usize), u64>,
    /// The last frame in which each was sent.
    pub messages: BTreeMap<&'a str, u64>,
}

impl<'a> History<'a> {
    pub(super) fn new(needs: &'a Needs, assignment: &'a Assignment) -> Self {
        let (marks, sounds, messages) = Default::default();
        Self { needs, assignment, moments: Default::default(), marks, sounds, messages }
    }

    pub(super) fn now(&self) -> &Rc<Moment> {
        &self.moments[0]
    }

    /// After a frame. Returns the steps that this counts as.
    pub(super) fn add_frame(&mut self, run: &LiveRun<'_>, followed: &Followed) -> usize {
        let now = Rc::new(Moment::of(run, self.needs, self.assignment, self.now(), followed));
        self.sounds.extend(run.sounds().map(|sound| (sound, now.frame)));
        let sent = self.needs.messages.iter().filter(|message| run.has_broadcast(message));
        self.messages.extend(sent.map(|message| (message.as_str(), now.frame)));
        self.moments.rotate_right(1);
        self.moments[0] = now;
        self.now().steps() + self.needs.messages.len()
    }

    /// After the test has changed the game itself, which must not count as a change that the project made.
    pub(super) fn restart(&mut self, run: &LiveRun<'_>, followed: &Followed) -> usize {
        let now = Moment::of(run, self.needs, self.assignment, self.now(), followed);
        self.moments.fill(Rc::new(now));
        self.now().steps()
    }
}
