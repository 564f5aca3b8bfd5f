//! Lower-casing as JavaScript does it, and keys that compare texts whatever their case.
#![deny(unsafe_code)]

use std::sync::OnceLock;

/// A unit in lower case, unless that depends on its neighbours or takes more units.
#[inline]
pub(crate) fn lower_unit(unit: u16) -> Option<u16> {
    /// By high byte and low byte. A unit without a lower case of its own has zero.
    static PAGES: [OnceLock<Box<[u16; 256]>>; 256] = [const { OnceLock::new() }; 256];
    if unit < 0x80 {
        return Some(lower_ascii(unit));
    }
    let [page, low] = unit.to_be_bytes();
    let lower = |low: usize| {
        let letter = char::from_u32(u16::from_be_bytes([page, low as u8]).into()).filter(|letter| *letter != 'Σ')?;
        let mut lower = letter.to_lowercase();
        u16::try_from(u32::from(lower.next()?)).ok().filter(|_| lower.next().is_none())
    };
    let page = PAGES[usize::from(page)].get_or_init(|| Box::new(std::array::from_fn(|low| lower(low).unwrap_or(0))));
    Some(page[usize::from(low)]).filter(|lower| *lower != 0)
}

/// JavaScript's `toLowerCase`.
pub(crate) fn lowercase(units: &[u16]) -> Vec<u16> {
    let mut lower = Vec::with_capacity(units.len());
    lower.extend(units.iter().map_while(|unit| lower_unit(*unit)));
    if lower.len() == units.len() { lower } else { lowercase_in_context(units) }
}

fn lowercase_in_context(units: &[u16]) -> Vec<u16> {
    let (mut lower, mut run) = (Vec::with_capacity(units.len()), String::new());
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(half) => {
                lower.extend(std::mem::take(&mut run).to_lowercase().encode_utf16());
                lower.push(half.unpaired_surrogate());
            }
        }
    }
    lower.extend(run.to_lowercase().encode_utf16());
    lower
}

#[inline]
pub(crate) fn is_ascii(units: &[u16]) -> bool {
    units.iter().fold(0, |seen, unit| seen | unit) < 0x80
}

#[inline]
pub(crate) const fn lower_ascii(unit: u16) -> u16 {
    if unit.wrapping_sub(b'A' as u16) < 26 { unit | 0x20 } else { unit }
}

/// Encodes a UTF-16 unit as UTF-8, in the low bytes, and counts the bytes. They sort as the units do.
#[inline]
pub(crate) const fn unit_bytes(unit: u16) -> (u32, usize) {
    let unit = unit as u32;
    match unit {
        0..0x80 => (unit, 1),
        0x80..0x800 => (0xC080 | (unit >> 6) << 8 | unit & 0x3F, 2),
        _ => (0xE0_8080 | (unit >> 12) << 16 | (unit >> 6 & 0x3F) << 8 | unit & 0x3F, 3),
    }
}

/// A text's lower-case form, packed or hashed into 64 bits. Texts with different keys differ whatever their case.
/// A short text's key is *exact*: it holds the whole text, and orders as the text does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Key(pub(crate) u64);

impl Key {
    pub(crate) const UNKNOWN: Self = Self(0);
    pub(crate) const EMPTY: Self = Self::of_ascii(&[]);
    /// Set in a key that is only a hash. An exact key's low byte is its length in bytes plus one.
    pub(crate) const HASHED: u64 = 0x80;

    #[inline]
    pub(super) fn of(units: &[u16]) -> Self {
        if is_ascii(units) { Self::of_ascii(units) } else { Self::of_ascii(&lowercase(units)) }
    }

    /// The key of a text that has no capitals outside ASCII.
    pub(crate) const fn of_ascii(units: &[u16]) -> Self {
        let (mut packed, mut length, mut index) = (0, 0, 0);
        while index < units.len() && length < 8 {
            let (bytes, count) = unit_bytes(lower_ascii(units[index]));
            (packed, length, index) = (packed << (8 * count) | bytes as u64, length + count, index + 1);
        }
        if length < 8 {
            return Self((packed << 8) << (8 * (7 - length)) | (length as u64 + 1));
        }
        // Four letters at a time, so that the multiplications don't all wait for one another.
        let (mut hash, mut index) = (units.len() as u64, 0);
        while index < units.len() {
            let (mut word, end) = (0, index + 4);
            while index < end && index < units.len() {
                (word, index) = (word << 16 | lower_ascii(units[index]) as u64, index + 1);
            }
            hash = (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        Self(hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) | Self::HASHED | 1)
    }

    #[inline]
    pub(crate) fn is_exact(self) -> bool {
        self.0 & Self::HASHED == 0 && self != Self::UNKNOWN
    }

    /// Whether a text with this key may spell an infinity, the only plain numbers that equal a text which is no number.
    #[inline]
    pub(crate) fn may_be_infinity(self) -> bool {
        const LETTERS: [u16; 9] = [45, 105, 110, 102, 105, 110, 105, 116, 121];
        const KEYS: [Key; 2] = [Key::of_ascii(&LETTERS), Key::of_ascii(LETTERS.split_at(1).1)];
        KEYS.contains(&self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn units(text: &str) -> Vec<u16> {
        text.encode_utf16().collect()
    }

    #[test]
    fn a_unit_alone_is_put_into_lower_case_as_it_is_among_others() {
        for unit in 0..=u16::MAX {
            let text = [b'A'.into(), unit, 0x42F];
            assert_eq!(lowercase(&text), lowercase_in_context(&text), "{unit}");
        }
    }

    #[test]
    fn exact_keys_order_as_their_lower_case_texts() {
        let keys = ["", "\0", "a", "A\0", "aB", "abcdefg", "b", "É", "Я", "猫"].map(|text| Key::of(&units(text)));
        assert!(keys.iter().all(|key| key.is_exact()) && keys.is_sorted_by(|a, b| a < b));
        assert_eq!(Key::of(&units("ΟΔΟΣ KELVIN")), Key::of(&units("οδος \u{212a}elvin")));
        assert!(Key::of(&units("-INFINITY")).may_be_infinity());
    }
}
