use greenflag_project::RotationStyle;

use super::{Effect, Look, Stage, at, points, red_png, square, store, svg, with};
use crate::Bounds;
use crate::pixel::{CLEAR, Pixel, PixelRange};

const RING: &str = r##"<circle cx="50" cy="50" r="45" fill="none" stroke="#3a7" stroke-width="10"/>"##;
/// In a costume of 100 by 100.
const TOP_LEFT_BLOCK: &str = r#"<rect x="10" y="10" width="20" height="20"/>"#;

#[test]
fn the_fence_keeps_fifteen_units_or_half_of_a_small_sprite_on_the_stage() {
    let store = store(&[&square(100, "red"), &square(10, "red")]);
    let mut stage = Stage::new(&store, true, None);
    assert_eq!(stage.fence(&at(1, 0.0, 0.0), [274.5, -214.5]), [274.5, -214.5]);
    assert_eq!(stage.fence(&at(1, 0.0, 0.0), [1000.0, f64::NEG_INFINITY]), [275.0, -215.0]);
    assert_eq!(stage.fence(&at(2, 0.0, 0.0), [-1000.0, 1000.0]), [-240.0, 180.0]);
    assert_eq!(stage.fence(&Look { direction: 45.0, ..at(1, 0.0, 0.0) }, [1000.0, 0.5]), [295.0, 0.5]);
}

#[test]
fn bounds_run_through_the_centres_of_opaque_pixels_unless_the_sprite_is_hidden() {
    let store = store(&[&svg(100, TOP_LEFT_BLOCK)]);
    let mut stage = Stage::new(&store, true, None);
    let mut edges = |look: Look| {
        let Bounds { left, right, top, bottom } = stage.bounds(&look);
        [left, right, top, bottom].map(|edge| (edge * 1000.0).round() / 1000.0)
    };
    let look = at(1, 0.4, 0.0);
    assert_eq!(edges(look), [-39.5, -19.5, 39.5, 19.5]);
    assert_eq!(edges(Look { direction: 180.0, ..look }), [19.5, 39.5, 39.5, 19.5]);
    let mirrored = Look { direction: -45.0, rotation_style: RotationStyle::LeftRight, ..look };
    assert_eq!(edges(mirrored), [19.5, 39.5, 39.5, 19.5]);
    assert_eq!(edges(Look { visible: false, ..look }), [-50.0, 50.0, 50.0, -50.0]);
}

#[test]
fn the_right_side_of_an_outline_is_found_from_the_right_edge() {
    let store = store(&[&red_png(41, 20)]);
    let Bounds { left, right, .. } = Stage::new(&store, true, None).bounds(&at(1, 0.0, 0.0));
    assert_eq!([left, right], [-9.75, 9.75]);
}

#[test]
fn sprites_touch_by_their_pixels() {
    let store = store(&[&svg(100, RING), &red_png(20, 20)]);
    let mut stage = Stage::new(&store, true, None);
    let ring = at(1, 0.0, 0.0);
    let mut touches = |dot: Look| stage.touches(&dot, [ring].iter());
    assert!(!touches(at(2, 0.0, 0.0)));
    assert!(touches(at(2, 45.0, 0.0)));
    assert!(!touches(at(2, 48.0, 48.0)));
    assert!(touches(with(at(2, 45.0, 0.0), Effect::Ghost, 100.0)));
    assert!(!touches(Look { visible: false, ..at(2, 45.0, 0.0) }));
    assert!(!stage.touches(&at(2, 45.0, 0.0), [Look { visible: false, ..ring }].iter()));
}

#[test]
fn nothing_touches_beyond_the_edge_of_the_stage() {
    let store = store(&[&square(40, "red")]);
    let mut stage = Stage::new(&store, true, None);
    assert!(stage.touches(&at(1, 245.0, 0.0), [at(1, 250.0, 0.0)].iter()));
    assert!(!stage.touches(&at(1, 245.0, 0.0), [at(1, 270.0, 0.0)].iter()));
}

#[test]
fn the_pointer_touches_pixels_even_of_hidden_or_warped_sprites() {
    let store = store(&[&svg(100, RING)]);
    let mut stage = Stage::new(&store, true, None);
    let ring = Look { visible: false, ..at(1, 100.0, 0.0) };
    assert!(stage.touches_point(&ring, [145.0, 0.0]));
    assert!(!stage.touches_point(&ring, [102.0, 25.0]));
    assert!(stage.touches_point(&with(ring, Effect::Mosaic, 10.0), [102.0, 25.0]));
}

#[test]
fn what_is_ruled_out_for_an_area_is_at_none_of_its_points() {
    let store = store(&[&svg(100, &format!("{RING}{TOP_LEFT_BLOCK}")), &red_png(1, 7), &red_png(9, 30)]);
    let mut stage = Stage::new(&store, true, None);
    for turn in 0..45_u32 {
        let (direction, size) = (f64::from(turn) * 22.5, 20.0 + f64::from(turn * 37 % 300));
        let look = Look { direction, size, ..at(1 + turn as usize % 3, 3.0, -2.0) };
        let look = with(look, Effect::Whirl, if turn % 5 == 0 { 120.0 } else { 0.0 });
        let look =
            with(look, [Effect::Color, Effect::Brightness, Effect::Ghost][turn as usize % 3], f64::from(turn % 2 * 30));
        let figure = stage.costumes.figure_to_probe(&look).unwrap();
        let mut promising = |part| {
            let is_inked = |point| figure.probe_ink(point) || figure.painted(point).is_some_and(|pixel| pixel[3] > 0);
            let PixelRange { least, most } = figure.colors(part, &mut 0);
            let is_beyond = |pixel: Pixel| (0..4).any(|part| pixel[part] < least[part] || pixel[part] > most[part]);
            let has_more = |point| {
                let pixels = [figure.probe_color(point), figure.painted(point).unwrap_or(CLEAR)];
                pixels.into_iter().any(|pixel| is_beyond(figure.tinted(pixel)))
            };
            assert!(part.points() > 200 || !points(part).any(has_more), "{look:?} in {part:?}");
            figure.may_cover(part) || {
                assert!(!points(part).any(is_inked), "{look:?} in {part:?}");
                false
            }
        };
        Bounds { left: -60.0, right: 60.0, top: 60.0, bottom: -60.0 }
            .snapped()
            .any_tile(&mut promising, &mut |_| false);
    }
}

#[test]
fn numbers_that_are_not_finite_do_no_harm() {
    let store = store(&[&svg(100, RING)]);
    let mut stage = Stage::new(&store, true, None);
    let ring = at(1, 0.0, 0.0);
    for odd in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e30, 1e-300, 0.0] {
        let placed = [at(1, odd, odd), Look { size: odd, ..ring }, Look { direction: odd, ..ring }];
        for look in placed.into_iter().chain([Look { effects: [odd; 7], ..ring }]) {
            stage.fence(&look, [odd, odd]);
            stage.bounds(&look);
            stage.touches(&look, [ring].iter());
            stage.touches(&ring, [look].iter());
            stage.touches_point(&look, [odd, 0.0]);
            stage.stamp(&look);
            stage.draw_line(crate::PenLine { from: [odd, 0.0], to: [0.0, odd], size: 2.0, color: [1.0; 4] });
            stage.touches_color(&look, [1, 2, 3], None, &[look]);
            assert!(stage.take_steps() < 50_000_000, "{look:?}");
        }
    }
}

#[test]
fn steps_are_the_same_whatever_earlier_runs_have_cached() {
    let store = store(&[&svg(100, RING), &red_png(20, 20)]);
    let run = || {
        let mut stage = Stage::new(&store, true, None);
        let ask = |stage: &mut Stage| {
            stage.touches(&at(2, 36.0, 0.0), [at(1, 0.0, 0.0)].iter());
            stage.take_steps()
        };
        (ask(&mut stage), ask(&mut stage), stage.held_bytes())
    };
    let (first, repeated, held) = run();
    assert!(first > 10_000 && repeated < 50 && held > 40_000, "{first}, {repeated}, {held}");
    assert_eq!(run(), (first, repeated, held));
}
