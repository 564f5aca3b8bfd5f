//! What each instruction does. Native code has its own fast cases, and comes here for all the others.

use super::{Machine, Stop};
use crate::Cut;
use crate::budget::WORK;
use crate::bytecode::{Instruction, ListId, Logic, Pc, Slot};
use crate::ops::math::{Arithmetic, Function};
use crate::ops::{compare, list, text};
use crate::value::{Constant, Value};

/// The steps that any block without an instruction of its own costs at least.
const PRIMITIVE_STEPS: usize = 25;
/// The steps for each unit of the stage's work.
const STAGE_STEPS: usize = 4;

impl Machine<'_> {
    pub(crate) fn interpret(&mut self, mut pc: Pc) -> Stop {
        let instructions = &*self.program.code.instructions;
        loop {
            match self.step(&instructions[pc as usize], pc) {
                Ok(next) => pc = next,
                Err(stop) => {
                    self.stopped_at = pc;
                    return stop;
                }
            }
        }
    }

    /// Returns the next instruction's address.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "this is the body of the interpreter's loop")]
    pub(crate) fn step(&mut self, instruction: &Instruction, pc: Pc) -> Result<Pc, Stop> {
        match *instruction {
            Instruction::Move { to, from } => self.set(to, self.slot(from).clone()),
            Instruction::Add { to, a, b } => self.arithmetic(Arithmetic::Add, to, a, b)?,
            Instruction::Subtract { to, a, b } => self.arithmetic(Arithmetic::Subtract, to, a, b)?,
            Instruction::Multiply { to, a, b } => self.arithmetic(Arithmetic::Multiply, to, a, b)?,
            Instruction::Divide { to, a, b } => self.arithmetic(Arithmetic::Divide, to, a, b)?,
            Instruction::Modulo { to, a, b } => self.arithmetic(Arithmetic::Modulo, to, a, b)?,
            Instruction::Math { function, to, x } => self.math(function, to, x)?,
            Instruction::Logic { operator, to, a, b } => self.logic(operator, to, a, b)?,

            Instruction::Join { to, a, b } => self.join(to, a, b)?,
            Instruction::Letter { to, position, text } => self.letter(to, position, text)?,
            Instruction::Length { to, text } => self.length(to, text)?,
            Instruction::Contains { to, text, part } => self.contains(to, text, part)?,

            Instruction::Item { to, list, position } => {
                match self.lists[list as usize].get(list::quick_index(self.slot(position))) {
                    Some(item) => self.set(to, item.clone()),
                    None => self.item(to, list, position)?,
                }
            }
            Instruction::ListLength { to, list } => self.set(to, Value::count(self.lists[list as usize].len())),
            Instruction::ItemNumber { to, list, item } => self.item_number(to, list, item)?,
            Instruction::ListText { to, list } => self.list_text(to, list)?,
            Instruction::Push { list, item } => {
                let item = self.slot(item).clone();
                list::push(&mut self.lists[list as usize], item, &mut self.budget)?;
            }
            Instruction::Replace { list, position, item } => {
                let index = list::quick_index(self.slot(position));
                match self.lists[list as usize].get_mut(index) {
                    Some(place) => *place = self.slots[item as usize].clone(),
                    None => self.replace(list, position, item)?,
                }
            }
            Instruction::Insert { list, position, item } => self.insert(list, position, item)?,
            Instruction::Delete { list, position } => {
                let index = list::quick_index(self.slot(position));
                let items = &mut self.lists[list as usize];
                if items.len().checked_sub(1) == Some(index) {
                    items.pop();
                } else {
                    self.delete(list, position)?;
                }
            }
            Instruction::Clear { list } => list::clear(&mut self.lists[list as usize], &mut self.budget)?,
            Instruction::Peek { to, sprite, local } => {
                self.set(to, self.local(sprite as usize, local as usize).clone());
            }

            Instruction::Jump { target } => return Ok(target),
            Instruction::JumpIfLess { when, a, b, target } => return Ok(jump(self.less(a, b)? == when, target, pc)),
            Instruction::JumpIfEqual { when, a, b, target } => return Ok(jump(self.equal(a, b)? == when, target, pc)),
            Instruction::JumpIfTrue { when, value, target } => {
                return Ok(jump(self.slot(value).to_boolean() == when, target, pc));
            }
            Instruction::CountDown { counter, target } => {
                let left = self.slot(counter).plain();
                if left < 0.5 {
                    return Ok(target);
                }
                self.set(counter, Value::number(left - 1.0));
            }
            Instruction::Round { steps, target } => {
                return if self.budget.try_pay(WORK + u64::from(steps)) {
                    Ok(target)
                } else {
                    self.round(steps, target)
                };
            }
            Instruction::Retry { steps, target } => {
                self.budget.charge(steps as usize)?;
                return Err(Stop::Retry(target));
            }
            Instruction::Charge { steps } => self.budget.charge(steps as usize)?,
            Instruction::Call { site } => return self.call(site),
            Instruction::Return => return self.return_to_caller(),
            Instruction::Finish => return Err(Stop::Finish),
            Instruction::Edge { now, before } => return Err(self.edge(now, before, pc)),

            Instruction::Primitive { site } => self.primitive(site, pc)?,
            Instruction::Observe { probe } => self.observe(probe, pc)?,
        }
        Ok(pc + 1)
    }

    #[inline]
    pub(crate) fn slot(&self, slot: Slot) -> &Value {
        &self.slots[slot as usize]
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: Slot, value: Value) {
        drop(std::mem::replace(&mut self.slots[slot as usize], value));
    }

    #[inline(never)]
    fn round(&mut self, steps: u32, head: Pc) -> Result<Pc, Stop> {
        self.budget.charge(steps as usize)?;
        if self.budget.may_go_on() { Err(Stop::Switch(head)) } else { Err(Stop::Yield(head)) }
    }

    #[inline(never)]
    fn edge(&mut self, now: Slot, before: Slot, pc: Pc) -> Stop {
        let (is_true, was_true) = (self.slot(now).to_boolean(), self.slot(before).to_boolean());
        self.set(before, Value::boolean(is_true));
        if is_true && !was_true { Stop::Yield(pc + 1) } else { Stop::Finish }
    }

    #[inline(never)]
    pub(crate) fn primitive(&mut self, site: u32, pc: Pc) -> Result<(), Stop> {
        self.stopped_at = pc;
        let site = &self.program.code.primitives[site as usize];
        let arguments = site.operands.map(|slot| self.slot(slot).clone());
        self.budget.charge(PRIMITIVE_STEPS)?;
        for argument in &arguments {
            self.budget.analyze(argument)?;
        }
        let result = (site.primitive)(self, &arguments);
        self.pay_for_stage()?;
        let value = result?;
        assert!(site.reads_variables || !value.is_counted(), "native code would copy this text without counting");
        self.set(site.to, value);
        Ok(())
    }

    #[inline]
    pub(super) fn pay_for_stage(&mut self) -> Result<(), Cut> {
        self.budget.charge(STAGE_STEPS * self.stage.take_steps() as usize)?;
        let bytes = self.stage.held_bytes();
        if bytes != self.stage_bytes {
            self.budget.release(std::mem::replace(&mut self.stage_bytes, bytes) as usize);
            self.budget.hold(bytes as usize)?;
        }
        Ok(())
    }
}

/// Keeps a branch a branch: as a conditional move it would make the next instruction wait for the comparison.
#[inline]
fn jump(is_taken: bool, target: Pc, pc: Pc) -> Pc {
    if is_taken {
        std::hint::black_box(());
        target
    } else {
        pc + 1
    }
}

/// Numbers and conditions.
#[expect(clippy::inline_always, reason = "these are parts of the interpreter's loop")]
impl Machine<'_> {
    #[inline(always)]
    fn arithmetic(&mut self, operator: Arithmetic, to: Slot, a: Slot, b: Slot) -> Result<(), Cut> {
        let result = operator.apply(self.slot(a).known_number(), self.slot(b).known_number());
        if result.is_nan() {
            return self.arithmetic_with_casts(operator, to, a, b);
        }
        self.set(to, Value::number(result));
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn arithmetic_with_casts(&mut self, operator: Arithmetic, to: Slot, a: Slot, b: Slot) -> Result<(), Cut> {
        let result = operator.apply(self.number(a)?, self.number(b)?);
        self.set(to, Value::number(result));
        Ok(())
    }

    #[inline]
    fn number(&mut self, slot: Slot) -> Result<f64, Cut> {
        self.budget.number(&self.slots[slot as usize])
    }

    #[inline(never)]
    pub(crate) fn math(&mut self, function: Function, to: Slot, x: Slot) -> Result<(), Cut> {
        let result = function.apply(self.number(x)?);
        self.set(to, Value::number(result));
        Ok(())
    }

    #[inline(always)]
    fn less(&mut self, a: Slot, b: Slot) -> Result<bool, Cut> {
        let (a, b) = (&self.slots[a as usize], &self.slots[b as usize]);
        let (x, y) = (a.known_number(), b.known_number());
        if x.is_nan() || y.is_nan() { compare::less(a, b, &mut self.budget) } else { Ok(x < y) }
    }

    #[inline(always)]
    fn equal(&mut self, a: Slot, b: Slot) -> Result<bool, Cut> {
        let (a, b) = (&self.slots[a as usize], &self.slots[b as usize]);
        let (x, y) = (a.known_number(), b.known_number());
        if x.is_nan() || y.is_nan() { compare::equal(a, b, &mut self.budget) } else { Ok(x == y) }
    }

    #[inline(never)]
    fn logic(&mut self, operator: Logic, to: Slot, a: Slot, b: Slot) -> Result<(), Cut> {
        let result = match operator {
            Logic::Less => self.less(a, b)?,
            Logic::Equal => self.equal(a, b)?,
            Logic::And => self.slot(a).to_boolean() && self.slot(b).to_boolean(),
            Logic::Or => self.slot(a).to_boolean() || self.slot(b).to_boolean(),
            Logic::Nor => !(self.slot(a).to_boolean() || self.slot(b).to_boolean()),
        };
        self.set(to, Value::boolean(result));
        Ok(())
    }
}

/// Texts.
impl Machine<'_> {
    #[inline(never)]
    pub(crate) fn join(&mut self, to: Slot, a: Slot, b: Slot) -> Result<(), Cut> {
        let mut target = std::mem::take(&mut self.slots[to as usize]);
        let (left, right) = (&self.slots[a as usize], &self.slots[b as usize]);
        let result = match (a == to, b == to) {
            (true, false) => text::append(&mut target, right, &mut self.budget),
            (false, true) => text::prepend(&mut target, left, &mut self.budget),
            (false, false) => text::join(&mut target, left, right, &mut self.budget),
            (true, true) => {
                let copy = target.clone();
                text::append(&mut target, &copy, &mut self.budget)
            }
        };
        self.slots[to as usize] = target;
        result
    }

    #[inline(never)]
    fn letter(&mut self, to: Slot, position: Slot, text: Slot) -> Result<(), Cut> {
        let letter = text::letter(&self.slots[position as usize], &self.slots[text as usize], &mut self.budget)?;
        self.set(to, letter.into());
        Ok(())
    }

    #[inline(never)]
    fn length(&mut self, to: Slot, text: Slot) -> Result<(), Cut> {
        let length = text::length(&self.slots[text as usize], &mut self.budget)?;
        self.set(to, Value::count(length));
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn contains(&mut self, to: Slot, text: Slot, part: Slot) -> Result<(), Cut> {
        let found = text::contains(&self.slots[text as usize], &self.slots[part as usize], &mut self.budget)?;
        self.set(to, Value::boolean(found));
        Ok(())
    }
}

/// Lists, past their quick cases.
impl Machine<'_> {
    /// `extra` is how many positions past the last item are allowed.
    fn index(&mut self, list: ListId, position: Slot, extra: usize) -> Result<Option<usize>, Cut> {
        let length = self.lists[list as usize].len() + extra;
        list::index(&self.slots[position as usize], length, &mut self.world.chance, &mut self.budget)
    }

    #[inline(never)]
    fn item(&mut self, to: Slot, list: ListId, position: Slot) -> Result<(), Cut> {
        let index = self.index(list, position, 0)?;
        self.set(to, index.map_or(Constant::empty().into(), |index| self.lists[list as usize][index].clone()));
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn item_number(&mut self, to: Slot, list: ListId, item: Slot) -> Result<(), Cut> {
        let index = list::find(&self.lists[list as usize], &self.slots[item as usize], &mut self.budget)?;
        self.set(to, Value::count(index.map_or(0, |index| index + 1)));
        Ok(())
    }

    #[inline(never)]
    fn list_text(&mut self, to: Slot, list: ListId) -> Result<(), Cut> {
        let text = list::to_text(&self.lists[list as usize], &mut self.budget)?;
        self.set(to, text);
        Ok(())
    }

    #[inline(never)]
    fn replace(&mut self, list: ListId, position: Slot, item: Slot) -> Result<(), Cut> {
        if let Some(index) = self.index(list, position, 0)? {
            self.lists[list as usize][index] = self.slot(item).clone();
        }
        Ok(())
    }

    #[inline(never)]
    fn insert(&mut self, list: ListId, position: Slot, item: Slot) -> Result<(), Cut> {
        let Some(index) = self.index(list, position, 1)? else { return Ok(()) };
        let item = self.slot(item).clone();
        list::insert(&mut self.lists[list as usize], index, item, &mut self.budget)
    }

    #[inline(never)]
    fn delete(&mut self, list: ListId, position: Slot) -> Result<(), Cut> {
        if self.slot(position).spells("all") {
            return list::clear(&mut self.lists[list as usize], &mut self.budget);
        }
        let Some(index) = self.index(list, position, 0)? else { return Ok(()) };
        list::remove(&mut self.lists[list as usize], index, &mut self.budget)
    }
}
