//! Keys and the mouse.

use greenflag_decisions::Verdict::{Fail, Pass};
use serde_json::{Value as Json, json};

use crate::check;

fn after(events: &Json, expect: &Json) -> Json {
    json!({"frames": 40, "events": events, "expect": expect})
}

fn mouse(frame: u64, [x, y]: [i32; 2], down: bool) -> Json {
    json!({"frame": frame, "mouse": {"x": x, "y": y, "down": down}})
}

#[test]
fn the_last_key_pressed_repeats_after_half_a_second() {
    let blocks = "show\n\nwhen [a v] key pressed\nchange [n v] by (1)";
    let n = |count| json!({"variables": {"n": count}});
    let (a, b) = (json!({"frame": 1, "key_down": "a"}), json!({"frame": 20, "key_down": "b"}));
    check(&[
        (blocks, after(&json!([a]), &n(26)), Pass),
        (blocks, after(&json!([a, {"frame": 16, "key_up": "a"}]), &n(1)), Pass),
        (blocks, after(&json!([a, b]), &n(5)), Pass),
        (blocks, json!({"events": [a], "expect": n(1)}), Pass),
    ]);
}

#[test]
fn a_press_clicks_what_is_in_front() {
    let three = |front| {
        format!(
            "show\n\nwhen this sprite clicked\nsay [back]\n\n//Sprite: Front\nwhen green flag clicked\n{front}\n\n\
             when this sprite clicked\nsay [front]\n\n//Sprite: Stage\nwhen stage clicked\nsay [stage]"
        )
    };
    let press = |place, said| after(&json!([mouse(5, place, true)]), &json!({"says": said}));
    check(&[
        (&three("show"), press([0, 0], "front"), Pass),
        (&three("hide"), press([0, 0], "back"), Pass),
        (&three("set [ghost v] effect to (100)"), press([0, 0], "back"), Pass),
        (&three("go to [back v] layer"), press([0, 0], "back"), Pass),
        (&three("show"), press([200, 0], "stage"), Pass),
        (&three("show"), press([300, 0], ""), Pass),
    ]);
}

#[test]
fn a_click_moves_the_pointer_and_presses() {
    let watcher = "go to x: (150) y: (90)\nwait until <mouse down?>\nset [hit v] to <touching (mouse-pointer v)?>\n\
                   wait until <not <mouse down?>>\nsay (hit)";
    let click = |name, said| after(&json!([{"frame": 5, "click": name}]), &json!({"says": said}));
    check(&[
        (watcher, click("Sprite1", "true"), Pass),
        (&watcher.replace("(150) y: (90)", "(0) y: (0)"), click("Stage", "false"), Pass),
        ("hide\n\nwhen this sprite clicked\nsay [hit]", click("Sprite1", "hit"), Fail),
    ]);
}

#[test]
fn a_draggable_sprite_follows_the_pointer_and_is_clicked_on_release() {
    let sprite = |mode| format!("set drag mode [{mode} v]\n\nwhen this sprite clicked\nsay (round ((timer) * (30)))");
    let drag = json!([
        mouse(5, [10, 0], true),
        mouse(8, [60, 20], true),
        mouse(9, [110, 20], false),
        mouse(12, [0, 0], false)
    ]);
    let at = |x, y, said| json!({"sprites": {"Sprite1": {"x": x, "y": y}}, "says": said});
    let pushed = "set drag mode [draggable v]\nwait (0.5) seconds\nset x to (-99)";
    check(&[
        (&sprite("draggable"), after(&drag, &at(100, 20, "")), Pass),
        (&sprite("not draggable"), after(&drag, &at(0, 0, "5")), Pass),
        (&sprite("draggable"), after(&json!([mouse(5, [0, 0], true), mouse(8, [1, 0], false)]), &at(0, 0, "8")), Pass),
        (pushed, after(&json!([mouse(5, [0, 0], true), mouse(8, [50, 0], true)]), &at(50, 0, "")), Pass),
    ]);
}
