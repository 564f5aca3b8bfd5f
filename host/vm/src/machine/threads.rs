//! Scratch's ordered list of threads.

use std::ops::{Index, IndexMut};

use super::{InstanceId, Waiting};
use crate::Cut;
use crate::budget::Budget;
use crate::bytecode::{Pc, Wake};
use crate::value::{List, Value};

/// Names one start of one script. It goes stale when the thread leaves the list or is restarted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle {
    pub(super) index: usize,
    /// Never 0 for a real thread.
    serial: u64,
}

impl Handle {
    const INDEX_BITS: u32 = 24;
    const SERIAL_BITS: u32 = 38;

    pub(crate) fn pack(self) -> Value {
        Value::opaque(self.serial << Self::INDEX_BITS | self.index as u64)
    }

    pub(super) fn unpack(value: &Value) -> Self {
        Self {
            index: (value.payload() % (1 << Self::INDEX_BITS)) as usize,
            serial: value.payload() >> Self::INDEX_BITS,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Status {
    #[default]
    Running,
    /// Until its timeout, sound or question is over.
    Parked,
    /// Until the next frame.
    Asleep,
    Done,
    Killed,
}

impl Status {
    pub(crate) fn is_alive(self) -> bool {
        !matches!(self, Self::Done | Self::Killed)
    }
}

/// Where a thread's next turn starts.
#[derive(Clone, Copy)]
pub(super) enum Resume {
    Start(Pc),
    /// For these two, the routine's window is on top of the stack.
    At(Pc),
    Wake(Wake),
}

pub(crate) struct Thread {
    serial: u64,
    /// `stop all` empties the list, but the rest of that pass still gets its turns.
    is_listed: bool,
    pub(crate) status: Status,
    pub(super) instance: InstanceId,
    pub(super) resume: Resume,
    pub(super) stopped_at: Pc,
    pub(super) in_warp: bool,
    pub(super) stack: List,
    pub(super) waiting: Option<Waiting>,
    /// It is parked for good, at a question for which there is no answer.
    pub(super) is_unanswered: bool,
}

#[derive(Default)]
pub(crate) struct Threads {
    all: Vec<Thread>,
    unused: Vec<usize>,
    /// Indices into `all`. The first `unlisted` are only here to finish the pass.
    pub(super) order: Vec<usize>,
    unlisted: usize,
    /// Where the pass ends, if `stop all` has cut it off from threads that start later.
    pub(super) pass_end: Option<usize>,
    /// Counts starts and kills.
    pub(super) changes: u64,
}

impl Threads {
    fn fresh(&mut self, instance: InstanceId, pc: Pc, mut stack: List) -> Thread {
        self.changes += 1;
        stack.clear();
        Thread {
            serial: 1 + self.changes % ((1 << Handle::SERIAL_BITS) - 1),
            is_listed: true,
            status: Status::Running,
            instance,
            resume: Resume::Start(pc),
            stopped_at: pc,
            in_warp: false,
            stack,
            waiting: None,
            is_unanswered: false,
        }
    }

    /// Adds a thread at the end of the list.
    pub(super) fn start(&mut self, instance: InstanceId, pc: Pc, budget: &mut Budget<'_>) -> Result<Handle, Cut> {
        let index = if let Some(index) = self.unused.pop() {
            self.restart(index, instance, pc);
            index
        } else if self.all.len() >> Handle::INDEX_BITS > 0 {
            return Err(Cut::Memory);
        } else {
            budget.hold(2 * size_of::<Thread>())?;
            let thread = self.fresh(instance, pc, List::default());
            self.all.push(thread);
            self.all.len() - 1
        };
        self.order.push(index);
        Ok(self.handle(index))
    }

    /// Puts a new thread in an old one's place.
    pub(super) fn restart(&mut self, index: usize, instance: InstanceId, pc: Pc) -> Handle {
        let stack = std::mem::take(&mut self.all[index].stack);
        self.all[index] = self.fresh(instance, pc, stack);
        self.handle(index)
    }

    pub(super) fn handle(&self, index: usize) -> Handle {
        Handle { index, serial: self.all[index].serial }
    }

    /// The thread, unless another has taken its place.
    pub(super) fn get_mut(&mut self, handle: Handle) -> Option<&mut Thread> {
        self.all.get_mut(handle.index).filter(|thread| thread.serial == handle.serial)
    }

    /// The thread's status, if it is in the list.
    pub(crate) fn status(&self, handle: Handle) -> Option<Status> {
        let thread = self.all.get(handle.index)?;
        (thread.serial == handle.serial && thread.is_listed).then_some(thread.status)
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    pub(super) fn alive(&self) -> impl Iterator<Item = &Thread> {
        self.alive_by_index().map(|(_, thread)| thread)
    }

    pub(super) fn alive_by_index(&self) -> impl Iterator<Item = (usize, &Thread)> {
        let listed = self.order[self.unlisted..].iter().map(|index| (*index, &self.all[*index]));
        listed.filter(|(_, thread)| thread.status.is_alive())
    }

    pub(super) fn is_any_listed(&self, packed_handles: &[Value]) -> bool {
        packed_handles.iter().any(|handle| self.status(Handle::unpack(handle)).is_some())
    }

    pub(crate) fn leave_unanswered(&mut self, handle: Handle) {
        if let Some(thread) = self.get_mut(handle) {
            thread.is_unanswered = true;
        }
    }

    pub(crate) fn unpark(&mut self, handle: Handle) {
        if let Some(thread) = self.get_mut(handle).filter(|thread| thread.status == Status::Parked) {
            thread.status = Status::Running;
        }
    }

    pub(crate) fn kill(&mut self, handle: Handle) {
        self.changes += 1;
        if let Some(thread) = self.get_mut(handle) {
            thread.status = Status::Killed;
        }
    }

    /// Kills the threads in the list whose instance is chosen, but for one.
    pub(crate) fn kill_all(&mut self, is_chosen: impl Fn(InstanceId) -> bool, except: Handle) {
        self.changes += 1;
        for &index in &self.order[self.unlisted..] {
            let thread = &mut self.all[index];
            if is_chosen(thread.instance) && thread.serial != except.serial {
                thread.status = Status::Killed;
            }
        }
    }

    pub(crate) fn empty_the_list(&mut self) {
        for &index in &self.order[self.unlisted..] {
            self.all[index].is_listed = false;
        }
        self.unlisted = self.order.len();
        self.pass_end.get_or_insert(self.unlisted);
    }

    /// Removes the threads with such a status, and those that `stop all` left.
    pub(super) fn remove(&mut self, should_go: impl Fn(Status) -> bool) {
        (self.unlisted, self.pass_end) = (0, None);
        self.order.retain(|&index| {
            let thread = &mut self.all[index];
            thread.is_listed &= !should_go(thread.status);
            if !thread.is_listed {
                thread.stack.clear();
                thread.waiting = None;
                self.unused.push(index);
            }
            thread.is_listed
        });
    }
}

impl Index<usize> for Threads {
    type Output = Thread;

    fn index(&self, index: usize) -> &Thread {
        &self.all[index]
    }
}

impl IndexMut<usize> for Threads {
    fn index_mut(&mut self, index: usize) -> &mut Thread {
        &mut self.all[index]
    }
}
