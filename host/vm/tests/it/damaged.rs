//! Projects that no editor would save.

use greenflag_project::Project;
use greenflag_project::generate::{self, Profile};
use greenflag_vm::{Limits, Setup};
use serde_json::Value as Json;

use crate::run_project;

/// Some value within `json`, mostly a small one.
fn somewhere<'j>(json: &'j mut Json, rng: &mut fastrand::Rng) -> &'j mut Json {
    let count = json.as_array().map(Vec::len).or(json.as_object().map(serde_json::Map::len)).unwrap_or(0);
    if count == 0 || rng.u8(..8) == 0 {
        return json;
    }
    let index = rng.usize(..count);
    match json {
        Json::Object(entries) => somewhere(entries.values_mut().nth(index).unwrap(), rng),
        items => somewhere(&mut items[index], rng),
    }
}

#[test]
fn whatever_loads_after_its_blocks_are_scrambled_runs_alike_on_both_engines() {
    let limits = Limits { steps: 50_000, ..Limits::default() };
    let mut loaded = 0;
    for seed in 0..40 {
        let (case, mut rng) = (generate::case(seed, Profile::Scripts), fastrand::Rng::with_seed(seed));
        // A strict parser refuses half a surrogate pair.
        let mut json: Json = serde_json::from_str(&case.project.to_json().replace(r"\ud", r"\u0")).unwrap();
        for target in json["targets"].as_array_mut().unwrap() {
            for _ in 0..10 {
                let stray = somewhere(&mut target["blocks"], &mut rng).clone();
                *somewhere(&mut target["blocks"], &mut rng) = stray;
            }
        }
        if let Ok(project) = Project::load(json.to_string().into(), &greenflag_project::Limits::default()) {
            let setup = Setup { answers: case.answers, frames: Some(10), ..Setup::default() };
            assert!(run_project(&project, &setup, &limits).frames <= 10, "seed {seed}");
            loaded += 1;
        }
    }
    assert!(loaded > 20, "only {loaded} scrambled projects loaded");
}
