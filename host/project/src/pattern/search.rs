//! Finds a pattern's scripts among a target's.
//!
//! The target's blocks are laid out in reading order, so that each mouth is a range and a gap skips any stretch of it.
//! Each block of the pattern is then tried against all of them once, and nothing is tried twice.

use std::ops::Range;

use super::face::Face;
use super::{Sequence, Step};
use crate::{Block, Script, Target};

/// A target's scripts that have a hat.
#[derive(Default)]
pub(super) struct Scripts {
    lines: Vec<Line>,
    scripts: Vec<Range<usize>>,
}

/// A block that is not in a slot.
struct Line {
    face: Face,
    mouths: Vec<Range<usize>>,
    /// The index after all that its mouths hold.
    end: usize,
    /// Whether a block is joined below it. That one is at `end`.
    has_next: bool,
}

/// Stands for the end of a row that is not there. No range reaches it.
const NOWHERE: usize = usize::MAX;

impl Scripts {
    pub(super) fn of(target: &Target) -> Self {
        let mut this = Self::default();
        for script in target.scripts.iter().filter(|script| Script::can_run(script)) {
            let range = this.lay_out(&script.blocks);
            this.scripts.push(range);
        }
        this
    }

    fn lay_out(&mut self, blocks: &[Block]) -> Range<usize> {
        let start = self.lines.len();
        for (place, block) in blocks.iter().enumerate() {
            let (index, (face, mouths)) = (self.lines.len(), Face::of(block));
            self.lines.push(Line { face, mouths: Vec::new(), end: 0, has_next: place + 1 < blocks.len() });
            self.lines[index].mouths = mouths.into_iter().map(|mouth| self.lay_out(mouth)).collect();
            self.lines[index].end = self.lines.len();
        }
        start..self.lines.len()
    }

    pub(super) fn have_reporter(&self, wanted: &Face) -> bool {
        self.lines.iter().any(|line| line.face.holds(wanted))
    }

    pub(super) fn have_stack(&self, wanted: &Sequence) -> bool {
        !self.covered(wanted, self.scripts.iter().cloned().enumerate().collect()).is_empty()
    }

    /// Takes ranges, each with a number, and gives the numbers of those that the sequence covers.
    fn covered(&self, sequence: &Sequence, mut ranges: Vec<(usize, Range<usize>)>) -> Vec<usize> {
        for (place, row) in sequence.rows.iter().enumerate() {
            if ranges.is_empty() {
                break;
            }
            let mut ends = self.ends(row);
            let follows_gap = place > 0 || sequence.starts_with_gap;
            if follows_gap && place + 1 == sequence.rows.len() && !sequence.ends_with_gap {
                // A later start overwrites an earlier one, and leaves more room for the rows before it.
                let mut starts = vec![None; ends.len()];
                for (start, end) in ends.into_iter().enumerate().filter(|(_, end)| *end != NOWHERE) {
                    starts[end] = Some(start);
                }
                let closed = ranges.into_iter().filter(|(_, rest)| starts[rest.end] >= Some(rest.start));
                return closed.map(|(number, _)| number).collect();
            }
            if follows_gap {
                // The match that ends first leaves the most room for the rows after it.
                for start in (1..ends.len()).rev() {
                    ends[start - 1] = ends[start - 1].min(ends[start]);
                }
            }
            ranges.retain_mut(|(_, rest)| {
                rest.start = ends[rest.start];
                rest.start <= rest.end
            });
        }
        ranges.into_iter().filter(|(_, rest)| sequence.ends_with_gap || rest.is_empty()).map(|it| it.0).collect()
    }

    /// For each index and the one after the last, where the row ends if it starts there.
    fn ends(&self, row: &[Step]) -> Vec<usize> {
        let mut ends: Vec<_> = (0..self.lines.len()).chain([NOWHERE]).collect();
        for (place, step) in row.iter().enumerate() {
            let (fits, needs_next) = (self.fitting(step), place + 1 < row.len());
            for end in &mut ends {
                let line = self.lines.get(*end).filter(|line| fits[*end] && (line.has_next || !needs_next));
                *end = line.map_or(NOWHERE, |line| line.end);
            }
        }
        ends
    }

    /// For each line, whether it is that block with those mouths.
    fn fitting(&self, step: &Step) -> Vec<bool> {
        let is_alike = |line: &Line| line.mouths.len() == step.mouths.len() && step.face.fits(&line.face);
        let mut found: Vec<_> = (0..self.lines.len()).filter(|index| is_alike(&self.lines[*index])).collect();
        for (place, mouth) in step.mouths.iter().enumerate() {
            let ranges = found.into_iter().map(|index| (index, self.lines[index].mouths[place].clone()));
            found = self.covered(mouth, ranges.collect());
        }
        let mut fits = vec![false; self.lines.len()];
        for index in found {
            fits[index] = true;
        }
        fits
    }
}
