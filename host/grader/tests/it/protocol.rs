//! Plugins that behave.

use std::path::Path;

use greenflag_grader::plugins::{CompileCache, Plugins, Settings, Subject, plugin_name};
use greenflag_sdk::{Category, Input, Kind, Output, Plugin, Purpose, Shape};
use serde_json::json;

use crate::{DONE, GREETER, limits, module, project, returning, run, run_all};

struct LogsSettings;

impl Plugin for LogsSettings {
    fn analyze(&self, input: &Input, output: &mut Output) {
        output.log(input.exercise().settings.to_string());
    }
}

#[test]
fn a_plugin_of_the_first_protocol_still_works() {
    let report = run(wat::parse_str(include_str!("first_protocol.wat")).unwrap(), limits());
    assert_eq!(report.problems().next(), None);
    assert_eq!((report.tags, report.log), (vec!["uses:first".to_owned()], vec!["hello".to_owned()]));
    assert_eq!(report.findings[0].kind(), Kind::Actionable);
    assert_eq!(
        report.findings[0].markdown(&Subject::new(&project(GREETER), Purpose::Lint)),
        "Cat, 100%:\n\n```scratchblocks\nask [Name?] and wait\nsay (join [Hi ] (answer))\n```"
    );
}

/// Whether `now` has all of `first`. It may have more keys.
fn keeps(now: &serde_json::Value, first: &serde_json::Value) -> bool {
    match (now.as_array(), first.as_array(), first.as_object()) {
        (Some(now), Some(first), _) => now.len() == first.len() && now.iter().zip(first).all(|(a, b)| keeps(a, b)),
        (_, _, Some(first)) => first.iter().all(|(key, value)| keeps(&now[key], value)),
        _ => now == first,
    }
}

#[test]
fn the_first_releases_input_is_still_sent() {
    let project = project(include_str!("first_input.scratchblocks"));
    let now = serde_json::to_value(Subject::new(&project, Purpose::Feedback).input().document()).unwrap();
    assert!(keeps(&now, &serde_json::from_str(include_str!("first_input.json")).unwrap()), "{now}");
}

#[test]
fn the_sdk_reads_back_all_that_the_host_writes() {
    let mut sent: serde_json::Value = serde_json::from_str(include_str!("first_input.json")).unwrap();
    sent["times_run"] = json!([u64::MAX, 0]);
    sent["exercise"] = json!({
        "slug": "a\n\"é", "kind": "concept", "is_ask_and_say": true, "events": [{"hat": "h", "subject": "s"}],
        "settings": {"all": [1, -2, 0.5, true, null, "x", [], {"deep": {}}]},
    });
    sent["tests"] = json!([{
        "name": "n", "verdict": "fail", "answers": ["a"], "presets": [{"name": "p", "is_list": true, "values": ["v"]}],
        "expected": ["e"], "said": ["s"], "ending": "timed_out", "stuck_at": 0, "frames": 1, "frame_limit": 2,
        "steps": 3, "waits": [{"block": 4, "frames": 5}], "second_click": {"differs": true, "said": ["t"]},
        "incidents": [{"block": 6, "kind": "list_position", "value": "7", "length": 8}], "reverse_order": null,
    }]);
    let read = Input::from_json(&sent.to_string()).unwrap();
    assert!(keeps(&serde_json::to_value(read.document()).unwrap(), &sent), "{read:?}");
    assert!(Input::from_json("[]").is_err());
}

#[test]
fn what_a_later_release_adds_is_passed_over() {
    let later = json!({
        "purpose": "marking", "weather": {"rain": [1]}, "exercise": {"kind": "exam"},
        "targets": [{"name": "Stage", "scripts": [0], "mood": 1}], "scripts": [{"blocks": [0]}],
        "blocks": [{"opcode": "new", "shape": "star", "category": "robots", "slots": [{"kind": "dial"}], "x": 3}],
        "tests": [{"verdict": "skip", "ending": "yawn", "incidents": [{"kind": "spill"}]}],
    });
    let input = Input::from_json(&later.to_string()).unwrap();
    let block = input.block(0).unwrap();
    assert_eq!((block.shape(), block.category(), block.target().name()), (Shape::Other, Category::Other, "Stage"));

    let report = run(returning(r#"{"comments": [{"comment": "a.b.c", "fix": []}], "score": 1}"#), limits());
    assert_eq!(report.findings[0].kind(), Kind::Informative);
}

#[test]
fn each_plugin_sees_only_its_own_settings() {
    let mut plugins = Plugins::new(limits(), None);
    plugins.link(&plugin_name(Path::new("my_checks-1.2.wasm")), &LogsSettings);
    plugins.link("other", &LogsSettings);
    let settings = Settings::from([("my_checks-1.2".to_owned(), json!({"most": 3}))]);
    let reports = plugins.run(&mut Subject::new(&project(GREETER), Purpose::Lint), &settings);
    assert_eq!(reports.iter().flat_map(|report| &report.log).collect::<Vec<_>>(), [r#"{"most":3}"#, "null"]);
}

#[test]
fn a_wasm_plugin_replaces_the_linked_one_of_its_name() {
    let mut plugins = Plugins::new(limits(), None);
    plugins.link("comments", &LogsSettings);
    plugins.add_wasm(&plugin_name(Path::new("release/greenflag_comments.wasm")), returning(r#"{"log": ["wasm"]}"#));
    assert_eq!(run_all(&plugins).iter().flat_map(|report| &report.log).collect::<Vec<_>>(), ["wasm"]);
}

#[test]
fn simd_and_tail_calls_work() {
    let floor = "(f32x4.extract_lane 0 (f32x4.floor (f32x4.splat (f32.const 2.5))))";
    let finish = format!("(func $finish (call $write_output (i32.const 0) (i32.trunc_f32_u {floor})))");
    assert_eq!(run(module(&finish, "(return_call $finish)"), limits()).failure, None);
}

#[test]
fn runs_share_nothing_and_can_be_parallel() {
    let first_time_only = "(if (global.get $ran) (then unreachable)) (global.set $ran (i32.const 1))";
    let mut plugins = Plugins::new(limits(), None);
    plugins.add_wasm("once", module("(global $ran (mut i32) (i32.const 0))", &format!("{first_time_only} {DONE}")));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(run_all(&plugins)[0].failure, None));
        }
    });
}

#[test]
fn the_cache_is_filled_and_a_damaged_or_impossible_one_is_only_slower() {
    let folder = tempfile::tempdir().unwrap();
    let run_under = |parent: &Path| {
        let mut plugins = Plugins::new(limits(), Some(CompileCache::under(parent)));
        plugins.add_wasm("cached", module("", DONE));
        assert_eq!(run_all(&plugins)[0].failure, None);
    };
    run_under(folder.path());
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let version = entries(&CompileCache::under(folder.path()).folder().join("modules")).next().unwrap();
    let compiled = entries(&version).find(|file| file.extension().is_none()).unwrap();
    std::fs::write(&compiled, "damaged").unwrap();
    run_under(folder.path());
    run_under(&compiled);
}

/// `first_sdk.wasm` is `plugins/example`, as built at 96c5b1c.
#[test]
fn a_plugin_built_with_the_first_sdk_still_runs() {
    let mut plugins = greenflag_grader::plugins::Plugins::new(crate::limits(), None);
    plugins.add_wasm("example", include_bytes!("first_sdk.wasm").to_vec());
    let settings = [("example".to_owned(), serde_json::json!({"teaches": {"operator_join": "join"}}))].into();
    let project = crate::project(crate::GREETER);
    let mut subject = greenflag_grader::plugins::Subject::new(&project, greenflag_sdk::Purpose::Feedback);
    let report = plugins.run(&mut subject, &settings).remove(0);
    assert_eq!((report.failure, report.tags), (None, vec!["uses:operator_join".to_owned()]));
    assert_eq!(
        report.findings[0].text(&subject),
        "This is a good use of the **join** block:\n\n    (join [Hi ] (answer))"
    );
}
