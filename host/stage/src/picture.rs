//! A picture of the whole stage.

use resvg::tiny_skia::{Color, FillRule, IntRect, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::SayingKind;
use crate::area::{Area, Bounds};
use crate::color_search::is_color;
use crate::look::Look;
use crate::pixel::WHITE;
use crate::raster::Raster;
use crate::{CORNER, HEIGHT, Stage, WIDTH, bubble};

/// A bubble points at the part of its sprite that is this close to the top.
const HEAD_HEIGHT: f64 = 8.0;

const COPYING_STEPS: u64 = (WIDTH * HEIGHT) as u64 / 8;

/// The whole stage at one moment.
#[derive(PartialEq)]
pub struct Pixels(Pixmap);

impl Pixels {
    pub fn to_png(&self) -> Vec<u8> {
        self.0.encode_png().expect("encoding into memory succeeds")
    }

    /// A PNG file that shows this picture when it is laid over `base`, and is clear wherever the two agree. Each of its
    /// pixels stands for a square with sides of `shrink`, which must divide those of the stage.
    pub fn to_overlay(&self, base: &Self, shrink: usize) -> Vec<u8> {
        let (width, height) = (WIDTH as usize / shrink, HEIGHT as usize / shrink);
        let row_bytes = 4 * WIDTH as usize;
        let mut overlay = vec![0; 4 * width * height];
        let bands = self.0.data().chunks(row_bytes * shrink).zip(base.0.data().chunks(row_bytes * shrink));
        for (row, (band, base)) in overlay.chunks_mut(4 * width).zip(bands).filter(|(_, (one, other))| one != other) {
            for (x, pixel) in row.chunks_mut(4).enumerate() {
                let square =
                    || (0..shrink).flat_map(|y| (0..shrink).map(move |dx| y * row_bytes + 4 * (x * shrink + dx)));
                if square().any(|at| band[at..at + 3] != base[at..at + 3]) {
                    for channel in 0..3 {
                        let mean =
                            square().map(|at| usize::from(band[at + channel])).sum::<usize>() / (shrink * shrink);
                        // Nobody sees the last two bits, and the file packs much better without them.
                        pixel[channel] = mean as u8 | 3;
                    }
                    pixel[3] = u8::MAX;
                }
            }
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&overlay));
        written.expect("encoding into memory succeeds");
        file
    }

    /// Draws an arrow with its tip at that place on the stage.
    pub fn draw_pointer(&mut self, [x, y]: [f64; 2]) {
        const ARROW: [[f32; 2]; 6] = [[0.0, 17.0], [4.0, 13.0], [7.0, 19.5], [10.0, 18.0], [7.0, 12.0], [12.0, 12.0]];
        let mut outline = PathBuilder::new();
        outline.move_to(0.0, 0.0);
        for [x, y] in ARROW {
            outline.line_to(x, y);
        }
        outline.close();
        let Some(arrow) = outline.finish() else { return };
        let (place, mut paint) =
            (Transform::from_translate((x + CORNER[0]) as f32, (CORNER[1] - y) as f32), Paint::default());
        self.0.fill_path(&arrow, &paint, FillRule::Winding, place, None);
        paint.set_color(Color::WHITE);
        self.0.stroke_path(&arrow, &paint, &Stroke::default(), place, None);
    }

    /// An animated PNG that loops, and stays on the last picture for a second. Returns nothing without pictures.
    pub fn to_animation(pictures: &[Self], pictures_a_second: u16) -> Option<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, WIDTH, HEIGHT);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_animated(pictures.len() as u32, 0).ok()?;
        let mut writer = encoder.write_header().ok()?;
        for (index, picture) in pictures.iter().enumerate() {
            writer.set_frame_delay(1, if index + 1 == pictures.len() { 1 } else { pictures_a_second }).ok()?;
            let area = index
                .checked_sub(1)
                .map_or(IntRect::from_xywh(0, 0, WIDTH, HEIGHT), |last| picture.changed_since(&pictures[last]))?;
            writer.reset_frame_position().ok()?;
            writer.set_frame_dimension(area.width(), area.height()).ok()?;
            writer.set_frame_position(area.x() as u32, area.y() as u32).ok()?;
            // The stage is opaque, so its premultiplied colours are the plain ones.
            writer.write_image_data(picture.0.clone_rect(area)?.data()).ok()?;
        }
        writer.finish().ok()?;
        Some(file)
    }

    /// The box around the pixels that differ, or else around one pixel.
    fn changed_since(&self, earlier: &Self) -> Option<IntRect> {
        let changed =
            (0..).zip(self.0.pixels().iter().zip(earlier.0.pixels())).filter(|(_, (one, other))| one != other);
        let boxes = changed
            .map(|(index, _): (i32, _)| [index % WIDTH as i32, index / WIDTH as i32])
            .map(|[x, y]| [x, y, x + 1, y + 1]);
        let union = boxes.reduce(|one, other| [one[0].min(other[0]), one[1], one[2].max(other[2]), other[3]]);
        let [left, top, right, bottom] = union.unwrap_or([0, 0, 1, 1]);
        IntRect::from_ltrb(left, top, right, bottom)
    }

    /// The nearest place on the stage that `touching color` would take for that colour.
    pub fn nearest(&self, color: [u8; 3], [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        let pixels = self.0.pixels().iter().zip(0..);
        let found = pixels.filter(|(it, _)| is_color([it.red(), it.green(), it.blue(), it.alpha()], color));
        let places = found.map(|(_, index): (_, u32)| {
            [f64::from(index % WIDTH) - CORNER[0], CORNER[1] - 1.0 - f64::from(index / WIDTH)]
        });
        places.min_by_key(|place| ((place[0] - x).powi(2) + (place[1] - y).powi(2)) as u64)
    }
}

impl Stage<'_> {
    /// A PNG file of [`Self::pixels`].
    pub fn picture(&mut self, targets: &[(Look, Option<(SayingKind, &str)>)]) -> Vec<u8> {
        self.pixels(targets).to_png()
    }

    /// The targets are given from back to front with their bubbles, the backdrop first.
    pub fn pixels(&mut self, targets: &[(Look, Option<(SayingKind, &str)>)]) -> Pixels {
        let mut picture = Raster::filled(WHITE);
        for (layer, (look, _)) in targets.iter().enumerate() {
            match self.painted_backdrop.as_ref().filter(|(painted, _)| painted == look) {
                Some((_, backdrop)) => {
                    picture.clone_from(backdrop);
                    self.costumes.steps += COPYING_STEPS;
                }
                None if look.visible && !self.costumes.is_overworked() => {
                    if let Some(figure) = self.costumes.figure_to_paint(look) {
                        self.costumes.steps += figure.paint(Area::STAGE, &mut picture);
                    }
                    if layer == 0 && look.target == 0 {
                        self.painted_backdrop = Some((*look, picture.clone()));
                    }
                }
                None => {}
            }
            if let Some(pen) = (layer == 0).then(|| self.canvas.figure(Area::STAGE, &mut self.costumes)).flatten() {
                self.costumes.steps += pen.paint(Area::STAGE, &mut picture);
            }
        }

        let mut pixmap = picture.into_pixmap();
        for (look, saying) in targets.iter().filter(|(look, _)| look.visible) {
            if let Some((kind, text)) = saying.filter(|(_, text)| !text.is_empty()) {
                bubble::paint(kind, text, self.head(look), &mut pixmap);
            }
        }
        Pixels(pixmap)
    }

    fn head(&mut self, look: &Look) -> Bounds {
        if self.costumes.is_overworked() {
            return self.pose(look).frame();
        }
        let (whole, pose) = (self.bounds(look), self.pose(look));
        let corners = self.costumes.outline(look).iter().map(|&corner| pose.place(corner));
        Bounds::around(corners.filter(|[_, y]| *y > whole.top - HEAD_HEIGHT)).unwrap_or(whole)
    }
}
