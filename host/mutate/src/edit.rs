//! One edit, and how it is applied to a project.

use std::rc::Rc;

use greenflag_project::{Block, BlockId, Input, Project, Script};

/// The kind of mistake that an edit undoes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    Number,
    Sign,
    Text,
    Spaces,
    Color,
    /// A value is typed in, where it has to be worked out.
    FixedValue,
    /// A name is typed in, in place of its block.
    TypedName,
    OffByOne,
    Rounding,
    Calculation,
    Comparison,
    /// The comparison goes the wrong way when both sides are equal.
    Boundary,
    AndOr,
    Not,
    Operands,
    Variable,
    List,
    /// A position in a list and the item there are mixed up.
    PositionOrItem,
    Menu,
    StaleAnswer,
    SetOrChange,
    OtherBlock,
    Branches,
    Order,
    /// A block is inside a loop or branch and belongs outside, or the other way round.
    Nesting,
    MissingElse,
    MissingReset,
    /// Something has to be set back, for the next round.
    MissingFreshStart,
    MissingIncrement,
    MissingStop,
    MissingForever,
    MissingWait,
    /// Such as `show`, `pen down` or `erase all`.
    MissingSetup,
    KeyHat,
    Extra,
    Loose,
    /// No edit was found, but each test passes if this condition goes the other way.
    Decision,
    /// No edit was found, but this is the only block that works out the wrong value.
    Source,
}

#[derive(Clone)]
pub(crate) struct Edit {
    pub slip: Slip,
    /// The statement or hat to look at.
    pub at: BlockId,
    /// One for each change after the first.
    pub other_places: Vec<BlockId>,
    /// The number or name that the slip is about.
    pub detail: Option<String>,
    /// From 0 for the likeliest slip to 7 for one that may just happen to fit.
    pub cost: u8,
    /// Edits with the same one undo the same slip.
    pub signature: Rc<str>,
    pub changes: Vec<Change>,
}

type StackChange<T> = Rc<dyn Fn(&mut Vec<T>, usize)>;

/// Only a few of a project's edits are ever applied, so a change holds no copy of the blocks.
#[derive(Clone)]
pub(crate) enum Change {
    Block(BlockId, Rc<dyn Fn(&mut Block)>),
    /// Gets the stack that the statement is in, and its place there.
    Stack(BlockId, StackChange<Block>),
    /// Gets the target's scripts, and the place of the one with that top block.
    Scripts(BlockId, StackChange<Script>),
}

/// A project after some edits.
pub(crate) struct Edited {
    pub project: Project,
    /// For each of its blocks, the id from before.
    pub origins: Vec<BlockId>,
}

impl Edit {
    pub(crate) fn single(slip: Slip, at: BlockId, change: Change) -> Self {
        let changes = vec![change];
        Self { slip, at, other_places: Vec::new(), detail: None, cost: 0, signature: Rc::default(), changes }
    }

    /// It must have more than one.
    pub(crate) fn without_first_change(&self) -> Self {
        Self {
            at: self.other_places[0],
            other_places: self.other_places[1..].into(),
            changes: self.changes[1..].into(),
            ..self.clone()
        }
    }

    pub(crate) fn applied_to(&self, project: &Project) -> Edited {
        let (project, origins) = project.changed(|targets| {
            for change in &self.changes {
                targets.iter_mut().any(|target| change.apply(&mut target.scripts));
            }
            for target in targets {
                target.scripts.retain(|script| !script.blocks.is_empty());
            }
        });
        Edited { project, origins }
    }
}

impl Change {
    /// Returns whether its block was among them.
    fn apply(&self, scripts: &mut Vec<Script>) -> bool {
        let Self::Scripts(top, change) = self else {
            return scripts.iter_mut().any(|script| self.apply_in_stack(&mut script.blocks));
        };
        let place = scripts.iter().position(|script| script.blocks.first().is_some_and(|block| block.id == *top));
        place.map(|place| change(scripts, place)).is_some()
    }

    fn apply_in_stack(&self, stack: &mut Vec<Block>) -> bool {
        if let Self::Stack(id, change) = self
            && let Some(place) = stack.iter().position(|block| block.id == *id)
        {
            change(stack, place);
            return true;
        }
        stack.iter_mut().any(|block| self.apply_in_block(block))
    }

    fn apply_in_block(&self, block: &mut Block) -> bool {
        if let Self::Block(id, change) = self
            && block.id == *id
        {
            change(block);
            return true;
        }
        block.inputs.iter_mut().any(|(_, input)| match input {
            Input::Reporter(inner) => self.apply_in_block(inner),
            Input::Stack(stack) => self.apply_in_stack(stack),
            Input::Empty | Input::Literal(_) | Input::Menu(_) => false,
        })
    }
}
