//! The quirks of `project.json`.

use greenflag_project::{BlockKind, Input, JsonDamage, LoadError, Loss, Project, Scalar, utf16};
use serde_json::{Value, json};

use crate::{load, parse, scripts, with_sprite};

fn with_blocks(blocks: Value) -> Project {
    load(with_sprite(Value::from_iter([("blocks", blocks)]))).unwrap()
}

fn say(text: &str) -> Value {
    json!({"opcode": "looks_say", "inputs": {"MESSAGE": [1, [10, text]]}, "topLevel": true})
}

#[test]
fn scripts_with_numeric_ids_come_first() {
    let project = with_blocks(json!({"b": say("b"), "10": say("ten"), "02": say("padded"), "9": say("nine")}));
    assert_eq!(scripts(&project), ["say [nine]", "say [ten]", "say [b]", "say [padded]"]);
}

#[test]
fn a_repeated_key_has_its_first_place_and_its_last_value() {
    let text = with_sprite(json!({"blocks": {"a": say("old"), "b": say("b"), "again": say("new")}}));
    assert_eq!(scripts(&load(text.replace("again", "a")).unwrap()), ["say [new]", "say [b]"]);
}

#[test]
fn saved_values_keep_their_types() {
    let sprite = json!({
        "variables": {"a": ["a", 1.5], "b": ["b", "1.5"], "c": ["c", true], "d": ["☁ d", 2, true], "e": [7, null]},
        "lists": {"l": ["l", [1, "1", false]]},
    });
    let expected = "//Sprite: Cat\n//Variable: a = (1.5)\n//Variable: b = [1.5]\n//Variable: c = <true>\n\
                    //Variable: ☁ d = (2)\n//Variable: 7 = (0)\n//List: l = (1) [1] <false>\n";
    assert_eq!(load(with_sprite(sprite)).unwrap().to_text(), expected);
}

#[test]
fn backspaces_go_and_lone_surrogates_stay() {
    let text = with_sprite(json!({"variables": {"v": ["v", "HERE"]}})).replace("HERE", r"a\b\u0000\ud83d");
    let project = load(text).unwrap();
    for project in [&project, &load(project.to_json()).unwrap(), &parse(&project.to_text())] {
        let value = project.sprites()[0].variables[0].value.to_string();
        assert_eq!(utf16(&value).collect::<Vec<_>>(), [97, 0, 0xD83D]);
    }
}

#[test]
fn the_stage_comes_first_and_the_saved_costume_is_clamped() {
    let cat = json!({"name": "Cat", "currentCostume": 7, "costumes": [{"name": "a"}, {"name": "b"}]});
    let project = load(json!({"targets": [cat, {"isStage": true, "name": "Stage"}]}).to_string()).unwrap();
    assert_eq!((project.stage().name.as_str(), project.stage().costumes.len()), ("Stage", 1));
    assert_eq!(project.sprites()[0].costume, 1);
}

#[test]
fn inputs_may_be_absent_empty_covered_or_spelled_out() {
    let project = with_blocks(json!({
        "a": {"opcode": "motion_gotoxy", "inputs": {"X": [1, null]}, "next": "b", "topLevel": true},
        "b": {"opcode": "motion_gotoxy", "inputs": {"X": [3, [12, "n", "id"], [4, "5"]], "Y": [1, "y"]}, "next": "c"},
        "y": {"opcode": "math_number", "fields": {"NUM": [7]}, "shadow": true},
        "c": {"opcode": "motion_goto", "inputs": {"TO": [1, "to"]}},
        "to": {"opcode": "motion_goto_menu", "fields": {"TO": ["_mouse_", null]}, "shadow": true},
        "stray": {"opcode": "motion_goto_menu", "fields": {"TO": ["_mouse_"]}, "shadow": true, "topLevel": true},
        "loose": [13, "items", "id", 10, 20],
    }));
    assert_eq!(
        scripts(&project),
        ["go to x: () y: ()\ngo to x: (n) y: (7)\ngo to (mouse-pointer v)", "(items :: list)"]
    );
    assert_eq!(project.sprites()[0].scripts[0].blocks[1].input("Y"), Some(&Input::Literal(Scalar::Number(7.0))));
}

#[test]
fn an_id_that_leads_nowhere_ends_the_script() {
    let project = with_blocks(json!({"a": {"opcode": "looks_show", "next": "gone", "topLevel": true}}));
    assert_eq!(project.blocks().last().unwrap().kind, BlockKind::Missing);
    let (text, losses) = project.to_text_with_losses();
    assert_eq!(text, "//Sprite: Cat\n\nshow\nstop [this script v]\n");
    assert_eq!(losses, [Loss::DamagedBlocks("Cat".to_owned())]);
}

#[test]
fn what_text_cannot_say_is_listed() {
    let project = with_blocks(json!({
        "a": {"opcode": "looks_say", "next": "b", "topLevel": true},
        "b": {"opcode": "looks_say", "inputs": {"MESSAGE": [3, [12, "n", "gone"], [10, ""]]}, "next": "c"},
        "c": {"opcode": "event_broadcast", "inputs": {"BROADCAST_INPUT": [1, [11, "go", "gone too"]]}},
    }));
    let expected = [Loss::AbsentValues("Cat".into()), Loss::Undeclared("go".into()), Loss::Undeclared("n".into())];
    assert_eq!(project.to_text_with_losses().1, expected);
    for (opcode, mode, is_lost) in
        [("data_variable", "default", false), ("data_variable", "slider", true), ("sensing_timer", "default", true)]
    {
        let monitor = json!({"opcode": opcode, "mode": mode, "visible": true});
        let json = json!({"targets": [{"isStage": true, "name": "Stage"}], "monitors": [monitor]});
        assert_eq!(
            load(json.to_string()).unwrap().to_text_with_losses().1 == [Loss::Monitors],
            is_lost,
            "{opcode} {mode}"
        );
    }
}

fn custom_block(warp: &Value, defaults: &str) -> Value {
    json!({
        "define": {"opcode": "procedures_definition", "inputs": {"custom_block": [1, "p"]}, "topLevel": true},
        "p": {"opcode": "procedures_prototype", "shadow": true, "mutation": {
            "proccode": "hop %n high %b", "argumentids": r#"["x","y"]"#, "argumentnames": r#"["n","fast"]"#,
            "argumentdefaults": defaults, "warp": warp,
        }},
        "call": {"opcode": "procedures_call", "topLevel": true,
            "mutation": {"proccode": "hop %n high %b", "argumentids": r#"["x","y"]"#}},
    })
}

#[test]
fn warp_comes_as_a_boolean_or_a_text() {
    for (warp, expected) in
        [(json!(true), true), (json!("true"), true), (json!("false"), false), (json!("null"), false)]
    {
        let project = with_blocks(custom_block(&warp, "[]"));
        assert_eq!(project.sprites()[0].scripts[0].definition().unwrap().warp, expected, "{warp}");
    }
}

#[test]
fn text_writes_unusual_defaults_into_the_calls() {
    let text = |defaults| with_blocks(custom_block(&json!(false), defaults)).to_text();
    assert_eq!(text(r#"["","false"]"#), "//Sprite: Cat\n\ndefine hop (n) high <fast>\n\nhop [] high <>\n");
    assert!(text("[1,false]").ends_with("hop (\\1) high (\\false)\n"));
}

#[test]
fn unknown_blocks_load_and_survive_as_text() {
    let project = with_blocks(json!({
        "a": {"opcode": "video_spin", "inputs": {"N": [1, [4, "3"]], "SUBSTACK": [2, "b"]}, "topLevel": true},
        "b": {"opcode": "looks_say", "inputs": {"MESSAGE": [3, "c", [10, ""]]}},
        "c": {"opcode": "video_on", "fields": {"WHAT": ["motion"]}},
    }));
    let script = "video_spin N: (3) {\n  say (video_on WHAT: [motion v] :: extension)\n} :: extension";
    assert_eq!(scripts(&project), [script]);
    assert_eq!(parse(script).opcode_counts(), project.opcode_counts());
}

#[test]
fn blocks_in_a_circle_are_refused() {
    let by_next = json!({"a": {"opcode": "looks_show", "next": "a", "topLevel": true}});
    let by_input = json!({"a": {"opcode": "operator_not", "inputs": {"OPERAND": [2, "a"]}, "topLevel": true}});
    for blocks in [by_next, by_input] {
        let error = load(with_sprite(json!({"blocks": blocks}))).unwrap_err();
        assert_eq!(error, LoadError::Cycle { target: "Cat".to_owned() });
    }
}

#[test]
fn damage_is_named() {
    let truncated = load(r#"{"targets": ["#).unwrap_err();
    assert!(matches!(truncated, LoadError::DamagedJson(JsonDamage::Syntax(cause)) if cause.contains("EOF")));
    for (text, damage) in [
        (r#"{"targets": 3}"#, JsonDamage::NoTargets),
        (r#"{"targets": [{"name": "Cat"}]}"#, JsonDamage::NoStage),
        (r#"{"targets": [4]}"#, JsonDamage::UnnamedSprite),
    ] {
        assert_eq!(load(text).unwrap_err(), LoadError::DamagedJson(damage));
    }
}

#[test]
fn text_follows_ids_and_tells_namesakes_apart() {
    let read = |name, id| json!([12, name, id, 0, 0]);
    let stage = json!({"isStage": true, "name": "Stage", "variables": {"global": ["n", 1]}});
    let cat = json!({"name": "Cat", "variables": {"local": ["n", 2]}, "blocks": {
        "a": read("n", "global"), "b": read("stale", "local"), "c": read("n", "unknown"), "d": read("new", "none"),
    }});
    let (text, losses) = load(json!({"targets": [stage, cat]}).to_string()).unwrap().to_text_with_losses();
    assert_eq!(scripts(&parse(&text)), ["(n)", "(n 2)", "(n 2)", "(new)"]);
    assert_eq!(
        losses,
        [Loss::Renamed { from: "n".to_owned(), to: "n 2".to_owned() }, Loss::Undeclared("new".to_owned())]
    );
}

#[test]
fn text_tells_custom_blocks_apart_that_differ_only_in_their_slots() {
    let text = parse("define a (x)\n\ndefine a <x>\n\na (1)\na <>").to_text();
    assert_eq!(scripts(&parse(&text)), ["define a (x)", "define a <x> 2", "a (1)\na <> 2"]);
}

#[test]
fn a_definition_that_lacks_its_parameters_prints_as_it_reads_back() {
    let mutation = json!({"proccode": "jump %s"});
    let blocks = json!({
        "define": {"opcode": "procedures_definition", "topLevel": true, "next": "call", "inputs": {"custom_block": [1, "p"]}},
        "p": {"opcode": "procedures_prototype", "shadow": true, "mutation": mutation},
        "call": {"opcode": "procedures_call", "mutation": mutation},
    });
    let text = load(with_sprite(json!({"blocks": blocks}))).unwrap().to_text();
    assert_eq!(Project::from_text(&text).unwrap().to_text(), text);
}

#[test]
fn a_variable_in_a_mouth_is_left_out_of_the_text() {
    let forever = json!({"opcode": "control_forever", "topLevel": true, "inputs": {"SUBSTACK": [2, [12, "n", "id"]]}});
    let (text, losses) = with_blocks(json!({"a": forever})).to_text_with_losses();
    assert_eq!(scripts(&parse(&text)), ["forever\nend"]);
    assert!(matches!(losses[..], [Loss::DamagedBlocks(_)]), "{losses:?}");
}
