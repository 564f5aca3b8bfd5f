//! Sorting: comparing the items of a list by size, and moving them, again and again.

use std::collections::{HashMap, HashSet};

use greenflag_sdk::{Block, Script, Slot, Variable, opcode};

use crate::code::Code;

/// How many variables and parameters an item is followed through.
const HAND_OVERS: usize = 3;

/// Something that can hold a copy of an item.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'a> {
    Variable(Variable<'a>),
    Parameter(Script<'a>, usize),
}

/// Follows the items of lists through a project.
pub(crate) struct Items<'a, 'c> {
    code: &'c Code<'a>,
    /// The list that each holder first gets an item from.
    holders: HashMap<Holder<'a>, Variable<'a>>,
}

impl<'a, 'c> Items<'a, 'c> {
    pub(crate) fn new(code: &'c Code<'a>) -> Self {
        let mut items = Self { code, holders: HashMap::new() };
        for block in (0..HAND_OVERS).flat_map(|_| code.blocks()) {
            let assigned = block.variable().filter(|_| block.is(opcode::SET_VARIABLE)).map(Holder::Variable);
            for (position, slot) in block.slots().enumerate() {
                let holder = assigned.or(block.callee().map(|callee| Holder::Parameter(callee, position)));
                if let Some((holder, list)) = holder.and_then(|holder| Some((holder, items.list_in(slot)?))) {
                    items.holders.entry(holder).or_insert(list);
                }
            }
        }
        items
    }

    /// Whether items are compared with each other by size.
    pub(crate) fn are_compared(&self) -> bool {
        self.code.blocks().any(|block| self.compared_lists(block).iter().all(Option::is_some))
    }

    pub(crate) fn are_sorted(&self) -> bool {
        let (mut compared, mut compared_in_pairs) = (HashSet::new(), HashSet::new());
        for sides in self.code.repeated_blocks().map(|block| self.compared_lists(block)) {
            compared.extend(sides.into_iter().flatten());
            if let [Some(left), Some(right)] = sides {
                compared_in_pairs.extend([left, right]);
            }
        }
        let deletions = self.code.repeated_blocks().filter(|block| block.is(opcode::DELETE_ITEM));
        let shrinking: HashSet<_> = deletions.filter_map(Block::variable).collect();

        let mut copies: HashMap<_, usize> = HashMap::new();
        self.code.repeated_blocks().any(|block| {
            let Some(list) = block.variable() else { return false };
            let source = block.slot("ITEM").and_then(|item| self.list_in(item));
            match (block.opcode(), source.filter(|source| compared_in_pairs.contains(source))) {
                // Insertion.
                (opcode::INSERT_ITEM, _) if block.reporter("INDEX").is_some() => compared.contains(&list),
                // Swapping or shifting.
                (opcode::REPLACE_ITEM, Some(source)) if source == list => true,
                // Selection takes each item out. Merging and partitioning copy from two places.
                (opcode::ADD_TO_LIST | opcode::INSERT_ITEM | opcode::REPLACE_ITEM, Some(source)) => {
                    let count = copies.entry(list).or_default();
                    *count += 1;
                    shrinking.contains(&source) || *count > 1
                }
                _ => false,
            }
        })
    }

    /// For a `<` or `>` between two reporters, the list that each side's value comes from.
    fn compared_lists(&self, block: Block<'a>) -> [Option<Variable<'a>>; 2] {
        let orders = matches!(block.opcode(), opcode::LESS_THAN | opcode::GREATER_THAN)
            && block.slots().all(|slot| slot.reporter().is_some());
        ["OPERAND1", "OPERAND2"].map(|side| orders.then(|| self.list_in(block.slot(side)?))?)
    }

    /// The list of which the slot may hold an item, unchanged.
    fn list_in(&self, slot: Slot<'a>) -> Option<Variable<'a>> {
        let block = slot.reporter()?;
        let holder = match block.opcode() {
            opcode::ITEM => return block.variable(),
            opcode::VARIABLE => Holder::Variable(block.variable()?),
            _ => Holder::Parameter(block.script(), block.parameter_index()?),
        };
        self.holders.get(&holder).copied()
    }
}
