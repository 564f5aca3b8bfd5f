//! What one instruction may give, from the values that its operands may have.

use greenflag_project::Opcode;

use super::Search;
use super::values::Values;
use crate::analysis::{Cell, Global};
use crate::bytecode::{Instruction, Logic, Pc, Slot};
use crate::ops::math::{Arithmetic, modulo};
use crate::value::{Constant, Value};

/// Longer texts are not worked with, so that a search stays quick.
const MOST_LETTERS: usize = 1_000;

impl Search<'_, '_> {
    /// The value that an instruction puts into the slot `to`. `from` is all that it depends on.
    pub(super) fn value(&mut self, pc: Pc, to: Slot, from: &[Cell]) -> Values {
        let instruction = self.machine.program.code.instructions[pc as usize];
        let calculate = |operator, a, b| Values::calculate(operator, &self.values(a), &self.values(b));
        let estimate = match instruction {
            Instruction::Move { .. } | Instruction::Peek { .. } => {
                return if let [Cell::Slot(from)] = from { self.values(*from) } else { Values::Any };
            }
            // The test may give it any number.
            Instruction::Random { .. } => return Values::Any,
            Instruction::Item { position, .. } if self.values(position).range().is_none() => return Values::Any,
            Instruction::Add { a, b, .. } => calculate(Arithmetic::Add, a, b),
            Instruction::Subtract { a, b, .. } => calculate(Arithmetic::Subtract, a, b),
            Instruction::Multiply { a, b, .. } => calculate(Arithmetic::Multiply, a, b),
            Instruction::Divide { a, b, .. } => calculate(Arithmetic::Divide, a, b),
            Instruction::Modulo { a, b, .. } => {
                self.fixed_remainder(a, b).unwrap_or_else(|| calculate(Arithmetic::Modulo, a, b))
            }
            Instruction::Join { a, b, .. } => {
                Values::long_text(self.values(a).least_letters().saturating_add(self.values(b).least_letters()))
            }
            Instruction::Math { function, x, .. } => self.values(x).apply(function),
            Instruction::Logic { operator, a, b, .. } => Values::boolean(self.logic(operator, a, b)),
            Instruction::Length { text, .. } => Values::between(self.values(text).least_letters() as f64, f64::MAX),
            Instruction::ListLength { list, .. } => {
                let (least, most) = self.lengths[list as usize];
                Values::between(least as f64, most as f64)
            }
            Instruction::ItemNumber { list, .. } => Values::between(0.0, self.lengths[list as usize].1 as f64),
            Instruction::Letter { position, text, .. } => {
                self.part(position, self.values(text).one().and_then(Value::letters).map(<[u16]>::len))
            }
            Instruction::Item { list, position, .. } => self.part(position, Some(self.lengths[list as usize].1)),
            Instruction::Primitive { .. } if from.contains(&Cell::Global(Global::Clock)) => return self.time(pc, from),
            _ => Values::Any,
        };
        self.exact_value(pc, to, from).unwrap_or(estimate)
    }

    /// Whether a conditional jump is taken, if that is always the same.
    pub(super) fn jumps(&mut self, pc: Pc, from: &[Cell]) -> Option<bool> {
        let (when, truth) = match self.machine.program.code.instructions[pc as usize] {
            Instruction::JumpIfLess { when, a, b, .. } => (when, self.logic(Logic::Less, a, b)),
            Instruction::JumpIfEqual { when, a, b, .. } => (when, self.logic(Logic::Equal, a, b)),
            Instruction::JumpIfTrue { when, value, .. } => (when, self.values(value).truth()),
            _ => return None,
        };
        let exactly = || self.with_operands(from, |search| search.machine.step(pc).ok()).map(|next| next != pc + 1);
        truth.map(|truth| truth == when).or_else(exactly)
    }

    fn logic(&self, operator: Logic, a: Slot, b: Slot) -> Option<bool> {
        let (a, b) = (self.values(a), self.values(b));
        let either = |wanted: bool| match [a.truth(), b.truth()] {
            truths if truths.contains(&Some(wanted)) => Some(true),
            truths => (!truths.contains(&None)).then_some(false),
        };
        match operator {
            Logic::Less => a.is_less(&b),
            Logic::Equal => a.is_equal(&b),
            Logic::Or => either(true),
            Logic::Nor => either(true).map(|is_either| !is_either),
            Logic::And => either(false).map(|is_either| !is_either),
        }
    }

    /// For a counter that goes in steps of the divisor.
    fn fixed_remainder(&self, a: Slot, b: Slot) -> Option<Values> {
        let divisor = self.values(b).one()?.to_number();
        let number = self.variables[a as usize].as_ref()?.congruent_value(divisor)?;
        Some(Values::One(Value::number(modulo(number, divisor))))
    }

    /// A letter or an item, which is empty at every position outside the text or list.
    fn part(&self, position: Slot, length: Option<usize>) -> Values {
        let (low, high) = self.values(position).numbers();
        let is_outside = high < 1.0 || length.is_some_and(|length| low >= length as f64 + 1.0);
        if is_outside { Values::One(Constant::empty().into()) } else { Values::Any }
    }

    fn time(&self, pc: Pc, from: &[Cell]) -> Values {
        let is_reset = self.written.contains(Cell::Global(Global::TimerStart));
        let timer = Values::between(if is_reset { 0.0 } else { self.machine.world.timer() }, f64::MAX);
        match (self.machine.program.code.primitive_at(pc).map(|site| site.opcode), from) {
            (Some(Opcode::Timer), _) => timer,
            (Some(Opcode::WhenGreaterThan), [Cell::Slot(threshold), ..]) => {
                let (low, high) = self.values(*threshold).numbers();
                Values::boolean(Values::between(low, high).is_less(&timer))
            }
            _ => Values::Any,
        }
    }

    /// Runs the instruction, if nothing that it depends on can change. A block is tried in each sprite or clone that
    /// could run it.
    fn exact_value(&mut self, pc: Pc, to: Slot, from: &[Cell]) -> Option<Values> {
        let program = self.machine.program;
        let (sprite, [_, runs_in_clones]) =
            (program.code.sprite_at(pc), program.analysis().routines.runs_in(program.code.routine_at(pc)));
        self.with_operands(from, |search| {
            let asks_clones = runs_in_clones && program.code.primitive_at(pc).is_some();
            let clones = if asks_clones { search.clones_of(sprite) } else { Vec::new() };
            let (outer, mut union) = (search.machine.me, None::<Values>);
            for instance in clones.into_iter().chain([sprite]) {
                let before = search.machine.slot(to).clone();
                search.machine.me = instance;
                let result = search.machine.step(pc).ok().map(|_| Values::One(search.machine.slot(to).clone()));
                search.machine.me = outer;
                search.machine.set(to, before);
                union = Some(result.map(|result| union.map_or(result.clone(), |union| union.union(&result)))?);
            }
            union
        })
    }

    /// Lends the machine the one value of each operand, if there is only one.
    fn with_operands<T>(&mut self, from: &[Cell], run: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut operands = Vec::new();
        for cell in from {
            match *cell {
                Cell::Slot(slot) => {
                    let is_short = |value: &&Value| value.letters().is_none_or(|units| units.len() <= MOST_LETTERS);
                    operands.push((slot, self.values(slot).one().filter(is_short)?.clone()));
                }
                cell if self.written.contains(cell) => return None,
                _ => {}
            }
        }
        let before: Vec<_> = operands.iter().map(|(slot, _)| (*slot, self.machine.slot(*slot).clone())).collect();
        for (slot, value) in operands {
            self.machine.set(slot, value);
        }
        let result = run(self);
        for (slot, value) in before {
            self.machine.set(slot, value);
        }
        result
    }
}
