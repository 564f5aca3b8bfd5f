//! `greenflag convert`

use crate::support::{Folder, Ran, assert_holds};

const TEXT: &str = "//Sprite: Cat\n//Sound: Meow = (0.5)\n\nwhen green flag clicked\nsay [Hello!]\n";

fn folder_with(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("in.scratchblocks", text);
    folder
}

#[track_caller]
fn convert(folder: &Folder, arguments: &str, code: i32) -> Ran {
    let ran = folder.run(&format!("convert {arguments}"));
    assert_eq!(ran.code, Some(code), "{}", ran.stderr);
    ran
}

#[test]
fn text_survives_every_format() {
    let folder = folder_with(TEXT);
    for step in ["in.scratchblocks", "a.json", "b.SB3", "c.json", "out.scratchblocks"].windows(2) {
        convert(&folder, &step.join(" "), 0);
    }
    assert_eq!(folder.read("a.json"), folder.read("c.json"));
    assert_eq!(folder.read("out.scratchblocks"), TEXT);
}

#[test]
fn it_says_what_is_left_behind() {
    let folder = folder_with(&format!("{TEXT}// A remark\n"));
    assert_holds(&convert(&folder, "in.scratchblocks a.sb3", 0).stdout, "Left behind:\n  - comments\n");
    assert_holds(&convert(&folder, "a.sb3 a.scratchblocks", 0).stdout, "1 sound (its name and length are kept)");
    assert_holds(&convert(&folder, "a.sb3 a.json", 0).stdout, "3 files of pictures and sounds");
}

#[test]
fn it_warns_of_a_script_that_the_editor_cannot_draw() {
    let ran = convert(&folder_with("wait until (answer)"), "in.scratchblocks a.sb3", 0);
    assert_holds(&ran.stderr, "1 six-sided slot with a value in place of a condition");
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = folder_with("show // kept");
    assert_holds(&convert(&folder, "in.scratchblocks ./in.scratchblocks", 2).stderr, "is the input itself");
    assert_eq!(folder.read("in.scratchblocks"), "show // kept");
}

#[test]
fn nothing_is_written_for_a_mistake_or_an_unknown_format() {
    let folder = folder_with("sya [Hello!]");
    assert_holds(&convert(&folder, "in.scratchblocks a.json", 2).stderr, "did you mean `say`?");
    assert_holds(&convert(&folder, "in.scratchblocks a.txt", 2).stderr, ".sb3, .json or .scratchblocks");
    assert!(!folder.path("a.json").exists() && !folder.path("a.txt").exists());
}

#[test]
fn shrinking_reports_the_size_against_the_upload_limit() {
    let ran = convert(&folder_with(TEXT), "in.scratchblocks a.sb3 --shrink", 0);
    assert_holds(&ran.stdout, "within Exercism's limit of 65534");
    let ran = convert(&folder_with(&"show\n".repeat(1000)), "in.scratchblocks a.json --shrink", 0);
    assert_holds(&ran.stdout, "over Exercism's limit of 65534");
    assert_holds(&ran.stderr, "still too big");
}
