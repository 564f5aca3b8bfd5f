//! How many lines and curves a shape is made of. An arc becomes more of them the longer its radius is.

use svgtypes::{PathParser, PathSegment};

use super::{LIMITS, LONGEST_EMPTY_ROW};

/// For a whole turn. That grows with the sixth root of the radius.
pub(super) fn in_arc(radius: f64) -> f64 {
    if radius <= LIMITS.arc_radius { 4.0 + libm::cbrt(12.0 * radius).sqrt() } else { f64::INFINITY }
}

pub(super) fn in_path(data: &str) -> f64 {
    // No point of the path so far is further than `extent` from another.
    let (mut extent, mut row) = (0.0, 0);
    let segments = PathParser::from(data).map_while(Result::ok).map(|segment| {
        let may_be_empty = matches!(segment, PathSegment::ClosePath { .. } | PathSegment::EllipticalArc { .. });
        row = if may_be_empty { row + 1 } else { 0 };
        if row > LONGEST_EMPTY_ROW {
            return f64::INFINITY;
        }
        extent += match segment {
            PathSegment::ClosePath { .. } => 0.0,
            PathSegment::HorizontalLineTo { x: at, .. } | PathSegment::VerticalLineTo { y: at, .. } => at.abs(),
            PathSegment::MoveTo { x, y, .. }
            | PathSegment::LineTo { x, y, .. }
            | PathSegment::CurveTo { x, y, .. }
            | PathSegment::SmoothCurveTo { x, y, .. }
            | PathSegment::Quadratic { x, y, .. }
            | PathSegment::SmoothQuadratic { x, y, .. }
            | PathSegment::EllipticalArc { x, y, .. } => x.abs() + y.abs(),
        };
        let PathSegment::EllipticalArc { rx, ry, .. } = segment else { return 1.0 };
        // Radii that are too short for the arc's ends are scaled up together.
        in_arc(rx.abs().max(ry.abs()) * (extent / rx.abs().min(ry.abs()).max(1e-5)).max(1.0))
    });
    segments.sum()
}
