//! Seeded properties of printing, parsing and saving.

use std::collections::BTreeSet;

use greenflag_generator::{self as generator, Profile};
use greenflag_project::{Block, Opcode, Package, Part, Project, Target};

use crate::{load, parse};

fn programs(count: u64) -> impl Iterator<Item = (u64, Project)> {
    (0..count).map(|seed| (seed, generator::case(seed, Profile::Everything).project))
}

/// All that a project says, apart from ids and from the types of literals.
fn meaning(project: &Project) -> Vec<String> {
    let mut lines = Vec::new();
    for target in project.targets() {
        let Target { name, costumes, costume, sounds, volume, tempo, placement, .. } = target;
        let placement = greenflag_project::Placement { layer: 0, ..*placement };
        lines.push(format!("{name:?} {costumes:?} {costume} {sounds:?} {volume} {tempo} {placement:?}"));
        lines.extend(target.variables.iter().map(|it| format!("{:?} {:?} {}", it.name, it.value, it.shown)));
        lines.extend(target.lists.iter().map(|it| format!("{:?} {:?} {}", it.name, it.items, it.shown)));
        for script in &target.scripts {
            lines.push(format!("script of {}, warp {:?}", script.blocks.len(), script.definition().map(|it| it.warp)));
            lines.extend(script.walk().map(block_meaning));
        }
    }
    let mut back_to_front: Vec<_> = project.sprites().iter().collect();
    back_to_front.sort_by_key(|sprite| sprite.placement.layer);
    lines.extend(back_to_front.into_iter().map(|sprite| sprite.name.clone()));
    lines
}

fn block_meaning(block: &Block) -> String {
    let part = |part| match part {
        Part::Literal(value, _) => value.to_string(),
        Part::Menu { label, .. } => label.to_owned(),
        Part::Reporter(_) => "reporter".to_owned(),
        Part::Branch(blocks) => format!("{} blocks", blocks.len()),
        other => format!("{other:?}"),
    };
    format!("{:?} {:?}", block.opcode(), block.parts().into_iter().map(part).collect::<Vec<_>>())
}

#[track_caller]
fn assert_same_meaning(before: &Project, after: &Project, seed: u64) {
    let (before, after) = (meaning(before), meaning(after));
    assert_eq!(before.iter().zip(&after).find(|(before, after)| before != after), None, "seed {seed}");
    assert_eq!(before.len(), after.len(), "seed {seed}");
}

#[test]
fn printed_text_reads_back_as_the_same_program() {
    let mut seen = BTreeSet::new();
    for (seed, project) in programs(300) {
        let text = project.to_text();
        let reread = Project::from_text(&text).unwrap_or_else(|error| panic!("seed {seed}: {error:?}"));
        assert_same_meaning(&project, &reread, seed);
        assert_eq!(reread.to_text(), text, "seed {seed}");
        seen.extend(project.blocks().filter_map(Block::opcode));
    }
    let unseen: Vec<_> = Opcode::ALL.iter().filter(|opcode| !seen.contains(opcode)).collect();
    assert!(unseen.is_empty(), "never generated: {unseen:?}");
}

#[test]
fn a_saved_sb3_loads_as_the_same_program() {
    for (seed, project) in programs(40) {
        let reloaded = load(Package::of(project.clone()).to_sb3().unwrap()).unwrap();
        assert_same_meaning(&project, &reloaded, seed);
        assert_eq!(reloaded.to_text(), project.to_text(), "seed {seed}");
    }
}

#[test]
fn a_setting_keeps_the_sign_of_zero() {
    let mut project = parse("show");
    project = Project::new(Target { tempo: -0.0, ..project.stage().clone() }, Vec::new(), project.assets().clone());
    assert!(parse(&project.to_text()).stage().tempo.is_sign_negative());
}

/// Deletes, repeats or moves a few short runs of characters.
fn mangle(text: &str, rng: &mut fastrand::Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..characters.len());
        let run = start..characters.len().min(start + rng.usize(1..6));
        let piece = characters[run.clone()].to_vec();
        if rng.bool() && piece.len() < characters.len() {
            characters.drain(run);
        }
        let at = rng.usize(..=characters.len());
        characters.splice(at..at, piece.into_iter().filter(|_| rng.bool()));
    }
    characters.into_iter().collect()
}

#[test]
fn whatever_loads_from_a_mangled_file_prints_as_text_that_reads_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut loaded = 0;
    for (_, project) in programs(25) {
        for script in project.targets().iter().flat_map(|target| &target.scripts).take(6) {
            let stage = Target { scripts: vec![script.clone()], ..project.stage().clone() };
            let small = Project::new(stage, Vec::new(), project.assets().clone());
            for source in [small.to_text(), small.to_json()].iter().cycle().take(16) {
                let mangled = mangle(source, &mut rng);
                let Ok(project) = load(mangled.as_str()) else { continue };
                let text = project.to_text();
                assert_eq!(parse(&text).to_text(), text, "from {mangled}");
                loaded += 1;
            }
        }
    }
    assert!(loaded > 200, "only {loaded} mangled files loaded");
}
