//! The first-party plugins, with the evidence of real runs.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, RIGHT, assert_holds, folders_in};

const START: &str = "when green flag clicked\nask [Number?] and wait\n";

/// The comments on a solution, under a spec whose tests want 1, 2 and 5 doubled.
fn comments(solution: &str) -> Vec<Value> {
    let tests = [1, 2, 5]
        .map(|n| json!({"title": format!("double {n}"), "input": [n], "expect": {"says": (2 * n).to_string()}}));
    let spec = json!({"title": "Double", "limits": {"steps": 100_000, "frames": 100}, "categories": [{"title": "All", "tests": tests}]});
    let folder = Folder::new();
    folder.write("in/spec.json", spec.to_string()).write("in/double.scratchblocks", solution);
    analyze(&folder)
}

fn analyze(folder: &Folder) -> Vec<Value> {
    let ran = folder.run("analyze exercise in out");
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
    folder.read_json("out/analysis.json")["comments"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_gets(solution: &str, check: &str, kind: &str, words: &str) {
    let comments = comments(solution);
    let comment = comments.iter().find(|comment| comment["comment"] == format!("scratch.general.{check}"));
    let comment = comment.unwrap_or_else(|| panic!("no {check} in {comments:#?}"));
    assert_eq!(comment["type"], kind);
    assert_holds(&comment.to_string(), words);
}

#[test]
fn passing_tests_show_what_ran() {
    assert_gets(RIGHT, "fully_exercised", "celebratory", "");
    assert_gets(&format!("{RIGHT}\nif <(answer) > (9)> then\nhide\nend"), "never_executed", "informative", "hide");
    let slow = format!("{START}repeat (70)\nwait (0) seconds\nend\nsay ((answer) * (2))");
    assert_gets(&slow, "slow_screen_refresh", "informative", "repeat (70)");
    let stored = [1, 2, 5].map(|n| format!("if <(answer) = ({n})> then\nsay [{}]\nend\n", 2 * n)).concat();
    assert_gets(&format!("{START}{stored}"), "hard_coded_answers", "actionable", "(answer) = (1)");
}

#[test]
fn failing_tests_show_what_went_wrong() {
    assert_gets(&format!("{START}say (letter (2) of (answer))"), "index_out_of_range", "actionable", "double 1");
    assert_gets(&format!("{START}say ((answer) * [two])"), "text_used_as_number", "actionable", "two");
    assert_gets(&format!("{START}say ((4) / ((answer) - (2)))"), "division_by_zero", "actionable", "double 2");
    let stuck = format!("{START}set [i v] to (0)\nrepeat until <(i) > (1)>\nset [j v] to (i)\nend\nsay (j)");
    assert_gets(&stuck, "loop_condition_never_changes", "essential", "repeat until");
    assert_gets("when this sprite clicked\nsay [2]", "no_start_script", "essential", "when green flag clicked");
}

#[test]
fn reruns_show_what_depends_on_luck() {
    let adds_up = format!("{START}change [total v] by ((answer) * (2))\nsay (total)");
    assert_gets(&adds_up, "state_not_reset", "actionable", "total");
    let races = "when green flag clicked\nset [factor v] to (2)\n
        when green flag clicked\nset [mine v] to (factor)\nask [Number?] and wait\nsay ((answer) * (mine))";
    assert_gets(races, "depends_on_script_order", "actionable", "set [mine v]");
}

#[test]
fn no_example_solution_gets_a_comment_to_act_on() {
    let exercises = folders_in("specs");
    assert!(exercises.len() >= 51);
    let mut complaints = Vec::new();
    for exercise in exercises {
        let read = |name: &str| fs::read(exercise.join(name)).unwrap();
        let config: Value = serde_json::from_slice(&read(".meta/config.json")).unwrap();
        let file = |role: &str| config["files"][role][0].as_str();
        let (solution, spec) = (file("solution").unwrap(), file("test").unwrap());
        let folder = Folder::new();
        folder.write("in/.meta/config.json", config.to_string()).write(&format!("in/{spec}"), read(spec));
        folder.write(&format!("in/{solution}"), read(file("example").or(file("exemplar")).unwrap()));

        let linted = folder.run(&format!("lint in/{solution} --json")).json();
        let comments = analyze(&folder).into_iter().chain(linted.as_array().unwrap().iter().cloned());
        let urgent = comments.filter(|comment| comment["type"] == "essential" || comment["type"] == "actionable");
        complaints.extend(urgent.map(|comment| format!("{}: {comment}", exercise.display())));
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}
