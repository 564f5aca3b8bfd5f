//! What a learner reads of a test with steps.

use greenflag_decisions::Options;
use greenflag_feedback::judge;
use greenflag_project::Project;
use serde_json::{Value as Json, json};

const GAME: &str = "//Sprite: Bowl
when green flag clicked
go to x: (0) y: (-150)

//Sprite: Apple
when green flag clicked
go to x: (0) y: (160)
pen down
repeat until <touching (Bowl v)?>
  change y by (-5)
end
change [Punkte v] by (1)
say [Yum] for (2) seconds
say [Game over]
stop [all v]";

fn told(tests: &Json) -> String {
    let spec = crate::parse(&json!({
        "title": "Apples",
        "roles": {"bowl": {"sprite": "bowl"}, "apple": {"sprite": "apple"}, "pear": {"sprite": "pear"}, "score": {"variable": "score|punkt"}},
        "players": {"catcher": {"steer": "bowl", "towards": "apple", "keys": ["left arrow", "right arrow"]}},
        "categories": [{"title": "All", "tests": tests}],
    }));
    let judged = judge(&spec, &Project::from_text(GAME).unwrap(), &Options::default(), None);
    judged
        .tests
        .iter()
        .map(|test| format!("# {}\n{}\n---\n{}\n", test.name, test.test_code, test.message))
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn each_kind_of_failure() {
    let caught = json!({"until": {"apple": {"touching": "bowl"}}});
    let pattern = |line: &str| json!({"apple": {"blocks": ["forever", line, "end"]}});
    let tests = json!([
        {"title": "wrong change", "player": "catcher", "steps": [caught, {"within": "1s", "expect": {"score": {"changed_by": 5}}}]},
        {"title": "nearest miss", "steps": [{"within": "3s", "expect": {"apple": {"visible": true, "y": {"at_least": 165}}}}]},
        {"title": "not reached", "steps": [{"until": {"apple": {"touching": "#102060", "newly": true}}, "within": "10s"}]},
        {"title": "same cause", "steps": [{"wait": "1s"}, {"until": {"apple": {"touching": "#102060", "newly": true}}}]},
        {"title": "always", "steps": [{"for": "1s", "always": {"apple": {"x": {"step": 0}, "y": {"step": -7}}}}]},
        {"title": "too early", "steps": [{"until": {"score": 3}, "never": {"apple": {"says": true}}}]},
        {"title": "too long", "steps": [caught, {"within": "1s", "expect": {"apple": {"says": "Yum"}}, "lasting": "1s"}]},
        {"title": "too rare", "steps": [{"every": "1s", "for": "5s", "expect": {"apple": {"speed": {"above": 0}}}}]},
        {"title": "say and stop", "steps": [{"wait": "5s"}, {"expect": {"apple": {"says": {"mentions": "over"}}}}]},
        {"title": "keys", "before": [{"set": {"bowl": {"x": 50}}}], "steps": [
            {"hold": "left arrow", "for": "0.5s"}, {"expect": {"bowl": {"moved": {"above": 5}}}}]},
        {"title": "drawing", "steps": [caught, {"expect": {"pen_path": [[0, 160], [0, 0], [50, 0]]}}]},
        {"title": "blocks", "steps": [{"expect": {"any": [pattern("  show"), pattern("  hide")]}}]},
        {"title": "missing", "steps": [{"expect": {"pear": {"visible": true}}}]},
        {"title": "own words", "steps": [{"expect": {"score": 9}, "message": "Start with nine points."}]},
    ]);
    insta::assert_snapshot!(told(&tests));
}
