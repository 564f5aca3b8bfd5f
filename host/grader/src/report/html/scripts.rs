//! Which of a project's blocks its page draws.

use std::collections::HashSet;

use greenflag_decisions::Observed;
use greenflag_feedback::harmless;
use greenflag_project::{Block, BlockId, Named, Observer, Opcode, Script, Target, Walk, truncate_chars};
use minijinja::{Value, context};

use super::blocks::{BlockLayout, LABEL_LETTERS};
use crate::GradedProject;

/// Of one learner.
pub(super) const BLOCKS_DRAWN: usize = 3_000;
/// Of the script that is shown beside a failure.
const BLOCKS_AROUND_A_FAULT: usize = 30;
const NEIGHBOURS: usize = 2;

/// The scripts that the editor shows, by sprite. If there are too many, the sprites that are tested get their share first.
pub(super) fn all(graded: &GradedProject<'_>, runs: Option<&[u64]>, faults: &[BlockId]) -> Value {
    let targets = graded.project.targets();
    let shares = shares(graded, faults);
    let drawn = targets.iter().zip(shares).filter_map(|(target, share)| {
        let mut layout = BlockLayout::new(runs, faults, share);
        let mut shown: Vec<_> = target.scripts.iter().filter(|script| script.top_level).collect();
        if size(target) > share {
            shown.sort_by_key(|script| (!holds_any(&script.blocks, faults), script.hat().is_none()));
        }
        let count = shown.len();
        let scripts: Vec<_> =
            shown.into_iter().map_while(|it| (!layout.is_exhausted()).then(|| layout.script(&it.blocks))).collect();
        let name = harmless(&truncate_chars(&target.name, LABEL_LETTERS)).into_owned();
        (!scripts.is_empty()).then(|| context! { name, is_cut_off => scripts.len() < count, scripts })
    });
    drawn.collect()
}

/// How many blocks of each target are drawn. Small ones take what they need, and bigger ones share the rest evenly.
fn shares(graded: &GradedProject<'_>, faults: &[BlockId]) -> Vec<usize> {
    let targets = graded.project.targets();
    let mut shares: Vec<_> = targets.iter().map(size).collect();
    if shares.iter().sum::<usize>() <= BLOCKS_DRAWN {
        return shares;
    }
    let (observed, mut left) = (Observed::by(graded.spec), BLOCKS_DRAWN);
    let plays = graded.report.tests().filter_map(|test| test.main.run.as_ref()?.playthrough.as_ref());
    let holders: HashSet<_> =
        plays.flat_map(|play| play.assignment.holders()).map(|(_, holder)| &holder.name).collect();
    let gives_results = |block: &Block| {
        let names_read = |slot, kind| block.field(slot).is_some_and(|field| observed.reads(kind, &field.value));
        matches!(block.opcode(), Some(Opcode::Ask | Opcode::Say | Opcode::SayFor | Opcode::PenDown))
            || names_read("VARIABLE", Named::Variable)
            || names_read("LIST", Named::List)
    };
    let is_tested = |index: &usize| {
        let (target, mut blocks) = (&targets[*index], targets[*index].scripts.iter().flat_map(Script::walk));
        holders.contains(&target.name)
            || observed.reads(Named::Sprite, &target.name)
            || blocks.any(|block| gives_results(block) || faults.contains(&block.id))
    };
    let (tested, others): (Vec<_>, Vec<_>) = (0..targets.len()).partition(is_tested);
    for mut group in [tested, others] {
        group.sort_by_key(|index| shares[*index]);
        for (done, index) in group.iter().enumerate() {
            shares[*index] = shares[*index].min(left.div_ceil(group.len() - done));
            left -= shares[*index];
        }
    }
    shares
}

fn size(target: &Target) -> usize {
    target.scripts.iter().flat_map(Script::walk).count()
}

/// The script with that block marked in it or, of a long script, the blocks around that one.
pub(super) fn around(graded: &GradedProject<'_>, fault: BlockId) -> Option<Value> {
    let (_, script, _) = graded.project.find(fault)?;
    let (mut blocks, faults) = (&script.blocks[..], [fault]);
    let is_too_long = |blocks: &[Block]| Walk::over(blocks).nth(BLOCKS_AROUND_A_FAULT).is_some();
    while is_too_long(blocks) {
        let at = blocks.iter().position(|block| holds_any(std::slice::from_ref(block), &faults))?;
        let near = &blocks[at.saturating_sub(NEIGHBOURS)..blocks.len().min(at + NEIGHBOURS + 1)];
        let mouth =
            ["SUBSTACK", "SUBSTACK2"].into_iter().map(|name| blocks[at].stack(name)).find(|it| holds_any(it, &faults));
        blocks = match mouth {
            _ if !is_too_long(near) => near,
            Some(mouth) if is_too_long(&blocks[at..=at]) => mouth,
            _ => {
                blocks = &blocks[at..=at];
                break;
            }
        };
    }
    Some(BlockLayout::new(None, &faults, BLOCKS_AROUND_A_FAULT + 1).script(blocks).into())
}

fn holds_any(blocks: &[Block], ids: &[BlockId]) -> bool {
    Walk::over(blocks).any(|block| ids.contains(&block.id))
}
