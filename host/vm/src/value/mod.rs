//! Scratch's values in 8 bytes.
//!
//! A value is a float or, inside a NaN, the address of a [`text::Header`]. Booleans, `undefined` and
//! NaN itself are texts at fixed addresses, so everything but a plain number has its letters and its
//! numeric value one load away. Arithmetic needs no type check: it only tests its result for NaN.
#![allow(unsafe_code)]

mod constant;
pub(crate) mod heap;
mod js_number;
mod letter_case;
mod list;
mod pool;
pub(crate) mod text;

use std::fmt;
use std::marker::PhantomData;

use greenflag_project::Scalar;

pub(crate) use constant::{Constant, LETTER_PAGES, Letter};
pub(crate) use js_number::{Digits, is_space};
pub(crate) use letter_case::{Key, is_ascii, lower_unit, lowercase, unit_bytes};
pub(crate) use list::List;
pub(crate) use pool::{Literal, Pool, RunTexts};

/// A value with these bits or higher ones is a text's address. Below [`COUNTED`] the text is static or in a [`Pool`],
/// and is never written to.
pub(crate) const BOXED: u64 = 0xFFFC << 48;
/// A value with these bits or higher ones is the address of a text that counts its owners.
pub(crate) const COUNTED: u64 = 0xFFFE << 48;
pub(crate) const ADDRESS_BITS: u32 = 48;

#[repr(transparent)]
pub(crate) struct Value(u64, PhantomData<*const ()>);

impl Value {
    pub(crate) const ZERO: Self = Self::from_bits(0);

    const fn from_bits(bits: u64) -> Self {
        Self(bits, PhantomData)
    }

    #[inline]
    pub(crate) fn number(number: f64) -> Self {
        if number.is_nan() { Constant::nan().into() } else { Self::from_bits(number.to_bits()) }
    }

    #[inline]
    pub(crate) fn count(count: usize) -> Self {
        Self::from_bits((count as i64 as f64).to_bits())
    }

    #[inline]
    pub(crate) fn boolean(value: bool) -> Self {
        Constant::boolean(value).into()
    }

    /// Holds a whole number that no block reads, such as a return address. It keeps the low 62 bits.
    #[inline]
    pub(crate) fn opaque(payload: u64) -> Self {
        Self::from_bits(payload % (1 << 62))
    }

    #[inline]
    pub(crate) fn payload(&self) -> u64 {
        self.0
    }

    /// The float itself: NaN for anything but a plain number.
    #[inline]
    pub(crate) fn plain(&self) -> f64 {
        f64::from_bits(self.0)
    }

    #[inline]
    pub(crate) fn is(&self, constant: Constant) -> bool {
        self.0 == constant.bits()
    }

    /// Whether both are one number, or own one text.
    #[inline]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// Whether JavaScript's `typeof` is `number`.
    pub(crate) fn is_number(&self) -> bool {
        self.0 < BOXED || self.is(Constant::nan())
    }

    #[inline]
    pub(crate) fn is_boolean(&self) -> bool {
        self.is(Constant::boolean(true)) || self.is(Constant::boolean(false))
    }

    /// Its letters, if JavaScript's `typeof` is `string`.
    pub(crate) fn as_string(&self) -> Option<&[u16]> {
        let is_string = !(self.is_number() || self.is_boolean() || self.is(Constant::undefined()));
        self.letters().filter(|_| is_string)
    }

    /// Whether it is exactly this text.
    pub(crate) fn spells(&self, text: &str) -> bool {
        self.letters().is_some_and(|units| units.iter().copied().eq(text.bytes().map(u16::from)))
    }

    /// Whether it is this lower-case text, in any case.
    pub(crate) fn spells_in_any_case(&self, text: &str) -> bool {
        let lower = |unit: &u16| u8::try_from(*unit).map_or(0, |byte| byte.to_ascii_lowercase());
        self.letters().is_some_and(|units| units.iter().map(lower).eq(text.bytes()))
    }

    /// Its numeric value where that needs no parsing, or NaN.
    #[inline]
    pub(crate) fn known_number(&self) -> f64 {
        let Some(header) = self.header() else { return self.plain() };
        std::hint::cold_path();
        header.number()
    }

    /// Scratch's cast to a number where that needs no parsing, or NaN.
    #[inline]
    pub(crate) fn known_cast(&self) -> f64 {
        let Some(header) = self.header() else { return self.plain() };
        std::hint::cold_path();
        header.cast()
    }

    /// The whole part of [`Self::known_number`], or 0 if that is NaN or huge.
    #[inline]
    pub(crate) fn whole_part(&self) -> i64 {
        // SAFETY: the number is in range. A saturating cast would take five more instructions.
        let whole = |number: f64| (number.abs() < 1e18).then(|| unsafe { number.to_int_unchecked() });
        whole(self.plain()).unwrap_or_else(|| {
            std::hint::cold_path();
            whole(self.known_number()).unwrap_or(0)
        })
    }

    /// Its numeric value in a comparison: NaN for blank text, as for any that is no number.
    #[inline]
    pub(crate) fn strict_number(&self) -> f64 {
        self.analyze();
        self.known_number()
    }

    /// Scratch's cast to a number.
    #[inline]
    pub(crate) fn to_number(&self) -> f64 {
        self.analyze();
        self.known_cast()
    }

    /// Scratch's cast to a boolean.
    #[inline]
    pub(crate) fn to_boolean(&self) -> bool {
        if self.is_boolean() {
            return self.is(Constant::boolean(true));
        }
        match self.letters() {
            None => self.plain() != 0.0,
            Some([] | [0x30]) => false,
            Some(_) => {
                !(self.spells_in_any_case("false") || self.is(Constant::nan()) || self.is(Constant::undefined()))
            }
        }
    }

    /// Scratch's cast to text. A plain number is printed into `digits`.
    #[inline]
    pub(crate) fn to_units<'a>(&'a self, digits: &'a mut Digits) -> &'a [u16] {
        match self.letters() {
            Some(units) => units,
            None => digits.print(self.plain()),
        }
    }

    pub(crate) fn to_scalar(&self) -> Scalar {
        if self.is_number() {
            Scalar::Number(self.known_number())
        } else if self.is_boolean() {
            Scalar::Bool(self.to_boolean())
        } else {
            Scalar::Text(self.to_text())
        }
    }

    /// Scratch's cast to text, with U+FFFD for half a surrogate pair.
    pub(crate) fn to_text(&self) -> String {
        String::from_utf16_lossy(self.to_units(&mut Digits::new()))
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<Constant> for Value {
    #[inline]
    fn from(constant: Constant) -> Self {
        Self::from_bits(constant.bits())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_scalar().fmt(f)
    }
}

const _: () = assert!(size_of::<Value>() == 8);
