//! A run's array of values. It never moves, because native code keeps its address while it calls the interpreter.

use std::ops::{Deref, DerefMut};

use crate::value::Value;

/// With exactly this many slots, a 16-bit index needs no bounds check.
pub(super) const PADDED_SLOTS: usize = 1 << 16;

/// Its capacity is reserved at the start, and nothing can add more values than fit.
pub(crate) struct Slots(Vec<Value>);

impl Slots {
    pub(super) fn new(values: impl ExactSizeIterator<Item = Value>) -> Self {
        let mut slots = Vec::with_capacity(values.len().max(PADDED_SLOTS));
        slots.extend(values);
        Self(slots)
    }

    /// Adds unused slots until there are [`PADDED_SLOTS`].
    pub(super) fn pad(&mut self) {
        self.0.resize(self.0.len().max(PADDED_SLOTS), Value::ZERO);
    }

    /// Unlike a slice's pointer, this one stays valid while the slots are borrowed again.
    pub(crate) fn as_mut_ptr(&mut self) -> *mut Value {
        self.0.as_mut_ptr()
    }
}

impl Deref for Slots {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl DerefMut for Slots {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        &mut self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_neither_moves_nor_drops_a_value() {
        for count in [1, PADDED_SLOTS + 1] {
            let mut slots = Slots::new((0..count).map(Value::count));
            let before = slots.as_ptr();
            slots.pad();
            assert_eq!((slots.as_ptr(), slots.len()), (before, count.max(PADDED_SLOTS)));
        }
    }
}
