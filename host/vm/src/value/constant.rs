//! Values that are valid for as long as the process runs: numbers, booleans, `undefined` and single letters.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::js_number::parse_number;
use super::letter_case::Key;
use super::text::{Header, assert_can_box, boxed};
use super::{BOXED, Value};

/// A number, or the address of a text that is never freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant(u64);

/// A text that is never freed: its header, and then its letters.
#[repr(C)]
pub(crate) struct StaticText<const N: usize> {
    header: Header,
    units: [u16; N],
}

// SAFETY: the header of an uncounted text is complete from the start, so its cells are never set.
unsafe impl<const N: usize> Sync for StaticText<N> {}

impl<const N: usize> StaticText<N> {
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

static TRUE: StaticText<4> = StaticText::new(b"true", 1.0);
static FALSE: StaticText<5> = StaticText::new(b"false", 0.0);
static NAN: StaticText<3> = StaticText::new(b"NaN", f64::NAN);
static UNDEFINED: StaticText<9> = StaticText::new(b"undefined", f64::NAN);
static EMPTY: StaticText<0> = StaticText::new(b"", f64::NAN);

/// Checked once for each pool, which keeps the check out of the code that boxes these texts.
pub(super) fn assert_statics_can_be_boxed() {
    use std::ptr::from_ref;
    [from_ref(&TRUE).addr(), from_ref(&FALSE).addr(), from_ref(&NAN).addr(), from_ref(&UNDEFINED).addr()]
        .into_iter()
        .chain([from_ref(&EMPTY).addr()])
        .for_each(assert_can_box);
}

/// The one-letter texts, in a page for each high byte. A page is null until it is needed, and is never freed.
pub(crate) static LETTER_PAGES: [AtomicPtr<Letter>; 256] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 256];
pub(crate) type Letter = StaticText<1>;

#[cold]
fn make_letter_page(page: u8) -> *mut Letter {
    static MADE: [OnceLock<Box<[Letter; 256]>>; 256] = [const { OnceLock::new() }; 256];
    let letters = MADE[usize::from(page)].get_or_init(|| {
        Box::new(std::array::from_fn(|low| {
            let units = [u16::from_be_bytes([page, low as u8])];
            StaticText { header: Header::new(parse_number(&units), Key::of(&units), 1), units }
        }))
    });
    assert_can_box(letters.as_ptr_range().end.addr());
    let first = letters.as_ptr().cast_mut();
    LETTER_PAGES[usize::from(page)].store(first, Ordering::Release);
    first
}

impl Constant {
    pub(crate) const ZERO: Self = Self(0);
    /// A NaN that is no address. The VM stores [`Self::nan`] in its place.
    #[cfg(test)]
    pub(crate) const UNBOXED_NAN: Self = Self(f64::NAN.to_bits());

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
