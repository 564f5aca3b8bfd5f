//! The blocks that read and write each variable and list.

use std::collections::BTreeSet;
use std::ops::Index;

use greenflag_sdk::{Access, Input, Variable};

use super::BlockSet;

pub(crate) struct Usage<'a>(Vec<Uses<'a>>);

#[derive(Clone, Default)]
pub(crate) struct Uses<'a> {
    /// Every block that names it.
    pub(crate) all: BlockSet<'a>,
    pub(crate) reads: BlockSet<'a>,
    /// Those that set or change it.
    pub(crate) writes: BlockSet<'a>,
    pub(crate) sets: BlockSet<'a>,
    /// Whether an `of` block has its name, with a reporter to choose the sprite.
    pub(crate) may_be_read: bool,
}

impl<'a> Usage<'a> {
    pub(super) fn new(input: &'a Input) -> Self {
        let mut usage = vec![Uses::default(); input.variables().len()];
        for (block, (variable, access)) in input.blocks().filter_map(|block| Some((block, block.access()?))) {
            let uses = &mut usage[variable.index()];
            uses.all.push(block);
            match access {
                Access::Read => uses.reads.push(block),
                Access::Change => uses.writes.push(block),
                Access::Set => {
                    uses.writes.push(block);
                    uses.sets.push(block);
                }
                Access::Monitor => {}
            }
        }
        let computed = input.blocks().filter(|block| block.is("sensing_of") && block.reporter("OBJECT").is_some());
        let names: BTreeSet<_> = computed.filter_map(|block| block.choice("PROPERTY")).collect();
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
