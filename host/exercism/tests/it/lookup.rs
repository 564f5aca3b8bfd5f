//! Finding the config, the spec, the submission and plugins.

use greenflag_exercism::{Exercise, Limits, LookupError, Submission};
use greenflag_project::LoadError;
use serde_json::json;
use tempfile::TempDir;

use crate::folder;

// Contents decide the format, so JSON can stand in for any kind of file.
const STUB: &str = r#"{"targets": [{"isStage": true, "name": "Stage", "blocks": {
    "a": {"opcode": "event_whenflagclicked", "topLevel": true}}}]}"#;
const SOLVED: &str = r#"{"targets": [{"isStage": true, "name": "Stage", "blocks": {
    "a": {"opcode": "event_whenflagclicked", "topLevel": true, "next": "b"},
    "b": {"opcode": "sensing_resettimer", "parent": "a"}}}]}"#;
const PLACEHOLDER: &str = "[Invalid Unicode]";
const TRACK: (&str, &str) = (
    ".meta/config.json",
    r#"{"files": {"solution": ["leap.scratchblocks"], "test": ["tests.json"], "editor": ["./Given.sb3"],
        "example": ["example.sb3"]}}"#,
);

fn open(folder: &TempDir) -> Exercise {
    Exercise::open(folder.path(), &Limits::default()).unwrap()
}

fn submission_in(folder: &TempDir) -> Result<Submission, LookupError> {
    open(folder).submission(&greenflag_project::Limits::default())
}

fn submission(files: &[(&str, &str)]) -> Submission {
    submission_in(&folder(files)).unwrap()
}

fn refusal(files: &[(&str, &str)]) -> String {
    submission_in(&folder(files)).unwrap_err().to_string()
}

fn spec(files: &[(&str, &str)]) -> Result<String, LookupError> {
    open(&folder(files)).spec(100).map(|spec| String::from_utf8(spec.bytes).unwrap())
}

#[test]
fn the_tracks_config_alone_names_the_spec() {
    let planted = [(".exercism/config.json", r#"{"files": {"test": ["spec.json"]}}"#), ("spec.json", "learner's")];
    assert_eq!(spec(&[TRACK, ("tests.json", "track's"), planted[0], planted[1]]).unwrap(), "track's");
    assert!(matches!(spec(&[TRACK, planted[0], planted[1]]), Err(LookupError::NoSpec(name)) if name == "tests.json"));
    assert!(matches!(spec(&[(".meta/config.json", "{}"), planted[1]]), Err(LookupError::NoSpecListed)));
}

#[test]
fn without_it_the_downloaded_config_and_then_spec_json_apply() {
    let downloaded = (".exercism/config.json", "\u{feff}{\"files\": {\"test\": [\"t.json\"]}}\r\n");
    assert_eq!(spec(&[downloaded, ("t.json", "listed"), ("spec.json", "plain")]).unwrap(), "listed");
    assert_eq!(spec(&[downloaded, ("spec.json", "plain")]).unwrap(), "plain");
    assert_eq!(spec(&[("spec.json", "plain")]).unwrap(), "plain");
    assert!(matches!(spec(&[]), Err(LookupError::NoSpec(_))));
}

#[test]
fn a_config_cannot_reach_outside_the_folder() {
    for path in ["../spec.json", "/spec.json", ".meta/../../spec.json"] {
        let config = json!({"files": {"test": [path]}}).to_string();
        let error = spec(&[(".meta/config.json", &config), ("spec.json", "")]).unwrap_err();
        assert!(error.to_string().contains("not inside the exercise's folder"), "{error}");
    }
}

#[test]
fn a_file_may_reach_its_limit_but_not_pass_it() {
    assert!(spec(&[("spec.json", &"x".repeat(100))]).is_ok());
    assert!(spec(&[("spec.json", &"x".repeat(101))]).unwrap_err().to_string().contains("bigger than 100 bytes"));
}

#[test]
fn a_mistake_in_the_config_is_named() {
    let broken = folder(&[(".meta/config.json", r#"{"files": {"test": "spec.json"}}"#)]);
    let error = Exercise::open(broken.path(), &Limits::default()).unwrap_err().to_string();
    assert!(error.contains("in .meta/config.json: files.test: invalid type"), "{error}");

    let exercise = open(&folder(&[(".meta/config.json", r#"{"custom": {"sizes": {"big": "many"}}}"#)]));
    let error = exercise.setting::<std::collections::BTreeMap<String, u8>>("sizes").unwrap_err().to_string();
    assert!(error.contains("custom.sizes.big: invalid type"), "{error}");
}

#[test]
fn a_config_is_read_in_any_unicode_and_never_guessed_at() {
    let name = |bytes: &[u8]| {
        let folder = folder(&[(".meta/config.json", "")]);
        std::fs::write(folder.path().join(".meta/config.json"), bytes).unwrap();
        let exercise = Exercise::open(folder.path(), &Limits::default());
        exercise.map_or_else(|error| error.to_string(), |exercise| exercise.setting("name").unwrap().unwrap())
    };
    let utf_16 = "\u{feff}{\"custom\":\r\n{\"name\": \"Zoë\"}}".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(name(&utf_16.collect::<Vec<_>>()), "Zoë");
    for (bytes, cause) in [
        (&b"{\"custom\":\r\n{\"name\": \"Zo\xeb\"}}"[..], "not UTF-8 at line 2"),
        (br#"{"custom": {"name": "Ada", "name": "Bo"}}"#, "The key \"name\" is written a second time"),
        (b"[]", "must be objects"),
    ] {
        assert!(name(bytes).contains(cause), "{}", name(bytes));
    }
}

#[test]
fn a_whole_number_may_be_written_in_any_way() {
    let exercise = open(&folder(&[(".meta/config.json", r#"{"custom": {"whole": [3e9, 50.0, 7], "half": 0.5}}"#)]));
    assert_eq!(exercise.setting::<Vec<u64>>("whole").unwrap().unwrap(), [3_000_000_000, 50, 7]);
    assert_eq!(exercise.setting::<f64>("half").unwrap(), Some(0.5));
}

#[test]
fn params_come_from_custom() {
    let config = r#"{"custom": {"level": 1, "year": 7, "params": {"level": 2}}}"#;
    let params = open(&folder(&[(".meta/config.json", config)])).params().unwrap();
    assert_eq!((&params["level"], &params["year"]), (&json!(2), &json!(7)));
}

#[test]
fn plugins_come_only_from_meta_and_only_on_the_tracks_word() {
    let files = [(".meta/a.wasm", "track's"), ("a.wasm", "learner's")];
    let track = folder(&[TRACK, files[0], files[1]]);
    assert_eq!(open(&track).plugin("a.wasm", 100).unwrap(), b"track's");
    assert_eq!(open(&track).plugin(".meta/a.wasm", 100).unwrap(), b"track's");
    assert!(matches!(open(&track).plugin("../a.wasm", 100), Err(LookupError::ForbiddenPlugin(_))));
    let download = folder(&[(".exercism/config.json", "{}"), files[0]]);
    assert!(matches!(open(&download).plugin("a.wasm", 100), Err(LookupError::ForbiddenPlugin(_))));
}

#[test]
fn an_upload_beats_the_text_solution() {
    for name in ["mine.SB3", "project.json"] {
        let found = submission(&[TRACK, ("leap.scratchblocks", SOLVED), (name, STUB)]);
        assert_eq!((found.name.as_str(), found.has_rival), (name, true));
    }
    let damaged = submission(&[TRACK, ("leap.scratchblocks", SOLVED), ("mine.sb3", "PK\x03\x04")]);
    assert!(matches!(damaged.project, Err(LoadError::DamagedArchive(_))));
}

#[test]
fn the_tracks_files_subfolders_and_litter_are_never_the_submission() {
    let others = ["Given.sb3", "example.sb3", ".meta/other.sb3", "old/mine.sb3", "._mine.sb3", "folder.sb3/a"];
    let mut files: Vec<_> = others.map(|name| (name, SOLVED)).into();
    files.extend([TRACK, ("leap.scratchblocks", STUB)]);
    let found = submission(&files);
    assert_eq!((found.name.as_str(), found.has_rival), ("leap.scratchblocks", false));
}

#[test]
fn the_listed_solution_beats_other_text_files() {
    let other = ("other.ScratchBlocks", SOLVED);
    assert_eq!(submission(&[TRACK, ("leap.scratchblocks", STUB), other]).name, "leap.scratchblocks");
    assert_eq!(submission(&[TRACK, other]).name, other.0);
}

#[test]
fn several_of_one_rank_or_none_is_an_error() {
    assert!(refusal(&[("b.sb3", STUB), ("a.sb3", STUB)]).contains(r#""a.sb3", "b.sb3""#));
    assert!(refusal(&[("a.sb3", PLACEHOLDER), ("project.json", STUB)]).contains(r#""a.sb3", "project.json""#));
    assert!(refusal(&[("a.scratchblocks", STUB), ("b.scratchblocks", STUB)]).contains("b.scratchblocks"));
    assert!(refusal(&[TRACK, ("notes.txt", "")]).contains("no Scratch project"));
}

#[test]
fn a_lookalike_is_diagnosed_unless_the_text_was_worked_on() {
    for (name, contents, diagnosis) in [
        ("mine.sb3", PLACEHOLDER, LoadError::Placeholder),
        ("mine.sb3", "ScratchV02", LoadError::Scratch1),
        ("mine.sb", "ScratchV02", LoadError::Scratch1),
        ("mine.SB2", PLACEHOLDER, LoadError::Scratch2),
        ("cat.sprite3", "", LoadError::Sprite),
    ] {
        let worked_on = submission(&[TRACK, ("leap.scratchblocks", SOLVED), (name, contents)]);
        assert_eq!(worked_on.name, "leap.scratchblocks");
        let untouched = submission(&[TRACK, ("leap.scratchblocks", STUB), (name, contents)]);
        assert_eq!(untouched.project.unwrap_err(), diagnosis);
        assert_eq!(submission(&[(name, contents)]).project.unwrap_err(), diagnosis);
    }
    assert_eq!(submission(&[("old.sb2", ""), ("new.sb3", STUB)]).name, "new.sb3");
}

#[cfg(unix)]
#[test]
fn links_and_pipes_are_refused() {
    let linked = folder(&[TRACK, ("example.sb3", SOLVED)]);
    std::os::unix::fs::symlink("example.sb3", linked.path().join("mine.sb3")).unwrap();
    assert!(submission_in(&linked).unwrap_err().to_string().contains("it is a link"));

    let piped = folder(&[]);
    crate::make_pipe(&piped.path().join("mine.sb3"));
    assert!(submission_in(&piped).unwrap_err().to_string().contains("a pipe"));

    let through_a_folder = folder(&[TRACK, ("uploads/a.wasm", "learner's")]);
    std::os::unix::fs::symlink("../uploads", through_a_folder.path().join(".meta/plugins")).unwrap();
    assert!(open(&through_a_folder).plugin("plugins/a.wasm", 100).unwrap_err().to_string().contains("it is a link"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf_8() {
    use std::os::unix::ffi::OsStrExt;

    let folder = folder(&[TRACK, ("leap.scratchblocks", STUB)]);
    std::fs::write(folder.path().join(std::ffi::OsStr::from_bytes(b"Zo\xeb.sb3")), SOLVED).unwrap();
    let found = submission_in(&folder).unwrap();
    assert_eq!((found.name.as_str(), found.project.is_ok()), ("Zo\u{fffd}.sb3", true));
}

#[test]
fn a_lookalike_that_is_too_big_to_read_does_not_hide_the_text() {
    let folder = folder(&[("leap.scratchblocks", SOLVED), ("old.sb2", &"x".repeat(1001))]);
    let limits = greenflag_project::Limits { file_bytes: 1000, ..greenflag_project::Limits::default() };
    assert_eq!(open(&folder).submission(&limits).unwrap().name, "leap.scratchblocks");
}

#[test]
fn an_accent_in_a_name_may_be_stored_in_either_form() {
    let config = (".meta/config.json", r#"{"files": {"test": ["prüfung/é.json"], "example": ["lösung.sb3"]}}"#);
    assert_eq!(spec(&[config, ("pru\u{308}fung/e\u{301}.json", "found")]).unwrap(), "found");
    assert_eq!(submission(&[config, ("lo\u{308}sung.sb3", SOLVED), ("a.scratchblocks", STUB)]).name, "a.scratchblocks");
}
