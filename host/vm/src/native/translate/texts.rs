//! Texts, one letter at a time.

use std::sync::LazyLock;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::slots::Form;
use super::{SlowPath, TRUSTED, Translator};
use crate::Limits;
use crate::budget::Budget;
use crate::bytecode::Slot;
use crate::native::helpers;
use crate::ops::text::{self, JOIN_STEPS, SHORT_TEXT};
use crate::value::text::Header;
use crate::value::{BOXED, COUNTED, Constant, Key, LETTER_PAGES, Letter, is_ascii};

const LETTERS: usize = size_of::<Header>();

impl Translator<'_, '_> {
    /// Takes the slow path unless the slot holds a text, and returns the text's header.
    pub(super) fn require_text(&mut self, slot: Slot, slow: SlowPath) -> Value {
        let bits = self.bits(slot);
        if self.form(slot) != Form::Text {
            let is_boxed = self.is_boxed(bits);
            self.require(is_boxed, slow);
        }
        self.header(bits)
    }

    fn field(&mut self, header: Value, offset: usize) -> Value {
        self.builder.ins().uload32(TRUSTED, header, offset as i32)
    }

    /// The address of a unit of the text's buffer, less [`LETTERS`].
    fn unit_address(&mut self, header: Value, unit: Value) -> Value {
        let bytes = self.builder.ins().ishl_imm_u(unit, 1);
        self.builder.ins().iadd(header, bytes)
    }

    fn unit_at(&mut self, header: Value, index: Value) -> Value {
        let front = self.field(header, Header::FRONT);
        let unit = self.builder.ins().iadd(front, index);
        let address = self.unit_address(header, unit);
        self.builder.ins().uload16(I64, TRUSTED, address, LETTERS as i32)
    }

    fn require_one_letter(&mut self, slot: Slot, slow: SlowPath) -> Value {
        let header = self.require_text(slot, slow);
        let length = self.field(header, Header::LENGTH);
        let is_one = self.compare(IntCC::Equal, length, 1);
        self.require(is_one, slow);
        let first = self.int64(0);
        self.unit_at(header, first)
    }

    /// Returns it as an integer.
    fn require_whole_below(&mut self, bound: u64, slot: Slot, slow: SlowPath) -> Value {
        let raw = self.raw(slot, F64);
        let number = self.cast(raw, F64);
        let whole = self.builder.ins().fcvt_to_sint_sat(I64, number);
        let back = self.builder.ins().fcvt_from_sint(F64, whole);
        let is_whole = self.builder.ins().fcmp(FloatCC::Equal, back, number);
        self.require(is_whole, slow);
        let is_below = self.compare(IntCC::UnsignedLessThan, whole, bound);
        self.require(is_below, slow);
        whole
    }

    pub(super) fn letter(&mut self, to: Slot, position: Slot, text: Slot) {
        let (index, slow) = (self.index(position), self.slow());
        let require_inside = |this: &mut Self, length| {
            let is_inside = this.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
            this.require(is_inside, slow);
        };
        let of_text = |this: &mut Self, header| {
            let length = this.field(header, Header::LENGTH);
            require_inside(this, length);
            let unit = this.unit_at(header, index);
            let (page, low) = (this.builder.ins().ushr_imm_u(unit, 8), this.builder.ins().band_imm_u(unit, 0xFF));
            let entry = this.entry_of(LETTER_PAGES.as_ptr().expose_provenance(), page);
            let first = this.builder.ins().atomic_load(I64, TRUSTED, entry);
            this.require(first, slow);
            let first = this.builder.ins().iadd_imm_s(first, BOXED as i64);
            this.nth_letter(first, low)
        };
        let of_number = |this: &mut Self, whole, length| {
            require_inside(this, length);
            this.pay_for_printing(length, slow);
            let places_from_it = this.builder.ins().isub(length, index);
            let weight = this.power_of_ten(places_from_it, -1);
            let (leading, ten) = (this.builder.ins().udiv(whole, weight), this.int64(10));
            let (digit, zero) =
                (this.builder.ins().urem(leading, ten), this.int64(Constant::letter(b'0'.into()).bits()));
            this.nth_letter(zero, digit)
        };
        let letter = self.of_text_or_number(text, slow, of_text, of_number);
        self.write(to, letter, Form::Text);
        self.rejoin(slow, &[position, text], Some(to));
    }

    fn nth_letter(&mut self, first: Value, n: Value) -> Value {
        let distance = self.builder.ins().imul_imm_u(n, size_of::<Letter>() as i64);
        self.builder.ins().iadd(first, distance)
    }

    pub(super) fn length(&mut self, to: Slot, text: Slot) {
        let slow = self.slow();
        let of_number = |this: &mut Self, _, length| {
            this.pay_for_printing(length, slow);
            length
        };
        let length = self.of_text_or_number(text, slow, |this, header| this.field(header, Header::LENGTH), of_number);
        let number = self.builder.ins().fcvt_from_sint(F64, length);
        self.write(to, number, Form::Number);
        self.rejoin(slow, &[text], Some(to));
    }

    /// `of_text` gets a header. `of_number` gets a whole number that prints as plain digits, and how many those are.
    fn of_text_or_number(
        &mut self,
        slot: Slot,
        slow: SlowPath,
        of_text: impl FnOnce(&mut Self, Value) -> Value,
        of_number: impl FnOnce(&mut Self, Value, Value) -> Value,
    ) -> Value {
        if self.constant(slot).is_some() || self.form(slot) == Form::Text {
            let header = self.require_text(slot, slow);
            return of_text(self, header);
        }
        let (number, done) = (self.cold_block(), self.builder.create_block());
        let (result, header) = (self.builder.append_block_param(done, I64), self.require_text(slot, SlowPath(number)));
        let from_text = of_text(self, header);
        self.builder.ins().jump(done, &[from_text.into()]);

        self.continue_in(number);
        let whole = self.require_whole_below(1 << 53, slot, slow);
        // Its bits times log10(2) give its digits, or one too few.
        let (odd, all_bits) = (self.builder.ins().bor_imm_u(whole, 1), self.int64(64));
        let leading_zeros = self.builder.ins().clz(odd);
        let bits = self.builder.ins().isub(all_bits, leading_zeros);
        let scaled = self.builder.ins().imul_imm_u(bits, 1233);
        let guess = self.builder.ins().ushr_imm_u(scaled, 12);
        let bound = self.power_of_ten(guess, 0);
        let is_short = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, odd, bound);
        let missing = self.builder.ins().uextend(I64, is_short);
        let length = self.builder.ins().iadd(guess, missing);
        let from_number = of_number(self, whole, length);
        self.builder.ins().jump(done, &[from_number.into()]);
        self.continue_in(done);
        result
    }

    /// Ten to the `exponent + shift`, which must be from 0 to 16.
    fn power_of_ten(&mut self, exponent: Value, shift: i64) -> Value {
        static POWERS: LazyLock<[u64; 17]> =
            LazyLock::new(|| std::array::from_fn(|exponent| 10_u64.pow(exponent as u32)));
        let exponent = self.builder.ins().iadd_imm_s(exponent, shift);
        let entry = self.entry_of(POWERS.as_ptr().expose_provenance(), exponent);
        self.load(I64, entry, 0)
    }

    /// The address of an entry in a table of words.
    fn entry_of(&mut self, table: usize, index: Value) -> Value {
        let (table, bytes) = (self.address(table), self.builder.ins().ishl_imm_u(index, 3));
        self.builder.ins().iadd(table, bytes)
    }

    fn pay_for_printing(&mut self, digits: Value, slow: SlowPath) {
        let (base, each) = (Budget::steps_to_print(0), Budget::steps_to_print(1) - Budget::steps_to_print(0));
        let for_digits = self.builder.ins().imul_imm_u(digits, each as i64);
        let price = self.builder.ins().iadd_imm_u(for_digits, base as i64);
        self.pay(price, slow);
    }

    /// A letter is looked up in a table, if the text is a constant for which that costs the same steps.
    pub(super) fn contains(&mut self, to: Slot, text: Slot, part: Slot) {
        let Some(table) = self.constant(text).as_ref().and_then(ascii_letters_in) else {
            return self.direct(helpers::contains, [to, text, part], &[text, part], Some(to));
        };
        let slow = self.slow();
        let unit = self.require_one_letter(part, slow);
        let is_ascii = self.compare(IntCC::UnsignedLessThan, unit, 0x80);
        self.require(is_ascii, slow);
        let [low, high] = [table as u64, (table >> 64) as u64].map(|half| self.int64(half));
        let is_low = self.compare(IntCC::UnsignedLessThan, unit, 64);
        let half = self.builder.ins().select(is_low, low, high);
        let shifted = self.builder.ins().ushr(half, unit);
        let is_found = self.builder.ins().band_imm_u(shifted, 1);
        self.write_boolean(to, is_found);
        self.rejoin(slow, &[part], Some(to));
    }

    /// One letter or digit is added in place, at either end.
    pub(super) fn join(&mut self, to: Slot, a: Slot, b: Slot) {
        let (is_append, added) = if to == a { (true, b) } else { (false, a) };
        let is_longer = |constant: crate::value::Value| constant.letters().is_none_or(|units| units.len() != 1);
        if (to == a) == (to == b) || self.constant(added).is_some_and(is_longer) {
            return self.direct(helpers::join, [to, a, b], &[a, b], Some(to));
        }
        let (slow, done) = (SlowPath(self.builder.create_block()), self.builder.create_block());
        let (unit, steps) = match self.form(added) {
            Form::Number | Form::Whole(_) => {
                let digit = self.require_whole_below(10, added, slow);
                (self.builder.ins().iadd_imm_u(digit, i64::from(b'0')), JOIN_STEPS + Budget::steps_to_print(1))
            }
            Form::Any | Form::Text => (self.require_one_letter(added, slow), JOIN_STEPS),
        };
        self.add_letter(to, unit, is_append, steps, slow);
        self.builder.ins().jump(done, &[]);
        self.continue_in(slow.0);
        self.direct(helpers::join, [to, a, b], &[a, b], Some(to));
        self.builder.ins().jump(done, &[]);
        self.continue_in(done);
    }

    /// [`crate::value::Value::try_append`] or [`crate::value::Value::try_prepend`], for one letter.
    fn add_letter(&mut self, text: Slot, unit: Value, is_append: bool, steps: usize, slow: SlowPath) {
        let bits = self.bits(text);
        let is_counted = self.compare(IntCC::UnsignedGreaterThanOrEqual, bits, COUNTED);
        self.require(is_counted, slow);
        let header = self.header(bits);
        let owners = self.load(I32, header, Header::OWNERS);
        let is_sole_owner = self.compare(IntCC::Equal, owners, 1);
        self.require(is_sole_owner, slow);

        let [front, length, capacity] =
            [Header::FRONT, Header::LENGTH, Header::CAPACITY].map(|offset| self.field(header, offset));
        let place =
            if is_append { self.builder.ins().iadd(front, length) } else { self.builder.ins().iadd_imm_s(front, -1) };
        let has_room = self.builder.ins().icmp(IntCC::UnsignedLessThan, place, capacity);
        self.require(has_room, slow);
        let price = self.int64(steps as u64);
        self.pay(price, slow);

        let address = self.unit_address(header, place);
        self.builder.ins().istore16(TRUSTED, unit, address, LETTERS as i32);
        let longer = self.builder.ins().iadd_imm_s(length, 1);
        self.builder.ins().istore32(TRUSTED, longer, header, Header::LENGTH as i32);
        if !is_append {
            self.builder.ins().istore32(TRUSTED, place, header, Header::FRONT as i32);
        }
        for (offset, unknown) in [(Header::NUMBER, f64::NAN.to_bits()), (Header::KEY, Key::UNKNOWN.0)] {
            let unknown = self.int64(unknown);
            self.store(unknown, header, offset);
        }
    }
}

/// A bit for each ASCII letter that a short ASCII text contains.
fn ascii_letters_in(text: &crate::value::Value) -> Option<u128> {
    text.letters().filter(|units| units.len() <= SHORT_TEXT && is_ascii(units))?;
    let mut budget = Budget::new(Limits::default(), None);
    (0..0x80).try_fold(0, |table, unit| {
        Some(table | u128::from(text::contains(text, &Constant::letter(unit).into(), &mut budget).ok()?) << unit)
    })
}
