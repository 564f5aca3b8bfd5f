//! Texts, one letter at a time.

use std::sync::LazyLock;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::builder::TRUSTED;
use super::known::{Form, Known, Whole};
use super::{Operand, Translator};
use crate::Limits;
use crate::budget::Budget;
use crate::bytecode::Slot;
use crate::native::helpers;
use crate::native::kinds::Kinds;
use crate::ops::text::{self, JOIN_STEPS, SHORT_TEXT};
use crate::value::text::{Header, Side};
use crate::value::{BOXED, COUNTED, Constant, Key, LETTER_PAGES, Letter, is_ascii};

const LETTERS: usize = size_of::<Header>();

impl Translator<'_, '_> {
    fn field(&mut self, header: Value, offset: usize) -> Value {
        self.builder.ins().uload32(TRUSTED, header, offset as i32)
    }

    /// The address of a unit, less [`LETTERS`].
    fn unit_address(&mut self, header: Value, unit: Value) -> Value {
        let bytes = self.builder.ins().ishl_imm_u(unit, 1);
        self.builder.ins().iadd(header, bytes)
    }

    fn unit_at(&mut self, header: Value, index: Value) -> Value {
        let front = self.load(I64, header, Header::FRONT);
        let unit = self.builder.ins().iadd(front, index);
        let address = self.unit_address(header, unit);
        self.builder.ins().uload16(I64, TRUSTED, address, LETTERS as i32)
    }

    fn require_one_letter(&mut self, slot: Slot) -> Value {
        if let Some(unit) = self.known(slot).letter {
            return unit;
        }
        let header = self.require_text(slot);
        let length = self.field(header, Header::LENGTH);
        let is_one = self.compare(IntCC::Equal, length, 1);
        self.require(is_one);
        let first = self.int64(0);
        self.unit_at(header, first)
    }

    pub(super) fn letter(&mut self, to: Slot, position: Operand, text: Operand) {
        let index = self.index(position);
        let require_inside = |this: &mut Self, length| {
            let is_inside = this.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
            this.require(is_inside);
        };
        let of_text = |this: &mut Self, header| {
            let length = this.field(header, Header::LENGTH);
            require_inside(this, length);
            this.unit_at(header, index)
        };
        let of_number = |this: &mut Self, whole, length| {
            require_inside(this, length);
            let places_from_it = this.builder.ins().isub(length, index);
            let weight = this.power_of_ten(places_from_it, -1);
            let (leading, ten) = (this.builder.ins().udiv(whole, weight), this.int64(10));
            let digit = this.builder.ins().urem(leading, ten);
            this.builder.ins().iadd_imm_u(digit, i64::from(b'0'))
        };
        let unit = self.of_text_or_number(text, of_text, of_number);
        let is_short = self.constant(text.slot).is_some_and(|text| text.letters().is_none_or(is_ascii));
        let (first, low) = if is_short {
            (self.int64(Constant::letter(0).bits()), unit)
        } else {
            let page = self.builder.ins().ushr_imm_u(unit, 8);
            let entry = self.entry_of(LETTER_PAGES.as_ptr(), page);
            let first = self.builder.ins().atomic_load(I64, TRUSTED, entry);
            self.require(first);
            (self.builder.ins().iadd_imm_s(first, BOXED as i64), self.builder.ins().band_imm_u(unit, 0xFF))
        };
        let distance = self.builder.ins().imul_imm_u(low, size_of::<Letter>() as i64);
        let bits = Some(self.builder.ins().iadd(first, distance));
        self.write(to, Known { bits, letter: Some(unit), form: Form::Text, is_uncounted: true, ..Known::default() });
    }

    pub(super) fn length(&mut self, to: Slot, text: Operand) {
        let value =
            self.of_text_or_number(text, |this, header| this.field(header, Header::LENGTH), |_, _, length| length);
        self.write(to, Known::whole(Whole { value, range: [0, i32::MAX.into()] }));
    }

    /// `of_text` gets a header. `of_number` gets a whole number that prints as plain digits, and how many those are.
    fn of_text_or_number(
        &mut self,
        Operand { slot, kinds }: Operand,
        of_text: impl FnOnce(&mut Self, Value) -> Value,
        of_number: impl FnOnce(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let of_number = |this: &mut Self| {
            let whole = this.require_plain_whole(slot, Kinds::LARGE);
            let length = this.count_digits(whole);
            let (base, each) = (Budget::steps_to_print(0), Budget::steps_to_print(1) - Budget::steps_to_print(0));
            let for_digits = this.builder.ins().imul_imm_u(length, each as i64);
            let price = this.builder.ins().iadd_imm_u(for_digits, base as i64);
            this.pay(price);
            of_number(this, whole, length)
        };
        if !kinds.has(Kinds::PLAIN) {
            let header = self.require_text(slot);
            return of_text(self, header);
        }
        if !kinds.has(Kinds::TEXT) {
            return of_number(self);
        }
        self.check_numbers();
        let (bits, number, done) = (self.bits(slot), self.builder.create_block(), self.builder.create_block());
        let (is_boxed, header) = (self.is_boxed(bits), self.header(bits));
        self.leave_unless(is_boxed, number);
        let from_text = of_text(self, header);
        self.builder.ins().jump(done, &[from_text.into()]);
        self.continue_in(number);
        let from_number = of_number(self);
        self.builder.ins().jump(done, &[from_number.into()]);
        let result = self.builder.append_block_param(done, I64);
        self.continue_in(done);
        result
    }

    fn count_digits(&mut self, whole: Value) -> Value {
        // Its bits times log10(2) give its digits, or one too few.
        let (odd, all_bits) = (self.builder.ins().bor_imm_u(whole, 1), self.int64(64));
        let leading_zeros = self.builder.ins().clz(odd);
        let bits = self.builder.ins().isub(all_bits, leading_zeros);
        let scaled = self.builder.ins().imul_imm_u(bits, 1233);
        let guess = self.builder.ins().ushr_imm_u(scaled, 12);
        let bound = self.power_of_ten(guess, 0);
        let is_short = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, odd, bound);
        let missing = self.builder.ins().uextend(I64, is_short);
        self.builder.ins().iadd(guess, missing)
    }

    /// Ten to the `exponent + shift`, which must be from 0 to 16.
    fn power_of_ten(&mut self, exponent: Value, shift: i64) -> Value {
        static POWERS: LazyLock<[u64; 17]> =
            LazyLock::new(|| std::array::from_fn(|exponent| 10_u64.pow(exponent as u32)));
        let exponent = self.builder.ins().iadd_imm_s(exponent, shift);
        let entry = self.entry_of(POWERS.as_ptr(), exponent);
        self.load(I64, entry, 0)
    }

    /// The address of an entry in a table of words.
    fn entry_of<T>(&mut self, table: *const T, index: Value) -> Value {
        let (table, bytes) = (self.address(table), self.builder.ins().ishl_imm_u(index, 3));
        self.builder.ins().iadd(table, bytes)
    }

    /// A letter is looked up in a table, if the text is a constant for which that costs the same steps.
    pub(super) fn contains(&mut self, to: Slot, text: Operand, part: Operand) {
        let fields = [to, text.slot, part.slot];
        let Some(table) = self.constant(text.slot).as_ref().and_then(ascii_letters_in) else {
            return self.interpret_with(helpers::contains, fields);
        };
        let look_up = |this: &mut Self| {
            let unit = this.require_one_letter(part.slot);
            let is_ascii = this.compare(IntCC::UnsignedLessThan, unit, 0x80);
            this.require(is_ascii);
            let [low, high] = [table as u64, (table >> 64) as u64].map(|half| this.int64(half));
            let is_low = this.compare(IntCC::UnsignedLessThan, unit, 64);
            let half = this.builder.ins().select(is_low, low, high);
            let shifted = this.builder.ins().ushr(half, unit);
            let bit = this.builder.ins().band_imm_u(shifted, 1);
            let is_found = this.compare(IntCC::NotEqual, bit, 0);
            this.write(to, Known::boolean(is_found));
        };
        if self.is_unusual() { self.with_slow_path(helpers::contains, fields, look_up) } else { look_up(self) }
    }

    /// One letter or digit is added in place, at either end.
    pub(super) fn join(&mut self, to: Slot, a: Operand, b: Operand) {
        let (fields, spent) = ([to, a.slot, b.slot], self.code.places[self.pc as usize].adds_to_spent_parameter);
        let side = spent.unwrap_or(if to == a.slot { Side::Back } else { Side::Front });
        let (text, added) = if side == Side::Back { (a.slot, b) } else { (b.slot, a) };
        let is_longer = |constant: crate::value::Value| constant.letters().is_some_and(|units| units.len() != 1);
        if spent.is_none() && (to == a.slot) == (to == b.slot) || self.constant(added.slot).is_some_and(is_longer) {
            return self.interpret_with(helpers::join, fields);
        }
        self.with_slow_path(helpers::join, fields, |this| {
            let bits = this.require_only_owners(to, text);
            if added.kinds.has(Kinds::TEXT) {
                let unit = this.require_one_letter(added.slot);
                return this.add_letter(bits, unit, side, JOIN_STEPS);
            }
            let digit = this.require_plain_whole(added.slot, Kinds::LARGE);
            let is_one = this.compare(IntCC::UnsignedLessThan, digit, 10);
            this.require(is_one);
            let unit = this.builder.ins().iadd_imm_u(digit, i64::from(b'0'));
            this.add_letter(bits, unit, side, JOIN_STEPS + Budget::steps_to_print(1));
        });
    }

    /// Requires that the two slots, which may be one, have a counted text to themselves. Returns its bits.
    fn require_only_owners(&mut self, first: Slot, second: Slot) -> Value {
        let [bits, other] = [first, second].map(|slot| self.bits(slot));
        let is_same = self.builder.ins().icmp(IntCC::Equal, bits, other);
        self.require(is_same);
        let is_counted = self.compare(IntCC::UnsignedGreaterThanOrEqual, bits, COUNTED);
        self.require(is_counted);
        let header = self.header(bits);
        let owners = self.load(I32, header, Header::OWNERS);
        let has_no_others = self.compare(IntCC::Equal, owners, 1 + u64::from(first != second));
        self.require(has_no_others);
        bits
    }

    /// [`crate::value::Value::try_extend`], for one letter and a text that is no view.
    fn add_letter(&mut self, bits: Value, unit: Value, side: Side, steps: usize) {
        let header = self.header(bits);

        let front = self.load(I64, header, Header::FRONT);
        let [length, capacity] = [Header::LENGTH, Header::CAPACITY].map(|offset| self.field(header, offset));
        let place = match side {
            Side::Front => self.builder.ins().iadd_imm_s(front, -1),
            Side::Back => self.builder.ins().iadd(front, length),
        };
        let has_room = self.builder.ins().icmp(IntCC::UnsignedLessThan, place, capacity);
        self.require(has_room);
        let price = self.int64(steps as u64);
        self.pay(price);

        self.commit();
        let address = self.unit_address(header, place);
        self.builder.ins().istore16(TRUSTED, unit, address, LETTERS as i32);
        let (longer, edge) =
            (self.builder.ins().iadd_imm_s(length, 1), self.builder.ins().iadd_imm_s(place, side as i64));
        self.builder.ins().istore32(TRUSTED, longer, header, Header::LENGTH as i32);
        self.builder.ins().istore32(TRUSTED, edge, header, Header::claim_at(side) as i32);
        if side == Side::Front {
            self.store(place, header, Header::FRONT);
        }
        let nan = f64::NAN.to_bits();
        for (offset, unknown) in [(Header::NUMBER, nan), (Header::CAST, nan), (Header::KEY, Key::UNKNOWN.0)] {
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
