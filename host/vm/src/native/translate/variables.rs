//! Reuses Cranelift's variables, because its tables grow with the number of variables times the number of blocks.

use cranelift_codegen::ir::Type;
use cranelift_frontend::{FunctionBuilder, Variable};

/// The maximum of variables times blocks. Each such pair takes up to four bytes.
const MAX_TABLE_ENTRIES: usize = 1 << 24;

#[derive(Default)]
pub(super) struct Variables {
    declared: usize,
    spare: Vec<(Type, Variable)>,
}

impl Variables {
    /// It may hold an old value, so it has to be defined on every way to its use.
    pub(super) fn take(&mut self, builder: &mut FunctionBuilder<'_>, kind: Type) -> Variable {
        if let Some(index) = self.spare.iter().rposition(|(other, _)| *other == kind) {
            return self.spare.swap_remove(index).1;
        }
        self.declared += 1;
        builder.declare_var(kind)
    }

    pub(super) fn give_back(&mut self, kind: Type, variable: Variable) {
        self.spare.push((kind, variable));
    }

    pub(super) fn are_too_many(&self, builder: &FunctionBuilder<'_>) -> bool {
        self.declared * builder.func.dfg.num_blocks() > MAX_TABLE_ENTRIES
    }
}
