//! Writes random programs: `cargo run -p greenflag-generator --example generate -- FOLDER PROFILE FIRST_SEED COUNT`.
//!
//! Each becomes `SEED.sb3`, `SEED.scratchblocks`, `SEED.events.json` and, with its answers and frames, `SEED.case.json`.

use std::error::Error;
use std::fs;
use std::path::Path;

use greenflag_generator::Profile;
use greenflag_project::Package;
use serde_json::json;

const USAGE: &str = "usage: generate FOLDER scripts|loops|steady|everything FIRST_SEED COUNT";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, profile, first, count] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let profile = match profile.as_str() {
        "scripts" => Profile::Scripts,
        "loops" => Profile::Loops,
        "steady" => Profile::Steady,
        "everything" => Profile::Everything,
        _ => return Err(USAGE.into()),
    };
    fs::create_dir_all(folder)?;
    for seed in (first.parse()?..).take(count.parse()?) {
        let case = greenflag_generator::case(seed, profile);
        let file = |extension| Path::new(folder).join(format!("{seed}.{extension}"));
        fs::write(file("scratchblocks"), case.project.to_text())?;
        fs::write(file("events.json"), case.events_json().to_string())?;
        fs::write(file("case.json"), json!({"answers": case.answers, "frames": case.frames}).to_string())?;
        fs::write(file("sb3"), Package::of(case.project).to_sb3().map_err(|error| format!("{error:?}"))?)?;
    }
    Ok(())
}
