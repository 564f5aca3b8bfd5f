//! The costumes that one run has used. It pays for each as if no other run had come before.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::area::Bounds;
use super::art::{self, Detail, Shape};
use super::effects::Warp;
use super::figure::Figure;
use super::limits::LIMITS;
use super::look::Look;
use super::raster::Raster;
use super::shelf::Shelf;
use super::turn::Turn;
use super::wardrobe::{Terms, Unfinished, Wardrobe};
use super::{POSE_STEPS, outline};
use crate::budget::STEPS_AT_A_TIME;

pub(super) struct Rack<'w> {
    wardrobe: &'w Wardrobe,
    interrupt: Option<&'w AtomicBool>,
    /// By hanger; empty until a costume is needed.
    worn: Vec<Option<Worn<'w>>>,
    drawings: Shelf,
    /// Counts the times that a costume's probes have become finer.
    refinements: u64,
    /// The work done by any part of the stage since it was last collected.
    pub steps: u64,
    /// The pixels fetched since then, for which the run has not yet paid.
    unpaid_bytes: u64,
    turn: Option<Turn>,
    pub big_costumes: BigCostumes,
    /// The targets and costumes that have a picture for which the placeholder stood in.
    pub replaced: BTreeSet<(usize, usize)>,
}

/// Those that need a [`Turn`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BigCostumes {
    Welcome,
    Unwelcome,
    /// Unwelcome, and one has been asked for.
    Refused,
}

struct Worn<'w> {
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

impl<'w> Rack<'w> {
    pub(super) fn new(wardrobe: &'w Wardrobe, interrupt: Option<&'w AtomicBool>) -> Self {
        Self {
            wardrobe,
            interrupt,
            worn: Vec::new(),
            drawings: Shelf::default(),
            refinements: 0,
            steps: 0,
            unpaid_bytes: 0,
            turn: None,
            big_costumes: BigCostumes::Welcome,
            replaced: BTreeSet::new(),
        }
    }

    /// Ends a block, and returns its steps.
    #[inline]
    pub(super) fn settle(&mut self) -> u64 {
        (self.unpaid_bytes, self.turn) = (0, None);
        std::mem::take(&mut self.steps)
    }

    /// Whether this block has done so much work that it gets no further costumes.
    pub(super) fn is_overworked(&self) -> bool {
        self.steps > LIMITS.block_steps
    }

    /// If so, whatever the block answers is never acted on.
    pub(super) fn is_interrupted(&mut self) -> bool {
        let is_raised = self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_raised {
            // Paying for this makes the run look at the flag.
            self.steps += STEPS_AT_A_TIME;
        }
        is_raised
    }

    pub(super) fn held_bytes(&self) -> u64 {
        self.drawings.bytes()
    }

    pub(super) fn refinements(&self) -> u64 {
        self.refinements
    }

    #[inline]
    pub(super) fn shape(&mut self, look: &Look) -> &'w Shape {
        let hanger = self.wardrobe.hanger(look);
        match self.worn.get(hanger) {
            Some(Some(worn)) => worn.shape,
            _ => self.take_out(look),
        }
    }

    #[cold]
    fn take_out(&mut self, look: &Look) -> &'w Shape {
        let hanger = self.wardrobe.hanger(look);
        self.worn.resize_with(self.wardrobe.len(), || None);
        let Some((shape, steps)) = self.fetch(|wardrobe, terms| wardrobe.shape(hanger, terms)) else {
            self.note_replaced(look);
            return &Shape::PLACEHOLDER;
        };
        if shape.is_placeholder() {
            self.note_replaced(look);
        }
        self.steps += steps;
        let finest = shape.detail(self.wardrobe.opening_size(hanger).unwrap_or(0.0));
        self.worn[hanger] = Some(Worn { shape, finest, outline: None, last_bounds: None });
        shape
    }

    /// A costume of a text project is meant to be the placeholder.
    fn note_replaced(&mut self, look: &Look) {
        if self.wardrobe.names_a_file(self.wardrobe.hanger(look)) {
            self.replaced.insert((look.target, look.costume));
        }
    }

    /// `None` if this block has done enough work already, or the run is about to end.
    fn fetch<T>(&mut self, fetch: impl Fn(&'w Wardrobe, Terms) -> Result<T, Unfinished>) -> Option<T> {
        while self.big_costumes != BigCostumes::Refused && !self.is_overworked() && !self.is_interrupted() {
            let room = match self.turn {
                Some(_) => LIMITS.costume_bytes,
                None => LIMITS.side_by_side_bytes.saturating_sub(self.unpaid_bytes),
            };
            match fetch(self.wardrobe, Terms { room, interrupt: self.interrupt }) {
                Ok(fetched) => return Some(fetched),
                Err(Unfinished::Cramped) if self.big_costumes == BigCostumes::Welcome => {
                    self.turn = Turn::wait(self.interrupt);
                }
                Err(Unfinished::Cramped) => self.big_costumes = BigCostumes::Refused,
                Err(Unfinished::Interrupted) => {}
            }
        }
        None
    }

    /// Notes that the costume has been drawn at this size, and returns the detail at which it is probed from now on.
    pub(super) fn refine(&mut self, look: &Look, size: f64) -> Detail {
        let detail = self.shape(look).detail(size);
        let Some(worn) = &mut self.worn[self.wardrobe.hanger(look)] else {
            return detail;
        };
        if detail > worn.finest {
            worn.finest = detail;
            worn.last_bounds = None;
            self.refinements += 1;
        }
        worn.finest
    }

    pub(super) fn figure_to_probe(&mut self, look: &Look) -> Option<Figure> {
        let detail = self.refine(look, look.size);
        self.figure(look, detail)
    }

    pub(super) fn figure_to_paint(&mut self, look: &Look) -> Option<Figure> {
        let detail = self.shape(look).detail(look.size);
        self.figure(look, detail)
    }

    fn figure(&mut self, look: &Look, detail: Detail) -> Option<Figure> {
        self.steps += 3 * POSE_STEPS;
        Figure::new(look, self.shape(look), self.raster(look, detail))
    }

    fn raster(&mut self, look: &Look, detail: Detail) -> Arc<Raster> {
        let hanger = self.wardrobe.hanger(look);
        if let Some(drawing) = self.drawings.get(hanger, detail) {
            return Arc::clone(&drawing.raster);
        }
        let Some(drawing) = self.fetch(|wardrobe, terms| wardrobe.drawing(hanger, detail, terms)) else {
            self.note_replaced(look);
            return art::placeholder();
        };
        if drawing.is_placeholder {
            self.note_replaced(look);
        }
        self.steps += drawing.steps;
        self.unpaid_bytes += drawing.raster.bytes();
        let raster = Arc::clone(&drawing.raster);
        self.drawings.put(hanger, detail, drawing, LIMITS.run_bytes);
        raster
    }

    /// The bounds last noted for the costume, if they were for this very look.
    pub(super) fn last_bounds(&mut self, look: &Look) -> Option<Bounds> {
        self.steps += 3;
        let (last, bounds) = self.worn.get(self.wardrobe.hanger(look))?.as_ref()?.last_bounds.as_ref()?;
        (last == look).then_some(*bounds)
    }

    pub(super) fn note_bounds(&mut self, look: &Look, bounds: Bounds) {
        if let Some(worn) = &mut self.worn[self.wardrobe.hanger(look)] {
            worn.last_bounds = Some((*look, bounds));
        }
    }

    /// See [`outline::trace`].
    pub(super) fn outline(&mut self, look: &Look) -> &[[f64; 2]] {
        let (hanger, shape) = (self.wardrobe.hanger(look), self.shape(look));
        let (detail, warp) = (self.refine(look, look.size), Warp::new(look, shape.size));
        let known = self.worn[hanger].as_mut().and_then(|worn| worn.outline.take());
        let outline = known.filter(|known| known.detail == detail && known.warp == warp).unwrap_or_else(|| {
            let (corners, steps) = outline::trace(&self.raster(look, detail), shape, warp);
            self.steps += steps;
            Outline { detail, warp, corners }
        });
        self.steps += outline.corners.len() as u64;
        self.worn[hanger].as_mut().map_or(&[], |worn| &worn.outline.insert(outline).corners)
    }
}
