//! Where control can go: how each block can end, and which blocks can run at all.

use std::collections::HashMap;
use std::ops::BitOr;

use crate::{Block, CallGraph, Input, Script, Shape, Signal, Stack, opcode};

/// The ways in which running a block or a stack can end. Any condition may be true or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exits(u8);

impl Exits {
    /// With the block below.
    pub const ONWARD: Self = Self(1);
    /// With `stop this script`, which in a definition returns to the caller.
    pub const STOP_SCRIPT: Self = Self(2);
    pub const STOP_ALL: Self = Self(4);
    /// With `delete this clone`. The original sprite carries on, so this never comes alone.
    pub const DELETE_CLONE: Self = Self(8);
    /// Not at all.
    pub const FOREVER: Self = Self(16);

    /// Whether any of those ways is among these.
    pub fn may(self, ways: Self) -> bool {
        self.0 & ways.0 != 0
    }

    /// Whether some path ends in a stop or deletes the clone.
    pub fn may_stop(self) -> bool {
        self.may(Self::STOP_SCRIPT | Self::STOP_ALL | Self::DELETE_CLONE)
    }

    /// Whether every path ends in `stop all` or `stop this script`.
    pub fn always_stops(self) -> bool {
        !self.may(Self::ONWARD | Self::FOREVER)
    }

    /// Has the paths that end in `way` go on to end in one of `then`.
    fn replace(self, way: Self, then: Self) -> Self {
        if self.may(way) { Self(self.0 & !way.0) | then } else { self }
    }
}

impl BitOr for Exits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The control flow of a whole project, across calls, messages and clones. Building it takes about linear time.
#[derive(Clone, Debug)]
pub struct Flow<'a> {
    calls: CallGraph<'a>,
    /// Of each block alone.
    exits: Vec<Exits>,
    /// Of each block with those below it.
    exits_onwards: Vec<Exits>,
    can_run: Vec<bool>,
}

impl Block<'_> {
    /// Whether it is a loop whose body is sure to start: `forever`, or `repeat` with a typed count of 1 or more.
    pub fn always_enters_body(self) -> bool {
        let count = || self.slot("TIMES")?.number();
        self.is(opcode::FOREVER) || self.is(opcode::REPEAT) && count().is_some_and(|count| count >= 1.0)
    }
}

impl Script<'_> {
    /// Whether nothing can start it. A stack under an unknown extension's block, which may be a hat, isn't loose.
    pub fn is_loose(self) -> bool {
        !matches!(self.top().shape(), Shape::Hat | Shape::Other)
    }

    /// Whether an event starts it, so that it is neither loose nor a definition.
    pub fn has_event(self) -> bool {
        !self.is_loose() && !self.top().is(opcode::DEFINE)
    }
}

impl<'a> Flow<'a> {
    pub fn new(input: &'a Input) -> Self {
        let calls = CallGraph::new(input);
        let scripts = calls.groups().concat();
        let onward = vec![Exits::ONWARD; input.blocks().len()];
        let can_run = vec![false; onward.len()];
        let mut flow = Self { calls, exits: onward.clone(), exits_onwards: onward, can_run };
        for block in scripts.into_iter().flat_map(|script| script.walk().rev()) {
            let exits = flow.work_out_exits(block);
            flow.exits[block.index()] = exits;
            flow.exits_onwards[block.index()] = exits.replace(Exits::ONWARD, flow.exits_onwards(block.next()));
        }
        flow.mark_what_can_run(input);
        flow
    }

    pub fn calls(&self) -> &CallGraph<'a> {
        &self.calls
    }

    /// How a block can end, with all that it holds and calls.
    pub fn exits(&self, block: Block<'a>) -> Exits {
        self.exits[block.index()]
    }

    /// How a stack can end, when run from its first block to the bottom of its mouth or script.
    pub fn stack_exits(&self, stack: Stack<'a>) -> Exits {
        self.exits_onwards(stack.first())
    }

    /// Whether the flag or a player can start something that leads to this block.
    pub fn can_run(&self, block: Block<'a>) -> bool {
        self.can_run[block.index()]
    }

    fn exits_onwards(&self, top: Option<Block<'a>>) -> Exits {
        top.map_or(Exits::ONWARD, |top| self.exits_onwards[top.index()])
    }

    /// Needs the exits of the blocks that it holds and calls. A recursive call is taken to return.
    fn work_out_exits(&self, block: Block<'a>) -> Exits {
        if let Some(callee) = block.callee() {
            return self.stack_exits(callee.blocks()).replace(Exits::STOP_SCRIPT, Exits::ONWARD);
        }
        let branches = block.branches().map(|branch| self.stack_exits(branch)).reduce(BitOr::bitor);
        let inside = branches.unwrap_or(Exits::ONWARD);
        match block.opcode() {
            _ if block.is_stop("all") => Exits::STOP_ALL,
            _ if block.is_stop("this script") => Exits::STOP_SCRIPT,
            opcode::DELETE_CLONE => Exits::DELETE_CLONE | Exits::ONWARD,
            opcode::FOREVER => inside.replace(Exits::ONWARD, Exits::FOREVER),
            opcode::IF_ELSE => inside,
            _ if block.always_enters_body() => inside,
            _ => inside | Exits::ONWARD,
        }
    }

    fn mark_what_can_run(&mut self, input: &'a Input) {
        let mut started = Vec::new();
        // Under its own signal, and under the one that may name anything.
        let mut waiting: HashMap<Signal<'a>, Vec<Script<'a>>> = HashMap::new();
        for script in input.scripts().filter(|script| script.has_event()) {
            match script.top().awaits() {
                Some(signal) => [signal, signal.any()].into_iter().for_each(|signal| {
                    waiting.entry(signal).or_default().push(script);
                }),
                None => started.push(script),
            }
        }
        while let Some(script) = started.pop() {
            if self.can_run(script.top()) {
                continue;
            }
            for block in script.walk() {
                let can_run = match block.previous() {
                    Some(previous) => self.can_run(previous) && self.exits(previous).may(Exits::ONWARD),
                    None => block.parent().is_none_or(|parent| self.can_run(parent)),
                };
                if can_run {
                    self.can_run[block.index()] = true;
                    started.extend(block.callee());
                    started.extend(block.sends().and_then(|signal| waiting.remove(&signal)).unwrap_or_default());
                }
            }
        }
    }
}
