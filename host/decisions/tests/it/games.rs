//! Tests with steps.

use std::num::NonZeroUsize;

use greenflag_decisions::{Limits, Options, Report, Spec, Verdict, evaluate};
use greenflag_project::Project;
use greenflag_vm::Engine;
use serde_json::{Value as Json, json};

use self::Outcome::{NotReached, Passes, Wrong};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Passes,
    Wrong,
    NotReached,
    Error,
}

/// A spec with these tests, and roles and players for them all.
pub(crate) fn game(tests: &Json) -> Json {
    let mut document = crate::document(tests);
    for name in ["apple", "bowl", "boat", "island", "elephant", "cat", "dog"] {
        document["roles"][name] = json!({"sprite": name});
    }
    document["roles"]["score"] = json!({"variable": "score|point"});
    document["roles"]["basket"] = json!({"list": "basket"});
    document["players"] = json!({
        "catcher": {"steer": "bowl", "towards": "apple", "keys": ["left arrow", "right arrow"]},
        "dodger": {"steer": "bowl", "away_from": "apple", "mouse": true},
        "sailor": {"steer": "boat", "towards": "edge", "mouse": true},
        "holder": {"steer": "apple", "towards": {"x": 0, "y": 100}, "drag": true},
        "anyone": {"random": true},
    });
    document
}

/// Lines are separated by `;`, and `FLAG` is the green flag's hat.
pub(crate) fn project(source: &str) -> Project {
    let text = source.replace("FLAG", "when green flag clicked").replace("; ", ";").replace(';', "\n");
    Project::from_text(&text).unwrap_or_else(|error| panic!("{source}\n{error:?}"))
}

fn judge(tests: &Json, source: &str) -> Report {
    evaluate(&crate::parse(&game(tests)), &project(source), &Options::default())
}

fn outcomes(report: &Report) -> Vec<Outcome> {
    let outcome = |test: &greenflag_decisions::TestReport| match test.verdict {
        Verdict::Pass => Passes,
        Verdict::Fail if test.is_unreached() => NotReached,
        Verdict::Fail => Wrong,
        Verdict::Error => Outcome::Error,
    };
    report.tests().map(outcome).collect()
}

/// Each case is a test, or just its steps.
#[track_caller]
fn check(source: &str, cases: &[(Json, Outcome)]) {
    let wrong = cases.iter().filter_map(|(test, wanted)| {
        let test = if test.is_array() { json!({"steps": test}) } else { test.clone() };
        let report = judge(&json!([test]), source);
        (outcomes(&report) != [*wanted])
            .then(|| format!("{test}\nshould be {wanted:?}, but is {:?}", outcomes(&report)))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{source}\n\n{}", wrong.join("\n\n"));
}

const CATCH: &str = "//Sprite: Bowl; FLAG; go to x: (0) y: (-150);; //Sprite: Apple; FLAG; go to x: (0) y: (170); forever; \
                     change y by (-5); if <touching (Bowl v)?> then; change [score v] by (5); set y to (170); end; end";

#[test]
fn a_contact_counts_even_if_it_is_over_when_the_frame_ends() {
    let caught = json!({"until": {"apple": {"touching": "bowl"}}});
    check(
        CATCH,
        &[
            (json!([caught, {"expect": {"score": {"changed_by": 5}, "apple": {"y": 170}}}]), Passes),
            (json!([caught, {"within": "1s", "expect": {"score": {"changed_by": 8}}}]), Wrong),
            (json!([caught, caught, {"expect": {"score": {"changed_by": {"is": 10}, "since": "start"}}}]), Passes),
            (json!([{"until": {"apple": {"touching": "#123456"}}}]), NotReached),
            (json!({"player": "holder", "steps": [caught]}), NotReached),
        ],
    );
}

#[test]
fn a_contact_counts_if_the_sprites_first_move_ends_it() {
    let source = "//Sprite: Cat; FLAG; forever; if <touching (mouse-pointer v)?> then; change x by (150); end; end";
    let away = json!([{"mouse": {"x": 0, "y": 170}}]);
    let steps = json!([{"mouse": "cat"}, {"within": "1 frame", "expect": {"cat": {"touching": "mouse", "x": 150}}}]);
    check(
        source,
        &[
            (json!({"before": away, "steps": steps}), Passes),
            (json!({"before": away, "steps": [{"for": "1s", "always": {"cat": {"x": 0}}}]}), Passes),
        ],
    );
}

#[test]
fn a_contact_counts_if_the_project_senses_it() {
    let source = "//Sprite: Dog; FLAG; show;; //Sprite: Cat; FLAG; hide; wait (0.5) seconds; show; \
                  if <touching (Dog v)?> then; change [score v] by (1); end; hide";
    check(
        source,
        &[(json!([{"until": {"cat": {"touching": "dog"}}}, {"expect": {"score": {"changed_by": 1}}}]), Passes)],
    );
}

#[test]
fn a_rule_cannot_pass_unwatched() {
    let falls = json!({"for": "1s", "always": {"apple": {"y": {"step": -5}}}});
    check("//Sprite: Apple; FLAG; hide", &[(json!([falls]), Wrong)]);
    let soon = json!({"within": "1s", "expect": {"cat": {"x": 0}}});
    check("//Sprite: Cat; FLAG; say [Hi]", &[(json!([{"never": {"says": true}}, soon]), Wrong)]);
}

#[test]
fn a_dragged_sprite_stays_wherever_its_scripts_send_it() {
    let source = "//Sprite: Apple; FLAG; forever; go to x: (0) y: (-170); end";
    check(source, &[(json!({"player": "holder", "steps": [{"for": "1s", "always": {"apple": {"y": 100}}}]}), Passes)]);
}

#[test]
fn what_a_spec_writes_has_its_plain_meaning() {
    check(
        "//Sprite: Cat; FLAG; point in direction (-90); wait (1) seconds; change [score v] by (1)",
        &[
            (json!([{"expect": {"cat": {"direction": 270}}}]), Passes),
            (json!({"before": [{"wait": "5s"}], "steps": [{"expect": {"seconds": {"below": 1}}}]}), Passes),
            (json!([{"until": {"score": 1}, "for": "1s"}, {"expect": {"score": {"changed_by": 1}}}]), Passes),
            (json!([{"always": {"cat": {"moved": false}}}, {"set": {"cat": {"x": 50}}}, {"wait": "1s"}]), Passes),
        ],
    );
}

#[test]
fn sounds_and_broadcasts_count_from_the_flag_or_from_the_last_input() {
    let source = "//Sprite: Cat; //Sound: pop; FLAG; start sound (pop v); broadcast (Go v);; //Sprite: Dog; FLAG; show";
    check(
        source,
        &[
            (json!([{"expect": {"sound": "POP", "broadcast": "go", "cat": {"broadcast": true}}}]), Passes),
            (json!([{"until": {"broadcast": "go"}}]), Passes),
            (json!([{"for": "1s", "never": {"sound": true}}]), Wrong),
            (json!([{"wait": "1s"}, {"for": "1s", "never": {"sound": true}}]), Passes),
            (json!([{"press": "space"}, {"expect": {"sound": true}}]), Wrong),
            (json!([{"expect": {"dog": {"broadcast": true}}}]), Wrong),
            (json!([{"expect": {"broadcast_and_wait": "go"}}]), Wrong),
            (json!([{"expect": {"broadcast": "other"}}]), Wrong),
        ],
    );
}

#[test]
fn times_allow_for_the_frame_that_a_wait_adds() {
    let source =
        "//Sprite: Cat; FLAG; forever; change [score v] by (1); wait (1) seconds; end;; FLAG; say [Hi] for (2) seconds";
    let every = |gap| json!([{"every": gap, "for": "10s", "expect": {"score": {"changed": true}}}]);
    let lasting = |time| json!([{"expect": {"cat": {"says": "Hi"}}, "lasting": time}]);
    check(
        source,
        &[
            (every("1s"), Passes),
            (every("0.9s"), Wrong),
            (json!([{"every": "1s", "for": "1s", "expect": {"score": {"changed": true}}}]), Passes),
            (json!([{"every": "5s", "for": "5s", "expect": {"score": -1}}]), Wrong),
            (lasting(json!("2s")), Passes),
            (lasting(json!("1.5s")), Wrong),
            (lasting(json!("3s")), Wrong),
            (lasting(json!({"at_least": "1s"})), Passes),
            (json!([{"until": {"score": {"step": 0}}, "for": "0.9s"}]), Passes),
            (json!([{"until": {"score": {"step": 0}}, "for": "1.5s"}]), NotReached),
        ],
    );
}

#[test]
fn steps_stay_with_a_clone_until_it_is_gone() {
    let source = "//Sprite: Apple; FLAG; hide; forever; wait (0.5) seconds; change [score v] by (1); create clone of (myself v); end;; \
                  when I start as a clone; set x to (score); show; wait (1) seconds; delete this clone";
    let [shown, hidden] = [true, false].map(|visible| json!({"until": {"apple": {"visible": visible}}}));
    check(
        source,
        &[
            (json!([{"expect": {"apple": {"visible": false}}, "lasting": "0.5s"}]), Passes),
            (json!([hidden, shown, {"wait": "0.8s"}, {"expect": {"apple": {"x": 1, "count": 2}}}]), Passes),
            (json!([shown, {"wait": "0.8s"}, {"expect": {"apple": {"x": 2}}}]), Wrong),
            (json!([shown, {"wait": "0.8s"}, {"expect": {"apple": {"which": "newest", "x": 2}}}]), Passes),
            (json!([shown, hidden, shown, {"expect": {"apple": {"x": {"above": 1}}}}]), Passes),
            (json!([shown, {"expect": {"apple": {"visible": true}}, "lasting": "1s"}]), Passes),
            (json!([shown, {"expect": {"apple": {"visible": true, "already": true}}}]), Wrong),
            (json!([shown, {"wait": "1 frame"}, {"expect": {"apple": {"visible": true, "already": true}}}]), Passes),
        ],
    );
}

#[test]
fn what_the_test_sets_is_no_change_of_the_projects() {
    let source = "//Sprite: Stage; //Costume: day; //Costume: night; //List: basket;; //Sprite: Cat; FLAG; forever; move (3) steps; end";
    let set = json!({"set": {"cat": {"x": -200}, "basket": ["pear"], "backdrop": 2}});
    let state = json!({"cat": {"moved": false, "speed": 0}, "basket": {"contains": "PEAR"}, "backdrop": "night"});
    check(
        &format!("{source};; when [a v] key pressed; add (1) to [basket v]"),
        &[
            (json!([set, {"expect": state}, {"for": "1s", "always": {"cat": {"speed": 3}}}]), Passes),
            (json!([{"set": {"backdrop": "dusk"}}, {"expect": {"stopped": false}}]), Wrong),
        ],
    );
}

#[test]
fn a_game_may_start_in_any_way_that_the_spec_accepts() {
    let test = |start| json!({"start": start, "steps": [{"within": "1s", "expect": {"score": 1}}]});
    for (source, start) in [
        ("when [up arrow v] key pressed; set [score v] to (1)", "key"),
        ("FLAG; wait until <key (s v) pressed?>; set [score v] to (1)", "key"),
        ("FLAG; set [score v] to (clicks); set [clicks v] to (1)", "flag twice"),
    ] {
        check(source, &[(test(json!("flag")), Wrong), (test(json!(["flag", start])), Passes)]);
    }
}

#[test]
fn a_restart_goes_on_with_the_random_numbers() {
    let other = json!({"score": {"not": {"op": "read-role", "role": "score", "at": "start"}}});
    let steps = json!([{"restart": true}, {"expect": other}]);
    check("FLAG; set [score v] to (pick random (1) to (100000))", &[(steps.clone(), Passes)]);
    check("FLAG; set [score v] to (7)", &[(steps, Wrong)]);
}

#[test]
fn seeds_find_rare_faults_and_retries_rare_situations() {
    let expect = json!([{"expect": {"score": {"above": 1}}}]);
    let until = json!([{"until": {"score": 1}, "within": "1 frame"}]);
    check(
        "FLAG; set [score v] to (pick random (1) to (10))",
        &[
            (json!({"seeds": 100, "steps": expect}), Wrong),
            (json!({"seeds": 100, "may_fail": 30, "steps": expect}), Passes),
            (json!({"seeds": 100, "may_fail": 30, "steps": [{"expect": {"score": 1}}]}), Wrong),
            (json!({"retries": 100, "steps": until}), Passes),
            (json!({"retries": 100, "steps": [{"until": {"score": 11}, "within": "1 frame"}]}), NotReached),
        ],
    );
}

#[test]
fn a_player_can_keep_away() {
    let source = "//Sprite: Apple; FLAG; go to x: (30) y: (0);; //Sprite: Bowl; FLAG; forever; set x to (mouse x); end";
    let steps = json!([{"wait": "1s"}, {"expect": {"bowl": {"distance_to": {"apple": {"above": 120}}}}}]);
    check(source, &[(json!({"player": "dodger", "steps": steps}), Passes), (steps, Wrong)]);
}

#[test]
fn roles_without_fitting_names_get_one_holder_for_all_tests() {
    let says = |role: &str, text| json!({"steps": [{"within": "1s", "expect": {role: {"says": text}}}]});
    let tests = json!([says("cat", "meow"), says("dog", "woof")]);
    let two = "//Sprite: Sprite1; FLAG; say [woof];; //Sprite: Sprite2; FLAG; say [meow]";
    assert_eq!(outcomes(&judge(&tests, two)), [Passes, Passes]);
    let one = "//Sprite: Sprite1; FLAG; say [woof] for (0.3) seconds; say [meow];; //Sprite: Sprite2";
    assert_eq!(outcomes(&judge(&tests, one)).iter().filter(|it| **it == Passes).count(), 1);
    let misnamed = "//Sprite: Dog; FLAG; say [meow];; //Sprite: My Cat; FLAG; say [woof]";
    assert_eq!(outcomes(&judge(&tests, misnamed)), [Wrong, Wrong]);
}

#[test]
fn a_game_gives_the_same_report_with_any_engine_and_cores() {
    let test = json!({"player": "anyone", "seeds": 3, "steps": [{"for": "20s", "always": {"score": {"below": 20}}}]});
    let spec = crate::parse(&game(&json!([test, test, test])));
    let project = project(&CATCH.replace("by (-5)", "by (pick random (-9) to (-3))"));
    let reports = [(Engine::Interpreter, 1), (Engine::Native, 3)].map(|(engine, cores)| {
        let report = evaluate(
            &spec,
            &project,
            &Options { engine, cores: NonZeroUsize::new(cores).unwrap(), ..Options::default() },
        );
        let runs =
            report.tests().map(|test| (test.game_failure().unwrap().frame, test.main.run.as_ref().unwrap().steps));
        runs.collect::<Vec<_>>()
    });
    assert_eq!(reports[0], reports[1]);
}

#[test]
fn an_endless_loop_in_a_game_uses_up_its_steps() {
    let source = "FLAG; forever; change [score v] by (1); end";
    check(
        source,
        &[(
            json!({"limits": {"steps": 100_000}, "steps": [{"wait": "50 min"}, {"expect": {"score": 0}}]}),
            Outcome::Error,
        )],
    );
}

#[test]
fn a_fault_in_the_steps_is_refused_with_its_path_and_a_hint() {
    let expect = json!({"expect": {"score": 1}});
    for (test, path, hint) in [
        (json!({"steps": [{"untill": {"score": 1}}]}), "steps[0]", "\"until\""),
        (json!({"steps": [{"until": {"appel": {"x": 0}}}]}), "steps[0].until.appel", "\"apple\""),
        (json!({"steps": [{"until": {"apple": {"touches": "bowl"}}}]}), "until.apple", "touching"),
        (json!({"steps": [{"until": {"apple": {"touching": "brown"}}}]}), "apple.touching", "#ff0000"),
        (json!({"steps": [{"wait": "soon"}, expect]}), "steps[0].wait", "1.5s"),
        (json!({"steps": [{"wait": "1,500ms"}, expect]}), "steps[0].wait", "1.5s"),
        (json!({"steps": [{"never": {"score": 1}}, expect]}), "steps", "add a \"wait\""),
        (json!({"steps": [{"wait": "1s"}]}), "steps", "Add a step"),
        (json!({"steps": [{"wait": "1s", "press": "a"}]}), "steps[0]", "two steps"),
        (json!({"steps": [{"expect": {"score": {"changed": true, "since": "then"}}}]}), "expect.score", "mark"),
        (json!({"steps": [{"expect": {"score": {"matches": "("}}}]}), "steps[0].expect", "unclosed group"),
        (json!({"steps": [{"repeat": 4_000_000_000_u32, "steps": [expect]}]}), "steps", "an hour"),
        (json!({"seeds": 100, "steps": [{"wait": "59 min"}, expect]}), "steps", "fewer seeds"),
        (json!({"seeds": 2, "may_fail": 2, "steps": [expect]}), "tests[0]", "less than"),
        (json!({"player": "cacher", "steps": [expect]}), "player", "\"catcher\""),
        (json!({"steps": [{"do": "again"}]}), "routines.again", "cannot use itself"),
    ] {
        let mut document = game(&json!([test]));
        document["routines"] = json!({"again": [{"do": "again"}]});
        let error = Spec::parse(document.to_string().as_bytes(), &Limits::default()).unwrap_err().to_string();
        assert!(error.contains(path) && error.contains(hint), "{test}\n{error}");
    }
}

#[test]
fn the_reference_names_every_key() {
    let (reference, schema) = (include_str!("../../../../docs/steps-reference.md"), Spec::json_schema());
    for definition in ["Role", "Player", "Step", "Condition", "SpriteCondition", "SpriteSetting"] {
        for key in schema["definitions"][definition]["properties"].as_object().unwrap().keys() {
            assert!(reference.contains(&format!("`{key}`")), "{definition}.{key}");
        }
    }
}
