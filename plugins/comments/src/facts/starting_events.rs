//! Which event's script runs each block, following calls.

use greenflag_sdk::{Block, CallGraph, Input, Script};

/// The scripts under event hats that lead to some code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Starter<'a> {
    #[default]
    Nothing,
    Only(Script<'a>),
    Several,
}

impl Starter<'_> {
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, either) | (either, Self::Nothing) => either,
            _ if self == other => self,
            _ => Self::Several,
        }
    }

    /// Whether these include a script that may run alongside `other`.
    pub(crate) fn has_another_than(self, other: Self) -> bool {
        self == Self::Several || self != Self::Nothing && self != other
    }
}

pub(crate) struct Starters<'a>(Vec<Starter<'a>>);

impl<'a> Starters<'a> {
    pub(super) fn new(input: &'a Input, calls: &CallGraph<'a>) -> Self {
        let own = |script: Script<'a>| if script.has_event() { Starter::Only(script) } else { Starter::Nothing };
        let mut starters = Self(input.scripts().map(own).collect());
        for group in calls.groups().iter().rev() {
            let starter = group.iter().map(|script| starters.of(script.top())).fold(Starter::Nothing, Starter::or);
            for script in group.iter().chain(group.iter().flat_map(|&script| calls.callees(script))) {
                starters.0[script.index()] = starters.0[script.index()].or(starter);
            }
        }
        starters
    }

    pub(crate) fn of(&self, block: Block<'a>) -> Starter<'a> {
        self.0[block.script().index()]
    }
}
