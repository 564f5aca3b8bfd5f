//! A game's points, pictures and situations that never arose, in each format.

use serde_json::json;

use crate::support::{Folder, assert_holds};

const FALLS: &str = "//Sprite: Apple\nwhen green flag clicked\nset y to (100)\nrepeat (20)\nchange y by (-5)\nend";

/// `class/a` passes the first test, fails the second and does not reach the third.
fn class() -> Folder {
    let fall = |steps: i32| json!([{"for": "0.5s", "always": {"apple": {"y": {"step": steps}}}}]);
    let spec = json!({"title": "Apples", "roles": {"apple": {"sprite": "apple"}}, "categories": [{"title": "All", "tests": [
        {"title": "five", "points": 1.5, "steps": fall(-5)},
        {"title": "seven", "points": 2, "steps": [{"wait": "0.3s"}, fall(-7)[0]]},
        {"title": "edge", "points": 4, "steps": [{"until": {"apple": {"touching": "edge"}}}]},
    ]}]});
    let folder = Folder::new();
    folder
        .write("spec.json", spec.to_string())
        .write("class/a.scratchblocks", FALLS)
        .write("class/b.scratchblocks", "");
    folder
}

#[test]
fn every_format_sums_the_points_and_shows_what_was_not_reached() {
    let folder = class();
    let output = |arguments: &str| folder.run(&format!("grade {arguments} --spec spec.json")).stdout;
    assert_holds(&output("class/a.scratchblocks"), "Points: 1.5 of 7.5");
    assert_holds(&output("class"), "1.5/7.5");
    assert_holds(&output("class"), "✓✗?");
    assert_holds(&output("class --format csv"), "path,verdict,points,passed,total,five,seven,edge");
    assert_holds(&output("class --format csv"), "a.scratchblocks,fail,1.5,1,3,pass,fail,not-reached");
    assert_holds(&output("class --format csv --semicolons"), ";fail;1,5;1;3;");
    assert_holds(&output("class --format html"), "Points of 7.5");
    assert_holds(&output("class --format html"), "data:image/png");

    let report: serde_json::Value = serde_json::from_str(&output("class/a.scratchblocks --format json")).unwrap();
    assert_eq!([&report["points"], &report["total-points"]], [1.5, 7.5]);
    assert_eq!(report.to_string().matches(r#""not-reached":true"#).count(), 1);
}

#[test]
fn replays_are_a_picture_and_an_animation_for_each_failure() {
    let folder = class();
    assert_eq!(folder.run("grade class --spec spec.json --replays out").code, Some(1));
    let mut files: Vec<_> = std::fs::read_dir(folder.path("out")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let kinds = files.iter().map(|file| {
        let is_animated = std::fs::read(file).unwrap().windows(4).any(|chunk| chunk == b"acTL");
        (file.file_name().unwrap().to_str().unwrap(), is_animated)
    });
    assert_eq!(
        kinds.collect::<Vec<_>>(),
        [
            ("1-a-test-2-replay.png", true),
            ("1-a-test-2.png", false),
            ("1-a-test-3-replay.png", true),
            ("1-a-test-3.png", false)
        ]
    );
}
