//! Where threads are, for the analyses that look ahead from there.

use super::calls::callers;
use super::threads::{Resume, Thread};
use super::{Machine, Waiting};
use crate::bytecode::{CallSite, Pc, Slot};
use crate::value::Value;

/// A thread between two frames.
pub(crate) struct ThreadPlace<'a> {
    pub(super) index: usize,
    /// The instruction that it goes on with.
    pub(crate) next: Pc,
    /// The calls that it is in, innermost first. A call that repeats is listed once.
    pub(crate) calls: Vec<&'a CallSite>,
    /// Whether it waits for a condition or for other scripts, rather than for time to pass.
    pub(super) waits_for_others: bool,
    pub(super) is_gliding: bool,
}

impl ThreadPlace<'_> {
    /// Where it goes on, and where it goes on after each return.
    pub(super) fn continuations(&self) -> impl Iterator<Item = Pc> {
        std::iter::once(self.next).chain(self.calls.iter().map(|site| site.pc + 1))
    }

    /// An instruction of the script that it began with.
    pub(super) fn in_script(&self) -> Pc {
        self.calls.last().map_or(self.next, |site| site.pc)
    }
}

impl Thread {
    pub(super) fn next(&self) -> Pc {
        match self.resume {
            Resume::Start(pc) | Resume::At(pc) => pc,
            Resume::Wake(_) => self.stopped_at + 1,
        }
    }
}

impl<'a> Machine<'a> {
    /// Leaves out the threads whose question will never be answered.
    pub(super) fn thread_places(&self) -> Vec<ThreadPlace<'a>> {
        let code = &self.program.code;
        let place = |(index, thread): (usize, &Thread)| {
            let mut calls = Vec::<&CallSite>::new();
            for site in callers(code, self.calls_of(thread)) {
                calls.extend(calls.last().is_none_or(|last| last.pc != site.pc).then_some(site));
            }
            let waits_for_others = match &thread.waiting {
                Some(Waiting::Threads(threads)) => self.threads.is_any_listed(threads),
                _ => matches!(thread.resume, Resume::At(_)) && code.is_wait_until(thread.stopped_at),
            };
            let is_gliding = matches!(thread.waiting, Some(Waiting::Glide(_)));
            ThreadPlace { index, next: thread.next(), calls, waits_for_others, is_gliding }
        };
        self.threads.alive_by_index().filter(|(_, thread)| !thread.is_unanswered).map(place).collect()
    }

    /// Visits the parameters and loop counters on a thread's stack.
    pub(crate) fn visit_saved_slots(&self, place: &ThreadPlace<'_>, mut visit: impl FnMut(Slot, &Value)) {
        let thread = &self.threads[place.index];
        let mut below = self.calls_of(thread);
        let top = if let Resume::At(pc) = thread.resume { pc } else { thread.stopped_at };
        self.window_at(top).zip(&thread.stack[below.len()..]).for_each(|(slot, value)| visit(slot, value));
        for site in callers(&self.program.code, below) {
            let saved;
            (below, saved) = below[..below.len() - 1].split_at(below.len() - 1 - site.saved.len());
            site.saved.clone().zip(saved).for_each(|(slot, value)| visit(slot, value));
        }
    }
}
