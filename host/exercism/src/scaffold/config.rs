//! `.meta/config.json`: whatever it already says, and the three files that it must name.

use std::path::{Component, Path};

use serde_json::{Value, json};

use super::Scaffold;
use crate::Config;
use crate::exercise::DEFAULT_SPEC;
use crate::input::same_path;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScaffoldError {
    #[error("{0:?} is not a slug: use small letters, digits and hyphens, as in two-fer")]
    Slug(String),
    #[error("in {file}: {0}", file = Scaffold::CONFIG)]
    Config(String),
}

pub(super) struct Completed {
    pub(super) text: String,
    pub(super) stub: String,
    pub(super) spec: String,
    pub(super) example: String,
}

pub(super) fn complete(slug: &str, existing: Option<&str>) -> Result<Completed, ScaffoldError> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    if !slug.split('-').all(is_word) {
        return Err(ScaffoldError::Slug(slug.to_owned()));
    }
    let fresh = json!({"authors": [], "files": {}, "blurb": ""}).to_string();
    let text = existing.unwrap_or(&fresh);
    let config = Config::parse(text.as_bytes()).map_err(ScaffoldError::Config)?;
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
    let example = name("example", config.files.reference_solution(), ".meta/example.scratchblocks");
    check_paths(&[Scaffold::CONFIG, Scaffold::INSTRUCTIONS, Scaffold::TESTS_TOML, &stub, &spec, &example])?;

    let text = if after == before { text.to_owned() } else { format!("{after:#}\n") };
    Ok(Completed { text, stub, spec, example })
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
