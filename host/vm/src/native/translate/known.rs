//! What is known about each slot at the place being translated, and which registers have its value.

use cranelift_codegen::ir::Value;

use super::Translator;
use crate::bytecode::{Slot, SlotKind};
use crate::value;

/// Past this many, keeping variables in registers only causes spills.
const MAX_KNOWN: usize = 12;

/// A number that an `I64` equals, and the least and the greatest that it can be. It is never negative zero.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Whole {
    pub(super) value: Value,
    pub(super) range: [i64; 2],
}

/// What a value is sure to be.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Form {
    #[default]
    Any,
    Plain,
    Text,
}

/// Where a slot's value is, besides any registers.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Storage {
    /// In the slot. A parameter is in its frame instead.
    #[default]
    Stored,
    /// Nowhere yet. The slot holds no counted text. A result borrows its text, and a variable has none that is counted.
    Unstored,
    /// In the slot of a result, which has to let go of it when the statement ends.
    Owned,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Known {
    /// The value's eight bytes, as an `I64`.
    pub(super) bits: Option<Value>,
    /// The address of the item that those were loaded from.
    pub(super) address: Option<Value>,
    /// Its cast to a number. That is not NaN, once the pending checks have passed.
    pub(super) number: Option<Value>,
    pub(super) whole: Option<Whole>,
    /// If it is a quotient of whole numbers: the dividend, which is not negative, and the positive divisor.
    pub(super) quotient: Option<(Whole, i64)>,
    /// If it is a boolean, which one.
    pub(super) truth: Option<Value>,
    /// If it is one letter, its unit.
    pub(super) letter: Option<Value>,
    /// Whether it is compared as a number.
    pub(super) is_numeric: bool,
    pub(super) is_uncounted: bool,
    pub(super) form: Form,
    pub(super) storage: Storage,
}

impl Known {
    pub(super) fn plain(number: Value) -> Self {
        Self { number: Some(number), is_numeric: true, is_uncounted: true, form: Form::Plain, ..Self::default() }
    }

    pub(super) fn whole(whole: Whole) -> Self {
        Self { whole: Some(whole), is_numeric: true, is_uncounted: true, form: Form::Plain, ..Self::default() }
    }

    pub(super) fn boolean(truth: Value) -> Self {
        Self { truth: Some(truth), is_numeric: true, is_uncounted: true, form: Form::Text, ..Self::default() }
    }

    pub(super) fn has_number(&self) -> bool {
        self.number.is_some() || self.whole.is_some() || self.truth.is_some()
    }

    /// Whether its bits can be had without a load.
    pub(super) fn has_value(&self) -> bool {
        self.bits.is_some() || self.truth.is_some() || self.form == Form::Plain
    }

    /// What holds on both ways to a label, where every variable is stored.
    fn shared_with(self, other: Self) -> Self {
        let is_uncounted = self.is_uncounted && other.is_uncounted;
        let bits = self.bits.filter(|_| self.bits == other.bits);
        if self == other { self } else { Self { bits, is_uncounted, ..Self::default() } }
    }
}

/// A slot, and for a parameter its frame.
type Key = (Slot, usize);

#[derive(Clone, Default)]
pub(super) struct State {
    /// The least recently used first.
    pub(super) slots: Vec<(Key, Known)>,
    /// The variables that have changed since the loop's registers were given their numbers.
    pub(super) changed: Vec<Slot>,
    /// How many values the thread's stack is known to have room for, above the root's depth.
    pub(super) stack_room: usize,
    pub(super) is_in_warp: bool,
}

impl State {
    /// Keeps what the other way to a label knows too.
    pub(super) fn merge(&mut self, other: &Self) {
        self.slots.retain_mut(|(key, known)| {
            let found = other.slots.iter().find(|(other, _)| other == key);
            found.map(|(_, other)| *known = known.shared_with(*other)).is_some()
        });
        self.stack_room = self.stack_room.min(other.stack_room);
        self.is_in_warp &= other.is_in_warp;
    }
}

/// What a slot is to the current frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Constant,
    Result,
    Variable,
    /// These two have their index in the window.
    Parameter(usize),
    Counter(usize),
}

impl Translator<'_, '_> {
    pub(super) fn role(&self, slot: Slot) -> Role {
        let routine = &self.code.routines[self.frames[self.frame].routine];
        let index = slot.wrapping_sub(routine.window.start) as usize;
        match self.code.slot_kinds[slot as usize] {
            SlotKind::Constant => Role::Constant,
            SlotKind::Result => Role::Result,
            SlotKind::Window if routine.parameters.contains(&slot) => Role::Parameter(index),
            SlotKind::Window => Role::Counter(index),
            SlotKind::Variable => Role::Variable,
        }
    }

    pub(super) fn constant(&self, slot: Slot) -> Option<value::Value> {
        let start = &self.environment.program.start;
        // SAFETY: the value is used only for translating, and by native code, which the program owns with the pool.
        (self.role(slot) == Role::Constant).then(|| unsafe { start.pool.uncounted(start.slots[slot as usize]) })
    }

    fn key_of(&self, slot: Slot) -> Key {
        (slot, if let Role::Parameter(_) = self.role(slot) { self.frame } else { 0 })
    }

    pub(super) fn known(&mut self, slot: Slot) -> Known {
        if let Some(constant) = self.constant(slot) {
            return self.known_constant(&constant);
        }
        let key = self.key_of(slot);
        let noted = self.state.slots.iter().find(|(other, _)| *other == key).map(|(_, known)| *known);
        let known = match (self.role(slot), noted) {
            // Its slot does not have a parameter's value, so a note is of no use without that.
            (Role::Parameter(index) | Role::Counter(index), _) => {
                noted.filter(Known::has_value).unwrap_or_else(|| self.in_window(self.frame, index))
            }
            (_, Some(known)) => known,
            (_, None) => Known { is_uncounted: !self.environment.ownership.slot(slot), ..Known::default() },
        };
        match self.pinned_whole(slot) {
            Some(whole) if known.whole.is_none() => Known { whole: Some(whole), is_numeric: true, ..known },
            _ => known,
        }
    }

    fn known_constant(&mut self, constant: &value::Value) -> Known {
        let number = constant.known_cast();
        let is_whole = (number as i64 as f64).to_bits() == number.to_bits() && number.abs() < 1e15;
        Known {
            bits: Some(self.int64(constant.payload())),
            number: Some(self.float(number)),
            whole: is_whole.then(|| Whole { value: self.int64(number as i64 as u64), range: [number as i64; 2] }),
            is_numeric: !constant.known_number().is_nan(),
            is_uncounted: true,
            form: if constant.letters().is_some() { Form::Text } else { Form::Plain },
            ..Known::default()
        }
    }

    /// Notes more about the value that the slot has.
    pub(super) fn note(&mut self, slot: Slot, known: Known) {
        if let Role::Constant | Role::Counter(_) = self.role(slot) {
            return;
        }
        let key = self.key_of(slot);
        let slots = &mut self.state.slots;
        slots.retain(|(other, _)| *other != key);
        slots.push((key, known));
        if slots.len() > MAX_KNOWN {
            let can_go =
                |((slot, _), known): &(Key, Known)| known.storage == Storage::Stored && !self.code.is_result(*slot);
            let oldest = slots[..slots.len() - MAX_KNOWN / 2].iter().position(can_go);
            oldest.map(|index| slots.remove(index));
        }
    }

    /// Notes that the slot has another value.
    pub(super) fn note_change(&mut self, slot: Slot, known: Known) {
        if self.loops.is_pinned(slot) && !self.state.changed.contains(&slot) {
            self.state.changed.push(slot);
        }
        self.note(slot, known);
    }

    /// For where other code has had the registers. Every variable is stored by then.
    pub(super) fn forget_variables(&mut self) {
        self.state.slots.retain(|((slot, _), _)| self.code.is_result(*slot));
    }
}
