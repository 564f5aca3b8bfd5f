//! Arithmetic, with JavaScript's results to the last bit. `libm` mostly has the same algorithms as V8.

use std::f64::consts::{E, LN_10, PI};

use super::logarithms::{ln, ten_to_the};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl Arithmetic {
    /// NaN if either side is.
    #[inline]
    pub(crate) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Modulo => modulo(a, b),
        }
    }
}

/// The `mod` block: the remainder has the sign of `b`.
pub fn modulo(a: f64, b: f64) -> f64 {
    whole_modulo(a, b).unwrap_or_else(|| {
        let remainder = a % b;
        if remainder / b < 0.0 { remainder + b } else { remainder }
    })
}

/// Below this quotient a remainder is found at once. Above it, the time grows with the digits of the quotient.
pub(crate) const QUICK_QUOTIENT: f64 = (1_u64 << 52) as f64;

/// What a remainder costs besides its instruction.
pub(crate) fn modulo_steps(a: f64, b: f64) -> usize {
    let exponent = |number: f64| (number.abs().to_bits() >> 52) as usize;
    if (a / b).abs() < QUICK_QUOTIENT && b.is_finite() {
        return 0;
    }
    let quotient_bits = if a.is_finite() && b != 0.0 { exponent(a).saturating_sub(exponent(b)) } else { 0 };
    20 + quotient_bits / 4
}

/// Added to a number from 0 up to itself, this leaves the nearest whole number in the low bits.
const SHIFT: f64 = (1_u64 << 52) as f64;

/// For whole numbers that are not negative, a division is many times quicker than `fmod`.
#[inline]
pub(crate) fn whole_modulo(a: f64, b: f64) -> Option<f64> {
    let (shifted_a, shifted_b) = (a + SHIFT, b + SHIFT);
    let errors = (shifted_a - SHIFT).to_bits() ^ a.to_bits() | (shifted_b - SHIFT).to_bits() ^ b.to_bits();
    let (whole_a, whole_b) = (shifted_a.to_bits() ^ SHIFT.to_bits(), shifted_b.to_bits() ^ SHIFT.to_bits());
    if errors | (whole_a | whole_b) >> 52 != 0 {
        return None;
    }
    let remainder = if whole_b.is_power_of_two() { whole_a & (whole_b - 1) } else { whole_a.checked_rem(whole_b)? };
    Some(f64::from_bits(remainder | SHIFT.to_bits()) - SHIFT)
}

/// What a function costs besides its instruction, for an operand that is not usual.
pub(crate) const LARGE_OPERAND_STEPS: usize = 250;

/// `round`, and the functions of the `of` block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Round,
    Abs,
    Floor,
    Ceiling,
    Sqrt,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Ln,
    Log,
    Exp,
    TenToThe,
}

impl Function {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().as_str() {
            "abs" => Self::Abs,
            "floor" => Self::Floor,
            "ceiling" => Self::Ceiling,
            "sqrt" => Self::Sqrt,
            "sin" => Self::Sin,
            "cos" => Self::Cos,
            "tan" => Self::Tan,
            "asin" => Self::Asin,
            "acos" => Self::Acos,
            "atan" => Self::Atan,
            "ln" => Self::Ln,
            "log" => Self::Log,
            "e ^" => Self::Exp,
            "10 ^" => Self::TenToThe,
            _ => return None,
        })
    }

    /// Whether it is about one machine instruction.
    pub(crate) fn is_quick(self) -> bool {
        matches!(self, Self::Round | Self::Abs | Self::Floor | Self::Ceiling | Self::Sqrt)
    }

    /// Up to this size of its operand, a function costs no more than its instruction.
    pub(crate) fn usual_operand(self) -> f64 {
        match self {
            Self::Sin | Self::Cos | Self::Tan => 1e7,
            Self::TenToThe => 22.0,
            _ => f64::INFINITY,
        }
    }

    /// The cases that need no library call on any processor.
    #[inline]
    pub(crate) fn quickly(self, x: f64) -> Option<f64> {
        let nearest = (x.to_bits() < SHIFT.to_bits()).then_some(x + SHIFT - SHIFT);
        match self {
            Self::Abs => Some(x.abs()),
            Self::Sqrt => Some(x.sqrt()),
            Self::Floor => nearest.map(|nearest| nearest - f64::from(u8::from(nearest > x))),
            Self::Round => nearest.filter(|nearest| x - nearest != 0.5),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn apply(self, x: f64) -> f64 {
        self.quickly(x).unwrap_or_else(|| self.in_any_case(x))
    }

    fn in_any_case(self, x: f64) -> f64 {
        match self {
            Self::Round => round(x),
            Self::Abs => x.abs(),
            Self::Floor => x.floor(),
            Self::Ceiling => x.ceil(),
            Self::Sqrt => x.sqrt(),
            Self::Sin => ten_decimals(libm::sin(radians(x))),
            Self::Cos => ten_decimals(libm::cos(radians(x))),
            Self::Tan => match x % 360.0 {
                90.0 | -270.0 => f64::INFINITY,
                -90.0 | 270.0 => f64::NEG_INFINITY,
                angle => ten_decimals(libm::tan(radians(angle))),
            },
            Self::Asin => degrees(libm::asin(x)),
            Self::Acos => degrees(libm::acos(x)),
            Self::Atan => degrees(libm::atan(x)),
            Self::Ln => ln(x),
            Self::Log => ln(x) / LN_10,
            Self::Exp if x == 1.0 => E,
            Self::Exp => libm::exp(x),
            Self::TenToThe => ten_to_the(x),
        }
    }
}

/// Halves go upward, and a zero keeps the sign.
#[inline]
pub fn round(x: f64) -> f64 {
    let above = x.ceil();
    if above - 0.5 > x { above - 1.0 } else { above }
}

pub(crate) fn radians(degrees: f64) -> f64 {
    degrees * PI / 180.0
}

pub(crate) fn degrees(radians: f64) -> f64 {
    radians * 180.0 / PI
}

/// Wraps `x` into the whole numbers from `low` to `high`, and the fractions just above them.
pub(crate) fn wrap(x: f64, low: f64, high: f64) -> f64 {
    let range = high - low + 1.0;
    x - ((x - low) / range).floor() * range
}

/// Keeps NaN, and prefers `high` if the bounds cross.
pub(crate) fn clamp(x: f64, low: f64, high: f64) -> f64 {
    if x.is_nan() { x } else { x.max(low).min(high) }
}

/// JavaScript's `x | 0`.
pub(crate) fn to_int32(x: f64) -> i32 {
    (x % 4_294_967_296.0) as i64 as i32
}

/// `parseFloat(x.toFixed(10))`.
fn ten_decimals(x: f64) -> f64 {
    let scaled = x.abs() * 1e10;
    let nearest = (scaled + 0.5) as i64 as f64;
    // Away from a tie, the rounding error of `scaled` cannot change the digits.
    if scaled < 1e12 && (scaled - nearest).abs() < 0.499 {
        return if x < 0.0 { -nearest / 1e10 } else { nearest / 1e10 };
    }
    ryu_js::Buffer::new().format_to_fixed(x, 10).parse().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_modulo_agrees_with_the_plain_one() {
        let edges = [0.0, -0.0, 1.0, -1.0, 0.5, 3.0, -7.0, 1e-320, 4e15, 5e15, 9e15, 1e300, f64::INFINITY];
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
            let plain = if a % b / b < 0.0 { a % b + b } else { a % b };
            assert!(modulo(a, b).to_bits() == plain.to_bits() || plain.is_nan() && modulo(a, b).is_nan(), "{a} {b}");
        }
    }

    #[test]
    fn the_quick_functions_agree_with_the_plain_ones() {
        for x in [0.0, 0.3, 0.499_999_999_999_999_94, 0.5, 1.5, 2.5, 2.7, 7.0, 4_503_599_627_370_495.5, 1e-320] {
            for function in [Function::Floor, Function::Round] {
                let quick = function.quickly(x);
                assert!(quick.is_some() || x.fract() == 0.5);
                assert!(
                    quick.is_none_or(|quick| quick.to_bits() == function.in_any_case(x).to_bits()),
                    "{function:?} {x}"
                );
            }
        }
    }

    #[test]
    fn rounding_is_javascripts() {
        for (x, rounded) in
            [(2.5, 3.0), (-2.5, -2.0), (-0.3, -0.0), (0.499_999_999_999_999_94, 0.0), (5e15 + 1.0, 5e15 + 1.0)]
        {
            assert_eq!(round(x).to_bits(), f64::to_bits(rounded), "{x}");
        }
        assert_eq!(Function::Sin.apply(30.0), 0.5);
        assert_eq!(Function::Sin.apply(360.0).to_bits(), (-0.0_f64).to_bits());
    }
}
