//! How much there is in a project, whether it can run or not.

use greenflag_sdk::{Block, Input, Metric};

pub(crate) fn of(input: &Input, can_run: &[Block<'_>]) -> [Metric; 10] {
    let lists = input.variables().filter(|variable| variable.is_list()).count();
    let longest = input.scripts().map(|script| script.walk().len()).max();
    [
        ("sprites", "Sprites", input.sprites().len()),
        ("scripts", "Scripts", input.scripts().len()),
        ("blocks", "Blocks", input.blocks().len()),
        ("dead_blocks", "Blocks that cannot run", input.blocks().len() - can_run.len()),
        ("longest_script", "Blocks in the longest script", longest.unwrap_or(0)),
        ("custom_blocks", "Custom blocks", input.custom_blocks().len()),
        ("variables", "Variables", input.variables().len() - lists),
        ("lists", "Lists", lists),
        ("costumes", "Costumes and backdrops", input.targets().map(|target| target.costumes().len()).sum()),
        ("sounds", "Sounds", input.targets().map(|target| target.sounds().len()).sum()),
    ]
    .map(|(name, title, count)| Metric::new(name, title, count))
}
