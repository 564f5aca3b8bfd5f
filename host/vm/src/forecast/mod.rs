//! What can still happen in a run, once the player has nothing more to do.
//!
//! A search follows every script from where it is, with all the values that each slot may hold from now on. It leaves
//! out the branches that those values rule out, and goes round until it learns nothing new. A slot has one set of
//! values for all moments, so the result holds however the scripts take turns.

mod evaluate;
mod values;

use greenflag_project::{Opcode, Shape};

use crate::analysis::{Cell, CellSet, Global, flows};
use crate::bytecode::{Instruction, Pc, Slot, SlotKind};
use crate::machine::{InstanceId, Machine, ThreadPlace};
use crate::ops::list::MAX_ITEMS;
use crate::value::Value;
use values::{Values, Variable};

/// A search that has not come to rest after this many rounds is given up.
const MOST_ROUNDS: usize = 40;
/// About how many steps of a run take as long as a look at one instruction.
const VISIT_STEPS: u64 = 100;

#[derive(Default)]
pub(crate) struct Forecast {
    /// For each instruction, whether it can still run.
    pub(crate) can_run: Vec<bool>,
    /// The ways from one instruction to the next within a routine.
    pub(crate) moves: Vec<(Pc, Pc)>,
    /// The instructions that call or start a group of routines.
    pub(crate) starts: Vec<(Pc, u32)>,
    /// Each cell that an instruction may give another value.
    pub(crate) changes: Vec<(Pc, Cell)>,
    /// The `say` and `think` blocks that can run, each with its text if that is always the same.
    pub(crate) sayings: Vec<(Pc, Option<String>)>,
}

impl Machine<'_> {
    /// Returns the forecast unless the search was given up, and about how many steps the search was worth.
    /// `changing` are the cells that will change without any further instruction. `ruled_out` are instructions that
    /// are known never to run again.
    pub(crate) fn forecast(
        &mut self,
        threads: &[ThreadPlace<'_>],
        changing: &[Cell],
        ruled_out: &[Pc],
    ) -> (Option<Forecast>, u64) {
        let mut search = Search::new(self, threads);
        search.written.extend(changing.iter().copied());
        let forecast = (0..MOST_ROUNDS).find_map(|_| search.round(threads, ruled_out));
        (forecast, search.cost)
    }
}

struct Search<'m, 'a> {
    machine: &'m mut Machine<'a>,
    /// By slot. Constants have no entry, nor has a parameter or result before it is set.
    variables: Vec<Option<Variable>>,
    /// By list: the fewest and the most items that it may have.
    lengths: Vec<(usize, usize)>,
    /// The cells other than slots that can change.
    written: CellSet,
    has_learnt: bool,
    cost: u64,
}

/// One pass over all that can run.
struct Round {
    forecast: Forecast,
    pending: Vec<Pc>,
    is_ruled_out: Vec<bool>,
    is_started: Vec<bool>,
    /// By routine: the calls that go on if it returns, or `None` once it is known that it can.
    waiting_calls: Vec<Option<Vec<Pc>>>,
}

impl Round {
    fn go(&mut self, from: Pc, to: Pc) {
        if !self.is_ruled_out[to as usize] {
            self.forecast.moves.push((from, to));
            self.pending.push(to);
        }
    }

    fn go_on_after(&mut self, call: Pc, callee: u32) {
        match &mut self.waiting_calls[callee as usize] {
            Some(calls) => calls.push(call),
            None => self.go(call, call + 1),
        }
    }
}

impl<'m, 'a> Search<'m, 'a> {
    fn new(machine: &'m mut Machine<'a>, threads: &[ThreadPlace<'_>]) -> Self {
        let program = machine.program;
        let mut present: Vec<Option<Values>> = vec![None; program.start.slots.len()];
        let mut cost = (program.start.slots.len() + program.code.instructions.len()) as u64 * 10;
        let mut add = |slot: Slot, value: &Value| {
            let (known, value) = (&mut present[slot as usize], Values::One(value.clone()));
            *known = Some(known.as_ref().map_or(value.clone(), |known| known.union(&value)));
            cost += 20;
        };
        let mut written = CellSet::new(program);
        written.insert(Cell::Global(Global::UnknownVariable));
        let mut lengths: Vec<_> = machine.lists.iter().map(|list| (list.len(), list.len())).collect();
        for &instance in &machine.instances.layers {
            let sprite = machine.sprite_of(instance);
            sprite.locals.iter().enumerate().for_each(|(local, slot)| add(*slot, machine.local(instance, local)));
            // Each clone has lists of its own, and only one of them is at hand.
            if !machine.instances.is_original(instance) {
                for list in &sprite.lists {
                    written.insert(Cell::List(list.place));
                    lengths[list.place as usize] = (0, usize::MAX);
                }
            }
        }
        for thread in threads {
            machine.visit_saved_slots(thread, &mut add);
        }
        let variables = present.into_iter().map(|values| values.map(Variable::new)).collect();
        Self { machine, variables, lengths, written, has_learnt: false, cost }
    }

    /// Returns the forecast once a whole round has taught it nothing.
    fn round(&mut self, threads: &[ThreadPlace<'_>], ruled_out: &[Pc]) -> Option<Forecast> {
        let program = self.machine.program;
        let (code, routines) = (&program.code, &program.analysis().routines);
        let mut round = Round {
            forecast: Forecast { can_run: vec![false; code.instructions.len()], ..Forecast::default() },
            pending: routines.started_by_condition.iter().map(|it| code.routines[*it as usize].code.start).collect(),
            is_ruled_out: vec![false; code.instructions.len()],
            is_started: vec![false; routines.groups()],
            waiting_calls: vec![Some(Vec::new()); code.routines.len()],
        };
        for pc in ruled_out {
            round.is_ruled_out[*pc as usize] = true;
        }
        for thread in threads {
            round.pending.push(thread.next);
            for site in &thread.calls {
                round.go_on_after(site.pc, site.callee);
            }
        }
        self.has_learnt = false;
        while let Some(pc) = round.pending.pop() {
            if !std::mem::replace(&mut round.forecast.can_run[pc as usize], true) {
                self.cost += VISIT_STEPS;
                self.visit(pc, &mut round);
            }
        }
        (!self.has_learnt).then_some(round.forecast)
    }

    fn visit(&mut self, pc: Pc, round: &mut Round) {
        let program = self.machine.program;
        let (code, routines) = (&program.code, &program.analysis().routines);
        let instruction = code.instructions[pc as usize];
        let operands = self.apply_flows(pc, &mut round.forecast);
        self.note_length(instruction);
        if let Some(group) = routines.group_started_at(program, pc) {
            round.forecast.starts.push((pc, group));
            if !std::mem::replace(&mut round.is_started[group as usize], true) {
                round.pending.extend(routines.members(group).iter().map(|it| code.routines[*it as usize].code.start));
            }
        }
        // The next instruction is added last, so that it comes next and finds the results of this one.
        let jumps = match instruction {
            Instruction::Finish => return,
            Instruction::Primitive { .. } if program.stops_everything(pc) => return,
            Instruction::Call { site } => return round.go_on_after(pc, code.calls[site as usize].callee),
            Instruction::Return => {
                for call in round.waiting_calls[code.routine_at(pc)].take().into_iter().flatten() {
                    round.go(call, call + 1);
                }
                return;
            }
            Instruction::Edge { now, before } => {
                let is_true = self.values(now).truth();
                self.assign(before, &Values::boolean(is_true));
                if is_true == Some(false) || self.values(before).truth() == Some(true) {
                    return;
                }
                None
            }
            Instruction::Jump { .. } | Instruction::Round { .. } | Instruction::Retry { .. } => Some(true),
            Instruction::CountDown { counter, .. } => {
                self.change(counter, (-1.0, 0.0));
                self.values(counter).is_less(&Values::One(Value::count(1)))
            }
            _ => self.jumps(pc, &operands),
        };
        if let Some(target) = instruction.target().filter(|_| jumps != Some(false)) {
            round.go(pc, target);
        }
        if jumps != Some(true) {
            round.go(pc, pc + 1);
        }
    }

    /// Notes what an instruction changes. Returns the operands that decide where it jumps to.
    fn apply_flows(&mut self, pc: Pc, forecast: &mut Forecast) -> Vec<Cell> {
        let code = &self.machine.program.code;
        let mut operands = Vec::new();
        let all = flows(self.machine.program, pc);
        let is_primitive = code.primitive_at(pc).is_some();
        let sources: Vec<_> = all.iter().filter(|_| is_primitive).flat_map(|flow| flow.from.iter().copied()).collect();
        for flow in &all {
            for &cell in &flow.to {
                let may_change = match cell {
                    Cell::Slot(to) => self.write(pc, to, if is_primitive { &sources } else { &flow.from }),
                    Cell::Outcome(_) if let Some(site) = code.primitive_at(pc) => {
                        forecast.sayings.push((pc, self.values(site.operands[0]).one().map(Value::to_text)));
                        false
                    }
                    Cell::Outcome(_) => {
                        operands.clone_from(&flow.from);
                        false
                    }
                    Cell::Delay(_) => false,
                    _ => {
                        self.has_learnt |= self.written.insert(cell);
                        true
                    }
                };
                forecast.changes.extend(may_change.then_some((pc, cell)));
            }
        }
        operands
    }

    fn note_length(&mut self, instruction: Instruction) {
        let (list, least, most) = match instruction {
            Instruction::Push { list, .. } | Instruction::Insert { list, .. } => (list, usize::MAX, MAX_ITEMS),
            Instruction::Delete { list, .. } | Instruction::Clear { list } => (list, 0, 0),
            Instruction::Move { .. }
            | Instruction::Add { .. }
            | Instruction::Subtract { .. }
            | Instruction::Multiply { .. }
            | Instruction::Divide { .. }
            | Instruction::Modulo { .. }
            | Instruction::Math { .. }
            | Instruction::Random { .. }
            | Instruction::Logic { .. }
            | Instruction::Join { .. }
            | Instruction::Letter { .. }
            | Instruction::Length { .. }
            | Instruction::Contains { .. }
            | Instruction::Item { .. }
            | Instruction::ListLength { .. }
            | Instruction::ItemNumber { .. }
            | Instruction::ListText { .. }
            | Instruction::Replace { .. }
            | Instruction::Lend { .. }
            | Instruction::Peek { .. }
            | Instruction::Jump { .. }
            | Instruction::JumpIfLess { .. }
            | Instruction::JumpIfEqual { .. }
            | Instruction::JumpIfTrue { .. }
            | Instruction::CountDown { .. }
            | Instruction::Round { .. }
            | Instruction::Retry { .. }
            | Instruction::Charge { .. }
            | Instruction::Call { .. }
            | Instruction::Return
            | Instruction::Finish
            | Instruction::Edge { .. }
            | Instruction::Primitive { .. }
            | Instruction::Observe { .. } => return,
        };
        let range = &mut self.lengths[list as usize];
        let wider = (range.0.min(least), range.1.max(most));
        self.has_learnt |= std::mem::replace(range, wider) != wider;
    }

    /// Returns whether the instruction may give a variable another value.
    fn write(&mut self, pc: Pc, to: Slot, from: &[Cell]) -> bool {
        let code = &self.machine.program.code;
        let is_result = code.slot_kinds[to as usize] == SlotKind::Result;
        let instruction = code.instructions[pc as usize];
        let amount = match instruction {
            Instruction::Add { a, b, .. } if (a == to) != (b == to) => {
                self.values(if a == to { b } else { a }).numbers()
            }
            Instruction::Subtract { a, b, .. } if a == to && b != to => {
                let (low, high) = self.values(b).numbers();
                (-high, -low)
            }
            _ => (0.0, 0.0),
        };
        if amount != (0.0, 0.0) && !is_result {
            self.change(to, amount);
            return true;
        }
        let values = match (instruction, from) {
            (Instruction::Call { .. }, [Cell::Slot(argument)]) => self.values(*argument),
            _ if code.primitive_at(pc).is_some_and(|site| !is_reporter(site.opcode)) => return false,
            _ => self.value(pc, to, from),
        };
        if is_result {
            self.variables[to as usize] = Some(Variable::new(values));
            return false;
        }
        self.assign(to, &values);
        self.values(to).one().is_none()
    }

    fn assign(&mut self, slot: Slot, values: &Values) {
        if let Some(variable) = &mut self.variables[slot as usize] {
            self.has_learnt |= variable.set_to(values);
        } else {
            self.variables[slot as usize] = Some(Variable::new(values.clone()));
            self.has_learnt = true;
        }
    }

    fn change(&mut self, slot: Slot, amount: (f64, f64)) {
        self.has_learnt |= self.variables[slot as usize].get_or_insert(Variable::new(Values::Any)).change_by(amount);
    }

    fn values(&self, slot: Slot) -> Values {
        match &self.variables[slot as usize] {
            Some(variable) => variable.values(),
            None if self.machine.program.code.slot_kinds[slot as usize] == SlotKind::Constant => {
                Values::One(self.machine.slot(slot).clone())
            }
            None => Values::Any,
        }
    }

    fn clones_of(&mut self, sprite: usize) -> Vec<InstanceId> {
        let instances = &self.machine.instances;
        self.cost += instances.clones.len() as u64;
        instances.clones.iter().copied().filter(|clone| instances[*clone].sprite() == sprite).collect()
    }
}

/// Whether a block gives a value and does nothing else. A hat's value is its condition.
fn is_reporter(opcode: Opcode) -> bool {
    !matches!(opcode.shape(), Shape::Stack | Shape::Cap)
}
