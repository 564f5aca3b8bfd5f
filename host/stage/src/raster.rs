//! Pictures, and the ways in which Scratch reads them.
//!
//! The functions that run for every pixel spell out both axes, since `array::map` isn't reliably inlined.
#![expect(clippy::inline_always, clippy::needless_bitwise_bool, reason = "a tile is read without calls or branches")]

use std::sync::OnceLock;

use resvg::tiny_skia::{IntSize, Pixmap};

use crate::ink_map::InkMap;
use crate::pixel::{self, Pixel, PixelRange, floor_within, round_within};
use crate::{HEIGHT, WIDTH};

const CELL: usize = 8;
/// From this many pixels on, the cells around a patch stand in for it.
const LARGE_PATCH: u64 = 200;

/// A picture that is read by spots (see [`super::pose`]).
#[derive(Clone)]
pub(crate) struct Raster {
    pixels: Vec<u8>,
    width: i32,
    height: i32,
    /// A picture that changes has none, and may have ink anywhere.
    ink: Option<InkMap>,
    /// For each square cell of a picture that doesn't change, the least and the most of each part of its pixels.
    cell_ranges: OnceLock<Vec<Pixel>>,
}

/// Columns and rows of a raster, the last ones included.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    left: usize,
    right: usize,
    top: usize,
    bottom: usize,
}

impl Patch {
    pub(crate) fn pixels(self) -> u64 {
        ((self.right + 1 - self.left) * (self.bottom + 1 - self.top)) as u64
    }

    fn range(self, pixels: &[Pixel], width: usize) -> PixelRange {
        PixelRange::of((self.top..=self.bottom).map(|row| &pixels[row * width..][self.left..=self.right]))
    }
}

impl Raster {
    pub(crate) fn new(pixmap: Pixmap) -> Self {
        let (width, height) = (pixmap.width() as i32, pixmap.height() as i32);
        let pixels = pixmap.take();
        Self {
            ink: Some(InkMap::new(pixels.as_chunks().0, width as usize)),
            pixels,
            width,
            height,
            cell_ranges: OnceLock::new(),
        }
    }

    /// One of the stage's size, to paint on.
    pub(crate) fn filled(pixel: Pixel) -> Self {
        let pixels = vec![pixel; (WIDTH * HEIGHT) as usize].into_flattened();
        Self { pixels, width: WIDTH as i32, height: HEIGHT as i32, ink: None, cell_ranges: OnceLock::new() }
    }

    pub(crate) fn into_pixmap(self) -> Pixmap {
        let size = IntSize::from_wh(self.width as u32, self.height as u32);
        size.and_then(|size| Pixmap::from_vec(self.pixels, size)).expect("a raster has the size that it states")
    }

    pub(crate) fn bytes(&self) -> u64 {
        let cell_bytes = 2 * self.pixels.len() / (CELL * CELL);
        (self.pixels.len() + self.ink.as_ref().map_or(0, |ink| ink.bytes() + cell_bytes)) as u64
    }

    #[inline]
    fn pixels(&self) -> &[Pixel] {
        self.pixels.as_chunks().0
    }

    /// Counting from the top.
    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [Pixel] {
        let width = self.width as usize;
        &mut self.pixels.as_chunks_mut().0[row * width..][..width]
    }

    /// The pixel there, or the nearest one.
    #[inline]
    fn at(&self, x: i32, y: i32) -> Pixel {
        self.pixels()[(y.min(self.height - 1).max(0) * self.width + x.min(self.width - 1).max(0)) as usize]
    }

    /// That pixel and those to the right, below and diagonally, if all are in the picture.
    #[inline]
    fn square(&self, x: i32, y: i32) -> Option<[Pixel; 4]> {
        ((x as u32) < (self.width - 1) as u32 && (y as u32) < (self.height - 1) as u32).then(|| {
            let (pixels, width) = (&self.pixels()[(y * self.width + x) as usize..], self.width as usize);
            [pixels[0], pixels[1], pixels[width], pixels[width + 1]]
        })
    }

    /// Probes stretch the picture by one pixel, so that its last row and column lie just outside the costume.
    #[inline]
    fn probed(&self, [u, v]: [f64; 2], margin: i32) -> (i32, i32) {
        let along = |at: f64, last: i32| floor_within(at * f64::from(last), (-margin).into(), (last + margin).into());
        (along(u, self.width - 1), along(v, self.height - 1))
    }

    /// A `smooth` probe also counts the pixels to the right and below.
    #[inline(always)]
    pub(crate) fn probe_ink(&self, spot: [f64; 2], smooth: bool) -> bool {
        let (x, y) = self.probed(spot, InkMap::MARGIN);
        self.ink.as_ref().is_none_or(|ink| ink.probe(x, y, smooth))
    }

    #[inline(always)]
    pub(crate) fn probe_color(&self, spot: [f64; 2]) -> Pixel {
        let (x, y) = self.probed(spot, 0);
        let [u, v] = spot;

        let pixel = self.pixels()[(y * self.width + x) as usize];
        std::hint::select_unpredictable((u >= 0.0) & (v >= 0.0) & (u <= 1.0) & (v <= 1.0), pixel, pixel::CLEAR)
    }

    /// As a graphics card reads it: the nearest pixel or, if `smooth`, a mix of the nearest four.
    #[inline(always)]
    pub(crate) fn sample(&self, [u, v]: [f64; 2], smooth: bool) -> Pixel {
        // In 256ths of a pixel, rounded, so that a spot on the line between two pixels always gets the first.
        let (x, y) = (pixel::round(u * f64::from(self.width << 8)), pixel::round(v * f64::from(self.height << 8)));
        if !smooth {
            return self.at((x - 1) >> 8, (y - 1) >> 8);
        }
        let (left, top) = ((x - 128) >> 8, (y - 128) >> 8);
        let square = self.square(left, top).unwrap_or_else(|| {
            [self.at(left, top), self.at(left + 1, top), self.at(left, top + 1), self.at(left + 1, top + 1)]
        });
        pixel::mix(square, (x - 128) as u8, (y - 128) as u8)
    }

    /// The pixels that a probe or sample within `spread` of the spot can read, if any.
    #[inline]
    pub(crate) fn patch(&self, spot: [f64; 2], spread: [f64; 2]) -> Option<Patch> {
        let sides = [f64::from(self.width), f64::from(self.height)];
        // These are half a pixel early, since rounding is quicker than taking the floor.
        let first = |axis: usize| (spot[axis] - spread[axis]) * sides[axis] - 1.51;
        let last = |axis: usize| (spot[axis] + spread[axis]) * sides[axis] + 1.01;
        // A picture one pixel wide or high is probed at that pixel from anywhere.
        let meets = |axis: usize| (first(axis) < sides[axis]) & (last(axis) > -1.0) | (sides[axis] == 1.0);
        let pixel = |at: f64, axis: usize| round_within(at, 0.0, sides[axis] - 1.0) as usize;
        (meets(0) & meets(1)).then(|| Patch {
            left: pixel(first(0), 0),
            top: pixel(first(1), 1),
            right: pixel(last(0), 0),
            bottom: pixel(last(1), 1),
        })
    }

    #[inline]
    pub(crate) fn may_have_ink(&self, patch: Patch) -> bool {
        self.ink.as_ref().is_none_or(|ink| ink.may_have_ink([patch.left, patch.right], [patch.top, patch.bottom]))
    }

    /// At least the patch's colours, and how many values were read for that.
    pub(crate) fn range(&self, patch: Patch) -> (PixelRange, u64) {
        let width = self.width as usize;
        if self.ink.is_none() || patch.pixels() < LARGE_PATCH {
            return (patch.range(self.pixels(), width), patch.pixels());
        }
        let Patch { left, right, top, bottom } = patch;
        let cells =
            Patch { left: left / CELL * 2, right: right / CELL * 2 + 1, top: top / CELL, bottom: bottom / CELL };
        (cells.range(self.cell_ranges(), 2 * width.div_ceil(CELL)), cells.pixels())
    }

    fn cell_ranges(&self) -> &[Pixel] {
        let width = self.width as usize;
        self.cell_ranges.get_or_init(|| {
            let mut ranges = Vec::new();
            for band in self.pixels.chunks(4 * width * CELL) {
                let (mut least, mut most) = (vec![u8::MAX; 4 * width], vec![0; 4 * width]);
                for row in band.chunks(4 * width) {
                    for ((least, most), &part) in least.iter_mut().zip(&mut most).zip(row) {
                        (*least, *most) = (part.min(*least), part.max(*most));
                    }
                }
                for (least, most) in least.chunks(4 * CELL).zip(most.chunks(4 * CELL)) {
                    let range = PixelRange::of([least.as_chunks().0, most.as_chunks().0].into_iter());
                    ranges.extend([range.least, range.most]);
                }
            }
            ranges
        })
    }
}
