//! What `run --json` prints.

use std::io::{self, Write};

use greenflag_project::Scalar;
use greenflag_vm::{Cut, End, Outcome, Saying, TargetState};
use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::worker::link::Output;

#[derive(Serialize)]
struct Run<'a> {
    end: &'static str,
    frames: u64,
    steps: u64,
    said: Vec<&'a str>,
    asked: &'a [String],
    clones: usize,
    targets: Vec<Target<'a>>,
}

#[derive(Serialize)]
struct Target<'a> {
    name: &'a str,
    variables: IndexMap<&'a str, AsText<'a>>,
    lists: IndexMap<&'a str, Vec<AsText<'a>>>,
    #[serde(flatten)]
    sprite: Option<Sprite<'a>>,
}

#[derive(Serialize)]
struct Sprite<'a> {
    x: f64,
    y: f64,
    direction: f64,
    size: f64,
    costume: &'a str,
    visible: bool,
}

struct AsText<'a>(&'a Scalar);

impl Serialize for AsText<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self.0)
    }
}

pub(super) fn print(outcome: &Outcome) -> io::Result<()> {
    let run = Run {
        end: match outcome.end {
            End::Finished | End::Settled { .. } => "finished",
            End::Frames => "frames",
            End::CutShort { cut: Cut::NeedsAnswer, .. } => "needs-answer",
            End::CutShort { .. } => "limit",
        },
        frames: outcome.frames,
        steps: outcome.steps,
        said: outcome.sayings.iter().map(Saying::bubble).filter(|text| !text.is_empty()).collect(),
        asked: &outcome.questions,
        clones: outcome.state.clones.len(),
        targets: outcome.state.targets.iter().enumerate().map(|(index, state)| target(state, index > 0)).collect(),
    };
    let mut out = Output::Plain.buffered();
    serde_json::to_writer(&mut out, &run)?;
    writeln!(out)?;
    out.flush()
}

fn target(state: &TargetState, is_sprite: bool) -> Target<'_> {
    let TargetState { x, y, direction, size, visible, .. } = *state;
    Target {
        name: &state.name,
        variables: state.variables.iter().map(|(name, value)| (name.as_str(), AsText(value))).collect(),
        lists: state.lists.iter().map(|(name, items)| (name.as_str(), items.iter().map(AsText).collect())).collect(),
        sprite: is_sprite.then_some(Sprite { x, y, direction, size, costume: &state.costume, visible }),
    }
}
