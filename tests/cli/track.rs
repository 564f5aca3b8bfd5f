//! `track new`, and the learner's way from a starter to a submission.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, assert_holds, folders_in};
use crate::track_lint::lint;

const NEW: &str = "track new t";
const WITH_UPSTREAM: &str = "track new t --problem-specifications ps";
const LEAP: &str = "t/exercises/practice/leap";

fn run(folder: &Folder, arguments: &str) -> String {
    let ran = folder.run(arguments);
    assert_eq!(ran.code, Some(0), "{}{}", ran.stdout, ran.stderr);
    ran.stdout + &ran.stderr
}

/// With a checkout that has leap alone.
fn with_upstream() -> Folder {
    let case = |uuid: &str, year: u64, more: Value| {
        let mut case = json!({"uuid": uuid, "description": format!("\"{uuid}\""), "property": "leapYear",
                              "input": {"year": year}, "expected": true});
        case.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        case
    };
    let cases = [
        case("old", 4, json!({})),
        case("new", 8, json!({"reimplements": "old"})),
        case("huge", 1 << 60, json!({})),
        case("last", 12, json!({})),
    ];
    let folder = Folder::new();
    folder.write("ps/LICENSE", "Their notice").write("ps/exercises/leap/description.md", "# Description\n\nTheirs.\n");
    folder.write("ps/exercises/leap/metadata.toml", "blurb = 'Their blurb.'\nsource = 'A book'");
    folder.write("ps/exercises/leap/canonical-data.json", json!({"cases": cases}).to_string());
    folder
}

fn edit_json(folder: &Folder, file: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = folder.read_json(file);
    edit(&mut value);
    folder.write(file, format!("{value:#}\n"));
}

#[test]
fn a_new_track_is_ready_to_launch() {
    let folder = Folder::new();
    assert_holds(&run(&folder, NEW), "names no author yet");
    lint(&folder.path("t"));
    let config = folder.read_json("t/config.json");
    assert!(config["concepts"].as_array().unwrap().len() >= 8);
    // Learners' work hangs on it.
    assert_eq!(config["exercises"]["practice"][0]["uuid"], "dab5eb82-3861-4aca-829a-922fbd097204");
    assert_holds(&folder.read("t/exercises/practice/hello-world/hello-world.scratchblocks"), "Goodbye, Mars!");
    assert_holds(&folder.read("t/exercises/practice/grains/.meta/tests.toml"), "include = false\ncomment = ");
    assert_holds(&run(&folder, NEW), "New files: 0");

    assert!(!run(&folder, "track new t --author @some-one").contains("warning"));
    assert!(!run(&folder, NEW).contains("updated"));
    assert_eq!(folder.read_json("t/concepts/loops/.meta/config.json")["authors"], json!(["some-one"]));
    #[cfg(unix)]
    {
        let binary = std::path::Path::new(env!("CARGO_BIN_EXE_greenflag"));
        let path = format!("{}:/usr/bin:/bin", binary.parent().unwrap().display());
        let mut script = std::process::Command::new(folder.path("t/bin/verify-exercises"));
        let ran = crate::support::Ran::of(script.arg("pet-robot").env("PATH", path));
        assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
    }
}

#[test]
fn what_configlet_sync_replaces_holds_none_of_our_words() {
    let folder = Folder::new();
    run(&folder, NEW);
    for exercise in folders_in("specs").iter().filter(|it| it.join(".meta/cases.json").exists()) {
        let ours = Folder::copy_of(exercise);
        let slug = exercise.file_name().unwrap().to_str().unwrap();
        let append = folder.read(&format!("t/exercises/practice/{slug}/.docs/instructions.append.md"));
        assert_holds(&append, ours.read(".docs/instructions.md").trim_start_matches("# Instructions").trim());
        assert_holds(&append, ours.read_json(".meta/config.json")["blurb"].as_str().unwrap());
    }
}

#[test]
fn a_checkout_gives_cases_and_words_that_a_later_run_keeps() {
    let folder = with_upstream();
    run(&folder, NEW);
    assert_holds(&run(&folder, WITH_UPSTREAM), "updated exercises/practice/leap/spec.json");
    lint(&folder.path("t"));
    let file = |name: &str| folder.read(&format!("{LEAP}/{name}"));
    assert_eq!(file(".docs/instructions.md"), "# Instructions\n\nTheirs.\n");
    assert_holds(&file(".meta/config.json"), "\"blurb\": \"Their blurb.\",\n  \"source\": \"A book\"\n");
    assert_holds(
        &file(".meta/tests.toml"),
        "[huge]\ndescription = \"\\\"huge\\\"\"\ninclude = false\ncomment = \"Left out",
    );
    let tested = |name: &str| file("spec.json").contains(name);
    assert_eq!(["\"old\"", "\"new\"", "\"huge\"", "an odd year"].map(tested), [false, true, false, true]);
    assert_eq!(folder.read("t/LICENSE-problem-specifications"), "Their notice");
    assert_holds(&run(&folder, "track new t --author late"), "only updated with --problem-specifications: 1");
    assert!(tested("\"new\"") && file(".meta/config.json").contains("\"late\""));

    // What `exercise new` writes there is still ours.
    folder.write(&format!("{LEAP}/.meta/tests.toml"), "[new]\ninclude = false");
    run(&folder, &format!("exercise new leap {LEAP} --problem-specifications ps"));
    assert_holds(&folder.run(&format!("exercise new bob {LEAP}")).stderr, "holds the exercise \"leap\", not \"bob\"");

    // `configlet sync --tests include` takes in any case that is new to it.
    folder.write(&format!("{LEAP}/.meta/tests.toml"), "[huge]\n[last]\ninclude = false");
    for _ in 0..2 {
        assert_holds(&run(&folder, WITH_UPSTREAM), "keeps a case that a Scratch project may be unable to pass");
        assert_eq!(["\"huge\"", "\"last\""].map(tested), [true, false]);
    }
    let additional = format!("{LEAP}/.meta/additional-cases.json");
    let ran =
        folder.write(&additional, folder.read(&additional).replacen("leapYear", "leapyear", 1)).run(WITH_UPSTREAM);
    assert_holds(&ran.stderr, "has the property \"leapyear\", which the canonical data lacks");
}

#[test]
fn a_later_run_keeps_what_maintainers_changed() {
    let folder = with_upstream();
    run(&folder, NEW);
    let changed = ["t/docs/ABOUT.md", "t/exercises/practice/leap/spec.json", "t/exercises/practice/own/notes.md"];
    for file in changed {
        folder.write(file, "Mine");
    }
    let (stub, windows) = (format!("{LEAP}/leap.scratchblocks"), format!("{LEAP}/.docs/instructions.md"));
    folder.write(&stub, "when green flag clicked\nsay [My stub]");
    folder.write(&windows, format!("\u{feff}{}", folder.read(&windows).replace('\n', "\r\n")));
    fs::remove_file(folder.path("t/.github/workflows/test.yml")).unwrap();
    fs::remove_dir_all(folder.path("t/exercises/practice/two-fer")).unwrap();
    edit_json(&folder, "t/config.json", |config| {
        config["exercises"]["practice"].as_array_mut().unwrap().remove(1);
        config["exercises"]["practice"][1]["difficulty"] = json!(9);
    });
    edit_json(&folder, &format!("{LEAP}/.meta/config.json"), |config| config["authors"] = json!(["me"]));
    let config = folder.read("t/config.json");

    assert_holds(&run(&folder, &format!("{WITH_UPSTREAM} --author other")), "kept docs/ABOUT.md");
    assert_eq!(changed.map(|file| folder.read(file)), ["Mine"; 3]);
    assert_eq!(folder.read("t/config.json"), config);
    assert!(
        !folder.path("t/.github/workflows/test.yml").exists() && !folder.path("t/exercises/practice/two-fer").exists()
    );
    let leap = folder.read_json(&format!("{LEAP}/.meta/config.json"));
    assert_eq!([&leap["authors"], &leap["blurb"]], [&json!(["me"]), &json!("Their blurb.")]);
    assert_holds(&folder.read(&windows), "Theirs.");
    assert_holds(&run(&folder, &format!("run {LEAP}/starter/leap.sb3")), "My stub");
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let folder = with_upstream();
    folder.write("ps/exercises/leap/canonical-data.json", "{").write("s/.track/config.json", "{}");
    folder.write("s/mine/.meta/config.json", "{}");
    for (arguments, words) in [
        (WITH_UPSTREAM, "cannot make the tests of leap: it is not canonical data"),
        ("track new t --problem-specifications s", "s is not a checkout of problem-specifications"),
        ("track new t --specs ps", "has no .track/"),
        ("track new t --specs s", "the exercise \"mine\" is not listed"),
        ("track new t --author a,b", "a name on GitHub"),
    ] {
        let ran = folder.run(arguments);
        assert_holds(&ran.stderr, words);
        assert!(ran.code == Some(2) && !folder.path("t").exists());
    }
    assert_holds(&folder.write("t/config.json", "{\n<<<<").run(NEW).stderr, "in config.json: ");
    assert!(!folder.path("t/docs").exists());
}

#[test]
fn a_starter_is_never_tested_and_lends_its_art_at_home() {
    for exercise in folders_in("specs") {
        let (folder, slug) = (Folder::copy_of(&exercise), exercise.file_name().unwrap().to_str().unwrap());
        let (starter, stub) = (format!("starter/{slug}.sb3"), format!("{slug}.scratchblocks"));
        let first_message = || {
            run(&folder, &format!("test {slug} . out"));
            folder.read_json("out/results.json")["tests"][0]["message"].as_str().unwrap_or_default().to_owned()
        };
        assert_holds(&first_message(), "A file in the folder \"starter\" is not tested");

        // A download has this config, and nothing else from .meta/.
        let files = &folder.read_json(".meta/config.json")["files"];
        folder.write(&stub, folder.read(files["example"][0].as_str().or(files["exemplar"][0].as_str()).unwrap()));
        folder.write(".exercism/config.json", folder.read(".meta/config.json"));
        fs::remove_dir_all(folder.path(".meta")).unwrap();
        assert!(folder.path(&starter).exists());
        assert_eq!(first_message(), "", "{slug}");
        if exercise.join(".meta/assets").exists() {
            run(&folder, &format!("convert {stub} {slug}.sb3"));
            run(&folder, &format!("grade {slug}.sb3 --spec spec.json"));
        }
    }
}
