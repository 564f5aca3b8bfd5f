//! Saving as `.sb3` and `project.json`.

use std::io::{Cursor, Read};

use greenflag_project::{Limits, Package, Shrinking};
use serde_json::{Value, json};

use crate::{load, parse, scripts, zipped};

fn open(bytes: impl Into<Vec<u8>>) -> Package {
    Package::open(bytes.into(), &Limits::default()).unwrap()
}

fn unzipped(sb3: &[u8], file: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    zip::ZipArchive::new(Cursor::new(sb3)).unwrap().by_name(file).ok()?.read_to_end(&mut bytes).unwrap();
    Some(bytes)
}

fn saved(text: &str) -> Value {
    serde_json::from_str(&parse(text).to_json()).unwrap()
}

fn saved_blocks(text: &str) -> Vec<Value> {
    let table = saved(text)["targets"][1]["blocks"].take();
    (0..table.as_object().unwrap().len()).map(|number| table[format!("b{number}")].clone()).collect()
}

#[test]
fn json_passes_through_an_sb3_byte_for_byte() {
    let json = r#"{ "targets": [{"isStage": true, "name": "Stage", "odd": [1.50, "\ud83d"]}], "extra": null }"#;
    assert_eq!(open(open(json).to_sb3().unwrap()).json(), json);
}

#[test]
fn an_sb3_has_every_file_that_it_names_even_by_way_of_json() {
    let package = open("//Sound: Meow = (0.5)\nshow");
    let sb3 = open(package.json()).to_sb3().unwrap();
    assert_eq!(sb3, package.to_sb3().unwrap());
    let json: Value = serde_json::from_str(package.json()).unwrap();
    let file = |asset: &Value| unzipped(&sb3, asset["md5ext"].as_str().unwrap()).unwrap();
    assert!(file(&json["targets"][0]["costumes"][0]).starts_with(b"<svg"));
    assert_eq!(file(&json["targets"][1]["costumes"][0]), greenflag_project::DEFAULT_SPRITE_SVG.as_bytes());
    assert_eq!(file(&json["targets"][1]["sounds"][0]).len(), 44 + 4000);
}

#[test]
fn extensions_and_monitors_are_listed() {
    let json = saved("//Variable: n :: shown\n//Variable: hidden\npen down");
    assert_eq!(json["extensions"], json!(["pen"]));
    let [monitor] = &json["monitors"].as_array().unwrap()[..] else { panic!("one monitor") };
    assert_eq!((&monitor["params"], &monitor["spriteName"]), (&json!({"VARIABLE": "n"}), &json!("Sprite1")));
}

#[test]
fn a_cloud_variable_is_saved_as_one() {
    let variables = saved("set [☁ best v] to (1)\nset [mine v] to (1)")["targets"][0]["variables"].take();
    assert_eq!(variables, json!({"variable-0-0": ["☁ best", 0, true], "variable-0-1": ["mine", 0]}));
}

#[test]
fn a_reporter_covers_the_slots_own_shadow() {
    let blocks = saved_blocks("go to (answer)\nmove (answer) steps\nwait until <mouse down?>");
    assert_eq!(blocks[0]["inputs"], json!({"TO": [3, "b1", "b2"]}));
    assert_eq!((&blocks[2]["opcode"], &blocks[2]["shadow"]), (&json!("motion_goto_menu"), &json!(true)));
    assert_eq!(blocks[3]["inputs"], json!({"STEPS": [3, "b4", [4, ""]]}));
    assert_eq!(blocks[5]["inputs"], json!({"CONDITION": [2, "b6"]}));
}

#[test]
fn each_script_starts_below_the_one_before() {
    let blocks = saved_blocks("when stage clicked\nforever\nshow\nhide\nend\n\nshow");
    let tops: Vec<_> = blocks.iter().filter_map(|block| block["y"].as_u64()).collect();
    // The editor draws a row 48 units tall, and the foot of a C-block 32.
    assert!(tops.len() == 2 && tops[1] - tops[0] > 4 * 48 + 32, "{tops:?}");
}

#[test]
fn a_cap_with_blocks_below_is_saved_in_a_form_that_the_editor_can_join() {
    let reloaded = load(parse("delete this clone :: stack\nshow").to_json()).unwrap();
    assert_eq!(scripts(&reloaded), ["if <not <>> then\n  delete this clone\nend\nshow"]);
}

#[test]
fn values_in_place_of_conditions_are_counted() {
    let package = open("define a (n) <ok>\na (answer) (answer)\nwait until <[yes] or <(item (1) of [l v]) and <>>>");
    assert_eq!(package.misfit_conditions(), 2);
}

/// Sprites `A` and `B` with pictures of 3,000 and 2,000 bytes, and a sound.
fn with_assets(text: &str) -> Package {
    let mut json = saved(text);
    for (index, id) in [(1, "a"), (2, "b")] {
        json["targets"][index]["costumes"] = json!([{"name": id, "assetId": id, "dataFormat": "png"}]);
    }
    json["targets"][1]["sounds"] = json!([{"name": "s", "md5ext": "s.wav", "sampleCount": 24_000, "rate": 48_000}]);
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..5000).map(|_| rng.u8(..)).collect();
    let json = json.to_string();
    open(zipped(&[
        ("project.json", json.as_bytes()),
        ("a.png", &noise[..3000]),
        ("b.png", &noise[3000..]),
        ("s.wav", &noise),
    ]))
}

#[test]
fn shrinking_drops_sounds_then_only_the_pictures_that_it_must_and_may() {
    for (script, goal, kept) in [
        ("show", 100_000, [true, true]),
        ("show", 4_500, [false, true]),
        ("show", 0, [false, false]),
        ("move (1) steps", 0, [true, false]),
        ("say <touching (B v)?>", 0, [true, true]),
        ("when this sprite clicked", 0, [true, true]),
        ("//State: draggable = <true>", 0, [true, true]),
    ] {
        let mut package = with_assets(&format!("//Sprite: A\n{script}\n//Sprite: B"));
        let before = package.project().to_text();
        let pictures = kept.iter().filter(|kept| !**kept).count();
        assert_eq!(package.shrink(goal).unwrap(), Shrinking { sounds: 1, pictures }, "{script}");
        let sb3 = package.to_sb3().unwrap();
        let project = load(sb3.clone()).unwrap();
        assert_eq!(["a.png", "b.png"].map(|file| !project.assets().read(file, 1).is_empty()), kept, "{script}");
        assert_eq!((unzipped(&sb3, "s.wav"), project.to_text()), (None, before));
    }
}

#[test]
fn short_ids_keep_links_comments_and_the_order_of_scripts() {
    let blocks = json!({
        "a long id": {"opcode": "looks_say", "inputs": {"MESSAGE": [3, "b0", [10, "b0"]]}, "next": "b1", "topLevel": true},
        "b0": {"opcode": "sensing_answer", "parent": "a long id"},
        "7": {"opcode": "looks_show", "topLevel": true},
    });
    let mut package = open(crate::with_sprite(json!({"blocks": blocks, "comments": {"c": {"blockId": "a long id"}}})));
    package.shorten_ids().unwrap();
    assert!(!package.json().contains("a long id") && package.json().contains(r#""blockId":"b0""#));
    assert_eq!(load(package.json()).unwrap().targets(), package.project().targets());
}

#[test]
fn countless_sounds_share_a_bounded_amount_of_silence() {
    let sounds: Vec<_> = (0..100).map(|n| format!("//Sound: s{n} = (59.{n:03})")).collect();
    let package = open(sounds.join("\n"));
    let json: Value = serde_json::from_str(package.json()).unwrap();
    let sounds = json["targets"][1]["sounds"].as_array().unwrap();
    assert_ne!(sounds[0]["md5ext"], sounds[1]["md5ext"]);
    assert_eq!(sounds[98]["md5ext"], sounds[99]["md5ext"]);
    assert_eq!(sounds[99]["sampleCount"], 59_099 * 8);
}

#[test]
fn an_sb3_keeps_its_sounds_when_it_is_saved_again() {
    let saved = with_assets("//Sprite: A\n//Sprite: B").to_sb3().unwrap();
    assert_eq!(unzipped(&saved, "s.wav").unwrap().len(), 5000);
}
