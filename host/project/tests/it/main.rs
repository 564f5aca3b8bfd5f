//! The project crate, through its public interface.

mod archive;
mod changes;
mod extensions;
mod json;
mod limits;
mod materials;
mod names;
mod other_tools;
mod package;
mod patterns;
mod printing;
mod reading;
mod round_trip;
mod sdk_opcodes;

use std::io::{Cursor, Write};

use greenflag_project::{Block, Limits, LoadError, Opcode, Project};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

fn load(bytes: impl Into<Vec<u8>>) -> Result<Project, LoadError> {
    Project::load(bytes.into(), &Limits::default())
}

#[track_caller]
fn parse(text: &str) -> Project {
    Project::from_text(text).unwrap_or_else(|error| panic!("{error:?}"))
}

/// `typed` is the same project as `clean`.
#[track_caller]
fn same(typed: &str, clean: &str) {
    assert_eq!(load(typed).unwrap_or_else(|error| panic!("{error:?}")).targets(), parse(clean).targets(), "{typed:?}");
}

#[track_caller]
fn last_opcode(text: &str) -> Opcode {
    parse(text).blocks().last().and_then(Block::opcode).unwrap()
}

/// A `project.json` with an empty stage and one sprite, `Cat`, that has these keys.
fn with_sprite(mut sprite: Value) -> String {
    sprite["name"] = "Cat".into();
    json!({"targets": [{"isStage": true, "name": "Stage"}, sprite]}).to_string()
}

/// The last target's scripts, as text.
fn scripts(project: &Project) -> Vec<String> {
    project.targets().last().unwrap().scripts.iter().map(greenflag_project::Script::to_text).collect()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
