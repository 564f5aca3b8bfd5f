//! Bad input, through every command that a stranger's file can reach. `.ci/checks/hostile.sh` has the huge kinds.

use serde_json::json;

use crate::support::{Folder, RIGHT, assert_holds, sb3, zip};

const DEEPEST: usize = 500;

/// Each command names the cause, and the two for Exercism write their files all the same.
#[track_caller]
fn assert_refused(folder: &Folder, file: &str, cause: &str) {
    assert_eq!(folder.run("test x . out").code, Some(0));
    assert_holds(folder.read_json("out/results.json")["message"].as_str().unwrap(), cause);
    assert_eq!(folder.run("analyze x . out").code, Some(0));
    assert_holds(&folder.read_json("out/analysis.json").to_string(), cause);
    let graded = folder.run(&format!("grade {file} --spec spec.json"));
    assert_eq!(graded.code, Some(2));
    assert_holds(&(graded.stdout + &graded.stderr), cause);
}

#[test]
fn a_damaged_project_is_refused_with_its_cause() {
    let mut encrypted = zip(&[("project.json", b"{}")]);
    let directory = encrypted.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    encrypted[directory + 8] |= 1;
    let blocks = json!({"a": {"opcode": "looks_show", "next": "a", "topLevel": true}});
    let cycle = json!({"targets": [{"isStage": true, "name": "Stage", "blocks": blocks}]});
    for (bytes, cause) in [
        (sb3(RIGHT)[..200].to_vec(), "damaged"),
        (encrypted, "password"),
        (cycle.to_string().into(), "circle"),
        (format!("{{\"targets\": {}", "[".repeat(100_000)).into(), "recursion limit"),
        (format!("say {}", "(round ".repeat(100_000)).into(), "inside one another"),
        (format!("//Sprite: {}", "x".repeat(100_000)).into(), "one name"),
    ] {
        assert_refused(Folder::with_spec().write("a.sb3", bytes), "a.sb3", cause);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_place_of_the_project_is_not_waited_for() {
    let folder = Folder::with_spec();
    folder.make_pipe("a.sb3");
    assert_refused(&folder, "a.sb3", "pipe");
}

#[cfg(unix)]
#[test]
fn links_and_pipes_in_an_exercise_are_named_and_never_read() {
    for file in ["a.sb3", "spec.json", ".meta/config.json"] {
        for kind in ["link", "pipe"] {
            let folder = Folder::with_spec();
            folder.write("a.sb3", RIGHT).write(".meta/config.json", r#"{"files": {"test": ["spec.json"]}}"#);
            std::fs::rename(folder.path(file), folder.path("original")).unwrap();
            match kind {
                "link" => std::os::unix::fs::symlink(folder.path("original"), folder.path(file)).unwrap(),
                _ => folder.make_pipe(file),
            }
            assert_eq!(folder.run("test x . out").code, Some(0));
            let message = folder.read_json("out/results.json")["message"].as_str().unwrap().to_owned();
            let analyzed = folder.run("analyze x . out");
            assert_eq!(analyzed.code, Some(0));
            for told in [message, analyzed.stderr] {
                assert_holds(&told, file);
                assert_holds(&told, kind);
            }

            let graded = folder.run("grade . --spec spec.json");
            // Whoever names a link on the command line means it to be followed.
            if (file, kind) == ("spec.json", "link") {
                assert_eq!(graded.code, Some(0));
            } else {
                assert_ne!(graded.code, Some(0));
                assert_holds(&(graded.stdout + &graded.stderr), kind);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn links_and_pipes_in_place_of_output_files_are_replaced() {
    let folder = Folder::with_spec();
    folder.write("a.scratchblocks", RIGHT).write("precious", "kept");
    for (command, file) in [
        ("test x . .", "results.json"),
        ("analyze x . .", "analysis.json"),
        ("analyze x . .", "tags.json"),
        ("grade a.scratchblocks --spec spec.json --out report.json", "report.json"),
    ] {
        let _ = std::fs::remove_file(folder.path(file));
        folder.make_pipe(file);
        assert_eq!(folder.run(command).code, Some(0));
        std::fs::remove_file(folder.path(file)).unwrap();
        std::os::unix::fs::symlink("precious", folder.path(file)).unwrap();
        assert_eq!(folder.run(command).code, Some(0));
        assert!(folder.read_json(file).is_object());
        assert_eq!(folder.read("precious"), "kept");
    }
}

#[test]
fn the_deepest_scripts_fit_the_stack_of_every_thread() {
    let loops = format!("{}show\n{}", "repeat (1)\n".repeat(DEEPEST), "end\n".repeat(DEEPEST));
    let reporters = format!("say {}(1){}", "(round ".repeat(DEEPEST), ")".repeat(DEEPEST));
    let conditions = format!("say {}<>{}", "<not ".repeat(DEEPEST), ">".repeat(DEEPEST));
    let project = format!("when green flag clicked\n{loops}{reporters}\n{conditions}");
    let folder = Folder::with_spec();
    folder.write("a.scratchblocks", &project).write("class/a.scratchblocks", &project);
    folder.write("class/b.scratchblocks", &project);
    for (command, code) in [
        ("test x . out", 0),
        ("analyze x . out", 0),
        ("run a.scratchblocks --engine native", 0),
        ("convert a.scratchblocks class/c.sb3", 0),
        ("grade class --spec spec.json --jobs 3 --format html", 1),
    ] {
        let ran = folder.run(command);
        assert_eq!(ran.code, Some(code), "{command}: {}", ran.stderr);
    }
    assert_eq!(folder.read_json("out/results.json")["status"], "fail");
    assert!(folder.run("lint class/c.sb3 --json").json().is_array());
}

#[cfg(target_os = "linux")]
#[test]
fn many_cores_fit_a_gigabyte_of_address_space() {
    let folder = Folder::with_spec();
    for learner in 0..64 {
        folder.write(&format!("class/{learner}.scratchblocks"), RIGHT);
    }
    let ran = folder.run_after("ulimit -v 1048576", "grade class --spec spec.json --jobs 64");
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
}
