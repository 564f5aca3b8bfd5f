//! Allocation for texts and lists, with a count of the bytes that this thread holds.
//!
//! Values never leave the thread of their run, so a run's share is the count less what it was at the start.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
    /// The latest size given to [`trim_on_growth_to`], in whole [`TRIM_BYTES`].
    static MARK: Cell<u64> = const { Cell::new(0) };
}

const TRIM_BYTES: u64 = 16 << 20;

#[inline]
pub(crate) fn held() -> u64 {
    HELD.get()
}

fn layout(bytes: usize) -> Layout {
    Layout::array::<u64>(bytes.div_ceil(8).max(1)).expect("the memory limit bounds every size")
}

/// What an allocator takes for a request: a word more, in multiples of two words.
fn footprint(bytes: usize) -> u64 {
    (bytes as u64 + 8).next_multiple_of(16)
}

pub(super) fn allocate(bytes: usize) -> NonNull<u8> {
    HELD.set(held() + footprint(bytes));
    // SAFETY: the layout is never empty.
    NonNull::new(unsafe { alloc::alloc(layout(bytes)) }).unwrap_or_else(|| alloc::handle_alloc_error(layout(bytes)))
}

/// # Safety
/// `memory` came from [`allocate`] on this thread with this size, and is not used again.
pub(super) unsafe fn free(memory: NonNull<u8>, bytes: usize) {
    HELD.set(held() - footprint(bytes));
    // SAFETY: the caller's promise.
    unsafe { alloc::dealloc(memory.as_ptr(), layout(bytes)) };
}

/// glibc keeps what a thread has freed for that thread, so big runs that take turns on different threads would add up.
/// A run that grows therefore has the idle memory of all threads returned to the system.
pub(crate) fn trim_on_growth_to(bytes: u64) {
    let mark = bytes / TRIM_BYTES;
    if MARK.replace(mark) < mark {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it has no preconditions, and touches only memory that is free.
        unsafe {
            libc::malloc_trim(0)
        };
    }
}
