//! A vector of values whose layout native code knows, and whose first item is as cheap to delete as its last.

use std::mem::offset_of;
use std::ops::{Deref, DerefMut};
use std::ptr::{self, NonNull};

use super::{Value, heap};

#[repr(C)]
pub(crate) struct List {
    first: NonNull<Value>,
    length: usize,
    /// Counted from `first`.
    capacity: usize,
    /// Unused places before `first`.
    front: usize,
}

impl List {
    pub(crate) const FIRST: usize = offset_of!(Self, first);
    pub(crate) const LENGTH: usize = offset_of!(Self, length);
    pub(crate) const CAPACITY: usize = offset_of!(Self, capacity);
    pub(crate) const FRONT: usize = offset_of!(Self, front);

    fn with_capacity(capacity: usize) -> Self {
        if capacity == 0 {
            return Self::default();
        }
        Self { first: heap::allocate(capacity * size_of::<Value>()).cast(), length: 0, capacity, front: 0 }
    }

    /// For native code, which reserves the places of its calls on a thread's stack, and fills them only as it is left.
    ///
    /// # Safety
    /// The length is within the capacity, and no place up to it is read before it is filled.
    #[inline]
    pub(crate) unsafe fn set_length(&mut self, length: usize) {
        debug_assert!(length <= self.capacity);
        self.length = length;
    }

    /// Whether `count` more items fit without allocating.
    #[inline]
    pub(crate) fn has_room(&self, count: usize) -> bool {
        self.capacity - self.length >= count
    }

    /// Moves the items to an allocation with room for as many again, and at least `count` more.
    #[cold]
    pub(crate) fn grow(&mut self, count: usize) {
        let mut grown = Self::with_capacity(self.length + self.length.max(count).max(8));
        // SAFETY: `grown` has room for all items, which the old allocation then forgets.
        unsafe { ptr::copy_nonoverlapping(self.first.as_ptr(), grown.first.as_ptr(), self.length) };
        grown.length = std::mem::take(&mut self.length);
        *self = grown;
    }

    #[inline]
    pub(crate) fn push(&mut self, value: Value) {
        if !self.has_room(1) {
            self.grow(1);
        }
        // SAFETY: there is room after the last item.
        unsafe { self.first.add(self.length).write(value) };
        self.length += 1;
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Value> {
        self.length = self.length.checked_sub(1)?;
        // SAFETY: this was the last item, which the list has just forgotten.
        Some(unsafe { self.first.add(self.length).read() })
    }

    /// Returns how many items had to move.
    pub(crate) fn insert(&mut self, index: usize, value: Value) -> usize {
        assert!(index <= self.length);
        let after = self.length - index;
        let moves_front = index < after && self.front > 0;
        if !moves_front && !self.has_room(1) {
            self.grow(1);
        }
        // SAFETY: there is a free place at the end that the items move towards, and `value` fills the gap.
        unsafe {
            if moves_front {
                self.first = self.first.sub(1);
                (self.front, self.capacity) = (self.front - 1, self.capacity + 1);
                self.first.copy_from(self.first.add(1), index);
            } else {
                self.first.add(index).copy_to(self.first.add(index + 1), after);
            }
            self.first.add(index).write(value);
        }
        self.length += 1;
        if moves_front { index } else { after }
    }

    /// Returns how many items had to move.
    pub(crate) fn remove(&mut self, index: usize) -> usize {
        let removed = std::mem::take(&mut self[index]);
        self.length -= 1;
        let after = self.length - index;
        // SAFETY: the items on one side close the gap, which holds only a number.
        unsafe {
            if after <= index {
                self.first.add(index).copy_from(self.first.add(index + 1), after);
            } else {
                self.first.copy_to(self.first.add(1), index);
                self.first = self.first.add(1);
                (self.front, self.capacity) = (self.front + 1, self.capacity - 1);
            }
        }
        drop(removed);
        after.min(index)
    }

    /// Keeps the capacity.
    pub(crate) fn clear(&mut self) {
        let items = ptr::from_mut::<[Value]>(self);
        self.length = 0;
        // SAFETY: the list has forgotten these items, and `front` places of its allocation precede `first`.
        unsafe {
            items.drop_in_place();
            self.first = self.first.sub(self.front);
        }
        self.capacity += std::mem::take(&mut self.front);
    }
}

impl Default for List {
    fn default() -> Self {
        Self { first: NonNull::dangling(), length: 0, capacity: 0, front: 0 }
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        // SAFETY: the first `length` places hold items.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.length) }
    }
}

impl DerefMut for List {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.first.as_ptr(), self.length) }
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        let items = items.into_iter();
        let mut list = Self::with_capacity(items.size_hint().0);
        items.for_each(|item| list.push(item));
        list
    }
}

impl Clone for List {
    fn clone(&self) -> Self {
        self.iter().cloned().collect()
    }
}

impl Drop for List {
    fn drop(&mut self) {
        self.clear();
        if self.capacity > 0 {
            // SAFETY: once cleared, `first` and `capacity` are those of the allocation.
            unsafe { heap::free(self.first.cast(), self.capacity * size_of::<Value>()) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::text::Room;

    #[test]
    fn behaves_as_a_vector_and_gives_its_memory_back() {
        let before = heap::held();
        let mut random = fastrand::Rng::with_seed(1);
        let (mut list, mut model) = (List::default(), Vec::new());
        for unit in 0..3000 {
            let index = random.usize(..=model.len());
            if unit % 1000 == 999 {
                list.clear();
                model.clear();
            } else if index < model.len() && random.usize(..5) < 2 {
                list.remove(index);
                model.remove(index);
            } else {
                list.insert(index, Value::joined(&[unit], &[], Room::default()));
                model.insert(index, unit);
            }
            assert!(list.iter().map(|item| item.letters().unwrap()[0]).eq(model.iter().copied()));
        }
        drop(list);
        assert_eq!(heap::held(), before);
    }
}
