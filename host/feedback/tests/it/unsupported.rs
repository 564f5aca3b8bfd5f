//! What could not be run or drawn, and what a saved file says about its messages.

use greenflag_feedback::judge;
use greenflag_project::{Limits, Package, Project};
use serde_json::{Value as Json, json};

use crate::{options, project, spec};

fn message(project: &Project, expect: &Json) -> String {
    judge(&spec(&json!([{"expect": expect}])), project, &options(), None).tests.remove(0).message
}

/// As `project.json` without its pictures, after an edit.
fn saved(blocks: &str, edit: impl Fn(&str) -> String) -> Project {
    let package = Package::of(project(blocks));
    Project::load(edit(package.json()).into_bytes(), &Limits::default()).unwrap()
}

#[test]
fn a_script_under_an_extensions_hat_is_named_and_not_called_loose() {
    let message = message(&project("show\n\nwhen video motion > (10)\nsay [Hi]"), &json!({"says": "Hi"}));
    assert!(message.contains("extension") && message.contains("when video motion > (10)"), "{message}");
    assert!(!message.contains("not joined"), "{message}");
}

#[test]
fn a_skipped_block_is_named_only_if_it_was_reached() {
    let is_named = |blocks| message(&project(blocks), &json!({"says": "Hi"})).contains("speak [Hi]");
    assert!(is_named("speak [Hi]"));
    assert!(!is_named("if <(1) = (2)> then\nspeak [Hi]\nend"));
}

#[test]
fn a_missing_picture_is_named_if_the_result_can_depend_on_it() {
    let is_named = |blocks| {
        message(&saved(blocks, |json| json.replace("svg", "png")), &json!({"says": "Hi"}))
            .contains("\"costume1\" is missing")
    };
    assert!(is_named("say <touching (edge v)?>"));
    assert!(!is_named("move (9) steps\nsay [Ho]"));
}

#[test]
fn a_broadcast_that_still_has_its_messages_old_name_is_no_mistake() {
    let rename = |json: &str| {
        assert!(json.contains(r#"[11,"go""#), "{json}");
        json.replace(r#"[11,"go""#, r#"[11,"old name""#)
    };
    let message =
        message(&saved("broadcast (go v)\n\nwhen I receive [go v]\nsay [Ho]", rename), &json!({"says": "Hi"}));
    assert!(message.contains("\"Ho\"") && !message.contains("broadcasts"), "{message}");
}

#[test]
fn a_quoted_question_has_no_rounding_noise() {
    let message = message(&project("ask (join [Is it ] ((1.1) * (3))) and wait"), &json!({"says": "Hi"}));
    assert!(message.contains("\"Is it 3.3\""), "{message}");
}
