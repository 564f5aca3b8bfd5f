//! What holds for every command that is told where to write.

use std::fs;

use crate::support::{ENDLESS, Folder, RIGHT, Ran, STALE_PASS, assert_holds, zip};

#[test]
fn no_command_writes_over_a_file_that_it_reads() {
    let folder = Folder::with_spec();
    folder.write("mine.scratchblocks", RIGHT).write("keys.json", "[]").write("mine.wasm", "");
    folder.write("class.zip", zip(&[("ada.zip", &zip(&[("ada.scratchblocks", RIGHT.as_bytes())]))]));
    for (command, inputs) in [
        ("run mine.scratchblocks --events keys.json --screenshot", &["mine.scratchblocks", "keys.json"][..]),
        ("grade class.zip --spec spec.json --out", &["class.zip", "spec.json"]),
        (
            "plugin run mine.wasm mine.scratchblocks --spec spec.json --save-input",
            &["mine.wasm", "mine.scratchblocks", "spec.json"],
        ),
    ] {
        for input in inputs {
            let before = fs::read(folder.path(input)).unwrap();
            let ran = folder.run(&format!("{command} ./{input}"));
            assert_eq!(ran.code, Some(2), "{command} {input}");
            assert_holds(&ran.stderr, "the input");
            assert_eq!(fs::read(folder.path(input)).unwrap(), before);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_has_no_room_or_no_permission_is_a_clear_error() {
    const NO_ROOM: &str = "trap '' XFSZ && ulimit -f 0";
    let folder = Folder::with_spec();
    folder.write("a.sb3", RIGHT).write("results.json", STALE_PASS).write("marks.csv", "old");
    for (setup, command, cause) in [
        (NO_ROOM, "test x . .", "results.json: File too large"),
        (NO_ROOM, "analyze x . .", "File too large"),
        (NO_ROOM, "grade a.sb3 --spec spec.json --out marks.csv", "marks.csv: File too large"),
        ("true", "grade a.sb3 --spec spec.json --out /dev/full", "No space left"),
        ("true", "grade a.sb3 --spec spec.json >/dev/full", "No space left"),
        // Not even root can write there.
        ("true", "test x . /sys", "/sys/results.json"),
        ("true", "analyze x . /sys", "/sys"),
        ("true", "grade a.sb3 --spec spec.json --out /sys/marks.csv", "/sys/marks.csv"),
    ] {
        let ran = folder.run_after(setup, command);
        assert_eq!(ran.code, Some(2), "{command}");
        assert_holds(&ran.stderr, "error: cannot write");
        assert_holds(&ran.stderr, cause);
    }
    assert_eq!(folder.read("marks.csv"), "old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3, "the stale results and all drafts are gone");
}

#[cfg(unix)]
#[test]
fn exercisms_tools_need_no_standard_streams() {
    let folder = Folder::with_spec();
    folder.write("a.sb3", RIGHT);
    for command in ["test", "analyze"] {
        assert_eq!(folder.run_after("exec <&- >&- 2>&-", &format!("{command} x . . --log trace")).code, Some(0));
    }
    assert_eq!(folder.read_json("results.json")["status"], "pass");
    assert!(folder.read_json("tags.json")["tags"].as_array().is_some_and(|tags| !tags.is_empty()));
}

#[test]
fn a_reader_that_has_gone_ends_the_command_quietly() {
    let folder = Folder::with_spec();
    folder.write("a.sb3", RIGHT).write("endless.sb3", ENDLESS.replace("repeat until", "say [Hello]\nrepeat until"));
    for command in ["grade a.sb3 --spec spec.json", "run endless.sb3 --frames 0 --max-steps 0", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(folder.command(command).stdout(writer));
        assert_eq!((ran.code, ran.stderr.as_str()), (Some(141), ""), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn a_runner_that_is_stopped_at_any_moment_leaves_valid_results_and_no_stale_pass() {
    let mut unlimited = crate::support::spec();
    unlimited["limits"] = serde_json::json!({"steps": u64::MAX, "frames": u64::MAX});
    let folder = Folder::new();
    folder.write("spec.json", unlimited.to_string()).write("mine.scratchblocks", ENDLESS);
    for (moment, signal) in (0..16).zip(["-TERM", "-KILL"].iter().cycle()) {
        let mut runner = folder.write("results.json", STALE_PASS).command("test double . .").spawn().unwrap();
        while folder.read_json("results.json")["status"] == "pass" {
            assert_eq!(runner.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        std::thread::sleep(std::time::Duration::from_millis(moment));
        std::process::Command::new("sh").args(["-c", &format!("kill {signal} {}", runner.id())]).status().unwrap();
        assert_eq!(runner.wait().unwrap().code(), None);
        assert_holds(folder.read_json("results.json")["message"].as_str().unwrap(), "stopped before they could finish");
    }
}
