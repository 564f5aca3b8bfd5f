//! Blocks with gaps.

use greenflag_project::Pattern;

use crate::parse;

const GAME: &str = "
when green flag clicked
set [Score v] to (0)
go to x: (0) y: (-150.0)
forever
  move (10) steps
  if <touching (Apple v)?> then
    change [Score v] by (1)
    next costume
  end
  if <(Score) > (9)> then
    broadcast (Win v)
  else
    set [pitch v] effect to ((distance :: variables) * (2))
  end
end

when I receive [Win v]
say [Well done] for (2) seconds
jump (length of [names v]) <>

define jump (height) <fast>
change y by ((height) + ([x position v] of (Apple v)))

hide
turn right (pick random (1) to (5)) degrees
";

/// A `;` stands for a line break.
#[track_caller]
fn is_in(pattern: &str, project: &str) -> bool {
    let pattern = Pattern::parse(&pattern.replace(';', "\n")).unwrap_or_else(|error| panic!("{pattern}: {error}"));
    pattern.is_in(&parse(&project.replace(';', "\n")).sprites()[0])
}

#[track_caller]
fn check(found: &[&str], absent: &[&str]) {
    for pattern in found {
        assert!(is_in(pattern, GAME), "{pattern} is not found");
    }
    for pattern in absent {
        assert!(!is_in(pattern, GAME), "{pattern} is found");
    }
}

#[test]
fn blocks_follow_one_another_unless_a_gap_is_between() {
    check(
        &[
            "when green flag clicked;set [score v] to (0)",
            "when green flag clicked;...;set [score v] to (0);...",
            "when green flag clicked;...;go to x: () y: ()",
            "when green flag clicked;...;next costume",
            "change [score v] by (1);next costume",
        ],
        &[
            "when green flag clicked;go to x: () y: ()",
            "next costume;...;change [score v] by (1)",
            "next costume;if <> then;...;else;...;end",
            "when green flag clicked;...;say [] for () seconds",
        ],
    );
}

#[test]
fn a_mouth_is_covered_whole() {
    check(
        &[
            "forever;...;end;...",
            "forever;move () steps;...;end",
            "forever;...;next costume;...;end",
            "forever;...;set [... v] effect to ();end",
            "if <...> then;...;next costume;end",
            "if <> then;broadcast (win v);else;...;end",
        ],
        &[
            "forever;end",
            "forever;move () steps;end",
            "forever;...;next costume;end",
            "forever;next costume;...;end",
            "if <> then;broadcast (win v);end",
            "if <> then;...;else;...;broadcast (win v);...;end",
        ],
    );
}

#[test]
fn a_gap_fits_any_slot() {
    check(
        &[
            "set [... v] to [...]",
            "set [] to (...)",
            "broadcast (... v)",
            "when I receive [... v]",
            "<(...) > ()>",
            "<touching (...)?>",
            "(length of (...))",
            "([x position v] of ())",
            "([... v] of (apple v))",
            "jump (...) <...> :: custom",
            "define jump (...) <...>;change y by ((height) + ())",
        ],
        &["<() < ()>", "(join () ())", "fly () :: custom", "([abs v] of ())"],
    );
}

#[test]
fn values_match_as_in_scratch_and_names_in_any_case() {
    check(
        &["go to x: (0.0) y: [-1.5e2]", "move [0xA] steps", "say [WELL DONE] for () seconds", "(SCORE)", "(distance)"],
        &["move (11) steps", "say [Well] for () seconds", "(lives)", "<touching (edge v)?>", "move (score) steps"],
    );
    assert!(!is_in("move (0) steps", "when green flag clicked;move () steps"));
    assert!(!is_in("(answer)", "when green flag clicked;say (answer :: variables)"));
}

#[test]
fn every_script_must_be_there_under_a_hat() {
    check(
        &["next costume;;when I receive [win v];;<touching (apple v)?>"],
        &["next costume;;show", "hide", "(pick random () to ())"],
    );
}

#[test]
fn an_error_is_one_line_with_its_place() {
    let error = |text: &str| Pattern::parse(text).unwrap_err().to_string();
    assert_eq!(error("show\nforever\n..."), "line 2: this `forever` has no `end`");
    assert_eq!(error("\nmove (10 steps"), "line 2: a `(` has no `)`");
    assert!(
        error("show\n...\nnext costum").starts_with("line 3: `next costum` is no block: did you mean `next costume`?")
    );
    assert!(error("//Sprite: Cat\nshow").starts_with("line 1: a pattern holds only blocks"));
    assert_eq!([error(""), error("...")], ["the pattern has no block"; 2]);
    assert_eq!(error(&"show\n".repeat(101)), "the pattern has more than 100 blocks");
    assert_eq!(error(&"forever\n".repeat(20)), "the pattern has more than 12 blocks inside one another");
    assert_eq!(error(&"...\n".repeat(3000)), "the pattern has more than 8192 bytes");
    assert_eq!(Pattern::parse(" show\n").unwrap().text(), " show\n");
}

#[test]
fn many_gaps_do_not_multiply_the_work() {
    let level = format!("repeat (2);{}", "show;".repeat(100));
    let project = format!("when green flag clicked;{}{}", level.repeat(100), "end;".repeat(100));
    let pattern =
        |last| format!("{}{last};...;{}", "repeat ();...;show;...;show;...;".repeat(10), "end;...;".repeat(10));
    assert!(is_in(&pattern("show"), &project));
    assert!(!is_in(&pattern("hide"), &project));
}

/// One letter for each line: `s`how, `h`ide, `.` for a gap, and brackets for a `repeat`.
fn random_lines(random: &mut fastrand::Rng, letters: &[u8], depth: usize) -> Vec<u8> {
    let mut lines = Vec::new();
    for _ in 0..random.usize(..4) {
        if depth > 0 && random.u8(..3) == 0 {
            lines.extend([b"(".to_vec(), random_lines(random, letters, depth - 1), b")".to_vec()].concat());
        } else {
            lines.push(letters[random.usize(..letters.len())]);
        }
    }
    lines
}

/// Where the mouth ends that these lines are in.
fn mouth_end(lines: &[u8]) -> usize {
    let mut depth = 0;
    let closes = |line: &u8| {
        depth += i32::from(*line == b'(') - i32::from(*line == b')');
        depth < 0
    };
    lines.iter().position(closes).unwrap()
}

/// Tries every way to fill the gaps.
fn covers(pattern: &[u8], lines: &[u8]) -> bool {
    match (pattern, lines) {
        ([], _) => lines.iter().all(|line| *line == b')'),
        ([b'.', rest @ ..], _) => (0..=lines.len()).any(|skipped| covers(rest, &lines[skipped..])),
        ([b'(', pattern @ ..], [b'(', lines @ ..]) => {
            let (wanted, found) = (mouth_end(pattern), mouth_end(lines));
            covers(&pattern[..wanted], &lines[..found]) && covers(&pattern[wanted + 1..], &lines[found + 1..])
        }
        ([wanted, pattern @ ..], [found, lines @ ..]) => wanted == found && covers(pattern, lines),
        (_, []) => false,
    }
}

#[test]
fn the_search_agrees_with_trying_everything() {
    let text = |lines: &[u8]| -> String {
        let line = |line: &u8| match line {
            b's' => "show;",
            b'h' => "hide;",
            b'.' => "...;",
            b'(' => "repeat (2);",
            _ => "end;",
        };
        lines.iter().map(line).collect()
    };
    let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..4000 {
        let (pattern, lines) = (random_lines(&mut random, b"sh...", 2), random_lines(&mut random, b"sh", 4));
        let expected = covers(&pattern, &lines);
        let (pattern, project) = (format!("forever;{}end", text(&pattern)), text(&lines));
        assert_eq!(
            is_in(&pattern, &format!("when gf clicked;forever;{project}end")),
            expected,
            "{pattern} in {project}"
        );
        found += usize::from(expected);
    }
    assert!((400..3600).contains(&found), "{found}");
}
