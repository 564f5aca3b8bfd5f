//! Bounds on a plugin.

use std::time::Duration;

use serde::Deserialize;

/// Bounds on each wasm plugin. One that passes a bound loses its own output, and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The JSON that it is given.
    pub input_bytes: u64,
    /// A unit is about one instruction.
    pub fuel: u64,
    /// Added to `fuel`. The SDK spends about a ninth of this on reading the input.
    pub fuel_per_input_byte: u64,
    pub memory_bytes: u64,
    /// Added to `memory_bytes`.
    pub memory_per_input_byte: u64,
    /// In its one table.
    pub table_elements: u64,
    /// Of the machine's stack, for calls within the plugin.
    pub stack_bytes: u64,
    /// The JSON that it returns.
    pub output_bytes: u64,
    /// The time for compiling it, and again for each run.
    pub milliseconds: u64,
    /// The `.wasm` file, debug information included.
    pub module_bytes: u64,
    /// This also holds for types, globals and segments.
    pub functions: u64,
    /// The body of one function, or all that initialises globals or the table.
    pub function_bytes: u64,
    /// The bodies of all functions.
    pub code_bytes: u64,
    /// The memory that compiling it takes.
    pub compile_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            input_bytes: 24 << 20,
            fuel: 1_000_000_000,
            fuel_per_input_byte: 500,
            memory_bytes: 64 << 20,
            memory_per_input_byte: 6,
            table_elements: 10_000,
            stack_bytes: 1 << 20,
            output_bytes: 1 << 20,
            milliseconds: 5_000,
            module_bytes: 32 << 20,
            functions: 10_000,
            function_bytes: 256_000,
            code_bytes: 4 << 20,
            compile_bytes: 400 << 20,
        }
    }
}

impl Limits {
    pub fn fuel_for(&self, input_bytes: u64) -> u64 {
        self.fuel.saturating_add(self.fuel_per_input_byte.saturating_mul(input_bytes))
    }

    pub fn memory_for(&self, input_bytes: u64) -> u64 {
        self.memory_bytes.saturating_add(self.memory_per_input_byte.saturating_mul(input_bytes))
    }
}

/// What one run of a wasm plugin used of its [`Limits`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input_bytes: u64,
    pub fuel: u64,
    pub memory_bytes: u64,
    pub table_elements: u64,
    pub output_bytes: u64,
    pub compile_time: Duration,
    pub run_time: Duration,
    pub module_bytes: u64,
    pub functions: u64,
    pub function_bytes: u64,
    pub code_bytes: u64,
    pub compile_bytes: u64,
}
