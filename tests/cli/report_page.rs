//! `greenflag grade --format html`. `.ci/checks/report.sh` opens the page in a browser.

use serde_json::json;

use crate::support::{Folder, HALF_RIGHT, RIGHT, assert_holds, folders_in, spec_ending_with};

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
    for part in ["<table", "href=\"#learner-2\">b.sb3</a>", "id=\"learner-2\"", "1 of 2 passed", "The file is empty."] {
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
    assert_eq!((page.matches("never-ran").count(), page.matches("<small>never ran").count()), (2, 1));
}

#[test]
fn only_a_project_that_draws_has_a_picture() {
    assert!(!body_for(RIGHT).contains("<image"));
    assert_holds(&body_for(&format!("{RIGHT}\npen down\nmove (50) steps")), "href=\"data:image/png;base64,iVBOR");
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

fn exercise(slug: &str) -> Folder {
    Folder::copy_of(folders_in("specs").iter().find(|path| path.ends_with(slug)).unwrap())
}

fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    page.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn learners_are_grouped_by_cause_whatever_they_call_things() {
    let folder = Folder::with_spec();
    let slip = |name: &str, by: u8| {
        format!("when green flag clicked\nask [] and wait\nset [{name} v] to (answer)\nsay (({name}) * ({by}))")
    };
    let no_flag = RIGHT.replace("green flag clicked", "[a v] key pressed");
    for (number, project) in
        [no_flag.clone(), slip("n", 3), slip("zahl", 1), slip("x", 3), no_flag, RIGHT.into()].iter().enumerate()
    {
        folder.write(&format!("class/{number}.sb3"), project);
    }
    let page = body(&folder, "class");
    let groups: Vec<_> = between(&page, "Learners by cause", "</section>").split("class=\"tally\">").skip(1).collect();
    assert_eq!(groups.iter().map(|group| &group[..1]).collect::<Vec<_>>(), ["3", "2"]);
    assert_holds(groups[0], "+ say ((n) * (2))");
    assert_holds(groups[1], "Nothing happens when the green flag is clicked");
    assert_holds(between(&page, "id=\"learner-2\"", "<h3>Scripts"), "<mark>look here</mark>");
    assert_holds(&page, "All 2 tests");
}

#[test]
fn projects_are_alike_only_beyond_the_starter() {
    let folder = Folder::with_spec();
    let steps = |from: usize, name: &str| {
        let lines: Vec<_> = (from..from + 20).map(|n| format!("\nchange [{name} v] by ({n})")).collect();
        lines.concat()
    };
    let starter = format!("when green flag clicked{}{}", steps(1000, "s"), steps(2000, "s").repeat(6));
    let own = [
        ("a", steps(0, "x")),
        ("b", steps(0, "y") + "\n\nmove (1) steps"),
        ("c", steps(100, "x")),
        ("d", steps(100, "x").replace("(110)", "(7)")),
        ("e", steps(200, "x")),
        ("f", "\nshow".to_owned()),
        ("g", "\nshow".to_owned()),
    ];
    for (name, blocks) in own {
        folder.write(&format!("class/{name}.sb3"), format!("{starter}{blocks}"));
    }
    folder.write(".meta/starter.scratchblocks", starter);
    let page = body(&folder, "class");
    let groups: Vec<_> =
        between(&page, "Projects that are alike", "</section>").split("class=\"advice\">").skip(1).collect();
    assert_eq!(groups.iter().map(|group| group.matches(".sb3").count()).collect::<Vec<_>>(), [2, 2]);
    assert!(groups[0].starts_with("The same 20 blocks") && groups[0].contains("b.sb3"), "{}", groups[0]);
    assert!(groups[1].starts_with("Nearly the same") && groups[1].contains("d.sb3"), "{}", groups[1]);
}

#[test]
fn each_failure_of_a_game_has_a_filmstrip_and_no_picture_is_there_twice() {
    let folder = exercise("whack-a-mole");
    let slow = folder.read(".meta/example.scratchblocks").replace("change [score v] by (1)", "change [score v] by (2)");
    let page = body(folder.write("class/a.sb3", &slow).write("class/b.sb3", &slow), "class");
    let failures = page.matches("<pre class=\"message").count();
    assert!(failures > 0 && page.matches("class=\"strip\"").count() == failures, "{failures}");
    let mut ids: Vec<_> = page.split("<image id=\"").skip(1).map(|rest| &rest[..33]).collect();
    assert!(page.split("<use href=\"#").skip(1).all(|rest| ids.contains(&&rest[..33])));
    let count = ids.len();
    ids.sort_unstable();
    ids.dedup();
    assert!(count > 2 && ids.len() == count);
}

#[test]
fn a_drawing_is_shown_uncovered_beside_the_examples() {
    let folder = exercise("draw-a-polygon");
    let wrong = folder.read(".meta/example.scratchblocks").replace("(360)", "(300)");
    let drawings = |project: &str| {
        let page = body(folder.write("mine.sb3", project), "mine.sb3");
        between(&page, "class=\"drawings\"", "</div>")
            .split("href=\"#")
            .skip(1)
            .map(|it| it[..33].to_owned())
            .collect::<Vec<_>>()
    };
    let shown = drawings(&wrong);
    assert!(shown.len() == 2 && shown[0] != shown[1], "{shown:?}");
    assert_eq!(drawings(&format!("{wrong}\n\n//Sprite: Lid\n//State: size = (300)")), shown);
}

#[test]
fn a_tested_sprite_is_drawn_however_big_the_others_are() {
    let decoration = |name| format!("//Sprite: {name}\nwhen green flag clicked\n{}\n", "show\n".repeat(2_000));
    let project = format!("{}{}//Sprite: Mine\n{RIGHT}\n{}", decoration("A"), decoration("B"), "hide\n".repeat(1_500));
    let page = body(Folder::with_unlimited_spec().write("mine.sb3", project), "mine.sb3");
    assert_eq!(page.split_once("<h4>Mine</h4>").unwrap().1.matches(">hide<").count(), 1_500);
}
