//! The rules for metrics, and what plugins in other languages get wrong.

use serde_json::json;

use crate::{failure, limits, returning, run};

#[test]
fn a_faulty_metric_is_dropped_and_the_rest_are_kept() {
    let metrics = json!([
        {"name": "a", "value": 1},
        {"name": "a", "title": null, "value": 3.0, "max": 5.0},
        {"name": "is_so", "title": "Is\nso", "value": true},
        {"name": "long", "value": "x".repeat(500)},
        {"name": "a b", "value": 1},
        {"value": 1},
        {"name": "nothing", "value": null},
        {"name": "list", "value": [1]},
        {"name": "huge", "value": 1e300},
        {"name": "top", "value": 1, "max": "many"},
    ]);
    let report = run(returning(&json!({"metrics": metrics}).to_string()), limits());
    assert_eq!(report.metrics.keys().collect::<Vec<_>>(), ["a", "is_so", "long"]);
    assert_eq!(json!(report.metrics["a"]), json!({"title": "a", "value": 3, "max": 5}));
    assert!(report.metrics["is_so"].value == 1 && !report.metrics["is_so"].title.contains('\n'));
    assert!(report.metrics["long"].shown().chars().count() <= 101);
    assert_eq!(report.dropped.len(), 6);

    let many: Vec<_> = (0..150).map(|number| json!({"name": format!("m{number}"), "value": number})).collect();
    assert_eq!(run(returning(&json!({"metrics": many}).to_string()), limits()).metrics.len(), 100);
}

#[test]
fn a_parameter_may_be_a_number() {
    let output = r#"{"comments": [{"comment": "a.b.c", "params": {"a": 3.0, "b": 100, "c": -0.5, "d": true}}]}"#;
    let project = crate::project(crate::GREETER);
    let subject = greenflag_grader::plugins::Subject::new(&project, greenflag_sdk::Purpose::Lint);
    let params = run(returning(output), limits()).findings[0].plain_params(&subject);
    assert_eq!(params.into_values().collect::<Vec<_>>(), ["3", "100", "-0.5", "true"]);
}

#[test]
fn advice_on_an_import_fits_its_language() {
    for (module, name, advice) in [
        ("env", "abort", "--use abort="),
        ("env", "console.log", "AssemblyScript"),
        ("env", "emscripten_resize_heap", "clang"),
        ("gojs", "runtime.ticks", "TinyGo"),
        ("__wbindgen_placeholder__", "x", "wasm-bindgen"),
        ("wasi_snapshot_preview1", "fd_write", "wasm32-freestanding"),
        ("env", "strlen", "Define it"),
    ] {
        let text = format!(r#"(module (import "{module}" "{name}" (func)))"#);
        let message = failure(wat::parse_str(text).unwrap(), limits()).to_string();
        assert!(message.contains(advice), "{message}");
    }
}
