use greenflag_grader::plugins::Subject;
use greenflag_project::Project;
use greenflag_sdk::{Plugin, Purpose};

use crate::Metrics;

/// ` | ` also ends a line, and `FLAG` stands for the green flag's hat.
fn measure(name: &str, source: &str) -> u64 {
    let project = Project::from_text(&source.replace(" | ", "\n").replace("FLAG", "when green flag clicked")).unwrap();
    let output = Metrics.run(Subject::new(&project, Purpose::Lint).input());
    output.metrics.iter().find(|metric| metric.name == name).unwrap().value.as_u64().unwrap()
}

#[test]
fn each_skill_has_its_levels() {
    let cases = [
        (
            "abstraction",
            [
                "FLAG | show | FLAG",
                "FLAG | show | FLAG | hide",
                "FLAG | hop | define hop | show",
                "FLAG | create clone of (myself v) | when I start as a clone | show",
            ],
        ),
        (
            "parallelism",
            [
                "when [a v] key pressed | show | when [b v] key pressed | show",
                "FLAG | show | FLAG | hide",
                "when [a v] key pressed | show | when [a v] key pressed | hide",
                "FLAG | broadcast (go v) | when I receive [go v] | show | when I receive [go v] | hide",
            ],
        ),
        (
            "logic",
            [
                "FLAG | if <not <mouse down?>> then | end",
                "FLAG | if <mouse down?> then | show | end",
                "FLAG | if <mouse down?> then | show | else | hide | end",
                "FLAG | wait until <not <mouse down?>>",
            ],
        ),
        (
            "synchronization",
            [
                "FLAG | broadcast (unheard v)",
                "FLAG | wait (1) seconds",
                "FLAG | broadcast (go v) | when I receive [go v] | show",
                "FLAG | wait until <mouse down?>",
            ],
        ),
        (
            "flow_control",
            [
                "FLAG | show",
                "FLAG | show | hide",
                "FLAG | forever | show | end",
                "FLAG | repeat until <mouse down?> | show | end",
            ],
        ),
        (
            "user_interactivity",
            ["FLAG", "FLAG | show", "FLAG | go to (mouse-pointer v)", "when [loudness v] > (10) | show"],
        ),
        (
            "data_representation",
            ["FLAG | say [hi]", "FLAG | move (1) steps", "FLAG | set [x v] to (1)", "FLAG | add (1) to [l v]"],
        ),
    ];
    for (skill, sources) in cases {
        assert_eq!(sources.map(|source| measure(skill, source)), [0, 1, 2, 3], "{skill}");
    }
}

#[test]
fn code_that_cannot_run_earns_nothing() {
    let clever = "repeat until <not <mouse down?>> | add (1) to [l v] | end";
    for source in [clever.to_owned(), format!("define hop | {clever}"), format!("when I receive [go v] | {clever}")] {
        assert_eq!(["computational_thinking", "complexity"].map(|name| measure(name, &source)), [0, 0]);
        assert_eq!(measure("dead_blocks", &source), measure("blocks", &source));
    }
    assert_eq!(measure("computational_thinking", &format!("FLAG | {clever}")), 3 + 3 + 2 + 3);
}

#[test]
fn clicks_on_two_sprites_are_two_events() {
    let script = "when this sprite clicked | show";
    assert_eq!(measure("parallelism", &format!("//Sprite: A | {script} | //Sprite: B | {script}")), 0);
    assert_eq!(measure("parallelism", &format!("{script} | {script}")), 2);
}

#[test]
fn sizes_and_complexity_are_counted() {
    let source = "FLAG | forever | if <mouse down?> then | set [x v] to (1) | end | end | FLAG | hop | define hop | add (x) to [l v]";
    let names = ["sprites", "scripts", "blocks", "longest_script", "custom_blocks", "variables", "lists"];
    assert_eq!(names.map(|name| measure(name, source)), [1, 3, 10, 5, 1, 1, 1]);
    assert_eq!(["complexity", "highest_complexity", "deepest_nesting"].map(|name| measure(name, source)), [5, 3, 2]);
}
