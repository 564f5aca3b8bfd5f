//! Costumes that would take a decoder too much time, memory or stack.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Effect, PLACEHOLDER_GREY, RED, Stage, appearance, at, red_png, square, store, svg, with};
use crate::costume_store::{DecodeLimits, Unfinished};
use crate::limits::LIMITS;

const DOT: &str = r#"<rect width="2" height="2"/>"#;
const RECT: &str = r#"<rect width="400" height="400"/>"#;

#[track_caller]
fn check_refused(contents: &[String]) {
    for content in contents {
        let start = &content[..content.len().min(120)];
        assert_eq!(appearance(&svg(400, content)), ([400.0; 2], PLACEHOLDER_GREY), "{start}");
    }
}

fn repeated(times: usize, part: impl Fn(usize) -> String) -> String {
    (0..times).map(part).collect()
}

fn filtered(filter: &str) -> String {
    format!(r#"<filter id="f">{filter}</filter><g filter="url(#f)">{RECT}</g>"#)
}

#[test]
fn damage() {
    let panics_in_usvg = format!(r#"<mask id="m" width="1e38">{DOT}</mask><g mask="url(#m)">{RECT}</g>"#);
    check_refused(&["<g>".to_owned(), panics_in_usvg]);
    assert_eq!(appearance(&red_png(400, 400)[..60]).1, PLACEHOLDER_GREY);
}

#[test]
fn xml() {
    check_refused(&[
        "<g>".repeat(40_000) + &"</g>".repeat(40_000),
        format!("<g {}/>", repeated(30_000, |n| format!("a{n}='' "))),
        format!("<g {}/>", repeated(2000, |n| format!("xmlns:a{n}='b' "))),
    ]);
    let long = format!("<!ENTITY e '{}'>", "e".repeat(100_000));
    for entities in [&long, "<!ENTITY e '<g/>'>", "<!ENTITY d 'd'><!ENTITY e '&d;'>", &"<!ENTITY e ''>".repeat(2000)] {
        let file = [format!("<!DOCTYPE svg [{entities}]>").into_bytes(), svg(400, &"&e;".repeat(1000))].concat();
        assert_eq!(appearance(&file).1, PLACEHOLDER_GREY);
    }
}

#[test]
fn style_sheets() {
    let nest = "<g>".repeat(60) + &"</g>".repeat(60);
    check_refused(&[
        format!("<style> <!-- -->x {}{{fill:red}}</style>{nest}", "g ".repeat(30)),
        format!("<style>x{}{{fill:red}}</style>{}", "+g".repeat(9000), "<g/>".repeat(9000)),
        format!("<style>{}a{{{}}}</style>", "a,".repeat(3000), "b:c;".repeat(3000)),
        format!("<style>g{{font-family:{}}}</style>{}", "a".repeat(9000), "<g/>".repeat(20_000)),
        format!("<g style='{}'/>", "b:c;".repeat(50_000)),
    ]);
}

#[test]
fn references_that_multiply() {
    let uses = repeated(40, |n| format!("<g id='r{}'><use href='#r{n}'/><use href='#r{n}'/></g>", n + 1));
    let masks =
        repeated(30, |n| format!("<mask id='m{}'>{}</mask>", n + 1, format!("<g mask='url(#m{n})'/>").repeat(2)));
    let decoys = repeated(31, |n| format!("<x id='m{n}'/>"));
    let (dots, dots_with) = (DOT.repeat(1000), |attribute| DOT.replace("/>", attribute).repeat(1000));
    let pattern = format!("<pattern id='p' width='1' height='1'>{dots}</pattern>");
    check_refused(&[
        uses,
        format!("{decoys}{masks}{decoys}"),
        format!(
            "<style>.c{{/*}}*/clip-path:url(#c)}}</style><clipPath id='c'>{dots}</clipPath>{}",
            dots_with(" class='c'/>")
        ),
        format!("{pattern}<g fill='url(#p)'>{dots}</g>"),
        format!("{pattern}<g id='g'>{}</g><use href='#g' fill='url(#p)'/>", dots_with(" fill='context-fill'/>")),
        format!("<mask id='m'>{dots}</mask><g mask='url(#m)'>{}</g>", dots_with(" mask='inherit'/>")),
        format!("<g id='g'>{dots}</g><use href='#g' stroke='red' stroke-dasharray='{}'/>", "1 ".repeat(50_000)),
    ]);
}

#[test]
fn text() {
    check_refused(&[
        format!("<text>{}</text>", "w".repeat(100_000)),
        format!("<text>{}</text>", "<tspan>ab</tspan>".repeat(5000)),
        format!("<text font-family='{}a' x='{}'>{}</text>", "a,".repeat(5000), "1 ".repeat(1000), "a".repeat(1000)),
        "<text stroke='red' stroke-width='1e9'>S</text>".to_owned(),
    ]);
}

#[test]
fn paths() {
    let loops = "c90 0-50 70 5 5".repeat(500);
    check_refused(&[
        "<path d='M0 0a1e30 1e30 0 1 1 1e29 1e29'/>".to_owned(),
        "<text><textPath path='M0 0a1e60 1e60 0 1 1 1e59 1e59'>a</textPath></text>".to_owned(),
        "<g font-size='1e37'><circle r='1em'/></g>".to_owned(),
        format!("<path d='M0 0h9v9{}'/>", "z".repeat(300_000)),
        format!("<path d='M0 0h9v9{}'/>", "zm0 0".repeat(100_000)),
        "<path d='M0 9H400' stroke='red' stroke-width='9' stroke-dasharray='0.0001'/>".to_owned(),
        format!("<path d='M0 0{loops}' stroke='red' stroke-width='1e9'/>"),
        format!("<path d='M0 0{loops}' stroke='red' transform='scale(1e8)'/>"),
        format!("<g opacity='0.5' transform='scale(1e-5)'><path d='M0 0{loops}' stroke='red' stroke-width='1e9'/></g>"),
        format!("<path d='M0 400V0{}'/>", repeated(100_000, |n| format!("L{} {}", n * 37 % 400, n % 2))),
        "<path d='M0 300L9 -1e9L300 300z'/>".to_owned(),
    ]);
}

#[test]
fn layers_and_filters() {
    // A filter's layer may be bigger than the costume.
    let wide_rect = |effect| format!("<rect x='-700' y='-700' width='1800' height='1800' {effect}/>");
    let clips =
        repeated(12, |n| format!("<clipPath id='c{}' clip-path='url(#c{n})'>{}</clipPath>", n + 1, wide_rect("")));
    check_refused(&[
        filtered(&"<feGaussianBlur stdDeviation='9'/>".repeat(900)),
        filtered(&"<feOffset/>".repeat(5000)),
        filtered("<feTurbulence baseFrequency='0.1' numOctaves='1000000'/>"),
        filtered(&format!("<feConvolveMatrix order='1 20000' kernelMatrix='{}'/>", "1 ".repeat(20_000))),
        format!("<g filter='{}'>{DOT}</g>", "sepia() ".repeat(200_000)),
        "<rect width='30000' height='30000' transform='matrix(1 0 1 0.01 0 0)' filter='blur(1)'/>".to_owned(),
        format!("<pattern id='p' width='75' height='75'>{RECT}</pattern><g fill='url(#p)'>{RECT}</g>"),
        format!("{clips}<g filter='sepia()'>{}</g>", wide_rect("clip-path='url(#c12)'")),
        RECT.replace("/>", " opacity='0.5'/>").repeat(20_000),
    ]);
}

#[test]
fn room_decides_only_whether_there_is_a_drawing() {
    let store = store(&[&square(2048, "red")]);
    let (id, terms) = (store.costume_id(&at(1, 0.0, 0.0)), |room| DecodeLimits { room, interrupt: None });
    let Ok((shape, _)) = store.shape(id, terms(LIMITS.side_by_side_bytes)) else { panic!("it is not measured") };
    let draw = |room| store.drawing(id, shape.detail(100.0), terms(room));
    assert!(matches!(draw(LIMITS.side_by_side_bytes), Err(Unfinished::NeedsMoreMemory)));
    assert!(draw(LIMITS.costume_bytes).is_ok_and(|drawing| drawing.raster.probe_color([0.5; 2])[..3] == RED));
}

#[test]
fn a_stage_for_small_costumes_says_when_it_has_refused_one() {
    let store = store(&[&square(400, "red"), &square(2048, "red")]);
    let mut stage = Stage::new(&store, false, None).only_small_costumes(true);
    let refusals = [1, 2].map(|target| {
        stage.bounds(&at(target, 0.0, 0.0));
        stage.has_refused_a_costume()
    });
    assert_eq!(refusals, [false, true]);
}

#[test]
fn the_flag_ends_a_search_among_costumes_that_are_at_hand() {
    let (store, flag) = (store(&[&square(400, "red")]), AtomicBool::new(false));
    let mut stage = Stage::new(&store, false, Some(&flag));
    let mut steps_among = |whirl| {
        let crowd = [with(at(1, 0.0, 0.0), Effect::Whirl, whirl); 3];
        stage.touches_color(&crowd[0], [0, 255, 0], None, &crowd);
        stage.take_steps()
    };
    steps_among(1.0);
    let whole = steps_among(2.0);
    flag.store(true, Ordering::Relaxed);
    assert!(steps_among(3.0) < whole / 4);
}
