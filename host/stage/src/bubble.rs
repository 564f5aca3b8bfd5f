//! Speech and thought bubbles.

use resvg::tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use crate::area::Bounds;
use crate::font::Font;
use crate::{CORNER, HEIGHT, WIDTH};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SayingKind {
    Say,
    Think,
}

const FONT_SIZE: f32 = 14.0;
const LINE_HEIGHT: f32 = 16.0;
const LONGEST_LINE: f32 = 170.0;
const SHORTEST_LINE: f32 = 50.0;
const PADDING: f32 = 10.0;
const CORNER_RADIUS: f32 = 16.0;
const BORDER: f32 = 2.0;
const TAIL_HEIGHT: f32 = 12.0;
const MOST_LETTERS: usize = 330;

/// Paints a bubble above the sprite's `head`: to its right, unless only the left has room.
pub(crate) fn paint(kind: SayingKind, text: &str, head: Bounds, picture: &mut Pixmap) {
    let font = Font::new(FONT_SIZE);
    let lines = wrap(&text.chars().take(MOST_LETTERS).collect::<String>(), &font);
    let width = lines.iter().map(|line| font.width(line)).fold(SHORTEST_LINE, f32::max).ceil() + 2.0 * PADDING;
    let height = lines.len() as f32 * LINE_HEIGHT + 2.0 * PADDING;

    let (full_width, full_height) = (width + 2.0 * BORDER, height + 2.0 * BORDER + TAIL_HEIGHT);
    let [if_right, if_left] = [(CORNER[0] + head.right) as f32, (CORNER[0] + head.left) as f32 - full_width];
    let is_left = if_right + full_width > WIDTH as f32 && if_left > 0.0;
    let left = (if is_left { if_left } else { if_right }).min(WIDTH as f32 - full_width).max(0.0);
    let top = ((CORNER[1] - head.bottom) as f32 - full_height).min(HEIGHT as f32 - full_height).max(0.0);
    let place = Transform::from_translate(left.round() + BORDER, top.round() + BORDER);

    if let Some(shape) = shape(kind, width, height) {
        let place = if is_left { place.pre_translate(width, 0.0).pre_scale(-1.0, 1.0) } else { place };
        let border = Stroke { width: 2.0 * BORDER, ..Stroke::default() };
        picture.stroke_path(&shape, &color([0, 0, 0, 38]), &border, place, None);
        picture.fill_path(&shape, &color([255; 4]), FillRule::Winding, place, None);
    }
    for (index, line) in lines.iter().enumerate() {
        if let Some(letters) = font.path(line) {
            let place = place.pre_translate(PADDING, PADDING + index as f32 * LINE_HEIGHT + (0.9 * FONT_SIZE).round());
            picture.fill_path(&letters, &color([0x57, 0x5E, 0x75, 255]), FillRule::Winding, place, None);
        }
    }
}

fn color([red, green, blue, alpha]: [u8; 4]) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

/// Breaks lines between words, and inside a word that is too long for any line.
fn wrap(text: &str, font: &Font) -> Vec<String> {
    let fits = |line: &str, more: &str| font.width(line) + font.width(more.trim_end()) <= LONGEST_LINE;
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_inclusive([' ', '-']) {
            let pieces = if fits("", word) { vec![word] } else { word.split_inclusive(|_| true).collect() };
            for piece in pieces {
                if !fits(&line, piece) {
                    lines.push(std::mem::take(&mut line).trim_end().to_owned());
                }
                line.push_str(piece);
            }
        }
        lines.push(line);
    }
    lines
}

/// A rounded box with its tail at the bottom left.
fn shape(kind: SayingKind, width: f32, height: f32) -> Option<Path> {
    let (radius, mut path) = (CORNER_RADIUS, PathBuilder::new());
    path.move_to(radius, height);
    path.quad_to(0.0, height, 0.0, height - radius);
    path.line_to(0.0, radius);
    path.quad_to(0.0, 0.0, radius, 0.0);
    path.line_to(width - radius, 0.0);
    path.quad_to(width, 0.0, width, radius);
    path.line_to(width, height - radius);
    path.quad_to(width, height, width - radius, height);
    match kind {
        SayingKind::Say => {
            path.line_to(2.0 * radius, height);
            path.quad_to(radius + 10.0, height + 10.0, radius - 4.0, height + 10.0);
            path.quad_to(radius + 1.0, height + 6.0, radius, height);
            path.close();
        }
        SayingKind::Think => {
            path.close();
            path.push_circle(radius + 14.0, height, 4.0);
            path.push_circle(radius + 7.0, height + 7.0, 2.5);
            path.push_circle(radius, height + 10.0, 1.5);
        }
    }
    path.finish()
}
