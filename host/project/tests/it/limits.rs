//! Each bound, from both sides.

use greenflag_project::{Limits, LoadError, Project, Quantity};
use serde_json::{Map, Value, json};

use crate::{load, parse, with_sprite, zipped};

/// `bytes` needs exactly `needed` of what `set` bounds.
#[track_caller]
fn check(bytes: impl Into<Vec<u8>>, needed: usize, set: fn(&mut Limits, usize)) {
    let bytes = bytes.into();
    let load = |limit| {
        let mut limits = Limits::default();
        set(&mut limits, limit);
        Project::load(bytes.clone(), &limits).map(drop)
    };
    assert_eq!(load(needed), Ok(()));
    assert!(matches!(load(needed - 1), Err(LoadError::TooBig { limit, .. }) if limit == needed - 1));
}

#[track_caller]
fn check_text_and_json(text: &str, needed: usize, set: fn(&mut Limits, usize)) {
    check(text, needed, set);
    check(parse(text).to_json(), needed, set);
}

#[test]
fn bytes() {
    let json = with_sprite(json!({}));
    let sb3 = zipped(&[("project.json", json.as_bytes())]);
    check(sb3.clone(), sb3.len(), |limits, most| limits.file_bytes = most);
    check(sb3, json.len(), |limits, most| limits.unpacked_bytes = most);
    check(json.clone(), json.len(), |limits, most| limits.unpacked_bytes = most);
    check("show", 4, |limits, most| limits.unpacked_bytes = most);
}

#[test]
fn a_stated_size_is_not_believed() {
    let mut sb3 = zipped(&[("project.json", &vec![b' '; 100_000])]);
    let directory = sb3.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    for size in [22, directory + 24] {
        sb3[size..size + 4].copy_from_slice(&10_u32.to_le_bytes());
    }
    let error = Project::load(sb3, &Limits { unpacked_bytes: 1000, ..Limits::default() }).unwrap_err();
    assert_eq!(error, LoadError::TooBig { what: Quantity::UnpackedBytes, limit: 1000 });
}

#[test]
fn a_picture_is_unpacked_only_as_far_as_it_is_wanted() {
    let sb3 = zipped(&[("project.json", with_sprite(json!({})).as_bytes()), ("a", &[0; 500])]);
    let project = Project::load(sb3, &Limits::default()).unwrap();
    assert_eq!([499, 501].map(|most| project.assets().read("a", most).len()), [499, 500]);
}

#[test]
fn entries() {
    let sb3 = zipped(&[("project.json", with_sprite(json!({})).as_bytes()), ("a", b""), ("b", b"")]);
    check(sb3, 3, |limits, most| limits.entries = most);
}

#[test]
fn values() {
    check(with_sprite(json!({})), 7, |limits, most| limits.json_values = most);
    check("//List: a = [1] [2]\nsay [hi]", 6, |limits, most| limits.text_items = most);
}

#[test]
fn targets() {
    check_text_and_json("//Sprite: A\n//Sprite: B", 3, |limits, most| limits.targets = most);
}

#[test]
fn blocks() {
    check_text_and_json("set [n v] to ((n) + (1))\nshow\n\n(n)", 5, |limits, most| limits.blocks = most);
}

#[test]
fn slots() {
    check_text_and_json("set [n v] to ((1) + (2))", 4, |limits, most| limits.slots = most);
}

#[test]
fn a_call_counts_the_parameters_that_it_leaves_out() {
    let mutation = |ids: usize| json!({"proccode": "f", "argumentids": json!(vec![1; ids]).to_string()});
    let blocks = json!({
        "define": {"opcode": "procedures_definition", "inputs": {"custom_block": [1, "prototype"]}},
        "prototype": {"opcode": "procedures_prototype", "shadow": true, "mutation": mutation(99)},
        "call": {"opcode": "procedures_call", "mutation": mutation(0)},
    });
    check(with_sprite(json!({"blocks": blocks})), 200, |limits, most| limits.slots = most);
    let blocks = json!({"call": {"opcode": "procedures_call", "mutation": mutation(99)}});
    check(with_sprite(json!({"blocks": blocks})), 99, |limits, most| limits.slots = most);
}

#[test]
fn names() {
    let with_a_backdrop_and_a_costume = 2 + 2;
    let text = "set [n v] to (1)\nadd [a] to [l v]";
    check_text_and_json(text, with_a_backdrop_and_a_costume, |limits, most| limits.names = most);
    for text in ["//Sprite: NAME", "//Costume: NAME", "//Variable: NAME", "define NAME"] {
        check_text_and_json(&text.replace("NAME", &"x".repeat(50)), 50, |limits, most| limits.name_bytes = most);
    }
}

#[test]
fn variables_count_even_if_they_are_not_declared() {
    let blocks: Map<_, _> = (0..9).map(|n| (n.to_string(), json!([12, n, n]))).collect();
    check(with_sprite(json!({"blocks": blocks})), 9, |limits, most| limits.names = most);
}

#[test]
fn saved_items() {
    check_text_and_json("//List: a = [1] [2]\n//List: b = [3]", 3, |limits, most| limits.saved_items = most);
}

#[test]
fn pictures_blocks_and_values_share_one_allowance_and_sounds_take_none() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..6000).map(|_| rng.u8(..)).collect();
    let fits = |text: &str, file: &str| {
        let sb3 = zipped(&[("project.json", parse(text).to_json().as_bytes()), (file, &noise)]);
        Project::load(sb3, &Limits { held_bytes: 10_000, ..Limits::default() }).is_ok()
    };
    assert!(fits("show", "a.png"));
    for text in
        ["show\n".repeat(60), format!("say [{}]", "x".repeat(3000)), format!("//List: l = {}", "(1)".repeat(250))]
    {
        assert!(fits(&text, "a.wav") && !fits(&text, "a.png"), "{text}");
    }
}

#[test]
fn a_block_counts_the_name_that_its_id_leads_to() {
    let blocks: Map<_, _> = (0..20).map(|n| (n.to_string(), json!([12, "", "id"]))).collect();
    let json = with_sprite(json!({"blocks": blocks, "variables": {"id": ["x".repeat(1000), 0]}}));
    assert!(Project::load(json.into(), &Limits { held_bytes: 20_000, ..Limits::default() }).is_err());
}

#[test]
fn bytes_that_are_not_text_count_as_what_they_decode_to() {
    check([&b"// "[..], &[0xFF; 10]].concat(), 33, |limits, most| limits.unpacked_bytes = most);
}

#[test]
fn nesting() {
    check_text_and_json("forever\nforever\nsay (round (round (1)))\nend\nend", 4, |limits, most| limits.nesting = most);
}

#[test]
fn the_deepest_project_prints_and_saves_on_an_ordinary_stack() {
    let depth = Limits::default().nesting;
    let loops = format!("{}show\n{}", "forever\n".repeat(depth), "end\n".repeat(depth));
    let reporters = format!("say {}(1){}", "(round ".repeat(depth), ")".repeat(depth));
    let round_trips = move || {
        for text in [loops, reporters] {
            let project = parse(&text);
            assert_eq!(load(project.to_json()).unwrap().to_text(), parse(&project.to_text()).to_text());
        }
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(round_trips).unwrap().join().unwrap();
}

#[test]
fn endless_nesting_is_refused_before_it_fills_the_stack() {
    let refusals = || {
        for piece in ["(", "<", "forever\n", "say (round "] {
            let error = load(piece.repeat(100_000)).unwrap_err();
            assert_eq!(error, LoadError::TooBig { what: Quantity::Nesting, limit: 500 });
        }
        assert!(matches!(load(format!("{{\"targets\":{}", "[".repeat(100_000))), Err(LoadError::DamagedJson(_))));
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(refusals).unwrap().join().unwrap();
}

#[test]
fn shared_blocks_count_each_time() {
    let doubling = |level: usize| {
        let below = json!([2, format!("b{}", level + 1)]);
        (format!("b{level}"), json!({"opcode": "operator_and", "inputs": {"OPERAND1": below, "OPERAND2": below}}))
    };
    let blocks: Map<String, Value> = (0..60).map(doubling).collect();
    let project = with_sprite(json!({"blocks": blocks})).into_bytes();
    for limits in [Limits { blocks: 1000, ..Limits::default() }, Limits { unpacked_bytes: 50_000, ..Limits::default() }]
    {
        assert!(matches!(Project::load(project.clone(), &limits), Err(LoadError::TooBig { .. })));
    }
}

#[test]
fn a_long_signature_counts_at_each_call() {
    let text = format!("define a{}\n{}", "?".repeat(99), "a\n".repeat(10));
    check(text, 1000, |limits, most| limits.unpacked_bytes = most);
}
