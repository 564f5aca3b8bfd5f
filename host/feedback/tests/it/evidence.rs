use greenflag_decisions::evaluate;
use greenflag_feedback::{Evidence, Limits, Names, Rerun, Scope, expected_values};
use serde_json::{Value as Json, json};

use crate::{options, project, spec};

fn gather(blocks: &str, tests: &Json, scope: Scope) -> Evidence {
    let (spec, project, options) = (spec(tests), project(blocks), options());
    Evidence::gather(&spec, &project, &evaluate(&spec, &project, &options), scope, &options, &Limits::default())
}

fn says(text: &str) -> Json {
    json!({"expect": {"says": text}})
}

#[test]
fn passing_tests_are_observed_only_on_request() {
    let (blocks, tests) = ("say ((1) / (0))", json!([says("Infinity"), says("0")]));
    let incidents = |evidence: &Evidence| evidence.tests.iter().map(|test| test.incidents.len()).collect::<Vec<_>>();
    let failing = gather(blocks, &tests, Scope::FailingTests);
    assert_eq!((incidents(&failing), failing.times_run), (vec![0, 1], None));
    let everything = gather(blocks, &tests, Scope::Everything);
    assert_eq!((incidents(&everything), everything.times_run), (vec![1, 1], Some(vec![2, 2, 2])));
}

#[test]
fn counts_are_withheld_if_a_run_was_not_watched_to_its_end() {
    let evidence =
        gather("repeat (9999999)\nchange [n v] by (1)\nend\nsay (n)", &json!([says("1")]), Scope::Everything);
    assert!(!evidence.tests[0].is_complete);
    assert_eq!(evidence.times_run, None);
}

#[test]
fn reruns_notice_stale_data_and_racing_scripts() {
    let rerun = |differs, said: &str| Some(Rerun { differs, said: vec![said.to_owned()] });
    let stale = gather("change [n v] by (1)\nsay (n)", &json!([says("1")]), Scope::Everything).tests.remove(0);
    assert_eq!((stale.second_click, stale.reverse_order), (rerun(true, "2"), rerun(false, "1")));

    let racing = "set [n v] to (1)\n\nwhen green flag clicked\nsay (n)";
    let racing = gather(racing, &json!([says("1")]), Scope::Everything).tests.remove(0);
    assert_eq!((racing.second_click, racing.reverse_order), (rerun(false, "1"), rerun(true, "0")));
}

#[test]
fn using_up_an_input_list_is_not_taken_for_stale_data() {
    let tests = json!([{"initial_lists": {"l": ["a"]}, "expect": {"says": "a"}}]);
    let second_click = |blocks| gather(blocks, &tests, Scope::Everything).tests.remove(0).second_click;
    assert_eq!(second_click("say (item (1) of [l v])\ndelete (1) of [l v]"), None);
    assert!(second_click("say (item (1) of [l v])").is_some());
}

#[test]
fn a_spec_tells_its_names_and_expected_values() {
    let expect = json!({"says": "yes", "lists": {"result": [1, "b"]}, "variables": {"n": {"above": 5}}});
    let spec = spec(&json!([{"expect": expect, "initial_variables": {"m": 1}}]));
    let names = Names::used_by(&spec);
    assert_eq!(
        (Vec::from_iter(names.variables), Vec::from_iter(names.lists)),
        (vec!["m".into(), "n".into()], vec!["result".into()])
    );
    assert!(!names.uses_stage);
    assert_eq!(expected_values(&spec.categories[0].tests[0].main, &Limits::default()), ["yes", "1", "b"]);
}
