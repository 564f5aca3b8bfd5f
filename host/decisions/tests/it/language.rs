//! Selectors, transformations, criteria and errors.

use greenflag_decisions::{Limits, Problem, Spec, Status};
use serde_json::{Value as Json, json};

use crate::{constant, document, lit, report, select};

const BLOCKS: &str = "ask [Name?] and wait
set [n v] to ((3) + (4))
add [a] to [l v]
add (2) to [l v]
say [It is 42.]
think [hmm]
say []";

/// The criterion's result, or the kinds of its error.
fn check(criterion: &Json) -> String {
    let report = report(&document(&json!([{"criterion": criterion, "input": ["Ada"]}])), BLOCKS);
    match &report.categories[0].tests[0].main.status {
        Status::Checked(check) => check.fulfilled.to_string(),
        Status::Failed(failure) => failure.problem.kinds().join("+"),
        other => panic!("{other:?}"),
    }
}

fn binary(op: &str, l: impl Into<Json>, r: impl Into<Json>) -> Json {
    json!({"op": op, "l": l.into(), "r": r.into()})
}

fn unary(op: &str, v: impl Into<Json>) -> Json {
    json!({"op": op, "v": v.into()})
}

#[test]
fn values_print_as_expected() {
    let length = |v| json!({"op": "property", "p": "length", "v": v});
    let capture = json!({"op": "first-capture", "p": r"is (?<n>\d+)", "sup": {"op": "read-output"}});
    let cases = [
        (select("input", &["0"]), "Ada"),
        (select("questions", &["0"]), "Name?"),
        (select("said", &["-1"]), "It is 42."),
        (select("output", &["-2"]), "hmm"),
        (select("vars", &["n"]), "7"),
        (select("sprites", &["Sprite1", "direction"]), "90"),
        (select("sprites", &["Stage", "lists", "l", "1.0"]), "2"),
        (select("param", &["doc", "blockcount", "opcode", "looks_say"]), "2"),
        (select("param", &["doc", "blockcount", "opcode", "pen_clear"]), "0"),
        (length(json!({"op": "read-output"})), "3"),
        (length(json!("😀é")), "2"),
        (json!({"op": "property", "p": "sum", "v": select("lists", &["l"])}), "2"),
        (json!({"op": "mapitem", "m": capture, "k": ["n"]}), "42"),
        (json!({"op": "vifte", "i": constant(false), "t": select("lists", &["absent"]), "e": "b"}), "b"),
        (binary("add", "0.1", " 0.2 "), "0.30000000000000004"),
        (binary("mod", "-7", "3"), "2"),
        (binary("mod", "-6", "3"), "0"),
        (binary("floordiv", "-7", "2"), "-4"),
        (binary("truediv", "1", "0"), "Infinity"),
        (binary("pow", "10", "21"), "1e+21"),
        (unary("round", "-2.5"), "-2"),
        (unary("to-upper", "ß"), "SS"),
        (unary("trim-end", " a\u{a0}"), " a"),
        (lit(true), "true"),
    ];
    for (value, printed) in cases {
        assert_eq!(check(&binary("==", json!({"op": "concat", "a": [value]}), printed)), "true", "{value}");
    }
}

#[test]
fn criteria_and_their_errors() {
    let said = || select("said", &["0"]);
    let absent = || binary("==", select("variables", &["absent"]), "");
    let cases = [
        (binary("==", "07", "7"), "false"),
        (binary("==", "07", lit(7)), "true"),
        (binary("!=", "seven", lit(7)), "true"),
        (binary("<", "9", "10"), "true"),
        (binary("<", "B", "a"), "true"),
        (binary(">=", binary("truediv", "0", "0"), "0"), "false"),
        (binary("<", "a", lit(1)), "typing_notNumeric"),
        (binary("==", binary("add", "0x10", "1"), ""), "typing_notNumeric"),
        (binary("==", select("lists", &["l"]), ""), "typing_notPrimitive"),
        (binary("==", constant(true), ""), "typing_notValue"),
        (binary("==", select("lists", &["l", "2"]), ""), "collection_keyInvalidForArray+collection_valueNotFound"),
        (binary("==", select("lists", &["l", "-3"]), ""), "collection_keyInvalidForArray+collection_valueNotFound"),
        (binary("==", select("lists", &["l", "x"]), ""), "collection_keyInvalidForArray"),
        (binary("==", select("lists", &["L"]), ""), "missing_list"),
        (binary("equal-lists", select("lists", &["l"]), lit(json!(["a", 2]))), "true"),
        (binary("equal-lists", select("lists", &["l"]), "a"), "typing_notCollection_notArray"),
        (binary("same-items", lit(json!([1, 1, 2])), lit(json!([1, 2, 2]))), "false"),
        (json!({"op": "contain-text", "sub": "IT", "sup": said()}), "false"),
        (json!({"op": "contain-wgap", "sup": said(), "a": ["is", "It"]}), "false"),
        (json!({"op": "contain-wgaps", "sup": said(), "a": ["It", "4", "."]}), "true"),
        (json!({"op": "contain-num", "sub": "7", "sup": "7 and 7"}), "true"),
        (json!({"op": "contain-onlynum", "sub": "7", "sup": "7 and 7"}), "false"),
        (json!({"op": "regex", "pattern": "^hm", "sup": {"op": "read-output"}}), "true"),
        (json!({"op": "regex", "pattern": "(", "sup": ""}), "regex_syntax"),
        (json!({"op": "regex", "pattern": "\u{8}is", "sup": said()}), "regex_syntax"),
        (json!({"op": "regex", "pattern": r"(\w+) ".repeat(12), "sup": "a ".repeat(12)}), "true"),
        (json!({"op": "regex", "pattern": "()".repeat(600) + r"\w{30}", "sup": ""}), "regex_syntax"),
        (json!({"op": "regex", "pattern": "((a{100}){100}){100}", "sup": ""}), "regex_syntax"),
        (json!({"op": "regex", "pattern": "a".repeat(Limits::default().pattern_bytes), "sup": ""}), "false"),
        (json!({"op": "regex", "pattern": "a".repeat(Limits::default().pattern_bytes + 1), "sup": ""}), "regex_syntax"),
        (json!({"op": "regex", "pattern": "", "sup": {"op": "read-lists"}}), "regex_invalidHaystack"),
        (json!({"op": "any-of", "a": [constant(true), absent()]}), "true"),
        (json!({"op": "any-of", "a": [absent(), constant(true)]}), "missing_variable"),
        (json!({"op": "any-of"}), "false"),
        (json!({"op": "negated", "c": absent()}), "missing_variable"),
        (json!({"op": "catch", "c": absent(), "error": "x|missing_variable", "fallback": constant(true)}), "true"),
        (
            json!({"op": "catch", "c": absent(), "error": "missing_list", "fallback": constant(true)}),
            "missing_variable",
        ),
        (json!({"op": "special-crit", "v": "not-fulfilled", "fexp": select("lists", &["absent"])}), "false"),
        (json!("a text"), "typing_notCriterion"),
    ];
    for (criterion, result) in cases {
        assert_eq!(check(&criterion), result, "{criterion}");
    }
}

/// A spec whose node `n` is `link(n - 1)`, up to `last`.
fn chain(first: Json, link: fn(usize) -> Json, last: usize, criterion: &Json) -> Json {
    let mut spec = document(&json!([{"criterion": criterion}]));
    spec["nodes"] =
        std::iter::once(first).chain((0..last).map(link)).zip(0..).map(|(node, id)| (id.to_string(), node)).collect();
    spec
}

#[test]
fn shared_nodes_are_evaluated_once_however_they_multiply() {
    let spec = chain(constant(true), |below| json!({"op": "all-of", "a": [below, below]}), 200, &json!(200));
    assert_eq!(report(&spec, "say [a]").to_json()["verdict"], "pass");
}

#[test]
fn a_text_that_doubles_is_stopped() {
    let spec = chain(lit("ab"), |below| json!({"op": "concat", "a": [below, below]}), 100, &binary("==", 100, ""));
    let report = report(&spec, "say [a]");
    assert!(
        matches!(&report.categories[0].tests[0].main.status, Status::Failed(why) if why.problem == Problem::TooMuchWork)
    );
}

#[test]
fn a_search_is_paid_for_with_its_repetitions_written_out() {
    let search = json!({"op": "regex", "pattern": "[ab]*a[ab]{5000}c", "sup": "ab".repeat(50_000)});
    let report = report(&document(&json!([{"criterion": search}])), "show");
    let status = &report.categories[0].tests[0].main.status;
    assert!(matches!(status, Status::Failed(why) if why.problem == Problem::TooMuchWork));
}

#[test]
fn the_deepest_criterion_is_evaluated_and_a_deeper_one_refused() {
    let depth = Limits::default().depth;
    let nested = |depth: usize| {
        chain(constant(true), |below| json!({"op": "all-of", "a": [below]}), depth - 1, &json!(depth - 1))
    };
    assert_eq!(report(&nested(depth), "say [a]").to_json()["verdict"], "pass");
    for depth in [depth + 1, 50_000] {
        let error = Spec::parse(nested(depth).to_string().as_bytes(), &Limits::default()).unwrap_err();
        assert_eq!(error.message, "There are more than 256 nodes inside one another.");
    }
}
