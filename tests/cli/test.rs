//! `greenflag test`

use serde_json::{Value, json};

use crate::support::{Folder, HALF_RIGHT, RIGHT, STALE_PASS, assert_holds, sb3, spec};

/// With one folder for input and output, as in production.
fn results(folder: &Folder, options: &str) -> Value {
    let ran = folder.run(format!("test double ./ . {options}").trim_end());
    assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (Some(0), "", ""));
    folder.read_json("results.json")
}

fn statuses(results: &Value) -> Vec<&str> {
    results["tests"].as_array().unwrap().iter().map(|test| test["status"].as_str().unwrap()).collect()
}

fn error(folder: &Folder, options: &str) -> String {
    let results = results(folder, options);
    assert_eq!(results["status"], "error");
    let message = results["message"].as_str().unwrap();
    assert!(!message.contains(folder.path("").to_str().unwrap()), "{message}");
    message.to_owned()
}

#[test]
fn writes_each_tests_result_to_a_new_folder() {
    let folder = Folder::with_spec();
    folder.write("mine.sb3", sb3(&format!("{HALF_RIGHT}\nthink [done]")));
    assert_eq!(folder.run("test double . new/out/").code, Some(0));
    let results = folder.read_json("new/out/results.json");
    assert_eq!((&results["version"], &results["status"]), (&json!(3), &json!("fail")));
    assert_eq!(statuses(&results), ["pass", "fail"]);
    let failure = &results["tests"][1];
    assert_eq!((&failure["name"], &failure["output"]), (&json!("five"), &json!("done")));
    assert_holds(failure["message"].as_str().unwrap(), "it is 7");
    assert_holds(failure["test_code"].as_str().unwrap(), "10");
}

#[test]
fn an_endless_test_is_an_error_by_itself() {
    let folder = Folder::with_spec();
    folder.write("mine.scratchblocks", RIGHT.replace("\nsay", "\nwait until <(answer) = (5)>\nsay"));
    assert_eq!(statuses(&results(&folder, "")), ["error", "pass"]);
}

#[test]
fn the_first_failure_names_the_upload_that_beat_the_text() {
    let folder = Folder::with_spec();
    folder.write("double.scratchblocks", RIGHT).write("old.sb3", sb3(HALF_RIGHT));
    assert_holds(results(&folder, "")["tests"][1]["message"].as_str().unwrap(), "old.sb3");
}

#[test]
fn the_first_failure_explains_an_upload_that_lost_to_the_text() {
    for (name, contents, advice) in [("mine.sb3", "[Invalid Unicode]", "online editor"), ("mine.sb2", "", "Scratch 3")]
    {
        let folder = Folder::with_spec();
        folder.write("double.scratchblocks", HALF_RIGHT).write(name, contents);
        let results = results(&folder, "");
        let message = results["tests"][1]["message"].as_str().unwrap();
        assert_holds(message, &format!("\"{name}\" could not be tested."));
        assert_holds(message, advice);
    }
}

#[test]
fn whatever_stops_the_tests_is_explained() {
    let folder = Folder::new();
    folder.write("results.json", STALE_PASS);
    assert_holds(&error(&folder, ""), "\"spec.json\", are missing");
    assert_holds(&error(&folder, &format!("--spec {}", folder.path("gone.json").display())), "gone.json");
    assert_holds(&error(folder.write("spec.json", r#"{"title": 1}"#), ""), "title");
    assert_holds(&error(folder.write("spec.json", spec().to_string()), ""), "No Scratch project was found");
    assert_holds(&error(folder.write("mine.sb3", ""), ""), "empty");
    assert_holds(&error(folder.write("mine.sb3", &sb3(RIGHT)[..100]), ""), "damaged");
    assert_holds(&error(folder.write("other.sb3", sb3(RIGHT)), ""), "\"mine.sb3\", \"other.sb3\"");
}

#[test]
fn the_config_gives_params_and_limits_and_the_arguments_win() {
    let criterion = json!({"op": "==", "l": {"op": "cmapitem", "m": "param", "k": ["my", "level"]}, "r": "3"});
    let spec = json!({"title": "T", "categories": [{"title": "All", "tests": [{"criterion": criterion}]}]});
    let config = |custom| json!({"files": {"test": ["tests.json"]}, "custom": custom}).to_string();
    let folder = Folder::new();
    folder.write("tests.json", spec.to_string()).write(".meta/config.json", config(json!({"level": 3})));
    folder.write("mine.scratchblocks", "when green flag clicked\nrepeat (1000)\nchange [n v] by (1)\nend");
    assert_eq!(statuses(&results(&folder, "")), ["pass"]);
    assert_eq!(statuses(&results(&folder, "--param level=4")), ["fail"]);
    assert_eq!(folder.run("grade mine.scratchblocks --spec tests.json").code, Some(0));
    folder.write("x/.meta/tests.json", spec.to_string());
    folder.write("x/.meta/config.json", config(json!({"level": 3})).replace("tests.json", ".meta/tests.json"));
    assert_eq!(folder.run("grade mine.scratchblocks --spec x/.meta/tests.json").code, Some(0));

    folder.write(".meta/config.json", config(json!({"level": 3, "limits": {"steps": 100}})));
    assert_eq!(statuses(&results(&folder, "")), ["error"]);
    folder.write(".meta/config.json", config(json!({"limits": {"steps": "many"}})));
    assert_holds(&error(&folder, ""), "custom.limits.steps");
}

#[test]
fn an_output_folder_that_cannot_be_made_is_the_one_failure() {
    let folder = Folder::with_spec();
    let ran = folder.run("test double . spec.json/out");
    assert_eq!(ran.code, Some(2));
    assert_holds(&ran.stderr, "cannot write spec.json/out/results.json");
}

#[test]
fn logs_go_to_stderr_on_request() {
    let folder = Folder::with_spec();
    let ran = folder.write("mine.scratchblocks", RIGHT).run("test double . . --log info");
    assert_eq!(ran.stdout, "");
    assert_holds(&ran.stderr, "mine.scratchblocks");
}
