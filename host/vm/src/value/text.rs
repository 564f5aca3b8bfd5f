//! UTF-16 texts: a header and its letters in one allocation, with room to grow at both ends.

use std::cell::Cell;
use std::mem::offset_of;
use std::ptr::{self, NonNull};

use super::js_number::parse_number;
use super::letter_case::Key;
use super::{ADDRESS_BITS, BOXED, COUNTED, Value, heap};

/// About JavaScript's own bound, which also keeps every length and offset within 32 bits.
pub(crate) const MAX_LENGTH: usize = 1 << 29;

/// What precedes a text's letters. Only a counted text's cells are ever set.
#[repr(C)]
pub(crate) struct Header {
    /// NaN if it is no number, or while `key` is unknown.
    number: Cell<f64>,
    key: Cell<Key>,
    owners: Cell<u32>,
    length: Cell<u32>,
    /// Unused units before the first letter.
    front: Cell<u32>,
    capacity: u32,
}

impl Header {
    pub(crate) const NUMBER: usize = offset_of!(Self, number);
    pub(crate) const KEY: usize = offset_of!(Self, key);
    pub(crate) const OWNERS: usize = offset_of!(Self, owners);
    pub(crate) const LENGTH: usize = offset_of!(Self, length);
    pub(crate) const CAPACITY: usize = offset_of!(Self, capacity);
    pub(crate) const FRONT: usize = offset_of!(Self, front);

    pub(super) const fn new(number: f64, key: Key, length: usize) -> Self {
        Self {
            number: Cell::new(number),
            key: Cell::new(key),
            owners: Cell::new(1),
            length: Cell::new(length as u32),
            front: Cell::new(0),
            capacity: length as u32,
        }
    }

    #[inline]
    pub(super) fn number(&self) -> f64 {
        self.number.get()
    }

    #[inline]
    fn room(&self) -> Room {
        let front = self.front.get();
        Room { front: front as usize, back: (self.capacity - front - self.length.get()) as usize }
    }

    #[inline]
    fn resize(&self, front: usize, length: usize) {
        self.front.set(front as u32);
        self.length.set(length as u32);
        self.number.set(f64::NAN);
        self.key.set(Key::UNKNOWN);
    }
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

/// A value has room for only [`ADDRESS_BITS`] of an address. Called wherever memory for texts is obtained.
pub(super) fn assert_can_box(address: usize) {
    assert!(address as u64 >> ADDRESS_BITS == 0, "this system's addresses do not fit into a value");
}

/// Boxes the address of a header that has its letters behind it, in memory that has passed [`assert_can_box`].
pub(super) fn boxed(tag: u64, header: *const Header) -> u64 {
    tag | header.expose_provenance() as u64
}

impl Value {
    /// A new text of `left` and then `right`, which together are at most [`MAX_LENGTH`] long.
    pub(crate) fn joined(left: &[u16], right: &[u16], room: Room) -> Self {
        let length = left.len() + right.len();
        let capacity = u32::try_from(room.front + length + room.back).expect("lengths are bounded");
        let header = heap::allocate(bytes_for(capacity as usize)).cast::<Header>();
        let front = Cell::new(room.front as u32);
        // SAFETY: the allocation has room for the header and `capacity` units, and nothing else refers to it.
        unsafe {
            header.write(Header { front, capacity, ..Header::new(f64::NAN, Key::UNKNOWN, length) });
            let mut text = Self::from_bits(boxed(COUNTED, header.as_ptr()));
            text.write(room.front, left);
            text.write(room.front + left.len(), right);
            text
        }
    }

    #[inline]
    fn address(&self) -> *mut Header {
        ptr::with_exposed_provenance_mut((self.0 & ((1 << ADDRESS_BITS) - 1)) as usize)
    }

    #[inline]
    fn buffer(&self) -> *mut u16 {
        self.address().wrapping_add(1).cast()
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
        let (front, length) = (header.front.get() as usize, header.length.get() as usize);
        // SAFETY: these units are initialised, and change only through `&mut` of their sole owner.
        Some(unsafe { std::slice::from_raw_parts(self.buffer().add(front), length) })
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
            header.number.set(parse_number(units));
            header.key.set(Key::of(units));
        }
    }

    #[inline]
    pub(crate) fn is_counted(&self) -> bool {
        self.0 >= COUNTED
    }

    /// The room in its text, if it is that text's only owner.
    #[inline]
    pub(crate) fn room(&self) -> Option<Room> {
        self.header().filter(|header| self.0 >= COUNTED && header.owners.get() == 1).map(Header::room)
    }

    /// Adds letters at the end, if that can be done in place.
    #[inline]
    pub(crate) fn try_append(&mut self, units: &[u16]) -> bool {
        let Some(room) = self.room().filter(|room| units.len() <= room.back) else { return false };
        let length = self.letters().map_or(0, <[u16]>::len);
        // SAFETY: the sole owner, with room for `units` after its letters.
        unsafe {
            self.write(room.front + length, units);
            (*self.address()).resize(room.front, length + units.len());
        }
        true
    }

    /// Adds letters at the start, if that can be done in place.
    #[inline]
    pub(crate) fn try_prepend(&mut self, units: &[u16]) -> bool {
        let Some(front) = self.room().and_then(|room| room.front.checked_sub(units.len())) else { return false };
        let length = self.letters().map_or(0, <[u16]>::len);
        // SAFETY: the sole owner, with room for `units` before its letters.
        unsafe {
            self.write(front, units);
            (*self.address()).resize(front, length + units.len());
        }
        true
    }

    /// Becomes `left` and then `right`, if that can be done in place.
    #[inline]
    pub(crate) fn try_overwrite(&mut self, left: &[u16], right: &[u16]) -> bool {
        let length = left.len() + right.len();
        if self.room().is_none() || self.header().is_none_or(|header| (header.capacity as usize) < length) {
            return false;
        }
        // SAFETY: the sole owner, with capacity for both parts.
        unsafe {
            self.write(0, left);
            self.write(left.len(), right);
            (*self.address()).resize(0, length);
        }
        true
    }

    /// # Safety
    /// This is the sole owner of a counted text whose capacity is at least `at + units.len()`.
    #[inline]
    unsafe fn write(&mut self, at: usize, units: &[u16]) {
        // SAFETY: the caller's promise. `units` cannot borrow from a text that is borrowed mutably.
        unsafe {
            match units {
                [unit] => self.buffer().add(at).write(*unit),
                _ => ptr::copy_nonoverlapping(units.as_ptr(), self.buffer().add(at), units.len()),
            }
        }
    }

    /// # Safety
    /// `header` is a counted text without owners.
    #[cold]
    #[inline(never)]
    unsafe fn free(header: *mut Header) {
        // SAFETY: `joined` allocated it with this size.
        unsafe { heap::free(NonNull::new_unchecked(header.cast()), bytes_for((*header).capacity as usize)) }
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
    fn the_count_of_owners_does_not_wrap_round() {
        let text = Value::joined(&[1], &[2], Room::default());
        let owners = &text.header().unwrap().owners;
        owners.set(u32::MAX);
        assert!(catch_unwind(AssertUnwindSafe(|| text.clone())).is_err());
        assert_eq!(owners.replace(1), u32::MAX);
    }
}
