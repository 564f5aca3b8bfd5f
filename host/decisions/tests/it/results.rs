//! Only what the project did counts.

use greenflag_decisions::Verdict::{Error, Fail, Pass};
use greenflag_decisions::{Options, evaluate};
use serde_json::json;

use crate::{check, document, parse, project, select, verdicts};

#[test]
fn a_saved_value_is_no_result() {
    let score = |value| json!({"expect": {"variables": {"score": value}}});
    let given = json!({"initial_variables": {"score": 3}, "expect": {"variables": {"score": 3}}});
    let empty = json!({"expect": {"lists": {"all": []}}});
    check(&[
        ("say [hi]\n\n//Variable: score = (3)", score(3), Fail),
        ("say [hi]\n\n//Variable: score = (3)", score(0), Fail),
        ("say [hi]\n\nset [score v] to (0)", score(0), Fail),
        ("say [hi]\n\nwhen I receive [never v]\nset [score v] to (0)", score(0), Fail),
        ("say [hi]\n\ndefine unused\nset [score v] to (0)", score(0), Fail),
        ("say [hi]\n\nwhen [space v] key pressed\nchange [score v] by (1)", score(0), Pass),
        ("change [score v] by (1)\n\n//Variable: score = (3)", score(1), Pass),
        ("say (score)\n\n//Variable: score = (0)", given, Pass),
        ("say [hi]\n\n//List: all", empty.clone(), Fail),
        ("delete all of [all v]", empty, Pass),
    ]);
}

#[test]
fn of_several_with_one_name_the_one_that_the_run_wrote_is_read() {
    let two = |kind, first, second| {
        format!("{first}\n\n//{kind}: n\n\n//Sprite: Second\n//{kind}: n\nwhen green flag clicked\n{second}")
    };
    let n = |value| json!({"expect": {"variables": {"n": value}}});
    check(&[
        (&two("Variable", "show", "set [n v] to (30)"), n(30), Pass),
        (&two("Variable", "set [n v] to (0)", "set [n v] to (30)"), n(30), Pass),
        (&two("Variable", "set [n v] to (0)", "set [n v] to (30)"), n(0), Fail),
        (&two("Variable", "set [n v] to (5)", "show"), n(5), Pass),
        (&two("List", "show", "add [a] to [n v]"), json!({"expect": {"lists": {"n": ["a"]}}}), Pass),
    ]);
}

#[test]
fn a_dot_is_not_a_line() {
    let lines = |count| json!({"expect": {"pen_lines": count}});
    let sides = |count| {
        format!("pen down\nrepeat ({count})\npen down\nmove (50) steps\nmove (0) steps\nturn right (90) degrees\nend")
    };
    check(&[
        (&sides(4), lines(4), Pass),
        (&sides(3), lines(4), Fail),
        (&format!("{}\ngo to x: (0) y: (0)", sides(4)), lines(4), Pass),
    ]);
}

#[test]
fn a_glide_draws_one_line() {
    let corner = "pen down\nglide (1) secs to x: (90) y: (0)\nglide (1) secs to x: (90) y: (90)";
    let two_sprites =
        format!("{corner}\n\n//Sprite: Other\nwhen green flag clicked\npen down\nglide (1) secs to x: (0) y: (9)");
    check(&[
        (corner, json!({"expect": {"pen_lines": 2}}), Pass),
        (&two_sprites, json!({"expect": {"pen_lines": 3}}), Pass),
    ]);
}

#[test]
fn a_timer_hat_keeps_a_test_alive() {
    let blocks = "show\n\nwhen [timer v] > (3)\nsay [Time up]";
    check(&[
        (blocks, json!({"expect": {"says": "Time up"}}), Pass),
        (blocks, json!({"frames": 200, "expect": {"says": "Time up"}}), Pass),
        (blocks, json!({"frames": 60, "expect": {"says": "Time up"}}), Fail),
    ]);
}

#[test]
fn silence_is_a_result() {
    let nothing = json!({"input": [""], "expect": {"says": ""}});
    let last_said = json!({"criterion": {"op": "==", "l": select("said", &["-1"]), "r": "1"}});
    check(&[
        ("show", json!({"expect": {"says": "1"}}), Fail),
        ("show", last_said, Error),
        ("say [Hi] for (2) seconds\nask [?] and wait\nsay (answer)", nothing.clone(), Pass),
        ("say [Hi] for (2) seconds\nask [?] and wait", nothing.clone(), Pass),
        ("say [Hi] for (2) seconds\nsay []", nothing.clone(), Pass),
        ("ask [?] and wait\nsay [Wait]\nsay (answer)", nothing.clone(), Pass),
        ("ask [?] and wait\nsay [wrong]", nothing.clone(), Fail),
        ("ask [?] and wait\nsay [wrong]\nwait (2) seconds\nsay []", nothing, Fail),
    ]);
}

#[test]
fn the_date_is_the_tests_then_the_specs_then_today() {
    let blocks =
        "say (join (current [year v]) (join [ ] (join (current [day of week v]) (join [ ] (current [hour v])))))";
    let options = Options { today: || jiff::civil::date(2031, 5, 4), ..Options::default() };
    let judge = |document| verdicts(&evaluate(&parse(&document), &project(blocks), &options));
    let own = json!({"date": "2024-02-29T13:45", "expect": {"says": "2024 5 13"}});
    assert_eq!(judge(document(&json!([own, {"expect": {"says": "2031 1 0"}}]))), [Pass, Pass]);
    let mut dated = document(&json!([own, {"expect": {"says": "1999 6 0"}}]));
    dated["date"] = "1999-12-31".into();
    assert_eq!(judge(dated), [Pass, Pass]);
}
