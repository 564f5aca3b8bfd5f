//! Texts, one letter at a time.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::slots::Form;
use super::{Slow, TRUSTED, Translator};
use crate::Limits;
use crate::budget::Budget;
use crate::bytecode::Slot;
use crate::native::helpers;
use crate::ops::text::{self, JOIN_STEPS, SHORT_TEXT};
use crate::value::text::Header;
use crate::value::{COUNTED, Constant, Key};

const LETTERS: usize = size_of::<Header>();

impl Translator<'_, '_> {
    /// Returns its header.
    pub(super) fn require_text(&mut self, slot: Slot, slow: Slow) -> Value {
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

    fn require_one_letter(&mut self, slot: Slot, slow: Slow) -> Value {
        let header = self.require_text(slot, slow);
        let length = self.field(header, Header::LENGTH);
        let is_one = self.compare(IntCC::Equal, length, 1);
        self.require(is_one, slow);
        let first = self.int64(0);
        self.unit_at(header, first)
    }

    /// Returns the digit's unit.
    fn require_digit(&mut self, slot: Slot, slow: Slow) -> Value {
        let number = self.raw(slot, F64);
        let digit = self.builder.ins().fcvt_to_sint_sat(I64, number);
        let back = self.builder.ins().fcvt_from_sint(F64, digit);
        let is_whole = self.builder.ins().fcmp(FloatCC::Equal, back, number);
        self.require(is_whole, slow);
        let is_digit = self.compare(IntCC::UnsignedLessThan, digit, 10);
        self.require(is_digit, slow);
        self.builder.ins().iadd_imm_u(digit, i64::from(b'0'))
    }

    pub(super) fn letter(&mut self, to: Slot, position: Slot, text: Slot) {
        let (index, slow) = (self.index(position), self.slow());
        let header = self.require_text(text, slow);
        let length = self.field(header, Header::LENGTH);
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.require(is_inside, slow);
        let unit = self.unit_at(header, index);
        let is_latin = self.compare(IntCC::UnsignedLessThan, unit, 0x100);
        self.require(is_latin, slow);
        // The first 256 letters lie evenly spaced in one array.
        let (first, second) = (Constant::letter(0).bits(), Constant::letter(1).bits());
        let distance = self.builder.ins().imul_imm_u(unit, (second - first) as i64);
        let letter = self.builder.ins().iadd_imm_s(distance, first as i64);
        self.write(to, letter, Form::Text);
        self.rejoin(slow, &[position, text], Some(to));
    }

    pub(super) fn length(&mut self, to: Slot, text: Slot) {
        let slow = self.slow();
        let header = self.require_text(text, slow);
        let length = self.field(header, Header::LENGTH);
        let number = self.builder.ins().fcvt_from_sint(F64, length);
        self.write(to, number, Form::Number);
        self.rejoin(slow, &[text], Some(to));
    }

    /// A letter is looked up in a table, if the text is a constant for which that costs the same steps.
    pub(super) fn contains(&mut self, to: Slot, text: Slot, part: Slot) {
        let Some(table) = self.constant(text).and_then(ascii_letters_in) else {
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
        let is_longer = |constant| crate::value::Value::from(constant).letters().is_none_or(|units| units.len() != 1);
        if (to == a) == (to == b) || self.constant(added).is_some_and(is_longer) {
            return self.direct(helpers::join, [to, a, b], &[a, b], Some(to));
        }
        let (slow, done) = (Slow(self.builder.create_block()), self.builder.create_block());
        let (unit, steps) = match self.form(added) {
            Form::Number | Form::Whole(_) => (self.require_digit(added, slow), JOIN_STEPS + Budget::steps_to_print(1)),
            Form::Any | Form::Text => (self.require_one_letter(added, slow), JOIN_STEPS),
        };
        self.add_letter(to, unit, is_append, steps, slow);
        self.builder.ins().jump(done, &[]);
        self.continue_in(slow.0);
        self.direct(helpers::join, [to, a, b], &[a, b], Some(to));
        self.builder.ins().jump(done, &[]);
        self.continue_in(done);
    }

    /// [`crate::value::Value::try_append`] and its twin.
    fn add_letter(&mut self, text: Slot, unit: Value, is_append: bool, steps: usize, slow: Slow) {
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
fn ascii_letters_in(constant: Constant) -> Option<u128> {
    let text = crate::value::Value::from(constant);
    text.letters().filter(|units| units.len() <= SHORT_TEXT && units.iter().all(|unit| *unit < 0x80))?;
    let mut budget = Budget::new(Limits::default(), None);
    (0..0x80).try_fold(0, |table, unit| {
        Some(table | u128::from(text::contains(&text, &Constant::letter(unit).into(), &mut budget).ok()?) << unit)
    })
}
