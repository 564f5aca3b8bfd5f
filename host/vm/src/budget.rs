//! Everything that a run counts: steps and memory, which end it, and work, which ends turns and frames.
//!
//! A step is about a nanosecond of native code at worst. Each instruction is one, paid in advance by
//! the loop round or call that holds it; whatever takes longer charges the rest as it goes.

use std::mem::offset_of;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::value::{Digits, List, Value, heap, is_ascii};
use crate::{Cut, Limits};

/// No new pass starts in a frame that has used this much work.
pub(crate) const FRAME_WORK: u64 = 10_000;
/// A thread in warp honours yields again once its turn has used more than this.
const WARP_WORK: u64 = 200_000;
/// The steps between two looks at the interrupt flag.
const STEPS_AT_A_TIME: u64 = greenflag_stage::INTERRUPT_STEPS;

/// The price of a case that neither engine does itself.
pub(crate) const UNCOMMON_STEPS: usize = 20;
/// What a `String` takes besides its text.
pub(crate) const ALLOCATION_BYTES: usize = 32;

/// One unit of work on the meter.
pub(crate) const WORK: u64 = 1 << 32;
/// The sign bits of the meter's halves.
pub(crate) const OVERDRAWN: u64 = 1 << 63 | 1 << 31;

/// Says that in the coming passes all threads but the running one would only go on waiting, so those passes
/// need not be made: it is enough to count their turns.
#[derive(Clone, Copy)]
pub(crate) struct Solo {
    pub(crate) turns_before: u64,
    pub(crate) turns_in_all: u64,
}

#[repr(C)]
pub(crate) struct Budget<'h> {
    /// Work left in the high half and steps left in the low half, so that one subtraction pays both.
    meter: u64,
    /// What a call costs in work: [`WORK`] in warp, otherwise nothing.
    call_work: u64,
    /// What a yield costs in work: one unit, or one for each turn of the pass that a [`Solo`] skips.
    yield_work: u64,
    /// Steps taken, plus those on the meter.
    steps_granted: u64,
    /// The frame's work so far, plus that on the meter.
    work_granted: u64,
    warp_ceiling: u64,
    work_when_warp_ended: u64,
    solo: Option<Solo>,
    heap_at_start: u64,
    /// Bytes held outside texts and lists.
    held: u64,
    limits: Limits,
    interrupt: Option<&'h AtomicBool>,
}

impl<'h> Budget<'h> {
    pub(crate) const METER: usize = offset_of!(Self, meter);
    pub(crate) const YIELD_WORK: usize = offset_of!(Self, yield_work);
    pub(crate) const CALL_WORK: usize = offset_of!(Self, call_work);

    pub(crate) fn new(limits: Limits, interrupt: Option<&'h AtomicBool>) -> Self {
        Self {
            meter: 0,
            call_work: 0,
            steps_granted: 0,
            work_granted: 0,
            warp_ceiling: 0,
            work_when_warp_ended: 0,
            solo: None,
            yield_work: WORK,
            heap_at_start: heap::held(),
            held: 0,
            limits,
            interrupt,
        }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Pays for steps and work together, if the meter has enough of both.
    #[inline]
    pub(crate) fn try_pay(&mut self, price: u64) -> bool {
        let rest = self.meter.wrapping_sub(price);
        let is_enough = rest & OVERDRAWN == 0;
        if is_enough {
            self.meter = rest;
        }
        is_enough
    }
}

/// Steps.
impl Budget<'_> {
    #[inline]
    pub(crate) fn steps(&self) -> u64 {
        self.steps_granted - self.meter % WORK
    }

    #[inline]
    pub(crate) fn charge(&mut self, steps: usize) -> Result<(), Cut> {
        if steps as u64 > self.meter % WORK {
            return self.charge_and_refill(steps as u64);
        }
        self.meter -= steps as u64;
        Ok(())
    }

    #[cold]
    fn charge_and_refill(&mut self, steps: u64) -> Result<(), Cut> {
        self.steps_granted = self.steps().saturating_add(steps);
        self.meter -= self.meter % WORK;
        let left = self.limits.steps.checked_sub(self.steps_granted).ok_or(Cut::Steps)?;
        if self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Cut::Interrupted);
        }
        self.steps_granted += left.min(STEPS_AT_A_TIME);
        self.meter += left.min(STEPS_AT_A_TIME);
        Ok(())
    }

    /// [`Value::analyze`], paid for.
    #[inline]
    pub(crate) fn analyze(&mut self, value: &Value) -> Result<(), Cut> {
        value.unread_letters().map_or(Ok(()), |units| self.read(value, units))
    }

    #[inline(never)]
    fn read(&mut self, value: &Value, units: &[u16]) -> Result<(), Cut> {
        if is_ascii(units) {
            self.charge(20 + 2 * units.len())?;
        } else {
            self.pay_for_lowercase(20, units.len())?;
        }
        value.analyze();
        Ok(())
    }

    /// For putting any letters into lower case, which takes working memory too, and for `steps` besides.
    pub(crate) fn pay_for_lowercase(&mut self, steps: usize, letters: usize) -> Result<(), Cut> {
        self.charge(steps + 20 * letters)?;
        self.make_sure_of(8 * letters)
    }

    /// [`Value::to_number`], paid for.
    #[inline]
    pub(crate) fn number(&mut self, value: &Value) -> Result<f64, Cut> {
        self.analyze(value)?;
        Ok(value.known_cast())
    }

    pub(crate) const fn steps_to_print(digits: usize) -> usize {
        10 + 3 * digits
    }

    /// [`Value::to_units`], paid for.
    #[inline]
    pub(crate) fn print<'v>(&mut self, value: &'v Value, digits: &'v mut Digits) -> Result<&'v [u16], Cut> {
        let units = value.to_units(digits);
        if value.letters().is_none() {
            self.charge(Self::steps_to_print(units.len()))?;
        }
        Ok(units)
    }
}

/// Memory.
impl Budget<'_> {
    /// Fails unless that many more bytes may be held.
    #[inline]
    pub(crate) fn make_sure_of(&self, bytes: usize) -> Result<(), Cut> {
        let held = heap::held() - self.heap_at_start + self.held;
        if held + bytes as u64 > self.limits.memory_bytes { Err(Cut::Memory) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn hold(&mut self, bytes: usize) -> Result<(), Cut> {
        self.held += bytes as u64;
        self.make_sure_of(0)
    }

    pub(crate) fn release(&mut self, bytes: usize) {
        self.held -= bytes as u64;
    }

    #[inline]
    pub(crate) fn make_room(&mut self, list: &mut List, count: usize) -> Result<(), Cut> {
        if list.has_room(count) { Ok(()) } else { self.grow(list, count) }
    }

    #[cold]
    fn grow(&mut self, list: &mut List, count: usize) -> Result<(), Cut> {
        self.charge(30 + 10 * list.len())?;
        self.make_sure_of(size_of::<Value>() * list.len().max(count))?;
        list.grow(count);
        Ok(())
    }
}

/// Work.
impl Budget<'_> {
    pub(crate) fn work(&self) -> u64 {
        self.work_granted - self.meter / WORK
    }

    #[inline]
    pub(crate) fn in_warp(&self) -> bool {
        self.call_work != 0
    }

    #[inline]
    pub(crate) fn yield_work(&self) -> u64 {
        self.yield_work
    }

    pub(crate) fn start_frame(&mut self) {
        self.solo = None;
        self.set_work(0, false);
    }

    pub(crate) fn start_turn(&mut self, in_warp: bool, solo: Option<Solo>) {
        let work = self.work() + 1;
        (self.warp_ceiling, self.work_when_warp_ended, self.solo) = (work + WARP_WORK, work, solo);
        self.set_work(work, in_warp);
    }

    /// At a yield: whether the thread may go on, in warp or as the next turn of a solo.
    #[inline]
    pub(crate) fn may_go_on(&mut self) -> bool {
        if self.try_pay(self.yield_work) {
            return true;
        }
        self.work_granted += u64::from(self.in_warp());
        false
    }

    /// Skips the spinning of a thread in warp that waits for something which cannot happen in this turn.
    pub(crate) fn use_up_warp(&mut self) {
        self.set_work(self.work().max(self.warp_ceiling) + 1, true);
    }

    pub(crate) fn enter_warp(&mut self) {
        // Outside warp only a new turn adds work.
        if self.work() != self.work_when_warp_ended {
            self.warp_ceiling = self.work() + WARP_WORK;
        }
        self.set_work(self.work(), true);
    }

    pub(crate) fn leave_warp(&mut self) {
        self.work_when_warp_ended = self.work();
        self.set_work(self.work(), false);
    }

    /// Makes the running thread's next yield go back to the scheduler, which now has something else to do.
    #[inline]
    pub(crate) fn stop_skipping_scheduler(&mut self) {
        if self.solo.take().is_some() {
            self.set_work(self.work(), self.in_warp());
        }
    }

    #[inline]
    fn set_work(&mut self, work: u64, in_warp: bool) {
        let (ceiling, turns) = match self.solo {
            _ if in_warp => (self.warp_ceiling, 1),
            Some(solo) => (FRAME_WORK + solo.turns_before, solo.turns_in_all),
            None => (0, 1),
        };
        self.yield_work = turns * WORK;
        let left = ceiling.saturating_sub(work);
        self.call_work = if in_warp { WORK } else { 0 };
        self.work_granted = work + left;
        self.meter = left * WORK + self.meter % WORK;
    }
}
