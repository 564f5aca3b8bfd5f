//! The binary's allocator, which ends a worker that passes its cap. It works alike on every system.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use crate::protocol::OUT_OF_MEMORY;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A thread adds to [`HELD`] only in steps of at least this, so that threads don't wait for one another.
const BATCH_BYTES: i64 = 32 << 10;
const NO_CAP: i64 = i64::MAX;

static HELD: AtomicI64 = AtomicI64::new(0);
static PEAK: AtomicI64 = AtomicI64::new(0);
static CAP: AtomicI64 = AtomicI64::new(NO_CAP);

thread_local! {
    static NOT_YET_ADDED: Cell<i64> = const { Cell::new(0) };
}

/// From now on the process may hold this much more than it does.
pub(super) fn allow(bytes: u64) {
    CAP.store(HELD.load(Relaxed).saturating_add_unsigned(bytes).min(NO_CAP - 1), Relaxed);
}

/// Does `work` under a cap of its own, if there is one. Returns the most that it held.
pub(super) fn measured(bytes: Option<u64>, work: impl FnOnce()) -> u64 {
    let (cap, before) = (CAP.load(Relaxed), HELD.load(Relaxed));
    PEAK.store(before, Relaxed);
    bytes.inspect(|bytes| allow(*bytes));
    work();
    if bytes.is_some() {
        CAP.store(cap.saturating_add(HELD.load(Relaxed) - before), Relaxed);
    }
    (PEAK.load(Relaxed) - before) as u64
}

/// glibc gives each thread a heap, which reserves 64 MiB of address space and keeps what that thread has freed. Real
/// memory would then depend on the number of threads, and `ulimit -v` would be passed by doing nothing.
pub(crate) fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a number, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
}

#[inline]
fn count(bytes: i64) {
    let batch = NOT_YET_ADDED.get().saturating_add(bytes);
    if batch.abs() < BATCH_BYTES { NOT_YET_ADDED.set(batch) } else { add(batch) }
}

#[cold]
fn add(batch: i64) {
    NOT_YET_ADDED.set(0);
    let held = HELD.fetch_add(batch, Relaxed).saturating_add(batch);
    PEAK.fetch_max(held, Relaxed);
    if held > CAP.load(Relaxed) {
        end_if_capped();
    }
}

/// Returning no memory would not do: some callers take that for damage in the file that they are reading.
#[cold]
fn end_if_capped() {
    if CAP.load(Relaxed) != NO_CAP {
        std::process::exit(OUT_OF_MEMORY);
    }
}

#[inline]
fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        end_if_capped();
    }
    memory
}

struct Counting;

// SAFETY: every call is passed on to `System` as it is, and the counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64);
        // SAFETY: the caller's promise.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64);
        // SAFETY: the caller's promise.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as i64 - layout.size() as i64);
        // SAFETY: the caller's promise.
        checked(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) };
        count(-(layout.size() as i64));
    }
}
