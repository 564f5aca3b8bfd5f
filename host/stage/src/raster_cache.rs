//! Drawings that are kept for later.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::decode::{Detail, Drawing};
use crate::limits::LIMITS;

/// The bytes on every [`SharedRasterCache`] in the process.
static SHARED_BYTES: AtomicU64 = AtomicU64::new(0);

/// Drawings by costume id and detail. It is emptied whenever it is full.
#[derive(Default)]
pub(crate) struct RasterCache {
    drawings: BTreeMap<(usize, Detail), Drawing>,
    bytes: u64,
}

impl RasterCache {
    pub(crate) fn get(&self, id: usize, detail: Detail) -> Option<&Drawing> {
        self.drawings.get(&(id, detail))
    }

    pub(crate) fn put(&mut self, id: usize, detail: Detail, drawing: Drawing, capacity: u64) {
        let bytes = drawing.raster.bytes();
        if self.bytes + bytes > capacity {
            *self = Self::default();
        }
        if self.drawings.insert((id, detail), drawing).is_none() {
            self.bytes += bytes;
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }
}

/// A program's, for all its runs. It gets the room that other programs leave, which changes only how long runs take.
#[derive(Default)]
pub(crate) struct SharedRasterCache(Mutex<RasterCache>);

impl SharedRasterCache {
    pub(crate) fn get(&self, id: usize, detail: Detail) -> Option<Drawing> {
        self.lock().get(id, detail).cloned()
    }

    pub(crate) fn put(&self, id: usize, detail: Detail, drawing: Drawing) {
        let mut cache = self.lock();
        let before = cache.bytes();
        let elsewhere = SHARED_BYTES.load(Ordering::Relaxed) - before;
        let capacity = LIMITS.shared_bytes.saturating_sub(elsewhere).max(LIMITS.side_by_side_bytes);
        if drawing.raster.bytes() <= capacity {
            cache.put(id, detail, drawing, capacity);
            SHARED_BYTES.fetch_add(cache.bytes(), Ordering::Relaxed);
            SHARED_BYTES.fetch_sub(before, Ordering::Relaxed);
        }
    }

    fn lock(&self) -> MutexGuard<'_, RasterCache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for SharedRasterCache {
    fn drop(&mut self) {
        SHARED_BYTES.fetch_sub(self.lock().bytes(), Ordering::Relaxed);
    }
}
