//! Reading and writing slots, and what stays in registers meanwhile.
//!
//! Variables are always written through to memory. An intermediate result that cannot be a counted
//! text stays in a register until the interpreter has to read it.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, TrapCode, Type, Value};
use cranelift_frontend::Variable;

use super::{Translator, VALUE};
use crate::bytecode::{Slot, SlotKind};
use crate::value::text::Header;
use crate::value::{self, ADDRESS_BITS, BOXED, COUNTED};

/// Past this many, keeping numbers in registers only causes spills.
pub(super) const MAX_NUMBERS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Held {
    variable: Variable,
    /// `F64` or `I64`.
    kind: Type,
    pub(super) form: Form,
}

/// What is known about a value that has just been made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Any,
    /// A plain number, or the text that stands for NaN.
    Number,
    /// A plain number, which this integer equals.
    Whole(Value),
    /// Never a plain number, and never counted.
    Text,
}

fn offset(slot: Slot) -> usize {
    slot as usize * VALUE
}

impl Translator<'_, '_> {
    pub(super) fn constant(&self, slot: Slot) -> Option<value::Value> {
        let (code, start) = (&self.environment.program.code, &self.environment.program.start);
        // SAFETY: the value is used only for translating, and by native code, which the program owns with the pool.
        (code.slot_kinds[slot as usize] == SlotKind::Constant)
            .then(|| unsafe { start.pool.uncounted(start.slots[slot as usize]) })
    }

    pub(super) fn constant_number(&self, slot: Slot) -> Option<f64> {
        self.constant(slot).map(|constant| constant.known_number())
    }

    pub(super) fn form(&self, slot: Slot) -> Form {
        self.held.get(&slot).map_or(Form::Any, |held| held.form)
    }

    pub(super) fn stays_in_register(&self, slot: Slot) -> bool {
        self.environment.program.code.slot_kinds[slot as usize] == SlotKind::Result
            && !self.environment.ownership.slot(slot)
    }

    /// The slot's 8 bytes, in whichever kind of register they already are, or else in the `preferred` one.
    pub(super) fn raw(&mut self, slot: Slot, preferred: Type) -> Value {
        match (self.held.get(&slot), self.constant(slot)) {
            (Some(held), _) => self.builder.use_var(held.variable),
            (None, Some(constant)) if preferred == I64 => self.int64(constant.payload()),
            (None, _) => self.load(preferred, self.slots, offset(slot)),
        }
    }

    pub(super) fn bits(&mut self, slot: Slot) -> Value {
        let raw = self.raw(slot, I64);
        self.cast(raw, I64)
    }

    pub(super) fn cast(&mut self, value: Value, kind: Type) -> Value {
        if self.builder.func.dfg.value_type(value) == kind {
            return value;
        }
        self.builder.ins().bitcast(kind, MemFlagsData::new(), value)
    }

    /// [`crate::value::Value::known_number`].
    pub(super) fn number(&mut self, slot: Slot) -> Value {
        if let Some(value) = self.constant(slot) {
            // A load folds into the instruction that uses it, where a constant would take two of its own.
            return if value.letters().is_none() { self.raw(slot, F64) } else { self.float(value.known_number()) };
        }
        if self.numbers.contains(&slot) {
            let variable = self.keep_number(slot);
            return self.builder.use_var(variable);
        }
        let raw = self.raw(slot, F64);
        if let Form::Number | Form::Whole(_) = self.form(slot) {
            return raw;
        }
        let variable = self.keep_number(slot);
        self.decode(raw, self.form(slot), variable);
        self.builder.use_var(variable)
    }

    fn decode(&mut self, raw: Value, form: Form, number: Variable) {
        let from_header = |this: &mut Self| {
            let header = this.header(raw);
            let known = this.load(F64, header, Header::NUMBER);
            this.builder.def_var(number, known);
        };
        if form == Form::Text {
            return from_header(self);
        }
        let float = self.cast(raw, F64);
        self.builder.def_var(number, float);
        if form == Form::Any {
            // Testing for NaN is cheaper than testing the bits, but not every NaN is an address.
            let (is_nan, block) = (self.builder.ins().fcmp(FloatCC::Unordered, float, float), self.cold_block());
            self.when(is_nan, block, |this| {
                let bits = this.cast(raw, I64);
                let (is_boxed, block) = (this.is_boxed(bits), this.cold_block());
                this.when(is_boxed, block, from_header);
            });
        }
    }

    fn keep_number(&mut self, slot: Slot) -> Variable {
        self.numbers.retain(|other| *other != slot);
        self.numbers.push(slot);
        *self.number_variables.entry(slot).or_insert_with(|| self.variables.take(self.builder, F64))
    }

    /// Between instructions, lets go of the numbers least likely to be needed.
    pub(super) fn trim_numbers(&mut self) {
        let kinds = &self.environment.program.code.slot_kinds;
        self.numbers.retain(|slot| kinds[*slot as usize] == SlotKind::Named);
        self.numbers.drain(..self.numbers.len().saturating_sub(MAX_NUMBERS));
        for (_, variable) in self.number_variables.extract_if(.., |slot, _| kinds[*slot as usize] != SlotKind::Named) {
            self.variables.give_back(F64, variable);
        }
    }

    /// The index that a position stands for. It is huge for a position under 1 or no number.
    pub(super) fn index(&mut self, position: Slot) -> Value {
        let whole = match (self.form(position), self.constant_number(position)) {
            (Form::Whole(whole), _) => whole,
            (_, Some(number)) => self.int64(number as i64 as u64),
            _ => {
                let number = self.number(position);
                self.builder.ins().fcvt_to_sint_sat(I64, number)
            }
        };
        self.builder.ins().iadd_imm_s(whole, -1)
    }

    /// Gives a slot a value that it now owns.
    pub(super) fn write(&mut self, to: Slot, value: Value, form: Form) {
        self.forget(to);
        if !self.stays_in_register(to) {
            self.overwrite(self.slots, offset(to), value, self.environment.ownership.slot(to));
        }
        let kind = self.builder.func.dfg.value_type(value);
        let variable = self.variables.take(self.builder, kind);
        self.builder.def_var(variable, value);
        self.held.insert(to, Held { variable, kind, form });
        if form == Form::Number {
            let number = self.keep_number(to);
            self.builder.def_var(number, value);
        }
    }

    pub(super) fn copy(&mut self, to: Slot, from: Slot) {
        let is_known = self.numbers.contains(&from) || self.constant(from).is_some();
        let number = is_known.then(|| self.number(from));
        let value = self.share(from);
        self.write(to, value, self.form(from));
        if let Some(number) = number {
            let variable = self.keep_number(to);
            self.builder.def_var(variable, number);
        }
    }

    /// The slot's value, for a new owner.
    pub(super) fn share(&mut self, slot: Slot) -> Value {
        let value = self.raw(slot, I64);
        if self.environment.ownership.slot(slot) && self.form(slot) == Form::Any {
            self.retain(value);
        }
        value
    }

    pub(super) fn retain(&mut self, value: Value) {
        self.when_counted(value, |this, header, owners| {
            let more = this.builder.ins().iadd_imm_s(owners, 1);
            // As in `Value::clone`, the count must not wrap round.
            this.builder.ins().trapz(more, TrapCode::INTEGER_OVERFLOW);
            this.store(more, header, Header::OWNERS);
        });
    }

    pub(super) fn release(&mut self, bits: Value) {
        self.when_counted(bits, |this, header, owners| {
            let (is_shared, last, done) =
                (this.compare(IntCC::NotEqual, owners, 1), this.cold_block(), this.block_as_cold_as_this());
            this.leave_unless(is_shared, last);
            let fewer = this.builder.ins().iadd_imm_s(owners, -1);
            this.store(fewer, header, Header::OWNERS);
            this.builder.ins().jump(done, &[]);
            this.continue_in(last);
            this.call_stub(this.environment.stubs.release, bits);
            this.builder.ins().jump(done, &[]);
            this.continue_in(done);
        });
    }

    fn when_counted(&mut self, value: Value, then: impl FnOnce(&mut Self, Value, Value)) {
        let bits = self.cast(value, I64);
        let (is_counted, block) =
            (self.compare(IntCC::UnsignedGreaterThanOrEqual, bits, COUNTED), self.block_as_cold_as_this());
        self.when(is_counted, block, |this| {
            let header = this.header(bits);
            let owners = this.load(I32, header, Header::OWNERS);
            then(this, header, owners);
        });
    }

    /// Stores a value in place of another.
    pub(super) fn overwrite(&mut self, base: Value, offset: usize, value: Value, old_may_count: bool) {
        let old = old_may_count.then(|| self.load(I64, base, offset));
        self.store(value, base, offset);
        if let Some(old) = old {
            self.release(old);
        }
    }

    pub(super) fn is_boxed(&mut self, bits: Value) -> Value {
        self.compare(IntCC::UnsignedGreaterThanOrEqual, bits, BOXED)
    }

    /// The address in a boxed value.
    pub(super) fn header(&mut self, boxed: Value) -> Value {
        let bits = self.cast(boxed, I64);
        self.builder.ins().band_imm_u(bits, (1 << ADDRESS_BITS) - 1)
    }

    /// Puts results where the interpreter reads them.
    pub(super) fn spill(&mut self, slots: &[Slot]) {
        for &slot in slots {
            if let Some(held) = self.held.get(&slot).filter(|_| self.stays_in_register(slot)) {
                let value = self.builder.use_var(held.variable);
                self.store(value, self.slots, offset(slot));
            }
        }
    }

    /// Loads a slot's registers again after the interpreter has written the slot.
    pub(super) fn reload(&mut self, slot: Slot) {
        let Some(held) = self.held.get(&slot).copied() else { return };
        let value = self.load(held.kind, self.slots, offset(slot));
        self.builder.def_var(held.variable, value);
        if self.numbers.contains(&slot) {
            self.decode(value, held.form, self.number_variables[&slot]);
        }
    }

    pub(super) fn forget(&mut self, slot: Slot) {
        self.numbers.retain(|other| *other != slot);
        self.stop_holding(slot);
    }

    pub(super) fn stop_holding(&mut self, slot: Slot) {
        if let Some(held) = self.held.remove(&slot) {
            self.variables.give_back(held.kind, held.variable);
        }
    }

    pub(super) fn hold_nothing(&mut self) {
        for held in std::mem::take(&mut self.held).into_values() {
            self.variables.give_back(held.kind, held.variable);
        }
    }
}
