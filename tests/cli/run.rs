//! `run`

use crate::support::{Folder, Ran, assert_holds};

#[test]
fn the_date_is_today_unless_it_is_given_or_the_output_is_json() {
    let folder = Folder::new();
    folder.write("a.scratchblocks", "when green flag clicked\nsay (current [year v])");
    let before = jiff::Timestamp::now().strftime("%Y\n").to_string();
    let said = Ran::of(folder.command("run a.scratchblocks").env("TZ", "UTC0")).stdout;
    assert!(said == before || said == jiff::Timestamp::now().strftime("%Y\n").to_string(), "{said}");
    assert_eq!(folder.run("run a.scratchblocks --json").json()["said"][0], "2020");
    assert_eq!(folder.run("run a.scratchblocks --json --date 1999-12-31").json()["said"][0], "1999");
    assert_holds(&folder.run("run a.scratchblocks --date 31.12.1999").stderr, "2024-02-29");
}

#[test]
fn a_timer_hat_is_waited_for_unless_the_output_is_json() {
    let folder = Folder::new();
    folder.write("a.scratchblocks", "when [timer v] > (3)\nsay [Time up]");
    let ran = folder.run("run a.scratchblocks");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("Time up\n", ""));
    assert_eq!(folder.run("run a.scratchblocks --json").json()["frames"], 1);
}

#[test]
fn a_click_that_hits_nothing_is_warned_of() {
    let folder = Folder::new();
    folder.write("a.scratchblocks", "when green flag clicked\nhide");
    folder.write("events.json", r#"[{"frame": 2, "click": "Cat"}, {"frame": 2, "click": "Sprite1"}]"#);
    let warnings = folder.run("run a.scratchblocks --events events.json").stderr;
    assert_holds(&warnings, "\"Cat\", but the project has no sprite of that name");
    assert_holds(&warnings, "\"Sprite1\" while it is hidden");
}
