//! What an instrumented program notices.

use greenflag_project::{Assets, Block, BlockKind, Input, Opcode, Project, Script, Shape, Target};
use greenflag_vm::{Evidence, Host, IncidentKind, Limits, Program, Setup};

use crate::project;

fn evidence(project: &Project) -> Evidence {
    let setup = Setup { frames: Some(100), ..Setup::default() };
    Program::instrumented(project).run(&setup, &Limits::default(), Host::default()).evidence.unwrap()
}

#[test]
fn blocks_are_counted() {
    let project = project("when green flag clicked\nrepeat (3)\nif <(1) = (2)> then\nhide\nend\nmove (1) steps\nend");
    let evidence = evidence(&project);
    assert_eq!(evidence.runs, [1, 1, 3, 3, 0, 3]);
    assert_eq!(evidence.frames_waited, [0, 3, 0, 0, 0, 0]);
}

#[test]
fn each_block_reports_each_kind_of_incident_once() {
    let source = "when green flag clicked\nrepeat (2)\ninsert [a] at (1) of [l v]\nsay (item (0) of [l v])
        say (letter (4) of [abc])\nsay (([five] + []) / (0))\nend";
    let kinds: Vec<_> = evidence(&project(source)).incidents.into_iter().map(|incident| incident.kind).collect();
    let expected = [
        IncidentKind::ListPosition { position: "0".into(), length: 1 },
        IncidentKind::LetterPosition { position: "4".into(), length: 3 },
        IncidentKind::TextAsNumber { text: "five".into() },
        IncidentKind::DivisionByZero,
    ];
    assert_eq!(kinds, expected);
}

/// Runs one block with empty slots under a green flag, and returns whether it was skipped as unsupported.
fn is_unsupported(kind: BlockKind, shape: Shape) -> bool {
    let builtin = |opcode| Block::new(BlockKind::Builtin(opcode));
    let mut block = Block::new(kind);
    if matches!(shape, Shape::Reporter | Shape::Boolean) {
        block = Block { inputs: vec![("MESSAGE".into(), Input::Reporter(Box::new(block)))], ..builtin(Opcode::Say) };
    }
    let mut sprite = Target::new("Cat", "costume");
    sprite.scripts.push(Script { blocks: vec![builtin(Opcode::WhenFlagClicked), block], top_level: true });
    let evidence = evidence(&Project::new(Target::new("Stage", "backdrop"), vec![sprite], Assets::default()));
    assert!(evidence.runs.iter().all(|runs| *runs > 0));
    evidence.incidents.iter().any(|incident| incident.kind == IncidentKind::Unsupported)
}

#[test]
fn every_block_of_the_table_runs_unless_it_needs_a_device() {
    assert!(is_unsupported(BlockKind::Unknown("robot_motorOn".into()), Shape::Stack));
    for &opcode in Opcode::ALL.iter().filter(|opcode| opcode.shape() != Shape::Hat && **opcode != Opcode::Call) {
        let is_skipped = is_unsupported(BlockKind::Builtin(opcode), opcode.shape());
        assert_eq!(is_skipped, opcode.extension().is_some(), "{opcode:?}");
    }
}

#[test]
fn every_hat_of_the_table_can_start() {
    let source = "//Sprite: Stage\n//Costume: day\n\nwhen stage clicked\n\n//Sprite: Cat

        define go\n\nwhen green flag clicked\ngo\nbroadcast [m v]\ncreate clone of [myself v]\nnext backdrop

        when I receive [m v]\n\nwhen I start as a clone\n\nwhen backdrop switches to [day v]

        when [timer v] > (-1)\n\nwhen this sprite touches [mouse-pointer v]\n\nwhen [any v] key pressed

        when this sprite clicked";
    let project = project(source);
    let key = greenflag_vm::Action::KeyDown(greenflag_vm::Key::from_name("a").unwrap());
    let clicks = ["Cat", "Stage"].map(|name| greenflag_vm::Action::Click(name.into()));
    let events = clicks.into_iter().chain([key]).map(|action| greenflag_vm::Event { frame: 2, action }).collect();
    let outcome =
        Program::instrumented(&project).run(&Setup { events, ..Setup::default() }, &Limits::default(), Host::default());
    let runs = outcome.evidence.unwrap().runs;
    for &hat in Opcode::ALL.iter().filter(|opcode| opcode.shape() == Shape::Hat && opcode.extension().is_none()) {
        assert!(project.blocks().any(|block| block.opcode() == Some(hat) && runs[block.id.index()] > 0), "{hat:?}");
    }
}
