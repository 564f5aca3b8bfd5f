//! `ln` and `10 ^`, for which V8 and `libm` order the same series differently, and so differ in the last bit.

use std::f64::consts::LN_2;

const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const MANTISSA: u64 = (1 << MANTISSA_BITS) - 1;

/// Horner's rule, from the constant term up.
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().copied().reduce(|sum, coefficient| coefficient + x * sum).unwrap_or(0.0)
}

/// Keeps 21 bits, so that a product of two such numbers is exact.
fn upper_half(x: f64) -> f64 {
    f64::from_bits(x.to_bits() >> 32 << 32)
}

pub(super) fn ln(x: f64) -> f64 {
    const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const ODD: [f64; 4] =
        [0.666_666_666_666_673_5, 0.285_714_287_436_623_9, 0.181_835_721_616_180_5, 0.147_981_986_051_165_86];
    const EVEN: [f64; 3] = [0.399_999_999_994_094_2, 0.222_221_984_321_497_84, 0.153_138_376_992_093_73];
    /// The top 20 bits of the mantissa of the square root of 2.
    const ROOT_2: u64 = 0x6_A09C;
    if !(x > 0.0 && x.is_finite()) {
        return libm::log(x);
    }
    // x is 2^exponent times 1 + f, with 1 + f as near to 1 as it can be.
    let (fraction, exponent) = libm::frexp(x);
    let top = (fraction.to_bits() & MANTISSA) >> 32;
    let (f, exponent) = if top >= ROOT_2 { (fraction - 1.0, exponent) } else { (2.0 * fraction - 1.0, exponent - 1) };
    let [high, low] = LN_2_PARTS.map(|part| f64::from(exponent) * part);

    let s = f / (2.0 + f);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let series = s2 * polynomial(&ODD, s4) + s4 * polynomial(&EVEN, s4);
    let below_f = match top {
        0 | 0xF_FFFE.. => f * f * (0.5 - (1.0 / 3.0) * f) - low,
        0x6_147A..=0x6_B851 => 0.5 * f * f - (s * (0.5 * f * f + series) + low),
        _ => s * (f - series) - low,
    };
    high - (below_f - f)
}

pub(super) fn ten_to_the(x: f64) -> f64 {
    const LOG2_10_PARTS: [f64; 2] = [3.321_928_024_291_992, 7.059_537_016_036_94e-8];
    const LN_2_PARTS: [f64; 2] = [0.693_147_182_464_599_6, -1.904_654_299_957_768e-9];
    const SERIES: [f64; 5] = [
        0.166_666_666_666_666_02,
        -0.002_777_777_777_701_559_3,
        6.613_756_321_437_934e-5,
        -1.653_390_220_546_525_2e-6,
        4.138_136_797_057_238_5e-8,
    ];
    if x.is_nan() || x.abs() > 400.0 {
        return libm::pow(10.0, x);
    }
    if x == 0.5 {
        return 10_f64.sqrt();
    }
    if x.fract() == 0.0 {
        return whole_power_of_ten(x as i32);
    }
    // 10^x is 2^whole times e^z, with each product kept in two parts.
    let low = (x - upper_half(x)) * LOG2_10_PARTS[0] + x * LOG2_10_PARTS[1];
    let high = upper_half(x) * LOG2_10_PARTS[0];
    let whole = if upper_half(low + high).abs() > 0.5 { (low + high).round() } else { 0.0 };
    let rest = upper_half(low + (high - whole));
    let (z_high, z_low) = (rest * LN_2_PARTS[0], (low - (rest - (high - whole))) * LN_2 + rest * LN_2_PARTS[1]);
    let z = z_high + z_low;
    let error = z_low - (z - z_high);
    let curve = z - z * z * polynomial(&SERIES, z * z);
    libm::scalbn(1.0 - (z * curve / ((curve - 2.0) - (error + z * error)) - z), whole as i32)
}

/// Rounded correctly, as in today's browsers. Node 20 has `10 ^ -4` as 0.00009999999999999999.
fn whole_power_of_ten(exponent: i32) -> f64 {
    const LAST_EXACT: u32 = 22;
    if exponent.unsigned_abs() > LAST_EXACT {
        return format!("1e{exponent}").parse().unwrap_or(f64::NAN);
    }
    let power = 10_u128.pow(exponent.unsigned_abs()) as f64;
    if exponent < 0 { 1.0 / power } else { power }
}
