//! Text as other printers, lessons and the wiki write it.

use greenflag_project::Opcode;

use crate::{last_opcode, load, same};

#[test]
fn a_mark_that_only_draws_changes_nothing() {
    let colors = ["event", "data", "operator", "sounds", "other", "grey", "#f00", "#ff0000", "myblocks"];
    for mark in colors.into_iter().chain(["+", "ring", "hat cat", "loop", "reset", "reporter", "looks +"]) {
        same(&format!("say (length of [a v]::{mark}) :: {mark}"), "say (length of [a v])");
    }
    same("when [a v] key pressed::event", "when [a v] key pressed");
}

#[test]
fn a_position_may_be_a_word_unless_it_names_a_value() {
    for word in ["all", "last", "random", "any"] {
        same(&format!("delete ({word}) of [a v]"), &format!("delete [{word}] of [a v]"));
        assert_eq!(last_opcode(&format!("//Variable: {word}\ndelete ({word}) of [a v]")), Opcode::Variable);
        assert!(load(format!("say ({word})")).is_err());
    }
}

#[test]
fn a_number_slot_takes_the_slips_that_the_editor_lets_in() {
    for slip in ["-", ".", "0..5", "--5", "10-", "1e"] {
        same(&format!("move ({slip}) steps"), &format!("move [{slip}] steps"));
    }
    for mistake in ["move (5-1) steps", "move (e) steps", "say (0..5)"] {
        assert!(load(mistake).is_err(), "{mistake}");
    }
}

#[test]
fn names_may_be_escaped_in_part() {
    for (typed, clean) in [
        (r"say (join (time (s\)::variables) ([x\]::list))", r"say (join (time \(s\) :: variables) (\[x\] :: list))"),
        ("define nap (time (s))\nsay (time (s\\)::custom)", "define nap (time \\(s\\))\nsay (time \\(s\\))"),
        (r"play drum [(2\\\) Bass Drum v] for (1) beats", "play drum (2 v) for (1) beats"),
        (r"when distance [\\\> v] (1)", "when distance [> v] (1)"),
        ("//Sprite: A\\u0020\ngo to [A  v]", "//Sprite: A\\u0020\ngo to (A\\u0020 v)"),
    ] {
        same(typed, clean);
    }
}

#[test]
fn a_marked_call_may_start_with_define() {
    same("define Define stats\n\nshow\nDefine stats::custom", "define Define stats\n\nshow\n\\Define stats");
    same("define stats :: custom", "define stats");
}

#[test]
fn a_lesson_reads_as_the_script_that_it_leaves() {
    for (lesson, clean) in [
        ("show\n- hide\nstamp :: -\n+ pen up\n+ // New\npen down :: +", "show\npen up\npen down"),
        ("- when flag clicked\n+ when stage clicked\nshow", "when stage clicked\nshow"),
        ("- forever\n  show\n- end", "show"),
        ("+ if <> then\nshow\n+ else\n+ end", "if <> then\nshow\nelse\nend"),
        ("show\n- set [gone v] to (1)\n...\n. . .\nhide", "show\nhide"),
        ("next background\nsay (background #)", "next backdrop\nsay (backdrop [number v])"),
    ] {
        same(lesson, clean);
    }
    assert_eq!(last_opcode("define ...\n..."), Opcode::Call);
}
