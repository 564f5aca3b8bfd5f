//! The blocks that read and write each variable and list.

use std::collections::HashSet;
use std::ops::Index;

use greenflag_sdk::{Access, Input, Variable, opcode};

use super::{BlockSet, Starter, Starters};

pub(crate) struct Usage<'a>(Vec<Uses<'a>>);

#[derive(Clone, Default)]
pub(crate) struct Uses<'a> {
    /// Every block that names it.
    pub(crate) all: BlockSet<'a>,
    pub(crate) reads: BlockSet<'a>,
    /// Those that set or change it.
    pub(crate) writes: BlockSet<'a>,
    /// The events' scripts that lead to a write.
    pub(crate) writers: Starter<'a>,
    /// Those that lead to a `set` or `delete all`.
    pub(crate) setters: Starter<'a>,
    /// Whether an `of` block has its name, with a reporter to choose the sprite.
    pub(crate) may_be_read: bool,
}

impl<'a> Usage<'a> {
    pub(super) fn new(input: &'a Input, starters: &Starters<'a>) -> Self {
        let mut usage = vec![Uses::default(); input.variables().len()];
        for (block, (variable, access)) in input.blocks().filter_map(|block| Some((block, block.access()?))) {
            let uses = &mut usage[variable.index()];
            uses.all.push(block);
            if access == Access::Read {
                uses.reads.push(block);
            }
            if matches!(access, Access::Change | Access::Set) {
                uses.writes.push(block);
                uses.writers = uses.writers.or(starters.of(block));
            }
            if access == Access::Set {
                uses.setters = uses.setters.or(starters.of(block));
            }
        }
        let computed =
            input.blocks().filter(|block| block.is(opcode::PROPERTY_OF) && block.reporter("OBJECT").is_some());
        let names: HashSet<_> = computed.filter_map(|block| block.choice("PROPERTY")).collect();
        for (variable, uses) in input.variables().zip(&mut usage) {
            uses.may_be_read = !variable.is_list() && names.contains(variable.name());
        }
        Self(usage)
    }
}

impl<'a> Index<Variable<'a>> for Usage<'a> {
    type Output = Uses<'a>;

    fn index(&self, variable: Variable<'a>) -> &Uses<'a> {
        &self.0[variable.index()]
    }
}
