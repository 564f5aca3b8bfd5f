//! Each limit, on both sides of its bound.

use greenflag_grader::plugins::{Failure, Limits, Usage};

use crate::{DONE, failure, limit_passed, limits, module, run};

#[track_caller]
fn usage(module: Vec<u8>, limits: Limits) -> Usage {
    let report = run(module, limits);
    assert_eq!(report.failure, None);
    report.usage.unwrap()
}

/// Counts to `rounds`, at a few units of fuel each.
fn counter(rounds: u32) -> Vec<u8> {
    let next = "(local.tee $length (i32.sub (local.get $length) (i32.const 1)))";
    module("", &format!("(local.set $length (i32.const {rounds})) (loop $again (br_if $again {next})) {DONE}"))
}

#[test]
fn sizes_hold_to_the_byte() {
    type Setter = fn(&mut Limits) -> &mut u64;
    let plugin =
        module("(table 7 funcref) (func) (func) (func)", &format!("(drop (memory.grow (i32.const 2))) {DONE}"));
    let used = usage(plugin.clone(), limits());
    let bounds: [(&str, u64, Setter); 8] = [
        ("input_bytes", used.input_bytes, |limits| &mut limits.input_bytes),
        ("memory_bytes", 3 << 16, |limits| &mut limits.memory_bytes),
        ("table_elements", 7, |limits| &mut limits.table_elements),
        ("output_bytes", 2, |limits| &mut limits.output_bytes),
        ("module_bytes", plugin.len() as u64, |limits| &mut limits.module_bytes),
        ("functions", 4, |limits| &mut limits.functions),
        ("function_bytes", used.function_bytes, |limits| &mut limits.function_bytes),
        ("code_bytes", used.code_bytes, |limits| &mut limits.code_bytes),
    ];
    for (name, needed, limit) in bounds {
        let mut limits = Limits { memory_per_input_byte: 0, ..limits() };
        *limit(&mut limits) = needed;
        usage(plugin.clone(), limits);
        *limit(&mut limits) = needed - 1;
        assert_eq!(limit_passed(plugin.clone(), limits), name);
    }
}

#[test]
fn fuel_holds_to_the_unit() {
    let needed = usage(counter(1000), limits()).fuel;
    let with = |fuel| Limits { fuel, fuel_per_input_byte: 0, ..limits() };
    assert_eq!(usage(counter(1000), with(needed)).fuel, needed);
    assert_eq!(failure(counter(1000), with(needed - 1)), Failure::OutOfFuel(needed - 1));
}

#[test]
fn a_bigger_input_brings_more_fuel_and_memory() {
    let used = usage(counter(1000), limits());
    let per_byte = used.fuel.div_ceil(used.input_bytes);
    let with_fuel = |fuel_per_input_byte| Limits { fuel: 0, fuel_per_input_byte, ..limits() };
    usage(counter(1000), with_fuel(per_byte));
    assert!(matches!(failure(counter(1000), with_fuel(per_byte - 1)), Failure::OutOfFuel(_)));

    let per_byte = used.memory_bytes.div_ceil(used.input_bytes);
    let with_memory = |memory_per_input_byte| Limits { memory_bytes: 0, memory_per_input_byte, ..limits() };
    usage(counter(1), with_memory(per_byte));
    assert_eq!(limit_passed(counter(1), with_memory(per_byte - 1)), "memory_bytes");
}

#[test]
fn the_stack_is_as_big_as_its_limit() {
    let down = "(func $down (param $left i32)
        (if (local.get $left) (then (call $down (i32.sub (local.get $left) (i32.const 1))))))";
    let plugin = module(down, &format!("(call $down (i32.const 200000)) {DONE}"));
    usage(plugin.clone(), Limits { stack_bytes: 32 << 20, ..limits() });
    assert_eq!(failure(plugin, limits()), Failure::StackOverflow(1 << 20));
}
