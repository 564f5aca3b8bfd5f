//! `exercise new` and `exercise verify`, and the exercises in `specs/`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{ENDLESS, Folder, HALF_RIGHT, RIGHT, Ran, assert_holds, folders_in};

const NEW: &str = "exercise new double double --canonical-data data.json";
const EXAMPLE: &str = "double/.meta/example.scratchblocks";
const CONFIG: &str = "double/.meta/config.json";
const STUB: &str = "double/double.scratchblocks";

fn data(numbers: &[i32]) -> String {
    let case = |n: &i32| {
        json!({"uuid": format!("case{n}"), "description": format!("twice {n}"), "property": "double",
               "input": {"n": n}, "expected": n * 2})
    };
    json!({"cases": numbers.iter().map(case).collect::<Vec<_>>()}).to_string()
}

/// With a sound exercise in `double/`.
fn generated() -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.write("data.json", data(&[2, 5])).run(NEW).code, Some(0));
    folder.write(EXAMPLE, RIGHT);
    folder
}

fn set_custom(folder: &Folder, custom: Value) {
    let mut config = folder.read_json(CONFIG);
    config["custom"] = custom;
    folder.write(CONFIG, config.to_string());
}

#[track_caller]
fn assert_verifies(folder: &Folder, code: i32, words: &str) {
    let ran = folder.run("exercise verify double");
    assert_holds(&(ran.stdout + &ran.stderr), words);
    assert_eq!(ran.code, Some(code));
}

#[test]
fn running_again_updates_the_spec_and_keeps_the_rest() {
    let folder = generated();
    set_custom(&folder, json!({"limits": {"steps": 5000}}));
    let config = folder.read(CONFIG);
    folder.write(STUB, HALF_RIGHT).write("data.json", data(&[2, 5, 7, 9]));
    folder.write("double/.meta/tests.toml", "\u{feff}[case7]\r\ninclude = false\r\n");

    assert_holds(&folder.run(NEW).stdout, "left out \"twice 7\": tests.toml excludes it\ndouble has 3 tests.");
    assert_eq!([STUB, EXAMPLE, CONFIG].map(|file| folder.read(file)), [HALF_RIGHT, RIGHT, &config]);
    assert_verifies(&folder, 0, "3 of 3 tests pass");
}

#[test]
fn data_that_does_not_fit_writes_nothing() {
    let folder = Folder::new();
    let ran = folder.write("data.json", data(&[2, 5]).replace("{\"n\":5}", "{\"n\":[[[5]]]}")).run(NEW);
    assert_eq!(ran.code, Some(2));
    assert_holds(&ran.stderr, "\"twice 5\" (case5): its input \"n\" has arrays or objects inside a row");
    assert!(!folder.path("double").exists());
}

#[test]
fn files_as_windows_saves_them_count_as_unchanged() {
    let folder = generated();
    for file in [CONFIG, "double/spec.json", "double/.docs/instructions.append.md"] {
        folder.write(file, format!("\u{feff}{}", folder.read(file).replace('\n', "\r\n")));
    }
    assert_eq!(folder.run(NEW).stdout.matches("unchanged").count(), 4);
}

#[test]
fn a_file_in_an_unknown_encoding_is_not_rewritten() {
    let (folder, instructions) = (generated(), "double/.docs/instructions.append.md");
    let ran = folder.write(instructions, b"# More\n\nCaf\xe9").run(NEW);
    assert_holds(&ran.stderr, "instructions.append.md: line 3 is not UTF-8");
    assert_eq!(fs::read(folder.path(instructions)).unwrap(), b"# More\n\nCaf\xe9");
}

#[test]
fn the_runner_knows_a_generated_stub() {
    let folder = generated();
    folder.run("test double double out");
    assert_holds(folder.read_json("out/results.json")["tests"][0]["message"].as_str().unwrap(), "is still there");
}

#[test]
fn verify_names_each_kind_of_fault() {
    for (file, contents, code, words) in [
        (EXAMPLE, HALF_RIGHT, 1, "fails 1 of 2 tests, first \"twice 5\""),
        (EXAMPLE, "when green flag clicked\nsya [4]", 1, "does not load"),
        (STUB, RIGHT, 1, "already passes every test"),
        (STUB, "when green flag clicked\nsya [4]", 0, "warning: double: the stub"),
        ("double/spec.json", "{}", 1, "the spec \"spec.json\" is not valid"),
        (CONFIG, r#"{"files": {"test": ["spec.json"]}}"#, 1, "names no solution"),
        (CONFIG, "{", 2, "in .meta/config.json: The file is not valid JSON"),
        ("double/model.sb3", RIGHT, 1, "\"model.sb3\" would be tested in place of a learner's solution"),
    ] {
        assert_verifies(generated().write(file, contents), code, words);
    }
    assert_verifies(Folder::new().write("double/spec.json", "{}"), 2, "it is not an exercise");
}

#[test]
fn verify_uses_the_exercises_own_limits() {
    let folder = generated();
    set_custom(&folder, json!({"limits": {"steps": 1000, "frame": 1}}));
    assert_verifies(&folder, 0, "custom.limits has no key \"frame\"");
    set_custom(&folder, json!({"limits": {"steps": 1000}, "analyzer": {"check": {}}}));
    assert_verifies(&folder, 0, "custom.analyzer.check: unknown field");
    assert_verifies(folder.write(STUB, ENDLESS), 0, "2 of 2 tests pass");
    folder.write(EXAMPLE, format!("{RIGHT}\nrepeat (5000)\nchange [n v] by (1)\nend"));
    assert_verifies(&folder, 1, "fails 2 of 2 tests");
}

#[test]
fn one_bad_folder_does_not_stop_the_others() {
    let ran = generated().run("exercise verify absent double");
    assert_eq!(ran.code, Some(2));
    assert_holds(&ran.stdout, "Sound exercises: 1 of 2");
}

#[test]
fn every_committed_exercise_is_sound() {
    let ran = Ran::of(Folder::new().command("exercise verify --edits skip").args(folders_in("specs")));
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""), "{}", ran.stdout);
}

#[test]
fn every_example_passes_beside_a_sprite_that_never_stops() {
    const DANCER: &str = "\n\n//Sprite: Dancer\n//Sound: Tune = (8)\nwhen green flag clicked\nforever\n\
        play sound (Tune v) until done\nend\n\nwhen green flag clicked\nforever\n\
        turn right (pick random (1) to (15)) degrees\nmove (3) steps\nend\n";
    for exercise in folders_in("specs") {
        let folder = Folder::copy_of(&exercise);
        let files = &folder.read_json(".meta/config.json")["files"];
        let example = files["example"][0].as_str().or(files["exemplar"][0].as_str()).unwrap();
        let ran = folder.write(example, folder.read(example) + DANCER).run("exercise verify . --edits skip");
        assert_eq!(ran.code, Some(0), "{}: {}", slug(&exercise), ran.stdout);
    }
}

#[test]
fn the_committed_specs_are_what_their_cases_give() {
    let generated: Vec<_> =
        folders_in("specs").into_iter().filter(|path| path.join(".meta/cases.json").exists()).collect();
    assert_eq!(generated.len(), 40);
    for exercise in generated {
        let (folder, slug) = (Folder::copy_of(&exercise), slug(&exercise));
        let ran = folder.run(&format!("exercise new {slug} . --canonical-data .meta/cases.json"));
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
        assert!(!ran.stdout.contains("created") && !ran.stdout.contains("updated"), "{slug} is stale:\n{}", ran.stdout);
    }
}

#[test]
fn the_analyzer_finds_nothing_to_mend_in_any_example() {
    for exercise in folders_in("specs") {
        let folder = Folder::copy_of(&exercise);
        let files = &folder.read_json(".meta/config.json")["files"];
        let first = |key: &str| files[key][0].as_str().map(|name| folder.path(name));
        let example: PathBuf = first("example").or_else(|| first("exemplar")).unwrap();
        fs::copy(example, first("solution").unwrap()).unwrap();

        assert_eq!(folder.run(&format!("analyze {} . .", slug(&exercise))).stderr, "");
        let analysis = folder.read_json("analysis.json");
        let urges = |comment: &Value| comment["type"] == "essential" || comment["type"] == "actionable";
        assert!(!analysis["comments"].as_array().unwrap().iter().any(urges), "{}: {analysis:#}", slug(&exercise));
    }
}

fn slug(exercise: &Path) -> &str {
    exercise.file_name().unwrap().to_str().unwrap()
}

#[test]
fn without_data_a_new_exercise_is_a_sound_sample() {
    for (flag, page) in [("", "instructions.append.md"), (" --concept", "introduction.append.md")] {
        let (folder, new) = (Folder::new(), format!("exercise new double double{flag}"));
        assert_holds(&folder.run(&new).stdout, "double has sample tests");
        let ran = folder.run("exercise verify double --edits deny");
        assert_eq!((ran.code, &*ran.stderr), (Some(0), ""), "{}", ran.stdout);
        assert_holds(&folder.read(&format!("double/.docs/{page}")), "`starter/double.sb3`");
        assert_eq!(folder.read_json(CONFIG)["blurb"], "Solve \"Double\" in Scratch.");

        folder.write(STUB, HALF_RIGHT);
        assert_verifies(&folder, 0, "starter/double.sb3 is out of date");
        assert_holds(&folder.run("exercise new double double").stdout, "updated starter/double.sb3");
        assert_eq!(folder.run("exercise verify double").stderr, "");
    }
    let (folder, page) = (generated(), "double/.docs/instructions.append.md");
    let before = [page, "double/spec.json"].map(|file| folder.read(file));
    folder.run("exercise new double double");
    assert_eq!([page, "double/spec.json"].map(|file| folder.read(file)), before);
}

#[test]
fn problem_specifications_give_the_blurb_the_source_and_the_list_of_cases() {
    for source in ["--problem-specifications ps", "--canonical-data ps/exercises/double/canonical-data.json"] {
        let (folder, new) = (Folder::new(), format!("exercise new double double {source}"));
        folder.write("ps/exercises/double/metadata.toml", "blurb = 'Twice.'\nsource_url = 'https://example.org'");
        let data = data(&[2, 5]).replace("\"case5\"", "\"case5\", \"scenarios\": [\"unicode\"]");
        assert_eq!(folder.write("ps/exercises/double/canonical-data.json", data).run(&new).stderr, "");
        let config = folder.read_json(CONFIG);
        assert_eq!([&config["blurb"], &config["source_url"]], ["Twice.", "https://example.org"]);
        assert_holds(
            &folder.read("double/.meta/tests.toml"),
            "false\ncomment = \"Left out: its scenario is unicode.\"",
        );

        let ran = folder.write("double/.meta/tests.toml", "[case5]").run(&new);
        assert_holds(&ran.stderr, "unable to pass, \"twice 5\" (case5): its scenario is unicode");
        assert_holds(&ran.stdout, "double has 2 tests");
    }
}

#[test]
fn the_starter_must_have_the_art_that_the_example_needs() {
    let folder = generated();
    let dot = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><rect width="4" height="4"/></svg>"#;
    let edge = "when green flag clicked\ngo to x: (230) y: (0)\nif <touching (edge v)?> then\nstop [all v]\nend";
    folder.write("double/.meta/assets/dot.svg", dot);
    folder.write(EXAMPLE, format!("//Costume: dot\n{}", RIGHT.replace("when green flag clicked", edge)));
    assert_verifies(&folder, 1, "the example needs a picture or sound that starter/double.sb3 lacks");
    folder.write(STUB, format!("//Costume: dot\n{HALF_RIGHT}")).run(NEW);
    assert_verifies(&folder, 0, "2 of 2 tests pass");
}
