//! Cranelift, and the memory that native code lives in. That is writable while it is filled, and then only executable.

use std::mem::ManuallyDrop;

use cranelift_codegen::Context;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature, Type};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::helpers;
use super::ownership::Ownership;
use super::translate::{self, Environment};
use crate::Program;

/// A program gets native code for at most this many instructions, which bounds its memory.
const MAX_TOTAL_INSTRUCTIONS: usize = 60_000;
/// Each function takes a page of its own, which counts as this many instructions.
const PAGE_IN_INSTRUCTIONS: usize = 30;

pub(super) struct Backend {
    module: ManuallyDrop<JITModule>,
    context: Context,
    builder_context: FunctionBuilderContext,
    ownership: Ownership,
    stubs: Stubs,
    instructions: usize,
}

/// The addresses of functions that call a helper and preserve every register, so that a slow path
/// costs the fast path beside it nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Stubs {
    pub(super) step: usize,
    pub(super) release: usize,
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
        let mut backend = Self {
            module: ManuallyDrop::new(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()))),
            context: Context::new(),
            builder_context: FunctionBuilderContext::new(),
            ownership: Ownership::of(program),
            stubs: Stubs::default(),
            instructions: 0,
        };
        backend.stubs = Stubs {
            step: backend.stub(helpers::step_into_memory as *const ())?,
            release: backend.stub(helpers::release as *const ())?,
        };
        Some(backend)
    }

    /// `size` is what the routine counts towards [`MAX_TOTAL_INSTRUCTIONS`].
    pub(super) fn compile(&mut self, program: &Program, routine: usize, size: usize) -> Option<*const u8> {
        self.instructions += PAGE_IN_INSTRUCTIONS + size;
        if self.instructions > MAX_TOTAL_INSTRUCTIONS {
            return None;
        }
        let convention = self.module.isa().default_call_conv();
        self.context.clear();
        self.context.func.signature = signature(convention, &[I64, I64, I64, I32, I32], &[I32]);
        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder_context);
        let environment = Environment { program, ownership: &self.ownership, stubs: self.stubs, convention };
        if translate::routine(&mut builder, environment, routine).is_none() {
            self.builder_context = FunctionBuilderContext::new();
            return None;
        }
        builder.finalize(self.module.target_config());
        self.finish_function()
    }

    fn stub(&mut self, helper: *const ()) -> Option<usize> {
        self.context.clear();
        self.context.func.signature = signature(CallConv::PreserveAll, &[I64, I64], &[]);
        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder_context);
        let block = builder.create_block();
        builder.append_block_params_for_function_params(block);
        builder.switch_to_block(block);
        let arguments = builder.block_params(block).to_vec();
        let callee = builder.import_signature(signature(self.module.isa().default_call_conv(), &[I64, I64], &[]));
        let address = builder.ins().iconst(I64, helper.addr() as i64);
        builder.ins().call_indirect(callee, address, &arguments);
        builder.ins().return_(&[]);
        builder.seal_all_blocks();
        builder.finalize(self.module.target_config());
        self.finish_function().map(<*const u8>::addr)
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
