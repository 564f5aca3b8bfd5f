//! What happens when a worker process dies or passes a limit, and what it can reach.

use std::fs;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::signals::{SLOW, kill, start_class};
use crate::support::{Folder, RIGHT, assert_holds, without_metrics, zip};

const MOMENT: Duration = Duration::from_millis(5);

fn workers_of(child: &Child) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).into_iter().flatten().flatten();
    let lists = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.collect::<String>().split_whitespace().map(str::to_owned).collect()
}

/// Waits for a worker that is not one of the `earlier` ones, and has had time to get into its slow test.
fn busy_worker(child: &Child, earlier: &[String]) -> String {
    let is_busy = |worker: &String| {
        let stat = fs::read_to_string(format!("/proc/{worker}/stat")).unwrap_or_default();
        stat.split(' ').nth(13).is_some_and(|hundredths| hundredths.parse::<u32>().unwrap() >= 20)
    };
    let found = std::iter::repeat_with(|| {
        sleep(MOMENT);
        workers_of(child).into_iter().find(|worker| !earlier.contains(worker) && is_busy(worker))
    });
    found.take(10_000).flatten().next().expect("there is no busy worker")
}

/// Kills that many workers, one after another, and returns what the command prints.
fn after_kills(child: Child, kills: usize) -> String {
    let mut killed = Vec::new();
    for _ in 0..kills {
        killed.push(busy_worker(&child, &killed));
        kill(&killed[killed.len() - 1], "KILL");
    }
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn killing_a_worker_costs_no_row_and_killing_its_successor_costs_one() {
    let rows = |kills| {
        let folder = Folder::with_unlimited_spec();
        let sheet = after_kills(start_class(&folder, "--format csv"), kills);
        without_metrics(&sheet).lines().skip(1).map(str::to_owned).collect::<Vec<_>>()
    };
    let right = |name| format!("class/{name}.scratchblocks,pass,2,2,pass,pass,");
    assert_eq!(rows(1), ["a", "b", "c"].map(right));
    let lost = "class/b.scratchblocks,error,0,2,,,Not tested: Testing this project ended in a crash.";
    assert_eq!(rows(2), [right("a"), lost.to_owned(), right("c")]);
}

/// The first test passes at once, the second fails at once, and the third takes seconds.
fn three_tests() -> Folder {
    let test =
        |input: u32, says: &str| json!({"title": format!("with {input}"), "input": [input], "expect": {"says": says}});
    let tests = [test(0, "0"), test(0, "1"), test(4, "8")];
    let folder = Folder::new();
    folder.write("spec.json", json!({"title": "T", "categories": [{"title": "All", "tests": tests}]}).to_string());
    folder.write("a.scratchblocks", SLOW.replace("repeat (1000000)", "repeat ((answer) * (1000000))"));
    folder
}

#[test]
fn finished_tests_keep_their_verdicts_in_every_format() {
    let folder = three_tests();
    let killed = |command: &str| {
        let mut command = folder.command(&format!("{command} --engine interpreter"));
        after_kills(command.stdout(std::process::Stdio::piped()).spawn().unwrap(), 2)
    };
    let reason = "Testing this project ended in a crash.";

    killed("test x . out");
    let results = folder.read_json("out/results.json");
    assert_eq!([0, 1, 2].map(|test| results["tests"][test]["status"].as_str().unwrap()), ["pass", "fail", "error"]);
    assert_holds(results["tests"][2]["message"].as_str().unwrap(), reason);

    let report: Value = serde_json::from_str(&killed("grade . --spec spec.json --format json")).unwrap();
    assert_eq!((&report["verdict"], &report["verdicts"]), (&json!("error"), &json!(["pass", "fail", null])));
    assert_holds(report["reason"].as_str().unwrap(), reason);
    for (arguments, verdicts) in [
        (". --format csv", "error,1,3,pass,fail,,Not tested"),
        (". --format text", "1/3  ✓✗–  Not tested"),
        ("a.scratchblocks", "✓ with 0\n✗ with 0\n"),
        (". --format html", r#"<i class="fail">✗</i> with 0"#),
    ] {
        let report = killed(&format!("grade --spec spec.json {arguments}"));
        assert_holds(&report, reason);
        assert_holds(&report, verdicts);
    }
}

#[test]
fn a_worker_is_confined_and_ends_with_its_parent_even_if_it_is_stopped() {
    let folder = three_tests();
    for command in ["test x . out", "analyze x . out", "grade . --spec spec.json", "run a.scratchblocks --answer 4"] {
        let mut child = folder.command(&format!("{command} --engine interpreter")).spawn().unwrap();
        let worker = busy_worker(&child, &[]);
        for thread in fs::read_dir(format!("/proc/{worker}/task")).unwrap() {
            assert_holds(&fs::read_to_string(thread.unwrap().path().join("status")).unwrap(), "Seccomp:\t2");
        }
        let open: Vec<_> = fs::read_dir(format!("/proc/{worker}/fd")).unwrap().flatten().collect();
        let is_ours = |file: &fs::DirEntry| fs::read_link(file.path()).unwrap().starts_with(folder.path(""));
        assert!(!open.iter().any(is_ours), "{command} keeps a file open");

        kill(&worker, "STOP");
        child.kill().unwrap();
        child.wait().unwrap();
        let is_alive = || fs::read_to_string(format!("/proc/{worker}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
        assert!((0..10_000).any(|_| {
            sleep(MOMENT);
            !is_alive()
        }));
    }
}

/// An `.sb3` whose sprite has that script, and a costume named "fancy".
fn wearing(svg_content: &str, script: &str) -> Vec<u8> {
    let project = greenflag_project::Project::from_text(script).unwrap();
    let mut project: Value = serde_json::from_str(greenflag_project::Package::of(project).json()).unwrap();
    project["targets"][1]["costumes"] = json!([{"name": "fancy", "md5ext": "c.svg"}]);
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">{svg_content}</svg>"#);
    zip(&[("project.json", project.to_string().as_bytes()), ("c.svg", svg.as_bytes())])
}

fn costumes_that_stop_a_worker() -> [(String, &'static str); 3] {
    let blurs = r#"<feGaussianBlur stdDeviation="50"/>"#.repeat(20_000);
    [
        (format!(r#"<path d="M0 0h9v9{}"/>"#, "z".repeat(1 << 20)), "ran out of stack space"),
        (format!("<style>{}a{{{}}}</style>", "a,".repeat(9000), "b:c;".repeat(9000)), "needed too much memory"),
        (
            format!(r#"<filter id="f">{blurs}</filter><rect width="400" height="400" filter="url(#f)"/>"#),
            "took too long",
        ),
    ]
}

#[test]
fn a_costume_that_stops_a_worker_is_named_and_costs_only_the_tests_that_depend_on_it() {
    let script = "when green flag clicked\nask [n?] and wait\nif <(answer) = (5)> then\n\
        set x to (200)\nsay <touching (edge v)?>\nelse\nsay ((answer) * (2))\nend";
    for (content, what_happened) in costumes_that_stop_a_worker() {
        let folder = Folder::with_unlimited_spec();
        folder.write("a.sb3", wearing(&content, script));
        let reason = format!("Drawing Sprite1's costume \"fancy\" {what_happened}");
        assert_eq!(folder.run("test x . out").code, Some(0));
        let tests = &folder.read_json("out/results.json")["tests"];
        assert_eq!([&tests[0]["status"], &tests[1]["status"]], ["pass", "error"]);
        assert_holds(tests[1]["message"].as_str().unwrap(), &reason);

        folder.write("b.scratchblocks", RIGHT);
        let table = folder.run("grade . --spec spec.json --jobs 2").stdout;
        assert_holds(&table, &format!("1/2  ✓–  Not tested: {reason}"));
        assert_holds(&table, "Passed: 1. Failed: 0. Could not be tested: 1.");
    }
}

#[test]
fn a_refused_costume_that_decides_a_wait_gives_no_verdict_either_way() {
    let [(content, _), ..] = costumes_that_stop_a_worker();
    for condition in ["<touching (edge v)?>", "<not <touching (edge v)?>>"] {
        let folder = Folder::with_unlimited_spec();
        let script = RIGHT.replace("say", &format!("set x to (200)\nwait until {condition}\nsay"));
        let ran = folder.write("a.sb3", wearing(&content, &script)).run("grade . --spec spec.json");
        assert_holds(&ran.stdout, "0/2  ––  Not tested");
    }
}

#[test]
fn a_project_can_come_from_stdin() {
    let folder = Folder::new();
    let ran = folder.write("a.scratchblocks", RIGHT).run_after("true", "run /dev/stdin --answer 2 < a.scratchblocks");
    assert_eq!(ran.stdout, "Number? 2\n4\n", "{}", ran.stderr);
}

#[test]
fn a_costume_that_only_decorates_costs_no_mark_and_nothing_is_printed_twice() {
    let [(content, _), ..] = costumes_that_stop_a_worker();
    let folder = Folder::with_unlimited_spec();
    let script =
        "when green flag clicked\nask [Number?] and wait\nset x to (200)\nif on edge, bounce\nsay ((answer) * (2))";
    folder.write("a.sb3", wearing(&content, script));
    let graded = folder.run("grade a.sb3 --spec spec.json");
    assert_eq!(graded.code, Some(0), "{}", graded.stdout);
    assert_holds(&graded.stderr, "\"fancy\"");

    let ran = folder.run("run a.sb3 --answer 2 --screenshot stage.png");
    assert_eq!((ran.code, &*ran.stdout), (Some(0), "Number? 2\n4\n"));
    assert!(ran.stderr.contains("\"fancy\"") && folder.path("stage.png").exists());
}
