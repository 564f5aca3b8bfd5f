//! The part of a project that can run.

use greenflag_sdk::{Block, Flow, Input};

pub(crate) struct Code<'a> {
    pub(crate) input: &'a Input,
    pub(crate) flow: Flow<'a>,
    /// For each block, whether it can run more than once for one event.
    repeats: Vec<bool>,
}

impl<'a> Code<'a> {
    pub(crate) fn new(input: &'a Input) -> Self {
        let flow = Flow::new(input);
        let mut repeats = vec![false; input.blocks().len()];
        for group in flow.calls().groups().iter().rev() {
            let blocks = || group.iter().flat_map(|script| script.walk()).filter(|&block| flow.can_run(block));
            let is_recursive = blocks().any(|block| flow.calls().is_recursive(block));
            for block in blocks() {
                let holder = block.parent().unwrap_or(block.script().top());
                // A `repeat` works out its count once, but the other loops test their condition every time round.
                let is_looped = holder.is_loop() && block.parent_slot().is_some_and(|slot| slot.name() != "TIMES");
                repeats[block.index()] = is_recursive || is_looped || repeats[holder.index()];
                if let Some(callee) = block.callee() {
                    repeats[callee.top().index()] |= repeats[block.index()];
                }
            }
        }
        Self { input, flow, repeats }
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Block<'a>> + Clone {
        self.input.blocks().filter(|&block| self.flow.can_run(block))
    }

    /// Whether a loop or recursion can run it again, perhaps through calls.
    pub(crate) fn repeats(&self, block: Block<'a>) -> bool {
        self.repeats[block.index()]
    }

    pub(crate) fn repeated_blocks(&self) -> impl Iterator<Item = Block<'a>> + Clone {
        self.input.blocks().filter(|&block| self.repeats(block))
    }
}
