//! `expect`, and the tests of games.

use greenflag_decisions::Verdict::{Error, Fail, Pass};
use serde_json::json;

use crate::{document, report, select, verdicts};

#[test]
fn sayings_lists_and_errors() {
    let result = |items| json!({"lists": {"result": items}});
    let any_order = |items| json!({"lists_in_any_order": {"result": items}});
    let a_b = "add [a] to [result v]\nadd [b] to [result v]";
    let cases = [
        ("say [no]\nsay [true]\nsay []\nthink [no]", json!({"says": "true"}), Pass),
        ("say <(1) = (1)>", json!({"says": true}), Pass),
        ("say [True]", json!({"says": "true"}), Fail),
        ("say ((6) * (7))", json!({"says": 42}), Pass),
        ("say [42.0]", json!({"says": 42}), Fail),
        ("say [31.688]", json!({"says": 31.69}), Pass),
        ("say [31.71]", json!({"says": 31.69}), Fail),
        ("say [old]", json!({"says": 31.69}), Fail),
        ("think [true]", json!({"says": "true"}), Fail),
        ("say [ERROR: too big]", json!({"error": true}), Pass),
        ("say [an error]", json!({"error": true}), Fail),
        ("think [error]", json!({"error": true}), Fail),
        ("think [error]", json!({"error": false}), Pass),
        ("say [Error 404]", json!({"says": "Error 404"}), Pass),
        (a_b, result(json!(["a", "b"])), Pass),
        (a_b, result(json!(["b", "a"])), Fail),
        (a_b, result(json!(["A", "b"])), Fail),
        (a_b, result(json!(["a"])), Fail),
        (a_b, any_order(json!(["b", "a"])), Pass),
        (a_b, any_order(json!(["b", "a", "a"])), Fail),
        ("add [01] to [result v]", result(json!([1])), Fail),
        ("add [0.333] to [result v]", result(json!([0.33])), Pass),
        ("delete all of [result v]\nsay [Error]", result(json!([])), Pass),
        ("delete all of [result v]\nsay [Error]", json!({"lists": {"result": []}, "error": false}), Fail),
        ("say [Error]\nsay [done]", json!({"error": false}), Pass),
        ("stop [all v]\n\n//List: result = [a]", result(json!(["a"])), Fail),
        ("set [n v] to [7.0]", json!({"variables": {"n": 7}}), Pass),
        ("set [n v] to [7]", json!({"variables": {"m": 7}}), Error),
        ("say [5]", json!({"says": {"at_least": 1, "below": 5}}), Fail),
        ("say [Hello, Ada]", json!({"says": {"contains": "Ada", "matches": "^H", "not": "Hello"}}), Pass),
    ];
    for (blocks, expect, verdict) in cases {
        assert_eq!(verdicts(&report(&document(&json!([{"expect": expect}])), blocks)), [verdict], "{blocks} {expect}");
    }
}

#[test]
fn a_game_is_played_and_judged_at_its_snapshots() {
    let game = "pen down\nforever\nif <key (right arrow v) pressed?> then\nchange x by (2)\nend\nwait (0) seconds\nend";
    let x = |expected| json!({"sprites": {"Sprite1": {"x": expected}}});
    let test = |expect| {
        json!({
            "initial_sprites": {"Sprite1": {"x": -20, "visible": true}},
            "events": [{"frame": 16, "key_up": "right arrow"}, {"frame": 6, "key_down": "Right Arrow"}],
            "snapshots": {"late": 20, "early": 5}, "frames": 30, "expect": expect,
        })
    };
    let tests = json!([
        test(json!({"snapshots": {"early": x(json!(-20)), "late": x(json!({"above": -20}))}})),
        test(x(json!({"is": select("snapshots", &["late", "sprites", "Sprite1", "x"])}))),
        test(json!({"pen_lines": {"above": 2}, "sprites": {"Sprite1": {"visible": true, "clones": 0}}})),
        test(json!({"snapshots": {"late": x(json!(-20))}})),
        test(json!({"sprites": {"Cat": {"x": 0}}})),
    ]);
    assert_eq!(verdicts(&report(&document(&tests), game)), [Pass, Pass, Pass, Fail, Error]);
}

#[test]
fn accents_match_however_spec_and_project_store_them() {
    let blocks = "\n//Sprite: Zé\nwhen this sprite clicked\nchange [né v] by (1)\nadd [thé] to [lé v]\nsay [café]";
    let tests = json!([{
        "initial_variables": {"né": 2}, "initial_lists": {"lé": ["a"]}, "initial_sprites": {"Zé": {"x": 5}},
        "events": [{"frame": 1, "click": "Zé"}],
        "expect": {
            "says": {"is": "café", "contains": "fé", "matches": "^c..é$"}, "variables": {"né": 3},
            "lists": {"lé": ["a", "thé"]}, "lists_in_any_order": {"lé": ["thé", "a"]}, "sprites": {"Zé": {"x": 5}},
        },
    }, {"events": [{"frame": 1, "click": "Zé"}], "expect": {"says": "cafe"}}]);
    for (in_spec, in_project) in [("é", "e\u{301}"), ("e\u{301}", "é"), ("e\u{301}", "e\u{301}")] {
        let tests = tests.to_string().replace('é', in_spec).parse().unwrap();
        assert_eq!(verdicts(&report(&document(&tests), &blocks.replace('é', in_project))), [Pass, Fail]);
    }
}

#[test]
fn a_snapshot_sees_only_what_had_been_said() {
    let blocks = "say [a]\nthink [b]\nsay []\nwait (1) seconds\nsay [c]";
    let at = |source| select("snapshots", &["early", source]);
    let holds = |l, items| json!({"op": "equal-lists", "l": l, "r": {"op": "lit", "v": items}});
    let clauses = [holds(at("said"), json!(["a"])), holds(at("output"), json!(["a", "b", ""]))];
    let test = json!({"snapshots": {"early": 5}, "criterion": {"op": "all-of", "a": clauses}});
    assert_eq!(verdicts(&report(&document(&json!([test])), blocks)), [Pass]);
}
