//! The pixels of a pen line: round at both ends, and fading out over one pixel.

use std::ops::Range;

use crate::area::Area;
use crate::pixel::{Pixel, channel, floor, from_parts};
use crate::raster::Raster;
use crate::{CORNER, PenLine};

/// Paints its part among these pixels on a picture of the whole stage, and returns the steps taken.
pub(crate) fn paint(line: &PenLine, pixels: Area, picture: &mut Raster) -> u64 {
    // Scratch moves lines of these two sizes onto the centres of pixels, to keep them sharp.
    let shift = if line.size == 1.0 || line.size == 3.0 { 0.5 } else { 0.0 };
    // From here on, whole coordinates are the centres of the picture's pixels.
    let [from, to] = [line.from, line.to].map(|[x, y]| [CORNER[0] + x + shift - 0.5, CORNER[1] - y - shift - 0.5]);
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let squared_length = dx * dx + dy * dy;
    if !squared_length.is_finite() {
        return 0;
    }
    let per_squared_length = if squared_length > 1e-12 { 1.0 / squared_length } else { 0.0 };
    let radius = f64::midpoint(line.size, 1.0);
    let ink = Ink::new(line.color);

    let Area { left, top, .. } = Area::STAGE;
    let (all_columns, all_rows) =
        (pixels.left - left..pixels.right - left + 1, top - 1 - pixels.top..top - pixels.bottom);
    let sides = [f64::from(all_columns.start) - radius, f64::from(all_columns.end) + radius];
    let within_columns = shares(sides.map(|x| x - from[0]), dx);

    let mut steps = 20;
    for row in span(within_columns.map(|share| from[1] + share * dy), radius, &all_rows) {
        let y = row as f64 - from[1];
        let [first, last] = shares([y - radius, y + radius], dy);
        let columns = span([from[0] + first * dx, from[0] + last * dx], radius, &all_columns);
        steps += 10 + columns.len() as u64 * if ink.solid.is_some() { 1 } else { 2 };
        for (column, pixel) in columns.clone().zip(&mut picture.row_mut(row)[columns]) {
            let x = f64::from(column as i32) - from[0];
            let nearest = ((x * dx + y * dy) * per_squared_length).clamp(0.0, 1.0);
            let (aside_x, aside_y) = (x - nearest * dx, y - nearest * dy);
            let squared_distance = aside_x * aside_x + aside_y * aside_y;
            if squared_distance <= (radius - 1.0) * (radius - 1.0) {
                ink.apply(1.0, pixel);
            } else if squared_distance < radius * radius {
                ink.apply(radius - squared_distance.sqrt(), pixel);
            }
        }
    }
    steps
}

/// Where a line that goes this far along an axis passes the two offsets from its start, from 0 to 1.
#[inline]
fn shares([low, high]: [f64; 2], distance: f64) -> [f64; 2] {
    let share = |offset: f64| (offset / distance).clamp(0.0, 1.0);
    if distance.abs() < 1e-6 { [0.0, 1.0] } else { [share(low), share(high)] }
}

/// The whole numbers within `limits` that lie between the ends, or within `radius` of one.
#[inline]
fn span([a, b]: [f64; 2], radius: f64, limits: &Range<i32>) -> Range<usize> {
    let after = |at: f64| (floor(at) + 1).max(limits.start).min(limits.end) as usize;
    after(a.min(b) - radius)..after(a.max(b) + radius)
}

struct Ink {
    color: [f64; 4],
    opacity: f64,
    solid: Option<Pixel>,
}

impl Ink {
    fn new(color: [f32; 4]) -> Self {
        let [red, green, blue, opacity] = color.map(f64::from);
        let color = [red, green, blue, 1.0].map(|part| part * opacity * 255.0);
        Self { color, opacity, solid: (opacity == 1.0).then(|| color.map(channel)) }
    }

    #[inline]
    fn apply(&self, coverage: f64, pixel: &mut Pixel) {
        *pixel = self.solid.filter(|_| coverage == 1.0).unwrap_or_else(|| {
            let showing = 1.0 - self.opacity * coverage;
            from_parts(|part| self.color[part] * coverage + f64::from(pixel[part]) * showing)
        });
    }
}
