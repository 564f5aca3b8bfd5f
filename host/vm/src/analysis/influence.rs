//! Which cells can influence which others, through values, decisions and delays.

use greenflag_project::Opcode;

use super::cells::Numbering;
use super::flows::own_owners;
use super::{Aspect, Cell, CellSet, Global, Graph, Owner, flows};
use crate::Program;
use crate::bytecode::{Instruction, Pc};

/// Has an edge from each cell to those that it depends on.
pub(crate) struct Influence {
    numbering: Numbering,
    graph: Graph,
}

impl Influence {
    pub(super) fn of(program: &Program) -> Self {
        let mut edges = Edges { program, numbering: Numbering::of(program), all: Vec::new() };
        edges.add_groups();
        edges.add_sprites();
        // The forward jumps around an instruction, each with its target. The last one depends on the others.
        let mut jumps: Vec<(Pc, Pc)> = Vec::new();
        for pc in program.analysis().routines.usable_code(program) {
            while jumps.pop_if(|(_, target)| *target <= pc).is_some() {}
            if let Some((jump, _)) = jumps.last() {
                edges.add(Cell::Runs(pc), Cell::Outcome(*jump));
            }
            edges.add_instruction(pc);
            jumps.extend(program.code.instructions[pc as usize].target().map(|target| (pc, target)));
        }
        let Edges { numbering, all, .. } = edges;
        Self { numbering, graph: Graph::new(numbering.count(), all.iter().copied()) }
    }

    /// All that can change what the cells end up holding, other than by making something happen sooner or later.
    pub(crate) fn causes(&self, cells: &[Cell]) -> CellSet {
        self.search(cells, self.numbering.count_without_delays())
    }

    /// All that can change what the cells hold at any given moment.
    pub(crate) fn causes_and_delays(&self, cells: &[Cell]) -> CellSet {
        self.search(cells, self.numbering.count())
    }

    fn search(&self, cells: &[Cell], allowed: usize) -> CellSet {
        let seeds = cells.iter().map(|cell| self.numbering.number(*cell));
        CellSet { numbering: self.numbering, members: self.graph.reach_among(allowed, seeds) }
    }
}

struct Edges<'p> {
    program: &'p Program,
    numbering: Numbering,
    all: Vec<(u32, u32)>,
}

impl Edges<'_> {
    fn add(&mut self, effect: Cell, cause: Cell) {
        self.all.push((self.numbering.number(effect), self.numbering.number(cause)));
    }

    fn add_groups(&mut self) {
        let (code, routines) = (&self.program.code, &self.program.analysis().routines);
        for group in 0..routines.groups() as u32 {
            for member in routines.members(group) {
                let code = &code.routines[*member as usize].code;
                self.add(Cell::Reached(code.start), Cell::Started(group));
                self.add(Cell::Ended(group), Cell::Reached(code.end - 1));
            }
        }
        for start in code.routines.iter().map(|routine| routine.code.start) {
            self.add(Cell::Reached(start), Cell::Global(Global::Stopped));
            for owner in own_owners(self.program, start) {
                self.add(Cell::Reached(start), Cell::Of(owner, Aspect::Stopped));
            }
        }
        for start in routines.started_by_click.iter().map(|script| code.routines[*script as usize].code.start) {
            self.add(Cell::Reached(start), Cell::Of(Owner::Any, Aspect::Pictures));
            for owner in own_owners(self.program, start) {
                self.add(Cell::Reached(start), Cell::Of(owner, Aspect::Visible));
            }
        }
    }

    fn add_sprites(&mut self) {
        for (index, sprite) in self.program.sprites.iter().enumerate() {
            self.add(Cell::Of(Owner::Any, Aspect::Pictures), Cell::Of(Owner::Original(index), Aspect::Pictures));
            for variable in &sprite.variables {
                self.add(Cell::Global(Global::UnknownVariable), Cell::Slot(sprite.locals[variable.place]));
            }
        }
    }

    fn add_instruction(&mut self, pc: Pc) {
        let program = self.program;
        let (code, instruction) = (&program.code, program.code.instructions[pc as usize]);
        self.add(Cell::Runs(pc), Cell::Reached(pc));
        for flow in flows(program, pc) {
            for effect in flow.to {
                self.add(effect, Cell::Runs(pc));
                flow.from.iter().for_each(|cause| self.add(effect, *cause));
            }
        }

        if let Some(group) = program.analysis().routines.group_started_at(program, pc) {
            let site = code.primitive_at(pc);
            self.add(Cell::Started(group), Cell::Runs(pc));
            if let Some(site) = site {
                self.add(Cell::Started(group), Cell::Slot(site.operands[0]));
            }
            if site.is_none_or(|site| matches!(site.opcode, Opcode::BroadcastAndWait | Opcode::SwitchBackdropAndWait)) {
                self.add(Cell::Delay(pc), Cell::Ended(group));
            }
        }

        let next = Some(pc + 1).filter(|next| code.routines[code.routine_at(pc)].code.contains(next));
        for later in next.into_iter().chain(instruction.target().filter(|target| *target <= pc)) {
            self.add(Cell::Reached(later), Cell::Reached(pc));
            self.add(Cell::Reached(later), Cell::Delay(pc));
            if matches!(instruction, Instruction::Return | Instruction::Finish | Instruction::Edge { .. }) {
                self.add(Cell::Reached(later), Cell::Outcome(pc));
            }
        }
    }
}
