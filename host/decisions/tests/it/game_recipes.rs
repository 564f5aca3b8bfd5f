//! Each recipe of the guide to games passes a right project and fails a wrong one.

use greenflag_decisions::{Limits, Options, Spec, Verdict, evaluate};
use greenflag_project::Project;
use proptest::prelude::*;
use serde_json::json;

use crate::games::{game, project};
use crate::reading::{json_examples, pick};

const FALLING: &str =
    "//Sprite: Apple; FLAG; go to x: (200) y: (170); repeat until <(y position) < (-160)>; change y by (-5); end";
const ELEPHANT: &str = "//Sprite: Elephant; //Costume: one; //Costume: two";

/// In the guide's order: a right project, and the edit that makes it wrong.
fn solutions() -> [(String, [&'static str; 2]); 12] {
    let follow =
        "point towards (mouse-pointer v); if <(distance to (mouse-pointer v)) > (5)> then; move (2) steps; end";
    let steer =
        "FLAG; go to x: (0) y: (-150); forever; if <key (right arrow v) pressed?> then; change x by (10); end; end";
    let dance = "FLAG; forever; next costume; wait (1.2) seconds; end";
    let drop = "when I start as a clone; show; repeat (40); change y by (-4); end; delete this clone";
    [
        (format!("{FALLING}; stop [all v];; FLAG; forever; turn right (1) degrees; end"), ["stop [all v]", "hide"]),
        (
            format!(
                "//Sprite: Boat; //Costume: whole; //Costume: hit; FLAG; forever; {follow}; \
                 if <touching (edge v)?> then; switch costume to (hit v); go to x: (0) y: (0); end; end"
            ),
            ["to (hit v)", "to (whole v)"],
        ),
        (format!("{ELEPHANT}; {dance}"), ["forever", "repeat (200)"]),
        (format!("//Sprite: Apple; FLAG; hide; forever; wait (1) seconds; create clone of (myself v); end;; {drop}"), ["wait (1)", "wait (0.4)"]),
        (format!("{FALLING};; //Sprite: Bowl; {steer}"), ["x by (10)", "x by (-10)"]),
        (
            "//Sprite: Island; //State: x = (200);; //Sprite: Boat; FLAG; go to x: (-200) y: (0); wait until <touching (Island v)?>".into(),
            ["<touching (Island v)?>", "<mouse down?>"],
        ),
        ("//Variable: score = (0); FLAG; set [My Points v] to (0); change [My Points v] by (0)".into(), ["to (0)", "to (1)"]),
        (
            "//Sprite: Cat; FLAG; say [Knock knock] for (2) seconds;; \
             //Sprite: Dog; FLAG; wait (2.1) seconds; say [Who’s  there?] for (2) seconds"
                .into(),
            ["(2.1)", "(1.5)"],
        ),
        (format!("//Sprite: Boat; FLAG; forever; {follow}; end"), ["move (2)", "move (-2)"]),
        (format!("{ELEPHANT}; {dance};; //Sprite: Cat; FLAG; show"), ["show", "hide"]),
        (
            "//Sprite: Cat; //Sound: purr; when this sprite clicked; change [color v] effect by (25); start sound (purr v); \
             broadcast (message1 v) and wait"
                .into(),
            [" and wait", ""],
        ),
        ("FLAG; pen down; repeat (3); repeat (10); move (10) steps; end; turn left (120) degrees; end".into(), ["left", "right"]),
    ]
}

#[test]
fn the_whole_example_is_valid() {
    assert!(crate::parse(&json_examples("games.md")[0]).warnings.is_empty());
}

#[test]
fn each_recipe_tells_right_from_wrong() {
    let (recipes, solutions) = (&json_examples("games.md")[1..], solutions());
    assert_eq!(recipes.len(), solutions.len());
    let starter: Project = project(&format!("{ELEPHANT};; //Sprite: Cat; FLAG; show"));
    let options = Options { starter: Some(&starter), ..Options::default() };
    for (recipe, (right, [old, new])) in recipes.iter().zip(solutions) {
        let spec = crate::parse(&game(&json!([recipe])));
        assert!(spec.warnings.is_empty());
        for (source, verdict) in [(right.replace(old, new), Verdict::Fail), (right, Verdict::Pass)] {
            let report = evaluate(&spec, &project(&source), &options);
            assert_eq!(report.verdict, verdict, "{source}\n{recipe}\n{:?}", report.categories[0].tests[0].main.status);
            assert!(report.tests().all(|test| test.verdict == verdict && !test.is_unreached()), "{source}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_scrambled_recipe_is_refused_in_words_or_judged(
        [from, to] in [1..13_usize, 1..13_usize],
        [source, target] in [prop::collection::vec(0..60_usize, 1..7), prop::collection::vec(0..60_usize, 1..7)],
    ) {
        let mut recipes = json_examples("games.md");
        let part = pick(&mut recipes[from], &source).clone();
        *pick(&mut recipes[to], &target) = part;
        match Spec::parse(game(&json!([recipes[to]])).to_string().as_bytes(), &Limits::default()) {
            Ok(spec) => {
                let report = evaluate(&spec, &project(&solutions()[to - 1].0), &Options::default());
                prop_assert_eq!(report.tests().count(), 1);
            }
            Err(error) => prop_assert!(!error.path.is_empty() && error.message.ends_with('.'), "{error}"),
        }
    }
}
