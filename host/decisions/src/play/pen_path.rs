//! The pen's drawing as one line with corners, however many moves each side took.

use greenflag_vm::PenLine;

use super::read::distance;
use crate::Value;

/// How far a corner may be off.
const TOLERANCE: f64 = 1.0;
/// The sine of the largest angle that is no corner.
const STRAIGHT: f64 = 1e-4;

#[derive(Default)]
pub(super) struct PenPath {
    /// With both ends.
    corners: Vec<[f64; 2]>,
    has_gap: bool,
}

impl PenPath {
    pub(super) fn of(lines: &[PenLine]) -> Self {
        let has_gap = lines.windows(2).any(|pair| distance(pair[0].to, pair[1].from) > TOLERANCE);
        Self {
            corners: corners(lines.first().map(|line| line.from).into_iter().chain(lines.iter().map(|it| it.to))),
            has_gap,
        }
    }

    /// The items of [`crate::game::Subject::PenPath`].
    pub(super) fn difference_from(&self, wanted: &[[f64; 2]]) -> Value {
        let wanted = corners(wanted.iter().copied());
        let wrong = self.corners.iter().zip(&wanted).position(|(one, other)| distance(*one, *other) > TOLERANCE);
        let items: Vec<Value> = match wrong {
            _ if self.has_gap => vec!["gap".into()],
            Some(index) => {
                vec!["corner".into(), index.into(), self.corners[index][0].into(), self.corners[index][1].into()]
            }
            None if self.corners.len() == wanted.len() => Vec::new(),
            None => vec!["corners".into(), self.corners.len().into()],
        };
        Value::array(items)
    }
}

/// Leaves out the points at which the line goes straight on.
fn corners(points: impl Iterator<Item = [f64; 2]>) -> Vec<[f64; 2]> {
    let mut corners = Vec::new();
    for point in points {
        if let [.., before, last] = corners[..]
            && goes_straight_on(before, last, point)
        {
            corners.pop();
        }
        corners.push(point);
    }
    corners
}

fn goes_straight_on(from: [f64; 2], through: [f64; 2], to: [f64; 2]) -> bool {
    let ([x1, y1], [x2, y2]) = ([through[0] - from[0], through[1] - from[1]], [to[0] - through[0], to[1] - through[1]]);
    x1 * x2 + y1 * y2 >= 0.0 && (x1 * y2 - y1 * x2).abs() <= STRAIGHT * distance(from, through) * distance(through, to)
}
