//! `grade` on the downloads of learning platforms: a row and a page for each learner.

use std::io::{Cursor, Read};

use serde_json::{Value, json};

use crate::support::{Folder, HALF_RIGHT, RIGHT, assert_holds, patched, spec_ending_with, without_metrics, zip};

pub(crate) fn moodle() -> Vec<u8> {
    zip(&[
        ("Ada King_11_assignsubmission_file/a.sb3", RIGHT.as_bytes()),
        ("Ada King_11_assignsubmission_file/b.sb3", HALF_RIGHT.as_bytes()),
        ("Ada King_11_assignsubmission_file/c.sb3", b""),
        ("Bo Li_12_assignsubmission_file/Scratch Project.sb3", HALF_RIGHT.as_bytes()),
        ("Bo Li_13_assignsubmission_onlinetext/onlinetext.html", b"<a href=x>"),
        ("Cy_14_assignsubmission_file/essay.pdf", b"%PDF"),
    ])
}

pub(crate) fn canvas() -> Vec<u8> {
    zip(&[
        ("kingada_11_901_a.sb3", HALF_RIGHT.as_bytes()),
        ("kingada_LATE_11_902_a-1.sb3", RIGHT.as_bytes()),
        ("libo_12_903_Scratch Project.sb3", HALF_RIGHT.as_bytes()),
        ("noakcy_14_link.html", b"<a href=x>"),
    ])
}

/// The name, id, verdict and file of each.
fn rows(folder: &Folder, arguments: &str) -> Vec<String> {
    let describe = |line: &str| {
        let row: Value = serde_json::from_str(line).unwrap();
        let parts = ["learner", "id", "verdict"].map(|key| row[key].as_str().unwrap_or("-"));
        format!("{} {}", parts.join(" "), row["path"].as_str().unwrap().rsplit('/').next().unwrap())
    };
    folder.run(&format!("grade {arguments} --spec spec.json --format json")).stdout.lines().map(describe).collect()
}

#[test]
fn each_learner_has_one_row_with_their_best_file() {
    let folder = Folder::with_spec();
    folder.write("moodle.zip", moodle()).write("canvas.zip", canvas());
    let expected = [
        "Ada King 11 pass a.sb3",
        "Bo Li 12 fail Scratch Project.sb3",
        "Bo Li 13 error onlinetext.html",
        "Cy 14 error essay.pdf",
    ];
    assert_eq!(rows(&folder, "moodle.zip"), expected);
    assert_eq!(rows(&folder, "moodle.zip --shard 2/2"), [expected[1], expected[3]]);
    let expected = [
        "kingada 11 pass kingada_LATE_11_902_a-1.sb3",
        "libo 12 fail libo_12_903_Scratch Project.sb3",
        "noakcy 14 error noakcy_14_link.html",
    ];
    assert_eq!(rows(&folder, "canvas.zip"), expected);

    let ran = folder.run("grade moodle.zip --spec spec.json --format csv");
    assert_eq!((ran.code, &*ran.stderr), (Some(1), ""));
    let csv = without_metrics(&ran.stdout);
    assert_holds(&csv, "path,learner,id,verdict,passed,total,two,five,files,reason\r\n");
    assert_holds(&csv, ",Cy,14,error,0,2,,,0,\"No Scratch project was handed in, only \"\"essay.pdf\"\".");
    let table = folder.run("grade moodle.zip --spec spec.json").stdout;
    assert_holds(&table, "The best of 3 files: a.sb3\nBo Li (12)");
}

#[test]
fn a_class_that_handed_in_only_links_still_has_its_rows() {
    let folder = Folder::with_spec();
    folder.write("e.zip", zip(&[("kingada_11_link.html", b"x"), ("libo_12_text.html", b"x")]));
    assert_eq!(rows(&folder, "e.zip"), ["kingada 11 error kingada_11_link.html", "libo 12 error libo_12_text.html"]);
}

#[test]
fn teams_keeps_assignments_apart_and_drafts_out() {
    let folder = Folder::with_spec();
    for (path, text) in [
        ("Submitted files/Ada/Double/Version 1/a.sb3", HALF_RIGHT),
        ("Submitted files/Ada/Double/Version 2/b.sb3", HALF_RIGHT),
        ("Working files/Ada/Double/draft.sb3", RIGHT),
        ("Submitted files/Ada/Poem/Version 1/poem.pdf", "%PDF"),
        ("Submitted files/Bo/Maze/maze.sb3", RIGHT),
        ("Working files/Cy/Double/draft.sb3", RIGHT),
    ] {
        folder.write(&format!("work/{path}"), text);
    }
    assert_eq!(rows(&folder, "work --only /double/"), ["Ada - fail b.sb3", "Cy - error draft.sb3"]);
    let ran = folder.run("grade work --spec spec.json");
    assert_holds(&ran.stderr, "2 assignments, such as \"Double\" and \"Maze\": choose one with --only \"/Double/\"");
    assert_holds(&ran.stdout, "Bo (Maze)");
    folder.write("s.csv", "Name,Mark\nBo,");
    let ran = folder.run("grade work --spec spec.json --gradebook s.csv --grade-column Mark --max-grade 5");
    assert_eq!((ran.code, &*ran.stdout), (Some(2), ""));
    folder.write(
        "x/maze/e.zip",
        zip(&[("Submitted files/Ada/Double/a.sb3", b""), ("Submitted files/Bo/Maze/b.sb3", b"")]),
    );
    assert_eq!(rows(&folder, "x/maze/e.zip --only /Maze/"), ["Bo - error b.sb3"]);
}

#[test]
fn nobody_is_lost_in_a_classmates_row() {
    let folder = Folder::with_spec();
    folder.write(
        "a.zip",
        zip(&[("Ada_1_assignsubmission_file/project.json", b""), ("Bo_2_assignsubmission_file/b.png", b"")]),
    );
    folder.write("b.zip", zip(&[("Cy_1_assignsubmission_file/c.sb3", b"")]));
    assert_eq!(rows(&folder, "a.zip b.zip"), ["Ada 1 error project.json", "Cy 1 error c.sb3", "Bo 2 error b.png"]);
}

#[test]
fn pages_have_the_names_that_the_platform_takes_back() {
    let folder = Folder::with_spec();
    folder.write("moodle.zip", moodle()).write("canvas.zip", canvas());
    assert_holds(&folder.run("grade moodle.zip --spec spec.json --pages back.zip").stderr, "Pages in back.zip: 4.");
    let mut pages = zip::ZipArchive::new(Cursor::new(std::fs::read(folder.path("back.zip")).unwrap())).unwrap();
    let mut page = String::new();
    pages.by_name("Bo Li_12_assignsubmission_file/feedback.html").unwrap().read_to_string(&mut page).unwrap();
    assert_holds(&page, "<title>Double: Bo Li (12)</title>");
    assert!(page.contains("it is 7") && !page.contains("Ada") && !page.contains("class=\"edit\""), "{page}");

    folder.run("grade canvas.zip --spec spec.json --pages back --out report.html");
    assert_holds(&folder.read("back/libo_12_903_feedback.html"), "<h2>libo</h2>");
    assert_holds(&folder.read("back/noakcy_14_feedback.html"), "No Scratch project was handed in");
    assert_holds(&folder.read("report.html"), "class=\"edit\"");

    folder.write("e.zip", zip(&[("../A.sb3", b""), ("../a.sb3", b""), ("x/..sb3", b""), ("c:*.sb3", b"")]));
    folder.run("grade e.zip --spec spec.json --pages plain");
    let mut names: Vec<_> =
        std::fs::read_dir(folder.path("plain")).unwrap().map(|it| it.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["_A.html", "_a-2.html", "c--.html", "x_.html"]);
}

#[test]
fn names_in_another_code_page_get_advice_and_no_false_folder() {
    for (bytes, option, name) in [
        (&b"\x88\xa2\xa0\xad"[..], "866", "Иван"),
        (b"\x95\x5c\x93\x63", "shift_jis", "表田"),
        (b"\x9a\xa5\xea\xa7", "cp720", "أحمد"),
    ] {
        let folder = Folder::with_spec();
        folder
            .write("e.zip", patched(zip(&[("NAME_7_assignsubmission_file/a.sb3", RIGHT.as_bytes())]), b"NAME", bytes));
        let ran = folder.run("grade e.zip --spec spec.json --format json");
        assert_holds(&ran.stderr, "e.zip does not say which alphabet its names are in");
        assert_holds(&ran.stderr, &format!("  \"{name}_7_"));
        assert_eq!(ran.json()["path"].as_str().unwrap().matches('/').count(), 2);
        let arguments = format!("e.zip --zip-names {option}");
        assert_eq!(rows(&folder, &arguments), [format!("{name} 7 pass a.sb3")]);
        assert_eq!(folder.run(&format!("grade {arguments} --spec spec.json")).stderr, "");
    }
}

#[test]
fn a_specs_error_shows_in_every_format() {
    let note = |number| json!({"op": "send-msg", "s": "info", "t": format!("Note {number}")});
    let mut actions: Vec<_> = (0..12).map(note).collect();
    actions.push(json!({"op": "send-msg", "s": "error", "t": "Too many blocks"}));
    let folder = Folder::new();
    folder.write("spec.json", spec_ending_with(&actions).to_string());
    for project in [RIGHT, HALF_RIGHT] {
        folder.write("class/a.sb3", project).write("class/b.sb3", "");
        for path in ["class", "class/a.sb3"] {
            for format in ["text", "csv", "json", "html"] {
                assert_holds(
                    &folder.run(&format!("grade {path} --spec spec.json --format {format}")).stdout,
                    "Too many blocks",
                );
            }
        }
    }
}

#[test]
fn csv_adds_up_flags_and_json_has_the_words() {
    let flag = |key: &str, value| json!({"op": "set-flag", "k": ["points", key], "v": {"op": "lit", "v": value}});
    let folder = Folder::new();
    folder.write("spec.json", spec_ending_with(&[flag("a", json!("-2.5")), flag("b", json!(4))]).to_string());
    let csv = folder.write("a.sb3", HALF_RIGHT).run("grade a.sb3 --spec spec.json --format csv --semicolons").stdout;
    assert_holds(
        &without_metrics(&csv),
        ";flags.points.a;flags.points.b;sum of points;reason\r\na.sb3;fail;1;2;pass;fail;-2,5;4;1,5;\r\n",
    );

    let tests = &folder.run("grade a.sb3 --spec spec.json --format json").json()["categories"][0]["tests"];
    assert!(tests[0].get("failure").is_none());
    assert_holds(tests[1]["failure"].as_str().unwrap(), "but it is 7");
    assert_holds(tests[1]["hints"][0].as_str().unwrap(), "say ((answer) + (2))");
    assert_holds(tests[1]["edit"].as_str().unwrap(), "+ say ((answer) * (2))");
}
