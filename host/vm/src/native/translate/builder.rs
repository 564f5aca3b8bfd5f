//! Shorthands for Cranelift.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Type, Value};

use super::Translator;
use crate::native::backend::signature;

/// Every address that native code uses is valid and aligned.
pub(super) const TRUSTED: MemFlagsData = MemFlagsData::trusted();

impl Translator<'_, '_> {
    pub(super) fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// A new block that is cold if the current one is.
    pub(super) fn block_as_cold_as_this(&mut self) -> Block {
        let is_cold = self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block));
        if is_cold { self.cold_block() } else { self.builder.create_block() }
    }

    /// Seals the block and goes on in it, so no later code may jump to it.
    pub(super) fn continue_in(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    pub(super) fn leave_unless(&mut self, condition: Value, to: Block) {
        let rest = self.block_as_cold_as_this();
        self.builder.ins().brif(condition, rest, &[], to, &[]);
        self.continue_in(rest);
    }

    /// Runs `then` in `block` if the condition holds.
    pub(super) fn when(&mut self, condition: Value, block: Block, then: impl FnOnce(&mut Self)) {
        let rest = self.block_as_cold_as_this();
        self.builder.ins().brif(condition, block, &[], rest, &[]);
        self.continue_in(block);
        then(self);
        self.builder.ins().jump(rest, &[]);
        self.continue_in(rest);
    }

    /// Calls a Rust function, and returns its results.
    pub(super) fn call_rust(&mut self, function: *const (), arguments: &[Value], results: &[Type]) -> &[Value] {
        let parameters: Vec<_> = arguments.iter().map(|argument| self.builder.func.dfg.value_type(*argument)).collect();
        let signature = self.builder.import_signature(signature(self.environment.convention, &parameters, results));
        let address = self.address(function);
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)
    }

    pub(super) fn int32(&mut self, number: u32) -> Value {
        self.builder.ins().iconst(I32, i64::from(number))
    }

    pub(super) fn int64(&mut self, bits: u64) -> Value {
        self.builder.ins().iconst(I64, bits as i64)
    }

    pub(super) fn float(&mut self, number: f64) -> Value {
        self.builder.ins().f64const(number)
    }

    pub(super) fn address<T>(&mut self, address: *const T) -> Value {
        self.int64(address.expose_provenance() as u64)
    }

    pub(super) fn compare(&mut self, condition: IntCC, value: Value, with: u64) -> Value {
        self.builder.ins().icmp_imm_s(condition, value, with as i64)
    }

    pub(super) fn cast(&mut self, value: Value, kind: Type) -> Value {
        if self.builder.func.dfg.value_type(value) == kind {
            return value;
        }
        self.builder.ins().bitcast(kind, MemFlagsData::new(), value)
    }

    pub(super) fn load(&mut self, kind: Type, base: Value, offset: usize) -> Value {
        self.builder.ins().load(kind, TRUSTED, base, offset as i32)
    }

    pub(super) fn store(&mut self, value: Value, base: Value, offset: usize) {
        self.builder.ins().store(TRUSTED, value, base, offset as i32);
    }
}
