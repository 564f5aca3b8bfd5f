//! What a writer is told about text that cannot be read.

use greenflag_feedback::describe_load_error;
use greenflag_project::{Limits, LoadError, Project, TextErrors};

fn load(text: impl Into<Vec<u8>>) -> Result<Project, LoadError> {
    Project::load(text.into(), &Limits::default())
}

fn report(errors: &TextErrors) -> String {
    describe_load_error(&LoadError::Text(errors.clone()))
}

#[track_caller]
fn errors(text: impl Into<Vec<u8>>) -> TextErrors {
    match load(text) {
        Err(LoadError::Text(errors)) => errors,
        other => panic!("expected mistakes, but got {:?}", other.map(|project| project.to_text())),
    }
}

#[test]
fn a_report_shows_each_place_with_a_hint() {
    let expected = "\
Some of the text cannot be read as Scratch blocks.

line 2, column 1: this `repeat` has no `end`
    repeat (3)
    ^^^^^^
  hint: add a line `end` after the last block that belongs inside it

line 6, column 2: `sya [é]` is not a block
    sya [é]
    ^^^^^^^
  hint: did you mean `say`?

line 7, column 15: this `[` is never closed
    say (join [é] [b)
                  ^
  hint: add `]` after the text, on the same line";
    let text = "when flag clicked\nrepeat (3)\n  show\n\nwhen stage clicked\n\tsya [é]\nsay (join [é] [b)";
    assert_eq!(report(&errors(text)), expected);
}

#[test]
fn each_mistake_gets_one_error_that_says_what_to_do() {
    let mut wrong = Vec::new();
    for (text, line, column, words) in [
        ("move 10 steps", 1, 1, "did you mean `move (...) steps`? Each value needs its own brackets"),
        ("ask [Name?]", 1, 1, "did you mean `ask [...] and wait`?"),
        ("set score to (0)", 1, 1, "did you mean `set [... v] to [...]`?"),
        ("say ((1) + (2) + (3))", 1, 5, "A slot holds one thing"),
        ("say ((7) % (3))", 1, 5, "write `((a) mod (b))`"),
        ("say <(1) ≤ (2)>", 1, 5, "write `<not <(a) > (b)>>`"),
        ("say (10 + (2))", 1, 5, "did you mean `(...) + (...)`?"),
        ("say (abs (9))", 1, 5, "`([abs v] of (...))`"),
        ("say (“hello”)", 1, 5, "without quotation marks"),
        ("say (1,5)", 1, 5, "like `(-1234.5)`"),
        ("say <true>", 1, 5, "write `[true]`"),
        ("say <key (left v) pressed?>", 1, 10, "did you mean `left arrow`?"),
        ("say hello world", 1, 1, "did you mean `say [...]`?"),
        ("say (a + b)", 1, 5, "did you mean `(...) + (...)`?"),
        ("when green flag pressed", 1, 1, "did you mean `when green flag clicked`?"),
        ("repaet (2)\nshow\nend", 1, 1, "did you mean `repeat`?"),
        ("forever\nshow\nedn", 3, 1, "did you mean `end`?"),
        ("set [score v] to (0)\nsay (scroe)", 2, 5, "did you mean `score`?"),
        ("set [score v] to (0)\nsay (Score)", 2, 5, "did you mean `score`?"),
        ("say (hello)", 1, 5, "there is no variable called `hello`"),
        ("define jump (n)\njumb (1)", 2, 1, "did you mean `jump`?"),
        ("define jump (n)\njump", 2, 1, "did you mean `jump (...)`?"),
        ("define jump\n//Sprite: B\njump", 3, 1, "belongs to another sprite"),
        ("define jump (n)\n\nsay (n)", 3, 5, "there is no variable called `n`"),
        ("define jump ((a) + (b))", 1, 13, "not a name for an input"),
        ("say (join [a] [b]", 1, 5, "this `(` is never closed"),
        ("say [a])", 1, 8, "this `)` closes nothing"),
        ("if <(1) <= (2)> then\nend", 1, 9, "write `<not <(a) > (b)>>`"),
        ("if <(1) < 2> then\nelse\nend", 1, 9, "needs its own brackets"),
        ("if <a < b> then\nend", 1, 4, "needs its own brackets"),
        ("if <(1) != (2)> then\nend", 1, 9, "write `<not <(a) = (b)>>`"),
        ("if ((1) = (2)) then\nend", 1, 4, "write it between `<` and `>`"),
        ("say <answer>", 1, 5, "write it between `(` and `)`"),
        ("say (show)", 1, 5, "on a line of its own"),
        ("show\n(answer)", 2, 1, "cannot be a step"),
        ("set (n) to (1)", 1, 5, "`[n v]`"),
        ("say (n v)", 1, 5, r"`[n \v]`"),
        ("stop [al v]", 1, 6, "did you mean `all`?"),
        ("say ([sqr v] of (9))", 1, 6, "did you mean `sqrt`?"),
        ("say (n :: varaibles)", 1, 11, "did you mean `variables`?"),
        ("show\nend", 2, 1, "nothing to close"),
        ("else", 1, 1, "has no `if`"),
        ("if <> then\nrepeat (1)\nelse\nend\nend", 3, 1, "line 2 needs its `end`"),
        ("if <> then\nelse if <> then\nend", 2, 1, "no `else if`"),
        ("forever\n  if <> then\n    show\nend", 2, 3, "this `if` has no `end`"),
        ("forever\n//Sprite: B\nshow", 1, 1, "this `forever` has no `end`"),
        ("if <> then\nend if", 2, 1, "did you mean `end`?"),
        ("if on edge, bonce", 1, 1, "did you mean `if on edge, bounce`?"),
        ("- show\n- hide", 1, 1, "crossed out"),
        ("say (answer :: -)", 1, 16, "crossed out"),
        ("show\n+ forever\nhide", 2, 3, "this `forever` has no `end`"),
        ("+ repeat 3\n+ end", 1, 3, "did you mean `repeat (...)`?"),
        ("//Variable: n = hello", 1, 17, "write `[text]`"),
        ("//Variable: n\n//Variable: n", 2, 1, "declared twice"),
        ("//State: sise = (5)", 1, 10, "did you mean `size`?"),
        ("//State: x = [far]", 1, 10, "needs a number"),
        ("//State: costume = [b]", 1, 10, "`//Costume:` line"),
        ("//Sound: Meow = (-1)", 1, 17, "in seconds"),
    ] {
        let found = errors(text);
        let is_right = matches!(&found.errors[..], [only] if (only.line, only.column) == (line, column));
        if !is_right || !report(&found).contains(words) {
            wrong.push(format!("{text:?} should give {line}:{column} {words}\n{}", report(&found)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn one_mistake_does_not_hide_another_in_its_script() {
    let found = errors("sya [hi]\nrepeat (3)\nmove 10 steps");
    assert_eq!(found.errors.iter().map(|error| error.line).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn another_encoding_is_named_unless_only_a_comment_has_it() {
    assert!(report(&errors(b"say [caf\xE9]")).contains("save the file as UTF-8"));
    assert!(load(b"// caf\xE9\nshow // caf\xE9").is_ok());
}

#[test]
fn a_report_is_short_and_safe_whatever_the_text() {
    let line = format!("say [{0}] \x1b[2J\u{202e} ({0}\n", "x".repeat(10_000));
    let found = errors(line.repeat(30));
    assert_eq!(found.errors.iter().map(|error| error.line).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    let report = report(&found);
    assert!(report.len() < 5_000 && report.ends_with("Fix these first."), "{report}");
    assert!(!report.contains(['\x1b', '\u{202e}']));
}

#[test]
fn a_slip_is_not_taken_for_an_extensions_block() {
    for (text, words) in [
        ("set [Distance v] to (1)\nsay (distance)", "did you mean `Distance`?"),
        ("//Sprite: A\n//Variable: force\n//Sprite: B\nsay (force)", "belongs to another sprite"),
        ("define push (force)\n\nsay (force)", "no variable called `force`"),
        ("when <(1) > (2)>", "is not a block"),
        ("speek [a]", "did you mean `speak`?"),
    ] {
        let error = report(&errors(text));
        assert!(error.contains(words), "{error}");
    }
}
