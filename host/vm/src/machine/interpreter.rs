//! The interpreter's loop. Like native code, it does the common cases itself and leaves the rest to [`Machine::step`].
#![expect(clippy::inline_always, reason = "these are all parts of one loop")]

use std::cmp::Ordering;
use std::hint::cold_path;

use super::{Machine, Stop};
use crate::budget::Budget;
use crate::bytecode::{Instruction, Pc, Slot};
use crate::ops::list::{MAX_ITEMS, quick_index};
use crate::ops::math::{Arithmetic, Function};
use crate::value::{Constant, List, Value};

impl Machine<'_> {
    /// Runs the thread until it stops, or reaches a good place for native code to take over.
    pub(crate) fn interpret(&mut self, mut pc: Pc) -> Stop {
        let instructions = &*self.program.code.instructions;
        loop {
            let mut quick = Quick { slots: &mut self.slots, lists: &mut self.lists, budget: &mut self.budget };
            pc = quick.run(instructions, pc as usize) as Pc;
            let next = match instructions[pc as usize] {
                Instruction::Call { site } => self.call(site),
                Instruction::Return => self.return_to_caller(),
                Instruction::Join { to, a, b } => self.join(to, a, b).map(|()| pc + 1).map_err(Stop::Cut),
                Instruction::Contains { to, text, part } => {
                    self.contains(to, text, part).map(|()| pc + 1).map_err(Stop::Cut)
                }
                _ => self.step(pc),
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
}

/// The parts of the machine that the common cases need, apart so that they stay in registers.
/// Each case returns `None` only before it has changed anything.
struct Quick<'m, 'h> {
    slots: &'m mut [Value],
    lists: &'m mut [List],
    budget: &'m mut Budget<'h>,
}

impl Quick<'_, '_> {
    /// Returns the address of the first instruction that isn't a common case.
    #[inline(always)]
    fn run(&mut self, instructions: &[Instruction], mut pc: usize) -> usize {
        while let Some(next) = self.step(instructions, pc) {
            pc = next;
        }
        pc
    }

    #[inline(always)]
    fn step(&mut self, instructions: &[Instruction], pc: usize) -> Option<usize> {
        match *instructions.get(pc)? {
            Instruction::Move { to, from } => self.set(to, self.slot(from)?.clone())?,
            Instruction::Add { to, a, b } => self.arithmetic(Arithmetic::Add, to, a, b)?,
            Instruction::Subtract { to, a, b } => self.arithmetic(Arithmetic::Subtract, to, a, b)?,
            Instruction::Multiply { to, a, b } => self.arithmetic(Arithmetic::Multiply, to, a, b)?,
            Instruction::Divide { to, a, b } => self.arithmetic(Arithmetic::Divide, to, a, b)?,
            Instruction::Modulo { to, a, b } => {
                self.set_number(to, crate::ops::math::whole_modulo(self.number(a)?, self.number(b)?)?)?;
            }
            Instruction::Math { function, to, x } => {
                self.set_number(to, Function::quickly(function, self.number(x)?)?)?
            }

            Instruction::Letter { to, position, text } => {
                let unit = *self.slot(text)?.letters()?.get(quick_index(self.slot(position)?))?;
                self.set(to, Constant::letter(unit).into())?;
            }
            Instruction::Length { to, text } => self.set(to, Value::count(self.slot(text)?.letters()?.len()))?,
            Instruction::Item { to, list, position } => {
                self.set(to, self.lists.get(list as usize)?.get(quick_index(self.slot(position)?))?.clone())?;
            }
            Instruction::ListLength { to, list } => self.set(to, Value::count(self.lists.get(list as usize)?.len()))?,
            Instruction::Push { list, item } => {
                let list =
                    self.lists.get_mut(list as usize).filter(|list| list.has_room(1) && list.len() < MAX_ITEMS)?;
                list.push(self.slots.get(item as usize)?.clone());
            }
            Instruction::Replace { list, position, item } => {
                let index = quick_index(self.slot(position)?);
                let place = self.lists.get_mut(list as usize)?.get_mut(index)?;
                drop(std::mem::replace(place, self.slots.get(item as usize)?.clone()));
            }
            Instruction::Delete { list, position } => {
                let index = quick_index(self.slot(position)?);
                self.lists.get_mut(list as usize).filter(|list| list.len().wrapping_sub(1) == index)?.pop()?;
            }

            Instruction::Jump { target } => return Some(target as usize),
            Instruction::JumpIfLess { when, a, b, target } => {
                let (x, y) = (self.number(a)?, self.number(b)?);
                if x < y {
                    return Some(jump(when, target, pc));
                }
                return (x >= y).then(|| jump(!when, target, pc));
            }
            Instruction::JumpIfEqual { when, a, b, target } => {
                let (a, b) = (self.slot(a)?, self.slot(b)?);
                return match a.known_number().partial_cmp(&b.known_number()) {
                    Some(Ordering::Equal) => Some(jump(when, target, pc)),
                    Some(_) => Some(jump(!when, target, pc)),
                    None => {
                        let (key_a, key_b) = (a.known_key(), b.known_key());
                        (key_a.is_exact() && key_b.is_exact()).then(|| jump((key_a == key_b) == when, target, pc))
                    }
                };
            }
            Instruction::JumpIfTrue { when, value, target } => {
                let value = self.slot(value).filter(|value| value.is_boolean())?;
                return Some(jump(value.is(Constant::boolean(when)), target, pc));
            }
            Instruction::CountDown { counter, target } => return self.count_down(counter, target, pc),
            Instruction::Round { steps, target } => {
                self.budget.try_pay(self.budget.yield_work() + u64::from(steps)).then_some(())?;
                if let Some(&Instruction::CountDown { counter, target: exit }) = instructions.get(target as usize) {
                    return self.count_down(counter, exit, target as usize).or(Some(target as usize));
                }
                return Some(target as usize);
            }
            Instruction::Charge { steps } => self.budget.try_pay(steps.into()).then_some(())?,
            _ => return None,
        }
        Some(pc + 1)
    }

    #[inline(always)]
    fn slot(&self, slot: Slot) -> Option<&Value> {
        self.slots.get(slot as usize)
    }

    #[inline(always)]
    fn number(&self, slot: Slot) -> Option<f64> {
        self.slot(slot).map(Value::known_number)
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, value: Value) -> Option<()> {
        drop(std::mem::replace(self.slots.get_mut(slot as usize)?, value));
        Some(())
    }

    #[inline(always)]
    fn set_number(&mut self, slot: Slot, number: f64) -> Option<()> {
        let place = self.slots.get_mut(slot as usize)?;
        if number.is_nan() || place.is_counted() {
            cold_path();
            return None;
        }
        *place = Value::number(number);
        Some(())
    }

    #[inline(always)]
    fn arithmetic(&mut self, operator: Arithmetic, to: Slot, a: Slot, b: Slot) -> Option<()> {
        let (a, b) = (self.slot(a)?, self.slot(b)?);
        let result = operator.apply(a.plain(), b.plain());
        if result.is_nan() {
            cold_path();
            return self.set_number(to, operator.apply(a.known_number(), b.known_number()));
        }
        self.set_number(to, result)
    }

    #[inline(always)]
    fn count_down(&mut self, counter: Slot, exit: Pc, pc: usize) -> Option<usize> {
        let left = self.slot(counter)?.plain();
        if left >= 1.0 { self.set_number(counter, left - 1.0).map(|()| pc + 1) } else { Some(exit as usize) }
    }
}

/// Keeps a branch a branch: as a conditional move it would make the next instruction wait for the comparison.
#[inline(always)]
fn jump(is_taken: bool, target: Pc, pc: usize) -> usize {
    if is_taken {
        std::hint::black_box(());
        target as usize
    } else {
        pc + 1
    }
}
