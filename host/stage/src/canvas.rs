//! What the pen has drawn. Marks wait to be painted until someone looks, and are then painted only where they look,
//! since most are erased unseen.

use std::sync::Arc;

use crate::area::{Area, Bounds};
use crate::canvas_tiles::CanvasTiles;
use crate::decode::Shape;
use crate::figure::Figure;
use crate::limits::LIMITS;
use crate::look::Look;
use crate::pixel::CLEAR;
use crate::raster::Raster;
use crate::run_costumes::RunCostumes;
use crate::{HEIGHT, ROUNDING, WIDTH, stroke};

const STAGE_PIXELS: f64 = (WIDTH * HEIGHT) as f64;
/// Going to where a sprite already is moves it by rounding errors at most, and that is no line.
const LONGEST_DOT: f64 = 1e-6;
/// Other sprites may draw this many lines between two parts of a line that are joined.
const MOST_LINES_BETWEEN: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PenLine {
    pub from: [f64; 2],
    pub to: [f64; 2],
    pub size: f64,
    /// Red, green, blue and opacity, each from 0 to 1.
    pub color: [f32; 4],
}

#[derive(Default)]
pub(crate) struct Canvas {
    /// Whether anyone can ever look.
    is_watched: bool,
    lines: Vec<PenLine>,
    /// The marks that some tile still lacks, each with the pixels that it may change.
    waiting: Vec<(Area, Mark)>,
    /// An estimate of the work of painting those.
    waiting_steps: u64,
    painted: Option<Painted>,
    changes: u64,
}

struct Painted {
    picture: Arc<Raster>,
    tiles: Box<CanvasTiles>,
}

enum Mark {
    Line(PenLine),
    Stamp(Look),
}

impl Canvas {
    pub(crate) fn new(is_watched: bool) -> Self {
        Self { is_watched, ..Self::default() }
    }

    pub(crate) fn lines(&self) -> &[PenLine] {
        &self.lines
    }

    /// How often it has been drawn on or erased.
    pub(crate) fn changes(&self) -> u64 {
        self.changes
    }

    pub(crate) fn held_bytes(&self) -> u64 {
        let listed = size_of_val(self.lines.as_slice()) + size_of_val(self.waiting.as_slice());
        listed as u64 + self.painted.as_ref().map_or(0, |painted| painted.picture.bytes())
    }

    pub(crate) fn draw_line(&mut self, line: PenLine, costumes: &mut RunCostumes) {
        let length = (line.to[0] - line.from[0]).abs() + (line.to[1] - line.from[1]).abs();
        if length > LONGEST_DOT && self.lines.len() < LIMITS.listed_lines {
            self.lines.push(line);
        }
        let place = || Bounds::between(line.from, line.to, line.size / 2.0 + ROUNDING);
        self.add(Mark::Line(line), place, (length + line.size + 2.0) * (line.size + 2.0), costumes);
    }

    /// Makes the last line a part of the one that began at `start` and ends where it begins.
    pub(crate) fn join_last_line(&mut self, start: [f64; 2]) {
        let Some((last, earlier)) = self.lines.split_last_mut() else { return };
        let mut recent = earlier.iter_mut().rev().take(MOST_LINES_BETWEEN);
        if let Some(line) = recent.find(|line| line.from == start && line.to == last.from) {
            line.to = last.to;
            self.lines.pop();
        }
    }

    pub(crate) fn stamp(&mut self, look: &Look, costumes: &mut RunCostumes) {
        let shape = costumes.shape(look);
        let [width, height] = shape.size.map(|side| side * look.scale());
        costumes.refine(look, look.size.max(100.0));
        let place = || Bounds::between([look.x, look.y], [look.x, look.y], shape.reach * look.scale() + ROUNDING);
        self.add(Mark::Stamp(*look), place, width * height, costumes);
    }

    fn add(&mut self, mark: Mark, place: impl Fn() -> Bounds, pixels: f64, costumes: &mut RunCostumes) {
        costumes.steps += 4;
        self.changes += 1;
        if !self.is_watched {
            return;
        }
        self.waiting.push((place().snapped(), mark));
        self.waiting_steps += 4 * pixels.min(STAGE_PIXELS) as u64;
        if self.waiting.len() >= LIMITS.waiting_marks || self.waiting_steps >= LIMITS.waiting_steps {
            self.paint_waiting(Area::STAGE, costumes);
        }
    }

    pub(crate) fn erase(&mut self) {
        self.changes += 1;
        self.lines.clear();
        self.waiting.clear();
        self.waiting_steps = 0;
        self.painted = None;
    }

    /// As a layer of the stage, unless it is empty. It is up to date only within the area.
    pub(crate) fn figure(&mut self, area: Area, costumes: &mut RunCostumes) -> Option<Figure> {
        self.paint_waiting(area, costumes);
        Figure::new(&Look::plain(0), &Shape::CANVAS, Arc::clone(&self.painted.as_ref()?.picture))
    }

    fn paint_waiting(&mut self, area: Area, costumes: &mut RunCostumes) {
        // A probe may read a pixel beside its point.
        let pixels = area.grown(ROUNDING as i32).intersection(Area::STAGE.pixels());
        let Some(pixels) = pixels.filter(|_| !self.waiting.is_empty()) else { return };
        let Painted { picture, tiles } = self.painted.get_or_insert_with(|| {
            costumes.steps += STAGE_PIXELS as u64 / 16;
            Painted { picture: Arc::new(Raster::filled(CLEAR)), tiles: Box::default() }
        });
        let picture = Arc::make_mut(picture);
        costumes.steps += pixels.points() as u64 / 128;
        for (part, shown) in tiles.catch_up(pixels, self.waiting.len()) {
            let lacking = &self.waiting[shown..];
            costumes.steps += 10 + 2 * lacking.len() as u64;
            for (_, mark) in lacking.iter().filter(|(place, _)| place.intersection(part).is_some()) {
                if costumes.is_interrupted() {
                    break;
                }
                costumes.steps += match mark {
                    Mark::Line(line) => stroke::paint(line, part, picture),
                    Mark::Stamp(look) => costumes.figure_to_paint(look).map_or(0, |figure| figure.paint(part, picture)),
                };
            }
        }
        if pixels == Area::STAGE.pixels() {
            self.waiting.clear();
            self.waiting_steps = 0;
            **tiles = CanvasTiles::default();
        }
    }
}
