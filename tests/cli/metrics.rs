//! What a plugin has measured and found, in every report and in a spec.

use serde_json::{Value, json};

use crate::support::{Folder, HALF_RIGHT, RIGHT, assert_holds, plugin};

fn rubric() -> Vec<u8> {
    let item = |number| json!({"comment": "scratch.general.item", "params": {"n": number}});
    let metrics = json!([
        {"name": "style", "title": "Style <b>", "value": 2.5, "max": 4},
        {"name": "level", "value": "=good"},
        {"name": "blocks", "value": 77},
    ]);
    let markdown = json!({"scratch.general.item": "| Item |\n|---|\n| number %{n} |"});
    let comments: Value = (1..=8).map(item).collect();
    plugin("", &json!({"metrics": metrics, "tags": ["uses:mine"], "comments": comments, "markdown": markdown}))
}

fn class() -> Folder {
    let folder = Folder::with_spec();
    folder.write("class/a.sb3", RIGHT).write("class/b.sb3", HALF_RIGHT).write("rubric.wasm", rubric());
    folder
}

#[test]
fn a_plugins_output_reaches_every_format_of_both_commands() {
    let folder = class();
    for command in ["lint", "grade --spec spec.json"] {
        for path in ["class", "class/b.sb3"] {
            let report = |format: &str| {
                let ran = folder.run(&format!("{command} {path} --plugin rubric.wasm --format {format}"));
                assert_eq!(ran.stderr, "");
                assert_holds(&ran.stdout, "uses:mine");
                ran.stdout
            };
            assert_holds(&report("text"), "Style <b>: 2.5 of 4, level: =good");
            let csv = report("csv --semicolons");
            assert_holds(&csv, ";metrics.style;metrics.level;metrics.blocks;");
            assert_holds(&csv, ";2,5;'=good;77;");
            assert_holds(&csv, ";metrics.metrics.blocks;");
            assert_holds(&csv, ";findings.scratch.general.item;");

            let first: Value = serde_json::Deserializer::from_str(&report("json")).into_iter().next().unwrap().unwrap();
            assert_eq!(first["metrics"]["style"], json!({"title": "Style <b>", "value": 2.5, "max": 4}));
            assert!(first["findings"].as_array().unwrap().iter().any(|finding| finding["params"]["n"] == "8"));

            let page = report("html");
            assert_holds(&page, "Style &lt;b&gt;: <b>2.5 of 4</b>");
            (1..=8).for_each(|number| assert_holds(&page, &format!("<td>number {number}</td>")));
            assert_eq!(page.contains("median 2.5 of 4, from 2.5 to 2.5"), path == "class");
        }
    }
}

fn spec_reading(metric: &str) -> String {
    let test = |at_least: u32| {
        let value = json!({"op": "cmapitem", "m": "param", "k": ["metrics", metric]});
        let criterion = json!({"op": ">=", "l": value, "r": {"op": "lit", "v": at_least}});
        json!({"title": format!("At least {at_least}"), "points": at_least, "criterion": criterion})
    };
    json!({"title": "Rubric", "categories": [{"title": "All", "tests": [test(2), test(3)]}]}).to_string()
}

#[test]
fn a_spec_gives_points_for_a_metric_and_nobody_a_mark_without_it() {
    let folder = class();
    folder.write("spec.json", spec_reading("style"));
    for script in [
        "when green flag clicked\nspin\ndefine spin\nforever\nspin\nend",
        "when green flag clicked\nsay (pick random (1) to (5))",
        crate::support::ENDLESS,
    ] {
        let ran =
            folder.write("odd.sb3", script).run("grade odd.sb3 --spec spec.json --format csv --plugin rubric.wasm");
        assert_holds(&ran.stdout, "odd.sb3,fail,2,1,2,pass,fail,");
    }
    assert_holds(
        &folder.run("grade class --spec spec.json --format csv --plugin rubric.wasm").stdout,
        "class/a.sb3,fail,2,1,2,pass,fail,",
    );
    let csv = folder.run("grade class --spec spec.json --format csv").stdout;
    assert_holds(&csv, "class/a.sb3,error,,0,2,,,5,\"The tests need the metric \"\"style\"\", which no plugin");

    folder.write("rubric.wasm", plugin("unreachable", &json!({})));
    assert_holds(
        &folder.run("grade class --spec spec.json --plugin rubric.wasm").stdout,
        "but the plugin \"rubric\" crashed",
    );
}

#[test]
fn the_test_runner_has_greenflags_metrics_and_the_exercises() {
    let folder = Folder::new();
    let config = json!({"files": {"test": ["spec.json"]}, "custom": {"analyzer": {"plugins": ["rubric.wasm"]}}});
    folder.write("in/.meta/config.json", config.to_string()).write("in/.meta/rubric.wasm", rubric());
    folder.write("in/a.scratchblocks", RIGHT);
    for metric in ["style", "user_interactivity"] {
        folder.write("in/spec.json", spec_reading(metric)).run("test a in out");
        let tests = &folder.read_json("out/results.json")["tests"];
        assert_eq!([&tests[0]["status"], &tests[1]["status"]], ["pass", "fail"], "{tests}");
    }
}

#[test]
fn every_report_names_a_plugin_that_has_failed() {
    let folder = class();
    folder.write("rubric.wasm", plugin("unreachable", &json!({})));
    for path in ["class", "class/a.sb3"] {
        for format in ["text", "csv", "json", "html"] {
            assert_holds(
                &folder.run(&format!("grade {path} --spec spec.json --plugin rubric.wasm --format {format}")).stdout,
                " crashed",
            );
        }
    }
}

#[test]
fn the_teacher_sees_each_fault_and_the_learner_one_of_a_kind() {
    let folder = class();
    folder.write("class/a.sb3", format!("{RIGHT}\n\nstamp\n\nshow\n\nhide"));
    let teachers = folder.run("grade class/a.sb3 --spec spec.json --format html --pages back").stdout;
    let faults = |page: &str| page.matches("class=\"comment actionable\"").count();
    assert_eq!((faults(&teachers), faults(&folder.read("back/a.html"))), (3, 1));
}
