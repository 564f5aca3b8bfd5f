//! Some of a tile's points. Sifting them takes no branches, which at the edges of a picture would be hard to predict.

use crate::area::Area;

const SIDE: usize = Area::TILE_SIDE as usize;

/// A value for each point of a tile, row by row.
pub(crate) type Values<T> = [T; SIDE * SIDE];

#[derive(Clone, Copy)]
pub(crate) struct Points {
    tile: Area,
    /// In the order of [`Values`].
    bits: u64,
}

impl Points {
    pub(crate) fn of(tile: Area) -> Self {
        Self { tile, bits: u64::MAX }.within(tile)
    }

    #[inline]
    pub(crate) fn within(self, area: Area) -> Self {
        let (left, bottom) = (self.tile.left, self.tile.bottom);
        let from = |start: i32, width: i32| u64::MAX.unbounded_shl((start.clamp(0, Area::TILE_SIDE) * width) as u32);
        let row = from(area.left - left, 1) & !from(area.right + 1 - left, 1);
        let rows = from(area.bottom - bottom, 8) & !from(area.top + 1 - bottom, 8);
        Self { bits: self.bits & (row * 0x0101_0101_0101_0101) & rows, ..self }
    }

    pub(crate) fn count(self) -> u64 {
        self.bits.count_ones().into()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.bits == 0
    }

    /// With their places in [`Values`].
    #[inline]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = (usize, [f64; 2])> {
        const OFFSETS: [f64; SIDE] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
        let corner = [f64::from(self.tile.left), f64::from(self.tile.bottom)];
        std::iter::from_fn(move || {
            let index = std::num::NonZero::new(self.bits)?.trailing_zeros() as usize;
            self.bits &= self.bits - 1;
            Some((index, [corner[0] + OFFSETS[index % SIDE], corner[1] + OFFSETS[index / SIDE]]))
        })
    }

    /// What `read` gives at each.
    #[inline]
    pub(crate) fn read<T: Copy + Default>(self, read: impl Fn([f64; 2]) -> T) -> Values<T> {
        let mut values = [T::default(); _];
        for (index, point) in self.iter() {
            values[index] = read(point);
        }
        values
    }

    /// Those whose values pass the test.
    #[inline]
    pub(crate) fn select<T: Copy>(self, values: &Values<T>, test: impl Fn(T) -> bool) -> Self {
        let mut passes = [0; SIDE * SIDE];
        for (passes, &value) in passes.iter_mut().zip(values) {
            *passes = u8::from(test(value));
        }
        // The product gathers the lowest bits of eight bytes in its highest byte.
        let row = |bytes: &[u8; SIDE]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        Self { bits: self.bits & passes.as_chunks().0.iter().rfold(0, |bits, bytes| bits << 8 | row(bytes)), ..self }
    }
}
