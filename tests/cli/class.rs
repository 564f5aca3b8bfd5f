//! `greenflag grade` on a class.

use serde_json::{Value, json};
use zip::CompressionMethod::Deflated;

use crate::support::{
    ENDLESS, Folder, HALF_RIGHT, RIGHT, assert_holds, patched, sb3, spec, spec_ending_with, without_metrics, zip,
    zip_with,
};

/// A line of path, verdict and any reason for each submission.
fn marks(folder: &Folder, arguments: &str) -> Vec<String> {
    let ran = folder.run(&format!("grade {arguments} --spec spec.json --format json"));
    let mark = |line: &str| {
        let report: Value = serde_json::from_str(line).unwrap();
        let parts = [&report["path"], &report["verdict"], &report["messages"][0]["text"]];
        parts.iter().filter_map(|part| part.as_str()).collect::<Vec<_>>().join(" ")
    };
    ran.stdout.lines().map(mark).collect()
}

fn mixed_class() -> Folder {
    let folder = Folder::with_spec();
    folder.write("class/Zoë (1).SB3", sb3(RIGHT)).write("class/b/project.json", RIGHT).write("class/a.sb3", HALF_RIGHT);
    folder.write("class/猫.scratchblocks", ENDLESS).write("class/=1+1.sb3", "");
    folder
}

#[test]
fn the_table_has_every_learner_and_the_hardest_tests() {
    let ran = mixed_class().run("grade class --spec spec.json");
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(1), ""));
    let expected = "Double

Submission        Verdict  Passed  Tests
=1+1.sb3          error       0/2  The file is empty.
Zoë (1).SB3       pass        2/2  ✓✓
a.sb3             fail        1/2  ✓✗
b/project.json    pass        2/2  ✓✓
猫.scratchblocks  fail        0/2  !!

Metrics                           Lowest   Median  Highest
  Computational thinking, of 21        3        3        6
  Abstraction, of 3                    0        0        0
  Parallelism, of 3                    0        0        0
  Logic, of 3                          0        0        0
  Synchronization, of 3                0        0        0
  Flow control, of 3                   1        1        3
  User interactivity, of 3             1        2        2
  Data representation, of 3            0        0        2

Most failed tests
  2 of 4  five (test 2)
  1 of 4  two (test 1)

Submissions: 5. Passed: 2. Failed: 2. Could not be tested: 1.
";
    assert_eq!(ran.stdout, expected);
}

#[test]
fn the_table_adds_up_a_group_of_numbers() {
    let flag = |keys: &[&str], value| json!({"op": "set-flag", "k": keys, "v": {"op": "lit", "v": value}});
    let flags = [flag(&["points", "a"], json!(0.1)), flag(&["points", "b"], json!(0.2)), flag(&["level"], json!("B"))];
    let folder = Folder::new();
    folder.write("spec.json", spec_ending_with(&flags).to_string()).write("class/a.sb3", RIGHT);
    assert_holds(&folder.run("grade class --spec spec.json").stdout, "✓✓  level: B, sum of points: 0.3\n");
}

#[test]
fn a_costume_that_waits_for_its_turn_is_not_replaced() {
    let project = json!({"targets": [{"isStage": true, "name": "Stage"}, {
        "name": "S",
        "costumes": [{"name": "c", "md5ext": "c.svg", "rotationCenterX": 20, "rotationCenterY": 20}],
        "blocks": {
            "a": {"opcode": "event_whenflagclicked", "topLevel": true, "next": "b"},
            "b": {"opcode": "motion_setx", "inputs": {"X": [1, [4, "999"]]}, "next": "c"},
            "c": {"opcode": "looks_say", "inputs": {"MESSAGE": [2, "d"]}},
            "d": {"opcode": "motion_xposition"},
        },
    }]});
    let costume = r#"<svg viewBox="0 0 40 40"/>"#.to_owned() + &" ".repeat(17 << 20);
    let file = zip_with(Deflated, &[("project.json", project.to_string().as_bytes()), ("c.svg", costume.as_bytes())]);
    let spec = json!({"title": "Fence", "categories": [{"title": "All", "tests": [{"expect": {"says": "245"}}]}]});
    let folder = Folder::new();
    folder.write("spec.json", spec.to_string()).write("class/a.sb3", &file).write("class/b.sb3", &file);
    assert_eq!(marks(&folder, "class --jobs 2"), ["class/a.sb3 pass", "class/b.sb3 pass"]);
}

#[test]
fn every_format_is_the_same_on_any_number_of_cores() {
    let folder = mixed_class();
    for format in ["text", "json", "csv", "html"] {
        let report = |jobs| folder.run(&format!("grade class --spec spec.json --format {format} --jobs {jobs}")).stdout;
        assert_holds(&report(1), "猫");
        assert_eq!(report(1), report(4));
    }
}

#[test]
fn a_run_that_outgrows_its_share_of_memory_still_passes() {
    let hungry = format!("{RIGHT}\nset [s v] to [x]\nrepeat (23)\nset [s v] to (join (s) (s))\nend");
    let folder = Folder::new();
    folder.write("spec.json", spec().to_string().replace("100000", "1000000000")).write("class/0.sb3", hungry);
    for learner in 1..32 {
        folder.write(&format!("class/{learner}.sb3"), RIGHT);
    }
    assert_eq!(folder.run("grade class --spec spec.json --jobs 32").code, Some(0));
}

#[test]
fn shards_share_the_class_out_evenly() {
    let folder = mixed_class();
    let whole = marks(&folder, "class");
    assert_eq!(marks(&folder, "class --shard 1/2"), [0, 2, 4].map(|row| whole[row].clone()));
    assert_eq!(marks(&folder, "class --shard 2/2"), [1, 3].map(|row| whole[row].clone()));
    assert_eq!(folder.run("grade class --spec spec.json --shard 9/9").code, Some(0));
    for wrong in ["0/2", "3/2", "1/0", "1"] {
        assert_eq!(folder.run(&format!("grade class --spec spec.json --shard {wrong}")).code, Some(2));
    }
}

#[test]
fn the_spreadsheet_has_a_column_for_each_test_and_flag_and_no_formula() {
    let flag = |key: &str, value| json!({"op": "set-flag", "k": ["my", key], "v": {"op": "lit", "v": value}});
    let spec = spec_ending_with(&[flag("points", json!(-1.5)), flag("note", json!("@SUM(A1)"))]);
    let folder = Folder::new();
    folder
        .write("spec.json", spec.to_string().replace("five", "two"))
        .write("=a\"b\".sb3", HALF_RIGHT)
        .write("é.sb3", "");
    folder.run("grade . --spec spec.json --out marks.csv");
    let expected = "\u{feff}path,verdict,passed,total,two,two #6,flags.my.note,flags.my.points,reason\r\n\
        \"'=a\"\"b\"\".sb3\",fail,1,2,pass,fail,'@SUM(A1),-1.5,\r\n\
        é.sb3,error,0,2,,,,,The file is empty.\r\n";
    assert_eq!(without_metrics(&folder.read("marks.csv")), expected);
    assert_holds(
        &folder.run("grade . --spec spec.json --format csv --semicolons").stdout,
        ";fail;1;2;pass;fail;'@SUM(A1);-1,5;",
    );
}

#[test]
fn litter_is_ignored_and_other_files_are_named() {
    let project = greenflag_project::Package::of(greenflag_project::Project::from_text(RIGHT).unwrap());
    let folder = Folder::with_spec();
    for litter in ["__MACOSX/a.sb3", "._a.sb3", ".DS_Store", "a/Thumbs.db", "a/.meta/example.sb3"] {
        folder.write(litter, RIGHT);
    }
    folder.write("ada.sb3.txt", sb3(RIGHT)).write("bo.zip", sb3(RIGHT)).write("cy.json", project.json());
    folder.write("essay.docx", zip(&[("word/document.xml", b"")])).write("notes.txt", "Hello");
    assert_eq!(marks(&folder, "."), ["ada.sb3.txt pass", "bo.zip pass", "cy.json pass"]);
    let warning = |name| format!("warning: {name} is left out, since it is not a Scratch project\n");
    assert_eq!(folder.run("grade . --spec spec.json").stderr, warning("essay.docx") + &warning("notes.txt"));
}

#[test]
fn a_zip_is_searched_like_a_folder_and_so_are_the_zips_in_it() {
    let (right, wrong) = (sb3(RIGHT), sb3(HALF_RIGHT));
    let own = zip_with(Deflated, &[("v1.sb3", &wrong), ("v2.sb3", &right)]);
    let export = zip_with(
        Deflated,
        &[("Åsa_12/a.SB3", &right), ("bo\\work.zip", &own), ("__MACOSX/._a.sb3", b""), ("../up.sb3", &right)],
    );
    let expected = [
        "e.zip/../up.sb3 pass",
        "e.zip/bo/work.zip/v1.sb3 fail",
        "e.zip/bo/work.zip/v2.sb3 pass",
        "e.zip/Åsa_12/a.SB3 pass",
    ];
    assert_eq!(marks(Folder::with_spec().write("e.zip", export), "e.zip"), expected);
}

#[test]
fn namesakes_stay_apart_and_old_names_keep_their_accents() {
    let (right, wrong) = (RIGHT.as_bytes(), HALF_RIGHT.as_bytes());
    let export = zip(&[("sam1.sb3", right), ("sam2.sb3", wrong), ("Jo_o.sb3", right), ("Ren__.sb3", right)]);
    let export = patched(patched(patched(export, b"sam2", b"sam1"), b"Jo_o", b"Jo\xc6o"), b"Ren__", "René".as_bytes());
    let expected = ["e.zip/João.sb3 pass", "e.zip/René.sb3 pass", "e.zip/sam1.sb3 pass", "e.zip/sam1.sb3 #2 fail"];
    assert_eq!(marks(Folder::with_spec().write("e.zip", export), "e.zip"), expected);
}

#[test]
fn a_unicode_name_counts_only_if_the_file_has_not_been_renamed_since() {
    let field = |name: &[u8]| [b"up\x0d\0\x01", &rawzip::crc32(name).to_le_bytes()[..], "Zoë.sb3".as_bytes()].concat();
    for (named_for, mark) in [(b"Zo_.sb3", "e.zip/Zoë.sb3 pass"), (b"old.sb3", "e.zip/Zo_.sb3 pass")] {
        // The writer is given a long name, and the directory is then told that the rest of it is an extra field.
        let filler = "#".repeat(field(named_for).len());
        let export = zip(&[(&format!("Zo_.sb3{filler}"), RIGHT.as_bytes())]);
        let mut export = patched(export, filler.as_bytes(), &field(named_for));
        let lengths = memchr::memmem::find(&export, b"PK\x01\x02").unwrap() + 28;
        export[lengths..lengths + 4].copy_from_slice(&[7, 0, filler.len() as u8, 0]);
        assert_eq!(marks(Folder::with_spec().write("e.zip", export), "e.zip"), [mark]);
    }
}

#[test]
fn a_zip_is_one_project_only_if_it_holds_nobody_elses_work() {
    let project = greenflag_project::Package::of(greenflag_project::Project::from_text(RIGHT).unwrap());
    for (other, expected) in [
        ("ada/sounds/meow.wav", &["e.zip pass"][..]),
        ("ada/readme.txt", &["e.zip pass"]),
        ("ada/bo.sb3.txt", &["e.zip/ada/bo.sb3.txt pass", "e.zip/ada/project.json pass"]),
        ("bo/leap.dat", &["e.zip/ada/project.json pass", "e.zip/bo/leap.dat pass"]),
    ] {
        let export = zip(&[("ada/project.json", project.json().as_ref()), (other, &sb3(RIGHT))]);
        assert_eq!(marks(Folder::with_spec().write("e.zip", export), "."), expected);
    }
}

#[test]
fn a_bad_zip_is_a_row_with_its_reason() {
    let stored = zip(&[("a.sb3", &sb3(RIGHT)), ("b.sb3", &sb3(RIGHT))]);
    let nested = |depth| (0..depth).fold(sb3(RIGHT), |inner, _| zip(&[("z.zip", &inner)]));
    let one = zip(&[("a.sb3", RIGHT.as_bytes())]);
    let names: Vec<_> = (0..2000).map(|number| format!("{number}.sb3")).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    let mut locked = one.clone();
    locked[memchr::memmem::find(&one, b"PK\x01\x02").unwrap() + 8] |= 1;
    for (bytes, reason) in [
        (stored[..stored.len() - 30].to_vec(), "not a whole zip file"),
        (zip(&[("notes.txt", b"")]), "no project.json"),
        (zip_with(Deflated, &[("a.sb3", &vec![0; 8 << 20])]), "unpacks to far more"),
        (zip_with(Deflated, &[("b.zip", &zip_with(Deflated, &[("a.sb3", &vec![0; 3 << 20])]))]), "unpacks to far more"),
        (zip(&[(&format!("{}.zip", "x".repeat(60_000)), &zip(&many))]), "too long names"),
        (patched(one, b"Number", b"Numbre"), "checksum"),
        (locked, "password"),
        (nested(4), "inside 3 other zips"),
        (nested(3), "z.zip pass"),
        ([&nested(1)[..nested(1).len() - 2], &5000_u16.to_le_bytes(), &[b'#'; 9000]].concat(), "z.zip pass"),
    ] {
        let marks = marks(Folder::with_spec().write("class/a.zip", bytes).write("class/b.sb3", RIGHT), "class");
        assert_holds(&marks[0], reason);
        assert_eq!(marks[1..], ["class/b.sb3 pass"]);
    }
}

#[test]
fn an_archive_of_another_kind_is_a_row_too() {
    assert_holds(
        &marks(Folder::with_spec().write("ada.7Z", "7z"), ".")[0],
        "ada.7Z error The file cannot be read: it is an archive",
    );
}

#[test]
fn nothing_to_grade_is_an_unusable_call() {
    let folder = Folder::with_spec();
    for (path, reason) in [(".", "no Scratch projects were found"), ("gone", "cannot read gone")] {
        let ran = folder.run(&format!("grade {path} --spec spec.json"));
        assert_eq!(ran.code, Some(2));
        assert_holds(&ran.stderr, reason);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn links_pipes_and_hostile_names_are_rows_of_their_own() {
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::with_spec();
    folder.write("a\n\u{1b}[2J\u{2028}.sb3", RIGHT.replace('?', "\u{1b}")).make_pipe("b.sb3");
    std::os::unix::fs::symlink("spec.json", folder.path("c.sb3")).unwrap();
    for name in [b"d\xfe.sb3", b"d\xff.sb3"] {
        std::fs::write(folder.path("").join(std::ffi::OsStr::from_bytes(name)), RIGHT).unwrap();
    }
    let expected = [
        "a\n\u{1b}[2J\u{2028}.sb3 pass",
        "b.sb3 error The file cannot be read: it is a pipe or a device, not an ordinary file.",
        "c.sb3 error The file cannot be read: it is a link, not an ordinary file.",
        "d\\xfe.sb3 pass",
        "d\\xff.sb3 pass",
    ];
    assert_eq!(marks(&folder, "."), expected);
    for format in ["text", "json", "csv", "html"] {
        let report = folder.run(&format!("grade . --spec spec.json --format {format}")).stdout;
        assert!(report.contains("[2J") && !report.contains(['\u{1b}', '\u{2028}']), "{report}");
    }
}

#[test]
fn a_mistake_in_text_is_one_readable_line_of_the_table() {
    let folder = Folder::with_spec();
    folder.write("class/ada.scratchblocks", "repeat (3)");
    let table = folder.run("grade class --spec spec.json").stdout;
    assert_holds(&table, "Scratch blocks. line 1, column 1: this `repeat` has no `end`\n");
}
