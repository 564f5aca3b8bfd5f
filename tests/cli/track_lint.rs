//! What `configlet lint` and `configlet fmt` demand of a track, and what Exercism's guide to launching adds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;

const TRACK_KEYS: &str =
    "language slug active status blurb version online_editor test_runner files exercises concepts key_features tags";
const EXERCISE_KEYS: &str = "authors contributors files blurb source source_url custom";
const TRACK_FILES: &str = "docs/ABOUT.md docs/INSTALLATION.md docs/LEARNING.md docs/RESOURCES.md docs/SNIPPET.txt \
    docs/TESTS.md exercises/shared/.docs/help.md exercises/shared/.docs/tests.md";

/// Panics at the first fault.
pub(crate) fn lint(track: &Path) {
    let config = formatted_json(&track.join("config.json"), TRACK_KEYS);
    assert_eq!(config.as_object().unwrap().len(), TRACK_KEYS.split(' ').count());
    assert_eq!(config["version"], 3);
    assert!((1..=20).contains(&config["test_runner"]["average_run_time"].as_u64().unwrap()));
    assert!(is_text(&config["blurb"], 400) && texts(&config["tags"]).is_sorted() && !texts(&config["tags"]).is_empty());
    let features = config["key_features"].as_array().unwrap();
    assert_eq!(features.iter().filter(|it| is_text(&it["title"], 25) && is_text(&it["content"], 100)).count(), 6);
    has_files(track, TRACK_FILES.split_whitespace());

    let docs = formatted_json(&track.join("docs/config.json"), "docs");
    has_files(track, list(&docs["docs"]).iter().map(|doc| doc["path"].as_str().unwrap()));
    let (concept, practice) = (list(&config["exercises"]["concept"]), list(&config["exercises"]["practice"]));
    let entries = [concept, practice, list(&config["concepts"]), list(&docs["docs"])].concat();
    let uuids: BTreeSet<_> =
        entries.iter().map(|entry| entry["uuid"].as_str().unwrap()).filter(|it| is_uuid(it)).collect();
    assert_eq!(uuids.len(), entries.len());

    for slug in listed_folders(&track.join("concepts"), list(&config["concepts"]), "uuid slug name") {
        let folder = track.join("concepts").join(slug);
        has_files(&folder, ["about.md", "introduction.md"]);
        has_blurb_and_authors(&formatted_json(&folder.join(".meta/config.json"), "blurb authors contributors"));
        let links: Value = serde_json::from_slice(&fs::read(folder.join("links.json")).unwrap()).unwrap();
        assert!(
            list(&links)
                .iter()
                .all(|it| it["url"].as_str().unwrap().starts_with("https://") && is_text(&it["description"], 500))
        );
    }
    for slug in listed_folders(&track.join("exercises/concept"), concept, "slug name uuid concepts prerequisites") {
        let pages = [".docs/hints.md", ".docs/introduction.md", ".meta/design.md"];
        has_files(&track.join("exercises/concept").join(slug), pages);
        lint_exercise(&track.join("exercises/concept").join(slug), "exemplar");
    }
    let keys = "slug name uuid practices prerequisites difficulty";
    for slug in listed_folders(&track.join("exercises/practice"), practice, keys) {
        lint_exercise(&track.join("exercises/practice").join(slug), "example");
    }
    lint_syllabus(list(&config["concepts"]), concept, practice);
}

fn lint_exercise(folder: &Path, solution: &str) {
    let config = formatted_json(&folder.join(".meta/config.json"), EXERCISE_KEYS);
    has_blurb_and_authors(&config);
    assert_eq!(config["files"].as_object().unwrap().keys().collect::<Vec<_>>(), ["solution", "test", solution]);
    has_files(folder, config["files"].as_object().unwrap().values().flat_map(texts).chain([".docs/instructions.md"]));
}

fn lint_syllabus(concepts: &[Value], teachers: &[Value], practice: &[Value]) {
    let mut taught = BTreeSet::new();
    for (index, exercise) in teachers.iter().enumerate() {
        // Each needs only concepts above it, so there is no cycle.
        let needed = texts(&exercise["prerequisites"]);
        assert!(needed.is_empty() == (index == 0) && needed.iter().all(|it| taught.contains(it)), "{exercise}");
        let own = texts(&exercise["concepts"]);
        assert!(!own.is_empty() && own.into_iter().all(|concept| taught.insert(concept)), "{exercise}");
    }
    assert_eq!(taught, concepts.iter().map(|concept| concept["slug"].as_str().unwrap()).collect());
    let mut practised = BTreeMap::<&str, usize>::new();
    for exercise in practice {
        let (needed, practises) = (texts(&exercise["prerequisites"]), texts(&exercise["practices"]));
        assert_eq!(needed.is_empty(), exercise["slug"] == "hello-world", "{exercise}");
        assert!(needed.iter().chain(&practises).all(|concept| taught.contains(concept)), "{exercise}");
        assert!((1..=10).contains(&exercise["difficulty"].as_u64().unwrap()), "{exercise}");
        for concept in practises {
            *practised.entry(concept).or_default() += 1;
        }
    }
    assert!(practice.len() > 20 && practice[0]["slug"] == "hello-world");
    assert!(practised.values().all(|count| *count <= 10), "{practised:?}");
}

/// The entries and the folders must be the same, and each entry must have just these keys.
fn listed_folders<'a>(parent: &Path, entries: &'a [Value], keys: &str) -> Vec<&'a str> {
    for entry in entries {
        assert!(entry.as_object().unwrap().keys().eq(keys.split(' ')) && is_text(&entry["name"], 255), "{entry}");
    }
    let mut slugs: Vec<_> = entries.iter().map(|entry| entry["slug"].as_str().unwrap()).collect();
    let mut folders: Vec<_> =
        fs::read_dir(parent).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    slugs.sort_unstable();
    folders.sort();
    assert_eq!(slugs, folders);
    slugs
}

fn formatted_json(path: &Path, order: &str) -> Value {
    let text = fs::read_to_string(path).unwrap();
    let value: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(text, format!("{value:#}\n"), "{}", path.display());
    let places = value.as_object().unwrap().keys().map(|key| order.split(' ').position(|known| known == key).unwrap());
    assert!(places.is_sorted(), "{}", path.display());
    value
}

fn has_blurb_and_authors(config: &Value) {
    assert!(is_text(&config["blurb"], 350) && !texts(&config["authors"]).is_empty(), "{config}");
}

fn has_files<'a>(folder: &Path, names: impl IntoIterator<Item = &'a str>) {
    for path in names.into_iter().map(|name| folder.join(name)) {
        assert!(fs::metadata(&path).is_ok_and(|file| file.len() > 0), "{} is missing", path.display());
    }
}

fn is_uuid(text: &str) -> bool {
    let groups: Vec<_> = text.split('-').collect();
    groups.iter().map(|group| group.len()).eq([8, 4, 4, 4, 12])
        && groups.concat().chars().all(|digit| "0123456789abcdef".contains(digit))
        && groups[2].starts_with('4')
        && groups[3].starts_with(['8', '9', 'a', 'b'])
}

fn is_text(value: &Value, most_letters: usize) -> bool {
    value.as_str().is_some_and(|text| (1..=most_letters).contains(&text.trim().chars().count()))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn texts(value: &Value) -> Vec<&str> {
    list(value).iter().map(|text| text.as_str().unwrap()).collect()
}
