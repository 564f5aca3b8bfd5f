//! One exercise of `specs/`, as a track has it.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Track, TrackError, Update, object_in, text_of};
use crate::scaffold::config::formatted;
use crate::{Misfit, Owner, Scaffold, Suite, Upstream, starter};

/// An exercise that has this file is one of Exercism's, so `configlet sync` replaces its instructions and its blurb.
const OWN_CASES: &str = ".meta/cases.json";
const UNSYNCED_INSTRUCTIONS: &str = "\
# Instructions

<!-- `configlet sync` replaces this file. Write in instructions.append.md. -->
";

impl Track<'_> {
    /// Returns the cases that its `tests.toml` keeps and that cannot be solved.
    pub(super) fn exercise(&self, slug: &str, folder: &str, update: &mut Update) -> Result<Vec<Misfit>, TrackError> {
        let source = format!("{slug}/");
        let mut files: BTreeMap<_, _> = self.below(&source).map(|(path, it)| (path.to_owned(), it.to_vec())).collect();
        files.remove(&starter::path(slug));
        let upstream = self.checkout.and_then(|checkout| checkout.exercises.get(slug));

        let text = |path: &str| files.get(path).map(|bytes| text_of(&format!("{source}{path}"), bytes)).transpose();
        let (mut config, mut append) =
            (self.json(&format!("{source}{}", Scaffold::CONFIG))?, text(Scaffold::INSTRUCTIONS_APPEND)?);
        let (own_cases, introduction) = (text(OWN_CASES)?, text(Scaffold::INTRODUCTION_APPEND)?);
        let (instructions, exclusions) = (text(Scaffold::INSTRUCTIONS)?, text(Scaffold::TESTS_TOML)?);
        config["authors"] = json!(update.authors());
        if own_cases.is_some() || upstream.is_some() {
            let blurb = config["blurb"].as_str().unwrap_or_default();
            append = Some(with_our_words(blurb, &instructions.unwrap_or_default(), &append.unwrap_or_default()));
            files.insert(Scaffold::INSTRUCTIONS.to_owned(), UNSYNCED_INSTRUCTIONS.into());
        }
        if upstream.is_some_and(|upstream| upstream.metadata.blurb.is_some()) {
            config["blurb"] = json!("");
        }
        files.remove(OWN_CASES);
        files.extend(own_cases.map(|cases| (Scaffold::ADDITIONAL_CASES.to_owned(), cases.into_bytes())));

        let suite = self.suite(slug, folder, upstream, exclusions.as_deref(), &files, update)?;
        let scaffold = Scaffold {
            suite: suite.as_ref(),
            upstream,
            is_concept: false,
            config: Some(&config.to_string()),
            instructions: append.as_deref(),
            introduction: introduction.as_deref(),
            stub_text: self.stub_text,
        };
        for file in scaffold.files(slug).map_err(|cause| TrackError::Exercise { slug: slug.to_owned(), cause })? {
            let is_upstreams =
                [Scaffold::INSTRUCTIONS, Scaffold::INTRODUCTION, Scaffold::TESTS_TOML].contains(&&*file.path);
            if file.owner == Owner::Generator || (file.owner == Owner::Maintainer && is_upstreams) {
                files.insert(file.path, file.text.into_bytes());
            }
        }
        for (name, bytes) in files {
            let path = format!("{folder}/{name}");
            match &*name {
                Scaffold::CONFIG => _ = update.offer_json(&path, object_in(&path, &bytes)?, formatted)?,
                // The suite came from the maintainers' own, so this one must not pass for it next time.
                Scaffold::TESTS_TOML if update.theirs(&path)?.is_some() => update.keep(&path),
                _ => update.offer(&path, bytes)?,
            }
        }
        if upstream.is_some() {
            update.note_upstream_cases(folder);
        }
        Ok(suite.map(|suite| suite.unsolvable().to_vec()).unwrap_or_default())
    }

    /// For an exercise that was made with `problem-specifications`, when that is not at hand. Writing it from `specs/`
    /// alone would take Exercism's cases and words away again.
    pub(super) fn only_authors(folder: &str, update: &mut Update) -> Result<(), TrackError> {
        let path = format!("{folder}/{}", Scaffold::CONFIG);
        let Some(mut config) = update.last_json(&path) else { return Ok(()) };
        config["authors"] = json!(update.authors());
        update.offer_json(&path, config, formatted).map(drop)
    }

    /// From Exercism's cases, if there are any, and the track's choice of them.
    fn suite(
        &self,
        slug: &str,
        folder: &str,
        upstream: Option<&Upstream>,
        exclusions: Option<&str>,
        files: &BTreeMap<String, Vec<u8>>,
        update: &Update,
    ) -> Result<Option<Suite>, TrackError> {
        let Some(data) = upstream.and_then(|upstream| upstream.canonical_data.as_deref()) else { return Ok(None) };
        let current = |name: &str, ours: Option<&[u8]>| {
            let path = format!("{folder}/{name}");
            update.current(&path, ours)?.map(|bytes| text_of(&path, &bytes)).transpose()
        };
        let tests_toml = current(Scaffold::TESTS_TOML, exclusions.map(str::as_bytes))?;
        let additional = current(Scaffold::ADDITIONAL_CASES, files.get(Scaffold::ADDITIONAL_CASES).map(|it| &it[..]))?;
        let suite = Suite::with_additional(data, additional.as_deref(), tests_toml.as_deref(), self.limits);
        suite.map(Some).map_err(|cause| TrackError::Data { slug: slug.to_owned(), cause })
    }
}

/// Puts what we wrote for children where `configlet sync` leaves it alone.
fn with_our_words(blurb: &str, instructions: &str, append: &str) -> String {
    let parts = [blurb, without_title(instructions), without_title(append)];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    format!("# Instructions append\n\n## Your task in Scratch\n\n{}\n", parts.join("\n\n"))
}

fn without_title(page: &str) -> &str {
    page.strip_prefix("# ").and_then(|titled| titled.split_once('\n')).map_or(page, |(_, rest)| rest).trim()
}
