//! The date and the time of day, which pass with the virtual clock.

use greenflag_project::Opcode;
use jiff::SignedDuration;
use jiff::civil::{DateTime, datetime};

use super::{Primitive, Reply, number};
use crate::machine::Machine;
use crate::value::Value;

const DEFAULT_START: DateTime = datetime(2020, 1, 1, 0, 0, 0, 0);
const DAY_MILLISECONDS: f64 = 86_400_000.0;

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::Current => current,
        Opcode::DaysSince2000 => |machine, _| {
            number(now(machine).duration_since(datetime(2000, 1, 1, 0, 0, 0, 0)).as_millis() as f64 / DAY_MILLISECONDS)
        },
        _ => return None,
    })
}

fn now(machine: &Machine<'_>) -> DateTime {
    machine.setup.date.unwrap_or(DEFAULT_START).saturating_add(SignedDuration::from_millis(machine.world.now as i64))
}

fn current(machine: &mut Machine<'_>, [unit, ..]: &[Value; 3]) -> Reply {
    let now = now(machine);
    let readings = [
        ("year", now.year()),
        ("month", now.month().into()),
        ("date", now.day().into()),
        ("dayofweek", now.weekday().to_sunday_one_offset().into()),
        ("hour", now.hour().into()),
        ("minute", now.minute().into()),
        ("second", now.second().into()),
    ];
    number(
        readings.into_iter().find(|(name, _)| unit.spells_in_any_case(name)).map_or(0, |(_, reading)| reading).into(),
    )
}
