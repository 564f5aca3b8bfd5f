//! What each instruction has met so far.
//!
//! A profile only decides how quick native code is. That code checks all that it assumes, and whatever fails such a
//! check should show here, so that the next version allows for it.
#![deny(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use super::add;
use super::kinds::Kinds;
use crate::Program;
use crate::bytecode::{Instruction, ListId, Pc, Recursion, Slot};
use crate::machine::{Machine, Stop};
use crate::ops::list::quick_index;
use crate::value::{Constant, Value};

/// With this many values on the thread's stack, calls may outgrow the host's stack and return through the dispatcher.
const DEEP_STACK: usize = 1_000;

/// Something that an instruction has done.
#[derive(Clone, Copy)]
pub(super) enum Event {
    Jumped,
    WentOn,
    /// It overwrote a counted text.
    Released,
    /// It asked for an item that isn't there.
    MissedItem,
    /// It cost extra steps, waited, or did something else that only the interpreter does.
    Unusual,
}

/// The kinds of an instruction's two operands and its result, and then its events.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Seen(u64);

impl Seen {
    pub(super) const EVERYTHING: Self = Self(u64::MAX);

    /// A call's first operand stands for all its arguments.
    pub(super) fn operand(self, index: usize) -> Kinds {
        Kinds((self.0 >> (index as u32 * Kinds::BITS)) as u16 & Kinds::ALL.0)
    }

    pub(super) fn result(self) -> Kinds {
        self.operand(2)
    }

    pub(super) fn has(self, event: Event) -> bool {
        self.0 & Self::default().with(event, true).0 != 0
    }

    #[inline]
    fn with_kinds(self, index: u32, kinds: Kinds) -> Self {
        Self(self.0 | u64::from(kinds.0) << (index * Kinds::BITS))
    }

    #[inline]
    fn with(self, event: Event, has_happened: bool) -> Self {
        Self(self.0 | u64::from(has_happened) << (3 * Kinds::BITS + event as u32))
    }
}

/// By instruction.
pub(super) struct Profile(Box<[Record]>);

#[derive(Default)]
struct Record {
    seen: AtomicU64,
    runs: AtomicU32,
    /// Whether native code can start here.
    is_entry: AtomicBool,
}

impl Profile {
    pub(super) fn new(instructions: usize) -> Self {
        Self((0..instructions).map(|_| Record::default()).collect())
    }

    pub(super) fn seen(&self, pc: Pc) -> Seen {
        Seen(self.0[pc as usize].seen.load(Relaxed))
    }

    pub(super) fn runs(&self, pc: Pc) -> u32 {
        self.0[pc as usize].runs.load(Relaxed)
    }

    #[inline]
    pub(super) fn is_entry(&self, pc: Pc) -> bool {
        self.0[pc as usize].is_entry.load(Relaxed)
    }

    pub(super) fn mark_entry(&self, pc: Pc) {
        self.0[pc as usize].is_entry.store(true, Relaxed);
    }
}

impl Program {
    #[inline]
    pub(super) fn note_run(&self, profile: &Profile, pc: Pc, seen: Seen) {
        let (record, routine) = (&profile.0[pc as usize], self.code.routine_at(pc));
        let (known, runs) = (record.seen.load(Relaxed), record.runs.load(Relaxed));
        if known | seen.0 != known || runs == 0 {
            let state = &self.native.routines[routine];
            record.seen.fetch_or(seen.0, Relaxed);
            add(&state.changes, 1);
            add(&state.size, u64::from(runs == 0));
            state.is_warm.store(true, Relaxed);
        }
        record.runs.store(runs.saturating_add(1), Relaxed);
        self.compile_if_hot(routine);
    }

    /// Native code was entered there and did nothing. That is a surprise unless only the interpreter could go on.
    pub(super) fn note_refusal(&self, profile: &Profile, pc: Pc) {
        use Instruction as I;
        let instruction = self.code.instructions[pc as usize];
        let may_stop = matches!(instruction, I::Round { .. } | I::Retry { .. } | I::Finish | I::Edge { .. });
        if !(may_stop || profile.seen(pc).has(Event::Unusual)) {
            add(&self.native.routines[self.code.routine_at(pc)].refusals, 1);
        }
    }
}

impl Machine<'_> {
    /// [`Self::step_in_statement`], with a note of what the instruction met.
    #[inline]
    pub(super) fn step_with_profile(&mut self, profile: &Profile, pc: Pc) -> Result<Pc, Stop> {
        use Instruction as I;
        let program = self.program;
        let (instruction, to) = (program.code.instructions[pc as usize], program.code.written(pc));
        if self.stack.len() > DEEP_STACK
            && pc > 0
            && matches!(program.code.instructions[pc as usize - 1], I::Call { .. })
        {
            // Native code can be entered after an unusual call.
            program.note_run(profile, pc - 1, Seen::default().with(Event::Unusual, true));
        }
        let (before, steps) = (self.seen_before(instruction, to), self.budget.steps());
        let next = self.step_in_statement(pc);

        let is_unusual = match instruction {
            I::Call { .. } | I::Round { .. } | I::Retry { .. } | I::Charge { .. } => false,
            I::Primitive { .. } => next.is_err(),
            I::Add { to, .. }
            | I::Subtract { to, .. }
            | I::Multiply { to, .. }
            | I::Divide { to, .. }
            | I::Modulo { to, .. }
            | I::Math { to, .. }
                if self.slot(to).is(Constant::nan()) =>
            {
                true
            }
            _ => self.budget.steps() != steps,
        };
        let seen = (before.with_kinds(2, to.map_or(Kinds::default(), |to| Kinds::of(self.slot(to)))))
            .with(if next == Ok(pc + 1) { Event::WentOn } else { Event::Jumped }, instruction.target().is_some())
            .with(Event::Unusual, is_unusual);

        program.note_run(profile, pc, seen);
        next
    }

    #[inline]
    fn seen_before(&self, instruction: Instruction, to: Option<Slot>) -> Seen {
        let kinds = |slot: Option<Slot>| slot.map_or(Kinds::default(), |slot| Kinds::of(self.slot(slot)));
        let [a, b] = instruction.operands();
        let seen = (Seen::default().with_kinds(0, kinds(a)).with_kinds(1, kinds(b)))
            .with(Event::Released, to.is_some_and(|to| self.slot(to).is_counted()));
        let item = |list: ListId, position: Slot| self.lists[list as usize].get(quick_index(self.slot(position)));
        match instruction {
            Instruction::Item { list, position, .. } => seen.with(Event::MissedItem, item(list, position).is_none()),
            Instruction::Replace { list, position, .. } | Instruction::Lend { list, position } => {
                let old = item(list, position);
                seen.with(Event::Unusual, old.is_none()).with(Event::Released, old.is_some_and(Value::is_counted))
            }
            Instruction::Delete { list, position } => {
                let last = self.lists[list as usize].len().checked_sub(1);
                seen.with(Event::Unusual, last != Some(quick_index(self.slot(position))))
            }
            Instruction::Call { site } => {
                let site = &self.program.code.calls[site as usize];
                let needs_warp =
                    self.program.code.routines[site.callee as usize].warp || site.recursion == Recursion::Maybe;
                let seen =
                    site.arguments.iter().fold(seen, |seen, argument| seen.with_kinds(0, kinds(Some(*argument))));
                seen.with(Event::Unusual, needs_warp && !self.budget.in_warp())
            }
            _ => seen,
        }
    }
}
