//! Frames and passes on the virtual clock.

use std::ops::ControlFlow;

use super::decoration::{Decoration, ReadSayings};
use super::ending::Progress;
use super::trials::{Picks, Plan};
use super::turn::Activity;
use super::{Machine, Status};
use crate::budget::{FRAME_WORK, Solo};
use crate::program::Trigger;
use crate::{Cut, End, Ending, Event, FRAMES_A_SECOND, Host, Limits, Outcome, Player, Program, Read, Setup, Variation};

const FRAME_STEPS: usize = 60;

/// How a pass went.
struct Pass {
    turns: u64,
    /// The turns that did more than wait, and how many turns came before the last of them.
    active_turns: u64,
    before_active: u64,
    has_running_thread: bool,
    /// Whether another pass would do just the same.
    was_idle: bool,
}

/// Without a plan, the analysis of the blocks decides which picks are decoration.
pub(super) fn run_once(
    program: &Program,
    setup: &Setup,
    limits: Limits,
    mut host: Host<'_>,
    plan: Option<&Plan>,
) -> (Outcome, Picks) {
    // Where every pick is allowed and none is looked at, it makes no difference which are decoration.
    let reads_picks = matches!(&setup.ending, Ending::Settled { reads, .. } if reads.contains(&Read::Randoms));
    let has_rules = setup.randoms.forbid_more || !setup.randoms.predefined.is_empty() || reads_picks;
    let mut sayings = if has_rules && plan.is_none() { ReadSayings::Only(Vec::new()) } else { ReadSayings::All };
    let mut steps = 0;
    loop {
        let attempt = program.start.pool.lend_to_run(|texts| {
            let player = host.player.as_mut().map(|player| -> &mut dyn Player { *player });
            let (host, decoration) =
                (Host { interrupt: host.interrupt, player }, Decoration::new(sayings, plan.cloned()));
            let mut machine = Machine::new(program, setup, limits, host, decoration, texts);
            let end = machine.budget.charge(steps as usize).and_then(|()| machine.play_all());
            let has_met_a_limit = matches!(end, Err(Cut::Steps | Cut::Frames | Cut::Memory | Cut::Interrupted));
            if let Some(read) = machine.sayings_for_repeat().filter(|_| !has_met_a_limit) {
                return ControlFlow::Continue((read, machine.budget.steps()));
            }
            let picks = std::mem::take(&mut machine.decoration.ran);
            ControlFlow::Break((machine.into_outcome(end), if has_rules { picks } else { Picks::default() }))
        });
        match attempt {
            ControlFlow::Continue(again) => (sayings, steps) = again,
            ControlFlow::Break(result) => return result,
        }
    }
}

impl Machine<'_> {
    fn play_all(&mut self) -> Result<End, Cut> {
        let end = self.click_flag_and_play()?;
        if self.setup.variation != Variation::SecondClick {
            return Ok(end);
        }
        self.record.start_again();
        self.progress = Progress::default();
        self.click_flag_and_play()
    }

    fn click_flag_and_play(&mut self) -> Result<End, Cut> {
        let mut events: Vec<&Event> = self.setup.events.iter().collect();
        events.sort_by_key(|event| event.frame.max(1));
        let mut events = events.into_iter().peekable();
        let mut timely_frames = 0;
        self.click_flag()?;
        self.world.start_again(self.setup);
        loop {
            self.take_snapshots()?;
            if self.setup.frames == Some(self.record.frames) {
                return Ok(End::Frames);
            }
            if timely_frames >= self.budget.limits().frames {
                return Err(Cut::Frames);
            }
            let frame = self.record.frames + 1;
            let mut due = std::iter::from_fn(|| events.next_if(|event| event.frame <= frame));
            timely_frames +=
                u64::from(self.next_frame(|machine| due.try_for_each(|event| machine.deliver(&event.action)))?);
            if events.peek().is_none()
                && let Some(end) = self.find_end(timely_frames >= self.budget.limits().frames)?
            {
                return Ok(end);
            }
            self.find_answer()?;
        }
    }

    /// `deliver` does what the player does. Returns false if the frame ended only because its work was used up.
    pub(super) fn next_frame(&mut self, deliver: impl FnOnce(&mut Self) -> Result<(), Cut>) -> Result<bool, Cut> {
        self.frame += 1;
        self.record.frames += 1;
        self.budget.charge(FRAME_STEPS + 2 * self.threads.len())?;
        let now = self.frame * 1000 / FRAMES_A_SECOND;
        self.before_frame(now);
        self.hold_or_release_mouse()?;
        deliver(self)?;
        self.repeat_key()?;
        let is_timely = self.play_frame(now)?;
        if is_timely {
            self.observe_waiting_threads()?;
        }
        Ok(is_timely)
    }

    pub(super) fn click_flag(&mut self) -> Result<(), Cut> {
        self.stop_everything()?;
        self.threads.remove(|_| true);
        self.free_deleted_clones();
        self.world.click_flag();
        self.forget_edges();
        self.start_scripts(&Trigger::Flag).map(drop)
    }

    fn play_frame(&mut self, now: u64) -> Result<bool, Cut> {
        self.threads.remove(|status| status == Status::Killed);
        // Edge hats are tested with the previous frame's time.
        for trigger in [Trigger::Touching, Trigger::GreaterThan] {
            for thread in self.start_scripts(&trigger)? {
                self.turn(thread.index, None)?;
            }
        }
        self.world.now = now;
        self.needs_redraw = false;
        self.budget.start_frame();

        let mut is_first = true;
        let mut solo = (self.threads.len() == 1).then_some(Solo { turns_before: 0, turns_in_all: 1 });
        loop {
            let changes = self.threads.changes;
            let pass = self.pass(is_first, solo)?;
            if self.needs_redraw || !pass.has_running_thread || pass.was_idle {
                return Ok(true);
            }
            if self.budget.work() >= FRAME_WORK {
                return Ok(false);
            }
            let is_solo = pass.active_turns == 1 && changes == self.threads.changes;
            solo = is_solo.then_some(Solo { turns_before: pass.before_active, turns_in_all: pass.turns });
            is_first = false;
        }
    }

    fn pass(&mut self, is_first: bool, solo: Option<Solo>) -> Result<Pass, Cut> {
        let mut pass = Pass { turns: 0, active_turns: 0, before_active: 0, has_running_thread: false, was_idle: true };
        let (mut position, mut saw_an_end) = (0, false);
        self.budget.charge(5 + self.threads.len())?;
        while position < self.threads.pass_end.unwrap_or(self.threads.len()) {
            let index = self.threads.order[position];
            let mut status = self.threads[index].status;
            let stops = self.world.stops;
            if status == Status::Running || (status == Status::Asleep && is_first) {
                self.threads[index].status = Status::Running;
                let turn =
                    self.turn(index, solo.filter(|solo| solo.turns_before == pass.turns && pass.active_turns == 0))?;
                status = turn.status;
                if turn.activity != Activity::Waiting {
                    (pass.active_turns, pass.before_active) = (pass.active_turns + 1, pass.turns);
                }
                pass.turns += 1;
                pass.was_idle &= turn.activity != Activity::Busy;
            }
            pass.has_running_thread |= status == Status::Running;
            saw_an_end |= !status.is_alive();
            // After `stop all` Scratch looks at the same place again, where a restart may have put a new thread.
            position += usize::from(stops == self.world.stops);
        }
        if saw_an_end {
            self.threads.remove(|status| !status.is_alive());
            (pass.was_idle, pass.active_turns) = (false, 0);
        }
        Ok(pass)
    }
}
