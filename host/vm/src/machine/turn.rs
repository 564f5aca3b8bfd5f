//! One thread's turn, and the blocks that it may wait in.

use super::threads::{Resume, Status};
use super::{Handle, Machine, Stop};
use crate::Cut;
use crate::blocks::Glide;
use crate::budget::Solo;
use crate::bytecode::{Pc, Wake};
use crate::value::List;

const TURN_STEPS: usize = 60;

/// What a block waits for. It looks again at each of its thread's turns.
pub(crate) enum Waiting {
    Time {
        since: u64,
        milliseconds: f64,
    },
    Glide(Glide),
    /// For all of these packed handles to leave the list. As a `List` they count as the run's memory.
    Threads(List),
}

/// How a look at a [`Waiting`] turned out.
#[derive(Clone, Copy)]
pub(crate) enum Poll {
    Over,
    /// Not over, but something changed.
    Advanced,
    Unchanged,
    /// Nothing can change in this frame.
    Asleep,
}

pub(super) struct Turn {
    /// The status that it ended with, even if a restart has replaced the thread.
    pub(super) status: Status,
    pub(super) activity: Activity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Activity {
    /// It still waits for the clock or for other threads, whatever those do to variables and sprites.
    Waiting,
    /// It changed nothing, but another thread could make it.
    Idle,
    Busy,
}

impl Machine<'_> {
    pub(super) fn turn(&mut self, index: usize, solo: Option<Solo>) -> Result<Turn, Cut> {
        self.thread = self.threads.handle(index);
        let thread = &mut self.threads[index];
        std::mem::swap(&mut self.stack, &mut thread.stack);
        (self.me, self.stopped_at, self.waiting) = (thread.instance, thread.stopped_at, thread.waiting.take());
        let resume = thread.resume;
        self.budget.start_turn(thread.in_warp, solo);
        let swap_steps = self.make_resident(self.me);
        let pc = match resume {
            Resume::Start(pc) => pc,
            Resume::At(pc) => {
                self.restore(self.window_at(pc));
                pc
            }
            Resume::Wake(wake) => {
                self.restore(self.window_at(self.stopped_at));
                self.wake(wake)
            }
        };
        self.budget.charge(TURN_STEPS + swap_steps)?;

        let (turn, resume) = self.play(pc)?;
        let last = if let (Resume::At(pc), true) = (resume, turn.status.is_alive()) { pc } else { self.stopped_at };
        if turn.status.is_alive() {
            let window = self.window_at(last);
            self.budget.charge(2 * window.len())?;
            self.budget.make_room(&mut self.stack, window.len())?;
            self.save(window);
        }
        self.release_parameters(self.program.code.routine_at(last));
        if let Some(thread) = self.threads.get_mut(self.thread).filter(|thread| thread.status.is_alive()) {
            std::mem::swap(&mut self.stack, &mut thread.stack);
            (thread.status, thread.resume, thread.stopped_at) = (turn.status, resume, self.stopped_at);
            (thread.in_warp, thread.waiting) = (self.budget.in_warp(), self.waiting.take());
        }
        self.stack.clear();
        self.thread = Handle::default();
        self.free_deleted_clones();
        Ok(turn)
    }

    pub(super) fn window_at(&self, pc: Pc) -> std::ops::Range<u32> {
        self.program.code.window_at(pc)
    }

    /// Runs the thread until its turn is over. In warp, a wait is looked at again and again.
    fn play(&mut self, mut pc: Pc) -> Result<(Turn, Resume), Cut> {
        let mut is_first_look = true;
        loop {
            let poll = match self.poll()? {
                Poll::Over => {
                    let before = (self.progress(), self.world.luck());
                    let resume = |status, resume| Ok((Turn { status, activity: Activity::Busy }, resume));
                    let had_waited = self.waiting.take().is_some();
                    match self.execute(pc) {
                        Stop::Cut(cut) => return Err(cut),
                        Stop::Finish => return resume(Status::Done, Resume::At(pc)),
                        Stop::Yield(next) | Stop::Switch(next) => return resume(Status::Running, Resume::At(next)),
                        Stop::Park => return resume(Status::Parked, Resume::Wake(self.wake_after(self.stopped_at))),
                        Stop::Wait => {
                            pc = self.stopped_at + 1;
                            Poll::Advanced
                        }
                        Stop::Retry(test) => {
                            let is_same = pc == test && !had_waited && before == (self.progress(), self.world.luck());
                            pc = test;
                            if is_same { Poll::Unchanged } else { Poll::Advanced }
                        }
                    }
                }
                poll => poll,
            };
            let is_unchanged = !matches!(poll, Poll::Advanced);
            let status = if matches!(poll, Poll::Asleep) { Status::Asleep } else { Status::Running };
            if status == Status::Running && self.budget.in_warp() {
                if is_unchanged {
                    self.budget.use_up_warp();
                } else if self.budget.may_go_on() {
                    is_first_look = false;
                    continue;
                }
            }
            let activity = match (&self.waiting, poll) {
                _ if !(is_first_look && is_unchanged) => Activity::Busy,
                (Some(Waiting::Time { .. } | Waiting::Threads(_)), Poll::Unchanged) => Activity::Waiting,
                _ => Activity::Idle,
            };
            return Ok((Turn { status, activity }, Resume::At(pc)));
        }
    }

    fn progress(&self) -> f64 {
        self.slot(self.program.code.progress).plain()
    }

    fn poll(&mut self) -> Result<Poll, Cut> {
        match &self.waiting {
            None => Ok(Poll::Over),
            Some(Waiting::Time { since, milliseconds }) => {
                Ok(if ((self.world.now - since) as f64) < *milliseconds { Poll::Unchanged } else { Poll::Over })
            }
            Some(Waiting::Glide(glide)) => {
                let poll = (*glide).advance(self);
                self.pay_for_stage().map(|()| poll)
            }
            Some(Waiting::Threads(threads)) => {
                let statuses = || threads.iter().filter_map(|thread| self.threads.status(Handle::unpack(thread)));
                let poll = match (statuses().any(|status| status == Status::Running), statuses().next()) {
                    (true, _) => Poll::Unchanged,
                    (false, Some(_)) => Poll::Asleep,
                    (false, None) => Poll::Over,
                };
                self.budget.charge(2 * threads.len()).map(|()| poll)
            }
        }
    }

    fn wake_after(&self, pc: Pc) -> Wake {
        self.program.code.primitive_at(pc).map_or(Wake::At(pc + 1), |site| site.wake)
    }
}
