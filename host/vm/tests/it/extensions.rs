//! Blocks that need a device, a camera or a network, and custom reporters.

use greenflag_vm::{Host, IncidentKind, Limits, Program, Setup};

use crate::{project, says};

#[test]
fn reporters_give_what_scratch_gives_without_a_device() {
    for (reporter, expected) in [
        ("(video (motion v) on (stage v))", "-1"),
        ("(video (direction v) on (sprite v))", "-1"),
        ("(face tilt)", "90"),
        ("(face size)", "100"),
        ("(language)", "English"),
        ("(translate [hello] to (German v))", ""),
        ("(translate (007) to (German v))", "007"),
        ("(translate (join (x position) [1234567]) to (German v))", "01234567"),
        ("(tilt angle (front v))", "0"),
        ("<seeing (any color v) brick?>", "false"),
        ("<online?>", "false"),
    ] {
        assert_eq!(says(&format!("say (join [=] {reporter})")), format!("={expected}"), "{reporter}");
    }
}

#[test]
fn a_stack_block_is_skipped_and_a_hat_never_starts() {
    assert_eq!(says("speak [a]\nsay [b]\n\nwhen video motion > (-5)\nsay [c]"), "b");
}

#[test]
fn a_custom_reporter_is_reported_wherever_it_is_met() {
    let project = project(
        "when green flag clicked\nif <odd (1) :: custom> then\nend\nsay (odd (2) :: custom)\nodd (3)

        define odd (n)\nprocedures_return VALUE: (n) :: extension",
    );
    let outcome = Program::instrumented(&project).run(&Setup::default(), &Limits::default(), Host::default());
    let incidents = outcome.evidence.unwrap().incidents;
    let skipped: Vec<_> =
        incidents.iter().filter(|it| it.kind == IncidentKind::Unsupported).map(|it| it.block).collect();
    let reporters: Vec<_> = project.blocks().filter(|block| block.is_custom_reporter()).map(|block| block.id).collect();
    assert_eq!((skipped.len(), &skipped), (3, &reporters));
}
