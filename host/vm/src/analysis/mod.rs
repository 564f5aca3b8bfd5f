//! What a program's instructions can change, and what that depends on. Nothing here looks at a run.

mod block_rules;
mod cells;
mod code_after;
mod flows;
mod graph;
mod influence;
mod reads;
mod routines;

use std::sync::OnceLock;

use greenflag_project::Opcode;

pub(crate) use cells::{Aspect, Cell, CellSet, Global, Owner};
pub(crate) use flows::{flows, outline_at};
pub(crate) use graph::Graph;
pub(crate) use influence::Influence;
pub(crate) use reads::{SayingsRead, cells_read};
pub(crate) use routines::Routines;

use crate::Program;
use crate::bytecode::Pc;

pub(crate) struct Analysis {
    pub(crate) routines: Routines,
    written: OnceLock<CellSet>,
    influence: OnceLock<Influence>,
}

impl Analysis {
    pub(crate) fn of(program: &Program) -> Self {
        Self { routines: Routines::of(program), written: OnceLock::new(), influence: OnceLock::new() }
    }
}

impl Program {
    /// Whether a script that something can start has a block that changes the cell.
    pub(crate) fn is_written(&self, cell: Cell) -> bool {
        let analysis = self.analysis();
        let written = analysis.written.get_or_init(|| {
            let mut written = CellSet::new(self);
            for flow in analysis.routines.usable_code(self).flat_map(|pc| flows(self, pc)) {
                written.extend(flow.to);
            }
            written
        });
        written.contains(cell)
    }

    /// Whether the instruction is `stop all`.
    pub(crate) fn stops_everything(&self, pc: Pc) -> bool {
        let stop = self.code.primitive_at(pc).filter(|site| site.opcode == Opcode::Stop);
        stop.and_then(|site| routines::constant_in(self, site.operands[0])).is_some_and(|option| option.spells("all"))
    }

    pub(crate) fn influence(&self) -> &Influence {
        self.analysis().influence.get_or_init(|| Influence::of(self))
    }
}
