//! Whether a sprite touches other sprites, the pointer or a colour.

use crate::area::Area;
use crate::color_search::Wanted;
use crate::figure::Figure;
use crate::look::Look;
use crate::points::Points;
use crate::touch_cache::{Question, Situation};
use crate::{ROUNDING, Stage};

/// Among more sprites than this, it pays to try the nearest before all have been listed.
const CROWD: usize = 32;

impl Stage<'_> {
    /// `others` doesn't include the sprite itself.
    pub fn touches<'a>(&mut self, look: &Look, others: impl Iterator<Item = &'a Look>) -> bool {
        if !look.visible {
            return false;
        }
        // In a crowd, a sprite that is very near mostly settles it, long before all have been looked at.
        let is_crowd = others.size_hint().1.is_some_and(|most| most > CROWD);
        self.find_neighbours(look, others, is_crowd)
            || !self.neighbours.is_empty() && self.answer(Question::Sprites, look)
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
        self.find_neighbours(look, others.into_iter(), false);
        self.answer(Question::Color { color, mask, pen_changes: self.canvas.changes() }, look)
    }

    /// No part of its frame, grown to whole coordinates, is further than this from its position along either axis.
    #[inline]
    pub(crate) fn reach(&mut self, look: &Look) -> f64 {
        self.costumes.shape(look).reach * look.scale() + ROUNDING
    }

    /// If it `may_end_early`, it does so with true at one that surely touches the sprite.
    fn find_neighbours<'a>(
        &mut self,
        look: &Look,
        others: impl Iterator<Item = &'a Look>,
        may_end_early: bool,
    ) -> bool {
        self.neighbours.clear();
        let (own_reach, Look { x, y, .. }) = (self.reach(look) + ROUNDING, *look);
        // Clones come in a row and mostly wear the same costume.
        let (mut costume, mut costume_reach, mut seen) = ((usize::MAX, 0), 0.0, 0);
        for other in others {
            seen += 1;
            if !other.visible {
                continue;
            }
            if costume != (other.target, other.costume) {
                std::hint::cold_path();
                (costume, costume_reach) = ((other.target, other.costume), self.costumes.shape(other).reach);
            }
            let (offset, reach) = ([other.x - x, other.y - y], own_reach + costume_reach * other.scale());
            if is_within(offset, reach) {
                std::hint::cold_path();
                if may_end_early && is_within(offset, reach / 4.0) && self.surely_meets(look, other) == Some(true) {
                    self.costumes.steps += seen / 2;
                    return true;
                }
                self.neighbours.push(*other);
            }
        }
        self.costumes.steps += seen / 2;
        false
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

    pub(crate) fn area_to_search(&mut self, look: &Look) -> Option<Area> {
        // Scratch draws the sprite that asks at its natural size first.
        self.costumes.refine(look, 100.0);
        self.pose(look).frame().on_stage()
    }

    /// Those whose frames meet the area, and the box around where they do.
    pub(crate) fn overlapping<'a>(&mut self, area: Area, others: &'a [Look]) -> (Vec<&'a Look>, Option<Area>) {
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
        let (mut others, area) = self.overlapping(own_area, others);
        let (area, own) = (area?, self.costumes.figure_to_probe(look)?);
        // The nearest is the likeliest, and one is enough.
        others.sort_unstable_by_key(|other| ((other.x - look.x).powi(2) + (other.y - look.y).powi(2)).to_bits());
        Some(others.into_iter().any(|other| {
            if self.costumes.is_interrupted() {
                return true;
            }
            let Some(other) = self.costumes.figure_to_probe(other) else {
                return false;
            };
            if meet_in_middle(&own, &other) {
                return true;
            }
            let (mut areas, mut steps) = (0, 0);
            let mut promising = |part| {
                areas += 1;
                other.may_cover(part) && own.may_cover(part)
            };
            let touches = area.any_tile(&mut promising, &mut |tile| {
                let mut points = Points::of(tile);
                [&own, &other].into_iter().all(|figure| {
                    steps += points.count() * figure.point_steps();
                    points = points.select(&figure.probe_inks(points), |is_inked| is_inked);
                    !points.is_empty()
                })
            });
            self.costumes.steps += areas * 2 * Figure::AREA_STEPS + steps;
            touches
        }))
    }

    #[inline(never)]
    fn surely_meets(&mut self, look: &Look, other: &Look) -> Option<bool> {
        self.costumes.refine(look, 100.0);
        Some(meet_in_middle(&self.costumes.figure_to_probe(look)?, &self.costumes.figure_to_probe(other)?))
    }
}

/// Most sprites that touch do so in the middle of their overlap.
fn meet_in_middle(one: &Figure, other: &Figure) -> bool {
    let both = one.on_stage().zip(other.on_stage()).and_then(|(one, other)| one.intersection(other));
    both.is_some_and(|both| one.probe_ink(both.middle()) && other.probe_ink(both.middle()))
}

#[inline]
fn is_within([dx, dy]: [f64; 2], reach: f64) -> bool {
    // One comparison is one branch, which is seldom taken.
    (if dx.abs() > dy.abs() { dx.abs() } else { dy.abs() }) <= reach
}
