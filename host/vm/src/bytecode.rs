//! The register bytecode that the interpreter runs and native code is made from.
//!
//! Constants, variables, parameters, loop counters and intermediate results all have fixed slots in one
//! array. A clone's variables are swapped into its sprite's slots for its turn, and a routine's
//! *window* (its parameters and loop counters) is saved on the thread's stack over a call or a yield.

use std::ops::Range;

use greenflag_project::{BlockId, Opcode};

use crate::blocks::Primitive;
use crate::ops::math::Function;
use crate::program::TriggerId;
use crate::value::text::Side;

/// An index into a run's values.
pub(crate) type Slot = u32;
/// An index into a run's lists.
pub(crate) type ListId = u32;
/// An index into [`Code::instructions`].
pub(crate) type Pc = u32;

/// Only `Round` and `Retry` jump backwards. No intermediate result is needed after a jump, and none keeps its text
/// past [`Place::ends_statement`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Instruction {
    Move {
        to: Slot,
        from: Slot,
    },
    Add {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Subtract {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Multiply {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Divide {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Modulo {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Math {
        function: Function,
        to: Slot,
        x: Slot,
    },
    Random {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Logic {
        operator: Logic,
        to: Slot,
        a: Slot,
        b: Slot,
    },

    Join {
        to: Slot,
        a: Slot,
        b: Slot,
    },
    Letter {
        to: Slot,
        position: Slot,
        text: Slot,
    },
    Length {
        to: Slot,
        text: Slot,
    },
    Contains {
        to: Slot,
        text: Slot,
        part: Slot,
    },

    Item {
        to: Slot,
        list: ListId,
        position: Slot,
    },
    ListLength {
        to: Slot,
        list: ListId,
    },
    ItemNumber {
        to: Slot,
        list: ListId,
        item: Slot,
    },
    ListText {
        to: Slot,
        list: ListId,
    },
    Push {
        list: ListId,
        item: Slot,
    },
    Replace {
        list: ListId,
        position: Slot,
        item: Slot,
    },
    /// Empties an item that is about to be replaced, so that the copy of it can grow in place.
    Lend {
        list: ListId,
        position: Slot,
    },
    Insert {
        list: ListId,
        position: Slot,
        item: Slot,
    },
    Delete {
        list: ListId,
        position: Slot,
    },
    Clear {
        list: ListId,
    },
    /// Reads a variable of an original sprite, whichever of its clones is in the sprite's slots.
    Peek {
        to: Slot,
        sprite: u32,
        local: u32,
    },

    Jump {
        target: Pc,
    },
    /// These three jump if the answer is `when`.
    JumpIfLess {
        when: bool,
        a: Slot,
        b: Slot,
        target: Pc,
    },
    JumpIfEqual {
        when: bool,
        a: Slot,
        b: Slot,
        target: Pc,
    },
    JumpIfTrue {
        when: bool,
        value: Slot,
        target: Pc,
    },
    /// The head of a `repeat`: counts down, or jumps once the counter is under 1.
    CountDown {
        counter: Slot,
        target: Pc,
    },
    /// The end of a loop's body: pays for the round, yields, and goes back to the head.
    Round {
        steps: u32,
        target: Pc,
    },
    /// A `wait until` whose condition is false, or the end of a round in which a loop of `if`s did nothing.
    Retry {
        steps: u32,
        target: Pc,
    },
    /// Pays for a script or a long branch.
    Charge {
        steps: u32,
    },
    /// Indexes [`Code::calls`].
    Call {
        site: u32,
    },
    Return,
    Finish,
    /// Ends the test of an edge hat: finishes unless `now` is true and `before` is not.
    Edge {
        now: Slot,
        before: Slot,
    },

    /// Any other block. Indexes [`Code::primitives`].
    Primitive {
        site: u32,
    },
    /// Indexes [`Code::probes`].
    Observe {
        probe: u32,
    },
}

const _: () = assert!(size_of::<Instruction>() == 16);

/// A boolean block whose value is needed, rather than a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Logic {
    Less,
    Equal,
    And,
    Or,
    /// With the same operand twice, `not`.
    Nor,
}

impl Instruction {
    /// The slots that it reads, but for those that its site lists.
    pub(crate) fn operands(self) -> [Option<Slot>; 2] {
        match self {
            Self::Add { a, b, .. }
            | Self::Subtract { a, b, .. }
            | Self::Multiply { a, b, .. }
            | Self::Divide { a, b, .. }
            | Self::Modulo { a, b, .. }
            | Self::Random { a, b, .. }
            | Self::Logic { a, b, .. }
            | Self::Join { a, b, .. }
            | Self::Letter { position: a, text: b, .. }
            | Self::Contains { text: a, part: b, .. }
            | Self::Replace { position: a, item: b, .. }
            | Self::Insert { position: a, item: b, .. }
            | Self::JumpIfLess { a, b, .. }
            | Self::JumpIfEqual { a, b, .. }
            | Self::Edge { now: a, before: b } => [Some(a), Some(b)],
            Self::Move { from: a, .. }
            | Self::Math { x: a, .. }
            | Self::Length { text: a, .. }
            | Self::Item { position: a, .. }
            | Self::ItemNumber { item: a, .. }
            | Self::Push { item: a, .. }
            | Self::Lend { position: a, .. }
            | Self::Delete { position: a, .. }
            | Self::JumpIfTrue { value: a, .. }
            | Self::CountDown { counter: a, .. } => [Some(a), None],
            Self::ListLength { .. }
            | Self::ListText { .. }
            | Self::Clear { .. }
            | Self::Peek { .. }
            | Self::Jump { .. }
            | Self::Round { .. }
            | Self::Retry { .. }
            | Self::Charge { .. }
            | Self::Call { .. }
            | Self::Return
            | Self::Finish
            | Self::Primitive { .. }
            | Self::Observe { .. } => [None; 2],
        }
    }
    pub(crate) fn target(mut self) -> Option<Pc> {
        self.target_mut().copied()
    }

    pub(crate) fn target_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Self::Jump { target }
            | Self::JumpIfLess { target, .. }
            | Self::JumpIfEqual { target, .. }
            | Self::JumpIfTrue { target, .. }
            | Self::CountDown { target, .. }
            | Self::Round { target, .. }
            | Self::Retry { target, .. } => Some(target),
            Self::Move { .. }
            | Self::Add { .. }
            | Self::Subtract { .. }
            | Self::Multiply { .. }
            | Self::Divide { .. }
            | Self::Modulo { .. }
            | Self::Math { .. }
            | Self::Random { .. }
            | Self::Logic { .. }
            | Self::Join { .. }
            | Self::Letter { .. }
            | Self::Length { .. }
            | Self::Contains { .. }
            | Self::Item { .. }
            | Self::ListLength { .. }
            | Self::ItemNumber { .. }
            | Self::ListText { .. }
            | Self::Push { .. }
            | Self::Replace { .. }
            | Self::Lend { .. }
            | Self::Insert { .. }
            | Self::Delete { .. }
            | Self::Clear { .. }
            | Self::Peek { .. }
            | Self::Charge { .. }
            | Self::Call { .. }
            | Self::Return
            | Self::Finish
            | Self::Edge { .. }
            | Self::Primitive { .. }
            | Self::Observe { .. } => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Code {
    pub(crate) instructions: Vec<Instruction>,
    /// One for each instruction.
    pub(crate) places: Vec<Place>,
    pub(crate) routines: Vec<Routine>,
    pub(crate) loops: Vec<Loop>,
    pub(crate) calls: Vec<CallSite>,
    pub(crate) primitives: Vec<PrimitiveSite>,
    pub(crate) probes: Vec<Probe>,
    /// One for each slot.
    pub(crate) slot_kinds: Vec<SlotKind>,
    /// Counts each wait that is over and each reaction of a polling loop, which tells a thread that
    /// still waits from one that waits again.
    pub(crate) progress: Slot,
}

impl Code {
    #[inline]
    pub(crate) fn routine_at(&self, pc: Pc) -> usize {
        self.places[pc as usize].routine as usize
    }

    /// Every slot that the instruction reads.
    pub(crate) fn reads(&self, pc: Pc) -> impl Iterator<Item = Slot> {
        let instruction = self.instructions[pc as usize];
        let listed: &[Slot] = match instruction {
            Instruction::Call { site } => &self.calls[site as usize].arguments,
            Instruction::Primitive { site } => &self.primitives[site as usize].operands,
            _ => &[],
        };
        instruction.operands().into_iter().flatten().chain(listed.iter().copied())
    }

    /// The slot that gets the instruction's value.
    #[inline]
    pub(crate) fn written(&self, pc: Pc) -> Option<Slot> {
        use Instruction as I;
        match self.instructions[pc as usize] {
            I::Move { to, .. }
            | I::Add { to, .. }
            | I::Subtract { to, .. }
            | I::Multiply { to, .. }
            | I::Divide { to, .. }
            | I::Modulo { to, .. }
            | I::Math { to, .. }
            | I::Random { to, .. }
            | I::Logic { to, .. }
            | I::Join { to, .. }
            | I::Letter { to, .. }
            | I::Length { to, .. }
            | I::Contains { to, .. }
            | I::Item { to, .. }
            | I::ListLength { to, .. }
            | I::ItemNumber { to, .. }
            | I::ListText { to, .. }
            | I::Peek { to, .. }
            | I::CountDown { counter: to, .. } => Some(to),
            I::Primitive { site } => Some(self.primitives[site as usize].to),
            I::Push { .. }
            | I::Replace { .. }
            | I::Lend { .. }
            | I::Insert { .. }
            | I::Delete { .. }
            | I::Clear { .. }
            | I::Jump { .. }
            | I::JumpIfLess { .. }
            | I::JumpIfEqual { .. }
            | I::JumpIfTrue { .. }
            | I::Round { .. }
            | I::Retry { .. }
            | I::Charge { .. }
            | I::Call { .. }
            | I::Return
            | I::Finish
            | I::Edge { .. }
            | I::Observe { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn is_result(&self, slot: Slot) -> bool {
        self.slot_kinds[slot as usize] == SlotKind::Result
    }

    /// The parameters and loop counters that are in use at the instruction.
    #[inline]
    pub(crate) fn window_at(&self, pc: Pc) -> Range<Slot> {
        let place = &self.places[pc as usize];
        self.routines[place.routine as usize].window.start..place.window_end
    }

    pub(crate) fn sprite_at(&self, pc: Pc) -> usize {
        self.routines[self.routine_at(pc)].sprite
    }

    pub(crate) fn primitive_at(&self, pc: Pc) -> Option<&PrimitiveSite> {
        match self.instructions[pc as usize] {
            Instruction::Primitive { site } => Some(&self.primitives[site as usize]),
            _ => None,
        }
    }

    /// Whether the instruction is the end of a `wait until`, rather than of a loop.
    pub(crate) fn is_wait_until(&self, pc: Pc) -> bool {
        let place = self.places[pc as usize];
        matches!(self.instructions[pc as usize], Instruction::Retry { .. })
            && place.in_loop.is_none_or(|around| self.loops[around as usize].block != place.block)
    }

    /// Innermost first.
    pub(crate) fn loops_around(&self, pc: Pc) -> impl Iterator<Item = Loop> {
        let find = |number: Option<u32>| number.map(|number| self.loops[number as usize]);
        std::iter::successors(find(self.places[pc as usize].in_loop), move |inner| find(inner.outer))
    }

    pub(crate) fn primitive_sites(&self) -> impl Iterator<Item = (Pc, &PrimitiveSite)> {
        (0..self.instructions.len() as Pc).filter_map(|pc| Some((pc, self.primitive_at(pc)?)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotKind {
    Constant,
    /// Written by one instruction, for a later one of the same block.
    Result,
    Variable,
    /// A parameter or loop counter. It has its value only while its routine is interpreted.
    Window,
}

/// Where an instruction comes from.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) block: BlockId,
    pub(crate) routine: u32,
    /// The innermost of [`Code::loops`] around it.
    pub(crate) in_loop: Option<u32>,
    /// The first slot of the routine's window that no parameter or enclosing loop uses.
    pub(crate) window_end: Slot,
    /// Whether no later instruction reads a result that has been made so far.
    pub(crate) ends_statement: bool,
    /// For a `Join` into a variable, where it adds to a parameter that nothing reads afterwards. If the variable has the
    /// same text, that can grow in place.
    pub(crate) adds_to_spent_parameter: Option<Side>,
}

/// A script or a custom block.
#[derive(Clone, Default)]
pub(crate) struct Routine {
    pub(crate) code: Range<Pc>,
    /// The index of the stage or sprite that it belongs to.
    pub(crate) sprite: usize,
    /// Its parameters, then a counter for each level of loops.
    pub(crate) window: Range<Slot>,
    /// Only the running routine's parameters hold counted texts.
    pub(crate) parameters: Range<Slot>,
    /// What a call pays.
    pub(crate) steps: u32,
    pub(crate) warp: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Loop {
    pub(crate) block: BlockId,
    pub(crate) kind: LoopKind,
    pub(crate) outer: Option<u32>,
}

/// In the order of how likely each is to be the loop that doesn't end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LoopKind {
    Counted,
    Conditional,
    Forever,
}

pub(crate) struct CallSite {
    pub(crate) callee: u32,
    /// One for each parameter. None is a parameter that an earlier one overwrites.
    pub(crate) arguments: Box<[Slot]>,
    /// The part of the caller's window that is in use.
    pub(crate) saved: Range<Slot>,
    pub(crate) pc: Pc,
    /// How many C-blocks are around it.
    pub(crate) depth: u32,
    pub(crate) recursion: Recursion,
    pub(crate) wake: Wake,
}

/// Whether a call yields because Scratch sees it as recursive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recursion {
    Never,
    Always,
    /// It depends on the calls around it.
    Maybe,
}

/// How far up its stack Scratch looks for a call of the same block. Each C-block and call is an entry.
pub(crate) const RECURSION_REACH: u32 = 6;

/// Where a parked thread goes on. Scratch skips to the next block, passing the yield at a loop's end.
#[derive(Clone, Copy)]
pub(crate) enum Wake {
    At(Pc),
    /// At a block directly under a `define`, which makes Scratch forget that block's warp.
    InBody(Pc),
    /// Wherever the caller would.
    InCaller,
}

pub(crate) struct PrimitiveSite {
    pub(crate) primitive: Primitive,
    pub(crate) opcode: Opcode,
    /// The message of a broadcast that chooses it in the menu.
    pub(crate) message: Option<TriggerId>,
    /// The block's slots, in the table's order.
    pub(crate) operands: [Slot; 3],
    /// Where a reporter's value goes.
    pub(crate) to: Slot,
    /// Whether it can report a variable's text or its own input. Only such a block may report a counted text.
    pub(crate) passes_on_text: bool,
    /// Whether it only reports something that is at hand: it has no cost of its own, and no operands but constants.
    pub(crate) is_quick: bool,
    pub(crate) wake: Wake,
}

/// What an instrumented program looks at.
#[derive(Clone, Copy)]
pub(crate) enum Probe {
    Ran,
    Unsupported,
    Number(Slot),
    Divisor(Slot),
    LetterPosition { position: Slot, text: Slot },
    ListPosition { position: Slot, list: ListId, past_the_end: bool },
}
