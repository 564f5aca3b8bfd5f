//! Which findings a learner is shown.

use greenflag_decisions::{Message, Severity};
use greenflag_grader::plugins::{Finding, Policy, Treatment};
use serde_json::json;

use crate::{limits, returning, run};

/// From `name:type` words. Each is at another place, so none is a plain repeat.
fn findings(list: &str) -> Vec<Finding> {
    let comments = list.split(' ').enumerate().map(|(place, entry)| {
        let (name, kind) = entry.split_once(':').unwrap();
        json!({"comment": format!("scratch.general.{name}"), "type": kind, "params": {"place": place.to_string()}})
    });
    run(returning(&json!({"comments": comments.collect::<Vec<_>>()}).to_string()), limits()).findings
}

fn shown(policy: &Policy, findings: Vec<Finding>) -> String {
    let name = |finding: &Finding| finding.pointer().replace("scratch.general.", "");
    let selected = policy.select(findings, true);
    selected.iter().map(|finding| format!("{}:{}", name(finding), finding.kind().name())).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_most_important_few_are_shown_once_each() {
    let many =
        "a:celebratory b:informative c:actionable c:actionable d:essential e:actionable f:informative g:informative";
    assert_eq!(
        shown(&Policy::default(), findings(many)),
        "d:essential c:actionable e:actionable b:informative f:informative"
    );
    assert_eq!(shown(&Policy { max_comments: Some(1), ..Policy::default() }, findings(many)), "d:essential");
}

#[test]
fn praise_is_rationed() {
    let praise = findings("a:celebratory b:celebratory c:celebratory");
    assert_eq!(shown(&Policy::default(), praise), "a:celebratory b:celebratory");
}

#[test]
fn there_is_no_praise_under_any_type_unless_all_tests_pass() {
    let checks = [("b".to_owned(), Treatment::Informative), ("c".to_owned(), Treatment::Celebratory)];
    let policy = Policy { checks: checks.into(), ..Policy::default() };
    let selected = policy.select(findings("a:celebratory b:celebratory c:informative d:informative"), false);
    assert_eq!(selected.iter().map(Finding::pointer).collect::<Vec<_>>(), ["scratch.general.d"]);
}

#[test]
fn an_exercise_turns_checks_off_or_changes_their_type() {
    let checks = [("a".to_owned(), Treatment::Off), ("scratch.general.c".to_owned(), Treatment::Essential)];
    let policy = Policy { checks: checks.into(), ..Policy::default() };
    assert_eq!(shown(&policy, findings("a:essential b:actionable c:informative")), "c:essential b:actionable");
}

#[test]
fn the_specs_messages_come_first_in_their_type_and_take_no_room() {
    let mut all = findings("a:actionable b:actionable");
    all.extend(
        ["one", "two", "one"]
            .map(|text| Finding::from(&Message { severity: Severity::Warning, text: text.to_owned() })),
    );
    assert_eq!(
        shown(&Policy { max_comments: Some(1), ..Policy::default() }, all),
        "spec_message:actionable spec_message:actionable a:actionable"
    );
}
