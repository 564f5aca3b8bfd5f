//! `.meta/config.json`: whatever it already says, the three files that it must name, and its blurb and source.

use std::path::{Component, Path};

use serde_json::{Value, json};

use super::{Scaffold, title};
use crate::exercise::DEFAULT_SPEC;
use crate::input::same_path;
use crate::upstream::Metadata;
use crate::{Config, starter};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScaffoldError {
    #[error("{0:?} is not a slug: use small letters, digits and hyphens, as in two-fer")]
    Slug(String),
    #[error("in {file}: {0}", file = Scaffold::CONFIG)]
    Config(String),
}

/// The order that `configlet fmt` wants.
const KEYS: [&str; 12] = [
    "authors",
    "contributors",
    "files",
    "language_versions",
    "forked_from",
    "test_runner",
    "representer",
    "icon",
    "blurb",
    "source",
    "source_url",
    "custom",
];
const FILE_KEYS: [&str; 6] = ["solution", "test", "example", "exemplar", "editor", "invalidator"];

pub(crate) struct Completed {
    pub(super) text: String,
    pub(super) stub: String,
    pub(super) spec: String,
    pub(super) example: String,
    pub(super) is_concept: bool,
}

pub(crate) fn is_slug(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    name.split('-').all(is_word)
}

pub(super) fn complete(
    slug: &str,
    existing: Option<&str>,
    is_concept: bool,
    metadata: &Metadata,
) -> Result<Completed, ScaffoldError> {
    if !is_slug(slug) {
        return Err(ScaffoldError::Slug(slug.to_owned()));
    }
    let text = existing.unwrap_or(r#"{"authors": [], "files": {}}"#);
    let config = Config::parse(text.as_bytes()).map_err(ScaffoldError::Config)?;
    let is_concept = config.is_concept() || (is_concept && config.files.example.is_empty());
    // Writing it back would drop its comments.
    let before: Value = serde_json::from_str(text).map_err(|error| {
        let line = error.line();
        ScaffoldError::Config(format!("Exercism allows no comment or trailing comma there, as in line {line}"))
    })?;

    let mut after = before.clone();
    let mut name = |key: &str, listed: Option<&str>, default: &str| {
        if listed.is_none() {
            after["files"][key] = json!([default]);
        }
        listed.unwrap_or(default).to_owned()
    };
    let stub = name("solution", config.files.solution.first().map(String::as_str), &format!("{slug}.scratchblocks"));
    let spec = name("test", config.files.test.first().map(String::as_str), DEFAULT_SPEC);
    let key = if is_concept { "exemplar" } else { "example" };
    let example = name(key, config.files.reference_solution(), &format!(".meta/{key}.scratchblocks"));
    let pages =
        [Scaffold::INSTRUCTIONS, Scaffold::INSTRUCTIONS_APPEND, Scaffold::INTRODUCTION, Scaffold::INTRODUCTION_APPEND];
    let others = [
        Scaffold::CONFIG,
        Scaffold::TESTS_TOML,
        Scaffold::ADDITIONAL_CASES,
        &starter::path(slug),
        &stub,
        &spec,
        &example,
    ];
    check_paths(&[&pages[..], &others].concat())?;

    let plain_blurb = format!("Solve \"{}\" in Scratch.", title(slug));
    let blurb = Some(metadata.blurb.as_ref().unwrap_or(&plain_blurb));
    for (key, text) in
        [("blurb", blurb), ("source", metadata.source.as_ref()), ("source_url", metadata.source_url.as_ref())]
    {
        if let Some(text) = text.filter(|_| after[key].as_str().is_none_or(|old| old.is_empty() || old == plain_blurb))
        {
            after[key] = json!(text);
        }
    }
    let text = if after == before { text.to_owned() } else { formatted(after) };
    Ok(Completed { text, stub, spec, example, is_concept })
}

/// An exercise's config as `configlet fmt` leaves it.
pub(crate) fn formatted(mut config: Value) -> String {
    fn sort(object: &mut Value, order: &[&str]) {
        if let Value::Object(entries) = object {
            let mut sorted: Vec<_> = std::mem::take(entries).into_iter().collect();
            sorted.sort_by_key(|(key, _)| order.iter().position(|known| known == key).unwrap_or(order.len()));
            entries.extend(sorted);
        }
    }
    sort(&mut config, &KEYS);
    config.get_mut("files").into_iter().for_each(|files| sort(files, &FILE_KEYS));
    format!("{config:#}\n")
}

/// No file may be written outside the exercise, or over another.
fn check_paths(paths: &[&str]) -> Result<(), ScaffoldError> {
    for (index, path) in paths.iter().enumerate() {
        let is_inside = |step| matches!(step, Component::Normal(_) | Component::CurDir);
        if Path::new(path).file_name().is_none() || !Path::new(path).components().all(is_inside) {
            return Err(ScaffoldError::Config(format!("{path:?} is not a file inside the exercise's folder")));
        }
        if paths[..index].iter().any(|earlier| same_path(earlier, path)) {
            return Err(ScaffoldError::Config(format!("{path:?} is named for two different purposes")));
        }
    }
    Ok(())
}
