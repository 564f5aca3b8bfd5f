//! Upright rectangles in stage coordinates, where y points up.

use crate::CORNER;
use crate::pixel::floor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Bounds {
    pub(crate) fn around(points: impl Iterator<Item = [f64; 2]>) -> Option<Self> {
        points.map(|[x, y]| Self { left: x, right: x, top: y, bottom: y }).reduce(|a, b| Self {
            left: a.left.min(b.left),
            right: a.right.max(b.right),
            top: a.top.max(b.top),
            bottom: a.bottom.min(b.bottom),
        })
    }

    /// The box around two points, with a margin.
    pub(crate) fn between([x, y]: [f64; 2], [other_x, other_y]: [f64; 2], margin: f64) -> Self {
        Self {
            left: x.min(other_x) - margin,
            right: x.max(other_x) + margin,
            top: y.max(other_y) + margin,
            bottom: y.min(other_y) - margin,
        }
    }

    /// Grown to whole coordinates.
    pub(crate) fn snapped(self) -> Area {
        Area { left: floor(self.left), right: -floor(-self.right), top: -floor(-self.top), bottom: floor(self.bottom) }
    }

    /// The part that is on the stage, unless it has no width or height.
    pub(crate) fn on_stage(self) -> Option<Area> {
        let area = self.snapped().intersection(Area::STAGE)?;
        (area.width() > 0 && area.height() > 0).then_some(area)
    }
}

/// The points with whole coordinates in a rectangle, those on its edges too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
}

impl Area {
    pub(crate) const STAGE: Self =
        Self { left: -CORNER[0] as i32, right: CORNER[0] as i32, top: CORNER[1] as i32, bottom: -CORNER[1] as i32 };

    /// Up to this many points a side, looking at each is quicker than ruling them out together.
    pub(crate) const TILE_SIDE: i32 = 8;

    pub(crate) fn width(self) -> i32 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> i32 {
        self.top - self.bottom
    }

    pub(crate) fn points(self) -> i32 {
        (self.width() + 1) * (self.height() + 1)
    }

    pub(crate) fn middle(self) -> [f64; 2] {
        [self.left.midpoint(self.right).into(), self.bottom.midpoint(self.top).into()]
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            right: self.right.min(other.right),
            top: self.top.min(other.top),
            bottom: self.bottom.max(other.bottom),
        };
        (shared.left <= shared.right && shared.bottom <= shared.top).then_some(shared)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            top: self.top.max(other.top),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub(crate) fn grown(self, by: i32) -> Self {
        Self { left: self.left - by, right: self.right + by, top: self.top + by, bottom: self.bottom - by }
    }

    /// The bottom left corners of the stage's pixels that fill it.
    pub(crate) fn pixels(self) -> Self {
        Self { right: self.right - 1, top: self.top - 1, ..self }
    }

    /// Halves it down to small tiles, dropping the parts that aren't `promising`, until one passes the `test`.
    pub(crate) fn any_tile(
        self,
        promising: &mut impl FnMut(Self) -> bool,
        test: &mut impl FnMut(Self) -> bool,
    ) -> bool {
        // Asking about two tiles together seldom spares asking about each.
        let tiles = (self.width() / Self::TILE_SIDE + 1) * (self.height() / Self::TILE_SIDE + 1);
        if tiles != 2 && !promising(self) {
            return false;
        }
        if tiles == 1 {
            return test(self);
        }
        // The first half is a whole number of tiles.
        let half = |length: i32| (length / Self::TILE_SIDE + 1) / 2 * Self::TILE_SIDE - 1;
        let halves = if self.width() > self.height() {
            let middle = self.left + half(self.width());
            [Self { right: middle, ..self }, Self { left: middle + 1, ..self }]
        } else {
            let middle = self.bottom + half(self.height());
            [Self { top: middle, ..self }, Self { bottom: middle + 1, ..self }]
        };
        halves.into_iter().any(|half| half.any_tile(promising, test))
    }
}
