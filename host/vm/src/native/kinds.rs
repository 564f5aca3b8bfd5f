//! The kinds of value that native code tells apart.
#![deny(unsafe_code)]

use std::ops::BitOr;

use crate::value::{Constant, Key, Value};

/// A set of them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Kinds(pub(super) u16);

impl Kinds {
    pub(super) const PLAIN: Self = Self(1);
    /// A text that spells a number.
    pub(super) const NUMERAL: Self = Self(1 << 1);
    pub(super) const BOOLEAN: Self = Self(1 << 2);
    /// The constant, and not an empty text that was joined.
    pub(super) const EMPTY: Self = Self(1 << 3);
    /// Any other text.
    pub(super) const WORD: Self = Self(1 << 4);
    pub(super) const COUNTED: Self = Self(1 << 5);
    /// A text whose key is a hash.
    pub(super) const LONG: Self = Self(1 << 6);
    /// These three describe its number, unless that is a small whole one from zero up.
    pub(super) const NEGATIVE: Self = Self(1 << 7);
    pub(super) const LARGE: Self = Self(1 << 8);
    /// Also negative zero, and any number of over 51 bits.
    pub(super) const FRACTION: Self = Self(1 << 9);

    pub(super) const BITS: u32 = 10;
    pub(super) const ALL: Self = Self((1 << Self::BITS) - 1);
    pub(super) const NO_NUMBER: Self = Self(Self::EMPTY.0 | Self::WORD.0);
    pub(super) const TEXT: Self = Self(Self::NO_NUMBER.0 | Self::NUMERAL.0 | Self::BOOLEAN.0);

    const SMALL_BITS: u32 = 31;
    const LARGE_BITS: u32 = 51;

    #[inline]
    pub(super) fn of(value: &Value) -> Self {
        if value.letters().is_none() {
            return Self::PLAIN | Self::of_number(value.plain());
        }
        let (number, key) = (value.known_number(), value.known_key());
        let text = if key == Key::UNKNOWN {
            Self::NUMERAL | Self::WORD | Self::FRACTION
        } else if value.is_boolean() {
            Self::BOOLEAN
        } else if value.is(Constant::empty()) {
            Self::EMPTY
        } else if number.is_nan() {
            Self::WORD
        } else {
            Self::NUMERAL | Self::of_number(number)
        };
        text | Self::COUNTED.when(value.is_counted()) | Self::LONG.when(!key.is_exact())
    }

    #[inline]
    fn of_number(number: f64) -> Self {
        let (whole, fits) = (number as i64, |whole: i64, bits: u32| (-1 << bits..1 << bits).contains(&whole));
        let is_whole = (whole as f64).to_bits() == number.to_bits() && fits(whole, Self::LARGE_BITS);
        Self::NEGATIVE.when(number.is_sign_negative())
            | Self::LARGE.when(!fits(whole, Self::SMALL_BITS))
            | Self::FRACTION.when(!is_whole)
    }

    #[inline]
    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::default() }
    }

    /// Whether it has any of those.
    pub(super) fn has(self, those: Self) -> bool {
        self.0 & those.0 != 0
    }

    pub(super) fn are_whole(self) -> bool {
        !self.has(Self::FRACTION)
    }

    /// The least and the greatest whole number of these kinds. The count of those between is a power of two.
    pub(super) fn range(self) -> [i64; 2] {
        let bits = if self.has(Self::LARGE) { Self::LARGE_BITS } else { Self::SMALL_BITS };
        [if self.has(Self::NEGATIVE) { -1 << bits } else { 0 }, (1 << bits) - 1]
    }
}

impl BitOr for Kinds {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
