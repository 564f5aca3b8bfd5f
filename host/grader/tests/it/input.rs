//! A project as plugins see it.

use std::collections::HashSet;

use greenflag_grader::plugins::{InputBuilder, Subject};
use greenflag_sdk::{Block, Input, Purpose, Shape, Slot, SlotKind};
use serde_json::{Value, json};

use crate::project;

/// After the trip through JSON that a wasm plugin's input makes.
fn input(text: &str) -> Input {
    let json = serde_json::to_string(Subject::new(&project(text), Purpose::Lint).input().document());
    Input::from_json(&json.unwrap()).unwrap()
}

fn with_sprite(stage: Value, sprite: Value) -> String {
    let (mut stage, mut sprite) = (stage, sprite);
    (stage["isStage"], stage["name"], sprite["name"]) = (json!(true), json!("Stage"), json!("Cat"));
    json!({"targets": [stage, sprite]}).to_string()
}

fn find<'a>(input: &'a Input, opcode: &str) -> Block<'a> {
    input.blocks().find(|block| block.is(opcode)).unwrap()
}

fn opcodes<'a>(blocks: impl Iterator<Item = Block<'a>>) -> String {
    blocks.map(Block::opcode).collect::<Vec<_>>().join(" ")
}

#[test]
fn blocks_form_a_tree() {
    let input = input("when green flag clicked\nif <(answer) = [a]> then\nshow\nhide\nelse\nend\nmove (2.50) steps");
    let (if_else, answer) = (find(&input, "control_if_else"), find(&input, "sensing_answer"));
    assert_eq!(opcodes(if_else.walk()), "control_if_else operator_equals sensing_answer looks_show looks_hide");
    assert_eq!(opcodes(answer.ancestors()), "operator_equals control_if_else");
    assert_eq!(answer.parent_slot().map(Slot::name), Some("OPERAND1"));
    assert_eq!(if_else.condition().unwrap().literal("OPERAND2"), Some("a"));
    assert_eq!(if_else.branches().map(greenflag_sdk::Stack::len).collect::<Vec<_>>(), [2, 0]);
    assert_eq!(if_else.previous(), if_else.script().hat());
    assert_eq!(if_else.next().unwrap().slot("STEPS").unwrap().number(), Some(2.5));
    assert_eq!((find(&input, "looks_hide").next(), find(&input, "looks_show").previous()), (None, None));
    assert!(if_else.contains(answer) && !if_else.contains(if_else.next().unwrap()));
}

#[test]
fn the_deepest_project_is_walked_on_a_small_stack() {
    let deep = format!("{}{}", "repeat (2)\n".repeat(499), "end\n".repeat(499));
    let with_stack = |bytes: usize| std::thread::Builder::new().stack_size(bytes);
    let build = move || serde_json::to_string(Subject::new(&project(&deep), Purpose::Lint).input().document());
    let json = with_stack(64 << 20).spawn(build).unwrap().join().unwrap().unwrap();
    let walk = move || Input::from_json(&json).unwrap().blocks().next_back().unwrap().ancestors().count();
    assert_eq!(with_stack(64 << 10).spawn(walk).unwrap().join().unwrap(), 498);
}

#[test]
fn calls_and_parameters_find_their_definition() {
    let input = input("jump (3) <>\n\ndefine jump (height) <far>\nsay (height)\n\ndefine jump (other) <far>\nshow");
    let call = find(&input, "procedures_call");
    assert_eq!(call.custom_block(), input.custom_blocks().next());
    assert_eq!(call.slots().map(Slot::kind).collect::<Vec<_>>(), [SlotKind::Text, SlotKind::Condition]);
    assert_eq!(call.literal("1"), Some("3"));
    assert_eq!(find(&input, "argument_reporter_string_number").parameter().unwrap().name, "height");
    assert_eq!(find(&input, "looks_show").script().custom_block().unwrap().parameters()[0].name, "other");
}

#[test]
fn variables_are_found_by_id_then_by_name_and_else_created() {
    let set = |name: &str, id: &str| json!({"opcode": "data_setvariableto", "topLevel": true, "fields": {"VARIABLE": [name, id]}});
    let input = input(&with_sprite(
        json!({"variables": {"g": ["score", 5]}, "lists": {"l": ["new", []]}}),
        json!({
            "variables": {"own": ["score", "x"]},
            "blocks": {"a": set("renamed", "g"), "b": set("score", "stale"), "c": set("new", "n"), "d": set("new", "m")},
        }),
    ));
    let found: Vec<_> = input.blocks().map(|block| block.variable().unwrap()).collect();
    let described: Vec<_> =
        found.iter().map(|it| format!("{} {} {}", it.target().name(), it.name(), it.saved()[0])).collect();
    assert_eq!(described, ["Stage score 5", "Cat score x", "Cat new 0", "Cat new 0"]);
    assert_eq!(found[2], found[3]);
}

#[test]
fn a_property_of_a_sprite_is_its_variable_unless_it_is_built_in() {
    let of = |property: &str| json!({"opcode": "sensing_of", "topLevel": true, "fields": {"PROPERTY": [property]}, "inputs": {"OBJECT": [1, "menu"]}});
    let menu = json!({"opcode": "sensing_of_object_menu", "shadow": true, "fields": {"OBJECT": ["Cat"]}});
    let input = input(&with_sprite(
        json!({"variables": {"g": ["global", 0]}, "blocks": {"a": of("lives"), "b": of("size"), "c": of("global"), "menu": menu}}),
        json!({"variables": {"l": ["lives", 3], "s": ["size", 1]}}),
    ));
    let names: Vec<_> = input.blocks().map(|block| block.variable().map(greenflag_sdk::Variable::name)).collect();
    assert_eq!(names, [Some("lives"), None, None]);
    assert_eq!(input.block(0).unwrap().named_target(), input.sprites().next());
}

#[test]
fn messages_compare_without_case_and_a_reporter_names_none() {
    let input = input("when I receive [GO v]\nbroadcast (go v)\nbroadcast (answer) and wait");
    assert_eq!(input.messages().len(), 1);
    assert_eq!(find(&input, "event_broadcast").message(), input.messages().next());
    assert_eq!(find(&input, "event_broadcastandwait").message(), None);
}

#[test]
fn a_broadcast_goes_by_its_id_and_a_stale_one_sends_nothing() {
    let send = |id: &str| json!({"opcode": "event_broadcast", "topLevel": true, "inputs": {"BROADCAST_INPUT": [1, [11, "go", id]]}});
    let input = input(&with_sprite(
        json!({"broadcasts": {"g": "go", "r": "renamed"}}),
        json!({"blocks": {"a": send("r"), "b": send("stale"), "c": send("")}}),
    ));
    let sent: Vec<_> = input.blocks().map(|block| block.message().map(greenflag_sdk::Message::name)).collect();
    assert_eq!(sent, [Some("renamed"), None, Some("go")]);
    assert_eq!(input.block(1).unwrap().sends(), None);
}

#[test]
fn damage_is_left_out_and_counts_follow_their_blocks() {
    let blocks = json!({
        "hidden": {"opcode": "looks_hide"},
        "hat": {"opcode": "makeymakey_whenMakeyKeyPressed", "topLevel": true, "next": "if"},
        "if": {"opcode": "control_if", "next": "gone", "inputs": {"SUBSTACK": [2, "show"], "OLD": [2, "old"], "CONDITION": [2, "down"]}},
        "show": {"opcode": "looks_show"}, "old": {"opcode": "sensing_timer"}, "down": {"opcode": "sensing_mousedown"},
    });
    let project = project(&with_sprite(json!({"lists": {"r": ["result", []]}}), json!({"blocks": blocks})));
    let mut builder = InputBuilder::new(&project, Purpose::Feedback);
    let runs: Vec<_> = project.blocks().map(|block| u64::from(block.opcode_name() == Some("looks_show"))).collect();
    builder.set_times_run(&runs);
    builder.set_names_used_by_tests(&HashSet::new(), &HashSet::from(["result"]));
    let subject = builder.finish();
    let input = subject.input();
    assert_eq!(opcodes(input.blocks()), "makeymakey_whenMakeyKeyPressed control_if sensing_mousedown looks_show");
    assert_eq!(input.block(0).unwrap().shape(), Shape::Hat);
    assert_eq!(opcodes(input.blocks().filter(|block| block.times_run() == Some(1))), "looks_show");
    assert!(input.variables().next().unwrap().is_used_by_tests());
}
