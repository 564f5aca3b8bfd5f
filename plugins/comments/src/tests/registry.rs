//! Exercism's rules for comments.

use std::collections::BTreeSet;

use greenflag_sdk::Plugin;

use crate::Comments;

#[test]
fn every_check_has_its_own_pointer_and_its_markdown() {
    let templates = Comments.templates();
    assert_eq!(templates.iter().map(|template| template.pointer).collect::<BTreeSet<_>>().len(), templates.len());
    for template in templates {
        let name = super::name(&template);
        assert!(name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_'), "{name}");
        let words = template.markdown.split_whitespace().count();
        assert!((10..=70).contains(&words), "{name} has {words} words");
    }
}

#[test]
fn comments_keep_to_the_wording_that_exercism_asks_for() {
    const UNWANTED: [&str; 8] = ["i", "we", "our", "you", "your", "just", "simply", "obviously"];
    for template in Comments.templates() {
        let prose = template.markdown.split('`').step_by(2).collect::<String>().to_lowercase();
        let unwanted = prose.split(|letter: char| !letter.is_alphabetic()).find(|word| UNWANTED.contains(word));
        assert_eq!(unwanted, None, "{}", template.pointer);
    }
}

#[test]
fn placeholders_stay_out_of_backticks_where_their_escapes_would_show() {
    for template in Comments.templates() {
        let mut code = template.markdown.split('`').skip(1).step_by(2);
        assert!(!code.any(|span| span.contains('%')), "{}", template.pointer);
    }
}
