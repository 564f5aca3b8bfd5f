//! Rounding noise: the digits by which binary arithmetic misses a decimal number, as in `110.00000000000001`.

use std::borrow::Cow;

use greenflag_project::number_to_text;

use crate::value::is_whole;

/// Nobody writes this many digits, so a fraction that has them comes from a calculation.
const CALCULATED_DIGITS: usize = 13;
/// Noise is at most this share of a number, and this share of its last real digit.
const NOISE: f64 = 1e-9;
const NOISE_IN_LAST_DIGIT: f64 = 1e-5;
/// An expected fraction is rounded to at least this many decimals, as a speech bubble is.
const LEAST_DECIMALS: usize = 2;

/// The digits from the first that is not 0, and the power of ten of that one.
fn digits_and_exponent(number: f64) -> (usize, i32) {
    let printed = format!("{:e}", number.abs());
    let (digits, exponent) = printed.split_once('e').unwrap_or_default();
    (digits.bytes().filter(u8::is_ascii_digit).count(), exponent.parse().unwrap_or(0))
}

fn may_be_noisy(number: f64) -> bool {
    number.is_finite() && !is_whole(number) && digits_and_exponent(number).0 >= CALCULATED_DIGITS
}

/// The number that a calculation meant.
pub(crate) fn cleaned(number: f64) -> f64 {
    if !may_be_noisy(number) {
        return number;
    }
    if number.abs() < NOISE {
        return 0.0;
    }
    let exponent = digits_and_exponent(number).1;
    let shorter = (0..CALCULATED_DIGITS).find_map(|decimals| {
        let rounded: f64 = format!("{number:.decimals$e}").parse().ok()?;
        // The zeros of a whole number are real digits.
        let last_digit = libm::exp10((exponent - decimals as i32).min(0).into());
        let allowed =
            (NOISE * number.abs()).min(NOISE_IN_LAST_DIGIT * last_digit).max(2.0 * f64::EPSILON * number.abs());
        ((number - rounded).abs() <= allowed).then_some(rounded)
    });
    shorter.unwrap_or(number)
}

/// Whether two numbers differ by noise at most.
pub(crate) fn are_same(a: f64, b: f64) -> bool {
    const LAST_BITS: f64 = 1e-13;
    let size = a.abs().max(b.abs());
    a == b
        || (a - b).abs() <= NOISE * size.max(2.0)
            && (cleaned(a) == cleaned(b) || may_be_noisy(a) && may_be_noisy(b) && (a - b).abs() <= LAST_BITS * size)
}

/// How many decimals a result is rounded to before it is compared with this fraction.
pub(crate) fn decimals_of(fraction: f64) -> usize {
    let (digits, exponent) = digits_and_exponent(cleaned(fraction));
    usize::try_from(digits as i32 - 1 - exponent).unwrap_or(0).max(LEAST_DECIMALS)
}

/// As it is done on paper, where a half goes away from 0.
pub(crate) fn rounded(number: f64, decimals: usize) -> f64 {
    // In binary 1.005 is a hair below the half.
    let nudged = cleaned(number) * (1.0 + 2.0 * f64::EPSILON);
    format!("{nudged:.decimals$}").parse().unwrap_or(number)
}

pub(crate) fn rounds_to(found: f64, fraction: f64) -> bool {
    are_same(found, fraction) || rounded(found, decimals_of(fraction)) == cleaned(fraction)
}

/// The text with the noise taken out of each number in it.
pub fn without_noise(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let digits_after = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (mut result, mut copied) = (String::new(), 0);
    for (point, _) in text.match_indices('.') {
        let start = point - bytes[..point].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let mut end = digits_after(point + 1);
        if bytes[end..].starts_with(b"e-") {
            end = digits_after(end + 2);
        }
        let written = &text[start..end];
        if start < copied || written.len() <= CALCULATED_DIGITS {
            continue;
        }
        let number = written.parse::<f64>().ok().filter(|number| number_to_text(*number) == written);
        if let Some(meant) = number.map(cleaned).filter(|meant| Some(*meant) != number) {
            let has_sign = text[copied..start]
                .strip_suffix('-')
                .filter(|before| !before.ends_with(|it: char| it.is_ascii_digit()));
            result += has_sign.filter(|_| meant == 0.0).unwrap_or(&text[copied..start]);
            result += &number_to_text(meant);
            copied = end;
        }
    }
    if copied == 0 { text.into() } else { (result + &text[copied..]).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_taken_out_of_texts_and_nothing_else_is() {
        let sum_of_tenths = (0..10_000).fold(0.0, |sum, _| sum + 0.1);
        let cases = [
            (format!("{} coins", 100.0 * 1.1), "110 coins"),
            (format!("{}, {}.", 0.1 + 0.2, 1.0 - 0.9), "0.3, 0.1."),
            (number_to_text(sum_of_tenths), "1000"),
            (number_to_text(1e6 + 0.1 - 1e6), "0.1"),
            ("x: -6.123233995736766e-15".to_owned(), "x: 0"),
            ("123456789.10000001".to_owned(), "123456789.1"),
        ];
        for (noisy, clean) in cases {
            assert_eq!(without_noise(&noisy), clean);
        }
        for real in
            ["0.3333333333333333", "9007199254740991", "1e-12", "1000000000000.5", "1.00000000000000000001", "1.2.3"]
        {
            assert_eq!(without_noise(real), real);
        }
    }

    #[test]
    fn a_result_is_rounded_to_the_decimals_of_what_is_expected() {
        let passing =
            [(31.688, 31.69), (1.005, 1.01), (-0.125, -0.13), (0.504, 0.5), (1.0 / 3.0, 0.3333), (0.3, 0.1 + 0.2)];
        for (found, fraction) in passing {
            assert!(rounds_to(found, fraction), "{found} {fraction}");
        }
        for (found, fraction) in [(20.0, 19.99), (0.0, 0.005), (0.125, 0.12), (0.51, 0.5), (0.33, 0.333), (0.0, 1e-12)]
        {
            assert!(!rounds_to(found, fraction), "{found} {fraction}");
        }
    }
}
