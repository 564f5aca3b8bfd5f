//! Whether a sprite touches other sprites, the pointer or a colour.

use crate::Stage;
use crate::area::Area;
use crate::figure::Figure;
use crate::limits::LIMITS;
use crate::look::Look;
use crate::pixel::{CLEAR, Pixel, PixelRange, WHITE, from_parts, over, showing};
use crate::touch_cache::{Question, Situation};

/// Scratch probes for a colour until it has looked at this many pixels of all layers, and paints the rest.
const PROBE_ALLOWANCE: i32 = 40_000;
/// The steps that it takes to try to rule out an area for one figure.
const AREA_STEPS: u64 = 4;
/// How much further a sprite may reach once its position and its frame are rounded.
const ROUNDING: f64 = 2.0;

impl Stage<'_> {
    /// `others` doesn't include the sprite itself.
    pub fn touches<'a>(&mut self, look: &Look, others: impl Iterator<Item = &'a Look>) -> bool {
        if !look.visible {
            return false;
        }
        self.find_neighbours(look, others);
        !self.neighbours.is_empty() && self.answer(Question::Sprites, look)
    }

    pub fn touches_point(&mut self, look: &Look, [x, y]: [f64; 2]) -> bool {
        let point = [x.floor(), y.ceil()];
        self.neighbours.clear();
        is_within([point[0] - look.x, point[1] - look.y], self.reach(look)) && self.answer(Question::Point(point), look)
    }

    /// Whether the sprite, or its parts that have the colour `mask`, is over `color`. `others` are all other targets
    /// from back to front, the backdrop first.
    pub fn touches_color<'a>(
        &mut self,
        look: &Look,
        color: [u8; 3],
        mask: Option<[u8; 3]>,
        others: impl IntoIterator<Item = &'a Look>,
    ) -> bool {
        self.find_neighbours(look, others.into_iter());
        self.answer(Question::Color { color, mask, pen_changes: self.canvas.changes() }, look)
    }

    /// No part of its frame, grown to whole coordinates, is further than this from its position along either axis.
    #[inline]
    fn reach(&mut self, look: &Look) -> f64 {
        self.costumes.shape(look).reach * look.scale() + ROUNDING
    }

    fn find_neighbours<'a>(&mut self, look: &Look, others: impl Iterator<Item = &'a Look>) {
        self.neighbours.clear();
        let reach = self.reach(look);
        // Clones come in a row and mostly wear the same costume.
        let (mut costume, mut costume_reach, mut seen) = (None, 0.0, 0);
        for other in others.inspect(|_| seen += 1).filter(|other| other.visible) {
            if costume != Some((other.target, other.costume)) {
                (costume, costume_reach) = (Some((other.target, other.costume)), self.costumes.shape(other).reach);
            }
            if is_within([other.x - look.x, other.y - look.y], reach + costume_reach * other.scale() + ROUNDING) {
                self.neighbours.push(*other);
            }
        }
        self.costumes.steps += seen / 2;
    }

    fn answer(&mut self, question: Question, look: &Look) -> bool {
        self.costumes.steps += 8 + 4 * self.neighbours.len() as u64;
        let neighbours = std::mem::take(&mut self.neighbours);
        let situation = Situation { question, look, neighbours: &neighbours, refinements: self.costumes.refinements() };
        let answer = self.touch_cache.recall(situation).unwrap_or_else(|| {
            let answer = match question {
                Question::Point(point) => self.costumes.figure_to_probe(look).map(|figure| figure.probe_ink(point)),
                Question::Sprites => self.meets_sprites(look, &neighbours),
                Question::Color { color, mask, .. } => self.meets_color(look, Wanted { color, mask }, &neighbours),
            };
            self.touch_cache
                .remember(Situation { refinements: self.costumes.refinements(), ..situation }, answer == Some(true));
            answer == Some(true)
        });
        self.neighbours = neighbours;
        answer
    }

    fn area_to_search(&mut self, look: &Look) -> Option<Area> {
        // Scratch draws the sprite that asks at its natural size first.
        self.costumes.refine(look, 100.0);
        self.pose(look).frame().on_stage()
    }

    /// Those whose frames meet the area, and the box around where they do.
    fn overlapping<'a>(&mut self, area: Area, others: &'a [Look]) -> (Vec<&'a Look>, Option<Area>) {
        let mut overlaps: Option<Area> = None;
        let others = others.iter().filter(|other| {
            let overlap = area.intersection(self.pose(other).frame().snapped());
            overlap.inspect(|&overlap| overlaps = Some(overlaps.unwrap_or(overlap).union(overlap))).is_some()
        });
        (others.collect(), overlaps)
    }

    /// `None` if there is nowhere to look.
    fn meets_sprites(&mut self, look: &Look, others: &[Look]) -> Option<bool> {
        let own_area = self.area_to_search(look)?;
        let (others, area) = self.overlapping(own_area, others);
        let (area, own) = (area?, self.costumes.figure_to_probe(look)?);
        Some(others.into_iter().any(|other| {
            if self.costumes.is_interrupted() {
                return true;
            }
            let Some(other) = self.costumes.figure_to_probe(other) else {
                return false;
            };
            let is_shared = |point| own.probe_ink(point) && other.probe_ink(point);
            // Most sprites that touch do so in the middle of their overlap.
            if other
                .on_stage()
                .and_then(|frame| frame.intersection(own_area))
                .is_some_and(|both| is_shared(both.middle()))
            {
                return true;
            }
            let (mut areas, mut points) = (0, 0);
            let mut promising = |part| {
                areas += 1;
                other.may_cover(part) && own.may_cover(part)
            };
            let touches = area.any_tile(&mut promising, &mut |tile| {
                points += tile.points() as u64;
                tile.any_point(is_shared)
            });
            self.costumes.steps += areas * 2 * AREA_STEPS + points * (own.ink_steps() + other.ink_steps()) / 2;
            touches
        }))
    }

    /// `None` if there is nowhere to look.
    fn meets_color(&mut self, look: &Look, wanted: Wanted, others: &[Look]) -> Option<bool> {
        let own_area = self.area_to_search(look)?;
        let (others, overlaps) = self.overlapping(own_area, others);
        let has_pen = self.canvas.changes() > 0;
        // The pen's canvas covers the whole stage, and so does the white behind everything.
        let area = if has_pen || wanted.is(WHITE) { own_area } else { overlaps? };

        let row_cost = area.width() * (others.len() as i32 + i32::from(has_pen) + 1);
        let probed_rows = if row_cost == 0 { area.height() + 1 } else { (PROBE_ALLOWANCE + row_cost - 1) / row_cost };
        let probed = Area { top: area.top.min(area.bottom + probed_rows - 1), ..area };
        let painted = Area { bottom: area.bottom + probed_rows, ..area };
        Some(
            self.search::<Probing>(probed, look, wanted, &others)?
                || painted.height() > 0 && self.search::<Painting>(painted.pixels(), look, wanted, &others)?,
        )
    }

    fn search<M: Method>(&mut self, area: Area, look: &Look, wanted: Wanted, others: &[&Look]) -> Option<bool> {
        let own = M::figure(self, look)?.without_ghost();
        let layers = self.layers::<M>(others);
        let (mut areas, mut steps, mut present) = (0, 0, Vec::new());
        let mut promising = |part| {
            areas += 1;
            M::counts_clear_pixels(wanted.mask) || own.may_cover(part)
        };
        let found = area.any_tile(&mut promising, &mut |tile| {
            if self.costumes.is_interrupted() {
                return true;
            }
            present.clear();
            present.extend(layers.iter().filter(|layer| layer.may_cover(tile)));
            steps += AREA_STEPS * layers.len() as u64;
            let colors = present.iter().map(|layer| layer.colors(tile, &mut steps));
            if !wanted.may_be_in(colors.fold(PixelRange::only(WHITE), |back, front| front.over(back))) {
                return false;
            }
            steps += tile.points() as u64
                * (own.color_steps() + present.iter().map(|layer| layer.color_steps()).sum::<u64>());
            tile.any_point(|point| wanted.is(M::blend(&present, point)) && M::covers(&own, wanted.mask, point))
        });
        self.costumes.steps += steps + areas * AREA_STEPS;
        Some(found)
    }

    /// The targets and the pen's canvas, from back to front.
    fn layers<M: Method>(&mut self, others: &[&Look]) -> Vec<Figure> {
        let (backdrop, sprites) = others.split_at(others.iter().take_while(|other| other.target == 0).count());
        let mut layers: Vec<_> = backdrop.iter().filter_map(|look| M::figure(self, look)).collect();
        layers.extend(self.canvas.figure(&mut self.costumes));
        let (mut costumes, mut bytes) = (Vec::new(), 0);
        for look in sprites {
            let Some(figure) = M::figure(self, look) else { continue };
            if !costumes.contains(&figure.pixels_id()) {
                if bytes > LIMITS.run_bytes {
                    continue;
                }
                costumes.push(figure.pixels_id());
                bytes += figure.bytes();
            }
            layers.push(figure);
        }
        layers
    }
}

#[inline]
fn is_within([dx, dy]: [f64; 2], reach: f64) -> bool {
    (dx.abs() <= reach) & (dy.abs() <= reach)
}

pub(crate) fn is_color(pixel: Pixel, color: [u8; 3]) -> bool {
    Wanted { color, mask: None }.is(pixel)
}

#[derive(Clone, Copy)]
struct Wanted {
    color: [u8; 3],
    mask: Option<[u8; 3]>,
}

impl Wanted {
    /// The bits of red, green and blue that Scratch compares.
    const BITS: [u8; 3] = [0xF8, 0xF8, 0xF0];

    #[inline]
    fn is(self, pixel: Pixel) -> bool {
        self.may_be_in(PixelRange::only(pixel))
    }

    #[inline]
    fn may_be_in(self, PixelRange { least, most }: PixelRange) -> bool {
        (0..3).all(|part| {
            let bits = Self::BITS[part];
            (least[part] & bits..=most[part] & bits).contains(&(self.color[part] & bits))
        })
    }
}

/// One of Scratch's two ways of looking for a colour.
trait Method {
    fn figure(stage: &mut Stage, look: &Look) -> Option<Figure>;
    fn counts_clear_pixels(mask: Option<[u8; 3]>) -> bool;
    /// Whether the sprite is there, and has the mask's colour.
    fn covers(own: &Figure, mask: Option<[u8; 3]>, point: [f64; 2]) -> bool;
    /// The colour of the layers, given from back to front, on white.
    fn blend(layers: &[&Figure], point: [f64; 2]) -> Pixel;
}

struct Probing;

impl Method for Probing {
    fn figure(stage: &mut Stage, look: &Look) -> Option<Figure> {
        stage.costumes.figure_to_probe(look)
    }

    fn counts_clear_pixels(_: Option<[u8; 3]>) -> bool {
        false
    }

    #[inline]
    fn covers(own: &Figure, mask: Option<[u8; 3]>, point: [f64; 2]) -> bool {
        let Some(mask) = mask else {
            return own.probe_ink(point);
        };
        let pixel = own.probe_color(point);
        pixel[3] != 0 && (0..3).all(|part| (mask[part] ^ pixel[part]) & 0xFC == 0)
    }

    #[inline]
    fn blend(layers: &[&Figure], point: [f64; 2]) -> Pixel {
        let (mut blend, mut share) = (CLEAR, 1.0);
        for pixel in layers.iter().rev().map(|layer| layer.probe_color(point)).chain([WHITE]) {
            if pixel == CLEAR {
                continue;
            }
            if pixel[3] == 255 && share == 1.0 {
                return pixel;
            }
            blend = from_parts(|part| f64::from(blend[part]) + f64::from(pixel[part]) * share);
            share *= showing(pixel[3]);
            if share == 0.0 {
                break;
            }
        }
        blend
    }
}

struct Painting;

impl Painting {
    /// Alpha is ignored, so a black mask matches clear pixels.
    fn matches(mask: [u8; 3], pixel: Pixel) -> bool {
        (0..3).all(|part| mask[part].abs_diff(pixel[part]) <= 2)
    }
}

impl Method for Painting {
    fn figure(stage: &mut Stage, look: &Look) -> Option<Figure> {
        stage.costumes.figure_to_paint(look)
    }

    fn counts_clear_pixels(mask: Option<[u8; 3]>) -> bool {
        mask.is_some_and(|mask| Self::matches(mask, CLEAR))
    }

    #[inline]
    fn covers(own: &Figure, mask: Option<[u8; 3]>, point: [f64; 2]) -> bool {
        own.painted(point).is_some_and(|pixel| mask.map_or(pixel[3] != 0, |mask| Self::matches(mask, pixel)))
    }

    #[inline]
    fn blend(layers: &[&Figure], point: [f64; 2]) -> Pixel {
        layers.iter().filter_map(|layer| layer.painted(point)).fold(WHITE, |back, front| over(front, back))
    }
}
