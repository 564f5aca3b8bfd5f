//! What several checks need to know, worked out once.

mod assignment;
mod block_set;
mod budget;
mod identical_blocks;
mod nesting;
mod net_change;
mod starting_events;
mod usage;

use std::collections::HashMap;
use std::hash::Hash;

use greenflag_sdk::{Block, Exits, Flow, Input, Purpose, Script, Stack, Triggers, opcode};

pub(crate) use self::assignment::EarlyUse;
pub(crate) use self::block_set::BlockSet;
pub(crate) use self::budget::Budget;
pub(crate) use self::identical_blocks::Identity;
pub(crate) use self::net_change::{NetChange, NetChanges};
pub(crate) use self::starting_events::Starter;
use self::{identical_blocks::Identities, nesting::Nesting, starting_events::Starters, usage::Usage};
use crate::settings::Settings;

pub(crate) struct Facts<'a> {
    pub(crate) input: &'a Input,
    pub(crate) settings: Settings,
    pub(crate) flow: Flow<'a>,
    pub(crate) identities: Identities,
    pub(crate) nesting: Nesting<'a>,
    pub(crate) starters: Starters<'a>,
    pub(crate) triggers: Triggers<'a>,
    pub(crate) usage: Usage<'a>,
    pub(crate) early_uses: Vec<EarlyUse<'a>>,
    pub(crate) statements: BlockSet<'a>,
    /// `stop all`, `stop this script` and `delete this clone`.
    pub(crate) stops: BlockSet<'a>,
}

impl<'a> Facts<'a> {
    pub(crate) fn new(input: &'a Input, settings: Settings) -> Self {
        let flow = Flow::new(input);
        let starters = Starters::new(input, flow.calls());
        Self {
            input,
            settings,
            identities: Identities::new(input),
            nesting: Nesting::new(input),
            triggers: Triggers::of(input.blocks()),
            usage: Usage::new(input, &starters),
            early_uses: assignment::early_uses(input, &flow),
            statements: BlockSet::new(input, Block::is_statement),
            stops: BlockSet::new(input, |block| {
                block.is_stop("all") || block.is_stop("this script") || block.is(opcode::DELETE_CLONE)
            }),
            flow,
            starters,
        }
    }

    /// Whether the reader wants to hear about a block: `lint` about any, a learner only about one that can run.
    pub(crate) fn matters(&self, block: Block<'a>) -> bool {
        self.input.purpose() == Purpose::Lint || self.flow.can_run(block)
    }

    /// Whether only a script that can go on for ever leads to a block. A test's end cuts such a script off anywhere.
    pub(crate) fn is_in_endless_script(&self, block: Block<'a>) -> bool {
        let is_endless = |script: Script<'a>| self.flow.stack_exits(script.blocks()).may(Exits::FOREVER);
        matches!(self.starters.of(block), Starter::Only(script) if is_endless(script))
    }

    /// Every block with that opcode.
    pub(crate) fn all(&self, opcode: &'static str) -> impl Iterator<Item = Block<'a>> + Clone + use<'a> {
        self.input.blocks().filter(move |block| block.is(opcode))
    }

    /// Every script under a hat with that opcode.
    pub(crate) fn scripts_under(&self, opcode: &'static str) -> impl Iterator<Item = Script<'a>> + use<'a> {
        self.input.scripts().filter(move |script| script.top().is(opcode))
    }

    /// Every block that has one below it, with that one.
    pub(crate) fn neighbours(&self) -> impl Iterator<Item = (Block<'a>, Block<'a>)> + use<'a> {
        self.input.blocks().filter_map(|block| Some((block, block.next()?)))
    }

    /// How many statements a stack has, nested ones included.
    pub(crate) fn size(&self, stack: Stack<'a>) -> usize {
        self.statements.among(&stack.walk()).len()
    }

    /// The block to show for each key that some blocks have, in reading order.
    pub(crate) fn best_examples<Key: Eq + Hash>(&self, key_of: impl Fn(Block<'a>) -> Option<Key>) -> Vec<Block<'a>> {
        let alike = grouped(self.input.blocks().filter_map(|block| Some((key_of(block)?, block))));
        alike.into_iter().filter_map(|blocks| self.best_example(blocks)).collect()
    }

    /// The block to show for several alike: the first that can run, or else the first.
    pub(crate) fn best_example(&self, blocks: impl IntoIterator<Item = Block<'a>>) -> Option<Block<'a>> {
        blocks.into_iter().min_by_key(|&block| !self.flow.can_run(block))
    }
}

/// The values of each key, in the order in which the keys first appear.
pub(crate) fn grouped<Key: Eq + Hash, Item>(entries: impl Iterator<Item = (Key, Item)>) -> Vec<Vec<Item>> {
    let mut places = HashMap::new();
    let mut groups = Vec::new();
    for (key, item) in entries {
        let place = *places.entry(key).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push(item);
    }
    groups
}
