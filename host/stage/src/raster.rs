//! Pictures, and the ways in which Scratch reads them.
//!
//! The functions that run for every pixel spell out both axes, since `array::map` isn't reliably inlined.

use resvg::tiny_skia::{IntSize, Pixmap};

use crate::pixel::{self, Pixel, PixelRange, floor};
use crate::{HEIGHT, WIDTH};

/// A picture that is read by spots (see [`super::pose`]).
#[derive(Clone)]
pub(crate) struct Raster {
    pixels: Vec<u8>,
    width: i32,
    height: i32,
    /// For each corner of a grid of square cells, how many cells above and to the left of it hold any ink.
    /// Empty for a picture that changes.
    inked_cells: Vec<u32>,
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
}

impl Raster {
    const CELL: usize = 4;

    pub(crate) fn new(pixmap: Pixmap) -> Self {
        let (width, height) = (pixmap.width() as i32, pixmap.height() as i32);
        let mut raster = Self { pixels: pixmap.take(), width, height, inked_cells: Vec::new() };
        let (width, stride) = (width as usize, raster.grid_stride());
        let mut counts = vec![0; stride];
        for band in raster.pixels().chunks(width * Self::CELL) {
            let mut in_band = 0;
            counts.push(0);
            for left in (0..width).step_by(Self::CELL) {
                let mut cell = band.chunks(width).flat_map(|row| &row[left..width.min(left + Self::CELL)]);
                in_band += u32::from(cell.any(|pixel| pixel[3] != 0));
                counts.push(counts[counts.len() - stride] + in_band);
            }
        }
        raster.inked_cells = counts;
        raster
    }

    /// One of the stage's size, to paint on.
    pub(crate) fn filled(pixel: Pixel) -> Self {
        let pixels = vec![pixel; (WIDTH * HEIGHT) as usize].into_flattened();
        Self { pixels, width: WIDTH as i32, height: HEIGHT as i32, inked_cells: Vec::new() }
    }

    pub(crate) fn into_pixmap(self) -> Pixmap {
        let size = IntSize::from_wh(self.width as u32, self.height as u32);
        size.and_then(|size| Pixmap::from_vec(self.pixels, size)).expect("a raster has the size that it states")
    }

    pub(crate) fn bytes(&self) -> u64 {
        (self.pixels.len() + size_of_val(self.inked_cells.as_slice())) as u64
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

    fn grid_stride(&self) -> usize {
        (self.width as usize).div_ceil(Self::CELL) + 1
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

    #[inline]
    fn is_inked(&self, x: i32, y: i32) -> bool {
        (x as u32) < self.width as u32
            && (y as u32) < self.height as u32
            && self.pixels()[(y * self.width + x) as usize][3] != 0
    }

    /// Probes stretch the picture by one pixel, so that its last row and column lie just outside the costume.
    #[inline]
    fn probed(&self, [u, v]: [f64; 2]) -> (i32, i32) {
        (floor(u * f64::from(self.width - 1)), floor(v * f64::from(self.height - 1)))
    }

    /// A `smooth` probe also counts the pixels to the right and below.
    #[inline]
    pub(crate) fn probe_ink(&self, spot: [f64; 2], smooth: bool) -> bool {
        let (x, y) = self.probed(spot);
        if !smooth {
            return self.is_inked(x, y);
        }
        match self.square(x, y) {
            Some(square) => square[0][3] | square[1][3] | square[2][3] | square[3][3] != 0,
            None => (0..4).any(|corner| self.is_inked(x + corner % 2, y + corner / 2)),
        }
    }

    #[inline]
    pub(crate) fn probe_color(&self, spot: [f64; 2]) -> Pixel {
        let (x, y) = self.probed(spot);
        self.at(x, y)
    }

    /// As a graphics card reads it: the nearest pixel or, if `smooth`, a mix of the nearest four.
    #[inline]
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
        let span = |middle: f64, spread: f64, side: i32| {
            let first = floor((middle - spread) * f64::from(side) - 1.01).max(0);
            let last = floor((middle + spread) * f64::from(side) + 1.51).min(side - 1);
            // A picture one pixel wide or high is probed at that pixel from anywhere.
            if side == 1 { Some((0, 0)) } else { (first <= last).then_some((first as usize, last as usize)) }
        };
        let ((left, right), (top, bottom)) =
            (span(spot[0], spread[0], self.width)?, span(spot[1], spread[1], self.height)?);
        Some(Patch { left, right, top, bottom })
    }

    #[inline]
    pub(crate) fn may_have_ink(&self, patch: Patch) -> bool {
        let (left, right) = (patch.left / Self::CELL, patch.right / Self::CELL + 1);
        let (top, bottom) = (patch.top / Self::CELL, patch.bottom / Self::CELL + 1);
        let count = |column: usize, row: usize| self.inked_cells[row * self.grid_stride() + column];
        self.inked_cells.is_empty() || count(right, bottom) + count(left, top) > count(left, bottom) + count(right, top)
    }

    pub(crate) fn range(&self, Patch { left, right, top, bottom }: Patch) -> PixelRange {
        let width = self.width as usize;
        PixelRange::of((top..=bottom).map(|row| &self.pixels()[row * width + left..][..=right - left]))
    }
}
