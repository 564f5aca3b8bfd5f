use std::fmt::Write;
use std::sync::atomic::Ordering::Relaxed;

use greenflag_project::Project;

use crate::value::Constant;
use crate::{Engine, Host, Limits, Program, Setup};

#[test]
fn a_nan_that_is_not_boxed_is_not_read_as_an_address() {
    let project = Project::from_text("//Variable: n = 0\nwhen green flag clicked\nsay ((n) + (7))").unwrap();
    let mut program = Program::new(&project).with_engine(Engine::Native);
    let n = program.sprites.iter().find_map(|sprite| sprite.locals.first()).unwrap();
    program.start.slots[*n as usize] = Constant::UNBOXED_NAN.into();
    let outcome = program.run(&Setup::default(), &Limits::default(), Host::default());
    assert_eq!(outcome.sayings[0].text, "NaN");
}

/// Profiling is many times slower than either engine, so it must end however long the run goes on.
fn assert_profiling_ends(source: impl Fn(u32) -> String) {
    let [short, long] = [1, 4].map(|length| {
        let program = Program::new(&Project::from_text(&source(length)).unwrap());
        program.run(&Setup::default(), &Limits::default(), Host::default());
        let routines = program.native.routines.iter();
        routines.map(|state| state.total_heat.load(Relaxed) + state.heat.load(Relaxed)).sum::<u64>()
    });
    assert!(short > 0 && long < short * 3 / 2, "{short} instructions were profiled, and then {long}");
}

#[test]
fn a_variable_that_a_loop_no_longer_reads_may_change_its_kind() {
    assert_profiling_ends(|length| {
        format!(
            "define work (n) // run without screen refresh\nrepeat (n)\nchange [i v] by (1)
            if <(mode) = (1)> then\nchange [x v] by (bonus)\nend\nend

            when green flag clicked\nset [mode v] to (1)\nset [bonus v] to (5)\nwork (200000)
            set [mode v] to (2)\nchange [bonus v] by (1)\nwork ({length}00000)"
        )
    });
}

#[test]
fn a_loop_without_rounds_may_find_other_kinds() {
    assert_profiling_ends(|length| {
        format!(
            "define add (n) // run without screen refresh\nrepeat (n)\nchange [x v] by (1)\nend

            define work // run without screen refresh\nadd (400000)\nset [x v] to ((1) / (2))
            repeat ({length}00000)\nadd (0)\nend

            when green flag clicked\nwork"
        )
    });
}

#[test]
fn a_loop_may_go_on_reaching_new_branches() {
    assert_profiling_ends(|length| {
        let mut source = "define work // run without screen refresh\nrepeat (40)\nchange [level v] by (1)\n".to_owned();
        writeln!(source, "repeat ({length}0000)").unwrap();
        for level in 1..=40 {
            writeln!(source, "if <(level) = ({level})> then\nchange [x v] by ({level})\nend").unwrap();
        }
        source + "end\nend\n\nwhen green flag clicked\nwork"
    });
}

#[test]
fn recursion_may_be_deeper_than_the_hosts_stack() {
    assert_profiling_ends(|length| {
        format!(
            "define down (n)\nif <(n) > (0)> then\ndown ((n) - (1))\nchange [x v] by (1)\nend

            define work // run without screen refresh\nrepeat ({length}0)\ndown (20000)\nend

            when green flag clicked\nwork"
        )
    });
}
