//! The graphic effects: four that move pixels, and three that recolour them.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use crate::hsv::Hsv;
use crate::look::{Effect, Look, single};
use crate::pixel::{Pixel, PixelRange, channel, from_parts};

/// The colour effect gives black and greys this much colour first, so that it shows on them.
const LEAST_VALUE: f64 = 0.055;
const LEAST_SATURATION: f64 = 0.09;

/// Mosaic, pixelate, whirl and fisheye.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Warp {
    copies: Option<f64>,
    blocks: Option<[f64; 2]>,
    twist: Option<f64>,
    bulge: Option<f64>,
}

impl Warp {
    /// The further steps that warping one point takes.
    pub(crate) const STEPS: u64 = 15;

    pub(crate) fn new(look: &Look, costume_size: [f64; 2]) -> Option<Self> {
        let amount = |effect| Some(look.effect(effect)).filter(|&amount| amount != 0.0 && !amount.is_nan());
        let warp = Self {
            copies: amount(Effect::Mosaic).map(|amount| ((amount.abs() + 10.0) / 10.0).round().clamp(1.0, 512.0)),
            blocks: amount(Effect::Pixelate).map(|amount| costume_size.map(|side| side / (amount.abs() / 10.0))),
            twist: amount(Effect::Whirl).map(|amount| -amount * PI / 180.0),
            bulge: amount(Effect::Fisheye).map(|amount| ((amount + 100.0) / 100.0).max(0.0)),
        };
        (warp.copies.is_some() || warp.blocks.is_some() || warp.twist.is_some() || warp.bulge.is_some()).then_some(warp)
    }

    /// The spot of the plain costume that shows at this one.
    pub(crate) fn source(&self, mut spot: [f64; 2]) -> [f64; 2] {
        if let Some(copies) = self.copies {
            spot = spot.map(|at| single((at * copies).fract()));
        }
        if let Some(blocks) = self.blocks {
            spot = [0, 1].map(|axis| single(((spot[axis] * blocks[axis]).floor() + 0.5) / blocks[axis]));
        }
        if let Some(twist) = self.twist {
            let [x, y] = spot.map(|at| at - 0.5);
            let closeness = (1.0 - 2.0 * (x * x + y * y).sqrt()).max(0.0);
            let (sin, cos) = libm::sincos(twist * closeness * closeness);
            spot = [cos * x + sin * y, cos * y - sin * x].map(|offset| single(offset + 0.5));
        }
        if let Some(bulge) = self.bulge {
            let [x, y] = spot.map(|at| 2.0 * at - 1.0);
            let distance = (x * x + y * y).sqrt();
            let moved = if distance < 1.0 { libm::pow(distance, bulge) } else { distance };
            spot = [x, y].map(|offset| single(0.5 + moved * (offset / distance) * 0.5));
        }
        spot
    }
}

/// Color, brightness and ghost.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tint {
    /// In whole turns of the colour wheel.
    hue_shift: Option<f64>,
    brightness: f64,
    opacity: f64,
}

impl Tint {
    const NONE: Self = Self { hue_shift: None, brightness: 0.0, opacity: 1.0 };
    /// The further steps that tinting one pixel takes.
    pub(crate) const STEPS: u64 = 10;

    pub(crate) fn new(look: &Look) -> Option<Self> {
        let color = look.effect(Effect::Color);
        let tint = Self {
            hue_shift: (color != 0.0).then(|| (color / 200.0).fract()),
            brightness: look.effect(Effect::Brightness).clamp(-100.0, 100.0) / 100.0 * 255.0,
            opacity: 1.0 - look.effect(Effect::Ghost).clamp(0.0, 100.0) / 100.0,
        };
        (tint != Self::NONE).then_some(tint)
    }

    pub(crate) fn without_ghost(self) -> Option<Self> {
        self.recolors().then_some(Self { opacity: 1.0, ..self })
    }

    #[inline]
    pub(crate) fn apply(&self, mut pixel: Pixel) -> Pixel {
        if pixel[3] != 0 && self.recolors() {
            pixel = self.recolor(pixel);
        }
        if self.opacity == 1.0 { pixel } else { from_parts(|part| f64::from(pixel[part]) * self.opacity) }
    }

    /// What it can make of these pixels.
    pub(crate) fn apply_to_range(&self, PixelRange { least, most }: PixelRange) -> PixelRange {
        let is_mixed = self.recolors() && least != most;
        let (least, most) = if is_mixed { ([0, 0, 0, least[3]], [most[3]; 4]) } else { (least, most) };
        let tint = if is_mixed { Self { opacity: self.opacity, ..Self::NONE } } else { *self };
        PixelRange { least: tint.apply(least), most: tint.apply(most) }
    }

    /// At least the peaks of the opaque pixels that it leaves showing through, or gives a peak within these bounds.
    pub(crate) fn peaks_that_may_become(&self, [low, high]: [u8; 2]) -> RangeInclusive<u8> {
        if self.opacity != 1.0 {
            return 0..=u8::MAX;
        }
        // A shift of hue keeps the peak but for rounding, and lifts that of black.
        let source = |peak: u8, slack: f64| channel(f64::from(peak) - self.brightness + slack);
        let is_black_lifted = low == 0 || source(low, -2.0) <= channel(255.0 * LEAST_VALUE);
        (if is_black_lifted { 0 } else { source(low, -2.0) })..=(if high == u8::MAX { high } else { source(high, 1.0) })
    }

    #[inline]
    fn recolors(&self) -> bool {
        self.hue_shift.is_some() || self.brightness != 0.0
    }

    fn recolor(&self, [red, green, blue, alpha]: Pixel) -> Pixel {
        let each = |[red, green, blue]: [u8; 3], is_needed: bool, change: &dyn Fn(f64) -> f64| {
            let changed = |part: u8| channel(change(part.into()));
            if is_needed { [changed(red), changed(green), changed(blue)] } else { [red, green, blue] }
        };
        let coverage = f64::from(alpha) / 255.0;
        let color = each([red, green, blue], alpha != 255, &|part| part / coverage);
        let color = self.hue_shift.map_or(color, |shift| shift_hue(color, shift));
        let color = each(color, self.brightness != 0.0, &|part| part + self.brightness);
        let [red, green, blue] = each(color, alpha != 255, &|part| part * coverage);
        [red, green, blue, alpha]
    }
}

fn shift_hue(color: [u8; 3], shift: f64) -> [u8; 3] {
    let mut hsv = Hsv::from_rgb(color.map(|part| f64::from(part) / 255.0));
    if hsv.value < LEAST_VALUE {
        hsv = Hsv { hue: 0.0, saturation: 1.0, value: LEAST_VALUE };
    } else if hsv.saturation < LEAST_SATURATION {
        hsv = Hsv { hue: 0.0, saturation: LEAST_SATURATION, ..hsv };
    }
    hsv.hue += 360.0 * shift;
    hsv.to_rgb().map(|part| channel(part * 255.0 + 0.5))
}
