//! Arithmetic. Whatever is not of the kinds seen reads as NaN, so a result that is NaN is the only thing to check for.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::known::Known;
use super::{Operand, Translator};
use crate::bytecode::{Instruction, Slot};
use crate::native::helpers;
use crate::native::kinds::Kinds;
use crate::ops::math::{Arithmetic, Function, QUICK_QUOTIENT};

impl Translator<'_, '_> {
    pub(super) fn arithmetic(&mut self, operator: Arithmetic, to: Slot, a: Operand, b: Operand) {
        if let Some(whole) = self.whole_arithmetic(operator, a, b) {
            return self.write(to, Known::whole(whole));
        }
        let (x, y) = (self.number(a), self.number(b));
        let result = match operator {
            Arithmetic::Add => self.builder.ins().fadd(x, y),
            Arithmetic::Subtract => self.builder.ins().fsub(x, y),
            Arithmetic::Multiply => self.builder.ins().fmul(x, y),
            Arithmetic::Divide => self.divide(x, y, b.slot),
            Arithmetic::Modulo => self.modulo(x, y, a, b),
        };
        // With a constant that is neither infinite nor zero, only NaN gives NaN.
        let is_tame = |operand: Operand| self.constant(operand.slot).is_some_and(|it| it.known_cast().is_normal());
        let is_safe = operator != Arithmetic::Modulo && (is_tame(a) || is_tame(b));
        let had_checks = [x, y].map(|operand| self.drop_check(operand));
        if had_checks.contains(&true) || !is_safe {
            self.check_later(result);
        }
        let (dividend, divisor) = (self.known(a.slot).whole, self.known(b.slot).whole);
        let quotient = dividend.zip(divisor).and_then(|(dividend, divisor)| {
            let is_plain = dividend.range[0] >= 0 && divisor.range[0] > 0 && divisor.range[0] == divisor.range[1];
            (operator == Arithmetic::Divide && is_plain).then_some((dividend, divisor.range[0]))
        });
        self.write(to, Known { quotient, ..Known::plain(result) });
    }

    /// Dividing by a power of two is exactly multiplying by its inverse.
    fn divide(&mut self, x: Value, y: Value, divisor: Slot) -> Value {
        let is_power_of_two =
            |number: &f64| number.to_bits() << 12 == 0 && number.is_normal() && number.recip().is_normal();
        match self.constant(divisor).map(|divisor| divisor.known_cast()).filter(is_power_of_two) {
            Some(number) => {
                let inverse = self.float(number.recip());
                self.builder.ins().fmul(x, inverse)
            }
            None => self.builder.ins().fdiv(x, y),
        }
    }

    /// `x - q * y`, rounded once, is the block's result for the true floor `q` of the quotient.
    fn modulo(&mut self, x: Value, y: Value, a: Operand, b: Operand) -> Value {
        let quotient = self.divide(x, y, b.slot);
        // A quotient of whole numbers is small enough, unless it is one by zero, which gives NaN.
        let is_small =
            |known: Known| known.whole.is_some_and(|it| it.range.iter().all(|end| (end.abs() as f64) < QUICK_QUOTIENT));
        if !(is_small(self.known(a.slot)) && self.known(b.slot).whole.is_some()) {
            let (size, bound) = (self.builder.ins().fabs(quotient), self.float(QUICK_QUOTIENT));
            let is_quick = self.builder.ins().fcmp(FloatCC::LessThan, size, bound);
            self.require(is_quick);
        }
        // The divisor is negated, not the product, since valgrind gives a negated multiply-add the wrong zero.
        let (floor, negated) = (self.builder.ins().floor(quotient), self.builder.ins().fneg(y));
        let remainder = self.builder.ins().fma(floor, negated, x);
        let is_unsigned = |known: Known| known.whole.is_some_and(|whole| whole.range[0] >= 0);
        if is_unsigned(self.known(a.slot)) && is_unsigned(self.known(b.slot)) {
            return remainder;
        }

        let signs = self.builder.ins().bor(x, y);
        let signs = self.builder.ins().bor(signs, remainder);
        let signs = self.cast(signs, I64);
        let is_any_negative = self.compare(IntCC::SignedLessThan, signs, 0);
        let signed =
            if (a.kinds | b.kinds).has(Kinds::NEGATIVE) { self.builder.create_block() } else { self.cold_block() };
        let done = self.builder.create_block();
        self.builder.ins().brif(is_any_negative, signed, &[], done, &[remainder.into()]);
        self.continue_in(signed);
        let [zero, one] = [0.0, 1.0].map(|number| self.float(number));
        // The quotient may have been rounded up to a whole number.
        let (lower, side) = (self.builder.ins().fsub(floor, one), self.builder.ins().fdiv(remainder, y));
        let (is_past, corrected) =
            (self.builder.ins().fcmp(FloatCC::LessThan, side, zero), self.builder.ins().fma(lower, negated, x));
        let result = self.builder.ins().select(is_past, corrected, remainder);
        let (is_zero, signed_zero) =
            (self.builder.ins().fcmp(FloatCC::Equal, result, zero), self.builder.ins().fcopysign(zero, x));
        let result = self.builder.ins().select(is_zero, signed_zero, result);
        self.builder.ins().jump(done, &[result.into()]);
        let result = self.builder.append_block_param(done, F64);
        self.continue_in(done);
        result
    }

    pub(super) fn math(&mut self, to: Slot, operand: Operand) {
        let Instruction::Math { function, .. } = &self.code.instructions[self.pc as usize] else {
            unreachable!("this translates a function");
        };
        let known = self.known(operand.slot);
        let whole = match (function, known.whole, known.quotient) {
            (Function::Floor | Function::Ceiling | Function::Round, Some(whole), _) => Some(whole),
            (Function::Floor, _, Some((dividend, divisor))) => Some(self.floor_of_quotient(dividend, divisor)),
            _ => None,
        };
        if let Some(whole) = whole {
            return self.write(to, Known::whole(whole));
        }
        let x = self.number(operand);
        let result = match function {
            Function::Abs => self.builder.ins().fabs(x),
            Function::Floor => self.builder.ins().floor(x),
            Function::Ceiling => self.builder.ins().ceil(x),
            Function::Sqrt => self.builder.ins().sqrt(x),
            Function::Round => self.round_half_up(x),
            _ => {
                let (size, bound) = (self.builder.ins().fabs(x), self.float(function.usual_operand()));
                let is_usual = self.builder.ins().fcmp(FloatCC::LessThanOrEqual, size, bound);
                self.require(is_usual);
                let function = self.address(function);
                self.call_rust(helpers::math as *const (), &[function, x], &[F64])[0]
            }
        };
        if self.drop_check(x) || !function.is_quick() || *function == Function::Sqrt {
            self.check_later(result);
        }
        self.write(to, Known::plain(result));
    }

    /// [`crate::ops::math::round`].
    fn round_half_up(&mut self, x: Value) -> Value {
        let above = self.builder.ins().ceil(x);
        let [half_below, below] = [0.5, 1.0].map(|distance| {
            let distance = self.float(distance);
            self.builder.ins().fsub(above, distance)
        });
        let is_nearer_below = self.builder.ins().fcmp(FloatCC::GreaterThan, half_below, x);
        // Choosing between integers takes no branch.
        let [below, above] = [below, above].map(|float| self.cast(float, I64));
        let nearest = self.builder.ins().select(is_nearer_below, below, above);
        self.cast(nearest, F64)
    }
}
