//! Texts in a case that stand for code or for a file. A track's generator is meant to interpret them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::cases::Case;

/// Why the case cannot be taken at its word, if it cannot. `properties` are those of all cases.
pub(super) fn objection(case: &Case, properties: &BTreeSet<&str>) -> Option<String> {
    let is_known = |word: &str| word == "expected" || case.input.contains_key(word) || properties.contains(word);
    for (name, value) in &case.input {
        for text in texts(value) {
            let problem = if is_function(text) {
                "is a function written as text, and Scratch cannot pass one"
            } else if is_call(text, is_known) {
                "is an expression for a test to work out, not a value"
            } else if name.to_lowercase().contains("file") && is_file_name(text) {
                "names a file, and Scratch cannot read one"
            } else {
                continue;
            };
            return Some(format!("its input {name:?} has {text:?}, which {problem}"));
        }
    }
    let expression = texts(&case.expected).into_iter().find(|text| is_comparison(text) || is_call(text, is_known))?;
    Some(format!("its result has {expression:?}, which is an expression for a test to work out, not a value"))
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) if !fields.contains_key("error") => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// Such as `(x) => x * x` or `fn(x) -> true`.
fn is_function(text: &str) -> bool {
    let parameters = text.trim_start_matches(char::is_alphabetic).strip_prefix('(').and_then(|it| it.split_once(')'));
    parameters.is_some_and(|(names, body)| {
        names.split(',').all(|name| is_identifier(name.trim()))
            && ["=>", "->"].iter().any(|arrow| body.trim_start().starts_with(arrow))
    })
}

/// Such as `privateKey(p)` or `cipher.encode`, with a name that the data has elsewhere.
fn is_call(text: &str, is_known: impl Fn(&str) -> bool) -> bool {
    let (path, arguments) = text.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((text, ""));
    let mut words = text.split(|letter: char| !letter.is_alphanumeric());
    path.split('.').all(is_identifier) && (path.contains('.') || !arguments.is_empty()) && words.any(is_known)
}

/// Such as `score >= 3 && score <= 18`.
fn is_comparison(text: &str) -> bool {
    let words: Vec<_> = text.split(' ').collect();
    matches!(words[..], [name, "==" | "!=" | ">=" | "<=", _] | [name, "==" | "!=" | ">=" | "<=" | ">" | "<", _, "&&" | "||", ..]
        if is_identifier(name))
}

fn is_file_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(stem, ending)| !stem.is_empty() && is_identifier(ending))
}

/// In the lower camel case that canonical data has for all names.
fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase()) && word.chars().all(|it| it.is_ascii_alphanumeric())
}
