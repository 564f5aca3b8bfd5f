//! Sound inputs of each kind, for mutations to start from.

use std::fs;
use std::path::Path;

use greenflag_generator::{self as generator, Profile};
use greenflag_project::{Package, Project, Target};
use serde_json::json;

/// What specs and plugin outputs are tried on.
pub(crate) const SOLUTION: &str = "//List: words = [a] [é] [3]
when green flag clicked
ask [How many?] and wait
set [total v] to (pick random (1) to (3))
add (answer) to [words v]
if <(total) > (1)> then
  think (words)
end
pen down
move (10) steps
say (join [Hi ] (answer))";

/// The file at this path in each of the ready exercises.
fn of_each_exercise(path: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../specs");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path().join(path)).collect();
    files.sort();
    files.iter().filter(|file| file.exists()).map(|file| fs::read(file).unwrap()).collect()
}

/// Random programs, cut to a few scripts so that each is quick to try.
fn generated() -> impl Iterator<Item = Project> {
    let profiles = [Profile::Everything, Profile::Scripts, Profile::Loops].into_iter().cycle();
    (0..30).zip(profiles).map(|(seed, profile)| {
        let project = generator::case(seed, profile).project;
        let cut =
            |target: &Target| Target { scripts: target.scripts.iter().take(2).cloned().collect(), ..target.clone() };
        let sprites = project.sprites().iter().take(2).map(cut).collect();
        Project::new(cut(project.stage()), sprites, project.assets().clone())
    })
}

pub(crate) fn text_projects() -> Vec<Vec<u8>> {
    let mut texts = of_each_exercise(".meta/example.scratchblocks");
    texts.extend(generated().map(|project| project.to_text().into_bytes()));
    texts
}

pub(crate) fn saved_projects() -> Vec<Vec<u8>> {
    let mut files: Vec<_> = generated().map(|project| project.to_json().into_bytes()).collect();
    files.push(Package::of(Project::from_text(SOLUTION).unwrap()).to_sb3().unwrap());
    files
}

pub(crate) fn all_projects() -> Vec<Vec<u8>> {
    [text_projects(), saved_projects()].concat()
}

pub(crate) fn specs() -> Vec<Vec<u8>> {
    of_each_exercise("spec.json")
}

pub(crate) fn plugin_outputs() -> Vec<Vec<u8>> {
    let params = json!({"name": "x*y", "code": {"block": 2, "count": 2}});
    let output = json!({
        "comments": [
            {"comment": "track.general.advice", "type": "actionable", "params": params, "block": 3},
            {"comment": "track.general.praise", "type": "celebratory"},
        ],
        "tags": ["construct:list", "uses:two words"],
        "log": ["a line"],
        "markdown": {"track.general.advice": "Rename %{name}, 100%% of the time:\n\n%{code}\n"},
    });
    vec![output.to_string().into_bytes()]
}
