//! `pick random`.

use super::{Reply, number};
use crate::Cut;
use crate::machine::Machine;
use crate::value::Value;

/// A run records this many of its random numbers. Keeping every one would make a long simulation run out of memory.
const MAX_RECORDED: usize = 1_000_000;

pub(super) fn pick(machine: &mut Machine<'_>, [from, to, _]: &[Value; 3]) -> Reply {
    let randoms = &machine.setup.randoms;
    let picked = match randoms.predefined.get(machine.world.picks) {
        Some(predefined) => *predefined,
        None if randoms.forbid_more => return Err(Cut::ForbiddenRandom.into()),
        None => between(from, to, machine.world.dice.f64()),
    };
    machine.world.picks += 1;
    machine.budget.charge(from.letters().map_or(0, <[u16]>::len) + to.letters().map_or(0, <[u16]>::len))?;
    if machine.record.randoms.len() < MAX_RECORDED {
        machine.record.randoms.push(picked);
        machine.budget.hold(size_of::<f64>())?;
    }
    number(picked)
}

fn between(from: &Value, to: &Value, fraction: f64) -> f64 {
    let (a, b) = (from.to_number(), to.to_number());
    let (low, high) = if a <= b { (a, b) } else { (b, a) };
    if low == high {
        low
    } else if is_whole(from) && is_whole(to) {
        low + (fraction * (high + 1.0 - low)).floor()
    } else {
        fraction * (high - low) + low
    }
}

/// Scratch goes by the spelling of a text, and by `parseInt` for a number, which fails on an exponent.
fn is_whole(bound: &Value) -> bool {
    match bound.letters() {
        Some(units) => !units.contains(&b'.'.into()) && !bound.is(crate::value::Constant::undefined()),
        None => bound.plain().abs() < 1e21 && bound.plain() % 1.0 == 0.0,
    }
}
