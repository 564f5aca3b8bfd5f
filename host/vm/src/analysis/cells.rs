//! Cells: the separate things in a run that an instruction can change or depend on.

use crate::Program;
use crate::bytecode::{ListId, Pc, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Slot(Slot),
    List(ListId),
    Of(Owner, Aspect),
    Global(Global),
    /// Whether a group of routines is started. See [`super::Routines`].
    Started(u32),
    /// When the routines of that group end.
    Ended(u32),
    /// Whether the script gets as far as this instruction, or is stopped before.
    Reached(Pc),
    /// Whether and how often the instruction runs.
    Runs(Pc),
    /// Which way it jumps, or what it says.
    Outcome(Pc),
    /// How long it holds its script up.
    Delay(Pc),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    /// The stage or a sprite itself.
    Original(usize),
    Clones(usize),
    /// Changes together with the same aspect of any other owner.
    Any,
}

/// A part of a sprite's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    X,
    Y,
    Direction,
    RotationStyle,
    Size,
    Costume,
    /// The pictures of its costumes, which no block changes.
    Pictures,
    Visible,
    /// The effects that change its outline.
    Distortion,
    /// The effects that change only its colours.
    Tint,
    Bubble,
    /// Which clones there are.
    Existence,
    /// Whether its scripts are stopped.
    Stopped,
    PenDown,
    PenStyle,
    Volume,
    Pitch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Global {
    Answer,
    Questions,
    /// The time, which passes by itself.
    Clock,
    TimerStart,
    Tempo,
    Counter,
    /// The order of the sprites.
    Layers,
    /// Where the pen's lines are.
    PenLines,
    /// Their colours and sizes.
    PenStyles,
    /// The pen's lines and stamps, as pixels.
    Canvas,
    /// Whether a block clones a sprite whose name it works out.
    UnknownClone,
    /// Any variable, for a block that works out whose it reads.
    UnknownVariable,
    /// Whether `stop all` runs.
    Stopped,
}

const ASPECTS: u32 = Aspect::Pitch as u32 + 1;
const GLOBALS: u32 = Global::Stopped as u32 + 1;

/// Gives each cell of a program a number.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    slots: u32,
    lists: u32,
    sprites: u32,
    groups: u32,
    instructions: u32,
}

impl Numbering {
    pub(super) fn of(program: &Program) -> Self {
        Self {
            slots: program.start.slots.len() as u32,
            lists: program.start.lists.len() as u32,
            sprites: program.sprites.len() as u32,
            groups: program.analysis().routines.groups() as u32,
            instructions: program.code.instructions.len() as u32,
        }
    }

    pub(super) fn number(self, cell: Cell) -> u32 {
        let aspects = GLOBALS + self.slots + self.lists;
        let groups = aspects + (1 + 2 * self.sprites) * ASPECTS;
        let of_instruction = |kind: u32, pc: Pc| groups + 2 * self.groups + kind * self.instructions + pc;
        match cell {
            Cell::Global(global) => global as u32,
            Cell::Slot(slot) => GLOBALS + slot,
            Cell::List(list) => GLOBALS + self.slots + list,
            Cell::Of(owner, aspect) => {
                let owner = match owner {
                    Owner::Any => 0,
                    Owner::Original(sprite) => 1 + 2 * sprite as u32,
                    Owner::Clones(sprite) => 2 + 2 * sprite as u32,
                };
                aspects + owner * ASPECTS + aspect as u32
            }
            Cell::Started(group) => groups + group,
            Cell::Ended(group) => groups + self.groups + group,
            Cell::Reached(pc) => of_instruction(0, pc),
            Cell::Runs(pc) => of_instruction(1, pc),
            Cell::Outcome(pc) => of_instruction(2, pc),
            Cell::Delay(pc) => of_instruction(3, pc),
        }
    }

    pub(super) fn count(self) -> usize {
        self.number(Cell::Delay(self.instructions)) as usize
    }

    /// The delays come last, after this many other cells.
    pub(super) fn count_without_delays(self) -> usize {
        self.number(Cell::Delay(0)) as usize
    }
}

pub(crate) struct CellSet {
    pub(super) numbering: Numbering,
    pub(super) members: Vec<bool>,
}

impl CellSet {
    pub(crate) fn new(program: &Program) -> Self {
        let numbering = Numbering::of(program);
        Self { numbering, members: vec![false; numbering.count()] }
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.members[self.numbering.number(cell) as usize]
    }

    /// Returns whether the cell is new.
    pub(crate) fn insert(&mut self, cell: Cell) -> bool {
        !std::mem::replace(&mut self.members[self.numbering.number(cell) as usize], true)
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        for cell in cells {
            self.insert(cell);
        }
    }
}
