//! The cost of tiny-skia's work on one path: dashing it, stroking it, and following its edges down the rows.

use resvg::tiny_skia::{Path, PathBuilder, PathSegment, PathStroker, Point, Stroke, Transform};
use resvg::usvg;

use super::{LONGEST_EMPTY_ROW, Meter, STROKE_REACH};

/// For each point of a stroke's outline.
const OUTLINE_STEPS: f64 = 25.0;
const OUTLINE_BYTES: f64 = 40.0;
/// The most points that a cap or a join has.
const CORNER_POINTS: f64 = 24.0;
/// In pixels. At five times this, tiny-skia's row numbers overflow, and it panics in a way that can't be caught.
const FILL_REACH: f32 = 1e8;
/// A bigger picture is drawn in tiles, and each goes through the whole path.
const TILE_SIDE: f64 = 8191.0;

/// Enters the cost of the edges of a path that is filled on a layer of this size, while `held` bytes are in use.
pub(super) fn plan_fill(path: &Path, transform: Transform, size: [f64; 2], held: f64, meter: &mut Meter) -> Option<()> {
    let count = path.points().len() as f64;
    meter.borrow(held + 250.0 * count)?;
    meter.spend(5.0 * count)?;
    let mut points = path.points().to_vec();
    transform.map_points(&mut points);
    if points.iter().any(|point| point.x.abs().max(point.y.abs()) > FILL_REACH) || has_long_empty_row(path) {
        return None;
    }
    let longest = size[0].max(size[1]);
    let length: f64 = sides(&points).map(|(from, to)| f64::from(from.distance(to)).min(longest)).sum();
    let tiles: f64 = size.iter().map(|side| (side / TILE_SIDE).ceil()).product();
    meter.plan(tiles * 40.0 * count + 6.0 * length + pairs_sharing_rows(&points) / 2.0)
}

fn has_long_empty_row(path: &Path) -> bool {
    let mut row = 0;
    path.segments().any(|segment| {
        row = if matches!(segment, PathSegment::MoveTo(_) | PathSegment::Close) { row + 1 } else { 0 };
        row > LONGEST_EMPTY_ROW
    })
}

fn sides(points: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// About how many pairs of sides could cross. Each crossing reorders the list of a row's edges.
fn pairs_sharing_rows(points: &[Point]) -> f64 {
    let (top, bottom) = points.iter().fold((f32::MAX, f32::MIN), |(top, bottom), it| (top.min(it.y), bottom.max(it.y)));
    // Four rows are scanned for each of the picture's.
    let bands = ((4.0 * (bottom - top)) as usize).clamp(1, points.len());
    let band = |y: f32| (((y - top) / (bottom - top) * bands as f32) as usize).min(bands - 1);
    let mut starts_and_ends = vec![[0.0; 2]; bands];
    for (from, to) in sides(points).filter(|(from, to)| from.y != to.y) {
        starts_and_ends[band(from.y.min(to.y))][0] += 1.0;
        starts_and_ends[band(from.y.max(to.y))][1] += 1.0;
    }
    let (mut open, mut pairs) = (0.0, 0.0);
    for [starts, ends] in starts_and_ends {
        pairs += starts * (open + starts / 2.0);
        open += starts - ends;
    }
    pairs
}

/// As [`plan_fill`], for its stroke. Only stroking it tells, so that is done here too once it is known to fit.
pub(super) fn plan_stroke(
    path: &Path,
    stroke: &usvg::Stroke,
    transform: Transform,
    size: [f64; 2],
    held: f64,
    meter: &mut Meter,
) -> Option<()> {
    let (style, scale) = (stroke.to_tiny_skia(), PathStroker::compute_resolution_scale(&transform));
    let mut dashed = None;
    if let Some((dash, lengths)) = style.dash.as_ref().zip(stroke.dasharray()) {
        check_reach(path, &style, scale)?;
        // Curves are measured in short straight pieces.
        let sides = || sides(path.points()).map(|(from, to)| f64::from(from.distance(to)));
        let pieces: f64 = sides().map(|side| 2.0 + 2.0 * (side * f64::from(scale)).sqrt()).sum();
        let rounds = path.points().len() as f64 + sides().sum::<f64>() / f64::from(lengths.iter().sum::<f32>());
        let dashes = lengths.len() as f64 * rounds / 2.0;
        meter.borrow(held + 50.0 * pieces + 80.0 * dashes)?;
        meter.spend(10.0 * pieces + 30.0 * dashes)?;
        meter.plan(10.0 * pieces + 30.0 * dashes)?;
        dashed = path.dash(dash, scale);
    }
    let path = dashed.as_ref().unwrap_or(path);
    let held = held + OUTLINE_BYTES * path.points().len() as f64;
    let steps = plan_outline(path, &style, scale, held, meter)?;
    meter.spend(steps)?;
    path.stroke(&style, scale).map_or(Some(()), |outline| plan_fill(&outline, transform, size, held, meter))
}

/// Enters the cost of finding the outline of a stroke without dashes, and returns its steps.
///
/// One curve can have an outline of any number of points, so they are tried one at a time.
pub(super) fn plan_outline(path: &Path, stroke: &Stroke, scale: f32, held: f64, meter: &mut Meter) -> Option<f64> {
    check_reach(path, stroke, scale)?;
    let (mut stroker, mut curve) = (PathStroker::new(), PathBuilder::new());
    let (mut from, mut points) = (Point::zero(), 0.0);
    let mut segments = path.segments();
    segments.set_auto_close(true);
    for segment in segments {
        curve.move_to(from.x, from.y);
        match segment {
            PathSegment::QuadTo(first, to) => curve.quad_to(first.x, first.y, to.x, to.y),
            PathSegment::CubicTo(first, second, to) => curve.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y),
            PathSegment::MoveTo(to) | PathSegment::LineTo(to) => curve.move_to(to.x, to.y),
            PathSegment::Close => {}
        }
        from = curve.last_point()?;
        if curve.len() > 1 {
            let alone = curve.finish()?;
            let added = stroker.stroke(&alone, stroke, scale).map_or(0, |outline| outline.points().len()) as f64;
            meter.spend(OUTLINE_STEPS * (CORNER_POINTS + added))?;
            (curve, points) = (alone.clear(), points + added);
        }
        points += CORNER_POINTS;
        meter.borrow(held + OUTLINE_BYTES * points)?;
    }
    let steps = OUTLINE_STEPS * points / 2.0;
    meter.plan(steps).map(|()| steps)
}

fn check_reach(path: &Path, stroke: &Stroke, scale: f32) -> Option<()> {
    let bounds = path.bounds();
    let furthest = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()].map(f32::abs);
    let reach = f64::from((furthest.into_iter().fold(0.0, f32::max) + stroke.width) * scale);
    let is_straight = || path.segments().all(|it| !matches!(it, PathSegment::QuadTo(..) | PathSegment::CubicTo(..)));
    (reach <= STROKE_REACH || is_straight()).then_some(())
}
