//! Which variable, list, sprite or message a block names.

use greenflag_project::{DataKind, DataRef, Field, Message, Messages, Names, Scalar, Target, Variable};

fn target(name: &str, variables: &[(&str, &str)]) -> Target {
    let variable = |&(id, name): &(&str, &str)| Variable {
        id: id.into(),
        name: name.into(),
        value: Scalar::Number(0.0),
        shown: false,
    };
    Target { variables: variables.iter().map(variable).collect(), ..Target::new(name, "costume") }
}

fn field(id: Option<&str>, name: &str) -> Field {
    Field { value: name.into(), id: id.map(Into::into) }
}

fn names() -> Names {
    let stage = target("Stage", &[("s0", "score"), ("s1", "level")]);
    Names::of(&[stage, target("Cat", &[("c0", "score"), ("c1", "score")]), target("Cat", &[])])
}

#[test]
fn an_id_comes_before_a_name_and_a_sprite_before_the_stage() {
    let names = names();
    let find = |id, name| names.find(1, DataKind::Variable, &field(id, name)).map(|it| (it.owner, it.index));
    assert_eq!(find(Some("s0"), "score"), Some((0, 0)));
    assert_eq!(find(Some("c1"), "level"), Some((1, 1)));
    assert_eq!(find(Some("gone"), "score"), Some((1, 0)));
    assert_eq!(find(None, "level"), Some((0, 1)));
    assert_eq!(names.find(1, DataKind::List, &field(Some("s0"), "score")), None);
}

#[test]
fn an_unknown_name_is_created_once_in_the_target_that_uses_it() {
    let (mut names, created) = (names(), DataRef { owner: 1, index: 2 });
    assert_eq!(names.find_or_create(1, DataKind::Variable, &field(Some("new"), "lives")), (created, true));
    assert_eq!(names.find_or_create(1, DataKind::Variable, &field(None, "lives")), (created, false));
    assert_eq!(names.find(2, DataKind::Variable, &field(Some("new"), "lives")), None);
}

#[test]
fn the_of_block_looks_only_in_the_first_target_of_that_name() {
    let names = names();
    assert_eq!(["_stage_", "Cat", "Stage"].map(|choice| names.target(choice)), [Some(0), Some(1), None]);
    assert_eq!(names.variable_of(1, "score"), Some(DataRef { owner: 1, index: 0 }));
    assert_eq!(names.variable_of(1, "level"), None);
}

#[test]
fn a_broadcast_goes_by_its_id_if_it_has_one() {
    let declared = [Message { id: "m".into(), name: "new".into() }];
    let menus = [Some("m"), Some("gone"), Some(""), None].map(|id| field(id, "old"));
    let messages = Messages::new(&declared);
    assert_eq!(menus.each_ref().map(|menu| messages.name_sent_by(menu)), [Some("new"), None, Some("old"), Some("old")]);
}
