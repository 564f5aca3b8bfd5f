//! Arithmetic. Whatever isn't a number reads as NaN, so a result that is NaN is the only thing to test for.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Translator;
use super::slots::Form;
use crate::bytecode::{Instruction, Slot};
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
        self.write_unless_nan(to, result, [a, b]);
    }

    /// Dividing by a power of two is exactly multiplying by its inverse.
    fn divide(&mut self, x: Value, y: Value, divisor: Slot) -> Value {
        let is_power_of_two =
            |number: &f64| number.to_bits() << 12 == 0 && number.is_normal() && number.recip().is_normal();
        match self.constant_number(divisor).filter(is_power_of_two) {
            Some(number) => {
                let inverse = self.float(number.recip());
                self.builder.ins().fmul(x, inverse)
            }
            None => self.builder.ins().fdiv(x, y),
        }
    }

    fn write_unless_nan(&mut self, to: Slot, result: Value, reads: [Slot; 2]) {
        if self.stays_in_register(to) && self.next_instruction_notices_nan(to) {
            self.unchecked.push(reads);
            return self.write(to, result, Form::Number);
        }
        let (slow, is_number) = (self.slow(), self.builder.ins().fcmp(FloatCC::Ordered, result, result));
        self.require(is_number, slow);
        self.write(to, result, Form::Number);
        self.rejoin(slow, &reads, Some(to));
    }

    fn next_instruction_notices_nan(&self, result: Slot) -> bool {
        match self.environment.program.code.instructions[self.pc as usize + 1] {
            Instruction::Add { a, b, .. }
            | Instruction::Subtract { a, b, .. }
            | Instruction::Multiply { a, b, .. }
            | Instruction::Divide { a, b, .. }
            | Instruction::Modulo { a, b, .. }
            | Instruction::JumpIfLess { a, b, .. }
            | Instruction::JumpIfEqual { a, b, .. } => {
                [a, b].contains(&result) && !self.is_non_numeric_text(a) && !self.is_non_numeric_text(b)
            }
            Instruction::Math { function, x, .. } => x == result && function.is_quick(),
            Instruction::Item { position, .. } | Instruction::Letter { position, .. } => position == result,
            _ => false,
        }
    }

    /// `x - q * y`, rounded once, is the true remainder for any whole `q` that puts it from 0 up to `y`.
    pub(super) fn modulo(&mut self, to: Slot, a: Slot, b: Slot) {
        let (x, y, slow) = (self.number(a), self.number(b), self.slow());
        // The divisor is negated, not the product, since valgrind gives a negated multiply-add the wrong zero.
        let negated_quotient = if let Some(divisor) =
            self.constant_number(b).filter(|divisor| divisor.fract() == 0.0 && *divisor >= 1.0)
        {
            // Rounded up, so that an exact multiple doesn't come out just short.
            let is_short = divisor.recip().mul_add(divisor, -1.0) < 0.0;
            let inverse = self.float(-if is_short { divisor.recip().next_up() } else { divisor.recip() });
            self.builder.ins().fmul(x, inverse)
        } else {
            let negated_divisor = self.builder.ins().fneg(y);
            self.builder.ins().fdiv(x, negated_divisor)
        };
        let negated_whole = self.builder.ins().ceil(negated_quotient);
        let remainder = self.builder.ins().fma(negated_whole, y, x);
        let is_below = self.builder.ins().fcmp(FloatCC::LessThan, remainder, y);
        self.require(is_below, slow);
        let result = self.variables.take(self.builder, F64);
        self.builder.def_var(result, remainder);
        let signs = self.builder.ins().bor(x, remainder);
        let signs = self.cast(signs, I64);
        let (is_either_negative, block) = (self.compare(IntCC::SignedLessThan, signs, 0), self.cold_block());
        self.when(is_either_negative, block, |this| {
            let [zero, negative_zero] = [0.0, -0.0].map(|zero| this.float(zero));
            let is_in_range = this.builder.ins().fcmp(FloatCC::GreaterThanOrEqual, remainder, zero);
            this.require(is_in_range, slow);
            // So `x` is the negative one, and a remainder of zero has its sign.
            let is_positive = this.builder.ins().fcmp(FloatCC::GreaterThan, remainder, zero);
            let signed = this.builder.ins().select(is_positive, remainder, negative_zero);
            this.builder.def_var(result, signed);
        });
        let remainder = self.builder.use_var(result);
        self.variables.give_back(F64, result);
        self.write(to, remainder, Form::Number);
        self.rejoin(slow, &[a, b], Some(to));
    }

    pub(super) fn math(&mut self, function: Function, to: Slot, operand: Slot) {
        let operation: fn(&mut Self, Value) -> Value = match function {
            Function::Abs => |this, x| this.builder.ins().fabs(x),
            Function::Floor => |this, x| this.builder.ins().floor(x),
            Function::Ceiling => |this, x| this.builder.ins().ceil(x),
            Function::Sqrt => |this, x| this.builder.ins().sqrt(x),
            Function::Round => Self::round_half_up,
            Function::Sin
            | Function::Cos
            | Function::Tan
            | Function::Asin
            | Function::Acos
            | Function::Atan
            | Function::Ln
            | Function::Log
            | Function::Exp
            | Function::TenToThe => return self.interpret(&[operand], Some(to)),
        };
        let x = self.number(operand);
        let result = operation(self, x);
        self.write_unless_nan(to, result, [operand; 2]);
    }

    /// [`crate::ops::math::round`].
    fn round_half_up(&mut self, x: Value) -> Value {
        let above = self.builder.ins().ceil(x);
        let [half_below, below] = [0.5, 1.0].map(|distance| {
            let distance = self.float(distance);
            self.builder.ins().fsub(above, distance)
        });
        let is_nearer_below = self.builder.ins().fcmp(FloatCC::GreaterThan, half_below, x);
        self.builder.ins().select(is_nearer_below, below, above)
    }
}
