//! Loops. An innermost one that calls nothing has the numbers of its variables *pinned* to registers.

use std::collections::BTreeMap;

use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::known::{Role, State, Whole};
use super::{Operand, Translator};
use crate::budget::Budget;
use crate::bytecode::{Code, Instruction, Pc, Slot};
use crate::native::kinds::Kinds;
use crate::native::plan::Plan;
use crate::native::profile::Seen;

const MAX_WHOLE_PINS: usize = 5;
const MAX_FLOAT_PINS: usize = 10;
/// Pins are chosen among the first slots that a loop uses.
const MAX_USES: usize = 40;

pub(super) struct Loops {
    /// By the address of its head: where each loop's rounds start, and its last instruction.
    heads: BTreeMap<Pc, (Block, Pc)>,
    /// Those of the loop being translated, and that loop's last instruction.
    pins: Vec<Pin>,
    end: Pc,
    /// Every loop reuses these, because Cranelift's tables grow with the number of variables times that of blocks.
    whole_variables: [Variable; MAX_WHOLE_PINS],
    float_variables: [Variable; MAX_FLOAT_PINS],
}

#[derive(Clone, Copy)]
struct Pin {
    operand: Operand,
    variable: Variable,
    /// If not, it is a float, and NaN for whatever is not of the operand's kinds.
    is_whole: bool,
}

/// How a loop uses a slot.
struct Use {
    operand: Operand,
    is_number_first: bool,
    /// Whether every round reads it, so that the profile has all its values.
    is_certain: bool,
}

impl Loops {
    pub(super) fn find(builder: &mut FunctionBuilder<'_>, code: &Code, plan: &Plan) -> Self {
        let mut heads = BTreeMap::new();
        for pc in plan.seen.keys() {
            if let Instruction::Round { target, .. } = code.instructions[*pc as usize] {
                heads.entry(target).or_insert_with(|| (builder.create_block(), *pc)).1 = *pc;
            }
        }
        Self {
            heads,
            pins: Vec::new(),
            end: 0,
            whole_variables: std::array::from_fn(|_| builder.declare_var(I64)),
            float_variables: std::array::from_fn(|_| builder.declare_var(F64)),
        }
    }

    pub(super) fn is_pinned(&self, slot: Slot) -> bool {
        self.pins.iter().any(|pin| pin.operand.slot == slot)
    }
}

/// How many of the instruction's operands, from the first, it reads as numbers.
fn numeric_operands(instruction: Instruction) -> usize {
    use Instruction as I;
    match instruction {
        I::Add { .. }
        | I::Subtract { .. }
        | I::Multiply { .. }
        | I::Divide { .. }
        | I::Modulo { .. }
        | I::JumpIfLess { .. }
        | I::JumpIfEqual { .. } => 2,
        I::Math { .. } | I::Letter { .. } | I::Item { .. } | I::Replace { .. } | I::Delete { .. } => 1,
        _ => 0,
    }
}

impl Translator<'_, '_> {
    /// Does nothing unless a loop has its head at the current instruction.
    pub(super) fn begin_loop(&mut self, plan: &Plan) {
        let Some((block, end)) = self.loops.heads.get(&self.pc).copied() else { return };
        let (mut wholes, mut floats) = (self.loops.whole_variables.into_iter(), self.loops.float_variables.into_iter());
        let pin = |Use { operand, is_certain, .. }| {
            let whole = if is_certain && operand.kinds.are_whole() { wholes.next() } else { None };
            Some(Pin { operand, is_whole: whole.is_some(), variable: whole.or_else(|| floats.next())? })
        };
        let uses =
            self.uses(plan, end).into_iter().filter(|it| it.is_number_first && !it.operand.kinds.has(Kinds::NO_NUMBER));
        (self.loops.pins, self.loops.end) = (uses.filter_map(pin).collect(), end);

        self.state.changed = self.loops.pins.iter().map(|pin| pin.operand.slot).collect();
        self.keep_checkpoint();
        self.update_pins();
        self.store_variables();
        self.builder.ins().jump(block, &[]);
        self.builder.switch_to_block(block);
        self.state = State { is_in_warp: self.code.routines[plan.routine].warp, ..State::default() };
        self.unroll(plan, end);
    }

    /// The variables and parameters in the loop from here to `end`. There are none if it is not one for pins.
    fn uses(&self, plan: &Plan, end: Pc) -> Vec<Use> {
        let (mut uses, mut is_simple, mut certain_from) = (Vec::<Use>::new(), true, self.pc);
        for (outer, seen) in plan.seen.range(self.pc..end) {
            let instruction = self.code.instructions[*outer as usize];
            if matches!(instruction, Instruction::Round { .. }) || !is_simple {
                return Vec::new();
            }
            plan.visit_one(*outer, *seen, &mut |part, pc, seen: Seen| {
                let (instruction, is_root) = (self.code.instructions[pc as usize], std::ptr::eq(part, plan));
                is_simple &= match instruction {
                    Instruction::Call { .. } => part.inlined.contains_key(&pc),
                    Instruction::Primitive { site } => self.code.primitives[site as usize].is_quick,
                    Instruction::Retry { .. } => false,
                    _ => true,
                };
                let mut note = |slot: Slot, kinds: Kinds, is_read: bool| {
                    let is_parameter = is_root && matches!(self.role(slot), Role::Parameter(_));
                    if !(is_parameter || self.role(slot) == Role::Variable) {
                        return;
                    }
                    match uses.iter().position(|it| it.operand.slot == slot) {
                        Some(index) => uses[index].operand.kinds = uses[index].operand.kinds | kinds,
                        None if uses.len() < MAX_USES => {
                            let is_certain = is_root && pc >= certain_from;
                            uses.push(Use { operand: Operand { slot, kinds }, is_number_first: is_read, is_certain });
                        }
                        None => {}
                    }
                };
                for (index, slot) in
                    instruction.operands().into_iter().flatten().take(numeric_operands(instruction)).enumerate()
                {
                    note(slot, seen.operand(index), true);
                }
                if let Some(to) = self.code.written(pc) {
                    note(to, seen.result(), false);
                }
            });
            certain_from = certain_from.max(instruction.target().filter(|target| *target <= end).unwrap_or(0));
        }
        if is_simple { uses } else { Vec::new() }
    }

    pub(super) fn leave_loop_before(&mut self, pc: Pc) {
        if self.frame == 0 && pc > self.loops.end {
            self.loops.pins.clear();
            self.state.changed.clear();
        }
    }

    /// Before a jump: gives the registers the numbers that their variables have now.
    pub(super) fn update_pins(&mut self) {
        for Pin { operand, variable, is_whole } in self.loops.pins.clone() {
            if !self.state.changed.contains(&operand.slot) {
                continue;
            }
            let value = if is_whole {
                if !self.known(operand.slot).is_numeric {
                    self.numeric(operand);
                }
                let known = self.known(operand.slot);
                self.whole_of(known, operand.kinds).value
            } else {
                // This must not exit, since the loop may never read it, and the profile would then not learn why.
                self.number_or_nan(Operand { kinds: operand.kinds | Kinds::PLAIN, ..operand })
            };
            self.builder.def_var(variable, value);
        }
        self.state.changed.clear();
    }

    fn pin(&self, slot: Slot) -> Option<Pin> {
        // An inlined call of the root has the same slots for other parameters.
        let is_other = self.frame > 0 && matches!(self.role(slot), Role::Parameter(_));
        let pin = self.loops.pins.iter().find(|pin| pin.operand.slot == slot);
        pin.copied().filter(|_| !is_other && !self.state.changed.contains(&slot))
    }

    pub(super) fn pinned_whole(&mut self, slot: Slot) -> Option<Whole> {
        let pin = self.pin(slot).filter(|pin| pin.is_whole)?;
        Some(Whole { value: self.builder.use_var(pin.variable), range: pin.operand.kinds.range() })
    }

    pub(super) fn pinned_float(&mut self, slot: Slot) -> Option<Value> {
        self.pin(slot).filter(|pin| !pin.is_whole).map(|pin| self.builder.use_var(pin.variable))
    }

    pub(super) fn round(&mut self, steps: u32, target: Pc) {
        self.update_pins();
        // A thread that yields in every round should have nothing to repeat.
        self.store_variables();
        self.keep_checkpoint();
        let work = self.work(Budget::YIELD_WORK);
        let price = self.builder.ins().iadd_imm_u(work, i64::from(steps));
        self.pay(price);
        self.commit();
        self.jump_to_head(target);
        self.is_reachable = false;
    }

    pub(super) fn jump_to_head(&mut self, head: Pc) {
        self.builder.ins().jump(self.loops.heads[&head].0, &[]);
    }
}
