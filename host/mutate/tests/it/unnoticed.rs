use greenflag_mutate::{Unnoticed, unnoticed_edits};

use crate::{asks_and_says, with_tested};

const BLOCKS: &str = "ask [How warm?] and wait; if <(answer) < (15)> then; say [cold]; else; say [warm]; end";

fn unnoticed(cases: &[(&str, &str)]) -> Vec<Unnoticed> {
    let strength = with_tested(&asks_and_says(cases), BLOCKS, |tested| unnoticed_edits(tested, &|work| work()));
    assert!(strength.tried == strength.edits && strength.edits > 20);
    strength.unnoticed
}

#[test]
fn a_spec_without_the_boundary_is_shown_the_input_that_it_lacks() {
    let found = unnoticed(&[("3", "cold"), ("30", "warm")]);
    let nudged = found.iter().find(|it| it.edit.to_string().contains("+ if <(answer) < (14)>")).unwrap();
    let example = nudged.example.as_ref().unwrap();
    assert_eq!(
        [&*example.input, &example.right, &example.edited],
        [r#"answers ["14"]"#, r#"says "cold""#, r#"says "warm""#]
    );
}

#[test]
fn edits_that_change_no_result_are_not_reported() {
    let found = unnoticed(&[("3", "cold"), ("14", "cold"), ("15", "warm"), ("30", "warm")]);
    assert_eq!(found.iter().map(|it| it.edit.in_one_line()).collect::<Vec<_>>(), [""; 0]);
}
