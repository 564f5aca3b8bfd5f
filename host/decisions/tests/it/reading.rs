//! Reading specs and events, and the pages that describe them.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use greenflag_decisions::{Limits, Options, Spec, evaluate, read_events};
use greenflag_vm::{Action, Event, Key};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::{constant, document, parse, project};

fn docs(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(file)
}

#[test]
fn an_invalid_spec_says_where_and_what_to_do() {
    let says = json!({"says": "a"});
    let tests = [
        json!({"title": "slip", "critrion": constant(true)}),
        json!({"expect": says, "criterion": constant(true)}),
        json!({"expect": {"say": "a"}}),
        json!({"expect": {}}),
        json!({"expect": {"says": {"op": "read-said"}}}),
        json!({"expect": {"says": ["a"]}}),
        json!({"expect": {"says": {"within": 1}}}),
        json!({"expect": {"sprites": {"Big Cat": {"x": {"abov": 1}}}}}),
        json!({"expect": {"snapshots": {"strat": says}}, "snapshots": {"start": 0}}),
        json!({"expect": says, "snapshots": {"late": 31}, "frames": 30}),
        json!({"expect": says, "input": 1996}),
        json!({"expect": says, "input": [[1]]}),
        json!({"expect": says, "title": 21}),
        json!({"expect": says, "task_id": 0}),
        json!({"expect": says, "frames": -1}),
        json!({"expect": says, "limits": {"total_steps": 1}}),
        json!({"expect": says, "predefined_randoms": ["six"]}),
        json!({"expect": says, "events": [{"frame": 1, "key_down": "right"}]}),
        json!({"expect": says, "events": [{"frame": 0, "click": "Cat"}]}),
        json!({"expect": says, "events": [{"frame": 1}]}),
        json!({"expect": says, "hooks": {"after-all-tests": []}}),
        json!({"expect": says, "hooks": {"before_main": []}}),
        json!({"expect": says, "hooks": {"before-main": [[constant(true)]]}}),
        json!({"criterion": {"op": "all_of"}}),
        json!({"criterion": {"l": "a"}}),
        json!({"criterion": {"op": "==", "l": "a", "r": 42}}),
        json!({"criterion": {"op": "==", "l": "a", "r": -1}}),
        json!({"criterion": {"op": "regex", "p": "a", "sup": "b"}}),
        json!({"criterion": {"op": "negated", "c": {"op": "cmapitem", "m": "variable"}}}),
        json!({"criterion": {"op": "catch", "error": ""}}),
    ];
    let with_nodes = |nodes| {
        let mut spec = document(&json!([{"criterion": 1}]));
        spec["nodes"] = nodes;
        spec.to_string()
    };
    let files = [
        String::new(),
        "[".repeat(100_000),
        "[]".to_owned(),
        json!({"titel": "a"}).to_string(),
        json!({"title": "a", "tests": [{"expect": says}]}).to_string(),
        with_nodes(json!({"1": {"op": "negated", "c": 2}, "2": {"op": "negated", "c": 1}})),
        with_nodes(json!({"1": {"op": "negated", "c": 2}})),
        with_nodes(json!({"one": constant(true)})),
    ];
    let mut all = String::new();
    for file in tests.iter().map(|test| document(&json!([test])).to_string()).chain(files) {
        writeln!(all, "{}", Spec::parse(file.as_bytes(), &Limits::default()).unwrap_err()).unwrap();
    }
    insta::assert_snapshot!(all);
}

#[test]
fn a_typo_is_named_with_its_place() {
    let files: [&[u8]; 16] = [
        "/* one\n two */ {\"Größe\": “a”}".as_bytes(),
        "{\"title\": \"a”,\r\n\"categories\": []}".as_bytes(),
        "{\n\u{a0}\"title\": \"a\"}".as_bytes(),
        b"{'title': 'a'}",
        b"{title: 1}",
        br#"{"matches": "\d+"}"#,
        b"{\"a\": 1\n \"b\": 2}",
        br#"{"input": [007]}"#,
        br#"{"input": [1/2]}"#,
        br#"{"input": ["1, "1/2"]}"#,
        br#"{"input": [NaN]}"#,
        br#"{"input": [1,,]}"#,
        br#"{"input": [1]"#,
        b"```json\n{}\n```",
        b"{\n\"title\": \"Zo\xeb\"}",
        b"{\0}\0",
    ];
    let errors = files.map(|file| Spec::parse(file, &Limits::default()).unwrap_err().to_string());
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_spec_is_read_as_people_type_and_save_it() {
    let clean = r##"{"title": "a // b, ]", "categories": [{"title": "#é", "tests": [{"frames": 30,
        "random_generation": 7, "initial_sprites": {"Cat": {"x": -1.5, "visible": false}},
        "expect": {"says": {"above": 5}, "sprites": {"Cat": {"x": 10}}}}]}]}"##;
    let typed = r##"// Tests
        {"title": "a // b, ]", "categories": [{"title": "#é", "tests": [{"frames": "30", /* one second */
        "random_generation": "7", "initial_sprites": {"Cat": {"x": "-1.5", "visible": "false"}},
        "expect": {"says": {"above": "5"}, "sprites": {"Cat": {"x": "10"}}},}, // the last
        ]}]}"##;
    let read = |bytes: &[u8]| format!("{:?}", Spec::parse(bytes, &Limits::default()).unwrap());
    let windows = format!("\u{feff}{}", typed.replace('\n', "\r\n"));
    let utf_16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [typed.as_bytes(), windows.as_bytes(), &utf_16] {
        assert_eq!(read(file), read(clean.as_bytes()));
    }
}

#[test]
fn unknown_keys_are_ignored_with_a_warning() {
    let spec = parse(&document(
        &json!([{"inputs": [1], "uuid": null, "criterion": {"op": "==", "l": "", "r": "", "fexpp": ""}}]),
    ));
    let warnings: Vec<_> = spec.warnings.iter().map(ToString::to_string).collect();
    assert_eq!(
        warnings,
        [
            r#"categories[0].tests[0].inputs (in "All"): Unknown key "inputs". Did you mean "input"?"#,
            r#"categories[0].tests[0].criterion.fexpp (in "All"): Unknown key "fexpp". Did you mean "fexp"?"#,
        ]
    );
}

#[test]
fn a_key_written_twice_is_refused_with_its_line() {
    let file = r#"{"title": "T", "categories": [{"title": "All", "tests": [{"expect": {"says": "a",
        "says": "b"}}]}]}"#;
    let error = Spec::parse(file.as_bytes(), &Limits::default()).unwrap_err();
    assert!(error.message.starts_with(r#"The key "says" is written a second time at line 2 "#), "{error}");
    assert!(read_events(br#"[{"frame": 1, "click": "Cat", "frame": 2}]"#, &Limits::default()).is_err());
}

fn count_values(json: &Json) -> usize {
    let (items, entries) = (json.as_array().into_iter().flatten(), json.as_object().into_iter().flatten());
    1 + items.chain(entries.map(|(_, value)| value)).map(count_values).sum::<usize>()
}

#[test]
fn each_limit_admits_its_bound_and_refuses_more() {
    let mut spec = document(&json!([{"criterion": 1, "snapshots": {"a": 1}, "alternatives": [{"criterion": 1}]}]));
    spec["nodes"] = json!({"1": constant(true), "2": {"op": "set-flag", "k": ["a"], "v": ""}});
    spec["hooks"] = json!({"after-all-categories": [[1, 2]]});
    let (file, values) = (spec.to_string(), count_values(&spec));
    let exact = Limits {
        file_bytes: file.len(),
        json_values: values,
        nodes: 2,
        tests: 2,
        hooks: 1,
        snapshots: 1,
        flag_keys: 1,
        ..Limits::default()
    };
    assert!(Spec::parse(file.as_bytes(), &exact).is_ok());
    let tighter = [
        Limits { file_bytes: file.len() - 1, ..exact },
        Limits { json_values: values - 1, ..exact },
        Limits { nodes: 1, ..exact },
        Limits { tests: 1, ..exact },
        Limits { hooks: 0, ..exact },
        Limits { snapshots: 0, ..exact },
        Limits { flag_keys: 0, ..exact },
    ];
    for limits in tighter {
        assert!(Spec::parse(file.as_bytes(), &limits).unwrap_err().message.starts_with("There are more than"));
    }
}

#[test]
fn expectations_are_counted_over_all_tests() {
    let test = json!({"expect": {"says": {"above": 1, "below": 5}}});
    let file = document(&json!([test, test])).to_string();
    let error = |limits| Spec::parse(file.as_bytes(), &limits).err().map(|error| error.message);
    assert_eq!(error(Limits { nodes: 4, ..Limits::default() }), None);
    assert_eq!(error(Limits { nodes: 3, ..Limits::default() }).unwrap(), "There are more than 3 expectations.");
    assert!(error(Limits { document_bytes: 1_000, ..Limits::default() }).unwrap().starts_with("There are too many"));
}

#[test]
fn events_are_read_as_an_editor_saves_them() {
    let file =
        "\u{feff}[{\"frame\": 9, \"mouse\": {\"x\": 1, \"y\": -2.5}},\r\n {\"frame\": 1, \"key_down\": \"a\"}]\r\n";
    let expected = [
        Event { frame: 1, action: Action::KeyDown(Key::from_name("a").unwrap()) },
        Event { frame: 9, action: Action::Mouse { x: 1.0, y: -2.5, down: None } },
    ];
    assert_eq!(read_events(file.as_bytes(), &Limits::default()).unwrap(), expected);

    let accented = read_events(br#"[{"frame": "1", "key_up": "e\u0301"},]"#, &Limits::default()).unwrap();
    assert_eq!(accented, [Event { frame: 1, action: Action::KeyUp(Key::from_name("é").unwrap()) }]);
}

/// Run with `UPDATE_SCHEMA=1` to write the file.
#[test]
fn the_published_schema_is_the_generated_one() {
    let (path, schema) = (docs("spec.schema.json"), Spec::json_schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, format!("{schema:#}\n")).unwrap();
    }
    assert_eq!(serde_json::from_slice::<Json>(&std::fs::read(path).unwrap()).unwrap(), schema, "set UPDATE_SCHEMA=1");
}

#[test]
fn the_reference_names_every_op() {
    let reference = std::fs::read_to_string(docs("spec-reference.md")).unwrap();
    for node in Spec::json_schema()["definitions"]["Node"]["oneOf"].as_array().unwrap() {
        let op = node["properties"]["op"]["const"].as_str().unwrap();
        assert!(reference.contains(&format!("`{}`", op.trim_start_matches("read-"))), "{op}");
    }
}

pub(crate) fn json_examples(page: &str) -> Vec<Json> {
    let guide = std::fs::read_to_string(docs(page)).unwrap();
    guide
        .split("```json")
        .skip(1)
        .map(|rest| serde_json::from_str(rest.split("```").next().unwrap()).unwrap())
        .collect()
}

#[test]
fn the_guides_examples_are_valid() {
    let examples = json_examples("specs.md");
    assert_eq!(examples.len(), 4);
    assert!(examples.iter().all(|example| parse(example).warnings.is_empty()));
}

/// The value at a place that `choices` pick.
pub(crate) fn pick<'a>(json: &'a mut Json, choices: &[usize]) -> &'a mut Json {
    let length = json.as_array().map(Vec::len).or_else(|| json.as_object().map(serde_json::Map::len)).unwrap_or(0);
    let (Some((choice, rest)), 1..) = (choices.split_first(), length) else { return json };
    match json {
        Json::Array(items) => pick(&mut items[choice % length], rest),
        Json::Object(entries) => pick(entries.values_mut().nth(choice % length).unwrap(), rest),
        _ => unreachable!(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_scrambled_spec_is_refused_in_words_or_judged(
        [from, to] in [0..4_usize, 0..4_usize],
        [source, target] in [prop::collection::vec(0..60_usize, 4..10), prop::collection::vec(0..60_usize, 4..10)],
    ) {
        let mut examples = json_examples("specs.md");
        let part = pick(&mut examples[from], &source).clone();
        *pick(&mut examples[to], &target) = part;
        match Spec::parse(examples[to].to_string().as_bytes(), &Limits::default()) {
            Ok(spec) => {
                let report = evaluate(&spec, &project("say [1]"), &Options::default());
                prop_assert_eq!(report.tests().count(), spec.tests().count());
            }
            Err(error) => prop_assert!(error.message.ends_with('.'), "{}", error),
        }
    }
}
