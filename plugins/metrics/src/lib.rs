//! greenflag's own metrics for a Scratch project. `docs/metrics.md` defines each.

mod complexity;
mod sizes;
mod skills;
#[cfg(test)]
mod tests;

use greenflag_sdk::{Flow, Input, Output, Plugin};

/// The plugin.
pub struct Metrics;
greenflag_sdk::export!(Metrics);

impl Plugin for Metrics {
    fn analyze(&self, input: &Input, output: &mut Output) {
        let flow = Flow::new(input);
        let can_run: Vec<_> = input.blocks().filter(|block| flow.can_run(*block)).collect();
        output.metrics.extend(skills::of(&can_run));
        output.metrics.extend(sizes::of(input, &can_run));
        output.metrics.extend(complexity::of(input, &can_run));
    }
}
