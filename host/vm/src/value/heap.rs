//! Allocation for texts and lists, with a count of the bytes that this thread holds.
//!
//! Values never leave the thread of their run, so a run's share is the count less what it was at the start.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

use super::text::assert_can_box;

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
    /// Indexed by size in [`GRAIN`]s. Without these, the allocator would take most of the time spent on short texts.
    static FREE_LISTS: [FreeList; 32] = const { [const { FreeList { first: Cell::new(None), count: Cell::new(0) } }; 32] };

}

/// Allocators take a word more than they are asked for, in multiples of this.
const GRAIN: usize = 16;
const WORD: usize = 8;
const MAX_FREE_BLOCKS: usize = 64;
/// A debug build allocates exact sizes and frees at once, so that a memory checker sees every bad access.
const USES_FREE_LISTS: bool = !cfg!(debug_assertions);

/// Freed blocks of one size. Each starts with the address of the next.
struct FreeList {
    first: Cell<Option<NonNull<u8>>>,
    count: Cell<usize>,
}

impl FreeList {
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

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes.max(WORD), WORD).expect("the memory limit bounds every size")
}

/// The size of every block in a free list.
fn block_bytes(grains: usize) -> usize {
    grains * GRAIN - WORD
}

#[inline(always)]
#[expect(clippy::inline_always, reason = "for a size that is known, it is a few instructions")]
pub(super) fn allocate(bytes: usize) -> NonNull<u8> {
    let grains = grains_for(bytes);
    HELD.set(held() + (grains * GRAIN) as u64);
    if USES_FREE_LISTS { reuse_or_allocate(grains) } else { allocate_new(bytes) }
}

/// # Safety
/// `memory` came from [`allocate`] on this thread with this size, and is not used again.
#[inline]
pub(super) unsafe fn free(memory: NonNull<u8>, bytes: usize) {
    let grains = grains_for(bytes);
    HELD.set(held() - (grains * GRAIN) as u64);
    // SAFETY: the caller's promise.
    unsafe {
        if USES_FREE_LISTS { keep_or_free(memory, grains) } else { alloc::dealloc(memory.as_ptr(), layout(bytes)) }
    }
}

#[inline(never)]
fn allocate_new(bytes: usize) -> NonNull<u8> {
    // SAFETY: the layout is never empty.
    let memory = unsafe { alloc::alloc(layout(bytes)) };
    assert_can_box(memory.addr());
    NonNull::new(memory).unwrap_or_else(|| alloc::handle_alloc_error(layout(bytes)))
}

#[inline]
fn reuse_or_allocate(grains: usize) -> NonNull<u8> {
    FREE_LISTS.with(|lists| lists.get(grains)?.take()).unwrap_or_else(|| allocate_new(block_bytes(grains)))
}

/// # Safety
/// `block` came from [`reuse_or_allocate`] with this size, and is not used again.
#[inline]
unsafe fn keep_or_free(block: NonNull<u8>, grains: usize) {
    // SAFETY: the caller's promise.
    FREE_LISTS.with(|lists| unsafe {
        match lists.get(grains).filter(|list| list.count.get() < MAX_FREE_BLOCKS) {
            Some(list) => list.keep(block),
            None => alloc::dealloc(block.as_ptr(), layout(block_bytes(grains))),
        }
    });
}

/// Called after each run, because nothing would free the blocks when the thread ends.
pub(crate) fn empty_free_lists() {
    FREE_LISTS.with(|lists| {
        for (grains, list) in lists.iter().enumerate() {
            while let Some(block) = list.take() {
                // SAFETY: it was allocated with this layout, and nothing refers to it.
                unsafe { alloc::dealloc(block.as_ptr(), layout(block_bytes(grains))) };
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_lists_keep_a_bounded_number_of_blocks_of_each_size() {
        let kept = || FREE_LISTS.with(|lists| lists.iter().map(|list| list.count.get()).sum::<usize>());
        empty_free_lists();
        let blocks: Vec<_> = (0..2 * MAX_FREE_BLOCKS).map(|_| reuse_or_allocate(3)).collect();
        // SAFETY: each block is given back once, with its size.
        unsafe {
            for block in &blocks {
                keep_or_free(*block, 3);
            }
            keep_or_free(reuse_or_allocate(100), 100);
            assert_eq!(kept(), MAX_FREE_BLOCKS);
            let (other, reused) = (reuse_or_allocate(4), reuse_or_allocate(3));
            assert_eq!((reused, kept()), (blocks[MAX_FREE_BLOCKS - 1], MAX_FREE_BLOCKS - 1));
            keep_or_free(other, 4);
            keep_or_free(reused, 3);
        }
        empty_free_lists();
        assert_eq!(kept(), 0);
    }
}
