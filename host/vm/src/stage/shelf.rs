//! Drawings that are kept for later.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::art::{Detail, Drawing};
use super::limits::LIMITS;

/// The bytes on every [`SharedShelf`] in the process.
static SHARED_BYTES: AtomicU64 = AtomicU64::new(0);

/// Drawings by hanger and detail. It is emptied whenever it is full.
#[derive(Default)]
pub(super) struct Shelf {
    drawings: BTreeMap<(usize, Detail), Drawing>,
    bytes: u64,
}

impl Shelf {
    pub(super) fn get(&self, hanger: usize, detail: Detail) -> Option<&Drawing> {
        self.drawings.get(&(hanger, detail))
    }

    pub(super) fn put(&mut self, hanger: usize, detail: Detail, drawing: Drawing, capacity: u64) {
        let bytes = drawing.raster.bytes();
        if self.bytes + bytes > capacity {
            *self = Self::default();
        }
        if self.drawings.insert((hanger, detail), drawing).is_none() {
            self.bytes += bytes;
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }
}

/// A program's, for all its runs. It gets the room that other programs leave, which changes only how long runs take.
#[derive(Default)]
pub(super) struct SharedShelf(Mutex<Shelf>);

impl SharedShelf {
    pub(super) fn get(&self, hanger: usize, detail: Detail) -> Option<Drawing> {
        self.lock().get(hanger, detail).cloned()
    }

    pub(super) fn put(&self, hanger: usize, detail: Detail, drawing: Drawing) {
        let mut shelf = self.lock();
        let before = shelf.bytes();
        let elsewhere = SHARED_BYTES.load(Ordering::Relaxed) - before;
        let capacity = LIMITS.shared_bytes.saturating_sub(elsewhere).max(LIMITS.side_by_side_bytes);
        if drawing.raster.bytes() <= capacity {
            shelf.put(hanger, detail, drawing, capacity);
            SHARED_BYTES.fetch_add(shelf.bytes(), Ordering::Relaxed);
            SHARED_BYTES.fetch_sub(before, Ordering::Relaxed);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for SharedShelf {
    fn drop(&mut self) {
        SHARED_BYTES.fetch_sub(self.lock().bytes(), Ordering::Relaxed);
    }
}
