//! Names what the tests could not run or draw, since that may have caused a failure.

use greenflag_decisions::Attempt;
use greenflag_project::{Block, BlockId, Project, Script, Shape};
use greenflag_vm::{IncidentKind, Missing};

use crate::block_locations::BlockLocations;
use crate::messages::message;
use crate::phrase::Phrase;

use crate::{Observation, show};

/// How many blocks, and how many costumes, one failure names.
const MOST_NAMED: usize = 3;

pub(crate) struct Unsupported {
    /// The first few hats that the VM never starts.
    hats: Vec<BlockId>,
    /// The first few other blocks that the VM skips if it reaches them.
    blocks: Vec<BlockId>,
}

impl Unsupported {
    pub(crate) fn of(project: &Project) -> Self {
        let scripts = || project.targets().iter().flat_map(|target| &target.scripts);
        let starts_something = |script: &&Script| script.top_level && script.blocks.len() > 1;
        let tops = scripts().filter(starts_something).map(|script| &script.blocks[0]);
        let under_hats = scripts().filter(|script| script.hat().is_some()).flat_map(|script| &script.blocks[1..]);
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
        locations: &mut BlockLocations<'_>,
    ) -> Vec<Phrase> {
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
            let Some(location) = locations.find(*id) else { continue };
            let problem = if is_hat {
                message!(UnsupportedHat)
            } else if location.block.is_custom_reporter() {
                message!(UnsupportedCustomReporter)
            } else {
                message!(UnsupportedBlock)
            };
            paragraphs.push(Phrase::lines([problem, location.pointer()]));
        }
        let pictures = run.missing.iter().filter_map(|missing| match missing {
            Missing::Picture { sprite, costume } => Some(unreadable_picture(sprite, costume)),
            _ => None,
        });
        paragraphs.extend(pictures.take(MOST_NAMED));
        paragraphs
    }
}

/// Any block of an unknown extension may be a hat, because a project does not record the shapes of blocks.
fn may_be_unsupported_hat(top: &Block) -> bool {
    !top.is_supported() && (top.opcode().is_none() || top.shape() == Shape::Hat)
}

fn unreadable_picture(sprite: &str, costume: &str) -> Phrase {
    let name = show::quoted(costume);
    match sprite {
        "Stage" => message!(UnreadableBackdrop { name }),
        _ => message!(UnreadableCostume { name, sprite: show::plain(sprite) }),
    }
}
