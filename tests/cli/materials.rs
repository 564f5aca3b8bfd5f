//! An exercise's pictures, sounds and starter project, in every command that takes them.

use std::fs::File;

use serde_json::json;

use crate::support::{Folder, assert_holds};

const APPLE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-20 -20 40 40"><circle r="20"/></svg>"#;
/// The fence stops it at 245 with [`APPLE`], and at 289 with the default picture.
const SOLUTION: &str = "//Sprite: Apple\nwhen green flag clicked\nset x to (999)\nsay (x position)";

/// An exercise in `ex/` whose test passes only with [`APPLE`], which it does not have yet.
fn bare_exercise() -> Folder {
    let spec = json!({"title": "Fence", "categories": [{"title": "All", "tests": [
        {"title": "stops at the edge", "expect": {"says": "245"}},
    ]}]});
    let files =
        json!({"solution": ["a.scratchblocks"], "test": ["spec.json"], "example": [".meta/example.scratchblocks"]});
    let folder = Folder::new();
    folder.write("ex/spec.json", spec.to_string()).write("ex/.meta/config.json", json!({"files": files}).to_string());
    folder.write("ex/a.scratchblocks", SOLUTION).write("ex/.meta/example.scratchblocks", SOLUTION);
    folder
}

fn exercise() -> Folder {
    let folder = bare_exercise();
    folder.write("ex/.meta/assets/apple.svg", APPLE).write("ex/.meta/assets/LICENSE", "MIT");
    folder
}

fn results(folder: &Folder) -> serde_json::Value {
    assert_eq!(folder.run("test fence ex out").code, Some(0));
    folder.read_json("out/results.json")
}

#[test]
fn exercisms_commands_take_only_the_tracks_assets() {
    let folder = bare_exercise();
    folder.write("ex/assets/apple.svg", APPLE).write("ex/apple.svg", APPLE);
    assert_eq!(results(&folder)["status"], "fail");
    folder.run("analyze fence ex out");
    let failing = folder.read_json("out/analysis.json");

    folder.write("ex/.meta/assets/apple.svg", APPLE);
    assert_eq!(results(&folder)["status"], "pass");
    assert_eq!(folder.run("analyze fence ex out").stderr, "");
    assert_ne!(folder.read_json("out/analysis.json"), failing);

    folder.write("ex/a.scratchblocks", "when green flag clicked");
    assert_holds(&folder.run("exercise verify ex").stdout, "Sound exercises: 1 of 1");
    folder.write("ex/.meta/starter.scratchblocks", SOLUTION);
    assert_holds(&folder.run("exercise verify ex").stdout, "the starter project already passes every test");
}

#[test]
fn grade_takes_them_from_beside_the_spec_or_from_its_arguments() {
    let folder = exercise();
    std::fs::remove_file(folder.path("ex/.meta/config.json")).unwrap();
    folder.write("class/a.scratchblocks", SOLUTION).write("class/b.scratchblocks", SOLUTION);
    folder.write("ex/.meta/spec.json", folder.read("ex/spec.json")).write("spec.json", folder.read("ex/spec.json"));
    assert_eq!(folder.run("convert ex/a.scratchblocks start.sb3").code, Some(0));
    for (arguments, code) in [
        ("--spec ex/spec.json", 0),
        ("--spec ex/.meta/spec.json", 0),
        ("--spec spec.json", 1),
        ("--spec spec.json --assets ex/.meta/assets", 0),
        ("--spec spec.json --starter start.sb3", 0),
        ("--spec spec.json --assets nowhere", 2),
        ("--spec spec.json --starter spec.json", 2),
    ] {
        let ran = folder.run(&format!("grade class {arguments}"));
        assert_eq!(ran.code, Some(code), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn a_converted_project_runs_as_its_text_does() {
    let folder = exercise();
    folder.write("alone.scratchblocks", SOLUTION);
    for arguments in ["ex/a.scratchblocks a.sb3", "alone.scratchblocks a.json --assets ex/.meta/assets"] {
        assert_eq!(folder.run(&format!("convert {arguments}")).code, Some(0));
    }
    for project in ["ex/a.scratchblocks", "ex/.meta/example.scratchblocks", "a.sb3", "a.json --assets ex/.meta/assets"]
    {
        assert_holds(&folder.run(&format!("run {project}")).stdout, "245");
    }
    for project in ["alone.scratchblocks", "a.json"] {
        assert_holds(&folder.run(&format!("run {project}")).stdout, "289");
    }
    folder.write("ex/project.json", folder.read("a.json"));
    assert_eq!(results(&folder)["status"], "pass");
}

#[test]
fn a_sprite_without_a_picture_touches_like_the_placeholder_and_looks_different() {
    let folder = Folder::new();
    let corners = "//Sprite: A\n//Costume: a\nwhen green flag clicked\nrepeat until <touching (B v)?>\nchange x by (1)\n\
        change y by (1)\nend\nsay (x position)\n//Sprite: B\n//Costume: a\n//State: x = (150), y = (150)";
    folder.write("a.scratchblocks", corners).write("broken/a.png", "no picture");
    let friendly = folder.run("run a.scratchblocks --screenshot friendly.png");
    let grey = folder.run("run a.scratchblocks --screenshot grey.png --assets broken");
    assert_holds(&friendly.stdout, "2");
    assert_eq!((&friendly.stdout, friendly.stderr.as_str()), (&grey.stdout, ""));
    assert_ne!(std::fs::read(folder.path("friendly.png")).unwrap(), std::fs::read(folder.path("grey.png")).unwrap());
}

#[test]
fn unusable_materials_are_an_error_that_names_the_cause() {
    let message = |prepare: &dyn Fn(&Folder)| {
        let folder = exercise();
        prepare(&folder);
        let results = results(&folder);
        assert_eq!(results["status"], "error");
        results["message"].as_str().unwrap().to_owned()
    };
    let broken = message(&|folder| _ = folder.write("ex/.meta/starter.scratchblocks", "forever"));
    assert_holds(&broken, "not your fault. In .meta/starter.scratchblocks");
    let many = message(&|folder| (0..1000).for_each(|index| _ = folder.write(&format!("ex/.meta/assets/{index}"), "")));
    assert_holds(&many, "In .meta/assets: it holds more than 1000 files");
    let big = message(&|folder| File::create(folder.path("ex/.meta/assets/a.wav")).unwrap().set_len(64 << 20).unwrap());
    assert_holds(&big, "more than 67108864 bytes");
    #[cfg(unix)]
    for name in ["assets/pear.svg", "starter.json"] {
        let link = |folder: &Folder| {
            std::os::unix::fs::symlink(folder.path("ex/spec.json"), folder.path(&format!("ex/.meta/{name}"))).unwrap();
        };
        assert_holds(&message(&link), "it is a link");
    }
}
