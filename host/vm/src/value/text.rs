//! UTF-16 texts: a header and its letters in one allocation, with room to grow at both ends.
//!
//! Letters that a text has are never changed while it has other owners, but the room beside them is still free. So a
//! longer text can claim that room as a *view*: a header whose letters lie in the allocation of another text, its base.
#![expect(clippy::inline_always, reason = "the callers know at which side they add letters")]

use std::cell::Cell;
use std::mem::offset_of;
use std::ptr::{self, NonNull};

use super::js_number::parse_number;
use super::letter_case::Key;
use super::{ADDRESS_BITS, BOXED, COUNTED, Value, heap};

/// About JavaScript's own bound, which also keeps every length and offset within 32 bits.
pub(crate) const MAX_LENGTH: usize = 1 << 29;

/// What precedes a text's letters or, in a view, its base. Only a counted text's cells are ever set.
#[repr(C)]
pub(crate) struct Header {
    /// NaN if it is no number, or while `key` is unknown.
    number: Cell<f64>,
    /// Scratch's cast to a number. NaN while `key` is unknown.
    cast: Cell<f64>,
    key: Cell<Key>,
    /// The distance in units from the end of this header to the first letter.
    front: Cell<i64>,
    owners: Cell<u32>,
    length: Cell<u32>,
    /// The units behind the header. A view has none.
    capacity: u32,
    /// The first of those units that this text or a view has claimed, and the one after the last.
    claimed: [Cell<u32>; 2],
    is_view: bool,
    /// How many joins in a row have led to it, until a longer text takes that count over.
    joins: Cell<u8>,
}

impl Header {
    pub(crate) const NUMBER: usize = offset_of!(Self, number);
    pub(crate) const CAST: usize = offset_of!(Self, cast);
    pub(crate) const KEY: usize = offset_of!(Self, key);
    pub(crate) const OWNERS: usize = offset_of!(Self, owners);
    pub(crate) const LENGTH: usize = offset_of!(Self, length);
    pub(crate) const CAPACITY: usize = offset_of!(Self, capacity);
    pub(crate) const FRONT: usize = offset_of!(Self, front);

    pub(crate) const fn claim_at(side: Side) -> usize {
        offset_of!(Self, claimed) + side as usize * size_of::<u32>()
    }

    #[inline]
    pub(super) const fn new(number: f64, key: Key, length: usize) -> Self {
        Self {
            number: Cell::new(number),
            cast: Cell::new(if number.is_nan() && key.0 != Key::UNKNOWN.0 { 0.0 } else { number }),
            key: Cell::new(key),
            front: Cell::new(0),
            owners: Cell::new(1),
            length: Cell::new(length as u32),
            capacity: length as u32,
            claimed: [Cell::new(0), Cell::new(length as u32)],
            is_view: false,
            joins: Cell::new(0),
        }
    }

    #[inline]
    pub(super) fn number(&self) -> f64 {
        self.number.get()
    }

    #[inline]
    pub(super) fn cast(&self) -> f64 {
        self.cast.get()
    }
}

/// The end of a text at which letters are added.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Front,
    Back,
}

/// Unused units at each end of a text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Room {
    pub(crate) front: usize,
    pub(crate) back: usize,
}

/// The bytes of a text with this many units, used or not.
pub(crate) fn bytes_for(capacity: usize) -> usize {
    size_of::<Header>() + 2 * capacity
}

pub(crate) const VIEW_BYTES: usize = size_of::<Header>() + size_of::<Value>();

/// A value has room for only [`ADDRESS_BITS`] of an address. Called wherever memory for texts is obtained.
pub(super) fn assert_can_box(address: usize) {
    assert!(address as u64 >> ADDRESS_BITS == 0, "this system's addresses do not fit into a value");
}

/// Boxes the address of a header that has its letters behind it, in memory that has passed [`assert_can_box`].
pub(super) fn boxed(tag: u64, header: *const Header) -> u64 {
    tag | header.expose_provenance() as u64
}

/// # Safety
/// `to` has room for the units, and doesn't overlap them.
#[inline]
unsafe fn write(to: *mut u16, units: &[u16]) {
    // SAFETY: the caller's promise.
    unsafe {
        match *units {
            [unit] => to.write(unit),
            [first, second] => to.cast::<[u16; 2]>().write([first, second]),
            _ => ptr::copy_nonoverlapping(units.as_ptr(), to, units.len()),
        }
    }
}

impl Value {
    /// A new text of `left` and then `right`, which together are at most [`MAX_LENGTH`] long.
    #[inline]
    pub(crate) fn joined(left: &[u16], right: &[u16], room: Room) -> Self {
        let length = left.len() + right.len();
        let capacity = u32::try_from(room.front + length + room.back).expect("lengths are bounded");
        let header = heap::allocate(bytes_for(capacity as usize)).cast::<Header>();
        let (front, claimed) =
            (Cell::new(room.front as i64), [room.front, room.front + length].map(|end| Cell::new(end as u32)));
        // SAFETY: the allocation has room for the header and `capacity` units, and nothing else refers to it.
        unsafe {
            header.write(Header { front, capacity, claimed, ..Header::new(f64::NAN, Key::UNKNOWN, length) });
            let text = Self::from_bits(boxed(COUNTED, header.as_ptr()));
            write(text.unit(room.front as i64), left);
            write(text.unit((room.front + left.len()) as i64), right);
            text
        }
    }

    #[inline]
    fn address(&self) -> *mut Header {
        ptr::with_exposed_provenance_mut((self.0 & ((1 << ADDRESS_BITS) - 1)) as usize)
    }

    /// The place that is this many units from the end of the header, in this allocation or that of its base.
    #[inline]
    fn unit(&self, distance: i64) -> *mut u16 {
        ptr::with_exposed_provenance_mut(self.address().wrapping_add(1).addr().wrapping_add((2 * distance) as usize))
    }

    #[inline]
    pub(super) fn header(&self) -> Option<&Header> {
        // SAFETY: boxed bits are the address of a header that this value keeps alive, or that outlives it.
        (self.0 >= BOXED).then(|| unsafe { NonNull::new_unchecked(self.address()).as_ref() })
    }

    /// Its letters, unless it is a plain number.
    #[inline]
    pub(crate) fn letters(&self) -> Option<&[u16]> {
        let header = self.header()?;
        // SAFETY: these units are initialised, and nothing writes to them while a text has them.
        Some(unsafe { std::slice::from_raw_parts(self.unit(header.front.get()), header.length.get() as usize) })
    }

    /// Its key, or [`Key::UNKNOWN`] for a plain number and before [`Self::analyze`].
    #[inline]
    pub(crate) fn known_key(&self) -> Key {
        self.header().map_or(Key::UNKNOWN, |header| header.key.get())
    }

    /// The letters that [`Self::analyze`] has yet to read.
    #[inline]
    pub(crate) fn unread_letters(&self) -> Option<&[u16]> {
        self.letters().filter(|_| self.known_key() == Key::UNKNOWN)
    }

    /// Works out and remembers a text's numeric value and key.
    #[inline]
    pub(crate) fn analyze(&self) {
        if let (Some(header), Some(units)) = (self.header(), self.unread_letters()) {
            let number = parse_number(units);
            header.number.set(number);
            header.cast.set(if number.is_nan() { 0.0 } else { number });
            header.key.set(Key::of(units));
        }
    }

    #[inline]
    pub(crate) fn is_counted(&self) -> bool {
        self.0 >= COUNTED
    }

    /// Whether it is a counted text's only owner.
    #[inline]
    pub(crate) fn is_sole_owner(&self) -> bool {
        self.is_counted() && self.header().is_some_and(|header| header.owners.get() == 1)
    }

    /// Sets a counted text's count of joins, and returns the old one.
    #[inline]
    pub(crate) fn replace_joins(&self, joins: u8) -> u8 {
        self.header().filter(|_| self.is_counted()).map_or(0, |header| header.joins.replace(joins))
    }

    /// The text in whose allocation a counted text's letters are.
    #[inline]
    fn base(&self) -> &Self {
        // SAFETY: a view owns the value behind its header.
        if self.header().is_some_and(|header| header.is_view) { unsafe { &*self.unit(0).cast() } } else { self }
    }

    /// Where its letters start and end among the units of its base.
    #[inline]
    fn span(&self, header: &Header) -> [usize; 2] {
        let start = (self.unit(header.front.get()).addr() - self.base().unit(0).addr()) / 2;
        [start, start + header.length.get() as usize]
    }

    /// The units beside its letters that it could claim.
    #[inline(always)]
    pub(crate) fn room_at(&self, side: Side) -> usize {
        let (Some(header), Some(base), true) = (self.header(), self.base().header(), self.is_counted()) else {
            return 0;
        };
        let [start, end] = self.span(header);
        let (edge, units) = if side == Side::Front { (start, start) } else { (end, base.capacity as usize - end) };
        if base.claimed[side as usize].get() as usize == edge { units } else { 0 }
    }

    /// Writes letters beside its own and claims their place, if there is room. Returns the longer text's first unit.
    #[inline(always)]
    fn claim(&self, side: Side, units: &[u16]) -> Option<*mut u16> {
        let (header, base) = (self.header().filter(|_| self.is_counted())?, self.base());
        let [start, end] = self.span(header);
        if units.len() > self.room_at(side) {
            return None;
        }
        let (first, at, edge) = match side {
            Side::Front => (start - units.len(), start - units.len(), start - units.len()),
            Side::Back => (start, end, end + units.len()),
        };
        // Adding nothing must not give up the claim of a longer view.
        if !units.is_empty() {
            base.header()?.claimed[side as usize].set(edge as u32);
        }
        // SAFETY: the units lie within the base's capacity, and no text has them.
        unsafe { write(base.unit(at as i64), units) };
        Some(base.unit(first as i64))
    }

    /// Adds letters in place, if there is room and its text has exactly `owners` owners. The others must not read it again.
    #[inline]
    pub(crate) fn try_extend(&mut self, owners: u32, side: Side, units: &[u16]) -> bool {
        let Some(header) = self.header().filter(|header| self.is_counted() && header.owners.get() == owners) else {
            return false;
        };
        if !header.is_view {
            // Each view would be an owner, so what views have claimed is free again.
            header.claimed[side as usize].set(self.span(header)[side as usize] as u32);
        }
        let Some(first) = self.claim(side, units) else { return false };
        header.front.set((first.addr() as i64 - self.unit(0).addr() as i64) / 2);
        header.length.set(header.length.get() + units.len() as u32);
        header.number.set(f64::NAN);
        header.cast.set(f64::NAN);
        header.key.set(Key::UNKNOWN);
        true
    }

    /// A view with its letters and those, if there is room.
    #[inline(always)]
    pub(crate) fn extended(&self, side: Side, units: &[u16]) -> Option<Self> {
        let (length, first) = (self.letters()?.len(), self.claim(side, units)?);
        let header = heap::allocate(VIEW_BYTES).cast::<Header>();
        // SAFETY: the allocation has room for the header and the base, and nothing else refers to it.
        unsafe {
            let front = Cell::new((first.addr() as i64 - header.add(1).addr().get() as i64) / 2);
            let unread = Header::new(f64::NAN, Key::UNKNOWN, length + units.len());
            header.write(Header { front, capacity: 0, is_view: true, ..unread });
            header.add(1).cast().write(self.base().clone());
            Some(Self::from_bits(boxed(COUNTED, header.as_ptr())))
        }
    }

    /// # Safety
    /// `header` is a counted text without owners.
    #[inline(never)]
    unsafe fn free(header: *mut Header) {
        // SAFETY: it was allocated with this size, and a view owns the value behind its header.
        unsafe {
            let bytes = if (*header).is_view {
                header.add(1).cast::<Self>().drop_in_place();
                VIEW_BYTES
            } else {
                bytes_for((*header).capacity as usize)
            };
            heap::free(NonNull::new_unchecked(header.cast()), bytes);
        }
    }
}

/// A count that wrapped round would free a text that is still in use. That many owners take 32 GiB.
#[cold]
#[inline(never)]
fn too_many_owners() -> ! {
    panic!("a text has too many owners")
}

impl Clone for Value {
    #[inline]
    fn clone(&self) -> Self {
        if self.0 >= COUNTED {
            // SAFETY: this value keeps the header alive.
            let owners = unsafe { &(*self.address()).owners };
            owners.set(owners.get().checked_add(1).unwrap_or_else(|| too_many_owners()));
        }
        Self::from_bits(self.0)
    }
}

impl Drop for Value {
    #[inline]
    fn drop(&mut self) {
        if self.0 >= COUNTED {
            // SAFETY: this value kept the header alive until now, and the last owner frees it.
            unsafe {
                let owners = (*self.address()).owners.get() - 1;
                (*self.address()).owners.set(owners);
                if owners == 0 {
                    Self::free(self.address());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn texts_that_share_letters_keep_their_own() {
        let (before, mut random) = (heap::held(), fastrand::Rng::with_seed(1));
        let mut texts = vec![(Value::joined(&[0], &[], Room { front: 300, back: 300 }), vec![0])];
        for unit in 1..5000 {
            let (index, side) = (random.usize(..texts.len()), [Side::Front, Side::Back][random.usize(..2)]);
            let (added, (text, letters)) = (vec![unit; random.usize(..3)], &mut texts[index]);
            let longer = if side == Side::Front { [&*added, letters] } else { [letters, &*added] }.concat();
            if random.bool() && text.try_extend(1, side, &added) {
                *letters = longer;
            } else {
                let copy = || Value::joined(&longer, &[], Room { front: 20, back: 20 });
                let view = text.extended(side, &added).unwrap_or_else(copy);
                texts.push((view, longer));
            }
            while texts.len() > random.usize(1..6) {
                texts.swap_remove(random.usize(..texts.len()));
            }
            assert!(texts.iter().all(|(text, letters)| text.letters() == Some(letters)));
        }
        drop(texts);
        assert_eq!(heap::held(), before);
    }

    #[test]
    fn the_count_of_owners_does_not_wrap_round() {
        let text = Value::joined(&[1], &[2], Room::default());
        let owners = &text.header().unwrap().owners;
        owners.set(u32::MAX);
        assert!(catch_unwind(AssertUnwindSafe(|| text.clone())).is_err());
        assert_eq!(owners.replace(1), u32::MAX);
    }
}
