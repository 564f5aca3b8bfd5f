//! Pointers to a learner's mistake, and the edits that `exercise verify` tries.

use serde_json::json;

use crate::support::{Folder, assert_holds, sb3};

const WRONG: &str =
    "when green flag clicked\nask [How warm?] and wait\nif <(answer) > (15)> then\nsay [warm]\nelse\nsay [cold]\nend";

fn exercise(cases: &[(f64, &str)]) -> Folder {
    let tests: Vec<_> =
        cases.iter().map(|(answer, said)| json!({"input": [answer], "expect": {"says": said}})).collect();
    let files =
        json!({"solution": ["a.scratchblocks"], "test": ["spec.json"], "example": [".meta/example.scratchblocks"]});
    let folder = Folder::new();
    folder
        .write("ex/spec.json", json!({"title": "Warm", "categories": [{"title": "All", "tests": tests}]}).to_string());
    folder.write("ex/.meta/config.json", json!({"files": files}).to_string());
    folder
}

fn message(folder: &Folder) -> String {
    folder.run("test warm ex out");
    folder.read_json("out/results.json")["tests"][0]["message"].as_str().unwrap().to_owned()
}

const CASES: [(f64, &str); 3] = [(15.0, "warm"), (14.5, "cold"), (30.0, "warm")];

#[test]
fn a_learner_is_shown_the_place_and_only_a_teacher_the_edit() {
    let folder = exercise(&CASES);
    folder.write("ex/a.scratchblocks", WRONG);
    let shown = message(&folder);
    assert_holds(
        &shown,
        "\nline 3: Look at the comparison in this block. What happens at exactly 15?\n    if <(answer) > (15)> then",
    );
    assert!(!shown.contains("not <"), "{shown}");
    assert_holds(
        &folder.run("grade ex/a.scratchblocks --spec ex/spec.json").stdout,
        "+ if <not <(answer) < (15)>> then",
    );
    assert_holds(
        &folder.run("grade ex/a.scratchblocks --spec ex/spec.json --format html").stdout,
        "+ if &lt;not &lt;(answer)",
    );

    folder.write("ex/a.sb3", sb3(WRONG));
    assert_holds(
        &message(&folder),
        "Look in the sprite \"Sprite1\", under \"when green flag clicked\":\n    if <(answer) > (15)> then",
    );
}

#[test]
fn an_essential_comment_is_a_hint_too() {
    let folder = exercise(&CASES);
    folder.write("ex/a.scratchblocks", WRONG.replace("> (15)", "= [15 or 30]"));
    assert_holds(&message(&folder), "line 3: Give each of these words its own \"=\" block");
}

#[test]
fn an_edit_that_explains_everything_comes_before_a_comment_on_another_block() {
    let folder = exercise(&CASES);
    folder.write("ex/a.scratchblocks", format!("{WRONG}\nset [x v] to <(answer) = [rain or snow]>"));
    let shown = message(&folder);
    assert!(shown.find("line 3:").unwrap() < shown.find("line 8:").unwrap(), "{shown}");
}

#[test]
fn an_empty_line_is_named_by_its_own_number() {
    let folder = exercise(&CASES);
    folder.write("ex/a.scratchblocks", WRONG.replace("wait\n", "wait\n\n// Decide.\n").replace("(15)", "(14.9)"));
    assert_holds(&message(&folder), "line 3: This empty line");
}

#[test]
fn verify_shows_denies_and_allows_the_edits_that_no_test_notices() {
    let folder = exercise(&[(3.0, "cold"), (30.0, "warm")]);
    folder.write("ex/a.scratchblocks", "when green flag clicked").write("ex/.meta/example.scratchblocks", WRONG);
    let shown = folder.run("exercise verify ex");
    assert_eq!(shown.code, Some(0));
    assert_holds(&shown.stdout, "With answers [\"16\"], the example gives: says \"warm\"");
    assert_holds(&shown.stdout, "+ if <(answer) > (16)> then");
    assert_eq!(folder.run("exercise verify ex --edits deny").code, Some(1));

    folder.write("ex/.meta/allowed-edits.txt", "\u{feff}# Why.\r\n- gone  + stale\r\n");
    folder.run("exercise verify ex --edits allow");
    let allowed = folder.read("ex/.meta/allowed-edits.txt");
    assert!(allowed.contains("# Why.") && !allowed.contains("stale"), "{allowed}");
    assert_eq!(folder.run("exercise verify ex --edits deny").code, Some(0));
}
