//! A whole track, from the exercises in `specs/` and what `specs/.track/` has around them.

mod config;
mod exercise;
mod merge;
mod update;

use std::collections::BTreeMap;

use serde_json::{Value, json};
pub use update::{Change, Update};

use crate::{DataError, Limits, Misfit, ScaffoldError, Upstream};

/// Files by their paths, which have `/` between their steps.
pub type Files = BTreeMap<String, Vec<u8>>;

const AROUND: &str = ".track/";
const CONFIG: &str = "config.json";
const DOCS_CONFIG: &str = "docs/config.json";
const UPSTREAM_LICENSE: &str = "LICENSE-problem-specifications";

#[derive(Debug, thiserror::Error)]
pub enum TrackError {
    /// A file of `specs/`, or of the track.
    #[error("in {file}: {problem}")]
    File { file: String, problem: String },
    #[error("cannot make the tests of {slug}: {cause}")]
    Data { slug: String, cause: DataError },
    #[error("cannot make {slug}: {cause}")]
    Exercise { slug: String, cause: ScaffoldError },
}

impl TrackError {
    fn in_file(file: &str, problem: impl Into<String>) -> Self {
        Self::File { file: file.to_owned(), problem: problem.into() }
    }
}

/// What a checkout of `problem-specifications` has for the exercises in `specs/`.
#[derive(Clone, Debug, Default)]
pub struct Checkout {
    pub exercises: BTreeMap<String, Upstream>,
    pub license: Option<String>,
}

/// What a track is made from.
#[derive(Clone, Copy, Debug)]
pub struct Track<'a> {
    /// All of `specs/`.
    pub specs: &'a Files,
    pub checkout: Option<&'a Checkout>,
    /// See [`crate::Scaffold::stub_text`].
    pub stub_text: &'a str,
    pub limits: &'a Limits,
}

/// An exercise that has been written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenExercise {
    pub slug: String,
    /// From the track's folder.
    pub folder: String,
    /// See [`crate::Suite::unsolvable`].
    pub unsolvable: Vec<Misfit>,
    /// Whether its tests and pages are left as they are, since the checkout that they came from is not given.
    pub lacks_upstream: bool,
}

impl Track<'_> {
    /// The exercises among the files of `specs/`.
    pub fn slugs(specs: &Files) -> impl Iterator<Item = &str> {
        let configs = specs.keys().filter_map(|path| path.strip_suffix(crate::Scaffold::CONFIG)?.strip_suffix('/'));
        configs.filter(|folder| !folder.contains('/'))
    }

    /// Offers every file but the starters. Exercises and concepts that the maintainers have taken out are left out.
    pub fn write(&self, update: &mut Update) -> Result<Vec<WrittenExercise>, TrackError> {
        let ours = config::complete(self.json(&format!("{AROUND}{CONFIG}"))?, self.specs)?;
        let theirs = update.offer_json(CONFIG, ours.clone(), pretty)?;
        let in_both = |list: &str| {
            let has = |slug: &&str| config::entries(&theirs, list).any(|(other, _)| other == *slug);
            config::entries(&ours, list).map(|(slug, _)| slug).filter(has).collect::<Vec<_>>()
        };
        for (path, bytes) in self.below(AROUND).filter(|(path, _)| *path != CONFIG && !path.starts_with("concepts/")) {
            if path == DOCS_CONFIG {
                let docs = config::complete_docs(self.json(&format!("{AROUND}{path}"))?);
                update.offer_json(path, docs, pretty)?;
            } else {
                update.offer(path, bytes.to_vec())?;
            }
        }
        for slug in in_both(config::CONCEPTS) {
            self.concept(slug, &ours, update)?;
        }
        if let Some(license) = self.checkout.and_then(|checkout| checkout.license.clone()) {
            update.offer(UPSTREAM_LICENSE, license.into_bytes())?;
        }
        let mut written = Vec::new();
        for list in config::EXERCISES {
            for slug in in_both(list) {
                let folder = format!("{}/{slug}", list.trim_start_matches('/'));
                let has_upstream = self.checkout.is_some_and(|checkout| checkout.exercises.contains_key(slug));
                let lacks_upstream = !has_upstream && update.has_upstream_cases(&folder);
                let unsolvable = if lacks_upstream {
                    Self::only_authors(&folder, update).map(|()| Vec::new())?
                } else {
                    self.exercise(slug, &folder, update)?
                };
                written.push(WrittenExercise { slug: slug.to_owned(), folder, unsolvable, lacks_upstream });
            }
        }
        Ok(written)
    }

    /// Its introduction is that of the exercise that teaches it.
    fn concept(&self, slug: &str, config: &Value, update: &mut Update) -> Result<(), TrackError> {
        let (folder, source) = (format!("concepts/{slug}"), format!("{AROUND}concepts/{slug}/"));
        for (path, bytes) in self.below(&source) {
            if path == crate::Scaffold::CONFIG {
                let mut config = self.json(&format!("{source}{path}"))?;
                config["authors"] = json!(update.authors());
                update.offer_json(&format!("{folder}/{path}"), config, pretty)?;
            } else {
                update.offer(&format!("{folder}/{path}"), bytes.to_vec())?;
            }
        }
        let teaches = |entry: &Value| entry["concepts"].as_array().is_some_and(|all| all.contains(&json!(slug)));
        if self.below(&source).all(|(path, _)| path != "introduction.md")
            && let Some((teacher, _)) = config::entries(config, config::EXERCISES[0]).find(|(_, it)| teaches(it))
        {
            let introduction = self.text(&format!("{teacher}/{}", crate::Scaffold::INTRODUCTION))?;
            update.offer(&format!("{folder}/introduction.md"), introduction.into_bytes())?;
        }
        Ok(())
    }

    /// The files in a folder of `specs/`, by their paths from there.
    fn below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.specs.iter().filter_map(move |(path, bytes)| Some((path.strip_prefix(folder)?, &bytes[..])))
    }

    fn text(&self, path: &str) -> Result<String, TrackError> {
        let bytes = self.specs.get(path).ok_or_else(|| TrackError::in_file(path, "it is missing"))?;
        text_of(path, bytes)
    }

    fn json(&self, path: &str) -> Result<Value, TrackError> {
        object_in(path, self.text(path)?.as_bytes())
    }
}

/// With the line ends that are written here, whichever an editor or Git has given it.
fn text_of(path: &str, bytes: &[u8]) -> Result<String, TrackError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.replace("\r\n", "\n")),
        (.., true) => Err(TrackError::in_file(path, "it is not UTF-8, so save it again as UTF-8")),
    }
}

fn object_in(path: &str, bytes: &[u8]) -> Result<Value, TrackError> {
    let value = crate::json::parse(bytes).map_err(|problem| TrackError::in_file(path, problem))?;
    if value.is_object() { Ok(value) } else { Err(TrackError::in_file(path, "it must be an object")) }
}

#[expect(clippy::needless_pass_by_value, reason = "It is one of the formats that `Update::offer_json` takes.")]
fn pretty(value: Value) -> String {
    format!("{value:#}\n")
}
