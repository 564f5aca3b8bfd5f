//! `pick random`.

use crate::Cut;
use crate::bytecode::{Pc, Slot};
use crate::machine::{Draw, Machine};
use crate::value::{Constant, Value};

/// A run records this many of its random numbers. Keeping every one would make a long simulation run out of memory.
const MAX_RECORDED: usize = 1_000_000;

/// Looking for a point in a text of up to this length costs no extra steps.
const SHORT_BOUND: usize = 16;

impl Machine<'_> {
    pub(crate) fn pick_random(&mut self, pc: Pc, to: Slot, a: Slot, b: Slot) -> Result<(), Cut> {
        let (a, b) = (&self.slots[a as usize], &self.slots[b as usize]);
        self.budget.charge(steps_to_read(a) + steps_to_read(b))?;
        let (x, y, are_whole) = (self.budget.number(a)?, self.budget.number(b)?, is_whole(a) && is_whole(b));
        let picked = self.pick_between(pc, x, y, are_whole)?;
        self.set(to, Value::number(picked));
        Ok(())
    }

    /// The next number, if the setup has no rule for it and the run has stopped recording them.
    #[inline]
    pub(crate) fn pick_unrecorded(&mut self, a: f64, b: f64, are_whole: bool) -> Option<f64> {
        let has_rule = self.reads().is_some()
            || self.world.picks < self.setup.randoms.predefined.len()
            || self.setup.randoms.forbid_more;
        (self.record.randoms.len() == MAX_RECORDED && !has_rule)
            .then(|| between(a, b, are_whole, self.world.dice.f64()))
    }

    /// It takes no steps.
    #[inline]
    pub(crate) fn pick_between(&mut self, pc: Pc, a: f64, b: f64, are_whole: bool) -> Result<f64, Cut> {
        if let Some(picked) = self.pick_unrecorded(a, b, are_whole) {
            return Ok(picked);
        }
        let picked = |draw| match draw {
            Draw::Within(part) => between(a, b, are_whole, part),
            Draw::Below => a.min(b) - 1.0,
            Draw::Above => a.max(b) + 1.0,
            Draw::Exactly(number) => number,
        };
        if self.reads().is_some()
            && let Some(draw) = self.free_draw(pc)
        {
            return Ok(picked(draw));
        }
        let randoms = &self.setup.randoms;
        let picked = match randoms.predefined.get(self.world.picks) {
            Some(predefined) => *predefined,
            None if randoms.forbid_more => return Err(Cut::ForbiddenRandom),
            None => picked(Draw::Within(self.world.dice.f64())),
        };
        self.world.picks += 1;
        if self.record.randoms.len() < MAX_RECORDED {
            self.record.randoms.push(picked);
            self.budget.hold(size_of::<f64>())?;
        }
        Ok(picked)
    }
}

#[inline]
fn between(a: f64, b: f64, are_whole: bool, fraction: f64) -> f64 {
    let (low, high) = if a <= b { (a, b) } else { (b, a) };
    if low == high {
        low
    } else if are_whole {
        low + floor(fraction * (high + 1.0 - low))
    } else {
        fraction * (high - low) + low
    }
}

/// For a number from zero up, or NaN.
#[inline]
fn floor(number: f64) -> f64 {
    // A larger float has no fraction.
    if number < (1_u64 << 52) as f64 { number as i64 as f64 } else { number }
}

#[inline]
pub(crate) fn steps_to_read(bound: &Value) -> usize {
    bound.letters().map_or(0, |units| units.len().saturating_sub(SHORT_BOUND))
}

/// Scratch goes by the spelling of a text, and by `parseInt` for a number, which fails on an exponent.
#[inline]
pub(crate) fn is_whole(bound: &Value) -> bool {
    match bound.letters() {
        Some(units) => units.iter().all(|unit| *unit != u16::from(b'.')) && !bound.is(Constant::undefined()),
        None => bound.plain().abs() < 1e21 && floor(bound.plain().abs()) == bound.plain().abs(),
    }
}
