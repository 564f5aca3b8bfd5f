//! One run of a program.

mod calls;
mod contacts;
mod culprit;
mod cycles;
mod decoration;
mod ending;
mod evidence;
mod hats;
mod instances;
mod instructions;
mod interpreter;
mod live_run;
mod outlook;
mod report;
mod results;
mod same_results;
mod scheduler;
mod slots;
mod start;
mod stuck;
mod thread_places;
mod threads;
mod trials;
mod turn;
mod watch;

pub(crate) use calls::CallRecord;
pub(crate) use instances::{Instance, InstanceId, STAGE};
pub use live_run::LiveRun;
pub(crate) use results::DataByName;

pub(crate) use thread_places::ThreadPlace;
pub(crate) use threads::{Handle, Status};
pub(crate) use trials::{Draw, run};
pub(crate) use turn::{Poll, Waiting};

use greenflag_stage::Stage;

use crate::blocks::World;
use crate::budget::Budget;
use crate::bytecode::Pc;
use crate::native::NativeState;
use crate::value::{List, RunTexts};
use crate::{Cut, Player, Program, Setup};
use instances::Instances;
use slots::Slots;
use threads::Threads;

pub(crate) struct Machine<'a> {
    pub(crate) slots: Slots,
    pub(crate) lists: Box<[List]>,
    /// The running thread's: for each call, the caller's window and then a record of the call.
    pub(crate) stack: List,
    pub(crate) budget: Budget<'a>,
    /// The instruction at which the running thread last stopped.
    pub(crate) stopped_at: Pc,
    /// Whether a result of the running statement may own a counted text.
    pub(crate) holds_results: bool,
    pub(crate) native: NativeState,
    /// Why the thread has stopped, for as long as native code is being left.
    pub(crate) stop: Stop,
    pub(crate) thread: Handle,
    /// The sprite or clone that the running thread belongs to.
    pub(crate) me: InstanceId,
    /// What the running thread's last block waits for.
    pub(crate) waiting: Option<Waiting>,

    pub(crate) threads: Threads,
    pub(crate) instances: Instances,
    pub(crate) stage: Stage<'a>,
    pub(crate) world: World,
    /// Counts on through a second click of the flag.
    frame: u64,
    needs_redraw: bool,
    /// What the budget has been told that the stage holds.
    stage_bytes: u64,
    pub(crate) record: report::Record,
    witness: Option<evidence::Witness>,
    progress: ending::Progress<'a>,
    decoration: decoration::Decoration,
    /// Sorted by name.
    namesakes: Vec<results::Namesake>,
    /// Only a [`LiveRun`] has them.
    pub(crate) notes: Option<Box<contacts::Notes>>,

    pub(crate) program: &'a Program,
    pub(crate) setup: &'a Setup,
    pub(crate) player: Option<&'a mut dyn Player>,
    pub(crate) texts: RunTexts<'a>,
}

/// Why the running thread doesn't go on to its next instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Its turn is over, and the next starts here.
    Yield(Pc),
    /// It goes on here at once, perhaps with the other engine.
    Switch(Pc),
    /// A `wait until` has to test again, from here.
    Retry(Pc),
    /// For [`Machine::waiting`].
    Wait,
    /// It is out of play until something wakes it.
    Park,
    Finish,
    Cut(Cut),
}

impl From<Cut> for Stop {
    fn from(cut: Cut) -> Self {
        Self::Cut(cut)
    }
}

impl Machine<'_> {
    #[inline]
    pub(crate) fn me(&self) -> &Instance {
        &self.instances[self.me]
    }

    #[inline]
    pub(crate) fn me_mut(&mut self) -> &mut Instance {
        &mut self.instances[self.me]
    }

    /// Makes this pass the frame's last.
    #[inline]
    pub(crate) fn request_redraw(&mut self) {
        self.needs_redraw = true;
        self.budget.stop_skipping_scheduler();
    }

    /// After any change to an instance's look.
    #[inline]
    pub(crate) fn redraw_if_visible(&mut self, instance: InstanceId) {
        if self.instances[instance].look.visible {
            self.request_redraw();
        }
    }
}
