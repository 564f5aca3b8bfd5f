//! Numbers as people mean them.

use greenflag_decisions::Verdict::{Fail, Pass};
use serde_json::{Value as Json, json};

use crate::{check, lit, select};

fn says(expected: impl Into<Json>) -> Json {
    json!({"expect": {"says": expected.into()}})
}

#[test]
fn noise_fails_no_comparison() {
    const NOISY: &str = "((100) * (1.1))";
    let (say, add) = (format!("say {NOISY}"), format!("add {NOISY} to [all v]"));
    let sentence = format!("say (join [It is ] (join {NOISY} [ cm]))");
    let output = || select("output", &["-1"]);
    let passing = [
        (&say, says(110)),
        (&say, says("110")),
        (&say, says(json!({"is": 110, "at_most": 110, "matches": "^110$", "near": 110, "within": 0}))),
        (&sentence, says("It is 110 cm")),
        (&sentence, says(json!({"contains": "110 cm"}))),
        (&add, json!({"expect": {"lists": {"all": [110]}, "lists_in_any_order": {"all": ["110"]}}})),
        (&say, json!({"criterion": {"op": "==", "l": output(), "r": lit(110)}})),
        (&sentence, json!({"criterion": {"op": "contain-onlynum", "sub": "110", "sup": output()}})),
        (&sentence, json!({"criterion": {"op": "contain-wgap", "a": ["is", "110 cm"], "sup": output()}})),
    ];
    check(&passing.map(|(blocks, test)| (blocks.as_str(), test, Pass)));
    check(&[
        (&say, says(json!({"above": 110})), Fail),
        (&say, says(json!({"not": 110})), Fail),
        ("say (110.001)", says(110), Fail),
        ("say ((9007199254740991) + (1))", says(9_007_199_254_740_991_u64), Fail),
        ("show", json!({"criterion": {"op": "==", "l": {"op": "mul", "l": "100", "r": "1.1"}, "r": lit(110)}}), Fail),
    ]);
}

#[test]
fn a_fraction_passes_if_the_result_rounds_to_it() {
    let items = "add ((2) / (3)) to [all v]\nadd (0.125) to [all v]";
    check(&[
        ("say (31.688)", says(31.69), Pass),
        ("say (31.684)", says(31.69), Fail),
        ("say (20)", says(19.99), Fail),
        ("say (0.54)", says(0.5), Fail),
        ("set [km v] to (0)", json!({"expect": {"variables": {"km": 0.005}}}), Fail),
        (items, json!({"expect": {"lists": {"all": [0.67, 0.125]}}}), Pass),
        (items, json!({"expect": {"lists": {"all": [0.66, 0.125]}}}), Fail),
        (items, json!({"expect": {"lists_in_any_order": {"all": [0.13, 0.667]}}}), Pass),
        (items, json!({"expect": {"lists_in_any_order": {"all": [0.67, 0.667]}}}), Fail),
    ]);
}

#[test]
fn a_text_also_matches_what_the_bubble_shows() {
    let early = json!({"snapshots": {"early": 1}, "expect": {"snapshots": {"early": {"says": "2.50"}}}});
    check(&[
        ("say ((1) / (3))", says("0.33"), Pass),
        ("say ((5) / (2))", says("2.5"), Pass),
        ("say ((5) / (2))", says(json!({"contains": "2.50", "matches": "\\.\\d\\d$"})), Pass),
        ("say ((5) / (2)) for (1) seconds\nsay [bye]", early, Pass),
        ("say [0.333]", says("0.33"), Fail),
    ]);
}

#[test]
fn a_number_may_start_with_its_point() {
    let has = |number| json!({"criterion": {"op": "contain-onlynum", "sub": number, "sup": select("said", &["-1"])}});
    check(&[
        ("say [.5 litres]", has("0.5"), Pass),
        ("say [It is -.5]", has("-0.5"), Pass),
        ("say [No.5]", has("5"), Pass),
        ("say [Wait...5]", has("5"), Pass),
    ]);
}
