//! The convex outline of a costume's opaque pixels.

use crate::decode::Shape;
use crate::effects::Warp;
use crate::look::single;
use crate::raster::Raster;

/// A costume with more square units than this is probed on a coarser grid.
const MOST_PROBES: f64 = 2e6;

/// The outline's corners in the unit square of [`super::pose::Pose`], and the steps it took to find them.
pub(crate) fn trace(raster: &Raster, shape: &Shape, warp: Option<Warp>) -> (Vec<[f64; 2]>, u64) {
    let [width, height] = shape.size;
    let stride = (width * height / MOST_PROBES).sqrt().ceil().max(1.0);
    let steps_below = |limit: f64| (0..).map(move |step| f64::from(step) * stride).take_while(move |&at| at < limit);
    let mut probes = 0;
    let (mut left_side, mut right_side) = (Vec::new(), Vec::new());
    for y in steps_below(height) {
        let mut is_inked = |&x: &f64| {
            probes += 1;
            let spot = [single(x / width), single(y / height)];
            raster.probe_ink(warp.map_or(spot, |warp| warp.source(spot)), true)
        };
        if let Some(first) = steps_below(width).find(&mut is_inked) {
            // Counted from the right edge, so these fall between the others if the width isn't whole.
            let mut from_right = steps_below(width).map(|step| width - 1.0 - step).take_while(|&x| x >= 0.0);
            let last = from_right.find(is_inked).unwrap_or(first);
            extend(&mut left_side, [first, y], -1.0);
            extend(&mut right_side, [last, y], 1.0);
        }
    }
    let corners = left_side.into_iter().chain(right_side);
    let corners = corners.map(|[x, y]| [0.5 - x / width - 0.5 / width, y / height - 0.5 + 0.5 / height].map(single));
    (corners.collect(), probes * if warp.is_some() { 2 + Warp::STEPS } else { 2 })
}

/// Continues a side downwards, dropping the corners that no longer stick out in the `outward` direction of x.
fn extend(side: &mut Vec<[f64; 2]>, next: [f64; 2], outward: f64) {
    while let [.., before, last] = side[..] {
        let bulge = (last[0] - before[0]) * (next[1] - before[1]) - (next[0] - before[0]) * (last[1] - before[1]);
        if bulge * outward > 0.0 {
            break;
        }
        side.pop();
    }
    side.push(next);
}
