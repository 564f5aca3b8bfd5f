//! Upright rectangles in stage coordinates, where y points up.

use crate::CORNER;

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

    /// Grown to whole coordinates.
    pub(crate) fn snapped(self) -> Area {
        Area {
            left: self.left.floor() as i32,
            right: self.right.ceil() as i32,
            top: self.top.ceil() as i32,
            bottom: self.bottom.floor() as i32,
        }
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

    /// Below this many points, looking at each is quicker than ruling them out together.
    const TILE_POINTS: i32 = 64;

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

    /// The bottom left corners of the stage's pixels that fill it.
    pub(crate) fn pixels(self) -> Self {
        Self { right: self.right - 1, top: self.top - 1, ..self }
    }

    pub(crate) fn any_point(self, mut test: impl FnMut([f64; 2]) -> bool) -> bool {
        (self.bottom..=self.top).any(|y| (self.left..=self.right).any(|x| test([x.into(), y.into()])))
    }

    /// Halves it down to small tiles, dropping the parts that aren't `promising`, until one passes the `test`.
    pub(crate) fn any_tile(
        self,
        promising: &mut impl FnMut(Self) -> bool,
        test: &mut impl FnMut(Self) -> bool,
    ) -> bool {
        if !promising(self) {
            return false;
        }
        if self.points() <= Self::TILE_POINTS {
            return test(self);
        }
        let halves = if self.width() > self.height() {
            let middle = self.left + self.width() / 2;
            [Self { right: middle, ..self }, Self { left: middle + 1, ..self }]
        } else {
            let middle = self.bottom + self.height() / 2;
            [Self { top: middle, ..self }, Self { bottom: middle + 1, ..self }]
        };
        halves.into_iter().any(|half| half.any_tile(promising, test))
    }
}
