//! How far each part of the pen's canvas has been painted.

use crate::area::Area;
use crate::{HEIGHT, WIDTH};

const SIDE: i32 = 12;
const COLUMNS: usize = WIDTH as usize / SIDE as usize;
const ROWS: usize = HEIGHT as usize / SIDE as usize;

/// For each square tile, how many of the waiting marks it shows.
pub(crate) struct CanvasTiles([[u32; COLUMNS]; ROWS]);

impl Default for CanvasTiles {
    fn default() -> Self {
        Self([[0; COLUMNS]; ROWS])
    }
}

impl CanvasTiles {
    /// Notes that the tiles with these pixels show that many marks. Returns those that showed fewer, joined into
    /// rectangles, each with the first mark that it lacks.
    pub(crate) fn catch_up(&mut self, pixels: Area, marks: usize) -> Vec<(Area, usize)> {
        let Area { left, bottom, .. } = Area::STAGE;
        let tile = |offset: i32| (offset / SIDE) as usize;
        let (columns, rows) = (
            tile(pixels.left - left)..tile(pixels.right - left) + 1,
            tile(pixels.bottom - bottom)..tile(pixels.top - bottom) + 1,
        );
        let mut behind = Vec::new();
        for row in rows.clone() {
            for column in columns.clone() {
                let shown = self.0[row][column];
                if shown as usize == marks {
                    continue;
                }
                let width = self.0[row][column..columns.end].iter().take_while(|&&other| other == shown).count();
                let mut height = 0;
                for tiles in self.0[row..rows.end].iter_mut().map(|tiles| &mut tiles[column..][..width]) {
                    if tiles.iter().any(|&other| other != shown) {
                        break;
                    }
                    tiles.fill(marks as u32);
                    height += 1;
                }
                let (left, bottom) = (left + column as i32 * SIDE, bottom + row as i32 * SIDE);
                let area =
                    Area { left, right: left + width as i32 * SIDE - 1, bottom, top: bottom + height * SIDE - 1 };
                behind.push((area, shown as usize));
            }
        }
        behind
    }
}
