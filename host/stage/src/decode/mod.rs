//! A costume's file in, its size and pixels out. What can't be read becomes the placeholder.

mod bitmap;
mod svg;

use std::borrow::Cow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, LazyLock};

use greenflag_project::{Assets, Costume, DEFAULT_SPRITE_SVG, PLACEHOLDER_SVG, Picture};
use resvg::tiny_skia::Pixmap;

use crate::CORNER;
use crate::limits::LIMITS;
use crate::look::single;
use crate::raster::Raster;

/// The steps that decoding is charged for each byte of the file.
const DECODE_STEPS: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Vector,
    Bitmap,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Nothing,
    Placeholder,
    DefaultSprite,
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
    pub(crate) const DEFAULT_SPRITE: Self = Self { source: Source::DefaultSprite, ..Self::PLACEHOLDER };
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

pub(crate) struct CostumeFile<'a> {
    pub costume: &'a Costume,
    /// Absent for a backdrop.
    pub sprite: Option<&'a str>,
    pub assets: &'a Assets,
}

impl CostumeFile<'_> {
    /// With the steps that measuring takes.
    pub(crate) fn measure(&self) -> (Shape, u64) {
        let (file, mut steps) = (self.read(), 0);
        let shape = if file.len() as u64 > LIMITS.file_bytes {
            None
        } else if bitmap::Format::of(&file).is_some() {
            bitmap::measure(self.costume, &file)
        } else {
            svg::measure_by_view_box(self.costume, &file).unwrap_or_else(|| {
                steps = DECODE_STEPS * file.len() as u64;
                self.guarded(|| svg::measure_by_content(self.costume, &file))
            })
        };
        (shape.unwrap_or(Shape::PLACEHOLDER), steps + file.len() as u64)
    }

    pub(crate) fn draw(&self, shape: &Shape, detail: Detail) -> Drawing {
        let (size, mut steps) = (shape.size.map(|side| (side * detail.scale()) as u32), 0);
        let mut decode = |decode: &dyn Fn(&[u8]) -> Option<Pixmap>| {
            let file = self.read();
            steps = DECODE_STEPS * file.len() as u64;
            self.guarded(|| decode(&file))
        };
        let pixmap = match shape.source {
            Source::Placeholder => None,
            Source::DefaultSprite => {
                let raster = default_sprite();
                return Drawing { steps: raster.bytes() / 2, raster, is_placeholder: false };
            }
            Source::Svg { shift } if !size.contains(&0) => {
                decode(&|file| svg::draw(file, size, detail.scale() as f32, shift))
            }
            Source::Svg { .. } | Source::Nothing => Pixmap::new(1, 1),
            Source::Bitmap { doubled } => decode(&|file| bitmap::draw(file, doubled)),
        };
        let is_placeholder = pixmap.is_none();
        let raster = pixmap.map_or_else(placeholder, |pixmap| Arc::new(Raster::new(pixmap)));
        Drawing { steps: steps + raster.bytes() / 2, raster, is_placeholder }
    }

    fn name(&self) -> &str {
        self.costume.file.as_deref().unwrap_or_default()
    }

    /// Empty if it is missing. Of a file that is too big, just enough to tell.
    fn read(&self) -> Cow<'_, [u8]> {
        self.assets.read(self.name(), LIMITS.file_bytes + 1)
    }

    /// `None` if the project's guard refuses the file, or the decoder panics on it.
    fn guarded<T>(&self, decode: impl Fn() -> Option<T>) -> Option<T> {
        let mut decoded = None;
        let mut work = || decoded = panic::catch_unwind(AssertUnwindSafe(&decode)).ok().flatten();
        let picture = Picture { file: self.name(), sprite: self.sprite, costume: &self.costume.name };
        match self.assets.guard() {
            Some(guard) if guard.refuses(picture.file) => {}
            Some(guard) => guard.watch(picture, &mut work),
            None => work(),
        }
        decoded
    }
}

pub(crate) fn placeholder() -> Arc<Raster> {
    static RASTER: LazyLock<Arc<Raster>> = LazyLock::new(|| built_in(PLACEHOLDER_SVG));
    Arc::clone(&RASTER)
}

fn default_sprite() -> Arc<Raster> {
    static RASTER: LazyLock<Arc<Raster>> = LazyLock::new(|| built_in(DEFAULT_SPRITE_SVG));
    Arc::clone(&RASTER)
}

fn built_in(svg: &str) -> Arc<Raster> {
    let pixmap = svg::draw(svg.as_bytes(), [128; 2], 1.0, [0.0; 2]);
    Arc::new(Raster::new(pixmap.expect("a built-in picture is a valid SVG")))
}
