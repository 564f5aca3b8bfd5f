use resvg::tiny_skia::Pixmap;

use super::{BLUE, Effect, Look, RED, Stage, at, color_at, picture, square, store, svg, with};
use crate::limits::LIMITS;
use crate::{PenLine, SayingKind};

const WHITE: [u8; 3] = [255; 3];

fn blue_line(from: [f64; 2], to: [f64; 2], size: f64) -> PenLine {
    PenLine { from, to, size, color: [0.0, 0.0, 1.0, 1.0] }
}

#[test]
fn a_colour_is_matched_loosely_and_only_where_it_shows() {
    let store = store(&[&square(10, "black"), &square(40, "red"), &square(40, "blue")]);
    let mut stage = Stage::new(&store, true, None);
    let (red, blue) = (at(2, 0.0, 0.0), at(3, 0.0, 0.0));
    let mut touches = |color, others: &[Look]| stage.touches_color(&at(1, 0.0, 0.0), color, None, others);
    assert!(touches([248, 7, 15], &[red]));
    assert!(!touches([247, 0, 0], &[red]) && !touches([255, 8, 0], &[red]) && !touches([255, 0, 16], &[red]));
    assert!(!touches(RED, &[red, blue]));
    assert!(touches(RED, &[red, Look { visible: false, ..blue }]));
    assert!(touches([127, 0, 128], &[red, with(blue, Effect::Ghost, 50.0)]));
    assert!(touches(WHITE, &[]) && !touches(WHITE, &[red]));
}

#[test]
fn a_mask_picks_the_part_of_the_sprite_that_counts() {
    let halves = r#"<rect width="20" height="40" fill="red"/><rect x="20" width="20" height="40" fill="lime"/>"#;
    let store = store(&[&svg(40, halves), &square(40, "blue")]);
    let mut stage = Stage::new(&store, true, None);
    let ghost = with(at(1, 0.0, 0.0), Effect::Ghost, 100.0);
    assert!(stage.touches_color(&ghost, BLUE, Some(RED), &[at(2, -30.0, 0.0)]));
    assert!(!stage.touches_color(&ghost, BLUE, Some(RED), &[at(2, 30.0, 0.0)]));
}

#[test]
fn a_large_sprite_finds_a_colour_in_its_last_rows() {
    let store = store(&[&square(300, "black"), &square(340, "blue"), &square(4, "red")]);
    let mut stage = Stage::new(&store, true, None);
    let mut touches = |y| stage.touches_color(&at(1, 0.0, 0.0), RED, None, &[at(2, 0.0, 0.0), at(3, 0.0, y)]);
    assert!(touches(151.0));
    assert!(!touches(152.0));
}

#[test]
fn the_pen_is_felt_until_it_is_erased() {
    let store = store(&[&square(10, "black"), &square(40, "red")]);
    let mut stage = Stage::new(&store, true, None);
    let feels = |stage: &mut Stage, color| stage.touches_color(&at(1, 0.0, 0.0), color, None, &[Look::plain(0)]);
    assert!(!feels(&mut stage, BLUE));
    stage.draw_line(blue_line([-50.0, 0.0], [50.0, 0.0], 1.0));
    assert!(feels(&mut stage, BLUE));
    stage.stamp(&Look { visible: false, ..at(2, 0.0, 0.0) });
    assert!(feels(&mut stage, RED) && !feels(&mut stage, BLUE));
    stage.erase_all();
    assert!(!feels(&mut stage, RED) && stage.pen_lines().is_empty());
}

#[test]
fn lines_are_sharp_at_size_one_and_round_at_their_ends() {
    let store = store(&[&square(10, "red")]);
    let mut stage = Stage::new(&store, true, None);
    stage.draw_line(blue_line([-50.0, 0.0], [50.0, 0.0], 1.0));
    stage.draw_line(blue_line([100.0, 100.0], [100.0, 100.0], 40.0));
    stage.draw_line(PenLine { color: [0.0, 0.0, 1.0, 0.4], ..blue_line([-900.0, -90.0], [900.0, -90.0], 10.0) });
    let picture = picture(&mut stage, &[at(1, 0.0, 0.0)]);
    assert_eq!([-1, 0, 1].map(|y| color_at(&picture, 20, y)), [WHITE, BLUE, WHITE]);
    assert_eq!([[118, 100], [116, 116]].map(|[x, y]| color_at(&picture, x, y)), [BLUE, WHITE]);
    assert_eq!(color_at(&picture, -240, -90), [153, 153, 255]);
    assert_eq!(color_at(&picture, 0, 0), RED);
}

#[test]
fn drawing_for_ever_holds_bounded_memory_and_loses_no_ink() {
    let store = store(&[]);
    let mut stage = Stage::new(&store, true, None);
    stage.draw_line(blue_line([0.0, 0.0], [0.0, 0.0], 10.0));
    for _ in 0..3 * LIMITS.listed_lines {
        stage.draw_line(blue_line([0.0, 500.0], [1.0, 500.0], 1.0));
        assert!(stage.held_bytes() < 13 << 20);
    }
    assert_eq!(stage.pen_lines().len(), LIMITS.listed_lines);
    assert_eq!(color_at(&picture(&mut stage, &[]), 0, 0), BLUE);
}

#[test]
fn a_pen_that_no_one_can_see_lists_its_lines_but_paints_nothing() {
    let store = store(&[]);
    let mut stage = Stage::new(&store, false, None);
    for _ in 0..1000 {
        stage.draw_line(blue_line([0.0, 0.0], [9.0, 9.0], 1200.0));
    }
    assert!(stage.take_steps() < 10_000);
    assert_eq!(stage.pen_lines().len(), 1000);
}

#[test]
fn effects_recolour_sprites() {
    let store = store(&[&square(10, "red")]);
    let mut stage = Stage::new(&store, true, None);
    let mut check = |effect, amount, expected: [u8; 3]| {
        let color = color_at(&picture(&mut stage, &[with(at(1, 0.0, 0.0), effect, amount)]), 0, 0);
        assert!((0..3).all(|part| color[part].abs_diff(expected[part]) <= 1), "{effect:?} {amount}: {color:?}");
    };
    check(Effect::Color, 100.0, [0, 255, 255]);
    check(Effect::Color, -50.0, [128, 0, 255]);
    check(Effect::Brightness, -50.0, [128, 0, 0]);
    check(Effect::Ghost, 25.0, [255, 64, 64]);
}

#[test]
fn a_bubble_goes_to_the_side_that_has_room() {
    let store = store(&[&square(40, "red")]);
    let mut stage = Stage::new(&store, true, None);
    let mut text_columns = |look: Look, text: &str| {
        let png = stage.picture(&[(Look::plain(0), None), (look, Some((SayingKind::Say, text)))]);
        let picture = Pixmap::decode_png(&png).unwrap();
        let has_text = |&x: &i32| (20..180).any(|y| color_at(&picture, x, y)[0] < 160);
        (-240..240).find(has_text).zip((-240..240).rfind(has_text))
    };
    assert!(matches!(text_columns(at(1, 0.0, 0.0), "Hello!"), Some((30..36, 60..80))));
    assert!(matches!(text_columns(at(1, 200.0, 0.0), "Hello!"), Some((110..125, 150..170))));
    assert!(matches!(text_columns(at(1, 0.0, 0.0), &"w".repeat(100)), Some((30..36, 190..204))));
    assert_eq!(text_columns(Look { visible: false, ..at(1, 0.0, 0.0) }, "Hello!"), None);
}
