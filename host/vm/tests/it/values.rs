//! Operators, casts and lists.

use crate::{run, says};

fn check(cases: &[(&str, &str)]) {
    for (reporter, expected) in cases {
        assert_eq!(says(&format!("say {reporter}")), *expected, "{reporter}");
    }
}

#[test]
fn arithmetic() {
    check(&[
        ("([ 12 ] + [0x10])", "28"),
        ("([12px] + <(1) = (1)>)", "1"),
        ("((0) / (0))", "NaN"),
        ("(((0) / (0)) + (1))", "1"),
        ("((1) / ((-1) * (0)))", "-Infinity"),
        ("((-7) mod (3))", "2"),
        ("((7) mod (-3))", "-2"),
        ("((1) / ((-6) mod (3)))", "-Infinity"),
        ("((5.5) mod (2))", "1.5"),
        ("((5) mod (0))", "NaN"),
        ("(round (-2.5))", "-2"),
        ("((0.1) + (0.2))", "0.30000000000000004"),
        ("((1e20) * (10))", "1e+21"),
        ("([tan v] of (90))", "Infinity"),
        ("([log v] of (1000))", "2.9999999999999996"),
        ("([10 ^ v] of (0.5))", "3.1622776601683795"),
        ("([e ^ v] of (1))", "2.718281828459045"),
    ]);
}

#[test]
fn comparisons() {
    check(&[
        ("<[01] = (1)>", "true"),
        ("<[] = (0)>", "false"),
        ("<[9] < [10]>", "true"),
        ("<[9a] < [10a]>", "false"),
        ("<[ÉCOLE PRIMAIRE] = [école primaire]>", "true"),
        ("<[ß] = [SS]>", "false"),
        ("<<(1) = (1)> = [TRUE]>", "true"),
        ("<[true] = (1)>", "false"),
        ("<((0) / (0)) > (5)>", "true"),
        ("<((1) / (0)) = [INFINITY]>", "true"),
    ]);
}

#[test]
fn texts_are_utf16() {
    check(&[
        ("(length of [a😀])", "3"),
        ("(join (letter (1) of [😀]) (letter (2) of [😀]))", "😀"),
        ("(letter (1.9) of [abc])", "a"),
        ("(letter (0.9) of [abc])", ""),
        ("(letter (2) of ((12) * (10)))", "2"),
        ("<[Hello] contains [ELL]?>", "true"),
        ("<[\u{212a}] contains [k]?>", "true"),
        ("<[abcdefghI] contains [i]?>", "true"),
        ("<[abcd@fghi] contains [`]?>", "false"),
        ("<[10] contains [1.0]?>", "false"),
    ]);
}

#[test]
fn growing_a_text_leaves_its_copies_alone() {
    let blocks = "set [a v] to (join [x] [y])
        repeat (2)
          set [b v] to (a)
          set [a v] to (join (join (a) [>]) [>])
          set [a v] to (join [<] (a))
        end
        set [b v] to (join (b) (b))
        say (a)
        say (b)";
    assert_eq!(says(blocks), "<<xy>>>> <xy>><xy>>");
}

#[test]
fn joining_onto_nothing_gives_a_text_of_its_own() {
    let blocks = "set [part v] to (join [x] [y])\nset [word v] to []\nset [word v] to (join (word) (part))
        set [word v] to (join (word) [z])\nsay (part)\nsay (word)
        set [word v] to []\nset [word v] to (join <(1) = (1)> (word))\nsay ((word) + (1))";
    assert_eq!(says(blocks), "xy xyz 1");
}

#[test]
fn growing_an_item_leaves_its_copies_alone() {
    let blocks = "add (join [x] [y]) to [l v]\nadd (item (1) of [l v]) to [l v]
        repeat (2)\nreplace item (1) of [l v] with (join (item (1) of [l v]) (join [+] (item (1) of [l v])))\nend
        replace item (3) of [l v] with (join (item (3) of [l v]) [lost])\nsay (l :: list)";
    assert_eq!(says(blocks), "xy+xy+xy+xy xy");
}

#[test]
fn typed_numbers_stay_text() {
    let blocks = "add [1] to [typed v]\nadd [2] to [typed v]\nadd ((0) + (1)) to [computed v]\nadd [2] to [computed v]
        say (typed :: list)\nsay (computed :: list)";
    assert_eq!(says(blocks), "12 1 2");
    let outcome = run("when green flag clicked\nsay [1.5]\nsay ((3) / (2))\nsay ((1) / (8))");
    assert_eq!(outcome.sayings.iter().map(greenflag_vm::Saying::bubble).collect::<Vec<_>>(), ["1.5", "1.50", "0.13"]);
}

#[test]
fn list_positions_and_search() {
    let blocks = "add [a] to [l v]\ninsert [01] at [last] of [l v]\ninsert [B] at (1) of [l v]
        insert [lost] at (5) of [l v]\ndelete (0) of [l v]\nreplace item (2.9) of [l v] with [c]
        say (l :: list)\nsay (item [last] of [l v])\nsay (item (4) of [l v])
        say (item # of [b] in [l v])\nsay (item # of (1) in [l v])\nsay <[l v] contains []?>
        delete [all] of [l v]\nsay (length of [l v])";
    assert_eq!(says(blocks), "B c 01 01  1 3 false 0");
}

#[test]
fn a_list_ends_at_200_000_items() {
    let blocks = "repeat (200001)\nadd [old] to [l v]\nend\ninsert [new] at (1) of [l v]
        say (length of [l v])\nsay (item (1) of [l v])";
    assert_eq!(says(blocks), "200000 new");
}

#[test]
fn a_sprite_whose_x_is_not_finite_escapes_the_fence_for_one_move() {
    let blocks = "glide (0.2) secs to x: (Infinity) y: (360)\nsay (y position)\n\
                  go to x: (5) y: (900)\nsay (y position)\nset y to (900)\nsay (y position)";
    assert_eq!(says(blocks), "360 900 229");
}

#[test]
fn logarithms_and_powers_of_ten_are_right_to_the_last_digit() {
    for (function, x, expected) in [
        ("ln", "1", "0"),
        ("ln", "14", "2.6390573296152584"),
        ("ln", "185", "5.220355825078325"),
        ("ln", "0", "-Infinity"),
        ("log", "176", "2.2455126678141495"),
        ("10 ^", "0.999998503", "9.999965530360566"),
        ("10 ^", "-4", "0.0001"),
        ("10 ^", "29", "1e+29"),
        ("10 ^", "308.5", "Infinity"),
    ] {
        assert_eq!(says(&format!("say (join ([{function} v] of ({x})) [])")), expected, "{function} {x}");
    }
}
