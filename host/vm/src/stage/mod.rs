//! Where sprites are and what they touch, the pen's canvas, and pictures of the stage.
//!
//! Scratch's renderer answers questions about pixels in two ways, and so does this module. It *probes* a costume at
//! whole stage coordinates to decide what touches what, and it *paints* one at the centres of the stage's pixels.

mod area;
mod art;
mod bubble;
mod canvas;
mod effects;
mod errand;
mod figure;
mod font;
mod hsv;
mod limits;
mod look;
mod memo;
mod outline;
mod picture;
mod pixel;
mod pose;
mod rack;
mod raster;
mod shelf;
mod stroke;
#[cfg(test)]
mod tests;
mod touching;
mod turn;
mod wardrobe;

pub(crate) use area::Bounds;
pub(crate) use hsv::Hsv;
pub(crate) use look::{Effect, Look};
pub(crate) use wardrobe::Wardrobe;

use std::sync::atomic::AtomicBool;

use crate::PenLine;
use canvas::Canvas;
use memo::Memo;
use pose::Pose;
use rack::{BigCostumes, Rack};

const WIDTH: u32 = 480;
const HEIGHT: u32 = 360;
/// The coordinates of the top right corner.
const CORNER: [f64; 2] = [240.0, 180.0];
/// How much of a sprite has to stay on the stage, unless the sprite is small.
const FENCE_MARGIN: f64 = 15.0;
/// The steps that it takes to work out a [`Pose`].
const POSE_STEPS: u64 = 12;

/// The geometry and pixels of one run.
pub(crate) struct Stage<'w> {
    rack: Rack<'w>,
    canvas: Canvas,
    memo: Memo,
    /// Those near enough to matter to the question being answered. Kept for its capacity.
    neighbours: Vec<Look>,
}

impl<'w> Stage<'w> {
    /// Without `wants_picture`, the pen paints nothing that the project can't sense.
    pub(crate) fn new(wardrobe: &'w Wardrobe, wants_picture: bool, interrupt: Option<&'w AtomicBool>) -> Self {
        let canvas = Canvas::new(wants_picture || wardrobe.senses_colors());
        Self { rack: Rack::new(wardrobe, interrupt), canvas, memo: Memo::default(), neighbours: Vec::new() }
    }

    /// See [`crate::Limits::only_small_costumes`].
    pub(crate) fn only_small_costumes(mut self, only_small: bool) -> Self {
        self.rack.big_costumes = if only_small { BigCostumes::Unwelcome } else { BigCostumes::Welcome };
        self
    }

    /// If so, its answers have been about the placeholder, and the run must end.
    #[inline]
    pub(crate) fn has_refused_a_costume(&self) -> bool {
        self.rack.big_costumes == BigCostumes::Refused
    }

    /// The width and height of the costume at 100%.
    pub(crate) fn costume_size(&mut self, look: &Look) -> [f64; 2] {
        self.rack.shape(look).size
    }

    /// Where a sprite that is sent `to` a place ends up.
    #[inline]
    pub(crate) fn fence(&mut self, look: &Look, to: [f64; 2]) -> [f64; 2] {
        let slack = FENCE_MARGIN + 1.0 + self.rack.shape(look).gap * look.scale();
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

    /// The box around the opaque pixels' centres, or around the whole costume if it is hidden or blank.
    pub(crate) fn bounds(&mut self, look: &Look) -> Bounds {
        if let Some(bounds) = self.rack.last_bounds(look) {
            return bounds;
        }
        let pose = self.pose(look);
        let outline = if look.visible { self.rack.outline(look) } else { &[] };
        let bounds = Bounds::around(outline.iter().map(|&point| pose.place(point))).unwrap_or_else(|| pose.frame());
        self.rack.note_bounds(look, bounds);
        bounds
    }

    pub(crate) fn draw_line(&mut self, line: PenLine) {
        self.canvas.draw_line(line, &mut self.rack);
    }

    pub(crate) fn stamp(&mut self, look: &Look) {
        self.canvas.stamp(look, &mut self.rack);
    }

    pub(crate) fn erase_all(&mut self) {
        self.canvas.erase();
    }

    /// The lines drawn since the last `erase all`, up to a limit.
    pub(crate) fn pen_lines(&mut self) -> Vec<PenLine> {
        self.rack.steps += 2 * self.canvas.lines().len() as u64;
        self.canvas.lines().to_vec()
    }

    /// Changes whenever the pen draws or erases.
    pub(crate) fn pen_changes(&self) -> u64 {
        self.canvas.changes()
    }

    /// The targets and costumes for whose picture this run has used the placeholder.
    pub(crate) fn replaced_costumes(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rack.replaced.iter().copied()
    }

    /// Ends a block, and returns its work. That depends on this run alone, whatever other runs have left in caches.
    #[inline]
    pub(crate) fn take_steps(&mut self) -> u64 {
        self.rack.settle()
    }

    pub(crate) fn held_bytes(&self) -> u64 {
        self.rack.held_bytes() + self.canvas.held_bytes()
    }

    fn pose(&mut self, look: &Look) -> Pose {
        self.rack.steps += POSE_STEPS;
        Pose::new(look, self.rack.shape(look))
    }
}
