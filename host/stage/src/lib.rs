//! Where sprites are and what they touch, the pen's canvas, and pictures of the stage.
//!
//! Scratch's renderer answers questions about pixels in two ways, and so does this crate. It *probes* a costume at
//! whole stage coordinates to decide what touches what, and it *paints* one at the centres of the stage's pixels.

mod area;
mod bubble;
mod canvas;
mod canvas_tiles;
mod color_search;
mod costume_store;
mod decode;
mod effects;
mod figure;
mod font;
mod hsv;
mod ink_map;
mod limits;
mod look;
mod outline;
mod picture;
mod pixel;
mod points;
mod pose;
mod raster;
mod raster_cache;
mod run_costumes;
mod stroke;
#[cfg(test)]
mod tests;
mod touch_cache;
mod touching;

pub use area::Bounds;
pub use bubble::SayingKind;
pub use canvas::PenLine;
pub use costume_store::CostumeStore;
pub use hsv::Hsv;
pub use look::{Effect, Look};
pub use picture::Pixels;

use std::sync::atomic::AtomicBool;

use canvas::Canvas;
use pose::Pose;
use run_costumes::RunCostumes;
use touch_cache::TouchCache;

/// What a block charges once it has seen the interrupt flag. A caller that looks at the flag at least this often sees
/// it too.
pub const INTERRUPT_STEPS: u64 = 1 << 18;

const WIDTH: u32 = 480;
const HEIGHT: u32 = 360;
/// The coordinates of the top right corner.
const CORNER: [f64; 2] = [240.0, 180.0];
/// How much of a sprite has to stay on the stage, unless the sprite is small.
const FENCE_MARGIN: f64 = 15.0;
/// How much further a sprite may reach once its position and its frame are rounded.
const ROUNDING: f64 = 2.0;
/// The steps that it takes to work out a [`Pose`].
const POSE_STEPS: u64 = 12;

/// The geometry and pixels of one run.
pub struct Stage<'w> {
    costumes: RunCostumes<'w>,
    canvas: Canvas,
    touch_cache: TouchCache,
    /// Those near enough to matter to the question being answered. Kept for its capacity.
    neighbours: Vec<Look>,
    /// The backdrop as it was last painted, since the pictures of one run seldom differ in that.
    painted_backdrop: Option<(Look, raster::Raster)>,
}

impl<'w> Stage<'w> {
    /// Without `wants_picture`, the pen paints nothing that the project can't sense.
    pub fn new(store: &'w CostumeStore, wants_picture: bool, interrupt: Option<&'w AtomicBool>) -> Self {
        let canvas = Canvas::new(wants_picture || store.senses_colors());
        Self {
            costumes: RunCostumes::new(store, interrupt),
            canvas,
            touch_cache: TouchCache::default(),
            neighbours: Vec::new(),
            painted_backdrop: None,
        }
    }

    /// The width and height of the costume at 100%.
    pub fn costume_size(&mut self, look: &Look) -> [f64; 2] {
        self.costumes.shape(look).size
    }

    /// Where a sprite that is sent `to` a place ends up.
    #[inline]
    pub fn fence(&mut self, look: &Look, to: [f64; 2]) -> [f64; 2] {
        let slack = FENCE_MARGIN + 1.0 + self.costumes.shape(look).gap * look.scale();
        if to[0].abs() + slack <= CORNER[0] && to[1].abs() + slack <= CORNER[1] {
            return to;
        }
        self.fence_near_edge(look, to)
    }

    fn fence_near_edge(&mut self, look: &Look, to: [f64; 2]) -> [f64; 2] {
        let Bounds { left, right, top, bottom } = self.pose(look).frame();
        let (width, height) = (right - left, top - bottom);
        // At a place that is not finite Scratch's margin is NaN, which lifts the fence on both axes.
        if width.is_nan() || height.is_nan() {
            return to;
        }
        let margin = FENCE_MARGIN.min((width.min(height) / 2.0).floor());
        let from = look.position();
        let fence = |axis: usize, low: f64, high: f64| {
            let (edge, shift) = (CORNER[axis] - margin, to[axis] - from[axis]);
            if high + shift < -edge {
                (from[axis] - (edge + high)).ceil()
            } else if low + shift > edge {
                (from[axis] + (edge - low)).floor()
            } else {
                to[axis]
            }
        };
        [fence(0, left, right), fence(1, bottom, top)]
    }

    /// [`Self::bounds`], unless they are surely clear of the stage's edges.
    #[inline]
    pub fn bounds_near_edge(&mut self, look: &Look) -> Option<Bounds> {
        let reach = self.reach(look);
        let is_clear = look.x.abs() + reach < CORNER[0] && look.y.abs() + reach < CORNER[1];
        if look.visible {
            self.costumes.refine(look, look.size);
        }
        (!is_clear).then(|| self.bounds(look))
    }

    /// The box around the opaque pixels' centres, or around the whole costume if it is hidden or blank.
    pub fn bounds(&mut self, look: &Look) -> Bounds {
        if let Some(bounds) = self.costumes.last_bounds(look) {
            return bounds;
        }
        let pose = self.pose(look);
        let outline = if look.visible { self.costumes.outline(look) } else { &[] };
        let bounds = Bounds::around(outline.iter().map(|&point| pose.place(point))).unwrap_or_else(|| pose.frame());
        self.costumes.note_bounds(look, bounds);
        bounds
    }

    pub fn draw_line(&mut self, line: PenLine) {
        self.canvas.draw_line(line, &mut self.costumes);
    }

    /// Lists the line that was just drawn as more of the one from `start`. The picture stays the same.
    pub fn join_last_line(&mut self, start: [f64; 2]) {
        self.canvas.join_last_line(start);
    }

    pub fn stamp(&mut self, look: &Look) {
        self.canvas.stamp(look, &mut self.costumes);
    }

    pub fn erase_all(&mut self) {
        self.canvas.erase();
    }

    /// The lines drawn since the last `erase all`, up to a limit.
    pub fn pen_lines(&mut self) -> Vec<PenLine> {
        self.costumes.steps += 2 * self.canvas.lines().len() as u64;
        self.canvas.lines().to_vec()
    }

    /// The same without a copy.
    pub fn drawn_lines(&self) -> &[PenLine] {
        self.canvas.lines()
    }

    /// Changes whenever the pen draws or erases.
    pub fn pen_changes(&self) -> u64 {
        self.canvas.changes()
    }

    /// The targets and costumes for whose picture this run has used the placeholder.
    pub fn replaced_costumes(&self) -> impl Iterator<Item = (usize, usize)> {
        self.costumes.replaced.iter().copied()
    }

    /// For work of the caller's that is paid for with the stage's.
    pub fn add_steps(&mut self, steps: u64) {
        self.costumes.steps += steps;
    }

    /// Ends a block, and returns its work. That depends on this run alone, whatever other runs have left in caches.
    #[inline]
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.costumes.steps)
    }

    /// The steps of this run that were for decoding pictures, which only the first run really does.
    pub fn decoding_steps(&self) -> u64 {
        self.costumes.decoding_steps
    }

    pub fn held_bytes(&self) -> u64 {
        self.costumes.held_bytes() + self.canvas.held_bytes()
    }

    fn pose(&mut self, look: &Look) -> Pose {
        self.costumes.steps += POSE_STEPS;
        Pose::new(look, self.costumes.shape(look))
    }
}
