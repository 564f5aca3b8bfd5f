//! Numbers that a project says: finding them in a text, and allowing for rounding.

use crate::Value;
use crate::noise::{are_same, cleaned, rounds_to, without_noise};
use crate::value::is_whole;

pub(super) fn is_near(found: &Value, wanted: f64, within: f64) -> bool {
    // In binary, 0.36 - 0.35 is a hair above 0.01.
    let slack = wanted.abs().max(within) * f64::EPSILON * 4.0;
    found.number().is_some_and(|found| {
        let is_within = |found: f64| (found - wanted).abs() <= within + slack;
        are_same(found, wanted) || wanted.is_finite() && (is_within(found) || is_within(cleaned(found)))
    })
}

/// Whether two values print the same, but for noise.
pub(super) fn print_alike(a: &Value, b: &Value) -> bool {
    a.text().zip(b.text()).is_some_and(|(a, b)| a == b || without_noise(&a) == without_noise(&b))
}

/// The rule of `same-value`.
pub(super) fn is_same_value(found: &Value, wanted: &Value) -> bool {
    match *wanted {
        Value::Number(whole) if is_whole(whole) => found.number().is_some_and(|found| are_same(found, whole)),
        Value::Number(fraction) => found.number().is_some_and(|found| rounds_to(found, fraction)),
        _ => print_alike(found, wanted),
    }
}

/// Visits the numbers in a text. One comma is a decimal point; several separate numbers, as do several dots.
pub(super) fn for_each_number(text: &str, mut visit: impl FnMut(f64)) {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let after_digits = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();

    let mut next = 0;
    while let Some(start) = (next..bytes.len()).find(|at| is_digit(*at)) {
        let mut end = after_digits(start);
        // A point starts the number unless it ends a word, a number or a row of dots.
        let ends_something = |letter: char| letter.is_alphanumeric() || letter == '.';
        let has_point = text[..start].strip_suffix('.').is_some_and(|before| !before.ends_with(ends_something));
        let (start, mut separators) = if has_point { (start - 1, 1) } else { (start, 0) };
        while matches!(bytes.get(end), Some(b'.' | b',')) && is_digit(end + 1) {
            separators += 1;
            end = after_digits(end + 1);
        }
        let has_exponent = matches!(bytes[end..], [b'e', b'+' | b'-', b'0'..=b'9', ..]);
        next = if has_exponent { after_digits(end + 2) } else { end };

        let before = &bytes[..start];
        let mut is_negative = matches!(before, [.., b'-']) && !matches!(before, [.., b'0'..=b'9', b'-']);
        let mut found = |digits: &str| {
            if let Ok(number) = digits.parse::<f64>() {
                visit(if std::mem::take(&mut is_negative) { -number } else { number });
            }
        };
        let run = &text[start..next];
        if separators <= 1 {
            found(&run.replace(',', "."));
            continue;
        }
        for piece in run.split(',') {
            if piece.matches('.').count() > 1 {
                piece.split('.').for_each(&mut found);
            } else {
                found(piece);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_numbers_in_a_text() {
        let cases: [(&str, &[f64]); 11] = [
            ("It is 42.", &[42.0]),
            ("x142px", &[142.0]),
            ("3,50 EUR", &[3.5]),
            ("007 and 7.00", &[7.0, 7.0]),
            ("3-4=-1", &[3.0, 4.0, -1.0]),
            ("-1,2,3", &[-1.0, 2.0, 3.0]),
            ("1.5,2.5", &[1.5, 2.5]),
            ("1.2.3,4.5e+1", &[1.0, 2.0, 3.0, 45.0]),
            ("1e+21 1e21 2e-", &[1e21, 1.0, 21.0, 2.0]),
            ("é-5", &[-5.0]),
            ("none", &[]),
        ];
        for (text, expected) in cases {
            let mut found = Vec::new();
            for_each_number(text, |number| found.push(number));
            assert_eq!(found, expected, "{text}");
        }
    }

    #[test]
    fn a_tolerance_includes_its_edge() {
        assert!(is_near(&"0.36".into(), 0.35, 0.01));
        assert!(is_near(&"31.68".into(), 31.69, 0.01));
        assert!(!is_near(&"0.3601".into(), 0.35, 0.01));
        assert!(!is_near(&"".into(), 0.0, 0.01));
        assert!(!is_near(&"1".into(), f64::INFINITY, 0.01));
    }
}
