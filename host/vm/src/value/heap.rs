//! Allocation for texts and lists, with a count of the bytes that this thread holds.
//!
//! Values never leave the thread of their run, so a run's share is the count less what it was at the start.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
    /// By size in [`GRAIN`]s. Short texts come and go so often that the allocator would take most of their time.
    static SPARES: [Spares; 32] = const { [const { Spares { first: Cell::new(None), count: Cell::new(0) } }; 32] };
    /// The latest size given to [`trim_on_growth_to`], in whole [`TRIM_BYTES`].
    static MARK: Cell<u64> = const { Cell::new(0) };
}

/// Allocators take a word more than they are asked for, in multiples of this.
const GRAIN: usize = 16;
const WORD: usize = 8;
const MAX_SPARES: usize = 64;
const TRIM_BYTES: u64 = 16 << 20;

/// Freed blocks of one size. Each starts with the address of the next.
struct Spares {
    first: Cell<Option<NonNull<u8>>>,
    count: Cell<usize>,
}

impl Spares {
    #[inline]
    fn take(&self) -> Option<NonNull<u8>> {
        let block = self.first.get()?;
        // SAFETY: `keep` wrote the next address there.
        self.first.set(unsafe { block.cast().read() });
        self.count.set(self.count.get() - 1);
        Some(block)
    }

    /// # Safety
    /// `block` is an unused allocation of this size.
    #[inline]
    unsafe fn keep(&self, block: NonNull<u8>) {
        // SAFETY: every block is aligned for an address, and has room for one.
        unsafe { block.cast().write(self.first.replace(Some(block))) };
        self.count.set(self.count.get() + 1);
    }
}

#[inline]
pub(crate) fn held() -> u64 {
    HELD.get()
}

#[inline]
fn grains_for(bytes: usize) -> usize {
    (bytes + WORD).div_ceil(GRAIN)
}

fn layout(grains: usize) -> Layout {
    Layout::from_size_align(grains * GRAIN - WORD, WORD).expect("the memory limit bounds every size")
}

#[inline]
pub(super) fn allocate(bytes: usize) -> NonNull<u8> {
    let grains = grains_for(bytes);
    HELD.set(held() + (grains * GRAIN) as u64);
    SPARES.with(|spares| spares.get(grains)?.take()).unwrap_or_else(|| {
        // SAFETY: the layout is never empty.
        NonNull::new(unsafe { alloc::alloc(layout(grains)) })
            .unwrap_or_else(|| alloc::handle_alloc_error(layout(grains)))
    })
}

/// # Safety
/// `memory` came from [`allocate`] on this thread with this size, and is not used again.
#[inline]
pub(super) unsafe fn free(memory: NonNull<u8>, bytes: usize) {
    let grains = grains_for(bytes);
    HELD.set(held() - (grains * GRAIN) as u64);
    // SAFETY: the caller's promise.
    SPARES.with(|spares| unsafe {
        match spares.get(grains).filter(|spares| spares.count.get() < MAX_SPARES) {
            Some(spares) => spares.keep(memory),
            None => alloc::dealloc(memory.as_ptr(), layout(grains)),
        }
    });
}

/// After a run, since its thread may end.
pub(crate) fn free_spares() {
    SPARES.with(|sizes| {
        for (grains, spares) in sizes.iter().enumerate() {
            while let Some(block) = spares.take() {
                // SAFETY: it was allocated with this layout, and nothing refers to it.
                unsafe { alloc::dealloc(block.as_ptr(), layout(grains)) };
            }
        }
    });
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
