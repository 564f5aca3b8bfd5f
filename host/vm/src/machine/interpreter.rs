//! The interpreter's loop. Like native code, it does the common cases itself and leaves the rest to [`Machine::step`].
#![expect(clippy::inline_always, reason = "these are all parts of one loop")]

use std::hint::cold_path;
use std::slice::Iter;

use super::slots::PADDED_SLOTS;
use super::{Machine, Stop};
use crate::budget::Budget;
use crate::bytecode::{Code, Instruction, Pc, Slot, SlotKind};
use crate::ops::list::{MAX_ITEMS, quick_index};
use crate::ops::math::{Arithmetic, whole_modulo};
use crate::ops::text::{JOIN_STEPS, SHORT_TEXT, contains_letter};
use crate::value::text::Side;
use crate::value::{Constant, List, Value};

/// Filling the unused slots takes time, which only a run of this many steps earns back.
const STEPS_BEFORE_PADDING: u64 = 4_000_000;

impl Machine<'_> {
    /// Runs the thread until it stops, or reaches a good place for native code to take over.
    pub(crate) fn interpret(&mut self, mut pc: Pc) -> Stop {
        if self.slots.len() < PADDED_SLOTS && self.budget.steps() > STEPS_BEFORE_PADDING {
            self.slots.pad();
        }
        loop {
            pc = self.run_common_cases(pc);
            let next = match self.program.code.instructions[pc as usize] {
                Instruction::Call { site } if !self.holds_results => self.call(site),
                Instruction::Return if !self.holds_results => self.return_to_caller(),
                _ => self.step_in_statement(pc),
            };
            match next {
                Ok(next) => pc = next,
                Err(stop) => {
                    self.stopped_at = pc;
                    return stop;
                }
            }
        }
    }

    /// Returns the address of the first instruction that isn't a common case.
    #[inline(always)]
    pub(crate) fn run_common_cases(&mut self, pc: Pc) -> Pc {
        let Code { instructions: code, slot_kinds: kinds, .. } = &self.program.code;
        let (rest, lists, budget) = (code[pc as usize..].iter(), &mut *self.lists, &mut self.budget);
        if self.holds_results {
            pc
        } else if self.slots.len() == PADDED_SLOTS {
            FastPath::<true> { code, kinds, rest, slots: &mut self.slots[..PADDED_SLOTS], lists, budget }.run()
        } else {
            FastPath::<false> { code, kinds, rest, slots: &mut self.slots, lists, budget }.run()
        }
    }
}

/// The parts of the machine that the common cases need. They are borrowed separately so that they stay in registers.
/// Each case returns `None` only before it has changed anything.
struct FastPath<'m, 'h, const PADDED: bool> {
    code: &'m [Instruction],
    kinds: &'m [SlotKind],
    rest: Iter<'m, Instruction>,
    slots: &'m mut [Value],
    lists: &'m mut [List],
    budget: &'m mut Budget<'h>,
}

impl<const PADDED: bool> FastPath<'_, '_, PADDED> {
    /// Returns the address of the first instruction that isn't a common case.
    #[inline(always)]
    fn run(mut self) -> Pc {
        // Two copies of the dispatch give the processor more to predict it from.
        while self.step().is_some() && self.step().is_some() {}
        (self.code.len() - self.rest.len() - 1) as Pc
    }

    #[inline(always)]
    fn step(&mut self) -> Option<()> {
        match *self.rest.next()? {
            Instruction::Move { to, from } => self.copy(to, self.slot(from).clone()),
            Instruction::Add { to, a, b } => {
                self.arithmetic(Arithmetic::Add, to, a, b)?;
                // Most loops end by changing a counter.
                let Some(&Instruction::Round { steps, target }) = self.rest.as_slice().first() else { return Some(()) };
                self.rest.next();
                self.round(steps, target)
            }
            Instruction::Subtract { to, a, b } => self.arithmetic(Arithmetic::Subtract, to, a, b),
            Instruction::Multiply { to, a, b } => self.arithmetic(Arithmetic::Multiply, to, a, b),
            Instruction::Divide { to, a, b } => self.arithmetic(Arithmetic::Divide, to, a, b),
            Instruction::Modulo { to, a, b } => self.set_number(to, whole_modulo(self.number(a), self.number(b))?),
            Instruction::Math { function, to, x } => self.set_number(to, function.quickly(self.number(x))?),

            Instruction::Letter { to, position, text } => {
                let index = quick_index(self.slot(position));
                let unit = match self.slot(text).letters() {
                    Some(units) => *units.get(index)?,
                    None => digit_of(self.slots[Self::index(text)].plain(), index, self.budget)?,
                };
                self.set(to, Constant::letter(unit).into())
            }
            Instruction::Length { to, text } => {
                let length = match self.slot(text).letters() {
                    Some(units) => units.len(),
                    None => digits_in(self.slots[Self::index(text)].plain(), 0, self.budget)?,
                };
                self.set(to, Value::count(length))
            }
            Instruction::Contains { to, text, part } => {
                let text = self.slot(text).letters().filter(|units| units.len() <= SHORT_TEXT)?;
                self.set(to, Value::boolean(contains_letter(text, self.slot(part).letters()?)?))
            }
            Instruction::Join { to, a, b } if (to == a) != (to == b) => self.add_letter(to, a, b),
            Instruction::Item { to, list, position } => {
                self.copy(to, self.lists.get(list as usize)?.get(quick_index(self.slot(position)))?.clone())
            }
            Instruction::ListLength { to, list } => self.set(to, Value::count(self.lists.get(list as usize)?.len())),
            Instruction::Push { list, item } => {
                let list =
                    self.lists.get_mut(list as usize).filter(|list| list.has_room(1) && list.len() < MAX_ITEMS)?;
                list.push(self.slots[Self::index(item)].clone());
                Some(())
            }
            Instruction::Replace { list, position, item } => {
                let index = quick_index(self.slot(position));
                let place = self.lists.get_mut(list as usize)?.get_mut(index)?;
                drop(std::mem::replace(place, self.slots[Self::index(item)].clone()));
                Some(())
            }
            Instruction::Delete { list, position } => {
                let index = quick_index(self.slot(position));
                self.lists.get_mut(list as usize).filter(|list| list.len().wrapping_sub(1) == index)?.pop().map(drop)
            }

            Instruction::Jump { target } => self.jump_if(true, target),
            Instruction::JumpIfLess { when, a, b, target } => self.jump_if_less(when, a, b, target),
            Instruction::JumpIfEqual { when, a, b, target } => self.jump_if_equal(when, a, b, target),
            Instruction::JumpIfTrue { when, value, target } => {
                let value = Some(self.slot(value)).filter(|value| value.is_boolean())?;
                self.jump_if(value.is(Constant::boolean(when)), target)
            }
            Instruction::CountDown { counter, target } => self.count_down(counter, target),
            Instruction::Round { steps, target } => self.round(steps, target),
            Instruction::Charge { steps } => self.budget.try_pay(steps.into()).then_some(()),
            _ => None,
        }
    }

    #[inline(always)]
    fn index(slot: Slot) -> usize {
        if PADDED { (slot as u16).into() } else { slot as usize }
    }

    #[inline(always)]
    fn slot(&self, slot: Slot) -> &Value {
        &self.slots[Self::index(slot)]
    }

    #[inline(always)]
    fn number(&self, slot: Slot) -> f64 {
        self.slot(slot).known_number()
    }

    #[inline(always)]
    #[expect(clippy::unnecessary_wraps, reason = "it is the result of an arm of `step`")]
    fn set(&mut self, slot: Slot, value: Value) -> Option<()> {
        drop(std::mem::replace(&mut self.slots[Self::index(slot)], value));
        Some(())
    }

    /// A result that owns a text has to let go of it again, which is not a common case.
    #[inline(always)]
    fn copy(&mut self, to: Slot, value: Value) -> Option<()> {
        if value.is_counted() && self.kinds[to as usize] == SlotKind::Result { None } else { self.set(to, value) }
    }

    #[inline(always)]
    fn set_number(&mut self, slot: Slot, number: f64) -> Option<()> {
        if number.is_nan() || self.slot(slot).is_counted() {
            cold_path();
            return None;
        }
        self.set(slot, Value::number(number))
    }

    #[inline(always)]
    fn arithmetic(&mut self, operator: Arithmetic, to: Slot, a: Slot, b: Slot) -> Option<()> {
        let result = operator.apply(self.slot(a).plain(), self.slot(b).plain());
        if result.is_nan() {
            cold_path();
            return self.set_number(to, operator.apply(self.slot(a).known_cast(), self.slot(b).known_cast()));
        }
        self.set_number(to, result)
    }

    #[inline(always)]
    fn add_letter(&mut self, to: Slot, a: Slot, b: Slot) -> Option<()> {
        let added = self.slot(if to == a { b } else { a });
        let (unit, steps) = match added.letters() {
            Some(&[unit]) => (unit, JOIN_STEPS),
            None if (0..10).contains(&added.whole_part()) && added.whole_part() as f64 == added.plain() => {
                (u16::from(b'0') + added.whole_part() as u16, JOIN_STEPS + Budget::steps_to_print(1))
            }
            _ => return None,
        };
        let (text, side) = (&mut self.slots[Self::index(to)], if to == a { Side::Back } else { Side::Front });

        (text.is_sole_owner() && text.room_at(side) > 0 && self.budget.try_pay(steps as u64)).then_some(())?;
        text.try_extend(1, side, &[unit]).then_some(())
    }

    #[inline(always)]
    fn jump_if_less(&mut self, when: bool, a: Slot, b: Slot, target: Pc) -> Option<()> {
        let (x, y) = (self.number(a), self.number(b));
        if x < y {
            return self.jump_if(when, target);
        }
        (x >= y).then_some(())?;
        self.jump_if(!when, target)
    }

    #[inline(always)]
    fn jump_if_equal(&mut self, when: bool, a: Slot, b: Slot, target: Pc) -> Option<()> {
        let (x, y) = (self.number(a), self.number(b));
        if x.is_nan() || y.is_nan() {
            let (key_a, key_b) = (self.slot(a).known_key(), self.slot(b).known_key());
            (key_a.is_exact() && key_b.is_exact()).then_some(())?;
            return self.jump_if((key_a == key_b) == when, target);
        }
        if x == y { self.jump_if(when, target) } else { self.jump_if(!when, target) }
    }

    #[inline(always)]
    fn round(&mut self, steps: u32, head: Pc) -> Option<()> {
        self.budget.try_pay(self.budget.yield_work() + u64::from(steps)).then_some(())?;
        self.jump_if(true, head);
        let Some(&Instruction::CountDown { counter, target }) = self.rest.as_slice().first() else { return Some(()) };
        self.rest.next();
        self.count_down(counter, target)
    }

    #[inline(always)]
    fn count_down(&mut self, counter: Slot, exit: Pc) -> Option<()> {
        let left = self.slot(counter).plain();
        if left >= 1.0 { self.set(counter, Value::number(left - 1.0)) } else { self.jump_if(true, exit) }
    }

    #[inline(always)]
    #[expect(clippy::unnecessary_wraps, reason = "it is the result of an arm of `step`")]
    fn jump_if(&mut self, is_taken: bool, target: Pc) -> Option<()> {
        if is_taken {
            self.rest = self.code[target as usize..].iter();
        }
        Some(())
    }
}

/// Counts the digits of a small whole number, and pays for printing them. `None` unless there are more than `least`.
#[inline(never)]
fn digits_in(number: f64, least: usize, budget: &mut Budget<'_>) -> Option<usize> {
    let whole = number as u32;
    let digits = (whole | 1).ilog10() as usize + 1;
    (f64::from(whole) == number && least < digits && budget.try_pay(Budget::steps_to_print(digits) as u64))
        .then_some(digits)
}

#[inline(never)]
fn digit_of(number: f64, index: usize, budget: &mut Budget<'_>) -> Option<u16> {
    let later_digits = digits_in(number, index, budget)? - index - 1;
    Some(u16::from(b'0') + (number as u32 / 10_u32.pow(later_digits as u32) % 10) as u16)
}
