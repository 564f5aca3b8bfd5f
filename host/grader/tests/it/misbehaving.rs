//! Plugins that loop, hoard, crash or lie.

use greenflag_grader::plugins::{Failure, Limits, Plugins};
use greenflag_sdk::{Input, Output, Plugin};

use crate::{DONE, failure, limit_passed, limits, module, returning, run, run_all};

const SPIN: &str = "(loop $again (br $again))";

fn little_fuel() -> Limits {
    Limits { fuel: 1_000_000, fuel_per_input_byte: 0, ..limits() }
}

#[test]
fn an_endless_loop_runs_out_of_fuel() {
    assert_eq!(failure(module("", SPIN), little_fuel()), Failure::OutOfFuel(1_000_000));
}

#[test]
fn a_start_function_is_metered_too() {
    let looping = module(&format!("(func $start {SPIN}) (start $start)"), DONE);
    assert_eq!(failure(looping, little_fuel()), Failure::OutOfFuel(1_000_000));
}

#[test]
fn filling_memory_is_charged_by_the_byte() {
    let few_instructions = "(memory.fill (i32.const 16) (i32.const 7) (i32.const 60000))".repeat(20);
    let filler = module("(func $nothing)", &format!("{few_instructions} (call $nothing) {DONE}"));
    assert_eq!(failure(filler, little_fuel()), Failure::OutOfFuel(1_000_000));
}

#[test]
fn a_host_function_cannot_be_called_in_a_loop() {
    let reader = module("", "(loop $again (call $read_input (i32.const 16)) (br $again))");
    assert_eq!(failure(reader, limits()), Failure::RepeatedCall("read_input"));
    let writer = module("", &format!("(loop $again {DONE} (br $again))"));
    assert_eq!(failure(writer, limits()), Failure::RepeatedCall("write_output"));
}

#[test]
fn allocating_without_end_names_the_limit() {
    let hoarder = module("", "(loop $again (drop (memory.grow (i32.const 16))) (br $again))");
    assert_eq!(limit_passed(hoarder, limits()), "memory_bytes");
}

#[test]
fn a_table_cannot_stand_in_for_memory() {
    let grower = module("(table 1 funcref)", "(drop (table.grow (ref.null func) (i32.const 100000000)))");
    assert_eq!(limit_passed(grower, limits()), "table_elements");
}

#[test]
fn a_second_table_or_memory_is_refused() {
    for fields in ["(table 1 funcref) (table 1 funcref)", "(memory 1)"] {
        assert!(matches!(failure(module(fields, DONE), limits()), Failure::Invalid(_)), "{fields}");
    }
}

#[test]
fn recursion_with_small_frames_overflows_only_the_plugins_stack() {
    let recursive = module("(func $deeper (call $deeper) (call $deeper))", "(call $deeper)");
    assert_eq!(failure(recursive, limits()), Failure::StackOverflow(limits().stack_bytes));
}

#[test]
fn recursion_with_large_frames_gets_a_hint_about_recursion() {
    // Like Rust, this keeps a stack of its own in memory, which grows down past address 0.
    let deeper = "(func $deeper (param $top i32)
        (i32.store (local.get $top) (i32.const 1))
        (call $deeper (i32.sub (local.get $top) (i32.const 4096))))";
    let failure = failure(module(deeper, "(call $deeper (i32.const 60000))"), limits());
    assert_eq!(failure, Failure::OutOfBounds);
    assert!(failure.to_string().contains("recursion"));
}

#[test]
fn huge_output_is_refused() {
    let body = "(drop (memory.grow (i32.const 512))) (call $write_output (i32.const 0) (i32.const 33554432))";
    assert_eq!(limit_passed(module("", body), limits()), "output_bytes");
}

#[test]
fn wild_pointers_are_refused() {
    for (import, arguments) in [
        ("write_output", "(i32.const -1) (i32.const 2)"),
        ("write_output", "(i32.const 65535) (i32.const 2)"),
        ("read_input", "(i32.const 65535)"),
        ("fail", "(i32.const -8) (i32.const -1)"),
    ] {
        let wild = module("", &format!("(call ${import} {arguments})"));
        assert_eq!(failure(wild, limits()), Failure::WildPointer(import));
    }
}

#[test]
fn a_wrong_import_or_export_is_explained() {
    let explained = |text: &str| failure(wat::parse_str(text).unwrap(), limits()).to_string();
    let wasi = explained(r#"(module (import "wasi_snapshot_preview1" "fd_write" (func)))"#);
    assert!(wasi.contains("wasi_snapshot_preview1::fd_write") && wasi.contains("wasm32-unknown-unknown"), "{wasi}");
    assert!(explained(r#"(module (import "greenflag_v2" "read_input" (func)))"#).contains("newer SDK"));
    assert!(explained("(module)").contains("does not export `greenflag_analyze_v1`"));
    assert!(explained(r#"(module (func (export "greenflag_analyze_v1")))"#).contains("does not export `memory`"));
    let no_parameter = explained(r#"(module (memory (export "memory") 1) (func (export "greenflag_analyze_v1")))"#);
    assert!(no_parameter.contains("must take one i32"), "{no_parameter}");
}

#[test]
fn a_file_that_is_no_module_is_refused() {
    let mut truncated = module("", DONE);
    truncated.truncate(40);
    for bytes in [Vec::new(), b"(module)".to_vec(), b"\0asm\x0d\0\x01\0".to_vec(), truncated] {
        assert!(matches!(failure(bytes, limits()), Failure::Invalid(_)));
    }
}

#[test]
fn a_panic_arrives_with_its_message_and_line() {
    let message = r#"(data (i32.const 16) "panicked at src/lib.rs:7:9:\0ano\1bsprite")"#;
    let report = run(module(message, &format!("{DONE} (call $fail (i32.const 16) (i32.const 37))")), limits());
    let problems: Vec<_> = report.problems().collect();
    assert_eq!(problems, [r#"the plugin "tested" failed: panicked at src/lib.rs:7:9: no sprite"#]);
}

#[test]
fn a_bare_trap_names_its_function() {
    let crash = failure(module("(func $count_sprites unreachable)", "(call $count_sprites)"), limits()).to_string();
    assert!(crash.contains("unreachable") && crash.contains("count_sprites"), "{crash}");
}

#[test]
fn one_huge_function_is_not_compiled() {
    assert_eq!(limit_passed(module("", &"nop ".repeat(258_000)), limits()), "function_bytes");
}

#[test]
fn a_flood_of_functions_or_types_is_not_compiled() {
    assert_eq!(limit_passed(module(&"(func)".repeat(50_000), DONE), limits()), "functions");
    assert_eq!(limit_passed(module(&"(type (func))".repeat(20_000), DONE), limits()), "functions");
}

#[test]
fn proposals_that_are_off_are_refused() {
    let relaxed = "(func (param v128) (result v128) (i32x4.relaxed_trunc_f32x4_s (local.get 0)))";
    let atomic = "(func (result i32) (i32.atomic.load (i32.const 0)))";
    for fields in [relaxed, atomic, "(type (struct))", "(tag)", "(table i64 1 funcref)", "(func (param externref))"] {
        assert!(matches!(failure(module(fields, DONE), limits()), Failure::Invalid(_)), "{fields}");
    }
}

#[test]
fn rubbish_or_silence_is_a_failure() {
    assert_eq!(failure(module("", ""), limits()), Failure::NoOutput);
    let nested = format!(r#"{{"comments": [{{"comment": "a.b.c", "params": {{"x": {}"#, "[".repeat(50_000));
    let wrong_type = r#"{"comments": [{"comment": "a.b.c", "type": "urgent"}]}"#;
    for output in ["", "hello", "null", r#"{"comments": 3}"#, r#"{"tags": ["\ud800"]}"#, wrong_type, &nested] {
        assert!(matches!(failure(returning(output), limits()), Failure::Rubbish(_)), "{output:.60}");
    }
}

#[test]
fn a_failing_plugin_loses_only_its_own_output() {
    struct Panicky;
    impl Plugin for Panicky {
        fn analyze(&self, _: &Input, output: &mut Output) {
            output.tag("uses:half");
            panic!("lost my way");
        }
    }
    let mut plugins = Plugins::new(little_fuel(), None);
    plugins.link("panicky", &Panicky);
    plugins.add_wasm("looping", module("", SPIN));
    plugins.add_wasm("sound", returning(r#"{"tags": ["uses:all"]}"#));
    let reports = run_all(&plugins);
    assert_eq!(reports.iter().flat_map(|report| &report.tags).collect::<Vec<_>>(), ["uses:all"]);
    assert_eq!(reports[0].failure, Some(Failure::GaveUp("panicked: lost my way".to_owned())));
    assert_eq!(reports[1].failure, Some(Failure::OutOfFuel(1_000_000)));
}
