//! `represent`: what changes a representation, and what does not.

use serde_json::{Value, json};

use crate::support::{Folder, RIGHT, assert_holds, sb3, zip};

const FLAG: &str = "when green flag clicked";
const GAME: &str = "//Sprite: Stage\n//Variable: score = (0)\n//Costume: day\n//Costume: night\n\
    when I receive [win v]\nswitch backdrop to (night v)\n\n\
    //Sprite: Cat\n//Variable: lives = (3)\n//List: path\n//Costume: sit\n//Costume: run\n//Sound: mew = (1)\n\
    when green flag clicked\nhop (2) times <touching (Dog v)?>\nbroadcast (win v)\n\n\
    when [space v] key pressed\nchange [lives v] by (-1)\nplay sound (mew v) until done\n\n\
    define hop (count) times <scared>\nif <scared> then\nadd (count) to [path v]\nswitch costume to (run v)\nend\n\n\
    //Sprite: Dog\nwhen backdrop switches to [night v]\nset [score v] to ([lives v] of (Cat v))\n";

/// The text and the mapping.
fn represent(file: &str, contents: impl AsRef<[u8]>, spec: Option<&Value>) -> (String, Value) {
    let folder = Folder::new();
    if let Some(spec) = spec {
        folder.write("spec.json", spec.to_string());
    }
    folder.write("representation.txt", "A learner's own").write("mapping.json", "[");
    let ran = folder.write(file, contents).run("represent demo ./ ./");
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (Some(0), "", ""));
    assert_eq!(folder.read_json("representation.json"), json!({"version": 1}));
    for file in ["representation.txt", "mapping.json"] {
        assert!((1..=65_535).contains(&folder.read(file).trim().len()), "{file}");
    }
    (folder.read("representation.txt"), folder.read_json("mapping.json"))
}

fn text_of(project: &str, spec: Option<&Value>) -> String {
    let text = represent("a.scratchblocks", project, spec).0;
    assert!(!text.contains("not a project"), "{project}");
    text
}

fn spec_of(test: &Value) -> Value {
    json!({"title": "Demo", "roles": {"hero": {"sprite": "cat"}}, "categories": [{"title": "All", "tests": [test]}]})
}

#[test]
fn no_name_changes_it() {
    let (text, mapping) = represent("a.scratchblocks", GAME, None);
    let names = ["score", "day", "night", "win", "Cat", "lives", "path", "sit", "run", "mew", "count", "scared", "Dog"];
    for name in names {
        assert!(!text.contains(name) && mapping.as_object().unwrap().values().any(|it| it == name), "{name} in {text}");
        for other in ["aaa", "zzz", "PLACEHOLDER_2"] {
            assert_eq!(text_of(&GAME.replace(name, other), None), text, "{name} as {other}");
        }
    }
    assert_eq!(text_of(&GAME.replace("hop (", "(").replace(") times", ") big leaps"), None), text);
    assert_eq!(text_of(&GAME.replace("receive [win", "receive [WIN"), None), text);
    // Two things may share a name.
    assert_eq!(text_of(&GAME.replace("(count)", "(lives)").replace("path", "score"), None), text);
}

#[test]
fn layout_comments_loose_blocks_and_format_do_not_change_it() {
    let text = text_of(GAME, None);
    let mut scripts: Vec<_> = GAME.split("\n\n").collect();
    scripts.swap(2, 3);
    let additions = "\n// A note\nmove (1) steps\n\n(timer)\n\nwhen I receive [win v]\n\ndefine unused\nsay [x]\n";
    let monitor = GAME.replace("score = (0)", "score = (0) :: shown\n//Variable: my variable = (0)");
    for same in [scripts.join("\n\n"), format!("{GAME}{additions}"), GAME.replace('\n', "  \r\n"), monitor] {
        assert_eq!(text_of(&same, None), text, "{same}");
    }
    let json = greenflag_project::Project::from_text(GAME).unwrap().to_json();
    assert_eq!(represent("Mine.sb3", sb3(GAME), None).0, text);
    assert_eq!(represent("project.json", &json, None).0, text);

    let mut reversed: Value = serde_json::from_str(&json).unwrap();
    for block in reversed["targets"][1]["blocks"].as_object_mut().unwrap().values_mut() {
        block["inputs"] = Value::Object(block["inputs"].as_object().unwrap().clone().into_iter().rev().collect());
    }
    assert_eq!(represent("project.json", reversed.to_string(), None).0, text);
    let receivers = |one, other| {
        format!("{FLAG}\nbroadcast (answer)\n\nwhen I receive [{one} v]\nshow\n\nwhen I receive [{other} v]\nshow")
    };
    assert_eq!(text_of(&receivers("a", "b"), None), text_of(&receivers("b", "a"), None));
}

#[test]
fn the_editors_own_project_agrees_with_text() {
    let typed =
        format!("{FLAG}\nask [n?] and wait\nset [n v] to (answer)\ndelete all of [result v]\nadd (n) to [result v]");
    let built = format!(
        "//Sprite: Stage\n//Variable: my variable\n//Variable: n = [12] :: shown\n//List: result = [12]\n\
         //List: digits = [7]\n//Sound: pop = (0.02)\n//Sprite: Cat\n//State: x = (31)\n//Costume: a\n//Costume: b\n\
         //Sound: Meow = (0.8)\n{typed}\n\n//Sprite: Idle"
    );
    let spec = spec_of(&json!({"initial_lists": {"digits": [1]}, "expect": {"lists": {"result": [1]}}}));
    let spec = Some(json!({"title": "Demo", "categories": spec["categories"]}));
    let typed = format!("//Sprite: Stage\n//List: digits\n//Sprite: Sprite1\n{typed}");
    assert_eq!(represent("a.sb3", sb3(&built), spec.as_ref()).0, text_of(&typed, spec.as_ref()));
}

#[test]
fn whatever_can_change_behaviour_changes_it() {
    let script = |blocks: &str| format!("{FLAG}\n{blocks}\n\n");
    let two = |one, other| script(one) + &script(other);
    let saved = |blocks: &str| format!("//Variable: n = (§)\n{}", script(blocks));
    let sprites = |one, other| format!("//Sprite: A\n{}//Sprite: B\n{}", script(one), script(other));
    let mut pairs = vec![
        (two("say [a]", "say [b]"), two("say [b]", "say [a]")),
        (sprites("say [a]", "say [b]"), sprites("say [b]", "say [a]")),
        (script("set [a v] to (1)\nset [b v] to (2)\nsay (a)"), script("set [a v] to (1)\nset [b v] to (2)\nsay (b)")),
        (GAME.to_owned(), GAME.replace("<scared>\nif", "<scared> // run without screen refresh\nif")),
        (GAME.to_owned(), GAME.replace("//Variable: lives = (3)", "//Variable: lives = (4)")),
        (GAME.to_owned(), GAME.replace("mew = (1)", "mew = (2)")),
        (GAME.to_owned(), GAME.replace("receive [win", "receive [lose")),
        (GAME.to_owned(), GAME.replace("(Dog v)", "(PLACEHOLDER_2 v)")),
        (format!("//Variable: n\n{}", script("change [n v] by (1)")), script("change [n v] by (1)")),
    ];
    let with_a_gap = [
        script("say [§]"),
        saved("say (n)"),
        saved("change [n v] by (1)"),
        saved("if <mouse down?> then\nset [n v] to (0)\nend\nsay (n)"),
        saved("reset\nsay (n)") + "define reset\nif <mouse down?> then\nstop [this script v]\nend\nset [n v] to (0)",
        saved("set [n v] to (0)") + "when [a v] key pressed\nsay (n)",
        saved("create clone of (myself v)") + "when I start as a clone\nset [n v] to (0)\nsay ([n v] of (Sprite1 v))",
        format!("//State: x = (§)\n{}", script("say (x position)")),
        format!("//Costume: c§\n{}", script("say (costume [name v])")),
        format!("//Costume: c0\n//Costume: c§\n{}", script("switch costume to (answer)")),
        format!("//Sprite: S§\n{}", script("go to (answer)")),
        script("broadcast (answer)") + "when I receive [m§ v]\nsay [got it]",
    ];
    pairs.extend(with_a_gap.map(|project| (project.replace('§', "1"), project.replace('§', "2"))));
    for (one, other) in pairs {
        assert_ne!(text_of(&one, None), text_of(&other, None), "{one}");
    }
}

#[test]
fn a_picture_counts_only_where_a_block_can_feel_it() {
    let with_picture = |block: &str, id: &str| {
        let mut project: Value = serde_json::from_str(
            &greenflag_project::Project::from_text(&format!("{FLAG}\n{block}")).unwrap().to_json(),
        )
        .unwrap();
        let costume = &mut project["targets"][1]["costumes"][0];
        (costume["assetId"], costume["md5ext"]) = (json!(id.repeat(32)), json!(id.repeat(32) + ".svg"));
        represent("project.json", project.to_string(), None).0
    };
    assert_ne!(with_picture("if on edge, bounce", "a"), with_picture("if on edge, bounce", "b"));
    assert_eq!(with_picture("hide", "a"), with_picture("hide", "b"));
}

#[test]
fn the_names_that_the_spec_reads_stay() {
    let expects = |condition: Value| spec_of(&json!({"steps": [{"expect": condition}]}));
    for (spec, name) in [
        (spec_of(&json!({"expect": {"variables": {"score": 1}}})), "score"),
        (spec_of(&json!({"initial_lists": {"path": [1]}, "expect": {"says": "x"}})), "path"),
        (spec_of(&json!({"events": [{"frame": 1, "click": "Dog"}], "expect": {"says": "x"}})), "Dog"),
        (expects(json!({"hero": {"visible": true}})), "Cat"),
        (expects(json!({"hero": {"costume": "run"}})), "sit"),
        (expects(json!({"hero": {"variables": {"lives": 1}}})), "lives"),
        (expects(json!({"broadcast": "Win"})), "win"),
        (expects(json!({"blocks": "define hop (...) times <...>"})), "define hop ("),
        (spec_of(&json!({"steps": [{"for": "1s", "never": {"sound": "mew"}}]})), "mew"),
    ] {
        let text = text_of(GAME, Some(&spec));
        assert!(text.contains(name) && !text.contains("scared"), "{name} in {text}");
        assert_eq!(
            ["score", "path", "win"].iter().filter(|other| **other != name && text.contains(**other)).count(),
            0
        );
    }
}

#[test]
fn any_upload_gets_an_answer_of_its_own() {
    let long = |end: &str| {
        let blocks = (0..4_000).map(|number| format!("set [{}{number} v] to (1)\n", "<é&".repeat(20)));
        format!("{FLAG}\n{}say [{end}]", blocks.collect::<String>()).into_bytes()
    };
    let uploads = [
        Vec::new(),
        b"\0\xff".to_vec(),
        b"sya [1]".to_vec(),
        b"sya [2]".to_vec(),
        zip(&[("project.json", b"{")]),
        sb3(RIGHT)[..200].to_vec(),
        long("one"),
        long("two"),
    ];
    let texts: std::collections::BTreeSet<_> = uploads.iter().map(|bytes| represent("a.sb3", bytes, None).0).collect();
    assert_eq!(texts.len(), uploads.len());
    assert_holds(&represent("a.sb3", long("one"), None).0, "The digest of the whole");
    assert_holds(&represent("notes.txt", "", None).0, "not a project");
    assert_holds(&represent("a.scratchblocks", RIGHT, Some(&json!([]))).0, "say ((answer) * (2))");
}

#[test]
fn a_saved_value_stays_if_a_test_may_see_it() {
    let late = format!("//Sprite: Stage\n//Variable: n = (§)\n{FLAG}\nwait (1) seconds\nset [n v] to (1)");
    let mut guessed = spec_of(&json!({"steps": [{"expect": {"hero": 3}}]}));
    guessed["roles"]["hero"] = json!({"variable": "lives"});
    let at_the_end = spec_of(&json!({"expect": {"variables": {"n": 1}}}));
    for (project, spec) in [(late.clone(), guessed), (format!("{late}\n\n{FLAG}\nstop [all v]"), at_the_end)] {
        assert_ne!(text_of(&project.replace('§', "3"), Some(&spec)), text_of(&project.replace('§', "5"), Some(&spec)));
    }
}
