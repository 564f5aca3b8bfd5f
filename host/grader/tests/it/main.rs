//! Plugins, through the public API. Wasm plugins are written as WAT, which needs no wasm target.

mod bounds;
mod checking;
mod input;
mod markdown;
mod metrics;
mod misbehaving;
mod policy;
mod protocol;

use greenflag_grader::plugins::{Failure, Limits, Plugins, Report, Settings, Subject};
use greenflag_project::Project;
use greenflag_sdk::Purpose;

const GREETER: &str = "when green flag clicked\nask [Name?] and wait\nsay (join [Hi ] (answer))";

/// The fields of every test module: the protocol's imports, a page of memory, and `{}` at address 0.
const PRELUDE: &str = r#"
    (import "greenflag_v1" "read_input" (func $read_input (param i32)))
    (import "greenflag_v1" "write_output" (func $write_output (param i32 i32)))
    (import "greenflag_v1" "fail" (func $fail (param i32 i32)))
    (memory (export "memory") 1)
    (data (i32.const 0) "{}")"#;

/// Returns that `{}`.
const DONE: &str = "(call $write_output (i32.const 0) (i32.const 2))";

fn project(text: &str) -> Project {
    Project::load(text.into(), &greenflag_project::Limits::default()).unwrap()
}

/// With a clock that no busy machine runs into.
fn limits() -> Limits {
    Limits { milliseconds: 600_000, ..Limits::default() }
}

fn module(fields: &str, entry_body: &str) -> Vec<u8> {
    let entry = format!(r#"(func (export "greenflag_analyze_v1") (param $length i32) {entry_body})"#);
    wat::parse_str(format!("(module {PRELUDE} {fields} {entry})")).unwrap()
}

/// A plugin that returns this text.
fn returning(output: &str) -> Vec<u8> {
    let data: Vec<_> = output.bytes().map(|byte| format!("\\{byte:02x}")).collect();
    let body = format!("(call $write_output (i32.const 16) (i32.const {}))", output.len());
    module(&format!(r#"(data (i32.const 16) "{}")"#, data.concat()), &body)
}

fn run_all(plugins: &Plugins) -> Vec<Report> {
    plugins.run(&mut Subject::new(&project(GREETER), Purpose::Lint), &Settings::new())
}

fn run(module: Vec<u8>, limits: Limits) -> Report {
    let mut plugins = Plugins::new(limits, None);
    plugins.add_wasm("tested", module);
    run_all(&plugins).remove(0)
}

#[track_caller]
fn failure(module: Vec<u8>, limits: Limits) -> Failure {
    run(module, limits).failure.expect("the plugin should fail")
}

/// The name of the limit that a plugin is refused for.
#[track_caller]
fn limit_passed(module: Vec<u8>, limits: Limits) -> &'static str {
    match failure(module, limits) {
        Failure::OverLimit { name, .. } => name,
        other => panic!("the plugin {other}"),
    }
}
