//! What the host makes of faulty comments and tags.

use greenflag_sandbox::{Finding, Report};
use serde_json::{Value, json};

use crate::{limits, returning, run};

fn checked(output: &Value) -> Report {
    run(returning(&output.to_string()), limits())
}

#[test]
fn a_faulty_comment_is_dropped_with_a_reason_and_the_rest_are_kept() {
    let too_many: serde_json::Map<_, _> = (0..17).map(|number| (format!("p{number}"), json!(""))).collect();
    for (faulty, reason) in [
        (json!({"comment": "two.parts"}), "a pointer is like"),
        (json!({"comment": "a..b.c"}), "a pointer is like"),
        (json!({"comment": "a.b./etc/passwd"}), "a pointer is like"),
        (json!({"comment": format!("a.b.{}", "c".repeat(200))}), "a pointer is like"),
        (json!({"comment": "a.b.c", "block": 5}), "no such block"),
        (json!({"comment": "a.b.c", "params": {"two words": ""}}), "parameter's name"),
        (json!({"comment": "a.b.c", "params": too_many}), "more than 16"),
        (json!({"comment": "a.b.c", "params": {"code": {"block": 1, "count": 3}}}), "no such blocks"),
        (json!({"comment": "a.b.c", "params": {"code": {"block": 1, "count": 0}}}), "no such blocks"),
        (json!({"comment": "a.b.worded"}), "`%{name}`"),
    ] {
        let report = checked(&json!({
            "comments": [faulty, {"comment": "a.b.sound", "block": 4}],
            "markdown": {"a.b.worded": "Hi %{name}", "a.b.sound": "100%%{safe}"},
        }));
        assert_eq!(report.findings.iter().map(Finding::pointer).collect::<Vec<_>>(), ["a.b.sound"]);
        assert!(report.dropped.len() == 1 && report.dropped[0].contains(reason), "{:?}", report.dropped);
    }
}

#[test]
fn markdown_cannot_name_a_file_outside_the_comments_folder() {
    let report = checked(&json!({"markdown": {"../../x": "", "/a.b.c": "", "a.b.c": ""}}));
    assert_eq!(report.markdown.keys().collect::<Vec<_>>(), ["a.b.c"]);
}

#[test]
fn repeats_are_dropped_but_not_the_same_comment_at_another_block() {
    let at = |block: u8| json!({"comment": "a.b.c", "block": block});
    assert_eq!(checked(&json!({"comments": [at(1), at(2), at(1)]})).findings.len(), 2);
}

#[test]
fn tags_are_checked_and_sorted() {
    let tags = ["uses:b", "construct:list", "uses:b", "list", "mood:happy", "uses:", "uses: x", "uses:a\nb"];
    let report = checked(&json!({"tags": tags}));
    assert_eq!(report.tags, ["construct:list", "uses:b"]);
    assert_eq!(report.dropped.len(), 5);
}

#[test]
fn a_plugin_cannot_flood_the_log() {
    let tags: Vec<_> = (0..1000).map(|number| number.to_string()).collect();
    let report = checked(&json!({"log": vec!["line\nbreak"; 1000], "tags": tags}));
    assert_eq!((report.log.len(), report.log[0].as_str()), (201, "line break"));
    assert_eq!(report.dropped.len(), 21);
}
