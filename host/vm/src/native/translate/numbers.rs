//! Arithmetic. Whatever isn't a number reads as NaN, so a result that is NaN is the only thing to test for.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Translator;
use super::slots::Form;
use crate::bytecode::Slot;
use crate::ops::math::{Arithmetic, Function};

impl Translator<'_, '_> {
    pub(super) fn arithmetic(&mut self, operator: Arithmetic, to: Slot, a: Slot, b: Slot) {
        let (x, y) = (self.number(a), self.number(b));
        let result = match operator {
            Arithmetic::Add => self.builder.ins().fadd(x, y),
            Arithmetic::Subtract => self.builder.ins().fsub(x, y),
            Arithmetic::Multiply => self.builder.ins().fmul(x, y),
            Arithmetic::Divide | Arithmetic::Modulo => self.divide(x, y, b),
        };
        self.write_unless_nan(to, result, &[a, b]);
    }

    /// Dividing by a power of two is exactly multiplying by its inverse.
    fn divide(&mut self, x: Value, y: Value, divisor: Slot) -> Value {
        let is_power_of_two =
            |number: &f64| number.to_bits() << 12 == 0 && number.is_normal() && number.recip().is_normal();
        match self.constant_number(divisor).filter(is_power_of_two) {
            Some(number) => {
                let inverse = self.builder.ins().f64const(number.recip());
                self.builder.ins().fmul(x, inverse)
            }
            None => self.builder.ins().fdiv(x, y),
        }
    }

    fn write_unless_nan(&mut self, to: Slot, result: Value, reads: &[Slot]) {
        let (slow, is_number) = (self.slow(), self.builder.ins().fcmp(FloatCC::Ordered, result, result));
        self.require(is_number, slow);
        self.write(to, result, Form::Number);
        self.rejoin(slow, reads, Some(to));
    }

    /// `x - floor(x / y) * y`, rounded once, is the true remainder whenever it lies from 0 up to `y`.
    pub(super) fn modulo(&mut self, to: Slot, a: Slot, b: Slot) {
        let (x, y, slow) = (self.number(a), self.number(b), self.slow());
        let quotient = self.divide(x, y, b);
        let whole = self.builder.ins().floor(quotient);
        let negated = self.builder.ins().fneg(whole);
        let remainder = self.builder.ins().fma(negated, y, x);
        let zero = self.builder.ins().f64const(0.0);
        for (condition, bound) in [(FloatCC::GreaterThanOrEqual, zero), (FloatCC::LessThan, y)] {
            let holds = self.builder.ins().fcmp(condition, remainder, bound);
            self.require(holds, slow);
        }
        // A remainder of zero has the sign of `x`.
        let (may_be_negative, block) = (self.builder.ins().fcmp(FloatCC::LessThanOrEqual, x, zero), self.cold_block());
        self.when(may_be_negative, block, |this| {
            let is_not_zero = this.builder.ins().fcmp(FloatCC::GreaterThan, remainder, zero);
            this.require(is_not_zero, slow);
        });
        self.write(to, remainder, Form::Number);
        self.rejoin(slow, &[a, b], Some(to));
    }

    pub(super) fn math(&mut self, function: Function, to: Slot, operand: Slot) {
        if !function.is_quick() {
            return self.interpret(&[operand], Some(to));
        }
        let x = self.number(operand);
        let result = match function {
            Function::Abs => self.builder.ins().fabs(x),
            Function::Floor => self.builder.ins().floor(x),
            Function::Ceiling => self.builder.ins().ceil(x),
            Function::Sqrt => self.builder.ins().sqrt(x),
            _ => self.round_half_up(x),
        };
        self.write_unless_nan(to, result, &[operand]);
    }

    /// [`crate::ops::math::round`].
    fn round_half_up(&mut self, x: Value) -> Value {
        let above = self.builder.ins().ceil(x);
        let [half_below, below] = [0.5, 1.0].map(|distance| {
            let distance = self.builder.ins().f64const(distance);
            self.builder.ins().fsub(above, distance)
        });
        let is_nearer_below = self.builder.ins().fcmp(FloatCC::GreaterThan, half_below, x);
        self.builder.ins().select(is_nearer_below, below, above)
    }
}
