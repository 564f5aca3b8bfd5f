//! The VM through its public interface. Every run here goes through every engine, which must agree.

mod engines;
mod evidence;
mod extensions;
mod limits;
mod representations;
mod scheduler;
mod settling;
mod setup;
mod values;

use greenflag_project::Project;
use greenflag_vm::{Limits, Outcome, Setup};

fn project(source: &str) -> Project {
    Project::from_text(source).unwrap_or_else(|error| panic!("{error:?}"))
}

fn run_project(project: &Project, setup: &Setup, limits: &Limits) -> Outcome {
    engines::compare(project, setup, limits, 0).outcome
}

/// For generated programs. `GREENFLAG_SEEDS=1000..2000` chooses others, or more.
fn seeds() -> std::ops::Range<u64> {
    let seeds = std::env::var("GREENFLAG_SEEDS").unwrap_or_else(|_| "0..120".to_owned());
    let (first, end) = seeds.split_once("..").expect("a range of seeds");
    first.parse().unwrap()..end.parse().unwrap()
}

fn run_with(source: &str, setup: &Setup) -> Outcome {
    run_project(&project(source), setup, &Limits::default())
}

fn run(source: &str) -> Outcome {
    run_with(source, &Setup::default())
}

/// What was said, with spaces between.
fn said(outcome: &Outcome) -> String {
    outcome.sayings.iter().map(|saying| saying.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// What these blocks say under a green flag.
fn says(blocks: &str) -> String {
    said(&run(&format!("when green flag clicked\n{blocks}")))
}
