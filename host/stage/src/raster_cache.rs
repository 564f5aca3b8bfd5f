//! Drawings that are kept for later.

use std::collections::BTreeMap;

use crate::decode::{Detail, Drawing};
use crate::limits::LIMITS;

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

    pub(crate) fn put(&mut self, id: usize, detail: Detail, drawing: Drawing) {
        let bytes = drawing.raster.bytes();
        if self.bytes + bytes > LIMITS.run_bytes {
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
