//! Canonical data in, an exercise's files out.

use greenflag_exercism::{DataError, Limits, Scaffold, ScaffoldError, Suite};
use greenflag_project::Project;
use serde_json::{Value, json};

/// A case whose UUID is its description.
fn case(name: &str, input: Value, expected: Value) -> Value {
    Value::from_iter([
        ("uuid", json!(name)),
        ("description", json!(name)),
        ("property", json!("solve")),
        ("input", input),
        ("expected", expected),
    ])
}

fn plain(name: &str) -> Value {
    case(name, json!({}), json!(1))
}

fn with(mut case: Value, key: &str, value: Value) -> Value {
    case[key] = value;
    case
}

fn suite(cases: &[Value], tests_toml: Option<&str>) -> Result<Suite, DataError> {
    Suite::new(&json!({"cases": cases}).to_string(), tests_toml, &Limits::default())
}

fn file(scaffold: Scaffold<'_>, suite: &Suite, path: &str) -> String {
    Scaffold { suite: Some(suite), ..scaffold }
        .files("demo")
        .unwrap()
        .into_iter()
        .find(|file| file.path == path)
        .unwrap()
        .text
}

/// One key of every test in the spec.
fn column(cases: &[Value], tests_toml: Option<&str>, key: &str) -> Value {
    let spec = file(Scaffold::default(), &suite(cases, tests_toml).unwrap(), "spec.json");
    let spec: Value = serde_json::from_str(&spec).unwrap();
    spec["categories"][0]["tests"].as_array().unwrap().iter().map(|test| test[key].clone()).collect()
}

#[test]
fn titles_join_the_groups() {
    let group = json!({"description": "outer", "cases": [{"description": "inner", "cases": [plain("a")]}, plain("b")]});
    assert_eq!(column(&[group, plain("c")], None, "title"), json!(["outer > inner > a", "outer > b", "c"]));
}

#[test]
fn single_inputs_are_answers_in_order_of_first_appearance() {
    let cases = [
        case("a", json!({"name": null, "at": {"y": 2.0, "x": -0.5}}), json!(1)),
        case("b", json!({"loud": true, "at": {"x": 1, "y": 1e3}, "name": "007"}), json!(1)),
    ];
    assert_eq!(column(&cases, None, "input"), json!([["", "2", "-0.5", ""], ["007", "1000", "1", "true"]]));
}

#[test]
fn arrays_are_lists_that_start_empty_where_a_case_lacks_them() {
    let cases = [
        case("a", json!({"rows": null}), json!(1)),
        case("b", json!({"rows": [[1, 2], {"w": 5, "v": "x"}, "two words", null, []]}), json!(1)),
        case("c", json!({}), json!(1)),
    ];
    let lists = json!([{"rows": []}, {"rows": ["1 2", "5 x", "two words", "", ""]}, {"rows": []}]);
    assert_eq!(column(&cases, None, "initial_lists"), lists);
    assert_eq!(column(&cases, None, "input"), json!([null, null, null]));
}

#[test]
fn records_with_the_same_fields_have_them_in_one_order() {
    let cases = [
        case("a", json!({"items": [{"weight": 1, "value": 2}, {"value": 4, "weight": 3}]}), json!(1)),
        case("b", json!({"items": [{"value": 6, "weight": 5}]}), json!(1)),
    ];
    assert_eq!(column(&cases, None, "initial_lists"), json!([{"items": ["1 2", "3 4"]}, {"items": ["5 6"]}]));
}

#[test]
fn a_second_property_is_named_even_if_its_cases_are_left_out() {
    let cases = [case("a", json!({"n": 3}), json!(1)), with(plain("b"), "property", json!("total"))];
    assert_eq!(column(&cases, None, "input"), json!([["solve", "3"], ["total"]]));
    assert_eq!(column(&cases, Some("[b]\ninclude = false"), "input"), json!([["solve", "3"]]));
}

#[test]
fn each_kind_of_result_has_its_expectation() {
    let fields = json!({"at": {"x": 1}, "best": null, "pairs": [[1, 9], [3, 3]], "rest": []});
    for (expected, expect) in [
        (json!(false), json!({"says": "false"})),
        (json!(4.0), json!({"says": "4"})),
        (json!(31.69), json!({"says": 31.69})),
        (json!(null), json!({"says": "none"})),
        (json!({"error": "why"}), json!({"error": true})),
        (json!([[1, 2], null]), json!({"lists": {"result": ["1 2", "none"]}, "error": false})),
        (
            fields,
            json!({"lists_in_any_order": {"result": ["at.x: 1", "best: none", "pairs: 1 9, 3 3", "rest:"]}, "error": false}),
        ),
    ] {
        assert_eq!(column(&[case("a", json!({}), expected)], None, "expect"), json!([expect]));
    }
}

#[test]
fn cases_that_do_not_suit_scratch_are_left_out() {
    let cases = [
        plain("old"),
        with(plain("new"), "reimplements", json!("old")),
        with(plain("unicode"), "scenarios", json!(["unicode"])),
        with(plain("floats"), "scenarios", json!(["floating-point"])),
        case("exact", json!({"n": [-(1_i64 << 53)]}), json!(1)),
        case("inexact", json!({"n": [-(1_i64 << 53) - 1]}), json!(1)),
        case("vast", json!({}), json!(1e30)),
        case("full bubble", json!({}), json!("x".repeat(330))),
        case("overfull bubble", json!({}), json!("x".repeat(331))),
        case("three decimals", json!({}), json!(0.125)),
    ];
    assert_eq!(column(&cases, None, "title"), json!(["new", "floats", "exact", "full bubble"]));
    assert_eq!(suite(&cases, None).unwrap().left_out().len(), 6);
}

#[test]
fn tests_toml_decides_on_the_cases_that_it_lists() {
    let cases = [
        plain("old"),
        with(plain("new"), "reimplements", json!("old")),
        with(plain("unicode"), "scenarios", json!(["unicode"])),
    ];
    let titles = |toml| column(&cases, Some(toml), "title");
    assert_eq!(titles("[old]\ndescription = 'x'\n[unicode]"), json!(["old", "unicode"]));
    assert_eq!(titles("[old]\ninclude = false\n[new]\nreimplements = 'old'"), json!(["new"]));
    assert_eq!(titles("[new]\ninclude = false"), json!(["old"]));
    assert!(matches!(suite(&cases, Some("[old]\ninclude = 'no'")), Err(DataError::TestsToml(_))));
}

#[test]
fn a_misfit_is_named_with_its_reason() {
    for (input, expected, reason) in [
        (json!({"grid": [[[1]]]}), json!(1), "its input \"grid\" has arrays or objects inside a row"),
        (json!({"people": [{"name": "Ada King"}]}), json!(1), "has \"Ada King\" in a row"),
        (json!({"tree": {"left": {"left": null}}}), json!(1), "is a tree"),
        (json!({"scores": {"1": ["A"]}}), json!(1), "\"scores.1\" is a key of a map"),
        (json!({"steps": [{"op": "pop", "expected": 2}]}), json!(1), "operations with checks of its own"),
        (json!({"family": {"Ada": ["Bo"]}}), json!(1), "its input \"family\" is a map"),
        (json!({"rule": "(x) => x * x"}), json!(1), "is a function written as text"),
        (json!({"rule": "fn(x, y) -> true"}), json!(1), "is a function written as text"),
        (json!({"p": 3, "key": "privateKey(p)"}), json!(1), "is an expression"),
        (json!({"text": "cipher.solve"}), json!(1), "is an expression"),
        (json!({"files": ["iliad.txt"]}), json!(1), "names a file"),
        (json!({}), json!({"luck": "luck >= 3 && luck <= 18"}), "its result has \"luck >= 3"),
        (json!({}), json!("secretA == secretB"), "is an expression"),
        (json!({"result": [1]}), json!(1), "the name of the list for results"),
        (json!({"n": [1]}), json!(1), "an array in one case and a single value in another"),
        (json!({}), json!([{"moves": [1]}]), "its result has arrays or objects inside a row"),
        (json!({}), json!("Errors abound"), "its result starts with \"error\""),
    ] {
        let cases = [case("fine", json!({"n": 1}), json!(1)), case("odd", input, expected)];
        let message = suite(&cases, None).unwrap_err().to_string();
        assert!(message.contains("\"odd\" (odd): ") && message.contains(reason), "{message}");
        assert_eq!(column(&cases, Some("[odd]\ninclude = false"), "title"), json!(["fine"]));
    }
}

#[test]
fn malformed_data_is_refused_with_its_place() {
    let message = |data: &str| Suite::new(data, None, &Limits::default()).unwrap_err().to_string();
    assert!(message("{").contains("line 1"));
    assert!(message("[]").contains("the file has no array called `cases`"));
    assert!(message(r#"{"cases": []}"#).contains("it has no cases"));
    assert!(message(r#"{"cases": [{"description": "a", "input": {}}]}"#).contains("\"a\": missing field `property`"));
    assert!(message(&"[".repeat(100_000)).contains("nested too deeply"));
}

#[test]
fn the_limits_hold_on_both_sides() {
    let data = json!({"cases": [case("abc", json!({"x": 1, "y": 2}), json!(1)), plain("b")]}).to_string();
    let enough = Limits { cases: 2, case_inputs: 2, case_title_bytes: 3, ..Limits::default() };
    assert!(Suite::new(&data, None, &enough).is_ok());
    for limits in
        [Limits { cases: 1, ..enough }, Limits { case_inputs: 1, ..enough }, Limits { case_title_bytes: 2, ..enough }]
    {
        assert!(Suite::new(&data, None, &limits).is_err(), "{limits:?}");
    }
}

#[test]
fn the_stub_loads_and_has_the_lists_on_the_stage() {
    let suite = suite(&[case("a", json!({"size": 1, "e": 2, "at": {"x": [1]}}), json!([1]))], None).unwrap();
    let stub = file(
        Scaffold { stub_text: "Replace this block with your solution.", ..Scaffold::default() },
        &suite,
        "demo.scratchblocks",
    );
    let project = Project::load(stub.into_bytes(), &greenflag_project::Limits::default()).unwrap();
    let stage = &project.targets()[0];
    assert_eq!(stage.lists.iter().map(|list| &list.name[..]).collect::<Vec<_>>(), ["at.x", "result"]);
}

#[test]
fn the_instructions_keep_a_maintainers_words_and_quote_the_data() {
    let suite = suite(&[case("a", json!({"text": "`[x](y)`"}), json!("ok"))], None).unwrap();
    let write = |existing| {
        file(Scaffold { instructions: Some(existing), ..Scaffold::default() }, &suite, Scaffold::INSTRUCTIONS_APPEND)
    };
    let first = write("# Mine\n\nBefore.\n") + "\nAfter.\n";
    assert!(first.starts_with("# Mine\n\nBefore.\n") && first.contains("answers `` `[x](y)` ``."), "{first}");
    assert_eq!(write(&first), first);
}

#[test]
fn an_existing_config_keeps_its_keys_and_names_the_files() {
    let suite = suite(&[plain("a")], None).unwrap();
    let scaffold = |config| Scaffold { config: Some(config), ..Scaffold::default() };
    let partial = r#"{"blurb": "Hi", "files": {"test": ["tests/t.json"], "example": []}, "custom": {"x": 1}}"#;
    let config: Value = serde_json::from_str(&file(scaffold(partial), &suite, Scaffold::CONFIG)).unwrap();
    let files = json!({"test": ["tests/t.json"], "example": [".meta/example.scratchblocks"], "solution": ["demo.scratchblocks"]});
    assert_eq!(config, json!({"blurb": "Hi", "files": files, "custom": {"x": 1}}));
    assert!(file(scaffold(partial), &suite, "tests/t.json").contains("\"title\": \"Demo\""));

    for bad in [
        r#"{"files": {"test": ["../t.json"]}}"#,
        r#"{"files": {"test": ["./demo.scratchblocks"]}}"#,
        "[]",
        "{",
        "{} // Mine",
    ] {
        assert!(matches!(scaffold(bad).files("demo"), Err(ScaffoldError::Config(_))), "{bad}");
    }
    assert!(matches!(Scaffold::default().files("../demo"), Err(ScaffoldError::Slug(_))));
}

#[test]
fn texts_that_only_look_like_code_are_data() {
    let texts = ["I + BB == ILL", "f(x)", "example.org", "notes.txt", "a -> b", "(a) = b", "What is 1 > 2?"];
    let cases = texts.map(|text| case(text, json!({"text": text, "file": "e"}), json!(text)));
    assert_eq!(suite(&cases, None).unwrap().test_count(), texts.len());
}

#[test]
fn an_object_whose_keys_keep_changing_is_a_map() {
    let cases = |keys: [&str; 3]| keys.map(|key| case(key, json!({"counts": {key: 1}}), json!(1)));
    assert!(suite(&cases(["ant", "bee", "cow"]), None).unwrap_err().to_string().contains("is a map"));
    assert!(suite(&cases(["ant"; 3]), None).is_ok());
}
