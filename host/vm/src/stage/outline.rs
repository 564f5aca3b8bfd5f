//! The convex outline of a costume's opaque pixels.

use super::art::Shape;
use super::effects::Warp;
use super::look::single;
use super::raster::Raster;

/// A costume with more square units than this is probed on a coarser grid.
const MOST_PROBES: f64 = 2e6;

/// The outline's corners in the unit square of [`super::pose::Pose`], and the steps it took to find them.
pub(super) fn trace(raster: &Raster, shape: &Shape, warp: Option<Warp>) -> (Vec<[f64; 2]>, u64) {
    let [width, height] = shape.size;
    let stride = (width * height / MOST_PROBES).sqrt().ceil().max(1.0);
    let [columns, rows] = shape.size.map(|side| (side / stride).ceil() as i32);
    let mut probes = 0;
    let (mut left_side, mut right_side) = (Vec::new(), Vec::new());
    for row in 0..rows {
        let mut is_inked = |&column: &i32| {
            probes += 1;
            let spot = [f64::from(column) * stride / width, f64::from(row) * stride / height].map(single);
            raster.probe_ink(warp.map_or(spot, |warp| warp.source(spot)), true)
        };
        if let Some(first) = (0..columns).find(&mut is_inked) {
            let last = (first..columns).rfind(is_inked).unwrap_or(first);
            extend(&mut left_side, [first, row], -1);
            extend(&mut right_side, [last, row], 1);
        }
    }
    let corners = left_side.into_iter().chain(right_side).map(|corner| {
        let [x, y] = corner.map(|at| f64::from(at) * stride);
        [0.5 - x / width - 0.5 / width, y / height - 0.5 + 0.5 / height].map(single)
    });
    (corners.collect(), probes * if warp.is_some() { 2 + Warp::STEPS } else { 2 })
}

/// Continues a side downwards, dropping the corners that no longer stick out in the `outward` direction of x.
fn extend(side: &mut Vec<[i32; 2]>, next: [i32; 2], outward: i32) {
    while let [.., before, last] = side[..] {
        let bulge = (last[0] - before[0]) * (next[1] - before[1]) - (next[0] - before[0]) * (last[1] - before[1]);
        if bulge * outward > 0 {
            break;
        }
        side.pop();
    }
    side.push(next);
}
