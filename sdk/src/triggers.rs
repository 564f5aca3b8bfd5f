//! Which scripts some blocks would start or call.

use std::collections::HashSet;

use crate::{Block, Script, Signal, Target, opcode};

/// The signals that some blocks send, and the custom blocks that they call.
#[derive(Clone, Debug, Default)]
pub struct Triggers<'a> {
    signals: HashSet<Signal<'a>>,
    calls: HashSet<(Target<'a>, Option<&'a str>)>,
}

impl<'a> Triggers<'a> {
    /// It makes no difference whether the blocks can run. A definition's calls of itself are left out.
    pub fn of(blocks: impl IntoIterator<Item = Block<'a>>) -> Self {
        let mut triggers = Self::default();
        for block in blocks {
            triggers.signals.extend(block.sends());
            if block.is(opcode::CALL) && block.callee() != Some(block.script()) {
                triggers.calls.insert((block.target(), block.signature()));
            }
        }
        triggers
    }

    /// Whether it is a definition, or waits for a signal, and none of the blocks would start it.
    pub fn never_start(&self, script: Script<'a>) -> bool {
        let top = script.top();
        if top.is(opcode::DEFINE) {
            return !self.calls.contains(&(script.target(), top.signature()));
        }
        top.awaits().is_some_and(|signal| !self.signals.contains(&signal) && !self.signals.contains(&signal.any()))
    }
}
