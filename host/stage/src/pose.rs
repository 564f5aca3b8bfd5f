//! The map between a costume's rectangle and the stage.
//!
//! A *spot* is a place in a costume, from `[0, 0]` at its top left to `[1, 1]` at its bottom right.

use std::f64::consts::PI;

use crate::area::Bounds;
use crate::decode::Shape;
use crate::look::{Look, single};

/// Takes a unit square around the origin, lying upside down as in Scratch, to the costume's place on the stage.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    across: [f64; 2],
    along: [f64; 2],
    middle: [f64; 2],
}

impl Pose {
    pub(crate) fn new(look: &Look, shape: &Shape) -> Self {
        let (sin, cos) = libm::sincos((270.0 - look.drawn_direction()) * PI / 180.0);
        let (sin, cos) = (single(sin), single(cos));
        let percent = single(look.size);
        let percent = [if look.is_mirrored() { -percent } else { percent }, percent];
        let [width, height] = [0, 1].map(|axis| single(shape.size[axis] * percent[axis] / 100.0));
        let [right, down] =
            [0, 1].map(|axis| single((shape.centre[axis] - shape.size[axis] / 2.0) * percent[axis] / 100.0));
        let [x, y] = look.position();
        Self {
            across: [width * cos, width * sin].map(single),
            along: [height * -sin, height * cos].map(single),
            middle: [cos * right + sin * down + x, sin * right - cos * down + y].map(single),
        }
    }

    /// The box around the whole costume, transparent parts too.
    pub(crate) fn frame(&self) -> Bounds {
        let [x, y] = self.middle;
        let [dx, dy] = [0, 1].map(|axis| (0.5 * self.across[axis]).abs() + (0.5 * self.along[axis]).abs());
        Bounds { left: x - dx, right: x + dx, top: y + dy, bottom: y - dy }
    }

    /// Where a point of the unit square lands.
    #[inline]
    pub(crate) fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let along = |axis: usize| single(x * self.across[axis] + y * self.along[axis] + self.middle[axis]);
        [along(0), along(1)]
    }

    /// `None` if the costume has shrunk to nothing, or is nowhere.
    pub(crate) fn inverse(&self) -> Option<Inverse> {
        let Self { across, along, middle } = *self;
        let factor = 1.0 / (across[0] * along[1] - across[1] * along[0]);
        let scaled = |pair: [f64; 2]| pair.map(|number| single(number * factor));
        let inverse = Inverse {
            per_x: scaled([along[1], -across[1]]),
            per_y: scaled([-along[0], across[0]]),
            origin: scaled([
                along[0] * middle[1] - along[1] * middle[0],
                across[1] * middle[0] - across[0] * middle[1],
            ]),
        };
        [inverse.per_x, inverse.per_y, inverse.origin].as_flattened().iter().all(|n| n.is_finite()).then_some(inverse)
    }
}

/// Takes the stage to a costume's spots.
#[derive(Clone, Copy)]
pub(crate) struct Inverse {
    per_x: [f64; 2],
    per_y: [f64; 2],
    origin: [f64; 2],
}

impl Inverse {
    #[inline]
    pub(crate) fn spot(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let along = |axis: usize| x * self.per_x[axis] + y * self.per_y[axis] + self.origin[axis];
        [0.5 - along(0), along(1) + 0.5]
    }

    /// How far, along each of the costume's axes, the spots of a rectangle of this size lie from its middle's.
    #[inline]
    pub(crate) fn spread(&self, [width, height]: [f64; 2]) -> [f64; 2] {
        let along = |axis: usize| 0.5 * (width * self.per_x[axis].abs() + height * self.per_y[axis].abs());
        [along(0), along(1)]
    }
}
