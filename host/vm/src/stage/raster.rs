//! Pixels, and the ways in which Scratch reads them.

use resvg::tiny_skia::Pixmap;

/// Red, green and blue, already multiplied by the alpha that follows them.
pub(super) type Pixel = [u8; 4];

pub(super) const CLEAR: Pixel = [0; 4];
pub(super) const WHITE: Pixel = [255; 4];

/// Clamps, and rounds halves to the even side.
#[inline]
pub(super) fn channel(amount: f64) -> u8 {
    // Adding 2^52 leaves the rounded number in the lowest bits, without a call to the maths library.
    (amount.clamp(0.0, 255.0) + 4_503_599_627_370_496.0).to_bits() as u8
}

#[inline]
pub(super) fn over(front: Pixel, back: Pixel) -> Pixel {
    match front {
        [.., 255] => front,
        CLEAR => back,
        [.., alpha] => std::array::from_fn(|part| {
            let behind = (u32::from(back[part]) * u32::from(255 - alpha) + 127) / 255;
            front[part].saturating_add(behind as u8)
        }),
    }
}

/// A picture that is read by spots (see [`super::pose`]).
#[derive(Clone)]
pub(super) struct Raster {
    pixmap: Pixmap,
    /// For each corner of a grid of square cells, how many cells above and to the left of it hold any ink.
    /// Empty for a picture that changes.
    inked_cells: Vec<u32>,
}

impl Raster {
    const CELL: usize = 4;

    pub(super) fn new(pixmap: Pixmap) -> Self {
        let mut raster = Self { pixmap, inked_cells: Vec::new() };
        let (width, stride) = (raster.pixmap.width() as usize, raster.grid_stride());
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

    /// A clear one to paint on.
    pub(super) fn blank(width: u32, height: u32) -> Self {
        Self { pixmap: Pixmap::new(width, height).expect("a size that isn't zero"), inked_cells: Vec::new() }
    }

    pub(super) fn into_pixmap(self) -> Pixmap {
        self.pixmap
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.pixmap.data().len() + size_of_val(self.inked_cells.as_slice())) as u64
    }

    #[inline]
    fn pixels(&self) -> &[Pixel] {
        self.pixmap.data().as_chunks().0
    }

    /// Counting from the top.
    pub(super) fn row_mut(&mut self, row: usize) -> &mut [Pixel] {
        let width = self.pixmap.width() as usize;
        &mut self.pixmap.data_mut().as_chunks_mut().0[row * width..][..width]
    }

    #[inline]
    fn size(&self) -> [i32; 2] {
        [self.pixmap.width() as i32, self.pixmap.height() as i32]
    }

    fn grid_stride(&self) -> usize {
        (self.pixmap.width() as usize).div_ceil(Self::CELL) + 1
    }

    /// The pixel there, or the nearest one.
    #[inline]
    fn at(&self, [x, y]: [i32; 2]) -> Pixel {
        let [width, height] = self.size();
        self.pixels()[(y.min(height - 1).max(0) * width + x.min(width - 1).max(0)) as usize]
    }

    #[inline]
    fn is_inked(&self, [x, y]: [i32; 2]) -> bool {
        let [width, height] = self.size();
        (0..width).contains(&x) && (0..height).contains(&y) && self.pixels()[(y * width + x) as usize][3] != 0
    }

    /// Probes stretch the picture by one pixel, so that its last row and column lie just outside the costume.
    #[inline]
    fn probed(&self, spot: [f64; 2]) -> [i32; 2] {
        let size = self.size();
        [0, 1].map(|axis| floor(spot[axis] * f64::from(size[axis] - 1)))
    }

    /// A `smooth` probe also counts the pixels to the right and below.
    #[inline]
    pub(super) fn probe_ink(&self, spot: [f64; 2], smooth: bool) -> bool {
        let [x, y] = self.probed(spot);
        self.is_inked([x, y])
            || smooth && (self.is_inked([x + 1, y]) || self.is_inked([x, y + 1]) || self.is_inked([x + 1, y + 1]))
    }

    #[inline]
    pub(super) fn probe_color(&self, spot: [f64; 2]) -> Pixel {
        self.at(self.probed(spot))
    }

    /// As a graphics card reads it: the nearest pixel or, if `smooth`, a mix of the nearest four.
    #[inline]
    pub(super) fn sample(&self, spot: [f64; 2], smooth: bool) -> Pixel {
        // In 256ths of a pixel, rounded, so that a spot on the line between two pixels always falls the same way.
        let size = self.size();
        let [x, y] = [0, 1].map(|axis| floor(spot[axis] * f64::from(size[axis]) * 256.0 + 0.5));
        if !smooth {
            return self.at([x >> 8, y >> 8]);
        }
        let [(left, right_share), (top, lower_share)] = [x, y].map(|at| ((at - 128) >> 8, (at - 128) as u32 & 255));
        let corners = [[left, top], [left + 1, top], [left, top + 1], [left + 1, top + 1]].map(|at| self.at(at));
        if corners == [corners[0]; 4] {
            return corners[0];
        }
        let mix = |a: u32, b: u32, share: u32| a * (256 - share) + b * share;
        std::array::from_fn(|part| {
            let parts = corners.map(|corner| u32::from(corner[part]));
            let [upper, lower] = [0, 2].map(|first| mix(parts[first], parts[first + 1], right_share));
            ((mix(upper, lower, lower_share) + (1 << 15)) >> 16) as u8
        })
    }

    /// False only if no probe or sample within `spread` of the spot can find ink.
    pub(super) fn may_have_ink(&self, spot: [f64; 2], spread: [f64; 2]) -> bool {
        let size = self.size();
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let pixel = |at: f64| floor(at * f64::from(size[axis]));
            ((pixel(spot[axis] - spread[axis]) - 2).max(0), (pixel(spot[axis] + spread[axis]) + 2).min(size[axis] - 1))
        });
        // A picture one pixel wide or high is probed at that pixel from anywhere.
        if left > right || top > bottom {
            return size.contains(&1);
        }
        if self.inked_cells.is_empty() {
            return true;
        }
        let [left, right, top, bottom] = [left, right, top, bottom].map(|at| at as usize / Self::CELL);
        let stride = self.grid_stride();
        let count = |column: usize, row: usize| self.inked_cells[row * stride + column];
        count(right + 1, bottom + 1) + count(left, top) > count(left, bottom + 1) + count(right + 1, top)
    }
}

/// Rounds down without a call to the maths library. NaN and huge numbers land far outside any picture.
#[inline]
fn floor(number: f64) -> i32 {
    const FAR: f64 = 1e9;
    let number = if number > -FAR { number } else { -FAR };
    let number = if number < FAR { number } else { FAR };
    let truncated = number as i32;
    truncated - i32::from(f64::from(truncated) > number)
}
