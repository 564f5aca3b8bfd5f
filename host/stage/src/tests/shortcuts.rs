//! What the stage skips for speed changes no answer. Random scenes are judged a second time without the shortcut.

use fastrand::Rng;

use super::{CostumeStore, Effect, Look, Stage, at, picture, points, red_png, square, store, svg, with};
use crate::PenLine;
use crate::area::Area;
use crate::color_search::{Method, Painting, Probing, Wanted};
use crate::effects::Tint;
use crate::pixel::peak;

fn art() -> CostumeStore {
    let ring = r##"<circle cx="20" cy="20" r="14" fill="none" stroke="#f80" stroke-width="5"/>"##;
    let face = r##"<circle cx="15" cy="15" r="13" fill="#08f" stroke="#000"/><path d="M5 5 25 22" stroke="#fff"/>"##;
    store(&[&svg(40, ring), &svg(30, face), &square(90, "#20a04080"), &red_png(21, 1), &red_png(33, 47)])
}

fn random_look(rng: &mut Rng, spread: i32) -> Look {
    let mut place = || f64::from(rng.i32(-spread..=spread));
    let (x, y) = (place(), place());
    let look = Look {
        direction: if rng.bool() { 90.0 } else { rng.i32(-179..=180).into() },
        size: [20.0, 100.0, 100.0, 170.0][rng.usize(..4)],
        ..at(rng.usize(1..=5), x, y)
    };
    match [Effect::Color, Effect::Brightness, Effect::Ghost, Effect::Whirl].get(rng.usize(..7)) {
        Some(&effect) => with(look, effect, rng.i32(-100..=100).into()),
        None => look,
    }
}

fn search_agrees_with_blending_each_point<M: Method>() {
    let (store, mut found) = (art(), 0);
    let mut stage = Stage::new(&store, true, None);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let [look, others @ ..] = [(); 6].map(|()| random_look(rng, 25));
        let (others, area) = (others.each_ref(), Area { left: -30, right: 21, top: 18, bottom: -25 });
        // Probing makes drawings finer, so the first figures don't last.
        stage.search::<M>(area, &look, Wanted { color: [0; 3], mask: None }, &others);
        let (own, layers) = (M::figure(&mut stage, &look).unwrap(), stage.layers::<M>(area, &others));
        let blend = |point| {
            M::blend(&layers.iter().rev().map(|layer| layer.tinted(M::color(layer, point))).collect::<Vec<_>>())
        };
        let points: Vec<_> = points(area).collect();
        let under: Vec<_> = points.iter().filter(|&&point| M::covers(&own, None, point)).map(|&it| blend(it)).collect();
        for _ in 0..8 {
            let [red, green, blue, _] = blend(points[rng.usize(..points.len())]);
            let wanted = Wanted { color: [red, green, blue], mask: None };
            let is_there = under.iter().any(|&pixel| wanted.is(pixel));
            assert_eq!(stage.search::<M>(area, &look, wanted, &others), Some(is_there), "seed {seed}");
            found += usize::from(is_there);
        }
    }
    assert!((100..1100).contains(&found), "{found}");
}

#[test]
fn ruling_out_loses_no_colour() {
    search_agrees_with_blending_each_point::<Probing>();
    search_agrees_with_blending_each_point::<Painting>();
}

#[test]
fn a_tint_gives_no_peak_that_it_has_ruled_out() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..100_000 {
        let look = with(at(1, 0.0, 0.0), Effect::Color, rng.f64() * 400.0 - 200.0);
        let brightness = if rng.bool() { 0.0 } else { rng.f64() * 220.0 - 110.0 };
        let tint = Tint::new(&with(look, Effect::Brightness, brightness)).unwrap();
        let most = rng.u8(..);
        let pixel = [rng.u8(..=most), rng.u8(..=most), rng.u8(..=most), 255];
        assert!(tint.peaks_that_may_become([peak(tint.apply(pixel)); 2]).contains(&peak(pixel)), "{pixel:?}");
    }
}

#[test]
fn a_crowd_is_touched_if_any_of_its_members_is() {
    let (store, mut touched) = (art(), 0);
    let mut stage = Stage::new(&store, true, None);
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let [look, crowd @ ..] = [(); 41].map(|()| Look { size: 100.0, ..random_look(rng, 170) });
        let is_touched = crowd.iter().any(|other| stage.touches(&look, [other].into_iter()));
        assert_eq!(stage.touches(&look, crowd.iter()), is_touched, "seed {seed}");
        touched += usize::from(is_touched);
    }
    assert!((50..190).contains(&touched), "{touched}");
}

#[test]
fn a_canvas_that_is_painted_in_parts_shows_the_same_picture() {
    let store = art();
    for seed in 0..4 {
        let [in_parts, at_once] = [true, false].map(|senses| {
            let (rng, mut stage) = (&mut Rng::with_seed(seed), Stage::new(&store, true, None));
            for _ in 0..40 {
                let [from, to, feeler] = [(); 3].map(|()| random_look(rng, 260));
                let (size, color) = (rng.u8(1..12).into(), [rng.f32(), rng.f32(), rng.f32(), rng.f32().max(0.5)]);
                stage.draw_line(PenLine { from: [from.x, from.y], to: [to.x, to.y], size, color });
                stage.stamp(&from);
                if senses {
                    stage.touches_color(&feeler, [1, 2, 3], None, &[]);
                }
            }
            picture(&mut stage, &[])
        });
        assert!(in_parts == at_once, "seed {seed}");
    }
}
