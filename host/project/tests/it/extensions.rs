//! Blocks that are read and written but not run: those of extensions, and custom reporters.

use greenflag_project::{Block, Opcode, Shape};
use serde_json::{Value, json};

use crate::{last_opcode, load, parse, same, scripts, with_sprite};

#[test]
fn an_extensions_block_keeps_its_words_through_a_saved_project() {
    for script in [
        "speak [hello]\nset voice to (kitten v)\nset language to (Chinese \\(Mandarin\\) v)",
        "when video motion > (10)\nsay (video (motion v) on (stage v))",
        "when (space v) key pressed :: makeymakey\nsay (translate [hi] to (German v))",
        "when distance \\< (5)\nsay <button (1 v) pressed?>",
        "when distance (\\> v) (50)\nturn (motor A v) on",
        "when tilted (any v) :: boost\nsay (distance :: wedo)",
        "when face tilts [left v]\ngo to [nose v] :: faceSensing\ngo to (nose v) :: motion",
        "say <online?>",
    ] {
        assert_eq!(scripts(&load(parse(script).to_json()).unwrap()), [script]);
    }
}

#[test]
fn a_saved_project_lists_its_extensions_and_stores_their_menus_as_scratch_does() {
    let saved: Value =
        serde_json::from_str(&parse("set voice to (alto v)\nmotor (B v) set power (1) %\npen up\nspeak []").to_json())
            .unwrap();
    assert_eq!(saved["extensions"], json!(["text2speech", "ev3", "pen"]));
    let blocks = &saved["targets"][1]["blocks"];
    assert_eq!(blocks["b1"]["opcode"], "text2speech_menu_voices");
    assert_eq!(blocks["b1"]["fields"], json!({"voices": ["ALTO", null]}));
    assert_eq!(blocks["b3"]["fields"], json!({"motorPorts": ["1", null]}));
}

#[test]
fn a_block_may_also_be_written_by_its_opcode() {
    for (by_opcode, worded) in [
        (
            "(videoSensing_videoOn ATTRIBUTE: (motion v) SUBJECT: (Stage v) :: extension)",
            "(video (motion v) on (stage v))",
        ),
        ("ev3_whenButtonPressed PORT: (1 v) :: extension", "when button (2 v) pressed"),
        ("say (microbit_isButtonPressed BTN: [A v] :: extension)", "say <(A v) button pressed?>"),
        ("say (sensing_online :: extension)", "say <online?>"),
    ] {
        same(by_opcode, worded);
    }
}

#[test]
fn of_blocks_with_the_same_words_a_mark_picks_one_or_else_renderers_do() {
    for (text, opcode) in [
        ("when [space v] key pressed", Opcode::WhenKeyPressed),
        ("when [space v] key pressed::makeymakey", Opcode::MakeyWhenKeyPressed),
        ("when tilted [any v]", Opcode::MicroBitWhenTilted),
        ("when tilted [any v]::wedo2", Opcode::WeDoWhenTilted),
        ("when [shaken v]", Opcode::MicroBitWhenGesture),
        ("when [started falling v]", Opcode::GoDirectWhenGesture),
        ("when brightness < (50)", Opcode::Ev3WhenBrightness),
        ("say (distance)", Opcode::Ev3Distance),
        ("set light color to (1)", Opcode::WeDoSetLight),
        ("go to [nose v]", Opcode::GoToFacePart),
    ] {
        assert_eq!(last_opcode(text), opcode, "{text}");
    }
}

#[test]
fn a_projects_own_names_go_before_an_extensions_words() {
    for (text, opcode) in [
        ("define speak (x)\nspeak [a]", Opcode::Call),
        ("define speak (x)\nspeak [a] :: looks", Opcode::Call),
        ("define speak (x)\nspeak [a] :: tts", Opcode::Speak),
        ("set [language v] to [a]\nsay (language)", Opcode::Variable),
        ("set [language v] to [a]\nsay (language :: translate)", Opcode::ViewerLanguage),
        ("define push (force)\nsay (force)", Opcode::Parameter),
        ("define check <online?>\nsay <online?>", Opcode::BooleanParameter),
        ("go to [nose v]\n//Sprite: nose\n//Sprite: Sprite1\ngo to (nose v)", Opcode::GoTo),
    ] {
        assert_eq!(last_opcode(text), opcode, "{text}");
        assert_eq!(last_opcode(&parse(text).to_text()), opcode, "{text}, printed");
    }
}

#[test]
fn a_custom_reporter_survives_text() {
    let call = |signature, ids, returns| json!({"proccode": signature, "argumentids": ids, "return": returns});
    let odd = call("odd %s", r#"["n"]"#, "2");
    let blocks = json!({
        "a": {"opcode": "procedures_return", "inputs": {"VALUE": [3, "b", [10, ""]]}, "topLevel": true},
        "b": {"opcode": "procedures_call", "inputs": {"n": [3, "c", [10, ""]]}, "mutation": odd},
        "c": {"opcode": "procedures_call", "mutation": call("next", "[]", "1")},
    });
    let text = load(with_sprite(json!({"blocks": blocks}))).unwrap().to_text();
    assert!(text.ends_with("VALUE: <odd (next :: custom call) :: custom call> :: extension\n"), "{text}");
    let reloaded = load(parse(&text).to_json()).unwrap();
    assert_eq!(
        reloaded.blocks().map(Block::shape).collect::<Vec<_>>(),
        [Shape::Stack, Shape::Boolean, Shape::Reporter]
    );
    assert!(reloaded.blocks().all(|block| block.is_custom_reporter() && !block.is_supported()));
    assert_eq!(reloaded.to_text(), text);
}
