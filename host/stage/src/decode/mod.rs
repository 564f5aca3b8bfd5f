//! A costume's file in, its size and pixels out. What can't be read, or would take too long, becomes the placeholder.

mod bitmap;
mod meter;
mod panics;
mod svg;

pub(crate) use meter::Meter;

use std::sync::{Arc, LazyLock};

use greenflag_project::{Assets, Costume, PLACEHOLDER_SVG};
use resvg::tiny_skia::Pixmap;

use crate::CORNER;
use crate::limits::LIMITS;
use crate::look::single;
use crate::raster::Raster;

/// With the counts that a [`Raster`] adds.
const RASTER_PIXEL_BYTES: f64 = 4.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Vector,
    Bitmap,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Nothing,
    Placeholder,
    /// `shift` moves the content into view, in an SVG that doesn't say where it is.
    Svg {
        shift: [f32; 2],
    },
    Bitmap {
        doubled: bool,
    },
}

/// A costume's rectangle, in stage units at 100%.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub size: [f64; 2],
    /// The point that it turns about, from its top left.
    pub centre: [f64; 2],
    /// At least the distance from the centre to the furthest corner.
    pub reach: f64,
    /// At least the distance from the centre to the rectangle, which is 0 unless the centre is outside.
    pub gap: f64,
    pub medium: Medium,
    source: Source,
}

impl Shape {
    pub(crate) const BLANK: Self = Self::centred([0.0; 2], Medium::Vector, Source::Nothing);
    pub(crate) const PLACEHOLDER: Self = Self::centred([128.0; 2], Medium::Vector, Source::Placeholder);
    /// The pen's.
    pub(crate) const CANVAS: Self = Self::centred([2.0 * CORNER[0], 2.0 * CORNER[1]], Medium::Bitmap, Source::Nothing);

    const fn centred(size: [f64; 2], medium: Medium, source: Source) -> Self {
        let centre = [size[0] / 2.0, size[1] / 2.0];
        Self { size, centre, reach: 0.75 * size[0].max(size[1]), gap: 0.0, medium, source }
    }

    fn new(size: [f64; 2], centre: [f64; 2], medium: Medium, source: Source) -> Option<Self> {
        let centre = if size.contains(&0.0) { [0.0; 2] } else { centre.map(single) };
        let [x, y] = [0, 1].map(|axis| centre[axis].abs().max((size[axis] - centre[axis]).abs()));
        let gap = (0..2).map(|axis| (-centre[axis]).max(centre[axis] - size[axis]).max(0.0)).sum();
        let is_sane = size.iter().all(|side| (0.0..=LIMITS.costume_side).contains(side));
        is_sane.then_some(Self { size, centre, reach: (x * x + y * y).sqrt(), gap, medium, source })
    }

    pub(crate) fn is_placeholder(&self) -> bool {
        matches!(self.source, Source::Placeholder)
    }

    /// The detail at which it is drawn at this size in percent: the least that isn't coarser than the stage, within
    /// Scratch's limit of 2048 pixels a side for enlargements, and ours on the number of pixels.
    pub(crate) fn detail(&self, percent: f64) -> Detail {
        if !matches!(self.source, Source::Svg { .. }) {
            return Detail::NATURAL;
        }
        let [width, height] = self.size;
        let (wanted, mut detail) = (single(percent).abs() / 100.0, Detail::NATURAL);
        let can_double = |detail: Detail| (width.max(height) + 0.999_999).floor() * 2.0 * detail.scale() <= 2048.0;
        while detail < Detail::FINEST && detail.scale() < wanted && can_double(detail) {
            detail.0 += 1;
        }
        let is_too_big = |detail: Detail| width * height * detail.scale() * detail.scale() > LIMITS.vector_pixels;
        while detail > Detail::COARSEST && (detail.scale() / 2.0 >= wanted || is_too_big(detail)) {
            detail.0 -= 1;
        }
        detail
    }
}

/// SVGs are drawn at two to this power times their natural size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Detail(i8);

impl Detail {
    const COARSEST: Self = Self(-8);
    const NATURAL: Self = Self(0);
    const FINEST: Self = Self(11);

    fn scale(self) -> f64 {
        f64::from(1 << (self.0 - Self::COARSEST.0)) / f64::from(1 << -Self::COARSEST.0)
    }
}

#[derive(Clone)]
pub(crate) struct Drawing {
    pub raster: Arc<Raster>,
    /// The work of making it.
    pub steps: u64,
    pub is_placeholder: bool,
}

pub(crate) fn measure(costume: &Costume, assets: &Assets, meter: &mut Meter) -> Shape {
    let shape = panics::contained(|| {
        let file = read(costume, assets, meter)?;
        let measure = if bitmap::Format::of(&file).is_some() { bitmap::measure } else { svg::measure };
        measure(costume, &file, meter)
    });
    shape.unwrap_or(Shape::PLACEHOLDER)
}

pub(crate) fn draw(costume: &Costume, assets: &Assets, shape: &Shape, detail: Detail, meter: &mut Meter) -> Drawing {
    let size = shape.size.map(|side| (side * detail.scale()) as u32);
    let pixmap = panics::contained(|| match shape.source {
        Source::Placeholder => None,
        Source::Svg { shift } if !size.contains(&0) => {
            svg::draw(&read(costume, assets, meter)?, size, detail.scale() as f32, shift, meter)
        }
        Source::Svg { .. } | Source::Nothing => Pixmap::new(1, 1),
        Source::Bitmap { doubled } => bitmap::draw(&read(costume, assets, meter)?, doubled, meter),
    });
    let is_placeholder = pixmap.is_none();
    let raster = pixmap.map_or_else(placeholder, |pixmap| Arc::new(Raster::new(pixmap)));
    Drawing { steps: meter.steps() + raster.bytes() / 4, raster, is_placeholder }
}

/// Empty if it is missing.
fn read(costume: &Costume, assets: &Assets, meter: &mut Meter) -> Option<Vec<u8>> {
    let file = assets.read(costume.file.as_ref()?, LIMITS.file_bytes.min(meter.room()) + 1);
    meter.spend(file.len() as f64)?;
    meter.hold(file.len() as f64)?;
    (file.len() as u64 <= LIMITS.file_bytes).then_some(file)
}

pub(crate) fn placeholder() -> Arc<Raster> {
    static RASTER: LazyLock<Arc<Raster>> = LazyLock::new(|| {
        let mut meter = Meter::new(LIMITS.costume_bytes);
        let pixmap = svg::draw(PLACEHOLDER_SVG.as_bytes(), [128; 2], 1.0, [0.0; 2], &mut meter);
        Arc::new(Raster::new(pixmap.expect("the placeholder is a valid SVG")))
    });
    Arc::clone(&RASTER)
}
