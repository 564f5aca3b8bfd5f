use std::fmt::Write;
use std::sync::atomic::AtomicBool;

use greenflag_decisions::{Options, Spec, Verdict};
use greenflag_feedback::{STUB_TEXT, TestFeedback, Upload, diagnose_project, diagnose_spec, judge};
use greenflag_project::{LoadError, Project};
use insta::assert_snapshot;
use serde_json::{Value as Json, json};

use crate::{options, parse, project, spec};

fn feedback(project: &Project, test: &Json) -> TestFeedback {
    judge(&spec(&json!([test])), project, &options(), None).tests.remove(0)
}

/// For each situation, a heading and the message.
fn messages(situations: &[(&str, &str, Json)]) -> String {
    situations.iter().fold(String::new(), |mut all, (heading, blocks, test)| {
        let TestFeedback { verdict, message, .. } = feedback(&project(blocks), test);
        writeln!(all, "==== {heading} ({})\n{message}\n", verdict.name()).unwrap();
        all
    })
}

/// The same, with `test_code` before the message.
fn pages(situations: &[(&str, &str, Json)]) -> String {
    situations.iter().fold(String::new(), |mut all, (heading, blocks, test)| {
        let TestFeedback { verdict, test_code, message, .. } = feedback(&project(blocks), test);
        writeln!(all, "==== {heading} ({})\n{test_code}\n----\n{message}\n", verdict.name()).unwrap();
        all
    })
}

fn says(expected: impl Into<Json>) -> Json {
    json!({"expect": {"says": expected.into()}})
}

fn select(source: &str, keys: &[&str]) -> Json {
    json!({"op": "cmapitem", "m": source, "k": keys})
}

#[test]
fn wrong_sayings() {
    assert_snapshot!(messages(&[
        ("another word", "say [false]", says("true")),
        ("another number", "say [41]", says(42)),
        ("letter case", "say [True]", says("true")),
        ("trailing space", "say [true ]", says("true")),
        ("two spaces", "say [Hello,  World!]", says("Hello, World!")),
        ("punctuation", "say [Hello World!]", says("Hello, World!")),
        ("curly apostrophe", "say [It’s me]", says("It's me")),
        ("invisible letter", "say [ye\u{200b}s]", says("yes")),
        ("slip in a long text", "say [One for Alice, one for mee.]", says("One for Alice, one for me.")),
        ("number written otherwise", "say [7.0]", says(7)),
        ("nothing expected", "say [cat]", says("")),
        ("fraction", "say [31.5]", says(31.69)),
        ("error expected", "say [0]", json!({"expect": {"error": true}})),
        ("error not expected", "say [Error: too big]", json!({"expect": {"lists": {"l": []}, "error": false}})),
        ("in a sentence", "say [Leap year: false.]", says("false")),
        ("control characters", "say [a\u{1b}\u{202e}b]", says("c")),
    ]));
}

#[test]
fn wrong_lists() {
    let one_one = "add [1] to [result v]\nadd [1] to [result v]";
    let result = |items| json!({"expect": {"lists": {"result": items}}});
    let many = "repeat (300)\nadd (length of [result v]) to [result v]\nend\nreplace item (250) of [result v] with [x]";
    assert_snapshot!(pages(&[
        (
            "an item differs",
            one_one,
            json!({"input": [10, 2], "initial_lists": {"result": []}, "expect": {"lists": {"result": [1, 0, 1]}}})
        ),
        ("too short", one_one, result(json!([1, 1, 1]))),
        ("should be empty", one_one, result(json!([]))),
        ("is empty", "delete all of [result v]", result(json!([1]))),
        ("long list", many, result((0..300).collect())),
        (
            "long items",
            "add [Twinkle, twinkle, little Star] to [result v]",
            result(json!(["Twinkle, twinkle, little star", "How I wonder"]))
        ),
        (
            "any order",
            "add [a: 1] to [result v]\nadd [B: 2] to [result v]",
            json!({"expect": {"lists_in_any_order": {"result": ["b: 2", "a: 1"]}}})
        ),
    ]));
}

#[test]
fn criteria_from_the_python_client() {
    let last = || json!({"op": "mapitem", "m": {"op": "view", "p": "values", "m": {"op": "read-output"}}, "k": ["-1"]});
    let is = |text: &str| json!({"op": "==", "l": last(), "r": text});
    let test = |criterion| json!({"criterion": criterion, "input": [21]});
    let twice = json!({"op": "mul", "l": select("input", &["0"]), "r": "2"});
    let blocks = "set [n v] to [many]\nadd [a] to [l v]\nsay [It is 41]";
    let situation = |heading, criterion| (heading, blocks, test(criterion));
    assert_snapshot!(pages(&[
        situation(
            "explained",
            json!({"op": "contain-num", "sub": twice, "sup": last(), "fexp": "Say twice the number."})
        ),
        situation("one of several", json!({"op": "any-of", "a": [is("yes"), is("ja")]})),
        situation("negated", json!({"op": "negated", "c": {"op": "contain-text", "sub": "is", "sup": last()}})),
        situation("parts", json!({"op": "contain-wgap", "sup": last(), "a": ["it", "41"]})),
        situation("pattern", json!({"op": "regex", "pattern": "^\\d+$", "sup": {"op": "read-output"}})),
        situation("block count", json!({"op": ">", "l": "2", "r": select("param", &["doc", "blockcount", "total"])})),
        situation("condition", json!({"op": "cifte", "i": is("a"), "t": is("b"), "e": is("c")})),
        situation("no such item", json!({"op": "==", "l": select("lists", &["l", "2"]), "r": "c"})),
        situation("no number", json!({"op": ">", "l": select("variables", &["n"]), "r": {"op": "lit", "v": 3}})),
        situation("never", json!({"op": "special-crit", "v": "not-fulfilled"})),
        situation("broken test", json!({"op": "regex", "pattern": "(", "sup": last()})),
        (
            "alternative",
            blocks,
            json!({"criterion": is("a"), "alternatives": [{"title": "German", "criterion": is("b")}]})
        ),
        (
            "ended by a hook",
            blocks,
            json!({"criterion": is("a"), "hooks": {"after-main": [[
            {"op": "no-error-said"}, {"op": "end-this-test", "e": "Use a loop."}]]}})
        ),
    ]));
}

#[test]
fn runs_that_are_cut_short() {
    let with = |key: &str, value| json!({"expect": {"says": 1}, key: value});
    let recursion = "again\n\ndefine again // run without screen refresh\nagain\nchange [n v] by (1)";
    assert_snapshot!(messages(&[
        ("endless loop", "repeat until <(n) = (-1)>\nchange [n v] by (1)\nend\nsay (n)", says(1)),
        ("seems endless", "repeat until <(n) < (m)>\nchange [n v] by (1)\nchange [m v] by (1)\nend\nsay (n)", says(1)),
        ("wrong, then endless", "say [0]\nrepeat until <(1) = (2)>\nend\nsay [1]", says(1)),
        ("forever", "if <(1) = (1)> then\nforever\nmove (1) steps\nend\nend\nsay [1]", says(1)),
        ("endless wait", "wait until <key (space v) pressed?>\nsay [1]", says(1)),
        ("wrong, then asks again", "forever\nask [Year?] and wait\nsay [2]\nend", with("input", json!([1996]))),
        ("no answer left", "ask [Year?] and wait\nask [Year again?] and wait", with("input", json!([1996]))),
        ("asks forever", "forever\nask [Year?] and wait\nend", with("input", json!([1996]))),
        ("no answers at all", "ask [Name?] and wait", says(1)),
        ("random", "say (pick random (1) to (6))", says(1)),
        (
            "one random too many",
            "say ((pick random (1) to (6)) + (pick random (1) to (4)))",
            with("predefined_randoms", json!([3]))
        ),
        ("growing text", "set [t v] to [a]\nforever\nset [t v] to (join (t) (t))\nend", says(1)),
        ("says forever", "go\n\ndefine go // run without screen refresh\nforever\nsay [Hello]\nend", says(1)),
        ("endless recursion", recursion, says(1)),
    ]));
}

#[test]
fn running_out_of_time() {
    let options = Options { interrupt: Some(&AtomicBool::new(true)), ..options() };
    assert_snapshot!(judge(&spec(&json!([says(1)])), &project("say [1]"), &options, None).tests[0].message);
}

#[test]
fn hints() {
    let list = "add [a] to [l v]\n";
    assert_snapshot!(messages(&[
        ("item 0", &format!("{list}say (join [x] (item (0) of [l v]))"), says("xa")),
        ("past the end", &format!("{list}say (join [x] (item (2) of [l v]))"), says("xa")),
        ("letter 0", "say (letter (0) of [cat])", says("c")),
        ("letter past the end", "say (join [x] (letter (4) of [cat]))", says("xt")),
        ("the same twice", "say (join (letter (0) of [a]) (join [x] (letter (0) of [b])))", says("axb")),
        ("text as a number", "set [n v] to [five]\nsay ((n) + (1))", says(6)),
        ("division by zero", "say ((1) / (n))\nset [n v] to (1)", says(1)),
        ("no say block", "set [n v] to (1)", says(1)),
        ("only thought", "think [1]", says(1)),
        ("no green flag", "\nwhen [space v] key pressed\nsay [1]", says(1)),
        ("misnamed list", "add [1] to [Results v]", json!({"expect": {"lists": {"result": [1]}}})),
        ("variable for a list", "set [result v] to [1]", json!({"expect": {"lists": {"result": [1]}}})),
        ("misnamed variable", "set [scroe v] to [1]", json!({"expect": {"variables": {"score": 1}}})),
        ("other variable", "set [points v] to [1]", json!({"expect": {"variables": {"score": 1}}})),
    ]));
}

#[test]
fn common_mistakes() {
    let steering = "show\n\nwhen [a v] key pressed\nchange x by (4)";
    let press = |frames: u64| {
        let events = json!([{"frame": 1, "key_down": "a"}, {"frame": 1 + frames, "key_up": "a"}]);
        json!({"events": events, "frames": 12, "expect": {"sprites": {"Sprite1": {"x": 40}}}})
    };
    let answered = |number: u32| json!({"input": [number], "expect": {"says": number}});
    let line_end = json!({"op": "==", "l": select("pen", &["lines", "-1", "x2"]), "r": "50"});
    assert_snapshot!(messages(&[
        ("loose say", "show\n\nsay [1]", says(1)),
        ("never asked", "say (answer)\nsay [no]", json!({"input": [4], "expect": {"says": "yes"}})),
        ("asked too little", "ask [] and wait\nsay (answer)", json!({"input": [4, 5], "expect": {"says": 9}})),
        ("answer unused", "ask [] and wait\nsay [no]", answered(4)),
        ("answer too early", "set [n v] to (answer)\nask [] and wait\nsay (join (n) [!])", answered(4)),
        ("typed a name", "ask [n] and wait\nset [count v] to (answer)\nsay [count]", answered(4)),
        ("block never used", "show\n\ndefine greet\nsay [1]", says(1)),
        ("message never sent", "say [0]\nbroadcast (go v)\n\nwhen I receive [start v]\nsay [1]", says(1)),
        ("message sent", "broadcast (go v)\n\nwhen I receive [go v]\nsay [2]", says(1)),
        ("said more", "say [true]\nsay [Bye!]", says("true")),
        ("counted past it", "repeat (9)\nchange [n v] by (1)\nsay (n)\nend", says(5)),
        ("old value", "set [r v] to (join (r) [tac])\nsay (r)", says("tac")),
        ("ten times too much", "set [r v] to (1)\nsay (50)", says(5)),
        ("another word", "say [One for answer, one for me.]", says("One for Aunt Rosa, one for me.")),
        ("looks once", "if <key (a v) pressed?> then\nchange x by (4)\nend", press(10)),
        ("tapped key", steering, press(1)),
        ("pen up", "move (50) steps", json!({"expect": {"pen_lines": 1}})),
        ("short line", "pen down\nmove (40) steps", json!({"criterion": line_end})),
    ]));
}

#[test]
fn a_block_that_is_not_supported() {
    let json = json!({"targets": [{"isStage": true, "name": "Stage", "blocks": {
        "a": {"opcode": "event_whenflagclicked", "topLevel": true, "next": "b"},
        "b": {"opcode": "text2speech_speakAndWait", "parent": "a"},
    }}]});
    let project = Project::load(json.to_string().into_bytes(), &greenflag_project::Limits::default()).unwrap();
    assert_snapshot!(feedback(&project, &says("Hello")).message);
}

#[test]
fn games() {
    let still = "show\n\n//Sprite: Cat\nwhen green flag clicked\nforever\nturn right (0) degrees\nend";
    let cat = |state| json!({"sprites": {"Cat": state}});
    let hold = json!([{"frame": 1, "key_down": "right arrow"}, {"frame": 11, "key_up": "right arrow"}]);
    let start_x = select("snapshots", &["start", "sprites", "Cat", "x"]);
    assert_snapshot!(pages(&[
        (
            "held key",
            still,
            json!({"initial_sprites": {"Cat": {"x": 0, "y": 0}}, "events": hold, "frames": 12, "expect": cat(json!({"x": {"above": 0}}))})
        ),
        (
            "snapshot",
            still,
            json!({"events": hold, "frames": 30, "snapshots": {"half": 5}, "expect": {"snapshots": {"half": cat(json!({"x": 50}))}}})
        ),
        (
            "against a snapshot",
            still,
            json!({"frames": 30, "snapshots": {"start": 0}, "expect": cat(json!({"x": {"above": start_x}}))})
        ),
        (
            "click",
            still,
            json!({"events": [{"frame": 2, "click": "Cat"}], "frames": 5, "expect": cat(json!({"visible": false}))})
        ),
        (
            "mouse and pen",
            still,
            json!({"events": [{"frame": 2, "mouse": {"x": 9, "y": -5, "down": true}}], "frames": 5, "expect": {"pen_lines": 4, "backdrop": "night"}})
        ),
        (
            "clicked sprite is absent",
            still,
            json!({"events": [{"frame": 1, "click": "Ball"}], "frames": 2, "expect": cat(json!({"y": 1}))})
        ),
        (
            "misnamed sprite",
            still,
            json!({"initial_sprites": {"cat": {"x": 0}}, "frames": 1, "expect": {"sprites": {"cat": {"clones": 3}}}})
        ),
    ]));
}

#[test]
fn nothing_to_test() {
    let mut all = String::new();
    let errors = [
        ("game.sb2", LoadError::Scratch2),
        ("game.sb", LoadError::Scratch1),
        ("Cat.sprite3", LoadError::Sprite),
        ("leap.sb3", LoadError::Placeholder),
        ("leap.sb3", LoadError::Empty),
        ("leap.scratchblocks", Project::from_text("when green flag clicked\nsya [Hi]").unwrap_err()),
    ];
    for (file, error) in errors {
        writeln!(all, "==== {file}\n{}\n", diagnose_project(file, &error)).unwrap();
    }
    let upload = |file, has_rival| Some(Upload { file, has_rival, is_unchanged: false });
    let stub = format!("say [{STUB_TEXT}]");
    let uploads = [(&*stub, upload("leap.scratchblocks", false)), (&stub, upload("leap.sb3", true)), ("", None)];
    for (blocks, upload) in uploads {
        let judged = judge(&spec(&json!([says("true")])), &project(blocks), &options(), upload);
        writeln!(all, "==== untouched, {upload:?}\n{}\n", judged.tests[0].message).unwrap();
    }
    for blocks in [format!("say <(1) = (1)>\n{stub}"), format!("{stub}\nsay [True]")] {
        let judged = judge(&spec(&json!([says("true")])), &project(&blocks), &options(), upload("leap.sb3", false));
        writeln!(all, "==== worked on, {blocks:?}\n{}\n", judged.tests[0].message).unwrap();
    }
    write!(all, "==== spec\n{}", diagnose_spec(&Spec::parse(b"{}", &options().limits).unwrap_err())).unwrap();
    assert_snapshot!(all);
}

#[test]
fn a_test_with_a_blank_title_is_named_by_its_number() {
    let spec = spec(&json!([{"title": "one", "expect": {"says": 1}}, {"title": " ", "expect": {"says": 1}}]));
    assert_eq!(greenflag_feedback::test_names(&spec).collect::<Vec<_>>(), ["one", "Test 2"]);
}

#[test]
fn names_tasks_output_and_the_specs_messages() {
    let send =
        |text| json!([[{"op": "special-crit", "v": "fulfilled"}, {"op": "send-msg", "s": "warning", "t": text}]]);
    let own = json!({"expect": {"says": 2}, "task_id": 3, "hooks": {"after-main": send("own")}});
    let spec = parse(&json!({"title": "Spec", "hooks": {"after-all-categories": send("spec")}, "categories": [
        {"title": "One", "task_id": 1, "tests": [says(1)], "hooks": {"after-all-tests": send("passed")}},
        {"title": "Two\n", "tests": [own, says(2)], "hooks": {"after-all-tests": send("category")}},
    ]}));
    let tests = judge(&spec, &project("think [a\u{7}]\nthink [b]\nsay [1]"), &options(), None).tests;
    let wrong = "The last thing said should be 2, but it is 1.";
    let seen: Vec<_> =
        tests.iter().map(|test| (&*test.name, test.verdict, test.task_id.map(u32::from), &*test.message)).collect();
    let with_messages = format!("{wrong}\n\nWarning: own\n\nWarning: category\n\nWarning: spec");
    assert_eq!(
        seen,
        [
            ("One > Test 1", Verdict::Pass, Some(1), ""),
            (r"Two\n > Test 1", Verdict::Fail, Some(3), &*with_messages),
            (r"Two\n > Test 2", Verdict::Fail, None, wrong),
        ]
    );
    assert!(tests.iter().all(|test| test.output == "a\\u{7}\nb"));
}

#[test]
fn words_stay_short_when_nodes_multiply() {
    let mut nodes = serde_json::Map::new();
    nodes.insert("0".into(), json!({"op": "cmapitem", "m": "said", "k": ["0"]}));
    nodes.insert("100".into(), json!({"op": "==", "l": 60, "r": "x"}));
    for id in 1..=60 {
        nodes.insert(id.to_string(), json!({"op": "add", "l": id - 1, "r": id - 1}));
        nodes.insert((100 + id).to_string(), json!({"op": "any-of", "a": [99 + id, 99 + id]}));
    }
    let spec =
        parse(&json!({"title": "", "nodes": nodes, "categories": [{"title": "", "tests": [{"criterion": 160}]}]}));
    let test = judge(&spec, &project("say [1]"), &options(), None).tests.remove(0);
    assert_eq!(test.verdict, Verdict::Fail);
    assert!(test.test_code.len() + test.message.len() < 40_000);
}

#[test]
fn many_tests_share_the_room_for_words() {
    let long_list = json!({"op": "lit", "v": vec!["y".repeat(400); 10]});
    let nodes = json!({"0": {"op": "all-of", "a": vec![1; 24]},
                       "1": {"op": "equal-lists", "l": {"op": "read-said"}, "r": long_list}});
    let test_code = |tests: usize| {
        let categories = json!([{"title": "", "tests": vec![json!({"criterion": 0}); tests]}]);
        let spec = parse(&json!({"title": "", "nodes": nodes, "categories": categories}));
        let options = Options { interrupt: Some(&AtomicBool::new(true)), ..options() };
        judge(&spec, &project("show"), &options, None).tests.remove(0).test_code
    };
    assert_eq!([1, 4_000].map(|tests| test_code(tests).matches("should hold").count()), [24, 4]);
}

#[test]
fn conditions_that_are_left_out_are_not_called_fine() {
    let mut nodes: serde_json::Map<_, _> =
        (0..50).map(|id| (id.to_string(), json!({"op": "cifte", "i": id + 1, "t": id + 1, "e": id + 1}))).collect();
    nodes.insert("50".into(), json!({"op": "error-said"}));
    let categories = json!([{"title": "", "tests": [{"criterion": 0}]}]);
    let spec = parse(&json!({"title": "", "nodes": nodes, "categories": categories}));
    let test = judge(&spec, &project("show"), &options(), None).tests.remove(0);
    assert_eq!(test.test_code, "Click the green flag.\n\nWhat should happen takes too long to tell here.");
}

#[test]
fn shortening_is_not_taken_for_the_difference() {
    let start = "a".repeat(5_000);
    let message = feedback(&project(&format!("say [{start}b]")), &says(format!("{start}c"))).message;
    assert!(message.ends_with("\nThe difference comes later than what is shown here."), "{message}");
}

#[test]
fn what_the_project_did_not_do() {
    let score = |value| json!({"expect": {"variables": {"score": value}}});
    let click = json!({"events": [{"frame": 2, "click": "Sprite1"}], "expect": {"says": "ouch"}});
    insta::assert_snapshot!(messages(&[
        ("never set", "show\n\n//Variable: score = (3)", score(0)),
        ("only saved", "show\n\n//Variable: score = (3)", score(3)),
        ("hidden", "hide\n\nwhen this sprite clicked\nsay [ouch]", click),
        ("noise", "say (join ((100) * (1.1)) [ cm])", says("111 cm")),
        ("not silent", "say [Hi]", says("")),
    ]));
}

#[test]
fn each_missing_name_gets_one_hint() {
    let test = json!({"initial_variables": {"lives": 3}, "expect": {"variables": {"speed": 2}}});
    let advice = "Use \"Make a Variable\" to make one with exactly that name.";
    assert_eq!(
        feedback(&project("show"), &test).message,
        format!(
            "The variable \"speed\" should be 2, but your project has no variable named \"speed\".\n\n\
             Hint: {advice}\n\n\
             Hint: The test uses a variable named \"lives\", but your project has none. {advice}"
        )
    );
}
