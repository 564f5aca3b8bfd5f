//! `greenflag grade --format html`. `.ci/checks/report.sh` opens the page in a browser.

use serde_json::json;

use crate::support::{Folder, HALF_RIGHT, RIGHT, assert_holds, spec_ending_with};

/// What follows the style sheet.
fn body(folder: &Folder, path: &str) -> String {
    folder.run(&format!("grade {path} --spec spec.json --out report.html"));
    folder.read("report.html").split_once("</style>").unwrap().1.to_owned()
}

fn body_for(project: &str) -> String {
    body(Folder::with_spec().write("mine.sb3", project), "mine.sb3")
}

#[test]
fn a_class_has_an_overview_and_one_project_has_only_its_page() {
    let folder = Folder::with_spec();
    folder.write("class/a.sb3", RIGHT).write("class/b.sb3", HALF_RIGHT).write("class/c.sb3", "");
    let class = body(&folder, "class");
    for part in
        ["<table", "<a href=\"#learner-2\">b.sb3</a>", "id=\"learner-2\"", "1 of 2 passed", "The file is empty."]
    {
        assert_holds(&class, part);
    }
    let one = body(&folder, "class/b.sb3");
    assert!(one.contains("it is 7") && !one.contains("<table"), "{one}");
}

#[test]
fn the_spec_and_an_earlier_report_are_not_listed_as_left_out() {
    let folder = Folder::with_spec();
    let first = body(folder.write("a.sb3", RIGHT).write("b.sb3", RIGHT), ".");
    assert!(!first.contains("left out"), "{first}");
    assert_eq!(body(&folder, "."), first);
}

#[test]
fn blocks_that_never_ran_are_marked_with_one_label_for_each_stretch() {
    assert!(!body_for(RIGHT).contains("never-ran"));
    let page = body_for(&format!("{RIGHT}\nif <(answer) = (0)> then\nshow\nhide\nend"));
    assert_eq!((page.matches("never-ran").count(), page.matches("never-ran first").count()), (2, 1));
}

#[test]
fn only_a_project_that_draws_has_a_picture() {
    assert!(!body_for(RIGHT).contains("<img"));
    assert_holds(&body_for(&format!("{RIGHT}\npen down\nmove (50) steps")), "<img src=\"data:image/png;base64,iVBOR");
}

#[test]
fn comments_are_there_in_full_with_their_blocks_drawn() {
    let page = body_for(&format!("{RIGHT}\n\ndefine never called\nshow"));
    let comments = page.split_once("<h3>Comments</h3>").unwrap().1.split_once("<h3>Scripts</h3>").unwrap().0;
    assert!(
        comments.contains("<p>") && comments.contains("block hat custom") && !comments.contains("```"),
        "{comments}"
    );
}

#[test]
fn an_exercise_chooses_its_comments_as_it_does_for_the_analyzer() {
    let folder = Folder::with_spec();
    folder.write("mine.sb3", format!("{RIGHT}\n\ndefine never called\nshow"));
    for (analyzer, has_comments) in [(json!({}), true), (json!({"max_comments": 0}), false)] {
        let config = json!({"files": {"test": ["spec.json"]}, "custom": {"analyzer": analyzer}});
        let page = body(folder.write(".meta/config.json", config.to_string()), "mine.sb3");
        assert_eq!(page.contains("<h3>Comments</h3>"), has_comments);
    }
}

#[test]
fn a_specs_message_is_shown_once_whatever_the_verdict() {
    let spec = spec_ending_with(&[json!({"op": "send-msg", "s": "warning", "t": "Too <b>long"})]);
    for project in [RIGHT, HALF_RIGHT] {
        let page = body(Folder::new().write("spec.json", spec.to_string()).write("mine.sb3", project), "mine.sb3");
        assert_eq!(page.matches("Too &lt;b&gt;long").count(), 1, "{page}");
    }
}

#[test]
fn the_deepest_and_longest_scripts_are_cut_off() {
    let deep = body_for(&format!("{RIGHT}\n{}{}", "repeat (1)\n".repeat(400), "end\n".repeat(400)));
    assert_holds(&deep, "class=\"more\"");
    let long = body_for(&format!("{RIGHT}\n{}", "show\n".repeat(4_000)));
    assert_holds(&long, "too big to draw in full");
    let wordy = body_for(&format!("{RIGHT}\n\ndefine {}", "word ".repeat(100)));
    let before_the_cut = wordy.split_once(">…<").unwrap().0;
    assert_eq!(before_the_cut.matches(">word<").count(), 59);
}
