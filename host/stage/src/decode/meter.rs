//! The time and memory that one costume may take.
//!
//! The decoders can be neither interrupted nor refused memory, so what each will need is entered here before it starts.

use super::LIMITS;

/// Each entry gives `None` if it passes a limit, or is no number.
pub(crate) struct Meter {
    room: f64,
    held: f64,
    needs_more_memory: bool,
    spent: f64,
    planned: f64,
}

impl Meter {
    pub(crate) fn new(room: u64) -> Self {
        Self { room: room as f64, held: 0.0, needs_more_memory: false, spent: 0.0, planned: 0.0 }
    }

    pub(super) fn room(&self) -> u64 {
        self.room as u64
    }

    /// Whether more room might have given another result.
    pub(crate) fn needs_more_memory(&self) -> bool {
        self.needs_more_memory
    }

    /// The work that was really done.
    pub(crate) fn steps(&self) -> u64 {
        self.spent as u64
    }

    /// Work that is done at once.
    pub(super) fn spend(&mut self, steps: f64) -> Option<()> {
        self.has_time_for(steps).then(|| self.spent += steps)
    }

    /// Work that is done only if all that is planned with it fits too.
    pub(super) fn plan(&mut self, steps: f64) -> Option<()> {
        self.has_time_for(steps).then(|| self.planned += steps)
    }

    pub(super) fn carry_out_plans(&mut self) {
        self.spent += std::mem::take(&mut self.planned);
    }

    fn has_time_for(&self, steps: f64) -> bool {
        self.spent + self.planned + steps <= LIMITS.costume_steps as f64
    }

    /// Memory that is needed until it is released.
    pub(super) fn hold(&mut self, bytes: f64) -> Option<()> {
        self.borrow(bytes).map(|()| self.held += bytes)
    }

    pub(super) fn release(&mut self, bytes: f64) {
        self.held -= bytes;
    }

    /// Memory that is needed for a moment.
    pub(super) fn borrow(&mut self, bytes: f64) -> Option<()> {
        let needed = self.held + bytes;
        self.needs_more_memory |= needed > self.room && needed <= LIMITS.costume_bytes as f64;
        (needed <= self.room).then_some(())
    }
}
