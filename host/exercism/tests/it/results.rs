//! Writing `results.json`.

use std::fs;

use greenflag_exercism::{Limits, OutputFolder, Results, Status, TestResult};
use serde_json::{Value, json};

use crate::folder;

fn test(status: Status, text: &str) -> TestResult {
    let text = text.to_owned();
    TestResult {
        name: text.clone(),
        status,
        message: text.clone(),
        output: text.clone(),
        test_code: text,
        task_id: None,
    }
}

fn written(results: &Results) -> Value {
    let json = results.to_json(&Limits::default());
    assert!(json.len() <= 512_000, "{} bytes", json.len());
    serde_json::from_str(&json).unwrap()
}

#[test]
fn blank_texts_are_left_out() {
    let tests = json!([{"name": "", "status": "pass"}, {"name": "", "status": "error"}]);
    let results = Results::Tests(vec![test(Status::Pass, ""), test(Status::Error, "")]);
    assert_eq!(written(&results), json!({"version": 3, "status": "fail", "tests": tests}));
    assert_eq!(written(&Results::Tests(Vec::new()))["status"], "error");
}

#[test]
fn output_has_500_letters_with_its_notice() {
    let output = |letters| {
        let document = written(&Results::Tests(vec![test(Status::Pass, &"é".repeat(letters))]));
        document["tests"][0]["output"].as_str().unwrap().to_owned()
    };
    assert_eq!(output(500), "é".repeat(500));
    assert_eq!(output(501).chars().count(), 500);
    assert!(output(501).ends_with("é\nOutput was truncated. Please limit to 500 chars"));
}

#[test]
fn an_error_fits_its_column() {
    for letter in ["猫", "\u{1}"] {
        let document = written(&Results::Error(letter.repeat(100_000)));
        assert!((65_000..=65_535).contains(&document["message"].as_str().unwrap().len()));
    }
}

#[test]
fn long_texts_are_shortened_before_any_test_is_dropped() {
    let document = written(&Results::Tests(vec![test(Status::Fail, &"\u{1}".repeat(20_000)); 20]));
    let lengths: Vec<_> =
        document["tests"].as_array().unwrap().iter().map(|test| test["message"].as_str().unwrap().len()).collect();
    assert_eq!(lengths.len(), 20);
    assert!(lengths[0] > lengths[1]);
}

#[test]
fn the_status_and_the_first_failure_survive_any_number_of_tests() {
    let mut tests = vec![test(Status::Pass, "fine"); 6_000];
    tests.push(test(Status::Fail, "the last one"));
    let document = written(&Results::Tests(tests));
    assert_eq!(document["status"], "fail");
    assert_eq!(document["tests"].as_array().unwrap().last().unwrap()["message"], "the last one");
}

#[cfg(unix)]
#[test]
fn whatever_has_the_files_name_is_replaced_and_nothing_is_lost() {
    let root = folder(&[("victim", "precious"), ("folder/results.json/kept", "precious")]);
    let path = |name: &str| root.path().join(name);
    fs::create_dir(path("link")).unwrap();
    std::os::unix::fs::symlink("../victim", path("link/results.json")).unwrap();
    fs::create_dir(path("pipe")).unwrap();
    crate::make_pipe(&path("pipe/results.json"));

    for (name, entries) in [("link", 1), ("pipe", 1), ("folder", 2), ("not/yet/there", 1)] {
        Results::Error("stopped".to_owned())
            .write(&OutputFolder::create(&path(name)).unwrap(), &Limits::default())
            .unwrap();
        let document: Value = serde_json::from_slice(&fs::read(path(name).join("results.json")).unwrap()).unwrap();
        assert_eq!(document["status"], "error");
        assert_eq!(fs::read_dir(path(name)).unwrap().count(), entries);
    }
    assert_eq!(fs::read(path("victim")).unwrap(), b"precious");
}
