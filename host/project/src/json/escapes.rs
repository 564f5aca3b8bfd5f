//! The escapes on which Scratch and a strict JSON parser disagree.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use crate::scalar::{stand_in_for, surrogate_behind};

const HIGH_SURROGATES: Range<u16> = 0xD800..0xDC00;
const LOW_SURROGATES: Range<u16> = 0xDC00..0xE000;
const BACKSPACE: u16 = 8;
const UNIT_ESCAPE: usize = r"\u0000".len();

/// Deletes backspaces, as Scratch does, and swaps lone surrogates for their stand-ins.
pub(crate) fn normalize(json: &str) -> Cow<'_, str> {
    let mut edited = String::new();
    let (mut copied, mut next) = (0, 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < next {
            continue;
        }
        let is_low = |unit| LOW_SURROGATES.contains(&unit);
        let (length, replacement) = match unit_at(json, at) {
            Some(BACKSPACE) => (UNIT_ESCAPE, None),
            Some(unit) if HIGH_SURROGATES.contains(&unit) && unit_at(json, at + UNIT_ESCAPE).is_some_and(is_low) => {
                next = at + 2 * UNIT_ESCAPE;
                continue;
            }
            Some(unit) if HIGH_SURROGATES.contains(&unit) || is_low(unit) => (UNIT_ESCAPE, Some(stand_in_for(unit))),
            None if json[at..].starts_with(r"\b") => (2, None),
            _ => {
                next = at + 2;
                continue;
            }
        };
        edited.push_str(&json[copied..at]);
        edited.extend(replacement);
        next = at + length;
        copied = next;
    }
    if copied == 0 { Cow::Borrowed(json) } else { Cow::Owned(edited + &json[copied..]) }
}

/// Swaps the stand-ins of lone surrogates back, for writing.
pub(crate) fn restore(json: &str) -> Cow<'_, str> {
    if json.chars().all(|character| surrogate_behind(character).is_none()) {
        return Cow::Borrowed(json);
    }
    let mut restored = String::with_capacity(json.len());
    for character in json.chars() {
        match surrogate_behind(character) {
            Some(unit) => _ = write!(restored, r"\u{unit:04x}"),
            None => restored.push(character),
        }
    }
    Cow::Owned(restored)
}

fn unit_at(json: &str, at: usize) -> Option<u16> {
    let digits = json.get(at..at + UNIT_ESCAPE)?.strip_prefix(r"\u")?;
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::normalize;
    use crate::utf16;

    #[test]
    fn backspaces_go_and_escaped_backslashes_stay() {
        assert_eq!(normalize(r"a\bc\u0008d\\b\\\be"), r"acd\\b\\e");
    }

    #[test]
    fn lone_surrogates_survive_and_pairs_are_left_to_the_parser() {
        assert_eq!(normalize(r"\ud83d\ude00"), r"\ud83d\ude00");
        assert_eq!(utf16(&normalize(r"\ude00x\ud83d")).collect::<Vec<_>>(), [0xDE00, 120, 0xD83D]);
    }
}
