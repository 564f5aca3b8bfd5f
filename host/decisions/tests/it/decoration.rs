//! Scripts and random numbers that cannot reach what a test reads.

use greenflag_decisions::Verdict::{Error, Fail, Pass};
use serde_json::{Value as Json, json};

use crate::{check, lit, select};

const DOUBLE: &str = "ask [n?] and wait\nsay ((answer) * (2))";

fn says(text: impl Into<Json>) -> Json {
    json!({"input": [21], "expect": {"says": text.into()}})
}

/// The solution, and another sprite with these scripts.
fn beside(solution: &str, scripts: &str) -> String {
    format!("{solution}\n\n//Sprite: Extra\n//Sound: Tune = (8)\n{scripts}")
}

#[test]
fn scripts_that_never_end_cost_nothing_unless_they_change_the_result() {
    let harmless = [
        "forever\nplay sound (Tune v) until done\nend",
        "forever\nturn right (pick random (1) to (9)) degrees\nmove (9) steps\nif on edge, bounce\nend",
        "forever\nchange [beat v] by (1)\nend",
        "forever\nthink (pick random (1) to (9))\nend",
        "forever\ncreate clone of (myself v)\nend\n\nwhen I start as a clone\nglide (1) secs to (random position v)\ndelete this clone",
        "broadcast (dance v)\n\nwhen I receive [dance v]\nnext costume\nbroadcast (dance v)",
        "spin\n\ndefine spin\nturn right (1) degrees\nspin",
        "repeat until <touching (edge v)?>\nturn right (1) degrees\nend",
        "forever\nif <key (space v) pressed?> then\nsay [jump]\nend\nend",
        "forever\nwait until <mouse down?>\nsay [ouch]\nend",
        "forever\nturn right (1) degrees\nif <touching color [#ff0000]?> then\nsay [red]\nend\nend",
        "broadcast (tune v) and wait\nsay [over]\n\nwhen I receive [tune v]\nforever\nplay sound (Tune v) until done\nend",
        "show\n\nwhen [loudness v] > (10)\nsay [loud]",
        "show\n\nwhen [timer v] > ((timer) + (1))\nsay [never]",
    ];
    for scripts in harmless {
        let project = beside(DOUBLE, &format!("when green flag clicked\n{scripts}"));
        check(&[(&project, says("42"), Pass), (&project, says("43"), Fail)]);
    }
}

#[test]
fn a_late_change_still_counts() {
    let late = [
        "when green flag clicked\nwait (600) seconds\nsay [bye]",
        "when green flag clicked\nforever\nif <(timer) > (90)> then\nsay [bye]\nend\nend",
        "when green flag clicked\nforever\nchange [n v] by (1)\nwait (1) seconds\nif <(n) = (100)> then\nsay [bye]\nend\nend",
        "when green flag clicked\nwait (60) seconds\nbroadcast (join [e] [nd])\n\nwhen I receive [end v]\nsay [bye]",
        "when green flag clicked\nglide (60) secs to x: (99) y: (0)\n\nwhen green flag clicked\nwait until <(x position) > (90)>\nsay [bye]",
        "when green flag clicked\nwait (60) seconds\nnext backdrop\n\nwhen backdrop switches to [backdrop1 v]\nsay [bye]",
        "when [timer v] > (300)\nsay [bye]",
    ];
    for scripts in late {
        let music = "when green flag clicked\nforever\nplay sound (Tune v) until done\nend";
        let project = beside(DOUBLE, &format!("{scripts}\n\n{music}"));
        check(&[(&project, says("bye"), Pass), (&project, says("42"), Fail)]);
    }
}

#[test]
fn glides_and_timed_bubbles_are_waited_for() {
    let cat = |state| json!({"expect": {"sprites": {"Sprite1": state}}});
    let busy = |blocks| beside(blocks, "when green flag clicked\nforever\nturn right (1) degrees\nend");
    check(&[
        (&busy("glide (900) secs to x: (99) y: (0)"), cat(json!({"x": 99})), Pass),
        (&busy("say [Hi] for (900) seconds"), cat(json!({"bubble": ""})), Pass),
    ]);
}

#[test]
fn a_loop_may_give_the_same_result_again_and_again() {
    let sum = json!({"input": [21], "expect": {"variables": {"sum": 22}}});
    check(&[
        ("ask [n?] and wait\nforever\nsay ((answer) * (2))\nend", says("42"), Pass),
        ("ask [n?] and wait\nforever\nset [sum v] to ((answer) + (1))\nend", sum.clone(), Pass),
        ("forever\nif <(sum) < (22)> then\nchange [sum v] by (1)\nend\nend", sum.clone(), Pass),
        ("forever\nchange [sum v] by (22)\nwait (1) seconds\nend", sum, Error),
        ("forever\nsay [42] for (1) seconds\nsay [43] for (1) seconds\nend", says("42"), Error),
        ("forever\nsay [43] for (1) seconds\nsay [42] for (1) seconds\nend", says("42"), Error),
    ]);
}

#[test]
fn only_a_saying_that_is_an_error_matters_to_a_test_against_errors() {
    let test = json!({"expect": {"variables": {"n": 1}, "error": false}});
    let chatter = "when green flag clicked\nforever\nsay [la] for (1) seconds\nsay [lu] for (1) seconds\nend";
    check(&[
        (&beside("set [n v] to (1)", chatter), test.clone(), Pass),
        ("set [n v] to (1)\nwait (9999) seconds\nsay [Error]", test, Fail),
    ]);
}

#[test]
fn random_decoration_is_allowed() {
    let before = [
        "set [color v] effect to (pick random (1) to (200))",
        "set [hue v] to (pick random (1) to (200))\nset [color v] effect to (hue)",
        "repeat (pick random (1) to (9))\nturn right (15) degrees\nend",
        "wait (pick random (1) to (3)) seconds",
        "if <(pick random (1) to (2)) = (1)> then\nsay [Hi] for (1) seconds\nelse\nsay [Hello] for (1) seconds\nend",
        "say (join [Your lucky number is ] (pick random (1) to (9)))",
    ];
    for blocks in before {
        check(&[(&format!("{blocks}\n{DOUBLE}"), says("42"), Pass)]);
    }
    let greeter = "when green flag clicked\nsay (pick random (1) to (9)) for (2) seconds";
    let x = json!({"frames": 9, "expect": {"sprites": {"Sprite1": {"x": 50}}}});
    check(&[
        (&beside(DOUBLE, greeter), says("42"), Pass),
        ("go to x: (50) y: (pick random (1) to (9))", x.clone(), Pass),
        (
            "set x to (50)\ncreate clone of (myself v)\n\nwhen I start as a clone\nmove (pick random (1) to (9)) steps",
            x,
            Pass,
        ),
    ]);
}

#[test]
fn a_guess_is_refused_however_it_reaches_the_result() {
    let guesses = [
        "say (pick random (1) to (2))",
        "set [r v] to (pick random (1) to (2))\nadd (r) to [all v]\nsay (item (1) of [all v])",
        "say [1]\nif <(pick random (1) to (2)) = (1)> then\nsay [2]\nend",
        "set [r v] to (pick random (1) to (2))\nsay [1]\nif <(r) = (1)> then\nsay [2]\nend",
        "say [1]\nif <(pick random (1) to (2)) = (1)> then\nstop [this script v]\nend\nsay [2]",
        "say [1]\nif <(pick random (1) to (2)) = (1)> then\nstop [all v]\nend\nsay [2]",
        "repeat (pick random (1) to (2))\nchange [n v] by (1)\nend\nsay (n)",
        "set x to (pick random (1) to (2))\nsay (x position)",
        "tell (pick random (1) to (2))\n\ndefine tell (n)\nsay (n)",
        "broadcast (pick random (1) to (2))\n\nwhen I receive [1 v]\nsay [1]\n\nwhen I receive [2 v]\nsay [2]",
        "wait (pick random (1) to (2)) seconds\nsay (round (timer))",
        "wait (pick random (1) to (9)) seconds\nsay [1]\n\nwhen green flag clicked\nwait (pick random (1) to (9)) seconds\nsay [2]",
        "say (pick random (1) to (2))\nsay (nothing)\n\n//Variable: nothing = []",
        "forever\nask [n?] and wait\nsay (pick random (1) to (2))\nend",
    ];
    for blocks in guesses {
        check(&[(blocks, says("1"), Error), (blocks, says("2"), Error)]);
    }
    let timed = json!({"frames": 45, "expect": {"variables": {"n": 1}}});
    check(&[("wait (pick random (1) to (2)) seconds\nset [n v] to (1)", timed, Error)]);
}

#[test]
fn decoration_takes_none_of_the_predefined_numbers() {
    let rolling = "repeat (5)\nsay (pick random (1) to (6))\nturn right (pick random (1) to (9)) degrees\nend";
    let dice = format!("{rolling}\nsay ((pick random (1) to (6)) + (pick random (1) to (6)))");
    let both = json!({"op": "all-of", "a": [
        {"op": "equal-lists", "l": {"op": "read-randoms"}, "r": lit([30, 40])},
        {"op": "==", "l": select("output", &["-1"]), "r": "70"},
    ]});
    check(&[
        (&dice, json!({"predefined_randoms": [30, 40], "expect": {"says": 70}}), Pass),
        (&dice, json!({"predefined_randoms": [30, 40], "criterion": both}), Pass),
        (&dice, json!({"predefined_randoms": [30], "expect": {"says": 70}}), Error),
    ]);
}

#[test]
fn asking_again_ends_an_expect_but_is_an_error_for_a_criterion() {
    let again = "forever\nask [n?] and wait\nsay ((answer) * (2)) for (2) seconds\nend";
    let by_message = "ask [n?] and wait\nbroadcast (go v)\nask [More?] and wait\nsay [bye]\n\n\
                      when I receive [go v]\nwait (1) seconds\nsay ((answer) * (2))";
    let criterion = json!({"input": [21], "criterion": {"op": "==", "l": select("said", &["-1"]), "r": "42"}});
    check(&[
        (again, says("42"), Pass),
        (again, says("43"), Fail),
        (again, criterion, Error),
        (by_message, says("42"), Pass),
        (&beside(again, "when [timer v] > (30)\nsay [Time is up]"), says("42"), Pass),
        (&beside(again, "when green flag clicked\nforever\nturn right (1) degrees\nend"), says("42"), Pass),
    ]);
}

#[test]
fn a_pick_is_decoration_if_no_number_changes_the_result() {
    let harmless = [
        format!("set [n v] to (pick random (1) to (9))\nturn right (n) degrees\n{DOUBLE}"),
        "set [n v] to (pick random (1) to (9))\nask [n?] and wait\nset [n v] to (answer)\nsay ((n) * (2))".into(),
        "tell (pick random (1) to (9))\nask [n?] and wait\ntell ((answer) * (2))\n\ndefine tell (it)\nsay (it)".into(),
        format!("repeat until <(pick random (1) to (3)) = (2)>\nsay [hm]\nend\n{DOUBLE}"),
        format!("{DOUBLE}\nwait (pick random (1) to (2)) seconds\nstop [all v]"),
        format!("wait (pick random (0.1) to (0.5)) seconds\n{DOUBLE}"),
    ];
    for blocks in harmless {
        let timed = json!({"frames": 100, "input": [21], "expect": {"says": 42}});
        check(&[(&blocks, says("42"), Pass), (&blocks, says("43"), Fail), (&blocks, timed, Pass)]);
    }
    let rolling =
        "repeat (9)\nset [die v] to (pick random (1) to (6))\nend\nset [die v] to (pick random (1) to (6))\nsay (die)";
    let thrown = |number| json!({"predefined_randoms": [4], "expect": {"says": number}});
    check(&[(rolling, thrown(4), Pass), (rolling, thrown(5), Fail)]);
}

#[test]
fn a_guess_is_refused_however_it_gets_to_the_result() {
    let guesses = [
        "say (pick random (42) to (42))",
        "if <(pick random (1) to (9)) > (0)> then\nsay (42)\nend",
        "if <(pick random (1) to (10)) = (7)> then\nsay (41)\nelse\nsay (42)\nend",
        "if <(pick random (1) to (6)) = (pick random (1) to (6))> then\nsay (41)\nelse\nsay (42)\nend",
        "wait (pick random (0.1) to (2.0)) seconds\nsay (41)\n\nwhen green flag clicked\nwait (1.9) seconds\nsay (42)",
        "say (42)\nwait (3) seconds\nsay (41)\n\nwhen green flag clicked\nwait (pick random (1) to (4)) seconds\nstop [all v]",
    ];
    for blocks in guesses {
        check(&[(blocks, says("42"), Error), (blocks, says("41"), Error)]);
    }
    let hiding = "go to x: (pick random (-200) to (200)) y: (0)\n\nwhen this sprite clicked\nsay [hit]";
    let press = json!([{"frame": 2, "mouse": {"x": 0, "y": 0, "down": true}}]);
    check(&[(hiding, json!({"events": press, "expect": {"says": ""}}), Error)]);
}

#[test]
fn the_pen_may_have_any_colour_and_start_anywhere_if_lines_are_only_counted() {
    let square = "go to x: (pick random (-50) to (50)) y: (0)\npen down\nrepeat (4)\n\
        set pen (color v) to (pick random (1) to (99))\nmove (50) steps\nturn right (90) degrees\nend";
    let lines = |count| json!({"expect": {"pen_lines": count}});
    check(&[(square, lines(4), Pass), (square, lines(3), Fail)]);
}

#[test]
fn busy_decoration_does_not_cut_a_slow_result_short() {
    let counting =
        "set [n v] to (0)\nforever\nif <(n) < (100)> then\nchange [n v] by (1)\nend\nwait (0.1) seconds\nend";
    let snow = "when green flag clicked\nforever\ncreate clone of (myself v)\nend\n\n\
        when I start as a clone\nforever\nturn right (5) degrees\nend";
    check(&[(&beside(counting, snow), json!({"expect": {"variables": {"n": 100}}}), Pass)]);
}

#[test]
fn a_test_that_only_counts_blocks_minds_no_decoration() {
    let total = json!({"op": "cmapitem", "m": "param", "k": ["doc", "blockcount", "total"]});
    let counting = "forever\nchange [beat v] by (pick random (1) to (9))\nend";
    check(&[(counting, json!({"criterion": {"op": ">", "l": total, "r": "2"}}), Pass)]);
}
