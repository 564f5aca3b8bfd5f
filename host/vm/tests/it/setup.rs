//! What enters a run, and what leaves it.

use greenflag_project::Scalar;
use greenflag_vm::{Action, Cut, End, Event, Key, Missing, Randoms, Setup, SpriteSetup, Variation};

use crate::{run_with, said};

#[test]
fn questions_take_the_answers_in_order_until_there_are_none() {
    let setup = Setup { answers: vec!["1".into(), "two".into()], ..Setup::default() };
    let outcome = run_with("when green flag clicked\nforever\nask [Next?] and wait\nsay (answer)\nend", &setup);
    assert_eq!((said(&outcome).as_str(), outcome.questions.len()), ("1 two", 3));
    assert!(matches!(outcome.end, End::CutShort { cut: Cut::NeedsAnswer, block: Some(_) }));
}

#[test]
fn a_question_without_an_answer_stops_the_run_on_the_spot() {
    let source = "when green flag clicked\nask [] and wait\n\nwhen green flag clicked\nsay [late]\nstop [all v]";
    let outcome = run_with(source, &Setup::default());
    assert!(outcome.sayings.is_empty() && matches!(outcome.end, End::CutShort { cut: Cut::NeedsAnswer, .. }));
}

#[test]
fn predefined_randoms_come_first_and_more_may_be_forbidden() {
    let pick = |forbid_more, seed| {
        let setup = Setup { randoms: Randoms { predefined: vec![0.5], forbid_more, seed }, ..Setup::default() };
        run_with("when green flag clicked\nrepeat (40)\nsay (pick random (3) to (1))\nend", &setup)
    };
    let forbidden = pick(true, 0);
    assert!(forbidden.randoms == [0.5] && matches!(forbidden.end, End::CutShort { cut: Cut::ForbiddenRandom, .. }));
    let mut seen = pick(false, 7).randoms;
    assert!(seen == pick(false, 7).randoms && seen != pick(false, 8).randoms);
    seen.sort_by(f64::total_cmp);
    seen.dedup();
    assert_eq!(seen, [0.5, 1.0, 2.0, 3.0]);
}

#[test]
fn variables_and_lists_are_overwritten_or_created() {
    let setup = Setup {
        variables: vec![("n".into(), Scalar::Number(2.0)), ("new".into(), "text".into())],
        lists: vec![("l".into(), vec!["a".into(), "b".into()])],
        ..Setup::default()
    };
    let outcome = run_with("//Variable: n = [1]\n\nwhen green flag clicked\nsay (item (n) of [l v])", &setup);
    assert_eq!(said(&outcome), "b");
    assert_eq!(outcome.missing, [Missing::Variable("new".into())]);
    assert_eq!(outcome.state.targets[0].variables, [("new".into(), "text".into())]);
}

#[test]
fn events_move_a_sprite_between_snapshots() {
    let key = || Key::from_name("right arrow").unwrap();
    let setup = Setup {
        sprites: vec![SpriteSetup { name: "Sprite1".into(), x: Some(-50.0), ..SpriteSetup::default() }],
        events: vec![
            Event { frame: 5, action: Action::KeyUp(key()) },
            Event { frame: 2, action: Action::KeyDown(key()) },
        ],
        frames: Some(10),
        snapshots: vec![3, 0, 99],
        ..Setup::default()
    };
    let source = "when green flag clicked\nforever\nif <key [right arrow v] pressed?> then\nchange x by (10)\nend\nend";
    let outcome = run_with(source, &setup);
    assert_eq!((&outcome.end, outcome.frames), (&End::Frames, 10));
    assert_eq!(outcome.snapshots.iter().map(|state| state.targets[1].x).collect::<Vec<_>>(), [-30.0, -50.0, -20.0]);
}

#[test]
fn variations_show_what_a_project_relies_on() {
    let source = "when green flag clicked\nask [] and wait\nchange [n v] by (answer)\nsay (n)

        when green flag clicked\nsay [one]\n\nwhen green flag clicked\nsay [two]";
    let says = |variation| said(&run_with(source, &Setup { answers: vec!["5".into()], variation, ..Setup::default() }));
    assert_eq!(says(Variation::None), "one two 5");
    assert_eq!(says(Variation::SecondClick), "one two 10");
    assert_eq!(says(Variation::ReverseOrder), "two one 5");
}
