//! The costumes that one run has used. It pays for each as if no other run had come before.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::area::Bounds;
use crate::costume_store::CostumeStore;
use crate::decode::{self, Detail, Shape};
use crate::effects::Warp;
use crate::figure::Figure;
use crate::limits::LIMITS;
use crate::look::Look;
use crate::raster::Raster;
use crate::raster_cache::RasterCache;
use crate::{INTERRUPT_STEPS, POSE_STEPS, outline};

pub(crate) struct RunCostumes<'w> {
    store: &'w CostumeStore,
    interrupt: Option<&'w AtomicBool>,
    /// By costume id; empty until a costume is needed.
    loaded: Vec<Option<LoadedCostume<'w>>>,
    drawings: RasterCache,
    /// Counts the times that a costume's probes have become finer.
    refinements: u64,
    /// The work done by any part of the stage since it was last collected.
    pub steps: u64,
    /// Those of all steps so far that were for work that the store keeps for later runs.
    pub(crate) decoding_steps: u64,

    /// The targets and costumes that have a picture for which the placeholder stood in.
    pub replaced: BTreeSet<(usize, usize)>,
}

struct LoadedCostume<'w> {
    shape: &'w Shape,
    /// Scratch probes the finest drawing that it has made of a costume so far.
    finest: Detail,
    outline: Option<Outline>,
    last_bounds: Option<(Look, Bounds)>,
}

struct Outline {
    detail: Detail,
    warp: Option<Warp>,
    corners: Vec<[f64; 2]>,
}

impl<'w> RunCostumes<'w> {
    pub(crate) fn new(store: &'w CostumeStore, interrupt: Option<&'w AtomicBool>) -> Self {
        Self {
            store,
            interrupt,
            loaded: Vec::new(),
            drawings: RasterCache::default(),
            refinements: 0,
            steps: 0,
            decoding_steps: 0,

            replaced: BTreeSet::new(),
        }
    }

    /// Whether this block has done so much work that it gets no further costumes.
    pub(crate) fn is_overworked(&self) -> bool {
        self.steps > LIMITS.block_steps
    }

    /// If so, whatever the block answers is never acted on.
    pub(crate) fn is_interrupted(&mut self) -> bool {
        let is_raised = self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_raised {
            // Paying for this makes the run look at the flag.
            self.steps += INTERRUPT_STEPS;
        }
        is_raised
    }

    fn add_decoding(&mut self, steps: u64) {
        self.steps += steps;
        self.decoding_steps += steps;
    }

    pub(crate) fn held_bytes(&self) -> u64 {
        self.drawings.bytes()
    }

    pub(crate) fn refinements(&self) -> u64 {
        self.refinements
    }

    #[inline]
    pub(crate) fn shape(&mut self, look: &Look) -> &'w Shape {
        let id = self.store.costume_id(look);
        match self.loaded.get(id) {
            Some(Some(loaded)) => loaded.shape,
            _ => self.load(look),
        }
    }

    #[cold]
    fn load(&mut self, look: &Look) -> &'w Shape {
        let id = self.store.costume_id(look);
        self.loaded.resize_with(self.store.len(), || None);
        let Some((shape, steps)) = self.may_decode().then(|| self.store.shape(id)) else {
            self.note_replaced(look);
            return &Shape::PLACEHOLDER;
        };
        if shape.is_placeholder() {
            self.note_replaced(look);
        }
        self.add_decoding(*steps);
        let finest = shape.detail(self.store.opening_size(id).unwrap_or(0.0));
        self.loaded[id] = Some(LoadedCostume { shape, finest, outline: None, last_bounds: None });
        shape
    }

    /// A costume that names no file has lost nothing.
    fn note_replaced(&mut self, look: &Look) {
        if self.store.names_a_file(self.store.costume_id(look)) {
            self.replaced.insert((look.target, look.costume));
        }
    }

    /// It may not if this block has done enough work already, or the run is about to end.
    fn may_decode(&mut self) -> bool {
        !self.is_overworked() && !self.is_interrupted()
    }

    /// Notes that the costume has been drawn at this size, and returns the detail at which it is probed from now on.
    pub(crate) fn refine(&mut self, look: &Look, size: f64) -> Detail {
        let detail = self.shape(look).detail(size);
        let Some(loaded) = &mut self.loaded[self.store.costume_id(look)] else {
            return detail;
        };
        if detail > loaded.finest {
            loaded.finest = detail;
            loaded.last_bounds = None;
            self.refinements += 1;
        }
        loaded.finest
    }

    pub(crate) fn figure_to_probe(&mut self, look: &Look) -> Option<Figure> {
        let detail = self.refine(look, look.size);
        self.figure(look, detail)
    }

    pub(crate) fn figure_to_paint(&mut self, look: &Look) -> Option<Figure> {
        let detail = self.shape(look).detail(look.size);
        self.figure(look, detail)
    }

    fn figure(&mut self, look: &Look, detail: Detail) -> Option<Figure> {
        self.steps += 3 * POSE_STEPS;
        Figure::new(look, self.shape(look), self.raster(look, detail))
    }

    fn raster(&mut self, look: &Look, detail: Detail) -> Arc<Raster> {
        let id = self.store.costume_id(look);
        if let Some(drawing) = self.drawings.get(id, detail) {
            return Arc::clone(&drawing.raster);
        }
        let Some(drawing) = self.may_decode().then(|| self.store.drawing(id, detail)) else {
            self.note_replaced(look);
            return decode::placeholder();
        };
        if drawing.is_placeholder {
            self.note_replaced(look);
        }
        self.add_decoding(drawing.steps);

        let raster = Arc::clone(&drawing.raster);
        self.drawings.put(id, detail, drawing);
        raster
    }

    /// The bounds last noted for the costume, if they were for this very look.
    pub(crate) fn last_bounds(&mut self, look: &Look) -> Option<Bounds> {
        self.steps += 3;
        let (last, bounds) = self.loaded.get(self.store.costume_id(look))?.as_ref()?.last_bounds.as_ref()?;
        (last == look).then_some(*bounds)
    }

    pub(crate) fn note_bounds(&mut self, look: &Look, bounds: Bounds) {
        if let Some(loaded) = &mut self.loaded[self.store.costume_id(look)] {
            loaded.last_bounds = Some((*look, bounds));
        }
    }

    /// See [`outline::trace`].
    pub(crate) fn outline(&mut self, look: &Look) -> &[[f64; 2]] {
        let (id, shape) = (self.store.costume_id(look), self.shape(look));
        let (detail, warp) = (self.refine(look, look.size), Warp::new(look, shape.size));
        let known = self.loaded[id].as_mut().and_then(|loaded| loaded.outline.take());
        let outline = known.filter(|known| known.detail == detail && known.warp == warp).unwrap_or_else(|| {
            let (corners, steps) = outline::trace(&self.raster(look, detail), shape, warp);
            self.steps += steps;
            Outline { detail, warp, corners }
        });
        self.steps += outline.corners.len() as u64;
        self.loaded[id].as_mut().map_or(&[], |loaded| &loaded.outline.insert(outline).corners)
    }
}
