//! Which blocks and stacks are identical.

use std::collections::HashMap;
use std::hash::Hash;

use greenflag_sdk::{Block, Input, SlotKind, Stack};

/// Equal for two blocks, or for two stacks, exactly if they are identical in all that they hold. The default is the
/// empty stack's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Identity(u32);

pub(crate) struct Identities {
    blocks: Vec<Identity>,
    /// Of each block with those below it.
    onwards: Vec<Identity>,
}

impl Identities {
    pub(super) fn new(input: &Input) -> Self {
        let unknown = vec![Identity::default(); input.blocks().len()];
        let mut identities = Self { blocks: unknown.clone(), onwards: unknown };
        let (mut blocks, mut stacks) = (HashMap::new(), HashMap::new());
        for block in input.blocks().rev() {
            // A variable or message is told by what it is, not by how its name is spelled.
            let named = block.variable().map(greenflag_sdk::Variable::index);
            let named = named.or(block.message().map(greenflag_sdk::Message::index));
            let slots: Vec<_> = block
                .slots()
                .filter(|slot| block.message().is_none() || !matches!(slot.kind(), SlotKind::Menu | SlotKind::Field))
                .map(|slot| (slot.text(), identities.of_stack(slot.stack())))
                .collect();
            let identity = number(&mut blocks, (block.opcode(), block.signature(), named, slots));
            identities.blocks[block.index()] = identity;
            identities.onwards[block.index()] = number(&mut stacks, (identity, identities.of_stack(block.following())));
        }
        identities
    }

    pub(crate) fn of(&self, block: Block<'_>) -> Identity {
        self.blocks[block.index()]
    }

    /// Of a stack that goes on to the bottom of its mouth or script.
    pub(crate) fn of_stack(&self, stack: Stack<'_>) -> Identity {
        stack.first().map_or_else(Identity::default, |top| self.onwards[top.index()])
    }
}

fn number<Key: Eq + Hash>(known: &mut HashMap<Key, Identity>, key: Key) -> Identity {
    let next = Identity(known.len() as u32 + 1);
    *known.entry(key).or_insert(next)
}
