//! `greenflag grade` on one project.

use serde_json::json;

use crate::support::{Folder, HALF_RIGHT, RIGHT, Ran, assert_holds, sb3, spec, spec_ending_with};

fn grade(project: impl AsRef<[u8]>, options: &str) -> Ran {
    Folder::with_spec().write("mine.sb3", project).run(format!("grade mine.sb3 --spec spec.json {options}").trim_end())
}

#[test]
fn the_exit_code_is_the_verdict() {
    for (project, code, verdict) in [(sb3(RIGHT), 0, "pass"), (sb3(HALF_RIGHT), 1, "fail"), (Vec::new(), 2, "error")] {
        let ran = grade(project, "--format json");
        assert_eq!((ran.code, &ran.json()["verdict"]), (Some(code), &json!(verdict)));
    }
}

#[test]
fn the_text_shows_each_test_and_why_it_failed() {
    let text = grade(HALF_RIGHT, "").stdout;
    for part in ["Double  mine.sb3\n", "✓ two\n✗ five\n", "it is 7", "Tests passed: 1 of 2\n"] {
        assert_holds(&text, part);
    }
}

#[test]
fn flags_and_messages_show_even_when_all_is_well() {
    let points = json!({"op": "set-flag", "k": ["score", "points"], "v": {"op": "lit", "v": 3}});
    let folder = Folder::new();
    let spec = spec_ending_with(&[points, json!({"op": "send-msg", "s": "info", "t": "Neat!"})]);
    let ran =
        folder.write("spec.json", spec.to_string()).write("mine.sb3", RIGHT).run("grade mine.sb3 --spec spec.json");
    assert_holds(&ran.stdout, "Note: Neat!\nscore.points: 3\n");
}

#[test]
fn only_our_own_colours_reach_a_terminal_and_only_if_it_wants_them() {
    let folder = Folder::with_spec();
    folder.write("mine.sb3", "when green flag clicked\nsay [\u{1b}c]\nthink [\u{1b}c]");
    let forced = |command: &mut std::process::Command| Ran::of(command.env("CLICOLOR_FORCE", "1")).stdout;
    let command = || folder.command("grade mine.sb3 --spec spec.json");
    let coloured = forced(&mut command());
    assert!(coloured.contains("\u{1b}[31m") && !coloured.contains("\u{1b}c"), "{coloured}");
    assert!(!forced(command().env("NO_COLOR", "1")).contains('\u{1b}'));
    assert!(!Ran::of(&mut command()).stdout.contains('\u{1b}'));
    forced(command().args(["--out", "marks.txt"]));
    assert_eq!(folder.read("marks.txt"), Ran::of(&mut command()).stdout);
}

#[test]
fn an_unknown_key_is_a_warning_and_an_invalid_spec_an_error() {
    let folder = Folder::new();
    folder.write("mine.sb3", RIGHT).write("spec.json", spec().to_string().replacen("\"input\"", "\"inputs\"", 1));
    let ran = folder.run("grade mine.sb3 --spec spec.json");
    assert_eq!(ran.code, Some(1));
    assert_holds(&ran.stderr, "warning: spec.json: categories[0].tests[0].inputs");

    let ran = folder.write("spec.json", "{").run("grade mine.sb3 --spec spec.json");
    assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""));
    assert_holds(&ran.stderr, "cannot use the spec spec.json");
}

#[test]
fn the_report_never_replaces_a_submission_or_poses_as_another_kind_of_file() {
    let folder = Folder::with_spec();
    folder.write("class/project.json", RIGHT);
    for (out, cause) in [("./class/project.json", "part of the input"), ("marks.XLSX", ".csv for a spreadsheet")] {
        let ran = folder.run(&format!("grade class --spec spec.json --out {out}"));
        assert_eq!(ran.code, Some(2));
        assert_holds(&ran.stderr, cause);
    }
    assert_eq!(folder.read("class/project.json"), RIGHT);
}

#[test]
#[cfg(feature = "http")]
fn a_server_is_reached_only_if_the_operator_allows_it() {
    use std::io::{BufRead, BufReader, Write};

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let request = json!({"op": "network", "server": address, "route": "word", "method": "GET"});
    let criterion = json!({"op": "==", "l": {"op": "mapitem", "m": request, "k": ["text"]}, "r": "yes"});
    let spec =
        json!({"title": "T", "categories": [{"title": "All", "tests": [{"input": [1], "criterion": criterion}]}]});
    let server = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nyes").unwrap();
    });

    let folder = Folder::new();
    folder.write("spec.json", spec.to_string()).write("mine.sb3", RIGHT);
    assert_holds(
        &folder.run("grade mine.sb3 --spec spec.json --format json").stdout,
        "network_policy_serverNotAllowed",
    );
    assert_eq!(folder.run(&format!("grade mine.sb3 --spec spec.json --allow-server {address}")).code, Some(0));
    server.join().unwrap();
}
