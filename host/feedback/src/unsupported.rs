//! Names what the tests could not run or draw, since a failure may be its doing and not the learner's.

use greenflag_decisions::Attempt;
use greenflag_project::{Block, BlockId, Project, Script, Shape};
use greenflag_vm::{IncidentKind, Missing};

use crate::places::Places;
use crate::survey::scripts;
use crate::{Observation, words};

/// How many blocks, and how many costumes, one failure names.
const MOST_NAMED: usize = 3;

pub(crate) struct Unsupported {
    /// The hats that never start their scripts here.
    hats: Vec<BlockId>,
    /// The first of the other blocks that are skipped if they are reached.
    blocks: Vec<BlockId>,
}

impl Unsupported {
    pub(crate) fn of(project: &Project) -> Self {
        let starts_something = |script: &&Script| script.top_level && script.blocks.len() > 1;
        let tops = scripts(project).filter(starts_something).map(|script| &script.blocks[0]);
        let under_hats =
            scripts(project).filter(|script| script.hat().is_some()).flat_map(|script| &script.blocks[1..]);
        Self {
            hats: tops.filter(|top| may_be_unsupported_hat(top)).map(|top| top.id).take(MOST_NAMED).collect(),
            blocks: (under_hats.flat_map(Block::walk).filter(|block| !block.is_supported()).map(|block| block.id))
                .take(MOST_NAMED)
                .collect(),
        }
    }

    pub(crate) fn paragraphs(
        &self,
        attempt: &Attempt,
        observation: Option<&Observation>,
        places: &mut Places<'_>,
    ) -> Vec<String> {
        let Some(run) = &attempt.run else { return Vec::new() };
        let skipped: Vec<_> = match observation.filter(|observation| observation.is_complete) {
            Some(observation) => {
                let skips = observation.incidents.iter().filter(|incident| incident.kind == IncidentKind::Unsupported);
                skips.map(|incident| incident.block).take(MOST_NAMED).collect()
            }
            None => self.blocks.clone(),
        };
        let mut paragraphs = Vec::new();
        for (id, is_hat) in self.hats.iter().map(|id| (id, true)).chain(skipped.iter().map(|id| (id, false))) {
            let Some(place) = places.find(*id) else { continue };
            let what = if is_hat {
                "The tests cannot start a script from an extension's block, so they skipped the blocks under this one."
            } else if place.block.is_custom_reporter() {
                "Custom blocks that return a value are from TurboWarp. Scratch and the tests skip them. \
                 Keep the result in a variable instead."
            } else {
                "The tests cannot run this block of an extension, so they skip it. Try to do without it."
            };
            paragraphs.push(format!("{what} That may be why this test failed.\nLook {}", place.with_line()));
        }
        let pictures = run.missing.iter().filter_map(|missing| match missing {
            Missing::Picture { sprite, costume } => Some(picture(sprite, costume)),
            _ => None,
        });
        paragraphs.extend(pictures.take(MOST_NAMED));
        paragraphs
    }
}

/// An extension that the table of blocks lacks does not say which of its blocks are hats.
pub(crate) fn may_be_unsupported_hat(top: &Block) -> bool {
    !top.is_supported() && (top.opcode().is_none() || top.shape() == Shape::Hat)
}

fn picture(sprite: &str, costume: &str) -> String {
    let (name, sprite) = (words::quoted(costume), words::plain(sprite));
    let which = if sprite == "Stage" { format!("the backdrop {name}") } else { format!("{sprite}'s costume {name}") };
    format!(
        "The picture of {which} is missing from the file, or the tests cannot read it, so they used a grey square. \
         That may be why this test failed. Check the costume in Scratch, and hand in the whole .sb3 file."
    )
}
