//! Values that need no counting: numbers, single letters, and the texts that a program or a run starts with.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use greenflag_project::{Scalar, utf16};

use super::spelling::{Key, parse_number};
use super::text::{Header, boxed};
use super::{BOXED, Value};

/// A value that is plain bits. One from a [`Pool`] must not be used after that pool is dropped, which
/// holds because a run borrows its program, and copies what it returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant(u64);

/// A text with its letters in place.
#[repr(C)]
pub(crate) struct Fixed<const N: usize> {
    header: Header,
    units: [u16; N],
}

// SAFETY: the header of an uncounted text is complete from the start, so its cells are never set.
unsafe impl<const N: usize> Sync for Fixed<N> {}

impl<const N: usize> Fixed<N> {
    const fn new(ascii: &[u8; N], number: f64) -> Self {
        let mut units = [0; N];
        let mut index = 0;
        while index < N {
            units[index] = ascii[index] as u16;
            index += 1;
        }
        Self { header: Header::new(number, Key::of_ascii(&units), N), units }
    }

    #[inline]
    fn constant(&'static self) -> Constant {
        Constant(boxed(BOXED, std::ptr::from_ref(self).cast()))
    }
}

static TRUE: Fixed<4> = Fixed::new(b"true", 1.0);
static FALSE: Fixed<5> = Fixed::new(b"false", 0.0);
static NAN: Fixed<3> = Fixed::new(b"NaN", f64::NAN);
static UNDEFINED: Fixed<9> = Fixed::new(b"undefined", f64::NAN);
static EMPTY: Fixed<0> = Fixed::new(b"", f64::NAN);

/// The texts of one letter, in pages by the unit's high byte. A page is null until it is first needed, and then stays.
pub(crate) static LETTER_PAGES: [AtomicPtr<Letter>; 256] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 256];
pub(crate) type Letter = Fixed<1>;

#[cold]
fn make_letter_page(page: u8) -> *mut Letter {
    static MADE: [OnceLock<Box<[Letter; 256]>>; 256] = [const { OnceLock::new() }; 256];
    let letters = MADE[usize::from(page)].get_or_init(|| {
        Box::new(std::array::from_fn(|low| {
            let units = [u16::from_be_bytes([page, low as u8])];
            Fixed { header: Header::new(parse_number(&units), Key::of(&units), 1), units }
        }))
    });
    let first = letters.as_ptr().cast_mut();
    LETTER_PAGES[usize::from(page)].store(first, Ordering::Release);
    first
}

impl Constant {
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) fn number(number: f64) -> Self {
        Self(Value::number(number).0)
    }

    #[inline]
    pub(crate) fn boolean(value: bool) -> Self {
        if value { TRUE.constant() } else { FALSE.constant() }
    }

    #[inline]
    pub(crate) fn nan() -> Self {
        NAN.constant()
    }

    /// What Scratch reads from a slot that is absent.
    #[inline]
    pub(crate) fn undefined() -> Self {
        UNDEFINED.constant()
    }

    #[inline]
    pub(crate) fn empty() -> Self {
        EMPTY.constant()
    }

    #[inline]
    pub(crate) fn letter(unit: u16) -> Self {
        let [page, low] = unit.to_be_bytes();
        let first = LETTER_PAGES[usize::from(page)].load(Ordering::Acquire);
        let first = if first.is_null() { make_letter_page(page) } else { first };
        Self(boxed(BOXED, first.wrapping_add(low.into()).cast()))
    }

    #[inline]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}

/// Owns the texts of constants.
#[derive(Default)]
pub(crate) struct Pool {
    /// Never resized once filled, so that the texts in them stay where they are.
    chunks: Vec<Vec<u64>>,
    units: Vec<u16>,
}

impl Pool {
    const CHUNK_WORDS: usize = 512;

    pub(crate) fn scalar(&mut self, scalar: &Scalar) -> Constant {
        match scalar {
            Scalar::Number(number) => Constant::number(*number),
            Scalar::Bool(value) => Constant::boolean(*value),
            Scalar::Text(text) => self.text(text),
        }
    }

    pub(crate) fn text(&mut self, text: &str) -> Constant {
        self.units.clear();
        self.units.extend(utf16(text));
        let units = match self.units.as_slice() {
            [] => return Constant::empty(),
            [unit] => return Constant::letter(*unit),
            units => units,
        };
        let words = super::text::bytes_for(units.len()).div_ceil(8);
        if self.chunks.last().is_none_or(|chunk| chunk.capacity() - chunk.len() < words) {
            self.chunks.push(Vec::with_capacity(words.max(Self::CHUNK_WORDS)));
        }
        let chunk = self.chunks.last_mut().expect("one was just pushed");
        let start = chunk.len();
        chunk.extend(std::iter::repeat_n(0, words));
        // SAFETY: the `words` from `start` are aligned, unused, and enough for the header and the units.
        unsafe {
            let header = chunk.as_mut_ptr().add(start).cast::<Header>();
            header.write(Header::new(parse_number(units), Key::of(units), units.len()));
            std::ptr::copy_nonoverlapping(units.as_ptr(), header.add(1).cast(), units.len());
            Constant(boxed(BOXED, header))
        }
    }
}
