//! Cranelift, and the memory that native code lives in. That is writable while it is filled, and then only executable.

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::Relaxed;

use cranelift_codegen::Context;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, Signature, Type};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::ownership::Ownership;
use super::plan::Plan;
use super::translate::{self, Environment};
use crate::Program;
use crate::bytecode::Pc;

/// A program gets native code for at most this many instructions, which bounds its memory.
const MAX_TOTAL_INSTRUCTIONS: usize = 300_000;
/// Each function takes a page of its own, which counts as this many instructions.
const PAGE_IN_INSTRUCTIONS: usize = 40;

pub(super) struct Backend {
    module: ManuallyDrop<JITModule>,
    context: Context,
    builder_context: FunctionBuilderContext,
    ownership: Ownership,
    instructions: usize,
    /// For each routine that has code, the routines in it, and how often their profiles had changed by then.
    sources: BTreeMap<usize, BTreeMap<usize, u64>>,
}

pub(super) struct Compiled {
    pub(super) address: *const u8,
    pub(super) entries: Vec<Pc>,
}

fn changes(program: &Program, routine: usize) -> u64 {
    program.native.routines[routine].changes.load(Relaxed)
}

pub(super) fn signature(convention: CallConv, parameters: &[Type], results: &[Type]) -> Signature {
    let types = |types: &[Type]| types.iter().copied().map(AbiParam::new).collect();
    Signature { params: types(parameters), returns: types(results), call_conv: convention }
}

impl Backend {
    /// `None` on a processor without rounding and fused multiply-add, or a system that forbids executable memory.
    pub(super) fn new(program: &Program) -> Option<Self> {
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        let choices = [("opt_level", "speed"), ("enable_verifier", verifies), ("unwind_info", "false")];
        let probes = [("enable_probestack", "true"), ("probestack_strategy", "inline")];
        for (name, value) in choices.into_iter().chain(probes) {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        if !(isa.pointer_type() == I64 && isa.has_native_fma() && isa.has_round()) {
            return None;
        }
        Some(Self {
            module: ManuallyDrop::new(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()))),
            context: Context::new(),
            builder_context: FunctionBuilderContext::new(),
            ownership: Ownership::of(program),
            instructions: 0,
            sources: BTreeMap::new(),
        })
    }

    /// Whether the routine has no code, or code for a profile that has grown since.
    pub(super) fn is_outdated(&self, program: &Program, routine: usize) -> bool {
        let sources = self.sources.get(&routine);
        sources.is_none_or(|all| all.iter().any(|(source, known)| changes(program, *source) != *known))
    }

    /// `None` once the program has all the native code that it may have.
    pub(super) fn compile(&mut self, program: &Program, plan: &Plan) -> Option<Compiled> {
        let mut sources = BTreeMap::new();
        plan.visit(&mut |part, _, _| {
            sources.insert(part.routine, changes(program, part.routine));
        });
        self.sources.insert(plan.routine, sources);
        self.instructions += PAGE_IN_INSTRUCTIONS + plan.size;
        if self.instructions > MAX_TOTAL_INSTRUCTIONS {
            return None;
        }

        let convention = self.module.isa().default_call_conv();
        self.context.clear();
        self.context.func.signature = signature(convention, &[I64, I64, I64, I32, I64], &[I32]);
        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder_context);
        let entries =
            translate::routine(&mut builder, Environment { program, ownership: &self.ownership, convention }, plan);
        builder.finalize(self.module.target_config());
        self.finish_function().map(|address| Compiled { address, entries })
    }

    fn finish_function(&mut self) -> Option<*const u8> {
        let id = self.module.declare_anonymous_function(&self.context.func.signature).ok()?;
        let defined = self.module.define_function(id, &mut self.context);
        debug_assert!(!matches!(defined, Err(cranelift_module::ModuleError::Compilation(_))), "{defined:?}");
        defined.ok()?;
        self.module.finalize_definitions().ok()?;
        Some(self.module.get_finalized_function(id))
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and its code runs only while a machine borrows the program that owns this.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() };
    }
}
