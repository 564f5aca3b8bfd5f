//! Native code against the interpreter.

use greenflag_generator::{self as generator, Case, Profile};
use greenflag_project::Project;
use greenflag_vm::{Action, Engine, Event, Host, Key, Limits, Outcome, Program, Setup};

use crate::{project, said, seeds};

/// Whether this build has native code, and this processor can run it.
fn has_native_engine() -> bool {
    #[cfg(target_arch = "x86_64")]
    let has_instructions = is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    let has_instructions = cfg!(any(target_arch = "aarch64", target_arch = "riscv64", target_arch = "s390x"));
    cfg!(feature = "native") && has_instructions
}

/// What every engine gave.
pub(crate) struct Agreement {
    pub(crate) outcome: Outcome,
    /// Whether [`Engine::Native`] executed native code.
    ran_natively: bool,
    /// Whether [`Engine::Auto`] went over to native code during a run.
    switched: bool,
}

/// Fails unless every engine gives the same outcome. A routine gets hot over all runs of its program, so the default
/// engine repeats a long run until it switches to native code or has taken `auto_steps`.
pub(crate) fn compare(project: &Project, setup: &Setup, limits: &Limits, auto_steps: u64) -> Agreement {
    let [interpreted, native, eager, auto] = [Engine::Interpreter, Engine::Native, Engine::Eager, Engine::Auto]
        .map(|engine| Program::new(project).with_engine(engine));
    let outcome = interpreted.run(setup, limits, Host::default());
    assert!(!interpreted.has_run_native_code());
    let runs_alike = |program: &Program, engine: &str| {
        let other = program.run(setup, limits, Host::default());
        // As text, since NaN is not equal to itself.
        assert_eq!(format!("{outcome:?}"), format!("{other:?}"), "the {engine} engine disagrees with the interpreter");
        program.has_run_native_code()
    };
    let ran_natively = runs_alike(&native, "native");
    // Each run teaches the next one's code more.
    for _ in 0..if outcome.steps < 1_000_000 { 3 } else { 1 } {
        runs_alike(&eager, "eager");
    }
    let runs = if outcome.steps < 30_000 { 1 } else { (auto_steps / outcome.steps).max(1) };
    let switched = (0..runs).any(|_| runs_alike(&auto, "default"));
    Agreement { outcome, ran_natively, switched }
}

pub(crate) fn setup(case: &Case) -> Setup {
    let key = |name| Key::from_name(name).unwrap();
    let event = |(frame, event): &(u64, generator::Event)| {
        let action = match event {
            generator::Event::KeyDown(name) => Action::KeyDown(key(name)),
            generator::Event::KeyUp(name) => Action::KeyUp(key(name)),
            generator::Event::Click(name) => Action::Click(name.clone()),
            generator::Event::Mouse { x, y, down } => {
                Action::Mouse { x: (*x).into(), y: (*y).into(), down: Some(*down) }
            }
        };
        Event { frame: *frame, action }
    };
    let events = case.events.iter().map(event).collect();
    Setup { answers: case.answers.clone(), events, frames: Some(case.frames), ..Setup::default() }
}

#[test]
fn generated_programs_give_the_same_outcome() {
    let (mut native, mut switched) = (0, 0);
    for seed in seeds() {
        let profiles = [Profile::Loops, Profile::Scripts, Profile::Everything, Profile::Steady, Profile::Steady];
        let case = generator::case(seed, profiles[(seed + seed / 10) as usize % profiles.len()]);
        // Some are cut short, at a step or a byte that depends on the seed.
        let limits = match seed % 10 {
            0 => Limits { steps: seed * 7919 % 50_000, ..Limits::default() },
            1 => Limits { memory_bytes: seed * 7919 % 20_000, ..Limits::default() },
            _ => Limits::default(),
        };
        let agreed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            compare(&case.project, &setup(&case), &limits, 2_000_000)
        }));
        let agreed = agreed.unwrap_or_else(|_| panic!("seed {seed}"));
        native += usize::from(agreed.ran_natively);
        switched += usize::from(agreed.switched);
    }
    if has_native_engine() {
        let count = seeds().count();
        assert!(native >= count * 9 / 10, "only {native} of {count} programs ran as native code");
        assert!(switched >= count / 12, "the default engine switched in only {switched} of {count} programs");
    }
}

#[test]
fn every_quick_case_agrees_on_awkward_values() {
    let values = "[0] [-0] [1] [-1] [2] [7] [-6] [0.5] [-2.5] [1e308] [9007199254740993] [Infinity] [] [ ] [a] [A] [b]
        [é] [я] [true] [last] [infinity] [a long word] [A LONG WORD] [0x10] [07] [9] [10] [999999999999999] [1000000000000000] [9007199254740991]"
        .replace("\n       ", "");
    let reporters = [
        "((a) + (b))",
        "(((a) * (b)) - (b))",
        "((a) / (b))",
        "((a) / (4))",
        "((a) mod (b))",
        "((a) mod (2))",
        "((a) mod (49))",
        "((1) / ((a) mod (b)))",
        "(round ((a) / (b)))",
        "([floor v] of (a))",
        "([sqrt v] of (a))",
        "(letter (a) of (b))",
        "(length of (a))",
        "(item ((a) + (b)) of [all v])",
        "(item (a) of [few v])",
        "(item # of (a) in [few v])",
        "<(a) < (b)>",
        "<not <(a) = (b)>>",
        "<<(a) > (1)> or <(b) = [a]>>",
        "<[aeiou 1] contains (a)?>",
        "(join (a) (b))",
    ];
    let conditions =
        ["<(a) < (b)>", "<(a) = (b)>", "<((a) - (b)) > (0)>", "<(a) = [true]>", "<(a) < [b]>", "<(a) = [Infinity]>"];
    let checks = reporters.map(|reporter| format!("add {reporter} to [out v]\n")).concat()
        + &conditions.map(|condition| format!("if {condition} then\nadd [yes] to [out v]\nend\n")).concat();
    let source = format!(
        "//List: all = {values}\n//List: grown = [] [x]\n//List: few = [1] [A] [] [Infinity]

        when green flag clicked\ndelete all of [out v]
        for each [i v] in (length of [all v])
          add ((item (i) of [all v]) * (1)) to [more v]\nadd (join (item (i) of [all v]) []) to [more v]
        end
        add ((0) / (0)) to [more v]\nadd <(1) = (1)> to [more v]\nadd <(1) = (2)> to [more v]
        for each [i v] in (length of [more v])\nadd (item (i) of [more v]) to [all v]\nend
        for each [i v] in (length of [all v])
          for each [j v] in (length of [all v])
            set [a v] to (item (i) of [all v])\nset [b v] to (item (j) of [all v])\n{checks}
            replace item (a) of [grown v] with (join (b) (item (a) of [grown v]))
            repeat ((j) mod (3))\nadd (join (a) [!]) to [queue v]\nend
            add (item (1) of [queue v]) to [out v]\ndelete (1) of [queue v]
            set [word v] to []\nset [word v] to (join (word) (a))\nadd (word) to [words v]
            set [a v] to (join (a) (b))\nset [a v] to (join ((j) mod (12)) (a))\nset [a v] to (join (a) (b))\nadd (a) to [out v]
          end
        end\nsay (length of [all v])"
    );
    let agreed = compare(&project(&source), &Setup::default(), &Limits::default(), 0);
    assert_eq!(said(&agreed.outcome), "96");
    assert_eq!(agreed.ran_natively, has_native_engine());
}

#[test]
fn the_default_engine_can_switch_in_the_middle_of_calls_that_hold_texts() {
    let source = "define grow (text) (depth)
        if <(depth) > (0)> then
          repeat (3)
            grow (join (text) (depth)) ((depth) - (1))
            replace item (1) of [last v] with (text)
          end
        end
        change [calls v] by (1)

        when green flag clicked\nadd [] to [last v]\ngrow (join [a] [b]) (9)\nsay (join (last) (calls))";
    let agreed = compare(&project(source), &Setup::default(), &Limits::default(), 0);
    assert_eq!(said(&agreed.outcome), "ab29524");
    assert_eq!([agreed.ran_natively, agreed.switched], [has_native_engine(); 2]);
}

#[test]
fn only_hot_code_is_compiled_and_later_runs_keep_it() {
    let project =
        project("when green flag clicked\nask [] and wait\nrepeat (answer)\nchange [n v] by (1)\nend\nsay (n)");
    let count_to = |program: &Program, n: &str| {
        let setup = Setup { answers: vec![n.to_owned()], ..Setup::default() };
        assert_eq!(said(&program.run(&setup, &Limits::default(), Host::default())), n);
        program.has_run_native_code()
    };
    let can_run_natively = count_to(&Program::new(&project).with_engine(Engine::Native), "1");
    assert_eq!(can_run_natively, has_native_engine());

    let program = Program::new(&project);
    assert!(!count_to(&program, "1000"));
    assert_eq!(count_to(&program, "1000000"), can_run_natively);
    assert_eq!(count_to(&program, "5"), can_run_natively);
    assert!(!count_to(&Program::new(&project).with_engine(Engine::Interpreter), "1000000"));
}

#[test]
fn a_script_that_would_be_costly_to_compile_stays_interpreted() {
    let is_compiled = |blocks: String| {
        let project =
            project(&format!("define tiny\nchange [x v] by (1)\n\nwhen green flag clicked\n{blocks}say [done]"));
        let program = Program::new(&project).with_engine(Engine::Native);
        assert_eq!(said(&program.run(&Setup::default(), &Limits::default(), Host::default())), "done");
        program.has_run_native_code()
    };
    // Each call saves the counters of all the loops around it.
    let calls = |loops: usize| "repeat (0)\n".repeat(loops) + &"tiny\n".repeat(300) + &"end\n".repeat(loops);
    assert_eq!([1, 50].map(|loops| is_compiled(calls(loops))), [has_native_engine(), false]);
    assert!(!is_compiled("repeat (0)\n".repeat(101) + &"end\n".repeat(101)));
    assert_eq!(is_compiled("change [x v] by (1)\n".repeat(2500)), is_compiled(String::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn no_memory_is_both_writable_and_executable() {
    let program = Program::new(&project("when green flag clicked\nsay [hi]")).with_engine(Engine::Native);
    program.run(&Setup::default(), &Limits::default(), Host::default());
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(maps.contains(" r-xp ") && !maps.contains(" rwx"));
}
