//! `pick random`.

use crate::Cut;
use crate::bytecode::{Pc, Slot};
use crate::machine::{Draw, Machine};
use crate::ops::math::Function;
use crate::value::{Constant, Value};

/// A run records this many of its random numbers. Keeping every one would make a long simulation run out of memory.
const MAX_RECORDED: usize = 1_000_000;

impl Machine<'_> {
    pub(crate) fn pick_random(&mut self, pc: Pc, to: Slot, a: Slot, b: Slot) -> Result<(), Cut> {
        let free = self.free_draw(pc);
        let (a, b) = (&self.slots[a as usize], &self.slots[b as usize]);
        self.budget.charge(16 + a.letters().map_or(0, <[u16]>::len) + b.letters().map_or(0, <[u16]>::len))?;
        let randoms = &self.setup.randoms;
        let draw = match (free, randoms.predefined.get(self.world.picks)) {
            (Some(draw), _) => draw,
            (None, Some(predefined)) => Draw::Exactly(*predefined),
            (None, None) if randoms.forbid_more => return Err(Cut::ForbiddenRandom),
            (None, None) => Draw::Within(self.world.dice.f64()),
        };
        let picked = match draw {
            Draw::Within(part) => {
                between(self.budget.number(a)?, self.budget.number(b)?, is_whole(a) && is_whole(b), part)
            }
            Draw::Below => self.budget.number(a)?.min(self.budget.number(b)?) - 1.0,
            Draw::Above => self.budget.number(a)?.max(self.budget.number(b)?) + 1.0,
            Draw::Exactly(number) => number,
        };
        self.set(to, Value::number(picked));
        if free.is_some() {
            return Ok(());
        }
        self.world.picks += 1;
        if self.record.randoms.len() < MAX_RECORDED {
            self.record.randoms.push(picked);
            self.budget.hold(size_of::<f64>())?;
        }
        Ok(())
    }
}

fn between(a: f64, b: f64, are_whole: bool, fraction: f64) -> f64 {
    let (low, high) = if a <= b { (a, b) } else { (b, a) };
    if low == high {
        low
    } else if are_whole {
        low + Function::Floor.apply(fraction * (high + 1.0 - low))
    } else {
        fraction * (high - low) + low
    }
}

/// Scratch goes by the spelling of a text, and by `parseInt` for a number, which fails on an exponent.
#[inline]
fn is_whole(bound: &Value) -> bool {
    match bound.letters() {
        Some(units) => !units.contains(&b'.'.into()) && !bound.is(Constant::undefined()),
        None => bound.plain().abs() < 1e21 && Function::Floor.apply(bound.plain()) == bound.plain(),
    }
}
