mod mistakes;
mod unnoticed;

use greenflag_decisions::{Options, Spec, evaluate_with};
use greenflag_mutate::Tested;
use greenflag_project::Project;
use greenflag_vm::Program;
use serde_json::{Value as Json, json};

/// The blocks go under a green flag on line 1, with `; ` between lines.
fn with_tested<T>(tests: &Json, blocks: &str, work: impl FnOnce(Tested<'_>) -> T) -> T {
    let document = json!({"title": "Spec", "roles": {"cat": {"sprite": "sprite"}}, "categories": [{"title": "All", "tests": tests}]});
    let options = &Options::default();
    let spec = &Spec::parse(document.to_string().as_bytes(), &options.limits).unwrap();
    let project = &Project::from_text(&format!("when green flag clicked\n{}", blocks.replace("; ", "\n"))).unwrap();
    let program = &Program::new(project);
    work(Tested { spec, project, program, report: &evaluate_with(spec, project, program, options), options })
}

/// Each test has one answer, and what should be said.
fn asks_and_says(cases: &[(&str, &str)]) -> Json {
    cases.iter().map(|(answer, said)| json!({"input": [answer], "expect": {"says": said}})).collect()
}
