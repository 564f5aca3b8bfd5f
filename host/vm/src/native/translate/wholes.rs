//! Arithmetic in integer registers, for numbers that have always been whole. Each has a range, which spares most checks.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::known::{Form, Known, Role, Whole};
use super::{Operand, Translator};
use crate::bytecode::Slot;
use crate::native::kinds::Kinds;
use crate::ops::math::Arithmetic;

/// Floats hold every whole number up to this.
const EXACT: i64 = 1 << 53;
/// Added to a number of less than 51 bits, this leaves the nearest whole number in the low bits.
pub(super) const SHIFT: f64 = (3_u64 << 51) as f64;

impl Translator<'_, '_> {
    pub(super) fn whole_in(&mut self, known: Known) -> Option<Whole> {
        known
            .whole
            .or_else(|| known.truth.map(|truth| Whole { value: self.builder.ins().uextend(I64, truth), range: [0, 1] }))
    }

    /// Requires that a value which [`Known::has_number`] is a whole number of these kinds.
    pub(super) fn whole_of(&mut self, known: Known, kinds: Kinds) -> Whole {
        let range = kinds.range();
        if let Some(whole) = self.whole_in(known) {
            if range[0] <= whole.range[0] && whole.range[1] <= range[1] {
                return whole;
            }
            let excess = self.excess(whole.value, range);
            self.forbid(excess);
            return Whole { range, ..whole };
        }
        let (number, shift) = (self.number_in(known), self.float(SHIFT));
        let shifted = self.builder.ins().fadd(number, shift);
        let nearest = self.builder.ins().fsub(shifted, shift);
        let [bits, shifted, nearest] = [number, shifted, nearest].map(|float| self.cast(float, I64));
        let value = self.builder.ins().iadd_imm_s(shifted, -(SHIFT.to_bits() as i64));
        let (error, excess) = (self.builder.ins().bxor(bits, nearest), self.excess(value, range));
        let either = self.builder.ins().bor(error, excess);
        self.drop_check(number);
        self.forbid(either);
        Whole { value, range }
    }

    /// Requires a whole number of these kinds that is no text.
    pub(super) fn require_plain_whole(&mut self, slot: Slot, kinds: Kinds) -> Value {
        let mut known = self.known(slot);
        if known.form != Form::Plain {
            let bits = self.bits(slot);
            known = Known::plain(self.cast(bits, F64));
        }
        self.whole_of(known, kinds).value
    }

    /// Zero if the value is in a range of [`Kinds`].
    fn excess(&mut self, value: Value, [low, high]: [i64; 2]) -> Value {
        let from_low = self.builder.ins().iadd_imm_s(value, -low);
        self.builder.ins().ushr_imm_u(from_low, i64::from((high - low + 1).ilog2()))
    }

    pub(super) fn whole(&mut self, operand: Operand) -> Whole {
        let known = self.known(operand.slot);
        self.whole_in(known).unwrap_or_else(|| {
            self.number(operand);
            let known = self.known(operand.slot);
            let whole = self.whole_of(known, operand.kinds);
            self.note(operand.slot, Known { whole: Some(whole), ..known });
            whole
        })
    }

    /// The range that [`Self::whole`] would give, unless the operand has been anything else.
    fn whole_range(&mut self, operand: Operand) -> Option<[i64; 2]> {
        let known = self.known(operand.slot);
        let seen =
            (operand.kinds.are_whole() && self.role(operand.slot) != Role::Constant).then(|| operand.kinds.range());
        self.whole_in(known).map(|whole| whole.range).or(seen)
    }

    /// Whether an integer register has it already. Converting floats only to add them would not pay.
    fn is_whole_variable(&mut self, operand: Operand) -> bool {
        let known = self.known(operand.slot);
        self.role(operand.slot) != Role::Constant && (known.whole.is_some() || known.truth.is_some())
    }

    /// `None` leaves it to floats.
    pub(super) fn whole_arithmetic(&mut self, operator: Arithmetic, a: Operand, b: Operand) -> Option<Whole> {
        let (x, y, kinds) = (self.whole_range(a)?, self.whole_range(b)?, self.seen.result());
        let is_worth_it = self.is_whole_variable(a) || self.is_whole_variable(b);
        let divisor = (y[0] == y[1] && y[0] != 0).then_some(y[0]);
        let ends = |apply: fn(i128, i128) -> i128| {
            let all = [0, 1, 2, 3].map(|corner| apply(x[corner / 2].into(), y[corner % 2].into()));
            Some([i64::try_from(*all.iter().min()?).ok()?, i64::try_from(*all.iter().max()?).ok()?])
        };
        let range = match operator {
            _ if !kinds.are_whole() => return None,
            Arithmetic::Modulo => return divisor.map(|divisor| self.whole_modulo(a, divisor)),
            _ if !is_worth_it => return None,
            Arithmetic::Divide => {
                return divisor.filter(|it| *it > 0 && x[0] >= 0).map(|it| self.exact_quotient(a, it));
            }
            Arithmetic::Add => ends(|x, y| x + y)?,
            Arithmetic::Subtract => ends(|x, y| x - y)?,
            Arithmetic::Multiply => ends(|x, y| x * y)?,
        };
        let (first, second) = (self.whole(a).value, self.whole(b).value);
        let value = match operator {
            Arithmetic::Add => self.builder.ins().iadd(first, second),
            Arithmetic::Subtract => self.builder.ins().isub(first, second),
            _ => self.builder.ins().imul(first, second),
        };
        if operator == Arithmetic::Multiply && x[0].min(y[0]) < 0 && x[0].max(y[0]) <= 0 {
            let signs = self.builder.ins().bor(first, second);
            self.forbid_negative_zero(value, signs);
        }
        let whole = Whole { value, range };
        Some(if -EXACT <= range[0] && range[1] <= EXACT { whole } else { self.whole_of(Known::whole(whole), kinds) })
    }

    fn forbid_negative_zero(&mut self, value: Value, sign: Value) {
        let (is_zero, is_negative) =
            (self.compare(IntCC::Equal, value, 0), self.compare(IntCC::SignedLessThan, sign, 0));
        let is_both = self.builder.ins().band(is_zero, is_negative);
        self.forbid(is_both);
    }

    fn whole_modulo(&mut self, a: Operand, divisor: i64) -> Whole {
        let (Whole { value, range: [low, high] }, size) = (self.whole(a), divisor.unsigned_abs());
        let remainder = if size.is_power_of_two() {
            self.builder.ins().band_imm_u(value, size as i64 - 1)
        } else if low < 0 {
            let size = self.int64(size);
            let signed = self.builder.ins().srem(value, size);
            let (is_negative, raised) =
                (self.compare(IntCC::SignedLessThan, signed, 0), self.builder.ins().iadd(signed, size));
            self.builder.ins().select(is_negative, raised, signed)
        } else if (high as u64).checked_mul(size).is_some() {
            // The product with the inverse wraps round to the quotient's fraction.
            let (fraction, size) =
                (self.builder.ins().imul_imm_s(value, (u64::MAX / size + 1) as i64), self.int64(size));
            self.builder.ins().umulhi(fraction, size)
        } else {
            let size = self.int64(size);
            self.builder.ins().urem(value, size)
        };
        if low < 0 {
            self.forbid_negative_zero(remainder, value);
        }
        if divisor > 0 {
            return Whole { value: remainder, range: [0, divisor - 1] };
        }
        let lowered = self.builder.ins().iadd_imm_s(remainder, divisor);
        Whole { value: self.builder.ins().select(remainder, lowered, remainder), range: [divisor + 1, 0] }
    }

    fn exact_quotient(&mut self, a: Operand, divisor: i64) -> Whole {
        let dividend = self.whole(a);
        let quotient = self.floor_of_quotient(dividend, divisor);
        let product = self.builder.ins().imul_imm_s(quotient.value, divisor);
        let is_exact = self.builder.ins().icmp(IntCC::Equal, product, dividend.value);
        self.require(is_exact);
        quotient
    }

    /// For a dividend from zero up and a divisor from one up.
    pub(super) fn floor_of_quotient(&mut self, dividend: Whole, divisor: i64) -> Whole {
        let by = self.int64(divisor as u64);
        Whole { value: self.builder.ins().udiv(dividend.value, by), range: dividend.range.map(|end| end / divisor) }
    }
}
