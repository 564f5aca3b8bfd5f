//! The code that could still run, going by the blocks alone.

use greenflag_project::Opcode;

use super::Graph;
use crate::Program;
use crate::bytecode::{Instruction, Pc};

impl Program {
    /// For each instruction, whether it could run after those at `places`, whichever way each decision goes.
    pub(crate) fn code_after(&self, places: &[Pc], may_ask: bool) -> Vec<bool> {
        let (code, routines) = (&self.code, &self.analysis().routines);
        let count = code.instructions.len() as u32;
        // After the instructions come a node for the start of each group, and one for the return of each routine.
        let (start_of, return_of) =
            (|group: u32| count + group, |routine: u32| count + routines.groups() as u32 + routine);
        let mut edges = Vec::new();
        for (pc, instruction) in (0..).zip(&code.instructions) {
            let goes_on = match *instruction {
                Instruction::Jump { .. }
                | Instruction::Round { .. }
                | Instruction::Retry { .. }
                | Instruction::Return
                | Instruction::Finish => false,
                _ => may_ask || code.primitive_at(pc).is_none_or(|site| site.opcode != Opcode::Ask),
            };
            edges.extend(goes_on.then_some((pc, pc + 1)));
            edges.extend(instruction.target().map(|target| (pc, target)));
            edges.extend(routines.group_started_at(self, pc).map(|group| (pc, start_of(group))));
            if let Instruction::Call { site } = *instruction {
                let returned = return_of(code.calls[site as usize].callee);
                edges.extend([(returned, pc + 1), (returned, return_of(code.routine_at(pc) as u32))]);
            }
        }
        for group in 0..routines.groups() as u32 {
            let starts = routines.members(group).iter().map(|member| code.routines[*member as usize].code.start);
            edges.extend(starts.map(|start| (start_of(group), start)));
        }
        let seeds = places.iter().flat_map(|pc| [*pc, return_of(code.routine_at(*pc) as u32)]);
        Graph::new(return_of(code.routines.len() as u32) as usize, edges.iter().copied()).reach(seeds)
    }
}
