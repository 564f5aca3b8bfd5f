//! What differs between a starter and a project made from it.

use greenflag_generator::{self as generator, Profile};
use greenflag_project::ChangeKind::{
    CostumesChanged, ScriptAdded, ScriptChanged, ScriptRemoved, SoundsChanged, SpriteAdded, SpriteRemoved,
};
use greenflag_project::{Change, ChangeKind, Package, Project, changes};
use serde_json::json;

use crate::{load, parse, with_sprite};

const STARTER: &str = "
//Sprite: Stage
//Variable: score = (0)
when green flag clicked
set [score v] to (0)

//Sprite: Bowl
//Costume: bowl
//Sound: pop = (0.5)
when green flag clicked
go to (Apple v)

when green flag clicked
move (10) steps
stop [all v] :: stack
show

//Sprite: Apple
when this sprite clicked
hide
";

fn after(edits: &[(&str, &str)]) -> Vec<Change> {
    let edited = edits.iter().fold(STARTER.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    changes(&parse(STARTER), &parse(&edited))
}

fn change(target: &str, kind: ChangeKind) -> Change {
    Change { target: target.to_owned(), kind }
}

fn saved(project: &Project) -> Project {
    load(Package::of(project.clone()).to_sb3().unwrap()).unwrap()
}

#[test]
fn each_kind_of_change_is_named() {
    let flag = || "when green flag clicked".to_owned();
    assert_eq!(after(&[("to (0)", "to (1)")]), [change("Stage", ScriptChanged(flag()))]);
    assert_eq!(after(&[("when green flag clicked\ngo", "go")]), [change("Bowl", ScriptRemoved(flag()))]);
    assert_eq!(
        after(&[("hide", "hide\nwhen [a v] key pressed\nshow")]),
        [change("Apple", ScriptAdded("when [a v] key pressed".to_owned()))]
    );
    assert_eq!(after(&[("//Costume: bowl", "//Costume: bowl\n//Costume: full")]), [change("Bowl", CostumesChanged)]);
    assert_eq!(after(&[("pop", "bang")]), [change("Bowl", SoundsChanged)]);
    assert_eq!(
        after(&[("//Sprite: Apple", "//Sprite: Pear"), ("hide", "show")]),
        [change("Apple", SpriteRemoved), change("Pear", SpriteAdded)]
    );
}

#[test]
fn what_a_child_changes_without_meaning_to_is_no_change() {
    let first = "when green flag clicked\ngo to (Apple v)\n";
    for edits in [
        &[(first, ""), ("show\n", &format!("show\n\n{first}"))][..],
        &[("hide", "hide // gone\n\nmove (1) steps\n\n(timer)\n\nwhen green flag clicked")],
        &[("score = (0)", "score = (7)"), ("//Costume: bowl", "//Costume: bowl\n//State: x = (5), size = (30)")],
        &[("(10)", r"(\10)")],
        &[("Apple", "Fruit"), ("Bowl", "Cup")],
    ] {
        assert_eq!(after(edits), [], "{edits:?}");
    }
}

#[test]
fn a_renamed_sprite_is_reported_under_its_old_name() {
    let changed = change("Bowl", ScriptChanged("when green flag clicked".to_owned()));
    assert_eq!(after(&[("Bowl", "Cup"), ("(10)", "(20)")]), [changed]);
}

#[test]
fn a_bare_hat_that_is_filled_has_changed() {
    let (bare, filled) = (parse("when this sprite clicked"), parse("when this sprite clicked\nshow"));
    assert_eq!(changes(&bare, &filled), [change("Sprite1", ScriptChanged("when this sprite clicked".to_owned()))]);
}

#[test]
fn a_repainted_costume_has_changed_and_one_that_the_editor_doubled_has_not() {
    let wearing = |file: &str, resolution: u8| {
        load(with_sprite(json!({"costumes": [{"name": "cat", "md5ext": file, "bitmapResolution": resolution}]})))
            .unwrap()
    };
    assert_eq!(changes(&wearing("a.png", 2), &wearing("b.png", 2)), [change("Cat", CostumesChanged)]);
    assert_eq!(changes(&wearing("a.png", 1), &wearing("b.png", 2)), []);
}

#[test]
fn text_and_its_sb3_are_the_same() {
    assert_eq!(changes(&parse(STARTER), &saved(&parse(STARTER))), []);
    for seed in 0..100 {
        let text = parse(&generator::case(seed, Profile::Everything).project.to_text());
        let sb3 = saved(&text);
        assert_eq!([changes(&text, &sb3), changes(&sb3, &parse(&sb3.to_text()))], [[], []], "seed {seed}");
    }
}
