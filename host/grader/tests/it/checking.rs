//! What the host makes of faulty comments and tags.

use greenflag_grader::plugins::{Finding, Report, Subject};
use greenflag_sdk::Purpose;
use serde_json::{Value, json};

use crate::{GREETER, limits, project, returning, run};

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

#[test]
fn of_random_comments_each_is_dropped_with_a_reason_or_can_be_worded() {
    const PIECES: [&str; 12] = ["%{a}", "%{b}", "%{", "%", "}", "`", "```", "\n", "é", " ", "[", "\\"];
    let greeter = project(GREETER);
    let subject = Subject::new(&greeter, Purpose::Lint);
    let (mut rng, mut kept) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20 {
        let (mut comments, mut markdown) = (Vec::new(), serde_json::Map::new());
        for pointer in (0..20).map(|number| format!("a.b.{number}")) {
            let [text, template] = [(); 2].map(|()| (0..6).map(|_| rng.choice(PIECES).unwrap()).collect::<String>());
            let [at, block, count] = [(); 3].map(|()| rng.choice([0, 1, 1, 2, 4, 5, u64::MAX]).unwrap());
            let params = json!({"a": text, "b": {"block": block, "count": count}});
            comments.push(json!({"comment": pointer, "block": at, "params": params}));
            markdown.insert(pointer, template.into());
        }
        let report = checked(&json!({"comments": comments, "markdown": markdown}));
        assert_eq!(report.findings.len() + report.dropped.len(), comments.len());
        for finding in &report.findings {
            assert!(finding.markdown(&subject).len() + finding.text(&subject).len() < 10_000);
            assert!(finding.params(&subject)["b"].contains("```scratchblocks"));
            kept += 1;
        }
    }
    assert!(kept > 40, "only {kept} were kept");
}
