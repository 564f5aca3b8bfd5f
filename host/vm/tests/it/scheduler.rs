//! Turns, frames, calls, broadcasts and clones.

use crate::{run, said, says};

/// Scripts that say `out` once the others have added to it.
fn order(scripts: &str) -> String {
    said(&run(&format!("{scripts}\n\nwhen green flag clicked\nwait (1) seconds\nsay (out :: list)")))
}

const OTHER: &str = "when green flag clicked\nrepeat (3)\nadd [b] to [out v]\nend";

#[test]
fn loops_take_turns_unless_in_warp() {
    let looping = "repeat (3)\nadd [a] to [out v]\nend";
    assert_eq!(order(&format!("when green flag clicked\n{looping}\n\n{OTHER}")), "ababab");
    let warp = format!("define go // run without screen refresh\n{looping}\n\nwhen green flag clicked\ngo");
    assert_eq!(order(&format!("{warp}\n\n{OTHER}")), "aaabbb");
}

#[test]
fn only_a_recursive_call_yields() {
    let down = "define down (n)\nadd [a] to [out v]\nif <(n) > (0)> then\ndown ((n) - (1))\nend";
    assert_eq!(order(&format!("{down}\n\nwhen green flag clicked\ndown (2)\ndown (0)\n\n{OTHER}")), "ababaab");
}

#[test]
fn a_loop_that_draws_goes_round_once_a_frame() {
    let frames = |body: &str| run(&format!("when green flag clicked\n{body}\nend")).frames;
    assert_eq!(frames("repeat (10)\nmove (1) steps"), 11);
    assert_eq!(frames("hide\nrepeat (10)\nmove (1) steps"), 1);
    assert_eq!(frames("repeat (25000)\nchange [x v] by (1)"), 3);
}

#[test]
fn threads_that_wait_use_up_their_share_of_a_frame() {
    let source = "when green flag clicked\nbroadcast [go v] and wait\nstop [all v]

        when I receive [go v]\nrepeat (100000)\nend

        when green flag clicked\nwait (100) seconds";
    assert_eq!(run(source).frames, 31);
}

#[test]
fn a_loop_that_only_tests_costs_one_round_a_frame_until_it_reacts() {
    let source =
        "when green flag clicked\nforever\nif <(timer) > (1)> then\nif <(n) < (50)> then\nchange [n v] by (1)\nend\nend
        if <(n) = (50)> then\nsay (timer)\nstop [all v]\nend\nend";
    let outcome = run(source);
    assert!(said(&outcome) == "1.033" && outcome.steps < 50_000, "{outcome:?}");
}

#[test]
fn time_is_virtual() {
    assert_eq!(says("say (timer)\nwait (3600) seconds\nsay (timer)\nsay (current [hour v])"), "0.033 3600.033 1");
}

#[test]
fn arguments_are_passed_by_value_and_survive_calls() {
    let source =
        "define swap (a) (b) (n)\nif <(n) > (0)> then\nswap (b) (join (a) [!]) ((n) - (1))\nend\nsay (join (a) (b))

        when green flag clicked\nswap [x] [y] (2)";
    assert_eq!(said(&run(source)), "x!y! yx! xy");
}

#[test]
fn deep_recursion_does_not_use_the_hosts_stack() {
    let source = "define dive (n) // run without screen refresh
        if <(n) = (0)> then\nstop [this script v]\nend\ndive ((n) - (1))\nchange [depth v] by (1)

        when green flag clicked\ndive (300000)\nsay (depth)";
    assert_eq!(said(&run(source)), "300000");
}

#[test]
fn a_broadcast_restarts_its_scripts_and_can_wait_for_them() {
    let source = "when green flag clicked\nbroadcast [go v]\nwait (0.1) seconds\nbroadcast [go v] and wait\nsay [after]

        when I receive [go v]\nsay [start]\nwait (1) seconds\nsay [end]";
    assert_eq!(said(&run(source)), "start start end after");
}

#[test]
fn clones_have_their_own_variables_and_there_are_300_at_most() {
    let source = "//Sprite: Cat\n//Variable: id = [0]

        when green flag clicked\nrepeat (400)\nchange [id v] by (1)\ncreate clone of [myself v]\nend
        broadcast [report v] and wait\nsay (sum)

        when I receive [report v]\nchange [sum v] by (((id) * (1000)) + (([id v] of [Cat v]) / (400)))";
    let outcome = run(source);
    assert_eq!((said(&outcome).as_str(), outcome.state.clones.len()), ("45550301", 300));
}

#[test]
fn the_rest_of_the_pass_runs_after_stop_all() {
    let source = format!("when green flag clicked\nstop [all v]\n\n{OTHER}");
    assert_eq!(run(&source).state.targets[0].lists[0].1, ["b".into()]);
}

#[test]
fn a_wait_until_that_passes_is_not_taken_for_idle() {
    let source = "when green flag clicked\nrepeat (5)\nwait until <(turn) = (0)>\nset [turn v] to (1)\nend

        when green flag clicked\nrepeat (5)\nwait until <(turn) = (1)>\nset [turn v] to (0)\nend";
    assert_eq!(run(source).frames, 1);
}
