mod budget;
mod decoration;
mod endless;
mod expect;
mod game_recipes;
mod games;
mod hooks;
mod language;
mod network;
mod numbers;
mod player;
mod reading;
mod results;

use greenflag_decisions::{Limits, Options, Report, Spec, Verdict, evaluate};
use greenflag_project::Project;
use serde_json::{Value as Json, json};

/// A spec of one category with these tests.
fn document(tests: &Json) -> Json {
    json!({"title": "Spec", "categories": [{"title": "All", "tests": tests}]})
}

fn parse(document: &Json) -> Spec {
    Spec::parse(document.to_string().as_bytes(), &Limits::default()).unwrap()
}

/// A project whose green flag runs these blocks.
fn project(blocks: &str) -> Project {
    Project::from_text(&format!("when green flag clicked\n{blocks}")).unwrap()
}

fn report(document: &Json, blocks: &str) -> Report {
    evaluate(&parse(document), &project(blocks), &Options::default())
}

fn verdicts(report: &Report) -> Vec<Verdict> {
    report.tests().map(|test| test.verdict).collect()
}

/// Checks the verdict of each project, given as the blocks under its first green flag, in its test.
#[track_caller]
fn check(cases: &[(&str, Json, Verdict)]) {
    let wrong = cases.iter().filter_map(|(blocks, test, wanted)| {
        let report = report(&document(&json!([test])), blocks);
        let status = &report.categories[0].tests[0].main.status;
        (verdicts(&report) != [*wanted]).then(|| format!("{blocks}\n{test}\nshould be {wanted:?}, but is {status:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

fn lit(value: impl Into<Json>) -> Json {
    json!({"op": "lit", "v": value.into()})
}

fn select(source: &str, keys: &[&str]) -> Json {
    json!({"op": "cmapitem", "m": source, "k": keys})
}

fn constant(fulfilled: bool) -> Json {
    json!({"op": "special-crit", "v": if fulfilled { "fulfilled" } else { "not-fulfilled" }})
}
