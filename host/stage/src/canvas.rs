//! What the pen has drawn. Marks wait to be painted until someone looks, since most are erased unseen.

use std::sync::Arc;

use crate::decode::Shape;
use crate::figure::Figure;
use crate::limits::LIMITS;
use crate::look::Look;
use crate::pixel::CLEAR;
use crate::raster::Raster;
use crate::run_costumes::RunCostumes;
use crate::{HEIGHT, WIDTH, stroke};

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
    waiting: Vec<Mark>,
    /// An estimate of the work of painting those.
    waiting_steps: u64,
    painted: Option<Arc<Raster>>,
    changes: u64,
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
        listed as u64 + self.painted.as_deref().map_or(0, Raster::bytes)
    }

    pub(crate) fn draw_line(&mut self, line: PenLine, costumes: &mut RunCostumes) {
        let length = (line.to[0] - line.from[0]).abs() + (line.to[1] - line.from[1]).abs();
        if length > LONGEST_DOT && self.lines.len() < LIMITS.listed_lines {
            self.lines.push(line);
        }
        self.add(Mark::Line(line), (length + line.size + 2.0) * (line.size + 2.0), costumes);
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
        let [width, height] = costumes.shape(look).size.map(|side| side * look.scale());
        costumes.refine(look, look.size.max(100.0));
        self.add(Mark::Stamp(*look), width * height, costumes);
    }

    fn add(&mut self, mark: Mark, pixels: f64, costumes: &mut RunCostumes) {
        costumes.steps += 4;
        self.changes += 1;
        if !self.is_watched {
            return;
        }
        self.waiting.push(mark);
        self.waiting_steps += 4 * pixels.min(STAGE_PIXELS) as u64;
        if self.waiting.len() >= LIMITS.waiting_marks || self.waiting_steps >= LIMITS.waiting_steps {
            self.paint_waiting(costumes);
        }
    }

    pub(crate) fn erase(&mut self) {
        self.changes += 1;
        self.lines.clear();
        self.waiting.clear();
        self.waiting_steps = 0;
        self.painted = None;
    }

    /// As a layer of the stage, unless it is empty.
    pub(crate) fn figure(&mut self, costumes: &mut RunCostumes) -> Option<Figure> {
        self.paint_waiting(costumes);
        Figure::new(&Look::plain(0), &Shape::CANVAS, Arc::clone(self.painted.as_ref()?))
    }

    fn paint_waiting(&mut self, costumes: &mut RunCostumes) {
        if self.waiting.is_empty() {
            return;
        }
        let picture = Arc::make_mut(self.painted.get_or_insert_with(|| {
            costumes.steps += STAGE_PIXELS as u64 / 16;
            Arc::new(Raster::filled(CLEAR))
        }));
        for mark in self.waiting.drain(..) {
            if costumes.is_interrupted() {
                break;
            }
            let steps = match mark {
                Mark::Line(line) => stroke::paint(&line, picture),
                Mark::Stamp(look) => costumes.figure_to_paint(&look).map_or(0, |figure| figure.paint(picture)),
            };
            costumes.steps += steps;
        }
        self.waiting_steps = 0;
    }
}
