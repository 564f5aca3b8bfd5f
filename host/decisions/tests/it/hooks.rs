//! The order of execution, flags, messages, and the report that shows them.

use greenflag_decisions::Verdict::{Fail, Pass};
use greenflag_decisions::{Options, evaluate};
use serde_json::{Value as Json, json};

use crate::{constant, document, lit, parse, project, report, select, verdicts};

fn always(action: Json) -> Json {
    Json::from(vec![Json::from(vec![constant(true), action])])
}

fn set(keys: &[&str], value: impl Into<Json>) -> Json {
    json!({"op": "set-flag", "k": keys, "v": value.into()})
}

/// Hooks that each add their order to the flag `trace`.
fn traced(orders: &[&str]) -> Json {
    let so_far = json!({"op": "catch", "v": select("flags", &["trace"]), "error": "collection_valueNotFound", "default_value": ""});
    orders
        .iter()
        .map(|order| (*order, always(set(&["trace"], json!({"op": "concat", "a": [so_far, " ", order]})))))
        .collect()
}

#[test]
fn all_ten_stages_run_in_order_even_when_runs_are_postponed() {
    for rounds in [1, 10_000] {
        let alternative = |passes, rounds| json!({"criterion": constant(passes), "input": [rounds], "hooks": traced(&["after-alt", "before-alt"])});
        let mut spec = document(&json!([{
            "criterion": constant(false), "input": [3],
            "hooks": traced(&["after-complete", "before-alternatives", "after-main", "before-main"]),
            "alternatives": [alternative(false, rounds), alternative(true, 1), alternative(true, 1)],
        }]));
        let closing = &mut spec["categories"][0]["tests"][0]["hooks"]["after-complete"];
        closing.as_array_mut().unwrap().push(json!([constant(true), set(&["said"], select("said", &["0"]))]));
        spec["hooks"] = traced(&["after-all-categories", "before-all-categories"]);
        spec["categories"][0]["hooks"] = traced(&["after-all-tests", "before-all-tests"]);

        let mut options = Options::default();
        options.limits.allowance_steps = 1_000;
        let counting = project("ask [] and wait\nrepeat (answer)\nchange [n v] by (1)\nend\nsay (n)");
        let report = evaluate(&parse(&spec), &counting, &options);
        let trace = " before-all-categories before-all-tests before-main after-main before-alternatives \
                     before-alt after-alt before-alt after-alt after-complete after-all-tests after-all-categories";
        assert_eq!(report.flags.to_json(), json!({"said": "3", "trace": trace}));
        assert_eq!(verdicts(&report), [Pass]);
    }
}

#[test]
fn siblings_merge_only_what_they_wrote() {
    let test = |action| json!({"criterion": constant(true), "hooks": {"after-main": always(action)}});
    let mut spec = document(&json!([
        test(set(&["a"], "changed")),
        test(set(&["seen"], select("flags", &["a"]))),
        test(set(&["b"], lit(1))),
        test(set(&["b", "c"], lit(2.5))),
    ]));
    spec["hooks"] = json!({"before-all-categories": always(set(&["a"], "inherited"))});
    let flags = report(&spec, "say [a]").flags.to_json();
    assert_eq!(flags, json!({"a": "changed", "b": {"": 1, "c": 2.5}, "seen": "inherited"}));
}

#[test]
fn each_catch_fires_once_in_a_step_even_with_a_shared_action() {
    let catch = json!({"op": "catch", "v": select("lists", &["absent"]), "error": "missing_list", "default_value": "", "action": 3});
    let mut spec = document(&json!([{"criterion": {"op": "==", "l": {"op": "concat", "a": [1, 2, 1]}, "r": ""}}]));
    spec["nodes"] = json!({"1": catch, "2": catch, "3": {"op": "send-msg", "s": "info", "t": "caught"}});
    assert_eq!(report(&spec, "show").all_messages().count(), 2);
}

#[test]
fn ending_a_test_overrides_its_alternatives_and_skips_the_rest() {
    let end = |mode| always(json!({"op": "end-this-test", "e": "because", "m": mode}));
    let spec = document(&json!([
        {"criterion": constant(false), "hooks": {"before-main": end(json!(["pass"])), "after-complete": end(json!("fail"))}},
        {"criterion": constant(false), "alternatives": [{"criterion": constant(true)}], "hooks": {"after-complete": end(json!(null))}},
        {"criterion": constant(false), "alternatives": [{"criterion": constant(false), "hooks": {"after-alt": end(json!("pass"))}}]},
    ]));
    assert_eq!(verdicts(&report(&spec, "say [a]")), [Pass, Fail, Pass]);
}

#[test]
fn the_report_has_the_clients_shape() {
    let send = |level| always(json!({"op": "send-msg", "t": level, "s": "warning", "l": level}));
    let mut spec = document(&json!([
        {"title": "wrong", "input": [1], "criterion": {"op": "==", "l": select("said", &["0"]), "r": "2", "fexp": "Add one."},
         "hooks": {"before-main": [[{"op": "no-error-said"}, set(&["a"], "")]], "after-main": send("category")},
         "alternatives": [{"criterion": {"op": "==", "l": select("lists", &["l"]), "r": ""}, "input": [1],
                           "hooks": {"before-alt": send("maintest"), "after-alt": send("alttest")}}]},
        {"title": "no answer", "criterion": {"op": "error-said"}},
        {"title": "nothing said", "expect": {"says": 1}},
    ]));
    spec["hooks"] = json!({"after-all-categories": send("category")});
    let report = report(&spec, "ask [] and wait\nsay (answer)");
    insta::assert_snapshot!(format!("{:#}", report.to_json()));
}

#[test]
fn a_report_stays_small_whatever_the_project_holds() {
    let test = json!({"criterion": {"op": "equal-lists", "l": select("lists", &["l"]), "r": {"op": "read-output"}},
                      "hooks": {"after-main": always(set(&["copy"], select("said", &["0"])))}});
    let spec = parse(&document(&Json::from(vec![test; 20])));
    let blocks =
        "set [t v] to [x]\nrepeat (16)\nset [t v] to (join (t) (t))\nend\nrepeat (20)\nsay (t)\nadd (t) to [l v]\nend";
    let mut options = Options::default();
    options.limits.report_bytes = 100_000;
    let report = evaluate(&spec, &project(blocks), &options);
    assert_eq!(verdicts(&report), [Pass; 20]);
    assert!(report.to_json().to_string().len() < 200_000);
}
