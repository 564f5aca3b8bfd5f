//! Which of a picture's pixels are not fully clear.

use crate::pixel::Pixel;

#[derive(Clone)]
pub(crate) struct InkMap {
    /// A bit for each pixel. The picture has a clear margin here, so that a probe beside it is no special case.
    bits: Vec<u8>,
    row_bytes: usize,
    /// For each corner of a grid of square cells, how many cells above and to the left of it hold any ink.
    inked_cells: Vec<u32>,
}

impl InkMap {
    /// The columns and rows that can be probed on each side of the picture.
    pub(crate) const MARGIN: i32 = 2;
    /// The side of a cell, and the clear rows that are stored above and below the picture.
    const CELL: usize = 4;

    pub(crate) fn new(pixels: &[Pixel], width: usize) -> Self {
        let row_bytes = width.div_ceil(8) + 3;
        let rows = (pixels.len() / width).next_multiple_of(Self::CELL) + 2 * Self::CELL;
        let mut bits = vec![0; row_bytes * rows];
        for (bytes, row) in bits.chunks_mut(row_bytes).skip(Self::CELL).zip(pixels.chunks(width)) {
            for (byte, eight) in bytes[1..].iter_mut().zip(row.chunks(8)) {
                *byte = eight.iter().rev().fold(0, |byte, pixel| byte << 1 | u8::from(pixel[3] != 0));
            }
        }

        let stride = 2 * row_bytes;
        let mut inked_cells = vec![0; stride * (rows / Self::CELL)];
        for (index, band) in bits.chunks(row_bytes * Self::CELL).enumerate().skip(1) {
            let mut in_band = 0;
            for cell in 1..stride - 1 {
                let byte = (0..Self::CELL).fold(0, |byte, row| byte | band[row * row_bytes + cell.div_ceil(2)]);
                in_band += u32::from(byte & if cell % 2 == 1 { 0x0F } else { 0xF0 } != 0);
                inked_cells[index * stride + cell] = inked_cells[(index - 1) * stride + cell] + in_band;
            }
        }
        Self { bits, row_bytes, inked_cells }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bits.len() + size_of_val(self.inked_cells.as_slice())
    }

    /// A `smooth` probe also counts the pixels to the right and below.
    #[inline]
    pub(crate) fn probe(&self, x: i32, y: i32, smooth: bool) -> bool {
        let (column, row) = ((x + 8) as usize, (y + Self::CELL as i32) as usize);
        let start = row * self.row_bytes + column / 8;
        let pair = |start: usize| self.bits[start..].first_chunk().map_or(0, |pair| u16::from_le_bytes(*pair));
        let (bits, columns) = if smooth { (pair(start) | pair(start + self.row_bytes), 3) } else { (pair(start), 1) };
        bits >> (column % 8) & columns != 0
    }

    /// False only if those columns and rows, the last ones included, are clear.
    #[inline]
    pub(crate) fn may_have_ink(&self, [left, right]: [usize; 2], [top, bottom]: [usize; 2]) -> bool {
        let (left, right) = (left / Self::CELL, right / Self::CELL + 1);
        let (top, bottom) = (top / Self::CELL, bottom / Self::CELL + 1);
        let count = |column: usize, row: usize| self.inked_cells[row * 2 * self.row_bytes + column];
        count(right, bottom) + count(left, top) > count(left, bottom) + count(right, top)
    }
}
