//! The track's `config.json`, which `specs/` has without its UUIDs.

use greenflag_project::digest;
use serde_json::{Value, json};

use super::{AROUND, CONFIG, Files, Track, TrackError};
use crate::scaffold::config::is_slug;

/// Pointers to its lists. Those of the exercises are also their folders.
pub(super) const EXERCISES: [&str; 2] = ["/exercises/concept", "/exercises/practice"];
pub(super) const CONCEPTS: &str = "/concepts";

/// The entries of a list, each with its slug.
pub(super) fn entries<'a>(config: &'a Value, list: &str) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
    let all = config.pointer(list).and_then(Value::as_array).into_iter().flatten();
    all.filter_map(|entry| Some((entry["slug"].as_str()?, entry)))
}

pub(super) fn complete(mut config: Value, specs: &Files) -> Result<Value, TrackError> {
    let wrong = |problem| Err(TrackError::in_file(&format!("{AROUND}{CONFIG}"), problem));
    let listed: Vec<_> = EXERCISES.iter().flat_map(|list| entries(&config, list)).map(|(slug, _)| slug).collect();
    if let Some(slug) = Track::slugs(specs).find(|slug| !listed.contains(slug)) {
        return wrong(format!("the exercise {slug:?} is not listed: give it an entry under \"exercises\""));
    }
    if let Some(slug) = listed.iter().find(|slug| Track::slugs(specs).all(|other| other != **slug)) {
        return wrong(format!("the exercise {slug:?} is listed, but has no folder with a .meta/config.json"));
    }
    if let Some(slug) = entries(&config, CONCEPTS).map(|(slug, _)| slug).chain(listed).find(|slug| !is_slug(slug)) {
        return wrong(format!("{slug:?} is not a slug: use small letters, digits and hyphens"));
    }
    // The places are those that `configlet fmt` wants.
    for list in EXERCISES {
        add_uuids(&mut config, list, "exercise", 2);
    }
    add_uuids(&mut config, CONCEPTS, "concept", 0);
    Ok(config)
}

pub(super) fn complete_docs(mut config: Value) -> Value {
    add_uuids(&mut config, "/docs", "doc", 0);
    config
}

fn add_uuids(config: &mut Value, list: &str, kind: &str, place: usize) {
    let entries = config.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
    for entry in entries.filter_map(Value::as_object_mut).filter(|entry| !entry.contains_key("uuid")) {
        let uuid = uuid(kind, entry.get("slug").and_then(Value::as_str).unwrap_or_default());
        entry.shift_insert(place.min(entry.len()), "uuid".to_owned(), json!(uuid));
    }
}

/// The website ties learners' work to it, so it must never change. Exercism takes only the form of version 4.
fn uuid(kind: &str, slug: &str) -> String {
    let hex = digest(format!("greenflag scratch {kind} {slug}").as_bytes());
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}
