//! `analyze`, `lint` and `plugin`. Plugins are written as WAT; `.ci/checks/plugins.sh` builds real ones.

use std::fs;
use std::ops::Deref;

use serde_json::{Value, json};

use crate::support::{Folder, Ran, assert_holds, plugin};

const GREETER: &str = "when green flag clicked\nask [Name?] and wait\nsay (join [Hi ] (answer))";
const SPIN: &str = "(loop $again (br $again))";

/// A folder in which `in/` is an exercise with a solution.
struct Bench(Folder);

impl Deref for Bench {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Bench {
    fn new(analyzer: &Value) -> Self {
        let bench = Self(Folder::new());
        let config = json!({"files": {"test": ["spec.json"], "example": ["x"]}, "custom": {"analyzer": analyzer}});
        bench.write("in/.meta/config.json", config.to_string());
        bench.write("in/solution.scratchblocks", GREETER);
        bench.write("in/spec.json", spec(&json!([{"input": ["A"], "expect": {"says": "Hi A"}}])));
        bench
    }

    /// Gives stdout and stderr.
    #[track_caller]
    fn exits(&self, arguments: &str, code: i32) -> (String, String) {
        let ran = Ran::of(self.command(arguments).env("GREENFLAG_PLUGIN_LIMITS", "milliseconds=600000"));
        assert_eq!(ran.code, Some(code), "{}{}", ran.stdout, ran.stderr);
        (ran.stdout, ran.stderr)
    }

    /// Analyzes `in/` in place, as production does, and gives the log.
    #[track_caller]
    fn analyze(&self, more_arguments: &str) -> String {
        self.exits(format!("analyze two-fer in in/ {more_arguments}").trim(), 0).1
    }

    /// As `last_part_of_pointer:type`.
    fn comments(&self) -> Vec<String> {
        let word = |comment: &Value| {
            let name = comment["comment"].as_str().unwrap().rsplit('.').next().unwrap().to_owned();
            name + ":" + comment["type"].as_str().unwrap()
        };
        self.read_json("in/analysis.json")["comments"].as_array().unwrap().iter().map(word).collect()
    }

    fn has_tag(&self, tag: &str) -> bool {
        self.read_json("in/tags.json")["tags"].as_array().unwrap().contains(&json!(tag))
    }
}

fn tagger(tag: &str) -> Vec<u8> {
    plugin("", &json!({"tags": [tag]}))
}

fn commenter() -> Vec<u8> {
    let params = json!({"name": "![x](http://a.b)", "code": {"block": 2, "count": 1}});
    let comment = json!({"comment": "scratch.two-fer.mine", "type": "actionable", "params": params, "block": 2});
    let markdown = json!({"scratch.two-fer.mine": "See %{name}:\n\n%{code}"});
    plugin("", &json!({"comments": [comment], "markdown": markdown, "tags": ["uses:mine"], "log": ["looked"]}))
}

fn spec(tests: &Value) -> String {
    json!({"title": "Hi", "categories": [{"title": "All", "tests": tests}]}).to_string()
}

#[test]
fn an_exercises_plugin_joins_the_built_in_ones() {
    let bench = Bench::new(&json!({"plugins": ["mine.wasm"]}));
    bench.write("in/.meta/mine.wasm", commenter());
    bench.analyze("");
    assert_eq!(bench.comments(), ["mine:actionable", "fully_exercised:celebratory", "uses_answer:celebratory"]);
    assert_eq!(
        bench.read_json("in/analysis.json")["comments"][0]["params"],
        json!({"code": "\n```scratchblocks\nsay (join [Hi ] (answer))\n```\n", "name": r"\!\[x\]\(http\://a\.b\)"})
    );
    assert!(bench.has_tag("uses:mine") && bench.has_tag("uses:looks_say"));
}

#[test]
fn an_exercise_turns_checks_off_or_changes_their_type() {
    let bench = Bench::new(&json!({"checks": {"uses_answer": "off", "scratch.two-fer.mine": "informative"}}));
    bench.write("mine.wasm", commenter());
    bench.analyze("--plugin mine.wasm");
    assert_eq!(bench.comments(), ["mine:informative", "fully_exercised:celebratory"]);
}

#[test]
fn a_mistake_in_the_config_is_named() {
    let bench = Bench::new(&json!({"checks": {"uses_answer": "of"}}));
    assert!(bench.analyze("").contains("custom.analyzer.checks.uses_answer: unknown variant `of`"));
    assert_eq!(bench.comments(), ["fully_exercised:celebratory", "uses_answer:celebratory"]);
}

#[test]
fn a_misspelt_check_or_plugin_is_named() {
    let checks = json!({"use_answer": "off", "long_script": "off", "scratch.general.spec_message": "off"});
    let bench = Bench::new(&json!({"checks": checks, "settings": {"comment": {}, "tags": {}}}));
    let log = bench.analyze("");
    assert!(log.contains(r#"checks has "use_answer""#) && log.contains(r#"settings has "comment""#), "{log}");
    assert_eq!(log.lines().count(), 2, "{log}");
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let bench = Bench::new(&Value::Null);
    bench.write("mine.wasm", tagger("uses:mine"));
    let unset = ["GREENFLAG_PLUGIN_DIR", "GREENFLAG_PLUGIN_CACHE"].map(|name| (name, ""));
    Ran::of(bench.command("analyze two-fer in in --plugin mine.wasm").envs(unset));
    assert!(bench.has_tag("uses:mine") && bench.path(".cache/greenflag").exists());
}

#[test]
fn of_two_plugins_with_one_name_the_more_particular_runs() {
    let bench = Bench::new(&json!({"plugins": ["tags.wasm"]}));
    bench.write("folder/greenflag_tags.wasm", tagger("uses:folder"));
    bench.write("folder/._greenflag_tags.wasm", "attributes");
    bench.write("tags.wasm", tagger("uses:flag"));
    let tags = |arguments| {
        assert!(!bench.analyze(arguments).contains("the plugin"));
        bench.read_json("in/tags.json")["tags"].clone()
    };
    assert_eq!(tags("--plugin-dir folder"), json!(["uses:folder"]));
    bench.write("in/.meta/tags.wasm", tagger("uses:exercise"));
    assert_eq!(tags("--plugin-dir folder"), json!(["uses:exercise"]));
    assert_eq!(tags("--plugin-dir folder --plugin tags.wasm"), json!(["uses:flag"]));
}

#[cfg(unix)]
#[test]
fn no_plugin_comes_from_what_a_learner_can_submit() {
    let names = ["theirs.wasm", "../theirs.wasm", ".meta/../theirs.wasm", "link.wasm", "up/theirs.wasm"];
    let bench = Bench::new(&json!({"plugins": names}));
    bench.write("in/theirs.wasm", tagger("uses:theirs"));
    bench.write("in/plugins/theirs.wasm", tagger("uses:theirs"));
    bench.write("in/.meta/unlisted.wasm", tagger("uses:theirs"));
    std::os::unix::fs::symlink("../theirs.wasm", bench.path("in/.meta/link.wasm")).unwrap();
    std::os::unix::fs::symlink("..", bench.path("in/.meta/up")).unwrap();
    std::os::unix::fs::symlink("in/plugins", bench.path("elsewhere")).unwrap();
    for folder in ["in", "in/plugins", "elsewhere"] {
        let log = bench.analyze(&format!("--plugin-dir {folder}"));
        assert!(log.contains("a learner could have put files there") && !bench.has_tag("uses:theirs"), "{log}");
        assert_eq!(log.lines().filter(|line| line.contains(".wasm")).count(), names.len(), "{log}");
    }

    fs::remove_file(bench.path("in/.meta/config.json")).unwrap();
    bench
        .write("in/.exercism/config.json", json!({"custom": {"analyzer": {"plugins": ["unlisted.wasm"]}}}).to_string());
    assert!(bench.analyze("").contains("is not loaded") && !bench.has_tag("uses:theirs"));
}

#[test]
fn a_plugin_folder_beside_the_exercise_can_be_named_from_within_it() {
    let bench = Bench::new(&Value::Null);
    bench.write("plugins/mine.wasm", tagger("uses:mine")).write("in/sub/theirs.wasm", tagger("uses:theirs"));
    bench.analyze("--plugin-dir in/../plugins");
    assert!(bench.has_tag("uses:mine"));
    for folder in ["in/sub/../../plugins", "plugins/../in/sub", "in/sub/.."] {
        assert!(bench.analyze(&format!("--plugin-dir {folder}")).contains("a learner could have put files there"));
    }
}

#[test]
fn plugin_run_tests_with_the_exercises_limits() {
    let bench = Bench::new(&Value::Null);
    let config = json!({"files": {"test": ["spec.json"]}, "custom": {"limits": {"frames": 77}}});
    bench.write("in/.meta/config.json", config.to_string()).write("mine.wasm", commenter());
    bench.exits("plugin run mine.wasm in/solution.scratchblocks --spec in/spec.json --save-input seen.json", 0);
    assert_eq!(bench.read_json("seen.json")["tests"][0]["frame_limit"], 77);
}

#[test]
fn a_failing_plugin_is_named_and_costs_the_others_nothing() {
    let bench = Bench::new(&Value::Null);
    bench.write("spinner.wasm", plugin(SPIN, &json!({})));
    bench.write("mine.wasm", commenter());
    let limits = "--plugin-limits fuel=1000,fuel_per_input_byte=0";
    let log = bench.analyze(&format!("--plugin spinner.wasm --plugin gone.wasm --plugin mine.wasm {limits}"));
    assert!(log.contains(r#"the plugin "spinner" used up its 1000 units"#) && log.contains("cannot read gone.wasm"));
    assert_eq!(bench.comments(), ["mine:actionable", "fully_exercised:celebratory", "uses_answer:celebratory"]);

    let (found, log) = bench.exits(&format!("lint in/solution.scratchblocks --plugin spinner.wasm {limits}"), 2);
    assert!(found.contains("uses_answer") && log.contains("spinner"));
    assert!(bench.exits("lint in/solution.scratchblocks --plugin-limits fule=1", 2).1.contains("`fuel`"));
}

#[test]
fn a_plugin_that_passes_an_enforced_limit_is_stopped_and_costs_the_others_nothing() {
    let bench = Bench::new(&Value::Null);
    bench.write("mine.wasm", commenter());
    bench.write("spinner.wasm", plugin(SPIN, &json!({})));
    bench.write("heavy.wasm", plugin(&"loop end ".repeat(25_000), &json!({})));
    for (name, limits, problem) in [
        ("spinner", "fuel=9000000000000000000,milliseconds=500", "was still running when its time was up"),
        ("heavy", "compile_bytes=8000000,milliseconds=600000", "is over the limit `compile_bytes`"),
        ("heavy", "milliseconds=200", "was still being compiled when its time was up"),
    ] {
        let arguments = format!("--plugin {name}.wasm --plugin mine.wasm --plugin-limits {limits}");
        let problem = format!("the plugin {name:?} {problem}");
        assert_holds(&bench.analyze(&arguments), &problem);
        assert_eq!(bench.comments(), ["mine:actionable", "fully_exercised:celebratory", "uses_answer:celebratory"]);
        let (found, log) = bench.exits(&format!("lint in/solution.scratchblocks {arguments}"), 2);
        assert_eq!((found.matches("uses_answer").count(), log.matches(&problem).count()), (1, 1), "{found}{log}");
        let (page, log) = bench.exits(&format!("grade in --spec in/spec.json --format html {arguments}"), 0);
        assert!(page.contains("1 of 1 passed") && log.contains(&problem), "{log}");
    }
}

#[test]
fn a_broken_submission_replaces_planted_files_with_valid_ones() {
    let bench = Bench::new(&Value::Null);
    bench.write("in/solution.sb3", "PK\x03\x04 and no more");
    bench.write("in/analysis.json", r#"{"comments": ["a.b.planted"]}"#);
    bench.write("in/tags.json/planted", "");
    bench.analyze("");
    let analysis = bench.read_json("in/analysis.json");
    assert!(analysis["summary"].as_str().unwrap().contains("solution.sb3"), "{analysis}");
    assert_eq!((&analysis["comments"], bench.read_json("in/tags.json")), (&json!([]), json!({"tags": []})));
    assert!(bench.exits("analyze two-fer in in/solution.sb3", 2).1.contains("cannot write"));
}

#[test]
fn the_cache_is_made_only_for_wasm_and_never_under_a_learners_files() {
    let bench = Bench::new(&Value::Null);
    bench.write("mine.wasm", commenter());
    bench.analyze("");
    assert!(!bench.path(".cache").exists());
    for cache in ["in/cache", "out/cache", "out/../in/cache"] {
        bench.exits(&format!("analyze two-fer in out --plugin mine.wasm --plugin-cache {cache}"), 0);
        assert!(!bench.path(cache).exists() && bench.read_json("out/tags.json").to_string().contains("uses:mine"));
    }
    assert!(bench.exits("plugin cache --plugin mine.wasm", 0).0.ends_with(": 1\n"));
    assert!(bench.path(".cache/greenflag/compiled-plugins/modules").exists());
    assert!(bench.exits("plugin cache --plugin mine.wasm --plugin-cache mine.wasm", 2).1.contains("cannot write"));
}

#[test]
fn a_specs_messages_become_comments() {
    let bench = Bench::new(&Value::Null);
    let hook = |severity: &str| {
        let action = json!({"op": "send-msg", "t": format!("A *{severity}*"), "s": severity});
        json!([{"op": "special-crit", "v": "fulfilled"}, action])
    };
    let hooks = json!({"after-main": [hook("info"), hook("error"), hook("warning")]});
    bench.write("in/spec.json", spec(&json!([{"input": ["A"], "expect": {"says": "Hi A"}, "hooks": hooks}])));
    assert_eq!(bench.analyze(""), "");
    assert_eq!(
        bench.comments()[..3],
        ["spec_message:essential", "spec_message:actionable", "spec_message:informative"]
    );
    assert_eq!(bench.read_json("in/analysis.json")["comments"][0]["params"]["message"], r"A \*error\*");
}

#[test]
fn without_a_usable_spec_only_static_checks_run() {
    let bench = Bench::new(&Value::Null);
    bench.write("good.json", bench.read("in/spec.json")).write("in/spec.json", "{");
    bench.write("in/solution.scratchblocks", format!("{GREETER}\n\nshow"));
    bench.analyze("--spec good.json");
    assert_eq!(bench.comments(), ["loose_blocks:actionable", "uses_answer:celebratory"]);
    assert!(bench.analyze("").contains("only static checks"));
    assert_eq!(bench.comments(), ["loose_blocks:actionable"]);
}

#[test]
fn no_plugin_praises_a_solution_unless_every_test_passes() {
    let bench = Bench::new(&Value::Null);
    let praise = json!({"comment": "scratch.two-fer.bravo", "type": "celebratory"});
    bench
        .write("mine.wasm", plugin("", &json!({"comments": [praise], "markdown": {"scratch.two-fer.bravo": "Bravo"}})));
    bench.write("class/ada.scratchblocks", GREETER);
    let praise_under = |tests: Value| {
        bench.write("in/spec.json", spec(&tests));
        bench.analyze("--plugin mine.wasm");
        bench.run("grade class --spec in/spec.json --pages back --plugin mine.wasm");
        (bench.read_json("in/analysis.json"), bench.read("back/ada.html").contains("Well done"))
    };
    let test = |said: &str| json!({"title": said, "input": ["A"], "expect": {"says": said}});

    let (analysis, page_praises) = praise_under(json!([test("Hi A")]));
    assert!(analysis["summary"] == "Well done!" && page_praises, "{analysis}");
    let unanswered = json!({"title": "No answer", "expect": {"says": "Hi A"}});
    for failing in [test("Bye A"), unanswered] {
        assert_eq!(praise_under(json!([test("Hi A"), failing])), (json!({"comments": []}), false));
    }
}

#[test]
fn a_plugin_sees_what_happened_in_the_tests() {
    let bench = Bench::new(&Value::Null);
    let counter = "when green flag clicked\nask [?] and wait\nchange [n v] by (answer)\nsay (item (n) of [words v])";
    bench.write("counter.scratchblocks", counter);
    let test = |answer: &str| json!({"title": answer, "input": [answer], "initial_lists": {"words": ["a", "b"]}, "expect": {"says": "a"}});
    bench.write("spec.json", spec(&json!([test("1"), test("5")])));
    bench.write("mine.wasm", tagger("uses:mine"));
    bench.exits("plugin run mine.wasm counter.scratchblocks --spec spec.json --settings 7 --save-input seen.json", 0);

    let input = greenflag_sdk::Input::from_json(&bench.read("seen.json")).unwrap();
    let [passed, failed] = input.tests() else { panic!("{:?}", input.tests()) };
    assert!(input.exercise().is_ask_and_say && input.exercise().settings == 7 && input.some_test_fails());
    assert!(input.blocks().all(|block| block.times_run() == Some(2)));
    assert!(input.variables().all(|variable| variable.is_used_by_tests() == variable.is_list()));
    assert_eq!([&passed.answers, &passed.expected, &passed.presets[0].values], [&["1"][..], &["a"], &["a", "b"]]);
    assert_eq!(
        [&passed.second_click, &passed.reverse_order].map(|rerun| rerun.as_ref().unwrap().differs),
        [true, false]
    );
    let incident = &failed.incidents[0];
    let at = input.block(incident.block).unwrap().opcode();
    assert_eq!((at, incident.value.as_str(), incident.length), ("data_itemoflist", "5", 2));
}

#[test]
fn lint_words_every_finding_and_says_whether_any_needs_action() {
    let bench = Bench::new(&Value::Null);
    bench.write("mine.wasm", commenter());
    assert!(bench.exits("lint in/solution.scratchblocks", 0).0.ends_with("Findings: 1 celebratory\n"));
    let worded =
        "actionable in Sprite1 scratch.two-fer.mine\n  See ![x](http://a.b):\n\n      say (join [Hi ] (answer))\n";
    assert!(bench.exits("lint in/solution.scratchblocks --plugin mine.wasm", 1).0.starts_with(worded));

    bench.write("loose.scratchblocks", "show\n\n".repeat(300));
    let found: Vec<Value> = serde_json::from_str(&bench.exits("lint loose.scratchblocks --json", 1).0).unwrap();
    let is_loose =
        |finding: &&Value| finding["comment"] == "scratch.general.loose_blocks" && finding["block"] == "show";
    assert_eq!(found.iter().filter(is_loose).count(), 300);
}

#[test]
fn plugin_run_shows_output_log_and_limits() {
    let bench = Bench::new(&Value::Null);
    bench.write("mine.wasm", commenter());
    let (shown, _) = bench.exits("plugin run mine.wasm in/solution.scratchblocks", 0);
    for part in ["See ![x]", "Tags\n  uses:mine", "Log\n  looked", "memory_bytes                  65536"] {
        assert!(shown.contains(part), "{shown}");
    }
    bench.write("faulty.wasm", tagger("nonsense"));
    assert!(
        bench.exits("plugin run faulty.wasm in/solution.scratchblocks", 1).1.contains(r#"lost the tag "nonsense""#)
    );
}

#[test]
fn plugin_comments_writes_website_copys_layout() {
    let bench = Bench::new(&Value::Null);
    bench.write("mine.wasm", commenter());
    bench.exits("plugin comments copy --plugin mine.wasm", 0);
    let text = |name: &str| bench.read(&format!("copy/scratch/{name}.md"));
    assert_eq!(text("two-fer/mine"), "See %{name}:\n\n%{code}\n");
    assert_eq!(text("general/spec_message"), "%{message}\n");
    assert!(text("general/loose_blocks").len() > 20);
}

#[test]
fn plugin_new_names_the_crate_after_its_folder_and_overwrites_nothing() {
    let bench = Bench::new(&Value::Null);
    bench.exits("plugin new a/3D_Checks", 0);
    assert!(bench.read("a/3D_Checks/Cargo.toml").contains(r#"name = "plugin-3d-checks""#));
    assert!(bench.exits("plugin new Vérifications", 0).0.contains("release/verifications.wasm"));
    assert!(bench.exits("plugin new comments", 0).1.contains("in place of greenflag's own"));
    bench.write("taken/src/lib.rs", "mine");
    assert!(bench.exits("plugin new taken", 2).1.contains("exists already"));
    assert_eq!(fs::read_dir(bench.path("taken")).unwrap().count(), 1);
}
