//! Comparisons and booleans. Each answer is an `I8` that is 0 or 1.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::known::{Form, Known};
use super::{Operand, Translator};
use crate::bytecode::{Logic, Slot};
use crate::native::helpers;
use crate::native::kinds::Kinds;
use crate::value::text::Header;
use crate::value::{Constant, Key};

impl Translator<'_, '_> {
    pub(super) fn logic(&mut self, operator: Logic, to: Slot, a: Operand, b: Operand) {
        let answer = match operator {
            Logic::Less => self.is_less(a, b),
            Logic::Equal => self.is_equal(a, b),
            Logic::And | Logic::Or | Logic::Nor => {
                let (x, y) = (self.truth(a), self.truth(b));
                let answer =
                    if operator == Logic::And { self.builder.ins().band(x, y) } else { self.builder.ins().bor(x, y) };
                self.builder.ins().bxor_imm_u(answer, i64::from(operator == Logic::Nor))
            }
        };
        self.write(to, Known::boolean(answer));
    }

    /// Scratch's cast to a boolean.
    pub(super) fn truth(&mut self, operand: Operand) -> Value {
        let known = self.known(operand.slot);
        if let Some(truth) = known.truth {
            return truth;
        }
        if let Some(constant) = self.constant(operand.slot) {
            return self.builder.ins().iconst(I8, i64::from(constant.to_boolean()));
        }
        if known.form == Form::Plain || known.form == Form::Any && !operand.kinds.has(Kinds::TEXT) {
            let (number, zero) =
                (self.number_field(Operand { kinds: Kinds::PLAIN, ..operand }, Header::NUMBER), self.float(0.0));
            self.check_later(number);
            return self.builder.ins().fcmp(FloatCC::NotEqual, number, zero);
        }
        self.check_numbers();
        let bits = self.bits(operand.slot);
        // An empty slot for a condition gives one of these.
        let falses = [Constant::boolean(false), Constant::empty(), Constant::undefined()];
        let (is_true, other, done) = (
            self.compare(IntCC::Equal, bits, Constant::boolean(true).bits()),
            self.cold_block(),
            self.builder.create_block(),
        );
        let expected = if operand.kinds.has(Kinds::NO_NUMBER) { &falses[..] } else { &falses[..1] };
        let is_common = expected.iter().fold(is_true, |is_common, constant| {
            let is_this = self.compare(IntCC::Equal, bits, constant.bits());
            self.builder.ins().bor(is_common, is_this)
        });
        if !operand.kinds.has(Kinds::NO_NUMBER | Kinds::NUMERAL | Kinds::PLAIN) {
            self.require(is_common);
            return is_true;
        }
        self.builder.ins().brif(is_common, done, &[is_true.into()], other, &[]);
        self.continue_in(other);
        let answer = self.call_rust(helpers::to_boolean as *const (), &[bits], &[I32])[0];
        let answer = self.builder.ins().ireduce(I8, answer);
        self.builder.ins().jump(done, &[answer.into()]);
        let answer = self.builder.append_block_param(done, I8);
        self.continue_in(done);
        answer
    }

    fn may_be_word(&mut self, operand: Operand) -> bool {
        operand.kinds.has(Kinds::NO_NUMBER) && !self.known(operand.slot).is_numeric
    }

    /// `None` if either side may be no number.
    fn compare_numbers(&mut self, a: Operand, b: Operand, whole: IntCC, float: FloatCC) -> Option<Value> {
        if self.may_be_word(a) || self.may_be_word(b) {
            return None;
        }
        let [first, second] =
            [a, b].map(|operand| self.known(operand.slot)).map(|it| self.whole_in(it).filter(|_| it.is_numeric));
        if let Some((x, y)) = first.zip(second) {
            return Some(self.builder.ins().icmp(whole, x.value, y.value));
        }
        let (x, y) = (self.numeric(a), self.numeric(b));
        Some(self.builder.ins().fcmp(float, x, y))
    }

    /// Its number, which is NaN only for a text that is no number or has not been read.
    fn number_to_compare(&mut self, operand: Operand) -> Value {
        if self.may_be_word(operand) { self.number_field(operand, Header::NUMBER) } else { self.numeric(operand) }
    }

    fn are_exact(&mut self, x: Value, y: Value) -> Value {
        let either = self.builder.ins().bor(x, y);
        let hashed = self.builder.ins().band_imm_u(either, Key::HASHED as i64);
        self.compare(IntCC::Equal, hashed, 0)
    }

    pub(super) fn is_less(&mut self, a: Operand, b: Operand) -> Value {
        self.compare_numbers(a, b, IntCC::SignedLessThan, FloatCC::LessThan).unwrap_or_else(|| {
            let ([x, y], [key_x, key_y]) = ([a, b].map(|it| self.number_to_compare(it)), [a, b].map(|it| self.key(it)));
            let (are_numbers, are_exact) =
                (self.builder.ins().fcmp(FloatCC::Ordered, x, y), self.are_exact(key_x, key_y));
            // The empty text has the least of all keys.
            let least = self.builder.ins().umin(key_x, key_y);
            let is_either_empty = self.compare(IntCC::Equal, least, Key::EMPTY.0);
            let do_keys_decide = self.builder.ins().bor(are_exact, is_either_empty);
            let is_decided = self.builder.ins().bor(are_numbers, do_keys_decide);
            self.require(is_decided);
            let by_numbers = self.builder.ins().fcmp(FloatCC::LessThan, x, y);
            let by_keys = self.builder.ins().icmp(IntCC::UnsignedLessThan, key_x, key_y);
            self.builder.ins().select(are_numbers, by_numbers, by_keys)
        })
    }

    pub(super) fn is_equal(&mut self, a: Operand, b: Operand) -> Value {
        let answer = self.compare_numbers(a, b, IntCC::Equal, FloatCC::Equal);
        answer
            .or_else(|| self.equals_constant(a, b))
            .or_else(|| self.equals_constant(b, a))
            .unwrap_or_else(|| self.are_equal_values(a, b))
    }

    fn equals_constant(&mut self, operand: Operand, other: Operand) -> Option<Value> {
        let constant = self.constant(other.slot)?;

        if constant.known_number().is_nan() && constant.known_key().is_exact() {
            let key = self.key(operand);
            return Some(self.compare(IntCC::Equal, key, constant.known_key().0));
        }
        (constant.known_number().is_finite() && !constant.is_boolean()).then(|| {
            let (x, y) = (self.number_to_compare(operand), self.number(other));
            self.number(operand);
            self.builder.ins().fcmp(FloatCC::Equal, x, y)
        })
    }

    fn are_equal_values(&mut self, a: Operand, b: Operand) -> Value {
        let ([x, y], [key_x, key_y]) = ([a, b].map(|it| self.number_to_compare(it)), [a, b].map(|it| self.key(it)));
        let by_numbers = self.builder.ins().fcmp(FloatCC::Equal, x, y);
        let by_keys = self.builder.ins().icmp(IntCC::Equal, key_x, key_y);
        if !(a.kinds | b.kinds).has(Kinds::PLAIN | Kinds::LONG) {
            let are_exact = self.are_exact(key_x, key_y);
            self.require(are_exact);
            return self.builder.ins().bor(by_numbers, by_keys);
        }
        // Only letters can tell two texts with one hash apart, or an infinity from a long word.
        let [bits_x, bits_y] = [a, b].map(|operand| self.bits(operand.slot));
        let both = self.builder.ins().band(key_x, key_y);
        let hashed = self.builder.ins().band_imm_u(both, Key::HASHED as i64);
        let [is_x_infinite, is_y_infinite] = [bits_x, bits_y].map(|bits| {
            let unsigned = self.builder.ins().ishl_imm_u(bits, 1);
            self.compare(IntCC::Equal, unsigned, f64::INFINITY.to_bits() << 1)
        });
        let has_infinity = self.builder.ins().bor(is_x_infinite, is_y_infinite);
        let are_words = self.builder.ins().fcmp(FloatCC::Unordered, x, y);
        let doubts = [
            self.compare(IntCC::NotEqual, hashed, 0),
            self.builder.ins().icmp(IntCC::NotEqual, bits_x, bits_y),
            self.builder.ins().bor(by_keys, has_infinity),
        ];
        let is_unsure = doubts.into_iter().fold(are_words, |all, doubt| self.builder.ins().band(all, doubt));
        self.forbid(is_unsure);
        self.builder.ins().select(are_words, by_keys, by_numbers)
    }
}
