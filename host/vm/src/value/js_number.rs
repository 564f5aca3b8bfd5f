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
        if whole as f64 != number || !(-EXACT..EXACT).contains(&whole) {
            return self.print_any(number);
        }
        let (mut rest, mut start) = (whole.unsigned_abs(), self.0.len());
        loop {
            start -= 1;
            self.0[start] = u16::from(b'0') + (rest % 10) as u16;
            rest /= 10;
            if rest == 0 {
                self.0[start - 1] = b'-'.into();
                return &self.0[start - usize::from(whole < 0)..];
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
    let is_ink = |unit: &u16| (0x21..0x7F).contains(unit) || !is_space(*unit);
    let start = units.iter().position(is_ink).unwrap_or(units.len());
    let end = units.iter().rposition(is_ink).map_or(start, |last| last + 1);
    match units[start..end] {
        [0x30, radix, ref digits @ ..] if radix >= u16::from(b'B') && radix | 0x20 != u16::from(b'e') => {
            match u8::try_from(radix | 0x20) {
                Ok(b'x') => parse_bits(digits, 4),
                Ok(b'o') => parse_bits(digits, 3),
                Ok(b'b') => parse_bits(digits, 1),
                _ => f64::NAN,
            }
        }
        [0x2D, ref digits @ ..] if let Some(number) = short_whole_number(digits) => -number,
        ref units => short_whole_number(units).unwrap_or_else(|| parse_decimal(units)),
    }
}

#[inline]
fn short_whole_number(units: &[u16]) -> Option<f64> {
    let append = |number: i64, unit: &u16| {
        Some(unit.wrapping_sub(b'0'.into())).filter(|digit| *digit < 10).map(|digit| number * 10 + i64::from(digit))
    };
    (1..=15).contains(&units.len()).then(|| units.iter().try_fold(0, append))?.map(|number| number as f64)
}

fn parse_decimal(units: &[u16]) -> f64 {
    let may_occur = |unit: &u16| matches!(u8::try_from(*unit), Ok(b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
    if !units.iter().all(may_occur) {
        let spells = |text: &str| units.iter().copied().eq(text.bytes().map(u16::from));
        let infinities = [("Infinity", f64::INFINITY), ("+Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];
        return infinities.iter().find(|(text, _)| spells(text)).map_or(f64::NAN, |(_, number)| *number);
    }
    let bytes: Vec<u8> = units.iter().map(|unit| *unit as u8).collect();
    str::from_utf8(&bytes).ok().and_then(|text| text.parse().ok()).unwrap_or(f64::NAN)
}

/// Parses binary, octal or hexadecimal digits of `bits` bits each, and rounds only once.
fn parse_bits(digits: &[u16], bits: u32) -> f64 {
    let (mut leading, mut scale) = (0_u64, if digits.is_empty() { f64::NAN } else { 1.0 });
    for digit in digits.iter().map(|unit| char::from_u32((*unit).into())?.to_digit(1 << bits)) {
        let Some(digit) = digit else { return f64::NAN };
        if leading.leading_zeros() >= bits {
            leading = leading << bits | u64::from(digit);
        } else {
            leading |= u64::from(digit != 0);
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
        for (text, number) in
            numbers.into_iter().chain([("0b101", 5.0), ("-12", -12.0), ("0e1", 0.0), ("-Infinity", f64::NEG_INFINITY)])
        {
            assert_eq!(parse_number(&units(text)), number, "{text}");
        }
        for text in
            ["", " ", "12px", "1,5", "-0x1F", "0x", "inf", "+nan", "infinity", "\u{85}1", ".", "1e", "1_0", "-", "0y1"]
        {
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
