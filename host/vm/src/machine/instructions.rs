//! What each instruction does, in every case. Both engines come here for all but the common ones.

use super::{Machine, Stop};
use crate::Cut;
use crate::bytecode::{Instruction, ListId, Logic, Pc, PrimitiveSite, Slot};
use crate::ops::math::{Arithmetic, Function, LARGE_OPERAND_STEPS, modulo_steps};
use crate::ops::{compare, list, text};
use crate::value::text::Side;
use crate::value::{Constant, Value};

/// The steps that any block without an instruction of its own costs at least.
const PRIMITIVE_STEPS: usize = 40;
/// The steps for each unit of the stage's work.
pub(super) const STAGE_STEPS: usize = 4;

impl Machine<'_> {
    /// Returns the next instruction's address.
    pub(crate) fn step(&mut self, pc: Pc) -> Result<Pc, Stop> {
        let jump = |is_taken, target| Ok(if is_taken { target } else { pc + 1 });
        match self.program.code.instructions[pc as usize] {
            Instruction::Move { to, from } => self.set(to, self.slot(from).clone()),
            Instruction::Add { to, a, b } => self.arithmetic(Arithmetic::Add, to, a, b)?,
            Instruction::Subtract { to, a, b } => self.arithmetic(Arithmetic::Subtract, to, a, b)?,
            Instruction::Multiply { to, a, b } => self.arithmetic(Arithmetic::Multiply, to, a, b)?,
            Instruction::Divide { to, a, b } => self.arithmetic(Arithmetic::Divide, to, a, b)?,
            Instruction::Modulo { to, a, b } => self.arithmetic(Arithmetic::Modulo, to, a, b)?,
            Instruction::Math { function, to, x } => self.math(function, to, x)?,
            Instruction::Random { to, a, b } => self.pick_random(pc, to, a, b)?,
            Instruction::Logic { operator, to, a, b } => self.logic(operator, to, a, b)?,

            Instruction::Join { to, a, b } => self.join(pc, to, a, b)?,
            Instruction::Letter { to, position, text } => self.letter(to, position, text)?,
            Instruction::Length { to, text } => self.length(to, text)?,
            Instruction::Contains { to, text, part } => self.contains(to, text, part)?,

            Instruction::Item { to, list, position } => self.item(to, list, position)?,
            Instruction::ListLength { to, list } => self.set(to, Value::count(self.lists[list as usize].len())),
            Instruction::ItemNumber { to, list, item } => self.item_number(to, list, item)?,
            Instruction::ListText { to, list } => self.list_text(to, list)?,
            Instruction::Push { list, item } => {
                let item = self.slot(item).clone();
                list::push(&mut self.lists[list as usize], item, &mut self.budget)?;
            }
            Instruction::Replace { list, position, item } => self.replace(list, position, item)?,
            Instruction::Lend { list, position } => {
                let index = list::quick_index(self.slot(position));
                self.lists[list as usize].get_mut(index).map(std::mem::take);
            }
            Instruction::Insert { list, position, item } => self.insert(list, position, item)?,
            Instruction::Delete { list, position } => self.delete(list, position)?,
            Instruction::Clear { list } => list::clear(&mut self.lists[list as usize], &mut self.budget)?,
            Instruction::Peek { to, sprite, local } => {
                self.set(to, self.local(sprite as usize, local as usize).clone());
            }

            Instruction::Jump { target } => return Ok(target),
            Instruction::JumpIfLess { when, a, b, target } => return jump(self.less(a, b)? == when, target),
            Instruction::JumpIfEqual { when, a, b, target } => return jump(self.equal(a, b)? == when, target),
            Instruction::JumpIfTrue { when, value, target } => {
                return jump(self.slot(value).to_boolean() == when, target);
            }
            Instruction::CountDown { counter, target } => {
                let left = self.slot(counter).plain();
                if left < 1.0 {
                    return Ok(target);
                }
                self.set(counter, Value::number(left - 1.0));
            }
            Instruction::Round { steps, target } => {
                self.budget.charge(steps as usize)?;
                return Err(if self.budget.may_go_on() { Stop::Switch(target) } else { Stop::Yield(target) });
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

    /// [`Self::step`], and the end of the statement if it is the last instruction of one.
    #[inline]
    pub(crate) fn step_in_statement(&mut self, pc: Pc) -> Result<Pc, Stop> {
        let (code, next) = (&self.program.code, self.step(pc));
        self.holds_results |= code.written(pc).is_some_and(|to| self.slot(to).is_counted() && code.is_result(to));
        if self.holds_results && (code.places[pc as usize].ends_statement || next.is_err()) {
            self.release_results(pc);
        }
        next
    }

    /// Lets go of the texts that the statement has made up to this instruction.
    pub(crate) fn release_results(&mut self, last: Pc) {
        let code = &self.program.code;
        let earlier = (0..last).rev().take_while(|pc| !code.places[*pc as usize].ends_statement);
        for to in earlier.chain([last]).filter_map(|pc| code.written(pc)).filter(|to| code.is_result(*to)) {
            self.set(to, Value::ZERO);
        }
        self.holds_results = false;
    }

    #[inline]
    pub(crate) fn slot(&self, slot: Slot) -> &Value {
        &self.slots[slot as usize]
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: Slot, value: Value) {
        drop(std::mem::replace(&mut self.slots[slot as usize], value));
    }

    fn edge(&mut self, now: Slot, before: Slot, pc: Pc) -> Stop {
        let (is_true, was_true) = (self.slot(now).to_boolean(), self.slot(before).to_boolean());
        self.set(before, Value::boolean(is_true));
        if is_true && !was_true { Stop::Yield(pc + 1) } else { Stop::Finish }
    }

    #[inline(never)]
    pub(crate) fn primitive(&mut self, site: u32, pc: Pc) -> Result<(), Stop> {
        self.stopped_at = pc;
        let site = &self.program.code.primitives[site as usize];
        let arguments = self.arguments_of(site);
        if site.is_quick {
            return (site.primitive)(self, &arguments).map(|value| self.set(site.to, value));
        }
        self.budget.charge(PRIMITIVE_STEPS)?;
        for argument in &arguments {
            self.budget.analyze(argument)?;
        }
        let result = (site.primitive)(self, &arguments);
        self.pay_for_stage()?;
        let value = result?;
        assert!(site.passes_on_text || !value.is_counted(), "native code would copy this text without counting");
        self.set(site.to, value);
        Ok(())
    }

    #[inline]
    pub(crate) fn arguments_of(&self, site: &PrimitiveSite) -> [Value; 3] {
        let [a, b, c] = site.operands;
        [self.slot(a).clone(), self.slot(b).clone(), self.slot(c).clone()]
    }

    #[inline]
    pub(crate) fn pay_for_stage(&mut self) -> Result<(), Cut> {
        self.budget.charge(STAGE_STEPS * self.stage.take_steps() as usize)?;
        let bytes = self.stage.held_bytes();
        if bytes != self.stage_bytes {
            self.budget.release(std::mem::replace(&mut self.stage_bytes, bytes) as usize);
            self.budget.hold(bytes as usize)?;
        }
        Ok(())
    }
}

/// Numbers and conditions.
impl Machine<'_> {
    fn arithmetic(&mut self, operator: Arithmetic, to: Slot, a: Slot, b: Slot) -> Result<(), Cut> {
        let (x, y) = (self.number(a)?, self.number(b)?);
        if operator == Arithmetic::Modulo {
            self.budget.charge(modulo_steps(x, y))?;
        }
        self.set(to, Value::number(operator.apply(x, y)));
        Ok(())
    }

    #[inline]
    fn number(&mut self, slot: Slot) -> Result<f64, Cut> {
        self.budget.number(&self.slots[slot as usize])
    }

    fn math(&mut self, function: Function, to: Slot, x: Slot) -> Result<(), Cut> {
        let x = self.number(x)?;
        if x.abs() > function.usual_operand() {
            self.budget.charge(LARGE_OPERAND_STEPS)?;
        }
        self.set(to, Value::number(function.apply(x)));
        Ok(())
    }

    fn less(&mut self, a: Slot, b: Slot) -> Result<bool, Cut> {
        compare::less(&self.slots[a as usize], &self.slots[b as usize], &mut self.budget)
    }

    fn equal(&mut self, a: Slot, b: Slot) -> Result<bool, Cut> {
        compare::equal(&self.slots[a as usize], &self.slots[b as usize], &mut self.budget)
    }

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
    #[inline]
    pub(crate) fn join(&mut self, pc: Pc, to: Slot, a: Slot, b: Slot) -> Result<(), Cut> {
        if let Some(side) = self.program.code.places[pc as usize].adds_to_spent_parameter {
            let (text, added) = if side == Side::Back { (a, b) } else { (b, a) };
            if self.slot(text).is_same(self.slot(to)) {
                return self.extend(to, 2, side, added);
            }
        }
        if (a == to) == (b == to) {
            let joined = text::join(&self.slots[a as usize], &self.slots[b as usize], &mut self.budget)?;
            self.set(to, joined);
            return Ok(());
        }
        if a == to { self.extend(to, 1, Side::Back, b) } else { self.extend(to, 1, Side::Front, a) }
    }

    #[inline(never)]
    fn extend(&mut self, to: Slot, owners: u32, side: Side, added: Slot) -> Result<(), Cut> {
        let mut target = std::mem::take(&mut self.slots[to as usize]);
        let result = text::extend(&mut target, owners, side, &self.slots[added as usize], &mut self.budget);
        self.slots[to as usize] = target;
        result
    }

    fn letter(&mut self, to: Slot, position: Slot, text: Slot) -> Result<(), Cut> {
        let letter = text::letter(&self.slots[position as usize], &self.slots[text as usize], &mut self.budget)?;
        self.set(to, letter.into());
        Ok(())
    }

    fn length(&mut self, to: Slot, text: Slot) -> Result<(), Cut> {
        let length = text::length(&self.slots[text as usize], &mut self.budget)?;
        self.set(to, Value::count(length));
        Ok(())
    }

    pub(crate) fn contains(&mut self, to: Slot, text: Slot, part: Slot) -> Result<(), Cut> {
        let found = text::contains(&self.slots[text as usize], &self.slots[part as usize], &mut self.budget)?;
        self.set(to, Value::boolean(found));
        Ok(())
    }
}

/// Lists.
impl Machine<'_> {
    /// `extra` is how many positions past the last item are allowed.
    fn index(&mut self, list: ListId, position: Slot, extra: usize) -> Result<Option<usize>, Cut> {
        let length = self.lists[list as usize].len() + extra;
        list::index(&self.slots[position as usize], length, &mut self.world.chance, &mut self.budget)
    }

    fn item(&mut self, to: Slot, list: ListId, position: Slot) -> Result<(), Cut> {
        let index = self.index(list, position, 0)?;
        self.set(to, index.map_or(Constant::empty().into(), |index| self.lists[list as usize][index].clone()));
        Ok(())
    }

    pub(crate) fn item_number(&mut self, to: Slot, list: ListId, item: Slot) -> Result<(), Cut> {
        let index = list::find(&self.lists[list as usize], &self.slots[item as usize], &mut self.budget)?;
        self.set(to, Value::count(index.map_or(0, |index| index + 1)));
        Ok(())
    }

    fn list_text(&mut self, to: Slot, list: ListId) -> Result<(), Cut> {
        let text = list::to_text(&self.lists[list as usize], &mut self.budget)?;
        self.set(to, text);
        Ok(())
    }

    fn replace(&mut self, list: ListId, position: Slot, item: Slot) -> Result<(), Cut> {
        if let Some(index) = self.index(list, position, 0)? {
            self.lists[list as usize][index] = self.slot(item).clone();
        }
        Ok(())
    }

    pub(crate) fn insert(&mut self, list: ListId, position: Slot, item: Slot) -> Result<(), Cut> {
        let Some(index) = self.index(list, position, 1)? else { return Ok(()) };
        let item = self.slot(item).clone();
        list::insert(&mut self.lists[list as usize], index, item, &mut self.budget)
    }

    fn delete(&mut self, list: ListId, position: Slot) -> Result<(), Cut> {
        if self.slot(position).spells("all") {
            return list::clear(&mut self.lists[list as usize], &mut self.budget);
        }
        let Some(index) = self.index(list, position, 0)? else { return Ok(()) };
        list::remove(&mut self.lists[list as usize], index, &mut self.budget)
    }
}
