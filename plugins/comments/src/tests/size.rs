//! Projects far deeper and longer than a stack could follow by recursion.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::thread;

use greenflag_grader::plugins::Subject;
use greenflag_project::Project;
use greenflag_sdk::{Param, Plugin, Purpose};

use crate::Comments;

/// The checks that fire, on a stack too small for recursion.
fn fired(source: String) -> BTreeSet<String> {
    let read = move || Subject::new(&Project::from_text(&source).unwrap(), Purpose::Lint).input().clone();
    let input = thread::Builder::new().stack_size(64 << 20).spawn(read).unwrap().join().unwrap();
    let output =
        thread::Builder::new().stack_size(64 << 10).spawn(move || Comments.run(&input)).unwrap().join().unwrap();
    output.comments.iter().map(|comment| comment.pointer.replace("scratch.general.", "")).collect()
}

#[test]
fn blocks_may_nest_as_deeply_as_the_loader_allows() {
    let depth = 490;
    let opening = "if <(x) > (1)> then\nask [a] and wait\nelse\n".repeat(depth);
    let found = fired(format!("when green flag clicked\n{opening}set [x v] to (1)\n{}", "end\n".repeat(depth)));
    assert!(found.contains("variable_not_initialized"), "{found:?}");
}

#[test]
fn a_use_is_found_at_the_end_of_a_long_chain_of_calls() {
    let mut source = "when green flag clicked\nstep0\n".to_owned();
    for step in 0..5_000 {
        writeln!(source, "define step{step}\nstep{}", step + 1).unwrap();
    }
    let found = fired(source + "define step5000\nchange [x v] by (1)\nstep0");
    assert!(found.contains("endless_recursion") && found.contains("variable_not_initialized"), "{found:?}");
}

#[test]
fn calls_that_share_more_variables_than_the_budget_covers_raise_no_false_alarm() {
    let mut source = "when green flag clicked\nstep0\nsay (join (v0) (v1999))\n".to_owned();
    for step in 0..2_000 {
        writeln!(source, "define step{step}\nset [v{step} v] to (1)\nstep{}", step + 1).unwrap();
    }
    let found = fired(source + "define step2000\nsay [done]");
    assert!(found.contains("uses_custom_block") && !found.contains("variable_not_initialized"), "{found:?}");
}

#[test]
fn a_flood_of_findings_is_cut_short_and_hides_no_other_check() {
    let source = format!("//Sprite: {}\n//Variable: idle\n{}", "n".repeat(300), "repeat (1)\nend\n\n".repeat(34_000));
    let output = Comments.run(Subject::new(&Project::from_text(&source).unwrap(), Purpose::Lint).input());
    let [.., unused, left_out] = &output.comments[..] else { panic!("{:?}", output.comments) };
    assert_eq!((output.comments.len(), &*unused.pointer), (100_002, "scratch.general.unused_variable"));
    assert_eq!(left_out.params["count"], Param::from(2_000));
    assert_eq!(unused.params["owner"], Param::from("n".repeat(201)));
}
