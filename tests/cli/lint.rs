//! `lint` on many projects.

use serde_json::{Value, json};

use crate::support::{Folder, RIGHT, assert_holds, plugin, without_metrics, zip};

fn projects() -> Folder {
    let folder = Folder::new();
    folder.write("all/a {b}.scratchblocks", RIGHT).write("all/empty.sb3", "");
    folder.write("all/e.zip", zip(&[("<i>.sb3", b"when green flag clicked\nshow\n\nhide\n\nstamp")]));
    folder
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_project_is_a_row_and_a_damaged_one_gives_its_reason() {
    let folder = projects();
    let ran = folder.run("lint all --format csv");
    assert_eq!((ran.code, &*ran.stderr), (Some(1), ""));
    assert_holds(&ran.stdout, ",metrics.computational_thinking,");
    let csv = without_metrics(&ran.stdout);
    assert_holds(&csv, "path,essential,actionable,informative,celebratory,findings.scratch.general.loose_blocks,");
    assert_holds(&csv, "\nall/e.zip/<i>.sb3,0,2,0,0,2,0,");
    assert_holds(&csv, "\nall/empty.sb3,,,,,,,,The file is empty.\r\n");

    let rows = lines(&folder.run("lint all --format json").stdout);
    assert_eq!(rows[1]["metrics"]["dead_blocks"], json!({"title": "Blocks that cannot run", "value": 2}));
    assert_eq!(rows[1]["findings"][0]["comment"], "scratch.general.loose_blocks");
    assert_eq!(rows[2], json!({"path": "all/empty.sb3", "reason": "The file is empty."}));
    assert_holds(
        &folder.run("lint all").stdout,
        "Projects: 3. Could not be read: 1. Findings: 2 actionable, 1 celebratory.\n",
    );

    let page = folder.run("lint all --format html").stdout;
    assert!(page.contains("&lt;i&gt;.sb3") && !page.contains("<i>") && page.contains("The file is empty."), "{page}");
}

#[test]
fn shards_and_cores_change_no_row() {
    let folder = projects();
    let rows = |more: &str| lines(&folder.run(&format!("lint all --format json {more}")).stdout);
    let whole = rows("--jobs 1");
    assert_eq!(rows("--jobs 3"), whole);
    assert_eq!(rows("--shard 1/2"), [whole[0].clone(), whole[2].clone()]);
    assert_eq!((rows("--shard 2/2"), rows("--shard 4/4")), (vec![whole[1].clone()], Vec::new()));
}

#[test]
fn sarif_has_each_finding_at_its_file() {
    let folder = projects();
    folder.run("lint all --out found.sarif");
    let run = &folder.read_json("found.sarif")["runs"][0];
    assert_eq!(run["artifacts"][0]["location"]["uri"], "all/a%20%7Bb%7D.scratchblocks");
    assert_eq!(run["artifacts"][0]["properties"]["metrics"]["blocks"]["value"], 5);
    let levels: Vec<_> = run["results"].as_array().unwrap().iter().map(|result| &result["level"]).collect();
    assert_eq!(levels, ["none", "warning", "warning", "error"]);
}

#[test]
fn a_plugin_that_fails_is_named_once_and_in_each_row() {
    let ran =
        projects().write("bad.wasm", plugin("unreachable", &json!({}))).run("lint all --format json --plugin bad.wasm");
    assert_eq!((ran.code, ran.stderr.lines().count()), (Some(2), 1));
    let row = &lines(&ran.stdout)[1];
    assert_holds(row["reason"].as_str().unwrap(), "the plugin \"bad\" crashed");
    assert_eq!(row["metrics"]["blocks"]["value"], 4);
}

#[test]
fn the_report_never_replaces_a_project() {
    let folder = projects();
    assert_eq!(folder.run("lint all --out all/e.zip").code, Some(2));
    assert_eq!(folder.write("all/project.json", "{}").run("lint all --out all/project.json").code, Some(2));
    assert_eq!(folder.read("all/project.json"), "{}");
}
