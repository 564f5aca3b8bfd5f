//! Loops that cannot end are stopped at once, and those that only seem so cost their steps once.

use greenflag_decisions::{Attempt, Options, Status, Verdict, evaluate};
use greenflag_vm::Cut;
use serde_json::json;

use crate::{check, document, parse, project, report, verdicts};

fn main_attempt(blocks: &str) -> Attempt {
    let test = json!({"input": [7], "expect": {"says": "done"}});
    report(&document(&json!([test])), &format!("ask [n?] and wait\nset [n v] to (answer)\n{blocks}\nsay [done]"))
        .categories[0]
        .tests[0]
        .main
        .clone()
}

#[test]
fn a_loop_that_cannot_end_is_stopped_early_and_named() {
    let loops = [
        "repeat until <(n) = (0)>\nchange [other v] by (1)\nend",
        "repeat until <(n) = (0)>\nchange [n v] by (-2)\nend",
        "repeat until <(n) < (0)>\nset [n v] to ((n) + (1))\nend",
        "repeat until <(n) < (0)>\nset [n v] to ((n) / (2))\nend",
        "repeat until <(n) = (1001)>\nset [n v] to ((((n) * (7)) + (1)) mod (1000))\nend",
        "repeat until <(letter (n) of [some words]) = [!]>\nchange [n v] by (1)\nend",
        "repeat until <(item (n) of [empty v]) = [x]>\nchange [n v] by (1)\nend",
        "repeat until <((5) mod (n)) = (0)>\nchange [n v] by (1)\nend",
        "repeat until <(n) = (0)>\nsay (n)\nchange [n v] by (1)\nend",
        "repeat (1e15)\nchange [n v] by (1)\nend",
        "repeat until <(n) > (1e15)>\nchange [n v] by (1)\nend",
        "repeat until <(x position) > (300)>\nturn right (1) degrees\nend",
        "repeat until <(n) > (10)>\nset [n v] to (1)\nchange [n v] by (1)\nend",
        "repeat until <(n) = (0)>\nif <((n) mod (2)) = (0)> then\nset [n v] to ((n) / (2))\nelse\nset [n v] to (((n) * (3)) + (1))\nend\nchange [count v] by (1)\nend",
        "repeat until <(x position) > (999)>\nmove (10) steps\nend",
        "forever\nset [n v] to ((1) - (n))\nif <(n) = (0)> then\nsay [done]\nstop [this script v]\nend\nend\n\nwhen I receive [no v]",
        "repeat until <((n) mod (2)) = (0)>\nchange [n v] by (2)\nend",
        "repeat until <(n) = [x]>\nset [n v] to (join (n) [a])\nsay (n)\nend",
        "repeat until <(length of (n)) = (0)>\nset [n v] to (join [a] (n))\nend",
        "add [a] to [all v]\nrepeat until <(length of [all v]) = (0)>\nadd [a] to [all v]\nend",
        "wait until <(n) = (0)>",
        "forever\nchange [n v] by (2)\nif <(n) = (2)> then\nsay [done]\nstop [all v]\nend\nend\n\nwhen I receive [no v]",
        "up (n)\n\ndefine up (k)\nif <(k) = (0)> then\nsay [done]\nelse\nup ((k) + (1))\nend\n\nwhen I receive [no v]",
        "count\nsay [done]\n\ndefine count // run without screen refresh\nforever\nchange [n v] by (1)\nend\n\nwhen I receive [no v]",
        "count\nsay [done]\n\ndefine count\nchange [n v] by (1)\ncount\n\nwhen I receive [no v]",
    ];
    for blocks in loops {
        let attempt = main_attempt(blocks);
        let steps = attempt.run.unwrap().steps;
        assert!(steps < 20_000_000, "{blocks} took {steps} steps");
        let status = attempt.status;
        assert!(matches!(status, Status::CutShort { cut: Cut::Endless, block: Some(_) }), "{blocks} {status:?}");
    }
}

#[test]
fn a_long_loop_that_ends_is_left_to_it() {
    let loops = [
        "repeat until <(n) > (900000)>\nchange [n v] by (1)\nend",
        "repeat until <(n) = (-900001)>\nchange [n v] by (-2)\nend",
        "repeat until <(length of [all v]) = (90000)>\nadd [x] to [all v]\nend",
        "repeat until <(x position) > (200)>\nchange x by (0.01)\nend",
        "set [by v] to (9000)\nrepeat until <(n) < (0)>\nchange [n v] by (by)\nchange [by v] by (-0.1)\nend",
        "repeat (300)\nset [n v] to (0)\nrepeat until <(n) = (3000)>\nchange [n v] by (1)\nend\nend",
        "repeat until <(timer) > (9)>\nset [n v] to ((1) - (n))\nend",
        "repeat until <(n) = (0)>\nwait (9999) seconds\nset [n v] to (0)\nend",
        "broadcast (go v)\nrepeat until <(x position) > (90)>\nset [n v] to ((1) - (n))\nend\nsay [done]\n\nwhen I receive [go v]\nglide (900) secs to x: (99) y: (0)\n\nwhen I receive [no v]",
        "repeat until <((n) mod (99991)) = (0)>\nchange [n v] by (2)\nend",
        "repeat until <(length of (n)) = (30000)>\nset [n v] to (join (n) [a])\nend",
        "repeat until <(pick random (1) to (99999)) = (n)>\nend",
        "broadcast (help v)\nwait until <(n) = (0)>\nsay [done]\n\nwhen I receive [help v]\nwait (999) seconds\nset [n v] to (0)",
    ];
    for blocks in loops {
        assert_eq!(main_attempt(blocks).status.verdict(), Verdict::Pass, "{blocks}");
    }
}

#[test]
fn a_loop_that_only_seems_endless_uses_up_one_share() {
    // The counter never catches up, but no state comes twice and the ranges of the two overlap.
    let blocks = "ask [n?] and wait\nset [n v] to (answer)\nif <(n) = (1)> then\nrepeat (9000000)\nchange [n v] by (1)\nend\n\
                  set [n v] to (0)\nend\nrepeat until <(n) = (goal)>\nchange [n v] by (1)\nchange [goal v] by (1)\nend\nsay [done]";
    let tests: Vec<_> = [5, 6, 1, 7, 0].map(|n| json!({"input": [n], "expect": {"says": "done"}})).into();
    let spec = parse(&document(&json!(tests)));
    let steps_with = |cores| {
        let mut options = Options { cores: std::num::NonZeroUsize::new(cores).unwrap(), ..Options::default() };
        options.limits.pool_steps = 400_000_000;
        let report = evaluate(&spec, &project(blocks), &options);
        assert_eq!(verdicts(&report), [Verdict::Error, Verdict::Error, Verdict::Pass, Verdict::Error, Verdict::Pass]);
        report.tests().map(|test| test.main.run.as_ref().unwrap().steps / 10_000_000).collect::<Vec<_>>()
    };
    assert_eq!(steps_with(1), [22, 3, 3, 3, 0]);
    assert_eq!(steps_with(4), [22, 3, 3, 3, 0]);
}

#[test]
fn a_loop_that_only_it_could_end_is_an_error_even_if_the_result_is_right() {
    let says_one = || json!({"expect": {"says": 1}});
    let winning = "say (1)\n\nwhen green flag clicked\nrepeat until <(score) = (9)>\nnext costume\nend\nsay [won]\n\n\
        when green flag clicked\nchange [score v] by (1)";
    check(&[
        ("set [i v] to (1)\nrepeat until <(i) > (3)>\nsay (i)\nend", says_one(), Verdict::Error),
        ("say (1)\nrepeat until <(i) > (3)>\nchange [i v] by (-1)\nend\nsay (2)", says_one(), Verdict::Error),
        ("say (1)\nrepeat until <key (space v) pressed?>\nnext costume\nend\nsay (2)", says_one(), Verdict::Pass),
        ("say (1)\nset [i v] to (1)\nrepeat until <(i) > (3)>\nnext costume\nend", says_one(), Verdict::Pass),
        (
            "repeat until <(i) = (1)>\nchange [i v] by (2)\nend\nsay [error]",
            json!({"expect": {"error": false}}),
            Verdict::Error,
        ),
        (
            "forever\nsay (1)\nchange [i v] by (1)\nif <(i) = (900000)> then\nstop [all v]\nend\nend",
            says_one(),
            Verdict::Pass,
        ),
        (winning, says_one(), Verdict::Pass),
    ]);
}
