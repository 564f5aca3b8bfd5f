//! Allocation for texts and lists, with a count of the bytes that this thread holds.
//!
//! Values never leave the thread of their run, so a run's share is the count less what it was at the start.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
}

#[inline]
pub(crate) fn held() -> u64 {
    HELD.get()
}

fn layout(bytes: usize) -> Layout {
    Layout::array::<u64>(bytes.div_ceil(8).max(1)).expect("the memory limit bounds every size")
}

pub(super) fn allocate(bytes: usize) -> NonNull<u8> {
    HELD.set(held() + bytes as u64);
    // SAFETY: the layout is never empty.
    NonNull::new(unsafe { alloc::alloc(layout(bytes)) }).unwrap_or_else(|| alloc::handle_alloc_error(layout(bytes)))
}

/// # Safety
/// `memory` came from [`allocate`] on this thread with this size, and is not used again.
pub(super) unsafe fn free(memory: NonNull<u8>, bytes: usize) {
    HELD.set(held() - bytes as u64);
    // SAFETY: the caller's promise.
    unsafe { alloc::dealloc(memory.as_ptr(), layout(bytes)) };
}
