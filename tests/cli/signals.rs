//! `greenflag grade` when it is stopped or put to sleep.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Folder, RIGHT};

/// It is right, after a loop that takes about a second.
pub(crate) const SLOW: &str = "when green flag clicked\nask [n?] and wait\nwork\nsay ((answer) * (2))\n\n\
    define work // run without screen refresh\nrepeat (1000000)\nchange [sum v] by ([sqrt v] of (answer))\nend\n";

/// Returns once the second of three submissions is under way.
pub(crate) fn start_class(folder: &Folder, options: &str) -> Child {
    folder
        .write("class/a.scratchblocks", RIGHT)
        .write("class/b.scratchblocks", SLOW)
        .write("class/c.scratchblocks", RIGHT);
    let mut command =
        folder.command(&format!("grade class --spec spec.json -j 1 --engine interpreter --log info {options}"));
    let mut child = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("b.scratchblocks")));
    child
}

/// To the command and its workers, as a terminal does.
fn signal(child: &Child, name: &str) {
    kill(&format!("-{}", child.id()), name);
}

pub(crate) fn kill(process: &str, signal: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -s {signal} -- {process}")]).status().unwrap().success());
}

#[test]
fn ctrl_c_keeps_the_finished_rows_and_the_older_report() {
    for ending in ["csv", "jsonl", "html"] {
        let folder = Folder::with_unlimited_spec();
        folder.write(&format!("marks.{ending}"), "older");
        let child = start_class(&folder, &format!("--out marks.{ending}"));
        signal(&child, "INT");
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert_eq!(folder.read(&format!("marks.{ending}")), "older");
        let partial = folder.read(&format!("marks.partial.{ending}"));
        assert!(partial.contains("a.scratchblocks") && !partial.contains("b.scratchblocks"), "{partial}");
    }
}

#[test]
fn a_line_is_written_before_the_next_submission_is_finished() {
    let folder = Folder::with_unlimited_spec();
    let mut child = start_class(&folder, "--out marks.jsonl");
    assert!(folder.read("marks.partial.jsonl").contains("a.scratchblocks"));
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.read("marks.jsonl").lines().count(), 3);
    assert!(!folder.path("marks.partial.jsonl").exists());
}

#[test]
fn a_sleep_of_twenty_seconds_costs_no_mark() {
    let folder = Folder::with_unlimited_spec();
    let mut child = start_class(&folder, "--format csv");
    std::thread::sleep(Duration::from_millis(50));
    signal(&child, "STOP");
    std::thread::sleep(Duration::from_secs(20));
    assert!(child.try_wait().unwrap().is_none(), "the class was done before it was put to sleep");
    signal(&child, "CONT");
    assert!(child.wait_with_output().unwrap().status.success());
}
