//! What all sprites share: time, chance, the player's devices, and whatever threads are parked on.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::devices::Devices;
use super::questions::Question;
use super::sound::AwaitedSound;
use crate::machine::{Handle, InstanceId, Machine};
use crate::ops::math::to_int32;
use crate::value::{Constant, Value};
use crate::{Cut, Setup};

pub(crate) struct World {
    /// Milliseconds since the first click of the flag.
    pub(crate) now: u64,
    pub(super) timer_start: u64,
    /// For `pick random`, apart from other chance so that those blocks don't change its numbers.
    pub(super) dice: fastrand::Rng,
    pub(super) picks: usize,
    /// For the picks that cannot reach what a test reads.
    pub(crate) decoration_dice: fastrand::Rng,
    pub(crate) chance: fastrand::Rng,
    pub(crate) devices: Devices,
    pub(super) counter: f64,
    pub(super) tempo: f64,
    /// How often `stop all` has run.
    pub(crate) stops: u64,

    /// The first is showing.
    pub(super) questions: VecDeque<Question>,
    pub(crate) answers_used: usize,
    pub(super) next_answer: Option<Value>,
    pub(super) answer: Value,
    pub(super) bubbles_made: u64,
    timeouts: BinaryHeap<Reverse<Timeout>>,
    pub(super) sounds: Vec<AwaitedSound>,
    /// Parked threads that go on in the next frame.
    pub(super) released: Vec<Handle>,
}

/// The end of a timed bubble.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Timeout {
    due: u64,
    bubble: u64,
    instance: InstanceId,
    thread: Handle,
}

impl World {
    pub(crate) fn new(tempo: f64) -> Self {
        Self {
            now: 0,
            timer_start: 0,
            dice: fastrand::Rng::with_seed(0),
            picks: 0,
            decoration_dice: fastrand::Rng::with_seed(1),
            chance: fastrand::Rng::with_seed(0),
            devices: Devices::default(),
            counter: 0.0,
            tempo,
            stops: 0,
            questions: VecDeque::new(),
            answers_used: 0,
            next_answer: None,
            answer: Constant::empty().into(),
            bubbles_made: 0,
            timeouts: BinaryHeap::new(),
            sounds: Vec::new(),
            released: Vec::new(),
        }
    }

    /// The keys, the pointer and the random numbers go on as they were.
    pub(crate) fn click_flag(&mut self) {
        (self.timer_start, self.next_answer, self.answer) = (self.now, None, Constant::empty().into());
        self.timeouts.clear();
        self.sounds.clear();
        self.released.clear();
    }

    /// So that the setup's inputs and random numbers come from their beginning.
    pub(crate) fn start_again(&mut self, setup: &Setup) {
        *self = Self {
            now: self.now,
            timer_start: self.now,
            dice: fastrand::Rng::with_seed(setup.randoms.seed),
            chance: fastrand::Rng::with_seed(!setup.randoms.seed),
            counter: self.counter,
            bubbles_made: self.bubbles_made,
            ..Self::new(self.tempo)
        };
    }

    pub(crate) fn has_used_chance(&self, setup: &Setup) -> bool {
        self.dice.get_seed() != setup.randoms.seed || self.chance.get_seed() != !setup.randoms.seed
    }

    /// Changes whenever a block uses chance.
    pub(crate) fn luck(&self) -> (usize, u64, u64) {
        (self.picks, self.chance.get_seed(), self.decoration_dice.get_seed())
    }

    /// The instances whose bubble a timeout may yet take down.
    pub(crate) fn timed_bubbles(&self) -> impl Iterator<Item = InstanceId> {
        self.timeouts.iter().map(|Reverse(timeout)| timeout.instance)
    }

    pub(crate) fn timer(&self) -> f64 {
        (self.now - self.timer_start) as f64 / 1000.0
    }

    /// When a browser's timeout of this length is due.
    pub(super) fn due_in(&self, milliseconds: f64) -> u64 {
        self.now + to_int32(milliseconds).max(0) as u64
    }
}

impl Machine<'_> {
    /// Wakes the running thread, and takes down its instance's present bubble, after this time.
    pub(super) fn set_bubble_timeout(&mut self, milliseconds: f64) -> Result<(), Cut> {
        let (due, bubble) = (self.world.due_in(milliseconds), self.me().bubble.number);
        self.world.timeouts.push(Reverse(Timeout { due, bubble, instance: self.me, thread: self.thread }));
        self.budget.charge(50)?;
        self.budget.hold(2 * size_of::<Timeout>())
    }

    /// Ends what is over by `now`, and answers the question that is showing.
    pub(crate) fn before_frame(&mut self, now: u64) {
        while self.world.timeouts.peek().is_some_and(|Reverse(timeout)| timeout.due <= now) {
            let Some(Reverse(timeout)) = self.world.timeouts.pop() else { break };
            self.budget.release(2 * size_of::<Timeout>());
            if self.instances[timeout.instance].bubble.number == timeout.bubble {
                self.clear_bubble(timeout.instance);
            }
            self.world.released.push(timeout.thread);
        }
        self.end_sounds(|sound| sound.due <= now);
        self.give_answer();
        for thread in self.world.released.drain(..) {
            self.threads.unpark(thread);
        }
    }
}
