//! Every bound, from both sides.

use std::sync::atomic::AtomicBool;

use greenflag_project::Opcode;
use greenflag_vm::{Cut, End, Host, Limits, Outcome, Program, Setup};

use crate::{project, run_project};

/// Why the run was cut short, and the block that is blamed.
fn cut(source: &str, limits: Limits) -> Option<(Cut, Option<Opcode>)> {
    let project = project(source);
    match run_project(&project, &Setup::default(), &limits).end {
        End::CutShort { cut, block } => Some((cut, block.and_then(|id| project.find(id)?.2.opcode()))),
        End::Finished | End::Settled { .. } | End::Frames => None,
    }
}

fn steps(steps: u64) -> Limits {
    Limits { steps, ..Limits::default() }
}

const MEGABYTE: Limits = Limits { steps: 1 << 40, frames: 1 << 40, memory_bytes: 1 << 20 };

#[test]
fn a_run_needs_exactly_the_steps_that_it_reports() {
    let source = "when green flag clicked\nrepeat (30000)\nset [t v] to (join (t) [x])\nend\nsay (length of (t))";
    let Outcome { steps: needed, .. } = run_project(&project(source), &Setup::default(), &Limits::default());
    assert_eq!(cut(source, steps(needed)), None);
    assert!(matches!(cut(source, steps(needed - 1)), Some((Cut::Steps, _))));
}

#[test]
fn the_endless_loop_is_blamed_and_not_the_one_inside_it() {
    let source = "when green flag clicked\nbroadcast [go v] and wait

        when I receive [go v]\nrepeat until <(x) < (0)>\nrepeat (1000)\nchange [x v] by (1)\nend\nend";
    assert_eq!(cut(source, steps(100_000)), Some((Cut::Steps, Some(Opcode::RepeatUntil))));
}

#[test]
fn calls_that_multiply_without_a_loop_are_counted() {
    let level = |n: u32| format!("define level{n}\nlevel{0}\nlevel{0}\n\n", n + 1);
    let source = (0..60).map(level).collect::<String>() + "define level60\n\nwhen green flag clicked\nlevel0";
    assert_eq!(cut(&source, steps(100_000)), Some((Cut::Steps, Some(Opcode::Call))));
}

#[test]
fn virtual_time_counts_waiting_but_not_work() {
    let frames = |frames| Limits { frames, ..Limits::default() };
    let waiting = "when green flag clicked\nwait (1) seconds";
    assert_eq!(cut(waiting, frames(31)), None);
    assert_eq!(cut(waiting, frames(30)), Some((Cut::Frames, Some(Opcode::Wait))));
    assert_eq!(cut("when green flag clicked\nwait until <>", frames(9)), Some((Cut::Frames, Some(Opcode::WaitUntil))));
    assert_eq!(cut("when green flag clicked\nrepeat (100000)\nend", frames(2)), None);
}

#[test]
fn whatever_grows_runs_out_of_memory() {
    let forever = |body: &str| format!("when green flag clicked\nset [t v] to [0123456789]\nforever\n{body}\nend");
    for (source, culprit) in [
        (forever("set [t v] to (join (t) (t))"), Opcode::Join),
        (forever("add (t) to [l v]"), Opcode::AddToList),
        (forever("say (t)"), Opcode::Say),
        (forever("repeat (1000)\nadd (t) to [l v]\nend\nset [t v] to (l :: list)"), Opcode::ListContents),
        ("define again\nagain\n\nwhen green flag clicked\nagain".to_owned(), Opcode::Call),
    ] {
        assert_eq!(cut(&source, MEGABYTE), Some((Cut::Memory, Some(culprit))), "{source}");
    }
}

#[test]
fn clones_count_with_their_lists_and_give_them_back() {
    let source = |script: &str| {
        format!(
            "//Sprite: Cat\n//List: mine\n\nwhen green flag clicked\nrepeat (10000)\nadd [x] to [mine v]\nend
            repeat (100)\ncreate clone of [myself v]\nend\n\nwhen I start as a clone\n{script}"
        )
    };
    assert_eq!(cut(&source("delete this clone"), MEGABYTE), None);
    assert_eq!(cut(&source("show"), MEGABYTE), Some((Cut::Memory, Some(Opcode::CreateClone))));
}

#[test]
fn a_result_that_repeats_one_long_text_is_bounded_too() {
    let source = "when green flag clicked\nset [t v] to [x]\nrepeat (16)\nset [t v] to (join (t) (t))\nend
        repeat (10000)\nadd (t) to [l v]\nend";
    assert_eq!(cut(source, MEGABYTE), Some((Cut::Memory, None)));
}

#[test]
fn a_result_counts_what_short_and_accented_texts_really_take() {
    let repeating =
        |times: u32, text: &str| format!("when green flag clicked\nrepeat ({times})\nadd [{text}] to [l v]\nend");
    assert_eq!(cut(&repeating(30_000, "a"), MEGABYTE), Some((Cut::Memory, None)));
    assert_eq!(cut(&repeating(600, &"é".repeat(1000)), MEGABYTE), Some((Cut::Memory, None)));
    assert_eq!(cut(&repeating(600, &"e".repeat(1000)), MEGABYTE), None);
}

#[test]
fn texts_with_one_start_take_no_room_to_grow() {
    let source = "when green flag clicked\nrepeat (400)\nset [t v] to (join (t) [x])\nend
        repeat (1000)\nadd (join (t) (length of [l v])) to [l v]\nend\ndelete all of [l v]";
    assert_eq!(cut(source, MEGABYTE), None);
}

#[test]
fn the_memory_for_putting_a_long_text_into_lower_case_counts() {
    for (block, culprit) in [("say <(t) contains [ÉÉ]?>", Opcode::Contains), ("broadcast (t)", Opcode::Broadcast)] {
        let source = |doublings: u32| {
            format!(
                "when green flag clicked\nset [t v] to [é]\nrepeat ({doublings})\nset [t v] to (join (t) (t))\nend\n{block}"
            )
        };
        assert_eq!(cut(&source(15), MEGABYTE), None);
        assert_eq!(cut(&source(17), MEGABYTE), Some((Cut::Memory, Some(culprit))));
    }
}

#[test]
fn searching_costs_steps_by_size() {
    let cost = |items: u32| {
        let source = format!(
            "when green flag clicked\nrepeat ({items})\nadd [a] to [l v]\nend
            repeat (1000)\nset [at v] to (item # of [b] in [l v])\nend"
        );
        run_project(&project(&source), &Setup::default(), &Limits::default()).steps
    };
    assert!(cost(1000) > 8 * cost(100));
}

#[test]
fn the_host_can_interrupt() {
    let program = Program::new(&project("when green flag clicked\nforever\nend"));
    let host = Host { interrupt: Some(&AtomicBool::new(true)), ..Host::default() };
    let outcome = program.run(&Setup::default(), &steps(u64::MAX), host);
    assert!(matches!(outcome.end, End::CutShort { cut: Cut::Interrupted, .. }));
}
