//! What each instruction changes, and from what.

use greenflag_project::Opcode;

use super::block_rules::{OUTLINE, Term, rules};
use super::routines::{Named, constant_in, named_by};
use super::{Aspect, Cell, Global, Owner};
use crate::Program;
use crate::blocks::is_built_in_property;
use crate::bytecode::{Instruction, Pc, PrimitiveSite};

/// An instruction changes each of `to` in a way that depends on all of `from`.
pub(crate) struct Flow {
    pub(crate) to: Vec<Cell>,
    pub(crate) from: Vec<Cell>,
}

pub(crate) fn flows(program: &Program, pc: Pc) -> Vec<Flow> {
    use Cell::{List, Outcome, Slot};
    let flow = |to: Cell, from: &[Cell]| Flow { to: vec![to], from: from.to_vec() };
    let code = &program.code;
    let only = match code.instructions[pc as usize] {
        Instruction::Move { to, from }
        | Instruction::Math { to, x: from, .. }
        | Instruction::Length { to, text: from } => flow(Slot(to), &[Slot(from)]),
        Instruction::Add { to, a, b }
        | Instruction::Subtract { to, a, b }
        | Instruction::Multiply { to, a, b }
        | Instruction::Divide { to, a, b }
        | Instruction::Modulo { to, a, b }
        | Instruction::Random { to, a, b }
        | Instruction::Logic { to, a, b, .. }
        | Instruction::Join { to, a, b }
        | Instruction::Letter { to, position: a, text: b }
        | Instruction::Contains { to, text: a, part: b } => flow(Slot(to), &[Slot(a), Slot(b)]),
        Instruction::Item { to, list, position: from } | Instruction::ItemNumber { to, list, item: from } => {
            flow(Slot(to), &[Slot(from), List(list)])
        }
        Instruction::ListLength { to, list } | Instruction::ListText { to, list } => flow(Slot(to), &[List(list)]),
        Instruction::Push { list, item: from }
        | Instruction::Lend { list, position: from }
        | Instruction::Delete { list, position: from } => flow(List(list), &[Slot(from)]),
        Instruction::Replace { list, position, item } | Instruction::Insert { list, position, item } => {
            flow(List(list), &[Slot(position), Slot(item)])
        }
        Instruction::Clear { list } => flow(List(list), &[]),
        Instruction::Peek { to, sprite, local } => {
            flow(Slot(to), &[Slot(program.sprites[sprite as usize].locals[local as usize])])
        }
        Instruction::JumpIfLess { a, b, .. } | Instruction::JumpIfEqual { a, b, .. } => {
            flow(Outcome(pc), &[Slot(a), Slot(b)])
        }
        Instruction::JumpIfTrue { value, .. }
        | Instruction::CountDown { counter: value, .. }
        | Instruction::Edge { now: value, .. } => flow(Outcome(pc), &[Slot(value)]),
        Instruction::Jump { .. } | Instruction::Return | Instruction::Finish => flow(Outcome(pc), &[]),
        Instruction::Round { .. } | Instruction::Retry { .. } => flow(Cell::Delay(pc), &[]),
        Instruction::Call { site } => {
            let site = &code.calls[site as usize];
            let passed = code.routines[site.callee as usize].window.clone().zip(&site.arguments);
            return passed.map(|(parameter, argument)| flow(Slot(parameter), &[Slot(*argument)])).collect();
        }
        Instruction::Primitive { site } => {
            return BlockAt { program, pc, site: &code.primitives[site as usize] }.flows();
        }
        Instruction::Charge { .. } | Instruction::Observe { .. } => return Vec::new(),
    };
    vec![only]
}

struct BlockAt<'p> {
    program: &'p Program,
    pc: Pc,
    site: &'p PrimitiveSite,
}

impl BlockAt<'_> {
    fn flows(&self) -> Vec<Flow> {
        let first = constant_in(self.program, self.site.operands[0]);
        let has_pen = self.program.analysis().routines.has_pen[self.program.code.sprite_at(self.pc)];
        let needs_pen = |terms: &[Term]| {
            terms.iter().any(|term| matches!(term, Term::Own(aspects) if aspects.contains(&Aspect::PenDown)))
        };
        let rules = rules(self.site.opcode, first.as_ref()).iter().filter(|(_, from)| has_pen || !needs_pen(from));
        let mut flows: Vec<_> = rules.map(|(to, from)| Flow { to: self.changed(to), from: self.read(from) }).collect();
        if self.site.opcode == Opcode::PropertyOf && !first.is_some_and(|name| is_built_in_property(&name.to_text())) {
            flows.push(Flow { to: vec![Cell::Slot(self.site.to)], from: vec![Cell::Global(Global::UnknownVariable)] });
        }
        if flows.is_empty() {
            flows.push(Flow { to: vec![Cell::Slot(self.site.to)], from: self.site.operands.map(Cell::Slot).into() });
        }
        flows
    }

    fn changed(&self, terms: &[Term]) -> Vec<Cell> {
        let mut cells = self.cells(terms);
        for index in 0..cells.len() {
            match cells[index] {
                Cell::Of(Owner::Any, _) => cells.push(Cell::Global(Global::UnknownClone)),
                Cell::Of(_, aspect) => cells.push(Cell::Of(Owner::Any, aspect)),
                _ => {}
            }
        }
        cells
    }

    fn read(&self, terms: &[Term]) -> Vec<Cell> {
        let mut cells = self.cells(terms);
        for index in 0..cells.len() {
            match cells[index] {
                Cell::Of(Owner::Clones(_), Aspect::Existence) => cells.push(Cell::Global(Global::UnknownClone)),
                // A clone starts as a copy of its sprite.
                Cell::Of(Owner::Clones(sprite), aspect) => cells.push(Cell::Of(Owner::Original(sprite), aspect)),
                _ => {}
            }
        }
        cells
    }

    fn cells(&self, terms: &[Term]) -> Vec<Cell> {
        let Self { program, pc, site } = *self;
        let named = |operand: usize, owner: fn(usize) -> Owner| match named_by(program, pc, site.operands[operand]) {
            Named::Sprite(sprite) => Some(owner(sprite)),
            Named::Unknown => Some(Owner::Any),
            Named::Nothing => None,
        };
        let mut cells = Vec::new();
        for term in terms {
            let mut add = |owner: Option<Owner>, aspects: &[Aspect]| {
                cells.extend(aspects.iter().filter_map(|aspect| Some(Cell::Of(owner?, *aspect))));
            };
            match *term {
                Term::Own(aspects) => own_owners(program, pc).for_each(|owner| add(Some(owner), aspects)),
                Term::Named(operand, aspects) => add(named(operand, Owner::Original), aspects),
                Term::Clones(operand, aspects) => add(named(operand, Owner::Clones), aspects),
                Term::Stage(aspects) => add(Some(Owner::Original(0)), aspects),
                Term::Everyone(aspects) => add(Some(Owner::Any), aspects),
                Term::Argument(operand) => cells.push(Cell::Slot(site.operands[operand])),
                Term::Report => cells.push(Cell::Slot(site.to)),
                Term::Saying => cells.push(Cell::Outcome(pc)),
                Term::Delay => cells.push(Cell::Delay(pc)),
                Term::World(global) => cells.push(Cell::Global(global)),
            }
        }
        cells
    }
}

/// Whom an instruction can run in: its sprite itself, its clones, or both.
pub(super) fn own_owners(program: &Program, pc: Pc) -> impl Iterator<Item = Owner> {
    let (sprite, places) =
        (program.code.sprite_at(pc), program.analysis().routines.runs_in(program.code.routine_at(pc)));
    [Owner::Original(sprite), Owner::Clones(sprite)]
        .into_iter()
        .zip(places)
        .filter_map(|(owner, runs)| runs.then_some(owner))
}

/// All that decides which pixels are covered by those that an instruction can run in.
pub(crate) fn outline_at(program: &Program, pc: Pc) -> impl Iterator<Item = Cell> {
    own_owners(program, pc).flat_map(|owner| OUTLINE.iter().map(move |aspect| Cell::Of(owner, *aspect)))
}
