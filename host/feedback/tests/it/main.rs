//! Each situation is a project in scratchblocks text and a test. The snapshots show what the learner reads.

mod evidence;
mod games;
mod messages;
mod text_mistakes;
mod unsupported;

use greenflag_decisions::{Options, Spec};
use greenflag_project::Project;
use serde_json::{Value as Json, json};

fn spec(tests: &Json) -> Spec {
    parse(&json!({"title": "Spec", "categories": [{"title": "All", "tests": tests}]}))
}

fn parse(document: &Json) -> Spec {
    Spec::parse(document.to_string().as_bytes(), &options().limits).unwrap()
}

/// A project whose green flag runs these blocks.
fn project(blocks: &str) -> Project {
    Project::from_text(&format!("when green flag clicked\n{blocks}")).unwrap()
}

/// With limits that an endless loop reaches quickly.
fn options() -> Options<'static> {
    let mut options = Options::default();
    let limits = &mut options.limits;
    (limits.allowance_steps, limits.pool_steps, limits.frames, limits.memory_bytes) = (400_000, 800_000, 300, 100_000);
    options
}
