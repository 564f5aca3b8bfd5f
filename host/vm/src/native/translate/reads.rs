//! Reading a slot as whatever an instruction needs, in the cheapest way that suits the kinds it has had.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::known::{Form, Known, Role, Storage};
use super::{Operand, Translator, VALUE};
use crate::bytecode::Slot;
use crate::native::kinds::Kinds;
use crate::value::text::Header;
use crate::value::{ADDRESS_BITS, BOXED, COUNTED, Constant, Key};

/// Stands for the key of a plain number. It counts as a hash, and no text has it.
const NUMBER_KEY: u64 = Key::HASHED;

/// What is read in place of a plain number's header, so that no branch is needed.
static NO_HEADER: [u64; size_of::<Header>() / VALUE] = [NUMBER_KEY; _];

pub(super) fn offset(slot: Slot) -> usize {
    slot as usize * VALUE
}

impl Translator<'_, '_> {
    /// The eight bytes of a value that [`Known::has_value`], in whichever kind of register is nearest.
    pub(super) fn raw(&mut self, known: Known) -> Value {
        match (known.bits, known.truth) {
            (Some(bits), _) => bits,
            (None, Some(truth)) => {
                let [yes, no] = [true, false].map(|value| self.int64(Constant::boolean(value).bits()));
                self.builder.ins().select(truth, yes, no)
            }
            (None, None) => self.number_in(known),
        }
    }

    pub(super) fn bits(&mut self, slot: Slot) -> Value {
        let known = self.known(slot);
        if known.has_value() {
            let raw = self.raw(known);
            return self.cast(raw, I64);
        }
        let bits = self.load(I64, self.slots, offset(slot));
        self.note(slot, Known { bits: Some(bits), ..known });
        bits
    }

    /// A value to copy. It is not counted unless a counted one has been seen.
    pub(super) fn value(&mut self, Operand { slot, kinds }: Operand) -> Known {
        let mut known = self.known(slot);
        if !known.has_value() && !kinds.has(Kinds::TEXT) {
            let number = self.load(F64, self.slots, offset(slot));
            self.check_later(number);
            known = Known { whole: known.whole, storage: known.storage, ..Known::plain(number) };
        } else if !known.has_value() {
            known.bits = Some(self.load(I64, self.slots, offset(slot)));
        }
        if !kinds.has(Kinds::COUNTED) {
            known = self.uncounted(known);
        }
        self.note(slot, known);
        Known { address: None, storage: Storage::Stored, ..known }
    }

    pub(super) fn uncounted(&mut self, known: Known) -> Known {
        if !known.is_uncounted {
            let bits = self.raw(known);
            self.require_uncounted(bits);
        }
        Known { is_uncounted: true, ..known }
    }

    pub(super) fn require_uncounted(&mut self, bits: Value) {
        let is_uncounted = self.compare(IntCC::UnsignedLessThan, bits, COUNTED);
        self.require(is_uncounted);
    }

    /// For a value that [`Known::has_number`].
    pub(super) fn number_in(&mut self, known: Known) -> Value {
        known.number.unwrap_or_else(|| {
            let whole = self.whole_in(known).expect("a number is in one of its forms");
            self.builder.ins().fcvt_from_sint(F64, whole.value)
        })
    }

    /// Scratch's cast to a number.
    pub(super) fn number(&mut self, operand: Operand) -> Value {
        if self.constant(operand.slot).is_some_and(|constant| constant.letters().is_none()) {
            // A load folds into the instruction that uses it, where a constant would take two of its own.
            return self.load(F64, self.slots, offset(operand.slot));
        }
        let known = self.known(operand.slot);
        if known.has_number() {
            return self.number_in(known);
        }
        if !operand.kinds.has(Kinds::NO_NUMBER) {
            return self.numeric(operand);
        }
        let number = self.number_field(operand, Header::CAST);
        self.check_later(number);
        let known = self.known(operand.slot);
        self.note(operand.slot, Known { number: Some(number), ..known });
        number
    }

    /// The number of a value that has to be compared as one.
    pub(super) fn numeric(&mut self, operand: Operand) -> Value {
        if self.known(operand.slot).is_numeric {
            return self.number(operand);
        }
        let (is_pinned, number) = (self.pinned_float(operand.slot).is_some(), self.number_or_nan(operand));
        self.check_later(number);
        let known = self.known(operand.slot);
        // Read as a float, any text is NaN.
        let known = if is_pinned || known.form == Form::Text || operand.kinds.has(Kinds::TEXT) {
            Known { number: Some(number), is_numeric: true, ..known }
        } else {
            Known { bits: known.bits, whole: known.whole, storage: known.storage, ..Known::plain(number) }
        };
        self.note(operand.slot, known);
        number
    }

    /// NaN for a text that is no number, and perhaps for any value of a kind that it has not had.
    pub(super) fn number_or_nan(&mut self, operand: Operand) -> Value {
        if self.known(operand.slot).is_numeric {
            return self.number(operand);
        }
        self.pinned_float(operand.slot).unwrap_or_else(|| self.number_field(operand, Header::NUMBER))
    }

    /// The value itself if it is a plain number, and otherwise that field of its header.
    pub(super) fn number_field(&mut self, Operand { slot, kinds }: Operand, field: usize) -> Value {
        let known = self.known(slot);
        if known.form != Form::Text && !kinds.has(Kinds::TEXT) {
            let raw = if known.has_value() { self.raw(known) } else { self.load(F64, self.slots, offset(slot)) };
            return self.cast(raw, F64);
        }
        if known.form == Form::Text || !kinds.has(Kinds::PLAIN) {
            let header = self.require_text(slot);
            return self.load(F64, header, field);
        }
        let is_in_slot = matches!(self.role(slot), Role::Variable | Role::Result) && known.storage != Storage::Unstored;
        let address = if is_in_slot {
            Some(self.builder.ins().iadd_imm_u(self.slots, offset(slot) as i64))
        } else {
            known.address
        };
        let bits = self.bits(slot);
        let (is_boxed, header) = (self.is_boxed(bits), self.header(bits));
        if let Some(address) = address {
            let in_header = self.builder.ins().iadd_imm_u(header, field as i64);
            let address = self.builder.ins().select(is_boxed, in_header, address);
            return self.load(F64, address, 0);
        }
        let header = self.header_or_none(bits);
        let in_header = self.load(I64, header, field);
        let number = self.builder.ins().select(is_boxed, in_header, bits);
        self.cast(number, F64)
    }

    /// A text's key, which has to be known, or [`NUMBER_KEY`].
    pub(super) fn key(&mut self, Operand { slot, kinds }: Operand) -> Value {
        let known = self.known(slot);
        if known.form == Form::Plain {
            return self.int64(NUMBER_KEY);
        }
        if let Some(constant) = self.constant(slot) {
            return self.int64(constant.known_key().0);
        }
        let header = if known.form == Form::Text || !kinds.has(Kinds::PLAIN) {
            self.require_text(slot)
        } else {
            let bits = self.bits(slot);
            self.header_or_none(bits)
        };
        let key = self.load(I64, header, Header::KEY);
        if !(known.is_uncounted || known.has_number()) {
            self.require(key);
        }
        key
    }

    /// Returns the text's header.
    pub(super) fn require_text(&mut self, slot: Slot) -> Value {
        let bits = self.bits(slot);
        let known = self.known(slot);
        if known.form != Form::Text {
            let is_boxed = self.is_boxed(bits);
            self.require(is_boxed);
            self.note(slot, Known { form: Form::Text, bits: Some(bits), ..known });
        }
        self.header(bits)
    }

    pub(super) fn is_boxed(&mut self, bits: Value) -> Value {
        self.compare(IntCC::UnsignedGreaterThanOrEqual, bits, BOXED)
    }

    /// The address in a boxed value.
    pub(super) fn header(&mut self, bits: Value) -> Value {
        self.builder.ins().band_imm_u(bits, (1 << ADDRESS_BITS) - 1)
    }

    fn header_or_none(&mut self, bits: Value) -> Value {
        let (is_boxed, header, none) = (self.is_boxed(bits), self.header(bits), self.address(NO_HEADER.as_ptr()));
        self.builder.ins().select(is_boxed, header, none)
    }
}
