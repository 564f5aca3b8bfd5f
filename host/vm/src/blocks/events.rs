//! Broadcasts, and the tests of edge hats.

use greenflag_project::Opcode;

use super::{DONE, Primitive, Reply, sensing};
use crate::machine::{Handle, Machine, Stop, Waiting};
use crate::program::TriggerId;
use crate::value::{Digits, Value, lowercase};
use crate::{Broadcast, Cut, MessageId};

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::Broadcast => |machine, [name, ..]| broadcast_by_name(machine, name, false).and(DONE),
        Opcode::BroadcastAndWait => |machine, [name, ..]| {
            let receivers = broadcast_by_name(machine, name, true)?;
            machine.wait_for(receivers)
        },
        Opcode::WhenTouching => sensing::touching,
        Opcode::WhenGreaterThan => |machine, [what, threshold, _]| {
            let is_above = |reading| reading > threshold.to_number();
            Ok(Value::boolean(
                what.spells_in_any_case("timer") && is_above(machine.world.timer())
                    || what.spells_in_any_case("loudness") && is_above(sensing::NO_MICROPHONE),
            ))
        },
        _ => return None,
    })
}

/// For a message chosen in the menu. Its first operand is the number of the message's trigger.
pub(crate) fn known_broadcast(opcode: Opcode) -> Primitive {
    fn trigger(number: &Value) -> TriggerId {
        TriggerId { number: number.plain() as u32, restarts: true }
    }
    if opcode == Opcode::Broadcast {
        |machine, [number, ..]| machine.broadcast(trigger(number), false).map_err(Stop::from).and(DONE)
    } else {
        |machine, [number, ..]| {
            let receivers = machine.broadcast(trigger(number), true)?;
            machine.wait_for(receivers)
        }
    }
}

fn broadcast_by_name(machine: &mut Machine<'_>, name: &Value, is_awaited: bool) -> Result<Vec<Handle>, Stop> {
    let mut digits = Digits::new();
    let name = name.to_units(&mut digits);
    machine.budget.pay_for_lowercase(60, name.len())?;
    match machine.program.messages.get(&lowercase(name)) {
        Some(trigger) if !name.is_empty() => Ok(machine.broadcast(*trigger, is_awaited)?),
        _ => Ok(Vec::new()),
    }
}

impl Machine<'_> {
    fn broadcast(&mut self, trigger: TriggerId, is_awaited: bool) -> Result<Vec<Handle>, Cut> {
        let sender = self.me().sprite();
        if let Some(notes) = &mut self.notes {
            notes.broadcasts.insert(Broadcast { message: MessageId(trigger.number), sender, is_awaited });
        }
        self.start_all(trigger)
    }

    pub(super) fn wait_for(&mut self, threads: Vec<Handle>) -> Reply {
        if threads.is_empty() {
            return DONE;
        }
        self.waiting = Some(Waiting::Threads(threads.into_iter().map(Handle::pack).collect()));
        self.budget.make_sure_of(0)?;
        Err(Stop::Wait)
    }
}
