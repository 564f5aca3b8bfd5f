//! Looks for a colour under a sprite, ruling out as much as it can before it blends any layers.
#![expect(clippy::inline_always, reason = "a tile's points are read in one loop")]

use crate::Stage;
use crate::area::Area;
use crate::figure::Figure;
use crate::limits::LIMITS;
use crate::look::Look;
use crate::pixel::{CLEAR, Pixel, PixelRange, WHITE, from_parts, over, peak, showing};
use crate::points::{Points, Values};

/// Scratch probes for a colour until it has looked at this many pixels of all layers, and paints the rest.
const PROBE_ALLOWANCE: i32 = 40_000;
/// The steps that it takes to blend one more layer at one point.
const BLEND_STEPS: u64 = 3;

impl Stage<'_> {
    /// `None` if there is nowhere to look.
    pub(crate) fn meets_color(&mut self, look: &Look, wanted: Wanted, others: &[Look]) -> Option<bool> {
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

    pub(crate) fn search<M: Method>(
        &mut self,
        area: Area,
        look: &Look,
        wanted: Wanted,
        others: &[&Look],
    ) -> Option<bool> {
        let own = M::figure(self, look)?;
        let own = if wanted.mask.is_some() { own.without_ghost() } else { own.without_tint() };
        let layers = self.layers::<M>(area, others);
        let mut search = Search::new(&own, wanted);
        let rear = search.rule_out(Rear::WHITE, &layers.iter().collect::<Vec<_>>(), area);
        let (behind, before) = layers.split_at(rear.layers);
        let (mut areas, mut present) = (0, Vec::with_capacity(layers.len()));
        let mut promising = |part| {
            areas += 1 + before.len() as u64 / 4;
            (wanted.may_be_in(rear.colors)
                || before.iter().any(|layer| layer.colored_area().intersection(part).is_some()))
                && (M::counts_clear_pixels(wanted.mask) || own.may_cover(part))
        };
        let found = area.any_tile(&mut promising, &mut |tile| {
            let is_near = |layer: &&Figure| layer.colored_area().intersection(tile).is_some();
            present.clear();
            present.extend(behind.iter().filter(is_near));
            let rear = Rear { layers: present.len(), ..rear };
            present.extend(before.iter().filter(is_near).filter(|layer| layer.may_cover(tile)));
            search.steps += Figure::AREA_STEPS * layers.len() as u64;
            self.costumes.is_interrupted() || search.finds_in::<M>(tile, &present, rear)
        });
        self.costumes.steps += search.steps + areas * Figure::AREA_STEPS;
        Some(found)
    }

    /// The targets and the pen's canvas, from back to front.
    pub(crate) fn layers<M: Method>(&mut self, area: Area, others: &[&Look]) -> Vec<Figure> {
        let (backdrop, sprites) = others.split_at(others.iter().take_while(|other| other.target == 0).count());
        let mut layers: Vec<_> = backdrop.iter().filter_map(|look| M::figure(self, look)).collect();
        layers.extend(self.canvas.figure(area, &mut self.costumes));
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

/// The layers at the back that are known to blend to a colour within a range.
#[derive(Clone, Copy)]
struct Rear {
    layers: usize,
    colors: PixelRange,
}

impl Rear {
    const WHITE: Self = Self { layers: 0, colors: PixelRange::only(WHITE) };
}

struct Search<'a> {
    own: &'a Figure,
    wanted: Wanted,
    steps: u64,
    /// One point's pixels, from the front to the first that is opaque.
    pixels: Vec<Pixel>,
}

impl<'a> Search<'a> {
    fn new(own: &'a Figure, wanted: Wanted) -> Self {
        Self { own, wanted, steps: 20, pixels: Vec::new() }
    }

    /// Adds further layers to the rear, for as long as it cannot have the colour in this area.
    fn rule_out(&mut self, mut rear: Rear, layers: &[&Figure], area: Area) -> Rear {
        for layer in &layers[rear.layers..] {
            let colors = layer.colors(area, &mut self.steps).over(rear.colors);
            if self.wanted.may_be_in(colors) {
                break;
            }
            rear = Rear { layers: rear.layers + 1, colors };
        }
        rear
    }

    fn finds_in<M: Method>(&mut self, tile: Area, layers: &[&Figure], rear: Rear) -> bool {
        let rear = self.rule_out(rear, layers, tile);
        let Self { own, wanted, ref mut steps, ref mut pixels } = *self;
        let may_be_in_rear = wanted.may_be_in(rear.colors);
        if rear.layers == layers.len() && !may_be_in_rear {
            return false;
        }
        // The layers in front of those given are clear at the point.
        let mut is_found = |point, layers: &[&Figure], steps: &mut u64| {
            *steps += own.color_steps();
            M::covers(own, wanted.mask, point) && {
                pixels.clear();
                for layer in layers.iter().rev() {
                    *steps += layer.color_steps() + BLEND_STEPS;
                    pixels.extend(Some(layer.tinted(M::color(layer, point))).filter(|pixel| *pixel != CLEAR));
                    if let [.., [.., 255]] = pixels[..] {
                        break;
                    }
                }
                wanted.is(M::blend(pixels))
            }
        };
        // At these, all layers so far are clear.
        let mut open = Points::of(tile);
        for (index, layer) in layers.iter().enumerate().skip(rear.layers).rev() {
            let framed = open.within(layer.colored_area());
            *steps += framed.count() * layer.point_steps();
            let colors = M::colors(layer, framed);
            let is_clear = |pixel| u32::from_le_bytes(pixel) == 0;
            let shows_through = |pixel| (1..0xFF00_0000).contains(&u32::from_le_bytes(pixel));
            let likely = match layer.tint() {
                None => open.select(&colors, |pixel| shows_through(pixel) | !is_clear(pixel) & wanted.is(pixel)),
                Some(tint) => {
                    let peaks = tint.peaks_that_may_become(wanted.peaks());
                    open.select(&colors, |pixel| shows_through(pixel) | !is_clear(pixel) & peaks.contains(&peak(pixel)))
                }
            };
            if likely.iter().any(|(_, point)| is_found(point, &layers[..=index], steps)) {
                return true;
            }
            open = open.select(&colors, is_clear);
            if open.is_empty() {
                return false;
            }
        }
        may_be_in_rear && open.iter().any(|(_, point)| is_found(point, &layers[..rear.layers], steps))
    }
}

pub(crate) fn is_color(pixel: Pixel, color: [u8; 3]) -> bool {
    Wanted { color, mask: None }.is(pixel)
}

#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub color: [u8; 3],
    pub mask: Option<[u8; 3]>,
}

impl Wanted {
    /// The bits of red, green and blue that Scratch compares.
    const BITS: [u8; 3] = [0xF8, 0xF8, 0xF0];

    #[inline]
    pub(crate) fn is(self, pixel: Pixel) -> bool {
        let word = |[red, green, blue]: [u8; 3]| u32::from_le_bytes([red, green, blue, 0]);
        (u32::from_le_bytes(pixel) ^ word(self.color)) & word(Self::BITS) == 0
    }

    /// The values that its strongest part may have.
    fn peaks(self) -> [u8; 2] {
        let ends = |fill: u8| [0, 1, 2].map(|part| self.color[part] & Self::BITS[part] | fill & !Self::BITS[part]);
        [0, u8::MAX].map(ends).map(|[red, green, blue]| peak([red, green, blue, 255]))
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
pub(crate) trait Method {
    fn figure(stage: &mut Stage, look: &Look) -> Option<Figure>;
    fn counts_clear_pixels(mask: Option<[u8; 3]>) -> bool;
    /// Whether the sprite is there, and has the mask's colour.
    fn covers(own: &Figure, mask: Option<[u8; 3]>, point: [f64; 2]) -> bool;
    /// Before it is tinted.
    fn color(layer: &Figure, point: [f64; 2]) -> Pixel;
    fn colors(layer: &Figure, points: Points) -> Values<Pixel>;
    /// Of pixels given from front to back, on white.
    fn blend(pixels: &[Pixel]) -> Pixel;
}

pub(crate) struct Probing;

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
        let pixel = own.tinted(own.probe_color(point));
        pixel[3] != 0 && (0..3).all(|part| (mask[part] ^ pixel[part]) & 0xFC == 0)
    }

    #[inline(always)]
    fn color(layer: &Figure, point: [f64; 2]) -> Pixel {
        layer.probe_color(point)
    }

    fn colors(layer: &Figure, points: Points) -> Values<Pixel> {
        layer.probe_colors(points)
    }

    #[inline]
    fn blend(pixels: &[Pixel]) -> Pixel {
        let (mut blend, mut share) = (CLEAR, 1.0);
        for pixel in pixels.iter().chain([&WHITE]) {
            blend = from_parts(|part| f64::from(blend[part]) + f64::from(pixel[part]) * share);
            share *= showing(pixel[3]);
            if share == 0.0 {
                break;
            }
        }
        blend
    }
}

pub(crate) struct Painting;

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
        own.painted(point)
            .is_some_and(|pixel| mask.map_or(pixel[3] != 0, |mask| Self::matches(mask, own.tinted(pixel))))
    }

    #[inline(always)]
    fn color(layer: &Figure, point: [f64; 2]) -> Pixel {
        layer.painted(point).unwrap_or(CLEAR)
    }

    fn colors(layer: &Figure, points: Points) -> Values<Pixel> {
        points.read(|point| Self::color(layer, point))
    }

    #[inline]
    fn blend(pixels: &[Pixel]) -> Pixel {
        pixels.iter().rfold(WHITE, |back, &front| over(front, back))
    }
}
