//! `analysis.json` and `tags.json`.

use greenflag_exercism::{Analysis, Comment, Limits};
use greenflag_sdk::Kind;
use serde_json::{Value, json};

fn comment(number: usize, text: &str) -> Comment {
    let params = [("text".to_owned(), text.to_owned())].into();
    Comment { pointer: format!("scratch.general.c{number}"), params, kind: Kind::Actionable }
}

fn written(comments: Vec<Comment>) -> Value {
    serde_json::from_str(&Analysis { comments, ..Analysis::default() }.comments_json(&Limits::default())).unwrap()
}

/// Without spaces, and with six bytes for each letter that HTML gives a meaning to.
fn stored_bytes(file: &Value) -> usize {
    file.to_string().replace(['<', '>', '&'], "\\u0000").len()
}

#[test]
fn a_comment_is_written_once() {
    assert_eq!(written(Vec::new()), json!({"comments": []}));
    assert_eq!(
        written(vec![comment(0, "x"), comment(0, "x")]),
        json!({

            "comments": [{"comment": "scratch.general.c0", "params": {"text": "x"}, "type": "actionable"}],
        })
    );
}

#[test]
fn the_website_can_store_the_comments() {
    let count = |file: &Value| file["comments"].as_array().unwrap().len();
    assert_eq!(count(&written((0..127).map(|number| comment(number, "")).collect())), 127);
    assert_eq!(count(&written((0..128).map(|number| comment(number, "")).collect())), 127);

    let file = written((0..100).map(|number| comment(number, &"<".repeat(500))).collect());
    assert!((55_000..=65_535).contains(&stored_bytes(&file)));
    assert_eq!(file["comments"][0]["comment"], "scratch.general.c0");
    assert_eq!(count(&written(vec![comment(0, &"x".repeat(70_000)), comment(1, "")])), 1);
}

#[test]
fn the_website_can_store_the_tags_and_any_summary() {
    let analysis = Analysis {
        tags: (0..20_000).map(|number| format!("uses:<{number}>")).collect(),
        summary: Some("é<".repeat(100_000)),
        ..Analysis::default()
    };
    let stored = |json: String| stored_bytes(&serde_json::from_str(&json).unwrap());
    assert!((55_000..=65_535).contains(&stored(analysis.tags_json(&Limits::default()))));
    assert!((500..3_000).contains(&stored(analysis.comments_json(&Limits::default()))));
}
