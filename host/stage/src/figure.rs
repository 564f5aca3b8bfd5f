//! A costume's pixels in their place on the stage.

use std::sync::Arc;

use crate::area::Area;
use crate::decode::{Medium, Shape};
use crate::effects::{Tint, Warp};
use crate::look::{Look, single};
use crate::pixel::{CLEAR, Pixel, PixelRange, over};
use crate::pose::{Inverse, Pose};
use crate::raster::Raster;

pub(crate) struct Figure {
    raster: Arc<Raster>,
    inverse: Inverse,
    warp: Option<Warp>,
    tint: Tint,
    /// Whether neighbouring pixels are mixed, as they are in an SVG that is turned, scaled or warped.
    smooth: bool,
    /// The part of the stage that its rectangle is on.
    on_stage: Option<Area>,
}

impl Figure {
    /// `None` if it has no extent.
    pub(crate) fn new(look: &Look, shape: &Shape, raster: Arc<Raster>) -> Option<Self> {
        let pose = Pose::new(look, shape);
        let warp = Warp::new(look, shape.size);
        let is_plain = warp.is_none() && (look.drawn_direction() / 90.0).fract() == 0.0;
        let smooth = shape.medium == Medium::Vector && !(is_plain && (single(look.size).abs() - 100.0).abs() < 1.0);
        let on_stage = pose.frame().on_stage();
        Some(Self { raster, inverse: pose.inverse()?, warp, tint: Tint::new(look), smooth, on_stage })
    }

    pub(crate) fn without_ghost(self) -> Self {
        Self { tint: self.tint.without_ghost(), ..self }
    }

    pub(crate) fn on_stage(&self) -> Option<Area> {
        self.on_stage
    }

    /// The same for figures that share their pixels.
    pub(crate) fn pixels_id(&self) -> *const Raster {
        Arc::as_ptr(&self.raster)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.raster.bytes()
    }

    /// The steps that it takes to look for ink at one point.
    pub(crate) fn ink_steps(&self) -> u64 {
        if self.warp.is_some() { 2 + Warp::STEPS } else { 2 }
    }

    /// The steps that it takes to find the colour at one point.
    pub(crate) fn color_steps(&self) -> u64 {
        self.ink_steps() + if self.tint == Tint::NONE { 1 } else { Tint::STEPS }
    }

    /// The middle of the spots of those points and of the pixels that they are the corners of, and how far they spread.
    #[inline]
    fn spots(&self, area: Area) -> ([f64; 2], [f64; 2]) {
        let size = [f64::from(area.width()) + 0.5, f64::from(area.height()) + 0.5];
        let middle = [f64::from(area.left) + size[0] / 2.0, f64::from(area.bottom) + size[1] / 2.0];
        (self.inverse.spot(middle), self.inverse.spread(size))
    }

    /// False only if it is clear all over the area, whether probed or painted.
    pub(crate) fn may_cover(&self, area: Area) -> bool {
        let (spot, spread) = self.spots(area);
        self.raster.patch(spot, spread).is_some_and(|patch| self.warp.is_some() || self.raster.may_have_ink(patch))
    }

    /// At least the colours that it has in the area, whether probed or painted.
    pub(crate) fn colors(&self, area: Area, steps: &mut u64) -> PixelRange {
        let (spot, spread) = self.spots(area);
        let patch = self.raster.patch(spot, spread);
        let Some(patch) = patch.filter(|patch| self.warp.is_none() && patch.pixels() < 32 * area.points() as u64)
        else {
            return PixelRange::ANY;
        };
        *steps += 25 + patch.pixels() / 6;
        let range = self.tint.apply_to_range(self.raster.range(patch));
        let is_within = (0..2).all(|axis| (spot[axis] - 0.5).abs() + spread[axis] < 0.4999);
        if is_within { range } else { PixelRange { least: CLEAR, ..range } }
    }

    #[inline]
    fn probed_spot(&self, point: [f64; 2]) -> [f64; 2] {
        let settle = |at: f64| if at.abs() < 1e-6 { 0.0 } else { single(at) };
        let [u, v] = self.inverse.spot(point);
        let spot = [settle(u), settle(v)];
        match &self.warp {
            Some(warp) if is_inside(spot) => warp.source(spot),
            _ => spot,
        }
    }

    #[inline]
    pub(crate) fn probe_ink(&self, point: [f64; 2]) -> bool {
        self.raster.probe_ink(self.probed_spot(point), self.smooth)
    }

    #[inline]
    pub(crate) fn probe_color(&self, point: [f64; 2]) -> Pixel {
        let spot = self.probed_spot(point);
        if spot.iter().all(|at| (0.0..=1.0).contains(at)) {
            self.tint.apply(self.raster.probe_color(spot))
        } else {
            CLEAR
        }
    }

    /// What it paints on the pixel with this bottom left corner, if its rectangle reaches there.
    #[inline]
    pub(crate) fn painted(&self, [x, y]: [f64; 2]) -> Option<Pixel> {
        // A pixel whose centre is exactly on an edge belongs to the figure on one side only.
        const NUDGE: f64 = 1e-4;
        let spot = self.inverse.spot([x + (0.5 + NUDGE), y + (0.5 - NUDGE)]);
        is_inside(spot).then(|| {
            let spot = self.warp.as_ref().map_or(spot, |warp| warp.source(spot));
            self.tint.apply(self.raster.sample(spot, self.smooth))
        })
    }

    /// Paints it on a picture of the whole stage, and returns the steps taken.
    pub(crate) fn paint(&self, picture: &mut Raster) -> u64 {
        let Some(area) = self.on_stage else {
            return 0;
        };
        let mut points = 0;
        area.pixels().any_tile(&mut |part| self.may_cover(part), &mut |tile| {
            points += tile.points() as u64;
            for y in tile.bottom..=tile.top {
                let row = picture.row_mut((Area::STAGE.top - 1 - y) as usize);
                for (x, behind) in (tile.left..=tile.right).zip(&mut row[(tile.left - Area::STAGE.left) as usize..]) {
                    *behind = over(self.painted([x.into(), y.into()]).unwrap_or(CLEAR), *behind);
                }
            }
            false
        });
        points * (self.color_steps() + 1)
    }
}

#[inline]
fn is_inside([u, v]: [f64; 2]) -> bool {
    (0.0..1.0).contains(&u) && (0.0..1.0).contains(&v)
}
