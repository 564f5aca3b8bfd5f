//! The pixels of a pen line: round at both ends, and fading out over one pixel.

use crate::PenLine;
use crate::pixel::{Pixel, channel, floor, from_parts};
use crate::raster::Raster;
use crate::{CORNER, HEIGHT, WIDTH};

/// Paints it on a picture of the whole stage, and returns the steps taken.
pub(crate) fn paint(line: &PenLine, picture: &mut Raster) -> u64 {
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

    let mut steps = 8;
    for row in span([from[1], to[1]], radius, HEIGHT) {
        let y = row as f64 - from[1];
        // The part of the line that comes within the radius of this row.
        let share = |y: f64| (y / dy).clamp(0.0, 1.0);
        let (first, last) = if dy.abs() < 1e-6 { (0.0, 1.0) } else { (share(y - radius), share(y + radius)) };
        let columns = span([from[0] + first * dx, from[0] + last * dx], radius, WIDTH);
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

/// The whole numbers below `limit` that lie between the ends, or within `radius` of one.
#[inline]
fn span([a, b]: [f64; 2], radius: f64, limit: u32) -> std::ops::Range<usize> {
    let after = |at: f64| (floor(at) + 1).clamp(0, limit as i32) as usize;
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
