//! Where threads are, and which block is to blame for a run that was cut short.

use std::cmp::Reverse;

use greenflag_project::BlockId;

use super::calls::callers;
use super::threads::{Resume, Thread};
use super::{Handle, Machine};
use crate::Cut;
use crate::bytecode::{Loop, Pc};
use crate::value::Value;

impl Machine<'_> {
    /// The block to show to someone whose run was cut short.
    pub(super) fn culprit(&self, cut: Cut) -> Option<BlockId> {
        let block_at = |pc: Pc| self.program.code.places[pc as usize].block;
        let is_in_turn = self.thread != Handle::default();
        match cut {
            Cut::Costume => None,
            Cut::NeedsAnswer if !is_in_turn => self.world.asking_at().map(block_at),
            Cut::NeedsAnswer | Cut::ForbiddenRandom | Cut::Memory => is_in_turn.then(|| block_at(self.stopped_at)),
            Cut::Endless | Cut::Steps | Cut::Frames | Cut::Interrupted => {
                // A thread that only waits for others is not the one at fault.
                let running = is_in_turn.then_some((self.stopped_at, &*self.stack));
                let others = self.threads.alive().map(|thread| (thread.stopped_at, self.calls_of(thread)));
                let places: Vec<_> = running.into_iter().chain(others).collect();
                let likeliest =
                    |(pc, stack): &(Pc, &[Value])| self.loops_around(*pc, stack).min_by_key(|it| Reverse(it.kind));
                let endless = places.iter().filter_map(likeliest).min_by_key(|it| Reverse(it.kind));
                let call = || places.iter().find_map(|(_, stack)| callers(&self.program.code, stack).next());
                let waiting = || places.last().map(|(pc, _)| *pc);
                endless.map(|it| it.block).or_else(|| call().map(|site| site.pc).or_else(waiting).map(block_at))
            }
        }
    }

    /// A waiting thread's stack without the window on top.
    pub(super) fn calls_of<'t>(&self, thread: &'t Thread) -> &'t [Value] {
        let pc = match thread.resume {
            Resume::Start(_) => return &[],
            Resume::At(pc) => pc,
            Resume::Wake(_) => thread.stopped_at,
        };
        &thread.stack[..thread.stack.len().saturating_sub(self.window_at(pc).len())]
    }

    /// Innermost first, through the nearest few calls.
    pub(super) fn loops_around(&self, pc: Pc, stack: &[Value]) -> impl Iterator<Item = Loop> {
        const NEAREST_CALLS: usize = 32;
        let code = &self.program.code;
        let places = std::iter::once(pc).chain(callers(code, stack).take(NEAREST_CALLS).map(|site| site.pc));
        places.flat_map(|pc| code.loops_around(pc))
    }
}
