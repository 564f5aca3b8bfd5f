use greenflag_grader::plugins::Subject;
use greenflag_project::Project;
use greenflag_sdk::{Plugin, Purpose};

use crate::Tags;

/// The tags of one category, for scripts in which ` | ` also ends a line.
fn tags(category: &str, source: &str) -> Vec<String> {
    let project = Project::from_text(&source.replace(" | ", "\n")).unwrap();
    let output = Tags.run(Subject::new(&project, Purpose::Feedback).input());
    output.tags.iter().filter_map(|tag| tag.strip_prefix(category)?.strip_prefix(':')).map(str::to_owned).collect()
}

/// Whether blocks under the flag show a technique. The variables and the list that they name are declared.
fn shows(technique: &str, blocks: &str) -> bool {
    let source =
        format!("//Variable: i | //Variable: j | //Variable: x | //List: a | when green flag clicked | {blocks}");
    tags("technique", &source).iter().any(|tag| tag == technique)
}

#[test]
fn only_code_that_can_run_is_tagged() {
    let source = "when green flag clicked | show

        hide

        define hop | stamp
        when I receive [go v] | next costume";
    assert_eq!(tags("uses", source), ["event_whenflagclicked", "looks_show"]);
    assert_eq!(tags("paradigm", source), ["imperative"]);
    assert_eq!(tags("paradigm", "when green flag clicked | hop | define hop | show"), ["imperative", "procedural"]);
}

#[test]
fn each_block_gives_its_constructs() {
    let cases = [
        ("set [x v] to [a]", "assignment global-variable string variable"),
        ("change [own v] by (1)", "add-assignment increment number variable"),
        ("change [own v] by (-1)", "add-assignment decrement number variable"),
        ("change [own v] by (0.5)", "add-assignment floating-point-number number variable"),
        ("say (item (timer) of [items v])", "indexing list print"),
        ("wait until <[items v] contains (timer)?>", "boolean list membership-test"),
        ("think (join (timer) (timer))", "concatenation print string"),
        ("move (((() + ()) - ()) * (() / (() mod ()))) steps", "add divide modulo multiply subtract"),
        ("move ([10 ^ v] of ()) steps", "exponentiation"),
        (
            "wait until <<not <[] = []>> and <<> or <>>>",
            "boolean comparison equality logical-and logical-not logical-or",
        ),
        ("if <> then | else | repeat () | end | end", "conditional else for-loop if if-else loop nesting"),
        ("repeat until <> | end", "loop while-loop"),
        ("hop () | define hop (n) | stop [this script v]", "function invocation parameter return"),
        ("set pen color to [#ff0000] | stop [this script v]", ""),
    ];
    for (blocks, expected) in cases {
        let mut found =
            tags("construct", &format!("//Variable: own | //List: items | when green flag clicked | {blocks}"));
        found.remove(found.iter().position(|tag| tag == "event").unwrap());
        assert_eq!(found.join(" "), expected, "{blocks}");
    }
}

#[test]
fn a_comment_is_a_construct_but_a_directive_is_not() {
    assert_eq!(tags("construct", "// Nothing yet"), ["comment"]);
    assert_eq!(tags("construct", "show // Hello"), ["comment"]);
    assert_eq!(tags("construct", "//Variable: x | define hop // run without screen refresh"), [""; 0]);

    let json = r#"{"targets": [{"isStage": true, "name": "Stage", "comments": {"id": {"text": "Hello"}}}]}"#;
    let project = Project::load(json.into(), &greenflag_project::Limits::default()).unwrap();
    assert_eq!(Tags.run(Subject::new(&project, Purpose::Feedback).input()).tags, ["construct:comment"]);
}

#[test]
fn plain_techniques_follow_from_one_block() {
    let source = "when green flag clicked | repeat ((pick random (1) to (6)) * (2)) | say <not <mouse down?>> | end";
    assert_eq!(tags("technique", source), ["boolean-logic", "looping", "math", "randomness"]);
    assert_eq!(tags("technique", "when green flag clicked | say [sorting by recursion]"), [""; 0]);
}

#[test]
fn recursion_may_be_indirect() {
    assert!(shows("recursion", "ping | define ping | pong | define pong | if <mouse down?> then | ping | end"));
    assert!(!shows("recursion", "ping | ping | define ping | pong | define pong | show"));
}

#[test]
fn concurrency_needs_two_scripts_at_once() {
    assert!(shows("concurrency", "show | when green flag clicked | hide"));
    assert!(shows("concurrency", "broadcast [go v] | show | when I receive [go v] | hide"));
    assert!(shows("concurrency", "repeat (2) | create clone of (myself v) | end | when I start as a clone | hide"));
    assert!(!shows("concurrency", "broadcast [go v] and wait | show | when I receive [go v] | hide"));
    assert!(!shows("concurrency", "broadcast [go v] | when I receive [go v] | hide | when green flag clicked"));
}

#[test]
fn enumeration_needs_a_moving_position() {
    assert!(shows("enumeration", "repeat (3) | change [i v] by (1) | say (letter ((i) + (1)) of (x)) | end"));
    assert!(shows("enumeration", "repeat (3) | say (item (1) of [a v]) | delete (1) of [a v] | end"));
    assert!(shows("enumeration", "walk (1) | define walk (n) | say (item (n) of [a v]) | walk ((n) + (1))"));
    assert!(!shows("enumeration", "set [i v] to (1) | repeat (3) | say (item (i) of [a v]) | end"));
}

#[test]
fn type_conversion_is_between_text_and_numbers() {
    assert!(shows("type-conversion", "say ((letter (1) of (x)) * (2))"));
    assert!(shows("type-conversion", "say ((answer) + (0))"));
    assert!(shows("type-conversion", "say (length of ((x) * (x)))"));
    assert!(!shows("type-conversion", "say (join ((x) + (1)) [!])"));
}

#[test]
fn sorting_is_found_in_each_of_its_common_forms() {
    let forms = [
        "repeat (9) | if <(item (i) of [a v]) > (item (j) of [a v])> then | swap | end | end
         define swap | set [x v] to (item (i) of [a v]) | replace item (j) of [a v] with (x)",
        "repeat (9) | repeat until <(item (i) of [a v]) > (x)> | change [i v] by (1) | end
         insert (x) at (i) of [a v] | end",
        "repeat (9) | if <(item (i) of [a v]) < (x)> then | set [x v] to (item (i) of [a v]) | end
         add (x) to [b v] | delete (j) of [a v] | end",
        "repeat (9) | if <(item (i) of [a v]) < (item (j) of [a v])> then | add (item (i) of [a v]) to [b v]
         else | add (item (j) of [a v]) to [b v] | end | end",
    ];
    for form in forms {
        assert!(shows("sorting", form) && shows("ordering", form), "{form}");
    }
}

#[test]
fn searching_and_reversing_are_not_sorting() {
    let maximum = "repeat (9) | if <(item (i) of [a v]) > (x)> then | set [x v] to (item (i) of [a v]) | end | end";
    assert!(shows("ordering", maximum) && !shows("sorting", maximum));
    let search = "repeat until <(item (i) of [a v]) > (x)> | change [i v] by (1) | end";
    assert!(!shows("ordering", search));
    let reversal = "repeat until <(i) > (j)> | replace item (i) of [a v] with (item (j) of [a v]) | end";
    assert!(!shows("ordering", reversal) && !shows("sorting", reversal));
}
