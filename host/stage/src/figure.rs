//! A costume's pixels in their place on the stage.

use std::cell::Cell;
use std::sync::Arc;

use crate::area::Area;
use crate::decode::{Medium, Shape};
use crate::effects::{Tint, Warp};
use crate::look::{Look, single};
use crate::pixel::{CLEAR, Pixel, PixelRange, over};
use crate::points::{Points, Values};
use crate::pose::{Inverse, Pose};
use crate::raster::{Patch, Raster};

pub(crate) struct Figure {
    raster: Arc<Raster>,
    inverse: Inverse,
    warp: Option<Warp>,
    tint: Option<Tint>,
    /// The last pixel that was tinted and what it became, since most pixels are like the one before.
    last_tinted: Cell<(Pixel, Pixel)>,
    /// Whether neighbouring pixels are mixed, as they are in an SVG that is turned, scaled or warped.
    smooth: bool,
    /// The part of the stage that its rectangle is on.
    on_stage: Option<Area>,
}

impl Figure {
    /// The steps that it takes to try to rule out an area.
    pub(crate) const AREA_STEPS: u64 = 6;
    /// `None` if it has no extent.
    pub(crate) fn new(look: &Look, shape: &Shape, raster: Arc<Raster>) -> Option<Self> {
        let pose = Pose::new(look, shape);
        let warp = Warp::new(look, shape.size);
        let is_plain = warp.is_none() && (look.drawn_direction() / 90.0).fract() == 0.0;
        let smooth = shape.medium == Medium::Vector && !(is_plain && (single(look.size).abs() - 100.0).abs() < 1.0);
        let on_stage = pose.frame().on_stage();
        Some(Self {
            raster,
            inverse: pose.inverse()?,
            warp,
            tint: Tint::new(look),
            last_tinted: Cell::default(),
            smooth,
            on_stage,
        })
    }

    pub(crate) fn without_ghost(self) -> Self {
        Self { tint: self.tint.and_then(Tint::without_ghost), last_tinted: Cell::default(), ..self }
    }

    pub(crate) fn without_tint(self) -> Self {
        Self { tint: None, ..self }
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

    /// The steps that it takes to read it at one point.
    pub(crate) fn point_steps(&self) -> u64 {
        if self.warp.is_some() { 4 + Warp::STEPS } else { 4 }
    }

    /// The steps that it takes to find the colour at one point.
    pub(crate) fn color_steps(&self) -> u64 {
        self.point_steps() + if self.tint.is_some() { Tint::STEPS } else { 0 }
    }

    /// The middle of the spots of those points and of the pixels that they are the corners of, and how far they spread.
    #[inline]
    fn spots(&self, area: Area) -> ([f64; 2], [f64; 2]) {
        let size = [f64::from(area.width()) + 0.5, f64::from(area.height()) + 0.5];
        let middle = [f64::from(area.left) + size[0] / 2.0, f64::from(area.bottom) + size[1] / 2.0];
        (self.inverse.spot(middle), self.inverse.spread(size))
    }

    /// It has no colour outside this.
    #[inline]
    pub(crate) fn colored_area(&self) -> Area {
        self.on_stage.unwrap_or(Area::STAGE)
    }

    /// False only if it is clear all over the area, whether probed or painted.
    pub(crate) fn may_cover(&self, area: Area) -> bool {
        let (spot, spread) = self.spots(area);
        self.raster.patch(spot, spread).is_some_and(|patch| self.warp.is_some() || self.raster.may_have_ink(patch))
    }

    /// At least the colours that it has in the area, whether probed or painted.
    pub(crate) fn colors(&self, area: Area, steps: &mut u64) -> PixelRange {
        let (spot, spread) = self.spots(area);
        // Reading a shrunken picture at each point is quicker than going through all of its pixels.
        let is_worth_it = |patch: &Patch| self.warp.is_none() && patch.pixels() < 10 * area.points() as u64;
        let Some((range, reads)) =
            self.raster.patch(spot, spread).filter(is_worth_it).map(|patch| self.raster.range(patch))
        else {
            return PixelRange::ANY;
        };
        *steps += 25 + reads / 6;
        let range = self.tint.map_or(range, |tint| tint.apply_to_range(range));
        let is_within = (0..2).all(|axis| (spot[axis] - 0.5).abs() + spread[axis] < 0.4999);
        if is_within { range } else { PixelRange { least: CLEAR, ..range } }
    }

    pub(crate) fn tint(&self) -> Option<Tint> {
        self.tint
    }

    #[inline]
    pub(crate) fn tinted(&self, pixel: Pixel) -> Pixel {
        let Some(tint) = self.tint.as_ref().filter(|_| pixel != CLEAR) else { return pixel };
        if self.last_tinted.get().0 != pixel {
            self.last_tinted.set((pixel, tint.apply(pixel)));
        }
        self.last_tinted.get().1
    }

    #[inline]
    fn probed_spot(inverse: &Inverse, point: [f64; 2]) -> [f64; 2] {
        let settle = |at: f64| if at.abs() < 1e-6 { 0.0 } else { single(at) };
        let [u, v] = inverse.spot(point);
        [settle(u), settle(v)]
    }

    #[inline]
    fn warped(&self, spot: [f64; 2]) -> [f64; 2] {
        self.warp.as_ref().filter(|_| is_inside(spot)).map_or(spot, |warp| warp.source(spot))
    }

    /// Without a warp the loop calls nothing, and keeps all that it needs in registers.
    #[inline]
    fn probe_all<T: Copy + Default>(&self, points: Points, read: impl Fn(&Raster, [f64; 2]) -> T) -> Values<T> {
        let (inverse, raster) = (self.inverse, &*self.raster);
        if self.warp.is_some() {
            points.read(|point| read(raster, self.warped(Self::probed_spot(&inverse, point))))
        } else {
            points.read(|point| read(raster, Self::probed_spot(&inverse, point)))
        }
    }

    #[inline]
    pub(crate) fn probe_ink(&self, point: [f64; 2]) -> bool {
        self.raster.probe_ink(self.warped(Self::probed_spot(&self.inverse, point)), self.smooth)
    }

    pub(crate) fn probe_inks(&self, points: Points) -> Values<bool> {
        self.probe_all(points, |raster, spot| raster.probe_ink(spot, self.smooth))
    }

    /// Before it is tinted.
    #[inline]
    pub(crate) fn probe_color(&self, point: [f64; 2]) -> Pixel {
        self.raster.probe_color(self.warped(Self::probed_spot(&self.inverse, point)))
    }

    pub(crate) fn probe_colors(&self, points: Points) -> Values<Pixel> {
        self.probe_all(points, Raster::probe_color)
    }

    /// What it paints on the pixel with this bottom left corner, before it is tinted, if its rectangle reaches there.
    #[inline(always)]
    pub(crate) fn painted(&self, [x, y]: [f64; 2]) -> Option<Pixel> {
        // A pixel whose centre is exactly on an edge belongs to the figure on one side only.
        const NUDGE: f64 = 1e-4;
        let spot = self.inverse.spot([x + (0.5 + NUDGE), y + (0.5 - NUDGE)]);
        if !is_inside(spot) {
            return None;
        }
        Some(self.raster.sample(self.warp.as_ref().map_or(spot, |warp| warp.source(spot)), self.smooth))
    }

    /// Paints its part among these pixels on a picture of the whole stage, and returns the steps taken.
    pub(crate) fn paint(&self, pixels: Area, picture: &mut Raster) -> u64 {
        let Some(area) = self.on_stage.and_then(|area| area.pixels().intersection(pixels)) else {
            return 0;
        };
        let mut points = 0;
        area.any_tile(&mut |part| self.may_cover(part), &mut |tile| {
            points += tile.points() as u64;
            for y in tile.bottom..=tile.top {
                let row = picture.row_mut((Area::STAGE.top - 1 - y) as usize);
                for (x, behind) in (tile.left..=tile.right).zip(&mut row[(tile.left - Area::STAGE.left) as usize..]) {
                    *behind = over(self.tinted(self.painted([x.into(), y.into()]).unwrap_or(CLEAR)), *behind);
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
