//! Printing and parsing numbers as JavaScript does.
#![deny(unsafe_code)]

/// A buffer to print a number into.
pub(crate) struct Digits([u16; 26]);

impl Digits {
    #[inline]
    pub(crate) fn new() -> Self {
        Self([0; 26])
    }

    #[inline]
    pub(crate) fn print(&mut self, number: f64) -> &[u16] {
        const EXACT: i64 = 1 << 53;
        let whole = number as i64;
        if whole as f64 != number || !(0..EXACT).contains(&whole) {
            return self.print_any(number);
        }
        let (mut rest, mut start) = (whole as u64, self.0.len());
        loop {
            start -= 1;
            self.0[start] = u16::from(b'0') + (rest % 10) as u16;
            rest /= 10;
            if rest == 0 {
                return &self.0[start..];
            }
        }
    }

    fn print_any(&mut self, number: f64) -> &[u16] {
        let mut buffer = ryu_js::Buffer::new();
        let text = buffer.format(number);
        for (unit, byte) in self.0.iter_mut().zip(text.bytes()) {
            *unit = byte.into();
        }
        &self.0[..text.len()]
    }
}

/// JavaScript's white space, which is not quite Unicode's.
pub(crate) fn is_space(unit: u16) -> bool {
    unit == 0xFEFF || (unit != 0x85 && char::from_u32(unit.into()).is_some_and(char::is_whitespace))
}

/// JavaScript's `Number(text)`, except that blank text is NaN.
pub(super) fn parse_number(units: &[u16]) -> f64 {
    let start = units.iter().position(|unit| !is_space(*unit)).unwrap_or(units.len());
    let end = units.iter().rposition(|unit| !is_space(*unit)).map_or(start, |last| last + 1);
    let units = &units[start..end];
    let digit = |unit: &u16| unit.wrapping_sub(b'0'.into());
    if (1..=15).contains(&units.len()) && units.iter().all(|unit| digit(unit) < 10) {
        return units.iter().fold(0, |number, unit| number * 10 + i64::from(digit(unit))) as f64;
    }
    let may_occur =
        |unit: &u16| u8::try_from(*unit).is_ok_and(|byte| byte.is_ascii_hexdigit() || b"+-.xXoOInity".contains(&byte));
    if !(units.first().is_some_and(|first| *first <= u16::from(b'I')) && units.iter().all(may_occur)) {
        return f64::NAN;
    }
    let text: String = units.iter().map(|unit| char::from(*unit as u8)).collect();
    match (text.as_bytes(), text.get(2..)) {
        (b"Infinity" | b"+Infinity", _) => f64::INFINITY,
        (b"-Infinity", _) => f64::NEG_INFINITY,
        ([b'0', b'x' | b'X', _, ..], Some(digits)) => parse_bits(digits, 4),
        ([b'0', b'o' | b'O', _, ..], Some(digits)) => parse_bits(digits, 3),
        ([b'0', b'b' | b'B', _, ..], Some(digits)) => parse_bits(digits, 1),
        // Rust also reads `inf` and `nan`, which end in a letter.
        ([.., b'0'..=b'9' | b'.'], _) => text.parse().unwrap_or(f64::NAN),
        _ => f64::NAN,
    }
}

/// Parses binary, octal or hexadecimal digits of `bits` bits each, and rounds only once.
fn parse_bits(digits: &str, bits: u32) -> f64 {
    let (mut leading, mut scale) = (0_u128, 1.0);
    for digit in digits.chars().map(|digit| digit.to_digit(1 << bits)) {
        let Some(digit) = digit else { return f64::NAN };
        if leading.leading_zeros() >= bits {
            leading = leading << bits | u128::from(digit);
        } else {
            leading |= u128::from(digit != 0);
            scale *= f64::from(1 << bits);
        }
    }
    leading as f64 * scale
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(text: &str) -> Vec<u16> {
        text.encode_utf16().collect()
    }

    #[test]
    fn numbers_parse_as_in_javascript() {
        let numbers = [(" 12\u{a0}", 12.0), (".5", 0.5), ("5.", 5.0), ("+5", 5.0), ("1E3", 1e3), ("0x1F", 31.0)];
        for (text, number) in numbers.into_iter().chain([("0b101", 5.0), ("-Infinity", f64::NEG_INFINITY)]) {
            assert_eq!(parse_number(&units(text)), number, "{text}");
        }
        for text in ["", " ", "12px", "1,5", "-0x1F", "0x", "inf", "+nan", "infinity", "\u{85}1", ".", "1e", "1_0"] {
            assert!(parse_number(&units(text)).is_nan(), "{text}");
        }
        assert_eq!(parse_number(&units(&format!("0x1{}", "0".repeat(40)))), 2_f64.powi(160));
    }

    #[test]
    fn numbers_print_as_in_javascript() {
        let longest = (-1.234_567_890_123_456_7e-6, "-0.0000012345678901234567");
        for (number, text) in [(0.0, "0"), (-0.0, "0"), (120.0, "120"), (-3.0, "-3"), (1e21, "1e+21"), longest] {
            assert_eq!(Digits::new().print(number), units(text));
        }
    }
}
