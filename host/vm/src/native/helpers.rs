//! The interpreter, as native code calls it.

use std::mem::ManuallyDrop;

use super::STOPPED;
use crate::Cut;
use crate::bytecode::{ListId, Pc, Slot};
use crate::machine::{Machine, Stop};
use crate::ops::math::Function;
use crate::value::{List, Value};

/// The [`super::Function`] of a routine that has no native code.
///
/// # Safety
/// The caller has reserved `depth` places on the thread's stack, and fills them before anything reads them.
pub(super) unsafe extern "C" fn interpret_routine(
    machine: &mut Machine<'_>,
    _: *mut Value,
    _: *mut List,
    pc: Pc,
    depth: usize,
) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { machine.stack.set_length(depth) };
    machine.finish_routine(pc, depth)
}

pub(super) extern "C" fn finish_routine(machine: &mut Machine<'_>, result: u32, depth: usize) -> u32 {
    machine.finish_routine(result, depth)
}

/// Drops the last owner of a text.
pub(super) extern "C" fn release(value: Value) {
    drop(value);
}

pub(super) extern "C" fn to_boolean(value: ManuallyDrop<Value>) -> u32 {
    value.to_boolean().into()
}

pub(super) extern "C" fn math(function: &Function, x: f64) -> f64 {
    function.apply(x)
}

/// The bits of what a quick primitive reports.
pub(super) extern "C" fn report(machine: &mut Machine<'_>, site: u32) -> u64 {
    let site = &machine.program.code.primitives[site as usize];
    let value = (site.primitive)(machine, &machine.arguments_of(site)).unwrap_or_default();
    assert!(!value.is_counted(), "native code would copy this text without counting");
    value.payload()
}

/// Does one instruction on the machine's slots. Returns the next one's address, or [`STOPPED`].
/// Those for one kind of instruction are given its fields, which saves the dispatch in [`any`].
pub(super) type Direct = extern "C" fn(&mut Machine<'_>, Pc, u32, u32, u32) -> u32;

pub(super) extern "C" fn any(machine: &mut Machine<'_>, pc: Pc, _: u32, _: u32, _: u32) -> u32 {
    machine.step(pc).unwrap_or_else(|stop| stopped(machine, pc, stop))
}

pub(super) extern "C" fn join(machine: &mut Machine<'_>, pc: Pc, to: Slot, a: Slot, b: Slot) -> u32 {
    let result = machine.join(pc, to, a, b);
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

/// What [`pick_between`] returns once the thread has stopped. It is no value's bits.
pub(super) const NO_PICK: u64 = u64::MAX;

/// The bits of a random number, for bounds whose distance is finite.
pub(super) extern "C" fn pick_between(machine: &mut Machine<'_>, pc: Pc, a: f64, b: f64, are_whole: u32) -> u64 {
    // This way needs no registers saved.
    match machine.pick_unrecorded(a, b, are_whole != 0) {
        Some(picked) => picked.to_bits(),
        None => pick_by_rules(machine, pc, a, b, are_whole),
    }
}

#[inline(never)]
extern "C" fn pick_by_rules(machine: &mut Machine<'_>, pc: Pc, a: f64, b: f64, are_whole: u32) -> u64 {
    let picked = machine.pick_between(pc, a, b, are_whole != 0).map_err(|cut| stopped(machine, pc, cut.into()));
    picked.map_or(NO_PICK, |picked| Value::number(picked).payload())
}

pub(super) extern "C" fn primitive(machine: &mut Machine<'_>, pc: Pc, site: u32, _: u32, _: u32) -> u32 {
    machine.primitive(site, pc).map_or_else(|stop| stopped(machine, pc, stop), |()| pc + 1)
}

#[inline]
fn go_on(machine: &mut Machine<'_>, pc: Pc, result: Result<(), Cut>) -> u32 {
    result.map_or_else(|cut| stopped(machine, pc, cut.into()), |()| pc + 1)
}

fn stopped(machine: &mut Machine<'_>, pc: Pc, stop: Stop) -> u32 {
    (machine.stopped_at, machine.stop) = (pc, stop);
    STOPPED
}
