use greenflag_mutate::{Slip, find_mistakes};
use serde_json::{Value as Json, json};

use crate::{asks_and_says, with_tested};

/// The line and the slip of each mistake.
fn found(tests: &Json, blocks: &str) -> Vec<(usize, Slip)> {
    with_tested(tests, blocks, |tested| {
        let mistakes = find_mistakes(tested, &|_| None);
        mistakes.iter().map(|it| (tested.project.line_of(it.block).unwrap(), it.slip)).collect()
    })
}

const SUM: &str = "ask [?] and wait; set [n v] to (answer); set [sum v] to (0); set [i v] to (1); repeat (n); \
                   change [sum v] by (i); change [i v] by (1); end; say (join [Sum: ] (sum))";

#[test]
fn each_slip_in_a_loop_is_found_on_its_line() {
    let tests =
        asks_and_says(&[("3", "Sum: 6"), ("1", "Sum: 1"), ("5", "Sum: 15"), ("0", "Sum: 0"), ("10", "Sum: 55")]);
    assert_eq!(found(&tests, SUM), []);
    for (old, new, line, slip) in [
        ("[i v] to (1)", "[i v] to (0)", 5, Slip::Number),
        ("change [sum v] by (i)", "set [sum v] to (i)", 7, Slip::SetOrChange),
        ("by (i)", "by (n)", 7, Slip::Variable),
        ("by (i)", "by [i]", 7, Slip::TypedName),
        ("change [i v] by (1); ", "", 6, Slip::MissingIncrement),
        ("change [i v] by (1); end", "end; change [i v] by (1)", 9, Slip::Nesting),
        ("[Sum: ]", "[Sum:]", 10, Slip::Spaces),
        ("[Sum: ]", "[Summ: ]", 10, Slip::Text),
        ("join [Sum: ] (sum)", "join (sum) [Sum: ]", 10, Slip::Operands),
        ("end; ", "end; ; ", 11, Slip::Loose),
    ] {
        assert_eq!(found(&tests, &SUM.replace(old, new)), [(line, slip)], "{new}");
    }
}

#[test]
fn a_boundary_comes_with_its_number_and_its_edit() {
    let tests = asks_and_says(&[("15", "warm"), ("14", "cold"), ("30", "warm"), ("14.5", "cold")]);
    let blocks = "ask [?] and wait; if <(answer) > (15)> then; say [warm]; else; say [cold]; end";
    let mistake = with_tested(&tests, blocks, |tested| find_mistakes(tested, &|_| None)).remove(0);
    assert_eq!((mistake.slip, mistake.detail.as_deref()), (Slip::Boundary, Some("15")));
    assert_eq!(mistake.edit.unwrap().to_string(), "- if <(answer) > (15)> then\n+ if <not <(answer) < (15)>> then");
}

#[test]
fn two_slips_are_found_together() {
    let tests = asks_and_says(&[("3", "Sum: 6"), ("4", "Sum: 10"), ("5", "Sum: 15")]);
    assert_eq!(
        found(&tests, &SUM.replace("[Sum: ]", "[Sum:]").replace("[i v] to (1)", "[i v] to (0)")),
        [(5, Slip::Number)]
    );
}

#[test]
fn without_an_edit_the_decision_that_went_wrong_is_named() {
    let tests = asks_and_says(&[
        ("1996", "yes"),
        ("1997", "no"),
        ("1900", "no"),
        ("2000", "yes"),
        ("2100", "no"),
        ("2008", "yes"),
    ]);
    let blocks = "ask [?] and wait; if <((answer) mod (4)) = (0)> then; say [yes]; else; say [no]; end";
    assert_eq!(found(&tests, blocks), [(3, Slip::Decision)]);
}

#[test]
fn a_project_that_does_something_else_gets_no_pointer() {
    assert_eq!(found(&asks_and_says(&[("abc", "cba"), ("no", "on"), ("xyz", "zyx")]), SUM), []);
}

#[test]
fn a_game_gets_a_mistake_for_each_of_its_parts() {
    let tests = json!([
        {"steps": [{"for": "0.5s", "always": {"cat": {"y": {"step": -5}}}}]},
        {"steps": [{"expect": {"cat": {"size": 50}}}]},
    ]);
    assert_eq!(
        found(&tests, "set size to (70) %; forever; change y by (5); end"),
        [(4, Slip::Sign), (2, Slip::Number)]
    );
}

#[test]
fn edits_that_never_end_do_not_hold_the_search_up() {
    let blocks = "ask [?] and wait; repeat until <((i) * (i)) = (answer)>; change [i v] by (2); end; say (i)";
    assert_eq!(found(&asks_and_says(&[("9", "3"), ("16", "4"), ("49", "7")]), blocks), [(4, Slip::Number)]);
}

#[test]
fn an_empty_line_is_not_blamed_if_the_blocks_below_it_would_do_harm() {
    let tests = asks_and_says(&[("1996", "yes"), ("1997", "no"), ("1900", "no"), ("2000", "yes"), ("2100", "no")]);
    let blocks = "ask [?] and wait; if <((answer) mod (4)) = (0)> then; say [yes]; else; say [no]; end; ; say [old]";
    assert_eq!(found(&tests, blocks), [(3, Slip::Decision)]);
}

#[test]
fn a_moved_block_is_shown_with_the_one_that_it_passes() {
    let tests = asks_and_says(&[("3", "3"), ("4", "4")]);
    let blocks = "set [n v] to (answer); ask [?] and wait; say (join (n) [])";
    let mistake = with_tested(&tests, blocks, |tested| find_mistakes(tested, &|_| None)).remove(0);
    assert_eq!(
        mistake.edit.unwrap().to_string(),
        "  when green flag clicked\n+ ask [?] and wait\n  set [n v] to (answer)\n- ask [?] and wait\n  say (join (n) [])"
    );
}
