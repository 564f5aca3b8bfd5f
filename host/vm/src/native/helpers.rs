//! The interpreter, as native code calls it.

use super::STOPPED;
use crate::Cut;
use crate::bytecode::{ListId, Pc, Slot};
use crate::machine::{Machine, Stop};
use crate::value::Value;

/// Interprets one instruction. Returns the next one's address, or [`STOPPED`].
pub(super) extern "C" fn step(machine: &mut Machine<'_>, pc: Pc) -> u32 {
    match machine.step(pc) {
        Ok(next) | Err(Stop::Switch(next)) => next,
        Err(stop) => stopped(machine, pc, stop),
    }
}

/// [`step`] for a stub that preserves every register, and so can return nothing.
/// The low half of its argument is the address, and the high half counts the earlier instructions to run again first.
pub(super) extern "C" fn step_into_memory(machine: &mut Machine<'_>, redone_and_pc: u64) {
    let (redone, pc) = ((redone_and_pc >> 32) as Pc, redone_and_pc as Pc);
    let goes_on = (pc - redone..pc).all(|earlier| step(machine, earlier) != STOPPED);
    machine.next_pc = if goes_on { step(machine, pc) } else { STOPPED };
}

/// Drops the last owner of a text.
pub(super) extern "C" fn release(_: &mut Machine<'_>, value: Value) {
    drop(value);
}

/// A helper for one kind of instruction, which saves the dispatch in [`step`].
pub(super) type Direct = extern "C" fn(&mut Machine<'_>, Pc, u32, u32, u32) -> u32;

pub(super) extern "C" fn join(machine: &mut Machine<'_>, pc: Pc, to: Slot, a: Slot, b: Slot) -> u32 {
    let result = machine.join(to, a, b);
    go_on(machine, pc, result)
}

pub(super) extern "C" fn contains(machine: &mut Machine<'_>, pc: Pc, to: Slot, text: Slot, part: Slot) -> u32 {
    let result = machine.contains(to, text, part);
    go_on(machine, pc, result)
}

pub(super) extern "C" fn item_number(machine: &mut Machine<'_>, pc: Pc, to: Slot, list: ListId, item: Slot) -> u32 {
    let result = machine.item_number(to, list, item);
    go_on(machine, pc, result)
}

pub(super) extern "C" fn insert(machine: &mut Machine<'_>, pc: Pc, list: ListId, position: Slot, item: Slot) -> u32 {
    let result = machine.insert(list, position, item);
    go_on(machine, pc, result)
}

pub(super) extern "C" fn pick_random(machine: &mut Machine<'_>, pc: Pc, to: Slot, a: Slot, b: Slot) -> u32 {
    let result = machine.pick_random(pc, to, a, b);
    go_on(machine, pc, result)
}

pub(super) extern "C" fn primitive(machine: &mut Machine<'_>, pc: Pc, site: u32, _: u32, _: u32) -> u32 {
    machine.primitive(site, pc).map_or_else(|stop| stopped(machine, pc, stop), |()| pc + 1)
}

pub(super) extern "C" fn any(machine: &mut Machine<'_>, pc: Pc, _: u32, _: u32, _: u32) -> u32 {
    step(machine, pc)
}

#[inline]
fn go_on(machine: &mut Machine<'_>, pc: Pc, result: Result<(), Cut>) -> u32 {
    result.map_or_else(|cut| stopped(machine, pc, cut.into()), |()| pc + 1)
}

fn stopped(machine: &mut Machine<'_>, pc: Pc, stop: Stop) -> u32 {
    (machine.stopped_at, machine.stop) = (pc, stop);
    STOPPED
}
